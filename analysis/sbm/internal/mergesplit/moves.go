package mergesplit

import "math"

// The chances that shape the proposals. They change how fast a chain mixes, and not what it converges to.
const (
	birthChance   = 0.03 // that an item is offered a new block of its own
	uniformChance = 0.3  // that it is offered any block of its mode, and not one that its neighbours suggest
	siblingChance = 0.7  // that a new block has the parent of the one that it comes from, and not any parent
)

var logUniformChance = math.Log(uniformChance)

// threshold returns ln u for a uniform u. Metropolis and Hastings accept a move whose log ratio is above it.
func (c *Chain) threshold() float64 { return -c.random.ExpFloat64() }

// gainSince returns the log of the present weight over that of an earlier length.
func (c *Chain) gainSince(length float64) float64 { return c.beta * (length - c.length) }

// suggest draws a block for the gathered item, which is in block r. It follows one of the item's edges to a block t, and
// one of t's edges back: Peixoto, Phys. Rev. E 89, 012804 (2014). So it suits any pattern of blocks.
func (c *Chain) suggest(lv *level, r int32) int32 {
	k := &lv.links
	peers := lv.used[lv.mode[r]]
	degree := c.outsideEnds(k)
	if degree == 0 || c.random.Float64() < uniformChance {
		return peers[c.random.IntN(len(peers))]
	}
	i, t := k.follow(c.random.Int32N(degree))
	back := c.sides - 1 - i
	row := lv.row(back, t)
	left := c.random.Int32N(lv.ends[back][t])
	for _, s := range peers {
		left -= row[s]
		if left < 0 {
			return s
		}
	}
	panic("mergesplit: a block's edges do not add up to its ends")
}

// outsideEnds counts the edges from the gathered item to others.
func (c *Chain) outsideEnds(k *links) int32 { return k.ends[0] + k.ends[1] - int32(c.sides)*k.loops }

// follow returns the side of the item's n-th edge, and the block to which it leads.
func (k *links) follow(n int32) (side int, t int32) {
	for i := range k.blocks {
		for _, t := range k.blocks[i] {
			n -= k.to[i][t]
			if n < 0 {
				return i, t
			}
		}
	}
	panic("mergesplit: an item's links do not add up to its ends")
}

// suggestChance is the probability that suggest returns s. With k_t of the item's k edges leading to t, and B blocks,
//
//	p(s) = uniformChance / B + (1 - uniformChance) sum_t (k_t / k) (e_ts / e_t).
func (c *Chain) suggestChance(lv *level, s int32) float64 {
	k := &lv.links
	uniform := 1 / float64(len(lv.used[lv.mode[s]]))
	degree := c.outsideEnds(k)
	if degree == 0 {
		return uniform
	}
	sum := 0.0
	for i := range c.sides {
		row, ends := lv.row(i, s), lv.ends[c.sides-1-i]
		for _, t := range k.blocks[i] {
			sum += float64(k.to[i][t]) * float64(row[t]) / float64(ends[t])
		}
	}
	return uniformChance*uniform + (1-uniformChance)*sum/float64(degree)
}

// suggestParent draws the parent of a new block that comes from r.
func (c *Chain) suggestParent(lv *level, r int32) int32 {
	if c.random.Float64() < siblingChance {
		return lv.above.label[r]
	}
	parents := lv.above.used[lv.mode[r]]
	return parents[c.random.IntN(len(parents))]
}

// parentChance is the probability that suggestParent, for a block that comes from r, returns the given one.
func parentChance(lv *level, r, parent int32) float64 {
	chance := (1 - siblingChance) / float64(len(lv.above.used[lv.mode[r]]))
	if lv.above.label[r] == parent {
		chance += siblingChance
	}
	return chance
}

// moveItem makes one item a few offers, since its links are costly to gather and stay the same wherever it moves.
func (c *Chain) moveItem(lv *level, item int32) {
	const offers = 3
	c.gather(lv, item)
	if lv.isRedrawn(lv.label[item]) {
		c.redraw(lv, lv.label[item])
	}
	for range offers {
		c.offer(lv, lv.label[item])
	}
}

// isRedrawn reports whether an item of block r passes between blocks by redraw, and not by tryTransfer. Among a few blocks
// it is quicker to price them all.
func (lv *level) isRedrawn(r int32) bool {
	const fewBlocks = 4
	return len(lv.used[lv.mode[r]]) <= fewBlocks && lv.size(r) > 1
}

// redraw draws the block of the gathered item, which is not alone in r, from its posterior given all the others.
func (c *Chain) redraw(lv *level, r int32) {
	const largestExponent = 700 // which leaves the total finite
	chosen, chosenDelta, total := r, 0.0, 1.0
	for _, s := range lv.used[lv.mode[r]] {
		if s == r {
			continue
		}
		delta := c.delta(lv, s)
		weight := math.Exp(min(-c.beta*delta, largestExponent))
		total += weight
		if c.random.Float64()*total < weight {
			chosen, chosenDelta = s, delta
		}
	}
	if chosen != r {
		c.move(lv, chosen, chosenDelta)
	}
}

// offer proposes another block, or a new one of its own, to the gathered item, which is in r.
func (c *Chain) offer(lv *level, r int32) {
	if c.random.Float64() < birthChance {
		c.tryBirth(lv, r)
		return
	}
	if lv.isRedrawn(r) {
		return
	}
	switch s := c.suggest(lv, r); {
	case s == r:
	case lv.size(r) == 1:
		c.tryDeath(lv, r, s)
	default:
		c.tryTransfer(lv, r, s)
	}
}

// tryTransfer offers block s to the gathered item, which is not alone in its block r.
func (c *Chain) tryTransfer(lv *level, r, s int32) {
	delta := c.delta(lv, s)
	excess := c.threshold() + c.beta*delta
	if excess+logUniformChance > c.Graph.Partitions.Log(int32(lv.blocks())) {
		return // needed would be above 1, as suggestChance is at least uniformChance / B
	}
	// The chance of the way back must exceed this. It is known only after the move, but it cannot exceed 1.
	needed := math.Exp(excess) * c.suggestChance(lv, s)
	if needed >= 1 {
		return
	}
	c.move(lv, s, delta)
	if needed >= c.suggestChance(lv, r) {
		c.move(lv, r, -delta)
	}
}

// tryBirth offers a new block of its own to the gathered item, which is in r. It is the reverse of tryDeath.
func (c *Chain) tryBirth(lv *level, r int32) {
	if lv.size(r) == 1 || !c.mayOpen(lv) {
		return
	}
	before := c.length
	parent := c.suggestParent(lv, r)
	s := c.open(lv, parent)
	delta := c.delta(lv, s)
	forward := birthChance * parentChance(lv, r, parent)
	needed := c.random.Float64() * math.Exp(c.beta*delta-c.gainSince(before)) * forward / (1 - birthChance)
	if needed < 1 {
		c.move(lv, s, delta)
		if needed < c.suggestChance(lv, r) {
			return
		}
		c.move(lv, r, -delta)
	}
	c.close(lv, s)
	c.length = before
}

// tryDeath offers block s to the gathered item, which is alone in r.
func (c *Chain) tryDeath(lv *level, r, s int32) {
	if !c.mayClose(lv, r) {
		return
	}
	before := c.length
	parent := lv.above.label[r]
	forward := (1 - birthChance) * c.suggestChance(lv, s)
	backward := birthChance * parentChance(lv, s, parent)
	delta := c.delta(lv, s)
	c.move(lv, s, delta)
	c.close(lv, r)
	if c.threshold() >= c.gainSince(before)+math.Log(backward/forward) {
		c.move(lv, c.open(lv, parent), -delta)
		c.length = before
	}
}
