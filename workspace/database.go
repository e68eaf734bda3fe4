package workspace

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

var (
	// ErrReadOnly is the cause of a failure to write to a workspace that can only be read.
	ErrReadOnly = errors.New("read-only")
	// ErrDamaged is the cause of a failure to read what was stored.
	ErrDamaged = errors.New("damaged or altered")
)

// openDatabase makes commits survive a power cut (EXTRA also syncs the journal's removal) and takes
// the write lock at the start of a transaction. The busy timeout is short because SQLite cannot be
// interrupted while it waits; whenFree does the rest of the waiting. Temporary data stay in memory, and out of
// the system's temporary folder.
func openDatabase(path, moreSettings string) (*sql.DB, error) {
	const settings = "mode=rw&_txlock=immediate&_busy_timeout=300" +
		"&_pragma=fullfsync(1)&_pragma=synchronous(EXTRA)&_pragma=secure_delete(1)&_pragma=temp_store(MEMORY)"
	address, err := fileURI(path, settings+moreSettings)
	if err != nil {
		return nil, err
	}
	return sql.Open("sqlite", address)
}

// openMemory returns an empty database that never touches the disk. It has one connection, since each would have its own.
func openMemory() (*sql.DB, error) {
	db, err := sql.Open("sqlite", ":memory:?_busy_timeout=300&_dqs=0&_pragma=temp_store(MEMORY)")
	if err == nil {
		db.SetMaxOpenConns(1)
	}
	return db, err
}

func fileURI(path, settings string) (string, error) {
	absolute, err := filepath.Abs(path)
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(absolute), "/"), RawQuery: settings}
	return address.String(), err
}

// A transaction is one consistent view of the workspace, bound to the context of its method.
type transaction struct {
	*Workspace
	ctx      context.Context
	tx       *sql.Tx
	prepared map[string]*sql.Stmt
}

// read returns what work finds in one transaction.
func read[T any](ctx context.Context, w *Workspace, work func(*transaction) (T, error)) (result T, err error) {
	err = w.whenFree(ctx, func() error {
		result, err = readOnce(ctx, w, work)
		return err
	})
	return result, err
}

// readOnce is read without the waiting.
func readOnce[T any](ctx context.Context, w *Workspace, work func(*transaction) (T, error)) (T, error) {
	return transact(ctx, w, sql.TxOptions{ReadOnly: true}, work)
}

// write commits all that work does, or nothing.
func write[T any](ctx context.Context, w *Workspace, work func(*transaction) (T, error)) (result T, err error) {
	if w.notUpgraded != nil {
		return result, w.notUpgraded
	}
	err = w.whenFree(ctx, func() error {
		result, err = transact(ctx, w, sql.TxOptions{}, work)
		return err
	})
	return result, err
}

func transact[T any](ctx context.Context, w *Workspace, options sql.TxOptions, work func(*transaction) (T, error)) (T, error) {
	var result T
	// Were the context to end the transaction, the rollback would race with the process's exit.
	tx, err := w.db.BeginTx(context.WithoutCancel(ctx), &options)
	if err != nil {
		return result, err
	}
	defer tx.Rollback() //nolint:errcheck // does nothing after a commit, and the first error is the one to report
	t := &transaction{w, ctx, tx, map[string]*sql.Stmt{}}
	result, err = work(t)
	if err == nil {
		err = tx.Commit()
	}
	if err == nil {
		w.keepRepeated(ctx, t.prepared)
	}
	return result, err
}

// keepRepeated keeps compiled the statements that an earlier transaction has used too. Compiling a query of a view takes
// several times as long as running it, and a command on a thousand slices repeats the same few. It is called between
// transactions, since the database must lend a connection to compile on.
func (w *Workspace) keepRepeated(ctx context.Context, used map[string]*sql.Stmt) {
	for text := range used {
		if _, repeated := w.statements.LoadOrStore(text, (*sql.Stmt)(nil)); repeated && w.kept(text) == nil {
			statement, _ := w.db.PrepareContext(ctx, text) // if this fails, each transaction compiles its own
			w.statements.Store(text, statement)
		}
	}
}

// kept returns the compiled statement with that text, or nil.
func (w *Workspace) kept(text string) *sql.Stmt {
	value, _ := w.statements.Load(text)
	statement, _ := value.(*sql.Stmt)
	return statement
}

// whenFree repeats attempt for as long as another process holds the file, and explains its error.
func (w *Workspace) whenFree(ctx context.Context, attempt func() error) error {
	const triesBeforeNotice = 15
	for tries := 1; ; tries++ {
		err := attempt()
		switch {
		case err != nil && ctx.Err() != nil:
			return ctx.Err()
		case sqliteCode(err) != sqlite3.SQLITE_BUSY:
			return w.explain(err)
		case tries == triesBeforeNotice:
			w.config.Notify("waiting for another program to finish with " + w.path)
		}
		time.Sleep(5 * time.Millisecond)
	}
}

// sqliteCode returns the primary result code of an error from SQLite, and otherwise 0.
func sqliteCode(err error) int {
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		return failure.Code() & 0xff
	}
	return 0
}

func (w *Workspace) explain(err error) error {
	switch sqliteCode(err) {
	case sqlite3.SQLITE_READONLY:
		return fmt.Errorf("%s or its folder is %w; "+
			"`blockfit backup FILE` makes a copy that you can write to", w.path, ErrReadOnly)
	case sqlite3.SQLITE_FULL:
		return fmt.Errorf("the disk is full, so this step was not stored in %s; "+
			"earlier work is intact; free some space and repeat it", w.path)
	case sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN:
		return fmt.Errorf("cannot use %s; check the disk's space, your quota and the folder's permissions: %w", w.path, err)
	case sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB:
		return w.damaged(err)
	}
	return err
}

type damageError struct {
	path  string
	cause error
}

func (e *damageError) Unwrap() error { return ErrDamaged }
func (e *damageError) Error() string {
	return fmt.Sprintf("%s is %v (%v); `blockfit verify` says more", e.path, ErrDamaged, e.cause)
}

func (w *Workspace) damaged(cause error) error { return &damageError{w.path, cause} }

// prepare compiles a statement at most once in a transaction, which a merge repeats for every entry.
func (t *transaction) prepare(text string) (statement *sql.Stmt, err error) {
	if t.prepared[text] == nil {
		if kept := t.kept(text); kept != nil {
			t.prepared[text] = t.tx.StmtContext(t.ctx, kept)
		} else {
			t.prepared[text], err = t.tx.PrepareContext(t.ctx, text)
		}
	}
	return t.prepared[text], cmp.Or(err, t.ctx.Err())
}

// exec, like each, leaves the context to prepare: watching it costs the driver a goroutine a statement.
func (t *transaction) exec(text string, args ...any) error {
	statement, err := t.prepare(text)
	if err == nil {
		_, err = statement.Exec(args...)
	}
	return err
}

// insert adds a row to a table.
func (t *transaction) insert(table string, row cells) error {
	columns, values := make([]string, len(row)), make([]any, len(row))
	for c, cell := range row {
		columns[c], values[c] = cell.column, cell.value
	}
	marks := strings.Repeat(",?", len(row))[1:]
	return t.exec("INSERT INTO "+table+" ("+strings.Join(columns, ",")+") VALUES ("+marks+")", values...)
}

// each calls visit on every row of a query.
func (t *transaction) each(visit func(*sql.Rows) error, query string, args ...any) error {
	statement, err := t.prepare(query)
	if err != nil {
		return err
	}
	rows, err := statement.Query(args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := cmp.Or(visit(rows), t.ctx.Err()); err != nil {
			return err
		}
	}
	return rows.Err()
}

// eachRow visits the rows of a query whose columns are not known in advance.
func (t *transaction) eachRow(visit func(names []string, values []any) error, query string, args ...any) error {
	var names []string
	var values, fields []any
	return t.each(func(rows *sql.Rows) (err error) {
		if names == nil {
			names, err = rows.Columns()
			if err != nil {
				return err
			}
			values, fields = untypedFields(len(names))
		}
		if err := rows.Scan(fields...); err != nil {
			return err
		}
		return visit(names, values)
	}, query, args...)
}

func untypedFields(n int) (values, fields []any) {
	values, fields = make([]any, n), make([]any, n)
	for c := range values {
		fields[c] = &values[c]
	}
	return values, fields
}

// list scans each row of a query into the fields of a new T.
func list[T any](t *transaction, fields func(*T) []any, query string, args ...any) ([]T, error) {
	items := []T{}
	err := t.each(func(rows *sql.Rows) error {
		var item T
		if len(items) == cap(items) {
			items = slices.Grow(items, len(items)) // append alone grows a long slice by only a quarter
		}
		items = append(items, item)
		return rows.Scan(fields(&items[len(items)-1])...)
	}, query, args...)
	return items, err
}

// column returns the values of a query with one column.
func column[T any](t *transaction, query string, args ...any) ([]T, error) {
	return list(t, func(value *T) []any { return []any{value} }, query, args...)
}

// scalar returns the value of a query with one row and one column.
func scalar[T any](t *transaction, query string, args ...any) (value T, err error) {
	err = t.row([]any{&value}, query, args...)
	return value, err
}

// row scans the first row of a query.
func (t *transaction) row(fields []any, query string, args ...any) error {
	statement, err := t.prepare(query)
	if err != nil {
		return err
	}
	return statement.QueryRow(args...).Scan(fields...)
}

// set returns the texts of a query with one column.
func (t *transaction) set(query string, args ...any) (map[string]bool, error) {
	texts, err := column[string](t, query, args...)
	set := make(map[string]bool, len(texts))
	for _, text := range texts {
		set[text] = true
	}
	return set, err
}

// pairs maps the first column of a query to its second.
func (t *transaction) pairs(query string, args ...any) (map[string]string, error) {
	pairs := map[string]string{}
	return pairs, t.each(func(rows *sql.Rows) error {
		var key, value string
		err := rows.Scan(&key, &value)
		pairs[key] = value
		return err
	}, query, args...)
}

// rowLimit is the argument of LIMIT for at most n rows, or for all if n is not positive.
func rowLimit(n int) int {
	if n > 0 {
		return n
	}
	return -1
}

// optional stores an empty string as NULL.
func optional(s string) sql.NullString { return sql.NullString{String: s, Valid: s != ""} }

// Times are stored in UTC at a fixed width, so that they sort as text.
func storedTime(t time.Time) string { return t.UTC().Format("2006-01-02T15:04:05.000Z") }

// timeField scans a stored time.
type timeField struct{ *time.Time }

func (f timeField) Scan(value any) error {
	text, _ := value.(string)
	return f.UnmarshalText([]byte(text))
}

// textList spells texts as a JSON array.
func textList(texts []string) string {
	spelled, _ := json.Marshal(append([]string{}, texts...)) //nolint:errchkjson // strings always encode
	return string(spelled)
}

// textListField scans what textList spelled.
type textListField struct{ texts *[]string }

func (f textListField) Scan(value any) error { return scanList(value, f.texts) }

// scanList reads a JSON array into a list that is never nil. NULL is an empty one.
func scanList[T any](value any, list *[]T) error {
	*list = []T{}
	if spelled, _ := value.(string); spelled != "" && spelled != "[]" {
		return json.Unmarshal([]byte(spelled), list)
	}
	return nil
}
