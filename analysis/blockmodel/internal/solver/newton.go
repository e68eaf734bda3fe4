package solver

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"blockfit/analysis"
)

// A Solver holds a quadratic model of the log-likelihood. It keeps the model between calls, so that a nearby penalty is often
// solved without a new evaluation.
type Solver struct {
	problem Problem
	centre  []float64 // the point last evaluated, around which the model is built
	logLik  float64   // there
	score   []float64 // there, reduced
	model   quadratic
}

// A Solution is the minimum of the last quadratic model.
type Solution struct {
	Theta []float64
	// CentreLogLik is the log-likelihood where that model was built, and Gain is how much higher the model puts it at Theta.
	// Their sum is accurate to the cube of the last step.
	CentreLogLik, Gain float64
	// StepNorm is the Norm of that step.
	StepNorm float64
}

// A tolerance says how far to solve, in the problem's Norm.
type tolerance struct {
	// outer is a Newton step short enough to be the last: it leaves an error of half its square.
	outer float64
	// correction is the same for the steps after the first, if it is larger. They are short but for the lightest parameters.
	correction float64
	// inner is the error allowed in minimising a quadratic model, given the norm of its step.
	inner func(step float64) float64
}

var (
	// exact minimises each model in full. The likelihood is nearly flat in a direction that runs to infinity, so a looser
	// tolerance would overlook that direction.
	exact = tolerance{outer: 1e-6, inner: func(step float64) float64 { return max(1e-12, 1e-7*step) }}
	// inexact minimises each model only as far as the model itself is accurate. It is for the steps of a path.
	inexact = tolerance{outer: 3e-4, inner: func(step float64) float64 { return max(1e-8, 0.05*min(1, step*step)) }}
)

// New returns a solver whose model is built around start.
func New(ctx context.Context, problem Problem, start []float64) (*Solver, error) {
	size := len(start)
	s := &Solver{problem: problem, centre: make([]float64, size), score: make([]float64, size)}
	s.model = newQuadratic(problem, size)
	return s, s.MoveTo(ctx, start)
}

// MoveTo evaluates the problem at theta, and builds the model around it.
func (s *Solver) MoveTo(ctx context.Context, theta []float64) error {
	copy(s.centre, theta)
	s.problem.Constrain(s.centre)
	var information Information
	s.logLik, information = s.problem.Evaluate(ctx, s.centre, s.score)
	s.problem.Reduce(s.score)
	s.model.reset(s.centre, s.score, information)
	return ctx.Err()
}

// Score returns the reduced gradient of the log-likelihood at the point last evaluated.
func (s *Solver) Score() []float64 { return s.score }

// Step minimises the current model once: it is one undamped Newton step.
func (s *Solver) Step(ctx context.Context, penalty []float64) (Solution, error) {
	err := s.model.minimise(ctx, penalty, exact.inner)
	return s.solution(), err
}

// Minimise takes Newton steps until they converge. An infinite penalty holds a parameter at zero. With an [UnboundedError], the
// solution is a point far along its direction. Each step is a unit of progress.
func (s *Solver) Minimise(ctx context.Context, penalty []float64) (Solution, error) {
	return s.minimise(ctx, penalty, exact, analysis.ProgressOf(ctx))
}

func (s *Solver) minimise(
	ctx context.Context, penalty []float64, tolerance tolerance, progress *analysis.Progress,
) (Solution, error) {
	const maxSteps, maxFlatSteps = 200, 3
	flatSteps := 0
	for step := range maxSteps {
		if err := s.model.minimise(ctx, penalty, tolerance.inner); err != nil {
			return Solution{}, err
		}
		norm := s.model.stepNorm
		if norm <= tolerance.outer || step > 0 && norm <= tolerance.correction {
			s.problem.Constrain(s.model.x)
			return s.solution(), nil
		}
		// Long steps that gain nothing show that the likelihood is flattening out on the way to infinity.
		decrease := s.gain() + lassoNorm(penalty, s.centre) - lassoNorm(penalty, s.model.x)
		flatSteps++
		if norm < 0.5 || decrease > s.problem.Resolution() {
			flatSteps = 0
		} else if flatSteps == maxFlatSteps {
			return s.solution(), &UnboundedError{slices.Clone(s.model.step)}
		}
		progress.Add(1)
		if err := s.takeDampedStep(ctx, penalty, norm); err != nil {
			return Solution{}, err
		}
	}
	return Solution{}, ErrNoConvergence
}

// takeDampedStep moves towards the model's minimum, which is a step of the given norm away. The bound on the third derivative
// ensures that the objective falls on a whole step of norm 1, and on the fraction log(1 + norm) / norm of a longer one (Bach,
// Electronic Journal of Statistics 4, 2010, proposition 1). A longer fraction is tried first.
func (s *Solver) takeDampedStep(ctx context.Context, penalty []float64, norm float64) error {
	if norm <= 1 {
		return s.MoveTo(ctx, s.model.x)
	}
	objective := func() float64 { return -s.logLik + lassoNorm(penalty, s.centre) }
	from, to, before := slices.Clone(s.centre), slices.Clone(s.model.x), objective()
	moveBy := func(fraction float64) error {
		for k := range s.centre {
			s.centre[k] = (1-fraction)*from[k] + fraction*to[k]
		}
		return s.MoveTo(ctx, s.centre)
	}
	const trialNorm = 5
	if err := moveBy(min(1, trialNorm/norm)); err != nil || objective() < before {
		return err
	}
	return moveBy(math.Log1p(norm) / norm)
}

// lassoNorm is the sum of penalty_k |theta_k|.
func lassoNorm(penalty, theta []float64) (total float64) {
	for k, value := range theta {
		if value != 0 {
			total += penalty[k] * math.Abs(value)
		}
	}
	return total
}

// gain is how much higher the model puts the log-likelihood at its minimum than at its centre.
func (s *Solver) gain() float64 {
	return (floats.Dot(s.model.step, s.score) + floats.Dot(s.model.step, s.model.score)) / 2
}

func (s *Solver) solution() Solution {
	return Solution{Theta: slices.Clone(s.model.x), CentreLogLik: s.logLik, Gain: s.gain(), StepNorm: s.model.stepNorm}
}
