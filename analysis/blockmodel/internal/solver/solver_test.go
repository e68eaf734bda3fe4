package solver

import (
	"context"
	"errors"
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
)

// counts is the model y_k ~ Poisson(exp(theta_k)). If sumToZero is set, the last parameter is minus the sum of the others.
type counts struct {
	y         []float64
	sumToZero bool
}

// diagonal is the information of counts.
type diagonal struct {
	counts
	mean []float64
}

func (c counts) Evaluate(_ context.Context, theta, score []float64) (float64, Information) {
	mean := make([]float64, len(theta))
	for k := range mean {
		mean[k] = math.Exp(theta[k])
	}
	floats.SubTo(score, c.y, mean)
	return floats.Dot(c.y, theta) - floats.Sum(mean), diagonal{c, mean}
}

func (counts) Norm(v []float64) float64 { return floats.Norm(v, math.Inf(1)) }

func (counts) Resolution() float64 { return 1e-7 }

func (c counts) Dependent() []int {
	if c.sumToZero {
		return []int{len(c.y) - 1}
	}
	return nil
}

func (counts) Coupled() []int { return nil }

func (diagonal) Shrink(_, _, _ []float64) {}

func (c counts) Constrain(theta []float64) {
	for _, last := range c.Dependent() {
		theta[last] = -floats.Sum(theta[:last])
	}
}

func (c counts) Reduce(gradient []float64) {
	for _, last := range c.Dependent() {
		floats.AddConst(-gradient[last], gradient)
	}
}

func (d diagonal) Multiply(v, product []float64) { floats.MulTo(product, d.mean, v) }

func (d diagonal) Precondition(_ []bool, residual, step []float64) error {
	d.Constrain(floats.DivTo(step, residual, d.mean))
	return nil
}

func minimise(t *testing.T, problem counts, penalty []float64) (Solution, error) {
	s, err := New(t.Context(), problem, make([]float64, len(problem.y)))
	if err != nil {
		t.Fatal(err)
	}
	return s.Minimise(t.Context(), penalty)
}

// The lasso moves each count towards 1 by its penalty, and stops at 1.
func TestTheLassoSoftThresholds(t *testing.T) {
	problem := counts{y: []float64{5000, 9, 1.5, 0, 7}}
	got, err := minimise(t, problem, []float64{0, 2, 2, 0.25, math.Inf(1)})
	want := []float64{math.Log(5000), math.Log(7), 0, math.Log(0.25), 0}
	if err != nil || !floats.EqualApprox(got.Theta, want, 1e-10) || got.Theta[2] != 0 || got.Theta[4] != 0 {
		t.Fatalf("got %v and %v, want %v", got.Theta, err, want)
	}
	logLik, _ := problem.Evaluate(t.Context(), want, make([]float64, len(want)))
	if math.Abs(got.CentreLogLik+got.Gain-logLik) > 1e-8 {
		t.Errorf("the log-likelihood is %v, want %v", got.CentreLogLik+got.Gain, logLik)
	}
}

func TestEveryStepOfAPathSoftThresholds(t *testing.T) {
	problem := counts{y: []float64{50, 9, 3}}
	for loose, tolerance := range map[bool]float64{false: 1e-7, true: 5e-4} {
		s, err := New(t.Context(), problem, make([]float64, 3))
		if err != nil {
			t.Fatal(err)
		}
		path := NewPath(s)
		if loose {
			path.Loosen()
		}
		for lambda := 49.0; lambda > 1e-3; lambda *= 0.9 {
			got, err := path.Next(t.Context(), []float64{lambda, lambda, lambda})
			for k, y := range problem.y {
				if want := math.Log(max(1, y-lambda)); err != nil || math.Abs(got.Theta[k]-want) > tolerance {
					t.Fatalf("at %v: got %v and %v, want %v in place %d", lambda, got.Theta, err, want, k)
				}
			}
		}
	}
}

// By Lagrange, every mean is its count less one multiplier. With 3 the means are 8, 1/2 and 1/4, whose logs sum to zero.
func TestConstraintsAreMet(t *testing.T) {
	got, err := minimise(t, counts{y: []float64{11, 3.5, 3.25}, sumToZero: true}, make([]float64, 3))
	if want := []float64{math.Log(8), math.Log(0.5), math.Log(0.25)}; err != nil || !floats.EqualApprox(got.Theta, want, 1e-10) {
		t.Errorf("got %v and %v, want %v", got.Theta, err, want)
	}
}

func TestAnInfiniteEstimateIsNamed(t *testing.T) {
	_, err := minimise(t, counts{y: []float64{3, 0}}, make([]float64, 2))
	unbounded, ok := errors.AsType[*UnboundedError](err)
	if !ok || !Failed(err) || !floats.EqualApprox(unbounded.Direction, []float64{0, -1}, 1e-6) {
		t.Errorf("got %#v, want the direction in which the second mean falls", err)
	}
}
