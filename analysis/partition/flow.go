package partition

import (
	"slices"

	"blockfit/analysis/network"
)

// Flow counts the nodes that pass from each block of one partition to each block of the next. A node that one of them does not
// place has the label [network.Missing] there, and one that neither places is not counted.
func Flow(from, to Named) []Cell {
	// Cross takes no missing label, so every label goes up by one.
	var before, after []int32
	for i, label := range Align(to.Labels, to.IDs, from.IDs) {
		if label >= 0 || from.Labels[i] >= 0 {
			before, after = append(before, from.Labels[i]+1), append(after, label+1)
		}
	}
	for j, i := range network.MatchIDs(to.IDs, from.IDs) {
		if i < 0 && to.Labels[j] >= 0 {
			before, after = append(before, 0), append(after, to.Labels[j]+1)
		}
	}
	cells := Cross(before, after).Cells
	for k := range cells {
		cells[k].Row--
		cells[k].Column--
	}
	return cells
}

// Lineages numbers the blocks of a series, so that a block has the number of the one that it continues: its match in the
// partition before, if they share more than half of the nodes that the smaller has in both. An empty block has the number -1.
func Lineages(series []Named) [][]int {
	lineages, begun := make([][]int, len(series)), 0
	for k, p := range series {
		lineages[k] = slices.Repeat([]int{-1}, len(p.Blocks))
		if k > 0 {
			overlap := Cross(Align(series[k-1].Labels, series[k-1].IDs, p.IDs), p.Labels)
			for _, cell := range overlap.Match() {
				if 2*cell.Nodes > min(overlap.RowSizes[cell.Row], overlap.ColumnSizes[cell.Column]) {
					lineages[k][cell.Column] = lineages[k-1][cell.Row]
				}
			}
		}
		for _, label := range Order(p.Labels) {
			if lineages[k][label] < 0 {
				lineages[k][label] = begun
				begun++
			}
		}
	}
	return lineages
}
