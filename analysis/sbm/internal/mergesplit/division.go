package mergesplit

import "math"

// A method is a way to propose a division. A merge is accepted only if its method could well have made the two blocks, so
// each kind of division needs a method that suits it.
type method int

const (
	allocated method = iota // the items choose a side in random order, which suits any pattern among few items
	grown                   // they choose outwards from the anchors, which finds large and sparse communities
	refined                 // grown, and then improved by Gibbs sampling
	scattered               // at random, which suits two blocks that hardly differ
)

// usualMethods lists each method as often as it is drawn.
var usualMethods = []method{allocated, allocated, allocated, grown, grown, grown, grown, refined, scattered, scattered}

// choose makes a choice of Gibbs sampling between two blocks, of which the second is longer by delta. With a target,
// it makes the target's k-th choice instead. It also returns the probability of the choice.
func (c *Chain) choose(delta float64, target []bool, k int) (second bool, chance float64) {
	odds := math.Exp(-c.beta * math.Abs(delta)) // of the less likely block
	unlikely := odds / (1 + odds)
	if target != nil {
		second = target[k]
	} else {
		second = (c.random.Float64() < unlikely) == (delta > 0)
	}
	if second == (delta > 0) {
		return second, unlikely
	}
	return second, 1 - unlikely
}

// A logProduct multiplies probabilities without underflow, and takes few logarithms.
type logProduct struct{ log, rest float64 }

func (p *logProduct) times(chance float64) {
	p.rest *= chance
	if p.rest < 1e-100 {
		p.log += math.Log(p.rest)
		p.rest = 1
	}
}

func (p logProduct) value() float64 { return p.log + math.Log(p.rest) }

// divide splits the block that holds the whole pair, at random or as a target says. It returns the log probability with which
// its last step makes that division.
func (c *Chain) divide(lv *level, target []bool) (logChance float64) {
	const scans = 3
	switch c.pair.method {
	case scattered:
		return c.scatter(lv, target)
	case refined:
		c.allocate(lv, nil)
		for range scans - 1 {
			c.scan(lv, nil)
		}
		return c.scan(lv, target)
	default:
		return c.allocate(lv, target)
	}
}

// orderByGrowth puts the nodes of the pair in breadth-first order from the anchors, so that each comes after a neighbour if it
// can. The order does not depend on how they are divided, so a split and its reverse use the same one.
func (c *Chain) orderByGrowth() {
	p := &c.pair
	for _, v := range p.items {
		p.waiting[v] = true
	}
	queue := append(p.queue[:0], p.anchors[:]...)
	reach := func(nodes []int32) {
		for _, v := range nodes {
			if p.waiting[v] {
				p.waiting[v] = false
				queue = append(queue, v)
			}
		}
		c.work += len(nodes)
	}
	for head, seed := 0, 0; len(queue) < len(p.anchors)+len(p.items); {
		if head == len(queue) {
			reach(p.items[seed : seed+1])
			seed++
			continue
		}
		for i := range c.sides {
			reach(c.Graph.Sides[i].Row(int(queue[head])))
		}
		head++
	}
	copy(p.items, queue[len(p.anchors):])
	p.queue = queue
}

// scatter divides the items without regard to their edges, by Pólya's urn, as the prior would. Of m items, a given n
// go with the second anchor with the probability n! (m-n)! / (m+1)!.
func (c *Chain) scatter(lv *level, target []bool) (logChance float64) {
	p := &c.pair
	s := c.open(lv, p.secondParent)
	c.place(lv, p.anchors[1], s)
	for k, item := range p.items {
		second := c.random.IntN(k+2) < int(lv.size(s))
		if target != nil {
			second = target[k]
		}
		if second {
			c.place(lv, item, s)
		}
	}
	all, second, factorials := int32(len(p.items)), lv.size(s)-1, c.Graph.Factorials
	return factorials.Of(all-second) + factorials.Of(second) - factorials.Of(all+1)
}

// allocate gives each anchor a new block, and lets the items join one of them in turn, by their posterior while the rest
// wait in the old block. It is the sequential allocation of Dahl and Newcomb (2022), doi:10.1080/00949655.2021.1998502.
func (c *Chain) allocate(lv *level, target []bool) (logChance float64) {
	p := &c.pair
	whole := lv.label[p.anchors[0]]
	r, s := c.open(lv, lv.above.label[whole]), c.open(lv, p.secondParent)
	c.place(lv, p.anchors[0], r)
	c.place(lv, p.anchors[1], s)
	product := logProduct{rest: 1}
	for k, item := range p.items {
		c.gather(lv, item)
		toFirst, toSecond := c.delta(lv, r), c.delta(lv, s)
		second, chance := c.choose(toSecond-toFirst, target, k)
		product.times(chance)
		if second {
			c.move(lv, s, toSecond)
		} else {
			c.move(lv, r, toFirst)
		}
	}
	c.close(lv, whole)
	return product.value()
}

// scan draws the block of each item in turn from its posterior given all the others, among the two of the pair. It is
// Jain and Neal's restricted Gibbs sampling.
func (c *Chain) scan(lv *level, target []bool) (logChance float64) {
	r, s := c.pair.blocks(lv)
	product := logProduct{rest: 1}
	for k, item := range c.pair.items {
		inSecond := lv.label[item] == s
		other, sign := s, 1.0
		if inSecond {
			other, sign = r, -1
		}
		c.gather(lv, item)
		delta := c.delta(lv, other)
		second, chance := c.choose(sign*delta, target, k)
		product.times(chance)
		if second != inSecond {
			c.move(lv, other, delta)
		}
	}
	return product.value()
}

// redivide moves the items of a divided pair as a division says.
func (c *Chain) redivide(lv *level, division []bool) {
	r, s := c.pair.blocks(lv)
	for k, item := range c.pair.items {
		if division[k] {
			c.place(lv, item, s)
		} else {
			c.place(lv, item, r)
		}
	}
}
