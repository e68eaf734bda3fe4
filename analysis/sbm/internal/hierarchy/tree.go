// Package hierarchy holds the levels of a nested block model above its blocks, and searches for the shortest ones.
//
// A level sorts items into groups. The items of the lowest level are the blocks, and those of any other are the groups of
// the level below. The top level has one group for each mode. Package description gives the terms.
package hierarchy

import (
	"slices"

	"blockfit/analysis"
)

// Groupings give the group of each item at each level, from the lowest to the top. Groups are numbered without gaps.
type Groupings [][]int32

// Top returns the groupings that have no level but the top.
func Top(m Multigraph) Groupings {
	groupOf := make([]int32, len(m.Items))
	for item := range groupOf {
		groupOf[item] = int32(m.Items[item].Mode)
	}
	return Groupings{groupOf}
}

// Compact returns a copy with the groups that have items numbered in the order of their first items.
func (g Groupings) Compact() Groupings {
	compact := make(Groupings, len(g))
	groupOf := g[0]
	for l := range g {
		number := make([]int32, slices.Max(groupOf)+1)
		var above []int32
		groups := int32(0)
		compact[l] = make([]int32, len(groupOf))
		for item, r := range groupOf {
			if number[r] == 0 {
				groups++
				number[r] = groups
				if l+1 < len(g) {
					above = append(above, g[l+1][r])
				}
			}
			compact[l][item] = number[r] - 1
		}
		groupOf = above
	}
	return compact
}

// A Tree holds the counts of all levels, and prices changes to the lowest.
//
// Every change is the transfer of a cargo from one group of the lowest level to another. The cargo is some edges, which may
// come with items. It is a node whose block changes, a block that changes its group or joins another block, or a whole
// group. A transfer goes: [Tree.Pack] the edges, [Tree.Lift] them, ask for the [Tree.Delta] of any group, and [Tree.Place] them.
type Tree struct {
	levels []*level
	loops  int32 // the edges within the cargo
	lifted int   // the cargo is out of the counts of so many levels; most transfers reach only the lowest few
}

// NewTree counts the groupings of a multigraph. The lowest level gets spare empty groups.
func NewTree(m Multigraph, groupings Groupings, spare int) *Tree {
	t := new(Tree)
	for l, groupOf := range groupings {
		m = m.coarsen(groupOf)
		t.levels = append(t.levels, newLevel(slices.Clone(groupOf), m, spare*analysis.OneIf(l == 0)))
		if l == 1 {
			t.levels[l].groupOf = append(t.levels[l].groupOf, make([]int32, spare)...)
		}
	}
	return t
}

// Groupings returns a copy of the groupings as they stand, in which empty groups leave gaps. The lowest is the caller's.
func (t *Tree) Groupings(lowest []int32) Groupings {
	groupings := Groupings{lowest}
	for _, l := range t.levels[1:] {
		groupings = append(groupings, slices.Clone(l.groupOf))
	}
	return groupings
}

// Length returns the terms of the description length that the levels make up.
func (t *Tree) Length() (length float64) {
	for _, l := range t.levels {
		length += l.length()
	}
	return length
}

// Pack adds to the cargo some edges on side i, whose other ends are in a group of the lowest level.
func (t *Tree) Pack(i int, group, edges int32) {
	if edges > 0 {
		t.levels[0].cargo[i].add(group, edges)
	}
}

// Lift says where the cargo is: in a group, as so many items, with so many loops.
func (t *Tree) Lift(from, items, loops int32) {
	t.levels[0].origin = place{from, items}
	t.loops = loops
}

// Delta returns the change in length if the cargo went to a group as so many items.
func (t *Tree) Delta(to, items int32) (delta float64) {
	at := place{to, items}
	for k, l := range t.levels {
		if at == l.origin { // so nothing changes from here up
			break
		}
		t.liftFrom(k)
		delta += l.cost(at, t.loops) - l.originCost
		at = t.above(k, at.group, l.size[at.group] == 0)
	}
	return delta
}

// Place ends a transfer, and puts the cargo in a group as so many items.
func (t *Tree) Place(to, items int32) {
	at := place{to, items}
	for k, l := range t.levels {
		if k >= t.lifted && at == l.origin {
			break
		}
		t.liftFrom(k)
		at = t.above(k, at.group, l.add(at, t.loops, 1))
	}
	for _, l := range t.levels[:max(t.lifted, 1)] {
		l.cargo[0].clear()
		l.cargo[1].clear()
	}
	t.lifted = 0
}

// liftFrom takes the cargo out of the counts of level k, unless it is out. It is out of those below.
func (t *Tree) liftFrom(k int) {
	if k < t.lifted {
		return
	}
	t.lifted++
	l := t.levels[k]
	if k > 0 {
		for i := range l.Sides {
			below := &t.levels[k-1].cargo[i]
			for _, r := range below.groups {
				l.cargo[i].add(l.groupOf[r], below.edges[r])
			}
		}
	}
	emptied := l.add(l.origin, t.loops, -1)
	l.originCost = l.cost(l.origin, t.loops)
	if k+1 < len(t.levels) {
		t.levels[k+1].origin = t.above(k, l.origin.group, emptied)
	}
}

// above returns the place, one level up, of a cargo in group r of level k. It is an item there if it is all that r holds.
func (t *Tree) above(k int, r int32, alone bool) place {
	if k+1 == len(t.levels) {
		return place{}
	}
	return place{t.levels[k+1].groupOf[r], int32(analysis.OneIf(alone))}
}
