package workspace

import (
	"context"
	"errors"
	"strings"
	"time"

	"blockfit/analysis"
)

// Provenance is who made a version, a run or a comparison, from what, and what has been said of it.
type Provenance struct {
	Author
	Time    time.Time `json:"time"` // when it was stored
	Inputs  []Input   `json:"inputs"`
	Sources []Source  `json:"sources"` // every file behind it, through all its inputs
	Notes   []Note    `json:"notes"`
}

// A Note is a remark on a version, a run or a comparison, or the reason for retracting a run.
type Note struct {
	Subject  string    `json:"subject"`
	Text     string    `json:"text"`
	Retracts bool      `json:"retracts"`
	User     string    `json:"user"`
	Time     time.Time `json:"time"`
}

const authorColumns = "user, host, command, blockfit, git_commit, platform"

func (a *Author) fields() []any {
	return []any{&a.User, &a.Host, &a.Command, &a.Version, &a.Commit, &a.Platform}
}

func (s *Source) fields() []any { return []any{&s.File, &s.SHA256, &s.Bytes} }

// Provenance traces the version, run or comparison with that id. The notes of a version are those on
// any version of its network.
func (w *Workspace) Provenance(ctx context.Context, id string) (Provenance, error) {
	return read(ctx, w, func(t *transaction) (Provenance, error) {
		events, err := list(t, func(p *Provenance) []any { return append(p.fields(), timeField{&p.Time}) },
			"SELECT "+authorColumns+", time FROM events WHERE id = ? ORDER BY entry DESC LIMIT 1", id)
		if err != nil {
			return Provenance{}, err
		}
		if len(events) == 0 {
			return Provenance{}, w.damaged(errors.New("nothing says who made " + id))
		}
		p := events[0]
		p.Inputs, err = t.inputs(id)
		if err != nil {
			return p, err
		}
		p.Sources, err = t.sources(id)
		if err != nil {
			return p, err
		}
		fields := func(n *Note) []any { return []any{&n.Subject, &n.Text, &n.Retracts, timeField{&n.Time}, &n.User} }
		p.Notes, err = list(t, fields, `SELECT subject, text, retracts, time, user FROM notes
			WHERE subject IN (SELECT ?1 UNION SELECT version FROM versions
				WHERE network = (SELECT network FROM versions WHERE version = ?1)) ORDER BY time`, id)
		return p, err
	})
}

func (t *transaction) inputs(id string) ([]Input, error) {
	return list(t, func(i *Input) []any { return []any{&i.Role, &i.Name, &i.ID} },
		"SELECT role, name, id FROM inputs WHERE entry = (SELECT max(entry) FROM events WHERE id = ?) ORDER BY position", id)
}

func (t *transaction) sources(id string) ([]Source, error) {
	return list(t, (*Source).fields, `
		WITH RECURSIVE behind (id) AS (
			SELECT ? UNION SELECT i.id FROM behind CROSS JOIN events e USING (id) CROSS JOIN inputs i ON i.entry = e.entry
			WHERE i.role NOT IN ('replaces', 'options'))
		SELECT file, sha256, bytes FROM behind CROSS JOIN events USING (id) CROSS JOIN sources USING (entry)
		GROUP BY file, sha256 ORDER BY min(entry), position`, id)
}

// Annotate adds a note to the version, run or comparison with that id.
func (w *Workspace) Annotate(ctx context.Context, id, text string) (Note, error) {
	return w.addNote(ctx, KindNote, id, text)
}

// Retract keeps a run out of lists and project reports, without erasing it.
func (w *Workspace) Retract(ctx context.Context, run Run, why string) (Note, error) {
	if run.Retracted {
		return Note{}, analysis.InputErrorf("run %s is retracted already; `blockfit note` adds to the reason", run.ID)
	}
	return w.addNote(ctx, KindRetraction, run.ID, why)
}

func (w *Workspace) addNote(ctx context.Context, kind EntryKind, id, text string) (Note, error) {
	if strings.TrimSpace(text) == "" {
		return Note{}, analysis.InputErrorf("the text of a %s cannot be empty", kind)
	}
	note := Note{Subject: id, Text: text, Retracts: kind == KindRetraction, User: w.config.Author.User}
	return write(ctx, w, func(t *transaction) (Note, error) {
		err := t.appendEntry(link{kind: kind}, NewID(), []Input{{RoleSubject, id, id}}, func(entry int64) error {
			if err := t.row([]any{timeField{&note.Time}}, "SELECT time FROM events WHERE entry = ?", entry); err != nil {
				return err
			}
			return t.insert("note_records", cells{{"entry", entry}, {"subject", id}, {"retracts", note.Retracts}, {"text", text}})
		})
		return note, err
	})
}

// Sources returns every file that a network or its attributes were read from.
func (w *Workspace) Sources(ctx context.Context) ([]Source, error) {
	return read(ctx, w, func(t *transaction) ([]Source, error) {
		return list(t, (*Source).fields, "SELECT DISTINCT file, sha256, bytes FROM sources")
	})
}
