package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"blockfit/analysis"
)

// A Merge is what one other workspace brought.
type Merge struct {
	File     string            `json:"file"`
	Head     string            `json:"head"`
	Entries  int               `json:"entries"` // that were new here
	Runs     int               `json:"runs"`
	Known    int               `json:"known"`
	Renamed  []Rename          `json:"renamed"`
	Warnings analysis.Warnings `json:"warnings"`
}

// The codes of a merge's warnings.
const (
	PurgedHere     analysis.Code = "purged_here"
	PurgedThere    analysis.Code = "purged_there"
	PurgedNamesake analysis.Code = "purged_namesake"
)

// A Rename is a network that came in under a name that stands for other data here.
type Rename struct {
	From string `json:"from"`
	To   string `json:"to"`
}

// Merge adds the entries of other workspaces that this one lacks, each workspace in one transaction. It
// starts only if all of them verify. Records keep their ids, hashes and authors, no name here changes
// its meaning, nothing purged here comes back, and nothing here is purged. The other files are only read.
//
// With an error, it still returns the merges that were committed.
func (w *Workspace) Merge(ctx context.Context, paths ...string) ([]Merge, error) {
	heads := make([]string, len(paths))
	for k, path := range paths {
		var err error
		heads[k], err = w.admit(ctx, path)
		if err != nil {
			return nil, err
		}
	}
	var merges []Merge
	progress := analysis.ProgressOf(ctx)
	progress.Begin("merging", len(paths))
	for k, path := range paths {
		merge := Merge{File: path, Head: heads[k], Renamed: []Rename{}, Warnings: analysis.Warnings{}}
		if merge.Head != "" {
			other, err := openToRead(ctx, path, w.config)
			if err != nil {
				return merges, err
			}
			merge, err = w.copyFrom(ctx, other, merge, (*copier).merge)
			if err := errors.Join(err, other.Close()); err != nil {
				return merges, err
			}
		}
		merges = append(merges, merge)
		progress.Add(1)
	}
	return merges, nil
}

// admit verifies another workspace and returns its head, or nothing if there is nothing to take.
func (w *Workspace) admit(ctx context.Context, path string) (head string, err error) {
	own, err := w.file.Stat()
	if err != nil {
		return "", err
	}
	if other, err := os.Stat(path); err == nil && os.SameFile(own, other) {
		return "", nil // as when *.db is merged
	} else if errors.Is(requireContent(path), errEmpty) {
		return "", analysis.InputErrorf("%s is empty, so nothing was merged; copy it again, or leave it out", path)
	}
	verification, err := Verify(ctx, path, w.config)
	if err == nil && !verification.OK {
		err = analysis.InputErrorf("%s fails verification, so nothing was merged: %s; "+
			"`blockfit verify -w` on it lists all that is wrong", path, verification.Problems[0])
	}
	return verification.Head, err
}

// A copier moves entries from one workspace to another.
type copier struct {
	from, to *transaction
	Merge
	fresh map[string]bool // the names that this merge has brought or made
}

// copyFrom lets go of the other workspace before it commits, so that two that merge each other at once
// do not wait for ever.
func (w *Workspace) copyFrom(ctx context.Context, other *Workspace, merge Merge, work func(*copier) error) (Merge, error) {
	return write(ctx, w, func(to *transaction) (Merge, error) {
		return readOnce(ctx, other, func(from *transaction) (Merge, error) {
			c := &copier{from: from, to: to, Merge: merge, fresh: map[string]bool{}}
			err := work(c)
			return c.Merge, err
		})
	})
}

func (c *copier) merge() error {
	links, err := c.wanted()
	if err != nil {
		return err
	}
	// Records of merges alone are not worth a merge, or two workspaces would never agree.
	if !slices.ContainsFunc(links, func(l link) bool { return l.kind != KindMerge }) {
		return nil
	}
	for _, l := range links {
		if l.network != "" {
			l, err = c.place(l)
			if err != nil {
				return err
			}
		}
		if err := c.copyEntry(l); err != nil {
			return err
		}
		c.Entries++
		if l.kind == KindRun {
			c.Runs++
		}
	}
	return c.to.appendEntry(link{kind: KindMerge}, NewID(), nil, func(entry int64) error {
		return c.to.insert("merge_records", cells{{"entry", entry}, {"file", c.File}, {"head", c.Head}, {"entries", c.Entries}})
	})
}

// wanted lists the entries to copy: those up to the verified head that are new here, and that neither
// workspace has purged the grounds of.
func (c *copier) wanted() ([]link, error) {
	links, err := c.from.links(`WHERE kind != ? AND entry IN (SELECT entry FROM events)
		AND entry <= (SELECT entry FROM log WHERE hash = ?)`, KindPurge, c.Head)
	if err != nil {
		return nil, err
	}
	purgedHere, err := column[string](c.to, "SELECT id FROM tombstones")
	if err != nil {
		return nil, err
	}
	dependents, err := c.from.dependents(purgedHere)
	if err != nil {
		return nil, err
	}
	barred, err := c.from.set("SELECT record FROM log WHERE entry IN (SELECT value FROM json_each(?))", dependents)
	if err != nil {
		return nil, err
	}
	var wanted []link
	for _, l := range links {
		known, err := c.isKnown(l)
		switch {
		case err != nil:
			return nil, err
		case barred[l.record]:
		case known:
			c.Known++
		default:
			wanted = append(wanted, l)
		}
	}
	if left := len(links) - len(wanted) - c.Known; left > 0 {
		c.Warnings.Addf(PurgedHere, "%s still holds data that were purged here; "+
			"they were left out, with all that rests on them (%d of its entries)", c.File, left)
	}
	return wanted, errors.Join(c.warnOfPurges(), c.warnOfNamesakes(wanted))
}

// isKnown reports whether the entry is here already. A version is known by its id and content, since an exported workspace
// has an entry of its own for it.
func (c *copier) isKnown(l link) (bool, error) {
	known, err := scalar[bool](c.to, "SELECT EXISTS (SELECT 1 FROM log WHERE record = ?)", l.record)
	if err != nil || known || l.network == "" {
		return known, err
	}
	there, err := c.from.versions("WHERE entry = ?", l.entry)
	if err != nil || len(there) == 0 {
		return false, err
	}
	here, err := c.to.versions("WHERE version = ?", there[0].ID)
	if err == nil && len(here) > 0 && !here[0].sameContent(there[0]) {
		err = c.from.damaged(fmt.Errorf("its version %s of %q holds other data than the one here", there[0].ID, l.network))
	}
	return len(here) > 0, err
}

// warnOfNamesakes covers a separate import of a purged network, which no tombstone can recognise.
func (c *copier) warnOfNamesakes(wanted []link) error {
	purged, err := column[string](c.to, "SELECT DISTINCT network FROM purge_records ORDER BY network")
	for _, name := range purged {
		if slices.ContainsFunc(wanted, func(l link) bool { return l.network == name && l.kind == KindImport }) {
			c.Warnings.Addf(PurgedNamesake, "a network %q was purged here, and %s brings a separate import of that name; "+
				"purge it too if it holds the same people", name, c.File)
		}
	}
	return err
}

func (c *copier) warnOfPurges() error {
	purgedThere, err := column[string](c.from, "SELECT id FROM tombstones")
	if err != nil {
		return err
	}
	const names = "SELECT DISTINCT network FROM versions WHERE version IN (SELECT value FROM json_each(?))"
	kept, err := column[string](c.to, names, textList(purgedThere))
	for _, name := range kept {
		c.Warnings.Addf(PurgedThere, "the network %q was purged from %s but is still here; "+
			"`blockfit purge` erases it here too", name, c.File)
	}
	return err
}

// place names an incoming version: by its own name, or else that with -2, -3 and so on, whichever first
// is free or has stood for the same content. It becomes current only under a name that is new here.
func (c *copier) place(l link) (link, error) {
	incoming, err := c.from.versions("WHERE entry = ?", l.entry)
	if err != nil {
		return l, err
	}
	for n, name := 1, l.network; ; n, name = n+1, fmt.Sprintf("%s-%d", l.network, n+1) {
		here, err := c.to.versions("WHERE network = ?", name)
		if err != nil {
			return l, err
		}
		usedThere, err := scalar[bool](c.from, "SELECT EXISTS (SELECT 1 FROM log WHERE network = ?)", name)
		if err != nil {
			return l, err
		}
		free := (len(here) == 0 || c.fresh[name]) && (n == 1 || !usedThere)
		if !free && !slices.ContainsFunc(here, incoming[0].sameContent) {
			continue
		}
		if rename := (Rename{l.network, name}); n > 1 && !slices.Contains(c.Renamed, rename) {
			c.Renamed = append(c.Renamed, rename)
		}
		c.fresh[name] = cmp.Or(c.fresh[name], free)
		l.network, l.current = name, free && l.current
		return l, nil
	}
}

// copyEntry appends an entry's rows and objects under a new number, and checks that they hash as before.
func (c *copier) copyEntry(l link) error {
	rows, err := c.from.record(l.entry)
	if err != nil {
		return err
	}
	copied, err := c.to.extend(l, func(entry int64) error { return c.putRecord(entry, rows) })
	if err == nil && copied.record != l.record {
		err = c.from.damaged(fmt.Errorf("%s no longer has its hash", c.from.describe(l.entry)))
	}
	return err
}

// putRecord gives an entry these rows, and copies the objects that they name.
func (c *copier) putRecord(entry int64, rows record) error {
	for _, row := range rows {
		if err := c.to.insert(row.table, append(cells{{"entry", entry}}, row.cells...)); err != nil {
			return err
		}
	}
	missing, err := column[string](c.to, `SELECT DISTINCT hash FROM object_uses u
		WHERE entry = ? AND NOT EXISTS (SELECT 1 FROM objects WHERE hash = u.hash)`, entry)
	if err != nil {
		return err
	}
	for _, hash := range missing {
		o, err := c.from.object(hash)
		if err != nil {
			return err
		}
		if err := c.to.putParts(o); err != nil {
			return err
		}
	}
	return nil
}
