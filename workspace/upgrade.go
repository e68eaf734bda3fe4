package workspace

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	sqlite3 "modernc.org/sqlite/lib"

	"blockfit/analysis"
	"blockfit/workspace/internal/filelock"
	"blockfit/workspace/internal/sqltext"
)

// upgrade takes the file to the latest format in one transaction. If that fails, the workspace can still be read, and
// whatever would write to it gets the reason.
func (w *Workspace) upgrade(ctx context.Context) error {
	notice, err := write(ctx, w, (*transaction).upgrade)
	if err == nil {
		if notice != "" {
			w.config.Notify(notice)
		}
		return nil
	}
	if ctx.Err() != nil {
		return err
	}
	if !errors.Is(err, ErrReadOnly) {
		err = fmt.Errorf("%s has an older format and can only be read, since it could not be upgraded: %w", w.path, err)
	}
	return w.leaveAsItIs(ctx, err)
}

// upgrade holds the write lock from before it looks at the format, so of several processes only one copies and upgrades.
func (t *transaction) upgrade() (notice string, err error) {
	format, err := t.format()
	if err != nil || format == t.latestFormat() {
		return "", err
	}
	// This changes nothing, but fails where the file or its folder is read-only.
	if err := t.exec(fmt.Sprintf("PRAGMA user_version = %d", format)); err != nil {
		return "", err
	}
	if err := t.checkUpgradable(format); err != nil {
		return "", err
	}
	backup, err := t.keepCopy(format)
	if err != nil {
		return "", fmt.Errorf("it could not be backed up first: %w", err)
	}
	if err := t.migrateRecords(format); err != nil {
		return "", errors.Join(err, deleteFiles([]string{backup}))
	}
	if backup == "" {
		return "", nil
	}
	return fmt.Sprintf("upgraded %s to format %d; the old one is kept as %s", t.path, t.latestFormat(), backup), nil
}

// checkUpgradable refuses a file whose tables or views were altered, since making them anew would hide that. It also
// refuses one in which an older blockfit is still fitting, since that could not store its result.
func (t *transaction) checkUpgradable(format int) error {
	changes, _, err := t.compareSchema(format)
	if err != nil {
		return err
	}
	if len(changes) > 0 {
		return t.damaged(errors.New(changes[0]))
	}
	unfinished, err := column[string](t, "SELECT id FROM run_records WHERE id NOT IN (SELECT run FROM outcome_records)")
	for _, id := range unfinished {
		if filelock.IsHeld(t.file, runByte(id)) {
			return analysis.InputErrorf("an older blockfit is still fitting run %s in it; wait for that to end", id)
		}
	}
	return err
}

// migrateRecords applies the migrations that the file lacks, and checks that every entry hashes as it did. So an upgrade
// neither spoils an intact record nor mends an altered one.
func (t *transaction) migrateRecords(format int) error {
	before, err := t.recordHashes(format)
	if err != nil {
		return err
	}
	if err := t.apply(format, t.latestFormat()); err != nil {
		return t.asDamage(err)
	}
	after, err := t.recordHashes(t.latestFormat())
	if err == nil && !maps.Equal(before, after) {
		err = t.damaged(errors.New("it has rows that blockfit did not write"))
	}
	return err
}

// asDamage blames the file where SQLite refuses a statement that works on every intact one.
func (t *transaction) asDamage(err error) error {
	if code := sqliteCode(err); code == sqlite3.SQLITE_ERROR || code == sqlite3.SQLITE_CONSTRAINT {
		return t.damaged(errors.New(sqltext.Message(err)))
	}
	return err
}

// keepCopy backs the file up beside itself. The copy is named after the head of its log, so that an upgrade that is cut
// short and repeated leaves one copy, and a purge can tell whose it is.
func (t *transaction) keepCopy(format int) (path string, err error) {
	head, err := t.head()
	if err != nil {
		return "", err
	}
	own, err := filepath.EvalSymlinks(t.path)
	if err != nil {
		return "", err
	}
	if head.entry == 0 {
		return "", nil // there is nothing to keep
	}
	// This process holds the write lock, so any partial copy is that of an upgrade which was killed.
	copies, _, err := t.upgradeCopies()
	if err != nil {
		return "", err
	}
	isWhole := func(path string) bool { return strings.HasSuffix(path, ".bak") }
	if err := deleteFiles(slices.DeleteFunc(copies, isWhole)); err != nil {
		return "", err
	}
	path = fmt.Sprintf("%s.format-%d-%012.12s.bak", own, format, head.hash)
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
		return path, err
	}
	return path, t.Backup(t.ctx, path)
}

// upgradeCopies lists what [transaction.keepCopy] has written of this workspace, even in part or under a name that the
// workspace no longer has. The others have its name, but a head that is not in its log.
func (t *transaction) upgradeCopies() (paths, others []string, err error) {
	own, err := filepath.EvalSymlinks(t.path)
	if err != nil {
		return nil, nil, err
	}
	dir, name := filepath.Split(own)
	files, err := os.ReadDir(filepath.Clean(dir))
	if err != nil {
		return nil, nil, err
	}
	copyName := regexp.MustCompile(`^(.+)\.format-\d+-([0-9a-f]{12})\.bak(\.[0-9a-f]{12}\.partial)?(-journal)?$`)
	for _, file := range files {
		match := copyName.FindStringSubmatch(file.Name())
		if match == nil {
			continue
		}
		original, head := match[1], match[2]
		if _, err := os.Lstat(dir + original); err == nil && original != name {
			continue // it is another workspace's
		}
		inLog, err := scalar[bool](t, "SELECT EXISTS (SELECT 1 FROM log WHERE substr(hash, 1, 12) = ?)", head)
		if err != nil {
			return nil, nil, err
		}
		if inLog {
			paths = append(paths, dir+file.Name())
		} else if original == name {
			others = append(others, dir+file.Name())
		}
	}
	return paths, others, nil
}

// leaveAsItIs reads a file of an older format through an upgrade in memory, and refuses to write for the given reason.
func (w *Workspace) leaveAsItIs(ctx context.Context, reason error) error {
	db, err := w.upgradeInMemory(ctx)
	if err != nil {
		return err
	}
	file := w.db
	w.db, w.notUpgraded = db, reason
	w.statements.Clear()
	return file.Close()
}

// upgradeInMemory returns a database that reads as the file would after an upgrade. It copies the log and the records,
// which are small. The objects, which no migration changes, are read from the file.
func (w *Workspace) upgradeInMemory(ctx context.Context) (*sql.DB, error) {
	address, err := fileURI(w.path, "mode=ro")
	if err != nil {
		return nil, err
	}
	db, err := openMemory()
	if err != nil {
		return nil, err
	}
	err = w.whenFree(ctx, func() error {
		_, err := db.ExecContext(ctx, "ATTACH ? AS stored", address)
		return err
	})
	if err == nil {
		memory := &Workspace{path: w.path, db: db, config: w.config, scripts: w.scripts}
		_, err = write(ctx, memory, func(t *transaction) (bool, error) { return true, t.copyAndUpgrade() })
	}
	if err == nil {
		_, err = db.ExecContext(ctx, "PRAGMA query_only = 1")
	}
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

func (t *transaction) copyAndUpgrade() error {
	format, err := scalar[int](t, "PRAGMA stored.user_version")
	if err != nil {
		return err
	}
	if err := t.apply(0, min(format, t.latestFormat())); err != nil {
		return err
	}
	tables, err := column[string](t, "SELECT name FROM main.sqlite_schema WHERE type = 'table' AND name != 'objects'")
	if err != nil {
		return err
	}
	for _, table := range tables {
		err := t.exec(fmt.Sprintf("DELETE FROM main.%[1]s; INSERT INTO main.%[1]s SELECT * FROM stored.%[1]s", table))
		if err != nil {
			return t.asDamage(err)
		}
	}
	if err := t.migrateRecords(format); err != nil {
		return err
	}
	// Only a temporary view can reach into another database. It takes the place of its namesake.
	views, err := column[string](t, "SELECT sql FROM main.sqlite_schema WHERE type = 'view'")
	if err != nil {
		return err
	}
	for _, view := range slices.Concat(views, []string{"CREATE VIEW objects AS SELECT hash, part, data FROM stored.objects"}) {
		if err := t.exec(strings.Replace(view, "CREATE VIEW", "CREATE TEMP VIEW", 1)); err != nil {
			return err
		}
	}
	return nil
}
