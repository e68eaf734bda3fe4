package sbm

import (
	"math"
	"slices"

	"blockfit/analysis/sbm/internal/description"
)

// A pendingMove is a node that is being considered for a move. Its edges are counted by block in each side's
// toBlock, so that the delta of a move to any block costs one pass over the blocks of its neighbours.
type pendingMove struct {
	node, from   int32
	ends         [2]int32
	removalDelta float64 // the delta of taking the node out of its block, or NaN until needed
	lifted       bool    // whether its edges are out of the tree
}

// beginMove counts the edges of v by block. It must be followed by cancelMove or applyMove.
func (s *state) beginMove(v int32, pending *pendingMove) {
	*pending = pendingMove{node: v, from: s.label[v], removalDelta: math.NaN()}
	for i := range s.counts {
		s.counts[i].countEdges(&s.Sides[i], s.label, v)
		pending.ends[i] = s.Sides[i].Degree[v]
		if s.Scored() {
			s.counts[i].countScores(&s.Sides[i], s.label, v)
		}
	}
	if s.unobserved != nil {
		s.unobserved.listed.beginMove(v, &s.unobserved.pending)
	}
}

// removalDelta returns the delta of taking the node out of its block.
func (s *state) removalDelta(pending *pendingMove) float64 {
	r := pending.from
	table := s.Factorials
	gain := 0.0 // the change in the terms that the length subtracts: ln e_rs! and ln eta_rk!
	within := int32(0)
	for i := range s.counts {
		row := s.row(i, r)
		toBlock := s.counts[i].toBlock
		for _, t := range s.counts[i].neighbourBlocks {
			gain += table.Of(row[t]-toBlock[t]) - table.Of(row[t])
		}
		within += toBlock[r]
		if s.corrected {
			gain -= s.Partitions.Log(s.histogram(i, r)[s.Sides[i].Class[pending.node]])
		}
	}
	inside := s.row(0, r)[r]
	gain += s.WithinGain(inside-within) - s.WithinGain(inside)
	if s.Scored() {
		gain += s.weightsGainOfRemoval(r)
	}
	return s.blockCost(r, -1, [2]int32{-pending.ends[0], -pending.ends[1]}) - s.blockCosts[r] - gain
}

// countEdges counts the edges of v by block, and lists the blocks. To avoid a branch it always writes the block to the
// list, and advances the list only if the block's count was 0: that is when count - 1 has its sign bit set.
func (c *sideCounts) countEdges(side *description.Side, label []int32, v int32) {
	toBlock := c.toBlock
	list := c.neighbourBlocks[:cap(c.neighbourBlocks)]
	listed := 0
	own := label[v]
	toBlock[own] = 1 // keeps the node's own block off the list
	from, to := side.Offsets[v], side.Offsets[v+1]
	if side.Weights == nil {
		for _, u := range side.Neighbours[from:to] {
			t := label[u]
			list[listed] = t
			listed += int(uint32(toBlock[t]-1) >> 31)
			toBlock[t]++
		}
	} else {
		for k, u := range side.Neighbours[from:to] {
			t := label[u]
			list[listed] = t
			listed += int(uint32(toBlock[t]-1) >> 31)
			toBlock[t] += int32(side.Weights[from+k])
		}
	}
	toBlock[own]--
	c.neighbourBlocks = list[:listed]
}

// moveDelta returns the delta of moving the node to another block. When that is above limit, it may return a lower
// bound that is above limit too.
func (s *state) moveDelta(pending *pendingMove, to int32, limit float64) float64 {
	if math.IsNaN(pending.removalDelta) {
		pending.removalDelta = s.removalDelta(pending)
	}
	r := pending.from
	table := s.Factorials
	gain := 0.0
	within := int32(0)
	for i := range s.counts {
		c := &s.counts[i]
		row := s.row(i, to)
		toBlock := c.toBlock
		inward := toBlock[to]
		// The cell between the two blocks also loses the node's edges to its new block, so it is counted apart.
		between := row[r] - s.counts[s.Mirror(i)].toBlock[to]
		gain += table.Of(between+toBlock[r]) - table.Of(between)
		toBlock[to] = 0 // keeps the edges within the new block out of this loop; withinGain counts them
		for _, t := range c.neighbourBlocks {
			m := row[t]
			gain += table.Of(m+toBlock[t]) - table.Of(m)
		}
		toBlock[to] = inward
		within += inward
		if s.corrected {
			gain += s.Partitions.Log(s.histogram(i, to)[s.Sides[i].Class[pending.node]] + 1)
		}
	}
	if within > 0 {
		inside := s.row(0, to)[to]
		gain += s.WithinGain(inside+within) - s.WithinGain(inside)
	}
	if s.Scored() {
		gain += s.weightsGainOfArrival(r, to)
	}
	delta := pending.removalDelta - gain
	if s.unobserved != nil {
		delta += s.unobservedDelta(s.shiftOfNode(pending.node, to))
	}
	empties := s.size(r) == 1
	opens := s.size(to) == 0
	switch {
	case empties && !opens:
		delta -= s.saving(s.Mode(pending.node))
	case opens && !empties:
		delta += s.costWithMore(s.Mode(pending.node), 1) - s.costOfCount(s.blocksIn)
	}
	changesTree := s.changesTree(r, to)
	if changesTree {
		limit += s.treeAllowance(r)
	}
	// The other terms of blockCost can only grow with the block, so leaving them out gives a bound without the costly ln q.
	if s.corrected {
		bound := delta
		for i := range s.counts {
			ends := s.counts[i].ends[to]
			bound += table.Of(ends+pending.ends[i]) - table.Of(ends)
		}
		if bound > limit {
			return bound
		}
	}
	delta = delta + s.blockCost(to, 1, pending.ends) - s.blockCosts[to]
	if changesTree && delta <= limit {
		delta += s.treeDelta(pending, to)
	}
	return delta
}

// cancelMove leaves the node where it was.
func (s *state) cancelMove(pending *pendingMove) {
	if pending.lifted {
		s.tree.Place(s.groupOf[pending.from], s.holds(pending.from, 1))
	}
	if s.unobserved != nil {
		s.unobserved.listed.cancelMove(&s.unobserved.pending)
	}
	s.endMove(pending)
}

// endMove clears the counts of the node's edges.
func (s *state) endMove(pending *pendingMove) {
	for i := range s.counts {
		c := &s.counts[i]
		if s.Scored() {
			c.clearScores(pending.from)
		}
		for _, t := range c.neighbourBlocks {
			c.toBlock[t] = 0
		}
		c.toBlock[pending.from] = 0
	}
}

// applyMove moves the node to another block, and adds the given delta to the length.
func (s *state) applyMove(pending *pendingMove, to int32, delta float64) {
	v, r := pending.node, pending.from
	if pending.lifted || s.changesTree(r, to) {
		s.lift(pending)
		s.tree.Place(s.groupOf[to], s.holds(to, 0))
	}
	if s.Scored() {
		s.moveScores(r, to)
	}
	if s.unobserved != nil {
		s.unobserved.apply(s.shiftOfNode(v, to))
		s.unobserved.listed.applyMove(&s.unobserved.pending, to, 0)
	}
	for i := range s.counts {
		c := &s.counts[i]
		for _, t := range c.neighbourBlocks {
			s.addEdges(i, r, t, -c.toBlock[t])
			s.addEdges(i, to, t, c.toBlock[t])
		}
		s.addEdges(i, r, r, -c.toBlock[r])
		s.addEdges(i, to, r, c.toBlock[r])
		c.ends[r] -= pending.ends[i]
		c.ends[to] += pending.ends[i]
		if s.corrected {
			class := s.Sides[i].Class[v]
			s.histogram(i, r)[class]--
			s.histogram(i, to)[class]++
		}
	}
	s.endMove(pending)
	s.relabel(v, to)
	s.blockCosts[r] = s.blockCost(r, 0, [2]int32{})
	s.blockCosts[to] = s.blockCost(to, 0, [2]int32{})
	s.length += delta
}

// addEdges adds to cell (r, t) of side i, and to the cell that mirrors it.
func (s *state) addEdges(i int, r, t, edges int32) {
	s.counts[i].matrix[int(r)*s.capacity+int(t)] += edges
	if r != t || s.Directed {
		s.counts[s.Mirror(i)].matrix[int(t)*s.capacity+int(r)] += edges
	}
}

// relabel updates the label of v, and the lists of members and of slots.
func (s *state) relabel(v, to int32) {
	r := s.label[v]
	last := s.members[r][s.size(r)-1]
	s.members[r][s.position[v]] = last
	s.position[last] = s.position[v]
	s.members[r] = s.members[r][:s.size(r)-1]
	if s.size(to) == 0 {
		transfer(to, &s.unused, &s.used)
		s.blocksIn[s.Mode(v)]++
	}
	if s.size(r) == 0 {
		transfer(r, &s.used, &s.unused)
		s.blocksIn[s.Mode(v)]--
	}
	s.label[v] = to
	s.position[v] = s.size(to)
	s.members[to] = append(s.members[to], v)
}

// transfer moves a slot from one list to the end of another.
func transfer(slot int32, from, to *[]int32) {
	i := slices.Index(*from, slot)
	*from = slices.Delete(*from, i, i+1)
	*to = append(*to, slot)
}
