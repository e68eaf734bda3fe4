package community

import (
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"blockfit/analysis"
	"blockfit/analysis/network"
)

func TestMixingOfAWeightedDirectedNetwork(t *testing.T) {
	list := network.EdgeList{Sources: []int32{0, 1, 2}, Targets: []int32{1, 2, 3}, Weights: []float64{4, 1, 3}}
	net := must(network.FromEdges(network.NumberedIDs(4), list, true))
	m := must(Assortativity(t.Context(), net, attribute([]int32{0, 0, 1, 1}), AssortativityOptions{}))
	if want := [][]float64{{0.5, 0.125}, {0, 0.375}}; !reflect.DeepEqual(m.Matrix, want) || m.PValue.Exists() {
		t.Errorf("got %+v, want the matrix %v and no p-value", m, want)
	}
	near(t, "modularity", m.Modularity, 0.375)
	near(t, "assortativity", m.Assortativity, 0.75)
}

// Of the 20 ways to give two triangles three nodes of each label, 2 have a coefficient of 1 and the rest -1/3.
func TestThePermutationTestApproachesTheExactOne(t *testing.T) {
	net := fromPairs(6, [2]int32{0, 1}, [2]int32{1, 2}, [2]int32{0, 2}, [2]int32{3, 4}, [2]int32{4, 5}, [2]int32{3, 5})
	options := AssortativityOptions{Permutations: 9999, Seed: 1}
	m := must(Assortativity(t.Context(), net, attribute([]int32{0, 0, 0, 1, 1, 1}), options))
	wrongP := math.Abs(float64(m.PValue)-0.1) > 0.01 || m.PHigher != m.PValue || m.PLower != 1
	if wrongP || math.Abs(float64(m.PermutedMean)+0.2) > 0.015 {
		t.Errorf("got %+v", m)
	}
}

func TestAssortativityRefusals(t *testing.T) {
	net := fromPairs(3, [2]int32{0, 1})
	for want, labels := range map[string][]int32{"the same group": {0, 0, 1}, "its own group": {0, 1, 2}} {
		_, err := Assortativity(t.Context(), net, attribute(labels), AssortativityOptions{})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// mixedNetwork has groups of unequal sizes, one of a single node, and nodes that differ in how far they keep to their own.
func mixedNetwork(seed uint64, directed, weighted bool) (*network.Network, []int32) {
	const nodes = 30
	random := analysis.Random(seed, 0)
	labels := make([]int32, nodes)
	for i := range labels {
		labels[i] = int32(i % 5 % 3)
	}
	labels[nodes-1] = 3
	var list network.EdgeList
	for i := range int32(nodes) {
		loyalty := random.Float64()
		for j := range int32(nodes) {
			chance := 0.4 * (1 - loyalty)
			if labels[i] == labels[j] {
				chance = loyalty
			}
			if (j < i || directed && j > i) && random.Float64() < chance {
				list.AddWeighted(i, j, 1+random.ExpFloat64())
			}
		}
	}
	net := must(network.FromEdges(network.NumberedIDs(nodes), list, directed))
	if !weighted {
		net = net.Unweighted()
	}
	return net, labels
}

// bruteJackknife really deletes each node.
func bruteJackknife(net *network.Network, labels []int32) (variance float64) {
	byGroup := map[int32][]float64{}
	for i, r := range labels {
		keep := slices.Repeat([]bool{true}, len(labels))
		keep[i] = false
		byGroup[r] = append(byGroup[r], coefficient(net.Subset(keep), nil, slices.Delete(slices.Clone(labels), i, i+1), 4))
	}
	for _, values := range byGroup {
		if len(values) > 1 {
			variance += float64(len(values)) * stat.Variance(values, nil)
		}
	}
	return variance
}

// bruteEffect differentiates the coefficient numerically with respect to the weights between two nodes, where j < i.
func bruteEffect(net *network.Network, labels []int32, i, j int32) float64 {
	const step = 1e-6
	var list network.EdgeList
	for e := range net.Edges() {
		if min(e.Source, e.Target) == j && max(e.Source, e.Target) == i {
			e.Weight *= 1 + step
		}
		list.AddWeighted(e.Source, e.Target, e.Weight)
	}
	moved := must(network.FromEdges(net.IDs(), list, net.Directed()))
	return (coefficient(moved, nil, labels, 4) - coefficient(net, nil, labels, 4)) / step
}

// bruteDyadVariance visits every pair.
func bruteDyadVariance(net *network.Network, labels []int32) (variance float64) {
	byPair := map[[2]int32][]float64{}
	for i := range int32(len(labels)) {
		for j := range i {
			pair := [2]int32{min(labels[i], labels[j]), max(labels[i], labels[j])}
			byPair[pair] = append(byPair[pair], bruteEffect(net, labels, i, j))
		}
	}
	for _, values := range byPair {
		variance += float64(len(values)) * stat.Variance(values, nil)
	}
	return variance
}

func TestTheIntervalAgreesWithDeletingEachNode(t *testing.T) {
	for seed := range uint64(4) {
		net, labels := mixedNetwork(seed, seed&1 > 0, seed&2 > 0)
		m := must(Assortativity(t.Context(), net, attribute(labels), AssortativityOptions{}))
		dyad := bruteDyadVariance(net, labels)
		robust := bruteJackknife(net, labels) - dyad
		if robust < dyad {
			t.Fatalf("case %d does not test the jackknife", seed)
		}
		if math.Abs(float64(m.SEIndependent)/math.Sqrt(dyad)-1) > 1e-5 || math.Abs(float64(m.SE)/math.Sqrt(robust)-1) > 1e-5 {
			t.Errorf("case %d: got %v and %v, want %v and %v", seed, m.SEIndependent, m.SE, math.Sqrt(dyad), math.Sqrt(robust))
		}
		if width := float64((m.High - m.Low) / m.SE); width < 3.8 || width > 5 || float64(m.Low) > m.Assortativity {
			t.Errorf("case %d: got %+v", seed, m)
		}
	}
}

func TestFoundGroupsAreNotTested(t *testing.T) {
	net, labels := mixedNetwork(1, false, false)
	m := must(Assortativity(t.Context(), net, attribute(labels), AssortativityOptions{Permutations: 99, Found: true}))
	if m.PValue.Exists() || m.PHigher.Exists() || m.SE.Exists() || m.Low.Exists() || m.Assortativity <= 0 {
		t.Errorf("got %+v", m)
	}
}

func TestEachLaneScoresItsOwnLabels(t *testing.T) {
	const nodes = 300
	random := analysis.Random(5, 0)
	net := draw(random, nodes, true, true, planted(1, 0, 0.05))
	planes := [][]uint64{make([]uint64, nodes), make([]uint64, nodes)}
	var want [lanes]float64
	for lane := range lanes {
		labels := make([]int32, nodes)
		for i := range labels {
			labels[i] = 128 * random.Int32N(int32(lane+1)) // some differ only in the high byte
			planes[0][i] |= uint64(labels[i]%256) << (8 * lane)
			planes[1][i] |= uint64(labels[i]/256) << (8 * lane)
		}
		want[lane] = floats.Sum(measureFlow(net, labels, 128*lanes).inside)
	}
	got := newPermuter(net, nil, attribute(singletons(nodes))).insideShares(planes)
	if !floats.EqualApprox(got[:], want[:], 1e-12) {
		t.Errorf("got %v, want %v", got, want)
	}
}
