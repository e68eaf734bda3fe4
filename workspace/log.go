package workspace

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"time"
)

// An EntryKind says what an entry of the log records.
type EntryKind string

// The kinds of entry. The first four store a version of a network.
const (
	KindImport     EntryKind = "import"
	KindAttributes EntryKind = "attrs"
	KindDerive     EntryKind = "derive"
	KindSimulate   EntryKind = "simulate"
	KindStart      EntryKind = "start" // of a run that took long enough to be seen running
	KindRun        EntryKind = "run"
	KindComparison EntryKind = "comparison"
	KindNote       EntryKind = "note"
	KindRetraction EntryKind = "retraction"
	KindReport     EntryKind = "report"
	KindExport     EntryKind = "export"
	KindMerge      EntryKind = "merge"
	KindPurge      EntryKind = "purge"
)

// An Input is a version or a run that something was computed from, or is about.
type Input struct {
	Role string `json:"role"`
	Name string `json:"name"` // as it was typed
	ID   string `json:"id"`
}

// The roles of an input.
const (
	RoleNetwork   = "network"   // that a run fits, or that a version is made from
	RoleCovariate = "covariate" // another network that a run reads
	RoleRun       = "run"       // whose result is read
	RoleAttribute = "attribute" // of the version with that id
	RoleSubject   = "subject"   // of a note, a report, an export or an update
	RoleReplaces  = "replaces"  // the run that this one brings up to date; none of its data are read
	RoleOptions   = "options"   // the run whose options this one took to other data; none of its data are read
	RolePattern   = "pattern"   // that the step was given; its id names no entry, but the runs of one command share it
	RoleEarlier   = "earlier"   // the replaced version whose attributes and corrections this one keeps
)

// A link is a row of the log. The hash of the record stands apart from the chain, so that the record
// can be erased, or copied into another chain.
type link struct {
	entry   int64
	kind    EntryKind
	record  string
	network string
	current bool
	hash    string
}

func (t *transaction) links(clause string, args ...any) ([]link, error) {
	return list(t, func(l *link) []any { return []any{&l.entry, &l.kind, &l.record, &l.network, &l.current, &l.hash} },
		"SELECT entry, kind, record, coalesce(network, ''), current, hash FROM log "+clause+" ORDER BY entry", args...)
}

// after returns the hash that the link has when it follows previous.
func (l *link) after(previous string) string {
	return hashOf(previous, l.entry, string(l.kind), l.record, l.network, l.current)
}

func (t *transaction) head() (head link, err error) {
	err = t.row([]any{&head.entry, &head.hash}, "SELECT entry, hash FROM head")
	if errors.Is(err, sql.ErrNoRows) {
		err = t.damaged(errors.New("the log has no head"))
	}
	return head, err
}

// extend adds a link to the chain, once fill has written the rows that it owns.
func (t *transaction) extend(l link, fill func(entry int64) error) (link, error) {
	head, err := t.head()
	if err != nil {
		return l, err
	}
	l.entry = head.entry + 1
	if err := fill(l.entry); err != nil {
		return l, err
	}
	rows, err := t.record(l.entry)
	if err != nil {
		return l, err
	}
	l.record = rows.hash()
	l.hash = l.after(head.hash)
	err = t.insert("log", cells{
		{"entry", l.entry}, {"kind", l.kind}, {"record", l.record},
		{"network", optional(l.network)}, {"current", l.current}, {"hash", l.hash},
	})
	if err != nil {
		return l, err
	}
	return l, t.exec("UPDATE head SET entry = ?, hash = ?", l.entry, l.hash)
}

// appendEntry logs something that the author does now to the thing with that id.
func (t *transaction) appendEntry(l link, id string, inputs []Input, fill func(entry int64) error) error {
	_, err := t.extend(l, func(entry int64) error {
		if err := t.putEvent(entry, id, t.Now(), t.config.Author); err != nil {
			return err
		}
		for position, input := range inputs {
			if err := t.requireStored(input); err != nil && input.Role != RolePattern {
				return err
			}
			row := cells{{"entry", entry}, {"position", position}, {"role", input.Role}, {"name", input.Name}, {"id", input.ID}}
			if err := t.insert("inputs", row); err != nil {
				return err
			}
		}
		return fill(entry)
	})
	return err
}

func (t *transaction) putEvent(entry int64, id string, when time.Time, a Author) error {
	return t.insert("events", cells{
		{"entry", entry}, {"id", id}, {"time", storedTime(when)}, {"user", a.User}, {"host", a.Host}, {"command", a.Command},
		{"blockfit", a.Version}, {"git_commit", a.Commit}, {"platform", a.Platform}, {"format", currentFormat},
	})
}

// NewID returns 48 random bits, which machines that know nothing of each other will not repeat.
func NewID() string { return hashOf(rand.Text())[:12] }

// An Entry is a link of the log, as people read it. A purged one has no author and no time.
type Entry struct {
	Number   int64     `json:"entry"`
	Hash     string    `json:"hash"`
	Previous string    `json:"previous"`
	Kind     EntryKind `json:"kind"`
	ID       string    `json:"id"` // of the version, run, comparison and so on
	Summary  string    `json:"summary"`
	Purged   bool      `json:"purged"`
	Time     time.Time `json:"time,omitzero"`
	Author
}

// A LogFilter selects entries. The zero filter selects all.
type LogFilter struct {
	About  []string // only the entries of these ids, and of all that rests on them
	Newest int      // only so many, if positive
}

// entrySummary says in a line what the entry l, whose event is e, records.
const entrySummary = `CASE
	WHEN e.entry IS NULL THEN concat_ws(' ', l.network, '(purged)')
	WHEN l.network IS NOT NULL THEN (
		SELECT format('%s: %,d nodes, %,d edges', l.network, nodes, edges) || coalesce(', from ' ||
			(SELECT group_concat(file, ' and ') FROM sources WHERE entry = l.entry), ', from ' ||
			(SELECT group_concat(name, ' and ') FROM inputs WHERE entry = l.entry), '')
		FROM version_records WHERE entry = l.entry)
	WHEN l.kind IN ('start', 'run', 'comparison') THEN (
		SELECT r.id || coalesce(' (' || nullif(r.label, '') || ')', '') || ': '
			|| iif(r.version IS NULL,
				(SELECT group_concat(name, ', ') FROM inputs WHERE entry = l.entry AND role IN ('run', 'attribute')),
				r.model || ' on ' || (SELECT network FROM version_records JOIN log USING (entry) WHERE id = r.version))
			|| CASE
				WHEN o.status != 'done' THEN ', ' || o.status || ': ' || o.headline
				WHEN l.kind = 'run' THEN ': ' || o.headline
				ELSE '' END
		FROM run_records r LEFT JOIN outcome_records o ON o.entry = l.entry WHERE r.id = e.id)
	WHEN l.kind IN ('note', 'retraction') THEN (
		SELECT coalesce((SELECT network FROM versions WHERE version = subject), subject) || ': ' || text
		FROM note_records WHERE entry = l.entry)
	WHEN l.kind IN ('report', 'export') THEN (
		SELECT min(file) || iif(count(*) > 1, format(' and %,d more', count(*) - 1), '')
		FROM report_records WHERE entry = l.entry)
	WHEN l.kind = 'merge' THEN (SELECT format('%s: %,d new entries', file, entries) FROM merge_records WHERE entry = l.entry)
	WHEN l.kind = 'purge' THEN (SELECT network || ': ' || why FROM purge_records WHERE entry = l.entry)
END`

const selectEntries = `
	SELECT l.entry, l.hash, coalesce((SELECT hash FROM log WHERE entry = l.entry - 1), ''), l.kind, coalesce(e.id, ''),
		coalesce(` + entrySummary + `, ''), e.entry IS NULL, coalesce(e.time, '0001-01-01T00:00:00Z'),
		coalesce(user, ''), coalesce(host, ''), coalesce(command, ''),
		coalesce(blockfit, ''), coalesce(git_commit, ''), coalesce(platform, '')
	FROM log l LEFT JOIN events e USING (entry) `

// Log returns the entries that pass the filter, newest first.
func (w *Workspace) Log(ctx context.Context, filter LogFilter) ([]Entry, error) {
	query, args := selectEntries, []any{}
	if filter.About != nil {
		query, args = query+"WHERE l.entry IN ("+dependentEntries+")", append(args, textList(filter.About))
	}
	return read(ctx, w, func(t *transaction) ([]Entry, error) {
		return list(t, func(e *Entry) []any {
			fields := []any{&e.Number, &e.Hash, &e.Previous, &e.Kind, &e.ID, &e.Summary, &e.Purged, timeField{&e.Time}}
			return append(fields, e.fields()...)
		}, query+" ORDER BY l.entry DESC LIMIT ?", append(args, rowLimit(filter.Newest))...)
	})
}
