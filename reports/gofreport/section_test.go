package gofreport

import (
	"math"
	"strings"
	"testing"

	"blockfit/analysis/gof"
	"blockfit/reports"
	"blockfit/reports/document"
	"blockfit/reports/internal/reporttest"
)

func envelope(observed, expected, low, high float64) gof.Envelope {
	return gof.Envelope{Observed: observed, Expected: expected, Low: low, High: high}
}

func bin(label string, e gof.Envelope) gof.Bin { return gof.Bin{Label: label, Envelope: e} }

// result has a statistic that passes, one whose misfit the refits explain, and one that fails.
func result() *gof.Result {
	inside := envelope(3, 3.1, 2, 4)
	shares := []gof.Bin{bin("1", envelope(0.5, 0.4, 0.3, 0.6))}
	pairs := []gof.Bin{
		bin("A-A", envelope(1100, 1000, 940, 1060)), bin("A-B", envelope(30, 4, 1, 8)), bin("B-B", envelope(50, 50, 40, 60)),
	}
	return &gof.Result{
		Draws: 99, Refits: 3, Nodes: 80, Sources: 80, EdgeShare: 1, Edges: envelope(1180, 1054, 1000, 1100),
		Statistics: []gof.Statistic{
			{Name: gof.Degree, Bins: shares, Mean: &inside, SD: new(envelope(1, 1.1, 0.5, 2)), PValue: 0.4, Excess: 0.5},
			{Name: gof.Distance, Bins: shares, Mean: &inside, SD: &inside, PValue: 0.05, Excess: 1.5},
			{Name: gof.BlockPairs, Bins: pairs, PValue: 0.01, Excess: 9, Fails: true},
		},
	}
}

func section(t *testing.T, run Subject, r *gof.Result) *reporttest.Page {
	return reporttest.Write(t, func(s *document.Section) { Section(s, run, r, reports.Look{}) })
}

func TestEachStatisticIsInOneClause(t *testing.T) {
	run, r := Subject{ID: "abc", Label: "plain", Model: "sbm", By: []string{"class", "sex"}}, result()
	page, summary := section(t, run, r), reporttest.Read(t, Summary(run, r, reports.Look{}))
	for _, p := range []*reporttest.Page{page, summary} {
		p.Says("fails on the block-pair counts. It reproduces the degrees. The geodesic distances differ from its draws, but",
			"2 of the 3 block pairs lie outside", "The furthest is A-B, whose count is 30, against 4 in the draws (1 to 8)")
		statistics := p.Table("excess")
		statistics.HasNumbers("fails", 0, 0, 1)
		statistics.HasNumbers("mean in draws", 3.1, 3.1, math.NaN())
		statistics.HasNumbers("SD", 1, 3, math.NaN())
	}
	summary.Table("p").HasNumbers("p", 0.4, 0.05, 0.01)
	page.Table("p").HasTexts("p", "0.400", "0.050", "0.010")
	summary.Says("99 draws from run abc")
	page.Says("99 networks drawn from run plain (stochastic block model)", "number of edges is 1,180, against 1,054",
		"refitted the model to 3")
	page.Table("pair").HasTexts("pair", "A-B", "A-A")
	reporttest.Contains(t, page.Figure("envelopes"),
		"Degrees (p = 0.400)", "distances: differ as fitting explains", "counts: fails (p = 0.010)", "by class and sex")
	reporttest.Contains(t, Headline(r), "fails on block-pair counts")

	envelopes := reporttest.Export(t, Tables(), "envelopes", nil, r)
	envelopes.HasTexts("bin", "1", "1", "A-A", "A-B", "B-B")
	envelopes.HasNumbers("observed", 0.5, 0.5, 1100, 30, 50)
	envelopes.HasNumbers("low", 0.3, 0.3, 940, 1, 40)
}

func TestAModelThatPassesIsNotFaulted(t *testing.T) {
	r := result()
	r.Statistics, r.Refits = r.Statistics[:1], 0
	page := section(t, Subject{ID: "abc", Model: "blocks"}, r)
	page.Says("fails no check. It reproduces the degrees.", "run abc (known blocks)")
	page.Omits("fails on", "furthest", "refitted", "random")
	reporttest.Contains(t, Headline(r), "no check")
}

func TestSamplingIsDeclared(t *testing.T) {
	r := result()
	r.EdgeShare, r.Sources = 0.25, 20
	section(t, Subject{}, r).Says("a random 25% of each network’s edges", "the same 20 random nodes")
}

func TestMisfitNamesWhatLiesOutside(t *testing.T) {
	inside, above, below := new(envelope(3, 3, 2, 4)), new(envelope(5, 3, 2, 4)), new(envelope(1, 3, 2, 4))
	rare := envelope(0.3, 0.1, 0.05, 0.15)
	for _, c := range []struct {
		name     gof.Name
		mean, sd *gof.Envelope
		bins     []gof.Bin
		phrase   string
	}{
		{gof.SharedPartners, above, inside, nil, "more triangles than the model explains."},
		{gof.SharedPartners, below, inside, nil, "shared partners is 1.000, against 3.000 in the draws (2.000 to 4.000)."},
		{gof.Degree, above, above, nil, "mean degree is 5.000, against 3.000 in the draws (2.000 to 4.000)."},
		{gof.Degree, inside, below, nil, "vary less than the model allows: their standard deviation is 1.000"},
		{gof.Degree, above, new(envelope(12, 3, 2, 4)), nil, "more than the model allows: their standard deviation is 12.00"},
		{gof.Degree, inside, inside, nil, "though none lies outside its envelope."},
		{gof.Degree, inside, inside, []gof.Bin{bin("2", rare)}, "share of nodes whose degree is 2 is 30%, against 10%"},
		{gof.Distance, inside, inside, []gof.Bin{bin(gof.Unreachable, rare)}, "pairs that no path joins is 30%, against 10%"},
	} {
		got := misfit(gof.Statistic{Name: c.name, Mean: c.mean, SD: c.sd, Bins: c.bins}, false)
		reporttest.Contains(t, got, c.phrase)
		if strings.Contains(got, "triangles") != strings.Contains(c.phrase, "triangles") {
			t.Errorf("triangles are blamed wrongly: %s", got)
		}
	}
}
