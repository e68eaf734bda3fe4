package blockreport

import (
	"fmt"
	"slices"
	"testing"

	"blockfit/analysis/blockmodel"
	"blockfit/analysis/network"
	"blockfit/analysis/table"
	"blockfit/reports"
	"blockfit/reports/document"
	"blockfit/reports/internal/reporttest"
	"blockfit/reports/internal/seq"
)

func TestCountsAreThoseOfTheNetwork(t *testing.T) {
	plain := blockmodel.Options{Effects: blockmodel.BlockEffects}
	f := plantedBlocks(t, []string{"A", "B", "C"}, 40, chances("AA", "BB", "CC"), plain)
	groups := seq.Map(seq.Indices(120), func(i int) int32 { return int32(i / 40) })
	phi := reporttest.Export(t, Tables(), "phi", f.Network, f.Result)
	var edges, dyads, rates []float64
	for row := range phi.Rows {
		r, s := int32(phi.Cell("r", row).Text[0]-'A'), int32(phi.Cell("s", row).Text[0]-'A')
		ties, pairs := reporttest.Ties(f.Network, groups, r, s), 40.0*40
		if r == s {
			pairs = 40 * 39 / 2
		}
		edges, dyads, rates = append(edges, ties), append(dyads, pairs), append(rates, ties/pairs)
	}
	phi.HasNumbers("edges", edges...)
	phi.HasNumbers("dyads", dyads...)
	phi.HasNumbers("b", rates...)
	phi.HasNumbers("ml_fitted", rates...) // the plain model is saturated

	section(t, f).Says("The 120 nodes form 3 blocks by class. Of the 6 pairs", "Every node was fitted",
		"No pair of blocks is empty", "same edges as ML’s")
	summary := reporttest.Read(t, Summary(f.Options, f.Result, reports.Look{}))
	total := document.Integer(f.Network.EdgeCount())
	summary.Says(fmt.Sprintf("120 nodes in 3 blocks by class, %s edges among 7,140 dyads", total))
	summary.Table("phi + / 0 / -").HasTexts("phi + / 0 / -", "3 / 0 / 3", "3 / 0 / 3")
	summary.Table("b").HasNumbers("b", rates...)
	reporttest.Export(t, Tables(), "reduced", f.Network, f.Result).HasTexts("source", "A", "B", "C")
	reporttest.Contains(t, Headline(f.Result), "3 blocks, 3 findings, reduced graph 3 by ML, 3 by lasso")
}

func TestLeftOutNodesAndEmptyPairsAreNamed(t *testing.T) {
	f := plantedBlocks(t, []string{"A", "B", "C", "D"}, 10, func(a, b string) float64 {
		return map[string]float64{"AA": 1, "BB": 0.6, "CC": 0.6, "AB": 0.3, "BC": 0.3}[a+b]
	}, blockmodel.Options{Effects: blockmodel.BlockEffects})
	page := section(t, f)
	page.Says("Of the network’s 40 nodes, 10 were left out", "we had left out 10 nodes in blocks with no edge",
		"1 pair of blocks has no edge, and so is never joined: A – C.", "every dyad is tied: within A.", "1 empty and 1 complete")
	page.Table("Whole blocks").HasTexts("Whole blocks", "D")
	members := reporttest.Export(t, Tables(), "blocks", f.Network, f.Result)
	if members.Cell("block", 29).Text != "C" || members.Cell("block", 30).Kind != table.KindMissing {
		t.Error("the nodes of block D should have no block, and the others their own")
	}
}

func TestStabilityAndCriteriaOnlyDescribe(t *testing.T) {
	options := blockmodel.Options{Criteria: []blockmodel.Criterion{blockmodel.BIC, blockmodel.AIC}, Bootstrap: 5}
	f := plantedBlocks(t, letters("ABC"), 40, cohesive("ABC"), options)
	before := opening(t, f).Text()
	f.Result.Lasso.Phi[network.PairIndex(1, 1)].Stability = new(0.796)
	f.Result.Bootstrap.Failed = 1
	f.Result.Criteria[1].Reduced = []blockmodel.Pair{{"A", "A"}, {"B", "B"}, {"A", "B"}}
	page := section(t, f)
	page.Says(before, "is not evidence", "Of the 5 draws, 1 could not be fitted", "agree on 2 edges, and differ on 2")
	page.Omits("doubtful", "80%")
	page.Table("Stability").HasNumbers("Stability", 0.796)
}

func TestChangesFromMLAreCounted(t *testing.T) {
	f := plantedBlocks(t, []string{"A", "B", "C"}, 40, chances("AA", "BB", "CC"), blockmodel.Options{})
	lasso := f.Result.Lasso.Phi
	lasso[network.PairIndex(0, 0)].Estimate = 0
	lasso[network.PairIndex(1, 1)].Estimate = -1
	lasso[network.PairIndex(0, 2)].Estimate = 1
	changes := section(t, f).Table("Change")
	changes.HasTexts("Pair", "A – C", "within B", "within A")
	changes.HasTexts("Change", "added", "flipped, though a finding", "removed, though a finding")
}

func TestDispersionSaysWhatWasUsed(t *testing.T) {
	f := plantedBlocks(t, []string{"A", "B", "C"}, 20, chances("AA"), blockmodel.Options{Family: blockmodel.Poisson})
	for _, c := range []struct {
		method  blockmodel.DispersionMethod
		used    float64
		phrases []string
	}{
		{blockmodel.DispersionNone, 1, []string{"plain Poisson model, which was used", "taken to be 1"}},
		{blockmodel.DispersionFixed, 2, []string{"fixed at 2, as asked", "a fixed dispersion of 2"}},
		{blockmodel.DispersionEstimated, 3, []string{"divided the log-likelihood by 3.000", "pooled ratio of 3.000"}},
	} {
		f.Result.Dispersion = &blockmodel.Dispersion{Pearson: 5, Estimate: 4, Used: c.used, Method: c.method}
		phrases := append(c.phrases, "5.000 by Pearson’s statistic, and 4.000 once", "a Poisson count with log E(Yᵢⱼ)")
		section(t, f).Says(phrases...)
	}
}

func TestThePlainPoissonChoiceIsSetAgainstTheFit(t *testing.T) {
	counts := blockmodel.Options{Family: blockmodel.Poisson}
	f := plantedBlocks(t, []string{"A", "B", "C"}, 40, chances("AA", "BB", "CC"), counts)
	plain := &blockmodel.PlainChoice{Step: 9, Reduced: []blockmodel.Pair{{"A", "A"}, {"A", "B"}}}
	f.Result.Dispersion = &blockmodel.Dispersion{Method: blockmodel.DispersionEstimated}
	f.Result.Dispersion.Plain = plain
	section(t, f).Says("would have kept 2 edges (here it keeps 3)")
}

func TestMethodsSayWhatWasDoneToArcsAndWeights(t *testing.T) {
	var arcs network.EdgeList
	arcs.AddWeighted(0, 1, 3)
	net, err := network.FromEdges(network.NumberedIDs(2), arcs, true)
	reporttest.Check(t, err)
	for family, want := range map[blockmodel.Family]string{
		blockmodel.Poisson:   "by adding the two directions. The selection was: age > 9.",
		blockmodel.Bernoulli: "either direction counted as an edge. Weights were ignored.",
	} {
		k := &knownBlocks{Result: &blockmodel.Result{Family: family}, net: net, options: blockmodel.Options{Where: "age > 9"}}
		reporttest.Contains(t, k.dataMethod(), want)
	}
}

func TestABlockTakesTheCommonestColourOfItsFittedNodes(t *testing.T) {
	blocks := []blockmodel.Block{{Label: "A"}, {Label: "B"}, {Label: "C"}}
	k := &knownBlocks{Result: &blockmodel.Result{BlockList: blocks, Membership: []int32{0, 0, 0, 1, 1, 1, 2, -1}}}
	k.blockList = newBlockList(k.Table, blocks, k.look)
	k.look.Color = &network.Attribute{Codes: []int32{0, 1, 1, -1, -1, 0, -1, 1}}
	if got := k.commonestLevels(); !slices.Equal(got, []int{1, 0, -1}) {
		t.Errorf("got %v", got)
	}
}
