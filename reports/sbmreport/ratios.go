package sbmreport

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"blockfit/analysis/network"
	"blockfit/analysis/partition"
	"blockfit/analysis/sbm"
	"blockfit/reports"
	"blockfit/reports/document"
	"blockfit/reports/figures"
	"blockfit/reports/internal/seq"
)

// drawnBlocks is the most blocks that a side of a matrix can name legibly.
const drawnBlocks = 108

// A view is the blocks of one level, as the rows and the columns of a matrix.
type view struct {
	fit           *sbm.Result
	level         int
	labels        []int32
	blocks        int
	holders       [][]int32 // for each level above, the block there that holds each block
	rows, columns []int     // in the order of the hierarchy
	cut           bool      // whether only the largest blocks are among them
}

// finestView returns the finest level whose blocks can all be drawn or, failing that, the largest blocks of the coarsest.
func finestView(net *network.Network, r *sbm.Result, look reports.Look) view {
	v := viewAt(net, r, 1, look)
	for v.cut && v.level < r.Levels() {
		v = viewAt(net, r, v.level+1, look)
	}
	return v
}

func viewAt(net *network.Network, r *sbm.Result, level int, look reports.Look) view {
	v := view{fit: r, level: level, labels: r.LabelsAt(level)}
	v.blocks = int(slices.Max(v.labels)) + 1
	own := r.HoldersAt(level)
	for above := level + 1; above <= r.Levels(); above++ {
		holders := make([]int32, v.blocks)
		for finest, holder := range r.HoldersAt(above) {
			holders[own[finest]] = holder
		}
		v.holders = append(v.holders, holders)
	}
	var sides [2][]int
	for block, members := range partition.Members(v.labels) {
		if mode := net.Dyads().ModeOf(members[0]); len(sides[mode]) < drawnBlocks {
			sides[mode] = append(sides[mode], block)
		} else {
			v.cut = true
		}
	}
	for mode, side := range sides {
		order := look.Arrange(len(side), func(k int) reports.Sortable { return reports.Sortable{Label: blockName(side[k])} })
		sides[mode] = seq.Map(order, func(k int) int { return side[k] })
	}
	for _, holders := range v.holders { // the coarsest level is sorted last, so it counts most
		for _, side := range sides {
			slices.SortStableFunc(side, func(a, b int) int { return cmp.Compare(holders[a], holders[b]) })
		}
	}
	v.rows, v.columns = sides[0], sides[0]
	if net.TwoMode() {
		v.columns = sides[1]
	}
	return v
}

func blockName(block int) string { return strconv.Itoa(block + 1) }

func (v view) levelsOver(blocks []int) (levels []figures.Level) {
	for k, holders := range v.holders {
		levels = append(levels, figures.Level{
			Name:   fmt.Sprint("level ", v.level+k+1),
			Groups: seq.Map(blocks, func(block int) string { return blockName(int(holders[block])) }),
		})
	}
	return levels
}

// heatMap draws a ratio for each pair of blocks, on a logarithmic scale that reaches at most 100 to either side.
func (v view) heatMap(legend string, ratio func(r, s int) float64, hover func(r, s int) string) figures.HeatMap {
	limit := 2.0
	for _, r := range v.rows {
		for _, s := range v.columns {
			if x := ratio(r, s); x > 0 {
				limit = max(limit, x, 1/x)
			}
		}
	}
	if limit > 30 { // so that the ticks, which are then a hundredfold apart, reach the ends
		limit = 100
	}
	axis := "block"
	if v.fit.Levels() > 1 {
		axis = fmt.Sprint("block at level ", v.level)
	}
	figure := figures.HeatMap{
		Rows: seq.Map(v.rows, blockName), Columns: seq.Map(v.columns, blockName), RowLabel: axis, ColumnLabel: axis,
		RowLevels: v.levelsOver(v.rows), ColumnLevels: v.levelsOver(v.columns),
		Legend: legend, Scale: figures.Ratios(limit),
		Value: func(row, column int) float64 { return ratio(v.rows[row], v.columns[column]) },
		Hover: func(row, column int) string {
			r, s := v.rows[row], v.columns[column]
			if math.IsNaN(ratio(r, s)) {
				return ""
			}
			return fmt.Sprintf("%s to %s: %s", blockName(r), blockName(s), hover(r, s))
		},
	}
	if v.fit.Modes != nil {
		figure.RowLabel, figure.ColumnLabel = axis+", mode 1", axis+", mode 2"
	}
	return figure
}

// edgeCounts returns the edges from each block to each other, and those that would be expected if blocks differed only in how
// many edges they have: the pair's dyads times b_r b_s / b, where b_r is the rate of edges from block r to any node, b_s that
// from any node to block s, and b the overall rate. Without direction, half of each count lies on either side of the diagonal.
func (v view) edgeCounts(net *network.Network) (observed [][]float64, expected func(r, s int) float64) {
	observed = partition.Weights(net, v.labels, v.blocks)
	counts := net.Dyads().CountBetween(v.labels, v.blocks)
	pairs := network.GroupPairs{Groups: v.blocks, Ordered: net.Directed()}
	dyads := func(r, s int) float64 { return float64(counts[pairs.Index(r, s)]) / cells(net, r, s) }
	sent, received := make([]float64, v.blocks), make([]float64, v.blocks)
	from, to := make([]float64, v.blocks), make([]float64, v.blocks)
	for r, row := range observed {
		for s, edges := range row {
			sent[r] += edges
			received[s] += edges
			from[r] += dyads(r, s)
			to[s] += dyads(r, s)
		}
	}
	overall := floats.Sum(sent) / floats.Sum(from)
	return observed, func(r, s int) float64 { return dyads(r, s) * (sent[r] / from[r]) * (received[s] / to[s]) / overall }
}

// cells returns how many cells of the matrix share the edges between two blocks.
func cells(net *network.Network, r, s int) float64 {
	if net.Directed() || r == s {
		return 1
	}
	return 2
}

// ratioFigures draws the hierarchy, with the edges between its blocks and any weights as ratios to what is expected.
func ratioFigures(section *document.Section, net *network.Network, fit *sbm.Result, look reports.Look) {
	v, counted, words := finestView(net, fit, look), net, look.Palette.Words()
	if !fit.Counts {
		counted = net.Unweighted()
	}
	observed, expected := v.edgeCounts(counted)
	edges := v.heatMap("edges, observed over expected", func(r, s int) float64 {
		if observed[r][s] == 0 {
			return math.NaN()
		}
		return observed[r][s] / expected(r, s)
	}, func(r, s int) string {
		whole := cells(net, r, s)
		return document.Count(int(whole*observed[r][s]), "edge") + ", " + document.Number(whole*expected(r, s)) + " expected"
	})
	look.Figure(section, "rates", "The edges from the row’s block to the column’s, over those expected if the blocks "+
		"differed only in how many edges they have. On a logarithmic scale, "+words.Above+" is more and "+words.Below+" fewer; "+
		"a pair with no edge is "+words.Missing+"."+v.extent(), edges)
	if !weightsMatter(fit) {
		return
	}
	typical := sbm.TypicalWeights(net, v.labels)
	overall := sbm.TypicalWeights(net, make([]int32, net.NodeCount()))[0][0]
	weights := v.heatMap("typical weight, over that of all edges",
		func(r, s int) float64 { return float64(typical[r][s] / overall) },
		func(r, s int) string { return "typical weight " + document.Number(typical[r][s]) })
	look.Figure(section, "weights", fmt.Sprintf("The typical weight of an edge from the row’s block to the column’s, "+
		"over that of all edges, which is %s. Both are geometric means. A pair with no edge is %s.",
		document.Number(overall), words.Missing), weights)
}

// extent says which blocks and levels a figure has.
func (v view) extent() (text string) {
	if v.holders != nil {
		text += " Each bar spans the blocks that a higher level joins. Levels arise even among blocks that are linked at " +
			"random, so read one as structure only where the colours show it."
	}
	if v.level > 1 {
		text += fmt.Sprintf(" The figure starts at level %d, since the levels below have too many blocks to draw.", v.level)
	}
	if v.cut {
		text += fmt.Sprintf(" Of the %s, only the largest are shown.", document.Count(v.blocks, "block"))
	}
	return text
}
