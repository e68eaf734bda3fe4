package description

import (
	"cmp"
	"maps"
	"slices"
)

// A Model says which description is meant.
type Model struct {
	Corrected bool // for degree
	Nested    bool
}

// Length returns the description length in nats, as graph-tool's BlockState and NestedBlockState give it.
//
// levels[0] holds each node's block, and levels[l] the group of each block of levels[l-1]. Each is numbered from 0 without
// gaps, and mixes no modes. The top level is left out. The flat model has only levels[0].
func (g *Graph) Length(model Model, levels [][]int32) float64 {
	blocks := g.tally(levels[0])
	length := g.FixedCost(model.Corrected) + g.nodesCost(model.Corrected, levels[0], blocks) - g.weightsGain(blocks)
	length += g.unobservedCost(levels[0], blocks)
	if !model.Nested {
		return length + g.CountCost(blocks.countByMode())
	}
	length += g.SizesCost(blocks.countByMode())
	items := blocks
	for _, groupOf := range levels[1:] {
		groups := g.coarsen(items, groupOf)
		length += g.levelCost(items, groups)
		items = groups
	}
	return length + g.levelCost(items, g.coarsen(items, items.modes))
}

// WeightsGain returns the amount by which the weights lower the length, given each node's block.
func (g *Graph) WeightsGain(labels []int32) float64 { return g.weightsGain(g.tally(labels)) }

// A level is the counts of one partition.
type level struct {
	sizes, modes []int32
	pairs        []pair // those with edges, in order; without direction, r ≤ s
}

type pair struct {
	r, s, edges int32
	scores      float64
}

func (l level) countByMode() (count [2]int) {
	for _, mode := range l.modes {
		count[mode]++
	}
	return count
}

// pairSums adds up edges by pair of blocks.
type pairSums map[[2]int32]pair

func (sums pairSums) add(p pair, directed bool) {
	if !directed && p.r > p.s {
		p.r, p.s = p.s, p.r
	}
	key := [2]int32{p.r, p.s}
	sum := sums[key]
	sums[key] = pair{p.r, p.s, sum.edges + p.edges, sum.scores + p.scores}
}

func newLevel(labels []int32, modeOf func(item int) int32, sums pairSums) level {
	blocks := slices.Max(labels) + 1
	l := level{sizes: make([]int32, blocks), modes: make([]int32, blocks)}
	for item, r := range labels {
		l.sizes[r]++
		l.modes[r] = modeOf(item)
	}
	l.pairs = slices.SortedFunc(maps.Values(sums), func(a, b pair) int { return int(cmp.Or(a.r-b.r, a.s-b.s)) })
	return l
}

// tally counts the nodes and edges by block.
func (g *Graph) tally(labels []int32) level {
	out := &g.Sides[0]
	sums := pairSums{}
	for v, r := range labels {
		for k := out.Offsets[v]; k < out.Offsets[v+1]; k++ {
			u := out.Neighbours[k]
			if !g.Directed && int(u) < v {
				continue
			}
			edge := pair{r: r, s: labels[u], edges: int32(out.Weight(k))}
			if g.Scored() {
				edge.scores = out.Scores[k]
			}
			sums.add(edge, g.Directed)
		}
	}
	return newLevel(labels, func(v int) int32 { return int32(g.Mode(int32(v))) }, sums)
}

// coarsen counts the items of a level and their edges by group.
func (g *Graph) coarsen(items level, groupOf []int32) level {
	sums := pairSums{}
	for _, p := range items.pairs {
		sums.add(pair{r: groupOf[p.r], s: groupOf[p.s], edges: p.edges}, g.Directed)
	}
	return newLevel(groupOf, func(item int) int32 { return items.modes[item] }, sums)
}

// nodesCost returns the terms of the blocks, their pairs and their degrees, with the exact ln q.
func (g *Graph) nodesCost(corrected bool, labels []int32, blocks level) (cost float64) {
	ends := make([][2]int32, len(blocks.sizes))
	for i, side := range g.Sides {
		histogram := map[[2]int32]int32{}
		for v, r := range labels {
			ends[r][i] += side.Degree[v]
			if corrected { // ln eta! is the sum of ln 1 to ln eta
				key := [2]int32{r, side.Class[v]}
				histogram[key]++
				cost -= g.Partitions.Log(histogram[key])
			}
		}
	}
	for r, n := range blocks.sizes {
		cost += g.BlockCost(corrected, n, ends[r][0], ends[r][1])
		if corrected {
			for _, m := range ends[r][:len(g.Sides)] {
				cost += LogPartitions(m, n) - g.Partitions.LogPartitions(m, n)
			}
		}
	}
	for _, p := range blocks.pairs {
		if p.r == p.s {
			cost -= g.WithinGain(p.edges)
		} else {
			cost -= g.Factorials.Of(p.edges)
		}
	}
	return cost
}

func (g *Graph) weightsGain(blocks level) (gain float64) {
	if !g.Scored() {
		return 0
	}
	for _, p := range blocks.pairs {
		gain += g.WeightGain(p.edges, p.scores)
	}
	return gain
}

// levelCost returns the terms of a level above the blocks.
func (g *Graph) levelCost(items, groups level) (cost float64) {
	itemCount, groupCount := items.countByMode(), groups.countByMode()
	for mode := range g.ModeSizes {
		cost += g.GroupingCost(int32(itemCount[mode]), int32(groupCount[mode]))
	}
	for _, n := range groups.sizes {
		cost -= g.Factorials.Of(n)
	}
	for _, p := range groups.pairs {
		pairs := groups.sizes[p.r] * groups.sizes[p.s]
		if p.r == p.s {
			pairs = g.PairsWithin(groups.sizes[p.r])
		}
		cost += g.PairCost(pairs, p.edges)
	}
	return cost
}
