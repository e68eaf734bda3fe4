package posterior

import (
	"context"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"blockfit/analysis"
	"blockfit/analysis/mcmc"
)

// A run is the chains of one problem. They all make the same number of sweeps.
type run struct {
	problem Problem
	chains  [Chains]*recorder
}

// How long the chains run, at an effort of 1. Work is that of all chains together, and a unit takes a few nanoseconds.
const (
	fewestSweeps = 40
	leastWork    = 50e6
	usualWork    = 3000e6 // after which it is enough that the chains have mixed
	budgetWork   = 4 * usualWork
	budgetSweeps = 400 // the budget is these or budgetWork, whichever is more
	trialShare   = 0.2 // of the budget, after which the chains stop if all of it would clearly not be enough
	trialSweeps  = trialShare * budgetSweeps
	soughtESS    = 2000
	soughtRHat   = 1.01
	warmupShare  = 0.2 // of the sweeps, however many they become
)

// sample lengthens the chains in rounds, until they have mixed well or the budget is spent.
func (r *run) sample(ctx context.Context) (*Result, error) {
	const nearlyAll = 0.9
	effort := float64(r.problem.Effort)
	sweeps := fewestSweeps * r.problem.Effort
	for {
		analysis.Parallel(Chains, func(k int) { r.chains[k].advance(ctx, sweeps) })
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		summary, work := r.summarise(), r.work()/effort
		ofUsual := work / usualWork
		ofBudget := min(work/budgetWork, float64(sweeps)/effort/budgetSweeps)
		hopeless := ofBudget >= trialShare && max(r.leastESS(r.warmup()), r.leastESS(sweeps/2))/ofBudget < MinESS/2
		spent := ofBudget >= nearlyAll || hopeless
		precise := work >= leastWork && summary.ESS >= soughtESS*effort && summary.RHat <= soughtRHat
		if spent || (precise || ofUsual >= nearlyAll) && summary.numbersAgree() {
			result := r.describe(summary)
			if spent || result.Mixed {
				return result, nil
			}
		}
		growth := min(max(1.1*soughtESS*effort/summary.ESS, 1.3), 2.5, 1/ofUsual)
		if ofUsual >= nearlyAll {
			growth = min(1.3, 1/ofBudget)
		}
		likely := likelyGrowth(summary.ESS/effort, ofUsual, ofBudget)
		analysis.ProgressOf(ctx).Expect(int(Chains * float64(sweeps) * (max(likely, growth) - 1)))
		sweeps = int(math.Ceil(float64(sweeps) * growth))
	}
}

// likelyGrowth guesses how many times as long the chains will be in the end, from their effective size and the shares of the
// work that they have spent.
func likelyGrowth(ess, ofUsual, ofBudget float64) float64 {
	growth := min(max(min(soughtESS/ess, 1/ofUsual), MinESS/ess), 1/ofBudget)
	if ofBudget < trialShare { // chains that mix badly stop there
		return min(growth, trialShare/ofBudget)
	}
	return growth
}

func (r *run) work() (work float64) {
	for _, c := range r.chains {
		work += float64(c.chain.Work())
	}
	return work
}

// leastESS is the effective size of the length or of the number of blocks from a sweep on, whichever is less. From a late
// sweep, it shows that chains which were slow to leave their starts have come to agree.
func (r *run) leastESS(from int) float64 {
	_, ofLength := diagnose(r.series(from, func(p point) float64 { return p.length }))
	_, ofBlocks := diagnose(r.series(from, func(p point) float64 { return p.blocks }))
	return min(ofLength, ofBlocks)
}

func (s *Summary) numbersAgree() bool {
	return s.RHat <= MaxRHat && s.BlocksRHat <= MaxRHat && s.ESS >= MinESS && s.BlocksESS >= MinESS
}

func (r *run) warmup() int { return int(warmupShare * float64(r.chains[0].sweeps)) }

// series returns one of the monitored numbers from a sweep on, by chain.
func (r *run) series(from int, of func(point) float64) [][]float64 {
	series := make([][]float64, Chains)
	for k, c := range r.chains {
		points := c.points.from(from)
		series[k] = make([]float64, len(points))
		for t, p := range points {
			series[k][t] = of(p)
		}
	}
	return series
}

// summarise fills in what the monitored numbers say.
func (r *run) summarise() Summary {
	s := Summary{Chains: Chains, Warmup: r.warmup(), Sweeps: r.chains[0].sweeps - r.warmup()}
	lengths := r.series(s.Warmup, func(p point) float64 { return p.length })
	s.LengthMean, s.LengthSD = stat.MeanStdDev(slices.Concat(lengths...), nil)
	s.RHat, s.ESS = diagnose(lengths)
	s.Traces = traces(lengths)

	blocks := r.series(s.Warmup, func(p point) float64 { return p.blocks })
	s.BlocksMean = stat.Mean(slices.Concat(blocks...), nil)
	s.BlocksRHat, s.BlocksESS = diagnose(blocks)
	s.Blocks = frequencies(blocks)
	if r.problem.Model.Nested {
		s.Levels = frequencies(r.series(s.Warmup, func(p point) float64 { return p.levels }))
	}
	return s
}

// diagnose is [mcmc.Diagnose], except that chains which all came to rest on one value agree perfectly.
func diagnose(series [][]float64) (rhat analysis.Float, ess float64) {
	const drift = 1e-6 // by rounding, in a length that is kept up to date over many moves
	all := slices.Concat(series...)
	if slices.Max(all)-slices.Min(all) < drift {
		return 1, float64(len(all))
	}
	ratio, ess := mcmc.Diagnose(series)
	if math.IsInf(ratio, 1) {
		return analysis.NoFloat(), ess
	}
	return analysis.Float(ratio), ess
}

func frequencies(series [][]float64) (list []Frequency) {
	all := slices.Concat(series...)
	counts := map[int]int{}
	for _, number := range all {
		counts[int(number)]++
	}
	for _, number := range slices.Sorted(maps.Keys(counts)) {
		list = append(list, Frequency{number, float64(counts[number]) / float64(len(all))})
	}
	return list
}

// traces keeps enough of each series to draw it, to two decimals.
func traces(series [][]float64) [][]float64 {
	const points = 200
	kept := make([][]float64, len(series))
	for k, values := range series {
		kept[k] = evenly(values, min(points, len(values)))
		for t, value := range kept[k] {
			kept[k][t] = math.Round(100*value) / 100
		}
	}
	return kept
}

// draws returns as many partitions from each chain, one chain after another. Their number is round, so that shares of it are
// short decimals.
func (r *run) draws() (draws []draw) {
	roundNumbers := []int{250, 125, 50, 25, 10, 5}
	for _, c := range r.chains {
		kept := c.partitions.from(r.warmup())
		k := slices.IndexFunc(roundNumbers, func(n int) bool { return n <= len(kept) })
		draws = append(draws, evenly(kept, roundNumbers[k])...)
	}
	return draws
}

// describe adds to a summary what the partitions say.
func (r *run) describe(summary Summary) *Result {
	g := r.problem.Graph
	best := r.chains[0]
	for _, c := range r.chains {
		if c.shortestLength < best.shortestLength-g.Rounding() {
			best = c
		}
	}
	result := &Result{Summary: summary, Shortest: withBlocks(best.shortest, best.shortest[0])}
	draws := align(g, result.Shortest[0], r.draws())
	result.Aligned = len(draws)
	result.Tallies = tally(draws)
	result.Disagreement = disagreement(draws, result.Tallies)
	result.Explanations = explain(draws)
	result.Mixed = summary.numbersAgree() && result.Disagreement <= MaxDisagreement
	return result
}

// disagreement returns the largest gap between one chain and all, in the share of draws that give a node its commonest label.
func disagreement(draws []draw, tallies []Tally) float64 {
	commonest := make([]Count, len(tallies))
	for v, t := range tallies {
		commonest[v] = t.commonest()
	}
	largest := int32(0)
	for chain := range slices.Chunk(draws, len(draws)/Chains) {
		for v, own := range tally(chain) {
			gap := Chains*own.of(commonest[v].Label) - commonest[v].Draws
			largest = max(largest, gap, -gap)
		}
	}
	return float64(largest) / float64(len(draws))
}
