package blockmodel

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"blockfit/analysis"
	"blockfit/analysis/blockmodel/internal/likelihood"
	"blockfit/analysis/blockmodel/internal/solver"
)

// An mlFit is the null fit and the ML fit of a model.
type mlFit struct {
	null, full estimate
	// statistics are those of the null fit and the lasso: the observed ones, unless the null fit would be infinite.
	statistics []float64
	adjusted   bool      // the ML fit has pseudo-counts of some kind
	smoothing  smoothing // what had to be smoothed to make it finite
	// A refit pads an effect that lost all its edges, and lets an estimate run to infinity.
	padded, unbounded bool
}

// mlSettings say how a model is fitted.
type mlSettings struct {
	separation Separation
	purpose    purpose
	count      float64 // the weight that stands for one edge in a pseudo-count
}

// A maximiser finds unpenalised fits, one after another in the storage of one point.
type maximiser struct {
	settings  mlSettings
	model     *likelihood.Model
	point     *likelihood.Point
	unbounded bool // some fit of a refit ran to infinity
}

// newLikelihood reduces a spec. With held-out dyads and covariates, that takes a first fit, which says which dyads are likely.
func newLikelihood(ctx context.Context, spec likelihood.Spec, settings mlSettings) (*likelihood.Model, error) {
	spec.Likely = nil
	m, err := likelihood.NewModel(ctx, spec)
	if err != nil || !m.HasHidden() || len(m.Covariates.Numerics)+len(m.Covariates.Factors) == 0 {
		return m, err
	}
	fitting, finish := analysis.Part(ctx, 0)
	defer finish()
	_, at, err := fitStatistics(fitting, m, settings)
	if err != nil {
		return nil, err
	}
	if m.Covariates.MaxPredictor(m.Terms(at.Theta)) < 1 { // terms so weak change little
		return m, nil
	}
	spec.Likely = at.LikelyDyads(ctx)
	return likelihood.NewModel(ctx, spec)
}

// fitML also returns the point at which the standard errors are taken. Held-out dyads are filled in from the fit, which is
// repeated until they settle.
func fitML(ctx context.Context, m *likelihood.Model, settings mlSettings) (*mlFit, *likelihood.Point, error) {
	const mostFillings = 20
	for filling := 0; ; filling++ {
		f, at, err := fitStatistics(ctx, m, settings)
		if err != nil || !m.HasHidden() || filling == mostFillings || !at.FillHidden(settings.count) {
			return f, at, err
		}
	}
}

// fitStatistics is fitML for the model's statistics as they stand.
func fitStatistics(ctx context.Context, m *likelihood.Model, settings mlSettings) (*mlFit, *likelihood.Point, error) {
	f := &mlFit{statistics: m.Observed, smoothing: newSmoothing(m, settings.count)}
	if m.HasHidden() {
		f.statistics, f.padded = padEffects(ctx, m)
	}
	mx := &maximiser{settings: settings, model: m, point: m.NewPoint()}
	unsmoothed := f.statistics
	var err error
	f.null, err = f.smoothing.untilFinite(ctx, unsmoothed, func(statistics []float64) (estimate, error) {
		f.statistics = statistics
		return mx.maximise(ctx, statistics, m.Fill(math.Inf(1), math.Inf(1)), nullStart(m, statistics))
	})
	if err != nil {
		return nil, nil, err
	}
	if settings.separation == RGLM && !f.padded {
		f.full, err = mx.imitateGLM(ctx)
	} else {
		f.full, err = f.smoothing.untilFinite(ctx, unsmoothed, func(statistics []float64) (estimate, error) {
			return mx.fitAdjusted(ctx, statistics, f.null)
		})
	}
	f.unbounded = mx.unbounded
	f.adjusted = slices.Contains(m.PairEdges, 0) || slices.Contains(f.smoothing.blocks, true)
	return f, mx.point, err
}

// maximise fits the parameters whose penalty is 0, and holds at zero those whose penalty is infinite.
func (mx *maximiser) maximise(ctx context.Context, statistics, penalty, start []float64) (estimate, error) {
	s, err := solver.New(ctx, mx.point.Problem(statistics), start)
	if err != nil {
		return estimate{}, err
	}
	solution, err := s.Minimise(ctx, penalty)
	if _, unbounded := errors.AsType[*solver.UnboundedError](err); unbounded && mx.settings.purpose == forPrediction {
		mx.unbounded = true
	} else if err != nil {
		return estimate{}, err
	}
	err = s.MoveTo(ctx, roundToZero(mx.model, solution.Theta))
	return estimateAt(mx.point), err
}

// tiny is below the solver's accuracy. A smaller estimate is a zero that symmetry in the data forces.
const tiny = 1e-10

// roundToZero makes such zeros of the terms and phi exact, in place.
func roundToZero(m *likelihood.Model, theta []float64) []float64 {
	for k := m.EffectCount; k < len(theta); k++ {
		if math.Abs(theta[k]) < tiny {
			theta[k] = 0
		}
	}
	return theta
}

// nullStart guesses each effect from the rate at which its nodes have edges.
func nullStart(m *likelihood.Model, statistics []float64) []float64 {
	link := func(total, dyads float64) float64 {
		if m.Family == likelihood.Bernoulli {
			total = min(total, dyads-0.25)
		}
		return m.Family.Link(total / dyads)
	}
	start := m.Vector()
	overall := link(floats.Sum(m.Phi(statistics)), m.DyadCount())
	for k := range m.EffectCount {
		start[k] = link(statistics[k], m.Trials[k]) - overall/2
	}
	return start
}

// padEffects gives half an edge to each effect whose edges were all hidden, and half a non-edge to each whose non-edges were, so
// that its dyads can still be predicted.
func padEffects(ctx context.Context, m *likelihood.Model) (statistics []float64, padded bool) {
	response := m.Vector()
	for k, dyads := range m.Effects(m.Trials) {
		half := 0.5 * m.Unit / m.VisibleShare() // as if among the visible dyads
		if m.NodeEffects {
			half *= m.Classes.Size[k]
		}
		if m.Observed[k] < half {
			response[k], padded = (half-m.Observed[k])/dyads, true
		} else if m.Family == likelihood.Bernoulli && m.Observed[k] > dyads-half {
			response[k], padded = (dyads-half-m.Observed[k])/dyads, true
		}
	}
	if !padded {
		return m.Observed, false
	}
	return m.AddResponse(ctx, m.Observed, response), true
}

// fitAdjusted is the ML fit in which an empty pair holds 0.5 E / (E + 0.5) edges, spread evenly over its dyads, where E is its
// expected count when phi = 0. A complete pair holds as many non-edges. Under Poisson, 0.5 is in the unit of the settings.
func (mx *maximiser) fitAdjusted(ctx context.Context, statistics []float64, null estimate) (estimate, error) {
	m, withoutPhi := mx.model, null
	if m.TermCount > 0 {
		var err error
		withoutPhi, err = mx.maximise(ctx, statistics, m.Fill(0, math.Inf(1)), null.theta)
		if err != nil {
			return estimate{}, err
		}
	}
	half := mx.settings.count / 2
	pseudoCount := func(expected float64) float64 { return half * expected / (expected + half) }
	response := m.Vector()
	for c, dyads := range m.Phi(m.Trials) {
		if m.IsEmpty(c) {
			m.Phi(response)[c] = pseudoCount(withoutPhi.totals[c]) / dyads
		} else if m.IsComplete(c) {
			m.Phi(response)[c] = -pseudoCount(dyads-withoutPhi.totals[c]) / dyads
		}
	}
	if floats.Norm(response, 1) > 0 {
		statistics = m.AddResponse(ctx, statistics, response)
	}
	return mx.maximise(ctx, statistics, m.Vector(), fullStart(m, statistics, withoutPhi))
}

// fullStart moves a fit so that each pair's total is about right.
func fullStart(m *likelihood.Model, statistics []float64, from estimate) []float64 {
	shift := make([]float64, m.Pairs.Len())
	for c, dyads := range m.Phi(m.Trials) {
		shift[c] = m.Family.Link(m.Phi(statistics)[c]/dyads) - m.Family.Link(from.totals[c]/dyads)
		if !(math.Abs(shift[c]) < 30) {
			shift[c] = 0
		}
	}
	start := slices.Clone(from.theta)
	m.ShiftPairs(start, shift)
	return start
}

// imitateGLM repeats the steps of R's glm, and stops where it does. It leaves the point at the step before the last, where glm
// takes its standard errors.
func (mx *maximiser) imitateGLM(ctx context.Context) (estimate, error) {
	const maxSteps, epsilon = 25, 1e-8
	m, noPenalty := mx.model, mx.model.Vector()
	s, err := solver.New(ctx, mx.point.Problem(m.Observed), m.Vector())
	if err != nil {
		return estimate{}, err
	}
	deviance := 2 * m.DyadCount() * math.Log(4.0/3) // at glm's start, mu = (y + 0.5) / 2
	for step := range maxSteps {
		previous := slices.Clone(mx.point.Theta)
		next, err := s.Step(ctx, noPenalty)
		if errors.Is(err, solver.ErrSingular) || next.StepNorm > 100 {
			break
		} else if err != nil {
			return estimate{}, err
		}
		if step == 0 {
			// From glm's start the working response is +-(log 3 + 4/3), and from theta = 0 it is +-2.
			floats.Scale((math.Log(3)+4.0/3)/2, next.Theta)
		}
		if err := s.MoveTo(ctx, roundToZero(m, next.Theta)); err != nil {
			return estimate{}, err
		}
		before := deviance
		deviance = -2 * mx.point.LogLik()
		if math.Abs(deviance-before) < epsilon*(math.Abs(deviance)+0.1) {
			last := estimateAt(mx.point)
			return last, s.MoveTo(ctx, previous)
		}
	}
	return estimate{}, analysis.InputErrorf("the steps of R's glm do not converge on this network; leave out %s", withRGLM)
}
