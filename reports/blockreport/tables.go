package blockreport

import (
	"cmp"
	"math"
	"slices"

	"blockfit/analysis/blockmodel"
	"blockfit/analysis/network"
	"blockfit/analysis/table"
	"blockfit/reports"
	"blockfit/reports/internal/seq"
	"blockfit/reports/partitionreport"
)

// Tables lists the tables of a fit.
func Tables() []reports.Table[blockmodel.Result] {
	lasso := reports.TableOf("reduced", func(r *blockmodel.Result) table.Table { return reducedTable(r, &r.Lasso.Estimates) })
	ml := reports.TableOf("reduced-ml", func(r *blockmodel.Result) table.Table { return reducedTable(r, &r.ML) })
	lasso.Graph, ml.Graph = blockGraph, blockGraph
	return []reports.Table[blockmodel.Result]{
		reports.TableOf("phi", phiTable), lasso, ml, reports.TableOf("terms", termTable), reports.TableOf("effects", effectTable),
		{Name: "blocks", Make: membershipTable}, reports.TableOf("path", pathTable), reports.TableOf("findings", findingTable),
	}
}

// LabelledBlocks returns each node's block, or none if the node was left out, as the attribute "block".
func LabelledBlocks(r *blockmodel.Result) *network.Attribute {
	labels := seq.Map(r.BlockList, func(b blockmodel.Block) table.Value { return table.Text(b.Label) })
	return &network.Attribute{Name: "block", Kind: table.KindText, Codes: r.Membership, Levels: labels}
}

func membershipTable(net *network.Network, r *blockmodel.Result) (table.Table, error) {
	t := partitionreport.MembershipTable(net, LabelledBlocks(r))
	if r.Shape == blockmodel.Directed {
		has := func(name string, role blockmodel.Role) table.Column {
			cell := func(roles blockmodel.Role) table.Value { return table.Boolean(roles&role != 0) }
			return table.ColumnOf(name, r.Roles, cell)
		}
		t.Columns = append(t.Columns, has("sends", blockmodel.Sends), has("receives", blockmodel.Receives))
	}
	return t, nil
}

// blockGraph returns a reduced graph with every block, joined or not.
func blockGraph(r *blockmodel.Result, edges table.Table) table.Graph {
	l := newBlockList(r.Table, r.BlockList, reports.Look{IDs: true})
	nodes := table.Of(l.list, []string{"id", "group", "nodes"}, func(b listedBlock) []table.Value {
		return []table.Value{table.Text(b.Label), table.Text(b.Group), table.Integer(b.Size)}
	})
	if l.twoMode() {
		mode := func(b listedBlock) table.Value { return table.Integer(b.mode + 1) }
		nodes.Columns = append(nodes.Columns, table.ColumnOf(network.ModeAttribute, l.list, mode))
	}
	return table.Graph{Directed: l.directed(), Nodes: nodes, Edges: edges}
}

func phiTable(r *blockmodel.Result) table.Table {
	type phi = blockmodel.Phi
	ml, lasso := r.ML.Phi, r.Lasso.Phi
	observed := "edges"
	if r.Family == blockmodel.Poisson {
		observed = "weight"
	}
	t := table.Table{Rows: len(ml), Columns: []table.Column{
		table.ColumnOf("r", ml, func(p phi) table.Value { return table.Text(p.R) }),
		table.ColumnOf("s", ml, func(p phi) table.Value { return table.Text(p.S) }),
		table.ColumnOf(observed, ml, func(p phi) table.Value { return total(p.Edges) }),
		table.ColumnOf("dyads", ml, func(p phi) table.Value { return table.Integer(p.Dyads) }),
		table.ColumnOf("ml", ml, func(p phi) table.Value { return table.Number(p.Estimate) }),
		table.ColumnOf("se", ml, func(p phi) table.Value { return StandardError(p.SE) }),
		table.ColumnOf("lasso", lasso, func(p phi) table.Value { return finite(p.Estimate, p.Diverges) }),
		table.ColumnOf("ml_fitted", ml, func(p phi) table.Value { return table.Number(p.Fitted) }),
		table.ColumnOf("lasso_fitted", lasso, func(p phi) table.Value { return table.Number(p.Fitted) }),
		table.ColumnOf("ml_edge", ml, func(p phi) table.Value { return table.Boolean(p.Joined()) }),
		table.ColumnOf("lasso_edge", lasso, func(p phi) table.Value { return table.Boolean(p.Joined()) }),
	}}
	t.Columns = append(t.Columns, evidenceColumns(r, lasso)...)
	t.Columns = append(t.Columns, intervalColumns(ml, func(p phi) blockmodel.Uncertainty { return p.Uncertainty })...)
	t.Columns = append(t.Columns,
		table.ColumnOf("excess", ml, func(p phi) table.Value { return Optional(p.Excess) }),
		table.ColumnOf("p_adjusted", ml, func(p phi) table.Value { return Optional(p.PAdjusted) }))
	if r.Plain() {
		t.Columns = append(t.Columns, table.ColumnOf("b", ml, func(p phi) table.Value { return table.Number(p.Rate()) }))
	}
	return t
}

// findingTable has the rows of the phiTable that are findings, the largest excess first.
func findingTable(r *blockmodel.Result) table.Table {
	phi := r.ML.Phi
	rows := seq.Filter(seq.Indices(len(phi)), func(c int) bool { return phi[c].Finding })
	slices.SortStableFunc(rows, func(c, d int) int { return cmp.Compare(*phi[d].Excess, *phi[c].Excess) })
	t := table.Table{Rows: len(rows)}
	for _, column := range phiTable(r).Columns {
		t.Columns = append(t.Columns, table.ColumnOf(column.Name, rows, column.Cell))
	}
	return t
}

// total is a whole number where the weights add up to one.
func total(weight float64) table.Value {
	if weight == math.Trunc(weight) {
		return table.Integer(int64(weight))
	}
	return table.Number(weight)
}

// finite is missing for an estimate that diverges.
func finite(estimate float64, diverges bool) table.Value {
	if diverges {
		return table.Value{}
	}
	return table.Number(estimate)
}

// intervalColumns are missing where an estimate has no interval.
func intervalColumns[T any](rows []T, of func(T) blockmodel.Uncertainty) []table.Column {
	return []table.Column{
		table.ColumnOf("se_independent", rows, func(row T) table.Value { return StandardError(of(row).SEIndependent) }),
		table.ColumnOf("low", rows, func(row T) table.Value { return finite(of(row).Low, of(row).SEIndependent == 0) }),
		table.ColumnOf("high", rows, func(row T) table.Value { return finite(of(row).High, of(row).SEIndependent == 0) }),
	}
}

// evidenceColumns say how far each pair's edge can be trusted.
func evidenceColumns(r *blockmodel.Result, pairs []blockmodel.Phi) []table.Column {
	columns := []table.Column{
		table.ColumnOf("finding", pairs, func(p blockmodel.Phi) table.Value { return table.Boolean(p.Finding) }),
	}
	if r.Shape == blockmodel.Directed {
		oneSided := func(p blockmodel.Phi) table.Value { return table.Boolean(p.OneSided) }
		columns = append(columns, table.ColumnOf("one_sided", pairs, oneSided))
	}
	if r.Bootstrap != nil {
		columns = append(columns, table.ColumnOf("stability", pairs, func(p blockmodel.Phi) table.Value {
			return table.Number(*p.Stability)
		}))
	}
	return columns
}

func joinedPairs(e *blockmodel.Estimates) (joined []blockmodel.Phi) {
	for _, phi := range e.Phi {
		if phi.Joined() {
			joined = append(joined, phi)
		}
	}
	return joined
}

func reducedTable(r *blockmodel.Result, e *blockmodel.Estimates) table.Table {
	joined := joinedPairs(e)
	t := table.Of(joined, []string{"source", "target", "phi"}, func(p blockmodel.Phi) []table.Value {
		source, target := modeLabel(r.Table, p.R, 0), modeLabel(r.Table, p.S, 1)
		return []table.Value{table.Text(source), table.Text(target), finite(p.Estimate, p.Diverges)}
	})
	t.Columns = append(t.Columns, evidenceColumns(r, joined)...)
	return t
}

func termTable(r *blockmodel.Result) table.Table {
	intercept := blockmodel.Term{Name: "(intercept)", Estimate: r.ML.Intercept}
	ml := append([]blockmodel.Term{intercept}, r.ML.Terms...)
	lasso := append([]blockmodel.Term{{Estimate: r.Lasso.Intercept, Diverges: r.Lasso.Diverges}}, r.Lasso.Terms...)
	estimate := func(t blockmodel.Term) table.Value { return finite(t.Estimate, t.Diverges) }
	t := table.Table{Rows: len(ml), Columns: []table.Column{
		table.ColumnOf("term", ml, func(t blockmodel.Term) table.Value { return table.Text(t.Name) }),
		table.ColumnOf("ml", ml, estimate),
		table.ColumnOf("se", ml, func(t blockmodel.Term) table.Value { return StandardError(t.SE) }),
		table.ColumnOf("lasso", lasso, estimate),
	}}
	t.Columns = append(t.Columns, intervalColumns(ml, func(t blockmodel.Term) blockmodel.Uncertainty { return t.Uncertainty })...)
	finding := func(t blockmodel.Term) table.Value { return table.Boolean(t.Finding) }
	t.Columns = append(t.Columns, table.ColumnOf("finding", ml, finding))
	return t
}

func effectTable(r *blockmodel.Result) table.Table {
	name := "block"
	if r.Effects == blockmodel.NodeEffects {
		name = "id"
	}
	ml := slices.Concat(r.ML.Effects, r.ML.SenderEffects, r.ML.ReceiverEffects)
	lasso := slices.Concat(r.Lasso.Effects, r.Lasso.SenderEffects, r.Lasso.ReceiverEffects)
	t := table.Table{Rows: len(ml), Columns: []table.Column{
		table.ColumnOf(name, ml, func(e blockmodel.Effect) table.Value { return table.Text(e.Name) }),
		table.ColumnOf("ml", ml, func(e blockmodel.Effect) table.Value { return table.Number(e.Estimate) }),
		table.ColumnOf("lasso", lasso, func(e blockmodel.Effect) table.Value { return finite(e.Estimate, r.Lasso.Diverges) }),
	}}
	if r.Ordered() {
		t.Columns = slices.Insert(t.Columns, 1, table.Column{Name: "role", Cell: func(row int) table.Value {
			if row < len(r.ML.SenderEffects) {
				return table.Text("sender")
			}
			return table.Text("receiver")
		}})
	}
	return t
}

func pathTable(r *blockmodel.Result) table.Table {
	t := table.Of(r.Path, []string{"lambda", "df", "loglik", "bic"}, func(s blockmodel.Step) []table.Value {
		return []table.Value{table.Number(s.Lambda), table.Integer(s.DF), table.Number(s.LogLik), table.Number(s.BIC)}
	})
	t.Columns = append([]table.Column{{Name: "step", Cell: table.Integer[int]}}, t.Columns...)
	for _, choice := range r.Criteria {
		if choice.Criterion != blockmodel.BIC {
			t.Columns = append(t.Columns, table.ColumnOf(string(choice.Criterion), choice.Values, table.Number[float64]))
		}
	}
	return t
}

// StandardError is missing where none was estimated.
func StandardError(se float64) table.Value {
	if se == 0 {
		return table.Value{}
	}
	return table.Number(se)
}

// Optional is missing where the result has no such number.
func Optional(number *float64) table.Value {
	if number == nil {
		return table.Value{}
	}
	return table.Number(*number)
}
