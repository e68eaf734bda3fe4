// Package solver maximises a concave log-likelihood, less a weighted lasso penalty, under linear constraints:
//
//	minimise  -loglik(theta) + sum over k of penalty_k |theta_k|.
//
// The method is proximal Newton (Lee, Sun and Saunders, SIAM Journal on Optimization 24, 2014). Each quadratic model is minimised
// by preconditioned conjugate gradients on an active set (Nocedal and Wright, Numerical Optimization, 2006, algorithm 5.3 and
// section 16.5). The information matrix is never formed.
package solver

import (
	"context"
	"errors"
)

// A Problem is the log-likelihood of a generalised linear model whose cumulant function has a third derivative no larger than its
// second, as the Bernoulli and the Poisson do.
type Problem interface {
	Constraints

	// Evaluate returns the log-likelihood at theta, up to a constant, with its information there, and sets score to its
	// gradient. The information may share its storage with that of the evaluation before.
	Evaluate(ctx context.Context, theta, score []float64) (logLik float64, information Information)

	// Norm bounds how much adding v to the parameters changes the linear predictor of any observation.
	Norm(v []float64) float64

	// Resolution is a gain in log-likelihood that is as good as none.
	Resolution() float64
}

// Constraints are linear. They make some parameters functions of the others, or they couple parameters that have penalties.
type Constraints interface {
	// Dependent lists the parameters that are functions of the others. They have no penalties.
	Dependent() []int
	// Coupled lists the parameters that cannot leave zero alone.
	Coupled() []int
	// Constrain sets the dependent parameters, and removes rounding errors from the coupled ones.
	Constrain(theta []float64)
	// Reduce makes a gradient zero for the dependent parameters. It changes nothing along directions that meet the constraints.
	Reduce(gradient []float64)
}

// Information is the Fisher information at one point, over all parameters.
type Information interface {
	// Multiply sets product to the information times v.
	Multiply(v, product []float64)

	// Precondition approximates the Newton step for a reduced residual, when only the active parameters and those that depend
	// on them may move. The residual is zero elsewhere, and the step meets the constraints. It may reduce the residual further,
	// and may return ErrSingular.
	Precondition(active []bool, residual, step []float64) error

	// Shrink takes a proximal gradient step from x, in place, in the coupled parameters alone. The step meets the constraints,
	// and does not raise the quadratic model plus the penalty.
	Shrink(x, score, penalty []float64)
}

// The ways in which a fit can fail, beside an [UnboundedError].
var (
	ErrNoConvergence = errors.New("the fit did not converge")
	ErrSingular      = errors.New("the fit did not converge (its information matrix is singular)")
)

// An UnboundedError holds a direction in which the likelihood rises for ever.
type UnboundedError struct{ Direction []float64 }

func (*UnboundedError) Error() string { return "an estimate runs to infinity" }

// Failed reports whether the error is one of the ways in which a fit can fail.
func Failed(err error) bool {
	_, unbounded := errors.AsType[*UnboundedError](err)
	return unbounded || errors.Is(err, ErrSingular) || errors.Is(err, ErrNoConvergence)
}
