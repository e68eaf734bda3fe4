package workspace

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"blockfit/analysis"
	"blockfit/analysis/network"
	"blockfit/analysis/table"
	"blockfit/workspace/internal/edgetable"
	"blockfit/workspace/internal/sqltext"
)

// MaxCells is the most that [Workspace.Query] returns. It holds them all, so that a slow reader of the
// answer does not keep the file locked.
const MaxCells = 30_000_000

// Query answers one SQL statement that only reads.
func (w *Workspace) Query(ctx context.Context, query string) (table.Table, error) {
	tokens := slices.DeleteFunc(sqltext.Tokens(query), sqltext.IsSpace)
	if end := slices.Index(tokens, ";"); len(tokens) == 0 || end == 0 || end > 0 && end < len(tokens)-1 {
		return table.Table{}, analysis.InputErrorf("give one SQL statement, such as \"SELECT run, model, headline FROM runs\"")
	}
	versions, err := w.versionsWithEdges(ctx, tokens)
	if err != nil {
		return table.Table{}, err
	}
	db, err := w.openForQuery(ctx)
	if err != nil {
		return table.Table{}, err
	}
	defer db.Close()
	var answer table.Table
	err = w.whenFree(ctx, func() (err error) {
		answer, err = queryOnly(ctx, db, query, versions)
		return err
	})
	switch sqliteCode(err) {
	case sqlite3.SQLITE_AUTH:
		err = analysis.InputErrorf("`blockfit sql` is read-only, and this statement does more than read; use SELECT")
	case sqlite3.SQLITE_ERROR:
		err = w.explainQuery(ctx, sqltext.Message(err))
	}
	return answer, err
}

// versionsWithEdges returns what the table of edges lists, or nil if the query does not name that table.
func (w *Workspace) versionsWithEdges(ctx context.Context, tokens []string) ([]edgetable.Version, error) {
	namesTable := func(token string) bool { return strings.EqualFold(strings.Trim(token, "\"'`[]"), edgetable.Name) }
	if !slices.ContainsFunc(tokens, namesTable) {
		return nil, nil
	}
	versions, err := read(ctx, w, func(t *transaction) ([]Version, error) { return t.versions("ORDER BY entry") })
	listed := make([]edgetable.Version, len(versions))
	for k, v := range versions {
		load := func() (*network.Network, error) { return w.Load(ctx, v) }
		listed[k] = edgetable.Version{Network: v.Name, ID: v.ID, Current: v.Current, Load: load}
	}
	return listed, cmp.Or(err, edgetable.Register())
}

// openForQuery opens the workspace once more, since what restricts a connection to reading stays with it.
func (w *Workspace) openForQuery(ctx context.Context) (*sql.DB, error) {
	if w.notUpgraded != nil {
		return w.upgradeInMemory(ctx)
	}
	return openDatabase(w.path, "&_query_only=1&_dqs=0")
}

func queryOnly(ctx context.Context, db *sql.DB, query string, edges []edgetable.Version) (answer table.Table, err error) {
	conn, err := db.Conn(ctx)
	if err != nil {
		return answer, err
	}
	defer conn.Close()
	if edges != nil {
		release, err := edgetable.Attach(ctx, conn, edges)
		defer release()
		if err != nil {
			return answer, err
		}
	}
	restrict := func(raw any) error { return raw.(sqlite.AuthorizerRegisterer).RegisterAuthorizer(allowReading) }
	if err := conn.Raw(restrict); err != nil {
		return answer, err
	}
	rows, err := conn.QueryContext(ctx, query)
	if err != nil {
		return answer, err
	}
	defer rows.Close()
	return collect(rows)
}

// allowReading also denies what a read-only connection allows, such as ATTACH and VACUUM INTO.
func allowReading(action sqlite.AuthorizerActionCode, name, _, _, _ string) sqlite.AuthorizerReturnCode {
	describing := strings.Fields("table_info table_xinfo table_list index_list index_info integrity_check quick_check")
	reading := []sqlite.AuthorizerActionCode{sqlite.AuthSelect, sqlite.AuthRead, sqlite.AuthFunction, sqlite.AuthRecursive}
	if slices.Contains(reading, action) || action == sqlite.AuthPragma && slices.Contains(describing, strings.ToLower(name)) {
		return sqlite.AuthorizerOK
	}
	return sqlite.AuthorizerDeny
}

func collect(rows *sql.Rows) (answer table.Table, err error) {
	names, err := rows.Columns()
	if err != nil {
		return answer, err
	}
	values, fields := untypedFields(len(names))
	var cells [][]table.Value
	for rows.Next() {
		if len(cells)*len(names) >= MaxCells {
			return answer, analysis.InputErrorf("the answer has over %d million values; "+
				"narrow it with WHERE or LIMIT, or query the file with sqlite3", MaxCells/1_000_000)
		}
		if err := rows.Scan(fields...); err != nil {
			return answer, err
		}
		row := make([]table.Value, len(names))
		for c, value := range values {
			row[c] = cellOf(value)
		}
		cells = append(cells, row)
	}
	return table.Of(cells, distinct(names), func(row []table.Value) []table.Value { return row }), rows.Err()
}

// distinct numbers the names that a join repeats, so that none is lost as a key in JSON.
func distinct(names []string) []string {
	for c, name := range names {
		for n := 2; slices.Contains(names[:c], names[c]); n++ {
			names[c] = fmt.Sprintf("%s_%d", name, n)
		}
	}
	return names
}

func cellOf(value any) table.Value {
	switch v := value.(type) {
	case nil:
		return table.Value{}
	case float64:
		return table.Number(v)
	case []byte:
		return table.Text(hex.EncodeToString(v))
	case int64:
		if -1<<53 <= v && v <= 1<<53 { // a larger one would be rounded
			return table.Integer(v)
		}
	}
	return table.Text(fmt.Sprint(value))
}

func (w *Workspace) explainQuery(ctx context.Context, message string) error {
	if name, ok := strings.CutPrefix(message, "no such table: "); ok {
		views, _ := read(ctx, w, func(t *transaction) ([]string, error) {
			return column[string](t, "SELECT name FROM sqlite_schema WHERE type = 'view' ORDER BY name")
		})
		return analysis.UnknownName("table or view", name, append(views, edgetable.Name))
	}
	if strings.HasPrefix(message, "cannot modify") {
		return analysis.InputErrorf("`blockfit sql` is read-only: %s; use SELECT", message)
	}
	return analysis.InputErrorf("%s; `blockfit help sql` lists the views and their columns", message)
}
