package figures

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"blockfit/reports/figures/canvas"
	"blockfit/reports/internal/seq"
)

// drawOn draws the graph about the origin.
func (g BlockGraph) drawOn(l layout, palette Palette, widthOf func(float64) float64) *canvas.Canvas {
	c := canvas.New(0, 0)
	g.drawLinks(c, l, palette, widthOf)
	g.drawBlocks(c, l, palette)
	return c
}

func (g BlockGraph) drawLinks(c *canvas.Canvas, l layout, palette Palette, widthOf func(float64) float64) {
	faint := 0
	for faint < len(g.Links) && g.Links[faint].Faint {
		faint++
	}
	solid, heaviest := len(g.Links)-faint, 0.0
	for _, link := range g.Links[faint:] {
		if link.From != link.To {
			heaviest = link.Weight
		}
	}
	// The more links there are, the lighter each is.
	opacity := func(links int) float64 { return min(0.8, max(0.14, 8/math.Sqrt(float64(links)))) }
	for _, link := range g.Links[:faint] {
		color := palette.paint(cmp.Or(link.Color, faintGrey)).Color
		style := canvas.Style{Stroke: color, Width: 0.8, Dash: 3, Hover: link.Hover}
		g.drawLink(c, l, link, style)
	}
	for _, link := range g.Links[faint:] {
		style := canvas.Style{Stroke: linkGrey, Width: widthOf(link.Weight), Hover: link.Hover}
		if group := g.Blocks[link.From].Group; group == g.Blocks[link.To].Group && (len(g.Groups) != 1 || link.From == link.To) {
			style.Stroke = palette.category(group).Mix(Ink, 0.12)
		}
		style.Stroke = cmp.Or(palette.paint(link.Color).Color, style.Stroke)
		switch {
		case link.From == link.To:
			style.Stroke = style.Stroke.Opacity(0.7)
		case solid > 3*len(g.Blocks): // among many links, those of low weight also fade
			style.Stroke = style.Stroke.Opacity(max(0.1, opacity(solid)*math.Sqrt(link.Weight/heaviest)))
		default:
			style.Stroke = style.Stroke.Opacity(opacity(solid))
		}
		if link.Dashed {
			style.Dash = 2 + style.Width
		}
		g.drawLink(c, l, link, style)
	}
}

func (g BlockGraph) drawBlocks(c *canvas.Canvas, l layout, palette Palette) {
	for b, block := range g.Blocks {
		if block.Size == 0 {
			continue
		}
		s := l.slots[b]
		hover := fmt.Sprintf("%s: %d nodes", block.Label, block.Size)
		color := palette.category(block.Group)
		if g.Grey || palette.grey && len(g.Groups) == 1 {
			color = paint{Color: Muted}
		}
		style := disc(color.Color, 0.8, hover)
		style.Tag = canvas.BlockTag(b)
		c.Draw(color.symbol(s.at, s.radius), style)
		for _, line := range s.labels(l.font) {
			c.Text(line.At, line.Text, line.Font)
		}
	}
}

func (g BlockGraph) drawLink(c *canvas.Canvas, l layout, link Link, style canvas.Style) {
	style.Tag = canvas.LinkTag(link.From, link.To)
	curve := g.course(l, link)
	arrow, size := g.Directed && link.From != link.To, 3.5+1.3*style.Width
	if link.Faint {
		size = 6 // a pale head needs more area to be seen
	}
	switch {
	case arrow && l.spacing > roomy:
		end, heading := curve[3], unit(curve[3].Sub(curve[2]))
		curve[3] = drawArrowhead(c, end.Sub(heading.Times(l.slots[link.To].radius)), heading, size, style)
	case arrow: // the heads would pile up at the discs, so each lies midway
		heading := unit(curve.at(0.51).Sub(curve.at(0.49)))
		size *= min(1.3, 0.5+l.spacing/60)
		drawArrowhead(c, curve.at(0.5).Add(heading.Times(size/2)), heading, size, style)
	}
	c.Draw(canvas.Curve(curve[0], curve[1], curve[2], curve[3]), style)
	if link.Crossed {
		drawCross(c, g.placeOfCross(l, link), style)
	}
}

// course is the line of a link.
func (g BlockGraph) course(l layout, link Link) bezier {
	curve := l.route(link.From, link.To)
	if g.Directed && link.From != link.To {
		return curve.toOneSide()
	}
	return curve
}

// placeOfCross is the point of a link that lies furthest from the other links, so that the cross is seen to be its own.
func (g BlockGraph) placeOfCross(l layout, link Link) canvas.Point {
	const samples, clear = 32, 10 // more than so many pixels from the others is as good as any distance
	curve := g.course(l, link)
	if link.From == link.To {
		return curve.at(0.5)
	}
	places := []float64{0.5, 0.42, 0.58, 0.34, 0.66, 0.26, 0.74}
	if g.Directed {
		places = places[3:] // an arrowhead may lie midway
	}
	points, gaps := seq.Map(places, curve.at), slices.Repeat([]float64{clear}, len(places))
	for _, other := range g.Links {
		if other.From == link.From && other.To == link.To {
			continue
		}
		line := g.course(l, other)
		for step := range samples + 1 {
			passes := line.at(float64(step) / samples)
			for k, point := range points {
				gaps[k] = min(gaps[k], point.Sub(passes).Length())
			}
		}
	}
	return points[slices.Index(gaps, slices.Max(gaps))]
}

// drawArrowhead returns the middle of the head's base.
func drawArrowhead(c *canvas.Canvas, tip, heading canvas.Point, size float64, shaft canvas.Style) canvas.Point {
	base := tip.Sub(heading.Times(size))
	wing := heading.Rotated(upward).Times(0.55 * size)
	c.Draw(canvas.Polygon(tip, base.Sub(wing), base.Add(wing)), canvas.Style{Fill: shaft.Stroke, Tag: shaft.Tag})
	return base
}

func unit(p canvas.Point) canvas.Point { return p.Times(1 / p.Length()) }

// drawCross strikes out a line. On a thin one the cross is small and has the line's colour.
func drawCross(c *canvas.Canvas, middle canvas.Point, line canvas.Style) {
	arm, style := 2.4, canvas.Style{Stroke: line.Stroke.Opacity(1).Mix(Ink, 0.25), Width: 1.1, Tag: line.Tag}
	if line.Dash == 0 {
		arm, style.Stroke, style.Width = 3, Ink, 1.4
		c.Draw(canvas.Circle(middle, 5), canvas.Style{Fill: canvas.Paper.Opacity(0.85), Tag: line.Tag})
	}
	rising, falling := canvas.Pt(arm, -arm), canvas.Pt(arm, arm)
	cross := append(canvas.Line(middle.Sub(rising), middle.Add(rising)), canvas.Line(middle.Sub(falling), middle.Add(falling))...)
	c.Draw(cross, style)
}
