package sbm

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"blockfit/analysis"
	"blockfit/analysis/network"
	"blockfit/analysis/sbm/internal/description"
	"blockfit/analysis/sbm/internal/hierarchy"
)

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %.10g, want %.10g within %g", what, got, want, tolerance)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// randomNetwork joins each pair with a chance, by up to mostParallel edges.
func randomNetwork(random *rand.Rand, nodes int, chance float64, directed bool, mostParallel int) *network.Network {
	var list network.EdgeList
	for i := range int32(nodes) {
		for j := range int32(nodes) {
			if (i < j || directed) && random.Float64() < chance {
				list.AddWeighted(i, j, float64(1+random.IntN(mostParallel)))
			}
		}
	}
	return must(network.FromEdges(network.NumberedIDs(nodes), list, directed))
}

func TestDescriptionLengthEqualsGraphTools(t *testing.T) {
	var cases []struct {
		Name             string
		Directed         bool
		Labels           []int32
		Edges            [][3]int32
		Plain, Corrected float64
		Upper            [][]int32
		NestedPlain      float64 `json:"nested_plain"`
		NestedCorrected  float64 `json:"nested_corrected"`
	}
	if err := json.Unmarshal(must(os.ReadFile("testdata/graph_tool_lengths.json")), &cases); err != nil || len(cases) == 0 {
		t.Fatal("no cases: ", err)
	}
	for _, c := range cases {
		var list network.EdgeList
		for _, edge := range c.Edges {
			list.AddWeighted(edge[0], edge[1], float64(edge[2]))
		}
		net := must(network.FromEdges(network.NumberedIDs(len(c.Labels)), list, c.Directed))
		for _, model := range []struct {
			result Result
			want   float64
		}{
			{Result{}, c.Plain}, {Result{DegreeCorrected: true}, c.Corrected},
			{Result{Nested: true, Upper: c.Upper}, c.NestedPlain},
			{Result{Nested: true, Upper: c.Upper, DegreeCorrected: true}, c.NestedCorrected},
		} {
			model.result.Labels = c.Labels
			near(t, c.Name, must(Score(net, Options{Weights: CountWeights}, &model.result)), model.want, 1e-9*model.want)
		}
	}
}

// Every change that the search predicts must be the change that a fresh count finds.
func TestMovesAndMergesKeepTheLengthExact(t *testing.T) {
	for seed := range uint64(108) {
		random := analysis.Random(seed, 0)
		weights := []Weights{IgnoreWeights, CountWeights, ModelWeights}[seed%3]
		net := randomNetwork(random, 30, 0.15, seed/3%3 == 1, 40)
		if seed/3%3 == 2 {
			net = randomTwoMode(random, 30, 0.3, 40)
		}
		corrected, nested := seed/9&1 != 0, seed/9&2 != 0
		if seed >= 72 {
			net, corrected = partlyObserved(net, random, 0.2*float64(seed&1), 0.2), false
		}
		g := Options{Weights: weights}.graph(net)
		s, fresh := newSearch(t.Context(), g, corrected, 1, g.Nodes, random), newState(g, corrected)
		check := func(what string, want float64) {
			fresh.loadNested(s.label, s.above(), 0)
			near(t, fmt.Sprint("seed ", seed, ": the length after ", what), fresh.length, want, 1e-7)
		}
		labels, above := randomHierarchy(g, random)
		if !nested {
			above = nil
		}
		s.loadNested(labels, above, 3)
		for range 100 {
			v, u := random.Int32N(30), random.Int32N(30)
			to := s.label[u]
			if len(s.unused) > 0 && random.IntN(4) == 0 {
				to = s.unused[0]
				if nested {
					s.groupOf[to] = s.groupOf[s.label[u]]
				}
			}
			if g.Mode(u) == g.Mode(v) {
				checkBound(t, s, v, to)
				s.move(v, to)
				check("a move", s.length)
			}
		}
		m := s.bestPartner(s.label[0], noBlock)
		want := s.length + m.delta - s.savingOf(m)
		s.absorb(m.r, m.t)
		check("a merge", want)
		check("a merge, as it was kept", s.length)

		before := slices.Clone(s.label)
		s.try(func() {
			s.join(s.label[1], s.bestPartner(s.label[1], noBlock).t)
			s.relax(before)
			s.length += 1e6
		})
		if !slices.Equal(s.label, before) {
			t.Errorf("seed %d: a failed trial changed the partition", seed)
		}
		check("a failed trial", want)

		s.keepIfShorter()
		levels := s.best.levels()
		if len(levels) < len(s.best.above) {
			continue // it has left out a level that merges nothing
		}
		whole := g.Length(description.Model{Corrected: corrected, Nested: nested}, levels)
		near(t, "the search's length", s.length+g.FixedCost(corrected), whole, 1) // it interpolates ln q
	}
}

// checkBound makes sure that a move's delta is never below its lower bound, where it has one.
func checkBound(t *testing.T, s *search, v, to int32) {
	if to == s.label[v] || s.changesTree(s.label[v], to) {
		return
	}
	var pending pendingMove
	s.beginMove(v, &pending)
	if bound, exact := s.moveDelta(&pending, to, math.Inf(-1)), s.moveDelta(&pending, to, math.Inf(1)); bound > exact+0.1 {
		t.Fatalf("the bound %g is above the change %g", bound, exact)
	}
	s.cancelMove(&pending)
}

// randomHierarchy returns up to 12 blocks under levels of 6 and 4 groups, as a snapshot holds them. Even numbers are of the
// first mode.
func randomHierarchy(g *description.Graph, random *rand.Rand) ([]int32, hierarchy.Groupings) {
	labels, groups := make([]int32, g.Nodes), make([]int32, g.Nodes)
	for v := range labels {
		labels[v] = 2*random.Int32N(6) + int32(v%2)
		groups[v] = labels[v] % 6
	}
	second := int32(len(g.ModeSizes) - 1)
	return labels, hierarchy.Groupings{groups, {0, 1, 0, 1, 2, 3}, {0, second, 0, second}}
}

// everyPartition calls visit with each partition of the nodes from the first onwards.
func everyPartition(labels []int32, first int, blocks int32, visit func(blocks int)) {
	if first == len(labels) {
		visit(int(blocks))
		return
	}
	for r := range blocks + 1 {
		labels[first] = r
		everyPartition(labels, first+1, max(blocks, r+1), visit)
	}
}

func TestExhaustiveSearchFindsNothingShorter(t *testing.T) {
	const nodes = 8
	divided := 0
	for seed := range uint64(48) {
		random := analysis.Random(seed, 1)
		net := randomNetwork(random, nodes, 0.15+0.6*random.Float64(), seed&1 != 0, 1+int(seed&2)*15)
		corrected, options := seed&4 != 0, Options{Seed: seed, Flat: true, Weights: CountWeights, DegreeCorrected: Plain}
		if corrected {
			options.DegreeCorrected = Corrected
		}
		g, labels := description.NewGraph(net), make([]int32, nodes)
		least := slices.Repeat([]float64{math.Inf(1)}, nodes+1)
		everyPartition(labels, 0, 0, func(blocks int) {
			least[blocks] = min(least[blocks], g.Length(description.Model{Corrected: corrected}, [][]int32{labels}))
		})

		result := must(Fit(t.Context(), net, options))
		near(t, "the shortest description", float64(result.DescriptionLength), slices.Min(least), 1e-5)
		if result.Blocks > 1 {
			divided++
		}
		options.MinBlocks, options.MaxBlocks = 3, 3
		withThree := must(Fit(t.Context(), net, options))
		near(t, "the shortest description with three blocks", float64(withThree.DescriptionLength), least[3], 1e-5)
	}
	if divided < 10 {
		t.Errorf("only %d of the graphs have more than one block, which tests too little", divided)
	}
}

func TestRenumberingKeepsTheLength(t *testing.T) {
	for seed := range uint64(18) {
		random := analysis.Random(seed, 3)
		net := randomNetwork(random, 30, 0.15, seed/3%3 == 1, 40)
		if seed/3%3 == 2 {
			net = randomTwoMode(random, 30, 0.3, 40)
		}
		model := description.Model{Nested: true, Corrected: seed < 9}
		if !model.Corrected {
			net = partlyObserved(net, random, 0.2, 0.2)
		}
		g := Options{Weights: []Weights{IgnoreWeights, CountWeights, ModelWeights}[seed%3]}.graph(net)
		s := newSearch(t.Context(), g, model.Corrected, 1, g.Nodes, random)
		var want float64
		for round := range 2 {
			labels, above := randomHierarchy(s.Graph, random)
			s.loadNested(labels, above, 0)
			if round == 0 {
				s.keepIfShorter()
				want = g.Length(model, s.found().levels())
			}
			before := s.length
			s.renumber()
			near(t, fmt.Sprint("seed ", seed, ": the length in the new numbers"), s.length, before, 1e-7)
			near(t, fmt.Sprint("seed ", seed, ": the best in the given numbers"), g.Length(model, s.found().levels()), want, 1e-7)
		}
	}
}
