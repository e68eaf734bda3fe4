package community

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"blockfit/analysis"
)

// A searcher holds the random source and the scratch space of one thread of a search. Its methods
// return early, with a valid partition, once the context is done.
type searcher struct {
	ctx      context.Context
	random   *rand.Rand
	blocks   []block
	touched  []int32   // the blocks whose weight is not zero
	expected []float64 // by block, under a null model that is a matrix
	used     int       // no block from this one on has a node
	vacant   int       // where the search for an empty block goes on

	order, pending, moved []int32 // storage for the lists of sweeps
	found                 []int32 // storage for the labels of neighbours
	listed                []bool  // all false between calls
	preloaded             int32   // a sum that nothing reads; see [searcher.preloadRows]

	levels []*graph  // storage for successive aggregate graphs
	cores  graph     // storage for the graph of core groups, which an ensemble shares
	basis  []float64 // storage for Lanczos vectors
}

// A block holds the totals of one community. It is narrow, since the time of a search of a large graph depends on how many
// blocks the cache holds.
type block struct {
	strength strength // zero if it has no node
	weight   float64  // of the links to it from the node that is being moved
}

func newSearcher(ctx context.Context, random *rand.Rand, nodes int) *searcher {
	return &searcher{
		ctx: ctx, random: random, blocks: make([]block, nodes), touched: make([]int32, 0, nodes+1), listed: make([]bool, nodes),
	}
}

// level returns the storage for the aggregate graph at a depth.
func (s *searcher) level(depth int) *graph {
	if depth == len(s.levels) {
		s.levels = append(s.levels, new(graph))
	}
	return s.levels[depth]
}

// withCapacity returns an empty slice with space for n items, which is old if that has enough. Unlike
// slices.Grow it does not write to new memory, so space that is never used costs nothing.
func withCapacity[T any](old []T, n int) []T {
	if cap(old) < n {
		return make([]T, 0, n)
	}
	return old[:0]
}

// sumBlocks sets the strength of each block.
func (s *searcher) sumBlocks(g *graph, labels []int32) {
	clear(s.blocks[:s.used])
	s.used = int(slices.Max(labels)) + 1
	for i, label := range labels {
		b := &s.blocks[label]
		b.strength = b.strength.plus(g.strength[i])
	}
}

// move takes a node to another block.
func (s *searcher) move(g *graph, labels []int32, i, to int32) {
	source, target := &s.blocks[labels[i]], &s.blocks[to]
	source.strength = source.strength.minus(g.strength[i])
	target.strength = target.strength.plus(g.strength[i])
	labels[i] = to
	s.used = max(s.used, int(to)+1)
}

// emptyBlock finds a block without nodes, which there is unless each of g's nodes is alone.
func (s *searcher) emptyBlock(g *graph) int32 {
	for {
		s.vacant = (s.vacant + 1) % g.nodes()
		if s.blocks[s.vacant].strength == (strength{}) {
			return int32(s.vacant)
		}
	}
}

// gather adds a node's links to the weights of the blocks that they lead to. The caller sets those
// weights back to zero and empties s.touched.
func (s *searcher) gather(g *graph, i int32, labels []int32) {
	neighbours, weights := g.row(i)
	s.found = analysis.Resized(s.found, len(neighbours))
	project(s.found, neighbours, labels)
	s.add(s.found, weights)
}

// add is the second half of gather, given the block of each link.
func (s *searcher) add(labels []int32, weights []float32) {
	blocks := s.blocks
	touched := s.touched[:cap(s.touched)]
	count := len(s.touched)
	weights = weights[:len(labels)] // spares a check of bounds
	for k, label := range labels {
		b := &blocks[label]
		touched[count] = label
		count += analysis.OneIf(math.Float64bits(b.weight) == 0)
		b.weight += float64(weights[k])
	}
	s.touched = s.touched[:count]
}

// subtractExpected subtracts a node's expected weights from the gathered blocks. It first adds block own to those, if it is
// not among them.
func (s *searcher) subtractExpected(expected []float64, labels []int32, own int32) {
	if s.blocks[own].weight == 0 {
		s.touched = append(s.touched, own)
	}
	s.expected = withCapacity(s.expected, len(labels))
	sums := s.expected[:len(labels)]
	clear(sums)
	for j, e := range expected {
		sums[labels[j]] += e
	}
	for _, label := range s.touched {
		s.blocks[label].weight -= sums[label]
	}
}
