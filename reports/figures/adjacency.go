package figures

import (
	"math"
	"slices"

	"blockfit/analysis"
	"blockfit/analysis/network"
	"blockfit/reports/figures/canvas"
)

// An Adjacency draws a network's matrix with the nodes ordered by block, and by falling degree within a
// block. Past [MostBins] nodes, a cell stands for several and shows their density. With two modes, the rows are
// the first and the columns the second. A cell of which no pair was observed is pale grey.
type Adjacency struct {
	Title   string
	Network *network.Network
	Blocks  []int32 // of each node; a node in a negative block is left out
	Labels  []string
	// ColumnBlocks, if not nil, stands for Blocks along the columns, so that a node can have only a row or only a column.
	ColumnBlocks          []int32
	RowLabel, ColumnLabel string
}

// MostBins is the most cells along a side of an [Adjacency].
const MostBins = 280

func (a Adjacency) draw(s sheet) []*canvas.Canvas {
	width := 620.0
	if len(a.Labels) > 30 || widest(a.Labels, smallFont) > shortLabel {
		width = Page
	}
	c := s.newPanel(a.Title, s.widthOr(width))
	down := a.order(a.Blocks, 0)
	across := down
	if !a.square() {
		across = a.columnOrder()
	}
	if down.nodes == 0 || across.nodes == 0 {
		return []*canvas.Canvas{c}
	}
	font := labelFont
	font.Size = min(11, max(leastFont, 0.6*c.Width/float64(len(a.Labels))))
	origin := canvas.Pt(margin+titleRoom(a.RowLabel)+min(widest(a.Labels, font), 0.3*c.Width)+gap, c.Height)
	side := c.Width - margin - origin.X
	means := a.binned(down, across)
	scale, color := densityScale(means, s.Palette)
	cells := canvas.Cells{
		Width: side / float64(across.bins), Height: side / float64(down.bins),
		Columns: across.bins, Colors: make([]canvas.Color, len(means)),
	}
	for k, mean := range means {
		if mean > 0 {
			cells.Colors[k] = color(mean)
		} else if math.IsNaN(mean) {
			cells.Colors[k] = unobservedGrey
		}
	}
	c.Cells(origin, cells)

	var rows, columns []labelSpan
	var borders canvas.Path
	for r, label := range a.Labels {
		left, right := across.span(r, side)
		top, bottom := down.span(r, side)
		if bottom > top || a.square() {
			rows = append(rows, labelSpan{label, origin.Y + top, origin.Y + bottom})
		}
		if right > left || a.square() {
			columns = append(columns, labelSpan{label, origin.X + left, origin.X + right})
		}
		if right-left >= 2 { // closer borders would hide the cells
			borders = append(borders, canvas.Line(origin.Add(canvas.Pt(right, 0)), origin.Add(canvas.Pt(right, side)))...)
		}
		if bottom-top >= 2 {
			borders = append(borders, canvas.Line(origin.Add(canvas.Pt(0, bottom)), origin.Add(canvas.Pt(side, bottom)))...)
		}
	}
	c.Draw(borders, canvas.Style{Stroke: Muted.Opacity(0.45), Width: 0.5})
	remarks := addMatrixLabels(c, rows, columns, a.RowLabel, a.ColumnLabel, font)
	if scale.high > scale.low {
		addColorBar(c, origin.X, a.legend(max(down.nodes, across.nodes) > MostBins), scale, color)
	}
	s.finish(c, legend{keys: remarks})
	return []*canvas.Canvas{c}
}

var unobservedGrey = Faint.Mix(canvas.Paper, 0.25)

// square reports whether the rows and the columns are the same nodes.
func (a Adjacency) square() bool { return !a.Network.TwoMode() && a.ColumnBlocks == nil }

func (a Adjacency) legend(binned bool) string {
	switch {
	case !binned:
		return "weight"
	case a.Network.Weighted():
		return "mean weight of a pair of nodes"
	}
	return "share of pairs of nodes that are tied"
}

// A nodeOrder is the nodes along one side of the matrix.
type nodeOrder struct {
	nodes, bins int
	rank        []int32 // each node's position, or -1
	starts      []int   // the position at which each block starts
}

// span returns where a block starts and ends, on a side of that length.
func (o nodeOrder) span(block int, side float64) (from, to float64) {
	return side * float64(o.starts[block]) / float64(o.nodes), side * float64(o.starts[block+1]) / float64(o.nodes)
}

// binOfNodes returns each node's bin, or -1.
func (o nodeOrder) binOfNodes() []int16 {
	bin := slices.Repeat([]int16{-1}, len(o.rank))
	for i, position := range o.rank {
		if position >= 0 {
			bin[i] = int16(int64(position) * int64(o.bins) / int64(o.nodes))
		}
	}
	return bin
}

// order lines up the nodes of one mode.
func (a Adjacency) order(blocks []int32, mode int) nodeOrder {
	degrees, dyads := a.Network.Degrees(), a.Network.Dyads()
	starts := make([]int, len(a.Labels)+1)
	byDegree := make([]uint64, 0, len(degrees))
	for i, block := range blocks {
		if block >= 0 && dyads.ModeOf(int32(i)) == mode {
			starts[block+1]++
			byDegree = append(byDegree, uint64(math.MaxInt32-degrees[i])<<32|uint64(i))
		}
	}
	slices.Sort(byDegree)
	for r := range a.Labels {
		starts[r+1] += starts[r]
	}
	rank, next := slices.Repeat([]int32{-1}, len(degrees)), slices.Clone(starts)
	for _, key := range byDegree {
		i := uint32(key)
		rank[i] = int32(next[blocks[i]])
		next[blocks[i]]++
	}
	return nodeOrder{len(byDegree), min(len(byDegree), MostBins), rank, starts}
}

func (a Adjacency) columnOrder() nodeOrder {
	blocks := a.Blocks
	if a.ColumnBlocks != nil {
		blocks = a.ColumnBlocks
	}
	return a.order(blocks, analysis.OneIf(a.Network.TwoMode()))
}

// binned returns the mean weight of an observed pair of nodes in each cell, row by row. It is NaN where none was observed.
func (a Adjacency) binned(down, across nodeOrder) []float64 {
	g := binGrid{down.binOfNodes(), across.binOfNodes(), down.bins, across.bins}
	totals := make([]float64, g.rows*g.columns)
	add := func(from, to int32, weight float64) {
		if r, c := int(g.row[from]), int(g.column[to]); r >= 0 && c >= 0 {
			totals[r*g.columns+c] += weight
		}
	}
	for edge := range a.Network.Edges() {
		add(edge.Source, edge.Target, edge.Weight)
		if !a.Network.Directed() {
			add(edge.Target, edge.Source, edge.Weight)
		}
	}
	dyads := a.Network.Dyads()
	observed := g.count(dyads)
	possible := observed
	if dyads.HasMissing() {
		possible = g.count(dyads.Possible())
	}
	for k := range totals {
		totals[k] /= float64(max(observed[k], 1))
		if observed[k] == 0 && possible[k] > 0 {
			totals[k] = math.NaN()
		}
	}
	return totals
}

// A binGrid is the cells of the matrix, with each node's row and column of them, or -1.
type binGrid struct {
	row, column   []int16
	rows, columns int
}

// count returns the number of dyads in each cell. Nodes that share their row and their column are counted as a group, and since
// both sides follow one order, there are few groups.
func (g binGrid) count(dyads *network.Dyads) []int {
	type place struct{ row, column int16 }
	var places []place
	numbers, group := map[place]int32{}, make([]int32, len(g.row))
	for i := range group {
		at := place{g.row[i], g.column[i]}
		if _, seen := numbers[at]; !seen {
			numbers[at] = int32(len(places))
			places = append(places, at)
		}
		group[i] = numbers[at]
	}
	between := dyads.CountBetween(group, len(places))
	pairs := network.GroupPairs{Groups: len(places), Ordered: dyads.Ordered()}
	counts := make([]int, g.rows*g.columns)
	add := func(from, to place, count int) {
		if from.row >= 0 && to.column >= 0 {
			counts[int(from.row)*g.columns+int(to.column)] += count
		}
	}
	for r, s := range pairs.All() {
		add(places[r], places[s], between[pairs.Index(r, s)])
		if !dyads.Ordered() {
			add(places[s], places[r], between[pairs.Index(r, s)])
		}
	}
	return counts
}

// densityScale is logarithmic, since densities and weights span orders of magnitude.
func densityScale(means []float64, palette Palette) (axisScale, func(float64) canvas.Color) {
	const steps = 16
	var e extent
	blank := 0.0
	for _, mean := range means {
		e.add(math.Log10(mean))
		if mean == 0 {
			blank++
		}
	}
	// The emptier the matrix, the darker its lightest colour, so that isolated cells show against the white.
	stops, lightest := blues, 0.3*blank/float64(len(means))
	if palette.grey { // and darker than a cell that was not observed
		stops, lightest = greys, 0.45
	}
	return axisScale{Axis: Axis{Log: true}, low: e.low, high: e.high}, func(mean float64) canvas.Color {
		if e.length() == 0 {
			return ramp(stops, 0.9)
		}
		return ramp(stops, lightest+(1-lightest)*math.Round(steps*(math.Log10(mean)-e.low)/e.length())/steps)
	}
}
