package solver

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"blockfit/analysis"
)

// A quadratic is the second-order model of the log-likelihood around one point. With the penalty, it is minimised on one active
// set at a time. That fixes which parameters are zero and the signs of the others, and so leaves a smooth problem.
type quadratic struct {
	problem     Problem
	alone       []int // the parameters that are neither dependent nor coupled
	information Information
	fresh       bool // it has not been minimised yet

	x     []float64 // the current minimum
	step  []float64 // from the centre to x
	score []float64 // the model's reduced gradient at x

	stepNorm  float64
	remaining float64 // the norm of y, which estimates how far x is from the minimum on the active set

	active      []bool
	signed      []int     // the active parameters that have penalties
	sign        []float64 // of each of those
	projections int       // how many are still allowed

	// The vectors of conjugate gradients: the residual r, the preconditioned residual y, the direction p, and A p.
	r, y, p, ap []float64
}

func newQuadratic(problem Problem, size int) quadratic {
	vector := func() []float64 { return make([]float64, size) }
	constrained, alone := make([]bool, size), make([]int, 0, size)
	for _, k := range slices.Concat(problem.Dependent(), problem.Coupled()) {
		constrained[k] = true
	}
	for k := range size {
		if !constrained[k] {
			alone = append(alone, k)
		}
	}
	return quadratic{
		problem: problem, alone: alone, x: vector(), step: vector(), score: vector(), active: make([]bool, size), sign: vector(),
		r: vector(), y: vector(), p: vector(), ap: vector(),
	}
}

func (q *quadratic) reset(centre, score []float64, information Information) {
	copy(q.x, centre)
	clear(q.step)
	copy(q.score, score)
	q.information, q.fresh, q.stepNorm = information, true, 0
}

// minimise improves x until the norm of what remains is within tolerance(the norm of the step so far).
//
// Parameters leave zero only at the minimum on the active set. Elsewhere the scores mislead, since the constraints pass a small
// error on to many. Coupled parameters leave zero together, in proximal steps that alternate with the conjugate gradients, as the
// gradient projections of Moré and Toraldo do (SIAM Journal on Optimization 1, 1991).
func (q *quadratic) minimise(ctx context.Context, penalty []float64, tolerance func(step float64) float64) error {
	// A new model of the same penalty seldom has other zeros, so it is checked only at the end.
	moved := q.fresh || q.release(penalty, tolerance)
	q.fresh, q.projections = false, 8*analysis.OneIf(len(q.problem.Coupled()) == 0)
	for range 1000 + 2*len(q.x) {
		err := q.keepActiveSet(penalty)
		if err == nil && q.converged(tolerance) {
			err = q.widenActiveSet(penalty)
		}
		if err != nil {
			return err
		}
		if q.converged(tolerance) {
			if !moved || !q.release(penalty, tolerance) {
				return nil
			}
			continue
		}
		moved = true
		if math.IsNaN(q.remaining) {
			return ErrSingular
		}
		if err := q.conjugateGradients(ctx, penalty, tolerance); err != nil {
			return err
		}
	}
	return ErrNoConvergence
}

func (q *quadratic) converged(tolerance func(step float64) float64) bool {
	return q.remaining <= tolerance(q.stepNorm)
}

// release takes a proximal step if that moves some coupled parameter from zero by more than the tolerance, and reports whether it
// did.
func (q *quadratic) release(penalty []float64, tolerance func(step float64) float64) bool {
	coupled := q.problem.Coupled()
	held := func(k int) bool { return q.x[k] == 0 && penalty[k] > 0 && !math.IsInf(penalty[k], 1) }
	if !slices.ContainsFunc(coupled, held) {
		return false
	}
	const roundingError = 1e-8
	least := max(roundingError, tolerance(q.stepNorm))
	copy(q.y, q.x)
	q.information.Shrink(q.y, q.score, penalty)
	if !slices.ContainsFunc(coupled, func(k int) bool { return held(k) && math.Abs(q.y[k]) > least }) {
		return false
	}
	q.moveTo(q.y)
	return true
}

// moveTo takes a point that meets the constraints.
func (q *quadratic) moveTo(x []float64) {
	floats.SubTo(q.p, x, q.x)
	q.information.Multiply(q.p, q.ap)
	q.problem.Reduce(q.ap)
	copy(q.x, x)
	floats.Add(q.step, q.p)
	floats.Sub(q.score, q.ap)
	q.stepNorm = q.problem.Norm(q.step)
}

// keepActiveSet takes the parameters that are not held at zero, and sets r and y for them.
func (q *quadratic) keepActiveSet(penalty []float64) error {
	q.signed = q.signed[:0]
	for k, x := range q.x {
		q.active[k] = penalty[k] == 0 || x != 0
		if x != 0 && penalty[k] > 0 {
			q.sign[k], q.signed = math.Copysign(1, x), append(q.signed, k)
		}
	}
	for _, k := range q.problem.Dependent() {
		q.active[k] = false
	}
	return q.precondition(penalty)
}

// widenActiveSet adds the zeros that can move alone and whose score exceeds their penalty, and sets r and y again. A zero that y
// would move against its score stays out.
func (q *quadratic) widenActiveSet(penalty []float64) error {
	settled := len(q.signed)
	for _, k := range q.alone {
		if math.Abs(q.score[k]) > penalty[k] && !q.active[k] {
			q.active[k], q.sign[k], q.signed = true, math.Copysign(1, q.score[k]), append(q.signed, k)
		}
	}
	for count := settled; len(q.signed) != count; {
		count = len(q.signed)
		if err := q.precondition(penalty); err != nil {
			return err
		}
		for _, k := range q.signed[settled:] {
			q.active[k] = q.sign[k]*q.y[k] >= 0
		}
		q.signed = slices.DeleteFunc(q.signed, func(k int) bool { return !q.active[k] })
	}
	return nil
}

// precondition sets r and y at x.
func (q *quadratic) precondition(penalty []float64) error {
	for k, active := range q.active {
		q.r[k] = 0
		if active {
			q.r[k] = q.score[k]
		}
	}
	for _, k := range q.signed {
		q.r[k] -= q.sign[k] * penalty[k]
	}
	err := q.information.Precondition(q.active, q.r, q.y)
	q.remaining = q.problem.Norm(q.y)
	return err
}

// conjugateGradients runs on the active set, until they converge or a parameter reaches zero.
func (q *quadratic) conjugateGradients(ctx context.Context, penalty []float64, tolerance func(step float64) float64) error {
	copy(q.p, q.y)
	ry := floats.Dot(q.r, q.y)
	for range 200 {
		if err := ctx.Err(); err != nil {
			return err
		}
		q.information.Multiply(q.p, q.ap)
		curvature := floats.Dot(q.p, q.ap)
		if !(curvature > 0) {
			return ErrSingular
		}
		q.problem.Reduce(q.ap)
		alpha, blocking, crossings := q.firstCrossing(ry / curvature)
		if crossings > 1 && q.projections > 0 {
			q.project(ry / curvature)
			return nil
		}
		floats.AddScaled(q.x, alpha, q.p)
		floats.AddScaled(q.step, alpha, q.p)
		floats.AddScaled(q.score, -alpha, q.ap)
		q.stepNorm = q.problem.Norm(q.step)
		if blocking >= 0 {
			q.x[blocking] = 0
			if len(q.problem.Coupled()) > 0 { // others may have reached zero with it
				q.problem.Constrain(q.x)
			}
			return nil
		}
		if err := q.precondition(penalty); err != nil {
			return err
		}
		if q.converged(tolerance) {
			return nil
		}
		previous := ry
		ry = floats.Dot(q.r, q.y)
		floats.AddScaledTo(q.p, q.y, ry/previous, q.p)
	}
	return nil
}

// firstCrossing shortens a step along p to where the first parameter reaches zero. If none does, blocking is -1. It also counts
// those that reach zero in the whole step.
func (q *quadratic) firstCrossing(alpha float64) (shortened float64, blocking, crossings int) {
	shortened, blocking = alpha, -1
	for _, k := range q.signed {
		if q.sign[k]*(q.x[k]+alpha*q.p[k]) < 0 {
			crossings++
			if reach := max(0, -q.x[k]/q.p[k]); blocking < 0 || reach < shortened {
				shortened, blocking = reach, k
			}
		}
	}
	return shortened, blocking, crossings
}

// project takes a whole step along p, in which each parameter stops at zero. That settles many zeros at once, as a primal-dual
// active set method does (Hintermüller, Ito and Kunisch, SIAM Journal on Optimization 13, 2002). The objective may rise, so the
// projections are limited, and the steps after the last ensure convergence.
func (q *quadratic) project(alpha float64) {
	q.projections--
	floats.AddScaledTo(q.y, q.x, alpha, q.p)
	for _, k := range q.signed {
		if q.sign[k]*q.y[k] < 0 {
			q.y[k] = 0
		}
	}
	q.problem.Constrain(q.y)
	q.moveTo(q.y)
}
