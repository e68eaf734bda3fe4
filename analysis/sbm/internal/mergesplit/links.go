package mergesplit

import (
	"blockfit/analysis"
	"blockfit/analysis/sbm/internal/description"
)

// links are the edges of some items that are about to move together, by the block at their other end.
type links struct {
	items  []int32    // one item, or all of a block
	to     [2][]int32 // on each side, the edges to the other items of each block
	blocks [2][]int32 // those for which to is not 0
	loops  int32      // the edges within and among the items, counted as in e_rr
	ends   [2]int32   // all of their edges, with the loops
}

func (k *links) clear(i int) {
	for _, t := range k.blocks[i] {
		k.to[i][t] = 0
	}
	k.blocks[i] = k.blocks[i][:0]
}

func (k *links) add(i int, t, edges int32) {
	if k.to[i][t] == 0 {
		k.blocks[i] = append(k.blocks[i], t)
	}
	k.to[i][t] += edges
}

// gatherBlock sets the links to those of a block of the level below.
func (lv *level) gatherBlock(item int32, sides int) {
	lv.links.items = append(lv.links.items[:0], item)
	for i := range sides {
		lv.links.clear(i)
		row := lv.below.row(i, item)
		for _, used := range lv.below.used {
			for _, t := range used {
				if t != item && row[t] > 0 {
					lv.links.add(i, lv.label[t], row[t])
				}
			}
		}
		lv.links.loops = row[item]
		lv.links.ends[i] = lv.below.ends[i][item]
	}
}

// gatherMembers sets the links to those of all the items of block r.
func (lv *level) gatherMembers(r int32, sides int) {
	lv.links.items = append(lv.links.items[:0], lv.members[r]...)
	for i := range sides {
		lv.links.clear(i)
		row := lv.row(i, r)
		for _, used := range lv.used {
			for _, t := range used {
				if t != r && row[t] > 0 {
					lv.links.add(i, t, row[t])
				}
			}
		}
		lv.links.loops = row[r]
		lv.links.ends[i] = lv.ends[i][r]
	}
}

// inheritLinks sets the links to those that the level below has gathered, summed by this level's blocks.
func (lv *level) inheritLinks(sides int) {
	from := &lv.below.links
	for i := range sides {
		lv.links.clear(i)
		for _, t := range from.blocks[i] {
			lv.links.add(i, lv.label[t], from.to[i][t])
		}
	}
	lv.links.loops = from.loops
	lv.links.ends = from.ends
}

// shiftEdges takes the gathered links from block r and gives them to block s.
func (lv *level) shiftEdges(r, s int32, sides int) {
	for i := range sides {
		from, to := lv.row(i, r), lv.row(i, s)
		for _, t := range lv.links.blocks[i] {
			k := lv.links.to[i][t]
			from[t] -= k
			to[t] += k
			back := lv.row(sides-1-i, t)
			back[r] -= k
			back[s] += k
		}
		from[r] -= lv.links.loops
		to[s] += lv.links.loops
		lv.ends[i][r] -= lv.links.ends[i]
		lv.ends[i][s] += lv.links.ends[i]
	}
}

// within returns the edges that the gathered items would have inside block r, counted as in e_rr.
func (k *links) within(r int32, sides int) int32 { return k.loops + k.to[0][r] + k.to[sides-1][r] }

// across returns the change in e_rs on side i when the gathered items move from r to s.
func (k *links) across(i int, r, s int32, sides int) int32 { return k.to[sides-1-i][r] - k.to[i][s] }

// gatherNode sets the links to those of a node.
func (lv *level) gatherNode(v int32, sides []description.Side) {
	k := &lv.links
	k.items = append(k.items[:0], v)
	k.loops = 0
	for i := range sides {
		side := &sides[i]
		k.clear(i)
		k.ends[i] = side.Degree[v]
		if side.Weights != nil {
			for e := side.Offsets[v]; e < side.Offsets[v+1]; e++ {
				k.add(i, lv.label[side.Neighbours[e]], int32(side.Weights[e]))
			}
			continue
		}
		// This is add for single edges, without the branch that a processor cannot predict.
		label, to, blocks := lv.label, k.to[i], k.blocks[i][:lv.capacity+1]
		listed := 0
		for _, u := range side.Row(int(v)) {
			t := label[u]
			blocks[listed] = t
			listed += analysis.OneIf(to[t] == 0)
			to[t]++
		}
		k.blocks[i] = blocks[:listed]
	}
}

// countEdges adds the gathered links to the row of block r.
func (lv *level) countEdges(r int32, sides int) {
	for i := range sides {
		row := lv.row(i, r)
		for _, t := range lv.links.blocks[i] {
			row[t] += lv.links.to[i][t]
		}
		row[r] += lv.links.loops
		lv.ends[i][r] += lv.links.ends[i]
	}
}
