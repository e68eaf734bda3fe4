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
	dyads := net.Dyads()
	net = net.Undirected()
	degrees := net.Degrees()
	wedges, distinct := sampleWedges(dyads, net.Forward(), degrees)
	if len(wedges) == 0 {
		return t
	}
	closed := 0
	for _, w := range wedges {
		closed += analysis.OneIf(net.Weight(w.i, w.j) != 0)
	}
	observed := float64(closed) / float64(len(wedges))
	expected := expectedClosed(net.Forward(), degrees, labels, wedges) / float64(len(wedges))
	se := math.Sqrt(3 * observed / distinct) // a triangle closes three wedges
	t.Closed, t.Expected = analysis.Float(observed), analysis.Float(expected)
	t.Excess = observed > leastRatio*expected && observed-expected > max(leastDifference, leastStandardErrors*se)
	return t
}

// sampleWedges takes nodes at even steps and a random wedge at each: Schank and Wagner, J. Graph Algorithms Appl. 9, 265
// (2005). It also returns about how many of the wedges differ.
func sampleWedges(dyads *network.Dyads, edges network.Adjacency, degrees []int32) (wedges []wedge, distinct float64) {
	centres := make([]int32, 0, len(degrees))
	for v, degree := range degrees {
		if degree > 1 {
			centres = append(centres, int32(v))
		}
	}
	if len(centres) == 0 {
		return nil, 0
	}
	random := analysis.Random(0, 0)
	drawsPerCentre := float64(sampledWedges) / float64(len(centres))
	sample := make([]int32, sampledWedges)
	for k := range sample {
		sample[k] = centres[k*len(centres)/sampledWedges]
	}
	rows := neighboursOf(sample, edges)
	for _, centre := range sample {
		row := rows[centre]
		first := random.IntN(len(row))
		second := (first + 1 + random.IntN(len(row)-1)) % len(row)
		if i, j := row[first], row[second]; dyads.Contains(i, j) || dyads.Contains(j, i) {
			wedges = append(wedges, wedge{i, j})
			distinct += min(1, float64(network.PairsAmong(len(row), false))/drawsPerCentre)
		}
	}
	return wedges, distinct
}

// neighboursOf lists the neighbours of a few nodes in ascending order, given each edge in the row of its lower end.
func neighboursOf(nodes []int32, edges network.Adjacency) map[int32][]int32 {
	rows := make(map[int32][]int32, len(nodes))
	place := make([]uint16, len(edges.Offsets)-1) // in nodes, from 1
	for k, i := range nodes {
		place[i] = uint16(k + 1)
	}
	lower := make([][]int32, len(nodes)+1)
	for i := range place {
		for _, j := range edges.Row(i) {
			if k := place[j]; k > 0 {
				lower[k] = append(lower[k], int32(i))
			}
		}
	}
	for _, i := range nodes {
		if rows[i] == nil {
			rows[i] = append(lower[place[i]], edges.Row(int(i))...)
		}
	}
	return rows
}

// expectedClosed sums, over the wedges, the chance of an edge between i in block r and j in block s under the degree-corrected
// block model: k_i k_j e_rs / (e_r e_s). Within a block the divisor leaves out each node's pair with itself.
func expectedClosed(edges network.Adjacency, degrees, labels []int32, wedges []wedge) (sum float64) {
	blocks := slices.Max(labels) + 1
	e, squares := make([]float64, blocks), make([]float64, blocks)
	for i, r := range labels {
		k := float64(degrees[i])
		e[r] += k
		squares[r] += k * k
	}
	between := new(pairCounts)
	for _, w := range wedges {
		between.watch(labels[w.i], labels[w.j])
	}
	for i, r := range labels {
		for _, j := range edges.Row(i) {
			between.slot(r, labels[j]).count++
		}
	}
	for _, w := range wedges {
		r, s := labels[w.i], labels[w.j]
		ends, pairs := float64(between.slot(r, s).count), e[r]*e[s]
		if r == s {
			ends, pairs = 2*ends, pairs-squares[r]
		}
		sum += min(1, float64(degrees[w.i])*float64(degrees[w.j])*ends/pairs)
	}
	return sum
}

// pairCounts is a hash table for the unordered pairs of blocks of the wedges. Any other pair leads to an empty slot, whose
// count means nothing. It is several times as fast as a map, and is consulted for every edge.
type pairCounts [1 << pairBits]pairCount

const pairBits = 14 // eight slots for each wedge

type pairCount struct {
	key   uint64
	count int
}

func pairKey(r, s int32) uint64 { return uint64(min(r, s))<<32 | uint64(max(r, s)) + 1 }

func (p *pairCounts) watch(r, s int32) { p.slot(r, s).key = pairKey(r, s) }

func (p *pairCounts) slot(r, s int32) *pairCount {
	key := pairKey(r, s)
	k := key * 0x9e3779b97f4a7c15 >> (64 - pairBits)
	for min(p[k].key, p[k].key^key) != 0 { // neither empty nor this pair
		k = (k + 1) % uint64(len(p))
	}
	return &p[k]
}
