package network

import (
	"math"
	"math/bits"

	"blockfit/analysis"
)

// A sortKey is compared word by word.
type sortKey [3]uint64

func pack(high, low int32) uint64 { return uint64(high)<<32 | uint64(low) }

func unpack(word uint64) (high, low int32) { return int32(word >> 32), int32(uint32(word)) }

const signBit = 1 << 63

// OrderedBits maps numbers to integers in the same order, with NaN first.
func OrderedBits(x float64) uint64 {
	switch {
	case math.IsNaN(x):
		return 0
	case x < 0:
		return ^math.Float64bits(x)
	}
	return math.Float64bits(x) | signBit
}

// FromOrderedBits undoes [OrderedBits].
func FromOrderedBits(ordered uint64) float64 {
	if ordered&signBit == 0 {
		return math.Float64frombits(^ordered)
	}
	return math.Float64frombits(ordered &^ signBit)
}

// sortKeys is a radix sort from the most significant digit (Knuth, The Art of Computer Programming 3, section 5.2.5). Each
// pass spreads its buckets over the range that the keys really take, so words and bits that all keys share cost no pass.
func sortKeys(keys []sortKey) { radixSort(keys, make([]sortKey, len(keys)), 0) }

func radixSort(keys, scratch []sortKey, word int) {
	const fewKeys, manyKeys, mostDigitBits = 24, 1 << 20, 11
	if len(keys) <= fewKeys {
		insertionSort(keys)
		return
	}
	least, most := keys[0][word], keys[0][word]
	for k := range keys {
		least, most = min(least, keys[k][word]), max(most, keys[k][word])
	}
	if least == most {
		if word+1 < len(sortKey{}) {
			radixSort(keys, scratch, word+1)
		}
		return
	}
	digitBits := min(mostDigitBits, bits.Len(uint(len(keys)))-1)
	shift := max(0, bits.Len64(most-least)-digitBits)
	ends := make([]int32, (most-least)>>shift+2) // ends[b] is the start of bucket b, and its end once it is filled
	for k := range keys {
		ends[(keys[k][word]-least)>>shift+1]++
	}
	for b := 1; b < len(ends); b++ {
		ends[b] += ends[b-1]
	}
	for k := range keys {
		b := (keys[k][word] - least) >> shift
		scratch[ends[b]] = keys[k]
		ends[b]++
	}
	sortBucket := func(b int) {
		from := int32(0)
		if b > 0 {
			from = ends[b-1]
		}
		copy(keys[from:ends[b]], scratch[from:ends[b]])
		radixSort(keys[from:ends[b]], scratch[from:ends[b]], word)
	}
	if len(keys) >= manyKeys {
		analysis.Parallel(len(ends)-1, sortBucket)
		return
	}
	for b := range len(ends) - 1 {
		sortBucket(b)
	}
}

func insertionSort(keys []sortKey) {
	for k := 1; k < len(keys); k++ {
		key, at := keys[k], k
		for ; at > 0 && key.before(&keys[at-1]); at-- {
			keys[at] = keys[at-1]
		}
		keys[at] = key
	}
}

func (a *sortKey) before(b *sortKey) bool {
	if a[0] != b[0] {
		return a[0] < b[0]
	}
	return a[1] < b[1] || a[1] == b[1] && a[2] < b[2]
}
