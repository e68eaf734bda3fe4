package figures

import (
	"cmp"
	"math"
	"slices"

	"blockfit/analysis"
	"blockfit/reports/figures/canvas"
)

// A Chart draws series on a pair of axes, in the order given.
type Chart struct {
	Title  string
	X, Y   Axis
	Series []Series
	Rules  []Rule
	Legend string  // the title of the names of the series
	Width  float64 // where the style sets none; if 0, half a page, or more for long categories of Y
	Height float64 // of the area between the axes; if 0, enough for the categories of Y
}

// A Mark is the shape of a series.
type Mark uint8

// The marks.
const (
	Line Mark = iota
	Points
	Band // from Low to High
	Bars // from 0
)

// A Series is a list of values drawn alike. Where Y has categories, Low, High and bars run along X.
type Series struct {
	Name           string // its entry in the legend, if any
	Mark           Mark
	X, Y           []float64
	Low, High      []float64    // of a Band, or the error bars of Points
	Color          canvas.Color // the category of its index if zero
	Width          float64      // of a Line; 0 is the usual
	Dashed, Hollow bool
	Hover          []string // for each point or bar
}

// A Rule is a reference line across a chart, at a value of Y or, if it is vertical, of X.
type Rule struct {
	At       float64
	Vertical bool
	Label    string
}

func (chart Chart) leastWidth() float64 {
	return max(260, 190+min(widest(chart.Y.Categories, smallFont), longLabel))
}

// draw cuts a chart with many rows into parts on one scale, which lie side by side where they fit.
func (chart Chart) draw(s sheet) []*canvas.Canvas {
	const mostRows = 56
	rows, width := len(chart.Y.Categories), s.widthOr(Page)
	columns := 1 + analysis.OneIf(rows > 32 && width >= 2*chart.leastWidth())
	parts := columns * ((rows + columns*mostRows - 1) / (columns * mostRows))
	if parts < 2 || chart.Height > 0 {
		wanted := cmp.Or(chart.Width, max(Page/2, math.Ceil(chart.leastWidth())+130))
		return []*canvas.Canvas{chart.drawOn(s.newPanel(chart.Title, s.widthOr(wanted)), s)}
	}
	each := (rows + parts - 1) / parts
	return s.tile(columns, func(cell sheet) (drawn []*canvas.Canvas) {
		c := s.newPanel(chart.Title, cell.widthOr(Page))
		headroom := c.Height
		for first := 0; first < rows; first += each {
			part := chart.rows(first, min(first+each, rows))
			part.Y.Categories = append(part.Y.Categories, make([]string, each-len(part.Y.Categories))...)
			drawn, c = append(drawn, part.drawOn(c, cell)), canvas.New(c.Width, headroom)
		}
		return drawn
	})
}

// drawOn draws the chart below what the canvas holds.
func (chart Chart) drawOn(c *canvas.Canvas, on sheet) *canvas.Canvas {
	height := 210.0
	if rows := len(chart.Y.Categories); rows > 0 {
		height = max(40, float64(rows)*max(13, min(26, 360/float64(rows)))+8)
	}
	if slices.ContainsFunc(chart.Rules, func(rule Rule) bool { return rule.Vertical && rule.Label != "" }) {
		c.Height += 10 // the label goes above the rule, clear of the series
	}
	x, y := chart.axisScales()
	f := addFrame(c, x, y, cmp.Or(chart.Height, height))
	var keys []Key
	for _, rule := range chart.Rules {
		rule.draw(c, f)
	}
	for k, s := range chart.Series {
		key := Key{Label: s.Name, Mark: s.Mark, Color: cmp.Or(s.Color, Category(k)), Width: s.Width, Hollow: s.Hollow}
		color := on.Palette.paint(key.Color)
		key.Dashed = s.Dashed || color.round%2 == 1
		s.draw(c, f, color, key.style(color))
		if s.Name != "" {
			keys = append(keys, key)
		}
	}
	labelRules(c, f, chart.Rules)
	on.finish(c, legend{title: chart.Legend, keys: keys})
	return c
}

// rows returns the part of the chart that shows some categories of Y, with the whole chart's X.
func (chart Chart) rows(from, to int) Chart {
	part := chart
	part.Y.Categories, part.Series = slices.Clone(chart.Y.Categories[from:to]), slices.Clone(chart.Series)
	for k, s := range chart.Series {
		part.X.Include = slices.Concat(part.X.Include, s.X, s.Low, s.High)
		part.Series[k].Y = make([]float64, len(s.Y))
		for i, y := range s.Y {
			part.Series[k].Y[i] = y - float64(from)
			if int(math.Round(y)) < from || int(math.Round(y)) >= to {
				part.Series[k].Y[i] = math.NaN()
			}
		}
	}
	return part
}

func (chart Chart) axisScales() (x, y axisScale) {
	var xs, ys [][]float64
	places, amounts := &xs, &ys
	if chart.Y.Categories != nil {
		places, amounts = amounts, places
	}
	for _, s := range chart.Series {
		xs, ys = append(xs, s.X), append(ys, s.Y)
		*amounts = append(*amounts, s.Low, s.High)
		if s.Mark == Bars && len(s.X) > 0 {
			*amounts = append(*amounts, []float64{0})
			half := leastStep(s.X) / 2
			*places = append(*places, []float64{slices.Min(s.X) - half, slices.Max(s.X) + half})
		}
	}
	for _, rule := range chart.Rules {
		if rule.Vertical {
			xs = append(xs, []float64{rule.At})
		} else {
			ys = append(ys, []float64{rule.At})
		}
	}
	return chart.X.covering(xs...), chart.Y.covering(ys...)
}

// leastStep returns the least distance between two different values, or 1 if there is none.
func leastStep(values []float64) float64 {
	sorted := slices.Compact(slices.Sorted(slices.Values(values)))
	var steps extent
	for k := 1; k < len(sorted); k++ {
		steps.add(sorted[k] - sorted[k-1])
	}
	return cmp.Or(steps.low, 1)
}

func (s Series) draw(c *canvas.Canvas, f frame, color paint, style canvas.Style) {
	switch s.Mark {
	case Line:
		var path canvas.Path
		for _, segment := range segments(f, s.X, s.Y) {
			path = append(path, canvas.Line(segment...)...)
			if len(segment) == 1 {
				path = append(path, canvas.Circle(segment[0], 1)...)
			}
		}
		c.Draw(path, style)
	case Band:
		s.drawBand(c, f, style)
	case Points:
		s.drawPoints(c, f, color, style)
	case Bars:
		s.drawBars(c, f, style)
	}
}

// segments splits a line wherever a value cannot be drawn.
func segments(f frame, xs, ys []float64) [][]canvas.Point {
	all := [][]canvas.Point{nil}
	for k := range xs {
		if p, ok := f.at(xs[k], ys[k]); ok {
			all[len(all)-1] = append(all[len(all)-1], p)
		} else {
			all = append(all, nil)
		}
	}
	return all
}

// clamped returns the position of a value, or the end of the axis that it lies beyond.
func (r axisScale) clamped(value float64) float64 {
	if r.Log {
		value = max(value, 0)
	}
	return min(max(r.at(value), min(r.from, r.to)), max(r.from, r.to))
}

func (s Series) drawBand(c *canvas.Canvas, f frame, style canvas.Style) {
	var upper, lower []canvas.Point
	for k := range s.X {
		if x, low, high := f.x.at(s.X[k]), f.y.clamped(s.Low[k]), f.y.clamped(s.High[k]); finite(x + low + high) {
			upper, lower = append(upper, canvas.Pt(x, high)), append(lower, canvas.Pt(x, low))
		}
	}
	slices.Reverse(lower)
	c.Draw(canvas.Polygon(append(upper, lower...)...), style)
}

func (s Series) drawPoints(c *canvas.Canvas, f frame, color paint, style canvas.Style) {
	const sparse, mostPoints = 120, 4000
	radius := 3.6
	if len(s.X) > sparse {
		radius, style.Fill = 2.2, style.Fill.Opacity(0.6)
	}
	taken := map[[2]int]bool{} // past mostPoints, only one point is drawn in each square of two pixels
	for k := range s.X {
		p, ok := f.at(s.X[k], s.Y[k])
		pixel := [2]int{int(p.X / 2), int(p.Y / 2)}
		if !ok || len(s.X) > mostPoints && taken[pixel] {
			continue
		}
		taken[pixel] = true
		if s.Low != nil && !math.IsNaN(s.Low[k]+s.High[k]) {
			bar := canvas.Line(canvas.Pt(p.X, f.y.clamped(s.Low[k])), canvas.Pt(p.X, f.y.clamped(s.High[k])))
			if f.y.Categories != nil {
				bar = canvas.Line(canvas.Pt(f.x.clamped(s.Low[k]), p.Y), canvas.Pt(f.x.clamped(s.High[k]), p.Y))
			}
			c.Draw(bar, canvas.Style{Stroke: cmp.Or(style.Stroke, style.Fill), Width: 1.3})
		}
		style.Hover, style.Tag = optional(s.Hover, k), canvas.NodeTag("")
		c.Draw(color.symbol(p, radius), style)
	}
}

func (s Series) drawBars(c *canvas.Canvas, f frame, style canvas.Style) {
	half := 0.42 * leastStep(s.X)
	for k := range s.X {
		left, right, bottom, top := s.X[k]-half, s.X[k]+half, 0.0, s.Y[k]
		if f.y.Categories != nil {
			left, right, bottom, top = 0, s.X[k], s.Y[k]-0.35, s.Y[k]+0.35
		}
		if _, ok := f.at(s.X[k], s.Y[k]); ok {
			x, y := f.x.clamped(left), f.y.clamped(top)
			style.Hover = optional(s.Hover, k)
			c.Draw(canvas.Rectangle(x, y, f.x.clamped(right)-x, f.y.clamped(bottom)-y), style)
		}
	}
}

func (rule Rule) draw(c *canvas.Canvas, f frame) {
	from, to := canvas.Pt(f.x.from, f.y.at(rule.At)), canvas.Pt(f.x.to, f.y.at(rule.At))
	if rule.Vertical {
		from, to = canvas.Pt(f.x.at(rule.At), f.y.from), canvas.Pt(f.x.at(rule.At), f.y.to)
	}
	if finite(from.X + from.Y) {
		c.Draw(canvas.Line(from, to), canvas.Style{Stroke: Muted, Width: 0.9, Dash: 3})
	}
}

// labelRules names each rule near the top or the right, moving a label down until it is clear.
func labelRules(c *canvas.Canvas, f frame, rules []Rule) {
	var placed []box
	for _, rule := range rules {
		width := smallFont.Measure(rule.Label)
		centre := canvas.Pt(f.x.to-width/2, f.y.at(rule.At)-8)
		if rule.Vertical {
			centre = canvas.Pt(min(max(f.x.at(rule.At), f.x.from+width/2), f.x.to-width/2), f.y.to-9)
		}
		if rule.Label == "" || !finite(centre.X+centre.Y) {
			continue
		}
		for slices.ContainsFunc(placed, boxAround(centre, width, 13).overlaps) {
			centre.Y += 14
		}
		placed = append(placed, boxAround(centre, width, 13))
		c.Text(centre, rule.Label, smallFont.Aligned(canvas.Middle))
	}
}

// Add appends a point, with the text that a browser shows over it.
func (s *Series) Add(x, y float64, hover string) {
	s.X, s.Y, s.Hover = append(s.X, x), append(s.Y, y), append(s.Hover, hover)
}
