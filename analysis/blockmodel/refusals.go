package blockmodel

import (
	"context"
	"errors"
	"slices"

	"blockfit/analysis"
	"blockfit/analysis/blockmodel/internal/inference"
	"blockfit/analysis/blockmodel/internal/likelihood"
	"blockfit/analysis/blockmodel/internal/solver"
)

// checkTerms refuses a term that the effects, the blocks and the earlier terms determine.
func checkTerms(ctx context.Context, m *likelihood.Model) error {
	if m.TermCount == 0 {
		return nil
	}
	alias, err := inference.FindAlias(ctx, m)
	switch {
	case err != nil:
		return err
	case alias != nil && len(alias.Others) > 0:
		return analysis.InputErrorf("the term %s is aliased: %s, with the blocks and the effects, determine it; "+
			"remove one of these terms", alias.Term, analysis.ListSome(alias.Others))
	case alias != nil && m.NodeEffects:
		return analysis.InputErrorf("the term %s is aliased: the blocks and the node effects determine it; remove it, or try %s",
			alias.Term, withBlockEffects)
	case alias != nil:
		return analysis.InputErrorf("the term %s is aliased: the blocks determine it; remove it, or group by another attribute",
			alias.Term)
	}
	return nil
}

// explain gives the likely cause and the cure of an error from the likelihood or the solver.
func (s *sample) explain(err error) error {
	if limit, ok := errors.AsType[*likelihood.LimitError](err); ok {
		return explainLimit(limit)
	}
	if !solver.Failed(err) {
		return err
	}
	// Past this ratio, rounding in the largest sums is no longer small beside the least weight or half a count.
	const hugeRatio = 1e9
	if total := s.net.TotalWeight(); s.net.Weighted() && total > hugeRatio*min(1, slices.Min(s.net.Forward().Weights)) {
		return analysis.InputErrorf("%w: the weights add up to %.3g, which is too much beside the smallest; "+
			"leave out %s if you gave it, or add %s", err, total, optionDispersion, withBernoulli)
	}
	return analysis.InputErrorf("%w: the network has too few dyads to tell this model's parameters apart; "+
		"try %s, fewer terms or larger blocks", err, withBlockEffects)
}

func explainLimit(e *likelihood.LimitError) error {
	switch e.Limit {
	case likelihood.PairTermLimit:
		return analysis.InputErrorf("%d block pairs times %d coefficients of terms is past the limit of %d; "+
			"use fewer blocks or terms", e.Factors[0], e.Factors[1], e.Most)
	case likelihood.StratumPairLimit:
		return analysis.InputErrorf("the terms tell %d nodes apart, which makes %d kinds of dyad, and the limit is %d; "+
			"round the attributes in the terms, fit without edgecov, or select fewer nodes with %s",
			e.Factors[0], e.Count, e.Most, optionWhere)
	case likelihood.ActorLimit:
		return analysis.InputErrorf("with the term mutual, the degrees or terms tell %d kinds of node apart, "+
			"and with such terms the limit is %d; round the attributes in the terms, "+
			"remove mutual (robust errors allow for reciprocity), use %s, or select fewer nodes with %s",
			e.Count, e.Most, withBlockEffects, optionWhere)
	case likelihood.AxisLimit:
		return analysis.InputErrorf("with node effects, the standard errors of so many blocks and terms need %d directions "+
			"among the effects, and the limit is %d; use fewer blocks or terms, or %s", e.Count, e.Most, withBlockEffects)
	case likelihood.CategoryLimit:
		return analysis.InputErrorf("the blocks and the levels of nodefactor and nodemix terms have %d combinations, "+
			"and the limit is %d; use nodematch, or coarser attributes", e.Count, e.Most)
	}
	return analysis.InputErrorf("with node effects, the terms tell %d kinds of node apart, and the limit is %d; "+
		"use %s, round the attributes in the terms, or select fewer nodes with %s",
		e.Count, e.Most, withBlockEffects, optionWhere)
}
