package canvas

import (
	"bytes"
	"fmt"
	"html"
	"math"
	"strconv"
)

// SVG returns the drawing as one svg element, which serves as a file or inside an HTML page. It has no
// ids and no style sheet, so any number of them can share a page.
func (c *Canvas) SVG() []byte {
	var s svgPainter
	width, height := math.Ceil(c.Width), math.Ceil(c.Height)
	s.printf(`<svg xmlns="http://www.w3.org/2000/svg" width="%g" height="%g" viewBox="0 0 %[1]g %[2]g" `+
		`font-family="Helvetica,Arial,'Liberation Sans',sans-serif" fill="none" stroke-linejoin="round">`+"\n", width, height)
	s.printf(`<rect width="%g" height="%g" rx="6" fill="%s"/>`+"\n", width, height, Paper.hex())
	c.paint(&s, Point{})
	s.printf("</svg>\n")
	return s.Bytes()
}

type svgPainter struct{ bytes.Buffer }

func (s *svgPainter) printf(format string, args ...any) { fmt.Fprintf(&s.Buffer, format, args...) }

// decimal rounds x to a number of places, which also hides the last bits in which platforms differ.
func decimal(x float64, places int) string {
	unit := math.Pow10(places)
	return strconv.FormatFloat(math.Round(x*unit)/unit+0, 'f', -1, 64) // adding 0 turns -0 into 0
}

func pair(p Point) string { return decimal(p.X, 1) + " " + decimal(p.Y, 1) }

func (s *svgPainter) color(attribute string, c Color) {
	if c.A == 0 {
		return
	}
	s.printf(` %s="%s"`, attribute, c.hex())
	if c.A < 255 {
		s.printf(` %s-opacity="%s"`, attribute, decimal(c.opacity(), 2))
	}
}

func (s *svgPainter) path(origin Point, path Path, style Style) {
	s.WriteString(`<path d="`)
	s.outline(origin, path)
	s.WriteString(`"`)
	s.color("fill", style.Fill)
	s.color("stroke", style.Stroke)
	if style.Stroke.A != 0 {
		s.printf(` stroke-width="%s"`, decimal(style.Width, 2))
	}
	if style.Dash > 0 {
		s.printf(` stroke-dasharray="%s"`, decimal(style.Dash, 1))
	}
	if style.Tag.value != "" {
		s.printf(` data-%s="%s"`, style.Tag.kind, html.EscapeString(Printable(style.Tag.value)))
	}
	if style.Hover == "" {
		s.WriteString("/>\n")
		return
	}
	if style.Fill.A == 0 && style.Stroke.A == 0 {
		s.WriteString(` pointer-events="fill"`)
	}
	s.printf("><title>%s</title></path>\n", html.EscapeString(Printable(style.Hover)))
}

func (s *svgPainter) outline(origin Point, path Path) {
	var last Point
	for _, segment := range path {
		p := segment.points[0].Add(origin)
		switch {
		case segment.verb == moveTo:
			s.WriteString("M" + pair(p))
		case segment.verb == lineTo && p.Y == last.Y:
			s.WriteString("H" + decimal(p.X, 1))
		case segment.verb == lineTo && p.X == last.X:
			s.WriteString("V" + decimal(p.Y, 1))
		case segment.verb == lineTo:
			s.WriteString("L" + pair(p))
		case segment.verb == curveTo:
			end := segment.points[2].Add(origin)
			s.WriteString("C" + pair(p) + " " + pair(segment.points[1].Add(origin)) + " " + pair(end))
			p = end
		case segment.verb == closePath:
			s.WriteString("Z")
		case segment.verb == circleAt:
			r := math.Round(10*segment.points[1].X) / 10
			s.printf("M%sa%g %[2]g 0 1 0 %g 0a%[2]g %[2]g 0 1 0 -%[3]g 0Z", pair(Pt(p.X-r, p.Y)), r, 2*r)
		}
		last = p
	}
}

func (s *svgPainter) text(at Point, text string, font Font) {
	at = at.Add(Pt(0, baselineDrop*font.Size).Rotated(font.Angle))
	if font.Angle == 0 {
		s.printf(`<text x="%s" y="%s"`, decimal(at.X, 1), decimal(at.Y, 1))
	} else {
		s.printf(`<text transform="translate(%s) rotate(%s)"`, pair(at), decimal(font.Angle*180/math.Pi, 1))
	}
	s.printf(` font-size="%s"`, decimal(font.Size, 1))
	s.WriteString([...]string{Start: "", Middle: ` text-anchor="middle"`, End: ` text-anchor="end"`}[font.Anchor])
	if font.Bold {
		s.WriteString(` font-weight="bold"`)
	}
	s.color("fill", font.Color)
	s.printf(">%s</text>\n", html.EscapeString(text))
}

// cells draws each run as a line one cell thick, in units of cells, which takes about six bytes.
func (s *svgPainter) cells(origin Point, cells Cells) {
	s.printf(`<g transform="translate(%s) scale(%s %s)" shape-rendering="crispEdges">`+"\n",
		pair(origin), decimal(cells.Width, 4), decimal(cells.Height, 4))
	colors, runs := cells.runs()
	for _, color := range colors {
		s.WriteString(`<path d="M0 .5`)
		row, column := 0, 0
		for _, r := range runs[color] {
			s.printf("m%d %dh%d", r.column-column, r.row-row, r.length)
			row, column = r.row, r.column+r.length
		}
		s.WriteString(`"`)
		s.color("stroke", color)
		s.WriteString("/>\n")
	}
	s.WriteString("</g>\n")
}
