package network

import (
	"iter"
	"slices"
)

// Undirected returns the network without direction. Any arc makes an edge, and the weights of
// opposite arcs add up; an unweighted network stays unweighted. A pair is observed if either arc was, as in the
// reconstruction of Stork and Richards, Group & Organization Management 17, 193 (1992).
func (n *Network) Undirected() *Network {
	if !n.directed {
		return n
	}
	list := EdgeList{Sources: n.sources(), Targets: n.edges.Neighbours, Weights: n.edges.Weights}
	edges, _ := list.canonical(len(n.ids), false) // the ends of a network's edges are its nodes
	return derived(n.ids, edges, false, n.attributes).withDyads(n.Dyads().unordered())
}

// Oriented returns a two-mode network as arcs from the first mode to the second, for sums over its edges: the result has no
// modes and no unobserved pairs. Any other network is returned as it is.
func (n *Network) Oriented() *Network {
	if !n.TwoMode() {
		return n
	}
	list := EdgeList{Sources: n.sources(), Targets: slices.Clone(n.edges.Neighbours), Weights: n.edges.Weights}
	for k, source := range list.Sources {
		if n.dyads.secondMode[source] {
			list.Sources[k], list.Targets[k] = list.Targets[k], source
		}
	}
	arcs, _ := list.canonical(len(n.ids), true) // the ends of a network's edges are its nodes
	return derived(n.ids, arcs, true, n.attributes)
}

// Unweighted returns the network with every weight 1.
func (n *Network) Unweighted() *Network {
	out := n.WithEvents(nil)
	out.edges.Weights = nil
	return out
}

// FilterEdges returns the network with all its nodes and the edges that keep accepts.
func (n *Network) FilterEdges(keep func(Edge) bool) *Network {
	edges := n.copyEdges(len(n.ids), func(e Edge) (Edge, bool) { return e, keep(e) })
	return derived(n.ids, edges, n.directed, n.attributes).withDyads(n.dyads)
}

// Subset returns the network induced by the nodes marked in keep, which stay in order.
func (n *Network) Subset(keep []bool) *Network {
	if !slices.Contains(keep, false) {
		return n
	}
	var ids []string
	renumbered, _ := numberKept(keep)
	for i, id := range n.ids {
		if keep[i] {
			ids = append(ids, id)
		}
	}
	edges := n.copyEdges(len(ids), func(e Edge) (Edge, bool) {
		return Edge{int32(renumbered[e.Source]), int32(renumbered[e.Target]), e.Weight}, keep[e.Source] && keep[e.Target]
	})
	attributes := make([]*Attribute, len(n.attributes))
	for k, attribute := range n.attributes {
		attributes[k] = attribute.subset(keep)
	}
	return derived(ids, edges, n.directed, attributes).withDyads(n.Dyads().renumbered(renumbered, len(ids)))
}

// WithNodes returns the network with an isolated node for each of the ids that it lacks. Their
// attributes are missing. With two modes they are in the first, until [Network.PlaceIsolates] places them. The events stay.
func (n *Network) WithNodes(added []string) *Network {
	if len(added) == 0 {
		return n
	}
	ids := slices.Concat(n.ids, added)
	slices.Sort(ids)
	ids = slices.Compact(ids)
	renumbered := MatchIDs(n.ids, ids)
	edges := n.copyEdges(len(ids), func(e Edge) (Edge, bool) {
		return Edge{int32(renumbered[e.Source]), int32(renumbered[e.Target]), e.Weight}, true
	})
	attributes := make([]*Attribute, len(n.attributes))
	for k, attribute := range n.attributes {
		spread := *attribute
		spread.Codes = slices.Repeat([]int32{Missing}, len(ids))
		for i, code := range attribute.Codes {
			spread.Codes[renumbered[i]] = code
		}
		attributes[k] = &spread
	}
	grown := derived(ids, edges, n.directed, attributes).withDyads(n.Dyads().renumbered(renumbered, len(ids)))
	if n.events != nil {
		grown.events, grown.addedUp = n.events.moved(renumbered, n.directed), n.addedUp
	}
	return grown
}

// copyEdges passes every edge through convert, which must keep their order.
func (n *Network) copyEdges(nodes int, convert func(Edge) (Edge, bool)) Adjacency {
	out := Adjacency{Offsets: make([]int, nodes+1), Neighbours: make([]int32, 0, n.EdgeCount())}
	for edge := range n.Edges() {
		if edge, ok := convert(edge); ok {
			out.Offsets[edge.Source+1]++
			out.Neighbours = append(out.Neighbours, edge.Target)
			if n.Weighted() {
				out.Weights = append(out.Weights, edge.Weight)
			}
		}
	}
	for i := range nodes {
		out.Offsets[i+1] += out.Offsets[i]
	}
	return out
}

func derived(ids []string, edges Adjacency, directed bool, attributes []*Attribute) *Network {
	if !slices.ContainsFunc(edges.Weights, func(w float64) bool { return w != 1 }) {
		edges.Weights = nil
	}
	return &Network{ids: ids, edges: edges, directed: directed, attributes: attributes}
}

// Components labels each node with its connected component, ignoring direction. Components are
// numbered in the order of their first nodes.
func (n *Network) Components() (labels []int32, count int) { return Connect(len(n.ids), n.Edges()) }

// Connect is [Network.Components] for any edges among a number of nodes. It is union-find with path halving: Tarjan
// and van Leeuwen, J. ACM 31, 245 (1984).
func Connect(nodes int, edges iter.Seq[Edge]) (labels []int32, count int) {
	parent := make([]int32, nodes)
	for i := range parent {
		parent[i] = int32(i)
	}
	root := func(i int32) int32 {
		for parent[i] != i {
			parent[i] = parent[parent[i]]
			i = parent[i]
		}
		return i
	}
	for edge := range edges {
		a, b := root(edge.Source), root(edge.Target)
		parent[max(a, b)] = min(a, b)
	}
	labels = make([]int32, nodes)
	for i := range labels {
		if first := root(int32(i)); int(first) == i {
			labels[i] = int32(count)
			count++
		} else {
			labels[i] = labels[first]
		}
	}
	return labels, count
}
