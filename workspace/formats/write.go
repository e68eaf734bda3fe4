package formats

import (
	"io"
	"slices"
	"strings"

	"blockfit/analysis"
	"blockfit/analysis/table"
	"blockfit/workspace/formats/dot"
	"blockfit/workspace/formats/input"
	"blockfit/workspace/formats/option"
	"blockfit/workspace/formats/output"
	"blockfit/workspace/formats/pajek"
	"blockfit/workspace/formats/tables"
	"blockfit/workspace/formats/workbook"
	"blockfit/workspace/formats/xmlgraph"
)

// An Output is a format that can be written. It takes either tables or graphs.
type Output struct {
	Progress *analysis.Progress // counts the rows that are written; it may be nil

	Name       string
	extensions []string
	table      func(*output.Writer, table.Table) error
	graph      func(*output.Writer, table.Graph) error
}

// outputs lists the formats that can be written.
var outputs = []Output{
	{Name: "csv", extensions: []string{".csv", ".txt", ""}, table: tables.WriteCSV},
	{Name: "tsv", extensions: []string{".tsv"}, table: tables.WriteTSV},
	{Name: "json", extensions: []string{".json"}, table: tables.WriteJSON},
	{Name: "latex", extensions: []string{".tex"}, table: tables.WriteLaTeX},
	{Name: "xlsx", extensions: []string{".xlsx"}, table: workbook.WriteTable, graph: workbook.WriteGraph},
	{Name: "graphml", extensions: []string{".graphml"}, graph: xmlgraph.WriteGraphML},
	{Name: "gexf", extensions: []string{".gexf"}, graph: xmlgraph.WriteGEXF},
	{Name: "pajek", extensions: []string{".net", ".paj"}, graph: pajek.Write},
	{Name: "dot", extensions: []string{".dot", ".gv"}, graph: dot.Write},
}

// WriteFormats lists the names of the outputs.
func WriteFormats() []string {
	var names []string
	for _, o := range outputs {
		names = append(names, o.Name)
	}
	return names
}

// ChooseOutput returns the format of that name or, without a name, the one that the extension of
// path stands for. With neither it is CSV.
func ChooseOutput(name, path string) (Output, error) {
	_, extension := input.SplitName("x" + path)
	if name != "" {
		extension = "." + strings.ToLower(name)
	}
	for _, o := range outputs {
		if strings.EqualFold(name, o.Name) || slices.Contains(o.extensions, extension) {
			return o, nil
		}
	}
	if name != "" {
		return Output{}, analysis.InputErrorf("%s cannot be %q; choose from %s",
			option.Format, name, strings.Join(WriteFormats(), ", "))
	}
	return Output{}, analysis.InputErrorf("no format that can be written ends in %s; pass %s with one of %s",
		extension, option.Format, strings.Join(WriteFormats(), ", "))
}

// TakesTables reports whether [Output.WriteTable] may be called.
func (o Output) TakesTables() bool { return o.table != nil }

// TakesGraphs reports whether [Output.WriteGraph] may be called.
func (o Output) TakesGraphs() bool { return o.graph != nil }

// WriteTable writes a table, and returns warnings of whatever it had to alter. Unless verbatim is
// set, that includes CSV cells that a spreadsheet would run as formulas.
func (o Output) WriteTable(out io.Writer, t table.Table, verbatim bool) (analysis.Warnings, error) {
	w := output.NewWriter(out)
	w.Verbatim, w.Progress = verbatim, o.Progress
	return w.Finish(o.table(w, t))
}

// WriteGraph writes a graph, and returns warnings of whatever it had to alter.
func (o Output) WriteGraph(out io.Writer, g table.Graph) (analysis.Warnings, error) {
	w := output.NewWriter(out)
	w.Progress = o.Progress
	return w.Finish(o.graph(w, g))
}

// EdgeTable returns a graph's edges as a table that reads back with the same direction.
func EdgeTable(g table.Graph) table.Table {
	if g.Directed {
		return output.WithType(g)
	}
	return g.Edges
}
