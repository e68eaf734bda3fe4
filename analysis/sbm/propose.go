package sbm

import (
	"slices"

	"blockfit/analysis"
	"blockfit/analysis/sbm/internal/description"
)

// fewBlocks is the most blocks of a mode for which a node is offered all of them.
const fewBlocks = 4

// propose lists the candidate blocks for a move. Some are the blocks of the node's neighbours, which finds communities.
// Others are those of some similar nodes, which finds every other pattern.
func (s *search) propose(pending *pendingMove, similar []int32) {
	s.beginCandidates(pending.from)
	if s.blocksIn[s.wantedMode] <= fewBlocks {
		for _, r := range s.used {
			s.addCandidate(r)
		}
		return
	}
	if s.TwoMode() { // its neighbours' blocks are closed to it
		for _, u := range similar {
			s.addCandidate(s.label[u])
		}
		return
	}
	for i := range s.counts {
		c := &s.counts[i]
		if len(c.neighbourBlocks) <= 2 {
			for _, t := range c.neighbourBlocks {
				s.addCandidate(t)
			}
			continue
		}
		heaviest := c.neighbourBlocks[0]
		for _, t := range c.neighbourBlocks[1:] {
			if c.toBlock[t] > c.toBlock[heaviest] {
				heaviest = t
			}
		}
		s.addCandidate(heaviest)
		if s.Scored() {
			s.addCandidate(highestScoring(c.neighbourBlocks, c.scoreToBlock))
		}
		u, _ := s.RandomNeighbour(pending.node, s.random.Uint32())
		s.addCandidate(s.label[u])
	}
	s.addCandidate(s.label[similar[0]])
	if 2*s.counts[0].toBlock[pending.from] <= pending.ends[0] { // most edges leave its block, so try a second similar block
		s.addCandidate(s.label[similar[1]])
	}
}

// beginCandidates starts a list of other blocks that the nodes of block r may join.
func (s *search) beginCandidates(r int32) {
	s.visits++
	s.candidates = s.candidates[:0]
	s.lastProposed[r] = s.visits
	if s.TwoMode() {
		s.wantedMode = s.blockMode(r)
	}
}

func (s *search) addCandidate(r int32) {
	if s.lastProposed[r] != s.visits && (!s.TwoMode() || s.blockMode(r) == s.wantedMode) {
		s.lastProposed[r] = s.visits
		s.candidates = append(s.candidates, r)
	}
}

// drawSimilar draws, for each of some nodes, so many nodes whose edges go where its own do, much as Peixoto (2014) proposes
// moves. A draw steps to a neighbour, and then back along an edge of that neighbour or of another member of its block. One time
// in 16 it takes a node of any block. The result is valid until the next call.
//
// In a large graph every step waits for memory. All the draws take a step before any takes the next, so that the waits overlap.
func (s *search) drawSimilar(nodes []int32, each int) []int32 {
	count := each * len(nodes)
	s.walks, s.similar = slices.Grow(s.walks[:0], count)[:count], slices.Grow(s.similar[:0], count)[:count]
	walks, similar := s.walks, s.similar
	for i, v := range nodes {
		for k := i * each; k < (i+1)*each; k++ {
			w := &walks[k]
			w.bits = s.random.Uint64()
			similar[k], w.back = s.RandomNeighbour(v, uint32(w.bits>>32))
		}
	}
	for k := int(s.random.Uint32() & 1); k < count; k += 2 {
		members := s.members[s.label[similar[k]]]
		similar[k] = members[description.Scale(uint32(walks[k].bits), len(members))]
	}
	for k, u := range similar {
		walks[k].row = s.Sides[walks[k].back].Row(int(u))
	}
	for k := range similar {
		row, bits := walks[k].row, analysis.Mix(walks[k].bits)
		if len(row) == 0 || bits&15 == 0 {
			row = s.members[s.used[description.Scale(uint32(bits), s.blocks())]][:1]
		}
		walks[k].row = row[description.Scale(uint32(bits>>32), len(row)):]
	}
	for k := range similar {
		similar[k] = walks[k].row[0]
	}
	return similar
}

// A walk is a draw of drawSimilar that is under way.
type walk struct {
	bits uint64  // random
	back int     // the side that leads back
	row  []int32 // the nodes at which it may end
}
