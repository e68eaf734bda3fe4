package assortativityreport

import (
	"fmt"
	"testing"

	"blockfit/analysis"
	"blockfit/analysis/community"
	"blockfit/analysis/network"
	"blockfit/reports"
	"blockfit/reports/document"
	"blockfit/reports/internal/reporttest"
)

var byTeam = []string{"team"}

func measure(t *testing.T, net *network.Network, permutations int) (*community.Mixing, *reporttest.Page) {
	team, err := net.Attribute("team")
	reporttest.Check(t, err)
	m, err := community.Assortativity(t.Context(), net, team, community.AssortativityOptions{Permutations: permutations, Seed: 1})
	reporttest.Check(t, err)
	return m, reporttest.Write(t, func(s *document.Section) { Section(s, net, byTeam, m, reports.Look{}) })
}

func TestSharesAreThoseOfTheEdges(t *testing.T) {
	net, groups := reporttest.Planted(t, 0.5, 0.1, 20, 12)
	edges := float64(net.EdgeCount())
	aa, bb := reporttest.Ties(net, groups, 0, 0)/edges, reporttest.Ties(net, groups, 1, 1)/edges
	ab := reporttest.Ties(net, groups, 0, 1) / edges / 2
	a, b := aa+ab, bb+ab
	coefficient := (aa + bb - a*a - b*b) / (1 - a*a - b*b)

	m, page := measure(t, net, 99)
	page.Says("The mixing is assortative", "(p = 0.010)", "99 random permutations", "deleting one node at a time",
		fmt.Sprintf("by team is %.4f (95%% interval %.3f to %.3f)", coefficient, m.Low, m.High),
		fmt.Sprintf("hold %.0f%% of the edges, where their degrees alone predict %.0f%%", 100*(aa+bb), 100*(a*a+b*b)),
		"counts half")
	shares := page.Table("group")
	shares.HasTexts("group", "A", "B")
	shares.HasNumbers("inside", aa, bb)
	shares.HasNumbers("expected", a*a, b*b)
	reporttest.Contains(t, page.Figure("mixing"), fmt.Sprintf(">%.1f<", 100*aa), fmt.Sprintf(">%.1f<", 100*(aa-a*a)))
	reporttest.Export(t, Tables(), "mixing", net, m).HasNumbers("share", aa, ab, ab, bb)
	reporttest.Read(t, Summary(byTeam, m, reports.Look{})).Table("B").HasNumbers("B", ab, bb)
	reporttest.Contains(t, Headline(m), fmt.Sprintf("2 groups, assortativity %.4f", coefficient))
}

func TestOnlyATestNamesTheKindOfMixing(t *testing.T) {
	bipartite, _ := reporttest.Planted(t, 0, 0.5, 10, 10)
	_, page := measure(t, bipartite, 99)
	page.Says("is disassortative", "is -1.0000.")

	_, page = measure(t, bipartite, 0)
	page.Says("It was not tested against chance")
	page.Omits("disassortative", "p-value")

	_, page = measure(t, bipartite, 9)
	page.Says("takes at least 19 permutations, and there were 9")
	page.Omits("disassortative", "does not tell", "p =")

	for p, want := range map[analysis.Float]string{0.05: "is assortative", 0.051: "does not tell it from chance"} {
		// Small groups have a negative coefficient by chance, so it is the permutations' mean that divides the two kinds.
		m := community.Mixing{Assortativity: -0.01, PermutedMean: -0.2, PValue: p, Permutations: 999}
		reporttest.Contains(t, againstChance([]string{"class", "sex"}, &m), "by class/sex", want)
	}
}

func TestMatrixRunsFromRowToColumn(t *testing.T) {
	m := &community.Mixing{Blocks: 2, Names: []string{"A", "B"}, Matrix: [][]float64{{0, 0.75}, {0.25, 0}}}
	mixing := reporttest.Export(t, Tables(), "mixing", nil, m)
	mixing.HasTexts("from", "A", "A", "B", "B")
	mixing.HasTexts("to", "A", "B", "A", "B")
	mixing.HasNumbers("share", 0, 0.75, 0.25, 0)

	m.Matrix = nil
	reporttest.Contains(t, reporttest.Refusal(t, Tables(), "mixing", nil, m), "use [what groups]")
}
