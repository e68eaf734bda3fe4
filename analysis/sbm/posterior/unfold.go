package posterior

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"blockfit/analysis"
	"blockfit/analysis/partition"
	"blockfit/analysis/sbm/internal/mergesplit"
)

// Near the limit of detection, the shortest description has one block where nearly all of the posterior has two: each division
// is far longer, but there are very many. No split of a large block proposes such a division well enough to be accepted, so a
// chain must start there. The sign of it is that the nodes stay on their sides of a cut as they move. Without structure they
// forget them within a few sweeps: Decelle, Krzakala, Moore and Zdeborová, Phys. Rev. E 84, 066106 (2011).
const (
	smallestUnfolded = 200  // nodes in a block; splits can divide a smaller one
	settlingSweeps   = 40   // in which a cut loses what it owed to chance
	watchedSweeps    = 20   // over which it must last
	leastMemory      = 0.25 // the correlation of the nodes' sides before and after those
	mostUnfoldings   = 7
)

// unfold divides the largest blocks of a hierarchy for as long as the cuts last.
func (p Problem) unfold(ctx context.Context, target *mergesplit.Target, levels [][]int32, random *rand.Rand) [][]int32 {
	analysis.ProgressOf(ctx).Begin("starting the chains", settlingSweeps+watchedSweeps)
	for range mostUnfoldings {
		cut := p.cutLargeBlocks(ctx, levels[0], random)
		if cut == nil {
			break
		}
		fixed := *target // with no block opened or closed, the labels keep their meaning
		fixed.MinBlocks, fixed.MaxBlocks = countBlocks(cut), countBlocks(cut)
		chain := mergesplit.NewChain(&fixed, withBlocks(levels, cut), fixed.MaxBlocks, random)
		after := func(sweeps int) []int32 {
			for ; sweeps > 0 && ctx.Err() == nil; sweeps-- {
				chain.MoveNodes()
				analysis.ProgressOf(ctx).Add(1)
			}
			return chain.Levels()[0]
		}
		first, settled, last := after(0), after(settlingSweeps), after(watchedSweeps)
		joined := joinForgotten(partition.Cross(levels[0], first), partition.Cross(settled, last))
		labels, blocks := partition.Canonical(relabel(last, joined))
		if blocks == countBlocks(levels[0]) {
			break
		}
		levels = withBlocks(chain.Levels(), labels)
	}
	return levels
}

// cutLargeBlocks cuts the largest block of each mode in two, if it is large and more blocks are allowed. It returns nil if it
// cuts none. Many cuts at once would last without any structure, since the halves would fit the noise in each other's edges.
func (p Problem) cutLargeBlocks(ctx context.Context, labels []int32, random *rand.Rand) []int32 {
	members := partition.Members(labels)
	large := make([][]int32, len(p.Graph.ModeSizes))
	for _, nodes := range members {
		if mode := p.Graph.Mode(nodes[0]); len(nodes) > len(large[mode]) {
			large[mode] = nodes
		}
	}
	large = slices.DeleteFunc(large, func(nodes []int32) bool { return len(nodes) < smallestUnfolded })
	large = large[:min(len(large), p.MaxBlocks-len(members))]
	if len(large) == 0 {
		return nil
	}
	halves, cut := p.Bisect(ctx, labels, random), slices.Clone(labels)
	for k, nodes := range large {
		for _, v := range nodes {
			if halves[v] != halves[nodes[0]] {
				cut[v] = int32(len(members) + k)
			}
		}
	}
	cut, blocks := partition.Canonical(cut)
	if blocks == len(members) {
		return nil
	}
	return cut
}

// joinForgotten returns a new label for each half of a block, which two share if their nodes have forgotten their sides. The
// first table has the blocks by their halves, and the second the halves at one time by those at a later one.
func joinForgotten(halves, moves *partition.Contingency) []int32 {
	nodes := map[[2]int32]float64{}
	for _, cell := range moves.Cells {
		nodes[[2]int32{cell.Row, cell.Column}] = float64(cell.Nodes)
	}
	labels := make([]int32, len(halves.ColumnSizes))
	for k, cell := range halves.Cells {
		s := cell.Column
		labels[s] = s
		if k == 0 || halves.Cells[k-1].Row != cell.Row {
			continue
		}
		r := halves.Cells[k-1].Column
		rr, rs, sr, ss := nodes[[2]int32{r, r}], nodes[[2]int32{r, s}], nodes[[2]int32{s, r}], nodes[[2]int32{s, s}]
		if rr*ss-rs*sr <= leastMemory*math.Sqrt((rr+rs)*(sr+ss)*(rr+sr)*(rs+ss)) { // Pearson's phi
			labels[s] = r
		}
	}
	return labels
}
