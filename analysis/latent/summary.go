package latent

import (
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"blockfit/analysis"
	"blockfit/analysis/latent/geometry"
	"blockfit/analysis/mcmc"
)

const (
	summarisedDraws = 1600 // the most that are aligned for means, intervals and covariances
	tracePoints     = 250
	// A result keeps from 20 to 100 draws, aiming at no more than this many coordinates.
	fewestStoredDraws = 20
	mostStoredDraws   = 100
	storedCoordinates = 50_000
)

// summarise reports as much of the posterior as has converged. Where that leaves no positions, it
// falls back on the posterior mode.
func (r *Result) summarise(d diagnosis, posteriorMode func() State) {
	used := len(d.histories[0].intercepts)
	r.Sampling = &Sampling{Diagnostics: d.Diagnostics, Warmup: warmupDraws() + len(d.untrimmed[0].intercepts) - used, Draws: used}
	r.Sampling.MeanLogLik = stat.Mean(d.pooled(logLiksOf), nil)
	r.RHat = d.Intercept.RHat
	r.ESS = analysis.Float(d.Intercept.ESS)
	for _, h := range d.untrimmed {
		r.Sampling.Chains = append(r.Sampling.Chains, h.trace())
	}
	r.Sampling.Modes = describeModes(d.modes)

	switch modes := r.Sampling.Modes; {
	case d.Converged:
		r.Estimate = PosteriorMean
		r.Positions, r.Posterior = d.describe(d.roughMean().Principal(r.Dim))
		r.NodeEffects, r.Posterior.EffectSDs = d.describeEffects()
	case len(modes) > 0 && modes[0].Converged:
		r.Estimate = LeadingModeMean
		r.Intercept = modes[0].MeanIntercept
		r.Positions = modes[0].Positions
		r.NodeEffects = modes[0].NodeEffects
	default:
		r.Estimate = PosteriorMode
		r.setState(posteriorMode())
	}
	if d.Intercept.Good {
		intercepts := d.pooled(interceptsOf)
		mean, sd := stat.MeanStdDev(intercepts, nil)
		r.Intercept = mean
		r.InterceptSD = analysis.Float(sd)
		r.Sampling.InterceptInterval = mcmc.CentralInterval(intercepts)
	}
	if mean, interval := d.describeScale(0); d.untrimmed[0].chain.samplesPriorSD && interval != nil {
		r.PriorSD, r.Sampling.PriorSDInterval = analysis.Float(mean), interval
	}
	for k := range r.EffectGroups {
		if mean, interval := d.describeScale(1 + k); interval != nil {
			r.EffectGroups[k].SD, r.EffectGroups[k].Interval = mean, interval
		}
	}
	if !d.Converged {
		r.warnUnconverged()
	}
}

// describeScale returns the mean of one of the prior's scales and, if it has converged, its central 95% interval.
func (g chainGroup) describeScale(scale int) (mean float64, interval *[2]float64) {
	sds := g.pooled(scalesOf(scale))
	if rhat, ess := mcmc.Diagnose(g.series(scalesOf(scale))); rhat <= MaxDistanceRHat && ess >= MinDistanceESS {
		interval = mcmc.CentralInterval(sds)
	}
	return stat.Mean(sds, nil), interval
}

// describeEffects returns the mean and the SD of each node effect, or nil if the model has none.
func (g chainGroup) describeEffects() (means, sds []float64) {
	draws := g.states(summarisedDraws)
	series := make([]float64, len(draws))
	for e := range draws[0].Effects {
		for k, draw := range draws {
			series[k] = draw.Effects[e]
		}
		mean, sd := stat.MeanStdDev(series, nil)
		means, sds = append(means, mean), append(sds, sd)
	}
	return means, sds
}

func (r *Result) warnUnconverged() {
	s := r.Sampling
	intercept := "the intercept is a point estimate"
	if s.Intercept.Good {
		intercept = "the intercept did converge, so its mean and SD stand"
	}
	if len(s.Modes) > 1 {
		r.Warnings.Addf(SeveralModes, "the chains settled in %d different modes (R-hat of the distances up to %.2f), "+
			"so there is no one posterior of the positions; they are the %s, and %s. The report shows each mode; "+
			"a higher %s often joins them", len(s.Modes), s.Distances.RHat, r.Estimate, intercept, optionDim)
		return
	}
	r.Warnings.Addf(analysis.NotConverged, "the chains did not converge in %d draws each (R-hat up to %.3f, "+
		"effective size down to %.0f), so there is no posterior of the positions; they are the %s, and %s. Raise %s, "+
		"or try a higher %s",
		s.Draws, max(s.Distances.RHat, s.Intercept.RHat), min(s.Distances.ESS, s.Intercept.ESS), r.Estimate, intercept,
		optionMaxDraws, optionDim)
}

func describeModes(groups []chainGroup) (modes []Mode) {
	for k, g := range groups {
		m := Mode{Diagnostics: g.Diagnostics}
		m.MeanIntercept = stat.Mean(g.pooled(interceptsOf), nil)
		m.MeanLogLik = stat.Mean(g.pooled(logLiksOf), nil)
		for _, h := range g.histories {
			m.Chains = append(m.Chains, h.number)
		}
		slices.Sort(m.Chains)
		if reference := g.roughMean(); k == 0 {
			m.Positions, m.Spread = g.describe(reference.Principal(reference.Dim))
		} else {
			reference, _ = geometry.Procrustes(reference, modes[0].Positions)
			m.Positions, m.Spread = g.describe(reference)
			_, m.Distance = geometry.Procrustes(m.Positions, modes[0].Positions)
		}
		m.NodeEffects, m.Spread.EffectSDs = g.describeEffects()
		if !g.Converged {
			m.Spread = nil
		}
		modes = append(modes, m)
	}
	return modes
}

func (g chainGroup) pooled(of func(*history) []float64) []float64 {
	return slices.Concat(g.series(of)...)
}

func (g chainGroup) states(limit int) []State {
	var states []State
	for _, h := range g.histories {
		states = append(states, h.states...)
	}
	return mcmc.ThinTo(states, limit)
}

// roughMean is the mean shape of a few draws, by generalised Procrustes analysis (Gower, Psychometrika 40, 33, 1975).
func (g chainGroup) roughMean() geometry.Points {
	const (
		draws  = 100
		rounds = 3
	)
	states := g.states(draws)
	mean := states[0].Positions.Centred()
	for range rounds {
		mean = meanPositions(alignedTo(mean, states))
	}
	return mean
}

// describe aligns the draws with a reference map, and returns their mean and spread.
func (g chainGroup) describe(reference geometry.Points) (geometry.Points, *Spread) {
	draws := alignedTo(reference, g.states(summarisedDraws))
	n := reference.Len()
	dim := reference.Dim
	stored := min(max(storedCoordinates/(n*dim), fewestStoredDraws), mostStoredDraws)
	spread := &Spread{
		Low:         geometry.NewPoints(n, dim),
		High:        geometry.NewPoints(n, dim),
		Covariances: make([]float64, n*dim*dim),
		Draws:       mcmc.ThinTo(draws, stored),
	}
	analysis.Parallel(n, func(i int) {
		axes := make([][]float64, dim)
		for a := range axes {
			axes[a] = make([]float64, len(draws))
			for k := range draws {
				axes[a][k] = draws[k].Positions.At(i)[a]
			}
		}
		for a := range axes {
			for b := range axes {
				spread.Covariances[(i*dim+a)*dim+b] = stat.Covariance(axes[a], axes[b], nil)
			}
			interval := mcmc.CentralInterval(axes[a])
			spread.Low.At(i)[a] = interval[0]
			spread.High.At(i)[a] = interval[1]
		}
	})
	return meanPositions(draws), spread
}

func alignedTo(target geometry.Points, states []State) []State {
	aligned := slices.Clone(states)
	analysis.Parallel(len(states), func(k int) { aligned[k].Positions, _ = geometry.Procrustes(states[k].Positions, target) })
	return aligned
}

func meanPositions(states []State) geometry.Points {
	mean := geometry.NewPoints(states[0].Positions.Len(), states[0].Positions.Dim)
	for _, state := range states {
		floats.AddScaled(mean.Coordinates, 1/float64(len(states)), state.Positions.Coordinates)
	}
	return mean
}

func (h *history) trace() Trace {
	thin := (len(h.intercepts) + tracePoints - 1) / tracePoints
	t := Trace{
		StepSize: h.chain.stepSize, Acceptance: stat.Mean(h.acceptances, nil), Thin: thin,
		Intercept: mcmc.Thin(h.intercepts, thin), LogLik: mcmc.Thin(h.logLiks, thin),
	}
	if h.chain.samplesPriorSD {
		t.PriorSD = mcmc.Thin(scalesOf(0)(h), thin)
	}
	return t
}
