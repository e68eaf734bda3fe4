package community

import (
	"slices"

	"blockfit/analysis"
	"blockfit/analysis/partition"
)

// aggregate makes each of count groups of g's nodes into one node of the graph into, whose storage
// it reuses.
func (s *searcher) aggregate(g *graph, groups []int32, count int, into *graph) *graph {
	into.makeRoom(g, count)
	into.links = into.links[:s.aggregateRows(g, groups, partition.Members(groups), 0, count, into, 0)]
	into.expected = g.expectedBetween(groups, count)
	return into
}

// makeRoom readies a graph to be the aggregate of count groups of the nodes of fine.
func (g *graph) makeRoom(fine *graph, count int) {
	links := min(len(fine.links), count*count) + len(ensemble{}) // whoever makes rows writes one link past them
	*g = graph{
		offsets:  withCapacity(g.offsets, count+1)[:count+1],
		links:    withCapacity(g.links, links)[:links],
		weights:  withCapacity(g.weights, links)[:links],
		strength: withCapacity(g.strength, count)[:count],
		scale:    fine.scale,
		total:    fine.total,
	}
}

// aggregateRows makes the rows of the groups from first up to last. They begin at link start, and it returns where they end.
func (s *searcher) aggregateRows(g *graph, groups []int32, members [][]int32, first, last int, into *graph, start int) (end int) {
	links, weights, end := into.links, into.weights, start
	nodes := slices.Concat(members[first:last]...)
	next := 0
	for group := first; group < last; group++ {
		var sum strength
		for _, i := range members[group] {
			if next%batchSize == 0 {
				batch := nodes[next:min(next+batchSize, len(nodes))]
				s.preloadRows(g, batch)
				s.preloadBlocks(g, groups, len(members), batch)
			}
			next++
			sum = sum.plus(g.strength[i])
			s.gather(g, i, groups)
		}
		for _, other := range s.touched {
			links[end], weights[end] = other, float32(s.blocks[other].weight)
			end += analysis.OneIf(other != int32(group))
			s.blocks[other].weight = 0
		}
		s.touched = s.touched[:0]
		into.offsets[group+1] = end
		into.strength[group] = sum
	}
	return end
}

// expectedBetween aggregates a null model that is a matrix.
func (g *graph) expectedBetween(groups []int32, count int) []float64 {
	if g.expected == nil {
		return nil
	}
	expected := make([]float64, count*count)
	for i, group := range groups {
		row := expected[int(group)*count:][:count]
		for j, e := range g.expectedRow(int32(i)) {
			row[groups[j]] += e
		}
		row[group] = 0
	}
	return expected
}
