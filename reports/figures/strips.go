package figures

import (
	"strconv"

	"gonum.org/v1/gonum/floats"

	"blockfit/reports/figures/canvas"
)

// Strips draws the same nodes in one or more rows. In a row, each node is a thin column that is divided among blocks by its
// share in each. Where the nodes are many, a column is the mean of several.
type Strips struct {
	Rows   []string // a label for each, which may be empty
	Label  string   // what the shares of a single row are; it titles an axis from 0 to 1
	Nodes  int
	Blocks int
	// Shares visits the blocks of a node in a row. Their shares add up to 1.
	Shares func(row, node int, visit func(block int, share float64))
	Height float64 // of a row
}

// draw writes a block's number, counted from 1, wherever it leads a stretch that is wide enough.
func (s Strips) draw(on sheet) []*canvas.Canvas {
	const mostColumns, between = 300, 6
	c := on.newPanel("", on.widthOr(Page))
	left := margin + widest(s.Rows, labelFont) + gap
	if s.Label != "" {
		left += writeUpright(c, s.Label, c.Height+s.Height/2, s.Height) + smallFont.Measure("0.5")
		for _, t := range []tick{{0, "0"}, {0.5, "0.5"}, {1, "1"}} {
			c.Text(canvas.Pt(left-gap, c.Height+(1-t.value)*s.Height), t.label, smallFont.Aligned(canvas.End))
		}
	}
	columns := min(s.Nodes, mostColumns)
	for row, label := range s.Rows {
		c.Text(canvas.Pt(left-gap, c.Height+s.Height/2), label, labelFont.Aligned(canvas.End))
		drawn := strip{left: left, top: c.Height, step: (c.Width - margin - left) / float64(columns), height: s.Height}
		for column := range columns {
			drawn.shares = append(drawn.shares, s.meanShares(row, column*s.Nodes/columns, (column+1)*s.Nodes/columns))
		}
		drawn.palette = on.Palette
		drawn.paint(c)
		drawn.number(c)
		c.Height += s.Height + between
	}
	addXTitle(c, "nodes", left, c.Width-margin)
	c.Height += margin
	return []*canvas.Canvas{c}
}

func (s Strips) meanShares(row, first, end int) []float64 {
	shares := make([]float64, s.Blocks)
	for node := first; node < end; node++ {
		s.Shares(row, node, func(block int, share float64) { shares[block] += share / float64(end-first) })
	}
	return shares
}

// A strip is one row of columns.
type strip struct {
	left, top, step, height float64
	palette                 Palette
	shares                  [][]float64 // by column and block
}

// paint stacks each column from the bottom: its leading block, and then the others in order. Each block is one path, so that
// no seam shows between its columns.
func (s strip) paint(c *canvas.Canvas) {
	const leastVisible = 0.004
	paths := make([]canvas.Path, len(s.shares[0]))
	for column, shares := range s.shares {
		x, y := s.left+float64(column)*s.step, s.top+s.height
		stack := func(block int) {
			y -= shares[block] * s.height
			if shares[block] >= leastVisible {
				paths[block] = append(paths[block], canvas.Rectangle(x, y, s.step, shares[block]*s.height)...)
			}
		}
		leader := floats.MaxIdx(shares)
		stack(leader)
		for block := range shares {
			if block != leader {
				stack(block)
			}
		}
	}
	for block, path := range paths {
		if path != nil {
			c.Draw(path, canvas.Style{Fill: s.palette.category(block).Color, Hover: "block " + strconv.Itoa(block+1)})
		}
	}
}

// number labels the stretches of columns that have the same leading block.
func (s strip) number(c *canvas.Canvas) {
	for first, end := 0, 0; first < len(s.shares); first = end {
		block := floats.MaxIdx(s.shares[first])
		for end < len(s.shares) && floats.MaxIdx(s.shares[end]) == block {
			end++
		}
		font := canvas.Font{Size: 10.5, Color: s.palette.category(block).ink(), Anchor: canvas.Middle}
		if x := s.left + float64(first)*s.step; first > 0 { // neighbours may have one colour
			c.Draw(canvas.Line(canvas.Pt(x, s.top), canvas.Pt(x, s.top+s.height)), canvas.Style{Stroke: canvas.Paper, Width: 0.5})
		}
		if text := strconv.Itoa(block + 1); font.Measure(text)+2 < float64(end-first)*s.step {
			c.Text(canvas.Pt(s.left+float64(first+end)/2*s.step, s.top+s.height-11), text, font)
		}
	}
}
