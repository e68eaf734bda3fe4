package workspace

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"blockfit/analysis"
)

// Last names the newest fit.
const Last = "last"

// ErrNotFound matches the error for a name that stands for nothing.
var ErrNotFound = errors.New("not found")

type notFound struct{ error }

func (notFound) Is(target error) bool { return target == ErrNotFound }
func (e notFound) Unwrap() error      { return e.error }

// unknown explains a name that stands for nothing: it was purged, or else is misspelled.
func (t *transaction) unknown(noun, name string, known []string) error {
	reasons, err := column[string](t, `SELECT why FROM purge_records p
		WHERE network = ?1 OR EXISTS (SELECT 1 FROM tombstones WHERE entry = p.entry AND id = ?1) ORDER BY entry DESC`, name)
	switch {
	case err != nil:
		return err
	case len(reasons) > 0:
		return notFound{analysis.InputErrorf("the %s %q was purged: %s", noun, name, reasons[0])}
	}
	return notFound{analysis.UnknownName(noun, name, known)}
}

// requireStored keeps a fit that outlasts the purge of its network from bringing any of it back.
func (t *transaction) requireStored(input Input) error {
	stored, err := scalar[bool](t, "SELECT EXISTS (SELECT 1 FROM events WHERE id = ?)", input.ID)
	if err == nil && !stored {
		err = fmt.Errorf("%s was purged meanwhile, so nothing was stored", input.Name)
	}
	return err
}

// labelPassedOn is true of a run r whose label, the first argument, has moved to a run that replaced it.
const labelPassedOn = `EXISTS (
	SELECT 1 FROM inputs i CROSS JOIN outcome_records later USING (entry) CROSS JOIN run_records heir ON heir.id = later.run
	WHERE i.role = 'replaces' AND i.id = r.id AND later.status = 'done' AND heir.label = ?1
		AND NOT EXISTS (SELECT 1 FROM note_records WHERE subject = heir.id AND retracts))`

// runID finds the run that is last, or whose id is ref, or whose label is, or whose id starts so. A label that
// several runs share names the newest that is done and stands: by its start, since a merge appends old runs too.
func (t *transaction) runID(ref string) (string, error) {
	ref = strings.TrimPrefix(ref, "run:")
	const standing = "NOT EXISTS (SELECT 1 FROM note_records WHERE subject = r.id AND retracts)"
	if ref == Last {
		const newest = "SELECT id FROM run_records r WHERE version IS NOT NULL AND " + standing + " ORDER BY entry DESC LIMIT 1"
		ids, err := column[string](t, newest)
		if err != nil || len(ids) > 0 {
			return strings.Join(ids, ""), err
		}
		return "", notFound{analysis.InputErrorf("there is no run yet; start one with `blockfit fit`")}
	}
	if isID, err := scalar[bool](t, "SELECT EXISTS (SELECT 1 FROM run_records WHERE id = ?)", ref); isID || err != nil {
		return ref, err
	}
	ids, err := column[string](t, `SELECT id FROM run_records r LEFT JOIN outcome_records o ON o.run = r.id
		WHERE label = ?1 AND label != '' AND NOT `+labelPassedOn+`
		ORDER BY `+standing+" DESC, o.status IS 'done' DESC, started DESC, r.entry DESC", ref)
	if err != nil {
		return "", err
	}
	if len(ids) > 1 {
		t.config.Notify(fmt.Sprintf("%d runs are labelled %q; taking the newest that succeeded, %s", len(ids), ref, ids[0]))
	}
	if len(ids) > 0 {
		return ids[0], nil
	}
	return t.runIDByPrefix(ref)
}

// runIDByPrefix finds the run whose id starts with ref.
func (t *transaction) runIDByPrefix(ref string) (string, error) {
	ids, err := column[string](t, `SELECT id FROM run_records
		WHERE id >= ?1 AND id < ?1 || 'g' AND substr(id, 1, length(?1)) = ?1 AND ?1 != '' LIMIT 5`, strings.ToLower(ref))
	switch {
	case err != nil:
		return "", err
	case len(ids) == 1:
		return ids[0], nil
	case len(ids) > 1:
		return "", analysis.InputErrorf("%q could be the run %s; type more of the id", ref, strings.Join(ids, " or "))
	}
	known, err := column[string](t, `SELECT label FROM run_records WHERE label != ''
		UNION ALL SELECT id FROM run_records WHERE version IS NOT NULL`)
	if err != nil {
		return "", err
	}
	return "", t.unknown("run", ref, known)
}

// A Subject is the network or the run that a name stands for. One field is set.
type Subject struct {
	Network *Version
	Run     *Run
}

// ID returns the id of the version or run.
func (s Subject) ID() string {
	if s.Network != nil {
		return s.Network.ID
	}
	return s.Run.ID
}

func (s Subject) String() string {
	if s.Network != nil {
		return "network " + s.Network.Name
	}
	noun := "run "
	if s.Run.Comparison {
		noun = "comparison "
	}
	return strings.TrimSpace(noun + s.Run.ID + " " + s.Run.Label)
}

// Subject looks a name up among the networks, and then among the runs. The prefix run: skips the networks.
func (w *Workspace) Subject(ctx context.Context, ref string) (Subject, error) {
	return read(ctx, w, func(t *transaction) (Subject, error) {
		if v, err := t.findNetwork(ref); v != nil || err != nil {
			return Subject{Network: v}, err
		}
		run, err := t.run(ref)
		if !errors.Is(err, ErrNotFound) || ref == Last {
			return Subject{Run: &run}, err
		}
		known, err := column[string](t, `SELECT network FROM networks
			UNION ALL SELECT DISTINCT label FROM run_records WHERE label != '' UNION ALL SELECT id FROM run_records`)
		if err != nil {
			return Subject{}, err
		}
		return Subject{}, t.unknown("network, run or comparison", ref, known)
	})
}

// NewestResult returns the id of the newest run or comparison that is not retracted, or nothing if there is none.
func (w *Workspace) NewestResult(ctx context.Context) (string, error) {
	return read(ctx, w, func(t *transaction) (string, error) {
		return scalar[string](t, `SELECT coalesce((SELECT id FROM run_records
			WHERE id NOT IN (SELECT subject FROM note_records WHERE retracts) ORDER BY entry DESC LIMIT 1), '')`)
	})
}
