package canvas

import "math"

// A Label is a text as it lies on the canvas.
type Label struct {
	At   Point
	Text string
	Font Font
}

// Area returns the rectangle that the label's capitals and descenders fill.
func (l Label) Area() (area Area) {
	width, half := l.Font.Measure(l.Text), 0.45*l.Font.Size
	left := -width * float64(l.Font.Anchor) / 2
	for k, p := range (Area{{left, -half}, {left + width, -half}, {left + width, half}, {left, half}}) {
		area[k] = p.Rotated(l.Font.Angle).Add(l.At)
	}
	return area
}

// An Area is the corners of a rectangle at any angle, in order around it.
type Area [4]Point

// Overlaps reports whether two areas share a point. They do unless the direction of some side parts them.
func (a Area) Overlaps(b Area) bool {
	for _, axis := range []Point{a[1].Sub(a[0]), a[2].Sub(a[1]), b[1].Sub(b[0]), b[2].Sub(b[1])} {
		lowA, highA := a.along(axis)
		lowB, highB := b.along(axis)
		if highA <= lowB || highB <= lowA {
			return false
		}
	}
	return true
}

func (a Area) along(axis Point) (low, high float64) {
	low, high = math.Inf(1), math.Inf(-1)
	for _, p := range a {
		low, high = min(low, p.X*axis.X+p.Y*axis.Y), max(high, p.X*axis.X+p.Y*axis.Y)
	}
	return low, high
}

// Labels lists the texts of the drawing.
func (c *Canvas) Labels() []Label { return c.survey().labels }

// Nodes lists the bounds of the shapes that are tagged as a node or a block.
func (c *Canvas) Nodes() []Area { return c.survey().nodes }

func (c *Canvas) survey() (s surveyor) {
	c.paint(&s, Point{})
	return s
}

type surveyor struct {
	labels []Label
	nodes  []Area
}

func (s *surveyor) path(origin Point, path Path, style Style) {
	if style.Tag.kind != "node" && style.Tag.kind != "block" {
		return
	}
	low, high := Pt(math.Inf(1), math.Inf(1)), Pt(math.Inf(-1), math.Inf(-1))
	reach := func(x, y float64) { low, high = Pt(min(low.X, x), min(low.Y, y)), Pt(max(high.X, x), max(high.Y, y)) }
	path.trace(pen{reach, reach, func(_, _, _, _, x, y float64) { reach(x, y) }, func() {}}, origin, 1)
	s.nodes = append(s.nodes, Area{low, {high.X, low.Y}, high, {low.X, high.Y}})
}

func (*surveyor) cells(Point, Cells) {}

func (s *surveyor) text(at Point, text string, font Font) {
	s.labels = append(s.labels, Label{at, text, font})
}

// LackingGlyphs returns the characters of the drawing that its typeface does not have. A viewer of SVG
// finds them in another typeface, but PNG and PDF show boxes.
func (c *Canvas) LackingGlyphs() (lacking []rune) {
	for _, label := range c.Labels() {
		for _, r := range label.Text {
			if label.Font.typeface().glyph(r).index == 0 {
				lacking = append(lacking, r)
			}
		}
	}
	return lacking
}
