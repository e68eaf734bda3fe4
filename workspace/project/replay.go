package project

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"blockfit/analysis"
	"blockfit/analysis/network"
	"blockfit/workspace"
	"blockfit/workspace/models"
	"blockfit/workspace/project/difference"
)

// A Verdict is how a recomputed result stands to the stored one.
type Verdict string

// The verdicts.
const (
	Identical Verdict = "identical" // bit for bit
	Equal     Verdict = "equal"     // within the tolerance
	Rescored  Verdict = "rescored"  // other arithmetic took another path, which explains every difference
	Revised   Verdict = "revised"   // the method has been corrected since, and what both share holds
	Different Verdict = "different"
)

// A Replay is the outcome of taking a step again.
type Replay struct {
	ID          string             `json:"id"`
	Kind        string             `json:"kind"` // the model, the kind of comparison, or the origin of a version
	Verdict     Verdict            `json:"verdict"`
	Refit       Verdict            `json:"refit"` // of the recomputed result alone
	Tolerance   float64            `json:"tolerance"`
	Largest     analysis.Float     `json:"largest"`     // the largest difference in a number, as Tolerance measures it
	Count       int                `json:"count"`       // of the values that differ by more
	Differences []difference.Place `json:"differences"` // the first few of them
	Score       *models.Score      `json:"score"`
	Causes      []string           `json:"causes"`    // what is not as it was, and may change a result
	Revisions   []string           `json:"revisions"` // the corrections to the method since the run
	Error       string             `json:"error"`     // why nothing could be recomputed
}

// Replay takes the step that made a run or a version again, from its stored inputs, and records nothing. What can no longer
// be computed counts as different.
func (p *Project) Replay(ctx context.Context, made workspace.Subject) (Replay, error) {
	replay := Replay{
		ID: made.ID(), Tolerance: difference.Tolerance, Largest: analysis.NoFloat(),
		Differences: []difference.Place{}, Causes: []string{}, Revisions: []string{},
	}
	var err error
	if made.Network != nil {
		replay.Kind = string(made.Network.Origin)
		err = p.replayVersion(ctx, *made.Network, &replay)
	} else {
		replay.Kind = made.Run.Model
		if err := p.requireResult(*made.Run); err != nil {
			return replay, err
		}
		err = p.replayRun(ctx, *made.Run, &replay)
	}
	if err != nil && !errors.Is(err, context.Canceled) {
		replay.Verdict, replay.Refit, replay.Error = Different, Different, analysis.SpellError(err, p.Spelling())
	}
	return replay, ctx.Err()
}

func (p *Project) replayVersion(ctx context.Context, v workspace.Version, replay *Replay) error {
	step, err := p.Step(ctx, workspace.Subject{Network: &v})
	if err != nil {
		return err
	}
	draft, err := step.(networkStep).draft(ctx, p)
	if err != nil {
		return err
	}
	stored, err := p.Load(ctx, v)
	if err != nil {
		return err
	}
	if v.Origin == workspace.KindImport && stored.UndeclaredModes() && draft.Network.TwoMode() {
		replay.Revisions = append(replay.Revisions, "the two modes are part of the network, and not only an attribute")
		mode, _ := stored.Attribute(network.ModeAttribute)
		stored, err = stored.WithModesOf(mode)
		if err != nil {
			return err
		}
	}
	if s := draft.Receipt.Simulation; s != nil && s.Bounded && !ReceiptOf(v).Simulation.Bounded &&
		slices.Equal(stored.IDs(), draft.Network.IDs()) && !difference.OfNetworks(stored, draft.Network).Identical {
		replay.Revisions = append(replay.Revisions, models.BoundedDraws)
		stored = draft.Network.WithAttributes(stored.Attributes()...) // all but the edges can still be checked
	}
	replay.take(difference.OfNetworks(stored, draft.Network))
	replay.Verdict = replay.Refit
	if len(replay.Revisions) > 0 && replay.Refit != Different {
		replay.Verdict = Revised
	}
	return nil
}

func (p *Project) replayRun(ctx context.Context, record workspace.Run, replay *Replay) error {
	run, err := p.Read(ctx, record)
	if err != nil {
		return err
	}
	replay.Causes, err = p.causesOfChange(ctx, run)
	if err != nil {
		return err
	}
	if searcher, ok := run.Model.(models.Searcher); ok {
		var score models.Score
		err := runInterruptibly(ctx, func() (err error) {
			score, err = searcher.Rescore(ctx, run.Inputs)
			return err
		})
		if err != nil {
			return err
		}
		replay.Score = &score
	}
	stored, err := p.Result(ctx, record.ID)
	if err != nil {
		return err
	}
	refit, recomputed, err := p.refit(ctx, run)
	if err != nil {
		return err
	}
	found, err := difference.OfResults(stored, recomputed, nil)
	if err != nil {
		return err
	}
	replay.take(found)
	replay.Verdict = replay.Refit
	switch {
	case replay.Score != nil && !ScoreAgrees(*replay.Score):
		replay.Verdict = Different
	case replay.Refit != Identical && len(replay.Causes) > 0:
		return replay.explain(ctx, run, stored, refit)
	}
	return nil
}

// refit fits the run's options again, through the same code as the first time.
func (p *Project) refit(ctx context.Context, run *models.Run) (models.Model, json.RawMessage, error) {
	model, err := p.unfitted(run.Record)
	if err != nil {
		return nil, nil, err
	}
	if err := model.Resolve(ctx, run.Inputs); err != nil {
		return nil, nil, err
	}
	outcome, err := p.compute(ctx, model, run.Inputs)
	return model, outcome.Result, err
}

// explain sets the verdict on a refit that is not the stored result, where the method or the arithmetic has changed. It sets
// aside what a revision alters and what another path explains. If any difference is left, those are the ones listed.
func (r *Replay) explain(ctx context.Context, run *models.Run, stored json.RawMessage, refit models.Model) error {
	var altered []string
	for _, revision := range models.RevisionsSince(run.Record, refit) {
		r.Revisions = append(r.Revisions, revision.Change)
		altered = append(altered, revision.Altered(run, refit)...)
	}
	compare := func() (difference.Comparison, error) {
		_, result := refit.Stored()
		recomputed, err := json.Marshal(result)
		if err != nil {
			return difference.Comparison{}, err
		}
		return difference.OfResults(stored, recomputed, altered)
	}
	left, err := compare()
	if reconciler, ok := refit.(models.Reconciler); ok && err == nil && left.Count > 0 {
		if err := runInterruptibly(ctx, func() error { return reconciler.Reconcile(ctx, run) }); err != nil {
			return err
		}
		left, err = compare()
	}
	switch {
	case left.Count > 0:
		r.take(left)
	case len(r.Revisions) > 0:
		r.Verdict = Revised
	case r.Refit == Different:
		r.Verdict = Rescored
	}
	return err
}

func (r *Replay) take(c difference.Comparison) {
	r.Refit, r.Largest, r.Count = Equal, analysis.Float(c.Largest), c.Count
	if c.Identical {
		r.Refit = Identical
	} else if c.Count > 0 {
		r.Refit = Different
	}
	r.Differences = append([]difference.Place{}, c.First...)
}

// causesOfChange lists what is not as it was when the run was made, and may change its result.
func (p *Project) causesOfChange(ctx context.Context, run *models.Run) ([]string, error) {
	causes := []string{}
	if was, is := run.Record.Algorithm, run.Model.Kind().Algorithm; was != is {
		causes = append(causes, fmt.Sprintf("the algorithm was version %d and is now %d", was, is))
	}
	// A platform ends with its arithmetic. That of a run which did not record it may have been any.
	then, err := p.Provenance(ctx, run.Record.ID)
	switch now := p.Author(); {
	case then.Platform == "" || now.Platform == "":
		causes = append(causes, "the platform is not known")
	case then.Platform != now.Platform:
		causes = append(causes, fmt.Sprintf("the platform was %s and is now %s", then.Platform, now.Platform))
	}
	return causes, err
}

// ScoreAgrees reports whether the stored and the recomputed score are within [difference.Tolerance], or both do not exist.
func ScoreAgrees(s models.Score) bool {
	return !s.Stored.Exists() && !s.Recomputed.Exists() ||
		difference.Distance(float64(s.Stored), float64(s.Recomputed)) <= difference.Tolerance
}
