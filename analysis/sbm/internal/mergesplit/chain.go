// Package mergesplit is a Markov chain on the partitions or hierarchies of a block model. Each of them, whatever its labels,
// has the weight exp(-length). The chain moves single items, merges blocks and splits them, on every level: Peixoto,
// Phys. Rev. E 102, 012305 (2020), doi:10.1103/PhysRevE.102.012305.
//
// A hierarchy divides the nodes into blocks, those blocks into the blocks of the next level, and so on. It ends with the
// first level that has a single block in each mode, which is its top. A level may merge nothing, as the model's prior allows.
// With B blocks that divides the weight by B B!, so the total is finite although the depth has no bound. The depth changes
// when the top splits, or when the blocks below it merge into one.
//
// The chain is written once for all levels. An item is a node on the finest level, and on any other a block of the level
// below. The block that holds a block is its parent. The terms of the length are those of [description].
package mergesplit

import (
	"math/rand/v2"

	"blockfit/analysis/sbm/internal/description"
)

// A Target is the distribution to sample. Chains may share one.
type Target struct {
	Graph                *description.Graph
	Model                description.Model
	MinBlocks, MaxBlocks int // on the finest level; other partitions have no weight

	partitions *description.ExactPartitions
}

// NewTarget returns the posterior of a model, given that its finest level has between fewest and most blocks.
func NewTarget(g *description.Graph, model description.Model, fewest, most int) *Target {
	return &Target{Graph: g, Model: model, MinBlocks: fewest, MaxBlocks: most, partitions: g.NewExactPartitions()}
}

// A Chain is a hierarchy with the moves that leave the target invariant.
type Chain struct {
	*state
	random      *rand.Rand
	beta        float64 // the moves sample exp(-beta length); 1 except within [Tempering.Sweep]
	usualBlocks int     // sets how many merges and splits a sweep tries, which must not depend on the present number
	methods     []method
	pair        pair
}

// NewChain starts a chain from a hierarchy, in the form that [description.Graph.Length] takes. It is fastest if the posterior
// has about usualBlocks blocks.
func NewChain(target *Target, levels [][]int32, usualBlocks int, random *rand.Rand) *Chain {
	c := &Chain{state: newState(target, levels), random: random, beta: 1, usualBlocks: usualBlocks, methods: usualMethods}
	c.pair.waiting = make([]bool, target.Graph.Nodes)
	return c
}

// The moves that a sweep tries on a level, for each block that the level is expected to have.
const (
	mergesAndSplitsPerBlock = 1.5
	resplitsPerBlock        = 0.02
	itemsPerGroup           = 3.0 // as expected on an upper level
)

// Sweep offers moves to every node, and tries merges and splits. It then does the like on each level above, several times,
// since where the blocks are clear the length varies mostly with their grouping.
func (c *Chain) Sweep() {
	const upperSweeps = 3
	c.MoveNodes()
	c.moveBlocks(c.finest, float64(max(c.usualBlocks, 2)))
	for range upperSweeps {
		c.sweepUpperLevels()
	}
}

func (c *Chain) sweepUpperLevels() {
	for lv := range c.upperLevels {
		items := lv.below.blocks()
		for range items {
			c.moveItem(lv, lv.below.block(c.random.IntN(items))) // at random, as the order of the slots carries the chain's past
		}
		c.moveBlocks(lv, float64(items)/itemsPerGroup)
	}
}

// MoveNodes offers moves to every node.
func (c *Chain) MoveNodes() {
	for v := range int32(c.Graph.Nodes) {
		c.moveItem(c.finest, v)
	}
}

// upperLevels yields the levels above the finest that have items to sort. Whether one has any depends only on the levels
// below it, which its own moves leave alone. Each gets a level above it, in case its blocks become several.
func (c *Chain) upperLevels(yield func(*level) bool) {
	for lv := c.finest.above; c.Model.Nested && !c.isTop(lv.below); lv = lv.above {
		if lv.above == nil {
			c.addTop(lv)
		}
		if !yield(lv) {
			return
		}
	}
}

func (c *Chain) isTop(lv *level) bool { return lv.blocks() == len(c.Graph.ModeSizes) }

func (c *Chain) moveBlocks(lv *level, blocks float64) {
	for range int(blocks*mergesAndSplitsPerBlock + c.random.Float64()) {
		c.splitOrMerge(lv)
	}
	for range int(blocks*resplitsPerBlock + c.random.Float64()) {
		c.tryResplit(lv)
	}
}

// Length returns the description length of the present hierarchy.
func (c *Chain) Length() float64 { return c.length }

// Blocks returns the number of blocks on the finest level.
func (c *Chain) Blocks() int { return c.finest.blocks() }

// Depth returns the length of [Chain.Levels].
func (c *Chain) Depth() int {
	depth := 1
	for lv := c.finest.above; !c.isTop(lv); lv = lv.above {
		depth++
	}
	return depth
}

// Work counts the edges and blocks that the chain has visited. It stands for the time taken, and is the same on any machine.
func (c *Chain) Work() int { return c.work }

// Levels returns the present hierarchy, in the form that [description.Graph.Length] takes.
func (c *Chain) Levels() [][]int32 {
	levels := make([][]int32, c.Depth())
	lv := c.finest
	for l := range levels {
		number := make([]int32, lv.capacity)
		for k := range lv.blocks() {
			number[lv.block(k)] = int32(k)
		}
		levels[l] = c.items(lv)
		for k, item := range levels[l] {
			levels[l][k] = number[lv.label[item]]
		}
		lv = lv.above
	}
	return levels
}
