// Package nodesreport presents the measures of single nodes.
package nodesreport

import (
	"cmp"
	"fmt"
	"slices"

	"blockfit/analysis"
	"blockfit/analysis/centrality"
	"blockfit/analysis/network"
	"blockfit/analysis/partition"
	"blockfit/analysis/table"
	"blockfit/reports"
	"blockfit/reports/document"
	"blockfit/reports/prose"
)

// Headline gives the highest degree and betweenness.
func Headline(m *centrality.Measures) string {
	return fmt.Sprintf("%s, degree up to %s, betweenness up to %s", document.Count(m.Nodes, "node"),
		document.Integer(slices.Max(m.Degree)), prose.Whole(float64(slices.MaxFunc(m.Betweenness, cmp.Compare))))
}

// Summary gives the extremes, and the means of each block.
func Summary(m *centrality.Measures, look reports.Look) *document.Section {
	s := document.New("")
	s.Textf("%s. `blockfit export` lists each node.", Headline(m))
	if m.Roles != nil {
		look.IDs = true
		s.Table("The mean node of each block", blockTable(m, look))
	}
	return s
}

// Tables lists the tables of a run.
func Tables() []reports.Table[centrality.Measures] {
	return []reports.Table[centrality.Measures]{{Name: "measures", Make: nodeTable}}
}

func nodeTable(net *network.Network, m *centrality.Measures) (table.Table, error) {
	columns := []table.Column{table.ColumnOf("id", net.IDs(), table.Text)}
	if r := m.Roles; r != nil {
		columns = append(columns, table.ColumnOf("block", r.Blocks, func(block int32) table.Value {
			if block == network.Missing {
				return table.Value{}
			}
			return table.Text(r.Names[block])
		}))
	}
	return table.Table{Rows: m.Nodes, Columns: append(columns, measureColumns(m)...)}, nil
}

// measureColumns has a column for each measure, and a row for each node.
func measureColumns(m *centrality.Measures) []table.Column {
	columns := []table.Column{table.ColumnOf("degree", m.Degree, table.Integer)}
	if m.OutDegree != nil {
		columns = append(columns, table.ColumnOf("out_degree", m.OutDegree, table.Integer),
			table.Column{Name: "in_degree", Cell: func(i int) table.Value { return table.Integer(m.Degree[i] - m.OutDegree[i]) }})
	}
	columns = append(columns, table.ColumnOf("strength", m.Strength, table.Number))
	if m.OutDegree != nil {
		columns = append(columns, table.ColumnOf("out_strength", m.OutStrength, table.Number),
			table.ColumnOf("in_strength", m.InStrength, table.Number))
	}
	columns = append(columns, table.ColumnOf("betweenness", m.Betweenness, table.Number))
	if m.BetweennessSE != nil {
		columns = append(columns, table.ColumnOf("betweenness_se", m.BetweennessSE, table.Number))
	}
	if r := m.Roles; r != nil {
		columns = append(columns, table.ColumnOf("participation", r.Participation, table.Number),
			table.ColumnOf("within_z", r.WithinZ, table.Number))
		for _, role := range rolesOf(r) {
			columns = append(columns, table.Column{Name: role.name, Cell: func(i int) table.Value {
				if r.Blocks[i] == network.Missing {
					return table.Value{}
				}
				return table.Integer(role.paths[i])
			}})
		}
	}
	return columns
}

// A role is a kind of brokerage, with the paths of that kind through each node.
type role struct {
	name  string
	paths []int64
}

func rolesOf(r *centrality.Roles) []role {
	return []role{
		{"coordinator", r.Coordinator}, {"itinerant", r.Itinerant}, {"representative", r.Representative},
		{"gatekeeper", r.Gatekeeper}, {"liaison", r.Liaison},
	}
}

// blockTable has the means of each block's nodes.
func blockTable(m *centrality.Measures, look reports.Look) table.Table {
	members := partition.Members(m.Roles.Blocks)
	order := prose.ReadingOrder(m.Roles.Names)
	t := table.Table{Rows: len(order), Columns: []table.Column{
		table.ColumnOf("block", order, func(r int) table.Value {
			return table.Text(look.GroupName(m.Roles.Names[r], len(members[r])))
		}),
		table.ColumnOf("nodes", order, func(r int) table.Value { return table.Integer(len(members[r])) }),
	}}
	for _, column := range without(measureColumns(m), "within_z", "betweenness_se") {
		t.Columns = append(t.Columns, table.ColumnOf(column.Name, order, func(r int) table.Value {
			sum, known := 0.0, 0
			for _, i := range members[r] {
				value := column.Cell(int(i))
				sum += value.Number
				known += analysis.OneIf(value.Kind != table.KindMissing)
			}
			return table.Number(sum / float64(known))
		}))
	}
	return t
}

// without leaves out some columns, and those that only split the degree and the strength by direction.
func without(columns []table.Column, names ...string) []table.Column {
	names = append(names, "out_degree", "in_degree", "out_strength", "in_strength")
	return slices.DeleteFunc(columns, func(c table.Column) bool { return slices.Contains(names, c.Name) })
}
