package communityreport

import (
	"fmt"
	"slices"
	"testing"

	"blockfit/analysis/community"
	"blockfit/analysis/network"
	"blockfit/analysis/partition"
	"blockfit/reports"
	"blockfit/reports/document"
	"blockfit/reports/internal/reporttest"
)

func search(t *testing.T, net *network.Network) (Options, *community.Result) {
	o := Options{Options: community.DefaultOptions(), NullName: "degree"}
	r, err := community.Fit(t.Context(), net, o.Options)
	reporttest.Check(t, err)
	return o, r
}

func section(t *testing.T, net *network.Network, o Options, r *community.Result) *reporttest.Page {
	return reporttest.Write(t, func(s *document.Section) { Section(s, net, o, r, reports.Look{Spelling: reporttest.Brackets}) })
}

// Cliques of 5 and 4 nodes have 10 and 6 edges, so they hold 10/16 and 6/16 of the edges and of the degrees.
func TestTwoCliquesAndAnIsolate(t *testing.T) {
	net, _ := reporttest.Planted(t, 1, 0, 5, 4, 1)
	o, r := search(t, net)
	const first, second = 10.0 / 16, 6.0 / 16
	modularity := fmt.Sprintf("%.4f", 1-first*first-second*second)

	page := section(t, net, o, r)
	page.Says("divides the 10 nodes into 2 communities and 1 lone node, with a modularity of "+modularity,
		"The largest has 5 nodes",
		"hold 100% of the edges, where the null model expects 53%", "not tested", "[rewirings 19] tests it")
	page.Omits("than chance gives", "p = ", "using the edges")
	for _, shares := range []reporttest.Table{page.Table("inside"), reporttest.Export(t, Tables(), "communities", net, r)} {
		shares.HasNumbers("nodes", 5, 4, 1)
		shares.HasNumbers("inside", first, second, 0)
		shares.HasNumbers("expected", first*first, second*second, 0)
	}
	members := reporttest.Export(t, Tables(), "blocks", net, r)
	members.HasTexts("id", net.IDs()...)
	members.HasNumbers("block", 1, 1, 1, 1, 1, 2, 2, 2, 2, 3)
	reporttest.Contains(t, Headline(r), "2 communities and 1 lone node, modularity "+modularity)

	o.NullName = "run:abc"
	reporttest.Read(t, Summary(o, r, reports.Look{})).Says("null run:abc", "rewirings=19 tests it")
}

func TestACliqueIsNotDivided(t *testing.T) {
	net, _ := reporttest.Planted(t, 1, 0, 6)
	o, r := search(t, net)
	page := section(t, net, o, r)
	page.Says("no division of the 6 nodes")
	page.Omits("divides", "largest first", "block graph")
}

func TestBaselineDecidesWhetherModularityBeatsChance(t *testing.T) {
	net, _ := reporttest.Planted(t, 1, 0, 5, 4)
	o, r := search(t, net)
	r.Baseline = &community.Baseline{Modularities: []float64{0.1, 0.3, 0.2}, Mean: 0.2, PValue: 0.25, Higher: true}
	page := section(t, net, o, r)
	page.Says("Too few random", "0.2000 on average and 0.3000 at most (3 tried, p = 0.250)", "(3 in all), which gives p = 0.25")
	page.Omits("not tested", "higher")
	reporttest.Contains(t, page.Figure("baseline"), "this network")

	r.Baseline = &community.Baseline{Modularities: slices.Repeat([]float64{0.3}, 19), PValue: 0.05}
	section(t, net, o, r).Says("is higher than chance")
	r.Baseline.Modularities[0], r.Baseline.PValue = 0.6, 0.1
	section(t, net, o, r).Says("cannot be told from what chance gives", "0.6000 at most")
	r.Baseline = &community.Baseline{Modularities: []float64{0.3, 0.6}, PValue: 0.5}
	section(t, net, o, r).Says("cannot be told from what chance gives")
	r.Baseline = &community.Baseline{Evidence: 250, PValue: community.BoundLevel}
	section(t, net, o, r).Says("stronger than chance gives", "below 0.000001", "250 nats")
}

func TestDoubtfulBlocksAreNotCalledCommunities(t *testing.T) {
	net, _ := reporttest.Planted(t, 1, 0, 5, 4)
	o, r := search(t, net)
	page := section(t, net, o, r)
	page.Says("into 2 communities", "Two independent searches ended in the same blocks")
	page.Omits("far more triangles")

	r.Checks.Agreement, r.Checks.Triangles = 0.66, partition.Triangles{Closed: 0.4, Expected: 0.1, Excess: true}
	page = section(t, net, o, r)
	page.Says("into 2 blocks", "agreed only in part (adjusted Rand index 0.66", "about 40% of the time", "predict 10%")
	page.Omits("2 communities", "The communities")
}

func TestWeightsAndDirectionsAreDeclared(t *testing.T) {
	var arcs network.EdgeList
	arcs.AddWeighted(0, 1, 3)
	arcs.AddWeighted(2, 3, 1)
	net, err := network.FromEdges(network.NumberedIDs(4), arcs, true)
	reporttest.Check(t, err)
	o, r := search(t, net)
	page := section(t, net, o, r)
	page.Says("100% of the total weight", "using the edges’ weights and directions", "Arcs run from rows to columns")
	page.Table("inside").HasNumbers("inside", 0.75, 0.25)
}
