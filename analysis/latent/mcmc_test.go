package latent

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"blockfit/analysis"
	"blockfit/analysis/latent/geometry"
	"blockfit/analysis/network"
)

// Simulation-based calibration: when the truth is drawn from the prior, its rank among draws from the
// posterior is uniform. cmd/bench does the same at length, through Fit.
func TestRanksOfTheTruthAreUniform(t *testing.T) {
	const replicates = 300
	for _, c := range []calibration{{}, {samplesPriorSD: true}, {effectGroups: 1}, {effectGroups: 2}} {
		ranks := map[string]*[rankedDraws + 1]float64{}
		for replicate := range uint64(replicates) {
			for name, rank := range c.ranks(t, analysis.Random(2, replicate)) {
				if ranks[name] == nil {
					ranks[name] = new([rankedDraws + 1]float64)
				}
				ranks[name][rank]++
			}
		}
		even := slices.Repeat([]float64{replicates / (rankedDraws + 1)}, rankedDraws+1)
		for name, counts := range ranks {
			if p := (distuv.ChiSquared{K: rankedDraws}).Survival(stat.ChiSquare(counts[:], even)); p < 0.001 {
				t.Errorf("%+v: ranks of the %s are %v, p = %.2g", c, name, *counts, p)
			}
		}
	}
}

const rankedDraws = 9

// A calibration is a model of six nodes. With two groups of effects it is directed.
type calibration struct {
	samplesPriorSD bool
	effectGroups   int
}

// ranks draws the truth and a network from the prior, and ranks some quantities of the truth among draws of a chain.
func (c calibration) ranks(t *testing.T, random *rand.Rand) map[string]int {
	const nodes, thin = 6, 15
	halfNormal := func() float64 { return max(minPriorSD, hyperpriorSD*math.Abs(random.NormFloat64())) }
	scales := []float64{1}
	if c.samplesPriorSD {
		scales[0] = halfNormal()
	}
	truth := State{Intercept: interceptSD * random.NormFloat64(), Positions: geometry.NormalPoints(nodes, 2, scales[0], random)}
	for k := range c.effectGroups {
		scales = append(scales, halfNormal())
		truth.Effects = append(truth.Effects, geometry.NormalPoints(nodes, 1, scales[1+k], random).Coordinates...)
	}
	net, err := network.FromEdges(network.NumberedIDs(nodes), network.EdgeList{}, c.effectGroups == 2)
	if err == nil {
		net, err = truth.Draw(t.Context(), net, random)
	}
	if err != nil {
		t.Fatal(err)
	}
	d := newData(net, network.Holdout{})
	measure := func(s State, scales []float64) map[string]float64 {
		quantities := map[string]float64{
			"intercept": s.Intercept, "distance": s.Positions.Distance(0, 1), "log-odds": s.logOdds(0, 1),
			"log-likelihood": d.logLikelihood(t.Context(), s),
		}
		if c.samplesPriorSD {
			quantities["prior SD"] = scales[0]
		}
		if c.effectGroups > 0 {
			quantities["effect"], quantities["SD of the effects"] = s.Effects[0], scales[c.effectGroups]
		}
		return quantities
	}
	start := State{Positions: geometry.NormalPoints(nodes, 2, 1, random)}
	start.Effects = geometry.NormalPoints(len(truth.Effects), 1, 1, random).Coordinates
	chain := newChain(d, start, normalPrior(slices.Repeat([]float64{1}, len(scales))...), c.samplesPriorSD, random)
	chain.warmUp(t.Context())
	actual, ranks := measure(truth, scales), map[string]int{}
	for range rankedDraws {
		for range thin {
			chain.advance(t.Context())
		}
		for name, value := range measure(chain.state(), chain.prior.scales) {
			ranks[name] += analysis.OneIf(value < actual[name])
		}
	}
	return ranks
}

func TestPosteriorCoversTheTruth(t *testing.T) {
	net, truth := simulated(t, Parameters{50, 2, 2.5, 1.5}, 1)
	r := fitted(t, net, Options{Method: MCMC, AutoPriorSD: true})
	if r.Posterior == nil || r.Estimate != PosteriorMean {
		t.Fatalf("no posterior: %q", r.Warnings)
	}
	sds := r.Sampling.PriorSDInterval
	if math.Abs(r.Intercept-truth.Intercept) > 3*float64(r.InterceptSD) || sds[0] > 1.5 || sds[1] < 1.5 {
		t.Errorf("intercept %g (SD %g), prior SD in %v", r.Intercept, r.InterceptSD, *sds)
	}
	// The estimator shares only the likelihood with the sampler, and should find the middle of the same posterior.
	if estimated := fitted(t, net, Options{Starts: 1}).PriorSD; math.Abs(float64(estimated-r.PriorSD)) > (sds[1]-sds[0])/4 {
		t.Errorf("the estimated prior SD is %v, and the sampled one %v in %v", estimated, r.PriorSD, *sds)
	}
	aligned, _ := geometry.Procrustes(truth.Positions, r.Positions)
	covered, squares := 0, 0.0
	for k, x := range aligned.Coordinates {
		if r.Posterior.Low.Coordinates[k] < x && x < r.Posterior.High.Coordinates[k] {
			covered++
		}
		gap := x - r.Positions.Coordinates[k]
		squares += gap * gap / r.Posterior.Covariance(k/2, k%2, k%2) / 100
	}
	if covered < 87 || squares < 0.6 || squares > 1.5 {
		t.Errorf("%d of 100 coordinates are in their 95%% intervals; their mean squared z is %.2f", covered, squares)
	}
}

func TestShortChainsAreNotAPosterior(t *testing.T) {
	net, _ := simulated(t, Parameters{30, 2, 2, 1.5}, 1)
	r := fitted(t, net, Options{Method: MCMC, Effects: NoEffects, Chains: 2, MaxDraws: 100, Seed: 1})
	claimsPosterior := r.Sampling.Converged || r.Posterior != nil || r.InterceptSD.Exists()
	if claimsPosterior || !r.Warnings.Has(analysis.NotConverged) || r.Estimate != PosteriorMode || !warned(r, "max_draws") {
		t.Errorf("%+v, %s, warnings %q", r.Sampling.Diagnostics, r.Estimate, r.Warnings)
	}
}

// Three cliques on a line can lie in three orders, which are equally good and far apart.
func TestChainsInDifferentModesAreShown(t *testing.T) {
	net := graph(t, 36, func(i, j int32) bool { return i/12 == j/12 || i%12 == j%12 && i%4 == 0 })
	r := fitted(t, net, Options{Method: MCMC, Dim: 1, PriorSD: 4})
	if modes := r.Sampling.Modes; r.Posterior != nil || len(modes) < 2 || modes[1].Distance < 1 || !warned(r, "different modes") {
		t.Errorf("%d modes, %+v, warnings %q", len(modes), r.Sampling.Diagnostics, r.Warnings)
	}
}
