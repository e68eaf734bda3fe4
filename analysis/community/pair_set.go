package community

import "math/bits"

// A pairSet holds a fixed number of unordered pairs of different nodes. It is a hash table with linear probing, which a
// rewiring changes several times as fast as it would a map, or a bit for every pair if that is smaller.
type pairSet struct {
	keys  []uint64 // 0 marks an empty slot
	shift int
	bits  []uint64 // the lower triangle by rows, in place of keys
}

func newPairSet(nodes, pairs int) pairSet {
	size := bits.Len(uint(2 * pairs))
	if words := nodes*nodes/128 + 1; words <= 1<<size {
		return pairSet{bits: make([]uint64, words)}
	}
	return pairSet{keys: make([]uint64, 1<<size), shift: 64 - size}
}

// bit returns the word of bits that has a pair, and its place there.
func (s *pairSet) bit(p joinedPair) (word *uint64, mask uint64) {
	row := uint64(max(p.source, p.target))
	k := row*(row-1)/2 + uint64(min(p.source, p.target))
	return &s.bits[k/64], 1 << (k % 64)
}

func (s *pairSet) home(key uint64) int { return int(key * 0x9e3779b97f4a7c15 >> s.shift) }

// slot returns where a pair is, or else where it would go.
func (s *pairSet) slot(p joinedPair) int {
	key := p.key()
	k := s.home(key)
	for min(s.keys[k], s.keys[k]^key) != 0 {
		k = (k + 1) & (len(s.keys) - 1)
	}
	return k
}

func (s *pairSet) has(p joinedPair) bool {
	if s.bits != nil {
		word, mask := s.bit(p)
		return *word&mask != 0
	}
	return s.keys[s.slot(p)] != 0
}

func (s *pairSet) add(p joinedPair) {
	if s.bits != nil {
		word, mask := s.bit(p)
		*word |= mask
		return
	}
	s.keys[s.slot(p)] = p.key()
}

// remove moves later keys back into the gap that it leaves, if their probes pass it: Knuth's Algorithm 6.4R.
func (s *pairSet) remove(p joinedPair) {
	if s.bits != nil {
		word, mask := s.bit(p)
		*word &^= mask
		return
	}
	mask, gap := len(s.keys)-1, s.slot(p)
	for k := (gap + 1) & mask; s.keys[k] != 0; k = (k + 1) & mask {
		if (k-s.home(s.keys[k]))&mask >= (k-gap)&mask {
			s.keys[gap], gap = s.keys[k], k
		}
	}
	s.keys[gap] = 0
}
