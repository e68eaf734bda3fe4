// Package assortativityreport presents how far edges stay within the groups of some attributes.
package assortativityreport

import (
	"fmt"
	"strings"

	"blockfit/analysis"
	"blockfit/analysis/community"
	"blockfit/analysis/network"
	"blockfit/analysis/table"
	"blockfit/reports"
	"blockfit/reports/communityreport"
	"blockfit/reports/document"
	"blockfit/reports/partitionreport"
	"blockfit/reports/prose"
)

// Headline gives the number of groups and the coefficient.
func Headline(m *community.Mixing) string {
	return fmt.Sprintf("%s groups, assortativity %.4f", document.Integer(m.Blocks), m.Assortativity)
}

// Summary gives the test, the groups and, if it is small, the mixing matrix. The attributes by make the groups.
func Summary(by []string, m *community.Mixing, _ reports.Look) *document.Section {
	s := document.New("")
	s.Textf("%s\nThe modularity of the %s groups is %.5f.", againstChance(by, m), document.Integer(m.Blocks), m.Modularity)
	s.Table("The share of all edge weight inside each, and the share that their degrees predict", groupTable(m))
	if m.Blocks <= partitionreport.WidestMatrix {
		share := func(r, c int) table.Value { return table.Number(m.Matrix[r][c]) }
		s.Table("Mixing matrix", partitionreport.MatrixTable("", m.Names, m.Names, share))
	}
	return s
}

// level is the p-value at or below which mixing is told from chance.
const level = 0.05

// againstChance gives the coefficient, and says what the test shows of it.
func againstChance(attributes []string, m *community.Mixing) string {
	estimate := fmt.Sprintf("The assortativity by %s is %.4f", strings.Join(attributes, "/"), m.Assortativity)
	if m.SE.Exists() {
		estimate += fmt.Sprintf(" (95%% interval %.3f to %.3f)", m.Low, m.High)
	}
	var test string
	switch {
	case m.Found:
		test = "These groups were found by a search of the same edges, which finds some even in a random network, " +
			"so there is no interval and no test."
	case !m.PValue.Exists():
		test = "It was not tested against chance."
	case 1/float64(m.Permutations+1) > level:
		test = fmt.Sprintf("It was not tested against chance: that takes at least 19 permutations, and there %s %d.",
			prose.Agreeing(m.Permutations, "was", "were"), m.Permutations)
	case m.PValue > level:
		test = fmt.Sprintf("The permutation test does not tell it from chance (%s).", prose.PEquals(m.PValue))
	case m.Assortativity > float64(m.PermutedMean):
		test = fmt.Sprintf("The mixing is assortative: edges stay within groups more than by chance (%s).",
			prose.PEquals(m.PValue))
	default:
		test = fmt.Sprintf("The mixing is disassortative: edges stay within groups less than by chance (%s).",
			prose.PEquals(m.PValue))
	}
	return estimate + ". " + test
}

// Tables lists the tables of a run.
func Tables() []reports.Table[community.Mixing] {
	return []reports.Table[community.Mixing]{{Name: "mixing", Make: mixingTable}, reports.TableOf("groups", groupTable)}
}

// mixingTable has a row for each ordered pair of groups.
func mixingTable(_ *network.Network, m *community.Mixing) (table.Table, error) {
	if m.Matrix == nil {
		return table.Table{}, analysis.InputErrorf("no mixing matrix is kept for more than %d groups; use %s",
			community.MaxMixingGroups, reports.WhatOption.Set("groups"))
	}
	return table.Table{Rows: m.Blocks * m.Blocks, Columns: []table.Column{
		{Name: "from", Cell: func(k int) table.Value { return table.Text(m.Names[k/m.Blocks]) }},
		{Name: "to", Cell: func(k int) table.Value { return table.Text(m.Names[k%m.Blocks]) }},
		{Name: "share", Cell: func(k int) table.Value { return table.Number(m.Matrix[k/m.Blocks][k%m.Blocks]) }},
	}}, nil
}

// groupTable describes each group of an attribute.
func groupTable(m *community.Mixing) table.Table {
	return communityreport.ShareTable(table.ColumnOf("group", m.Names, table.Text), m.Groups)
}
