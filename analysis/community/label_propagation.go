package community

import (
	"slices"

	"blockfit/analysis"
)

// labelPropagation is label propagation: Raghavan, Albert and Kumara, Phys. Rev. E 76, 036106 (2007),
// doi:10.1103/PhysRevE.76.036106. It keeps the better of two runs that break ties differently. In the result every node
// has at least as much weight in its own community as in any other.
func (e ensemble) labelPropagation(g *graph) (labels []int32, apart [][]int32) {
	var best [2]candidate
	analysis.ProgressOf(e[0].ctx).Expect(len(e))
	e.each(g, func(member int, s *searcher) {
		part, finish := analysis.Part(s.ctx, 1)
		defer finish()
		best[member] = s.propagateAndMerge(g, member == 0, analysis.ProgressOf(part))
	})
	labels, _ = g.connectedParts(better(best[0], best[1]).labels)
	return labels, [][]int32{best[0].labels, best[1].labels}
}

// propagateAndMerge propagates labels, starting with one for each node. That alone leaves many fragments, so up to four times it
// merges fragments where that raises modularity, and propagates again.
func (s *searcher) propagateAndMerge(g *graph, favourSmall bool, progress *analysis.Progress) candidate {
	const rounds = 4
	progress.Begin("", 2*rounds) // the first propagation takes about as long as the others together
	labels := singletons(g.nodes())
	s.propagate(g, labels, favourSmall)
	best := candidate{labels, g.quality(labels)}
	progress.Add(rounds - 1)
	for range rounds {
		progress.Add(1)
		count := compact(best.labels, g.nodes())
		merged := singletons(count)
		s.moveNodes(s.aggregate(g, best.labels, count, s.level(0)), merged, oneSweep, 1)
		if compact(merged, count) == count {
			break
		}
		labels = slices.Clone(best.labels)
		project(labels, labels, merged)
		s.propagate(g, labels, favourSmall)
		quality := g.quality(labels)
		if quality <= best.quality {
			break
		}
		best = candidate{labels, quality}
	}
	return best
}

// propagate gives each node the label with most weight among its neighbours, until none changes. A node
// keeps its label on a tie. Other ties go to the first label met, which is quick, or to the smallest
// community, which in a dense network slows the growth of one that would swallow the rest.
func (s *searcher) propagate(g *graph, labels []int32, favourSmall bool) {
	s.sumBlocks(g, labels)
	vote := func(i int32) bool {
		own := labels[i]
		if s.blocks[own].strength != g.strength[i] && g.weightMargin(i, labels) >= 0 {
			return false // an outright majority needs no count
		}
		s.gather(g, i, labels)
		best := own
		votes := s.blocks[own].weight * (1 + rounding)
		least := uint64(0)
		for _, label := range s.touched {
			b := &s.blocks[label]
			size := uint64(b.strength.out) + uint64(b.strength.in)
			if b.weight > votes || b.weight == votes && favourSmall && size < least {
				best = label
				votes = b.weight
				least = size
			}
			b.weight = 0
		}
		s.touched = s.touched[:0]
		if best != own {
			s.move(g, labels, i, best)
		}
		return best != own
	}
	s.sweeps(g, labels, untilStable, func(nodes []int32) []int32 { return s.visit(g, labels, nodes, vote) })
}
