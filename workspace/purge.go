package workspace

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	sqlite3 "modernc.org/sqlite/lib"

	"blockfit/analysis"
)

// A Purge is what erasing a network takes with it, and what it cannot reach.
type Purge struct {
	Network     string   `json:"network"`
	Entries     int      `json:"entries"`
	Versions    int      `json:"versions"`
	Runs        int      `json:"runs"`
	Comparisons int      `json:"comparisons"`
	Notes       int      `json:"notes"`
	Derived     []string `json:"derived"`          // other networks with a version that goes too
	Twins       []string `json:"twins"`            // networks that stay, though they have the very same node ids
	Reports     []string `json:"reports"`          // files that were written or exported from it, and lie outside the workspace
	Copies      []string `json:"copies,omitempty"` // files that upgrades left, which are deleted whole
	// Elsewhere are the networks that stay, but lose runs which drew on what is erased or took their options from it.
	Elsewhere []string `json:"elsewhere,omitempty"`
	// Mentions are the entries that stay, though their command lines hold the label of an erased run as a word.
	Mentions []int64 `json:"mentions,omitempty"`
	// OtherCopies are named like the copies that upgrades leave, but are of a log that this workspace does not have.
	OtherCopies []string `json:"other_copies,omitempty"`
	entries     string   // as a JSON array
}

// PlanPurge returns what [Workspace.Purge] would erase now.
func (w *Workspace) PlanPurge(ctx context.Context, name string) (Purge, error) {
	return read(ctx, w, func(t *transaction) (Purge, error) { return t.planPurge(name) })
}

// Purge erases every version of a network, and all that was computed from them or said of them, from
// the file's bytes. Their entries stay in the chain as tombstones. Repeating a purge that was cut short
// finishes it.
func (w *Workspace) Purge(ctx context.Context, name, why string) (Purge, error) {
	if strings.TrimSpace(why) == "" {
		return Purge{}, analysis.InputErrorf("say why, with %s; the reason stays in the log, so name nobody in it", optionWhy)
	}
	if _, err := w.PlanPurge(ctx, name); err != nil {
		return Purge{}, err
	}
	if err := w.leaveWriteAheadLog(ctx); err != nil {
		return Purge{}, fmt.Errorf("nothing was erased: %w", err)
	}
	purge, err := write(ctx, w, func(t *transaction) (Purge, error) {
		purge, err := t.planPurge(name)
		if err != nil || purge.Entries == 0 {
			return purge, err
		}
		return purge, t.erase(purge, why)
	})
	if err != nil {
		return purge, err
	}
	analysis.ProgressOf(ctx).Begin("rewriting the file", 0)
	err = errors.Join(deleteFiles(purge.Copies), w.rewrite(ctx), w.leaveWriteAheadLog(ctx))
	if err != nil {
		const unfinished = "%q is deleted, but traces may remain in the file or beside it until this purge is repeated"
		w.config.Notify(fmt.Sprintf(unfinished, purge.Network))
	}
	return purge, err
}

// leaveWriteAheadLog puts back the rollback journal, if another program has switched the file to a write-ahead log. With
// that, a change goes to a second file while the first keeps the old pages, for as long as any program has it open.
func (w *Workspace) leaveWriteAheadLog(ctx context.Context) error {
	if w.notUpgraded != nil {
		return w.notUpgraded
	}
	const usualIdleConnections = 2
	w.db.SetMaxIdleConns(0) // this process's own would count as other programs
	defer w.db.SetMaxIdleConns(usualIdleConnections)
	var mode string
	query := func(pragma string) error { return w.db.QueryRowContext(ctx, pragma).Scan(&mode) }
	if err := w.whenFree(ctx, func() error { return query("PRAGMA journal_mode") }); err != nil || mode != "wal" {
		return err
	}
	err := query("PRAGMA journal_mode = DELETE")
	if sqliteCode(err) == sqlite3.SQLITE_BUSY || err == nil && mode == "wal" {
		return fmt.Errorf("another program has %s open with a write-ahead log, which would keep the data; "+
			"close that program and repeat the purge", w.path)
	}
	return w.explain(err)
}

func deleteFiles(paths []string) error {
	for _, path := range paths {
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		if err := syncFolder(filepath.Dir(path)); err != nil {
			return err
		}
	}
	return nil
}

// rewrite builds the file anew, since deleted rows are overwritten but older copies of them may lie in the slack of other
// pages. The temporary copy that this takes stays in the workspace's folder, whose disk is trusted with the data.
func (w *Workspace) rewrite(ctx context.Context) error {
	own, err := filepath.EvalSymlinks(w.path)
	if err != nil {
		return err
	}
	db, err := openDatabase(own, "")
	if err != nil {
		return err
	}
	defer db.Close()
	conn, err := db.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	err = w.whenFree(ctx, func() error {
		if err := setTemporaryFolder(ctx, conn, filepath.Dir(own)); err != nil {
			return err
		}
		_, err := conn.ExecContext(ctx, "PRAGMA temp_store = FILE; VACUUM")
		return err
	})
	return errors.Join(err, setTemporaryFolder(context.WithoutCancel(ctx), conn, ""))
}

// setTemporaryFolder holds for the whole process. The empty name stands for the system's folder.
func setTemporaryFolder(ctx context.Context, conn *sql.Conn, folder string) error {
	_, err := conn.ExecContext(ctx, "PRAGMA temp_store_directory = '"+strings.ReplaceAll(folder, "'", "''")+"'")
	return err
}

func (t *transaction) planPurge(name string) (p Purge, err error) {
	v, err := t.network(name)
	if errors.Is(err, ErrNotFound) {
		if again, _ := scalar[bool](t, "SELECT EXISTS (SELECT 1 FROM purge_records WHERE network = ?)", name); again {
			v.Name, err = name, nil
		}
	}
	if err != nil {
		return p, err
	}
	p.Network = v.Name
	ids, err := column[string](t, "SELECT version FROM versions WHERE network = ?", p.Network)
	if err != nil {
		return p, err
	}
	p.entries, err = t.dependents(ids)
	if err != nil {
		return p, err
	}
	err = t.row([]any{
		&p.Entries, &p.Versions, &p.Runs, &p.Comparisons, &p.Notes,
		textListField{&p.Derived}, textListField{&p.Twins}, textListField{&p.Reports}, textListField{&p.Elsewhere},
	}, describePurge, p.entries, p.Network)
	if err != nil {
		return p, err
	}
	p.Mentions, err = t.mentions(p.entries)
	if err != nil {
		return p, err
	}
	p.Copies, p.OtherCopies, err = t.upgradeCopies()
	return p, err
}

// describePurge takes the entries to erase as a JSON array, and the network's name. A report without inputs is of the whole
// project, and so of all that came before it.
const describePurge = `
	WITH erased (entry) AS (SELECT value FROM json_each(?1)),
		node_sets AS (SELECT entry, network, u.hash FROM log JOIN object_uses u USING (entry) WHERE u.name = 'ids')
	SELECT
		(SELECT count(*) FROM events WHERE entry IN erased),
		(SELECT count(*) FROM version_records WHERE entry IN erased),
		(SELECT count(*) FROM run_records WHERE entry IN erased AND version IS NOT NULL),
		(SELECT count(*) FROM run_records WHERE entry IN erased AND version IS NULL),
		(SELECT count(*) FROM note_records WHERE entry IN erased),
		(SELECT json_group_array(DISTINCT network ORDER BY network) FROM versions WHERE entry IN erased AND network != ?2),
		(SELECT json_group_array(DISTINCT network ORDER BY network) FROM node_sets
			WHERE entry NOT IN erased AND hash IN (SELECT hash FROM node_sets WHERE network = ?2)),
		(SELECT json_group_array(DISTINCT file ORDER BY file) FROM report_records r WHERE entry IN erased
			OR entry > (SELECT min(entry) FROM erased) AND NOT EXISTS (SELECT 1 FROM inputs WHERE entry = r.entry)),
		(SELECT json_group_array(DISTINCT v.network ORDER BY v.network) FROM run_records r JOIN versions v USING (version)
			WHERE r.entry IN erased AND v.entry NOT IN erased)`

func (t *transaction) erase(p Purge, why string) error {
	const erased = " WHERE entry IN (SELECT value FROM json_each(?))"
	err := t.appendEntry(link{kind: KindPurge}, NewID(), nil, func(entry int64) error {
		const bury = "INSERT INTO tombstones (entry, record, id) SELECT ?, record, id FROM log JOIN events USING (entry)" + erased
		if err := t.exec(bury, entry, p.entries); err != nil {
			return err
		}
		return t.insert("purge_records", cells{{"entry", entry}, {"network", p.Network}, {"why", why}})
	})
	if err != nil {
		return err
	}
	for _, table := range recordTables {
		if err := t.exec("DELETE FROM "+table+erased, p.entries); err != nil {
			return err
		}
	}
	return t.exec("DELETE FROM objects WHERE hash NOT IN (SELECT hash FROM object_uses)")
}
