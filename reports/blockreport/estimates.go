package blockreport

import (
	"cmp"
	"math"
	"slices"

	"blockfit/analysis/blockmodel"
	"blockfit/analysis/table"
	"blockfit/reports/document"
	"blockfit/reports/figures"
	"blockfit/reports/internal/seq"
	"blockfit/reports/prose"
)

// ML and the lasso look the same in every chart.
var (
	mlPoints    = figures.Series{Name: "maximum likelihood", Mark: figures.Points, Color: figures.Ink, Hollow: true}
	lassoPoints = figures.Series{Name: "adaptive lasso", Mark: figures.Points, Color: figures.Category(3)}
)

// pairMap draws a value for each pair of blocks.
func (k *knownBlocks) pairMap(title, legend string, phi []blockmodel.Phi, value func(*blockmodel.Phi) float64) figures.HeatMap {
	rows, columns := k.rowsAndColumns()
	at := func(row, column int) blockPair { return k.pair(rows.blocks[row], columns.blocks[column]) }
	marksEmpty := 2*k.EmptyPairs <= len(k.pairs) // dots on most cells would hide the colours
	markedAs := map[bool]string{true: "a pair with no " + k.tie(), false: "a pair with any " + k.tie()}[marksEmpty]
	return figures.HeatMap{
		Title: title, Legend: legend, MarkedAs: markedAs,
		Rows: k.labels(rows.blocks), RowLabel: rows.title(), Columns: k.labels(columns.blocks), ColumnLabel: columns.title(),
		Value:  func(row, column int) float64 { return value(&phi[at(row, column).cell]) },
		Marked: func(row, column int) bool { return (at(row, column).ml.Edges == 0) == marksEmpty },
		Hover: func(row, column int) string {
			p := at(row, column)
			if len(rows.blocks)*len(columns.blocks) <= 44*44 || phi[p.cell].Joined() {
				return k.phiHover(p, &phi[p.cell])
			}
			return ""
		},
	}
}

func (k *knownBlocks) interactions(s *document.Section) {
	// The lasso can put the whole negative sum of a row on one nearly empty pair, and ML's value for an
	// empty pair is a convention. Either would make all other cells pale, so neither sets the scale.
	limit, lowest := 0.0, 0.0
	for _, p := range k.pairs {
		lasso := p.lasso.Estimate
		if p.lasso.Diverges {
			lasso = 0
		}
		lowest = min(lowest, p.ml.Estimate, lasso)
		if p.ml.Edges > 0 {
			limit = max(limit, math.Abs(p.ml.Estimate), lasso)
		}
	}
	estimate := func(phi *blockmodel.Phi) float64 {
		if phi.Diverges {
			return math.NaN()
		}
		return phi.Estimate
	}
	ml, lasso := k.pairMap("Maximum likelihood", "φ", k.ML.Phi, estimate), k.pairMap("Adaptive lasso", "φ", k.Lasso.Phi, estimate)
	ml.Scale, lasso.Scale = figures.Diverging(cmp.Or(limit, 1)), figures.Diverging(cmp.Or(limit, 1))
	relative := "Each row sums to zero, so a colour is relative to its row."
	if k.Ordered() {
		relative = "Each row and each column sums to zero, so a colour is relative to both."
	}
	words := k.look.Palette.Words()
	caption := "The interactions φ, on one scale: " + words.Above + " is positive, " + words.Below + " is negative and white " +
		"is exactly zero. " + relative + " The lasso’s zeros and negative cells are no evidence of indifference or avoidance."
	if k.Lasso.Diverges {
		caption += " A lasso estimate that grows without limit is " + words.Missing + "."
	}
	if lowest < -limit {
		caption += " The darkest negative shade also stands for lower values, down to " + prose.Roughly(lowest) + "."
	}
	k.look.Figure(s, "phi", caption, figures.Grid(2, ml, lasso))
	if k.Plain() {
		k.plainRates(s)
	}
	k.everyPair(s)
}

// everyPair lets a reader look up the partners of any block.
func (k *knownBlocks) everyPair(s *document.Section) {
	pairs := k.strongest(func(blockPair) bool { return true })
	t := k.evidenceTable(pairs)
	if k.Tested() {
		t.Columns = slices.Insert(t.Columns, 1, table.ColumnOf("Finding", pairs, func(p blockPair) table.Value {
			return table.Boolean(p.finding())
		}))
	}
	place := make([]int, len(k.list))
	for at, r := range k.order {
		place[r] = at
	}
	blocks := document.RowBlocks{Names: k.labels(k.order)}
	blocks.OfRows = seq.Map(pairs, func(p blockPair) []int { return []int{place[p.r], place[p.s]} })
	s.Lookup(prose.Sentences("Every pair of blocks, the strongest first.", k.evidenceKey(pairs)), t, blocks)
}

// members lists the fitted nodes of each block.
func (k *knownBlocks) members(s *document.Section) {
	rows, columns := k.rowsAndColumns()
	places := k.discsOfNodes(rows)
	for i, asReceiver := range k.discsOfNodes(columns) {
		places[i] = max(places[i], asReceiver)
	}
	k.look.Members(s, k.net, places, k.labels(k.order))
}

// plainRates shows each pair's share of tied dyads, b_rs. In the plain blockmodel these are the ML estimates.
func (k *knownBlocks) plainRates(s *document.Section) {
	rates := k.pairMap("", "probability of a tie", k.ML.Phi, (*blockmodel.Phi).Rate)
	rows, columns := k.rowsAndColumns()
	rates.Hover = func(row, column int) string {
		return k.pair(rows.blocks[row], columns.blocks[column]).name + ": " + document.Number(rates.Value(row, column))
	}
	k.look.Figure(s, "rates", "The plain blockmodel’s ML estimates: the share of each pair’s dyads that are tied.", rates)
	pairs := slices.Clone(k.pairs)
	slices.SortStableFunc(pairs, func(a, b blockPair) int { return cmp.Compare(b.ml.Rate(), a.ml.Rate()) })
	headings := []string{"Pair", "Probability", "Ties", "Dyads"}
	s.Table("The probabilities, the largest first.", table.Of(pairs, headings, func(p blockPair) []table.Value {
		return []table.Value{
			table.Text(p.name), table.Number(p.ml.Rate()), table.Integer(int64(p.ml.Edges)), table.Integer(p.ml.Dyads),
		}
	}))
}

func (k *knownBlocks) adjacency(s *document.Section) {
	rows, columns := k.rowsAndColumns()
	matrix := figures.Adjacency{Network: k.net, Blocks: k.discsOfNodes(rows), Labels: k.labels(k.order)}
	caption := "The observed " + k.tie() + "s among the fitted nodes, which are ordered by block and then by falling degree."
	matrix.RowLabel, matrix.ColumnLabel = rows.title(), columns.title()
	if k.Ordered() {
		matrix.ColumnBlocks = k.discsOfNodes(columns)
	} else {
		matrix.Network = k.net.Undirected()
	}
	if k.directed() {
		caption += " Arcs run from rows to columns."
	}
	if k.Nodes > figures.MostBins {
		caption += " A cell pools neighbouring nodes."
	}
	if k.Unobserved > 0 {
		caption += " A cell of which no pair was observed is pale grey."
	}
	if !k.counts() {
		matrix.Network = matrix.Network.Unweighted()
	}
	k.look.Figure(s, "adjacency", caption, matrix)
}
