package blockreport

import (
	"cmp"
	"slices"

	"blockfit/analysis/blockmodel"
	"blockfit/analysis/network"
	"blockfit/reports"
	"blockfit/reports/document"
	"blockfit/reports/internal/seq"
)

// Section writes the report of a known-block model that was fitted to net with the resolved options.
func Section(s *document.Section, net *network.Network, o blockmodel.Options, r *blockmodel.Result, look reports.Look) {
	k := newKnownBlocks(net, o, r, look)
	k.opening(s)
	if k.Interacts() {
		k.reducedGraphs(s.Section("Reduced graphs"))
	}
	if look.Avoidance && k.Interacts() {
		k.avoidance(s.Section("Negative interactions"))
	}
	if look.Threshold != nil {
		k.anderson(s.Section("Anderson’s graph"), *look.Threshold)
	}
	if k.Interacts() {
		k.interactions(s.Section("Block interactions"))
	}
	matrix := s.Section("Adjacency matrix")
	k.adjacency(matrix)
	k.members(matrix)
	k.terms(s.Section("Terms"))
	k.effects(s)
	if k.penalised() {
		k.path(s.Section("Choice of the penalty"))
	}
	if k.Bootstrap != nil && k.Interacts() {
		k.stability(s.Section("Stability of the lasso’s choice"))
	}
	if k.Dispersion != nil {
		k.dispersion(s.Section("Dispersion"))
	}
	k.leftOut(s.Section("Left out, and empty pairs"))
	k.methods(s)
	k.paperTables(s)
}

// knownBlocks is a fit with what the parts of its report share.
type knownBlocks struct {
	*blockmodel.Result
	blockList
	net     *network.Network // nil in a summary
	options blockmodel.Options
	look    reports.Look
	pairs   []blockPair // every pair, in reading order
	cells   []blockPair // the same, in the order of Phi
	outward []tally     // for each block, of its pairs that run across; with direction or two modes, of those that it sends
}

// A blockPair is two blocks, or one block twice, under both estimators.
type blockPair struct {
	listedPair
	ml, lasso *blockmodel.Phi
}

func newKnownBlocks(net *network.Network, options blockmodel.Options, result *blockmodel.Result, look reports.Look) *knownBlocks {
	k := &knownBlocks{Result: result, net: net, options: options, look: look}
	k.blockList = newBlockList(result.Table, result.BlockList, look)
	k.outward, k.cells = make([]tally, len(k.list)), make([]blockPair, len(k.ML.Phi))
	for _, listed := range k.allPairs() {
		p := blockPair{listed, &k.ML.Phi[listed.cell], &k.Lasso.Phi[listed.cell]}
		k.pairs, k.cells[p.cell] = append(k.pairs, p), p
		if !k.across(p) {
			continue
		}
		k.outward[p.r].add(tallyOf(p), 1)
		if !k.Ordered() {
			k.outward[p.s].add(tallyOf(p), 1)
		}
	}
	return k
}

// pair returns the pair of a block that sends and one that receives.
func (k *knownBlocks) pair(r, s int) blockPair {
	c, _ := k.cell(r, s)
	return k.cells[c]
}

// back returns the pair that runs the other way than a directed link, if that was fitted.
func (k *knownBlocks) back(p blockPair) (blockPair, bool) {
	c, ok := k.cell(p.s, p.r)
	if !ok || p.loop() {
		return blockPair{}, false
	}
	return k.cells[c], true
}

// penalised reports whether the lasso had anything to shrink.
func (k *knownBlocks) penalised() bool { return k.Interacts() || len(k.ML.Terms) > 0 }

// tie is the word for what joins two nodes.
func (k *knownBlocks) tie() string {
	if k.directed() {
		return "arc"
	}
	return "edge"
}

func (p blockPair) loop() bool { return p.r == p.s }

func (p blockPair) link() bool { return p.r != p.s }

func (p blockPair) finding() bool { return p.ml.Finding }

// dropped reports whether the pair is a finding that the lasso's graph lacks.
func (p blockPair) dropped() bool { return p.finding() && !p.lasso.Joined() }

// strength is the excess or, in a result without tests, the ML estimate.
func (p blockPair) strength() float64 {
	if p.ml.Excess == nil {
		return p.ml.Estimate
	}
	return *p.ml.Excess
}

// across reports whether a pair is of two blocks and, where attributes are crossed, of two groups.
func (k *knownBlocks) across(p blockPair) bool {
	return p.link() && (!k.crossed() || k.group(p.r) != k.group(p.s))
}

func (k *knownBlocks) counts() bool { return k.Family == blockmodel.Poisson }

// strongest returns the pairs that satisfy keep, by falling strength.
func (k *knownBlocks) strongest(keep func(blockPair) bool) []blockPair {
	pairs := seq.Filter(k.pairs, keep)
	slices.SortStableFunc(pairs, func(a, b blockPair) int { return cmp.Compare(b.strength(), a.strength()) })
	return pairs
}

// findings returns those among some kind of pair, the strongest first.
func (k *knownBlocks) findings(kind func(blockPair) bool) []blockPair {
	return k.strongest(func(p blockPair) bool { return p.finding() && kind(p) })
}
