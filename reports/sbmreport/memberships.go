package sbmreport

import (
	"cmp"
	"fmt"
	"slices"

	"blockfit/analysis/network"
	"blockfit/analysis/sbm"
	"blockfit/analysis/table"
	"blockfit/reports/partitionreport"
)

// probabilityTable gives each node's likeliest block and its share in each block, from the posterior or from variational EM.
func probabilityTable(net *network.Network, r *sbm.Result) (table.Table, error) {
	members, labels, blocks := r.Memberships, r.Labels, r.Blocks
	if r.Posterior != nil {
		members = r.Posterior.Memberships
		labels, blocks = members.Labels(), posteriorBlocks(r)
	}
	if members == nil {
		return table.Table{}, needsPosterior("membership probabilities")
	}
	t := partitionreport.MembershipTable(net, partitionreport.NumberedBlocks(labels))
	for block := range int32(blocks) {
		t.Columns = append(t.Columns, table.Column{Name: fmt.Sprint("p", block+1), Cell: func(v int) table.Value {
			return table.Number(members.Probability(int32(v), block))
		}})
	}
	return t, nil
}

// doubtfulNodes lists the nodes whose likeliest block has less than a probability, the least certain first.
func doubtfulNodes(members *sbm.Memberships, certain float64) (doubtful []int32) {
	for v := range int32(len(members.Offsets) - 1) {
		if members.Likeliest(v).Probability < certain {
			doubtful = append(doubtful, v)
		}
	}
	slices.SortStableFunc(doubtful, func(u, v int32) int {
		return cmp.Compare(members.Likeliest(u).Probability, members.Likeliest(v).Probability)
	})
	return doubtful
}

// leastCertainTable names the first of the doubtful nodes, with their two likeliest blocks.
func leastCertainTable(names []string, members *sbm.Memberships, doubtful []int32) table.Table {
	const listed = 15
	columns := []string{"Node", "Block", "Probability", "Next block", "Its probability"}
	return table.Of(doubtful[:min(len(doubtful), listed)], columns, func(v int32) []table.Value {
		shares := slices.SortedStableFunc(slices.Values(members.Of(v)), func(a, b sbm.Share) int {
			return cmp.Compare(b.Probability, a.Probability)
		})
		return []table.Value{
			table.Text(names[v]), table.Integer(shares[0].Block + 1), table.Number(shares[0].Probability),
			table.Integer(shares[1].Block + 1), table.Number(shares[1].Probability),
		}
	})
}
