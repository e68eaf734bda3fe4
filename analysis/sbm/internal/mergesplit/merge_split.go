package mergesplit

import (
	"math"
	"slices"
)

// This file has the moves that change many items at once: Peixoto, Phys. Rev. E 102, 012305 (2020). Each picks two items,
// the anchors, which a division keeps apart. That makes a move and its reverse a matter of partitions alone, whatever their
// labels: Jain and Neal, J. Comput. Graph. Stat. 13, 158 (2004), doi:10.1198/1061860043001.

// A pair is what a pending move divides: two anchors, and the other items of their blocks.
type pair struct {
	anchors       [2]int32
	secondParent  int32   // of the second anchor's block; that of the first never changes
	items         []int32 // in the order in which they are divided
	before, after []bool  // divisions: for each item, whether it is with the second anchor
	method        method

	// The memory of orderByGrowth.
	queue   []int32
	waiting []bool // for each node; all false between calls
}

// mergesPerSplit is how much more often a merge is tried than a split. Most merges are refused at little cost.
const mergesPerSplit = 2

// prepare lists the items that share a block with an anchor, and notes how they are divided.
func (c *Chain) prepare(lv *level) {
	p := &c.pair
	r, s := p.blocks(lv)
	p.items = append(p.items[:0], lv.members[r]...)
	if s != r {
		p.items = append(p.items, lv.members[s]...)
	}
	p.items = slices.DeleteFunc(p.items, func(item int32) bool { return item == p.anchors[0] || item == p.anchors[1] })
	c.random.Shuffle(len(p.items), func(a, b int) { p.items[a], p.items[b] = p.items[b], p.items[a] })
	p.method = c.methods[c.random.IntN(len(c.methods))]
	if (p.method == grown || p.method == refined) && lv.below == nil {
		c.orderByGrowth()
	}
	p.before = p.division(lv, p.before)
}

// blocks returns the blocks of the anchors.
func (p *pair) blocks(lv *level) (r, s int32) { return lv.label[p.anchors[0]], lv.label[p.anchors[1]] }

// division returns the present division, in the given buffer.
func (p *pair) division(lv *level, buffer []bool) []bool {
	_, s := p.blocks(lv)
	buffer = buffer[:0]
	for _, item := range p.items {
		buffer = append(buffer, lv.label[item] == s)
	}
	return buffer
}

// merge moves the whole of the second anchor's block into that of the first. It returns the delta of that move alone,
// without that of closing the block.
func (c *Chain) merge(lv *level) (delta float64) {
	r, s := c.pair.blocks(lv)
	c.gatherMembers(lv, s)
	delta = c.delta(lv, r)
	c.move(lv, r, delta)
	c.close(lv, s)
	return delta
}

// randomMember picks a block of a level, and an item of that block.
func (c *Chain) randomMember(lv *level) (r, item int32) {
	r = lv.block(c.random.IntN(lv.blocks()))
	return r, lv.members[r][c.random.Int32N(lv.size(r))]
}

// pickInOneBlock picks two anchors in one block, and a parent for the second.
func (c *Chain) pickInOneBlock(lv *level) (ok bool) {
	r, i := c.randomMember(lv)
	n := lv.size(r)
	if n == 1 {
		return false
	}
	j := lv.members[r][(lv.position[i]+1+c.random.Int32N(n-1))%n]
	c.pair.anchors = [2]int32{i, j}
	c.pair.secondParent = c.suggestParent(lv, r)
	return true
}

// logPickInOneBlock is the log probability that pickInOneBlock picks the pair.
func (c *Chain) logPickInOneBlock(lv *level) float64 {
	r, _ := c.pair.blocks(lv)
	n := float64(lv.size(r))
	return math.Log(parentChance(lv, r, c.pair.secondParent) / (float64(lv.blocks()) * n * (n - 1)))
}

// pickInTwoBlocks picks an anchor, a block that is suggested for it, and an anchor there.
func (c *Chain) pickInTwoBlocks(lv *level) (ok bool) {
	r, i := c.randomMember(lv)
	c.gather(lv, i)
	s := c.suggest(lv, r)
	c.pair.anchors = [2]int32{i, lv.members[s][c.random.Int32N(lv.size(s))]}
	c.pair.secondParent = lv.above.label[s]
	return s != r
}

// logPickInTwoBlocks is the log probability that pickInTwoBlocks picks the pair.
func (c *Chain) logPickInTwoBlocks(lv *level) float64 {
	r, s := c.pair.blocks(lv)
	c.gather(lv, c.pair.anchors[0])
	return math.Log(c.suggestChance(lv, s) / (float64(lv.blocks()) * float64(lv.size(r)) * float64(lv.size(s))))
}

// splitOrMerge tries one or the other.
func (c *Chain) splitOrMerge(lv *level) {
	if c.random.IntN(1+mergesPerSplit) == 0 {
		c.trySplit(lv)
	} else {
		c.tryMerge(lv)
	}
}

// trySplit offers to divide a block in two. It is the reverse of tryMerge.
func (c *Chain) trySplit(lv *level) {
	if !c.mayOpen(lv) || !c.pickInOneBlock(lv) {
		return
	}
	before := c.length
	c.prepare(lv)
	forward := c.logPickInOneBlock(lv) - math.Log(mergesPerSplit)
	forward += c.divide(lv, nil)
	backward := c.logPickInTwoBlocks(lv)
	if c.threshold() >= c.gainSince(before)+backward-forward {
		c.merge(lv)
		c.length = before
	}
}

// tryMerge offers to join two blocks, under the parent of the first.
func (c *Chain) tryMerge(lv *level) {
	p := &c.pair
	if !c.pickInTwoBlocks(lv) || !c.mayClose(lv, lv.label[p.anchors[1]]) {
		return
	}
	before := c.length
	forward := c.logPickInTwoBlocks(lv) + math.Log(mergesPerSplit)
	delta := c.merge(lv)
	// A split must give back the two blocks with a log probability above this. That is costly to learn, and at most 0.
	needed := c.threshold() - (c.gainSince(before) + c.logPickInOneBlock(lv) - forward)
	c.move(lv, c.open(lv, p.secondParent), -delta) // the merged items are still the gathered ones
	c.length = before
	if needed >= 0 {
		return
	}
	c.prepare(lv)
	c.merge(lv)
	if c.divide(lv, p.before) > needed {
		c.merge(lv)
	}
}

// tryResplit offers to divide the items of two blocks anew. It is its own reverse. The way back makes a division of its own,
// since the steps that lead to the new one would hardly lead to a very different old one.
func (c *Chain) tryResplit(lv *level) {
	if !c.pickInTwoBlocks(lv) {
		return
	}
	p := &c.pair
	before := c.length
	forward := c.logPickInTwoBlocks(lv)
	c.prepare(lv)
	c.merge(lv)
	forward += c.divide(lv, nil)
	p.after = p.division(lv, p.after)
	needed := c.threshold() - (c.gainSince(before) + c.logPickInTwoBlocks(lv) - forward)
	if needed >= 0 || slices.Equal(p.after, p.before) {
		c.redivide(lv, p.before)
		c.length = before
		return
	}
	c.merge(lv)
	if c.divide(lv, p.before) > needed {
		c.redivide(lv, p.after)
	}
}
