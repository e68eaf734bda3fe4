package figures

import (
	"cmp"
	"math"
	"slices"

	"blockfit/reports/figures/canvas"
)

// ellipseRadius is the root of the 95% point of chi-squared on two degrees of freedom.
const ellipseRadius = 2.4477

// drawEllipses makes the regions lighter the more of them there are above one another.
func (m NodeMap) drawEllipses(c *canvas.Canvas, f frame, nodes []int) {
	pixels, area := ellipseRadius*(f.x.at(1)-f.x.at(0)), 0.0
	nodes = slices.DeleteFunc(slices.Clone(nodes), func(i int) bool {
		v := optional(m.Ellipses, i)
		return !(v.XX+v.YY > 0 && finite(v.XX+v.XY+v.YY) && sampled(i, mapEllipses, len(m.X)))
	})
	outlines := make([]canvas.Path, len(nodes))
	for k, i := range nodes {
		v := m.Ellipses[i]
		mean, spread := (v.XX+v.YY)/2, math.Hypot((v.XX-v.YY)/2, v.XY) // the eigenvalues are mean ± spread
		angle := -math.Atan2(2*v.XY, v.XX-v.YY) / 2                    // the canvas's y points down
		major, minor := pixels*math.Sqrt(mean+spread), pixels*math.Sqrt(max(mean-spread, 0))
		p, _ := f.at(m.X[i], m.Y[i])
		outlines[k] = canvas.Ellipse(p, canvas.Polar(major, angle), canvas.Polar(minor, angle+math.Pi/2))
		area += math.Pi * major * minor
	}
	layers := area / ((f.x.to - f.x.from) * (f.y.from - f.y.to))
	for k, i := range nodes {
		fill, stroke := min(0.12, 0.05/layers), min(0.45, max(0.06, 0.7/math.Sqrt(layers)))
		c.Draw(outlines[k], canvas.Style{Fill: m.color(i).Opacity(fill), Stroke: m.color(i).Opacity(stroke), Width: 0.6})
	}
}

func (m NodeMap) drawMoves(c *canvas.Canvas, f frame, nodes []int, radius float64) {
	if m.FromX == nil {
		return
	}
	for _, i := range nodes {
		p, _ := f.at(m.X[i], m.Y[i])
		if from, ok := f.at(m.FromX[i], m.FromY[i]); ok {
			style := canvas.Style{Fill: canvas.Paper, Stroke: m.color(i).Opacity(0.7), Width: radius / 5}
			c.Draw(append(canvas.Line(from, p), canvas.Circle(from, radius/2)...), style)
		}
	}
}

// middle returns the median of points along each axis, and their median distance from it.
func middle(points []canvas.Point) (centre canvas.Point, spread float64) {
	median := func(of func(canvas.Point) float64) float64 {
		ascending := func(p, q canvas.Point) int { return cmp.Compare(of(p), of(q)) }
		return of(slices.SortedFunc(slices.Values(points), ascending)[len(points)/2])
	}
	centre = canvas.Pt(median(func(p canvas.Point) float64 { return p.X }), median(func(p canvas.Point) float64 { return p.Y }))
	return centre, median(func(p canvas.Point) float64 { return p.Sub(centre).Length() })
}

// A clearing is the part of a map in which labels may go, and what they must keep off.
type clearing struct {
	bounds box
	taken  []box
}

func (m NodeMap) newClearing(c *canvas.Canvas, f frame, nodes []int, radius float64) *clearing {
	free := &clearing{bounds: box{f.x.from - gap/2, f.y.to - gap/2, c.Width - 2, f.y.from + gap/2}}
	for _, i := range nodes {
		p, _ := f.at(m.X[i], m.Y[i])
		free.taken = append(free.taken, boxAround(p, 2*radius, 2*radius))
		if from, ok := f.at(optional(m.FromX, i), optional(m.FromY, i)); ok && m.FromX != nil {
			free.taken = append(free.taken, boxAround(from, radius, radius))
		}
	}
	return free
}

// take claims an area, if it is free.
func (free *clearing) take(area box) bool {
	if !free.bounds.holds(area) || slices.ContainsFunc(free.taken, area.overlaps) {
		return false
	}
	free.taken = append(free.taken, area)
	return true
}

// takeNear claims the nearest free area of a size within reach of a point, trying the direction first given before the others.
func (free *clearing) takeNear(p canvas.Point, width, height, reach, direction float64) (centre canvas.Point, ok bool) {
	const directions = 16
	for distance := 0.0; distance <= reach; distance += 4 {
		for k := range directions {
			turn := float64((k+1)/2*(1-2*(k%2))) * 2 * math.Pi / directions // 0, then to either side
			centre = p.Add(canvas.Polar(distance, direction+turn))
			if free.take(boxAround(centre, width, height)) {
				return centre, true
			}
		}
	}
	return centre, false
}

// drawGroupNames names each group that keeps to one part of the map, so that a reader need not tell the colours apart. A name
// takes the nearest place that no node has, and a line leads from it to the middle of its group.
func (m NodeMap) drawGroupNames(c *canvas.Canvas, f frame, nodes []int, radius float64) {
	const fewest = 4
	font := canvas.Font{Size: max(leastFont, min(11, c.Width/50)), Color: Ink, Bold: true, Anchor: canvas.Middle}
	var all []canvas.Point
	members := make([][]canvas.Point, len(m.GroupLabels))
	for _, i := range nodes {
		if p, _ := f.at(m.X[i], m.Y[i]); m.Groups[i] >= 0 {
			all, members[m.Groups[i]] = append(all, p), append(members[m.Groups[i]], p)
		}
	}
	if len(all) == 0 || len(members) > DistinctColors {
		return
	}
	heart, whole := middle(all)
	free, names := m.newClearing(c, f, nodes, radius), canvas.New(0, 0)
	for group, points := range members {
		if len(points) < fewest {
			continue
		}
		centre, spread := middle(points)
		if spread >= whole/2 {
			continue
		}
		label, outward := font.Fit(m.GroupLabels[group], min(110, c.Width/4)), centre.Sub(heart)
		width, height := font.Measure(label)+gap, font.Size+3
		if at, ok := free.takeNear(centre, width+2, height+2, c.Width/9+width/2, math.Atan2(outward.Y, outward.X)); ok {
			color := m.palette.category(group).Mix(Ink, 0.15)
			c.Draw(canvas.Line(at, centre), canvas.Style{Stroke: color, Width: 0.7})
			names.Draw(boxAround(at, width, height).path(), canvas.Style{Fill: canvas.Paper, Stroke: color, Width: 1})
			names.Text(at, label, font)
		}
	}
	c.Place(canvas.Point{}, names)
}

// drawLabels places labels greedily: each takes the first of eight positions around its node that overlaps nothing, or is left
// out. See Christensen, Marks and Shieber (1995), "An empirical study of algorithms for point-feature label placement", ACM
// Transactions on Graphics 14, 203–232.
func (m NodeMap) drawLabels(c *canvas.Canvas, f frame, nodes []int, radius float64) {
	font := canvas.Font{Size: 10, Color: Ink, Anchor: canvas.Middle}
	free := m.newClearing(c, f, nodes, radius)
	for _, i := range nodes {
		p, _ := f.at(m.X[i], m.Y[i])
		label := font.Fit(m.Labels[i], 110)
		width := font.Measure(label) + 3 // labels that nearly touch would read as one
		sides := []canvas.Point{{X: 1}, {X: -1}, {Y: -1}, {Y: 1}, {X: 1, Y: -1}, {X: -1, Y: -1}, {X: 1, Y: 1}, {X: -1, Y: 1}}
		for _, side := range sides {
			centre := p.Add(canvas.Pt(side.X*(radius+0.5+width/2), side.Y*(radius+1+font.Size/2)))
			if free.take(boxAround(centre, width, font.Size)) {
				c.Text(centre, label, font)
				break
			}
		}
	}
}
