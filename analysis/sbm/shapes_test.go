package sbm

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"blockfit/analysis"
	"blockfit/analysis/network"
	"blockfit/analysis/partition"
	"blockfit/analysis/sbm/internal/description"
)

// acrossModes keeps the edges between the nodes that second accepts and the others.
func acrossModes(net *network.Network, second func(v int) bool) *network.Network {
	marks := make([]bool, net.NodeCount())
	for v := range marks {
		marks[v] = second(v)
	}
	return must(net.Within(net.Dyads().AcrossModes(marks)).WithModes(marks))
}

func randomTwoMode(random *rand.Rand, nodes int, chance float64, mostParallel int) *network.Network {
	return acrossModes(randomNetwork(random, nodes, chance, false, mostParallel), func(v int) bool { return v%2 == 1 })
}

// A description length is minus the log of a probability. Summed over all partitions that keep the modes apart, with every
// numbering of their blocks, and over all multigraphs with three edges across the modes, that probability is 1.
func TestTwoModeLengthIsAProbability(t *testing.T) {
	second := []bool{false, false, false, true, true}
	total := 0.0
	for a := range int32(6) {
		for b := range a + 1 {
			for c := range b + 1 {
				var list network.EdgeList
				for _, cell := range []int32{a, b, c} {
					list.AddWeighted(cell%3, 3+cell/3, 1)
				}
				net := must(must(network.FromEdges(network.NumberedIDs(5), list, false)).WithModes(second))
				labels := make([]int32, 5)
				everyPartition(labels, 0, 0, func(blocks int) {
					if length, err := Score(net, Options{Weights: CountWeights}, &Result{Labels: labels}); err == nil {
						first := float64(slices.Max(labels[:3]) + 1)
						total += math.Exp(lnFactorial(first) + lnFactorial(float64(blocks)-first) - length)
					}
				})
			}
		}
	}
	near(t, "the total probability", total, 1, 1e-9)
}

func TestExhaustiveSearchOfTwoModesFindsNothingShorter(t *testing.T) {
	const nodes = 9
	for seed := range uint64(24) {
		random := analysis.Random(seed, 1)
		net := randomTwoMode(random, nodes, 0.3+0.5*random.Float64(), 1+int(seed&1)*30)
		corrected, options := seed&2 != 0, Options{Seed: seed, Flat: true, Weights: CountWeights, DegreeCorrected: Plain}
		if corrected {
			options.DegreeCorrected = Corrected
		}
		g, labels := description.NewGraph(net), make([]int32, nodes)
		least := slices.Repeat([]float64{math.Inf(1)}, nodes+1)
		everyPartition(labels, 0, 0, func(blocks int) {
			if checkModesApart(net, labels) == nil {
				least[blocks] = min(least[blocks], g.Length(description.Model{Corrected: corrected}, [][]int32{labels}))
			}
		})
		for _, k := range []int{0, 2, 4, nodes} {
			options.MinBlocks, options.MaxBlocks = k, k
			result := must(Fit(t.Context(), net, options))
			want := least[k]
			if k == 0 {
				want = slices.Min(least)
			}
			near(t, "the shortest description", must(Score(net, options, result)), want, 1e-5)
		}
	}
}

func TestBothMethodsRecoverTwoModeBlocks(t *testing.T) {
	whole, truth := planted{
		sizes: []int{120, 90, 60, 50, 40},
		rate: func(r, s int) float64 {
			return [][]float64{{0.4, 0.05}, {0.05, 0.4}, {0.35, 0.35}}[min(r, s, 2)][max(r, s, 3)-3]
		},
	}.draw(1)
	net := acrossModes(whole, func(v int) bool { return truth[v] >= 3 })
	noise := randomTwoMode(analysis.Random(1, 0), 300, 0.06, 1)
	for _, method := range []Method{MDL, VEM} {
		result := must(Fit(t.Context(), net, Options{Method: method}))
		if ami := partition.Cross(result.Labels, truth).AMI(); result.Blocks != 5 || ami < 0.97 {
			t.Errorf("%s: %d blocks with an AMI of %.2f", method, result.Blocks, ami)
		}
		if err := checkModesApart(net, result.Labels); err != nil {
			t.Errorf("%s: %v", method, err)
		}
		drawn := must(NewModel(net, Options{}, result).Draw(t.Context(), analysis.Random(1, 1)))
		near(t, "the edges of a draw", float64(drawn.EdgeCount()), float64(net.EdgeCount()), 250)
		if blocks := must(Fit(t.Context(), noise, Options{Method: method})).Blocks; blocks != 2 || !drawn.TwoMode() {
			t.Errorf("%s: %d blocks in noise, and a draw with two modes: %v", method, blocks, drawn.TwoMode())
		}
	}
}

func TestNonRespondentsDoNotBecomeABlock(t *testing.T) {
	for _, directed := range []bool{false, true} {
		whole, truth := planted{sizes: equalSizes(3, 70), rate: where(same, 0.3, 0.04), directed: directed}.draw(1)
		silent := make([]bool, len(truth))
		for v := range silent {
			silent[v] = v%5 < 2
		}
		net := must(whole.Within(whole.Dyads().WithNonRespondents(silent)).WithNonRespondents(silent))
		result := must(Fit(t.Context(), net, Options{Method: VEM}))
		if ami := partition.Cross(result.Labels, truth).AMI(); result.Blocks != 3 || ami < 0.9 {
			t.Errorf("directed %v: %d blocks with an AMI of %.2f", directed, result.Blocks, ami)
		}
		near(t, "b within a block", float64(result.B[0][0]), 0.3, 0.03)
		if _, err := Fit(t.Context(), net, Options{}); err == nil || !strings.Contains(err.Error(), "method=vem") {
			t.Errorf("the description length gave %v", err)
		}
	}
}

func lnFactorial(x float64) float64 {
	value, _ := math.Lgamma(x + 1)
	return value
}
