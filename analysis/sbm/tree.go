package sbm

import (
	"math"
	"slices"

	"blockfit/analysis"
	"blockfit/analysis/sbm/internal/hierarchy"
)

// In the nested model a state has a tree, which holds the levels above its blocks. This file keeps the two in step. A move
// between two blocks of one group leaves the tree as it is, unless it opens or empties a block.

// loadNested is load with the levels above the blocks, as a snapshot holds them. The nodes of a block must share a group.
func (s *state) loadNested(labels []int32, above hierarchy.Groupings, spare int) {
	s.load(labels, spare)
	if above != nil {
		s.plant(s.multigraph(), s.ofBlocks(above))
	}
}

// ofBlocks turns the levels of a snapshot into groupings of the blocks, which must have no gaps.
func (s *state) ofBlocks(above hierarchy.Groupings) hierarchy.Groupings {
	groupings := slices.Clone(above)
	groupings[0] = make([]int32, s.blocks())
	for v, r := range s.label {
		groupings[0][r] = above[0][v]
	}
	return groupings.Compact()
}

// reload closes the gaps between the blocks, and leaves spare empty slots.
func (s *state) reload(spare int) { s.loadNested(s.label, s.above(), spare) }

// above returns the levels above the blocks, as a snapshot holds them.
func (s *state) above() hierarchy.Groupings {
	if s.tree == nil {
		return nil
	}
	groups := make([]int32, s.Nodes)
	for v, r := range s.label {
		groups[v] = s.groupOf[r]
	}
	return s.tree.Groupings(groups)
}

// multigraph returns the blocks and the edges between them. The blocks must have no gaps.
func (s *state) multigraph() hierarchy.Multigraph {
	items := make([]hierarchy.Item, s.blocks())
	for _, r := range s.used {
		item := &items[r]
		item.Mode, item.Loops = s.blockMode(r), s.row(0, r)[r]
		for i := range s.counts {
			for t, edges := range s.row(i, r)[:len(items)] {
				if edges > 0 && int32(t) != r {
					item.Links[i] = append(item.Links[i], hierarchy.Link{To: int32(t), Edges: edges})
				}
			}
		}
	}
	return hierarchy.Multigraph{Graph: s.Graph, Items: items}
}

// plant gives a flat state a tree over its multigraph.
func (s *state) plant(blocks hierarchy.Multigraph, groupings hierarchy.Groupings) {
	s.length -= s.costOfCount(s.blocksIn)
	s.tree = hierarchy.NewTree(blocks, groupings, 0)
	s.length += s.costOfCount(s.blocksIn) + s.tree.Length()
	s.groupOf = analysis.Zeroed(s.groupOf, s.capacity)
	copy(s.groupOf, groupings[0])
}

// changesTree reports whether a node's move between two blocks does.
func (s *state) changesTree(from, to int32) bool {
	return s.tree != nil && (s.groupOf[from] != s.groupOf[to] || s.size(from) == 1 || s.size(to) == 0)
}

// treeAllowance is the most that a node's move out of block r is expected to take off the tree's length. A block that
// is far worse for the node by its own edges is seldom much better by its group's.
func (s *state) treeAllowance(r int32) float64 {
	if s.size(r) == 1 {
		return math.Inf(1)
	}
	return 3 // nats
}

// holds returns 1 if block r has so many nodes, and otherwise 0: the items that a move takes out of the tree or puts in.
func (s *state) holds(r, nodes int32) int32 { return int32(analysis.OneIf(s.size(r) == nodes)) }

// lift takes the edges of the pending move's node out of the tree, unless they are out.
func (s *state) lift(pending *pendingMove) {
	if pending.lifted {
		return
	}
	r := pending.from
	for i := range s.counts {
		c := &s.counts[i]
		for _, t := range c.neighbourBlocks {
			s.tree.Pack(i, s.groupOf[t], c.toBlock[t])
		}
		s.tree.Pack(i, s.groupOf[r], c.toBlock[r])
	}
	s.tree.Lift(s.groupOf[r], s.holds(r, 1), 0)
	pending.lifted = true
}

// treeDelta returns the change in the tree's length if the node moved.
func (s *state) treeDelta(pending *pendingMove, to int32) float64 {
	s.lift(pending)
	return s.tree.Delta(s.groupOf[to], s.holds(to, 0))
}

// treeSaving returns what joining block t to r would take off the length of the tree, if there is one.
func (s *state) treeSaving(r, t int32) float64 {
	if s.tree == nil {
		return 0
	}
	delta := s.liftBlock(t, r)
	s.tree.Place(s.groupOf[t], 1)
	return -delta
}

// liftBlock takes block t out of the tree, and returns the change in the tree's length if it joined block r.
func (s *state) liftBlock(t, r int32) float64 {
	var loops int32
	if s.groupOf[t] != s.groupOf[r] { // otherwise its edges stay in their group
		loops = s.row(0, t)[t]
		for i := range s.counts {
			for u, edges := range s.row(i, t) {
				if edges > 0 && int32(u) != t {
					s.tree.Pack(i, s.groupOf[u], edges)
				}
			}
		}
	}
	s.tree.Lift(s.groupOf[t], 1, loops)
	return s.tree.Delta(s.groupOf[r], 0)
}
