package community

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/combin"
	"gonum.org/v1/gonum/stat/distuv"

	"blockfit/analysis"
	"blockfit/analysis/network"
)

func TestRewiringKeepsDegreesAndMovesEdges(t *testing.T) {
	for _, directed := range []bool{false, true} {
		random := analysis.Random(8, 0)
		net := draw(random, 200, directed, true, planted(20, 0.3, 0.01))
		rewired := must(rewire(t.Context(), net, random))
		sameOutDegrees := slices.Equal(rewired.Forward().Offsets, net.Forward().Offsets)
		if !slices.Equal(rewired.Degrees(), net.Degrees()) || directed && !sameOutDegrees {
			t.Error("the degrees changed")
		}
		if rewired.Undirected().EdgeCount() != net.Undirected().EdgeCount() {
			t.Error("the number of returned arcs changed")
		}
		weights := func(net *network.Network) []float64 { return slices.Sorted(slices.Values(net.Forward().Weights)) }
		if !slices.Equal(weights(rewired), weights(net)) {
			t.Error("the weights changed")
		}
		kept := rewired.FilterEdges(func(e network.Edge) bool { return net.Weight(e.Source, e.Target) > 0 })
		if kept.EdgeCount() > net.EdgeCount()/10 {
			t.Errorf("%d of %d edges stayed", kept.EdgeCount(), net.EdgeCount())
		}
	}
}

// bothWays returns an undirected network as arcs that are all returned.
func bothWays(net *network.Network) *network.Network {
	var arcs network.EdgeList
	for e := range net.Edges() {
		arcs.Add(e.Source, e.Target)
		arcs.Add(e.Target, e.Source)
	}
	return must(network.FromEdges(net.IDs(), arcs, true))
}

func TestTheBaselineTellsNoiseFromStructure(t *testing.T) {
	for _, c := range []struct {
		name      string
		rewirings *int
		shape     func(*network.Network) *network.Network
	}{
		{"19 rewirings", new(19), (*network.Network).Unweighted},
		{"as many as settle it", nil, (*network.Network).Unweighted},
		{"returned arcs", nil, bothWays},
	} {
		higher := func(chance func(i, j int32) float64) (count int) {
			for seed := range uint64(20) {
				net := c.shape(draw(analysis.Random(seed, 9), 80, false, false, chance))
				result := must(Fit(t.Context(), net, DefaultOptions()))
				must(result, result.Test(t.Context(), net, DefaultOptions(), c.rewirings))
				if result.Baseline.Higher == result.Warnings.Has(NoBetterThanChance) {
					t.Errorf("%s: %+v has the warnings %q", c.name, result.Baseline, result.Warnings.Texts())
				}
				count += analysis.OneIf(result.Baseline.Higher)
			}
			return count
		}
		if noise, structure := higher(planted(1, 0, 0.1)), higher(planted(20, 0.35, 0.02)); noise > 3 || structure < 20 {
			t.Errorf("%s: %d random and %d planted networks out of 20 beat chance", c.name, noise, structure)
		}
	}
}

func TestCompleteNetworkCanBeatChanceByItsWeights(t *testing.T) {
	var edges network.EdgeList
	for i := range int32(20) {
		for j := range i {
			edges.AddWeighted(i, j, float64(1+7*analysis.OneIf(i%2 == j%2)))
		}
	}
	net := must(network.FromEdges(network.NumberedIDs(20), edges, false))
	result := must(Fit(t.Context(), net, DefaultOptions()))
	must(result, result.Test(t.Context(), net, DefaultOptions(), nil))
	if !result.Baseline.Higher {
		t.Errorf("got %+v", result.Baseline)
	}
}

// Two triangles can be paired in 11!! = 10395 ways. The planted model picks two blocks of the six possible numbers, their
// sizes in 1 of 5 ways and their members in 1 of 10. In each it picks 3 of 0 to 3 edges, and pairs their ends in 1 of 15 ways.
func TestEvidenceOfTwoTriangles(t *testing.T) {
	net := fromPairs(7, [2]int32{0, 1}, [2]int32{1, 2}, [2]int32{0, 2}, [2]int32{3, 4}, [2]int32{4, 5}, [2]int32{3, 5})
	const lambda = 0.5
	want := math.Log(10395.0/(6*5*10*4*15*4*15)) - 2*(lambda+lambda*lambda)
	if got := Evidence(net, []int32{0, 0, 0, 1, 1, 1, 2}); math.Abs(got-want) > 1e-9 {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestEvidenceSettlesOnlyRealStructure(t *testing.T) {
	hubs := func(i, j int32) float64 { return 20 / math.Pow(float64(i+1)*float64(j+1), 0.7) }
	acrossModes := func(chance func(i, j int32) float64) func(i, j int32) float64 {
		return func(i, j int32) float64 { return chance(i, j) * float64((i+j)%2) }
	}
	for _, c := range []struct {
		name             string
		chance           func(i, j int32) float64
		twoMode, settled bool
	}{
		{"fragments", planted(1, 0, 0.002), false, false},
		{"sparse", planted(1, 0, 0.008), false, false},
		{"dense", planted(1, 0, 0.6), false, false},
		{"nearly complete", planted(1, 0, 0.97), false, false},
		{"dense, planted", planted(40, 0.6, 0.15), false, true},
		{"dense, with hubs", func(i, j int32) float64 { return 1 / (1 + float64(i*j)/20_000) }, false, false},
		{"dense in two modes", acrossModes(planted(1, 0, 0.6)), true, false},
		{"dense, planted in two modes", acrossModes(planted(100, 0.8, 0.2)), true, true},
		{"hubs", hubs, false, false},
		{"two modes", acrossModes(planted(1, 0, 0.02)), true, false},
		{"planted", planted(40, 0.25, 0.004), false, true},
		{"planted in two modes", acrossModes(planted(40, 0.5, 0.008)), true, true},
	} {
		net := draw(analysis.Random(1, 0), 400, false, false, c.chance)
		if c.twoMode {
			second := make([]bool, net.NodeCount())
			for i := range second {
				second[i] = i%2 == 1
			}
			net = must(net.WithModes(second))
		}
		evidence := Evidence(net, must(Fit(t.Context(), net, DefaultOptions())).Labels)
		if c.settled && evidence < -math.Log(BoundLevel) || !c.settled && evidence > 0 {
			t.Errorf("%s: the evidence is %.1f", c.name, evidence)
		}
	}
}

// A ring with many random chords has too little evidence, and yet far more structure than its rewirings.
func TestFewRandomNetworksSettleAClearCase(t *testing.T) {
	random := analysis.Random(3, 0)
	var pairs [][2]int32
	for i := range int32(600) {
		pairs = append(pairs, [2]int32{i, (i + 1) % 600}, [2]int32{i, (i + 2) % 600})
		for range 3 {
			pairs = append(pairs, [2]int32{i, random.Int32N(600)})
		}
	}
	net, options := fromPairs(600, pairs...), DefaultOptions()
	result := must(Fit(t.Context(), net, options))
	must(result, result.Test(t.Context(), net, options, DefaultRewirings(net, options)))
	if b := result.Baseline; len(b.Modularities) != 4 || b.PValue != SpreadLevel || !b.Higher || *b.Quick > result.Modularity {
		t.Errorf("got %+v", b)
	}
}

// Of 0.1, 0.2, 0.3 and 0.4 the limit is 0.25 + t sd sqrt(5 / 4) = 1.7243, as R's qt(0.999, 3) is 10.21453.
func TestThePredictionLimit(t *testing.T) {
	random := []float64{0.1, 0.2, 0.3, 0.4}
	if farAbove(1.724, random) || !farAbove(1.725, random) || farAbove(1, make([]float64, 4)) {
		t.Error("the limit is not Student's, or holds without any spread")
	}
}

func TestPairSetAgreesWithAMap(t *testing.T) {
	const most = 15
	for _, nodes := range []int{12, 1000} { // as bits, and as keys
		random, set, want := analysis.Random(4, 0), newPairSet(nodes, most), map[joinedPair]bool{}
		for range 5000 {
			pair := joinedPair{random.Int32N(6), 6 + random.Int32N(6)}
			switch {
			case set.has(joinedPair{pair.target, pair.source}) != want[pair]:
				t.Fatalf("%v is wrongly in or out", pair)
			case want[pair]:
				set.remove(pair)
				delete(want, pair)
			case len(want) < most:
				set.add(pair)
				want[pair] = true
			}
		}
	}
}

// Two cliques of 40, in which every node has degree 39 and so every pair a chance of 39/79.
func TestEvidenceOfTwoCliques(t *testing.T) {
	net := draw(analysis.Random(1, 0), 80, false, false, planted(40, 1, 0))
	labels := append(make([]int32, 40), slices.Repeat([]int32{1}, 40)...)
	exactDegrees := 80 * distuv.Poisson{Lambda: 39}.LogProb(39)
	partitions := math.Log(80*79/2) + combin.LogGeneralizedBinomial(80, 40)
	want := 1560*math.Log(79.0/39) + exactDegrees - partitions - math.Ln2
	if got := Evidence(net, labels); math.Abs(got-want) > 1e-6 {
		t.Errorf("got %v, want %v", got, want)
	}
}
