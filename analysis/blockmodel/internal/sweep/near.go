package sweep

import (
	"context"
	"math"
	"slices"
)

// nearPairs are those of one side. They are listed in a plan's first run, and again in each if they are too many to keep.
type nearPairs struct {
	pairs []nearPair
	kept  bool
}

// A nearPair is a point and one on its side, by their places in the plan's order.
type nearPair struct {
	own, other int32
	odds       float64
	profiles   int32 // their place in Between
	blocks     [2]int16
	share      float64
}

const mostKeptPairs = 8 << 20

func (s *sweeper) sumNear(ctx context.Context) {
	if !s.near.kept {
		s.listNear(ctx)
	}
	s.addNear()
}

// listNear adds the pairs to the sums whenever the list is full.
func (s *sweeper) listNear(ctx context.Context) {
	p, first := s.plan, 0
	s.near.pairs, s.near.kept = s.near.pairs[:0], true
	for step := range p.cells {
		if len(s.near.pairs) > mostKeptPairs {
			s.addNear()
			s.near.pairs, s.near.kept = s.near.pairs[:0], false
			if ctx.Err() != nil {
				return
			}
		}
		c := &p.cells[s.cell(step)]
		first = s.leave(step, first)
		for other := first; other < step; other++ {
			s.listCells(c, &p.cells[s.cell(other)], 1)
		}
		near := p.tiers[c.tier].near
		if p.window > 0 || slices.Contains(near, c.tier) {
			s.listCells(c, c, 0.5)
		}
		for _, t := range near {
			for _, other := range p.tiers[t].cells {
				if s.cell(other) < first {
					s.listCells(c, &p.cells[other], 1)
				}
			}
		}
	}
}

func (s *sweeper) listCells(c, other *cell, share float64) {
	p, profiles := s.plan, s.plan.between(c.Site, other.Site)
	from, to := p.Pairs.Partners(c.Block)
	if other.Block < from || other.Block >= to {
		return
	}
	mostOdds := math.Exp(p.tiers[c.tier].top + p.tiers[other.tier].top + p.Phi[p.Pairs.Index(c.Block, other.Block)] +
		p.Between[profiles] + p.Slope*math.Abs(c.Position-other.Position))
	for at := c.from; at < c.to; at++ {
		for q := other.from; q < other.to; q++ {
			s.near.pairs = append(s.near.pairs, nearPair{
				own: int32(at), other: int32(q), odds: mostOdds * p.factor[at] * p.factor[q],
				profiles: int32(profiles), blocks: [2]int16{int16(c.Block), int16(other.Block)}, share: share,
			})
		}
	}
}

func (s *sweeper) addNear() {
	p, blocks := s.plan, s.plan.Pairs.Blocks()
	for _, sum := range s.sums {
		for k := range s.near.pairs {
			pair := &s.near.pairs[k]
			value, point := pair.share*s.amount[pair.other]*sum.Of.ofBernoulli(pair.odds), int(p.order[pair.own])
			if s.scale != nil {
				value *= s.scale[pair.profiles]
			}
			sum.Point[s.side][point] += value
			if sum.ByBlock {
				sum.Block[s.side][point*blocks+int(pair.blocks[1])] += value
			}
			if sum.ByPair {
				sum.Pair[s.side][int(pair.blocks[0])*blocks+int(pair.blocks[1])] += s.amount[pair.own] * value
			}
		}
	}
}

func (c Cumulant) ofBernoulli(odds float64) float64 {
	switch c {
	case Variance:
		return odds / ((1 + odds) * (1 + odds))
	case Mean:
		return odds / (1 + odds)
	}
	return math.Log1p(odds)
}
