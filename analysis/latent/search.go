package latent

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"blockfit/analysis"
	"blockfit/analysis/latent/geometry"
	"blockfit/analysis/latent/internal/field"
)

// maxExactSearchNodes is the most nodes for which a search may use L-BFGS on the exact density from its start.
// Beyond it, stochastic gradient ascent gets further in the same time.
const maxExactSearchNodes = 500

// finalSampling is the number of dyads sampled for each expected edge in the last steps of a stochastic ascent.
const finalSampling = 6

// A search looks for the modes of one posterior.
type search struct {
	*data
	prior prior
	dim   int
	seed  uint64
	// pilots are earlier fits of the same model, which the first starts carry on from. There is at least one.
	pilots []State
}

// A mode is where one search ended.
type mode struct {
	State
	logDensity float64
}

// run searches from several starts, and returns where they ended, best first.
func (s search) run(ctx context.Context, starts int) []mode {
	modes := make([]mode, starts)
	analysis.Parallel(starts, func(k int) {
		if ctx.Err() != nil {
			return
		}
		random := analysis.Random(s.seed, uint64(k))
		if !s.samplingIsCheaper() {
			modes[k] = s.exactStart(ctx, k, random)
			return
		}
		state := s.stochasticStart(ctx, k, random)
		modes[k].State = state
		if starts > 1 { // the density is costly, and only serves to rank the starts
			modes[k].logDensity = s.logDensity(ctx, state)
		}
	})
	slices.SortStableFunc(modes, func(a, b mode) int { return cmp.Compare(b.logDensity, a.logDensity) })
	return modes
}

// logDensity returns the log posterior density of a state, without its constant.
func (s search) logDensity(ctx context.Context, state State) float64 {
	return s.logLikelihood(ctx, state) + s.logPrior(s.prior, state)
}

// work returns the units of progress that run reports.
func (s search) work(starts int) int {
	if !s.samplingIsCheaper() {
		return starts
	}
	return max(starts-len(s.pilots), 0)*s.flatteningSchedule().steps + starts*s.finalSchedule().steps
}

// initialState returns a first state: the multidimensional scaling of path lengths, with normal noise added. It is scaled so
// that the mean edge has length 2, unless the prior makes so wide a map unlikely.
func (s search) initialState(dim int, noise float64, random *rand.Rand) State {
	const (
		edgeLength   = 2.0
		widestRadius = 100.0
	)
	z := geometry.PivotMDS(s.net, dim, random)
	radius := min(edgeLength/s.meanEdgeLength(z), 2*math.Sqrt(float64(dim))*s.prior.positionSD(), widestRadius)
	floats.Scale(radius, z.Coordinates)
	z.Jitter(noise*min(radius, 3), random)
	state := State{Positions: z}
	if s.prior.hasEffects() {
		state.Effects = make([]float64, s.effectCount(s.prior))
	}
	state.Intercept = s.matchingIntercept(state, random)
	return state
}

// matchingIntercept returns roughly the intercept at which a state expects as many edges as there are. It
// starts too low and rises, because few dyads need sampling at a low intercept.
func (s search) matchingIntercept(state State, random *rand.Rand) float64 {
	const (
		rounds      = 3
		longestStep = 4
	)
	edges := float64(s.net.EdgeCount()) + 0.5
	state.Intercept = math.Log(edges / s.observedPairs())
	sample := field.NewSample(s.dyads, random)
	for range rounds {
		sample.Stratify(state.parameters(), 1)
		state.Intercept += min(math.Log(edges/(state.sampledSum(sample)+0.5)), longestStep)
	}
	return state.Intercept
}

// exactStart makes the k-th start, on the exact density.
func (s search) exactStart(ctx context.Context, k int, random *rand.Rand) mode {
	defer analysis.ProgressOf(ctx).Add(1)
	const steps = 150
	tolerance := 1e-5 * float64(s.net.EdgeCount()+1)
	roughTolerance := 10 * tolerance
	var state State
	if k < len(s.pilots) {
		state = s.pilots[k]
	} else {
		state = s.flattened(ctx, k-len(s.pilots), roughTolerance, random)
	}
	p := newPosterior(s.data, s.prior, s.dim)
	p.smoothing = 0.2
	state, _ = p.maximise(ctx, state, roughTolerance, steps)
	p.smoothing = 0.02
	state, _ = p.maximise(ctx, state, tolerance, steps)
	return mode{state, s.logDensity(ctx, state)}
}

// flattened returns the k-th fresh state to start from. Three in four begin with spare dimensions, through which groups of
// nodes can pass each other, and then flatten them by a growing penalty.
func (s search) flattened(ctx context.Context, k int, tolerance float64, random *rand.Rand) State {
	const (
		widestSD = 7
		steps    = 20
	)
	noise := 0.2 * float64(1+k/4%4)
	spare := []int{spareDims, 0, spareDims, 1}[k%4]
	state := s.initialState(s.dim+spare, noise, random)
	if spare == 0 {
		return state
	}
	wide := newPosterior(s.data, s.prior.withPositionSD(min(s.prior.positionSD(), widestSD)), s.dim+spare)
	wide.keptDims = s.dim
	wide.smoothing = 0.3
	for _, penalty := range []float64{0, 0.007, 0.017, 0.04, 0.1} {
		wide.sparePrecision = penalty * s.meanDegree()
		state, _ = wide.maximise(ctx, state, tolerance, steps)
		if penalty == 0 && k < 4 { // for variety, later starts keep their axes as they are
			state.Positions = state.Positions.Principal(wide.dim)
		}
	}
	state.Positions = state.Positions.Resized(s.dim)
	return state
}

// stochasticStart makes the k-th start, on sampled dyads.
func (s search) stochasticStart(ctx context.Context, k int, random *rand.Rand) State {
	var state State
	if k < len(s.pilots) {
		state = s.pilots[k]
	} else {
		state = s.unfolded(ctx, random)
	}
	return newPosterior(s.data, s.prior, s.dim).ascendStochastically(ctx, state, s.finalSchedule(), random)
}

// unfolded returns a rough map, from a stochastic ascent that begins with spare dimensions and flattens them.
func (s search) unfolded(ctx context.Context, random *rand.Rand) State {
	wide := newPosterior(s.data, s.prior, s.dim+spareDims)
	wide.keptDims = s.dim
	state := wide.ascendStochastically(ctx, s.initialState(wide.dim, 0.2, random), s.flatteningSchedule(), random)
	state.Positions = state.Positions.Resized(s.dim)
	return state
}

// flatteningSchedule is the first stage of a stochastic search, which flattens the spare dimensions.
func (s search) flatteningSchedule() schedule {
	steps, size := s.stochasticSteps()/4, span{1.5, 0.9}
	if s.nodes() <= maxExactSearchNodes {
		steps, size = 50, span{1, 0.5}
	}
	return schedule{
		steps: steps, stepSize: size, smoothing: span{0.3, 0.3},
		sampling: span{1, 1}, sparePrecision: span{0.04 * (s.meanDegree() + 1), 10 * (s.meanDegree() + 1)},
	}
}

// finalSchedule is the second stage, in the model's own dimensions.
func (s search) finalSchedule() schedule {
	return schedule{
		steps: s.stochasticSteps(), stepSize: span{1.5, 0.02}, smoothing: span{0.3, 0.003},
		sampling: span{1, finalSampling},
	}
}

// stochasticSteps returns the length of the second stage. It is short where L-BFGS will finish the job, and in a
// network so large that a step takes much of a second.
func (s search) stochasticSteps() int {
	const (
		few       = 300
		many      = 1000
		edgeSteps = 300_000_000
	)
	if s.nodes() <= MaxExactNodes {
		return few
	}
	return min(max(edgeSteps/(s.net.EdgeCount()+s.nodes()), few), many)
}

// polish takes a state to the top of its mode by L-BFGS on the exact density, removing the smoothing in stages.
func (s search) polish(ctx context.Context, state State) (top State, converged bool) {
	const maxSteps = 5000
	tolerance := 1e-8 * float64(s.net.EdgeCount()+s.nodes())
	if s.nodes() > maxExactSearchNodes {
		tolerance *= 100
	}
	p := newPosterior(s.data, s.prior, s.dim)
	for _, smoothing := range []float64{0.02, 2e-3, 1e-4} {
		p.smoothing = smoothing
		state, converged = p.maximiseBySamples(ctx, state, tolerance, maxSteps)
	}
	return state, converged
}
