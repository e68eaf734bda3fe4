package network

import (
	"math"
	"math/bits"
	"slices"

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

// buckets divide a range of words for one pass.
type buckets struct {
	least uint64
	shift int
	ends  []int32 // of each bucket: first its count, then its start, and its end once it is filled
}

func newBuckets(least, most uint64, keys int) buckets {
	const mostDigitBits = 11
	shift := max(0, bits.Len64(most-least)-min(mostDigitBits, max(1, bits.Len(uint(keys))-1)))
	return buckets{least, shift, make([]int32, (most-least)>>shift+1)}
}

func (b *buckets) count(word uint64) { b.ends[(word-b.least)>>b.shift]++ }

// open turns the counts into starts. Within each bucket, the parts follow one another.
func open(parts ...buckets) {
	start := int32(0)
	for k := range parts[0].ends {
		for p := range parts {
			ends := parts[p].ends
			ends[k], start = start, start+ends[k]
		}
	}
}

// take returns the next free place in a word's bucket.
func (b *buckets) take(word uint64) int32 {
	end := &b.ends[(word-b.least)>>b.shift]
	*end++
	return *end - 1
}

// span returns the places of a bucket, once all are filled.
func (b *buckets) span(k int) (from, to int32) {
	if k > 0 {
		from = b.ends[k-1]
	}
	return from, b.ends[k]
}

// sortRows sorts the keys of some rows on all cores, and hands them to put a stretch at a time, once all have been read. first
// gives the first word of a key. The first pass puts each key straight in its bucket, so that there is no second copy of them.
func sortRows(rows int, first func(row int) uint64, key func(row int) sortKey, put func(from int, sorted []sortKey)) {
	if rows == 0 {
		return
	}
	least, most := first(0), first(0)
	for row := range rows {
		word := first(row)
		least, most = min(least, word), max(most, word)
	}
	// Writing to more buckets than this at once would miss the cache of pages.
	const mostBuckets, bucketsPerTask = 512, 16
	parts := make([]buckets, min(8, 1+rows/1000)) // each deals out its own share of the rows
	share := func(part int) (from, to int) { return part * rows / len(parts), (part + 1) * rows / len(parts) }
	analysis.Parallel(len(parts), func(part int) {
		parts[part] = newBuckets(least, most, min(rows, mostBuckets))
		for row, to := share(part); row < to; row++ {
			parts[part].count(first(row))
		}
	})
	open(parts...)
	keys := make([]sortKey, rows)
	analysis.Parallel(len(parts), func(part int) {
		for row, to := share(part); row < to; row++ {
			k := key(row)
			keys[parts[part].take(k[0])] = k
		}
	})
	b := parts[len(parts)-1]
	analysis.Parallel(len(b.ends)/bucketsPerTask+1, func(task int) {
		var scratch []sortKey
		for k := task * bucketsPerTask; k < min((task+1)*bucketsPerTask, len(b.ends)); k++ {
			from, to := b.span(k)
			scratch = slices.Grow(scratch, int(to-from))
			radixSort(keys[from:to], scratch[:to-from], 0)
			put(int(from), keys[from:to])
		}
	})
}

func radixSort(keys, scratch []sortKey, word int) {
	const fewKeys, manyKeys = 24, 1 << 20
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
	b := newBuckets(least, most, len(keys))
	for k := range keys {
		b.count(keys[k][word])
	}
	open(b)
	for k := range keys {
		scratch[b.take(keys[k][word])] = keys[k]
	}
	copy(keys, scratch)
	if len(keys) >= manyKeys {
		b.sortOnAllCores(keys, scratch, word)
		return
	}
	for k := range b.ends {
		if from, to := b.span(k); to-from > 1 {
			radixSort(keys[from:to], scratch[from:to], word)
		}
	}
}

func (b buckets) sortOnAllCores(keys, scratch []sortKey, word int) {
	analysis.Parallel(len(b.ends), func(k int) {
		from, to := b.span(k)
		radixSort(keys[from:to], scratch[from:to], word)
	})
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
