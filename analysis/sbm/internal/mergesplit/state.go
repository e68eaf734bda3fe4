package mergesplit

import (
	"slices"

	"blockfit/analysis/sbm/internal/description"
)

// A state is a hierarchy with the counts that its description length depends on. Its last level has one block for each mode.
// In the flat model that is the second level, and it never changes.
//
// An item moves in three steps: gather collects its links, delta prices a block for it, and move takes it there. A block is
// opened before it gets its first item, and closed after it loses its last.
type state struct {
	*Target
	sides  int
	finest *level
	length float64
	work   int // roughly the edges and blocks that have been visited

	// Of the finest level alone.
	costs      *description.ExactBlockCosts
	blockCosts []float64
	histograms [2][]int32 // eta_rk on each side, under degree correction
	scores     *scoreSums // in a scored graph
}

// overhead is the work of gathering an item or pricing a move, besides that of the links.
const overhead = 20

func newState(target *Target, levels [][]int32) *state {
	g := target.Graph
	s := &state{Target: target, sides: len(g.Sides), costs: g.NewExactBlockCosts(target.Model.Corrected, target.partitions)}
	s.finest = &level{label: make([]int32, g.Nodes), position: make([]int32, g.Nodes)}
	if g.Scored() {
		s.scores = &scoreSums{graph: g, level: s.finest}
	}
	s.fill(s.finest, levels[0])
	top := s.finest
	for _, parents := range levels[1:] {
		top = s.addLevel(top, parents)
	}
	s.addTop(top)
	s.length = g.Length(target.Model, levels)
	return s
}

func (s *state) addLevel(below *level, parents []int32) *level {
	lv := &level{below: below, label: make([]int32, below.capacity), position: make([]int32, below.capacity)}
	below.above = lv
	s.fill(lv, parents)
	return lv
}

// addTop adds a level that has one block for each mode.
func (s *state) addTop(below *level) {
	parents := make([]int32, below.capacity)
	for _, r := range below.used[1] {
		parents[r] = 1
	}
	s.addLevel(below, parents)
}

// items lists the items of a level.
func (s *state) items(lv *level) []int32 {
	if lv.below != nil {
		return slices.Concat(lv.below.used[:]...)
	}
	nodes := make([]int32, s.Graph.Nodes)
	for v := range nodes {
		nodes[v] = int32(v)
	}
	return nodes
}

// fill puts the items of a new level in blocks that are numbered without gaps, and counts their edges.
func (s *state) fill(lv *level, labels []int32) {
	const spare = 4
	blocks := slices.Max(labels) + 1
	s.grow(lv, int(blocks)+spare)
	items := s.items(lv)
	for _, item := range items {
		lv.join(item, labels[item])
	}
	for r := range blocks {
		if lv.below == nil {
			lv.take(s.Graph.Mode(lv.members[r][0]))
		} else {
			lv.take(lv.below.mode[lv.members[r][0]])
		}
	}
	for _, item := range items {
		r := labels[item]
		s.gather(lv, item)
		lv.countEdges(r, s.sides)
		if lv.below == nil {
			s.countNodes(r, 1)
			s.scores.count(r)
		}
	}
}

func (s *state) grow(lv *level, capacity int) {
	if lv.below == nil {
		s.blockCosts = lengthened(s.blockCosts, capacity)
		s.scores.grow(capacity)
		for i, side := range s.Graph.Sides {
			if s.Model.Corrected {
				s.histograms[i] = lengthened(s.histograms[i], capacity*side.Classes)
			}
		}
	}
	lv.grow(capacity, s.sides)
}

// histogram returns the nodes of block r by degree class on side i.
func (s *state) histogram(i int, r int32) []int32 {
	classes := s.Graph.Sides[i].Classes
	return s.histograms[i][int(r)*classes:][:classes]
}

// countNodes updates what is kept of block r, which the gathered nodes have joined (1) or left (-1).
func (s *state) countNodes(r, sign int32) {
	s.blockCosts[r] = s.blockCost(r, 0)
	if !s.Model.Corrected {
		return
	}
	for i := range s.sides {
		histogram, class := s.histogram(i, r), s.Graph.Sides[i].Class
		for _, v := range s.finest.links.items {
			histogram[class[v]] += sign
		}
	}
}

// gather collects the links of one item.
func (s *state) gather(lv *level, item int32) {
	if lv.below != nil {
		lv.gatherBlock(item, s.sides)
		s.work += overhead + s.sides*lv.below.blocks()
		return
	}
	s.scores.clear()
	lv.gatherNode(item, s.Graph.Sides)
	s.scores.gatherNode(item)
	for i := range s.sides {
		s.work += overhead + len(s.Graph.Sides[i].Row(int(item)))
	}
}

// gatherMembers collects the links of all the items of a block.
func (s *state) gatherMembers(lv *level, r int32) {
	s.work += overhead + s.sides*lv.blocks() + int(lv.size(r))
	if lv.below != nil {
		lv.gatherMembers(r, s.sides)
		return
	}
	s.scores.clear()
	lv.gatherMembers(r, s.sides)
	s.scores.gatherMembers(r)
}

// move takes the gathered items to another block, which changes the length by delta. They stay gathered.
func (s *state) move(lv *level, to int32, delta float64) {
	from := lv.label[lv.links.items[0]]
	s.length += delta
	lv.shiftEdges(from, to, s.sides)
	for _, item := range lv.links.items {
		lv.leave(item)
		lv.join(item, to)
	}
	if lv.below == nil {
		s.countNodes(from, -1)
		s.countNodes(to, 1)
		s.scores.shift(from, to)
	}
	for up := lv.above; up.label[from] != up.label[to]; up = up.above {
		from, to = up.label[from], up.label[to]
		up.inheritLinks(s.sides)
		up.shiftEdges(from, to, s.sides)
	}
}

// place takes an item to a block, whatever that costs.
func (s *state) place(lv *level, item, to int32) {
	if lv.label[item] != to {
		s.gather(lv, item)
		s.move(lv, to, s.delta(lv, to))
	}
}

// open adds an empty block to a level, under the given parent.
func (s *state) open(lv *level, parent int32) int32 {
	if len(lv.free) == 0 {
		s.grow(lv, lv.capacity+lv.capacity/4+1)
	}
	before := s.childrenCost(lv, parent)
	r := lv.take(lv.above.mode[parent])
	lv.above.join(r, parent)
	s.length += s.childrenCost(lv, parent) - before
	return r
}

// close removes an empty block.
func (s *state) close(lv *level, r int32) {
	parent := lv.above.label[r]
	before := s.childrenCost(lv, parent)
	lv.above.leave(r)
	lv.release(r)
	s.length += s.childrenCost(lv, parent) - before
}

// mayOpen reports whether a level may have one more block.
func (s *state) mayOpen(lv *level) bool { return lv.below != nil || lv.blocks() < s.MaxBlocks }

// mayClose reports whether block r may go. An only child may not, so a move changes the number of blocks on one level alone.
func (s *state) mayClose(lv *level, r int32) bool {
	return lv.above.size(lv.above.label[r]) > 1 && (lv.below != nil || lv.blocks() > s.MinBlocks)
}
