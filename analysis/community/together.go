package community

import (
	"slices"

	"blockfit/analysis"
	"blockfit/analysis/partition"
)

// sharedLinks is the least work, in links, that repays handing half of it to another thread.
const sharedLinks = 1 << 15

// half returns a member's share of a list.
func half[T any](items []T, member int) []T {
	return items[member*len(items)/2 : (member+1)*len(items)/2]
}

// A move takes a node to a block.
type move struct{ node, block int32 }

// moveNodes is [searcher.moveNodes] with the work shared. Each member has its own copy of the partition. In a round it moves
// half of the next few nodes, and it learns of the other's moves only when the round is over, so that the result does not
// depend on their timing. Two such moves can undo each other's gain; short sweeps and late ones are therefore left to one
// member, which ensures an end.
func (e ensemble) moveNodes(g *graph, labels []int32, sweeps int, resolution float64) {
	const (
		roundsInSweep = 16
		sharedSweeps  = 30
	)
	if len(g.links) < 2*sharedLinks {
		e[0].moveNodes(g, labels, sweeps, resolution)
		return
	}
	fewest := max(2, sharedLinks*g.nodes()/len(g.links)) // nodes in a round
	views := [2][]int32{labels, slices.Clone(labels)}
	e.each(g, func(member int, s *searcher) { s.sumBlocks(g, labels) })
	var made, unseen [2][]move
	catchUp := func(member int) {
		for _, m := range unseen[1-member] {
			e[member].move(g, views[member], m.node, m.block)
		}
	}
	var moved []int32
	left := sharedSweeps
	e[0].sweeps(g, labels, sweeps, func(nodes []int32) []int32 {
		left--
		if len(nodes) < 2*fewest {
			left = -1
		}
		if left < 0 {
			return e[0].moveEach(g, labels, nodes, resolution)
		}
		if many(moved, g) && e[0].used > cachedBlocks { // many blocks have emptied, so close the gaps
			compact(labels, g.nodes())
			copy(views[1], labels)
			e.each(g, func(member int, s *searcher) { s.sumBlocks(g, labels) })
		}
		moveEach := (*searcher).moveEach
		if resolution == groupingResolution && e[0].used > mostWeighed {
			moveEach = (*searcher).followEach
		}
		moved = moved[:0]
		for round := range slices.Chunk(nodes, max(fewest, len(nodes)/roundsInSweep+1)) {
			e.each(g, func(member int, s *searcher) {
				catchUp(member)
				moves := made[member][:0]
				for _, i := range moveEach(s, g, views[member], half(round, member), resolution) {
					moves = append(moves, move{i, views[member][i]})
				}
				made[member] = moves
			})
			made, unseen = unseen, made
			moved = append(append(moved, e[0].moved...), e[1].moved...)
		}
		e.each(g, func(member int, _ *searcher) { catchUp(member) })
		unseen = [2][]move{unseen[0][:0], unseen[1][:0]}
		return moved
	})
}

// aggregate is [searcher.aggregate] with the work shared: each member makes the rows of the groups that hold half of the links.
func (e ensemble) aggregate(g *graph, groups []int32, count int, into *graph) *graph {
	if len(g.links) < 2*sharedLinks {
		return e[0].aggregate(g, groups, count, into)
	}
	members := partition.Members(groups)
	sizes := make([]int, count)
	for i, group := range groups {
		sizes[group] += len(g.neighbours(int32(i)))
	}
	middle, links, room := 0, 0, 1
	for ; links+sizes[middle]/2 < len(g.links)/2 && middle < count-1; middle++ {
		links += sizes[middle]
		room += min(sizes[middle], count)
	}
	into.makeRoom(g, count)
	first, start := [3]int{0, middle, count}, [2]int{0, room}
	var end [2]int
	analysis.Parallel(len(e), func(member int) {
		end[member] = e[member].aggregateRows(g, groups, members, first[member], first[member+1], into, start[member])
	})
	into.links = append(into.links[:end[0]], into.links[room:end[1]]...)
	into.weights = append(into.weights[:end[0]], into.weights[room:end[1]]...)
	for group := middle; group < count; group++ {
		into.offsets[group+1] -= room - end[0]
	}
	into.expected = g.expectedBetween(groups, count)
	return into
}
