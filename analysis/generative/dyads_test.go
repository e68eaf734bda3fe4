package generative_test

import (
	"math"
	"testing"

	"blockfit/analysis"
	"blockfit/analysis/generative"
)

func TestReciprocityGivesAPairFourStates(t *testing.T) {
	const nodes, up, down, ratio = 1000, 0.1, 0.05, 6
	sampler := generative.DyadSampler{
		Law: generative.Law{Link: generative.Odds}, Directed: true, Reciprocity: math.Log(ratio),
		Intensity: func(i, j int32) float64 { return []float64{down, up}[analysis.OneIf(i < j)] },
	}
	bound := generative.BlockSampler{Law: sampler.Law, Directed: true, Blocks: make([]int32, nodes), Rates: [][]float64{{0.12}}}
	for _, sampler.Bound = range []*generative.BlockSampler{nil, &bound} {
		net := draw(t, sampler, analysis.Random(1, 0), generative.Nodes(nodes))
		var counts [4]float64
		for j := range int32(nodes) {
			for i := range j {
				counts[int(net.Weight(i, j)+2*net.Weight(j, i))]++
			}
		}
		for state, weight := range []float64{1, up, down, ratio * up * down} {
			want := nodes * (nodes - 1) / 2 * weight / (1 + up + down + ratio*up*down)
			if math.Abs(counts[state]-want) > 4*math.Sqrt(want) {
				t.Errorf("state %d: %v pairs, want about %.0f", state, counts[state], want)
			}
		}
	}
}
