package sbm

import (
	"blockfit/analysis"
	"blockfit/analysis/sbm/internal/description"
)

// If some pairs are unobserved, a state also counts them by block. This file keeps those counts, and finds the changes in
// description.Graph.UnobservedCost. Each takes a pass over all the blocks, since it alters the pairs of nodes with every one.

// unobservedCounts sums the unobserved pairs by block.
type unobservedCounts struct {
	census  []description.Census // of each slot
	listed  *state               // the same partition, of the graph whose edges are the listed pairs
	pending pendingMove          // in listed
}

// countUnobserved counts them for a partition that was just loaded.
func (s *state) countUnobserved(spare int) {
	if s.unobserved == nil {
		s.unobserved = &unobservedCounts{listed: newState(s.Unobserved.Listed, false)}
	}
	s.unobserved.listed.load(s.label, spare)
	s.unobserved.census = s.Unobserved.Censuses(s.label, s.capacity)
}

// A shift takes a node, or a whole block, from one block to another. The zero shift changes nothing.
type shift struct {
	from, to int32
	census   description.Census
	whole    bool
}

func (s *state) shiftOfNode(v, to int32) shift {
	census := description.Census{Nodes: 1, Silent: int32(analysis.OneIf(s.Unobserved.Silent[v]))}
	return shift{from: s.label[v], to: to, census: census}
}

func (s *state) shiftOfBlock(from, to int32) shift {
	return shift{from, to, s.unobserved.census[from], true}
}

// sign is 1 for the block that gains, -1 for the one that loses, and otherwise 0.
func (sh shift) sign(r int32) int32 {
	return int32(analysis.OneIf(r == sh.to) - analysis.OneIf(r == sh.from))
}

func (u *unobservedCounts) censusAfter(sh shift, r int32) description.Census {
	sign := sh.sign(r)
	return description.Census{Nodes: u.census[r].Nodes + sign*sh.census.Nodes, Silent: u.census[r].Silent + sign*sh.census.Silent}
}

func (u *unobservedCounts) apply(sh shift) {
	u.census[sh.from], u.census[sh.to] = u.censusAfter(sh, sh.from), u.censusAfter(sh, sh.to)
}

// edgesAfter returns e_rt as a shift would leave it. The shift of a node must be the pending move.
func (s *state) edgesAfter(sh shift, r, t int32) int32 {
	edges := s.row(0, r)[t]
	if sh.from == sh.to {
		return edges
	}
	out, in := s.counts[0].toBlock, s.counts[s.Mirror(0)].toBlock
	if sh.whole {
		if r == sh.from || t == sh.from {
			return 0
		}
		out, in = s.row(0, sh.from), s.row(s.Mirror(0), sh.from)
		if r == t {
			edges += out[sh.from]
		}
	}
	edges += sh.sign(r) * out[t]
	if r != t || s.Directed {
		edges += sh.sign(t) * in[r]
	}
	return edges
}

// unobservedCost returns the term of the edges from block r to block t, as a shift would leave it.
func (s *state) unobservedCost(sh shift, r, t int32) float64 {
	edges, u := s.edgesAfter(sh, r, t), s.unobserved
	if edges == 0 {
		return 0
	}
	return s.UnobservedCost(edges, u.listed.edgesAfter(sh, r, t), u.censusAfter(sh, r), u.censusAfter(sh, t), r == t)
}

// unobservedLength sums the terms of all pairs of blocks.
func (s *state) unobservedLength() (length float64) {
	for _, r := range s.used {
		for _, t := range s.used {
			if t <= r || s.Directed {
				length += s.unobservedCost(shift{}, r, t)
			}
		}
	}
	return length
}

// unobservedDelta returns the change that a shift makes in that sum.
func (s *state) unobservedDelta(sh shift) (delta float64) {
	change := func(r, t int32) { delta += s.unobservedCost(sh, r, t) - s.unobservedCost(shift{}, r, t) }
	between := func(r, t int32) {
		change(r, t)
		if s.Directed {
			change(t, r)
		}
	}
	change(sh.from, sh.from)
	change(sh.to, sh.to)
	between(sh.from, sh.to)
	for _, t := range s.used {
		if sh.sign(t) == 0 {
			between(sh.from, t)
			between(sh.to, t)
		}
	}
	return delta
}
