// Package outfile writes the files that leave a workspace. It logs each, and replaces none that holds someone's work.
package outfile

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

	"blockfit/analysis"
	"blockfit/workspace"
	"blockfit/workspace/formats"
)

const optionForce analysis.Option = "force"

// A File is something to write, in a folder that exists. It is compressed if its name ends in .gz or .zst.
type File struct {
	Path       string
	Write      func(io.Writer) error // may be called more than once
	Executable bool
}

// Files are written together, and logged as one export.
type Files struct {
	Files    []File
	Subjects []string // the ids of the versions and runs that they are made from; none for the whole project
	Force    bool     // replace files that are not as an export left them
}

// Write writes and logs the files or, if someone's work is in the way of any, none. Each takes its name only when whole.
func Write(ctx context.Context, w *workspace.Workspace, files Files) error {
	for _, file := range files.Files {
		if err := checkReplaceable(ctx, w, file, files.Force); err != nil {
			return err
		}
	}
	var written []workspace.WrittenFile
	var err error
	for _, file := range files.Files {
		err = file.put(ctx)
		if err != nil {
			break
		}
		if !isStream(file.Path) {
			var left workspace.WrittenFile
			left, err = describeFile(file.Path)
			if err != nil {
				break
			}
			written = append(written, left)
		}
	}
	if len(written) == 0 {
		return err
	}
	// What was written before a failure is logged too, so that it can be written again and a purge can name it.
	return errors.Join(err, w.RecordExport(context.WithoutCancel(ctx), files.Subjects, written...))
}

func (f File) put(ctx context.Context) error {
	if err := formats.WriteFile(ctx, f.Path, f.Write); err != nil || !f.Executable {
		return err
	}
	info, err := os.Stat(f.Path)
	if err != nil {
		return err
	}
	const readers = 0o444
	return os.Chmod(f.Path, info.Mode()|info.Mode()&readers>>2)
}

// isStream reports whether a path is a pipe, a device or an open descriptor, which writing adds to and does not replace.
func isStream(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.Mode().IsRegular() || strings.HasPrefix(path, "/dev/fd/") || strings.HasPrefix(path, "/dev/std")
}

func holdsNothing(path string) bool {
	info, err := os.Stat(path)
	return err != nil || info.Size() == 0
}

// checkReplaceable lets a file be written where there is none, where an export has left one, and where no byte would change.
func checkReplaceable(ctx context.Context, w *workspace.Workspace, file File, force bool) error {
	if force || isStream(file.Path) || holdsNothing(file.Path) {
		return nil
	}
	if err := formats.CheckNotDatabase(file.Path); err != nil {
		return err
	}
	if err := checkNotImported(ctx, w, file.Path); err != nil {
		return err
	}
	there, err := describeFile(file.Path)
	if err != nil {
		return err
	}
	if exported, err := w.Exported(ctx, there); err != nil || exported {
		return err
	}
	trial := filepath.Join(filepath.Dir(file.Path), "."+rand.Text()+filepath.Ext(file.Path))
	defer os.Remove(trial)
	if formats.WriteFile(ctx, trial, file.Write) == nil {
		if wanted, err := describeFile(trial); err == nil && wanted.SHA256 == there.SHA256 {
			return nil
		}
	}
	return errors.Join(ctx.Err(), notOursError(file.Path))
}

func notOursError(path string) error {
	return analysis.InputErrorf("%s is not an export of this workspace or has been edited since, so nothing was written; "+
		"choose another name, or replace it with %s", path, optionForce)
}

// checkNotImported refuses to replace raw data, which may hold columns and rows that no import kept.
func checkNotImported(ctx context.Context, w *workspace.Workspace, path string) error {
	stored, err := w.Sources(ctx)
	sources := make([]formats.Source, len(stored))
	for k, source := range stored {
		sources[k] = formats.Source(source)
	}
	if err == nil && formats.IsSource(ctx, path, sources) {
		return analysis.InputErrorf("a network was imported from %s, so it was left as it is; "+
			"choose another name, or replace it with %s", path, optionForce)
	}
	return err
}

func describeFile(path string) (workspace.WrittenFile, error) {
	file, err := os.Open(path)
	if err != nil {
		return workspace.WrittenFile{}, analysis.InputErrorf("cannot tell what the file holds: %w", err)
	}
	defer file.Close()
	digest := sha256.New()
	_, err = io.Copy(digest, file)
	return workspace.WrittenFile{Path: path, SHA256: hex.EncodeToString(digest.Sum(nil))}, err
}

// WriteJob writes and logs a workspace that holds only these versions, for a job whose runs are merged back. It replaces an
// earlier one that is as it was exported. No other workspace is replaced, even by force.
func WriteJob(ctx context.Context, w *workspace.Workspace, path string, force bool, versions ...workspace.Version) error {
	if info, err := os.Lstat(path); err == nil && info.Mode().IsRegular() {
		if err := clearForJob(ctx, w, path, force); err != nil {
			return err
		}
	}
	if err := w.ExportNetworks(ctx, path, versions...); err != nil {
		return err
	}
	written, err := describeFile(path)
	if err != nil {
		return err
	}
	var ids []string
	for _, v := range versions {
		ids = append(ids, v.ID)
	}
	return w.RecordExport(context.WithoutCancel(ctx), ids, written)
}

func clearForJob(ctx context.Context, w *workspace.Workspace, path string, force bool) error {
	there, err := describeFile(path)
	if err != nil {
		return err
	}
	exported, err := w.Exported(ctx, there)
	if err != nil {
		return err
	}
	if !exported {
		if err := formats.CheckNotDatabase(path); err != nil {
			return err
		}
		if !force && !holdsNothing(path) {
			return notOursError(path)
		}
	}
	return os.Remove(path)
}
