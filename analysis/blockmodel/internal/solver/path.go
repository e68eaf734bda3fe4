package solver

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// A Path solves for one penalty after another, each near the one before. It is a predictor-corrector method (Park and Hastie,
// J. R. Statist. Soc. B 69, 2007). The last quadratic model predicts the next solution. What it misses changes slowly along the
// path, so that is extrapolated from the last two steps, and one evaluation then often suffices.
type Path struct {
	solver    *Solver
	tolerance tolerance
	misses    [2][]float64 // the last solution less its prediction, and the one before
}

// NewPath starts a path from where the solver is.
func NewPath(s *Solver) *Path {
	p := &Path{solver: s, misses: [2][]float64{make([]float64, len(s.centre)), make([]float64, len(s.centre))}}
	p.tolerance = p.usualTolerance()
	return p
}

func (p *Path) usualTolerance() tolerance {
	usual := inexact
	if len(p.solver.problem.Coupled()) > 0 { // most steps change several zeros, and would take a third evaluation
		usual.outer *= 10
	}
	return usual
}

// Loosen allows errors of about 5e-4 in the lightest parameters. That spares a third of the work, or more with many parameters.
func (p *Path) Loosen() {
	usual := p.usualTolerance()
	p.tolerance.outer, p.tolerance.correction = 10*usual.outer, 3e-2
	p.tolerance.inner = func(step float64) float64 { return max(usual.outer/10, usual.inner(step)) }
}

// Next solves for the next penalty, to an error of about 1e-7 in the problem's Norm, or 1e-5 with coupled parameters.
func (p *Path) Next(ctx context.Context, penalty []float64) (Solution, error) {
	s := p.solver
	before := slices.Clone(s.model.x)
	if err := s.model.minimise(ctx, penalty, p.tolerance.inner); err != nil {
		return Solution{}, err
	}
	// Where several parameters come in or go out, the path bends too much to be extrapolated.
	if changedZeros(before, s.model.x) > 1 {
		clear(p.misses[0])
		clear(p.misses[1])
		return s.minimise(ctx, penalty, p.tolerance, nil)
	}
	closely := func(step float64) float64 { return min(p.tolerance.inner(step), p.tolerance.outer/3) }
	if err := s.model.minimise(ctx, penalty, closely); err != nil {
		return Solution{}, err
	}
	predicted := slices.Clone(s.model.x)
	if norm := s.model.stepNorm; norm > p.tolerance.outer && norm <= 1 {
		if err := s.MoveTo(ctx, p.extrapolate(predicted, norm)); err != nil {
			return Solution{}, err
		}
	}
	solution, err := s.minimise(ctx, penalty, p.tolerance, nil)
	if err == nil {
		p.misses = [2][]float64{floats.SubTo(p.misses[1], solution.Theta, predicted), p.misses[0]}
	}
	return solution, err
}

// extrapolate adds the expected miss to a prediction, which is a step of the given norm. Zeros and signs stay as predicted.
func (p *Path) extrapolate(predicted []float64, norm float64) []float64 {
	miss := make([]float64, len(predicted))
	for k, x := range predicted {
		if expected := 2*p.misses[0][k] - p.misses[1][k]; (x+expected)*x > 0 {
			miss[k] = expected
		}
	}
	if p.solver.problem.Norm(miss) > norm*norm { // a Newton step misses by less than that
		return predicted
	}
	return floats.AddTo(miss, miss, predicted)
}

func changedZeros(a, b []float64) (count int) {
	for k := range a {
		if (a[k] == 0) != (b[k] == 0) {
			count++
		}
	}
	return count
}
