// Package sbmreport presents stochastic block models whose blocks were found by a search.
package sbmreport

import (
	"fmt"
	"math"
	"slices"

	"blockfit/analysis"
	"blockfit/analysis/sbm"
	"blockfit/analysis/table"
	"blockfit/reports"
	"blockfit/reports/document"
	"blockfit/reports/internal/seq"
	"blockfit/reports/partitionreport"
	"blockfit/reports/prose"
)

// Headline gives the number of blocks and their score.
func Headline(r *sbm.Result) string {
	blocks := document.Count(r.Blocks, "block")
	if first, second := blocksByMode(r); r.Modes != nil {
		blocks = fmt.Sprintf("%d by %d blocks", first, second)
	}
	switch {
	case r.Method == sbm.VEM:
		return fmt.Sprintf("%s, ICL %s", blocks, document.Number(r.ICL))
	case r.DegreeCorrected:
		return fmt.Sprintf("%s, %s nats (degree-corrected)", blocks, document.Number(r.DescriptionLength))
	}
	return fmt.Sprintf("%s, %s nats (plain)", blocks, document.Number(r.DescriptionLength))
}

// Summary says what was found, and tabulates the blocks.
func Summary(_ sbm.Options, r *sbm.Result, look reports.Look) *document.Section {
	const widestMatrix = 8
	s := document.New("")
	opening(s, r)
	whole := "the nodes"
	if r.Modes != nil {
		whole = "its mode"
	}
	caption, blocks := "Each block's share (rho) of "+whole+", and its edges per pair of nodes with each block", blockTable(r)
	if r.Blocks <= widestMatrix {
		blocks.Columns = blocks.Columns[:slices.IndexFunc(blocks.Columns, func(c table.Column) bool { return c.Name == "rho" })+1]
		blocks.Columns = append(blocks.Columns, matrixColumns(r.B)...)
	} else {
		blocks.Columns[len(blocks.Columns)-1].Name = "to the partner"
		caption += look.Sprintf("; `export %s` has them all", reports.WhatOption.Set("b"))
	}
	s.Table(caption, blocks)
	if r.Checks != nil && r.Checks.Agreement < 0.9 && !undivided(r) && r.Method == sbm.MDL {
		effort := analysis.Option("effort").Set("10")
		s.Textf("%s", look.Sprintf("A longer search, with %s, may find a shorter description.", effort))
	}
	if weightsMatter(r) && r.Blocks <= widestMatrix {
		s.Table("The typical weight of an edge (the geometric mean)",
			table.Table{Rows: r.Blocks, Columns: slices.Concat(blocks.Columns[:1], matrixColumns(r.TypicalWeights))})
	}
	if len(r.Curve) > 1 {
		s.Table("The best fit for each number of blocks", curveTable(r))
	}
	posteriorSummary(s, r)
	return s
}

func matrixColumns(matrix [][]analysis.Float) []table.Column {
	return seq.Map(seq.Indices(len(matrix)), func(to int) table.Column {
		cell := func(row []analysis.Float) table.Value { return table.Number(row[to]) }
		return table.ColumnOf("to "+blockName(to), matrix, cell)
	})
}

// opening says what was found, and how far to trust it.
func opening(s *document.Section, r *sbm.Result) {
	s.Textf("%s", prose.Sentences(finding(r), beyondShortest(r)))
	if undivided(r) {
		return
	}
	s.Textf("%s", prose.Sentences(levels(r), weightsFinding(r), partitionreport.Agreement(r.Checks)))
	if r.TiersOfStrength() {
		s.Textf("The blocks are only tiers of strength: they would not pay for their description without the weights, and %s of "+
			"the weights’ variation between pairs of blocks comes from some blocks having heavier ties to everyone.",
			prose.Percent(*r.StrengthShare))
	}
	if doubts := partitionreport.Doubts(r.Checks); doubts != "" && weightsMatter(r) {
		s.Textf("%s This check leaves out the weights.", doubts)
	} else if doubts != "" {
		s.Textf("%s", doubts)
	}
}

func levels(r *sbm.Result) string {
	switch {
	case !r.Nested:
		return ""
	case r.Levels() == 1:
		return "No level above these blocks was found that shortens the description."
	}
	var above []string
	for k, blocks := range r.LevelBlocks[1:] {
		above = append(above, fmt.Sprintf("%s at level %d", document.Count(blocks, "block"), k+2))
	}
	return "These blocks are level 1 of a hierarchy, which joins them into " + prose.Series(above, len(above)) + "."
}

func weightsFinding(r *sbm.Result) string {
	switch {
	case r.WeightsGain == nil:
		return ""
	case weightsMatter(r):
		return fmt.Sprintf("The weights depend on the blocks, which shortens the description by %s nats.",
			document.Number(*r.WeightsGain))
	}
	return "The weights were modelled too, but are not shown to depend on the blocks."
}

// undivided reports whether each mode is one block.
func undivided(r *sbm.Result) bool { return r.Blocks == 1 || r.Blocks == 2 && r.Modes != nil }

func blockCount(r *sbm.Result) string {
	if r.Modes == nil {
		return document.Count(r.Blocks, "block")
	}
	first, second := blocksByMode(r)
	return fmt.Sprintf("%s (%d in the first mode and %d in the second)",
		document.Count(r.Blocks, "block"), first, second)
}

func blocksByMode(r *sbm.Result) (first, second int) {
	second = len(seq.Filter(r.Modes, func(mode int) bool { return mode == 2 }))
	return r.Blocks - second, second
}

// finding says what was found, and how it scores against the alternatives.
func finding(r *sbm.Result) string {
	if r.Method == sbm.VEM {
		text := fmt.Sprintf("Variational EM puts the %s in %s, with an ICL of %s",
			document.Count(len(r.Labels), "node"), blockCount(r), document.Number(r.ICL))
		if len(r.Curve) > 1 {
			text += fmt.Sprintf(", the highest among fits of %d to %d blocks", r.Curve[0].K, r.Curve[len(r.Curve)-1].K)
		}
		return text + "."
	}
	model, other, otherLength := "plain", "degree-corrected", r.CorrectedLength
	if r.DegreeCorrected {
		model, other, otherLength = other, model, r.PlainLength
	}
	text := fmt.Sprintf("The shortest description found puts the %s in %s under the %s model, and takes %s nats.",
		document.Count(len(r.Labels), "node"), blockCount(r), model, document.Number(r.DescriptionLength))
	block := "block"
	if r.Modes != nil {
		block = "block for each mode"
	}
	switch saved := r.OneBlockLength - r.DescriptionLength; {
	case undivided(r):
		text += " One " + block + " means that no division was found that pays for its own description."
	case saved > 0:
		text += fmt.Sprintf(" That is %s nats less than a single %s needs.", document.Number(saved), block)
	default:
		text += fmt.Sprintf(" A single %s needs %s nats less, so the data do not support this many.",
			block, document.Number(math.Abs(float64(saved))))
	}
	if otherLength.Exists() {
		text += fmt.Sprintf(" The shortest found under the %s model takes %s.", other, document.Number(otherLength))
	}
	return text
}
