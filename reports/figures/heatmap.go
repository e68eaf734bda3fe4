package figures

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"blockfit/reports/figures/canvas"
)

// A HeatMap draws a matrix as colours, with grey for NaN.
type HeatMap struct {
	Title                   string
	Rows, Columns           []string
	RowLabel, ColumnLabel   string
	Value                   func(row, column int) float64
	Scale                   Scale                        // fitted to the values if zero
	Legend                  string                       // what the colour means
	Print                   bool                         // writes the values in cells that are large enough
	Hover                   func(row, column int) string // may be nil, or return ""
	Marked                  func(row, column int) bool   // puts a dot in the cell; may be nil
	Width                   float64                      // if 0, from half a page to a whole one, as the columns need
	RowLevels, ColumnLevels []Level                      // a hierarchy over the rows and the columns, the finest level first
}

// mostHovers bounds the cells that get a hover text, which takes a hundred bytes of SVG each.
const mostHovers = 3000

// HeatMaps draws maps with the same rows and columns, two abreast if they fit.
func HeatMaps(maps ...HeatMap) *canvas.Canvas {
	const leastCell = 8.4
	labels := widest(maps[0].Rows, smallFont)
	columns, width := 1, 0.0
	if labels <= shortLabel && labels+2*margin+gap+leastCell*float64(len(maps[0].Columns)) <= Page/2 {
		columns, width = 2, Page/2
	}
	panels := make([]*canvas.Canvas, len(maps))
	for k, h := range maps {
		h.Width = width
		panels[k] = h.Draw()
	}
	return Grid(columns, panels...)
}

// Draw draws the heat map.
func (h HeatMap) Draw() *canvas.Canvas {
	labels := min(widest(h.Rows, smallFont), longLabel)
	bands := levelBand * float64(len(h.RowLevels)) // to the right; the levels' names take about as much on the left
	if h.Width == 0 {
		perColumn := 16
		if h.Print {
			perColumn = 31
		}
		h.Width = min(Page, max(Page/2, 60+labels+bands+float64(perColumn*len(h.Columns))))
	}
	if h.Scale == (Scale{}) {
		h.Scale = h.fittedScale()
	}
	c := newPanel(h.Title, h.Width)
	font := labelFont
	font.Size = min(11, max(7, (h.Width-labels-50-2*bands)/float64(max(len(h.Columns), 1))))
	font.Size = min(font.Size, max(7, Page/float64(max(len(h.Rows), 1)))) // a tall map has low rows
	left := margin + min(widest(h.Rows, font), longLabel, max(0.22*h.Width, h.Width-60-14*float64(len(h.Columns)))) + gap
	if h.RowLabel != "" {
		left += 20
	}
	if h.ColumnLevels != nil {
		left = max(left, margin+smallFont.Measure(h.ColumnLevels[0].Name)+gap)
		c.Height += levelBand * float64(len(h.ColumnLevels))
	}
	cells := canvas.Cells{Width: min(56, (h.Width-margin-left-bands)/float64(max(len(h.Columns), 1))), Columns: len(h.Columns)}
	cells.Height = min(cells.Width, max(Page/float64(max(len(h.Rows), 1)), 2))
	origin := canvas.Pt(left, c.Height)
	for r := range h.Rows {
		for col := range h.Columns {
			cells.Colors = append(cells.Colors, h.Scale.color(h.Value(r, col)))
		}
	}
	c.Cells(origin, cells)
	h.drawLevels(c, origin, cells)
	h.annotate(c, origin, cells)
	rows, columns := evenSpans(h.Rows, origin.Y, cells.Height), evenSpans(h.Columns, origin.X, cells.Width)
	addMatrixLabels(c, rows, columns, h.RowLabel, h.ColumnLabel, font)
	addColorBar(c, left, h.Legend, axisScale{Axis: Axis{Log: h.Scale.log}, low: h.Scale.low, high: h.Scale.high}, h.Scale.color)
	c.Height += margin / 2
	return c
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

// annotate adds the printed values, the dots and the hover texts.
func (h HeatMap) annotate(c *canvas.Canvas, origin canvas.Point, cells canvas.Cells) {
	type hover struct {
		area canvas.Path
		text string
	}
	var hovers []hover
	dots := map[canvas.Color]canvas.Path{}
	for k, color := range cells.Colors {
		row, column := k/cells.Columns, k%cells.Columns
		corner := origin.Add(canvas.Pt(float64(column)*cells.Width, float64(row)*cells.Height))
		centre := corner.Add(canvas.Pt(cells.Width/2, cells.Height/2))
		font := canvas.Font{Size: min(11, 0.38*cells.Width), Color: Ink, Anchor: canvas.Middle}
		if color.Dark() {
			font.Color = canvas.Paper
		}
		if h.Print && min(cells.Width, cells.Height) >= 19 {
			label := shortNumber(h.Value(row, column))
			font.Size *= min(1, (cells.Width-3)/font.Measure(label))
			c.Text(centre, label, font)
		} else if h.Marked != nil && h.Marked(row, column) {
			dots[font.Color] = append(dots[font.Color], canvas.Circle(centre, min(1.6, 0.13*cells.Width))...)
		}
		if h.Hover != nil && len(hovers) <= mostHovers {
			if text := h.Hover(row, column); text != "" {
				hovers = append(hovers, hover{canvas.Rectangle(corner.X, corner.Y, cells.Width, cells.Height), text})
			}
		}
	}
	for _, color := range []canvas.Color{Ink, canvas.Paper} {
		c.Draw(dots[color], canvas.Style{Fill: color.Opacity(0.7)})
	}
	if len(hovers) <= mostHovers {
		for _, h := range hovers {
			c.Draw(h.area, canvas.Style{Hover: h.text})
		}
	}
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

// A labelSpan is the part of a matrix's side that one label names.
type labelSpan struct {
	label    string
	from, to float64
}

func (b labelSpan) middle() float64 { return (b.from + b.to) / 2 }

func evenSpans(labels []string, start, step float64) []labelSpan {
	spans := make([]labelSpan, len(labels))
	for k, label := range labels {
		spans[k] = labelSpan{label, start + float64(k)*step, start + float64(k+1)*step}
	}
	return spans
}

// legible drops each labelSpan whose label would touch the one before.
func legible(spans []labelSpan, spacing float64) []labelSpan {
	var kept []labelSpan
	for _, b := range spans {
		if len(kept) == 0 || b.middle()-kept[len(kept)-1].middle() >= spacing {
			kept = append(kept, b)
		}
	}
	return kept
}

// addMatrixLabels frames a matrix, names its rows on the left and its columns below, and grows the
// canvas to hold them.
func addMatrixLabels(c *canvas.Canvas, rows, columns []labelSpan, rowLabel, columnLabel string, font canvas.Font) {
	if len(rows) == 0 || len(columns) == 0 {
		return
	}
	area := box{columns[0].from, rows[0].from, columns[len(columns)-1].to, rows[len(rows)-1].to}
	border := canvas.Rectangle(area.left, area.top, area.right-area.left, area.bottom-area.top)
	c.Draw(border, canvas.Style{Stroke: Faint, Width: 0.8})
	room := area.left - gap - margin
	if rowLabel != "" {
		room -= 20
		label := labelFont.Fit(rowLabel, area.bottom-area.top+2*margin)
		c.Text(canvas.Pt(margin+6, (area.top+area.bottom)/2), label, labelFont.Aligned(canvas.Middle).Turned(upward))
	}
	for _, row := range legible(rows, 0.95*font.Size) {
		c.Text(canvas.Pt(area.left-gap, row.middle()), font.Fit(row.label, room), font.Aligned(canvas.End))
	}
	upright, depth := false, font.Size
	for _, column := range columns {
		upright = upright || font.Measure(column.label)+3 > column.to-column.from
	}
	for _, column := range legible(columns, 0.95*font.Size) {
		if label := font.Fit(column.label, longLabel); upright {
			c.Text(canvas.Pt(column.middle(), area.bottom+gap), label, font.Aligned(canvas.End).Turned(upward))
			depth = max(depth, font.Measure(label))
		} else {
			c.Text(canvas.Pt(column.middle(), area.bottom+gap+font.Size/2), label, font.Aligned(canvas.Middle))
		}
	}
	c.Height = area.bottom + gap + depth
	if columnLabel != "" {
		label := labelFont.Fit(columnLabel, area.right-area.left+2*margin)
		c.Text(canvas.Pt((area.left+area.right)/2, c.Height+13), label, labelFont.Aligned(canvas.Middle))
		c.Height += 20
	}
}
