package figures

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"blockfit/analysis"
	"blockfit/analysis/network"
	"blockfit/reports/document"
	"blockfit/reports/figures/canvas"
)

// A NodeMap draws nodes at given positions, on equal scales. Of a large network it draws a fixed
// sample of the nodes and of the edges, and says so.
type NodeMap struct {
	Title          string
	Network        *network.Network // gives the edges; may be nil
	X, Y           []float64
	Groups         []int32 // colours the nodes; negative is grey; may be nil
	GroupLabels    []string
	Labels         []string     // ids, to be searched for, shown on hover, and written beside a few; may be nil
	Ellipses       []Covariance // drawn as 95% regions; may be nil
	FromX, FromY   []float64    // a second position of each node, joined to the first; may be nil
	GroupsOf       string       // the title of the legend
	XLabel, YLabel string       // the map has axes if XLabel is given

	palette Palette
}

// A Covariance is that of a position in the plane.
type Covariance struct{ XX, XY, YY float64 }

// The most of each thing that a map draws.
const (
	mapNodes    = 8000
	mapHovers   = 2000
	mapEllipses = 1000
	mapLabels   = 60
)

func (NodeMap) leastWidth() float64 { return 300 }

func (m NodeMap) draw(s sheet) []*canvas.Canvas {
	m.palette = s.Palette
	c := s.newPanel(m.Title, s.widthOr(700))
	f := m.addFrame(c)
	var nodes []int
	for i := range m.X {
		if _, ok := f.at(m.X[i], m.Y[i]); ok && sampled(i, mapNodes, len(m.X)) {
			nodes = append(nodes, i)
		}
	}
	// A fixed shuffle keeps any one group from lying on top of the others.
	slices.SortFunc(nodes, func(i, j int) int { return cmp.Compare(analysis.Mix(^uint64(i)), analysis.Mix(^uint64(j))) })
	edges := m.drawEdges(c, f, int(c.Width*c.Width/100)) // more would be one grey mass
	radius := min(6, max(1.5, c.Width/11/math.Sqrt(float64(len(nodes)+1))))
	m.drawEllipses(c, f, nodes)
	m.drawMoves(c, f, nodes, radius)
	for _, i := range nodes {
		p, _ := f.at(m.X[i], m.Y[i])
		style := canvas.Style{Fill: m.color(i)}
		if len(nodes) <= mapHovers {
			style = disc(m.color(i), radius/7, m.hover(i))
		}
		style.Tag = canvas.NodeTag(optional(m.Labels, i))
		c.Draw(m.paint(i).symbol(p, radius), style)
	}
	if s.Palette.size() < len(m.GroupLabels) {
		radius *= 1.4 // the corners of a symbol
	}
	if m.Labels != nil && len(nodes) <= mapLabels {
		m.drawLabels(c, f, nodes, radius)
	} else if m.GroupLabels != nil {
		m.drawGroupNames(c, f, nodes, radius)
	}
	var remarks []Key
	sample := func(drawn, all int, things string) {
		text := fmt.Sprintf("A sample of %s of the %s %s is drawn.", document.Integer(drawn), document.Integer(all), things)
		remarks = append(remarks, Key{Label: text})
	}
	if len(m.X) > mapNodes {
		sample(len(nodes), len(m.X), "nodes")
	}
	if m.Network != nil && edges < m.Network.EdgeCount() {
		sample(edges, m.Network.EdgeCount(), "edges")
	}
	s.addLegend(c, "", remarks)
	s.finish(c, legend{title: m.GroupsOf, keys: categoryKeys(m.GroupLabels, Points)})
	return []*canvas.Canvas{c}
}

// sampled picks about limit of total items, always the same ones.
func sampled(item, limit, total int) bool {
	return total <= limit || analysis.Mix(uint64(item))%uint64(total) < uint64(limit)
}

func (m NodeMap) addFrame(c *canvas.Canvas) frame {
	xs, ys := [][]float64{m.X, m.FromX}, [][]float64{m.Y, m.FromY}
	for i, v := range m.Ellipses {
		dx, dy := ellipseRadius*math.Sqrt(v.XX), ellipseRadius*math.Sqrt(v.YY)
		xs, ys = append(xs, []float64{m.X[i] - dx, m.X[i] + dx}), append(ys, []float64{m.Y[i] - dy, m.Y[i] + dy})
	}
	x, y := Axis{Label: m.XLabel}.covering(xs...), Axis{Label: m.YLabel}.covering(ys...)
	width := c.Width - 2*margin - 20
	if m.XLabel != "" {
		width -= 45
	}
	height := width * min(max((y.high-y.low)/(x.high-x.low), 0.4), 0.9)
	perPixel := max((x.high-x.low)/width, (y.high-y.low)/height)
	stretch := func(r *axisScale, pixels float64) {
		middle := (r.low + r.high) / 2
		r.low, r.high = middle-perPixel*pixels/2, middle+perPixel*pixels/2
	}
	stretch(&y, height)
	if m.XLabel != "" {
		trial := addFrame(canvas.New(c.Width, 0), x, y, height) // the labels of Y decide the width that is left
		stretch(&x, trial.x.to-trial.x.from)
		return addFrame(c, x, y, height)
	}
	stretch(&x, width)
	x.from, x.to, y.from, y.to = margin+10, margin+10+width, c.Height+height, c.Height
	c.Height += height + gap
	return frame{x, y}
}

func (m NodeMap) paint(i int) paint { return m.palette.category(int(optional(m.Groups, i))) }

func (m NodeMap) color(i int) canvas.Color { return m.paint(i).Color }

func (m NodeMap) hover(i int) string {
	if m.Labels != nil && m.GroupLabels != nil && m.Groups[i] >= 0 {
		return m.Labels[i] + " (" + m.GroupLabels[m.Groups[i]] + ")"
	}
	return optional(m.Labels, i)
}

// drawEdges returns how many it drew. They go in batches, whose overlaps darken where edges are dense.
func (m NodeMap) drawEdges(c *canvas.Canvas, f frame, most int) (drawn int) {
	const batches = 24
	if m.Network == nil {
		return 0
	}
	var paths [batches]canvas.Path
	k := 0
	for edge := range m.Network.Edges() {
		k++
		if !sampled(k, most, m.Network.EdgeCount()) {
			continue
		}
		p, okP := f.at(m.X[edge.Source], m.Y[edge.Source])
		q, okQ := f.at(m.X[edge.Target], m.Y[edge.Target])
		if okP && okQ {
			paths[drawn%batches] = append(paths[drawn%batches], canvas.Line(p, q)...)
			drawn++
		}
	}
	opacity := min(0.5, max(0.07, c.Width/100/math.Sqrt(float64(drawn+1))))
	for _, path := range paths {
		c.Draw(path, canvas.Style{Stroke: Muted.Opacity(opacity), Width: 0.45 + opacity})
	}
	return drawn
}
