package sbm

import (
	"fmt"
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

// partlyObserved makes some nodes non-respondents, and marks some other pairs as unobserved.
func partlyObserved(net *network.Network, random *rand.Rand, silentShare, listedShare float64) *network.Network {
	silent := make([]bool, net.NodeCount())
	for v := range silent {
		silent[v] = random.Float64() < silentShare
	}
	return observing(net, silent, func(_, _ int32) bool { return random.Float64() < listedShare })
}

func observing(net *network.Network, silent []bool, listed func(i, j int32) bool) *network.Network {
	var pairs network.EdgeList
	for i := range int32(net.NodeCount()) {
		for j := range net.Dyads().Partners(i) {
			if listed(i, j) {
				pairs.Add(i, j)
			}
		}
	}
	dyads := must(net.Dyads().WithNonRespondents(silent).WithUnobserved(pairs))
	return must(net.Within(dyads).WithShape(dyads.SecondMode(), dyads.Unobserved()))
}

// Given its blocks, a single arc is equally likely on each observed pair between two of them, and so is a single edge.
func TestAnEdgeFallsOnTheObservedPairsAlike(t *testing.T) {
	labels, silent := []int32{0, 0, 0, 1, 1, 1, 1}, []bool{false, true, false, false, true, true, false}
	listed := func(i, j int32) bool { return i == 2 && j == 6 || i == 3 && j == 6 }
	for _, c := range []struct {
		shape         string
		from, to      int32
		observed, all float64 // a block's pairs are ordered, and include each node with itself
	}{
		{"undirected", 0, 3, 12 - 2 - 1, 12}, {"undirected", 3, 4, 16 - 2 - 2, 16},
		{"directed", 0, 3, 12 - 4 - 1, 12}, {"directed", 3, 0, 12 - 6, 12}, {"directed", 3, 4, 16 - 6 - 1, 16},
		{"two modes", 0, 3, 2*2 - 1, 12},
	} {
		edge := network.EdgeList{Sources: []int32{c.from}, Targets: []int32{c.to}}
		net := must(network.FromEdges(network.NumberedIDs(7), edge, c.shape == "directed"))
		if c.shape == "two modes" {
			net = acrossModes(net, func(v int) bool { return v >= 3 })
		}
		fit := &Result{Labels: labels, Nested: true}
		odds := math.Exp(must(Score(net, Options{}, fit)) - must(Score(observing(net, silent, listed), Options{}, fit)))
		near(t, fmt.Sprint(c), odds, c.all/c.observed, 1e-9)
	}
}

func TestUnobservedPairsDoNotBecomeBlocks(t *testing.T) {
	for _, directed := range []bool{false, true} {
		whole, truth := planted{sizes: equalSizes(3, 70), rate: where(same, 0.3, 0.04), directed: directed}.draw(1)
		silent := make([]bool, len(truth))
		for v := range silent {
			silent[v] = v%5 < 2
		}
		unanswered := observing(whole, silent, func(_, _ int32) bool { return false })
		hole := observing(whole, nil, func(i, j int32) bool { return silent[i] && silent[j] })
		for k, method := range []Method{VEM, MDL, MDL} {
			result := must(Fit(t.Context(), []*network.Network{unanswered, unanswered, hole}[k], Options{Method: method}))
			if ami := partition.Cross(result.Labels, truth).AMI(); result.Blocks != 3 || ami < 0.9 || result.Nested != (k > 0) {
				t.Errorf("case %d, directed %v: %d blocks with an AMI of %.2f", k, directed, result.Blocks, ami)
			}
			near(t, "b within a block", float64(result.B[0][0]), 0.3, 0.03)
		}
		for _, options := range []Options{{DegreeCorrected: Corrected}, {Posterior: true}} {
			if _, err := Fit(t.Context(), hole, options); err == nil || !strings.Contains(err.Error(), "pairs as empty") {
				t.Errorf("%+v gave %v", options, err)
			}
		}
	}
}

func lnFactorial(x float64) float64 {
	value, _ := math.Lgamma(x + 1)
	return value
}
