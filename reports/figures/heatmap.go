package figures

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"blockfit/analysis"
	"blockfit/reports/figures/canvas"
	"blockfit/reports/internal/seq"
)

// A HeatMap draws a matrix as colours, in the [ScaleWords] of the palette. A small matrix also has its values written in it.
type HeatMap struct {
	Title                   string
	Rows, Columns           []string
	RowLabel, ColumnLabel   string
	Value                   func(row, column int) float64
	Scale                   Scale                        // fitted to the values if zero
	Legend                  string                       // what the colour means
	Hover                   func(row, column int) string // may be nil, or return ""
	Marked                  func(row, column int) bool   // puts a dot in the cell; may be nil
	MarkedAs                string                       // what a dot means
	RowLevels, ColumnLevels []Level                      // a hierarchy over the rows and the columns, the finest level first
}

// mostHovers bounds the cells that get a hover text, which takes a hundred bytes of SVG each.
const mostHovers = 3000

// mostPrinted is the most cells whose values a reader would read.
const mostPrinted = 15 * 15

// wantedWidth is the width at which each column has so much room.
func (h HeatMap) wantedWidth(perColumn float64) float64 {
	labels := min(widest(h.Rows, smallFont), longLabel) + titleRoom(h.RowLabel)
	return 2*margin + gap + labels + levelBand*float64(len(h.RowLevels)) + perColumn*float64(len(h.Columns))
}

// leastWidth leaves room to name every column, unless no page has that.
func (h HeatMap) leastWidth() float64 {
	named := h.wantedWidth(0.95 * leastFont)
	if len(h.Rows) > 0 {
		named -= min(widest(h.Rows, smallFont), longLabel) - min(longAmong(seq.Map(h.Rows, smallFont.Measure)), longLabel)
	}
	if named <= Page {
		return max(280, named)
	}
	return Page / 2
}

func (h HeatMap) draw(s sheet) []*canvas.Canvas {
	perColumn := 13.0
	if len(h.Rows)*len(h.Columns) <= mostPrinted {
		perColumn = 34
	}
	c := s.newPanel(h.Title, s.widthOr(min(Page, max(Page/2, h.wantedWidth(perColumn)))))
	if h.Scale == (Scale{}) {
		h.Scale = h.fittedScale()
	}
	h.Scale.grey = s.Palette.grey
	bands := levelBand * float64(len(h.RowLevels)) // to the right
	tallest := min(Page, s.tallest()-200)
	font := labelFont
	across, down := (c.Width-h.wantedWidth(0))/float64(max(len(h.Columns), 1)), tallest/float64(max(len(h.Rows), 1))
	font.Size = max(leastFont, min(11, across, down))
	spare := c.Width - 55 - 0.95*leastFont*float64(len(h.Columns)) // if every column is named
	left := margin + titleRoom(h.RowLabel) + min(widest(h.Rows, font), longLabel, max(0.3*c.Width, spare)) + gap
	if h.ColumnLevels != nil {
		left = max(left, margin+smallFont.Measure(h.ColumnLevels[0].Name)+gap)
		c.Height += levelBand * float64(len(h.ColumnLevels))
	}
	cells := canvas.Cells{Width: min(38, (c.Width-margin-left-bands)/float64(max(len(h.Columns), 1))), Columns: len(h.Columns)}
	cells.Height = min(cells.Width, max(down, 2), max(16, 400/float64(len(h.Rows))))
	origin := canvas.Pt(left, c.Height)
	for r := range h.Rows {
		for col := range h.Columns {
			cells.Colors = append(cells.Colors, h.Scale.color(h.Value(r, col)))
		}
	}
	c.Cells(origin, cells)
	h.drawLevels(c, origin, cells)
	dotted := h.annotate(c, origin, cells)
	rows, columns := evenSpans(h.Rows, origin.Y, cells.Height), evenSpans(h.Columns, origin.X, cells.Width)
	remarks := addMatrixLabels(c, rows, columns, h.RowLabel, h.ColumnLabel, font)
	if h.Scale.grey && h.Scale.diverging {
		remarks = append(remarks, Key{Label: "A dash marks a value below " + strconv.Itoa(analysis.OneIf(h.Scale.log)) + "."})
	}
	if dotted {
		remarks = append(remarks, Key{Label: "A dot marks " + h.MarkedAs + "."})
	}
	s.finish(c, legend{h.Legend, remarks, h.Scale, left})
	return []*canvas.Canvas{c}
}

func (h HeatMap) fittedScale() Scale {
	var e extent
	e.add(0)
	for r := range h.Rows {
		for c := range h.Columns {
			e.add(h.Value(r, c))
		}
	}
	if e.low < 0 {
		return Diverging(max(-e.low, e.high))
	}
	return Sequential(0, cmp.Or(e.high, 1))
}

// printedSize returns the size of font at which every value fits its cell, or 0 if none is legible or the values are too many.
func (h HeatMap) printedSize(cells canvas.Cells) float64 {
	size := min(11, cells.Height-3)
	for k := 0; k < len(cells.Colors) && k < mostPrinted; k++ {
		size = min(size, (cells.Width-5)/canvas.Font{Size: 1}.Measure(shortNumber(h.Value(k/cells.Columns, k%cells.Columns))))
	}
	if size < leastFont || len(cells.Colors) > mostPrinted {
		return 0
	}
	return size
}

// annotate adds the printed values or else the dots, the signs that a grey scale needs, and the hover texts. It reports whether
// it drew a dot.
func (h HeatMap) annotate(c *canvas.Canvas, origin canvas.Point, cells canvas.Cells) (dotted bool) {
	type hover struct {
		area canvas.Path
		text string
	}
	var hovers []hover
	dots, strokes, size := map[canvas.Color]canvas.Path{}, map[canvas.Color]canvas.Path{}, h.printedSize(cells)
	for k, color := range cells.Colors {
		row, column := k/cells.Columns, k%cells.Columns
		corner := origin.Add(canvas.Pt(float64(column)*cells.Width, float64(row)*cells.Height))
		centre := corner.Add(canvas.Pt(cells.Width/2, cells.Height/2))
		value, ink := h.Value(row, column), paint{Color: color}.ink()
		marked := size == 0 && h.Marked != nil && h.Marked(row, column)
		switch {
		case size > 0:
			c.Text(centre, shortNumber(value), canvas.Font{Size: size, Color: ink, Anchor: canvas.Middle})
		case marked:
			dots[ink], dotted = append(dots[ink], canvas.Circle(centre, min(1.6, 0.13*cells.Width))...), true
		}
		if dash := canvas.Pt(0.22*cells.Width, 0); h.Scale.grey && h.Scale.below(value) {
			under := centre.Add(canvas.Pt(0, 0.3*cells.Height*float64(analysis.OneIf(size > 0 || marked))))
			strokes[ink] = append(strokes[ink], canvas.Line(under.Sub(dash), under.Add(dash))...)
		} else if h.Scale.grey && math.IsNaN(value) {
			strokes[Faint] = append(strokes[Faint], canvas.Line(corner, corner.Add(canvas.Pt(cells.Width, cells.Height)))...)
		}
		if h.Hover != nil && len(hovers) <= mostHovers {
			if text := h.Hover(row, column); text != "" {
				hovers = append(hovers, hover{canvas.Rectangle(corner.X, corner.Y, cells.Width, cells.Height), text})
			}
		}
	}
	for _, color := range []canvas.Color{Ink, canvas.Paper, Faint} {
		c.Draw(strokes[color], canvas.Style{Stroke: color, Width: 0.7})
		c.Draw(dots[color], canvas.Style{Fill: color.Opacity(0.7)})
	}
	if len(hovers) <= mostHovers {
		for _, h := range hovers {
			c.Draw(h.area, canvas.Style{Hover: h.text})
		}
	}
	return dotted
}

// shortNumber spells a value in the few characters that fit a cell.
func shortNumber(x float64) string {
	places := 2
	switch size := math.Abs(x); {
	case !finite(x):
		return ""
	case x == math.Round(x), size >= 100:
		places = 0
	case size >= 10:
		places = 1
	case size < 0.0005:
		return strings.Replace(strconv.FormatFloat(x, 'e', 0, 64), "e-0", "e-", 1)
	case size < 0.01:
		places = 3
	}
	return strings.Replace(strconv.FormatFloat(x, 'f', places, 64), "-", "−", 1)
}
