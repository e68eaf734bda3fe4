package sbmreport

import (
	"cmp"
	"fmt"
	"slices"

	"blockfit/analysis/network"
	"blockfit/analysis/sbm"
	"blockfit/reports"
	"blockfit/reports/document"
	"blockfit/reports/figures"
	"blockfit/reports/internal/seq"
	"blockfit/reports/partitionreport"
	"blockfit/reports/prose"
)

// Section reports a stochastic block model of a network.
func Section(s *document.Section, net *network.Network, _ sbm.Options, r *sbm.Result, look reports.Look) {
	if !r.Counts {
		net = net.Unweighted()
	}
	s.Textf("%s", finding(r))
	switch {
	case net.EdgeCount() == 0:
	case r.Modes != nil:
		s.Table(fmt.Sprintf("The blocks, largest first. rho is a block’s share of the nodes of its mode. Outside is the %s "+
			"from one of its nodes to a node of the other mode; the partner is the block to which it is highest.",
			rateName(r)), blockTable(r))
		rateFigure(s, r)
	case r.Blocks > 1:
		s.Textf("%s", pattern(r))
		s.Table(fmt.Sprintf("The blocks, largest first. rho is a block’s share of the nodes. "+
			"Within is the %s between two of its nodes, and outside that from one of them to a node of another block; the "+
			"partner is the block to which it is highest.",
			rateName(r)), blockTable(r))
		rateFigure(s, r)
	}
	if r.Method == sbm.VEM {
		iclCurve(s, r)
		uncertainNodes(s, net, r, look)
	}
	posteriorSection(s, net, r, look)
	partitionreport.Subsections(s, net, r.Labels, look)
	s.Section("Methods").Textf("%s", methods(r))
}

func rateName(r *sbm.Result) string {
	if r.Counts {
		return "mean count of edges"
	}
	return "chance of an edge"
}

// blockRates sums up the row of b of one block.
type blockRates struct {
	block, partner           int
	within, outside, highest float64 // highest is to the partner
}

func ratesOf(r *sbm.Result) []blockRates {
	all := make([]blockRates, r.Blocks)
	for block, row := range r.B {
		ties := blockRates{block: block, within: float64(row[block])}
		for other, rate := range row {
			if other != block && rate.Exists() {
				ties.outside += float64(rate) * r.Rho[other]
				if float64(rate) > ties.highest {
					ties.partner, ties.highest = other, float64(rate)
				}
			}
		}
		if r.Modes == nil {
			ties.outside /= 1 - r.Rho[block]
		}
		all[block] = ties
	}
	return all
}

// pattern says which blocks are communities and which are not.
func pattern(r *sbm.Result) string {
	var outward []string
	cohesive := 0
	for _, t := range ratesOf(r) {
		switch {
		case t.within > t.highest:
			cohesive++
		case t.highest > 0:
			outward = append(outward, fmt.Sprintf("%d (to %d)", t.block+1, t.partner+1))
		}
	}
	switch cohesive {
	case r.Blocks:
		return "Every block is denser within than towards any other, as a community is."
	case 0:
		return "No block is denser within than towards every other, so these blocks are roles and not communities, " +
			"like the sides of a bipartite network."
	}
	text := fmt.Sprintf("Of the %d blocks, %d %s denser within than towards any other, as a community is.",
		r.Blocks, cohesive, prose.Agreeing(cohesive, "is", "are"))
	if len(outward) > 0 {
		text += fmt.Sprintf(" %s %s %s tied at least as densely to another block, as a periphery is to its core.",
			prose.Agreeing(len(outward), "Block", "Blocks"), prose.Series(outward, 8), prose.Agreeing(len(outward), "is", "are"))
	}
	return text
}

// sides lists, among the largest blocks, those of the first mode and those of the second. With one mode each has them all.
func sides(r *sbm.Result, largest int) (rows, columns []int) {
	for block := range largest {
		if r.Modes == nil || r.Modes[block] == 1 {
			rows = append(rows, block)
		}
		if r.Modes == nil || r.Modes[block] == 2 {
			columns = append(columns, block)
		}
	}
	return rows, columns
}

func rateFigure(s *document.Section, r *sbm.Result) {
	names := partitionreport.BlockNames(min(r.Blocks, partitionreport.NamedBlocks))
	rows, columns := sides(r, len(names))
	name := func(block int) string { return names[block] }
	rate := func(row, column int) float64 { return float64(r.B[rows[row]][columns[column]]) }
	figure := figures.HeatMap{
		Rows: seq.Map(rows, name), Columns: seq.Map(columns, name), RowLabel: "block", ColumnLabel: "block",
		Legend: "b", Print: true, Value: rate,
		Hover: func(row, column int) string {
			return fmt.Sprintf("%s to %s: b = %s", name(rows[row]), name(columns[column]), document.Number(rate(row, column)))
		},
	}
	if r.Modes != nil {
		figure.RowLabel, figure.ColumnLabel = "block of mode 1", "block of mode 2"
	}
	if rows == nil || columns == nil {
		return
	}
	caption := fmt.Sprintf("The matrix b: the %s from a node of the row’s block to a node of the column’s.", rateName(r))
	if r.DegreeCorrected {
		caption += " These are averages over nodes whose degrees differ."
	}
	if len(names) < r.Blocks {
		caption += fmt.Sprintf(" The %d largest of the %s are shown.", len(names), document.Count(r.Blocks, "block"))
	}
	s.Figure("rates", caption, figure.Draw())
}

func iclCurve(s *document.Section, r *sbm.Result) {
	if len(r.Curve) < 2 {
		return
	}
	var blocks, scores []float64
	for _, point := range r.Curve {
		blocks, scores = append(blocks, float64(point.K)), append(scores, point.ICL)
	}
	chart := figures.Chart{
		X: figures.Axis{Label: "blocks", Integer: true}, Y: figures.Axis{Label: "ICL"}, Width: 620,
		Series: []figures.Series{
			{Mark: figures.Line, X: blocks, Y: scores, Color: figures.Category(0)},
			{Mark: figures.Points, X: blocks, Y: scores, Color: figures.Category(0)},
		},
		Rules: []figures.Rule{{At: float64(r.Blocks), Vertical: true}},
	}
	ranked := slices.SortedStableFunc(slices.Values(r.Curve), func(a, b sbm.CurvePoint) int { return cmp.Compare(b.ICL, a.ICL) })
	section := s.Section("The number of blocks")
	section.Textf("The runner-up has %s, and an ICL lower by %.2f.",
		document.Count(ranked[1].K, "block"), ranked[0].ICL-ranked[1].ICL)
	section.Figure("icl", "The integrated classification likelihood of the best fit found for each number of blocks. "+
		"Higher is better, and the line marks the choice.", chart.Draw())
}

// uncertainNodes counts the nodes whose block is uncertain, and lists the least certain if they may be named.
func uncertainNodes(s *document.Section, net *network.Network, r *sbm.Result, look reports.Look) {
	const certain = 0.9
	if undivided(r) {
		return
	}
	doubtful := doubtfulNodes(r.Memberships, certain)
	section := s.Section("How certain the memberships are")
	have := prose.Agreeing(max(len(doubtful), 1), "has", "have")
	section.Textf("Of the %s, %s %s a probability below %g of being in the block given. "+
		"Variational probabilities tend to be overconfident.",
		document.Count(net.NodeCount(), "node"), prose.OrNone(len(doubtful)), have, certain)
	if len(doubtful) > 0 && look.IDs {
		section.Table("The least certain nodes.", leastCertainTable(net, r.Memberships, doubtful))
	}
}

func methods(r *sbm.Result) string {
	text := "The blocks minimise the description length of a microcanonical stochastic block model (Peixoto, Phys. Rev. E 95, " +
		"012317, 2017), which counts the cost of the blocks themselves. A description that is d nats shorter is exp(d) times " +
		"as probable."
	if r.Method == sbm.VEM {
		text = "Nodes fall into blocks independently with probabilities rho, " +
			"and two nodes are tied with a probability b that depends on their blocks. " +
			"This model was fitted by variational EM from several starts, and fits were ranked by the integrated " +
			"classification likelihood (ICL)."
	}
	if r.Directed {
		text += " The direction of edges was modelled."
	}
	if r.Modes != nil {
		text += " No block holds nodes of both modes, and only pairs across the modes were modelled."
	}
	if r.Modes != nil && r.Method == sbm.MDL {
		text += " The priors are the bipartite ones of Yen and Larremore (Phys. Rev. E 102, 032309, 2020)."
	}
	if r.Unobserved > 0 {
		text += fmt.Sprintf(" The likelihood leaves out %s, on the assumption that whether a pair is observed does not "+
			"depend on whether it is tied.", document.Count(r.Unobserved, "unobserved pair"))
	}
	if r.Counts {
		text += " Weights counted as parallel edges."
	}
	return text + " The search is a heuristic, and other partitions may score nearly as well or better."
}
