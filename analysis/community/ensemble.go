package community

import (
	"context"
	"runtime"

	"blockfit/analysis"
)

// An ensemble is the searchers that work on one problem. Their number is fixed, so that results do not depend on the cores.
type ensemble [2]*searcher

func newEnsemble(ctx context.Context, seed uint64, nodes int) (e ensemble) {
	for member := range e {
		e[member] = newSearcher(ctx, analysis.Random(seed, uint64(member)), nodes)
	}
	return e
}

// inHalves runs tasks 0 and 1: in parallel, unless the graph is too small to repay waking a thread.
func inHalves(g *graph, task func(half int)) {
	if len(g.links) < 2000 {
		task(0)
		task(1)
		return
	}
	analysis.Parallel(2, task)
}

// each runs a task for every member.
func (e ensemble) each(g *graph, task func(member int, s *searcher)) {
	inHalves(g, func(member int) { task(member, e[member]) })
}

// A candidate is a partition and its quality.
type candidate struct {
	labels  []int32
	quality float64
}

// better returns the candidate of higher quality, or a on a tie. One without labels loses.
func better(a, b candidate) candidate {
	if a.labels == nil || b.labels != nil && b.quality > a.quality {
		return b
	}
	return a
}

// bestOf has each member make a number of attempts, and returns the best of each member.
func (e ensemble) bestOf(g *graph, attempts int, attempt func(s *searcher, number int) []int32) (best [2]candidate) {
	e.each(g, func(member int, s *searcher) {
		for k := range attempts {
			labels := attempt(s, k*len(e)+member)
			best[member] = better(best[member], candidate{labels, g.quality(labels)})
		}
	})
	if g.huge() {
		runtime.GC() // otherwise the heap grows to twice the size of the graph and its levels
	}
	return best
}

// attemptsWithin returns how many attempts each member makes, given a budget in links visited.
func attemptsWithin(g *graph, budget, most int) int {
	return min(1+budget/(len(g.links)+1), most)
}
