package hierarchy

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
)

// A solution is some groupings and their length.
type solution struct {
	groupings Groupings
	length    float64
}

func shorter(a, b solution) solution {
	if b.length < a.length-rounding {
		return b
	}
	return a
}

// A Search looks for the groupings with the least length. Once its context ends it returns soon, with valid groupings.
type Search struct {
	Context context.Context
	Random  *rand.Rand
	// RemakeUpTo is the most items of a level that Improve tries to make anew, at a cost that grows with their square.
	RemakeUpTo int
}

// Rebuild makes new groupings, and returns them unless the old ones are shorter.
func (search Search) Rebuild(m Multigraph, old Groupings) Groupings {
	return shorter(measure(m, old), search.improve(m, search.build(m))).groupings
}

// build makes groupings from the bottom up. Each level has a third as many groups as items, as the shortest ones tend to.
func (search Search) build(m Multigraph) Groupings {
	wanted := len(m.Items) / 3
	if wanted <= len(m.Graph.ModeSizes) {
		return Top(m)
	}
	s := newSorter(m, withSingletons(Top(m)), 0, search.Random)
	for s.groupCount() > wanted {
		if search.Context.Err() != nil {
			return Top(m)
		}
		merges := min(s.groupCount()-wanted, (s.groupCount()+2)/3)
		s.mergeRound(merges, merges)
	}
	groupOf := s.solution().groupings[0]
	return append(Groupings{groupOf}, search.build(m.coarsen(groupOf))...)
}

// withSingletons inserts a lowest level in which every item is a group.
func withSingletons(groupings Groupings) Groupings {
	own := make([]int32, len(groupings[0]))
	for item := range own {
		own[item] = int32(item)
	}
	return append(Groupings{own}, groupings...)
}

// withoutLowest deletes the lowest level.
func withoutLowest(groupings Groupings) Groupings {
	groupOf := make([]int32, len(groupings[0]))
	for item, r := range groupings[0] {
		groupOf[item] = groupings[1][r]
	}
	return append(Groupings{groupOf}, groupings[2:]...)
}

func measure(m Multigraph, groupings Groupings) solution {
	return solution{groupings, NewTree(m, groupings, 0).Length()}
}

// Improve returns groupings that are no longer than those given. Level by level from the lowest, it moves items and merges
// groups, and tries the level's deletion. It also tries to make a small level anew, and to insert one below it. These are
// the steps of Peixoto, Phys. Rev. X 4, 011047 (2014).
func (search Search) Improve(m Multigraph, groupings Groupings) Groupings {
	return search.improve(m, groupings).groupings
}

func (search Search) improve(m Multigraph, groupings Groupings) solution {
	best := measure(m, groupings)
	if search.Context.Err() != nil {
		return best
	}
	for len(best.groupings) > 1 {
		best = shorter(best, search.polish(m, best.groupings))
		deleted := measure(m, withoutLowest(best.groupings))
		if deleted.length > best.length+rounding {
			break
		}
		best = deleted
	}
	if len(m.Items) <= search.RemakeUpTo {
		if len(best.groupings) > 1 {
			best = shorter(best, search.insert(m, withoutLowest(best.groupings)))
		}
		best = shorter(best, search.insert(m, best.groupings))
	}
	if len(best.groupings) > 1 {
		groups := m.coarsen(best.groupings[0])
		before := measure(groups, best.groupings[1:]).length
		above := search.improve(groups, best.groupings[1:])
		best = solution{slices.Concat(best.groupings[:1], above.groupings), best.length + above.length - before}
	}
	return best
}

// polish anneals the lowest level, and merges its groups where that helps.
func (search Search) polish(m Multigraph, groupings Groupings) solution {
	s := newSorter(m, groupings, 2+len(groupings[1])/4, search.Random)
	s.sweep(1)
	s.sweep(0.5)
	s.mergeRound(0, math.MaxInt)
	s.sweep(0)
	return s.solution()
}

// insert adds a lowest level. It starts with a group for each item, and merges them until the length has risen twice.
func (search Search) insert(m Multigraph, groupings Groupings) solution {
	s := newSorter(m, withSingletons(groupings), 0, search.Random)
	best := solution{length: math.Inf(1)}
	for rises := 0; rises < 2 && search.Context.Err() == nil; {
		groups := s.groupCount()
		s.mergeRound(max(groups/5, 1), max(groups/3, 1))
		if 2*groups <= len(m.Items) {
			s.sweep(0)
		}
		rises++
		if s.total < best.length-rounding {
			best, rises = s.solution(), 0
		}
	}
	return best
}
