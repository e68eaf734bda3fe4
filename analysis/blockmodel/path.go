package blockmodel

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"blockfit/analysis"
	"blockfit/analysis/blockmodel/internal/likelihood"
	"blockfit/analysis/blockmodel/internal/solver"
)

// The path's steps are lambda_max 10^(-k / stepsPerDecade), for k from 0 to lastStep.
const (
	stepsPerDecade = 25
	lastStep       = 200
)

// With terms and more kinds of node than this, the path takes seconds, and so is followed loosely. The chosen step is still
// solved to full precision.
const manyKinds = 2500

func lambdaAt(lambdaMax float64, step int) float64 {
	return lambdaMax * math.Pow(10, -float64(step)/stepsPerDecade)
}

// A lassoFit is the path, and what each criterion chose from it.
type lassoFit struct {
	path      []pathStep
	selectors []*selector // one for each criterion
	plain     *selector   // the first criterion without overdispersion, if that is allowed for
	chosen    estimate    // by the first criterion, solved to full precision
	drift     []float64   // see drift
}

// A pathStep is the lasso's solution at one lambda.
type pathStep struct {
	lambda float64
	theta  []float64
	logLik float64
	df     int
}

// fitLasso follows the path until every criterion has passed its minimum. It takes over the storage of the point.
func (f *fit) fitLasso(ctx context.Context, point *likelihood.Point, settings mlSettings) (*lassoFit, error) {
	l, err := newLasso(ctx, point, f.ml)
	if err != nil {
		return nil, err
	}
	out := &lassoFit{chosen: f.ml.null}
	for _, criterion := range f.options.Criteria {
		s := newSelector(f.model, criterion, f.dispersion.Used)
		if criterion == CV {
			validating, finish := analysis.Part(ctx, f.options.Folds*foldWork)
			err := s.crossValidate(validating, f, l.lambdaMax, settings)
			finish()
			if err != nil {
				return nil, err
			}
		}
		out.selectors = append(out.selectors, s)
	}
	first, following := out.selectors[0], out.selectors
	if f.dispersion.Estimated && first.criterion != CV && settings.purpose == forInference {
		out.plain = newSelector(f.model, first.criterion, f.scale.unit(f.dispersion))
		following = append([]*selector{out.plain}, following...)
	}
	ctx, finish := analysis.Part(ctx, pathWork)
	defer finish()
	out.path, err = l.follow(ctx, following)
	if err != nil {
		return nil, err
	}
	for _, s := range out.selectors { // cross-validation may choose a step that the path did not reach
		s.best = min(s.best, len(out.path)-1)
	}
	if first.best > 0 {
		out.chosen, err = l.refine(ctx, out.path[first.best])
		out.drift = drift(f.model, out.path, first)
	}
	return out, err
}

// drift returns how the estimates changed in the last step, up to a selector's choice, in which they were running to infinity. It
// is nil if they never were. An estimate that does so moves the linear predictor by log(10) / stepsPerDecade in each step, and
// gains next to nothing. The criterion then never turns, and the choice is only where the path stopped, or where the drift
// carried some other estimate to zero.
func drift(m *likelihood.Model, path []pathStep, s *selector) []float64 {
	const longStep, noGain = 0.5 * math.Ln10 / stepsPerDecade, 0.005
	change := m.Vector()
	for k := s.best; k > 0; k-- {
		flat := path[k].logLik-path[k-1].logLik < noGain*s.dispersion
		if (flat || k == s.lastCounted) && m.Norm(floats.SubTo(change, path[k].theta, path[k-1].theta)) > longStep {
			return change
		}
	}
	return nil
}

// A lasso solves the adaptive lasso (Zou, JASA 101, 2006) at one lambda after another, each from the solution before.
type lasso struct {
	model     *likelihood.Model
	ml        *mlFit
	point     *likelihood.Point
	solver    *solver.Solver
	path      *solver.Path
	weights   []float64 // 1 / ML^2 for the terms and the phi between groups, and 0 for the rest
	penalty   []float64
	lambdaMax float64 // the least lambda at which the null fit is the solution
}

// newLasso starts at the null fit. A term is weighted as if it had been divided by its scale.
func newLasso(ctx context.Context, point *likelihood.Point, ml *mlFit) (*lasso, error) {
	m := point.Model
	l := &lasso{model: m, ml: ml, point: point, weights: m.Vector(), penalty: m.Vector()}
	for t, beta := range m.Terms(ml.full.theta) {
		m.Terms(l.weights)[t] = 1 / (beta * beta * m.TermScale[t])
	}
	for c, phi := range m.Phi(ml.full.theta) {
		if m.Pairs.Between(c) {
			m.Phi(l.weights)[c] = 1 / (phi * phi)
		}
	}
	var err error
	l.solver, err = solver.New(ctx, point.Problem(ml.statistics), ml.null.theta)
	if err != nil {
		return nil, err
	}
	l.path = solver.NewPath(l.solver)
	if m.TermCount > 0 && len(m.Kinds.Size) > manyKinds {
		l.path.Loosen()
	}
	for k, weight := range l.weights {
		if weight > 0 {
			l.lambdaMax = max(l.lambdaMax, math.Abs(l.solver.Score()[k])/weight)
		}
	}
	return l, nil
}

func (l *lasso) penaltyAt(lambda float64) []float64 {
	for k, weight := range l.weights {
		l.penalty[k] = lambda * weight
		if math.IsInf(weight, 1) {
			l.penalty[k] = weight
		}
	}
	return l.penalty
}

// next returns the solution at the next lambda of a path, and there the log-likelihood of the statistics that are fitted.
func (l *lasso) next(ctx context.Context, lambda float64) (theta []float64, logLik float64, err error) {
	solution, err := l.path.Next(ctx, l.penaltyAt(lambda))
	return solution.Theta, solution.CentreLogLik - l.model.LogFactorials + solution.Gain, err
}

// follow takes steps from the null fit until every selector has passed its minimum.
func (l *lasso) follow(ctx context.Context, selectors []*selector) ([]pathStep, error) {
	progress := analysis.ProgressOf(ctx)
	progress.Begin("lasso path", pathWork)
	path := []pathStep{{l.lambdaMax, l.ml.null.theta, l.ml.null.logLik, l.model.Unpenalised()}}
	for {
		done := true
		for _, selector := range selectors {
			done = selector.update(path, l.ml.full.logLik) && done
		}
		last := path[len(path)-1]
		if done || len(path) > lastStep || last.lambda == 0 {
			return path, nil
		}
		lambda := lambdaAt(l.lambdaMax, len(path))
		theta, logLik, err := l.next(ctx, lambda)
		if solver.Failed(err) { // an estimate has run too far towards infinity to be followed
			return path, nil
		} else if err != nil {
			return nil, err
		}
		// The likelihood rises along the path. Near its end the rise is below rounding.
		path = append(path, pathStep{lambda, theta, max(logLik, last.logLik), l.degreesOfFreedom(theta)})
		progress.Add(1)
		progress.Expect(max(pathWork-len(path), pathWork/8)) // few paths are much longer than usual
	}
}

// refine solves one step of the path to full precision.
func (l *lasso) refine(ctx context.Context, step pathStep) (estimate, error) {
	if err := l.solver.MoveTo(ctx, step.theta); err != nil {
		return estimate{}, err
	}
	solution, err := l.solver.Minimise(ctx, l.penaltyAt(step.lambda))
	if solver.Failed(err) { // as in follow
		solution.Theta = step.theta
	} else if err != nil {
		return estimate{}, err
	}
	err = l.solver.MoveTo(ctx, solution.Theta)
	return estimateAt(l.point), err
}

// degreesOfFreedom counts the free parameters that are not held at zero (Zou, Hastie and Tibshirani, Annals of Statistics 35,
// 2007; under constraints, Tibshirani and Taylor, Annals of Statistics 40, 2012).
func (l *lasso) degreesOfFreedom(theta []float64) int {
	m := l.model
	df, free := m.Unpenalised(), make([]bool, m.Pairs.Len())
	for _, beta := range m.Terms(theta) {
		df += analysis.OneIf(beta != 0)
	}
	for c, phi := range m.Phi(theta) {
		free[c] = phi != 0 || !m.Pairs.Between(c)
	}
	return df + m.Pairs.Dimension(free)
}
