package sbmreport

import (
	"fmt"
	"math"
	"testing"

	"blockfit/analysis"
	"blockfit/analysis/network"
	"blockfit/analysis/sbm"
	"blockfit/reports"
	"blockfit/reports/internal/reporttest"
)

func TestBlocksAreNotCalledGroupsWhereThereAreNone(t *testing.T) {
	const nodes = 200
	ring := func(i, j int) float64 { return float64(analysis.OneIf(min((j-i+nodes)%nodes, (i-j+nodes)%nodes) <= 3)) }
	hubs := func(i, j int) float64 { return 1 / (1 + math.Pow(float64((i+1)*(j+1)), 0.8)/60) }
	models := []sbm.Options{{DegreeCorrected: sbm.Plain}, {Flat: true, DegreeCorrected: sbm.Plain}, {Method: sbm.VEM}}
	for _, options := range models {
		for doubt, chance := range map[string]func(i, j int) float64{"far more triangles": ring, "only tiers of degree": hubs} {
			net := reporttest.Simulate(t, nodes, chance)
			r, err := sbm.Fit(t.Context(), net, options)
			reporttest.Check(t, err)
			for _, page := range []*reporttest.Page{section(t, net, r), reporttest.Read(t, Summary(options, r, reports.Look{}))} {
				page.Says(doubt, "wo independent searches")
				page.Omits("communit", "periphery")
			}
		}
		net, _, r := fitted(t, options)
		page := section(t, net, r)
		page.Says("as a community is", "ended in the same blocks")
		page.Omits("far more triangles", "only tiers")
	}
}

// fitComplete fits 40 nodes that are all tied, and returns their report too.
func fitComplete(t *testing.T, weight func(i, j int32) int) (*network.Network, *sbm.Result, *reporttest.Page) {
	var list network.EdgeList
	for j := range int32(40) {
		for i := range j {
			list.AddWeighted(i, j, float64(weight(i, j)))
		}
	}
	net, err := network.FromEdges(network.NumberedIDs(40), list, false)
	reporttest.Check(t, err)
	r, err := sbm.Fit(t.Context(), net, sbm.Options{})
	reporttest.Check(t, err)
	return net, r, section(t, net, r)
}

func TestBlocksOfHeavyNodesAreNotCalledGroups(t *testing.T) {
	_, _, page := fitComplete(t, func(i, j int32) int { return int(i+1) * int(j+1) })
	page.Says("only tiers of strength")
	page.Omits("communit")
}

func TestACompleteNetworkIsDescribedByItsWeights(t *testing.T) {
	net, r, page := fitComplete(t, func(i, j int32) int { return 1 + 7*analysis.OneIf(i/24 == j/24) })
	page.Omits("tiers")
	page.Says("in 2 blocks", "The weights depend on the blocks", "Every block is more strongly tied within", "normal score")
	reporttest.Contains(t, page.Figure("weights"), "1 to 1: typical weight 8")
	reporttest.Export(t, Tables(), "b", net, r).HasNumbers("typical_weight", 8, 1, 1, 8)
}

func TestBlocksAreDrawnInTheOrderOfTheHierarchy(t *testing.T) {
	net := reporttest.Simulate(t, 2*drawnBlocks, func(_, _ int) float64 { return 0.1 })
	r := &sbm.Result{Blocks: 2 * drawnBlocks, Upper: [][]int32{nil, {0, 1, 2, 0, 1, 2}, {0, 1, 0}}}
	for v := range int32(r.Blocks) {
		r.Labels, r.Upper[0] = append(r.Labels, v), append(r.Upper[0], v%6)
	}
	v := finestView(net, r, reports.Look{})
	got := fmt.Sprint(v.level, v.rows, v.levelsOver(v.rows))
	if got != "2 [0 3 2 5 1 4] [{level 3 [1 1 3 3 2 2]} {level 4 [1 1 1 1 2 2]}]" {
		t.Error("got ", got)
	}
}
