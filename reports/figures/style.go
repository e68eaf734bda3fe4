// Package figures draws the charts that reports share. Fill one of its structs and call Draw; zero
// values are good defaults, and values that are NaN are left out.
package figures

import (
	"math"

	"blockfit/reports/figures/canvas"
)

// Page is the width of a figure that spans a page.
const Page = 880

const (
	margin = 14 // between a panel's edge and its ink
	gap    = 6  // between a label and what it labels
	// A figure widens for labels longer than shortLabel, and shortens those longer than longLabel.
	shortLabel, longLabel = 115, 290
	upward                = -math.Pi / 2
)

// Colours that are not categories.
var (
	Ink   = canvas.RGB(0x22272e)
	Muted = canvas.RGB(0x66707a)
	Faint = canvas.RGB(0xb9c0c8)
	grid  = canvas.RGB(0xe8ebee)
)

var (
	titleFont = canvas.Font{Size: 14, Color: Ink, Bold: true}
	labelFont = canvas.Font{Size: 12, Color: Ink}
	smallFont = canvas.Font{Size: 11, Color: Muted}
)

// categories are the seven colours of Okabe and Ito (2008), "Color Universal Design", and five more that are as
// far from all the others under simulated protanopia and deuteranopia.
var categories = [...]uint32{
	0x0072b2, 0xe69f00, 0x009e73, 0xd55e00, 0x56b4e9, 0xcc79a7, 0xf0e442,
	0x332288, 0x882255, 0x99cc77, 0x881111, 0x1177ee,
}

// DistinctColors is how many colours [Category] has before it repeats.
const DistinctColors = 2 * len(categories)

// Category returns the colour of the kth category, or grey for a negative k. The second dozen are
// tints of the first.
func Category(k int) canvas.Color {
	if k < 0 {
		return Faint
	}
	color := canvas.RGB(categories[k%len(categories)])
	if k%DistinctColors >= len(categories) {
		return color.Mix(canvas.Paper, 0.45)
	}
	return color
}

// disc is the style of a node. Its rim keeps a pale colour from fading into the paper.
func disc(color canvas.Color, rim float64, hover string) canvas.Style {
	return canvas.Style{Fill: color, Stroke: color.Mix(Ink, 0.3), Width: rim, Hover: hover}
}

// Grid lays panels out in rows of the given length.
func Grid(columns int, panels ...*canvas.Canvas) *canvas.Canvas {
	c := canvas.New(0, 0)
	var at canvas.Point
	for k, panel := range panels {
		if k%columns == 0 {
			at = canvas.Pt(0, c.Height)
		}
		c.AddPanel(at, panel)
		at.X += panel.Width
	}
	return c
}

// newPanel returns a canvas that is just as high as its title. Parts are then added below it.
func newPanel(title string, width float64) *canvas.Canvas {
	c := canvas.New(width, margin)
	if title != "" {
		c.Text(canvas.Pt(margin, margin+7), titleFont.Fit(title, width-2*margin), titleFont)
		c.Height += 24
	}
	return c
}

// widest returns the width of the longest label.
func widest(labels []string, font canvas.Font) float64 {
	width := 0.0
	for _, label := range labels {
		width = max(width, font.Measure(label))
	}
	return width
}

func finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

// An extent is the range of the finite values added to it.
type extent struct {
	low, high float64
	found     bool
}

func (e *extent) add(values ...float64) {
	for _, x := range values {
		switch {
		case !finite(x):
		case e.found:
			e.low, e.high = min(e.low, x), max(e.high, x)
		default:
			*e = extent{x, x, true}
		}
	}
}

func (e *extent) length() float64 { return e.high - e.low }

// A box is a rectangle that must stay clear of others.
type box struct{ left, top, right, bottom float64 }

func boxAround(centre canvas.Point, width, height float64) box {
	return box{centre.X - width/2, centre.Y - height/2, centre.X + width/2, centre.Y + height/2}
}

// with returns the least box that holds both.
func (a box) with(b box) box {
	return box{min(a.left, b.left), min(a.top, b.top), max(a.right, b.right), max(a.bottom, b.bottom)}
}

func (a box) overlaps(b box) bool {
	return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom
}

// optional returns the kth value of a slice that may be nil.
func optional[T any](values []T, k int) (value T) {
	if values != nil {
		value = values[k]
	}
	return value
}
