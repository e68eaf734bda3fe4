package centrality

import (
	"slices"

	"blockfit/analysis"
	"blockfit/analysis/network"
)

// A pathSearch finds the shortest paths from one source at a time, for the algorithm of Brandes, J. Math. Sociol. 25, 163
// (2001), doi:10.1080/0022250X.2001.9990249. Every edge has length 1. Its rows of neighbours need not be sorted.
type pathSearch struct {
	depth, queue []int32
	sigma        []float64 // the number of shortest paths from the source to each node
	flow         []float64 // (worth + delta) / sigma for each node, where delta is Brandes's dependency
	hops         []hop
}

// A hop follows an entry of the rows, from the node whose row it is in.
type hop struct{ from, entry int32 }

// prepare makes room for a graph.
func (s *pathSearch) prepare(rows network.Adjacency) {
	nodes := len(rows.Offsets) - 1
	s.depth, s.queue = analysis.Resized(s.depth, nodes), analysis.Resized(s.queue, nodes+1)
	s.sigma, s.flow = analysis.Resized(s.sigma, nodes), analysis.Resized(s.flow, nodes)
	s.hops = analysis.Resized(s.hops, len(rows.Neighbours)+1)
}

// explore searches breadth first and sets depth and sigma. It returns the nodes that it reached and the hops that lie on
// shortest paths, both nearest first. To avoid branches it always writes a node and a hop to their lists, and advances each
// list only if the entry belongs there.
func (s *pathSearch) explore(rows network.Adjacency, source int32) (reached []int32, shortest []hop) {
	depth, queue, hops := s.depth, s.queue, s.hops
	for i := range depth {
		depth[i] = int32(len(depth))
	}
	depth[source] = 0
	queue[0] = source
	queued, found := 1, 0
	// Once every node is found, no shortest path goes on from the furthest.
	for head, next := 0, int32(1); head < queued && (queued < len(depth) || next <= depth[queue[queued-1]]); next++ {
		level := queue[head:queued]
		head = queued
		if len(level) > len(depth)/16 {
			s.sortLevel(level)
		}
		for _, i := range level {
			first := int32(rows.Offsets[i])
			for k, j := range rows.Row(int(i)) {
				was := depth[j]
				depth[j] = min(was, next)
				queue[queued] = j
				hops[found] = hop{i, first + int32(k)}
				queued += analysis.OneIf(was > next)
				found += analysis.OneIf(was >= next)
			}
		}
	}
	sigma := s.sigma
	clear(sigma)
	sigma[source] = 1
	for _, h := range hops[:found] {
		sigma[rows.Neighbours[h.entry]] += sigma[h.from]
	}
	return queue[:queued], hops[:found]
}

// sortLevel puts all the nodes of one depth in ascending order, so that their rows stream from memory.
func (s *pathSearch) sortLevel(level []int32) {
	own := s.depth[level[0]]
	for i, count := int32(0), 0; count < len(level); i++ {
		level[count] = i
		count += analysis.OneIf(s.depth[i] == own)
	}
}

// flowBack takes a flow that holds, for each node, what a path to it is worth over sigma. From the furthest inwards, a hop
// from v to w then carries sigma_v flow_w, and delta_v is the sum over the hops from v.
func (s *pathSearch) flowBack(rows network.Adjacency, shortest []hop) {
	flow := s.flow
	for _, h := range slices.Backward(shortest) {
		flow[h.from] += flow[rows.Neighbours[h.entry]]
	}
}

// shardsFor is how many tasks share the sources of a graph. It depends on the graph alone, so the cores change no sum.
func shardsFor(nodes int) int { return max(1, min(2*(nodes/48), 8)) }
