package latent

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"blockfit/analysis"
	"blockfit/analysis/mcmc"
	"blockfit/analysis/network"
)

// Reconcile describes the map of a stored fit in place of r's own, unless it is much worse. The stored draws and traces of
// MCMC are taken too, and the summaries of the posterior are checked against them. See [analysis.Accept].
func (r *Result) Reconcile(ctx context.Context, net *network.Network, stored *Result) error {
	sameModel := r.reconcileChoices(stored)
	if r.Method != MCMC && sameModel && stored.LogLik < r.LogLik-analysis.SearchMargin(r.LogLik) {
		return nil
	}
	for k := range min(len(r.Starts), len(stored.Starts)) {
		margin := analysis.SearchMargin(r.Starts[k])
		if !sameModel {
			margin = math.Inf(1)
		}
		r.Starts[k] = analysis.Accept(stored.Starts[k], r.Starts[k], margin)
	}
	r.Intercept = stored.Intercept
	r.Positions = stored.Positions
	r.NodeEffects = stored.NodeEffects
	if r.Method == MCMC {
		r.reconcileSampling(stored)
	}
	r.score(ctx, newData(r.Observed(net), network.Holdout{}))
	return ctx.Err()
}

// reconcileChoices takes the stored dimension, effects, scales and test of geometry, and reports whether r had chosen the same
// model.
func (r *Result) reconcileChoices(stored *Result) (same bool) {
	if stored.GeometryTest != nil {
		r.GeometryTest.Reconcile(stored.GeometryTest)
		r.Geometry = r.GeometryTest.Passed()
	}
	dim, effects := r.Dim, r.Effects
	if r.Selection != nil {
		r.reconcileSelection(stored.Selection)
	}
	same = r.Dim == dim && r.Effects == effects
	if !same {
		r.PriorSD, r.EffectGroups = stored.PriorSD, stored.EffectGroups
		return false
	}
	if r.estimatedSD {
		r.PriorSD = acceptScale(stored.PriorSD, r.PriorSD)
	}
	for k := range min(len(r.EffectGroups), len(stored.EffectGroups)) {
		r.EffectGroups[k].SD = acceptScale(stored.EffectGroups[k].SD, r.EffectGroups[k].SD)
		r.EffectGroups[k].Interval = stored.EffectGroups[k].Interval
	}
	return true
}

// acceptScale allows for the Monte Carlo error of an estimated scale, which is large in a small network.
func acceptScale[T ~float64](stored, fresh T) T {
	return analysis.Accept(stored, fresh, 0.5+0.5*float64(fresh))
}

// reconcileSelection takes the stored candidates, and the model of the chosen one.
func (r *Result) reconcileSelection(stored []Candidate) {
	candidates := slices.Clone(stored)
	for k, c := range candidates {
		own := slices.IndexFunc(r.Selection, func(own Candidate) bool { return own.Dim == c.Dim && own.Effects == c.Effects })
		if own >= 0 { // another path may have tried other candidates
			fresh := r.Selection[own]
			candidates[k].HeldOutLogLik = analysis.Accept(c.HeldOutLogLik, fresh.HeldOutLogLik,
				analysis.SearchMargin(fresh.HeldOutLogLik))
			candidates[k].PriorSD = acceptScale(c.PriorSD, fresh.PriorSD)
		}
		if c.Chosen {
			r.Dim, r.Effects = c.Dim, c.Effects
		}
	}
	r.Selection = candidates
}

func (r *Result) reconcileSampling(stored *Result) {
	s := new(*stored.Sampling)
	r.Sampling = s
	s.Converged = s.Intercept.Good && s.Distances.Good
	r.Estimate = stored.Estimate
	r.Posterior = stored.Posterior.checked()
	r.RHat = s.Intercept.RHat
	r.ESS = analysis.Float(s.Intercept.ESS)
	s.Modes = slices.Clone(s.Modes)
	for k, mode := range s.Modes {
		s.Modes[k].Spread = mode.Spread.checked()
	}
	s.MeanLogLik = s.traced(func(t Trace) []float64 { return t.LogLik }).mean(s.MeanLogLik)

	r.InterceptSD = analysis.NoFloat()
	if s.Intercept.Good {
		intercepts := s.traced(func(t Trace) []float64 { return t.Intercept })
		r.Intercept = intercepts.mean(stored.Intercept)
		r.InterceptSD = analysis.Float(intercepts.sd(float64(stored.InterceptSD)))
		s.InterceptInterval = intercepts.interval(*s.InterceptInterval)
	}
	switch sds := s.traced(func(t Trace) []float64 { return t.PriorSD }); {
	case s.PriorSDInterval != nil:
		r.PriorSD = analysis.Float(sds.mean(float64(stored.PriorSD)))
		s.PriorSDInterval = sds.interval(*s.PriorSDInterval)
	case len(sds) > 0: // it was sampled and did not converge, so it is only where the chains started
		r.PriorSD = stored.PriorSD
	}
}

// thinnedDraws are some of the draws behind a summary. Each method accepts a summary that lies within five standard errors
// of their own, taking them as independent and normal.
type thinnedDraws []float64

// traced pools the points of the traces that stand for the draws which were used.
func (s *Sampling) traced(series func(Trace) []float64) (draws thinnedDraws) {
	for _, t := range s.Chains {
		points := series(t)
		draws = append(draws, points[max(0, len(points)-s.Draws/t.Thin):]...)
	}
	return draws
}

func (d thinnedDraws) marginOfMean() float64 {
	return 5 * stat.StdDev(d, nil) / math.Sqrt(float64(len(d)))
}

func (d thinnedDraws) mean(stored float64) float64 {
	return analysis.Accept(stored, stat.Mean(d, nil), d.marginOfMean())
}

func (d thinnedDraws) sd(stored float64) float64 {
	return analysis.Accept(stored, stat.StdDev(d, nil), d.marginOfMean())
}

func (d thinnedDraws) interval(stored [2]float64) *[2]float64 {
	const quantileOverMean = 2.67 // the ratio of the standard errors of a 2.5% quantile and of the mean
	bounds := mcmc.CentralInterval(d)
	for k := range bounds {
		bounds[k] = analysis.Accept(stored[k], bounds[k], quantileOverMean*d.marginOfMean())
	}
	return bounds
}

// checked returns the spread if it describes its own draws, and otherwise only those. The draws are too few to check a
// single node, so over all coordinates the intervals must hold about 95% of them, and the variances be about theirs.
func (s *Spread) checked() *Spread {
	if s == nil {
		return nil
	}
	var inside, variance, drawnVariance float64
	drawn := make([]float64, len(s.Draws))
	for c, low := range s.Low.Coordinates {
		for k, draw := range s.Draws {
			drawn[k] = draw.Positions.Coordinates[c]
			inside += float64(analysis.OneIf(low <= drawn[k] && drawn[k] <= s.High.Coordinates[c]))
		}
		node, axis := c/s.Low.Dim, c%s.Low.Dim
		variance += s.Covariance(node, axis, axis)
		drawnVariance += stat.Variance(drawn, nil)
	}
	coverage := inside / float64(len(s.Draws)*len(s.Low.Coordinates))
	if math.Abs(coverage-0.95) <= 0.04 && math.Abs(math.Log(variance/drawnVariance)) <= 0.4 {
		return s
	}
	return &Spread{Draws: s.Draws}
}
