package latent

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"blockfit/analysis"
	"blockfit/analysis/mcmc"
)

// What counts as converged. The distances are judged by the worst of hundreds, hence more leniently.
const (
	MaxInterceptRHat = 1.01
	MinInterceptESS  = 400
	MaxDistanceRHat  = 1.05
	MinDistanceESS   = 100
)

// monitoredDyads pairs each node with a random other one, and with a random neighbour. Distances do
// not change as the map turns, so they can be compared between chains where coordinates cannot.
func monitoredDyads(d *data, random *rand.Rand) (monitored []dyad) {
	order := random.Perm(d.nodes())
	neighbours := d.net.Neighbours()
	for k, i := range order {
		monitored = append(monitored, dyad{I: int32(i), J: int32(order[(k+1)%len(order)])})
		if row := neighbours.Row(i); len(row) > 0 {
			monitored = append(monitored, dyad{I: int32(i), J: row[random.IntN(len(row))]})
		}
	}
	return monitored
}

// A chainGroup is some chains and their joint diagnostics.
type chainGroup struct {
	histories []*history
	Diagnostics
}

// A diagnosis holds the diagnostics of all the chains together and, if they settled in different modes, of each mode's chains.
type diagnosis struct {
	chainGroup
	untrimmed []*history   // before any draws were set aside
	modes     []chainGroup // the highest first
}

// diagnoseChains judges the convergence of the chains, on the intercept and on the distances of the monitored dyads.
func diagnoseChains(histories []*history, monitored []dyad) diagnosis {
	d := diagnosis{chainGroup: bestWindow(histories, monitored), untrimmed: histories}
	if d.Converged {
		return d
	}
	if sets := agreeingSets(histories, monitored); len(sets) > 1 {
		for _, set := range sets {
			d.modes = append(d.modes, bestWindow(set, monitored))
		}
	}
	return d
}

// shortfall is roughly the factor by which the draws must grow. R-hat squared exceeds 1 by an amount that falls as they do.
func (d Diagnostics) shortfall() float64 {
	of := func(c Check, maxRHat, minESS float64) float64 {
		return max(minESS/c.ESS, (float64(c.RHat*c.RHat)-1)/(maxRHat*maxRHat-1))
	}
	return max(of(d.Intercept, MaxInterceptRHat, MinInterceptESS), of(d.Distances, MaxDistanceRHat, MinDistanceESS))
}

// hopeless reports that more draws are not worth making: even the allowed number would give less than half the
// effective size that is needed. That must hold for the chains together, and for a leading mode that has not converged.
func (d diagnosis) hopeless(made, allowed int) bool {
	growth := 2 * float64(allowed) / float64(made)
	stuck := func(g chainGroup) bool {
		return g.Distances.ESS*growth < MinDistanceESS || g.Intercept.ESS*growth < MinInterceptESS
	}
	return made > firstDraws && stuck(d.chainGroup) && (len(d.modes) == 0 || d.modes[0].Converged || stuck(d.modes[0]))
}

// bestWindow diagnoses all the draws, or their later half if only that has converged, as happens when
// a chain leaves a poor mode for good.
func bestWindow(histories []*history, monitored []dyad) chainGroup {
	all := diagnoseGroup(histories, monitored)
	if all.Converged {
		return all
	}
	halves := make([]*history, len(histories))
	for k, h := range histories {
		halves[k] = h.laterHalf()
	}
	if later := diagnoseGroup(halves, monitored); later.Converged {
		return later
	}
	return all
}

func diagnoseGroup(histories []*history, monitored []dyad) chainGroup {
	g := chainGroup{histories: histories}
	rhats := make([]float64, len(monitored))
	sizes := make([]float64, len(monitored))
	analysis.Parallel(len(monitored), func(k int) {
		rhats[k], sizes[k] = mcmc.Diagnose(g.series(func(h *history) []float64 { return h.distances(monitored[k]) }))
	})
	rhat := floats.Max(rhats)
	ess := floats.Min(sizes)
	g.Distances = Check{analysis.Float(rhat), ess, rhat <= MaxDistanceRHat && ess >= MinDistanceESS}
	rhat, ess = mcmc.Diagnose(g.series(interceptsOf))
	g.Intercept = Check{analysis.Float(rhat), ess, rhat <= MaxInterceptRHat && ess >= MinInterceptESS}
	g.Converged = g.Intercept.Good && g.Distances.Good
	return g
}

func (g chainGroup) series(of func(*history) []float64) [][]float64 {
	series := make([][]float64, len(g.histories))
	for k, h := range g.histories {
		series[k] = of(h)
	}
	return series
}

func interceptsOf(h *history) []float64 { return h.intercepts }
func logLiksOf(h *history) []float64    { return h.logLiks }

// scalesOf returns the series of one of the prior's scales.
func scalesOf(scale int) func(*history) []float64 {
	return func(h *history) []float64 {
		series := make([]float64, len(h.scales))
		for k, scales := range h.scales {
			series[k] = scales[scale]
		}
		return series
	}
}

func (h *history) distances(pair dyad) []float64 {
	distances := make([]float64, len(h.states))
	for k := range h.states {
		distances[k] = h.states[k].Positions.Distance(int(pair.I), int(pair.J))
	}
	return distances
}

// agreeingSets sorts the chains by their mean log density, and puts each with the first that it
// agrees with.
func agreeingSets(histories []*history, monitored []dyad) (sets [][]*history) {
	ranked := slices.Clone(histories)
	slices.SortStableFunc(ranked, func(a, b *history) int { return cmp.Compare(b.meanLogDensity(), a.meanLogDensity()) })
	for _, h := range ranked {
		k := slices.IndexFunc(sets, func(set []*history) bool { return agree(set[0].laterHalf(), h.laterHalf(), monitored) })
		if k < 0 {
			k = len(sets)
			sets = append(sets, nil)
		}
		sets[k] = append(sets[k], h)
	}
	return sets
}

func (h *history) meanLogDensity() float64 {
	later := h.laterHalf()
	sum := 0.0
	if !h.chain.samplesPriorSD { // a sampled s adapts to the map, so the prior hardly favours any one
		for _, state := range later.states {
			centred := State{Intercept: state.Intercept, Positions: state.Positions.Centred()}
			sum += h.chain.target.logPrior(h.chain.prior, centred)
		}
	}
	return stat.Mean(later.logLiks, nil) + sum/float64(len(later.states))
}

// agree reports that no distance differs between two chains by an amount that both matters and is
// beyond the noise of sampling.
func agree(a, b *history, monitored []dyad) bool {
	const (
		standardDeviations = 0.5
		standardErrors     = 5
	)
	for _, pair := range monitored {
		x := a.distances(pair)
		y := b.distances(pair)
		meanX, varianceX := stat.MeanVariance(x, nil)
		meanY, varianceY := stat.MeanVariance(y, nil)
		if gap := math.Abs(meanX - meanY); gap > standardDeviations*math.Sqrt((varianceX+varianceY)/2) {
			_, sizeX := mcmc.Diagnose([][]float64{x})
			_, sizeY := mcmc.Diagnose([][]float64{y})
			if gap > standardErrors*math.Sqrt(varianceX/sizeX+varianceY/sizeY) {
				return false
			}
		}
	}
	return true
}
