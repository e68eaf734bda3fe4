package community

import (
	"slices"

	"blockfit/analysis"
	"blockfit/analysis/partition"
)

// A pass improves a partition in place.
type pass func(s *searcher, g *graph, labels []int32)

// A level is a graph's nodes in groups, and the aggregate of those.
type level struct {
	groups []int32
	coarse *graph
}

// A large graph's nodes are first grouped by a few sweeps at a raised resolution. Otherwise the first community to take shape
// may spread over others that have yet to, which no later level could undo, whereas groups that are too small are merged there.
const (
	groupingSweeps     = 4
	groupingResolution = 4
)

// firstLevel has both members group the nodes, which is most of the work of Louvain's method. A small graph is its own first
// level.
func (e ensemble) firstLevel(g *graph) level {
	groups := singletons(g.nodes())
	if !g.large() {
		return level{groups, g}
	}
	rough := analysis.OneIf(g.nodes() > mostWeighed) // rough sweeps are cheaper, and are followed by one more
	e.moveNodes(g, groups, groupingSweeps+rough, groupingResolution)
	return level{groups, e.aggregate(g, groups, compact(groups, g.nodes()), new(graph))}
}

// expand gives each node the label of its group.
func (l level) expand(ofGroups []int32) []int32 {
	labels := make([]int32, len(l.groups))
	project(labels, l.groups, ofGroups)
	return labels
}

// begin combines two runs of the Louvain algorithm on the first level. It also returns what they found apart.
func (e ensemble) begin(first level, improve pass, attempts int) (labels []int32, apart [][]int32) {
	starts := e.starts(first.coarse)
	apart = [][]int32{first.expand(starts[0].labels), first.expand(starts[1].labels)}
	return first.expand(e.combine(first.coarse, improve, starts, attempts).labels), apart
}

// louvain is the beginning of a search and its finish, with nothing between.
func (e ensemble) louvain(g *graph) (labels []int32, apart [][]int32) {
	progress := analysis.ProgressOf(e[0].ctx)
	progress.Expect(3)
	first := e.firstLevel(g)
	progress.Add(2)
	again := func(s *searcher, g *graph, labels []int32) { s.louvain(g, labels, untilStable, 0) }
	labels, apart = e.begin(first, again, attemptsWithin(first.coarse, 20_000, 4))
	return e.finish(g, labels), apart
}

// leidenAttempts is the most that each member makes when Leiden's method combines two partitions.
const leidenAttempts = 4

// leiden begins as louvain does, and then works in rounds until modularity stops rising. In a round each member
// improves the best partition by Leiden passes, and their results are combined. In the first rounds one member makes
// a fresh start instead. A network that needs more rounds than those has weak structure, on which progress is slow
// but steady, so later rounds make more passes and need a smaller rise. A large one is first annealed, which ends the
// search if it gains more than the round before.
func (e ensemble) leiden(g *graph) (labels []int32, apart [][]int32) {
	progress := analysis.ProgressOf(e[0].ctx)
	progress.Advise("%s would shorten it", optionMethod.Set(string(Louvain)))
	progress.Expect(3) // this level and two passes
	first := e.firstLevel(g)
	progress.Add(1)
	labels, apart = e.begin(first, (*searcher).leiden, leidenAttempts)
	e.moveNodes(g, labels, untilStable, 1)
	alike := g.large() && partition.Cross(apart[0], apart[1]).ARI() > alikeStarts
	if alike && g.unweighted && len(g.links) >= firmDegree*g.nodes() {
		labels, _ = g.connectedParts(labels)
		return labels, apart
	}
	if g.nodes() <= mostWeighed {
		return e.rounds(g, first, labels, alike), apart
	}
	// With the nodes of each community together, most of what a pass looks up is in the cache.
	order := slices.Concat(partition.Members(labels)...)
	place := make([]int32, len(order))
	for k, i := range order {
		place[i] = int32(k)
	}
	inOrder := func(ofNodes []int32) []int32 { return level{groups: order}.expand(ofNodes) }
	found := e.rounds(g.renumbered(order, place), level{inOrder(first.groups), first.coarse}, inOrder(labels), alike)
	project(labels, place, found)
	return labels, apart
}

// rounds are those of [ensemble.leiden].
func (e ensemble) rounds(g *graph, first level, labels []int32, alike bool) []int32 {
	const freshRounds = 3
	progress := analysis.ProgressOf(e[0].ctx)
	best := candidate{labels, g.quality(labels)}
	for round := 0; e[0].ctx.Err() == nil; round++ {
		passes := 1 + 2*analysis.OneIf(round >= freshRounds)
		progress.Expect(passes * max(2, round)) // the longer a search has gone on, the longer it tends to
		parents := e.bestOf(g, 1, func(s *searcher, member int) []int32 {
			if member == 1 && round < freshRounds {
				return s.restart(g, first, round)
			}
			labels := slices.Clone(best.labels)
			for range passes {
				s.leiden(g, labels)
			}
			return labels
		})
		previous := best.quality
		best = e.combine(g, (*searcher).leiden, parents, leidenAttempts)
		progress.Add(passes)
		rise := best.quality - previous
		if rise < leastRise(g, round) || alike && rise < slightRise {
			break
		}
		if round == 1 && rise > slightRise && g.large() && g.expected == nil {
			annealed := e.anneal(g, best)
			if annealed.quality-best.quality > rise {
				return e.finish(g, annealed.labels)
			}
			best = annealed
		}
	}
	return e.finish(g, best.labels)
}

// anneal improves weak communities, on which passes only crawl. Each member anneals the best partition from its own temperature,
// and their results are combined, for as long as that gains much.
func (e ensemble) anneal(g *graph, best candidate) candidate {
	const worthAnother = 5e-3
	for rise := 1.0; rise > worthAnother && e[0].ctx.Err() == nil; {
		analysis.ProgressOf(e[0].ctx).Expect(2 * len(e) * annealingSweeps / sweepsInPass)
		parents := e.bestOf(g, 1, func(s *searcher, member int) []int32 {
			labels := slices.Clone(best.labels)
			s.anneal(g, labels, [2]float64{1.25, 1.6}[member])
			s.leiden(g, labels)
			return labels
		})
		child := e.combine(g, (*searcher).leiden, parents, leidenAttempts)
		rise, best = child.quality-best.quality, better(best, child)
	}
	return best
}

// Where the two starts on a large graph are alike, the communities are clear, and rounds only move small groups of loosely tied
// nodes. One round finds those. Among nodes of many edges there are none, and rounds were seen to gain under 1e-4.
const (
	alikeStarts = 0.995 // adjusted Rand index
	slightRise  = 1e-3
	firmDegree  = 16 // on average
)

// restart makes a fresh start. A large graph is grouped anew, unless it is so huge that this would outlast a Leiden pass.
func (s *searcher) restart(g *graph, first level, attempt int) (labels []int32) {
	switch {
	case !g.large():
		return s.start(g, attempt)
	case g.huge():
		labels = first.expand(s.start(first.coarse, attempt))
		s.moveNodes(g, labels, untilStable, 1)
	default:
		labels = singletons(g.nodes())
		s.moveNodes(g, labels, groupingSweeps, groupingResolution)
		s.louvain(g, labels, oneSweep, 0)
	}
	return labels
}

// leastRise is the rise in modularity that a round must bring for there to be another. One poor round
// may be bad luck, so the first is the last only if it finds next to nothing. Where a round takes a second, it must repay that.
func leastRise(g *graph, round int) float64 {
	switch {
	case round == 0:
		return 1e-5
	case g.huge():
		return 3e-4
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
	s.louvain(g, labels, [2]int{oneSweep, untilStable}[attempt%2], 0)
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
	coarse := e.aggregate(g, cores, count, &e[0].cores)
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

// finish gives every node a last chance to move, and splits any community that is not connected,
// which cannot lower modularity.
func (e ensemble) finish(g *graph, labels []int32) []int32 {
	e.moveNodes(g, labels, untilStable, 1)
	labels, _ = g.connectedParts(labels)
	return labels
}
