// Package reports writes the document of a project, and the frame of warnings, notes and provenance around each result. It fits
// nothing and reads no database.
//
// Each kind of run has a package below this one, which holds all that is said of it under four names:
//
//   - Headline is the result in a few words, for lists.
//   - Summary is the short document that a terminal shows.
//   - Tables lists the tables that can be exported. The first is the default.
//   - Section fills the run's section of a report.
//
// A comparison that lives with its model has the same four, with Comparison before each name.
package reports

import (
	"cmp"
	"slices"

	"blockfit/analysis"
	"blockfit/analysis/network"
	"blockfit/analysis/table"
	"blockfit/reports/document"
	"blockfit/reports/internal/seq"
)

// Look holds the reader's choices. A summary or a section uses those that apply to it.
type Look struct {
	FigureLook
	Color     *network.Attribute // colours nodes or blocks; nil leaves the choice to the section
	Threshold *float64           // adds Anderson's graph of the block pairs whose fitted mean is above it
	Spelling  analysis.Spelling  // how the reader would type an option

	// IDs lets a section name nodes. A summary or an exported table always may.
	IDs bool
	// Name returns what the reader calls the node with an id. If it is nil, or returns nothing, that is the id.
	Name func(id string) string
	// Redact takes the nodes out of an SQL condition.
	Redact func(sql string) string
	// Command spells a command, such as "fit blocks", on the run's network. It may be nil.
	Command func(name string, settings []analysis.Setting) string
}

// NodeLabel returns the name of the node with an id.
func (l Look) NodeLabel(id string) string {
	if l.Name == nil {
		return id
	}
	return cmp.Or(l.Name(id), id)
}

// NodeLabels returns the names of the nodes, or nil if they may not be named.
func (l Look) NodeLabels(net *network.Network) []string {
	if !l.IDs {
		return nil
	}
	return seq.Map(net.IDs(), l.NodeLabel)
}

// Members lists the nodes by block, if they may be named. A node's block is an index of names, or negative if it has none.
func (l Look) Members(s *document.Section, net *network.Network, blocks []int32, names []string) {
	if !l.IDs {
		return
	}
	labels := l.NodeLabels(net)
	nodes := seq.Filter(seq.Indices(len(blocks)), func(i int) bool { return blocks[i] >= 0 })
	slices.SortFunc(nodes, func(i, j int) int {
		if blocks[i] != blocks[j] {
			return cmp.Compare(blocks[i], blocks[j])
		}
		return analysis.CompareNatural(labels[i], labels[j])
	})
	t := table.Of(nodes, []string{"Node", "Block"}, func(i int) []table.Value {
		return []table.Value{table.Text(labels[i]), table.Text(names[blocks[i]])}
	})
	if l.Name != nil {
		t.Columns = append(t.Columns, table.ColumnOf("Id", nodes, func(i int) table.Value { return table.Text(net.IDs()[i]) }))
	}
	ofRows := seq.Map(nodes, func(i int) []int { return []int{int(blocks[i])} })
	s.Lookup("The members of each block.", t, document.RowBlocks{Names: names, OfRows: ofRows})
}

// ModeName is the user's name for a mode, in brackets after a space, if all its nodes have one. The modes are 0 and 1.
func (l Look) ModeName(net *network.Network, mode int) string {
	names, err := net.Attribute(network.ModeNameAttribute)
	if err != nil {
		return ""
	}
	dyads := net.Dyads()
	members := seq.Filter(seq.Indices(len(names.Codes)), func(i int) bool { return dyads.ModeOf(int32(i)) == mode })
	code := names.Codes[members[0]]
	differs := func(i int) bool { return names.Codes[i] != code }
	if code < 0 || l.Hides(len(members)) || slices.ContainsFunc(members, differs) {
		return ""
	}
	return " (" + names.Levels[code].String() + ")"
}

// Hides reports whether a group of that many nodes must go unnamed, since the name of a group of one is that node's own value.
func (l Look) Hides(nodes int) bool { return nodes == 1 && !l.IDs }

// GroupName returns the name of a group, unless the look [Look.Hides] it.
func (l Look) GroupName(name string, nodes int) string {
	if l.Hides(nodes) {
		return "(one node)"
	}
	return name
}

// Condition returns an SQL condition as a section may quote it.
func (l Look) Condition(sql string) string {
	if l.Redact == nil {
		return sql
	}
	return l.Redact(sql)
}

// SayAnonymous tells the reader of a document how to get the nodes that it does not name.
func SayAnonymous(doc *document.Section, spelling analysis.Spelling) {
	option := document.Code(Look{Spelling: spelling}.Sprintf("%s", IDsOption))
	doc.Paragraph(document.Plain("This report names no node; writing it with "), option, document.Plain(" adds their ids."))
}

// IDsOption is the option that sets [Look.IDs].
const IDsOption analysis.Option = "ids"

// Sprintf formats a sentence as [analysis.Messagef] does, with its options in the reader's spelling.
func (l Look) Sprintf(format string, args ...any) string {
	return analysis.Messagef(format, args...).Spell(l.Spelling)
}

// WhatOption is the option of an export that names a table.
const WhatOption analysis.Option = "what"

// A Table is one that can be exported by name from a result of type R.
type Table[R any] struct {
	Name string
	// Make lays the table out. The network is the one that the run was given; the tables of comparisons ignore it.
	Make func(*network.Network, *R) (table.Table, error)
	// Graph is set where the table lists the edges of a graph, and makes that graph of them.
	Graph func(result *R, edges table.Table) table.Graph
}

// TableOf returns a table that needs only the result, and that every result has.
func TableOf[R any](name string, layOut func(*R) table.Table) Table[R] {
	return Table[R]{Name: name, Make: func(_ *network.Network, r *R) (table.Table, error) { return layOut(r), nil }}
}
