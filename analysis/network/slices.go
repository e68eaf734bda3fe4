package network

// How events add up to a network, and follow it into those that are made from it.

import (
	"math"
	"slices"

	"blockfit/analysis/table"
)

// addUp merges the events of each pair into an edge. A pair whose weight comes to 0 has none.
func (e *Events) addUp(nodes int) Adjacency {
	keys := make([]sortKey, 0, e.Len())
	for row := range e.Rows() {
		keys = append(keys, sortKey{pack(e.Sources[row], e.Targets[row]), math.Float64bits(e.Weight(row))})
	}
	sortKeys(keys)
	edges := Adjacency{Offsets: make([]int, nodes+1)}
	for len(keys) > 0 {
		size := 1
		for size < len(keys) && keys[size][0] == keys[0][0] {
			size++
		}
		if weight := e.Merge.weightOf(keys[:size]); weight > 0 {
			source, target := unpack(keys[0][0])
			edges.Offsets[source+1]++
			edges.Neighbours = append(edges.Neighbours, target)
			edges.Weights = append(edges.Weights, weight)
		}
		keys = keys[size:]
	}
	for i := range nodes {
		edges.Offsets[i+1] += edges.Offsets[i]
	}
	return edges
}

// weightOf merges the weights of one pair, which come in increasing order so that their sum always rounds alike.
func (m Merge) weightOf(pair []sortKey) float64 {
	least, most, sum := math.Float64frombits(pair[0][1]), 0.0, 0.0
	for _, key := range pair {
		most = math.Float64frombits(key[1])
		sum += most
	}
	switch m {
	case MergeSum:
		return sum
	case MergeMin:
		return least
	case MergeMean:
		return min(max(sum/float64(len(pair)), least), most)
	}
	return most
}

// Events returns the events that add up to the network, or nil if it has neither times nor layers. A network that is made from
// this one by changing its edges has none, until [Network.WithEventsOf] carries them over.
func (n *Network) Events() *Events { return n.events }

// WithEvents returns the network with the events that its edges are known to come from, or with none.
func (n *Network) WithEvents(events *Events) *Network {
	out := *n
	out.events, out.addedUp = events, false
	return &out
}

// WithOwnLog returns a network that has events with a log that holds no others.
func (n *Network) WithOwnLog() *Network {
	out := *n
	out.events = n.events.Compact()
	return &out
}

// AddUp returns the network that some events make on these nodes, with their attributes, modes and unobserved pairs.
func (n *Network) AddUp(events *Events) *Network {
	out := derived(n.ids, events.addUp(len(n.ids)), n.directed, n.attributes)
	out.dyads, out.events, out.addedUp = n.dyads, events, true
	return out
}

// AddedUp reports whether the edges were computed from the events, and so can be again, bit for bit.
func (n *Network) AddedUp() bool { return n.addedUp }

// EventsOrEdges returns the network's events or, if it has none, an event for each edge.
func (n *Network) EventsOrEdges() *Events {
	if n.events != nil {
		return n.events
	}
	return (&EventLog{Sources: n.sources(), Targets: n.edges.Neighbours, Weights: n.edges.Weights}).whole(MergeSum)
}

// WithEventsOf gives a network those events of the one that it was made from which lie on its own edges. It reports false, and
// gives none, if they do not add up to it. So it is when the maxima of two opposite arcs have been added together.
func (n *Network) WithEventsOf(from *Network) (*Network, bool) {
	if n.events != nil || from.events == nil {
		return n, true
	}
	renumbered := MatchIDs(from.ids, n.ids)
	events := from.events.Filter(func(row int) bool {
		i, j := renumbered[from.events.Sources[row]], renumbered[from.events.Targets[row]]
		return i >= 0 && j >= 0 && n.Weight(int32(i), int32(j)) > 0
	})
	if len(n.ids) != len(from.ids) || n.directed != from.directed {
		events = events.moved(renumbered, n.directed)
	}
	for _, merge := range []Merge{events.Merge, MergeAny} {
		sum := n.AddUp(&Events{events.EventLog, events.Spans, merge})
		if sum.edges.equal(n.edges, 0) {
			return sum, true
		}
		if sum.edges.equal(n.edges, roundingOfSums) {
			return n.WithEvents(sum.events), true
		}
	}
	return n, false
}

// SharesEvent reports whether two networks with events have a pair of nodes in common, in either direction, at one time and in
// one layer.
func (n *Network) SharesEvent(other *Network) bool {
	if n.events.Len() > other.events.Len() {
		return other.SharesEvent(n)
	}
	held := map[occasion]bool{}
	for row := range n.events.Rows() {
		held[n.occasion(row)] = true
	}
	for row := range other.events.Rows() {
		if held[other.occasion(row)] {
			return true
		}
	}
	return false
}

type occasion struct {
	lower, higher string
	time          uint64
	layer         table.Value
}

func (n *Network) occasion(row int) occasion {
	source, target := n.Ends(n.events.EventLog, row)
	o := occasion{lower: min(source, target), higher: max(source, target), layer: n.events.Layer(row)}
	if n.events.Times != nil {
		o.time = OrderedBits(n.events.Times[row])
	}
	return o
}

// roundingOfSums is the relative difference that adding weights in another order may make.
const roundingOfSums = 1e-12

// AddsUp reports whether the events give the network's edges.
func (n *Network) AddsUp(events *Events) bool {
	return events.addUp(len(n.ids)).equal(n.edges, roundingOfSums)
}

func (a Adjacency) equal(b Adjacency, tolerance float64) bool {
	if !slices.Equal(a.Offsets, b.Offsets) || !slices.Equal(a.Neighbours, b.Neighbours) {
		return false
	}
	for k := range a.Neighbours {
		if math.Abs(a.Weight(k)-b.Weight(k)) > tolerance*b.Weight(k) {
			return false
		}
	}
	return true
}

// Ends returns the ends of a row of the network's log. With two modes, the source is the end in the first.
func (n *Network) Ends(log *EventLog, row int) (source, target string) {
	i, j := log.Sources[row], log.Targets[row]
	if n.TwoMode() && n.dyads.secondMode[i] {
		i, j = j, i
	}
	return n.ids[i], n.ids[j]
}
