package posterior

import (
	"math/rand/v2"
	"slices"

	"blockfit/analysis/partition"
	"blockfit/analysis/sbm/internal/description"
)

// disperse gives the start of chain k. Searches end near the peaks of the posterior, so two chains are sent further afield:
// one with its fit's blocks merged in pairs, and one with them cut in two.
func (p Problem) disperse(k int, fit [][]int32, random *rand.Rand) [][]int32 {
	switch k {
	case 2:
		return mergeSiblings(p.Graph, fit, p.MinBlocks, random)
	case 3:
		return cutBlocks(fit, p.MaxBlocks, random)
	default:
		return fit
	}
}

// largestDisturbed is the largest block that a start makes or cuts. The halves of a block drift apart by chance, and take about
// as many sweeps as they have nodes to come together again, however unlikely the cut is.
const largestDisturbed = 500

func countBlocks(labels []int32) int { return int(slices.Max(labels)) + 1 }

// mergeSiblings joins random pairs of blocks that have the same parent, and leaves at least the fewest allowed.
func mergeSiblings(g *description.Graph, levels [][]int32, fewest int, random *rand.Rand) [][]int32 {
	members := partition.Members(levels[0])
	labels := slices.Clone(levels[0])
	left := len(members)
	single := map[int32]int32{} // for each parent, a child that awaits a partner
	for _, r := range random.Perm(len(members)) {
		if len(members[r]) > largestDisturbed/2 {
			continue
		}
		parent := int32(g.Mode(members[r][0]))
		if len(levels) > 1 {
			parent = levels[1][r]
		}
		partner, found := single[parent]
		if !found || left == fewest {
			single[parent] = int32(r)
			continue
		}
		for _, v := range members[r] {
			labels[v] = partner
		}
		delete(single, parent)
		left--
	}
	return withBlocks(levels, labels)
}

// cutBlocks divides each block in two at random, up to the most blocks allowed.
func cutBlocks(levels [][]int32, most int, random *rand.Rand) [][]int32 {
	members := partition.Members(levels[0])
	labels := slices.Clone(levels[0])
	for r := range min(len(members), most-len(members)) {
		for _, v := range members[r] {
			if len(members[r]) <= largestDisturbed && random.IntN(2) == 0 {
				labels[v] = int32(len(members) + r)
			}
		}
	}
	return withBlocks(levels, labels)
}

// withBlocks returns a hierarchy with other blocks, as [description.Levels] tidies it. Each must lie within a block of the
// second level.
func withBlocks(levels [][]int32, labels []int32) [][]int32 {
	partitions, above := [][]int32{labels}, levels[0]
	for _, parents := range levels[1:] {
		above = relabel(above, parents)
		partitions = append(partitions, above)
	}
	return description.Levels(partitions)
}
