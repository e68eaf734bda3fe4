package models

import (
	"context"
	"slices"
	"strings"

	"blockfit/analysis"
	"blockfit/analysis/network"
	"blockfit/workspace"
)

// CompareOptions are those of all kinds of comparison.
type CompareOptions struct {
	Kind    string `json:"kind"`    // empty for the first that accepts the operands
	Network string `json:"network"` // of attr: operands; by default that of the first run
	Folds   int    `json:"folds"`
	Seed    uint64 `json:"seed"`
	// Levels gives each operand's [Run.Level]. It is nil unless one names a level.
	Levels []int `json:"levels,omitempty"`
}

// A Comparison is a model whose inputs are operands.
type Comparison interface {
	Model
	// Accepts reports whether the comparison can take this operand with others like it.
	Accepts(Operand) bool
	// Takes says what it accepts, for the message when no kind does.
	Takes() string
	// CompareOptions returns the options, which every kind has alike.
	CompareOptions() *CompareOptions
}

// comparison is what every [Comparison] has.
type comparison struct{ Options CompareOptions }

func (c *comparison) CompareOptions() *CompareOptions { return &c.Options }

// Resolve has nothing to do, since the operands are named before the kind is chosen.
func (*comparison) Resolve(context.Context, *Inputs) error { return nil }

// ChooseComparison returns the kind that the options name or else the first that accepts the operands, ready to be fitted.
func ChooseComparison(operands []Operand, options CompareOptions) (Comparison, error) {
	if err := atLevels(operands, options.Levels); err != nil {
		return nil, err
	}
	wanted := options.Kind
	if wanted != "" && !slices.Contains(Names(true), wanted) {
		return nil, analysis.UnknownName("kind of comparison", wanted, Names(true))
	}
	var offers analysis.Message
	for _, model := range All() {
		candidate, ok := model.(Comparison)
		name := model.Kind().Name
		if !ok || wanted != "" && wanted != name {
			continue
		}
		refused := slices.ContainsFunc(operands, func(o Operand) bool { return !candidate.Accepts(o) })
		unasked := name == Holdout && wanted == "" // it refits every run, which can take long
		if !refused && !unasked {
			options.Kind = name
			*candidate.CompareOptions() = options
			return candidate, nil
		}
		offers = analysis.Messagef("%s; %s takes %s", offers, optionAs.Set(name), candidate.Takes())
	}
	given := make([]string, len(operands))
	for k, operand := range operands {
		given[k] = operand.Name
		if operand.Run != nil {
			given[k] += " (" + operand.Run.Record.Model + ")"
		}
	}
	return nil, analysis.InputErrorf("cannot compare %s%s", strings.Join(given, " with "), offers)
}

// An Operand is a finished run or an attribute that is being compared.
type Operand struct {
	Name    string // for readers, and distinct from the others: a label, an id, or attr:NAME
	Run     *Run   // nil for an attribute
	Network *network.Network
	Version workspace.Version
}

// Operands returns the runs and attributes among the inputs, in order.
func (in *Inputs) Operands(ctx context.Context) (operands []Operand, err error) {
	for _, input := range in.named {
		operand := Operand{Name: input.Name}
		switch input.Role {
		case workspace.RoleRun:
			operand.Run, err = in.Run(ctx, input.ID)
			if err == nil {
				operand.Version, operand.Network = operand.Run.Inputs.Version, operand.Run.Inputs.Network
			}
		case workspace.RoleAttribute:
			operand.Version, operand.Network, err = in.source.LoadVersion(ctx, input.ID)
		default:
			continue
		}
		if err != nil {
			return nil, err
		}
		operands = append(operands, operand)
	}
	return operands, nil
}

// atLevels puts the operands at the levels that [CompareOptions] give.
func atLevels(operands []Operand, levels []int) (err error) {
	for k, level := range levels {
		if level > 0 && err == nil {
			operands[k].Run, err = operands[k].Run.AtLevel(level)
		}
	}
	return err
}

// is reports whether the operand is a run whose model has the type M.
func is[M any](o Operand) bool {
	if o.Run == nil {
		return false
	}
	_, ok := o.Run.Model.(M)
	return ok
}
