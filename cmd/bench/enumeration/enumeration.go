// Package enumeration gives the exact posterior of a block model on a small graph, by summing over every partition or
// hierarchy. It has the formulas of the manual, and shares no code with the sampler that it judges.
package enumeration

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/combin"
)

// Nodes is the size of the graphs.
const Nodes = 9

// A partition numbers its blocks in the order of their first items.
type partition [Nodes]int

func everyPartition(items int, visit func(p partition, blocks int)) {
	var extend func(p partition, item, blocks int)
	extend = func(p partition, item, blocks int) {
		if item == items {
			visit(p, blocks)
			return
		}
		for r := range blocks + 1 {
			p[item] = r
			extend(p, item+1, max(blocks, r+1))
		}
	}
	extend(partition{}, 0, 0)
}

// A Graph is simple and undirected.
type Graph struct {
	edges [][2]int
	above map[partition]moments // what hierarchies has returned
}

// New returns the graph with these edges.
func New(edges [][2]int) *Graph { return &Graph{edges: edges, above: map[partition]moments{}} }

// moments are the sums of exp(-length) and of length exp(-length) over some descriptions.
type moments struct{ weight, length float64 }

// after returns the moments of the same descriptions, each longer by a cost.
func (m moments) after(cost float64) moments {
	return moments{math.Exp(-cost) * m.weight, math.Exp(-cost) * (m.length + cost*m.weight)}
}

func (m moments) plus(o moments) moments { return moments{m.weight + o.weight, m.length + o.length} }

func lnFactorial(n int) float64 {
	value, _ := math.Lgamma(float64(n + 1))
	return value
}

// integerPartitions counts the ways to write m as a sum of at most n parts.
func integerPartitions(m, n int) int {
	switch {
	case m == 0:
		return 1
	case m < 0 || n == 0:
		return 0
	}
	return integerPartitions(m, n-1) + integerPartitions(m-n, n)
}

// partitionCost returns the cost of sorting items into blocks, and the blocks' sizes.
func partitionCost(p partition, items, blocks int) (cost float64, sizes [Nodes]int) {
	cost = math.Log(float64(items*combin.Binomial(items-1, blocks-1))) + lnFactorial(items)
	for _, r := range p[:items] {
		sizes[r]++
		cost -= math.Log(float64(sizes[r]))
	}
	return cost, sizes
}

// counts returns the edges between blocks r ≤ s.
func (g *Graph) counts(p partition) (m [Nodes][Nodes]int) {
	for _, edge := range g.edges {
		r, s := p[edge[0]], p[edge[1]]
		m[min(r, s)][max(r, s)]++
	}
	return m
}

// nodesCost is the length but for the matrix of edge counts.
func (g *Graph) nodesCost(p partition, blocks int, corrected bool) float64 {
	cost, sizes := partitionCost(p, Nodes, blocks)
	var degrees, ends [Nodes]int
	for _, edge := range g.edges {
		for _, v := range edge {
			degrees[v]++
			ends[p[v]]++
		}
	}
	for r, row := range g.counts(p) {
		cost -= math.Ln2 * float64(row[r])
		for _, m := range row {
			cost -= lnFactorial(m)
		}
	}
	for r, n := range sizes[:blocks] {
		if corrected {
			cost += lnFactorial(ends[r]) + lnFactorial(n) + math.Log(float64(integerPartitions(ends[r], n)))
		} else {
			cost += float64(ends[r]) * math.Log(float64(n))
		}
	}
	var histogram [Nodes][Nodes]int
	for v, k := range degrees {
		histogram[p[v]][k]++
		if corrected {
			cost -= lnFactorial(k) + math.Log(float64(histogram[p[v]][k]))
		}
	}
	return cost
}

// levelCost is the cost of a level that sorts the blocks of p into groups. It also returns the group of each node.
func (g *Graph) levelCost(p partition, blocks int, parents partition, groups int) (float64, partition) {
	cost, sizes := partitionCost(parents, blocks, groups)
	for v, r := range p {
		p[v] = parents[r]
	}
	counts := g.counts(p)
	for s := range groups {
		for r := range s + 1 {
			pairs := sizes[r] * sizes[s]
			if r == s {
				pairs = sizes[r] * (sizes[r] + 1) / 2
			}
			cost += lnFactorial(pairs+counts[r][s]-1) - lnFactorial(pairs-1) - lnFactorial(counts[r][s])
		}
	}
	return cost, p
}

// hierarchies sums over all that can stand above a partition. Any number of levels that merge nothing may come first, which
// makes a geometric series.
func (g *Graph) hierarchies(p partition, blocks int) moments {
	if blocks == 1 {
		return moments{weight: 1}
	}
	if known, ok := g.above[p]; ok {
		return known
	}
	var sum moments
	var idle float64
	everyPartition(blocks, func(parents partition, groups int) {
		if cost, coarser := g.levelCost(p, blocks, parents, groups); groups == blocks {
			idle = cost
		} else {
			sum = sum.plus(g.hierarchies(coarser, groups).after(cost))
		}
	})
	x := math.Exp(-idle)
	weight := sum.weight / (1 - x)
	g.above[p] = moments{weight, (sum.length + x*idle*weight) / (1 - x)}
	return g.above[p]
}

// Posterior returns the mean length, and the probability of each number of blocks.
func (g *Graph) Posterior(corrected, nested bool) (mean float64, byBlocks []float64) {
	var total moments
	byBlocks = make([]float64, Nodes+1)
	everyPartition(Nodes, func(p partition, blocks int) {
		top, _ := g.levelCost(p, blocks, partition{}, 1)
		above := moments{weight: 1}.after(top - math.Log(float64(blocks))) // the flat model does not pay for a partition there
		if nested {
			above = g.hierarchies(p, blocks)
		}
		own := above.after(g.nodesCost(p, blocks, corrected))
		total = total.plus(own)
		byBlocks[blocks] += own.weight
	})
	floats.Scale(1/total.weight, byBlocks)
	return total.length / total.weight, byBlocks
}
