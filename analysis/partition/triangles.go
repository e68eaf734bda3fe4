package partition

import (
	"math"
	"slices"

	"blockfit/analysis"
	"blockfit/analysis/network"
)

// Triangles says whether a network has far more triangles than its blocks explain. Where friends of friends become friends,
// a search finds blocks although there are no groups: Peixoto, Phys. Rev. X 12, 011004 (2022). Direction is ignored.
type Triangles struct {
	// Closed is the chance that two neighbours of a node are joined, averaged over the nodes: the clustering coefficient of
	// Watts and Strogatz. Expected is that chance given only the two neighbours' blocks and degrees. Neither exists with two
	// modes, or if no node has two neighbours.
	Closed   analysis.Float `json:"closed"`
	Expected analysis.Float `json:"expected"`
	Excess   bool           `json:"excess"`
}

// Triangles are in excess if Closed is above Expected by all of these.
const (
	leastRatio          = 1.5
	leastDifference     = 0.03
	leastStandardErrors = 3
)

// sampledWedges gives Closed a standard error of at most 0.012.
const sampledWedges = 2000

// A wedge is two neighbours of one node.
type wedge struct{ i, j int32 }

func measureTriangles(net *network.Network, labels []int32) Triangles {
	t := Triangles{Closed: analysis.NoFloat(), Expected: analysis.NoFloat()}
	if net.TwoMode() {
		return t
	}
	neighbours := net.Neighbours()
	wedges, distinct := sampleWedges(net.Dyads(), neighbours)
	if len(wedges) == 0 {
		return t
	}
	closed := 0
	for _, w := range wedges {
		_, joined := slices.BinarySearch(neighbours.Row(int(w.i)), w.j)
		closed += analysis.OneIf(joined)
	}
	observed := float64(closed) / float64(len(wedges))
	expected := expectedClosed(neighbours, labels, wedges) / float64(len(wedges))
	se := math.Sqrt(3 * observed / distinct) // a triangle closes three wedges
	t.Closed, t.Expected = analysis.Float(observed), analysis.Float(expected)
	t.Excess = observed > leastRatio*expected && observed-expected > max(leastDifference, leastStandardErrors*se)
	return t
}

// sampleWedges takes nodes at even steps and a random wedge at each: Schank and Wagner, J. Graph Algorithms Appl. 9, 265
// (2005). It also returns about how many of the wedges differ.
func sampleWedges(dyads *network.Dyads, neighbours network.Adjacency) (wedges []wedge, distinct float64) {
	var centres []int32
	for v := range dyads.NodeCount() {
		if len(neighbours.Row(v)) > 1 {
			centres = append(centres, int32(v))
		}
	}
	if centres == nil {
		return nil, 0
	}
	random := analysis.Random(0, 0)
	drawsPerCentre := float64(sampledWedges) / float64(len(centres))
	for k := range sampledWedges {
		row := neighbours.Row(int(centres[k*len(centres)/sampledWedges]))
		first := random.IntN(len(row))
		second := (first + 1 + random.IntN(len(row)-1)) % len(row)
		if i, j := row[first], row[second]; dyads.Contains(i, j) || dyads.Contains(j, i) {
			wedges = append(wedges, wedge{i, j})
			distinct += min(1, float64(network.PairsAmong(len(row), false))/drawsPerCentre)
		}
	}
	return wedges, distinct
}

// expectedClosed sums, over the wedges, the chance of an edge between i in block r and j in block s under the degree-corrected
// block model: k_i k_j e_rs / (e_r e_s). Within a block the divisor leaves out each node's pair with itself.
func expectedClosed(neighbours network.Adjacency, labels []int32, wedges []wedge) (sum float64) {
	degree := func(i int32) float64 { return float64(len(neighbours.Row(int(i)))) }
	members := Members(labels)
	e, squares := make([]float64, len(members)), make([]float64, len(members))
	for i, r := range labels {
		k := degree(int32(i))
		e[r] += k
		squares[r] += k * k
	}
	firstBlocks := make([]int32, len(wedges))
	for k, w := range wedges {
		firstBlocks[k] = labels[w.i]
	}
	towards := make([]int32, len(members)) // e_rs for the block r at hand
	for r, own := range Members(firstBlocks) {
		if len(own) == 0 {
			continue
		}
		clear(towards)
		for _, i := range members[r] {
			for _, j := range neighbours.Row(int(i)) {
				towards[labels[j]]++
			}
		}
		for _, k := range own {
			i, j := wedges[k].i, wedges[k].j
			s := labels[j]
			pairs := e[r] * e[s]
			if int(s) == r {
				pairs -= squares[r]
			}
			sum += min(1, degree(i)*degree(j)*float64(towards[s])/pairs)
		}
	}
	return sum
}
