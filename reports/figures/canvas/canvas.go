// Package canvas records a drawing once and encodes it as SVG, PNG or PDF. The same drawing always
// gives the same bytes.
//
// Lengths are CSS pixels (1/96 inch), from the top left corner. A drawing lies on opaque white paper,
// so it reads the same on a dark page.
package canvas

import "fmt"

// A Canvas is a list of shapes, painted in order.
type Canvas struct {
	Width, Height float64
	shapes        []func(p painter, origin Point)
	panels        []Panel // those of the shapes that can stand alone
}

// A painter is one file format.
type painter interface {
	path(origin Point, path Path, style Style)
	text(at Point, text string, font Font)
	cells(origin Point, cells Cells)
}

// A Style says how a path is painted. A zero colour paints nothing.
type Style struct {
	Fill, Stroke Color
	Width        float64 // of the stroke
	Dash         float64 // the length of dashes and gaps; 0 is solid
	Hover        string  // what SVG shows under the pointer
	Tag          Tag
}

// A Tag says what a shape stands for, so that the script of a page can find it. SVG has it as the attribute data-KIND.
type Tag struct{ kind, value string }

// BlockTag marks the disc of a block.
func BlockTag(block int) Tag { return Tag{"block", fmt.Sprint(block)} }

// LinkTag marks a part of the link between two blocks.
func LinkTag(from, to int) Tag { return Tag{"ends", fmt.Sprint(from, to)} }

// NodeTag marks the disc of a node, unless its id is empty.
func NodeTag(id string) Tag { return Tag{"node", id} }

// New returns a blank canvas.
func New(width, height float64) *Canvas { return &Canvas{Width: width, Height: height} }

// Blank reports whether nothing is drawn.
func (c *Canvas) Blank() bool { return len(c.shapes) == 0 }

// Draw paints a path.
func (c *Canvas) Draw(path Path, style Style) {
	if len(path) > 0 {
		c.shapes = append(c.shapes, func(p painter, origin Point) { p.path(origin, path, style) })
	}
}

// Text writes one line, centred vertically on the point.
func (c *Canvas) Text(at Point, text string, font Font) {
	if text != "" {
		c.shapes = append(c.shapes, func(p painter, origin Point) { p.text(origin.Add(at), Printable(text), font) })
	}
}

// Cells paints a grid of colours with its top left corner at the point.
func (c *Canvas) Cells(at Point, cells Cells) {
	c.shapes = append(c.shapes, func(p painter, origin Point) { p.cells(origin.Add(at), cells) })
}

// Place paints another canvas with its top left corner at the point, and grows to hold it.
func (c *Canvas) Place(at Point, other *Canvas) {
	c.Width, c.Height = max(c.Width, at.X+other.Width), max(c.Height, at.Y+other.Height)
	c.shapes = append(c.shapes, func(p painter, origin Point) { other.paint(p, origin.Add(at)) })
}

func (c *Canvas) paint(p painter, origin Point) {
	for _, shape := range c.shapes {
		shape(p, origin)
	}
}

// A Format is a kind of image file, spelled as its extension.
type Format string

// The formats of [Canvas.Encode].
const (
	SVG Format = "svg"
	PNG Format = "png"
	PDF Format = "pdf"
)

// Encode returns the drawing as the bytes of a file.
func (c *Canvas) Encode(format Format) ([]byte, error) {
	switch format {
	case SVG:
		return c.SVG(), nil
	case PNG:
		return c.png()
	case PDF:
		return c.pdf()
	}
	return nil, fmt.Errorf("canvas: unknown format %q", format)
}

// Cells is a grid of flat colours, which is far smaller in a file than a rectangle for each cell.
type Cells struct {
	Width, Height float64 // of one cell
	Columns       int
	Colors        []Color // row by row
}

// A run is a stretch of equal cells in one row.
type run struct{ row, column, length int }

// runs groups the painted cells by colour, in order of first appearance.
func (g Cells) runs() (colors []Color, runs map[Color][]run) {
	runs = map[Color][]run{}
	for start := 0; start < len(g.Colors); {
		color, end := g.Colors[start], start+1
		for end%g.Columns != 0 && g.Colors[end] == color {
			end++
		}
		if color.A != 0 {
			if runs[color] == nil {
				colors = append(colors, color)
			}
			runs[color] = append(runs[color], run{start / g.Columns, start % g.Columns, end - start})
		}
		start = end
	}
	return colors, runs
}
