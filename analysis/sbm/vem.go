package sbm

import (
	"context"
	"maps"
	"math"
	"slices"

	"blockfit/analysis"
	"blockfit/analysis/network"
	"blockfit/analysis/partition"
	"blockfit/analysis/sbm/internal/description"
)

// A selection looks for the fit with the best ICL. EM ends near where it starts, so each start is a partition with a
// short description length under the plain model.
type selection struct {
	ctx                  context.Context
	data                 *sample
	parts                []part // on which starts are sought
	seed                 uint64
	minBlocks, maxBlocks int
	fits                 map[int]*mixture // the best so far, by number of blocks
	started              int              // how many starts have been made; each has its own random stream
}

func fitVEM(ctx context.Context, data *sample, options Options, result *Result) (apart independent, err error) {
	sel := &selection{
		ctx: ctx, data: data, parts: startingParts(data.net.Unweighted(), data), seed: options.Seed, fits: map[int]*mixture{},
		minBlocks: options.MinBlocks, maxBlocks: options.mostBlocks(data.Nodes),
	}
	progress := analysis.ProgressOf(ctx)
	progress.Begin("trying numbers of blocks", 0)
	if options.MinBlocks != options.MaxBlocks {
		progress.Advise("a narrower %s would shorten it", optionK)
	}
	sel.scan(options.MaxBlocks != 0)
	sel.improve(options.Effort)
	converged := sel.converge()
	if ctx.Err() == nil {
		apart.blocks = sel.startTwice(sel.best().blocks)
	}
	if err := ctx.Err(); err != nil {
		return apart, err
	}
	for _, k := range sel.counts() {
		result.Curve = append(result.Curve, CurvePoint{k, sel.fits[k].icl, sel.fits[k].bound})
	}
	best := sel.best()
	result.ICL = analysis.Float(best.icl)
	result.Bound = analysis.Float(best.bound)
	filled := best.reportTo(result)
	if filled < best.blocks {
		result.Warnings.Addf(UnusedBlocks,
			"only %d of the %d blocks are the likeliest for some node; the data support a smaller %s",
			filled, best.blocks, optionK)
	}
	if !converged {
		result.Warnings.Addf(analysis.NotConverged,
			"the memberships were still drifting after %d iterations, a sign of blocks that barely differ; try a smaller %s",
			finalPrecision.iterations, optionK)
	}
	return apart, nil
}

// reportTo numbers the blocks canonically, those that are no node's likeliest last, and fills in the
// estimates. It returns how many blocks are some node's likeliest.
func (m *mixture) reportTo(result *Result) (filled int) {
	labels := m.members.Labels()
	order := partition.Order(labels)
	result.Labels, filled = partition.Canonical(labels)
	rank := make([]int32, m.blocks)
	modes := make([]int, m.blocks)
	for r := range int32(m.blocks) {
		if !slices.Contains(order, r) {
			order = append(order, r)
		}
		rank[r] = int32(slices.Index(order, r))
		modes[rank[r]] = m.modes[r]
	}
	result.Memberships = new(m.members)
	for i, share := range result.Memberships.Shares {
		result.Memberships.Shares[i].Block = rank[share.Block]
	}
	m.data.countByBlock(modes, result.Memberships).estimate(result)
	return filled
}

func (sel *selection) counts() []int { return slices.Sorted(maps.Keys(sel.fits)) }

func (sel *selection) best() (best *mixture) {
	for _, k := range sel.counts() {
		if best == nil || sel.fits[k].icl > best.icl {
			best = sel.fits[k]
		}
	}
	return best
}

// wellPast is the number of blocks up to which a scan looks beyond the best so far.
func wellPast(best int) int { return best*5/4 + 3 }

// scan fits more and more blocks. With everyCount it fits every number in the range. Otherwise it takes wider
// steps past 30 blocks, and stops once the ICL is well past its peak.
func (sel *selection) scan(everyCount bool) {
	const batch = 4
	likely := sel.minBlocks + 2*batch // the best number of blocks, as far as can be told
	for k := sel.minBlocks; k <= sel.maxBlocks && sel.ctx.Err() == nil; {
		last := sel.maxBlocks
		if !everyCount {
			last = min(last, max(k+batch-1, wellPast(likely)))
		}
		sel.expect(last-k+1+2*sel.restarts(), (k+last)/2)
		var counts []int
		for ; k <= sel.maxBlocks && len(counts) < batch; k++ {
			counts = append(counts, k)
			if !everyCount && k >= 30 {
				k += k / 8
			}
		}
		sel.try(counts, startAfresh)
		if best := sel.best(); best != nil {
			likely = best.blocks
		}
		if !everyCount && len(sel.fits) > 0 && k > wellPast(likely) {
			return
		}
		if likely == counts[len(counts)-1] { // the ICL is still rising
			likely += likely / 2
		}
	}
}

// costOfFit is in proportion to the time of a start and its EM.
func costOfFit(blocks int) int { return 10 + blocks }

// expect revises the progress: so many starts are left on each part, and then the last fits.
func (sel *selection) expect(starts, blocks int) {
	const lastFits = 4
	analysis.ProgressOf(sel.ctx).Expect((starts*len(sel.parts) + lastFits) * costOfFit(blocks))
}

// tries is how often a round of improve restarts each number of blocks. Smaller graphs get more.
func (sel *selection) tries() int {
	return min(max(150_000/sel.data.Work(), 1), 6*len(sel.data.ModeSizes))
}

// restarts is the most that a round of improve makes.
func (sel *selection) restarts() int {
	return sel.tries() * min(1+2*len(sel.data.ModeSizes), 1+sel.maxBlocks-sel.minBlocks)
}

// improve restarts the numbers of blocks around the best from their neighbours, by splitting and joining
// blocks, until that stops helping.
func (sel *selection) improve(effort int) {
	modes := len(sel.data.ModeSizes) // each mode may gain or lose a block
	tries := sel.tries()
	for round, idle := 0, 0; round < (1+tries)*effort && idle <= effort && sel.ctx.Err() == nil; round++ {
		before := sel.best()
		sel.expect((1+effort-idle)*sel.restarts(), before.blocks)
		var counts []int
		for k := max(before.blocks-modes, sel.minBlocks, modes+1); k <= min(before.blocks+modes, sel.maxBlocks); k++ {
			counts = append(counts, slices.Repeat([]int{k}, tries)...)
		}
		sel.try(counts, func(s *search, p part, k int) {
			source := sel.fits[k-1+s.random.IntN(3)]
			if source == nil {
				source = before
			}
			s.load(p.restrict(source.members.Labels()), 4)
			s.perturb(k)
		})
		idle++
		if sel.best().icl-before.icl > 2e-5*math.Abs(before.icl) {
			idle = 0
		}
	}
}

// try runs EM from one start on each part for each of the numbers of blocks, and keeps the fits that are better.
func (sel *selection) try(counts []int, start func(s *search, p part, k int)) {
	fits := make([]*mixture, len(counts)*len(sel.parts))
	analysis.Parallel(len(fits), func(i int) {
		k := counts[i%len(counts)]
		p := sel.parts[i/len(counts)]
		if sel.suits(p, k) {
			fits[i] = sel.fit(p, k, sel.started+i, start)
		}
	})
	sel.started += len(fits)
	for _, fit := range fits {
		if fit != nil && (sel.fits[fit.blocks] == nil || fit.icl > sel.fits[fit.blocks].icl) {
			sel.fits[fit.blocks] = fit
		}
	}
}

// fit runs EM with k blocks from a start that has its own random stream. It returns nil once the context has ended.
func (sel *selection) fit(p part, k, stream int, start func(s *search, p part, k int)) *mixture {
	quiet := analysis.WithProgress(sel.ctx, nil)
	s := newSearch(quiet, p.graph, false, k, k, analysis.Random(sel.seed, uint64(stream)))
	start(s, p, k)
	if s.stopped() {
		return nil
	}
	labels, _ := partition.Canonical(s.found().labels)
	fit := p.startEM(sel.data, labels)
	fit.iterate(sel.ctx, roughPrecision)
	analysis.ProgressOf(sel.ctx).Add(costOfFit(k))
	return fit
}

func startAfresh(s *search, _ part, _ int) { s.start(s.initialBlocks(), true) }

// startTwice returns the likeliest blocks of two new fits of k blocks, which share nothing with each other or the others.
func (sel *selection) startTwice(k int) [][]int32 {
	p := sel.parts[len(sel.parts)-1]
	if !sel.suits(p, k) {
		p = sel.parts[0]
	}
	found := make([][]int32, 2)
	analysis.Parallel(len(found), func(i int) {
		if fit := sel.fit(p, k, sel.started+i, startAfresh); fit != nil {
			found[i], _ = partition.Canonical(fit.members.Labels())
		}
	})
	return found
}

// suits reports whether to start k blocks from a part. With two modes nothing is known of a non-respondent, so the whole
// sample serves only if the respondents are too few.
func (sel *selection) suits(p part, k int) bool {
	smallest := sel.parts[len(sel.parts)-1]
	if sel.data.TwoMode() && k <= smallest.graph.Nodes {
		return p.graph == smallest.graph
	}
	return k <= p.graph.Nodes
}

// converge finishes EM for the best fit, and for any that then overtakes it. It reports whether the best
// fit converged.
func (sel *selection) converge() bool {
	converged := map[*mixture]bool{}
	for sel.ctx.Err() == nil {
		best := sel.best()
		if result, done := converged[best]; done {
			return result
		}
		converged[best] = best.iterate(sel.ctx, finalPrecision)
	}
	return false
}

// perturb turns the partition into a different one with k blocks, and keeps that as the best.
func (s *search) perturb(k int) {
	anyBlock := func() int32 { return s.label[s.random.IntN(s.Nodes)] }
	joinTwo := func() {
		best := s.bestPartner(anyBlock(), noBlock)
		for !best.exists() {
			best = s.bestPartner(s.used[s.random.IntN(s.blocks())], noBlock)
		}
		for range 2 {
			if m := s.bestPartner(anyBlock(), noBlock); m.delta < best.delta {
				best = m
			}
		}
		s.join(best.r, best.t)
	}
	if s.blocks() == k {
		joinTwo()
	}
	for s.blocks() > k && !s.stopped() {
		joinTwo()
	}
	if r := anyBlock(); s.blocks() < k && s.canSplit(r) {
		s.split(r, splitRule(s.random.IntN(int(splitRules))))
	}
	s.fill(k)
	s.best = noSnapshot()
	s.keepIfShorter()
}

// A part is some of a sample's nodes, among which a start for EM is sought.
type part struct {
	graph *description.Graph
	keep  []bool // nil if it has them all
}

// startingParts returns the whole sample and, if some nodes did not respond, the respondents. The description length takes a
// missing pair for an empty one, so on the whole sample it may put the non-respondents together whatever their blocks.
func startingParts(net *network.Network, data *sample) []part {
	parts := []part{{graph: data.Graph}}
	silent := data.dyads.Unobserved().NonRespondents
	if silent == nil {
		return parts
	}
	keep := make([]bool, len(silent))
	for v := range keep {
		keep[v] = !silent[v]
	}
	if respondents := net.Within(data.dyads).Subset(keep); respondents.EdgeCount() > 0 {
		parts = append(parts, part{description.NewGraph(respondents), keep})
	}
	return parts
}

// restrict returns the labels of the part's nodes.
func (p part) restrict(labels []int32) (kept []int32) {
	if p.keep == nil {
		return labels
	}
	for v, label := range labels {
		if p.keep[v] {
			kept = append(kept, label)
		}
	}
	return kept
}

// startEM starts a fit from a partition of the part. Every other node is spread over the blocks of its mode, by their sizes.
func (p part) startEM(data *sample, labels []int32) *mixture {
	modes := make([]int, slices.Max(labels)+1)
	for v, r := range labels {
		modes[r] = p.graph.Mode(int32(v))
	}
	if p.keep == nil {
		return newMixture(data, modes, hardMemberships(labels))
	}
	var spread [2][]Share
	for r, size := range partition.Sizes(labels) {
		spread[modes[r]] = append(spread[modes[r]], Share{int32(r), float64(size) / float64(p.graph.ModeSizes[modes[r]])})
	}
	members := Memberships{Offsets: []int{0}}
	for v, kept := range p.keep {
		if kept {
			members.Shares = append(members.Shares, Share{labels[0], 1})
			labels = labels[1:]
		} else {
			members.Shares = append(members.Shares, spread[data.Mode(int32(v))]...)
		}
		members.Offsets = append(members.Offsets, len(members.Shares))
	}
	return newMixture(data, modes, members)
}
