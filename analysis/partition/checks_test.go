package partition_test

import (
	"math"
	"testing"

	"blockfit/analysis"
	"blockfit/analysis/network"
	"blockfit/analysis/partition"
)

func drawn(t *testing.T, nodes int, directed bool, chance func(i, j int) float64) *network.Network {
	random := analysis.Random(1, 0)
	var edges network.EdgeList
	for i := range nodes {
		for j := range nodes {
			if (i < j || directed && i != j) && random.Float64() < chance(i, j) {
				edges.Add(int32(i), int32(j))
			}
		}
	}
	net, err := network.FromEdges(network.NumberedIDs(nodes), edges, directed)
	if err != nil {
		t.Fatal(err)
	}
	return net
}

func runsOf(size, nodes int) []int32 {
	labels := make([]int32, nodes)
	for i := range labels {
		labels[i] = int32(i / size)
	}
	return labels
}

// ring joins each node to the three nearest on either side.
func ring(nodes int) func(i, j int) float64 {
	return func(i, j int) float64 { return float64(analysis.OneIf(min((j-i+nodes)%nodes, (i-j+nodes)%nodes) <= 3)) }
}

func TestChecksTellGroupsFromTiersAndTriangles(t *testing.T) {
	const nodes = 300
	planted := func(size int, within, between float64) func(i, j int) float64 {
		return func(i, j int) float64 { return []float64{between, within}[analysis.OneIf(i/size == j/size)] }
	}
	activity := []float64{0.1, 0.3, 1.5}
	unequal := func(i, j int) float64 { return planted(100, activity[i/100]/2, 0.01)(i, j) }
	for _, c := range []struct {
		name             string
		size             int
		chance           func(i, j int) float64
		tiers, triangles bool
	}{
		{"groups", 50, planted(50, 0.3, 0.01), false, false},
		{"cliques", 5, planted(5, 1, 0.002), false, false},
		{"groups of unequal density", 100, unequal, false, false},
		{"tiers", 100, func(i, j int) float64 { return 1 / (1 + 1/(activity[i/100]*activity[j/100])) }, true, false},
		{"arcs of a ring", 20, ring(nodes), false, true},
	} {
		for _, directed := range []bool{false, true} {
			got := partition.Check(drawn(t, nodes, directed, c.chance), runsOf(c.size, nodes))
			if got.Tiers.Only != c.tiers || got.Triangles.Excess != c.triangles || got.Groups() != (!c.tiers && !c.triangles) {
				t.Errorf("%s, directed %t: %+v", c.name, directed, got)
			}
		}
	}
}

// A ring with k neighbours a node has the clustering 3(k-2) / 4(k-1), and as one block it predicts k / (n-1).
func TestTrianglesOfARing(t *testing.T) {
	got := partition.Check(drawn(t, 101, false, ring(101)), make([]int32, 101)).Triangles
	if math.Abs(float64(got.Closed)-0.6) > 0.03 || math.Abs(float64(got.Expected)-0.06) > 1e-12 {
		t.Errorf("got %+v", got)
	}
}

func TestAgreementLeavesOutNodesWithoutEdges(t *testing.T) {
	net := drawn(t, 6, false, func(i, j int) float64 { return float64(analysis.OneIf(j < 4)) })
	halves, crossed := []int32{0, 0, 1, 1, 0, 1}, []int32{0, 1, 0, 1, 0, 0}
	for _, c := range []struct {
		searches [][]int32
		want     float64
	}{
		{[][]int32{halves, {1, 1, 0, 0, 0, 2}}, 1}, {[][]int32{halves, crossed}, -0.5}, {[][]int32{halves, crossed, halves}, 0},
	} {
		if got := partition.Check(net, halves, c.searches...).Agreement; math.Abs(float64(got)-c.want) > 1e-12 {
			t.Errorf("%v agree at %v, want %v", c.searches, got, c.want)
		}
	}
	if partition.Check(net, halves, halves).Agreement.Exists() {
		t.Error("one search agrees")
	}
}
