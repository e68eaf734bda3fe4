package figures

import "blockfit/reports/figures/canvas"

// A Level sorts the rows or the columns of a [HeatMap] into groups, whose members must be adjacent.
type Level struct {
	Name   string
	Groups []string // of each row or column
}

// levelBand is the room that a level takes beside the matrix.
const levelBand = 16

// spans returns the extent of each group, given where the first row or column starts and how far it reaches.
func (l Level) spans(start, step float64) (groups []labelSpan) {
	for _, span := range evenSpans(l.Groups, start, step) {
		if last := len(groups) - 1; last >= 0 && groups[last].label == span.label {
			groups[last].to = span.to
		} else {
			groups = append(groups, span)
		}
	}
	return groups
}

// drawLevels spans each group with a bar, above the matrix and to its right, and rules the matrix between the groups. The
// coarser a level, the further out its bars and the darker its rules.
func (h HeatMap) drawLevels(c *canvas.Canvas, origin canvas.Point, cells canvas.Cells) {
	const thickness = levelBand - 3
	width, height := cells.Width*float64(len(h.Columns)), cells.Height*float64(len(h.Rows))
	font := canvas.Font{Size: leastFont, Color: Ink, Anchor: canvas.Middle}
	bar := func(x, y, width, height, length float64, label string, font canvas.Font) {
		c.Draw(canvas.Rectangle(x, y, width, height), canvas.Style{Fill: Faint.Mix(canvas.Paper, 0.35)})
		if font.Measure(label) <= length {
			c.Text(canvas.Pt(x+width/2, y+height/2), label, font)
		}
	}
	rule := func(k, levels int, from, to canvas.Point) {
		rank := float64(k+1) / float64(levels)
		c.Draw(canvas.Line(from, to), canvas.Style{Stroke: Ink.Opacity(0.1 + 0.7*rank), Width: 0.3 + 0.7*rank})
	}
	for k, level := range h.ColumnLevels {
		top := origin.Y - levelBand*float64(k+1)
		c.Text(canvas.Pt(origin.X-gap, top+thickness/2.0), level.Name, smallFont.Aligned(canvas.End))
		for i, group := range level.spans(origin.X, cells.Width) {
			bar(group.from+1, top, group.to-group.from-2, thickness, group.to-group.from-2, group.label, font)
			if i > 0 {
				rule(k, len(h.ColumnLevels), canvas.Pt(group.from, origin.Y), canvas.Pt(group.from, origin.Y+height))
			}
		}
	}
	for k, level := range h.RowLevels {
		left := origin.X + width + levelBand*float64(k+1) - thickness
		for i, group := range level.spans(origin.Y, cells.Height) {
			bar(left, group.from+1, thickness, group.to-group.from-2, group.to-group.from-2, group.label, font.Turned(upward))
			if i > 0 {
				rule(k, len(h.RowLevels), canvas.Pt(origin.X, group.from), canvas.Pt(origin.X+width, group.from))
			}
		}
	}
}
