// Package workspace is the SQLite file that keeps a project's networks, runs, comparisons and notes.
//
// Every change appends an entry to a hash-chained log. An entry owns some rows of the record tables,
// which name bulk data by its SHA-256. Nothing is updated in place, and only a purge deletes, so
// verifying, merging and purging treat all kinds of entry alike.
//
// The file uses SQLite's rollback journal and not its write-ahead log, so that it is one file at rest,
// can be read where it cannot be written, and needs no shared memory. Each exported method is one
// short transaction; none is open during a fit.
package workspace

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"blockfit/analysis"
	"blockfit/migrations"
)

// FileName is what a workspace is called unless the user says otherwise.
const FileName = "blockfit.db"

// A Workspace is an open workspace file. It is safe for concurrent use. A process should open a file
// only once at a time, because POSIX drops all its locks on a file when it closes any handle to it.
type Workspace struct {
	path        string
	db          *sql.DB
	file        *os.File                     // holds the locks that mark runs as running
	recording   sync.Map                     // the ids of the runs whose locks it holds, which only others can see
	statements  sync.Map                     // by their texts; see keepRepeated
	latestLog   atomic.Pointer[storedLog]    // the log of events that was read or encoded last
	latestNodes atomic.Pointer[decodedNodes] // of the version that was loaded last
	config      Config
	created     bool
	scripts     fs.FS // the migrations
	// notUpgraded says why a file of an older format was left as it is. If so, db is in memory, and nothing can be written.
	notUpgraded error
}

// Config says who is at work.
type Config struct {
	Author Author
	Now    func() time.Time     // time.Now if nil
	Notify func(message string) // hears of waits, upgrades and the like; may be nil
	// Spelling is how the warnings that are stored name options, and how reports do. It may be nil.
	Spelling analysis.Spelling
}

// An Author is the person, program and machine behind an entry.
type Author struct {
	User     string `json:"user"`
	Host     string `json:"host"`
	Command  string `json:"command"`
	Version  string `json:"blockfit"`
	Commit   string `json:"commit"`
	Platform string `json:"platform"`
}

// Find returns the workspace file in dir or the nearest folder above it.
func Find(dir string) (path string, ok bool) {
	for {
		path = filepath.Join(dir, FileName)
		if _, err := os.Stat(path); err == nil {
			return path, true
		}
		if filepath.Dir(dir) == dir {
			return "", false
		}
		dir = filepath.Dir(dir)
	}
}

// Open opens a workspace, and upgrades one of an older format after backing it up. Where that cannot be done, as
// on a read-only disk, the workspace can still be read.
func Open(ctx context.Context, path string, config Config) (*Workspace, error) {
	if err := requireContent(path); err != nil {
		return nil, err
	}
	return open(ctx, path, config, migrations.Files)
}

// Create opens a workspace, making it if there is none. Only its owner can read a new one, since
// networks are often about people.
func Create(ctx context.Context, path string, config Config) (*Workspace, error) {
	if err := createFile(path); err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, analysis.InputErrorf("cannot create the workspace: %w", err)
	}
	return open(ctx, path, config, migrations.Files)
}

// requireContent refuses an empty file, as a failed copy leaves, which only [Create] may make a workspace.
func requireContent(path string) error {
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Size() == 0 {
		return analysis.InputErrorf("%s is %w, and was left as it is; if it held work, copy it again or restore a backup; "+
			"`blockfit init` makes it a new workspace", path, errEmpty)
	}
	return nil
}

var errEmpty = errors.New("empty")

func createFile(path string) error {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	return file.Close()
}

func open(ctx context.Context, path string, config Config, scripts fs.FS) (*Workspace, error) {
	w, err := connect(path, config)
	if err != nil {
		return nil, err
	}
	w.scripts = scripts
	if err := w.migrate(ctx); err != nil {
		return nil, errors.Join(err, w.Close())
	}
	w.clearJournal(ctx)
	return w, nil
}

// openAsItIs opens a workspace without upgrading it. Only what all formats have in common can be read from it.
func openAsItIs(ctx context.Context, path string, config Config) (*Workspace, error) {
	if err := requireContent(path); err != nil {
		return nil, err
	}
	w, err := connect(path, config)
	if err != nil {
		return nil, err
	}
	format, err := read(ctx, w, (*transaction).format)
	if err == nil && format == 0 {
		err = cmp.Or(requireContent(path), w.damaged(errNoFormat)) // undoing a first write that was cut short empties the file
	}
	if err != nil {
		return nil, errors.Join(err, w.Close())
	}
	w.clearJournal(ctx)
	return w, nil
}

// openToRead opens a workspace, and leaves the file of an older one as it is.
func openToRead(ctx context.Context, path string, config Config) (*Workspace, error) {
	w, err := openAsItIs(ctx, path, config)
	if err != nil {
		return nil, err
	}
	format, err := read(ctx, w, (*transaction).format)
	if err == nil && format < w.latestFormat() {
		err = w.leaveAsItIs(ctx, ErrReadOnly)
	}
	if err != nil {
		return nil, errors.Join(err, w.Close())
	}
	return w, nil
}

// clearJournal starts a change and takes it back, if there is a journal. A process that is killed before
// it changes the file leaves one, which only a writer removes. A failure does no harm: the journal may as
// well be a live writer's, or the folder read-only.
func (w *Workspace) clearJournal(ctx context.Context) {
	if _, err := os.Stat(w.path + "-journal"); err == nil && w.notUpgraded == nil {
		_, _ = transact(ctx, w, sql.TxOptions{}, func(t *transaction) (bool, error) {
			return false, errors.Join(t.exec("UPDATE head SET entry = entry + 1"), errors.New("taken back"))
		})
	}
}

// connect opens the file without looking at its format.
func connect(path string, config Config) (*Workspace, error) {
	if config.Now == nil {
		config.Now = time.Now
	}
	if config.Notify == nil {
		config.Notify = func(string) {}
	}
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, analysis.InputErrorf("there is no workspace at %s; `blockfit import` or `blockfit init` makes one", path)
	} else if err != nil {
		return nil, analysis.InputErrorf("cannot open the workspace: %w", err)
	}
	if err := checkHeader(file); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	db, err := openDatabase(path, "")
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return &Workspace{path: path, db: db, file: file, config: config, scripts: migrations.Files}, nil
}

// Path returns the file's name.
func (w *Workspace) Path() string { return w.path }

// Created reports whether opening the workspace made it.
func (w *Workspace) Created() bool { return w.created }

// Author returns who is at work.
func (w *Workspace) Author() Author { return w.config.Author }

// Spelling returns how the author names options.
func (w *Workspace) Spelling() analysis.Spelling { return w.config.Spelling }

// Now reads the workspace's clock.
func (w *Workspace) Now() time.Time { return w.config.Now() }

// Close closes the file.
func (w *Workspace) Close() error { return errors.Join(w.db.Close(), w.file.Close()) }
