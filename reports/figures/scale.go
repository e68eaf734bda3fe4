package figures

import (
	"math"

	"blockfit/reports/figures/canvas"
)

// A Scale turns numbers into colours. Values beyond its ends take the colour of the end.
type Scale struct {
	low, high float64
	diverging bool
	grey      bool
	log       bool // low and high are then logarithms to base 10
}

// Sequential returns a scale that darkens from low to high.
func Sequential(low, high float64) Scale { return Scale{low: low, high: high} }

// Diverging returns a scale from blue at -limit through white at 0 to red at limit.
func Diverging(limit float64) Scale { return Scale{low: -limit, high: limit, diverging: true} }

// Ratios returns a logarithmic scale from blue at 1/limit through white at 1 to red at limit.
func Ratios(limit float64) Scale {
	scale := Diverging(math.Log10(limit))
	scale.log = true
	return scale
}

// The stops are those of ColorBrewer's Blues, Greys and RdBu, which are safe for colour-blind readers: Harrower and Brewer
// (2003), "ColorBrewer.org", The Cartographic Journal 40, 27–37.
var (
	blues = []uint32{0xf7fbff, 0xc6dbef, 0x6baed6, 0x2171b5, 0x08306b}
	greys = []uint32{0xffffff, 0xd9d9d9, 0x969696, 0x525252, 0x111111}
	cold  = []uint32{0xffffff, 0xd1e5f0, 0x92c5de, 0x4393c3, 0x2166ac, 0x053061}
	warm  = []uint32{0xffffff, 0xfddbc7, 0xf4a582, 0xd6604d, 0xb2182b, 0x67001f}
)

// shades is the number of steps in a ramp: more than the eye tells apart, yet few enough to keep
// files small. Rounding is upwards, so only an exact zero is white.
const shades = 40

func ramp(stops []uint32, share float64) canvas.Color {
	if !(share > 0) {
		return canvas.RGB(stops[0])
	}
	at := math.Ceil(min(share, 1)*shades) / shades * float64(len(stops)-1)
	k := min(int(at), len(stops)-2)
	return canvas.RGB(stops[k]).Mix(canvas.RGB(stops[k+1]), at-float64(k))
}

func (s Scale) color(value float64) canvas.Color {
	if s.log {
		value = math.Log10(value)
	}
	blues, cold, warm := blues, cold, warm
	if s.grey {
		blues, cold, warm = greys, greys, greys
	}
	switch {
	case math.IsNaN(value) && s.grey:
		return canvas.Paper
	case math.IsNaN(value):
		return grid
	case !s.diverging:
		return ramp(blues, (value-s.low)/(s.high-s.low))
	case value < 0:
		return ramp(cold, value/s.low)
	}
	return ramp(warm, value/s.high)
}

// below reports whether a value lies below the middle of a scale that has one.
func (s Scale) below(value float64) bool { return s.diverging && (value < 0 || s.log && value < 1) }

// addColorBar draws a scale and its name below what the canvas holds, starting at left.
func addColorBar(c *canvas.Canvas, left float64, name string, r axisScale, color func(value float64) canvas.Color) {
	const steps, height = 2 * shades, 9
	left = max(margin, min(left, c.Width-200-2*margin))
	width := min(200, c.Width-left-2*margin)
	r.from, r.to = left, left+width
	bar := canvas.Cells{Width: width / steps, Height: height, Columns: steps}
	for k := range steps {
		value := r.low + (r.high-r.low)*(float64(k)+0.5)/steps
		if r.Log {
			value = math.Pow(10, value)
		}
		bar.Colors = append(bar.Colors, color(value))
	}
	top := c.Height + 12
	if room := c.Width - r.to - 2*margin; labelFont.Measure(name) <= room {
		c.Text(canvas.Pt(r.to+margin, top+height/2), name, labelFont)
	} else {
		c.Height += 8
		addLines(c, left, c.Width-left-margin, name, labelFont)
		top = c.Height + 3
	}
	c.Cells(canvas.Pt(left, top), bar)
	c.Height = top + height
	if r.high > r.low {
		addXAxis(c, r)
	}
}
