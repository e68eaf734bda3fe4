package sbmreport

import (
	"fmt"

	"blockfit/analysis"
	"blockfit/analysis/network"
	"blockfit/analysis/sbm"
	"blockfit/analysis/sbm/posterior"
	"blockfit/analysis/table"
	"blockfit/reports/partitionreport"
)

const posteriorOption analysis.Option = "posterior"

func needsPosterior(what string) error {
	return analysis.InputErrorf("this fit has no %s; fit with %s", what, posteriorOption)
}

// posteriorBlocks counts the blocks of a fit, with those that only some draws of its posterior have.
func posteriorBlocks(r *sbm.Result) int {
	blocks := r.Blocks
	for _, share := range r.Posterior.Memberships.Shares {
		blocks = max(blocks, int(share.Block)+1)
	}
	return blocks
}

// blockCountTable gives the share of the draws with each number of blocks.
func blockCountTable(_ *network.Network, r *sbm.Result) (table.Table, error) {
	if r.Posterior == nil {
		return table.Table{}, needsPosterior("distribution of the number of blocks")
	}
	return table.Of(r.Posterior.Blocks, []string{"blocks", "share"}, func(f posterior.Frequency) []table.Value {
		return []table.Value{table.Integer(f.Number), table.Number(f.Share)}
	}), nil
}

// explanationTable gives each node's block in each explanation.
func explanationTable(net *network.Network, r *sbm.Result) (table.Table, error) {
	if r.Posterior == nil {
		return table.Table{}, needsPosterior("explanations")
	}
	t := partitionreport.MembershipTable(net, partitionreport.NumberedBlocks(r.Labels))
	for k, e := range r.Posterior.Explanations {
		t.Columns = append(t.Columns, table.Column{Name: fmt.Sprint("explanation", k+1), Cell: func(v int) table.Value {
			return table.Integer(e.Labels[v] + 1)
		}})
	}
	return t, nil
}
