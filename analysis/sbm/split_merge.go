package sbm

import (
	"math"
	"slices"
)

// try makes a trial: it runs a series of moves, and undoes them unless they leave an allowed and shorter partition.
func (s *search) try(moves func()) {
	before := s.length
	s.beforeTrial = before
	s.journal = s.journal[:0]
	s.onTrial = true
	moves()
	s.onTrial = false
	s.countWork(len(s.journal))
	if s.allowed() && s.length < before-100*s.tolerance {
		return
	}
	for _, step := range s.journal { // a node's first step says where it came from
		if !s.queued[step.node] && s.label[step.node] != step.from && !s.stopped() {
			var pending pendingMove
			s.beginMove(step.node, &pending)
			s.applyMove(&pending, step.from, 0)
		}
		s.queued[step.node] = true
	}
	for _, step := range s.journal {
		s.queued[step.node] = false
	}
	s.length = before
}

// A splitRule is a way to start splitting a block in two.
type splitRule int

const (
	splitByGrowth           splitRule = iota // take a connected part, which suits a community
	splitBySharedNeighbours                  // take nodes with neighbours in common, which suits a shared role
	splitByDegree                            // take the nodes of highest degree, which suits a core
	splitRules                               // the number of rules
)

// split moves part of block r to an empty slot, and then moves nodes between the two while that helps.
// It returns the nodes of both.
func (s *search) split(r int32, rule splitRule) (nodes []int32, part int32) {
	nodes = slices.Clone(s.members[r])
	part = s.unused[len(s.unused)-1]
	s.random.Shuffle(len(nodes), func(i, j int) { nodes[i], nodes[j] = nodes[j], nodes[i] })
	want := max(1, int32(float64(len(nodes))*(0.2+0.3*s.random.Float64())))
	switch rule {
	case splitByDegree:
		s.sortByDegree(nodes)
		for _, v := range nodes[:want] {
			s.move(v, part)
			if s.stopped() {
				break
			}
		}
	default:
		s.grow(nodes, part, want, rule == splitBySharedNeighbours || s.TwoMode())
	}
	s.exchange(nodes, r, part)
	return nodes, part
}

// sortByDegree puts the nodes of highest degree first. With direction, it may instead put first those that send
// most or receive most.
func (s *search) sortByDegree(nodes []int32) {
	mixes := [][2]int{{1, 1}, {1, -1}, {1, 0}, {0, 1}} // of out- and in-degree
	mix := mixes[0]
	if s.Directed {
		mix = mixes[s.random.IntN(len(mixes))]
	}
	out := s.Sides[0].Degree
	in := s.Sides[s.Mirror(0)].Degree
	slices.SortStableFunc(nodes, func(u, v int32) int { return mix[0]*int(out[v]-out[u]) + mix[1]*int(in[v]-in[u]) })
}

// grow moves nodes of one block to part until it has want of them. It spreads breadth first from the first of the
// nodes, by steps of one edge or of two.
func (s *search) grow(nodes []int32, part, want int32, twoSteps bool) {
	r := s.label[nodes[0]]
	take := func(u int32) {
		if s.label[u] == r && s.size(part) < want {
			s.move(u, part)
		}
	}
	for next, unused := int32(0), nodes; s.size(part) < want && !s.stopped(); next++ {
		for next == s.size(part) {
			take(unused[0])
			unused = unused[1:]
		}
		v := s.members[part][next]
		for i := range s.Sides {
			for _, u := range s.Sides[i].Row(int(v)) {
				if !twoSteps {
					take(u)
					continue
				}
				back := s.Sides[s.Mirror(i)].Row(int(u))
				for range 2 {
					take(back[s.random.IntN(len(back))])
				}
			}
		}
	}
}

// exchange moves nodes between blocks a and b, emptying neither, until a pass over them gains little. Each pass gains
// a fraction of the one before, so among many nodes it also stops if two more like the last would not save the trial.
func (s *search) exchange(nodes []int32, a, b int32) {
	const slack = 100 // nats that the rest of a trial may make up
	var pending pendingMove
	for range 6 {
		before := s.length
		for k, v := range nodes {
			if k%batchSize == 0 {
				if s.stopped() {
					return
				}
				s.preloadLabels(nodes[k:min(k+batchSize, len(nodes))], nil)
			}
			if s.size(s.label[v]) == 1 {
				continue
			}
			s.beginMove(v, &pending)
			to := a + b - pending.from
			if delta := s.moveDelta(&pending, to, 0); delta < -s.tolerance {
				s.commit(&pending, to, delta)
			} else {
				s.cancelMove(&pending)
			}
		}
		s.countWork(len(nodes) / 2)
		gain := before - s.length
		hopeless := s.onTrial && len(nodes) >= largeBlock && s.length-s.beforeTrial > 2*gain+slack
		if gain < 1+0.002*float64(len(nodes)) || hopeless {
			return
		}
	}
}

// join merges two blocks by single moves, so that a trial can undo it.
func (s *search) join(r, t int32) {
	if s.size(t) > s.size(r) {
		r, t = t, r
	}
	for s.size(t) > 0 && !s.stopped() {
		s.move(s.members[t][s.size(t)-1], r)
	}
}

// canSplit reports whether block r has two nodes and there is a slot for the second.
func (s *search) canSplit(r int32) bool { return s.size(r) > 1 && len(s.unused) > 0 && !s.stopped() }

// slotBeside returns the empty slot that is next to be used, and puts it in the group of block r.
func (s *search) slotBeside(r int32) int32 {
	slot := s.unused[len(s.unused)-1]
	if s.tree != nil {
		s.groupOf[slot] = s.groupOf[r]
	}
	return slot
}

// trySplit splits block r. If one of the halves is better joined to a third block, it goes there.
func (s *search) trySplit(r int32, rule splitRule) {
	if !s.canSplit(r) || s.wasFutile(r, rule) {
		return
	}
	s.try(func() {
		before := s.length
		s.slotBeside(r)
		nodes, part := s.split(r, rule)
		saving := s.saving(s.Mode(nodes[0])) + s.treeSaving(r, part)
		best := merge{delta: math.Inf(1)}
		for _, half := range []int32{r, part} {
			if m := s.bestPartner(half, r+part-half); m.delta < best.delta {
				best = m
			}
		}
		if s.TwoMode() && s.blocks() > s.maxBlocks { // the block too many may go from either mode
			m := s.bestPartner(s.used[s.random.IntN(s.blocks())], noBlock)
			if m.mode != s.Mode(nodes[0]) && m.delta-s.savingOf(m) < best.delta-s.savingOf(best) {
				best = m
			}
		}
		if best.delta < s.savingOf(best) || s.blocks() > s.maxBlocks && best.exists() {
			s.join(best.r, best.t)
		}
		if s.length-before < saving {
			s.relax(nodes)
		}
		if len(nodes) >= 2*largeBlock && s.length-before > 0.95*saving {
			for _, v := range nodes {
				s.futile[v] |= 1 << rule
			}
		}
	})
}

// wasFutile reports whether nine in ten of a block's nodes were in a futile split by this rule. A split is futile if its block is
// so large that luck plays little part, and it would hardly have paid even if blocks were free.
func (s *search) wasFutile(r int32, rule splitRule) bool {
	tried := int32(0)
	for _, v := range s.members[r] {
		tried += int32(s.futile[v] >> rule & 1)
	}
	return s.size(r) >= 2*largeBlock && tried > s.size(r)-s.size(r)/10 && s.blocks() < s.maxBlocks
}

// tryResplit joins block r to its best partner and splits the two anew.
func (s *search) tryResplit(r int32, rule splitRule) {
	if s.size(r) == 0 || s.blocks() < 2 || s.stopped() {
		return
	}
	m := s.bestPartner(r, noBlock)
	if !m.exists() || s.areDistinct(m) {
		return
	}
	s.try(func() {
		v := s.members[r][0]
		s.join(m.r, m.t)
		if s.canSplit(s.label[v]) {
			nodes, _ := s.split(s.label[v], rule)
			s.relax(nodes)
		}
	})
}

// areDistinct reports whether two large blocks differ so clearly that a new split of them would only find them again.
func (s *search) areDistinct(m merge) bool {
	nodes := s.size(m.r) + s.size(m.t)
	return nodes >= 2*largeBlock && m.delta > max(float64(nodes), 8*s.savingOf(m))
}

// tryMerge joins block r to its best partner, and lets their nodes go where they then fit best.
func (s *search) tryMerge(r int32) {
	if s.size(r) == 0 || s.blocks() <= s.minBlocks || s.stopped() {
		return
	}
	m := s.bestPartner(r, noBlock)
	if m.delta > 2*s.savingOf(m) {
		return
	}
	s.try(func() {
		v := s.members[r][0]
		s.join(m.r, m.t)
		s.relax(s.members[s.label[v]])
	})
}
