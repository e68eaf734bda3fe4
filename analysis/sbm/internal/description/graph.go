package description

import (
	"slices"

	"blockfit/analysis"
	"blockfit/analysis/network"
)

// A Graph is a network prepared for description, with whole-number edge multiplicities.
type Graph struct {
	Nodes      int
	Edges      int // counted with their multiplicities
	Directed   bool
	SecondMode []bool // nil with one mode
	ModeSizes  []int  // the nodes of each mode
	// Sides holds the edges as seen from their ends. An undirected graph has one side, which is its own
	// mirror. A directed graph has two that mirror each other: the arcs out, and the arcs in.
	Sides      []Side
	Factorials LogFactorials
	Partitions *PartitionTables
	Unobserved *Unobserved // nil unless [Graph.LeaveOutUnobserved] found some
}

// A Side lists the edges from one of their ends. The Weights of its Adjacency are multiplicities.
type Side struct {
	network.Adjacency
	Scores  []float64 // beside Neighbours: the normal score of each edge's weight, or nil; see [NewScoredGraph]
	Degree  []int32
	Class   []int32 // the rank of each node's degree among the distinct degrees
	Classes int
}

// Row returns the neighbours of v. It and Weight replace the methods of Adjacency, whose value receivers would cost
// a copy in the inner loops.
func (s *Side) Row(v int) []int32 { return s.Neighbours[s.Offsets[v]:s.Offsets[v+1]] }

// Weight returns the multiplicity of entry k of Neighbours.
func (s *Side) Weight(k int) float64 {
	if s.Weights == nil {
		return 1
	}
	return s.Weights[k]
}

// NewGraph prepares a network whose weights, if it has any, are numbers of parallel edges.
func NewGraph(net *network.Network) *Graph { return newGraph(net, sidesOf(net)) }

func sidesOf(net *network.Network) []Side {
	if net.Directed() {
		return []Side{{Adjacency: net.Forward()}, {Adjacency: net.Backward()}}
	}
	return []Side{{Adjacency: net.Neighbours()}}
}

func newGraph(net *network.Network, sides []Side) *Graph {
	modeSizes := net.Dyads().ModeSizes()
	g := &Graph{
		Nodes: net.NodeCount(), Directed: net.Directed(), Sides: sides, Partitions: sharedPartitionTables(),
		SecondMode: net.Dyads().SecondMode(), ModeSizes: modeSizes[:1+analysis.OneIf(net.TwoMode())],
	}
	ends := 0
	for i := range sides {
		sides[i].countDegrees()
		for _, k := range sides[i].Degree {
			ends += int(k)
		}
	}
	g.Edges = ends / 2
	g.Factorials = newLogFactorials(max(ends, g.Nodes))
	return g
}

func (s *Side) countDegrees() {
	nodes := len(s.Offsets) - 1
	s.Degree, s.Class = make([]int32, nodes), make([]int32, nodes)
	for v := range nodes {
		for k := s.Offsets[v]; k < s.Offsets[v+1]; k++ {
			s.Degree[v] += int32(s.Weight(k))
		}
	}
	distinct := slices.Compact(slices.Sorted(slices.Values(s.Degree)))
	for v, k := range s.Degree {
		rank, _ := slices.BinarySearch(distinct, k)
		s.Class[v] = int32(rank)
	}
	s.Classes = len(distinct)
}

// Work returns the work of one pass over the graph.
func (g *Graph) Work() int { return g.Nodes + len(g.Sides)*len(g.Sides[0].Neighbours) }

// TwoMode reports whether the nodes are of two modes, which no block mixes.
func (g *Graph) TwoMode() bool { return g.SecondMode != nil }

// Mode returns 1 for a node of the second mode, and otherwise 0.
func (g *Graph) Mode(v int32) int { return analysis.OneIf(g.SecondMode != nil && g.SecondMode[v]) }

// Multigraph reports whether some edges are parallel.
func (g *Graph) Multigraph() bool { return g.Sides[0].Weights != nil }

// Scored reports whether the edges have weights that the length describes.
func (g *Graph) Scored() bool { return g.Sides[0].Scores != nil }

// Rounding returns a change in description length that is too small to be told from rounding error.
func (g *Graph) Rounding() float64 { return 1e-7 + 1e-14*g.Factorials.Of(int32(2*g.Edges)) }

// Mirror returns the side on which the edges of side i appear at their other ends.
func (g *Graph) Mirror(i int) int { return len(g.Sides) - 1 - i }

// Degree returns the number of edge ends at v.
func (g *Graph) Degree(v int32) (ends int32) {
	for i := range g.Sides {
		ends += g.Sides[i].Degree[v]
	}
	return ends
}

// RandomNeighbour picks a neighbour of v by 32 random bits. It also returns the side that leads back.
// An isolate is its own neighbour.
func (g *Graph) RandomNeighbour(v int32, bits uint32) (neighbour int32, back int) {
	out := g.Sides[0].Row(int(v))
	var in []int32
	if g.Directed {
		in = g.Sides[1].Row(int(v))
	}
	switch k := Scale(bits, len(out)+len(in)); {
	case k < len(out):
		return out[k], g.Mirror(0)
	case len(in) > 0:
		return in[k-len(out)], 0
	}
	return v, 0
}

// Scale maps 32 random bits to a number below n.
func Scale(bits uint32, n int) int { return int(uint64(bits) * uint64(n) >> 32) }
