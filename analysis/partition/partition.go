// Package partition labels and compares divisions of nodes into blocks.
//
// A partition is a slice with the block of each node, numbered from 0. A negative label, such as
// [network.Missing], means that the node is in no block. Labels carry no meaning, so no measure here
// changes when they are permuted. The cost grows with the nodes, never with the square of the blocks.
package partition

import (
	"cmp"
	"slices"

	"blockfit/analysis/network"
)

// Sizes counts the nodes of each label, up to the largest in use.
func Sizes(labels []int32) []int {
	largest := network.Missing
	for _, label := range labels {
		largest = max(largest, label)
	}
	sizes := make([]int, largest+1)
	for _, label := range labels {
		if label >= 0 {
			sizes[label]++
		}
	}
	return sizes
}

// Order lists the labels in use from the largest block to the smallest. Blocks of one size are in the
// order of their first nodes. Block k of [Canonical] is the block labelled Order(labels)[k].
func Order(labels []int32) []int32 {
	sizes := Sizes(labels)
	seen := make([]bool, len(sizes))
	var order []int32
	for _, label := range labels {
		if label >= 0 && !seen[label] {
			seen[label] = true
			order = append(order, label)
		}
	}
	slices.SortStableFunc(order, func(r, s int32) int { return cmp.Compare(sizes[s], sizes[r]) })
	return order
}

// Canonical returns a copy of the partition with its blocks numbered as [Order] lists them, so that
// equal partitions are equal slices. It also returns the number of blocks.
func Canonical(labels []int32) (canonical []int32, blocks int) {
	order := Order(labels)
	rank := make([]int32, len(Sizes(labels)))
	for k, label := range order {
		rank[label] = int32(k)
	}
	canonical = make([]int32, len(labels))
	for i, label := range labels {
		canonical[i] = network.Missing
		if label >= 0 {
			canonical[i] = rank[label]
		}
	}
	return canonical, len(order)
}

// Members lists the nodes of each block in ascending order.
func Members(labels []int32) [][]int32 {
	sizes := Sizes(labels)
	members := make([][]int32, len(sizes))
	storage := make([]int32, len(labels))
	for r, size := range sizes {
		members[r] = storage[:0:size]
		storage = storage[size:]
	}
	for i, label := range labels {
		if label >= 0 {
			members[label] = append(members[label], int32(i))
		}
	}
	return members
}

// Align carries a partition of the nodes named from over to the nodes named to. Both lists of ids are
// in byte order, as a network's are. A node that from lacks is in no block.
func Align(labels []int32, from, to []string) []int32 {
	aligned := make([]int32, len(to))
	for i, k := range network.MatchIDs(to, from) {
		aligned[i] = network.Missing
		if k >= 0 {
			aligned[i] = labels[k]
		}
	}
	return aligned
}

// Intersect puts two nodes together if both partitions do. Each node must be in a block of both. A block is named after its
// first node.
func Intersect(first, second []int32) []int32 {
	labels := make([]int32, len(first))
	firstNodes := slices.Repeat([]int32{-1}, len(Sizes(second)))
	for _, members := range Members(first) {
		for _, i := range members {
			if firstNode := firstNodes[second[i]]; firstNode < 0 || first[firstNode] != first[i] {
				firstNodes[second[i]] = i
			}
			labels[i] = firstNodes[second[i]]
		}
	}
	return labels
}
