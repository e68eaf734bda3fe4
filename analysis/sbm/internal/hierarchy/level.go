package hierarchy

import (
	"iter"
	"math/bits"

	"blockfit/analysis/sbm/internal/description"
)

// A level holds the counts of one grouping. Its groups are slots, of which some are empty.
type level struct {
	*description.Graph
	groupOf       []int32 // of each item
	size          []int32 // n_R
	mode          []int
	items, groups [2]int32  // in each mode
	edges         [2]matrix // e_RS, on each side; an edge within a group counts once

	cargo      [2]tally // the edges of the tree's cargo by the group at their other end, on each side
	origin     place    // of the cargo
	originCost float64
}

// A place is a group, and the number of its items that the cargo makes up.
type place struct{ group, items int32 }

// A matrix is a square of counts that knows where it is not 0.
type matrix struct {
	width, words int
	cells        []int32
	occupied     []uint64 // a bit for each cell
}

func newMatrix(width int) matrix {
	words := (width + 63) / 64
	return matrix{width, words, make([]int32, width*width), make([]uint64, width*words)}
}

func (m *matrix) row(r int32) []int32 { return m.cells[int(r)*m.width:][:m.width] }

func (m *matrix) add(r, t, edges int32) {
	cell, word := &m.cells[int(r)*m.width+int(t)], &m.occupied[int(r)*m.words+int(t>>6)]
	*cell += edges
	*word |= 1 << (t & 63)
	if *cell == 0 {
		*word &^= 1 << (t & 63)
	}
}

// neighbours yields the columns, other than r, in which row r is not 0.
func (m *matrix) neighbours(r int32) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for w, word := range m.occupied[int(r)*m.words:][:m.words] {
			for ; word != 0; word &= word - 1 {
				if t := int32(w<<6 + bits.TrailingZeros64(word)); t != r && !yield(t) {
					return
				}
			}
		}
	}
}

// newLevel counts a grouping whose groups are given as a multigraph, and leaves spare empty slots.
func newLevel(groupOf []int32, groups Multigraph, spare int) *level {
	slots := len(groups.Items) + spare
	l := &level{Graph: groups.Graph, groupOf: groupOf, size: make([]int32, slots), mode: make([]int, slots)}
	for _, r := range groupOf {
		l.size[r]++
	}
	for i := range l.Sides {
		l.edges[i], l.cargo[i] = newMatrix(slots), newTally(slots)
	}
	for r, group := range groups.Items {
		l.mode[r] = group.Mode
		l.items[group.Mode] += l.size[r]
		l.groups[group.Mode]++
		for i := range l.Sides {
			l.edges[i].add(int32(r), int32(r), group.Loops)
			for _, link := range group.Links[i] {
				l.edges[i].add(int32(r), link.To, link.Edges)
			}
		}
	}
	return l
}

// length returns the level's terms of the description length.
func (l *level) length() float64 {
	length := l.GroupingCost(l.items[0], l.groups[0]) + l.GroupingCost(l.items[1], l.groups[1])
	for r := range int32(len(l.size)) {
		n, row := l.size[r], l.edges[0].row(r)
		length += l.PairCost(l.PairsWithin(n), row[r]) - l.Factorials.Of(n)
		for t := range l.edges[0].neighbours(r) {
			if t < r || l.Directed {
				length += l.PairCost(n*l.size[t], row[t])
			}
		}
	}
	return length
}

// cost returns what the level's length would gain if the cargo, with its loops, came to a place.
func (l *level) cost(at place, loops int32) (cost float64) {
	r, items := at.group, at.items
	table := l.Factorials
	before := l.size[r]
	after := before + items
	for i := range l.Sides {
		row, cargo := l.edges[i].row(r), &l.cargo[i]
		if items > 0 { // the group's own edges spread over more pairs
			for t := range l.edges[i].neighbours(r) {
				cost += table.Rising(after*l.size[t], row[t]) - table.Rising(before*l.size[t], row[t])
			}
		}
		for _, t := range cargo.groups {
			if t != r {
				cost += table.Rising(after*l.size[t]+row[t], cargo.edges[t]) - table.Rising(row[t]+1, cargo.edges[t])
			}
		}
		loops += cargo.edges[r]
	}
	within := l.edges[0].row(r)[r]
	cost += l.PairCost(l.PairsWithin(after), within+loops) - l.PairCost(l.PairsWithin(before), within)
	if items > 0 {
		all, groups := l.items[l.mode[r]], l.groups[l.mode[r]]
		cost -= l.GroupingCost(all, groups)
		if before == 0 {
			groups++
		}
		cost += l.GroupingCost(all+items, groups) - table.Of(after) + table.Of(before)
	}
	return cost
}

// add puts the cargo, with its loops, in a place. With the sign -1 it takes it away. It reports
// whether the group opened or emptied.
func (l *level) add(at place, loops, sign int32) (toggled bool) {
	r, items := at.group, at.items
	for i := range l.Sides {
		cargo := &l.cargo[i]
		for _, t := range cargo.groups {
			if t != r {
				l.edges[i].add(r, t, sign*cargo.edges[t])
				l.edges[l.Mirror(i)].add(t, r, sign*cargo.edges[t])
			}
		}
		loops += cargo.edges[r]
	}
	for i := range l.Sides {
		l.edges[i].add(r, r, sign*loops)
	}
	toggled = l.size[r] == 0 || l.size[r] == -sign*items
	l.size[r] += sign * items
	l.items[l.mode[r]] += sign * items
	if toggled {
		l.groups[l.mode[r]] += sign
	}
	return toggled
}
