package workspace

// The files that are written from a workspace: reports and exports, which are logged, and other workspaces.

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"

	"blockfit/analysis"
)

// Head returns the hash of the last entry that a report covers: one that stores or annotates the runs
// and comparisons with these ids or, without ids, any. The entries of reports and exports never count, so writing
// one does not change the next report. The hash of an empty log is empty.
func (w *Workspace) Head(ctx context.Context, ids ...string) (string, error) {
	return read(ctx, w, func(t *transaction) (string, error) {
		if len(ids) == 0 {
			const last = "SELECT coalesce((SELECT hash FROM log WHERE kind NOT IN (?, ?) ORDER BY entry DESC LIMIT 1), '')"
			return scalar[string](t, last, KindReport, KindExport)
		}
		return scalar[string](t, `SELECT hash FROM log WHERE entry = (SELECT max(entry) FROM (
			SELECT entry FROM events WHERE id IN (SELECT value FROM json_each(?1))
			UNION ALL SELECT entry FROM note_records WHERE subject IN (SELECT value FROM json_each(?1))))`, textList(ids))
	})
}

// A WrittenFile is a file as blockfit left it.
type WrittenFile struct {
	Path   string
	SHA256 string
}

// A Report is a file that was written from the workspace.
type Report struct {
	File     string
	SHA256   string
	Covers   string   // from [Workspace.Head]
	Subjects []string // the ids of its runs and comparisons; none for the whole project
}

// RecordReport logs a report, unless the same file was logged with the same bytes before. A read-only
// workspace can be reported on, so there it only gives notice.
func (w *Workspace) RecordReport(ctx context.Context, r Report) error {
	return w.recordFiles(ctx, KindReport, r.Covers, r.Subjects, []WrittenFile{{r.File, r.SHA256}})
}

// RecordExport logs files in one entry, as [Workspace.RecordReport] does a report. The subjects are the ids of the versions
// and runs that they were written from, or none for the whole project.
func (w *Workspace) RecordExport(ctx context.Context, subjects []string, files ...WrittenFile) error {
	head, err := w.Head(ctx)
	if err != nil {
		return err
	}
	files = slices.Clone(files)
	for k := range files {
		files[k].Path = w.loggedPath(files[k].Path)
	}
	return w.recordFiles(ctx, KindExport, head, subjects, files)
}

// Exported reports whether an export left these bytes at this path.
func (w *Workspace) Exported(ctx context.Context, file WrittenFile) (bool, error) {
	file.Path = w.loggedPath(file.Path)
	return read(ctx, w, func(t *transaction) (bool, error) { return t.areLogged([]WrittenFile{file}) })
}

// loggedPath spells a path from the workspace's folder if it is within that, so that a file has one name whatever the
// current folder is, and keeps it when the project is moved.
func (w *Workspace) loggedPath(path string) string {
	resolved := func(path string) string {
		absolute, _ := filepath.Abs(path) // fails only where no file could have been written
		if dir, err := filepath.EvalSymlinks(filepath.Dir(absolute)); err == nil {
			return filepath.Join(dir, filepath.Base(absolute))
		}
		return absolute
	}
	path = resolved(path)
	if relative, err := filepath.Rel(filepath.Dir(resolved(w.path)), path); err == nil && filepath.IsLocal(relative) {
		path = relative
	}
	return filepath.ToSlash(path)
}

func (t *transaction) areLogged(files []WrittenFile) (bool, error) {
	for _, file := range files {
		const same = "SELECT EXISTS (SELECT 1 FROM report_records WHERE file = ? AND sha256 = ?)"
		if logged, err := scalar[bool](t, same, file.Path, file.SHA256); err != nil || !logged {
			return false, err
		}
	}
	return true, nil
}

func (w *Workspace) recordFiles(ctx context.Context, kind EntryKind, head string, subjects []string, files []WrittenFile) error {
	inputs := make([]Input, len(subjects))
	for k, id := range subjects {
		inputs[k] = Input{RoleSubject, id, id}
	}
	_, err := write(ctx, w, func(t *transaction) (bool, error) {
		if logged, err := t.areLogged(files); err != nil || logged {
			return false, err
		}
		return true, t.appendEntry(link{kind: kind}, NewID(), inputs, func(entry int64) error {
			for _, file := range files {
				row := cells{{"entry", entry}, {"file", file.Path}, {"sha256", file.SHA256}, {"covers", head}}
				if err := t.insert("report_records", row); err != nil {
					return err
				}
			}
			return nil
		})
	})
	if errors.Is(err, ErrReadOnly) {
		w.config.Notify("the workspace is read-only, so its log does not record this " + string(kind))
		return nil
	}
	return err
}

// ExportNetworks writes a new workspace that holds these versions, and nothing of who made them, how or from which files.
// Runs made in it can be merged back.
func (w *Workspace) ExportNetworks(ctx context.Context, path string, versions ...Version) error {
	ownLogs := map[string]*content{}
	for _, v := range versions {
		if v.EventsHash == "" {
			continue
		}
		net, err := w.Load(ctx, v)
		if err != nil {
			return err
		}
		ownLogs[v.ID] = new(encoder).encodeWhole(net.WithOwnLog())
	}
	return writeNew(path, func(partial string) error {
		job, err := Create(ctx, partial, w.config)
		if err != nil {
			return err
		}
		_, err = job.copyFrom(ctx, w, Merge{}, func(c *copier) error {
			for _, v := range versions {
				if err := c.copyBareVersion(v, ownLogs[v.ID]); err != nil {
					return err
				}
			}
			return nil
		})
		return errors.Join(err, job.Close())
	})
}

// copyBareVersion gives the other workspace a new entry for a version, under the same id. It keeps the ids of the versions
// and runs behind it, which say nothing, so that a purge of those finds it wherever it is merged. A version with events
// takes the objects of own, since its log here may hold those of other slices.
func (c *copier) copyBareVersion(v Version, own *content) error {
	if _, err := c.from.version(v.ID); err != nil {
		return err
	}
	rows, err := c.from.record(v.entry)
	if err != nil {
		return err
	}
	var bare record
	for _, row := range rows {
		switch row.table {
		case "object_uses":
			if own == nil {
				bare = append(bare, row)
			}
		case "attribute_records":
			bare = append(bare, row)
		case "version_records":
			row.cells = slices.DeleteFunc(row.cells, func(c cell) bool { return c.column == "receipt" })
			bare = append(bare, row)
		case "inputs":
			if role, id := row.get("role"), row.get("id"); role != RoleAttribute {
				row.cells = cells{{"position", row.get("position")}, {"role", role}, {"name", id}, {"id", id}}
				bare = append(bare, row)
			}
		}
	}
	_, err = c.to.extend(link{kind: v.Origin, network: v.Name, current: true}, func(entry int64) error {
		if err := c.to.putEvent(entry, v.ID, v.Time, Author{}); err != nil {
			return err
		}
		if own != nil {
			if err := c.to.putObjects(entry, own.objects()); err != nil {
				return err
			}
		}
		return c.putRecord(entry, bare)
	})
	return err
}

// Backup writes a consistent copy of the workspace to a new file, whatever else is running.
func (w *Workspace) Backup(ctx context.Context, path string) error {
	db, err := openDatabase(w.path, "") // w.db may be in a transaction, or in memory
	if err != nil {
		return err
	}
	defer db.Close()
	return writeNew(path, func(partial string) error {
		return w.whenFree(ctx, func() error {
			_, err := db.ExecContext(ctx, "VACUUM INTO ?", partial)
			return err
		})
	})
}

// writeNew has fill write an empty file, which takes the name path only when it is whole and on the disk.
func writeNew(path string, fill func(partial string) error) error {
	if err := requireAbsent(path); err != nil {
		return err
	}
	partial, err := filepath.Abs(path + "." + NewID() + ".partial")
	if err != nil {
		return err
	}
	if err := createFile(partial); err != nil {
		return analysis.InputErrorf("cannot write %s: %w", path, errors.Unwrap(err))
	}
	err = fill(partial)
	if err == nil {
		err = errors.Join(syncFile(partial, os.O_WRONLY), requireAbsent(path)) // another process may have taken the name
	}
	if err != nil {
		return errors.Join(err, os.Remove(partial))
	}
	if err := os.Rename(partial, path); err != nil {
		return err
	}
	return syncFolder(filepath.Dir(path))
}

func requireAbsent(path string) error {
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
		return analysis.InputErrorf("%s exists, and a workspace never replaces a file; choose another name", path)
	}
	return nil
}

// syncFolder makes a new or a deleted name survive a power cut. Windows has no such call, and some file systems refuse it.
func syncFolder(path string) error {
	if runtime.GOOS == "windows" {
		return nil
	}
	err := syncFile(path, os.O_RDONLY)
	if errors.Is(err, errors.ErrUnsupported) || errors.Is(err, syscall.EINVAL) {
		return nil
	}
	return err
}

func syncFile(path string, flag int) error {
	file, err := os.OpenFile(path, flag, 0)
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}
