package community

import (
	"math"
	"slices"

	"blockfit/analysis"
	"blockfit/analysis/partition"
)

// rounding is the share of a link's weight that single precision may have lost. A move must gain more
// than that, or nodes could move back and forth for ever.
const rounding = 3e-7

// moveNodes takes nodes, one at a time, to the neighbouring or empty community that most raises modularity. The
// resolution multiplies that of the graph.
func (s *searcher) moveNodes(g *graph, labels []int32, sweeps int, resolution float64) {
	s.sumBlocks(g, labels)
	s.sweeps(g, labels, sweeps, func(nodes []int32) []int32 { return s.moveEach(g, labels, nodes, resolution) })
}

// moveEach is one sweep of moveNodes.
func (s *searcher) moveEach(g *graph, labels, nodes []int32, resolution float64) (moved []int32) {
	blocks := s.blocks[:g.nodes()]
	scale := resolution * g.scale
	return s.visit(g, labels, nodes, func(i int32) bool {
		own := labels[i]
		m := g.strength[i]
		p := m.scaled(scale)
		b := &blocks[own]
		alone := b.strength == m
		expected := p.on(b.strength.minus(m))
		if !alone && g.expected == nil && g.weightMargin(i, labels) >= expected {
			return false // it would stay even if all its other links led to one community of strength 0
		}
		s.gather(g, i, labels)
		if g.expected != nil {
			s.subtractExpected(g.expectedRow(i), labels, own)
		}
		ownGain := b.weight - expected
		margin := rounding * (math.Abs(b.weight) + expected + p.on(m))
		best, bestGain := s.bestBlock(p) // its own block counts it there, and so cannot beat ownGain
		if bestGain-ownGain <= margin+rounding*bestGain {
			return false
		}
		if best < 0 {
			best = s.emptyBlock(g)
		}
		s.move(g, labels, i, best)
		return true
	})
}

// mostWeighed is the most groups of which a grouping sweep weighs every neighbouring one. More do not fit in the cache.
const mostWeighed = 1 << 18

// followEach is a rough sweep, for groups so many and so small that their strengths hardly matter. A node weighs only the
// group to which it has most weight, and follows it even on a tie. As all nodes break ties alike, the groups soon grow few.
func (s *searcher) followEach(g *graph, labels, nodes []int32, resolution float64) (moved []int32) {
	const tie = 1.02 // a group's advantage over the node's own
	moved = withCapacity(s.moved, len(nodes))
	var tally [1 << 12]float32
	var votes [batchSize]vote
	for batch := range slices.Chunk(nodes, batchSize) {
		if s.ctx.Err() != nil {
			break
		}
		s.preloadRows(g, batch)
		found := s.labelsAround(g, labels, batch)
		for k, i := range batch {
			_, weights := g.row(i)
			votes[k] = countVotes(&tally, labels[i], found[:len(weights)], weights)
			found = found[len(weights):]
		}
		for k, i := range batch {
			s.preloaded += int32(s.blocks[votes[k].best].strength.out + s.blocks[labels[i]].strength.out)
		}
		for k, i := range batch {
			v, m := votes[k], g.strength[i]
			p := m.scaled(resolution * g.scale)
			expected := p.on(s.blocks[v.best].strength) - p.on(s.blocks[labels[i]].strength.minus(m))
			if v.best != labels[i] && float64(tie*v.forBest-v.forOwn) > expected {
				s.move(g, labels, i, v.best)
				moved = append(moved, i)
			}
		}
	}
	s.moved = moved
	return moved
}

// A vote is the label with most weight among a node's links, that weight, and the weight of the node's own label.
type vote struct {
	best            int32
	forBest, forOwn float32
}

// countVotes adds up the weights in a small table, which it leaves empty. Labels that share a slot can mislead its choice, but
// not the weights that it returns. Ties go to the label whose scrambled bits are highest.
func countVotes(tally *[1 << 12]float32, own int32, labels []int32, weights []float32) (v vote) {
	const scramble, unscramble = 0x9e3779b1, 0x0e8b2f51 // their product is 1, modulo 2^32
	top := uint64(uint32(own) * scramble)
	for k, label := range labels {
		sum := &tally[uint(label)%uint(len(tally))]
		*sum += weights[k]
		top = max(top, uint64(math.Float32bits(*sum))<<32|uint64(uint32(label)*scramble))
	}
	v.best = int32(uint32(top) * unscramble)
	for k, label := range labels {
		tally[uint(label)%uint(len(tally))] = 0
		bits := math.Float32bits(weights[k])
		v.forBest += math.Float32frombits(bits & -uint32(analysis.OneIf(label == v.best)))
		v.forOwn += math.Float32frombits(bits & -uint32(analysis.OneIf(label == own)))
	}
	return v
}

// weightMargin is the weight of a node's links into its community less that of the others. It flips sign bits to avoid a branch.
func (g *graph) weightMargin(i int32, labels []int32) (sum float64) {
	neighbours, weights := g.row(i)
	own := labels[i]
	if g.unweighted { // counting is faster, as no addition waits for the one before
		inside := 0
		for _, j := range neighbours {
			inside += analysis.OneIf(labels[j] == own)
		}
		return float64(2*inside - len(neighbours))
	}
	weights = weights[:len(neighbours)]
	for k, j := range neighbours {
		sign := uint32(analysis.OneIf(labels[j] != own)) << 31
		sum += float64(math.Float32frombits(math.Float32bits(weights[k]) | sign))
	}
	return sum
}

// bestBlock returns the gathered block in which a node gains most, or -1 if no gain is positive, and clears
// what was gathered. It compares the bits of the gains as integers, which needs no branch: positive floats are
// ordered as their bits are.
func (s *searcher) bestBlock(p pull) (best int32, gain float64) {
	best = -1
	bestBits := int64(0)
	blocks := s.blocks
	for _, label := range s.touched {
		b := &blocks[label]
		bits := int64(math.Float64bits(b.weight - p.on(b.strength)))
		best ^= (best ^ label) & -int32(analysis.OneIf(bits > bestBits))
		bestBits = max(bestBits, bits)
		b.weight = 0
	}
	s.touched = s.touched[:0]
	return best, math.Float64frombits(uint64(bestBits))
}

// The sweeps of an annealing, and how many of them are reported as the work of one Leiden pass.
const annealingSweeps, sweepsInPass = 60, 10

// anneal moves every node, again and again, to a neighbouring community drawn with weight exp(gain / temperature). The
// temperature falls from a multiple of that at which weak communities show best, 1 / ln(1 + q / (sqrt(c) - 1)) for q of them
// and a mean degree c: Zhang and Moore, PNAS 111, 18144 (2014).
func (s *searcher) anneal(g *graph, labels []int32, multiple float64) {
	const coolest = 0.4
	s.sumBlocks(g, labels)
	chance := 0.0 // that two ends are in one community, or 1 / q
	for _, b := range s.blocks[:s.used] {
		chance += b.strength.scaled(g.scale).on(b.strength) / (2 * g.total)
	}
	chance = min(max(chance, 1/float64(g.nodes())), 1) // as it holds the resolution
	degree, weight := float64(len(g.links))/float64(g.nodes()), 2*g.total/float64(len(g.links))
	hottest := multiple * weight / math.Log(1+1/(chance*(math.Sqrt(max(degree, 2))-1)))
	var noise [256]float64 // quantiles of Gumbel's law; the best gain plus such noise is a draw with those weights
	order := s.randomOrder(g.nodes())
	for sweep := range annealingSweeps {
		temperature := hottest * (1 - (1-coolest)*float64(sweep)/annealingSweeps)
		analysis.ProgressOf(s.ctx).Add(analysis.OneIf(sweep%sweepsInPass == 0))
		for k := range noise {
			noise[k] = -temperature * math.Log(-math.Log((float64(k)+0.5)/float64(len(noise))))
		}
		s.visit(g, labels, order, func(i int32) bool {
			own, p, bits := labels[i], g.strength[i].scaled(g.scale), s.random.Uint64()
			s.gather(g, i, labels)
			s.blocks[own].weight += p.on(g.strength[i]) // its own block counts it there
			for _, label := range s.touched {
				bits = bits*0x9e3779b97f4a7c15 + 1
				s.blocks[label].weight += noise[bits>>56]
			}
			best, _ := s.bestBlock(p)
			s.blocks[own].weight = 0
			if best >= 0 && best != own {
				s.move(g, labels, i, best)
			}
			return false
		})
	}
}

// refine is Leiden's refinement, in its greedy form. It divides each community into connected groups: every node that
// is still alone joins the group of its community that most raises modularity.
//
// It takes one community at a time, and numbers the groups in that order. So the blocks at hand lie together in memory,
// and a group's number shows whether it is in the community.
func (s *searcher) refine(g *graph, labels []int32) (groups []int32, count int) {
	order := s.randomOrder(g.nodes())
	groups = make([]int32, g.nodes())
	project(groups, order, labels)
	communities := partition.Members(groups)
	for _, members := range communities {
		project(members, members, order)
		for _, i := range members {
			groups[i] = int32(count)
			count++
		}
	}
	s.sumBlocks(g, groups)
	first := int32(0)
	for _, members := range communities {
		size := int32(len(members))
		for batch := range slices.Chunk(members, batchSize) {
			if s.ctx.Err() != nil {
				break
			}
			s.preloadRows(g, batch)
			for _, i := range batch {
				if s.blocks[groups[i]].strength == g.strength[i] {
					s.joinBestGroup(g, groups, i, first, size)
				}
			}
		}
		first += size
	}
	return groups, compact(groups, g.nodes())
}

// joinBestGroup takes a node that is alone to the best of size groups from first on, if that gains anything.
func (s *searcher) joinBestGroup(g *graph, groups []int32, i, first, size int32) {
	neighbours, weights := g.row(i)
	own := groups[i]
	found := analysis.Resized(s.found, len(neighbours))
	for k, j := range neighbours { // a link out of the community counts for the node's own group, without a branch
		group := groups[j]
		found[k] = own ^ (own^group)&-int32(analysis.OneIf(uint32(group-first) < uint32(size)))
	}
	s.found = found
	s.add(found, weights)
	if g.expected != nil {
		s.subtractExpected(g.expectedRow(i), groups, own)
	}
	s.blocks[own].weight = 0
	if best, _ := s.bestBlock(g.strength[i].scaled(g.scale)); best >= 0 {
		s.move(g, groups, i, best)
	}
}

// leiden improves a partition by one pass of the Leiden algorithm: Traag, Waltman and van Eck, Sci. Rep. 9, 5233 (2019),
// doi:10.1038/s41598-019-41695-z. It moves nodes, refines the communities into groups, aggregates the groups, and
// repeats. The communities that it leaves are nodes of the last aggregate graph, and so are connected.
func (s *searcher) leiden(g *graph, labels []int32) {
	coarse := g
	coarseLabels := labels
	nodeOf := singletons(g.nodes())
	for level := 0; s.ctx.Err() == nil; level++ {
		s.moveNodes(coarse, coarseLabels, untilStable, 1)
		groups, count := s.refine(coarse, coarseLabels)
		if count == coarse.nodes() || s.ctx.Err() != nil {
			break
		}
		project(nodeOf, nodeOf, groups)
		coarse = s.aggregate(coarse, groups, count, s.level(level%2))
		coarseLabels = labelsOfGroups(coarseLabels, groups, count)
	}
	copy(labels, nodeOf)
}

// louvain improves a partition by one pass of the Louvain algorithm: Blondel, Guillaume, Lambiotte and Lefebvre,
// J. Stat. Mech. P10008 (2008), doi:10.1088/1742-5468/2008/10/P10008. It moves nodes, aggregates the communities, and
// repeats. On the way back it moves the nodes of each level again, which is the multilevel refinement of Rotta and
// Noack, ACM J. Exp. Algorithmics 16, 2.3 (2011).
//
// The nodes of a huge level always move until they are stable, since many levels of nearly its size would not fit in memory.
func (s *searcher) louvain(g *graph, labels []int32, sweeps int, depth int) {
	if g.huge() {
		s.moveNodes(g, labels, untilStable, 1)
	} else {
		s.moveNodes(g, labels, sweeps, 1)
	}
	count := compact(labels, g.nodes())
	if count == g.nodes() || s.ctx.Err() != nil {
		return
	}
	coarseLabels := singletons(count)
	s.louvain(s.aggregate(g, labels, count, s.level(depth)), coarseLabels, sweeps, depth+1)
	project(labels, labels, coarseLabels)
	s.moveNodes(g, labels, untilStable, 1)
}
