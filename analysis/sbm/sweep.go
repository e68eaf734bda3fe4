package sbm

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"blockfit/analysis"
	"blockfit/analysis/sbm/internal/description"
)

// A search shortens the description length of a state. Once its context ends, every method returns
// soon, leaving a valid partition.
type search struct {
	*state
	ctx                  context.Context
	random               *rand.Rand
	minBlocks, maxBlocks int     // bounds on the number of blocks
	tolerance            float64 // changes smaller than this are rounding

	work, forecast int // the visits of nodes since begin, and how many are expected in all

	given []int32  // by node: its number in the graph that the search was given; see renumber
	best  snapshot // the shortest allowed partition so far

	margin []float32 // by node: the least delta of any move at its last visit
	futile []uint8   // by node: a bit for each splitRule by which a split of its block was futile
	gumbel *[256]float64

	candidates   []int32
	wantedMode   int   // of the candidates
	lastProposed []int // by block: the last visit at which it was a candidate
	visits       int
	walks        []walk  // scratch of drawSimilar
	similar      []int32 // its result
	preloaded    int32   // a sum that nothing reads; see preloadLabels

	queue       []int32 // the nodes that a sweep or relax has yet to visit
	queued      []bool
	journal     []step // the moves of the trial under way, if any
	onTrial     bool
	beforeTrial float64 // the length
}

// A step records a move, so that it can be undone.
type step struct{ node, from int32 }

func newSearch(ctx context.Context, g *description.Graph, corrected bool, fewest, most int, random *rand.Rand) *search {
	given := make([]int32, g.Nodes)
	for v := range given {
		given[v] = int32(v)
	}
	return &search{
		state: newState(g, corrected), ctx: ctx, random: random, minBlocks: fewest, maxBlocks: most,
		tolerance: g.Rounding(), best: noSnapshot(), given: given,
		lastProposed: make([]int, min(2*g.Nodes, MaxBlocks)+8),
		margin:       make([]float32, g.Nodes), gumbel: gumbel(), queued: make([]bool, g.Nodes),
		futile: make([]uint8, g.Nodes),
	}
}

// begin starts a stretch of work, which reports its progress to a context.
func (s *search) begin(ctx context.Context) {
	const usualSweeps = 60
	s.ctx, s.work, s.forecast = ctx, 0, usualSweeps*s.Nodes
	analysis.ProgressOf(ctx).Begin("", s.forecast)
}

// countWork reports some visits. A search that outlasts its forecast is taken to have a sixth of its work left.
func (s *search) countWork(visits int) {
	s.work += visits
	progress := analysis.ProgressOf(s.ctx)
	progress.Add(visits)
	progress.Expect(max(s.forecast-s.work, s.work/5))
}

func (s *search) stopped() bool { return s.ctx.Err() != nil }

// sweep visits every node once.
func (s *search) sweep(temperature float64) { s.sweepBelow(float32(math.Inf(1)), temperature) }

// largeBlock is the number of nodes from which a block's counts are steady: a few moves hardly change what its nodes prefer,
// and luck plays little part in how it splits. The search then need not look twice at what it has found to be clear.
const largeBlock = 250

func (s *search) hasLargeBlocks() bool { return s.Nodes >= largeBlock*s.blocks() }

// A node is firm if every move, at its last visit, would have cost over so many nats.
const firm = 10

// sweepUncertain skips most of the firm nodes.
func (s *search) sweepUncertain(temperature float64) { s.sweepBelow(firm, temperature) }

// sweepAgain visits every node, except that among large blocks it skips most of those that are twice as firm.
func (s *search) sweepAgain(temperature float64) {
	if s.hasLargeBlocks() {
		s.sweepBelow(2*firm, temperature)
	} else {
		s.sweep(temperature)
	}
}

// sweepBelow visits the nodes whose margin is below a limit, and one in eight of the rest. Among large blocks, that is one in
// 32 of those above twice the limit. Isolates are all alike, and mostly move by merges. So where they far outnumber the edges,
// it visits only one in 32 of them too.
func (s *search) sweepBelow(limit float32, temperature float64) {
	turn, large := s.random.Int32N(32), s.hasLargeBlocks()
	fewEdges := s.Nodes > max(4*s.Edges, 4*largeBlock)
	s.queue = s.queue[:0]
	for v, margin := range s.margin {
		if fewEdges && int32(v)%32 != turn && s.Degree(int32(v)) == 0 {
			continue
		}
		inTurn := int32(v)%8 == turn%8 && (!large || margin <= 2*limit || int32(v)%32 == turn)
		if margin <= limit || inTurn {
			s.queue = append(s.queue, int32(v))
		}
	}
	s.visitAll(s.queue, temperature, func(int32, bool) {})
}

// batchSize is the number of nodes whose waits for memory are overlapped.
const batchSize = 64

// visitAll visits some nodes in order, and says after each whether it moved.
func (s *search) visitAll(nodes []int32, temperature float64, after func(v int32, moved bool)) {
	defer s.countWork(len(nodes))
	for batch := range slices.Chunk(nodes, batchSize) {
		if s.stopped() {
			return
		}
		each := 1 + len(s.ModeSizes)
		if max(s.blocksIn[0], s.blocksIn[1]) <= fewBlocks { // a visit opens no block
			each = 0
		}
		similar := s.drawSimilar(batch, each)
		s.preloadLabels(batch, similar)
		for k, v := range batch {
			after(v, s.visit(v, similar[k*each:][:each], temperature))
		}
	}
}

// preloadLabels reads the labels that some visits will need, if they are too many for the cache. A loop that does nothing else
// lets the processor overlap its waits for memory.
func (s *search) preloadLabels(nodes, similar []int32) {
	const fitsInCache = 1 << 17
	if s.Nodes <= fitsInCache {
		return
	}
	sum, label := int32(0), s.label
	for _, u := range similar {
		sum += label[u]
	}
	for i := range s.Sides {
		side := &s.Sides[i]
		for _, v := range nodes {
			for _, u := range side.Row(int(v)) {
				sum += label[u]
			}
		}
	}
	s.preloaded += sum
}

// visit moves v to the best of a few candidate blocks if that shortens the description. Above temperature 0 it draws
// among them with weights exp(-delta/temperature), by the Gumbel-max trick: add Gumbel noise to each, and take the best.
func (s *search) visit(v int32, similar []int32, temperature float64) (moved bool) {
	if s.size(s.label[v]) == 1 && s.blocks() <= s.minBlocks {
		return false
	}
	var pending pendingMove
	s.beginMove(v, &pending)
	s.propose(&pending, similar)
	bits := s.random.Uint64()
	noise := func() float64 {
		bits = bits>>7 | bits<<57
		return temperature * s.gumbel[uint8(bits)]
	}
	best := pending.from
	bestDelta := 0.0
	least := -s.tolerance - noise()
	margin := 4 * float64(s.Degree(v)) // roughly the delta of a move to a block that holds none of its neighbours
	for _, to := range s.candidates {
		perturbation := noise()
		delta := s.moveDelta(&pending, to, least+perturbation)
		margin = min(margin, delta)
		if delta-perturbation < least {
			best = to
			bestDelta = delta
			least = delta - perturbation
		}
	}
	s.margin[v] = float32(margin)
	if best == pending.from {
		s.cancelMove(&pending)
		return false
	}
	s.commit(&pending, best, bestDelta)
	return true
}

// gumbel holds evenly spaced quantiles of the standard Gumbel distribution.
var gumbel = sync.OnceValue(func() *[256]float64 {
	var quantiles [256]float64
	for i := range quantiles {
		quantiles[i] = -math.Log(-math.Log((float64(i) + 0.5) / 256))
	}
	return &quantiles
})

func (s *search) commit(pending *pendingMove, to int32, delta float64) {
	if s.onTrial {
		s.journal = append(s.journal, step{pending.node, pending.from})
	}
	s.applyMove(pending, to, delta)
}

// move puts v in a block, whatever that does to the length.
func (s *search) move(v, to int32) {
	if s.label[v] != to {
		var pending pendingMove
		s.beginMove(v, &pending)
		s.commit(&pending, to, s.moveDelta(&pending, to, math.Inf(1)))
	}
}

// relax visits the given nodes, then the neighbours of those that moved, and so on for a few rounds.
func (s *search) relax(nodes []int32) {
	const rounds = 3
	s.queue = s.queue[:0]
	for _, v := range nodes {
		s.enqueue(v)
	}
	for round := 1; round <= rounds; round++ {
		waiting := len(s.queue)
		s.visitAll(s.queue[:waiting], 0, func(v int32, moved bool) {
			s.queued[v] = false
			if moved && round < rounds {
				s.enqueueNeighbours(v)
			}
		})
		s.queue = append(s.queue[:0], s.queue[waiting:]...)
	}
}

func (s *search) enqueueNeighbours(v int32) {
	for i := range s.Sides {
		for _, u := range s.Sides[i].Row(int(v)) {
			// A node of high degree seldom changes its best block because one neighbour moved.
			if s.label[u] != s.label[v] && s.Degree(u) <= 16 {
				s.enqueue(u)
			}
		}
	}
}

func (s *search) enqueue(v int32) {
	if !s.queued[v] {
		s.queued[v] = true
		s.queue = append(s.queue, v)
	}
}
