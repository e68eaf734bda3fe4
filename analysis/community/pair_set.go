package community

import "math/bits"

// A pairSet holds a fixed number of unordered pairs of different nodes. It is a hash table with linear probing, which a
// rewiring changes several times as fast as it would a map.
type pairSet struct {
	keys  []uint64 // 0 marks an empty slot
	shift int
}

func newPairSet(pairs int) pairSet {
	size := bits.Len(uint(2 * pairs))
	return pairSet{make([]uint64, 1<<size), 64 - size}
}

func (s pairSet) home(key uint64) int { return int(key * 0x9e3779b97f4a7c15 >> s.shift) }

// slot returns where a pair is, or else where it would go.
func (s pairSet) slot(p joinedPair) int {
	key := p.key()
	k := s.home(key)
	for min(s.keys[k], s.keys[k]^key) != 0 {
		k = (k + 1) & (len(s.keys) - 1)
	}
	return k
}

func (s pairSet) has(p joinedPair) bool { return s.keys[s.slot(p)] != 0 }
func (s pairSet) add(p joinedPair)      { s.keys[s.slot(p)] = p.key() }

// remove moves later keys back into the gap that it leaves, if their probes pass it: Knuth's Algorithm 6.4R.
func (s pairSet) remove(p joinedPair) {
	mask, gap := len(s.keys)-1, s.slot(p)
	for k := (gap + 1) & mask; s.keys[k] != 0; k = (k + 1) & mask {
		if (k-s.home(s.keys[k]))&mask >= (k-gap)&mask {
			s.keys[gap], gap = s.keys[k], k
		}
	}
	s.keys[gap] = 0
}
