// Package optimise maximises smooth functions of many parameters: by [LBFGS] where the gradient is exact, and by
// [Adam] where it is estimated from a sample.
package optimise

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// A Function returns its value at x, and stores its gradient there.
type Function func(x, gradient []float64) float64

// LBFGS is the limited-memory BFGS method with a backtracking line search: Liu and Nocedal, Math. Program. 45, 503
// (1989), doi:10.1007/BF01589116. The notation is that of Nocedal and Wright, Numerical Optimization (2006), section
// 7.2, for the minimisation of -f.
//
// It differs from gonum's in two ways. It takes a diagonal preconditioner, which parameters of very different
// curvature need. And it stays on one goroutine, which matters when f takes only microseconds.
type LBFGS struct {
	// InverseCurvatures is the diagonal of H0, the first guess at the inverse Hessian, up to a factor.
	InverseCurvatures []float64
	// The search has converged when ten steps in a row raise f by less than Tolerance together.
	Tolerance float64
	MaxSteps  int
}

const (
	memory            = 6 // the correction pairs that are kept
	stepsBetweenTests = 10
)

// Maximise moves x uphill, in place. It reports whether the search converged, which it also has when no step
// raises f any more.
func (l LBFGS) Maximise(ctx context.Context, f Function, x []float64) (converged bool) {
	h := inverseHessian{diagonal: l.InverseCurvatures}
	current := point{x: x, gradient: make([]float64, len(x))}
	trial := point{x: make([]float64, len(x)), gradient: make([]float64, len(x))}
	direction := make([]float64, len(x))
	current.value = f(x, current.gradient)
	valueAtLastTest := current.value
	for step := 1; step <= l.MaxSteps && ctx.Err() == nil; step++ {
		h.multiply(direction, current.gradient)
		if !backtrack(f, &current, direction, &trial) {
			return true
		}
		h.update(&current, &trial)
		copy(current.x, trial.x)
		current.value = trial.value
		current.gradient, trial.gradient = trial.gradient, current.gradient
		if step%stepsBetweenTests == 0 {
			if current.value-valueAtLastTest < l.Tolerance {
				return true
			}
			valueAtLastTest = current.value
		}
	}
	return false
}

// MaximiseTilted is Maximise for f plus the linear term that gives it another gradient at x. It returns the gain.
func (l LBFGS) MaximiseTilted(ctx context.Context, f Function, x, gradient []float64) (gain float64) {
	tilt := make([]float64, len(x))
	start := f(x, tilt)
	floats.SubTo(tilt, gradient, tilt)
	start += floats.Dot(tilt, x)
	tilted := func(x, gradient []float64) float64 {
		value := f(x, gradient)
		floats.Add(gradient, tilt)
		return value + floats.Dot(tilt, x) - start
	}
	l.Maximise(ctx, tilted, x)
	return tilted(x, make([]float64, len(x)))
}

// A point is a value of the parameters, with f and its gradient there.
type point struct {
	x, gradient []float64
	value       float64
}

// backtrack shortens a step until it meets Armijo's condition, f(x + t p) > f(x) + c1 t (gradient . p), and leaves
// its end in trial. It reports whether there is such a step.
func backtrack(f Function, from *point, p []float64, trial *point) bool {
	const (
		c1       = 1e-4
		shrink   = 0.3
		shortest = 1e-12
	)
	slope := floats.Dot(from.gradient, p)
	for t := 1.0; t > shortest && slope > 0; t *= shrink {
		floats.AddScaledTo(trial.x, from.x, t, p)
		trial.value = f(trial.x, trial.gradient)
		if trial.value > from.value+c1*t*slope {
			return true
		}
	}
	return false
}

// An inverseHessian approximates H, the inverse Hessian of -f, by a diagonal and the latest correction pairs.
type inverseHessian struct {
	diagonal []float64
	pairs    []correction // the oldest first
}

// A correction is a step s, and the change y in the gradient of -f across it.
type correction struct {
	s, y  []float64
	sy    float64 // s . y, which is 1 / rho
	alpha float64 // kept between the two loops of multiply
}

// multiply stores H times the gradient in q, by the two-loop recursion (algorithm 7.4).
func (h *inverseHessian) multiply(q, gradient []float64) {
	copy(q, gradient)
	for k := range slices.Backward(h.pairs) {
		c := &h.pairs[k]
		c.alpha = floats.Dot(c.s, q) / c.sy
		floats.AddScaled(q, -c.alpha, c.y)
	}
	floats.Mul(q, h.diagonal)
	if len(h.pairs) > 0 {
		latest := h.pairs[len(h.pairs)-1]
		yHy := 0.0
		for k, y := range latest.y {
			yHy += y * y * h.diagonal[k]
		}
		gamma := latest.sy / yHy
		floats.Scale(gamma, q)
	}
	for _, c := range h.pairs {
		beta := floats.Dot(c.y, q) / c.sy
		floats.AddScaled(q, c.alpha-beta, c.s)
	}
}

// update adds the correction pair of a step, unless f was not concave along it.
func (h *inverseHessian) update(from, to *point) {
	var c correction
	if len(h.pairs) == memory {
		c = h.pairs[0] // its storage is used again
		h.pairs = slices.Delete(h.pairs, 0, 1)
	} else {
		c = correction{s: make([]float64, len(from.x)), y: make([]float64, len(from.x))}
	}
	floats.SubTo(c.s, to.x, from.x)
	floats.SubTo(c.y, from.gradient, to.gradient)
	c.sy = floats.Dot(c.s, c.y)
	if c.sy > 1e-30 {
		h.pairs = append(h.pairs, c)
	}
}
