package pairs

import (
	"cmp"
	"math"

	"gonum.org/v1/gonum/floats"

	"blockfit/analysis/blockmodel/internal/ldl"
)

// A Shrinker finds the rectangular table phi whose rows and columns sum to zero and that minimises
//
//	sum over c of  weight_c phi_c^2 / 2 - pull_c phi_c + penalty_c |phi_c|.
//
// Given the Lagrange multipliers nu, phi_rs is the soft threshold of pull_rs - nu_r - nu_s, over its weight. The dual problem
// is piecewise quadratic, and Newton's method with an exact line search ends in a few steps (Mangasarian, Journal of Optimization
// Theory and Applications 121, 2004). Each call starts from the multipliers of the one before. Most pairs are far below their
// thresholds, so the steps run over a working set, which grows until it lacks none.
type Shrinker struct {
	table                 *Table
	weight, pull, penalty []float64
	nu                    []float64
	working               []int // the pairs that may leave zero
	isWorking             []bool
	moving                []int // those that are not held at zero, given nu
	system                ldl.Matrix
}

// NewShrinker returns a shrinker whose multipliers are zero.
func (t *Table) NewShrinker() *Shrinker {
	return &Shrinker{table: t, nu: make([]float64, t.blocks), isWorking: make([]bool, t.Len())}
}

// Shrink moves phi to the minimum. The weights must be positive.
func (s *Shrinker) Shrink(phi, weight, pull, penalty []float64) {
	s.weight, s.pull, s.penalty = weight, pull, penalty
	s.start(phi)
	clear(phi)
	clear(s.isWorking)
	s.working = s.working[:0]
	for s.widen() {
		s.solve(phi)
	}
	s.table.Constrain(phi)
}

// start sets nu to what it would be if phi kept its zeros and signs.
func (s *Shrinker) start(phi []float64) {
	s.moving = s.moving[:0]
	step := make([]float64, s.table.blocks)
	for c, value := range phi {
		if value != 0 || s.penalty[c] == 0 {
			pair := s.table.all[c]
			free := (s.pull[c] - s.nu[pair.R] - s.nu[pair.S] - math.Copysign(s.penalty[c], value)) / s.weight[c]
			s.moving, step[pair.R], step[pair.S] = append(s.moving, c), step[pair.R]+free, step[pair.S]+free
		}
	}
	if s.solveNewton(step) && floats.Norm(step, 1) < math.Inf(1) {
		floats.Add(s.nu, step)
	}
}

// widen adds to the working set the pairs that are near their thresholds, and reports whether any that it lacked is past its own.
func (s *Shrinker) widen() (lacked bool) {
	const near = 0.7
	for c, pair := range s.table.all {
		pull := math.Abs(s.pull[c] - s.nu[pair.R] - s.nu[pair.S])
		if pull >= near*s.penalty[c] && !s.isWorking[c] {
			s.working, s.isWorking[c], lacked = append(s.working, c), true, lacked || pull >= s.penalty[c]
		}
	}
	return lacked
}

// solve finds the minimum over the working set.
func (s *Shrinker) solve(phi []float64) {
	const maxSteps, tolerance = 200, 1e-10
	step := make([]float64, s.table.blocks)
	for range maxSteps {
		s.moving = s.moving[:0]
		clear(step)
		for _, c := range s.working {
			pair := s.table.all[c]
			phi[c] = s.threshold(c, s.nu[pair.R]+s.nu[pair.S])
			if phi[c] != 0 || s.penalty[c] == 0 {
				s.moving = append(s.moving, c)
				step[pair.R] += phi[c]
				step[pair.S] += phi[c]
			}
		}
		if floats.Norm(step, math.Inf(1)) < tolerance || !s.solveNewton(step) {
			return
		}
		floats.AddScaled(s.nu, s.search(step), step)
	}
}

func (s *Shrinker) threshold(c int, multipliers float64) float64 {
	pull := s.pull[c] - multipliers
	if excess := math.Abs(pull) - s.penalty[c]; excess > 0 {
		return math.Copysign(excess, pull) / s.weight[c]
	}
	return 0
}

// solveNewton replaces the totals of phi by the change of nu that would clear them if no phi reached or left zero. The equations
// are singular but consistent. With a larger diagonal, the root of each tree comes out as zero, and the others solve them.
func (s *Shrinker) solveNewton(totals []float64) (ok bool) {
	place, unknowns := s.table.SparseFirst(s.moving), make([]float64, len(totals))
	s.system.Reset(s.table.blocks)
	for _, c := range s.moving {
		row, column := place[s.table.all[c].R], place[s.table.all[c].S]
		s.system.Add(row, row, 1/s.weight[c])
		s.system.Add(column, column, 1/s.weight[c])
		s.system.Add(row, column, 1/s.weight[c])
	}
	for _, root := range s.table.NewForest(s.moving, nil).Roots {
		at := place[root]
		s.system.Add(at, at, cmp.Or(s.system.Row(at)[at], 1))
	}
	if !s.system.Factor(s.table.blocks) {
		return false
	}
	for r, at := range place {
		unknowns[at] = totals[r]
	}
	s.system.Solve(unknowns)
	for r, at := range place {
		totals[r] = unknowns[at]
	}
	return true
}

// search returns the share of a step, up to all of it, at which the dual's slope is zero. That slope is piecewise linear and
// falls, so Newton's method finds its root, with bisection as a safeguard.
func (s *Shrinker) search(step []float64) float64 {
	low, high, share := 0.0, 1.0, 1.0
	for range 60 {
		slope, curvature := 0.0, 0.0
		for _, c := range s.working {
			pair := s.table.all[c]
			change := step[pair.R] + step[pair.S]
			if phi := s.threshold(c, s.nu[pair.R]+s.nu[pair.S]+share*change); phi != 0 {
				slope += phi * change
				curvature += change * change / s.weight[c]
			}
		}
		if slope >= 0 {
			low = share
		} else {
			high = share
		}
		if low == 1 || math.Abs(slope) <= 1e-6*share*curvature {
			break
		}
		share += slope / curvature
		if !(low < share && share < high) {
			share = (low + high) / 2
		}
	}
	return share
}
