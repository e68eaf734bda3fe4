// Package figures draws the charts that reports share. Fill one of its structs and pass it to [Style.Draw]; zero values are
// good defaults, and values that are NaN are left out.
//
// A figure is laid out for its width, and never scaled: panels stack and labels thin out, so that no text is under 7 points.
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
	leastFont             = 9.4 // 7 points, rounded up to what SVG is given
)

// Colours that are not categories.
var (
	Ink   = canvas.RGB(0x262626)
	Muted = canvas.RGB(0x6e6e6e)
	Faint = canvas.RGB(0xc4c4c4)
	// Removed is for what a method took out.
	Removed = canvas.RGB(0xd6404e)
	grid    = canvas.RGB(0xebebeb)
)

var (
	headingFont = canvas.Font{Size: 15, Color: Ink, Bold: true}
	titleFont   = canvas.Font{Size: 13, Color: Ink, Bold: true}
	labelFont   = canvas.Font{Size: 12, Color: Ink}
	smallFont   = canvas.Font{Size: 11, Color: Muted}
)

// disc is the style of a node. Its rim keeps a pale colour from fading into the paper.
func disc(color canvas.Color, rim float64, hover string) canvas.Style {
	return canvas.Style{Fill: color, Stroke: color.Mix(Ink, 0.3), Width: rim, Hover: hover}
}

// widest returns the width of the longest label.
func widest(labels []string, font canvas.Font) float64 {
	width := 0.0
	for _, label := range labels {
		width = max(width, font.Measure(label))
	}
	return width
}

// stacked sets lines of text one above another, about a point.
func stacked(middle canvas.Point, lines []string, font canvas.Font) []canvas.Label {
	labels := make([]canvas.Label, len(lines))
	for k, line := range lines {
		drop := canvas.Pt(0, font.Size*(float64(k)-float64(len(lines)-1)/2))
		labels[k] = canvas.Label{At: middle.Add(drop.Rotated(font.Angle)), Text: line, Font: font}
	}
	return labels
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

func (a box) path() canvas.Path {
	return canvas.Rectangle(a.left, a.top, a.right-a.left, a.bottom-a.top)
}

func (a box) holds(b box) bool { return a.with(b) == a }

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
