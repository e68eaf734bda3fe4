package sbm

import (
	"math"
	"slices"
	"testing"

	"blockfit/analysis"
	"blockfit/analysis/network"
	"blockfit/analysis/partition"
	"blockfit/analysis/sbm/internal/description"
)

// everyHierarchy calls visit with all levels that may stand above the given ones, such that each has fewer blocks than the
// last, and more than the top. No block mixes the modes of its items.
func everyHierarchy(levels [][]int32, modes []int, visit func(levels [][]int32)) {
	labels := make([]int32, len(modes))
	everyPartition(labels, 0, 0, func(blocks int) {
		blockModes := make([]int, blocks)
		for item, r := range labels {
			blockModes[r] = modes[item]
		}
		for item, r := range labels {
			if blockModes[r] != modes[item] {
				return
			}
		}
		if levels == nil || blocks < len(modes) && blocks > slices.Max(modes)+1 {
			taller := append(slices.Clone(levels), labels)
			visit(taller)
			everyHierarchy(taller, blockModes, visit)
		}
	})
}

func modesOf(g *description.Graph) (modes []int) {
	for _, mode := range oneBlock(g) {
		modes = append(modes, int(mode))
	}
	return modes
}

// Given the levels, the length less the cost of the partitions is -ln P(network). Over all multigraphs with three edges
// across two modes that sums to 1, so the upper levels pay for the pairs across the modes, and for no others.
func TestNestedTwoModeLengthIsAProbability(t *testing.T) {
	second := []bool{false, false, false, true, true}
	var graphs []*description.Graph
	for a := range int32(6) {
		for b := range a + 1 {
			for c := range b + 1 {
				var list network.EdgeList
				for _, cell := range []int32{a, b, c} {
					list.AddWeighted(cell%3, 3+cell/3, 1)
				}
				net := must(must(network.FromEdges(network.NumberedIDs(5), list, false)).WithModes(second))
				graphs = append(graphs, description.NewGraph(net))
			}
		}
	}
	tall := 0
	everyHierarchy(nil, modesOf(graphs[0]), func(levels [][]int32) {
		total := 0.0
		for _, g := range graphs {
			total += math.Exp(partitionsCost(levels, modesOf(g)) - g.Length(description.Model{Nested: true}, levels))
		}
		near(t, "the total probability", total, 1, 1e-9)
		tall += analysis.OneIf(len(levels) > 2)
	})
	if tall == 0 {
		t.Error("no hierarchy had three levels")
	}
}

// partitionsCost is ln N + ln C(N-1, B-1) + ln N! - Σ ln n_r! for each mode of each level, the top included.
func partitionsCost(levels [][]int32, modes []int) (cost float64) {
	var items, blocks [2]float64
	for _, mode := range modes {
		items[mode]++
	}
	if len(levels) == 0 {
		return math.Log(items[0] * items[1])
	}
	var blockModes []int
	for _, members := range partition.Members(levels[0]) {
		blockModes = append(blockModes, modes[members[0]])
		blocks[modes[members[0]]]++
		cost -= lnFactorial(float64(len(members)))
	}
	for mode, n := range items {
		cost += math.Log(n) + lnFactorial(n-1) - lnFactorial(blocks[mode]-1) - lnFactorial(n-blocks[mode]) + lnFactorial(n)
	}
	return cost + partitionsCost(levels[1:], blockModes)
}

// The search is a heuristic, and may miss a hierarchy whose blocks and groups pay only together.
func TestExhaustiveSearchSeldomFindsAShorterHierarchy(t *testing.T) {
	tall, missed := 0, 0
	for seed := range uint64(24) {
		random := analysis.Random(seed, 2)
		net := randomNetwork(random, 6, 0.4, seed%3 == 1, 60)
		if seed%3 == 2 {
			net = randomTwoMode(random, 7, 0.5, 60)
		}
		options := Options{Seed: ^seed, Weights: CountWeights, DegreeCorrected: Plain}
		g, least := options.graph(net), math.Inf(1)
		everyHierarchy(nil, modesOf(g), func(levels [][]int32) {
			least = min(least, g.Length(description.Model{Nested: true}, levels))
		})
		result := must(Fit(t.Context(), net, options))
		near(t, "the shortest description", float64(result.DescriptionLength), least+1, 1+1e-5)
		missed += analysis.OneIf(float64(result.DescriptionLength) > least+1e-5)
		tall += analysis.OneIf(result.Levels() > 1)
	}
	if missed > 3 {
		t.Errorf("the search missed the shortest hierarchy of %d graphs", missed)
	}
	if tall < 5 {
		t.Errorf("only %d of the graphs have an upper level, which tests too little", tall)
	}
}

func TestNestingResolvesSmallGroups(t *testing.T) {
	for _, directed := range []bool{false, true} {
		net, truth := planted{sizes: equalSizes(120, 10), rate: where(same, 0.8, 0.001), directed: directed}.draw(1)
		checkRecovery(t, "nested", must(Fit(t.Context(), net, Options{DegreeCorrected: Plain})), truth)
		if flat := must(Fit(t.Context(), net, Options{DegreeCorrected: Plain, Flat: true})); flat.Blocks > 80 {
			t.Errorf("the flat model finds %d blocks, so this tests too little", flat.Blocks)
		}
	}
}

func TestAPlantedHierarchyIsRecovered(t *testing.T) {
	rate := func(r, s int) float64 {
		return []float64{0.001, 0.05, 0.5}[analysis.OneIf(r/6 == s/6)+analysis.OneIf(r == s)]
	}
	net, truth := planted{sizes: equalSizes(24, 30), rate: rate}.draw(1)
	result := must(Fit(t.Context(), net, Options{}))
	checkRecovery(t, "the finest level", result, truth)
	for v := range truth {
		truth[v] /= 6
	}
	if mismatch := partition.Compare(result.LabelsAt(2), truth).Mismatch; mismatch > 0 {
		t.Errorf("the levels have %v blocks, and the second misplaces %.3f of the nodes", result.LevelBlocks, mismatch)
	}
	if result.Checks.Searches != 2 || result.Checks.Agreement < 0.95 {
		t.Error("two searches should each have found the clear blocks")
	}
}

func TestBrokenHierarchiesAreNotScored(t *testing.T) {
	net := randomTwoMode(analysis.Random(1, 0), 4, 1, 1)
	for _, upper := range [][]int32{{0, 1, 2}, {0, 1, 0, 3}, {0, 0, 1, 1}, {0, 1, 0, -1}} {
		broken := &Result{Nested: true, Labels: []int32{0, 1, 2, 3}, Upper: [][]int32{upper}}
		if _, err := Score(net, Options{}, broken); err == nil {
			t.Errorf("the groups %v were scored", upper)
		}
	}
}
