package assortativityreport

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"blockfit/analysis"
	"blockfit/analysis/community"
	"blockfit/analysis/network"
	"blockfit/analysis/table"
	"blockfit/reports"
	"blockfit/reports/communityreport"
	"blockfit/reports/document"
	"blockfit/reports/figures"
	"blockfit/reports/internal/seq"
	"blockfit/reports/partitionreport"
	"blockfit/reports/prose"
)

// Section reports the mixing between the groups that the attributes by make.
func Section(s *document.Section, net *network.Network, by []string, mixing *community.Mixing, look reports.Look) {
	m := new(*mixing)
	m.Names = seq.Map(seq.Indices(len(m.Names)), func(r int) string { return look.GroupName(m.Names[r], m.Groups[r].Size) })
	var inside, expected float64
	for _, group := range m.Groups {
		inside, expected = inside+group.Inside, expected+group.Expected
	}
	measure := communityreport.EdgeMeasure(net)
	s.Textf("%s The %s hold %s of the %s, where their degrees alone predict %s; the modularity is %.4f.",
		againstChance(by, m), document.Count(m.Blocks, "group"), prose.Percent(inside), measure,
		prose.Percent(expected), m.Modularity)
	s.PaperTable("The assortativity by "+strings.Join(by, " and ")+".", coefficientRow(m), reports.SampleOf(net))
	s.KeyTable(fmt.Sprintf("The groups, with the share of the %s inside each and the share that their degrees predict.",
		communityreport.EdgeMeasure(net)),
		reports.Headed(groupTable(m), nil), "")
	if m.Matrix != nil {
		mixingFigure(s, net, m, look)
	}
	methods := fmt.Sprintf("With $κᵣₛ$ the share of edges that run from group $r$ to group $s$, and $κᵣ₊$ and $κ₊ᵣ$ its "+
		"sums over a row and a column, "+
		"modularity is $Σᵣ (κᵣᵣ − κᵣ₊ κ₊ᵣ)$%s. The assortativity coefficient (Newman, 2003) "+
		"divides it by $1 − Σᵣ κᵣ₊ κ₊ᵣ$, so that it is 1 when every edge stays within a group.",
		communityreport.UsingClause(net))
	if net.TwoMode() {
		methods += " Every edge runs from the first mode to the second, and groups are permuted within each mode."
	}
	if unobserved := net.Dyads().UnobservedCount(); unobserved > 0 {
		methods += fmt.Sprintf(" No edge is expected of the %s.", document.Count(unobserved, "unobserved pair"))
	}
	if m.Adjusted {
		methods += " In place of $κᵣ₊ κ₊ᵣ$, the expected shares come from a factor for each node, fitted to the degrees over " +
			"the observed pairs."
	}
	if m.SE.Exists() {
		methods += " The interval comes from deleting one node at a time, and takes only dyads that share no node as " +
			"independent."
	}
	if m.PValue.Exists() {
		methods += fmt.Sprintf(" The two-sided p-value comes from %s of the groups among the nodes, "+
			"which leave the network as it is.", document.Count(m.Permutations, "random permutation"))
	}
	s.Methods(methods)
}

// coefficientRow gives the coefficient with its interval and its test.
func coefficientRow(m *community.Mixing) table.Table {
	headings := []string{"Groups", "Assortativity", "95% interval", "p", "Modularity"}
	return table.Of([]*community.Mixing{m}, headings, func(m *community.Mixing) []table.Value {
		return []table.Value{
			table.Integer(m.Blocks), table.Number(m.Assortativity), intervalCell(m.Low, m.High), prose.PCell(m.PValue),
			table.Number(m.Modularity),
		}
	})
}

func intervalCell(low, high analysis.Float) table.Value {
	if !low.Exists() {
		return table.Value{}
	}
	return table.Text(prose.Interval(low, high))
}

func mixingFigure(s *document.Section, net *network.Network, m *community.Mixing, look reports.Look) {
	out, in := make([]float64, m.Blocks), make([]float64, m.Blocks)
	groups := seq.Indices(m.Blocks)
	for r, row := range m.Matrix {
		for c, share := range row {
			out[r] += share
			in[c] += share
		}
	}
	slices.SortStableFunc(groups, func(a, b int) int { return cmp.Compare(m.Groups[b].Size, m.Groups[a].Size) })
	order := look.Arrange(min(m.Blocks, partitionreport.NamedBlocks), func(k int) reports.Sortable {
		return reports.Sortable{Label: m.Names[groups[k]], Size: m.Groups[groups[k]].Size}
	})
	groups = seq.Map(order, func(k int) int { return groups[k] })
	names := seq.Map(groups, func(r int) string { return m.Names[r] })
	panel := func(title, legend string, value func(r, c int) float64) figures.HeatMap {
		return figures.HeatMap{
			Title: title, Legend: legend, Rows: names, Columns: names, RowLabel: "group", ColumnLabel: "group",
			Value: func(r, c int) float64 { return 100 * value(groups[r], groups[c]) },
		}
	}
	caption := "The mixing matrix, and how far it is from what the groups’ degrees predict."
	if m.Adjusted {
		caption = "The mixing matrix of the observed pairs."
	}
	switch {
	case net.Directed():
		caption += " Arcs run from rows to columns."
	case net.TwoMode():
		caption += " The rows are the first mode, and the columns the second."
	default:
		caption += " An edge between two groups counts half on each side of the diagonal."
	}
	if len(groups) < m.Blocks {
		caption += fmt.Sprintf(" The %d largest groups are drawn.", len(groups))
	}
	excess := func(r, c int) float64 { return m.Matrix[r][c] - out[r]*in[c] }
	observed := panel("Observed", "% of the "+communityreport.EdgeMeasure(net), func(r, c int) float64 { return m.Matrix[r][c] })
	if m.Adjusted { // the products of the margins are not what the degrees predict
		look.Figure(s, "mixing", caption, observed)
		return
	}
	difference := panel("Observed minus expected", "percentage points", excess)
	look.Figure(s, "mixing", caption, figures.Grid(2, observed, difference))
}
