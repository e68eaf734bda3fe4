package workspace

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"blockfit/analysis"
	"blockfit/workspace/internal/filelock"
)

// Status is how far a run got.
type Status string

// The statuses of a run.
const (
	Running     Status = "running"
	Done        Status = "done"
	Failed      Status = "failed"
	Interrupted Status = "interrupted"
)

// A Run is the record of a fit or a comparison, without its result. [Workspace.Provenance] has who ran it and on what.
type Run struct {
	ID          string            `json:"run"`
	Model       string            `json:"model"` // or the kind of comparison
	Comparison  bool              `json:"-"`     // if so, it has no Network and no Version
	Network     string            `json:"network"`
	Version     string            `json:"version"` // the id of the network's version
	Label       string            `json:"label"`
	Status      Status            `json:"status"`
	Options     json.RawMessage   `json:"options"`
	Seed        uint64            `json:"seed"`
	Algorithm   int               `json:"algorithm"`
	Started     time.Time         `json:"started"`
	Seconds     analysis.Float    `json:"seconds"`
	TestSeconds float64           `json:"test_seconds"` // spent after the fit, testing its result against chance
	Headline    string            `json:"headline"`     // the result in a few words, or why there is none
	Warnings    analysis.Warnings `json:"warnings"`
	Retracted   bool              `json:"retracted"`
	// Changed and ReplacedBy say how the run stands to later work. They take knowledge of the models, so package project
	// fills them in.
	Changed    []string `json:"changed"` // what it read that is no longer so: "edges", attributes, other networks and runs
	ReplacedBy string   `json:"replaced_by,omitempty"`

	figures string
}

// Input names the run as something that another thing was computed from.
func (r Run) Input() Input { return Input{RoleRun, r.ID, r.ID} }

// Cost is about how many milliseconds it would take to compute and store the run again.
func (r Run) Cost() int {
	const storing = 20
	if r.Status != Done {
		return storing
	}
	return storing + int(1000*(float64(r.Seconds)+r.TestSeconds))
}

// A RunFilter selects runs. The zero filter selects all fits that are not retracted.
type RunFilter struct {
	Comparisons  bool     // select comparisons instead of fits
	Networks     []string // their names
	Model        string
	Label        string // may hold * and ?
	Since, Until time.Time
	Retracted    bool // include the retracted, and the comparisons of retracted runs
	Figures      bool // read what [Run.Figure] needs
	Newest       int  // keep only so many, if positive
}

// Runs returns the runs that pass the filter, oldest first.
func (w *Workspace) Runs(ctx context.Context, filter RunFilter) ([]Run, error) {
	return read(ctx, w, func(t *transaction) ([]Run, error) {
		clause, args := "WHERE r.version IS NOT NULL", []any{}
		if filter.Comparisons {
			clause = "WHERE r.version IS NULL"
		}
		and := func(wanted bool, condition string, arg any) {
			if wanted {
				clause, args = clause+" AND "+condition, append(args, arg)
			}
		}
		names, err := json.Marshal(filter.Networks)
		if err != nil {
			return nil, err
		}
		and(filter.Networks != nil,
			"r.version IN (SELECT version FROM versions WHERE network IN (SELECT value FROM json_each(?)))", string(names))
		and(filter.Model != "", "r.model = ?", filter.Model)
		and(filter.Label != "", "r.label != '' AND r.label GLOB replace(?, '[', '[[]')", filter.Label)
		and(!filter.Since.IsZero(), "r.started >= ?", storedTime(filter.Since))
		and(!filter.Until.IsZero(), "r.started < ?", storedTime(filter.Until))
		and(!filter.Retracted, "retracted = ?", false)
		and(!filter.Retracted && filter.Comparisons, `NOT EXISTS (SELECT 1 FROM inputs i JOIN note_records n ON n.subject = i.id
			WHERE i.entry = r.entry AND i.role = ? AND n.retracts)`, RoleRun)
		runs, err := t.runs(filter.Figures, clause+" ORDER BY r.entry DESC LIMIT ?", append(args, rowLimit(filter.Newest))...)
		slices.Reverse(runs)
		return runs, err
	})
}

// Run returns the fit or comparison that ref names: its id, the start of its id, its label, or [Last].
func (w *Workspace) Run(ctx context.Context, ref string) (Run, error) {
	return read(ctx, w, func(t *transaction) (Run, error) { return t.run(ref) })
}

func (t *transaction) run(ref string) (Run, error) {
	id, err := t.runID(ref)
	if err != nil {
		return Run{}, err
	}
	return t.runWithID(id)
}

func (t *transaction) runWithID(id string) (Run, error) {
	runs, err := t.runs(true, "WHERE r.id = ?", id)
	if err != nil {
		return Run{}, err
	}
	if len(runs) == 0 {
		return Run{}, t.unknown("run", id, nil)
	}
	return runs[0], nil
}

func (t *transaction) runs(figures bool, clause string, args ...any) ([]Run, error) {
	runs, err := list(t, func(r *Run) []any {
		return []any{
			&r.ID, &r.Model, &r.Version, &r.Label, (*[]byte)(&r.Options), &r.Seed, &r.Algorithm, timeField{&r.Started},
			(*string)(&r.Status), floatField{&r.Seconds}, &r.TestSeconds, &r.Headline,
			warningsField{&r.Warnings}, codesField{&r.Warnings}, anonymousField{&r.Warnings}, &r.figures, &r.Retracted,
		}
	}, `SELECT r.id, r.model, coalesce(r.version, ''), r.label, r.options, r.seed, r.algorithm, r.started,
			coalesce(o.status, ''), o.seconds, coalesce(o.test_seconds, 0.0), coalesce(o.headline, ''),
			o.warnings, nullif(o.warning_codes, '[]'), o.anonymous_warnings, iif(?, coalesce(o.figures, ''), ''),
			r.id IN (SELECT subject FROM note_records WHERE retracts) AS retracted
		FROM run_records r LEFT JOIN outcome_records o ON o.run = r.id `+clause, append([]any{figures}, args...)...)
	if err != nil {
		return nil, err
	}
	return runs, t.complete(runs)
}

// floatField scans a number that may be NULL.
type floatField struct{ *analysis.Float }

func (f floatField) Scan(value any) error {
	*f.Float = analysis.NoFloat()
	if number, ok := value.(float64); ok {
		*f.Float = analysis.Float(number)
	}
	return nil
}

// warningsField scans the texts of warnings.
type warningsField struct{ warnings *analysis.Warnings }

func (f warningsField) Scan(value any) error {
	return scanList(value, (*[]analysis.Warning)(f.warnings))
}

// codesField scans the codes of warnings whose texts have been scanned.
type codesField struct{ warnings *analysis.Warnings }

func (f codesField) Scan(value any) error {
	var codes []analysis.Code
	err := scanList(value, &codes)
	for k := range min(len(codes), len(*f.warnings)) {
		(*f.warnings)[k].Code = codes[k]
	}
	return err
}

// anonymousField scans the anonymous texts of warnings whose texts have been scanned.
type anonymousField struct{ warnings *analysis.Warnings }

func (f anonymousField) Scan(value any) error {
	var texts []string
	err := scanList(value, &texts)
	for k := range min(len(texts), len(*f.warnings)) {
		(*f.warnings)[k].Anonymous = texts[k]
	}
	return err
}

// complete adds to runs what is not in their records, since it can change: whether they are still going, and what their
// networks are called.
func (t *transaction) complete(runs []Run) error {
	names := map[string]string{"": ""} // a comparison has no version
	for k := range runs {
		r := &runs[k]
		r.Comparison = r.Version == ""
		r.Changed = []string{}
		if r.Status == "" {
			t.settle(r)
		}
		if _, known := names[r.Version]; !known {
			v, err := t.version(r.Version)
			if err != nil {
				return err
			}
			names[r.Version] = v.Name
		}
		r.Network = names[r.Version]
	}
	return nil
}

// settle tells whether a run without an outcome is still going. No outcome can be committed meanwhile,
// because the transaction holds the file.
func (t *transaction) settle(r *Run) {
	r.Status = Running
	if _, own := t.recording.Load(r.ID); !own && !filelock.IsHeld(t.file, runByte(r.ID)) {
		r.Status, r.Headline = Interrupted, "its process ended before the fit did"
	}
}
