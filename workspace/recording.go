package workspace

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"time"

	"blockfit/analysis"
	"blockfit/analysis/network"
	"blockfit/workspace/internal/filelock"
)

// A Plan is what a run sets out to do.
type Plan struct {
	Model      string // or the kind of comparison
	Comparison bool
	Algorithm  int
	Label      string
	Seed       uint64
	Options    json.RawMessage
	Inputs     []Input // of a fit, exactly one has RoleNetwork
}

// version returns the id of the version that is fitted, which a comparison does not have.
func (p Plan) version() (string, error) {
	var ids []string
	for _, input := range p.Inputs {
		if input.Role == RoleNetwork {
			ids = append(ids, input.ID)
		}
	}
	switch {
	case p.Comparison:
		return "", nil
	case len(ids) != 1 || ids[0] == "":
		return "", errors.New("a fit needs exactly one input with the role " + RoleNetwork)
	}
	return ids[0], nil
}

// An Outcome is how a run ended.
type Outcome struct {
	Status      Status
	Seconds     float64
	TestSeconds float64
	Headline    string            // the result in a few words, or why there is none
	Warnings    analysis.Warnings // with their options spelled as they are to be shown
	Result      json.RawMessage   // if Status is Done
	// NodeArrays are the dotted paths of the arrays in Result that have something for each node, with * for every element
	// of a list. A path to an object stands for the arrays within it. Those that are long are stored packed.
	NodeArrays []string
	Tables     []ResultTable
	Blocks     *network.Attribute // of the fitted network's nodes, if the run puts them in blocks
}

// A Recording is a run in progress.
type Recording struct {
	w       *Workspace
	id      string
	started time.Time
	plan    Plan
	version string
	timer   *time.Timer
	begun   chan error // how recording the start went
}

// updateByte is locked while an update is going on. It lies just before those of [runByte].
const updateByte = 1<<48 - 1

// BeginUpdate refuses to start an update beside another, since both would take every step. Call end when it is over.
func (w *Workspace) BeginUpdate() (end func(), err error) {
	if filelock.IsHeld(w.file, updateByte) {
		return nil, analysis.InputErrorf("another update of %s is going on; wait for it to end", w.path)
	}
	if err := filelock.Hold(w.file, updateByte); err != nil {
		return nil, fmt.Errorf("cannot lock %s; keep it on a disk that supports locks: %w", w.path, err)
	}
	return func() { _ = filelock.Release(w.file, updateByte) }, nil // closing the file releases it too
}

// visibleAfter is how long a run lasts before its start gets an entry of its own. A quicker run is
// one entry, and waits for the disk only once.
const visibleAfter = 100 * time.Millisecond

// Begin starts to record a run, which [Recording.Finish] must end. If the start cannot be stored, then
// neither could the result of hours of fitting, so it calls abandon and Finish says why.
func (w *Workspace) Begin(ctx context.Context, plan Plan, abandon func()) (*Recording, error) {
	version, err := plan.version()
	if err != nil {
		return nil, err
	}
	r := &Recording{w: w, id: NewID(), started: w.Now(), plan: plan, version: version, begun: make(chan error, 1)}
	if err := filelock.Hold(w.file, runByte(r.id)); err != nil {
		return nil, fmt.Errorf("cannot lock %s; keep it on a disk that supports locks: %w", w.path, err)
	}
	w.recording.Store(r.id, r)
	r.timer = time.AfterFunc(visibleAfter, func() {
		_, err := write(context.WithoutCancel(ctx), w, func(t *transaction) (bool, error) {
			putPlan := func(entry int64) error { return r.putPlan(t, entry) }
			return true, t.appendEntry(link{kind: KindStart}, r.id, plan.Inputs, putPlan)
		})
		r.begun <- err
		if err != nil {
			abandon()
		}
	})
	return r, nil
}

// runByte is the place, far past the end of the file, that a run's process keeps locked. The system
// releases the lock however the process ends, so a run with no outcome and no lock was killed.
func runByte(id string) int64 {
	offset, _ := strconv.ParseInt(id, 16, 64) // an altered id gives a place that nobody locks
	return 1<<48 | offset&(1<<48-1)
}

func (r *Recording) putPlan(t *transaction, entry int64) error {
	p := r.plan
	return t.insert("run_records", cells{
		{"entry", entry}, {"id", r.id}, {"model", p.Model}, {"algorithm", p.Algorithm}, {"version", optional(r.version)},
		{"label", p.Label}, {"seed", int64(p.Seed)}, {"started", storedTime(r.started)}, {"options", string(p.Options)},
	})
}

func (r *Recording) putOutcome(t *transaction, entry int64, o Outcome, result *storedResult) error {
	if err := t.putResult(entry, result); err != nil {
		return err
	}
	codes := make([]string, len(o.Warnings))
	anonymous := make([]string, len(o.Warnings))
	for k, warning := range o.Warnings {
		codes[k] = string(warning.Code)
		anonymous[k] = warning.Anonymous
	}
	return t.insert("outcome_records", cells{
		{"entry", entry}, {"run", r.id}, {"status", o.Status}, {"seconds", o.Seconds}, {"test_seconds", o.TestSeconds},
		{"headline", o.Headline}, {"warnings", textList(o.Warnings.Texts())}, {"warning_codes", textList(codes)},
		{"anonymous_warnings", textList(anonymous)}, {"figures", result.figures},
	})
}

// Finish stores the outcome, even if ctx is cancelled, and returns the run.
func (r *Recording) Finish(ctx context.Context, outcome Outcome) (Run, error) {
	defer filelock.Release(r.w.file, runByte(r.id)) //nolint:errcheck // closing the file releases it too
	defer r.w.recording.Delete(r.id)
	begun := !r.timer.Stop()
	if begun {
		if err := <-r.begun; err != nil {
			return Run{}, err
		}
	}
	ctx = context.WithoutCancel(ctx)
	result, err := r.w.encodeResult(ctx, r.version, outcome)
	if err != nil {
		return Run{}, err
	}
	kind := KindRun
	if r.plan.Comparison {
		kind = KindComparison
	}
	return write(ctx, r.w, func(t *transaction) (Run, error) {
		err := t.appendEntry(link{kind: kind}, r.id, r.plan.Inputs, func(entry int64) error {
			if !begun {
				if err := r.putPlan(t, entry); err != nil {
					return err
				}
			}
			return r.putOutcome(t, entry, outcome, &result)
		})
		if err != nil {
			return Run{}, err
		}
		return t.runWithID(r.id)
	})
}
