package sbm

import (
	"cmp"
	"math"
	"slices"
)

// A merge is two blocks and the delta of joining them, as mergeDelta gives it.
type merge struct {
	r, t       int32
	mode       int
	delta      float64
	treeSaving float64 // what it takes off the length of the tree
}

// exists reports whether a partner was found. The only block of a mode has none.
func (m merge) exists() bool { return !math.IsInf(m.delta, 1) }

// mergeRounds makes a round of merges. Large blocks can be judged without a sweep between the rounds, which would cost far more
// than they do. So for these it goes on, until half of them are gone, while a round gains three times what the last sweeps did.
// Where it gains less, the sweeps may be bringing a weak pattern out.
func (s *search) mergeRounds(sweepsGain float64) {
	half := max(s.blocks()/2, s.minBlocks)
	for more := true; more; {
		before := s.length
		more = s.mergeRound() && s.hasLargeBlocks() && s.blocks() > half && before-s.length > 3*sweepsGain && !s.stopped()
	}
}

// mergeRound makes the best merges, with each block in at most one. It removes up to a quarter of the blocks while
// merges shorten the description, and about a twentieth when they do not. It reports whether more than the least paid.
func (s *search) mergeRound() (more bool) {
	blocks := s.blocks()
	merges := s.likelyMerges()
	atMost := min(max(blocks/4, 1), blocks-s.minBlocks)
	atLeast := min(max(blocks/20, 1, (blocks-s.maxBlocks)/4), atMost)
	taken := make([]bool, s.capacity)
	done := 0
	for _, m := range merges {
		if done >= atLeast && m.delta > s.savingOf(m) {
			break
		}
		if !taken[m.r] && !taken[m.t] {
			taken[m.r], taken[m.t] = true, true
			s.absorb(m.r, m.t)
			s.unsettle(m.r)
			done++
			if done == atMost {
				break
			}
		}
	}
	if 2*s.blocks() < s.capacity { // closes the gaps in the matrix
		s.reload(0)
	}
	return done > atLeast
}

// unsettle forgets what was learnt about the nodes of a block that has changed.
func (s *search) unsettle(r int32) {
	for _, v := range s.members[r] {
		s.margin[v], s.futile[v] = 0, 0
	}
}

// likelyMerges returns the best partner that was found for each block, the best pair first.
func (s *search) likelyMerges() []merge {
	merges := make([]merge, 0, s.blocks())
	for _, r := range s.used {
		if s.stopped() {
			break
		}
		if m := s.bestPartner(r, noBlock); m.exists() {
			merges = append(merges, m)
		}
	}
	handicap := [2]float64{0, s.saving(0) - s.saving(1)} // a block fewer saves more in one mode than in the other
	slices.SortStableFunc(merges, func(a, b merge) int {
		return cmp.Compare(a.delta+handicap[a.mode]-a.treeSaving, b.delta+handicap[b.mode]-b.treeSaving)
	})
	return merges
}

const noBlock = -1

// bestPartner looks for the block, other than excluded, that is best joined to r.
func (s *search) bestPartner(r, excluded int32) merge {
	s.beginCandidates(r)
	if excluded != noBlock {
		s.lastProposed[excluded] = s.visits
	}
	const tries = 8
	if s.blocksIn[s.wantedMode] <= 2*tries {
		for _, t := range s.used {
			s.addCandidate(t)
		}
	} else {
		if s.Scored() && !s.TwoMode() {
			others := slices.DeleteFunc(slices.Clone(s.used), func(t int32) bool { return t == r })
			s.addCandidate(highestScoring(others, s.scoreRow(0, r)))
		}
		var nodes [tries]int32
		for k := range nodes {
			nodes[k] = s.members[r][s.random.Int32N(s.size(r))]
		}
		for k, similar := range s.drawSimilar(nodes[:], 1) {
			u, _ := s.RandomNeighbour(nodes[k], s.random.Uint32())
			s.addCandidate(s.label[u])
			s.addCandidate(s.label[similar])
		}
		for len(s.candidates) < 3 {
			s.addCandidate(s.used[s.random.IntN(s.blocks())])
		}
	}
	best := merge{delta: math.Inf(1)}
	s.beginMerge(r)
	for _, t := range s.candidates {
		if delta := s.mergeDelta(r, t, best.delta); delta < best.delta {
			best = merge{r: r, t: t, mode: s.wantedMode, delta: delta}
		}
	}
	if best.exists() {
		best.treeSaving = s.treeSaving(r, best.t)
	}
	return best
}

// savingOf returns what a merge takes off the cost of the number of blocks, and off the tree. It pays if that is above its delta.
func (s *state) savingOf(m merge) float64 { return s.saving(m.mode) + m.treeSaving }

// beginMerge lists the blocks to which r has edges, so that the delta of a merge with any block costs one pass over them.
func (s *state) beginMerge(r int32) {
	for i := range s.counts {
		adjacent := s.counts[i].adjacent[:0]
		for t, edges := range s.row(i, r) {
			if edges > 0 {
				adjacent = append(adjacent, int32(t))
			}
		}
		s.counts[i].adjacent = adjacent
	}
}

// mergeDelta returns the delta of joining block t to the r of beginMerge, apart from what that saves; see savingOf.
// When that is above limit, it may return a lower bound that is above limit too.
func (s *state) mergeDelta(r, t int32, limit float64) float64 {
	table := s.Factorials
	pooling := func(a, b int32) float64 { return table.Of(a+b) - table.Of(a) - table.Of(b) }
	var ends [2]int32
	gain := 0.0
	inside := s.row(0, r)[r] + s.row(0, t)[t]
	for i := range s.counts {
		a, b := s.row(i, r), s.row(i, t)
		shared := 0.0
		for _, u := range s.counts[i].adjacent {
			if b[u] > 0 {
				shared += pooling(a[u], b[u])
			}
		}
		gain += shared - pooling(a[r], b[r]) - pooling(a[t], b[t]) - table.Of(a[t])
		inside += a[t]
		ends[i] = s.counts[i].ends[t]
	}
	gain += s.WithinGain(inside) - s.WithinGain(s.row(0, r)[r]) - s.WithinGain(s.row(0, t)[t])
	if s.Scored() {
		gain += s.weightsGainOfMerge(r, t)
	}
	delta := s.blockCost(r, s.size(t), ends) - s.blockCosts[r] - s.blockCosts[t] - gain
	if s.unobserved != nil {
		delta += s.unobservedDelta(s.shiftOfBlock(t, r))
	}
	if !s.corrected {
		return delta
	}
	// Pooling two histograms gains most when all their nodes have one degree.
	if bound := delta - float64(len(s.Sides))*pooling(s.size(r), s.size(t)); bound > limit {
		return bound
	}
	for i := range s.counts {
		delta -= table.Pooling(s.histogram(i, r), s.histogram(i, t))
	}
	return delta
}

// absorb empties block t into block r by adding up their counts, without a pass over their edges.
func (s *state) absorb(r, t int32) {
	s.beginMerge(r)
	s.length += s.mergeDelta(r, t, math.Inf(1)) + s.costWithMore(s.blockMode(r), -1) - s.costOfCount(s.blocksIn)
	if s.tree != nil {
		s.length += s.liftBlock(t, r)
		s.tree.Place(s.groupOf[r], 0)
	}
	if s.Scored() {
		s.absorbScores(r, t)
	}
	if s.unobserved != nil {
		s.unobserved.apply(s.shiftOfBlock(t, r))
		s.unobserved.listed.absorb(r, t)
	}
	for i := range s.counts {
		for u, edges := range s.row(i, t) {
			if edges > 0 {
				s.addEdges(i, t, int32(u), -edges)
				if int32(u) == t {
					u = int(r)
				}
				s.addEdges(i, r, int32(u), edges)
			}
		}
		ends := s.counts[i].ends
		ends[r] += ends[t]
		ends[t] = 0
		if s.corrected {
			pooled := s.histogram(i, r)
			for class, nodes := range s.histogram(i, t) {
				pooled[class] += nodes
			}
			clear(s.histogram(i, t))
		}
	}
	for s.size(t) > 0 {
		s.relabel(s.members[t][s.size(t)-1], r)
	}
	s.blockCosts[r] = s.blockCost(r, 0, [2]int32{})
	s.blockCosts[t] = 0
}
