// Package network is the immutable graph that every model is fitted to, with its node attributes.
//
// A network has one canonical form: nodes are numbered in the byte order of their ids, and edges are
// sorted by their ends. So nothing computed from it depends on the order of rows in a file. Slices
// that methods return belong to the network and must not be changed.
//
// # Terms
//
//   - An arc is an edge of a directed network. An [Adjacency] lists edges in rows, one row for each node.
//   - A dyad is a pair of nodes that could hold an edge and is not missing. [Dyads] says which pairs those are.
//   - A mode is a kind of node. With two modes, such as people and events, only nodes of different modes can be tied.
//   - A network's shape is its direction, its modes and its [Unobserved] pairs. Every network made from it keeps them.
//   - An event is one row of a file that has times or layers. A network's [Events] add up to it, and some of them to a slice.
//   - A fold is a random share of the dyads, and a [Holdout] hides one fold from a fit.
//   - The levels of an [Attribute] are its distinct values, and a node's code is the index of its level.
package network

import (
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"
)

// A Network is a graph without self-loops or repeated edges. Weights, if any, are positive.
type Network struct {
	ids        []string
	edges      Adjacency // each edge once; an undirected edge is in the row of its lower end
	directed   bool
	dyads      *Dyads       // nil if every pair of different nodes is one
	attributes []*Attribute // sorted by name
	events     *Events      // nil without times and layers
	addedUp    bool         // the edges were computed from the events
}

// An Edge joins two nodes. Its weight is 1 in an unweighted network.
type Edge struct {
	Source, Target int32
	Weight         float64
}

// New wraps ids and edges that are already in canonical form, after checking that they are. It keeps
// the slices. Weights that are all 1 are dropped.
func New(ids []string, edges Adjacency, directed bool) (*Network, error) {
	for i := 1; i < len(ids); i++ {
		if ids[i-1] >= ids[i] {
			return nil, fmt.Errorf("network: ids %q and %q are not in byte order", ids[i-1], ids[i])
		}
	}
	if err := edges.check(len(ids), directed); err != nil {
		return nil, err
	}
	weighted := false
	for _, w := range edges.Weights {
		if !(w > 0) || math.IsInf(w, 0) {
			return nil, errors.New("network: a weight is not a positive number")
		}
		weighted = weighted || w != 1
	}
	if !weighted {
		edges.Weights = nil
	}
	return &Network{ids: ids, edges: edges, directed: directed}, nil
}

// FromEdges builds a network from edges in any order, on ids in byte order (see [NumberedIDs]).
// Self-loops are dropped. Repeated edges add up if the list has weights, and are one edge if not.
func FromEdges(ids []string, list EdgeList, directed bool) (*Network, error) {
	edges, err := list.canonical(len(ids), directed)
	if err != nil {
		return nil, err
	}
	return New(ids, edges, directed)
}

// NumberedIDs returns n ids whose byte order is their numeric order: n01, n02, ..., n12.
func NumberedIDs(n int) []string {
	id := []byte("n" + strings.Repeat("0", len(strconv.Itoa(n))))
	var all strings.Builder
	all.Grow(n * len(id))
	ids := make([]string, n)
	for i := range ids {
		digit := len(id) - 1
		for ; id[digit] == '9'; digit-- {
			id[digit] = '0'
		}
		id[digit]++
		all.Write(id)
		ids[i] = all.String()[i*len(id):]
	}
	return ids
}

// NodeCount returns the number of nodes.
func (n *Network) NodeCount() int { return len(n.ids) }

// EdgeCount returns the number of edges or arcs.
func (n *Network) EdgeCount() int { return len(n.edges.Neighbours) }

// Directed reports whether the edges are arcs.
func (n *Network) Directed() bool { return n.directed }

// Weighted reports whether some weight differs from 1.
func (n *Network) Weighted() bool { return n.edges.Weights != nil }

// IDs returns the id of each node.
func (n *Network) IDs() []string { return n.ids }

// Index returns the node that has the id.
func (n *Network) Index(id string) (node int, ok bool) { return slices.BinarySearch(n.ids, id) }

// SharesNodes reports whether two networks have the very same ids, attributes and dyads in memory, as two slices do.
func (n *Network) SharesNodes(other *Network) bool {
	sameIDs := len(n.ids) == len(other.ids) && len(n.ids) > 0 && &n.ids[0] == &other.ids[0]
	return sameIDs && n.dyads == other.dyads && slices.Equal(n.attributes, other.attributes)
}

// MatchIDs returns the index of each of the ids among the others, or -1. Both lists are in byte order.
func MatchIDs(ids, others []string) []int {
	indexes := make([]int, len(ids))
	next := 0
	for k, id := range ids {
		for next < len(others) && others[next] < id {
			next++
		}
		indexes[k] = -1
		if next < len(others) && others[next] == id {
			indexes[k] = next
		}
	}
	return indexes
}

// Forward lists each edge once: an arc in the row of its source, and an undirected edge in the row
// of its lower end.
func (n *Network) Forward() Adjacency { return n.edges }

// Edges yields each edge once, in canonical order.
func (n *Network) Edges() iter.Seq[Edge] {
	return func(yield func(Edge) bool) {
		for i := range n.ids {
			for k := n.edges.Offsets[i]; k < n.edges.Offsets[i+1]; k++ {
				if !yield(Edge{int32(i), n.edges.Neighbours[k], n.edges.Weight(k)}) {
					return
				}
			}
		}
	}
}

// Weight returns the weight of the edge from i to j, or 0 if there is none.
func (n *Network) Weight(i, j int32) float64 {
	if !n.directed && i > j {
		i, j = j, i
	}
	if k, ok := slices.BinarySearch(n.edges.Row(int(i)), j); ok {
		return n.edges.Weight(n.edges.Offsets[i] + k)
	}
	return 0
}

// Degrees returns the number of edges at each node; arcs count at both ends.
func (n *Network) Degrees() []int32 {
	degrees := make([]int32, len(n.ids))
	for i := range degrees {
		degrees[i] = int32(n.edges.Offsets[i+1] - n.edges.Offsets[i])
	}
	for _, j := range n.edges.Neighbours {
		degrees[j]++
	}
	return degrees
}

// Neighbours builds the lists of every node's neighbours, ignoring direction as [Network.Undirected]
// does. Each edge appears in the rows of both its ends.
func (n *Network) Neighbours() Adjacency { return n.withDyads(nil).Undirected().edges.reversed(true) }

// Backward builds the reverse of [Network.Forward]: for a directed network, the arcs into each node.
func (n *Network) Backward() Adjacency { return n.edges.reversed(false) }
