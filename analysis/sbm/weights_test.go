package sbm

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"blockfit/analysis"
	"blockfit/analysis/network"
)

// weighed gives a network's edges new weights.
func weighed(net *network.Network, weight func(e network.Edge) float64) *network.Network {
	var list network.EdgeList
	for e := range net.Edges() {
		list.AddWeighted(e.Source, e.Target, weight(e))
	}
	return must(network.FromEdges(net.IDs(), list, net.Directed()))
}

// noises are laws of weights, as real files have them.
var noises = map[string]func(*rand.Rand) float64{
	"log-normal": func(r *rand.Rand) float64 { return math.Exp(r.NormFloat64() / 2) },
	"mostly one": func(r *rand.Rand) float64 { return math.Floor(1 + r.ExpFloat64()/2.5) },
	"rare giant": func(r *rand.Rand) float64 { return 1 + 1e9*float64(analysis.OneIf(r.IntN(200) == 0)) },
	"bursty":     func(r *rand.Rand) float64 { return math.Floor(math.Exp(r.ExpFloat64() / 1.2)) },
	"equal":      func(*rand.Rand) float64 { return 2.5 },
}

func TestWeightsRevealBlocksInAnyUnit(t *testing.T) {
	for name, noise := range noises {
		for k, density := range []float64{0.5, 1} {
			random := analysis.Random(1, 3)
			ties, truth := planted{sizes: equalSizes(4, 30), rate: where(same, density, density), directed: k == 1}.draw(1)
			net := weighed(ties, func(e network.Edge) float64 {
				return noise(random) * where(same, 8, 1)(int(truth[e.Source]), int(truth[e.Target]))
			})
			result := must(Fit(t.Context(), net, Options{}))
			checkRecovery(t, name, result, truth)
			without := must(Score(net, Options{Weights: IgnoreWeights}, result))
			near(t, name+": the gain", *result.WeightsGain, without-float64(result.DescriptionLength), 1e-6)

			scaled := must(Fit(t.Context(), weighed(net, func(e network.Edge) float64 { return 1000 * e.Weight }), Options{}))
			if !slices.Equal(scaled.Labels, result.Labels) || scaled.DescriptionLength != result.DescriptionLength {
				t.Errorf("%s: another unit gives another fit", name)
			}
		}
	}
}

func TestWeightsThatAreNoiseMakeNoBlocks(t *testing.T) {
	for name, noise := range noises {
		for _, model := range []planted{
			{sizes: []int{200}, rate: where(same, 0.02, 0)}, {sizes: []int{60}, rate: where(same, 1, 0)},
			{sizes: equalSizes(3, 40), rate: where(same, 0.4, 0.03)},
		} {
			random := analysis.Random(2, 3)
			ties, truth := model.draw(1)
			result := must(Fit(t.Context(), weighed(ties, func(network.Edge) float64 { return noise(random) }), Options{}))
			checkRecovery(t, name, result, truth)
			if (result.WeightsGain == nil) != (name == "equal") {
				t.Errorf("%s: the weights' gain is %v", name, result.WeightsGain)
			}
		}
	}
}

// Cells that grow without regard to the weights hold no trace of these groups.
func TestWeightsRevealBlocksInASparseNetwork(t *testing.T) {
	random := analysis.Random(0, 3)
	ties, truth := planted{sizes: equalSizes(4, 250), rate: where(same, 0.03, 0.03)}.draw(0)
	net := weighed(ties, func(e network.Edge) float64 {
		return noises["log-normal"](random) * where(same, 8, 1)(int(truth[e.Source]), int(truth[e.Target]))
	})
	result := must(Fit(t.Context(), net, Options{DegreeCorrected: Plain}))
	checkRecovery(t, "sparse", result, truth)
	near(t, "the score under the default options", must(Score(net, Options{}, result)), float64(result.DescriptionLength), 1e-6)
}
