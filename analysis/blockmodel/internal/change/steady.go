package change

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"blockfit/analysis/blockmodel/internal/inference"
	"blockfit/analysis/blockmodel/internal/solver"
)

// smoothing is the share of the way that each total moves towards its own fit's before the steady model is fitted. That keeps
// the fit finite where totals are zero.
const smoothing = 1e-3

// fitSteady fits psi_rst = mu_rs + a_rt + a_st to the totals, and returns the linear predictor of each cell by period. The pairs
// that are set apart have no say in a. It takes Newton's steps in mu and in each period's a by turns.
func (s *study) fitSteady(ctx context.Context, apart []bool) (eta [][]float64, err error) {
	for _, p := range s.periods {
		row := make([]float64, len(p.cells))
		for c, cell := range p.cells {
			row[c] = cell.link(cell.fitted) - cell.phi + s.meanPhi[c]
		}
		eta = append(eta, row)
	}
	const mostRounds, tolerance = 500, 1e-10
	for range mostRounds {
		longest := 0.0
		for t, p := range s.periods {
			step, err := s.stepActivities(p, eta[t], apart)
			if err != nil {
				return nil, err
			}
			longest = max(longest, step)
		}
		if max(longest, s.stepLevels(eta)) < tolerance || ctx.Err() != nil {
			break
		}
	}
	return eta, ctx.Err()
}

// score returns the weighted residual of a cell's smoothed total, and its weighted information.
func (n cell) score(eta float64) (score, information float64) {
	mean, information := n.at(eta)
	return n.weight * (n.observed + smoothing*(n.fitted-n.observed) - mean), n.weight * information
}

// stepActivities moves the a of one period, and returns the length of the step.
func (s *study) stepActivities(p *period, eta []float64, apart []bool) (float64, error) {
	residual, weight := make([]float64, len(eta)), make([]float64, len(eta))
	for c, cell := range p.cells {
		if !apart[c] {
			residual[c], weight[c] = cell.score(eta[c])
		}
	}
	a, identified := inference.AdditiveEffects(&s.Pairs, weight, residual)
	if !identified {
		return 0, solver.ErrSingular
	}
	clear(residual)
	minusStep := s.Pairs.Residuals(residual, residual, a)
	length := floats.Norm(minusStep, math.Inf(1))
	floats.AddScaled(eta, -min(1, longestStep/length), minusStep)
	return length, nil
}

// stepLevels moves each mu, and returns the length of the longest step.
func (s *study) stepLevels(eta [][]float64) (longest float64) {
	for c := range s.Pairs.Len() {
		var sum, total float64
		for t, p := range s.periods {
			score, information := p.cells[c].score(eta[t][c])
			sum += score
			total += information
		}
		step := clamp(sum/total, longestStep)
		for t := range eta {
			eta[t][c] += step
		}
		longest = max(longest, math.Abs(step))
	}
	return longest
}
