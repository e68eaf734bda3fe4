package partitionreport

import (
	"cmp"
	"fmt"
	"slices"

	"blockfit/analysis/network"
	"blockfit/analysis/partition"
	"blockfit/analysis/table"
	"blockfit/reports"
	"blockfit/reports/document"
	"blockfit/reports/figures"
	"blockfit/reports/figures/canvas"
	"blockfit/reports/prose"
)

// mostFlowingBlocks is how many blocks of each network the flow draws apart.
const mostFlowingBlocks = 12

// flowPart describes and draws how the nodes pass between the blocks that were found in a series of networks.
func flowPart(s *document.Section, c *partition.Comparison, series []partition.Named, look reports.Look) {
	var moves string
	if steps := steps(c); len(steps) > 1 {
		byMismatch := func(a, b partition.Pair) int { return cmp.Compare(a.Mismatch, b.Mismatch) }
		least, most := slices.MinFunc(steps, byMismatch), slices.MaxFunc(steps, byMismatch)
		moves = fmt.Sprintf("From one network to the next, %s to %s of the nodes that are placed in both change block.",
			prose.Percent(least.Mismatch), prose.Percent(most.Mismatch))
		if most.Mismatch > least.Mismatch {
			moves += fmt.Sprintf(" The share is highest from %s to %s.", series[most.First].Name, series[most.Second].Name)
		}
	}
	s.Textf("%s", prose.Sentences(moves, "This describes the blocks, and is no test of change: "+
		"searches of networks that come from one unchanging model disagree too."))

	caption := "The flow of nodes between the blocks of each network and those of the next. A bar is a block, as high " +
		"as it has nodes, in the colour of the block that it continues. " +
		"A hollow bar holds nodes that have no edge or are absent, but are placed in the network before or after."
	if slices.ContainsFunc(c.Partitions, func(p partition.Summary) bool { return p.Blocks > mostFlowingBlocks }) {
		caption += fmt.Sprintf(" A pale grey bar pools the blocks beyond a network’s %d largest.", mostFlowingBlocks)
	}
	look.Figure(s, "flow", caption, flowFigure(series))
}

func flowFigure(series []partition.Named) figures.Flow {
	lineages := partition.Lineages(series)
	var colours colourPool
	stages, barOf := make([]figures.Stage, len(series)), make([]func(int32) int, len(series))
	for k, p := range series {
		sizes, bySize := partition.Sizes(p.Labels), partition.Order(p.Labels)
		drawn, pooled := bySize[:min(len(bySize), mostFlowingBlocks)], figures.Bar{Label: "smaller blocks", Color: figures.Faint}
		for _, label := range bySize[len(drawn):] {
			pooled.Nodes += sizes[label]
		}
		slices.SortFunc(drawn, func(r, s int32) int { return lineages[k][r] - lineages[k][s] })
		stages[k].Name = p.Name
		for _, label := range drawn {
			bar := figures.Bar{Label: p.Blocks[label], Nodes: sizes[label], Color: colours.of(lineages[k][label], k)}
			stages[k].Bars = append(stages[k].Bars, bar)
		}
		if pooled.Nodes > 0 {
			stages[k].Bars = append(stages[k].Bars, pooled)
		}
		placed := len(stages[k].Bars)
		barOf[k] = func(label int32) int {
			if label == network.Missing {
				return placed
			}
			if at := slices.Index(drawn, label); at >= 0 {
				return at
			}
			return len(drawn)
		}
	}
	// A stage's hollow bar must hold the nodes that leave it and those that arrive.
	leaving, arriving := make([]int, len(series)), make([]int, len(series))
	for k := 1; k < len(series); k++ {
		for _, cell := range partition.Flow(series[k-1], series[k]) {
			stages[k].Arrivals = addMove(stages[k].Arrivals, barOf[k-1](cell.Row), barOf[k](cell.Column), cell.Nodes)
			if cell.Row == network.Missing {
				leaving[k-1] += cell.Nodes
			} else if cell.Column == network.Missing {
				arriving[k] += cell.Nodes
			}
		}
	}
	for k := range stages {
		if absent := max(leaving[k], arriving[k]); absent > 0 {
			stages[k].Bars = append(stages[k].Bars, figures.Bar{Label: "not placed", Nodes: absent})
		}
	}
	return figures.Flow{Stages: stages}
}

// A colourPool lends each lineage a colour. When all are out, it takes back the one that has gone undrawn the longest.
type colourPool struct {
	owners   []int
	lastUsed [figures.DistinctColors]int // a stage, counted from 1
}

func (p *colourPool) of(lineage, stage int) canvas.Color {
	k := slices.Index(p.owners, lineage)
	if k < 0 {
		k = slices.Index(p.lastUsed[:], slices.Min(p.lastUsed[:]))
		if k == len(p.owners) {
			p.owners = append(p.owners, lineage)
		}
		p.owners[k] = lineage
	}
	p.lastUsed[k] = stage + 1
	return figures.Category(k)
}

func addMove(moves []figures.Move, from, to, nodes int) []figures.Move {
	at := slices.IndexFunc(moves, func(m figures.Move) bool { return m.From == from && m.To == to })
	if at < 0 {
		return append(moves, figures.Move{From: from, To: to, Nodes: nodes})
	}
	moves[at].Nodes += nodes
	return moves
}

// FlowTable counts the nodes that pass between the blocks of each partition and those of the next.
func FlowTable(series []partition.Named) table.Table {
	type row struct {
		from, to *partition.Named
		partition.Cell
	}
	var rows []row
	for k := 1; k < len(series); k++ {
		for _, cell := range partition.Flow(series[k-1], series[k]) {
			rows = append(rows, row{&series[k-1], &series[k], cell})
		}
	}
	block := func(p *partition.Named, label int32) table.Value {
		if label == network.Missing {
			return table.Value{}
		}
		return table.Text(p.Blocks[label])
	}
	return table.Table{Rows: len(rows), Columns: []table.Column{
		table.ColumnOf("from", rows, func(r row) table.Value { return table.Text(r.from.Name) }),
		table.ColumnOf("from_block", rows, func(r row) table.Value { return block(r.from, r.Row) }),
		table.ColumnOf("to", rows, func(r row) table.Value { return table.Text(r.to.Name) }),
		table.ColumnOf("to_block", rows, func(r row) table.Value { return block(r.to, r.Column) }),
		table.ColumnOf("nodes", rows, func(r row) table.Value { return table.Integer(r.Nodes) }),
	}}
}
