package sbm

import (
	"context"
	"math"
	"math/rand/v2"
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

	best snapshot // the shortest allowed partition so far

	margin []float32 // by node: the least delta of any move at its last visit
	gumbel *[256]float64

	candidates   []int32
	wantedMode   int   // of the candidates
	lastProposed []int // by block: the last visit at which it was a candidate
	visits       int

	queue   []int32 // the nodes that relax has yet to visit
	queued  []bool
	journal []step // the moves of the trial under way, if any
	onTrial bool
}

// A step records a move, so that it can be undone.
type step struct{ node, from int32 }

func newSearch(ctx context.Context, g *description.Graph, corrected bool, fewest, most int, random *rand.Rand) *search {
	return &search{
		state: newState(g, corrected), ctx: ctx, random: random, minBlocks: fewest, maxBlocks: most,
		tolerance: g.Rounding(), best: noSnapshot(),
		lastProposed: make([]int, min(2*g.Nodes, MaxBlocks)+8),
		margin:       make([]float32, g.Nodes), gumbel: gumbel(), queued: make([]bool, g.Nodes),
	}
}

func (s *search) stopped() bool { return s.ctx.Err() != nil }

// sweep visits every node once.
func (s *search) sweep(temperature float64) { s.sweepBelow(float32(math.Inf(1)), temperature) }

// sweepUncertain skips most of the nodes for which every move, at their last visit, would have cost over 10 nats.
func (s *search) sweepUncertain(temperature float64) {
	const firm = 10 // nats
	s.sweepBelow(firm, temperature)
}

// sweepBelow visits the nodes whose margin is below a limit, and one in eight of the rest.
func (s *search) sweepBelow(limit float32, temperature float64) {
	turn := s.random.Int32N(8)
	for v := range int32(s.Nodes) {
		if v%1024 == 0 && s.stopped() {
			return
		}
		if s.margin[v] <= limit || v%8 == turn {
			s.visit(v, temperature)
		}
	}
	analysis.ProgressOf(s.ctx).Add(1)
}

// visit moves v to the best of a few candidate blocks if that shortens the description. Above temperature 0 it draws
// among them with weights exp(-delta/temperature), by the Gumbel-max trick: add Gumbel noise to each, and take the best.
func (s *search) visit(v int32, temperature float64) (moved bool) {
	if s.size(s.label[v]) == 1 && s.blocks() <= s.minBlocks {
		return false
	}
	var pending pendingMove
	s.beginMove(v, &pending)
	s.propose(&pending)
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

// propose lists the candidate blocks for a move. Some are the blocks of the node's neighbours, which finds communities.
// Others have edges to the same blocks as the node has, which finds every other pattern.
func (s *search) propose(pending *pendingMove) {
	s.beginCandidates(pending.from)
	if s.blocksIn[s.wantedMode] <= 4 {
		for _, r := range s.used {
			s.addCandidate(r)
		}
		return
	}
	if s.TwoMode() { // its neighbours' blocks are closed to it
		for range 3 {
			s.addCandidate(s.similarBlock(pending.node))
		}
		return
	}
	for i := range s.counts {
		c := &s.counts[i]
		if len(c.neighbourBlocks) <= 2 {
			for _, t := range c.neighbourBlocks {
				s.addCandidate(t)
			}
			continue
		}
		heaviest := c.neighbourBlocks[0]
		for _, t := range c.neighbourBlocks[1:] {
			if c.toBlock[t] > c.toBlock[heaviest] {
				heaviest = t
			}
		}
		s.addCandidate(heaviest)
		if s.Scored() {
			s.addCandidate(highestScoring(c.neighbourBlocks, c.scoreToBlock))
		}
		u, _ := s.RandomNeighbour(pending.node, s.random.Uint32())
		s.addCandidate(s.label[u])
	}
	s.addCandidate(s.similarBlock(pending.node))
	if 2*s.counts[0].toBlock[pending.from] <= pending.ends[0] { // most edges leave its block, so try a second similar block
		s.addCandidate(s.similarBlock(pending.node))
	}
}

// beginCandidates starts a list of other blocks that the nodes of block r may join.
func (s *search) beginCandidates(r int32) {
	s.visits++
	s.candidates = s.candidates[:0]
	s.lastProposed[r] = s.visits
	if s.TwoMode() {
		s.wantedMode = s.blockMode(r)
	}
}

func (s *search) addCandidate(r int32) {
	if s.lastProposed[r] != s.visits && (!s.TwoMode() || s.blockMode(r) == s.wantedMode) {
		s.lastProposed[r] = s.visits
		s.candidates = append(s.candidates, r)
	}
}

// similarBlock draws a block whose edges go where those of v do, much as Peixoto (2014) proposes moves. It steps to a
// neighbour, and then back along an edge of that neighbour or of another member of its block. One time in 16 it draws
// any block.
func (s *search) similarBlock(v int32) int32 {
	first, second := s.random.Uint64(), s.random.Uint64()
	u, back := s.RandomNeighbour(v, uint32(first>>32))
	if first&1 == 0 {
		members := s.members[s.label[u]]
		u = members[description.Scale(uint32(first), len(members))]
	}
	row := s.Sides[back].Row(int(u))
	if len(row) == 0 || second&15 == 0 {
		return s.used[description.Scale(uint32(second>>32), s.blocks())]
	}
	return s.label[row[description.Scale(uint32(second>>32), len(row))]]
}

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
	rounds := 3
	s.queue = s.queue[:0]
	for _, v := range nodes {
		s.enqueue(v)
	}
	for round := 1; len(s.queue) > 0; round++ {
		waiting := len(s.queue)
		for k, v := range s.queue[:waiting] {
			s.queued[v] = false
			if k%1024 == 0 && s.stopped() {
				rounds = 0
			}
			if round <= rounds && s.visit(v, 0) && round < rounds {
				s.enqueueNeighbours(v)
			}
		}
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
