package sbm

import (
	"context"
	"slices"

	"blockfit/analysis"
	"blockfit/analysis/partition"
	"blockfit/analysis/sbm/internal/description"
	"blockfit/analysis/sbm/internal/hierarchy"
)

// The plain model and the degree-corrected one find much the same groups, except that the plain one must also cut them into
// tiers of degree. So the blocks of one show, in a few sweeps, about how well the other can do.

// challenge adapts the blocks that were found for the other model, and reports whether the candidate needs a search of its own.
func (c *candidate) challenge(ctx context.Context, g *description.Graph, options Options, leader *candidate) (needsSearch bool) {
	const (
		stream = 2 // after those of the two searches
		// What a search may gain on the adapted blocks, in nats: always, and for each node that was put in a tier.
		anyGain, tierGain = 100, 0.05
		// Refining them can gain up to so many times what their first sweep did. A search then gains less than the refining.
		roughness = 6
	)
	most := options.mostBlocks(g.Nodes)
	if options.Effort > 1 || options.MinBlocks > len(g.ModeSizes) || most < min(MaxBlocks, g.Nodes) {
		return true // with their number bounded, the two models' blocks can be quite unlike
	}
	s := newSearch(ctx, g, c.model.Corrected, options.MinBlocks, most, analysis.Random(options.Seed, stream))
	s.begin(ctx)
	s.forecast = 8 * g.Nodes
	s.loadNested(leader.best.labels, leader.best.above, 0)
	s.renumberIfLarge()
	s.keepIfShorter()
	reach := anyGain + 3*leader.spread
	s.mergeDown()
	s.loadNested(s.best.labels, s.best.above, 0)
	if !c.model.Corrected {
		s.cutIntoTiers()
		reach += tierGain * float64(g.Nodes)
	}
	unpolished := s.best.length
	s.sweep(0)
	s.keepIfShorter()
	if c.model.Nested {
		s.regroup(hierarchy.Search.Improve)
	}
	c.keep(g, s.found())
	gain := unpolished - s.best.length
	if c.length < leader.length+reach+roughness*gain {
		rough := s.best.length
		s.forecast += 15 * g.Nodes
		s.refine(0)
		c.keep(g, s.found())
		gain = rough - s.best.length
	}
	if c.length < leader.length-reach && partition.Cross(c.levels[0], leader.levels[0]).ARI() > 0.99 {
		c.apart = leader.apart // it wins with the same blocks, which a search would only find again
		return false
	}
	return c.length < leader.length+reach+gain
}

// cutIntoTiers divides the blocks at their mean degree, on each side, for as long as that makes many more of them.
func (s *search) cutIntoTiers() {
	for before := 0; s.blocks() > before+before/4 && !s.stopped(); {
		before = s.blocks()
		for i := range s.Sides {
			s.reload(min(s.blocks(), MaxBlocks-s.blocks()))
			for _, r := range slices.Clone(s.used) {
				s.tryTier(r, i)
			}
		}
	}
	s.keepIfShorter()
}

// tryTier gives a new block to the nodes of r whose degree on side i is above their mean.
func (s *search) tryTier(r int32, i int) {
	if !s.canSplit(r) {
		return
	}
	mean, tier := s.counts[i].ends[r]/s.size(r), s.slotBeside(r)
	s.try(func() {
		for _, v := range slices.Clone(s.members[r]) {
			if s.Sides[i].Degree[v] > mean {
				s.move(v, tier)
			}
		}
	})
}
