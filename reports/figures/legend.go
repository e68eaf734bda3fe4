package figures

import (
	"cmp"
	"slices"

	"blockfit/reports/figures/canvas"
)

// A Key is an entry of a legend. One without a colour is a plain remark.
type Key struct {
	Label                   string
	Mark                    Mark
	Color                   canvas.Color
	Width                   float64 // of a Line; 0 is the usual
	Dashed, Hollow, Crossed bool
}

const (
	lineWidth  = 1.8
	dashLength = 4
)

func (k Key) style(p paint) canvas.Style {
	switch {
	case k.Mark == Band:
		return canvas.Style{Fill: p.Opacity(0.25)}
	case k.Mark == Line && k.Dashed:
		return canvas.Style{Stroke: p.Color, Width: cmp.Or(k.Width, lineWidth), Dash: dashLength}
	case k.Mark == Line:
		return canvas.Style{Stroke: p.Color, Width: cmp.Or(k.Width, lineWidth)}
	case k.Hollow:
		return canvas.Style{Fill: canvas.Paper, Stroke: p.Color, Width: 1.3}
	}
	return canvas.Style{Fill: p.Color}
}

// indent is the room that the swatch takes before the label.
func (k Key) indent() float64 {
	switch {
	case k.Color.A == 0:
		return 0
	case k.Mark == Line && k.Crossed: // so that enough of the line shows beside the cross
		return 32 + gap
	case k.Mark == Line:
		return 20 + gap
	}
	return 12 + gap
}

func (k Key) drawSwatch(c *canvas.Canvas, at canvas.Point, p paint) {
	area := boxAround(at.Add(canvas.Pt((k.indent()-gap)/2, 0)), k.indent()-gap, 10)
	switch {
	case k.Color.A == 0:
	case k.Mark == Line:
		c.Draw(canvas.Line(at, canvas.Pt(area.right, at.Y)), k.style(p))
		if k.Crossed {
			drawCross(c, canvas.Pt((area.left+area.right)/2, at.Y), k.style(p))
		}
	case k.Mark == Points:
		c.Draw(p.symbol(at.Add(canvas.Pt(6, 0)), 4.5), k.style(p))
	default:
		c.Draw(area.path(), k.style(p))
		if k.Mark == Bars {
			p.hatch(c, area)
		}
	}
}

// A legend explains the marks of a panel, or its scale of colours, under a title.
type legend struct {
	title string
	keys  []Key
	scale Scale
	left  float64 // where the scale starts
}

// An ending is a panel that has yet to get its legend.
type ending struct {
	panel *canvas.Canvas
	legend
}

// sharedLegend returns one legend with the keys of all, if they have the same title and scale.
func sharedLegend(endings []ending) (shared legend, agree bool) {
	for k, e := range endings {
		if k == 0 {
			shared = legend{title: e.title, scale: e.scale, left: e.left}
		}
		if e.title != shared.title || e.scale != shared.scale {
			return shared, false
		}
		shared.keys = withKeys(shared.keys, e.keys)
	}
	return shared, true
}

// withKeys appends the keys that are new.
func withKeys(keys, more []Key) []Key {
	return append(keys, slices.DeleteFunc(slices.Clone(more), func(key Key) bool { return slices.Contains(keys, key) })...)
}

// finish ends a panel with its legend and its margin.
func (s sheet) finish(c *canvas.Canvas, l legend) {
	if s.waiting != nil {
		*s.waiting = append(*s.waiting, ending{c, l})
		c.Height += gap
		return
	}
	if l.scale != (Scale{}) {
		axis := axisScale{Axis: Axis{Log: l.scale.log}, low: l.scale.low, high: l.scale.high}
		addColorBar(c, l.left, l.title, axis, l.scale.color)
		l.title = ""
	}
	s.addLegend(c, l.title, l.keys)
	c.Height += margin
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

// addLegend writes a title, which may be empty, and the keys below what the canvas holds, on as many lines as they need.
func (s sheet) addLegend(c *canvas.Canvas, title string, keys []Key) {
	const lineHeight, between = 17, 13
	if len(keys) == 0 {
		return
	}
	lines := canvas.New(0, 3)
	x := c.Width // so that the first key starts a line
	write := func(key Key, font canvas.Font) {
		for k, line := range font.Wrap(key.Label, c.Width-2*margin-key.indent(), 3) {
			if k > 0 || x+key.indent()+font.Measure(line) > c.Width-margin {
				x = margin
				lines.Height += lineHeight
			}
			y := lines.Height - lineHeight/2
			if k == 0 {
				key.drawSwatch(lines, canvas.Pt(x, y), s.Palette.paint(key.Color))
			}
			lines.Text(canvas.Pt(x+key.indent(), y), line, font)
			x += key.indent() + font.Measure(line) + between
			lines.Width = max(lines.Width, x-between+margin)
		}
	}
	if title != "" {
		write(Key{Label: title + ":"}, canvas.Font{Size: 11, Color: Ink, Bold: true})
	}
	for _, key := range keys {
		write(key, canvas.Font{Size: 11, Color: Ink})
	}
	c.AddPanel(canvas.Pt(0, c.Height), lines)
}
