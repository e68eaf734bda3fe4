package description

import (
	"math"

	"blockfit/analysis"
	"blockfit/analysis/network"
)

// In the plain model each edge between blocks r and s falls on any of their n_r n_s pairs of nodes alike. If only o_rs of these
// were observed, it falls on any of those alike, which adds e_rs ln(o_rs / (n_r n_s)) to the length. The length is then exactly
// that of the observed pairs. The degree-corrected model has no such closed form.

// Unobserved holds the pairs of a graph that were not observed.
type Unobserved struct {
	Silent []bool // whether each node is a non-respondent
	Listed *Graph // has the other pairs as its edges
}

// LeaveOutUnobserved makes the plain length of a graph describe only the observed pairs of its network.
func (g *Graph) LeaveOutUnobserved(net *network.Network) {
	dyads := net.Dyads()
	if !dyads.HasUnobserved() {
		return
	}
	missing := dyads.Unobserved()
	var list network.EdgeList
	for v := range len(missing.Listed.Offsets) - 1 {
		for _, u := range missing.Listed.Row(v) {
			list.Add(int32(v), u)
		}
	}
	pairs, _ := network.FromEdges(net.IDs(), list, g.Directed) // the ids and the ends are a network's
	g.Unobserved = &Unobserved{Silent: make([]bool, g.Nodes), Listed: NewGraph(pairs)}
	copy(g.Unobserved.Silent, missing.NonRespondents)
}

// A Census counts the nodes of a block, and the non-respondents among them.
type Census struct{ Nodes, Silent int32 }

// UnobservedCost returns e_rs ln(o_rs / (n_r n_s)), given the edges and the listed pairs from block r to block s. Within says
// that the two are one block.
func (g *Graph) UnobservedCost(edges, listed int32, r, s Census, within bool) float64 {
	if edges == 0 {
		return 0
	}
	all := int(r.Nodes) * int(s.Nodes)
	observed := all - int(listed)
	self := analysis.OneIf(within) // a node's pair with itself is never unobserved
	switch {
	case g.TwoMode():
		observed = int(r.Nodes-r.Silent)*int(s.Nodes-s.Silent) - int(listed)
	case g.Directed:
		observed -= int(r.Silent) * (int(s.Nodes) - self)
	default: // n_r n_r counts each pair in both orders
		observed -= int(r.Silent)*(int(s.Silent)-self) + self*int(listed)
	}
	if observed == all {
		return 0
	}
	return float64(edges) * math.Log(float64(observed)/float64(all))
}

// Censuses counts the blocks of a partition, in so many slots.
func (u *Unobserved) Censuses(labels []int32, slots int) []Census {
	censuses := make([]Census, slots)
	for v, r := range labels {
		censuses[r].Nodes++
		censuses[r].Silent += int32(analysis.OneIf(u.Silent[v]))
	}
	return censuses
}

func (g *Graph) unobservedCost(labels []int32, blocks level) (cost float64) {
	if g.Unobserved == nil {
		return 0
	}
	censuses := g.Unobserved.Censuses(labels, len(blocks.sizes))
	listed := map[[2]int32]int32{}
	for _, p := range g.Unobserved.Listed.tally(labels).pairs {
		listed[[2]int32{p.r, p.s}] = p.edges
	}
	for _, p := range blocks.pairs {
		cost += g.UnobservedCost(p.edges, listed[[2]int32{p.r, p.s}], censuses[p.r], censuses[p.s], p.r == p.s)
	}
	return cost
}
