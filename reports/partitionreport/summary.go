// Package partitionreport presents a comparison of partitions, and has the tables and subsections that every found partition
// shares.
package partitionreport

import (
	"cmp"
	"fmt"
	"slices"

	"blockfit/analysis"
	"blockfit/analysis/partition"
	"blockfit/analysis/table"
	"blockfit/reports"
	"blockfit/reports/document"
	"blockfit/reports/internal/seq"
)

// WidestMatrix is the most columns of a matrix that a summary shows.
const WidestMatrix = 12

// Headline gives the adjusted mutual information, or its range over the pairs.
func Headline(c *partition.Comparison) string {
	closest, furthest := extremes(c)
	if len(c.Pairs) == 1 && closest.ModeAMI != nil {
		return "AMI by mode " + document.Number(closest.ModeAMI[0]) + " and " + document.Number(closest.ModeAMI[1])
	}
	if len(c.Pairs) == 1 {
		return fmt.Sprintf("AMI %.3f", closest.AMI)
	}
	return fmt.Sprintf("AMI %.3f to %.3f", furthest.AMI, closest.AMI)
}

// extremes returns the pairs with the highest and the lowest adjusted mutual information.
func extremes(c *partition.Comparison) (closest, furthest partition.Pair) {
	byAMI := func(a, b partition.Pair) int { return cmp.Compare(a.AMI, b.AMI) }
	return slices.MaxFunc(c.Pairs, byAMI), slices.MinFunc(c.Pairs, byAMI)
}

// Warnings names the first pair that is compared on only some of its nodes.
func Warnings(c *partition.Comparison) analysis.Warnings {
	for _, pair := range c.Pairs {
		first, second := c.Partitions[pair.First], c.Partitions[pair.Second]
		if pair.Nodes < max(first.Nodes, second.Nodes) {
			return analysis.Warnings{analysis.Warningf(analysis.NodesLeftOut,
				"partitions are compared on the nodes that they share: %s places %s and %s places %s, "+
					"of which %s are in both", first.Name, document.Count(first.Nodes, "node"),
				second.Name, document.Integer(second.Nodes), document.Integer(pair.Nodes))}
		}
	}
	return nil
}

// shownScores has a row for every pair of a few partitions. Of more, it has each with the next.
func shownScores(c *partition.Comparison) (caption string, scores table.Table) {
	const mostPairedInFull = 5
	if len(c.Partitions) <= mostPairedInFull {
		return "Agreement of each pair of partitions", scoreTable(c)
	}
	consecutive := &partition.Comparison{Partitions: c.Partitions, Pairs: steps(c)}
	return "Agreement of each partition with the next", scoreTable(consecutive)
}

func steps(c *partition.Comparison) []partition.Pair {
	return seq.Filter(c.Pairs, func(pair partition.Pair) bool { return pair.Second == pair.First+1 })
}

// Summary gives the scores, and the confusion table of two partitions or the agreement of more.
func Summary(c *partition.Comparison, look reports.Look) *document.Section {
	s := document.New("")
	if c.Confusion != nil && c.Pairs[0].ModeAMI != nil {
		s.Textf("%s", byMode(c))
	}
	s.Table(shownScores(c))
	if c.Confusion == nil {
		names := seq.Map(c.Partitions, func(p partition.Summary) string { return p.Name })
		ami := func(r, k int) table.Value { return table.Number(c.Matrix.AMI[r][k]) }
		s.Table("Adjusted mutual information", MatrixTable("", names, names[:min(len(names), WidestMatrix)], ami))
		return s
	}
	confusion := confusionMatrix(c)
	caption := fmt.Sprintf("Nodes in each block of %s (rows) and of %s (columns); matched blocks meet on the diagonal",
		c.Partitions[0].Name, c.Partitions[1].Name)
	if len(c.Confusion.Columns) > WidestMatrix+6 { // a few columns too many are not worth cutting
		confusion.Columns, confusion.Rows = confusion.Columns[:1+WidestMatrix], min(confusion.Rows, WidestMatrix)
		caption += look.Sprintf("\n(the first %d; `blockfit export %s` gives the rest)",
			WidestMatrix, reports.WhatOption.Set("confusion"))
	}
	s.Table(caption, confusion)
	return s
}
