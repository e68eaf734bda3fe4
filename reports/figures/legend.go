package figures

import (
	"cmp"

	"blockfit/reports/figures/canvas"
)

// A Key is an entry of a legend.
type Key struct {
	Label          string
	Mark           Mark
	Color          canvas.Color
	Width          float64 // of a Line; 0 is the usual
	Dashed, Hollow bool
}

const (
	lineWidth  = 1.8
	dashLength = 4
)

func (k Key) style() canvas.Style {
	switch {
	case k.Mark == Band:
		return canvas.Style{Fill: k.Color.Opacity(0.25)}
	case k.Mark == Line && k.Dashed:
		return canvas.Style{Stroke: k.Color, Width: cmp.Or(k.Width, lineWidth), Dash: dashLength}
	case k.Mark == Line:
		return canvas.Style{Stroke: k.Color, Width: cmp.Or(k.Width, lineWidth)}
	case k.Hollow:
		return canvas.Style{Fill: canvas.Paper, Stroke: k.Color, Width: 1.3}
	}
	return canvas.Style{Fill: k.Color}
}

func (k Key) swatch(at canvas.Point) (path canvas.Path, width float64) {
	switch k.Mark {
	case Line:
		return canvas.Line(at, at.Add(canvas.Pt(20, 0))), 20
	case Points:
		return canvas.Circle(at.Add(canvas.Pt(4.5, 0)), 4.5), 9
	default:
		return canvas.Rectangle(at.X, at.Y-5, 12, 10), 12
	}
}

// categoryKeys names the colours of [Category], unless there are too many to tell apart.
func categoryKeys(labels []string, mark Mark) []Key {
	if len(labels) > DistinctColors || len(labels) == 1 && labels[0] == "" {
		return nil
	}
	keys := make([]Key, len(labels))
	for k, label := range labels {
		keys[k] = Key{Label: label, Mark: mark, Color: Category(k)}
	}
	return keys
}

// addLegend writes the keys below what the canvas holds, on as many lines as they need. A key without
// a colour is a plain remark.
func addLegend(c *canvas.Canvas, keys []Key) {
	const lineHeight, between = 19, 16
	font := labelFont
	font.Size = 11.5
	legend := canvas.New(0, 0)
	x := c.Width // so that the first key starts a line
	for _, key := range keys {
		label := font.Fit(key.Label, c.Width-2*margin-30)
		_, width := key.swatch(canvas.Point{})
		width += gap
		if key.Color.A == 0 {
			width = 0
		}
		if x+width+font.Measure(label) > c.Width-margin {
			x = margin
			legend.Height += lineHeight
		}
		y := legend.Height - lineHeight/2
		if width > 0 {
			swatch, _ := key.swatch(canvas.Pt(x, y))
			legend.Draw(swatch, key.style())
		}
		legend.Text(canvas.Pt(x+width, y), label, font)
		x += width + font.Measure(label)
		legend.Width = max(legend.Width, x+margin)
		x += between
	}
	if len(keys) > 0 {
		c.AddPanel(canvas.Pt(0, c.Height), legend)
	}
}
