package figures

import (
	"math"
	"slices"
	"strconv"

	"blockfit/analysis"
	"blockfit/reports/figures/canvas"
)

// An Axis covers the values drawn along it.
type Axis struct {
	Label      string
	Log        bool // values that are not positive are left out
	Reversed   bool
	Integer    bool      // ticks fall on whole numbers
	Include    []float64 // values to cover even if nothing is drawn there
	Categories []string  // names the values 0, 1, 2, ...; on Y they read downwards
}

// An axisScale places the values of an axis on the canvas.
type axisScale struct {
	Axis
	low, high float64 // after any logarithm
	from, to  float64 // where low and high lie
}

type tick struct {
	value float64
	label string
}

func (a Axis) transform(x float64) float64 {
	if a.Log {
		return math.Log10(x)
	}
	return x
}

// covering returns a scale for the values, with a little room at each end.
func (a Axis) covering(values ...[]float64) axisScale {
	if a.Categories != nil {
		return axisScale{Axis: a, low: -0.6, high: float64(len(a.Categories)) - 0.4}
	}
	var e extent
	for _, x := range slices.Concat(append(values, a.Include)...) {
		e.add(a.transform(x))
	}
	room := 0.04 * e.length()
	if size := max(math.Abs(e.low), math.Abs(e.high)); room <= 1e-10*size {
		room = max(0.5, 0.01*size)
	}
	return axisScale{Axis: a, low: e.low - room, high: e.high + room}
}

// at returns the position of a value, which is not finite if the value cannot be drawn.
func (r axisScale) at(value float64) float64 {
	share := (r.transform(value) - r.low) / (r.high - r.low)
	if r.Reversed {
		share = 1 - share
	}
	return r.from + share*(r.to-r.from)
}

// ticks returns at most about n round values.
func (r axisScale) ticks(n float64) []tick {
	var ticks []tick
	switch {
	case r.Categories != nil:
		for k := 0; k < len(r.Categories); k += int(math.Ceil(float64(len(r.Categories)) / max(n, 1))) {
			ticks = append(ticks, tick{float64(k), r.Categories[k]})
		}
	case r.Log && r.high-r.low >= 1:
		multiples := []float64{1}
		if 3*(r.high-r.low) <= n {
			multiples = []float64{1, 2, 5}
		} else if 2*(r.high-r.low) <= n+1 {
			multiples = []float64{1, 3}
		}
		for power := math.Floor(r.low); power <= r.high; power += math.Ceil((r.high - r.low) / max(n, 2)) {
			for _, multiple := range multiples {
				if value := multiple * math.Pow10(int(power)); r.low <= math.Log10(value) && math.Log10(value) <= r.high {
					ticks = append(ticks, tick{value, tickLabel(value, value)})
				}
			}
		}
	case r.Log:
		return roundTicks(math.Pow(10, r.low), math.Pow(10, r.high), n-1, r.Integer)
	default:
		return roundTicks(r.low, r.high, n, r.Integer)
	}
	return ticks
}

// roundTicks returns the multiples, between low and high, of a step of 1, 2 or 5 times a power of ten. These are the steps of
// Heckbert (1990), "Nice numbers for graph labels", Graphics Gems, 61–63.
func roundTicks(low, high, n float64, whole bool) []tick {
	if !(high > low) {
		return []tick{{low, tickLabel(low, 1)}}
	}
	least := (high - low) / max(n, 4)
	power := math.Pow10(int(math.Floor(math.Log10(least))))
	steps := []float64{power, 2 * power, 5 * power, 10 * power}
	step := steps[max(0, slices.IndexFunc(steps, func(step float64) bool { return step >= 0.75*least }))]
	if whole {
		step = max(step, 1)
	}
	var ticks []tick
	first := math.Ceil(low/step - 1e-9)
	for k := range int(math.Floor(high/step+1e-9)-first) + 1 {
		value := (first + float64(k)) * step
		ticks = append(ticks, tick{value, tickLabel(value, step)})
	}
	return ticks
}

// tickLabel spells a value with just the digits that its step needs, and a true minus sign.
func tickLabel(value, step float64) string {
	if value < 0 {
		return "−" + tickLabel(-value, step)
	}
	places := func(step float64) int { return max(0, -int(math.Floor(math.Log10(step)+1e-9))) }
	switch {
	case value == 0:
		return "0"
	case step < 1e-5 || step >= 1e11:
		return strconv.FormatFloat(value, 'e', places(step/value*10), 64)
	case step >= 1e5 && value >= 1e6:
		return strconv.FormatFloat(value/1e6, 'f', places(step/1e6), 64) + "M"
	case step >= 1e4:
		return strconv.FormatFloat(value/1e3, 'f', 0, 64) + "k"
	}
	return strconv.FormatFloat(value, 'f', places(step), 64)
}

// A frame is the area between two axes.
type frame struct{ x, y axisScale }

func (f frame) at(x, y float64) (p canvas.Point, ok bool) {
	p = canvas.Pt(f.x.at(x), f.y.at(y))
	return p, finite(p.X) && finite(p.Y)
}

// addFrame draws axes around an area of the given height, below what the canvas holds.
func addFrame(c *canvas.Canvas, x, y axisScale, height float64) frame {
	y.to = c.Height + gap
	y.from = y.to + height
	spacing := 42.0
	if y.Categories != nil {
		y.Reversed, spacing = !y.Reversed, 12
	}
	yTicks, room := y.ticks(height/spacing), 0.0
	lines, most := make([][]string, len(yTicks)), 1+analysis.OneIf(height/(float64(len(yTicks))+0.2) > 2.1*smallFont.Size)
	for k, t := range yTicks {
		lines[k] = y.tickFont().Wrap(t.label, 0.42*c.Width, most)
		room = max(room, widest(lines[k], y.tickFont()))
	}
	if y.Label != "" {
		room = max(room, 16) + writeUpright(c, y.Label, y.to+height/2, height+2*gap)
	}
	x.from, x.to = margin+room+gap, c.Width-margin-gap
	for k, t := range yTicks {
		at := y.at(t.value)
		c.Draw(canvas.Line(canvas.Pt(x.from, at), canvas.Pt(x.to, at)), canvas.Style{Stroke: grid, Width: 0.8})
		for _, line := range stacked(canvas.Pt(x.from-gap, at), lines[k], y.tickFont().Aligned(canvas.End)) {
			c.Text(line.At, line.Text, line.Font)
		}
	}
	c.Height = y.from
	addXAxis(c, x)
	return frame{x, y}
}

// writeUpright titles a vertical axis at the left edge, on one line or two, and returns the room that it took.
func writeUpright(c *canvas.Canvas, title string, middle, length float64) (room float64) {
	for _, line := range labelFont.Wrap(title, length, 2) {
		c.Text(canvas.Pt(margin+5+room, middle), line, labelFont.Aligned(canvas.Middle).Turned(upward))
		room += 14
	}
	return room + 4
}

// addXTitle titles a horizontal axis below what the canvas holds. A long title may be wider than the axis.
func addXTitle(c *canvas.Canvas, title string, from, to float64) {
	if title == "" {
		return
	}
	if spare := labelFont.Measure(title) + 1 - (to - from); spare > 0 {
		from, to = max(margin, from-spare), min(c.Width-margin, to+spare)
	}
	c.Height += 3
	addLines(c, from, to-from, title, labelFont.Aligned(canvas.Middle))
}

func (a Axis) tickFont() canvas.Font {
	font := smallFont
	if a.Categories != nil {
		font.Color = Ink
	}
	return font
}

// addXAxis draws an axis along the bottom of the canvas. Labels too wide for their places stand upright.
func addXAxis(c *canvas.Canvas, x axisScale) {
	const tickLength = 4
	y, font, spacing := c.Height, x.tickFont(), 62.0
	if x.Categories != nil {
		spacing = 12
	}
	ticks := x.ticks((x.to - x.from) / spacing)
	width, longest := widest(x.Categories, font), min(longLabel, c.Width/2)
	upright := (width+gap)*float64(len(ticks)) > x.to-x.from
	axis := canvas.Line(canvas.Pt(x.from, y), canvas.Pt(x.to, y))
	if x.Reversed {
		slices.Reverse(ticks)
	}
	written := 0.0 // where the last label ends; one that would touch it, or the edge, is left out
	for _, t := range ticks {
		at := x.at(t.value)
		axis = append(axis, canvas.Line(canvas.Pt(at, y), canvas.Pt(at, y+tickLength))...)
		if upright {
			c.Text(canvas.Pt(at, y+2*tickLength), font.Fit(t.label, longest), font.Aligned(canvas.End).Turned(upward))
		} else if half := font.Measure(t.label) / 2; at-half > written && at+half < c.Width {
			c.Text(canvas.Pt(at, y+13), t.label, font.Aligned(canvas.Middle))
			written = at + half + 4
		}
	}
	c.Draw(axis, canvas.Style{Stroke: Muted, Width: 0.8})
	c.Height += 21
	if upright {
		c.Height += min(width, longest) - 10
	}
	addXTitle(c, x.Label, x.from, x.to)
}
