package partitionreport

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"blockfit/analysis"
	"blockfit/analysis/partition"
	"blockfit/reports"
	"blockfit/reports/document"
	"blockfit/reports/figures"
	"blockfit/reports/internal/seq"
	"blockfit/reports/prose"
)

// Section reports how alike two or more partitions are. If they are a series, that is given too.
func Section(s *document.Section, c *partition.Comparison, series []partition.Named, look reports.Look) {
	name := func(k int) string { return c.Partitions[k].Name }
	closest, furthest := extremes(c)
	switch {
	case c.Confusion != nil && closest.ModeAMI != nil:
		s.Textf("%s", byMode(c))
	case c.Confusion != nil:
		s.Textf("%s (%s) and %s (%s) %s on the %s that they share: their adjusted mutual information is %.3f. "+
			"With their blocks matched one to one, %s of the nodes disagree.%s",
			name(0), document.Count(c.Partitions[0].Blocks, "block"), name(1), document.Count(c.Partitions[1].Blocks, "block"),
			agreement(closest), document.Count(closest.Nodes, "node"), closest.AMI, prose.Percent(closest.Mismatch),
			subdivision(c))
	default:
		s.Textf("Of the %d partitions, %s and %s are most alike (adjusted mutual information %.3f), and %s and %s least (%.3f).",
			len(c.Partitions), name(closest.First), name(closest.Second), closest.AMI,
			name(furthest.First), name(furthest.Second), furthest.AMI)
	}
	if series != nil {
		flowPart(s, c, series, look)
	}
	caption, scores := shownScores(c)
	s.KeyTable(caption+", on the nodes that they share.", reports.Headed(scores, nil),
		"NMI and AMI are the normalised and the adjusted mutual information, ARI is the adjusted Rand index, and VI the "+
			"variation of information.")
	if c.Confusion != nil {
		confusionFigure(s, c, look)
	} else {
		agreementFigure(s, c, look)
	}
	s.Methods("Partitions were compared on the nodes that they share, without regard to their labels. " +
		"Normalised mutual information (NMI) divides by the arithmetic mean of the two entropies; " +
		"adjusted mutual information (AMI; Vinh et al., 2010) and the adjusted Rand index (ARI; Hubert and Arabie, 1985) " +
		"are 0 on average for random partitions with the same block sizes. All three are 1 for equal partitions. " +
		"The variation of information (VI) is in nats. The mismatch is the least share of nodes that disagree over all " +
		"one-to-one matchings of blocks, found by optimal assignment.")
}

// subdivision returns a sentence if most of the mismatch of two partitions arises because one splits the other's blocks.
func subdivision(c *partition.Comparison) string {
	if c.Confusion.LeftOut > 0 {
		return ""
	}
	inRows, inColumns := 0, make([]int, len(c.Confusion.Columns)) // the nodes in the largest cell of each
	for _, row := range c.Confusion.Counts {
		inRows += slices.Max(row)
		for k, nodes := range row {
			inColumns[k] = max(inColumns[k], nodes)
		}
	}
	fine, coarse, kept := c.Partitions[0], c.Partitions[1], inRows
	if coarse.Blocks > fine.Blocks {
		fine, coarse, kept = coarse, fine, 0
		for _, nodes := range inColumns {
			kept += nodes
		}
	}
	pair := c.Pairs[0]
	if left := 1 - float64(kept)/float64(pair.Nodes); left < pair.Mismatch/2 && pair.AMI >= followsPartly {
		return fmt.Sprintf(" That is mostly because %s splits the blocks of %s. Apart from those splits, %s disagree.",
			fine.Name, coarse.Name, prose.Percent(left))
	}
	return ""
}

// byMode says how far two partitions of a two-mode network agree within each mode.
func byMode(c *partition.Comparison) string {
	sentences := []string{fmt.Sprintf("%s and %s are compared within each mode, since keeping the modes apart would count as "+
		"agreement over all nodes.", c.Partitions[0].Name, c.Partitions[1].Name)}
	for mode, ami := range c.Pairs[0].ModeAMI {
		sentence := fmt.Sprintf("Neither divides the %s.", prose.ModeNames[mode])
		if ami.Exists() {
			sentence = fmt.Sprintf("In the %s they %s: their adjusted mutual information is %.3f.",
				prose.ModeNames[mode], degreeOfAgreement(float64(ami)), ami)
		}
		sentences = append(sentences, sentence)
	}
	return prose.Sentences(sentences...)
}

func agreement(pair partition.Pair) string {
	if pair.Mismatch == 0 {
		return "are the same"
	}
	return degreeOfAgreement(pair.AMI)
}

func degreeOfAgreement(ami float64) string {
	switch {
	case ami >= followsClosely:
		return "agree closely"
	case ami >= followsPartly:
		return "agree in part"
	}
	return "hardly agree"
}

func confusionFigure(s *document.Section, c *partition.Comparison, look reports.Look) {
	t := c.Confusion
	rowSizes, columnSizes := make([]int, len(t.Rows)), make([]int, len(t.Columns))
	for r, row := range t.Counts {
		for k, nodes := range row {
			rowSizes[r] += nodes
			columnSizes[k] += nodes
		}
	}
	// A block whose nodes are all beyond the table's edge may be one node too.
	row := func(r int) string { return look.GroupName(t.Rows[r], max(rowSizes[r], 1)) }
	column := func(k int) string { return look.GroupName(t.Columns[k], max(columnSizes[k], 1)) }
	matched := min(len(t.Rows), len(t.Columns), NamedBlocks)
	arrange := func(from, to int, name func(int) string, sizes []int) []int {
		block := func(k int) reports.Sortable { return reports.Sortable{Label: name(from + k), Size: sizes[from+k]} }
		return seq.Map(look.Arrange(min(to, NamedBlocks)-from, block), func(k int) int { return from + k })
	}
	diagonal := arrange(0, matched, row, rowSizes)
	rows := slices.Concat(diagonal, arrange(matched, len(t.Rows), row, rowSizes))
	columns := slices.Concat(diagonal, arrange(matched, len(t.Columns), column, columnSizes))
	figure := figures.HeatMap{
		Rows: seq.Map(rows, row), Columns: seq.Map(columns, column),
		RowLabel: c.Partitions[0].Name, ColumnLabel: c.Partitions[1].Name, Legend: "nodes",
		Value: func(r, k int) float64 { return cmp.Or(float64(t.Counts[rows[r]][columns[k]]), math.NaN()) },
	}
	caption := "The confusion table: the nodes in each pair of blocks, " + look.Palette.Words().Missing + " for none. " +
		"Matched blocks come first and meet on the diagonal."
	if max(len(t.Rows), len(t.Columns)) > NamedBlocks {
		caption += fmt.Sprintf(" At most %d blocks of each partition are drawn.", NamedBlocks)
	}
	look.Figure(s, "confusion", caption, figure)
}

func agreementFigure(s *document.Section, c *partition.Comparison, look reports.Look) {
	var names []string
	for _, p := range c.Partitions {
		names = append(names, p.Name)
	}
	panel := func(title string, matrix [][]analysis.Float) figures.HeatMap {
		return figures.HeatMap{
			Title: title, Rows: names, Columns: names, Scale: figures.Sequential(0, 1),
			RowLabel: "partition", ColumnLabel: "partition", Legend: strings.ToLower(title),
			Value: func(r, k int) float64 { return float64(matrix[r][k]) },
		}
	}
	look.Figure(s, "agreement", "Adjusted mutual information and mismatch for every pair of partitions.",
		figures.Grid(2, panel("Adjusted mutual information", c.Matrix.AMI), panel("Mismatch", c.Matrix.Mismatch)))
}
