package nodesreport

import (
	"cmp"
	"fmt"
	"slices"

	"blockfit/analysis/centrality"
	"blockfit/analysis/network"
	"blockfit/analysis/partition"
	"blockfit/analysis/table"
	"blockfit/reports"
	"blockfit/reports/document"
	"blockfit/reports/figures"
	"blockfit/reports/internal/seq"
	"blockfit/reports/prose"
)

// The most nodes in a table and in a figure, and the most blocks in a figure.
const (
	listedNodes = 15
	drawnNodes  = 2000
	drawnBlocks = 12
)

var headings = map[string]string{"id": "Node", "within_z": "Within-block z", "betweenness_se": "SE of betweenness"}

// A report is the measures of a network's nodes, as one reader may see them.
type report struct {
	*centrality.Measures
	ids   []string
	sizes []int    // of the blocks
	same  []string // columns that only repeat another
	look  reports.Look
}

// Section reports the nodes that stand out and, given blocks, who brokers between them.
func Section(s *document.Section, net *network.Network, m *centrality.Measures, look reports.Look) {
	r := report{Measures: m, ids: look.NodeLabels(net), look: look}
	if !net.Weighted() {
		r.same = []string{"strength"}
	}
	if m.Roles != nil {
		r.sizes = partition.Sizes(m.Roles.Blocks)
	}
	betweenness := func(i int) float64 { return float64(m.Betweenness[i]) }
	central := r.highest(betweenness)
	if len(central) == 0 {
		s.Textf("No node lies on a shortest path between two others.")
	} else {
		top := central[0]
		s.Textf("The highest betweenness among the %s is %s, that of %s, whose degree is %s. The highest degree is %s.",
			document.Count(m.Nodes, "node"), document.Number(m.Betweenness[top]), r.name(top),
			document.Integer(m.Degree[top]), document.Integer(slices.Max(m.Degree)))
	}
	s.KeyTable("The nodes of highest betweenness.",
		r.table(central, "coordinator", "itinerant", "representative", "gatekeeper", "liaison"), reports.SampleOf(net))
	if look.IDs {
		all := byFalling(seq.Indices(m.Nodes), betweenness)
		s.Lookup("Every node, by falling betweenness.", r.table(all), document.RowBlocks{})
	}
	if m.Roles != nil {
		r.brokers(s.Section("Brokers"))
	}
	s.Methods(methods(net, m))
}

// highest returns the first few nodes by a measure that is positive.
func (r report) highest(measure func(i int) float64) []int {
	nodes := slices.DeleteFunc(seq.Indices(r.Nodes), func(i int) bool { return !(measure(i) > 0) })
	return byFalling(nodes, measure)[:min(len(nodes), listedNodes)]
}

func byFalling(nodes []int, measure func(i int) float64) []int {
	slices.SortStableFunc(nodes, func(i, j int) int { return cmp.Compare(measure(j), measure(i)) })
	return nodes
}

func (r report) block(i int) string {
	if r.Roles == nil || r.Roles.Blocks[i] == network.Missing {
		return ""
	}
	block := r.Roles.Blocks[i]
	return r.look.GroupName(r.Roles.Names[block], r.sizes[block])
}

// name calls a node by its id, if the reader may see that, and its block.
func (r report) name(i int) string {
	name := "a node"
	if r.look.IDs {
		name = "node " + r.ids[i]
	}
	if block := r.block(i); block != "" {
		name += " in " + block
	}
	return name
}

// table lists some nodes, without some columns.
func (r report) table(nodes []int, omitted ...string) table.Table {
	t := table.Table{Rows: len(nodes)}
	t.Columns = []table.Column{{Name: "rank", Cell: func(k int) table.Value { return table.Integer(k + 1) }}}
	if r.look.IDs {
		t.Columns = append(t.Columns, table.ColumnOf("id", nodes, func(i int) table.Value { return table.Text(r.ids[i]) }))
	}
	if r.Roles != nil {
		t.Columns = append(t.Columns, table.ColumnOf("block", nodes, func(i int) table.Value { return table.Text(r.block(i)) }))
	}
	for _, column := range without(measureColumns(r.Measures), slices.Concat(omitted, r.same)...) {
		t.Columns = append(t.Columns, table.ColumnOf(column.Name, nodes, column.Cell))
	}
	return reports.Headed(t, headings)
}

func (r report) brokers(s *document.Section) {
	roles := r.Roles
	across := func(i int) float64 { return float64(roles.Representative[i] + roles.Gatekeeper[i] + roles.Liaison[i]) }
	all := 0.0
	for i := range r.Nodes {
		all += across(i)
	}
	brokers := r.highest(across)
	if len(brokers) == 0 {
		s.Textf("No node stands between two nodes of different blocks that are not joined themselves.")
	} else {
		s.Textf("Of the %s paths of two steps whose ends are in different blocks and not joined, the most (%s) run through %s.",
			prose.Whole(all), prose.FinePercent(across(brokers[0])/all), r.name(brokers[0]))
	}
	s.Table("The nodes that broker most between blocks, as representative, gatekeeper or liaison.",
		r.table(brokers, "strength", "betweenness", "betweenness_se", "participation", "within_z"))
	means := blockTable(r.Measures, r.look)
	means.Columns = without(means.Columns, r.same...)
	s.KeyTable("The mean node of each block.", reports.Headed(means, headings), "")
	r.roleFigure(s)
}

// roleFigure is the plane of Guimerà and Amaral.
func (r report) roleFigure(s *document.Section) {
	roles := r.Roles
	nodes := slices.DeleteFunc(seq.Indices(r.Nodes), func(i int) bool {
		return !roles.Participation[i].Exists() || !roles.WithinZ[i].Exists()
	})
	if len(nodes) == 0 {
		return
	}
	caption := "Each node’s place in its block and beyond it. Hubs of their own block are at the top, and nodes whose edges " +
		"are spread over the blocks are on the right."
	if len(nodes) > drawnNodes {
		slices.SortStableFunc(nodes, func(i, j int) int { return cmp.Compare(r.Degree[j], r.Degree[i]) })
		nodes = nodes[:drawnNodes]
		caption += fmt.Sprintf(" The %s of highest degree are drawn.", document.Count(drawnNodes, "node"))
	}
	chart := figures.Chart{
		X: figures.Axis{Label: "participation", Include: []float64{0, 1}}, Y: figures.Axis{Label: "within-block z"},
		Legend: "Block", Width: 680, Height: 320, Rules: []figures.Rule{{At: 0}},
	}
	chart.Series = []figures.Series{{Mark: figures.Points, Color: figures.Faint}}
	seriesOf := make([]int, len(r.sizes))
	largest := partition.Order(roles.Blocks)
	if len(largest) > drawnBlocks {
		largest, chart.Series[0].Name = largest[:drawnBlocks], "other blocks"
	}
	sortable := func(k int) reports.Sortable {
		return reports.Sortable{Label: roles.Names[largest[k]], Size: r.sizes[largest[k]]}
	}
	for k, at := range r.look.Arrange(len(largest), sortable) {
		block := largest[at]
		seriesOf[block] = len(chart.Series)
		name := r.look.GroupName(roles.Names[block], r.sizes[block])
		chart.Series = append(chart.Series, figures.Series{Name: name, Mark: figures.Points, Color: figures.Category(k)})
	}
	for _, i := range nodes {
		chart.Series[seriesOf[roles.Blocks[i]]].Add(float64(roles.Participation[i]), float64(roles.WithinZ[i]), r.name(i))
	}
	r.look.Figure(s, "roles", caption, chart)
}

func methods(net *network.Network, m *centrality.Measures) string {
	text := "Betweenness is a node’s share of the shortest paths between two others, summed over the pairs (Freeman, 1977). " +
		"Every edge has length 1."
	if net.Directed() {
		text += " Paths follow arcs forwards, and the degree counts arcs both out and in."
	}
	if net.Weighted() {
		text += " Only the strength uses the weights."
	}
	if m.BetweennessSE != nil {
		text += " Betweenness was estimated from a random sample of the nodes (Geisberger et al., 2008)."
	}
	if m.Roles == nil {
		return text
	}
	text += " Participation is 1 less the sum of the squared shares of a node’s edges that go to each block, and the " +
		"within-block $z$ is its standardised number of edges inside its own (Guimerà and Amaral, 2005). " +
		"A node brokers a path of two steps through it whose ends are not joined (Gould and Fernandez, 1989). " +
		"It is a coordinator if all three are in one block, an itinerant broker if only the ends are, a representative if " +
		"the path leaves its block, a gatekeeper if the path enters it, and a liaison if all three blocks differ."
	if !net.Directed() {
		text += " Each path counts in both directions, so a node is a representative as often as a gatekeeper."
	}
	return text + " The measures describe these ties, and test nothing."
}
