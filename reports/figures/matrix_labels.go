package figures

import (
	"math"
	"slices"

	"blockfit/analysis"
	"blockfit/reports/figures/canvas"
)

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
		if len(kept) == 0 || b.middle()-kept[len(kept)-1].middle() >= spacing-1e-9 {
			kept = append(kept, b)
		}
	}
	return kept
}

// addMatrixLabels frames a matrix, names its rows on the left and its columns below, and grows the canvas to hold them. If
// some have no room, ticks show which are named, and it returns a remark.
func addMatrixLabels(c *canvas.Canvas, rows, columns []labelSpan, rowLabel, columnLabel string, font canvas.Font) []Key {
	if len(rows) == 0 || len(columns) == 0 {
		return nil
	}
	area := box{columns[0].from, rows[0].from, columns[len(columns)-1].to, rows[len(rows)-1].to}
	c.Draw(area.path(), canvas.Style{Stroke: Faint, Width: 0.8})
	if rowLabel != "" {
		writeUpright(c, labelFont.Fit(rowLabel, area.bottom-area.top+2*gap), (area.top+area.bottom)/2, math.Inf(1))
	}
	var ticks canvas.Path
	namedRows, namedColumns := legible(rows, 0.95*font.Size), legible(columns, 0.95*font.Size)
	for _, row := range namedRows {
		at := canvas.Pt(area.left, row.middle())
		c.Text(at.Sub(canvas.Pt(gap, 0)), font.Fit(row.label, area.left-gap-margin-titleRoom(rowLabel)), font.Aligned(canvas.End))
		ticks = append(ticks, canvas.Line(at, at.Sub(canvas.Pt(gap/2, 0)))...)
	}
	upright := slices.ContainsFunc(columns, func(b labelSpan) bool { return font.Measure(b.label)+3 > b.to-b.from })
	depth := font.Size
	for _, column := range namedColumns {
		at, label := canvas.Pt(column.middle(), area.bottom), font.Fit(column.label, min(longLabel, 0.4*c.Width))
		if upright {
			c.Text(at.Add(canvas.Pt(0, gap)), label, font.Aligned(canvas.End).Turned(upward))
			depth = max(depth, font.Measure(label))
		} else {
			c.Text(at.Add(canvas.Pt(0, gap+font.Size/2)), label, font.Aligned(canvas.Middle))
		}
		ticks = append(ticks, canvas.Line(at, at.Add(canvas.Pt(0, gap/2)))...)
	}
	c.Height = area.bottom + gap + depth
	addXTitle(c, columnLabel, area.left, area.right)
	if len(namedRows)+len(namedColumns) == len(rows)+len(columns) {
		return nil
	}
	c.Draw(ticks, canvas.Style{Stroke: Muted, Width: 0.7})
	return []Key{{Label: "Only the rows and columns with a tick are named."}}
}

// titleRoom is what the title of the rows takes on the left of a matrix.
func titleRoom(title string) float64 { return 18 * float64(analysis.OneIf(title != "")) }
