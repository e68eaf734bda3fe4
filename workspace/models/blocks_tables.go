package models

import (
	"context"
	"slices"

	"blockfit/analysis/blockmodel"
	"blockfit/analysis/table"
	"blockfit/reports/blockreport"
	"blockfit/workspace"
)

// ResultTables gives the rows of the views phi and terms: those of the ML fit, and then those of the lasso.
func (m *Blocks) ResultTables() []workspace.ResultTable {
	type phi = blockmodel.Phi
	type term = blockmodel.Term
	ml, lasso := m.Result.ML, m.Result.Lasso
	pairs := slices.Concat(ml.Phi, lasso.Phi)
	terms := slices.Concat(ml.Terms, lasso.Terms)
	return []workspace.ResultTable{
		{Name: "phi", Table: table.Table{Rows: len(pairs), Columns: []table.Column{
			fitColumn(len(ml.Phi)),
			table.ColumnOf("r", pairs, func(p phi) table.Value { return table.Text(p.R) }),
			table.ColumnOf("s", pairs, func(p phi) table.Value { return table.Text(p.S) }),
			table.ColumnOf("estimate", pairs, func(p phi) table.Value { return table.Number(p.Estimate) }),
			table.ColumnOf("se", pairs, func(p phi) table.Value { return blockreport.StandardError(p.SE) }),
			table.ColumnOf("edges", pairs, func(p phi) table.Value { return table.Number(p.Edges) }),
			table.ColumnOf("dyads", pairs, func(p phi) table.Value { return table.Integer(p.Dyads) }),
			table.ColumnOf("fitted", pairs, func(p phi) table.Value { return table.Number(p.Fitted) }),
			table.ColumnOf("stability", pairs, func(p phi) table.Value { return blockreport.Optional(p.Stability) }),
		}}},
		{Name: "terms", Table: table.Table{Rows: len(terms), Columns: []table.Column{
			fitColumn(len(ml.Terms)),
			table.ColumnOf("term", terms, func(t term) table.Value { return table.Text(t.Name) }),
			table.ColumnOf("estimate", terms, func(t term) table.Value { return table.Number(t.Estimate) }),
			table.ColumnOf("se", terms, func(t term) table.Value { return blockreport.StandardError(t.SE) }),
		}}},
	}
}

// fitColumn says that the first mlRows rows are of the ML fit, and the others of the lasso.
func fitColumn(mlRows int) table.Column {
	return table.Column{Name: "fit", Cell: func(row int) table.Value {
		if row < mlRows {
			return table.Text("ml")
		}
		return table.Text("lasso")
	}}
}

// covarianceTable has a row for each pair of ML estimates. It is not stored, since it grows as the fourth power of the number
// of blocks.
func (m *Blocks) covarianceTable(ctx context.Context, in *Inputs) (table.Table, error) {
	net, options, err := m.data(ctx, in)
	if err != nil {
		return table.Table{}, err
	}
	c, err := blockmodel.NewCovariance(ctx, net, options, m.Result)
	if err != nil {
		return table.Table{}, err
	}
	var pairs [][2]int32
	for i := range int32(len(c.Names)) {
		for j := i; int(j) < len(c.Names); j++ {
			pairs = append(pairs, [2]int32{i, j})
		}
	}
	return table.Table{Rows: len(pairs), Columns: []table.Column{
		table.ColumnOf("first", pairs, func(p [2]int32) table.Value { return table.Text(c.Names[p[0]]) }),
		table.ColumnOf("second", pairs, func(p [2]int32) table.Value { return table.Text(c.Names[p[1]]) }),
		table.ColumnOf("covariance", pairs, func(p [2]int32) table.Value {
			return table.Number(c.Matrix.At(int(p[0]), int(p[1])))
		}),
	}}, nil
}
