package likelihood

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"blockfit/analysis/blockmodel/internal/solver"
)

// A Problem is the [solver.Problem] of a model, for the observed statistics or for adjusted ones.
type Problem struct {
	model       *Model
	statistics  []float64
	dependent   []int
	coupled     []int
	information information
}

// Problem returns the problem of fitting the point's model to the statistics. It takes over the point's storage: each evaluation
// moves the point.
func (p *Point) Problem(statistics []float64) *Problem {
	m := p.Model
	problem := &Problem{model: m, statistics: statistics, information: information{point: p}}
	for c := range m.Pairs.Len() {
		if k := m.EffectCount + m.TermCount + c; m.Pairs.Rectangular() {
			problem.coupled = append(problem.coupled, k)
		} else if !m.Pairs.Between(c) {
			problem.dependent = append(problem.dependent, k)
		}
	}
	return problem
}

// Evaluate returns the log-likelihood of the statistics, without the log-factorials.
func (p *Problem) Evaluate(ctx context.Context, theta, score []float64) (float64, solver.Information) {
	point := p.information.point
	point.MoveTo(ctx, theta)
	p.information.discardStaleFactors()
	floats.SubTo(score, p.statistics, point.Expected)
	return floats.Dot(theta, p.statistics) - point.LogPartition, &p.information
}

// Norm is [Model.Norm].
func (p *Problem) Norm(v []float64) float64 { return p.model.Norm(v) }

// Resolution is a ten-millionth of a small count.
func (p *Problem) Resolution() float64 { return 1e-7 * p.model.Unit }

// Dependent lists the phi that the constraints set.
func (p *Problem) Dependent() []int { return p.dependent }

// Coupled lists the phi of a rectangular table.
func (p *Problem) Coupled() []int { return p.coupled }

// Constrain applies the constraints on phi.
func (p *Problem) Constrain(theta []float64) { p.model.Pairs.Constrain(p.model.Phi(theta)) }

// Reduce reduces the gradient of phi.
func (p *Problem) Reduce(gradient []float64) { p.model.Pairs.Reduce(p.model.Phi(gradient)) }

// Solve returns how the effects and phi would move at the point, to first order, if the statistics changed and the terms were
// held. That is one Newton step.
func (p *Point) Solve(ctx context.Context, change []float64) ([]float64, error) {
	s, err := solver.New(ctx, linearised{p.Problem(change)}, p.Model.Vector())
	if err != nil {
		return nil, err
	}
	solution, err := s.Step(ctx, p.Model.Fill(math.Inf(1), 0))
	return solution.Theta, err
}

// linearised is a problem whose score is its statistics, and whose point stays where it is.
type linearised struct{ *Problem }

func (l linearised) Evaluate(_ context.Context, _, score []float64) (float64, solver.Information) {
	copy(score, l.statistics)
	return 0, &l.information
}
