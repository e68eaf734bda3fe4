package sbm

import (
	"math"
	"slices"

	"blockfit/analysis/sbm/internal/hierarchy"
)

// nest turns the best flat partition into the best nested one. Levels above the blocks make a block cheaper to describe, so
// more blocks pay their way, and these in turn call for other levels. So it splits blocks and regroups them by turns.
func (s *search) nest() {
	if s.stopped() {
		return
	}
	s.load(s.best.labels, 0)
	s.best = noSnapshot()
	s.regroup(hierarchy.Search.Rebuild)
	grouped := s.blocks() // when the levels were last built
	for round := 0; !s.stopped(); round++ {
		before := s.blocks()
		s.splitEach(splitRule(1 + round%2))
		s.sweep(1)
		s.sweepUncertain(0.5)
		settled := s.blocks() <= before+before/25
		if s.blocks() > grouped*3/2 || settled && s.blocks() > grouped*5/4 {
			grouped = s.blocks()
			s.regroup(hierarchy.Search.Rebuild)
		}
		if settled {
			break
		}
	}
	s.regroup(s.remake)
	s.refine(0)
}

// remake improves the levels, and tries to make anew those so small that it costs about as much as a few sweeps.
func (s *search) remake(search hierarchy.Search, blocks hierarchy.Multigraph, old hierarchy.Groupings) hierarchy.Groupings {
	search.RemakeUpTo = max(int(math.Sqrt(float64(s.Edges))), 16)
	return search.Improve(blocks, old)
}

// nestFromBelow starts a nested search from many small blocks, which it groups and then merges. That can reach blocks which
// pay only once they are grouped.
func (s *search) nestFromBelow(blocks int, parity bool) {
	s.growCells(blocks, parity)
	s.fill(s.minBlocks)
	s.regroup(hierarchy.Search.Rebuild)
	s.regroup(s.remake)
	s.mergeDown()
	s.refine(1)
}

// splitEach tries to split every block by growth and, failing that, by another rule.
func (s *search) splitEach(other splitRule) {
	for _, r := range slices.Clone(s.used) {
		before := s.length
		s.trySplit(r, splitByGrowth)
		if s.length == before {
			s.trySplit(r, other)
		}
	}
	s.keepIfShorter()
}

// regroup replaces the levels above the blocks by those that a method finds, and leaves room for every block to split.
func (s *search) regroup(method func(hierarchy.Search, hierarchy.Multigraph, hierarchy.Groupings) hierarchy.Groupings) {
	above := s.above()
	s.load(s.label, min(s.blocks()+4, MaxBlocks+1-s.blocks()))
	blocks := s.multigraph()
	groupings := hierarchy.Top(blocks)
	if above != nil {
		groupings = s.ofBlocks(above)
	}
	s.plant(blocks, method(hierarchy.Search{Context: s.ctx, Random: s.random}, blocks, groupings))
	s.keepIfShorter()
}
