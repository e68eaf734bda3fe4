package community

import (
	"slices"

	"blockfit/analysis"
	"blockfit/analysis/partition"
)

// A pass improves a partition in place.
type pass func(s *searcher, g *graph, labels []int32)

// louvain combines two runs of the Louvain algorithm. On a large graph they share their first level,
// which is most of the work.
func (e ensemble) louvain(g *graph) (labels []int32, apart [][]int32) {
	again := func(s *searcher, g *graph, labels []int32) { s.louvain(g, labels, untilStable, 0) }
	search := func(g *graph) []int32 {
		starts := e.starts(g)
		apart = labelsOf(starts)
		return e.combine(g, again, starts, attemptsWithin(g, 20_000, 4)).labels
	}
	if len(g.links) < 1_000_000 {
		labels = search(g)
	} else {
		labels = singletons(g.nodes())
		e[0].moveNodes(g, labels, oneSweep)
		e[0].moveNodes(g, labels, oneSweep)
		count := compact(labels, g.nodes())
		ofGroups := search(e[0].aggregate(g, labels, count, new(graph)))
		for member, found := range apart {
			apart[member] = make([]int32, len(labels))
			project(apart[member], labels, found)
		}
		project(labels, labels, ofGroups)
	}
	labels, _ = e[0].finish(g, labels)
	return labels, apart
}

// leiden combines two Louvain starts, and then works in rounds until modularity stops rising. In a round each member
// improves the best partition by Leiden passes, and their results are combined. In the first rounds one member makes
// a fresh start instead. A network that needs more rounds than those has weak structure, on which progress is slow
// but steady, so later rounds make more passes and need a smaller rise.
func (e ensemble) leiden(g *graph) (labels []int32, apart [][]int32) {
	const (
		freshRounds = 3
		attempts    = 4
	)
	starts := e.starts(g)
	best := e.combine(g, (*searcher).leiden, starts, attempts)
	for round := 0; e[0].ctx.Err() == nil; round++ {
		passes := 1 + 2*analysis.OneIf(round >= freshRounds)
		parents := e.bestOf(g, 1, func(s *searcher, member int) []int32 {
			if member == 1 && round < freshRounds {
				return s.start(g, round)
			}
			labels := slices.Clone(best.labels)
			for range passes {
				s.leiden(g, labels)
			}
			return labels
		})
		previous := best.quality
		best = e.combine(g, (*searcher).leiden, parents, attempts)
		analysis.ProgressOf(e[0].ctx).Add(1)
		if best.quality-previous < leastRise(round) {
			break
		}
	}
	labels, _ = e[0].finish(g, best.labels)
	return labels, labelsOf(starts)
}

// leastRise is the rise in modularity that a round must bring for there to be another. One poor round
// may be bad luck, so the first is the last only if it finds next to nothing.
func leastRise(round int) float64 {
	if round == 0 {
		return 1e-5
	}
	return 2e-4 / float64(1+round*round/4)
}

// starts returns each member's best start. Only a small graph gets more than one attempt.
func (e ensemble) starts(g *graph) [2]candidate {
	return e.bestOf(g, attemptsWithin(g, 2000, 32), func(s *searcher, attempt int) []int32 { return s.start(g, attempt) })
}

// start makes a numbered attempt at a partition by Louvain's method. Even attempts make one sweep a level, which gives
// finer levels and suits real networks. Odd ones move nodes until each level is stable, which suits noisy ones. The
// first few attempts begin with each node alone, and later ones with random blocks.
func (s *searcher) start(g *graph, attempt int) []int32 {
	labels := singletons(g.nodes())
	if attempt >= 8 {
		blocks := 1 + s.random.Int32N(int32(g.nodes()))
		for i := range labels {
			labels[i] = s.random.Int32N(blocks)
		}
	}
	s.louvain(g, labels, attempt%2 == 1, 0)
	return labels
}

// combine searches among the partitions that keep together whatever both parents do: the core groups of Ovelgönne and
// Geyer-Schulz, "An ensemble learning strategy for graph clustering" (2013). The core groups are usually so few that
// several attempts cost less than one pass over g. The first attempt starts from the better parent, so the child is no
// worse.
func (e ensemble) combine(g *graph, improve pass, parents [2]candidate, mostAttempts int) candidate {
	parent := better(parents[0], parents[1])
	if e[0].ctx.Err() != nil {
		return parent
	}
	cores, count := g.connectedParts(partition.Intersect(parents[0].labels, parents[1].labels))
	coarse := e[0].aggregate(g, cores, count, &e[0].cores)
	groupLabels := labelsOfGroups(parent.labels, cores, count)
	children := e.bestOf(coarse, attemptsWithin(coarse, len(g.links)/4, mostAttempts), func(s *searcher, attempt int) []int32 {
		labels := slices.Clone(groupLabels)
		if attempt > 0 && 2*len(coarse.links) < len(g.links) {
			labels = s.start(coarse, attempt)
		}
		improve(s, coarse, labels)
		return labels
	})
	child := better(children[0], children[1])
	project(cores, cores, child.labels)
	return candidate{cores, parent.quality + child.quality - coarse.quality(groupLabels)}
}
