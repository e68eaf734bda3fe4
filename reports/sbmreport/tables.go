package sbmreport

import (
	"fmt"
	"slices"

	"blockfit/analysis"
	"blockfit/analysis/network"
	"blockfit/analysis/sbm"
	"blockfit/analysis/table"
	"blockfit/reports"
	"blockfit/reports/partitionreport"
)

const methodOption analysis.Option = "method"

// Tables lists the tables of a fit.
func Tables() []reports.Table[sbm.Result] {
	return []reports.Table[sbm.Result]{
		{Name: "blocks", Make: membershipTable}, {Name: "levels", Make: levelsTable},
		reports.TableOf("rho", blockTable), reports.TableOf("b", rateTable),
		{Name: "memberships", Make: probabilityTable}, {Name: "icl", Make: iclTable},
		{Name: "posterior", Make: blockCountTable}, {Name: "explanations", Make: explanationTable},
	}
}

// levelsTable gives each node's block at every level below the top, the finest first.
func levelsTable(net *network.Network, r *sbm.Result) (table.Table, error) {
	t := partitionreport.MembershipTable(net, partitionreport.NumberedBlocks(r.Labels))
	t.Columns = t.Columns[:1]
	for level := 1; level <= r.Levels(); level++ {
		number := func(block int32) table.Value { return table.Integer(block + 1) }
		t.Columns = append(t.Columns, table.ColumnOf(fmt.Sprint("level", level), r.LabelsAt(level), number))
	}
	return t, nil
}

func membershipTable(net *network.Network, r *sbm.Result) (table.Table, error) {
	return partitionreport.MembershipTable(net, partitionreport.NumberedBlocks(r.Labels)), nil
}

func iclTable(_ *network.Network, r *sbm.Result) (table.Table, error) {
	if r.Method != sbm.VEM {
		return table.Table{}, needsVEM("ICL curve")
	}
	return curveTable(r), nil
}

func needsVEM(what string) error {
	return analysis.InputErrorf("a fit by description length has no %s; fit with %s", what, methodOption.Set(string(sbm.VEM)))
}

func curveTable(r *sbm.Result) table.Table {
	return table.Of(r.Curve, []string{"k", "icl", "bound"}, func(p sbm.CurvePoint) []table.Value {
		return []table.Value{table.Integer(p.K), table.Number(p.ICL), table.Number(p.Bound)}
	})
}

// rateTable lists b with a row for each ordered pair of blocks.
func rateTable(r *sbm.Result) table.Table {
	rates := table.Table{Rows: r.Blocks * r.Blocks, Columns: []table.Column{
		{Name: "r", Cell: func(k int) table.Value { return table.Integer(k/r.Blocks + 1) }},
		{Name: "s", Cell: func(k int) table.Value { return table.Integer(k%r.Blocks + 1) }},
		{Name: "b", Cell: func(k int) table.Value { return table.Number(r.B[k/r.Blocks][k%r.Blocks]) }},
	}}
	if r.TypicalWeights != nil {
		rates.Columns = append(rates.Columns, table.Column{Name: "typical_weight", Cell: func(k int) table.Value {
			return table.Number(r.TypicalWeights[k/r.Blocks][k%r.Blocks])
		}})
	}
	return rates
}

// blockTable describes each block.
func blockTable(r *sbm.Result) table.Table {
	columns := []string{"block", "nodes", "rho", "within", "outside", "partner", "to_partner"}
	blocks := table.Of(sumUp(r, r.B), columns, func(t blockRates) []table.Value {
		var partner, rate table.Value
		if t.highest > 0 {
			partner, rate = table.Integer(t.partner+1), table.Number(t.highest)
		}
		return []table.Value{
			table.Integer(t.block + 1), table.Integer(r.Sizes[t.block]), table.Number(r.Rho[t.block]),
			table.Number(t.within), table.Number(t.outside), partner, rate,
		}
	})
	if r.Modes != nil {
		blocks.Columns = slices.DeleteFunc(blocks.Columns, func(c table.Column) bool { return c.Name == "within" })
		blocks.Columns = slices.Insert(blocks.Columns, 1, table.ColumnOf("mode", r.Modes, table.Integer[int]))
	}
	return blocks
}
