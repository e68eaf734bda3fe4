package partitionreport

import (
	"fmt"
	"slices"

	"blockfit/analysis"
	"blockfit/analysis/network"
	"blockfit/analysis/partition"
	"blockfit/analysis/table"
	"blockfit/reports"
)

// Tables lists the tables of a comparison of partitions.
func Tables() []reports.Table[partition.Comparison] {
	return []reports.Table[partition.Comparison]{reports.TableOf("scores", scoreTable), {Name: "confusion", Make: confusionTable}}
}

func confusionTable(_ *network.Network, c *partition.Comparison) (table.Table, error) {
	if c.Confusion == nil {
		return table.Table{}, analysis.InputErrorf("a confusion table is of two partitions; compare just those two")
	}
	return confusionMatrix(c), nil
}

func confusionMatrix(c *partition.Comparison) table.Table {
	t := c.Confusion
	return MatrixTable(c.Partitions[0].Name, t.Rows, t.Columns, func(r, k int) table.Value {
		return table.Integer(t.Counts[r][k])
	})
}

// MembershipTable lists each node's block.
func MembershipTable(net *network.Network, blocks *network.Attribute) table.Table {
	columns := []table.Column{table.ColumnOf("id", net.IDs(), table.Text), {Name: "block", Cell: blocks.Value}}
	return table.Table{Rows: net.NodeCount(), Columns: columns}
}

// scoreTable tabulates every measure for every pair of a comparison.
func scoreTable(c *partition.Comparison) table.Table {
	columns := []string{"first", "second", "nodes", "NMI", "AMI", "ARI", "VI", "mismatch"}
	t := table.Of(c.Pairs, columns, func(p partition.Pair) []table.Value {
		return []table.Value{
			table.Text(c.Partitions[p.First].Name), table.Text(c.Partitions[p.Second].Name), table.Integer(p.Nodes),
			table.Number(p.NMI), table.Number(p.AMI), table.Number(p.ARI), table.Number(p.VI), table.Number(p.Mismatch),
		}
	})
	if slices.ContainsFunc(c.Pairs, func(p partition.Pair) bool { return p.ModeAMI == nil }) {
		return t
	}
	for mode := range 2 {
		ami := func(p partition.Pair) table.Value { return table.Number(p.ModeAMI[mode]) }
		t.Columns = append(t.Columns, table.ColumnOf(fmt.Sprint("AMI in mode ", mode+1), c.Pairs, ami))
	}
	return t
}

// MatrixTable puts the names of the rows in a first column, headed by corner.
func MatrixTable(corner string, rows, columns []string, cell func(row, column int) table.Value) table.Table {
	t := table.Table{Rows: len(rows), Columns: []table.Column{{Name: corner, Cell: func(r int) table.Value {
		return table.Text(rows[r])
	}}}}
	for k, name := range columns {
		t.Columns = append(t.Columns, table.Column{Name: name, Cell: func(r int) table.Value { return cell(r, k) }})
	}
	return t
}

// NumberedBlocks returns a partition whose labels count from 0, or are negative for no block, as the
// attribute that users see, which counts from 1.
func NumberedBlocks(labels []int32) *network.Attribute {
	return network.NewAttribute("block", len(labels), func(i int) table.Value {
		if labels[i] < 0 {
			return table.Value{}
		}
		return table.Integer(labels[i] + 1)
	})
}
