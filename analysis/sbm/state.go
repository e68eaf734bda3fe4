package sbm

import (
	"slices"

	"blockfit/analysis"
	"blockfit/analysis/sbm/internal/description"
	"blockfit/analysis/sbm/internal/hierarchy"
)

// A state is a partition with the counts that its description length depends on. Blocks are slots
// below capacity, of which some are empty.
type state struct {
	*description.Graph
	corrected bool

	label    []int32
	members  [][]int32
	position []int32 // of each node in its block's members
	used     []int32 // the slots that have members
	unused   []int32
	capacity int
	blocksIn [2]int // the used slots of each mode

	tree    *hierarchy.Tree // the levels above the blocks, or nil in the flat model
	groupOf []int32         // of each slot, in the tree's lowest level

	unobserved *unobservedCounts // nil if every pair was observed

	counts     []sideCounts // beside graph.Sides
	blockCosts []float64    // blockCost of each slot
	countCosts []float64    // graph.CountCost of each number of blocks, or 0 until needed
	length     float64      // the description length, less graph.FixedCost
}

// sideCounts sums one side of the graph by block.
type sideCounts struct {
	matrix    []int32   // e_rs; an edge within a block counts once
	ends      []int32   // e_r, the sums of the degrees
	histogram []int32   // eta_rk, by degree class; only under degree correction
	scores    []float64 // beside matrix, the sums of the edges' scores; only in a scored graph

	// The edges of the node of a pending move: how many lead to each block, and the other blocks to which any leads.
	toBlock         []int32
	neighbourBlocks []int32
	scoreToBlock    []float64 // beside toBlock

	adjacent []int32 // the blocks to which the block of a pending merge has edges
}

func newState(g *description.Graph, corrected bool) *state {
	return &state{
		Graph: g, corrected: corrected, counts: make([]sideCounts, len(g.Sides)),
		label: make([]int32, g.Nodes), position: make([]int32, g.Nodes),
	}
}

func (s *state) blocks() int { return len(s.used) }

// blockMode returns the mode of a block that has members.
func (s *state) blockMode(r int32) int { return s.Mode(s.members[r][0]) }

func (s *state) size(r int32) int32 { return int32(len(s.members[r])) }

// row returns the edge counts of block r on side i.
func (s *state) row(i int, r int32) []int32 {
	return s.counts[i].matrix[int(r)*s.capacity:][:s.capacity]
}

// histogram returns the nodes of block r by degree class on side i.
func (s *state) histogram(i int, r int32) []int32 {
	classes := s.Sides[i].Classes
	return s.counts[i].histogram[int(r)*classes:][:classes]
}

// load takes on a partition, renumbering its blocks from 0 and leaving spare empty slots. A block that holds
// both modes becomes two. The state is then flat.
func (s *state) load(labels []int32, spare int) {
	s.tree = nil
	modes := int32(len(s.ModeSizes))
	slot := make([]int32, modes*(slices.Max(labels)+1))
	s.blocksIn = [2]int{}
	blocks := int32(0)
	for v, label := range labels {
		mode := s.Mode(int32(v))
		label = modes*label + int32(mode)
		if slot[label] == 0 {
			s.blocksIn[mode]++
			blocks++
			slot[label] = blocks
		}
		s.label[v] = slot[label] - 1
	}
	s.capacity = int(blocks) + spare
	s.members = slices.Grow(s.members[:0], s.capacity)[:s.capacity]
	s.used, s.unused = s.used[:0], s.unused[:0]
	for r := range int32(s.capacity) {
		s.members[r] = s.members[r][:0]
		if r < blocks {
			s.used = append(s.used, r)
		} else {
			s.unused = append(s.unused, r)
		}
	}
	for v, r := range s.label {
		s.position[v] = s.size(r)
		s.members[r] = append(s.members[r], int32(v))
	}
	for i := range s.Sides {
		s.count(i)
		if s.Scored() {
			s.sumScores(i)
		}
	}
	if s.Unobserved != nil {
		s.countUnobserved(spare)
	}
	s.blockCosts = analysis.Zeroed(s.blockCosts, s.capacity)
	for _, r := range s.used {
		s.blockCosts[r] = s.blockCost(r, 0, [2]int32{})
	}
	s.length = s.measure()
}

func (s *state) count(i int) {
	c, side := &s.counts[i], &s.Sides[i]
	c.matrix = analysis.Zeroed(c.matrix, s.capacity*s.capacity)
	c.ends = analysis.Zeroed(c.ends, s.capacity)
	c.toBlock = analysis.Zeroed(c.toBlock, s.capacity)
	c.neighbourBlocks = analysis.Zeroed(c.neighbourBlocks, s.capacity+1)[:0]
	if s.corrected {
		c.histogram = analysis.Zeroed(c.histogram, s.capacity*side.Classes)
	}
	for v, r := range s.label {
		row := s.row(i, r)
		for k := side.Offsets[v]; k < side.Offsets[v+1]; k++ {
			row[s.label[side.Neighbours[k]]] += int32(side.Weight(k))
		}
		c.ends[r] += side.Degree[v]
		if s.corrected {
			s.histogram(i, r)[side.Class[v]]++
		}
	}
	if !s.Directed {
		for _, r := range s.used {
			s.row(i, r)[r] /= 2
		}
	}
}

// measure computes length from the counts.
func (s *state) measure() float64 {
	length := s.costOfCount(s.blocksIn)
	for _, r := range s.used {
		row := s.row(0, r)
		length += s.blockCosts[r] - s.WithinGain(row[r])
		for t, m := range row {
			if t < int(r) || s.Directed && t > int(r) {
				length -= s.Factorials.Of(m)
			}
		}
		if s.corrected {
			for i := range s.Sides {
				for _, h := range s.histogram(i, r) {
					length -= s.Factorials.Of(h)
				}
			}
		}
	}
	if s.Scored() {
		length -= s.weightsGain()
	}
	if s.unobserved != nil {
		length += s.unobservedLength()
	}
	return length
}

// blockCost returns the terms of the length that depend on block r alone, if it gained the given nodes and the given
// edge ends on each side.
func (s *state) blockCost(r, nodes int32, ends [2]int32) float64 {
	in := ends[1]
	if s.Directed {
		in += s.counts[1].ends[r]
	}
	return s.BlockCost(s.corrected, s.size(r)+nodes, s.counts[0].ends[r]+ends[0], in)
}

// costOfCount returns the terms, outside the tree, that depend only on the number of blocks in each mode.
func (s *state) costOfCount(blocks [2]int) float64 {
	if s.tree != nil {
		return s.SizesCost(blocks)
	}
	if s.TwoMode() {
		return s.CountCost(blocks)
	}
	for len(s.countCosts) <= blocks[0] {
		s.countCosts = append(s.countCosts, 0)
	}
	if s.countCosts[blocks[0]] == 0 {
		s.countCosts[blocks[0]] = s.CountCost(blocks)
	}
	return s.countCosts[blocks[0]]
}

// costWithMore is the cost of the number of blocks, if a mode had that many more of them.
func (s *state) costWithMore(mode, more int) float64 {
	blocks := s.blocksIn
	blocks[mode] += more
	return s.costOfCount(blocks)
}

// saving is what one block fewer in a mode takes off the cost of their number. A mode's last block cannot go.
func (s *state) saving(mode int) float64 {
	if s.blocksIn[mode] < 2 {
		return 0
	}
	return s.costOfCount(s.blocksIn) - s.costWithMore(mode, -1)
}
