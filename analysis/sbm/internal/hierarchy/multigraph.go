package hierarchy

import (
	"math/rand/v2"
	"slices"

	"blockfit/analysis/sbm/internal/description"
)

// A Multigraph is what a level sorts into groups: the blocks or groups of the level below, and the edges between them.
type Multigraph struct {
	Graph *description.Graph // the network at the bottom
	Items []Item
}

// An Item is a node of a multigraph.
type Item struct {
	Mode  int
	Loops int32     // the edges within it
	Links [2][]Link // to the other items, on each side of the graph
}

// A Link is the edges from one item to another.
type Link struct{ To, Edges int32 }

// coarsen returns the multigraph of the groups, which are numbered without gaps.
func (m Multigraph) coarsen(groupOf []int32) Multigraph {
	groups := make([]Item, slices.Max(groupOf)+1)
	members := make([][]int32, len(groups))
	for item, r := range groupOf {
		members[r] = append(members[r], int32(item))
	}
	sum := newTally(len(groups))
	for r := range groups {
		group := &groups[r]
		ends := int32(0) // of the edges between its items
		for i := range m.Graph.Sides {
			for _, item := range members[r] {
				for _, link := range m.Items[item].Links[i] {
					sum.add(groupOf[link.To], link.Edges)
				}
			}
			group.Links[i] = make([]Link, 0, len(sum.groups))
			for _, t := range sum.groups {
				if int(t) != r {
					group.Links[i] = append(group.Links[i], Link{t, sum.edges[t]})
				}
			}
			ends += sum.edges[r]
			sum.clear()
		}
		group.Loops = ends / 2
		for _, item := range members[r] {
			group.Loops += m.Items[item].Loops
			group.Mode = m.Items[item].Mode
		}
	}
	return Multigraph{m.Graph, groups}
}

// randomNeighbour returns the better linked of two random neighbours of an item on side i, or the item if it has none.
func (m Multigraph) randomNeighbour(item int32, i int, random *rand.Rand) int32 {
	links := m.Items[item].Links[i]
	if len(links) == 0 {
		return item
	}
	bits := random.Uint64()
	a, b := links[description.Scale(uint32(bits), len(links))], links[description.Scale(uint32(bits>>32), len(links))]
	if b.Edges > a.Edges {
		return b.To
	}
	return a.To
}

// A tally adds up edges by group, in time that follows the groups that they touch.
type tally struct {
	edges  []int32
	groups []int32 // where edges is not 0
}

func newTally(groups int) tally { return tally{edges: make([]int32, groups)} }

func (t *tally) add(group, edges int32) {
	if t.edges[group] == 0 {
		t.groups = append(t.groups, group)
	}
	t.edges[group] += edges
}

func (t *tally) clear() {
	for _, group := range t.groups {
		t.edges[group] = 0
	}
	t.groups = t.groups[:0]
}
