package latentreport

import (
	"math"
	"slices"

	"blockfit/analysis"
	"blockfit/analysis/latent"
	"blockfit/analysis/latent/geometry"
	"blockfit/analysis/network"
	"blockfit/analysis/table"
	"blockfit/reports"
)

var mcmc = analysis.Option("method").Set(string(latent.MCMC))

// Tables lists the tables of a fit.
func Tables() []reports.Table[latent.Result] {
	return []reports.Table[latent.Result]{
		{Name: "positions", Make: positionsTable}, {Name: "draws", Make: drawsTable}, {Name: "modes", Make: modesTable},
		reports.TableOf("distances", distanceTable), {Name: "effects", Make: effectsTable},
	}
}

// positionsTable has each node's uncertainty too, if there is a posterior.
func positionsTable(net *network.Network, r *latent.Result) (table.Table, error) {
	return stackedMaps(net, []geometry.Points{r.Positions}, []*latent.Spread{r.Posterior}), nil
}

func drawsTable(net *network.Network, r *latent.Result) (table.Table, error) {
	if r.Posterior == nil {
		return table.Table{}, analysis.InputErrorf("only a run of %s whose chains converged has draws from the posterior", mcmc)
	}
	draws, nodes := r.Posterior.Draws, net.NodeCount()
	maps := make([]geometry.Points, len(draws))
	for k, draw := range draws {
		maps[k] = draw.Positions
	}
	t := stackedMaps(net, maps, nil,
		table.Column{Name: "draw", Cell: func(row int) table.Value { return table.Integer(row/nodes + 1) }},
		table.Column{Name: "intercept", Cell: func(row int) table.Value { return table.Number(draws[row/nodes].Intercept) }})
	t.Columns = append(t.Columns, effectColumns(r, "", func(row int) []float64 { return draws[row/nodes].Effects })...)
	return t, nil
}

// effectsTable has each effect's SD too, if there is a posterior.
func effectsTable(net *network.Network, r *latent.Result) (table.Table, error) {
	if r.NodeEffects == nil {
		return table.Table{}, analysis.InputErrorf("the run has no node effects; fit it with %s",
			analysis.Option("effects").Set(string(latent.NodeEffects)))
	}
	columns := []table.Column{{Name: "id", Cell: func(row int) table.Value { return table.Text(net.IDs()[row]) }}}
	columns = append(columns, effectColumns(r, "", func(int) []float64 { return r.NodeEffects })...)
	if r.Posterior != nil {
		columns = append(columns, effectColumns(r, "_sd", func(int) []float64 { return r.Posterior.EffectSDs })...)
	}
	return table.Table{Rows: r.Nodes, Columns: columns}, nil
}

// effectColumns has a column for each effect that a node has. The rows go through the nodes, once or several times, and each
// takes its number from a slice that is laid out as the effects are.
func effectColumns(r *latent.Result, suffix string, of func(row int) []float64) (columns []table.Column) {
	names := []string{"effect"}
	if hasRoles(r) {
		names = []string{"sender_effect", "receiver_effect"}
	}
	for k := range len(r.NodeEffects) / r.Nodes {
		columns = append(columns, table.Column{Name: names[k] + suffix, Cell: func(row int) table.Value {
			return table.Number(of(row)[k*r.Nodes+row%r.Nodes])
		}})
	}
	return columns
}

func modesTable(net *network.Network, r *latent.Result) (table.Table, error) {
	if r.Sampling == nil || r.Sampling.Modes == nil {
		return table.Table{}, analysis.InputErrorf("only a run of %s whose chains settled apart has modes; try %s",
			mcmc, reports.WhatOption.Set("positions"))
	}
	var maps []geometry.Points
	var spreads []*latent.Spread
	for _, mode := range r.Sampling.Modes {
		maps, spreads = append(maps, mode.Positions), append(spreads, mode.Spread)
	}
	number := table.Column{Name: "mode", Cell: func(row int) table.Value { return table.Integer(row/net.NodeCount() + 1) }}
	return stackedMaps(net, maps, spreads, number), nil
}

// stackedMaps has a row for each node of each map: its id, the given columns, its coordinates and, if
// any map has a spread, their uncertainty.
func stackedMaps(net *network.Network, maps []geometry.Points, spreads []*latent.Spread, given ...table.Column) table.Table {
	nodes, dim := net.NodeCount(), maps[0].Dim
	id := func(row int) table.Value { return table.Text(net.IDs()[row%nodes]) }
	columns := append([]table.Column{{Name: "id", Cell: id}}, given...)
	for a := range dim {
		columns = append(columns, table.Column{Name: geometry.AxisName(a), Cell: func(row int) table.Value {
			return table.Number(maps[row/nodes].At(row % nodes)[a])
		}})
	}
	if slices.ContainsFunc(spreads, func(s *latent.Spread) bool { return s != nil }) {
		columns = append(columns, spreadColumns(spreads, nodes, dim)...)
	}
	return table.Table{Rows: nodes * len(maps), Columns: columns}
}

func spreadColumns(spreads []*latent.Spread, nodes, dim int) (columns []table.Column) {
	add := func(name string, of func(s *latent.Spread, node int) float64) {
		columns = append(columns, table.Column{Name: name, Cell: func(row int) table.Value {
			if spreads[row/nodes] == nil {
				return table.Value{}
			}
			return table.Number(of(spreads[row/nodes], row%nodes))
		}})
	}
	for a := range dim {
		add(geometry.AxisName(a)+"_sd", func(s *latent.Spread, i int) float64 { return math.Sqrt(s.Covariance(i, a, a)) })
		add(geometry.AxisName(a)+"_low", func(s *latent.Spread, i int) float64 { return s.Low.At(i)[a] })
		add(geometry.AxisName(a)+"_high", func(s *latent.Spread, i int) float64 { return s.High.At(i)[a] })
		for b := range a {
			add("cov_"+geometry.AxisName(b)+"_"+geometry.AxisName(a), func(s *latent.Spread, i int) float64 {
				return s.Covariance(i, a, b)
			})
		}
	}
	return columns
}

// distanceTable sets observed edges against expected ones in each range of distance.
func distanceTable(r *latent.Result) table.Table {
	return table.Of(r.ByDistance, []string{"from", "to", "dyads", "edges", "expected"}, func(b latent.DistanceBin) []table.Value {
		return []table.Value{
			table.Number(b.From), table.Number(b.To), table.Integer(int64(math.Round(b.Dyads))), table.Integer(int64(b.Edges)),
			table.Number(b.Expected),
		}
	})
}
