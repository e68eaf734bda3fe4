package sbm

import (
	"context"
	"math"
	"slices"

	"blockfit/analysis"
	"blockfit/analysis/sbm/internal/description"
	"blockfit/analysis/sbm/internal/hierarchy"
)

// A candidate is the best hierarchy that was found for one model.
type candidate struct {
	model  description.Model
	best   snapshot
	levels [][]int32
	apart  independent
	length float64
	spread float64 // the difference between the lengths that two independent searches found
}

// fitMDL searches the model that suits the network's degrees. If the other is wanted too, it is first tried on the same blocks,
// and gets a search of its own unless that leaves it far behind.
func fitMDL(ctx context.Context, data *sample, options Options, result *Result) (independent, error) {
	const searchUnits, trialUnits = 100, 10
	g := data.Graph
	progress := analysis.ProgressOf(ctx)
	progress.Begin("searching for blocks", searchUnits+trialUnits)
	options.advise(progress)
	minimise := func(c *candidate) {
		part, finish := analysis.Part(ctx, searchUnits)
		defer finish()
		c.minimise(part, g, options)
	}
	candidates, undivided := candidatesFor(g, options)
	minimise(&candidates[0])
	if len(candidates) > 1 && ctx.Err() == nil {
		part, finish := analysis.Part(ctx, trialUnits)
		needsSearch := candidates[1].challenge(part, g, options, &candidates[0])
		finish()
		if needsSearch {
			progress.Expect(searchUnits)
			minimise(&candidates[1])
		}
	}
	if err := ctx.Err(); err != nil {
		return independent{}, err
	}
	best := candidates[0]
	for _, c := range candidates {
		if c.model.Corrected {
			result.CorrectedLength = analysis.Float(c.length)
		} else {
			result.PlainLength = analysis.Float(c.length)
		}
		if c.length < best.length-g.Rounding() || !c.model.Corrected && c.length <= best.length+g.Rounding() {
			best = c
		}
	}
	result.Nested = best.model.Nested
	result.DegreeCorrected = best.model.Corrected
	result.DescriptionLength = analysis.Float(best.length)
	result.OneBlockLength = analysis.Float(undivided)
	result.describe(data, best.levels)
	return best.apart, nil
}

// candidatesFor returns the models that the options allow, first the one in which a single block is shorter, and that length.
func candidatesFor(g *description.Graph, options Options) (candidates []candidate, undivided float64) {
	undivided = math.Inf(1)
	for _, corrected := range []bool{false, true} {
		if options.DegreeCorrected != Shorter && corrected != (options.DegreeCorrected == Corrected) {
			continue
		}
		c := candidate{model: description.Model{Nested: !options.Flat, Corrected: corrected}}
		length := g.Length(c.model, [][]int32{oneBlock(g)})
		candidates = append(candidates, c)
		if length < undivided-g.Rounding() {
			slices.Reverse(candidates)
			undivided = length
		}
	}
	return candidates, undivided
}

// describe fills in a hierarchy, and the estimates of its blocks.
func (r *Result) describe(data *sample, levels [][]int32) {
	r.Labels = levels[0]
	r.Upper = levels[1:]
	r.LevelBlocks = nil
	if r.Nested {
		for _, level := range levels {
			r.LevelBlocks = append(r.LevelBlocks, int(slices.Max(level))+1)
		}
	}
	if data.Scored() {
		r.WeightsGain = new(data.WeightsGain(r.Labels))
		r.StrengthShare = new(data.StrengthShare(r.Labels))
		r.TypicalWeights = TypicalWeights(data.net.Within(data.dyads), r.Labels)
	}
	members := hardMemberships(r.Labels)
	data.countByBlock(blockModes(data.dyads, r.Labels), &members).estimate(r)
}

// oneBlock returns the partition with a single block in each mode.
func oneBlock(g *description.Graph) []int32 {
	labels := make([]int32, g.Nodes)
	for v := range labels {
		labels[v] = int32(g.Mode(int32(v)))
	}
	return labels
}

// minimise keeps the shortest hierarchy that two searches find. One starts from small blocks that suit communities,
// and the other from small blocks that suit any pattern. In each later round, the search that is ahead splits its
// blocks along eigenvectors. The other starts from the intersection of the two partitions in odd rounds, and afresh in
// even ones.
func (c *candidate) minimise(ctx context.Context, g *description.Graph, options Options) {
	corrected := c.model.Corrected
	var pair [2]*search
	progress := analysis.ProgressOf(ctx)
	progress.Begin("", len(pair)*(1+c.laterRounds(g, options.Effort, 0)))
	together := func(work func(i int, s *search)) {
		analysis.Parallel(len(pair), func(i int) {
			part, finish := analysis.Part(ctx, 1)
			defer finish()
			pair[i].begin(part)
			work(i, pair[i])
		})
		if pair[1].best.length < pair[0].best.length {
			pair[0], pair[1] = pair[1], pair[0]
		}
	}
	for i := range pair {
		random := analysis.Random(options.Seed, uint64(i))
		pair[i] = newSearch(ctx, g, corrected, options.MinBlocks, options.mostBlocks(g.Nodes), random)
	}
	start := func(s *search, blocks int, parity bool) {
		s.start(blocks, parity)
		if c.model.Nested {
			s.nest()
		}
	}
	together(func(i int, s *search) { start(s, s.initialBlocks(), i == 1) })
	if ctx.Err() != nil {
		return
	}
	for _, s := range pair {
		c.apart.blocks = append(c.apart.blocks, s.found().levels()[0])
	}

	c.spread = pair[1].best.length - pair[0].best.length
	rounds := c.laterRounds(g, options.Effort, c.spread/(pair[0].best.length+g.FixedCost(corrected)))
	progress.Expect(len(pair) * rounds)
	// Until a search from afresh has matched the best, a small graph gets more rounds.
	const matching = 0.1 // nats
	matched, spare := c.spread < matching, spareRounds(g)
	for round := 1; (round <= rounds || !matched && round <= spare) && ctx.Err() == nil; round++ {
		c.apart.unfinished = true
		leader := pair[0].found()
		together(func(i int, s *search) {
			switch own := s.best.labels; {
			case i == 0:
				s.resplitBySpectrum()
				s.refine(round)
			case round%2 == 1:
				s.best = noSnapshot()
				s.intersect(leader.reordered(s.given), own)
				s.mergeDown()
				s.refine(round)
			default:
				s.best = noSnapshot()
				blocks := min(s.initialBlocks(), 2+s.random.IntN(min(s.initialBlocks(), s.Nodes)))
				if c.model.Nested && round%3 == 0 {
					s.nestFromBelow(blocks, round%4 == 0)
				} else {
					start(s, blocks, round%4 == 0)
				}
			}
		})
		improved := pair[0].best.length < leader.length-matching
		matched = !improved && (matched || round%2 == 0 && pair[1].best.length < leader.length+matching)
	}
	if ctx.Err() == nil {
		c.keep(g, pair[0].found())
	}
}

// keep takes a snapshot, unless the candidate has a shorter one.
func (c *candidate) keep(g *description.Graph, found snapshot) {
	levels := found.levels()
	length := g.Length(c.model, levels)
	if c.levels == nil || length < c.length {
		c.best, c.levels, c.length = found, levels, length
	}
}

// laterRounds returns how many rounds follow the first. The gap is the relative difference between the lengths that
// the two searches found, which estimates what a round can gain. A larger graph needs a larger gap to repay a round.
func (c *candidate) laterRounds(g *description.Graph, effort int, gap float64) int {
	size := float64(g.Work())
	rounds := effort * int(min(200_000/(size*size), 60)) // on a tiny graph, rounds cost next to nothing
	repays := max(1e-5, min(size*1e-10, 1e-3))
	if c.model.Nested {
		repays = 2e-3 // smaller gaps arise from the upper levels alone
	}
	if g.Scored() { // weights add local optima, in which both searches can end
		rounds = max(rounds, 2*int(min(20_000/size, 2)))
	}
	if effort > 1 || gap > repays {
		rounds += 2*effort - 1 // after an odd number of rounds, the last has combined the two searches
	}
	return rounds
}

// spareRounds is how many rounds take some hundredths of a second.
func spareRounds(g *description.Graph) int { return min(12_000/g.Work(), 9) }

// start finds a first good partition, by merging many small blocks.
func (s *search) start(blocks int, parity bool) {
	s.load(make([]int32, s.Nodes), 0)
	s.keepIfShorter()
	if s.maxBlocks == s.blocks() {
		return
	}
	// Sweeps slow down once the matrix of edge counts outgrows the cache. So try fewer blocks first, and start again
	// from the full number only if many of them remain.
	const cached = 1000
	first := min(blocks, max(cached, 3*s.minBlocks))
	s.agglomerate(first, parity)
	if first < blocks && s.best.blocks > first/4 {
		s.agglomerate(blocks, parity)
	}
	s.forecast = 5 * s.work / 2 // what follows takes about as long again, and a half
	if parity {
		s.resplitBySpectrum()
	}
	s.refine(0)
}

// agglomerate cuts the graph into small blocks, improves them, and merges them.
func (s *search) agglomerate(blocks int, parity bool) {
	if s.stopped() {
		return
	}
	s.growCells(blocks, parity)
	s.fill(s.minBlocks)
	s.sweep(0)
	s.sweep(0)
	s.renumberIfLarge()
	s.sweep(0)
	s.mergeDown()
}

// initialBlocks returns a number of blocks that is safely more than the best. The cost of the matrix of edge
// counts keeps the best below about the square root of the number of edges.
func (s *search) initialBlocks() int {
	blocks := int(2 * math.Sqrt(float64(s.Edges)))
	if !s.Multigraph() { // only parallel edges can support a block for nearly every node
		blocks = min(blocks, max(s.Nodes/3, 32))
	}
	blocks = min(blocks, 16*s.maxBlocks+32) // far more than are allowed would only be merged away
	return min(max(blocks, 3*s.minBlocks, 2), MaxBlocks)
}

// resplitBySpectrum cuts the blocks along their leading eigenvectors and merges the parts anew.
func (s *search) resplitBySpectrum() {
	if s.stopped() {
		return
	}
	s.loadNested(s.best.labels, s.best.above, 0)
	if 2*s.blocks() > MaxBlocks {
		return
	}
	bits := 1
	for bits < len(vectorEntries{}) && s.blocks()<<(bits+1) <= 32 {
		bits++
	}
	s.splitBySpectrum(bits, forStrongPatterns)
	s.sweep(1)
	s.sweep(1)
	s.mergeDown()
}

// refine improves the shortest partition so far by annealing, and by splitting and joining blocks.
func (s *search) refine(round int) {
	if s.stopped() {
		return
	}
	s.loadNested(s.best.labels, s.best.above, min(s.best.blocks/2+4, MaxBlocks+1-s.best.blocks))
	s.anneal()
	annealed := s.length
	for rule := range splitRules {
		for _, r := range slices.Clone(s.used) {
			s.trySplit(r, rule)
		}
	}
	for _, r := range slices.Clone(s.used) {
		s.tryMerge(r)
		s.tryResplit(r, splitRule(round%2))
	}
	s.keepIfShorter()
	if s.tree != nil && round > 0 {
		s.regroup(s.remake)
	} else if s.tree != nil {
		s.regroup(hierarchy.Search.Improve)
	}
	const slight = 1e-4 // nats an edge: a gain that leaves nothing new to anneal
	if !s.hasLargeBlocks() || annealed-s.length > slight*float64(s.Edges) {
		s.anneal()
	}
}

// anneal sweeps at falling temperatures: the simulated annealing of Kirkpatrick, Gelatt and Vecchi, Science 220, 671 (1983).
func (s *search) anneal() {
	const (
		hottest = 1.1
		steps   = 10
	)
	s.sweep(hottest)
	for step := steps - 1; step > 0; step-- {
		s.sweepUncertain(hottest * float64(step) / steps)
	}
	s.sweepAgain(0)
	s.keepIfShorter()
}
