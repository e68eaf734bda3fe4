package sbmreport

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"blockfit/analysis"
	"blockfit/analysis/network"
	"blockfit/analysis/sbm"
	"blockfit/reports"
	"blockfit/reports/document"
	"blockfit/reports/internal/reporttest"
)

func section(t *testing.T, net *network.Network, r *sbm.Result) *reporttest.Page {
	return reporttest.Write(t, func(s *document.Section) { Section(s, net, sbm.Options{}, r, reports.Look{IDs: true}) })
}

// fitted fits two clear blocks, of 30 nodes and of 20.
func fitted(t *testing.T, o sbm.Options) (*network.Network, []int32, *sbm.Result) {
	net, groups := reporttest.Planted(t, 0.6, 0.05, 30, 20)
	r, err := sbm.Fit(t.Context(), net, o)
	reporttest.Check(t, err)
	if !slices.Equal(r.Labels, groups) {
		t.Fatalf("the blocks were not recovered: %v", r.Labels)
	}
	return net, groups, r
}

// withRates returns a result with blocks of ten nodes and these rates.
func withRates(b ...[]analysis.Float) *sbm.Result {
	n := len(b)
	return &sbm.Result{Blocks: n, B: b, Sizes: slices.Repeat([]int{10}, n), Rho: slices.Repeat([]float64{1 / float64(n)}, n)}
}

func TestRatesAreEdgesOverPairs(t *testing.T) {
	net, groups, r := fitted(t, sbm.Options{})
	first, second := reporttest.Ties(net, groups, 0, 0)/(30*29/2), reporttest.Ties(net, groups, 1, 1)/(20*19/2)
	between := reporttest.Ties(net, groups, 0, 1) / (30 * 20)

	page := section(t, net, r)
	page.Says("puts the 50 nodes in 2 blocks", "Every block is denser within", "chance of an edge",
		"minimise the description length")
	page.Omits("direction", "parallel edges", "ICL")
	blocks := page.Table("Share")
	blocks.HasNumbers("nodes", 30, 20)
	blocks.HasNumbers("Share", 0.6, 0.4)
	blocks.HasNumbers("within", first, second)
	blocks.HasNumbers("outside", between, between)
	blocks.HasNumbers("partner", 2, 1)
	ties := between * 30 * 20
	overall := float64(net.EdgeCount()) / (50 * 49 / 2)
	expected := 30 * 20 * (first*29 + between*20) / 49 * (second*19 + between*30) / 49 / overall
	reporttest.Contains(t, page.Figure("rates"), fmt.Sprintf("1 to 2: %g edges, %s expected", ties, document.Number(expected)))
	reporttest.Read(t, Summary(sbm.Options{}, r, reports.Look{})).Table("rho").HasNumbers("to 2", between, second)
	reporttest.Export(t, Tables(), "b", net, r).HasNumbers("b", first, between, between, second)
	reporttest.Contains(t, reporttest.Refusal(t, Tables(), "icl", net, r), "fit with [method vem]")
	for _, name := range []string{"memberships", "posterior", "explanations"} {
		reporttest.Contains(t, reporttest.Refusal(t, Tables(), name, net, r), "fit with [posterior")
	}
}

func TestDirectedRatesRunFromRowToColumn(t *testing.T) {
	r := withRates([]analysis.Float{0.5, 0.1, 0.3}, []analysis.Float{0, 0.4, 0}, []analysis.Float{0.2, 0.6, analysis.NoFloat()})
	blocks := reporttest.Export(t, Tables(), "rho", nil, r)
	blocks.HasNumbers("within", 0.5, 0.4, math.NaN())
	blocks.HasNumbers("outside", 0.2, 0, 0.4)
	blocks.HasNumbers("partner", 3, math.NaN(), 2)
	rates := reporttest.Export(t, Tables(), "b", nil, r)
	if rates.Cell("r", 1).Number != 1 || rates.Cell("s", 1).Number != 2 || rates.Cell("b", 1).Number != 0.1 {
		t.Error("the second row of b is not the rate from block 1 to block 2")
	}
}

func TestOnlyDenseBlocksAreCalledCommunities(t *testing.T) {
	bipartite := withRates([]analysis.Float{0, 0.5}, []analysis.Float{0.5, 0})
	reporttest.Contains(t, pattern(bipartite), "roles and not communities")
	corePeriphery := withRates([]analysis.Float{0.8, 0.3}, []analysis.Float{0.3, 0.05})
	reporttest.Contains(t, pattern(corePeriphery), "Of the 2 blocks, 1 is denser within",
		"Block 2 (to 1) is tied at least as densely")
	tie := withRates([]analysis.Float{0.8, 0.3}, []analysis.Float{0.3, 0.3})
	reporttest.Contains(t, pattern(tie), "1 is denser within", "Block 2 (to 1)")
}

func TestDescriptionLengthIsSetAgainstTheAlternatives(t *testing.T) {
	r := sbm.Result{Blocks: 2, DescriptionLength: 500, PlainLength: 500, CorrectedLength: 530, OneBlockLength: 620}
	reporttest.Contains(t, finding(&r), "under the plain model", "120.0 nats less than a single",
		"degree-corrected model takes 530.0")
	reporttest.Contains(t, Headline(&r), "2 blocks, 500.0 nats (plain)")

	r.DegreeCorrected, r.DescriptionLength, r.OneBlockLength = true, 530, 410
	reporttest.Contains(t, finding(&r), "single block needs 120.0 nats less, so the data do not support",
		"plain model takes 500.0")
	reporttest.Contains(t, Headline(&r), "(degree-corrected)")

	r.Blocks, r.PlainLength = 1, analysis.NoFloat()
	if got := finding(&r); !strings.HasSuffix(got, "no division was found that pays for its own description.") {
		t.Errorf("one block, and one model tried: %s", got)
	}
}

func TestVariationalFitShowsItsCurveAndItsUncertainNodes(t *testing.T) {
	net, _, r := fitted(t, sbm.Options{Method: sbm.VEM, MaxBlocks: 3})
	section(t, net, r).Says("Of the 50 nodes, none has less than 0.9", "no measure of confidence", "Two independent searches")

	r.ICL, r.Curve = -100, []sbm.CurvePoint{{K: 1, ICL: -300}, {K: 2, ICL: -100}, {K: 3, ICL: -107.5}}
	r.Memberships = &sbm.Memberships{Offsets: []int{0}}
	for v := range 50 {
		p := cmp.Or(map[int]float64{3: 0.8, 7: 0.4, 9: 0.9}[v], 0.99)
		r.Memberships.Shares = append(r.Memberships.Shares, sbm.Share{Probability: p}, sbm.Share{Block: 1, Probability: 1 - p})
		r.Memberships.Offsets = append(r.Memberships.Offsets, 2*v+2)
	}
	page := section(t, net, r)
	page.Says("highest among fits of 1 to 3 blocks", "runner-up has 3 blocks, and an ICL lower by 7.50",
		"2 have less than 0.9")
	uncertain := page.Table("next block")
	uncertain.HasTexts("node", net.IDs()[7], net.IDs()[3])
	uncertain.HasNumbers("block", 2, 1)
	uncertain.HasNumbers("weight", 0.6, 0.8)
	reporttest.Export(t, Tables(), "icl", net, r).HasNumbers("icl", -300, -100, -107.5)
	if got := reporttest.Export(t, Tables(), "memberships", net, r).Cell("p1", 7).Number; got != 0.4 {
		t.Errorf("node 7 has p1 = %v, want 0.4", got)
	}
}

func TestWideMatrixIsLeftToTheExport(t *testing.T) {
	r := withRates(slices.Repeat([][]analysis.Float{make([]analysis.Float, 9)}, 9)...)
	look := reports.Look{Spelling: reporttest.Brackets}
	reporttest.Read(t, Summary(sbm.Options{}, r, look)).Says("`export [what b]` has them all")
}
