package reports

import (
	"cmp"
	"slices"

	"blockfit/analysis/network"
	"blockfit/analysis/table"
	"blockfit/reports/document"
	"blockfit/reports/prose"
)

// Headed gives a table the headings that a reader sees, in place of the names that an export has: those in the map, and
// otherwise the name with a capital.
func Headed(t table.Table, headings map[string]string) table.Table {
	t.Columns = slices.Clone(t.Columns)
	for c, column := range t.Columns {
		t.Columns[c].Name = cmp.Or(headings[column.Name], prose.Capital(column.Name))
	}
	return t
}

// KindName says in words what kind of run or comparison has that name in commands.
func KindName(kind string) string {
	return map[string]string{
		"blocks": "known blocks", "sbm": "stochastic block model", "communities": "communities", "latent": "latent space model",
		"assortativity": "assortativity", "nodes": "measures of nodes", "gof": "goodness of fit",
		"assortativities": "assortativities", "positions": "latent positions", "partitions": "partitions",
		"holdout": "prediction of hidden dyads", "update": "what an update changed",
	}[kind]
}

// SampleOf gives the size of a network, for the note of a table.
func SampleOf(net *network.Network) string {
	edge := "edge"
	if net.Directed() {
		edge = "arc"
	}
	return "N = " + document.Count(net.NodeCount(), "node") + ", with " + document.Count(net.EdgeCount(), edge) + "."
}
