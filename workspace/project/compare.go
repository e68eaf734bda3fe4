package project

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"blockfit/analysis"
	"blockfit/workspace"
	"blockfit/workspace/models"
	"blockfit/workspace/pattern"
)

// Compare is the step that compares runs and attributes.
type Compare struct {
	Operands []string // runs, patterns, NAME=RUN to give a run a name, and attributes written attr:NAME
	Options  models.CompareOptions
	Label    string
	// Pinned, if it is set, holds the very runs and versions to compare, in place of Operands.
	Pinned []workspace.Input
}

// Compare records a comparison, as a run whose inputs are its operands.
func (p *Project) Compare(ctx context.Context, step Compare) (*Recorded, error) {
	if err := checkSeedAndLabel(step.Options.Seed, step.Label); err != nil {
		return nil, err
	}
	named, err := p.nameOperands(ctx, &step)
	if err != nil {
		return nil, err
	}
	in, err := models.NewInputs(ctx, p, named, step.Options.Seed)
	if err != nil {
		return nil, err
	}
	operands, err := in.Operands(ctx)
	if err != nil {
		return nil, err
	}
	model, err := models.ChooseComparison(operands, step.Options)
	if err != nil {
		return nil, err
	}
	if err := model.Resolve(ctx, in); err != nil {
		return nil, err
	}
	return p.record(ctx, model, in, step.Label)
}

// nameOperands pins each operand to a run or a version. An attribute is of the current version of its network, since it may
// have been added after the runs. It puts the levels that the operands name in the options.
func (p *Project) nameOperands(ctx context.Context, step *Compare) ([]workspace.Input, error) {
	if step.Pinned != nil {
		return step.Pinned, nil
	}
	var inputs, marks []workspace.Input
	var levels []int
	networkName := step.Options.Network
	for _, ref := range step.Operands {
		if strings.HasPrefix(ref, models.AttributePrefix) {
			inputs = append(inputs, workspace.Input{Role: workspace.RoleAttribute, Name: ref})
			levels = append(levels, 0)
			continue
		}
		ref, level := p.cutLevel(ctx, ref)
		given, ref := p.cutName(ctx, ref)
		if given != "" {
			if err := workspace.CheckName("name", given); err != nil {
				return nil, err
			}
		}
		matches, err := p.matchOrName(ctx, ref)
		if err != nil {
			return nil, err
		}
		marks = append(marks, pattern.Mark(matches)...)
		for _, match := range matches {
			run, err := p.FindFit(ctx, match.ID)
			if err != nil {
				return nil, err
			}
			networkName = cmp.Or(networkName, run.Network)
			input, name := run.Input(), models.WithLevel(cmp.Or(given, match.Name, run.Label, run.ID), level)
			input.Name = models.WithLevel(input.Name, level)
			if !slices.ContainsFunc(inputs, func(other workspace.Input) bool { return other.Name == name }) {
				input.Name = name
			}
			inputs = append(inputs, input)
			levels = append(levels, level)
		}
	}
	if len(inputs) < 2 {
		only := analysis.ListSome(InputNames(inputs))
		return nil, analysis.InputErrorf("a comparison takes two or more, and there is only %s", only)
	}
	if slices.Max(levels) > 0 {
		step.Options.Levels = levels
	}
	for k, input := range inputs {
		if input.Role == workspace.RoleAttribute {
			v, err := p.networkOfAttributes(ctx, networkName)
			if err != nil {
				return nil, err
			}
			inputs[k].ID = v.ID
		}
	}
	return append(inputs, marks...), nil
}

// cutLevel is [models.CutLevel], unless the whole of ref names a run.
func (p *Project) cutLevel(ctx context.Context, ref string) (run string, level int) {
	run, level = models.CutLevel(ref)
	if level > 0 {
		if _, err := p.Run(ctx, ref); err == nil {
			return ref, 0
		}
	}
	return run, level
}

// cutName splits NAME=RUN, unless the whole of ref names a run. Either side may hold an equals sign itself.
func (p *Project) cutName(ctx context.Context, ref string) (name, run string) {
	for at := range len(ref) {
		if at == 0 || at > 1 && ref[at-1] == '=' {
			if _, err := p.Run(ctx, ref[at:]); err == nil {
				return strings.TrimSuffix(ref[:at], "="), ref[at:]
			}
		}
	}
	return "", ref
}

// networkOfAttributes returns the network of that name or, without a name, the only one.
func (p *Project) networkOfAttributes(ctx context.Context, name string) (workspace.Version, error) {
	if name != "" {
		return p.Network(ctx, name)
	}
	all, err := p.Networks(ctx)
	if err != nil {
		return workspace.Version{}, err
	}
	if len(all) != 1 {
		return workspace.Version{}, analysis.InputErrorf("say whose attributes these are, with %s", optionNetwork)
	}
	return all[0], nil
}
