package formats

import (
	"regexp"
	"slices"

	"blockfit/analysis"
	"blockfit/workspace/formats/builder"
	"blockfit/workspace/formats/gml"
	"blockfit/workspace/formats/input"
	"blockfit/workspace/formats/matrixmarket"
	"blockfit/workspace/formats/networkx"
	"blockfit/workspace/formats/nodelink"
	"blockfit/workspace/formats/option"
	"blockfit/workspace/formats/pajek"
	"blockfit/workspace/formats/sif"
	"blockfit/workspace/formats/tables"
	"blockfit/workspace/formats/text"
	"blockfit/workspace/formats/ucinet"
	"blockfit/workspace/formats/xmlgraph"
)

// A format is one kind of file that holds a network.
type format struct {
	name       string
	extensions []string
	signature  func() *regexp.Regexp // a pattern for the start of such a file

	// A format is read either as text or as a table, which may be text or a workbook.
	readText  func(*text.Reader, *builder.Builder) error
	readTable func(*tables.Source, *builder.Builder) error
}

// signatureBytes is how much of a file may show its format.
const signatureBytes = 4096

// readers lists the formats that can be read. Signatures are tried in this order.
var readers = []format{
	{name: "csv", extensions: []string{".csv"}, readTable: tables.ReadEdges},
	{name: "tsv", extensions: []string{".tsv"}, readTable: tables.ReadEdges},
	{name: "edgelist", readTable: tables.ReadEdges},
	{name: "xlsx", extensions: []string{".xlsx", ".xlsm"}, readTable: tables.ReadEdges},
	{name: "matrix", readTable: tables.ReadMatrix},
	{
		name: "graphml", extensions: []string{".graphml", ".graphmlz"}, signature: xmlgraph.GraphMLSignature,
		readText: xmlgraph.ReadGraphML,
	},
	{name: "gexf", extensions: []string{".gexf"}, signature: xmlgraph.GEXFSignature, readText: xmlgraph.ReadGEXF},
	{name: "gml", extensions: []string{".gml"}, signature: gml.Signature, readText: gml.Read},
	{name: "pajek", extensions: []string{".net", ".paj", ".pajek"}, signature: pajek.Signature, readText: pajek.Read},
	{name: "dl", extensions: []string{".dl"}, signature: ucinet.Signature, readText: ucinet.Read},
	{name: "mtx", extensions: []string{".mtx", ".mm"}, signature: matrixmarket.Signature, readText: matrixmarket.Read},
	{name: "sif", extensions: []string{".sif"}, readText: sif.Read},
	{name: "networkx", signature: networkx.Signature, readText: networkx.Read},
	{name: "json", extensions: []string{".json", ".cyjs"}, signature: nodelink.Signature, readText: nodelink.Read},
}

// ReadFormats lists the values of Options.Format.
func ReadFormats() []string {
	var names []string
	for _, f := range readers {
		names = append(names, f.name)
	}
	return names
}

// Stem returns the name of a file without its folder and extensions: "edges" for data/edges.csv.gz.
func Stem(path string) string {
	stem, _ := input.SplitName(path)
	return stem
}

// chooseFormat goes by the name that the user gave, else the extension, else the start of the content, which is nil for a
// workbook.
func chooseFormat(name, path string, content *text.Reader) format {
	_, extension := input.SplitName(path)
	k := slices.IndexFunc(readers, func(f format) bool {
		return name == f.name || name == "" && slices.Contains(f.extensions, extension)
	})
	switch {
	case content == nil && name != "matrix":
		return formatNamed("xlsx")
	case k >= 0:
		return readers[k]
	}
	start := content.Head()
	for _, f := range readers {
		if f.signature != nil && f.signature().Match(start[:min(len(start), signatureBytes)]) {
			return f
		}
	}
	return formatNamed("edgelist")
}

func formatNamed(name string) format {
	return readers[slices.IndexFunc(readers, func(f format) bool { return f.name == name })]
}

// read feeds the builder from the source.
func (f format) read(source *tables.Source, b *builder.Builder) error {
	if f.readTable != nil {
		return f.readTable(source, b)
	}
	b.Notation.Typed = true
	if err := source.Text.Cause(f.readText(source.Text, b)); err != nil {
		return err
	}
	return b.Relations.Check()
}

// checkOptions refuses options that would have no effect.
func (f format) checkOptions(o Options) error {
	edgeTable := f.readTable != nil && f.name != "matrix"
	switch {
	case !edgeTable && (o.Source != "" || o.Target != ""):
		return analysis.Errorf("%s and %s pick columns of an edge table, but the format is %s",
			option.Source, option.Target, f.name)
	case !edgeTable && o.TargetSeparator != "":
		return analysis.Errorf("%s splits the cells of an edge table, but the format is %s", option.TargetSeparator, f.name)
	case o.Weight != "" && slices.Contains([]string{"matrix", "dl", "mtx"}, f.name):
		return analysis.Errorf("the weights of a matrix are its cells, so %s does not apply", option.Weight)
	case o.Time+o.Layer != "" && slices.Contains([]string{"matrix", "dl", "mtx", "sif"}, f.name):
		return analysis.Errorf("%s and %s pick columns or attributes of edges, and the format %s has none",
			option.Time, option.Layer, f.name)
	case f.readTable != nil && o.Relation != "":
		return analysis.Errorf("a table has one relation, so %s does not apply; to read one column of several, pass it as %s, "+
			"and pass a column that names the relation of each row as %s", option.Relation, option.Weight, option.Layer)
	case f.readTable != nil && o.ID != "" && o.Nodes == "":
		return analysis.Errorf("%s picks a column of a node table; name that with %s", option.ID, option.Nodes)
	}
	return nil
}
