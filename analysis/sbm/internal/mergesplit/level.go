package mergesplit

import "slices"

// A level divides items into blocks. The items of the finest level are the nodes, and those of any other are the blocks of
// the level below. Blocks are slots below capacity, of which some are free.
type level struct {
	below, above *level

	label    []int32 // the block of each item
	position []int32 // of each item among its block's members

	capacity int
	members  [][]int32
	mode     []int
	used     [2][]int32 // the blocks of each mode
	free     []int32

	// edges holds e_rs on each side, and ends its row sums e_r. Without direction e_rr counts each edge twice.
	edges [2][]int32
	ends  [2][]int32
	links links // of the items that were last gathered
}

func (lv *level) size(r int32) int32 { return int32(len(lv.members[r])) }

func (lv *level) blocks() int { return len(lv.used[0]) + len(lv.used[1]) }

// block returns the k-th of the blocks in use.
func (lv *level) block(k int) int32 {
	if first := len(lv.used[0]); k >= first {
		return lv.used[1][k-first]
	}
	return lv.used[0][k]
}

// row returns the edge counts of block r on side i.
func (lv *level) row(i int, r int32) []int32 { return lv.edges[i][int(r)*lv.capacity:][:lv.capacity] }

func (lv *level) join(item, r int32) {
	lv.label[item] = r
	lv.position[item] = lv.size(r)
	lv.members[r] = append(lv.members[r], item)
}

func (lv *level) leave(item int32) {
	r := lv.label[item]
	last := lv.members[r][lv.size(r)-1]
	lv.members[r][lv.position[item]] = last
	lv.position[last] = lv.position[item]
	lv.members[r] = lv.members[r][:lv.size(r)-1]
}

// take puts a free slot to use as an empty block.
func (lv *level) take(mode int) int32 {
	r := lv.free[len(lv.free)-1]
	lv.free = lv.free[:len(lv.free)-1]
	lv.mode[r] = mode
	lv.used[mode] = append(lv.used[mode], r)
	return r
}

// release frees an empty block.
func (lv *level) release(r int32) {
	used := &lv.used[lv.mode[r]]
	k := slices.Index(*used, r)
	*used = slices.Delete(*used, k, k+1)
	lv.free = append(lv.free, r)
}

// grow adds free slots, up to the given capacity.
func (lv *level) grow(capacity, sides int) {
	for i := range sides {
		lv.edges[i] = widened(lv.edges[i], lv.capacity, capacity)
		lv.ends[i] = lengthened(lv.ends[i], capacity)
		lv.links.to[i] = lengthened(lv.links.to[i], capacity)
		lv.links.blocks[i] = slices.Grow(lv.links.blocks[i], capacity+1)
	}
	lv.members = lengthened(lv.members, capacity)
	lv.mode = lengthened(lv.mode, capacity)
	for r := capacity - 1; r >= lv.capacity; r-- {
		lv.free = append(lv.free, int32(r))
	}
	if lv.above != nil {
		lv.above.label = lengthened(lv.above.label, capacity)
		lv.above.position = lengthened(lv.above.position, capacity)
	}
	lv.capacity = capacity
}

func lengthened[T any](list []T, length int) []T { return append(list, make([]T, length-len(list))...) }

// widened copies a square matrix into the corner of a larger one.
func widened[T any](matrix []T, from, to int) []T {
	wider := make([]T, to*to)
	for r := range from {
		copy(wider[r*to:], matrix[r*from:][:from])
	}
	return wider
}
