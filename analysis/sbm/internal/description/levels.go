package description

import "blockfit/analysis/partition"

// Levels turns ever coarser partitions of the nodes into the levels that [Graph.Length] takes. Each level is numbered from
// the block with the most nodes, and one that merges nothing is left out.
func Levels(partitions [][]int32) [][]int32 {
	below, items := partition.Canonical(partitions[0])
	levels := [][]int32{below}
	for _, labels := range partitions[1:] {
		above, groups := partition.Canonical(labels)
		if groups == items {
			continue
		}
		groupOf := make([]int32, items)
		for v, r := range below {
			groupOf[r] = above[v]
		}
		levels = append(levels, groupOf)
		below, items = above, groups
	}
	return levels
}
