package community

import (
	"math"
	"slices"

	"blockfit/analysis"
)

// A sweep visits each of a list of nodes once. These say how many sweeps to make at most.
const (
	oneSweep    = 1
	untilStable = math.MaxInt
)

// sweeps has a sweep visit all nodes in random order, and then again those that the moves may have unsettled, until none is
// left. This is the fast local moving of Traag, Waltman and van Eck (2019), with lists in place of their queue. A sweep
// returns the nodes that it moved.
func (s *searcher) sweeps(g *graph, labels []int32, most int, sweep func(nodes []int32) (moved []int32)) {
	order := s.randomOrder(g.nodes())
	nodes := order
	for left := most; len(nodes) > 0 && s.ctx.Err() == nil; left-- {
		moved := sweep(nodes)
		if left == 1 {
			return
		}
		nodes = s.unsettled(g, labels, moved, order)
	}
}

// randomOrder lists nodes 0 to n-1. In a large graph, short runs of consecutive nodes stay together so that their rows
// stream from memory.
func (s *searcher) randomOrder(n int) []int32 {
	run := int32(min(1+n/2048, 32))
	runs := singletons((n + int(run) - 1) / int(run))
	shuffle(runs, s.random)
	s.order = withCapacity(s.order, n)
	for _, r := range runs {
		for i := r * run; i < min((r+1)*run, int32(n)); i++ {
			s.order = append(s.order, i)
		}
	}
	return s.order
}

// unsettled lists the neighbours that the moved nodes have in other communities. If many moved it returns all nodes, as
// finding the few others would cost more than visiting them.
func (s *searcher) unsettled(g *graph, labels, moved, all []int32) []int32 {
	if many(moved, g) {
		return all
	}
	s.pending = withCapacity(s.pending, len(all)+1)
	nodes, listed, count := s.pending[:len(all)+1], s.listed, 0
	for batch := range slices.Chunk(moved, batchSize) {
		s.preloadRows(g, batch)
		for _, i := range batch {
			own := labels[i]
			// To avoid a branch it always writes the neighbour, and counts it only if it is new.
			for _, j := range g.neighbours(i) {
				outside, was := analysis.OneIf(labels[j] != own), analysis.OneIf(listed[j])
				nodes[count] = j
				listed[j] = outside|was != 0
				count += outside &^ was
			}
		}
	}
	if count > len(all)/16 { // enough to stream from memory, if they are put in order
		count = 0
		for _, i := range all {
			nodes[count] = i
			count += analysis.OneIf(listed[i])
		}
	}
	for _, i := range nodes[:count] {
		listed[i] = false
	}
	return nodes[:count]
}

func many(moved []int32, g *graph) bool { return len(moved) > g.nodes()/5 }

// visit calls move for each node, unless the search is cancelled, and returns those for which it reports a move.
func (s *searcher) visit(g *graph, labels, nodes []int32, move func(i int32) bool) (moved []int32) {
	moved = withCapacity(s.moved, len(nodes))
	for batch := range slices.Chunk(nodes, batchSize) {
		if s.ctx.Err() != nil {
			break
		}
		s.preloadRows(g, batch)
		s.preloadBlocks(g, labels, s.used, batch)
		for _, i := range batch {
			if move(i) {
				moved = append(moved, i)
			}
		}
	}
	s.moved = moved
	return moved
}

// Work on a node waits for memory several times in turn: for its row, for its neighbours' labels, and for their blocks. So
// where those do not fit in the cache, a batch of nodes first reads them in loops that do nothing else, and whose waits
// the processor can overlap. Go has no instruction to prefetch; the sums only keep the reads from being optimised away.
const (
	batchSize    = 64
	cachedLinks  = 1 << 18
	cachedBlocks = 1 << 16
)

func (s *searcher) preloadRows(g *graph, batch []int32) {
	if len(g.links) < cachedLinks {
		return
	}
	sum, last := int32(0), len(g.links)-1
	for _, i := range batch {
		from, to := min(g.offsets[i], last), min(g.offsets[i+1], last)
		sum += g.links[from] + g.links[(from+to)/2] + g.links[to] + int32(g.strength[i].out)
		if !g.unweighted {
			sum += int32(g.weights[from] + g.weights[to])
		}
	}
	s.preloaded += sum
}

func (s *searcher) preloadBlocks(g *graph, labels []int32, blocks int, batch []int32) {
	if blocks < cachedBlocks {
		return
	}
	sum := int32(0)
	for _, label := range s.labelsAround(g, labels, batch) {
		sum += int32(s.blocks[label].strength.out)
	}
	for _, i := range batch {
		sum += int32(s.blocks[labels[i]].strength.out)
	}
	s.preloaded += sum
}

// labelsAround lists the labels of each node's neighbours in turn. The list is valid until the next gather.
func (s *searcher) labelsAround(g *graph, labels, batch []int32) []int32 {
	found := s.found[:0]
	for _, i := range batch {
		row := g.neighbours(i)
		found = slices.Grow(found, len(row))[:len(found)+len(row)]
		project(found[len(found)-len(row):], row, labels)
	}
	s.found = found
	return found
}
