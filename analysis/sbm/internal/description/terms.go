// Package description holds the terms of a block model's description length, for those who minimise it and those who
// sample from it. The model is the microcanonical one of Peixoto, Phys. Rev. E 95, 012317 (2017),
// doi:10.1103/PhysRevE.95.012317, in whose notation block r has n_r nodes and e_r edge ends, e_rs edges run from r to s,
// and eta_rk nodes of r have degree k.
//
// The flat length is
//
//	FixedCost + CountCost + Σ_r [BlockCost − WithinGain(e_rr)] − Σ_{r≠s} ln e_rs! − Σ_rk ln eta_rk! − Σ_rs WeightGain,
//
// where a pair of blocks counts once without direction, eta counts only under degree correction (once for each side), and
// WeightGain only in a scored graph. Unobserved pairs add Σ_rs UnobservedCost.
//
// The nested model describes the matrix e_rs as a multigraph, by a block model of its own, and so on upwards. The things that
// such a level sorts are its items, and its blocks are groups; the top level has one group for each mode. CountCost then
// gives way to SizesCost and, for each level above the blocks,
//
//	Σ_modes GroupingCost − Σ_R ln n_R! + Σ_RS PairCost.
//
// [Graph.Length] adds it all up.
package description

import (
	"math"

	"blockfit/analysis/network"
)

// FixedCost returns the part of the description length that no partition changes.
func (g *Graph) FixedCost(corrected bool) float64 {
	cost := 0.0
	for _, nodes := range g.ModeSizes {
		cost += math.Log(float64(nodes)) + logFactorial(float64(nodes))
	}
	for _, side := range g.Sides {
		for _, multiplicity := range side.Weights {
			cost += g.Factorials.Of(int32(multiplicity)) / 2 // each edge is seen from both ends
		}
		if corrected {
			for _, k := range side.Degree {
				cost -= g.Factorials.Of(k)
			}
		}
	}
	return cost
}

// SizesCost returns the cost of the blocks' sizes, given the number of blocks B in each mode: ln C(N-1, B-1) for each.
func (g *Graph) SizesCost(blocks [2]int) (cost float64) {
	for mode, nodes := range g.ModeSizes {
		cost += logBinomial(float64(nodes-1), float64(blocks[mode]-1))
	}
	return cost
}

// CountCost returns the part of the flat length that depends only on the number of blocks in each mode. It is SizesCost
// and, with P pairs of blocks and E edges, ln C(P+E-1, E) for the matrix of edge counts.
func (g *Graph) CountCost(blocks [2]int) float64 {
	edges := float64(g.Edges)
	return g.SizesCost(blocks) + logBinomial(float64(g.BlockPairs(blocks))+edges-1, edges)
}

// BlockPairs returns the number of pairs of blocks that can hold edges, given the blocks of each mode.
func (g *Graph) BlockPairs(blocks [2]int) int {
	if g.TwoMode() {
		return blocks[0] * blocks[1]
	}
	return network.GroupPairs{Groups: blocks[0], Ordered: g.Directed}.Count()
}

// WithinGain is the amount by which m edges inside a block lower the length: ln m!, or ln (2m)!! without direction.
func (g *Graph) WithinGain(m int32) float64 {
	if g.Directed {
		return g.Factorials.Of(m)
	}
	return g.Factorials.Of(m) + math.Ln2*float64(m)
}

// BlockCost returns the terms that depend only on a block's n nodes and its edge ends on each side; without direction, in
// is 0. They are then e_r ln n_r - ln n_r! in the plain model, and ln e_r! + ln q(e_r, n_r) under degree correction, with
// ln q from [PartitionTables].
func (g *Graph) BlockCost(corrected bool, n, out, in int32) float64 {
	if !corrected {
		return float64(out+in)*g.Partitions.Log(n) - g.Factorials.Of(n)
	}
	// The ln n! of the first side's degree histogram cancels that of the partition.
	cost := g.Factorials.Of(out) + g.Partitions.LogPartitions(out, n)
	if g.Directed {
		cost += g.Factorials.Of(in) + g.Partitions.LogPartitions(in, n) + g.Factorials.Of(n)
	}
	return cost
}

// GroupingCost returns ln N + ln C(N-1, B-1) + ln N! for a level that sorts N items of a mode into B groups. Less the
// ln n_R! of the groups, that is the cost of the partition. It is 0 without items.
func (g *Graph) GroupingCost(items, groups int32) float64 {
	if items == 0 {
		return 0
	}
	table := g.Factorials
	return 2*table.Of(items) - table.Of(groups-1) - table.Of(items-groups)
}

// PairsWithin returns the number of pairs of items, an item with itself included, in a group of n. Two groups have the
// product of their sizes between them.
func (g *Graph) PairsWithin(n int32) int32 {
	if g.Directed {
		return n * n
	}
	return n * (n + 1) / 2
}

// PairCost returns the cost of spreading the edges between two groups over their pairs of items: ln C(pairs+edges-1, edges).
func (g *Graph) PairCost(pairs, edges int32) float64 {
	if edges == 0 {
		return 0
	}
	return g.Factorials.Rising(pairs, edges) - g.Factorials.Of(edges)
}
