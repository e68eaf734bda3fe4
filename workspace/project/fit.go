package project

import (
	"context"
	"errors"
	"maps"
	"slices"

	"blockfit/analysis"
	"blockfit/analysis/network"
	"blockfit/workspace"
	"blockfit/workspace/models"
)

// Fit is the step that fits a model to a network.
type Fit struct {
	Network string       // a name, or the id of a version
	Model   models.Model // with its options; the step gives it its result
	Seed    uint64
	Label   string
	// Pinned says which run or version a name in the options stands for, whatever it means in the workspace now.
	Pinned []workspace.Input
}

// Fit fits a model and records the run. Options that are refused record nothing. A fit that fails or is interrupted is
// recorded, and its run is returned with the error.
func (p *Project) Fit(ctx context.Context, step Fit) (*Recorded, error) {
	v, err := p.Network(context.WithoutCancel(ctx), step.Network)
	if err != nil {
		return nil, err
	}
	if err := checkSeedAndLabel(step.Seed, step.Label); err != nil {
		return nil, err
	}
	in, err := models.NewInputs(ctx, p, slices.Concat([]workspace.Input{v.Input()}, step.Pinned), step.Seed)
	if err == nil {
		err = requireDeclaredModes(v.Name, in.Network)
	}
	if err == nil {
		err = step.Model.Resolve(ctx, in)
	}
	if err != nil && ctx.Err() == nil { // an interruption this early is recorded like any other
		return nil, p.withLaterAttribute(ctx, v, err)
	}
	return p.record(ctx, step.Model, in, step.Label)
}

// withLaterAttribute adds the cure to the refusal of an attribute that a network lacks, if its parent has gained that since.
func (p *Project) withLaterAttribute(ctx context.Context, v workspace.Version, refusal error) error {
	unknown, ok := errors.AsType[*network.UnknownAttributeError](refusal)
	if !ok {
		return refusal
	}
	lineage, err := p.Lineage(ctx)
	ancestors := map[string]bool{}
	if err != nil || lineage.addAncestors(ctx, v.ID, ancestors, map[string]bool{}) != nil {
		return refusal
	}
	for _, name := range slices.Sorted(maps.Keys(ancestors)) {
		if _, parent, err := p.LoadNetwork(ctx, name); err == nil {
			if _, err := parent.Attribute(unknown.Name); err == nil {
				return analysis.InputErrorf("the attribute %q was added to %s after this network was made from it; "+
					"give that `blockfit derive` command again, with %s", unknown.Name, name, analysis.Option("replace"))
			}
		}
	}
	return refusal
}

// Check is the step that checks a fitted model against networks drawn from it.
type Check struct {
	Options models.GofOptions
	Seed    uint64
	Label   string
	Pinned  []workspace.Input // as in a [Fit]
}

// Check records a check of fit, as a run on the network of the run that is checked.
func (p *Project) Check(ctx context.Context, step Check) (*Recorded, error) {
	checked, err := p.FindFit(ctx, step.Options.Run)
	if err != nil {
		return nil, err
	}
	v, err := p.Version(ctx, checked.Version)
	if err != nil {
		return nil, err
	}
	// An attribute to count by may have been added since the fit.
	if current, err := p.Network(ctx, v.Name); step.Options.By != nil && err == nil && current.Hash == v.Hash {
		v = current
	}
	step.Options.Run = checked.ID
	return p.Fit(ctx, Fit{v.ID, &models.Gof{Options: step.Options}, step.Seed, step.Label, step.Pinned})
}

// Transfer returns the step that fits a run's options and seed to another network, or to its own as it is now. If the run is
// out of date, and the step is on its own network and under its own label, then the new run replaces it.
func (p *Project) Transfer(ctx context.Context, run workspace.Run, network, label string) (Fit, error) {
	if p.kindOf(run).Diagnostic {
		return Fit{}, analysis.InputErrorf("run %s is a %s of another run, and has no meaning on other data; "+
			"replay that run %s them first", run.ID, run.Model, optionOn)
	}
	model, err := p.unfitted(run)
	if err != nil {
		return Fit{}, err
	}
	step := Fit{Network: network, Model: model, Seed: run.Seed, Label: label}
	step.Pinned, err = p.currentCovariates(ctx, run)
	step.Pinned = append(step.Pinned, workspace.Input{Role: workspace.RoleOptions, Name: nameOf(run), ID: run.ID})
	if err != nil || network != run.Network || label != run.Label || run.Status != workspace.Done {
		return step, err
	}
	lineage, err := p.Lineage(ctx)
	if err != nil {
		return step, err
	}
	causes, err := lineage.causesOf(ctx, run)
	if err != nil || len(causes) == 0 {
		return step, err
	}
	step.Pinned[len(step.Pinned)-1] = replacing(run)
	inputs, err := lineage.inputsOf(ctx, run.ID)
	if mark, marked := inputWithRole(inputs, workspace.RolePattern); marked {
		step.Pinned = append(step.Pinned, mark)
	}
	return step, err
}

// currentCovariates returns the current version of each other network that the run read by name. After a merge, the name in
// its options may stand for an unrelated network.
func (p *Project) currentCovariates(ctx context.Context, run workspace.Run) ([]workspace.Input, error) {
	inputs, err := p.inputsOf(ctx, run.ID)
	if err != nil {
		return nil, err
	}
	var covariates []workspace.Input
	for _, input := range inputs {
		if input.Role != workspace.RoleCovariate || input.Name == input.ID {
			continue
		}
		current, err := p.currentVersion(ctx, input.ID)
		if err != nil {
			return nil, err
		}
		input.ID = current.ID
		covariates = append(covariates, input)
	}
	return covariates, nil
}

// currentVersion returns the version that has taken the place of the one with that id, or else that one itself.
func (p *Project) currentVersion(ctx context.Context, id string) (workspace.Version, error) {
	v, err := p.Version(ctx, id)
	if err != nil || v.Current {
		return v, err
	}
	return p.Network(ctx, v.Name)
}
