package blockmodel

import (
	"math"

	"blockfit/analysis/blockmodel/internal/likelihood"
)

// A selector follows one criterion along the path.
type selector struct {
	criterion  Criterion
	price      float64   // of a degree of freedom
	dispersion float64   // divides the log-likelihood
	heldOut    []float64 // under CV, the held-out deviance at every step
	folds      *Refits

	values      []float64
	best        int
	lastCounted int // the last step that could have been chosen
	passed      bool
}

// price returns what an information criterion charges for a degree of freedom, with that many dyads and
// that many parameters in the ML fit.
func (c Criterion) price(dyads, parameters float64) float64 {
	switch c {
	case AIC:
		return 2
	case GIC: // Fan and Tang, J. R. Statist. Soc. B 75, 2013
		return math.Log(math.Log(dyads)) * math.Log(parameters)
	case MBIC: // Wang, Li and Leng, J. R. Statist. Soc. B 71, 2009
		return max(1, math.Log(math.Log(parameters))) * math.Log(dyads)
	default:
		return math.Log(dyads)
	}
}

func newSelector(m *likelihood.Model, criterion Criterion, dispersion float64) *selector {
	visible := m.VisibleShare() // the log-likelihood counts the held-out dyads too, as they are filled in
	price := criterion.price(visible*m.DyadCount(), float64(m.Parameters()))
	return &selector{criterion: criterion, price: price, dispersion: dispersion / visible}
}

func (s *selector) score(logLik float64, df int) float64 {
	return -2*logLik/s.dispersion + s.price*float64(df)
}

// update scores the latest step of the path, and reports whether the criterion has passed its minimum:
// whether even the ML fit's likelihood, at this df, would lose to the best step by the price of one
// more. Later steps no longer count, so a choice does not depend on the other criteria.
func (s *selector) update(path []pathStep, mlLogLik float64) (passed bool) {
	k := len(path) - 1
	if s.heldOut != nil {
		s.values, s.lastCounted = s.heldOut[:k+1], k
		return k >= s.best+stepsPerDecade/5
	}
	s.values = append(s.values, s.score(path[k].logLik, path[k].df))
	if !s.passed {
		s.lastCounted = k
		// At equal df the later step is the better, even where rounding hides that.
		if s.values[k] <= s.values[s.best] {
			s.best = k
		}
		s.passed = s.score(mlLogLik, path[k].df) > s.values[s.best]+s.price
	}
	return s.passed
}
