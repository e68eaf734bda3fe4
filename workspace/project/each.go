package project

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"iter"
	"slices"

	"blockfit/analysis"
	"blockfit/analysis/blockmodel"
	"blockfit/workspace"
	"blockfit/workspace/models"
	"blockfit/workspace/pattern"
)

// MatchNetworks returns the networks that a pattern stands for, or nil if ref is a plain name.
func (p *Project) MatchNetworks(ctx context.Context, ref string) ([]pattern.Match, error) {
	parsed, err := pattern.Parse(ctx, p.Workspace, ref)
	if parsed == nil {
		return nil, err
	}
	return parsed.Networks(ctx, p.Workspace)
}

// MatchRuns returns the runs that a pattern stands for, or nil if ref is a plain name.
func (p *Project) MatchRuns(ctx context.Context, ref string) ([]pattern.Match, error) {
	parsed, err := pattern.Parse(ctx, p.Workspace, ref)
	if parsed == nil {
		return nil, err
	}
	return parsed.Runs(ctx, p.Workspace, func(run workspace.Run) bool {
		kind := p.kindOf(run)
		return !kind.Diagnostic && !kind.Descriptive
	})
}

// matchOrName is [Project.MatchRuns], but returns a plain name as the ID of one match that has no Name.
func (p *Project) matchOrName(ctx context.Context, ref string) ([]pattern.Match, error) {
	matches, err := p.MatchRuns(ctx, ref)
	if matches == nil && err == nil {
		matches = []pattern.Match{{ID: ref}}
	}
	return matches, err
}

// MatchExported returns what a pattern stands for in an export, or nil if ref is a plain name. That is the networks, unless
// none matches or the table is one that only runs have.
func (p *Project) MatchExported(ctx context.Context, ref string, request ExportRequest) ([]pattern.Match, error) {
	if request.What == "" || slices.Contains(networkTables, request.What) {
		if networks, err := p.MatchNetworks(ctx, ref); !errors.Is(err, workspace.ErrNotFound) {
			return networks, err
		}
	}
	return p.MatchRuns(ctx, ref)
}

// An Attempt is what came of a step for one match of a pattern, as [Project.Fit] would return it.
type Attempt struct {
	pattern.Match
	Run *Recorded
	Err error
}

// FitEach takes the step on each of the networks, with a copy of its model, and labels the runs LABEL/KEY. A network that
// cannot be fitted does not stop the others, but an interruption does.
//
// Known blocks take counts by default if any network has weights, so that a quiet day on which no pair met twice can be compared.
func (p *Project) FitEach(ctx context.Context, step Fit, networks []pattern.Match) iter.Seq[Attempt] {
	pinned := slices.Concat(step.Pinned, pattern.Mark(networks))
	weighted, sizes := false, map[string]int{}
	for _, network := range networks {
		if v, err := p.Version(ctx, network.ID); err == nil { // its own fit reports the error
			weighted, sizes[v.ID] = weighted || v.Weighted, v.Nodes+v.Edges
		}
	}
	steps := analysis.Steps(ctx, "fitting "+analysis.Count(len(networks), "network"), networks,
		func(network pattern.Match) int { return sizes[network.ID] })
	return attempts(steps, func(ctx context.Context, network pattern.Match) (*Recorded, error) {
		model, err := p.withOptionsOf(step.Model)
		if err != nil {
			return nil, err
		}
		if known, ok := model.(*models.Blocks); ok && weighted {
			known.Options.Family = cmp.Or(known.Options.Family, blockmodel.Poisson)
		}
		run, err := p.Fit(ctx, Fit{network.ID, model, step.Seed, network.Label(step.Label), pinned})
		if run != nil { // run:last keeps the meaning that it had for the first
			pinned = slices.DeleteFunc(slices.Clone(run.Inputs.Seal()), func(input workspace.Input) bool {
				return input.Role == workspace.RoleNetwork
			})
		}
		return run, err
	})
}

// CheckEach takes the step on each of the runs, as [Project.FitEach] does.
func (p *Project) CheckEach(ctx context.Context, step Check, runs []pattern.Match) iter.Seq[Attempt] {
	pinned := slices.Concat(step.Pinned, pattern.Mark(runs))
	steps := analysis.Steps(ctx, "checking "+analysis.Count(len(runs), "run"), runs, nil)
	return attempts(steps, func(ctx context.Context, run pattern.Match) (*Recorded, error) {
		options := step.Options
		options.Run, options.By = run.ID, slices.Clone(options.By)
		return p.Check(ctx, Check{options, step.Seed, run.Label(step.Label), pinned})
	})
}

func attempts(
	steps iter.Seq2[context.Context, pattern.Match], take func(context.Context, pattern.Match) (*Recorded, error),
) iter.Seq[Attempt] {
	return func(yield func(Attempt) bool) {
		for ctx, match := range steps {
			run, err := take(ctx, match)
			if !yield(Attempt{match, run, err}) || err != nil && ctx.Err() != nil {
				return
			}
		}
	}
}

// withOptionsOf returns a new model with the options of another.
func (p *Project) withOptionsOf(model models.Model) (models.Model, error) {
	stored, err := storedOptionsOf(model)
	if err != nil {
		return nil, err
	}
	fresh, err := p.newModel(workspace.Run{Model: model.Kind().Name})
	if err != nil {
		return nil, err
	}
	options, _ := fresh.Stored()
	return fresh, json.Unmarshal(stored, options)
}
