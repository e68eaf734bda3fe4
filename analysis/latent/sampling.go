package latent

import (
	"context"
	"math"
	"slices"

	"blockfit/analysis"
	"blockfit/analysis/latent/geometry"
	"blockfit/analysis/mcmc"
)

// firstDraws is how many draws each chain makes before convergence is first judged.
const firstDraws = 1000

// searchDraws is roughly how many draws take as long as the search before them.
const searchDraws = 30

// sample runs chains from the best modes that a search finds, and summarises them.
func (r *Result) sample(ctx context.Context, s search, o Options) error {
	analysis.ProgressOf(ctx).Begin("sampling", searchDraws+o.Chains*(warmupDraws()+min(firstDraws, o.MaxDraws)))
	modes, err := r.findModes(ctx, s, o.Starts, searchDraws)
	if err != nil {
		return err
	}
	origins := rivalModes(modes)
	histories := make([]*history, o.Chains)
	analysis.Parallel(o.Chains, func(k int) {
		random := analysis.Random(o.Seed, maxStarts+uint64(k))
		start := origins[k%len(origins)].clone()
		start.Positions.Jitter(min(0.3, s.prior.positionSD()), random)
		start.Intercept += 0.3 * random.NormFloat64()
		histories[k] = &history{chain: newChain(s.data, start, s.prior, o.AutoPriorSD, random), number: k + 1, thin: 1}
		histories[k].chain.warmUp(ctx)
	})

	monitored := monitoredDyads(s.data, analysis.Random(o.Seed, maxStarts+maxChains))
	found, err := drawUntilConverged(ctx, histories, monitored, o.MaxDraws)
	if err != nil {
		return err
	}
	r.summarise(found, func() State {
		top, _ := s.polish(ctx, modes[0].State)
		return top
	})
	if o.Starts == 1 {
		r.Warnings.Addf(SingleStart,
			"with %s every chain began in one mode, so their agreement does not show that there is no other",
			optionStarts.Set("1"))
	}
	return nil
}

// drawUntilConverged lengthens the chains until they have converged, cannot, or have maxDraws draws. Each round aims at the
// length that the diagnostics so far call for, and adds from a quarter of the draws to as many again.
func drawUntilConverged(ctx context.Context, histories []*history, monitored []dyad, maxDraws int) (diagnosis, error) {
	for made, goal := 0, min(firstDraws, maxDraws); ; {
		analysis.Parallel(len(histories), func(k int) { histories[k].extend(ctx, goal-made) })
		if err := ctx.Err(); err != nil {
			return diagnosis{}, err
		}
		made = goal
		found := diagnoseChains(histories, monitored)
		if found.Converged || made == maxDraws || found.hopeless(made, maxDraws) {
			return found, nil
		}
		needed := int(min(max(found.shortfall(), 1.25)*float64(made), float64(maxDraws)))
		analysis.ProgressOf(ctx).Expect(len(histories) * (needed - made))
		goal = min(needed, 2*made)
	}
}

// rivalModes returns the distinct modes whose density is at least a thousandth of the best's. Chains begin in each of
// them. If they cannot cross from one to another they then disagree, and the second mode is reported and not missed.
func rivalModes(modes []mode) (rivals []State) {
	const alike = 0.05 // geometry.Procrustes distance, as a share of the radius
	for _, m := range modes {
		repeats := slices.ContainsFunc(rivals, func(rival State) bool {
			_, distance := geometry.Procrustes(m.Positions, rival.Positions)
			return distance <= alike*rival.Positions.Radius()
		})
		if !repeats && m.logDensity > modes[0].logDensity-math.Log(1000) {
			rivals = append(rivals, m.State)
		}
	}
	return rivals
}

// A history holds a chain's draws after warm-up: every one of its scalars, and every thin-th state.
type history struct {
	chain                            *chain
	number                           int
	intercepts, logLiks, acceptances []float64
	scales                           [][]float64 // for each draw, those of its prior
	states                           []State
	thin                             int
}

// maxKeptStates bounds a history's memory: on reaching it, the states are thinned by half.
const maxKeptStates = 1200

func (h *history) extend(ctx context.Context, draws int) {
	for ; draws > 0 && ctx.Err() == nil; draws-- {
		chance, _ := h.chain.advance(ctx)
		h.acceptances = append(h.acceptances, chance)
		state := h.chain.state()
		if len(h.intercepts)%h.thin == 0 {
			h.states = append(h.states, state.clone())
		}
		if len(h.states) == maxKeptStates {
			h.states = mcmc.Thin(h.states, 2)
			h.thin = 2 * h.thin
		}
		h.intercepts = append(h.intercepts, state.Intercept)
		h.scales = append(h.scales, slices.Clone(h.chain.prior.scales))
		h.logLiks = append(h.logLiks, h.chain.current.value)
		analysis.ProgressOf(ctx).Add(1)
	}
}

// laterHalf returns a view that treats the first half of the draws as more warm-up.
func (h *history) laterHalf() *history {
	later := *h
	half := len(h.intercepts) / 2
	later.intercepts = h.intercepts[half:]
	later.scales = h.scales[half:]
	later.logLiks = h.logLiks[half:]
	later.states = h.states[len(h.states)/2:]
	return &later
}
