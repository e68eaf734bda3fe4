package canvas

import "math"

// A Point is a position or a displacement.
type Point struct{ X, Y float64 }

// Pt returns the point (x, y).
func Pt(x, y float64) Point { return Point{x, y} }

// Polar returns the point at a distance from the origin, at an angle in radians clockwise from east.
func Polar(distance, angle float64) Point {
	return Point{distance * math.Cos(angle), distance * math.Sin(angle)}
}

// Add returns p + q.
func (p Point) Add(q Point) Point { return Point{p.X + q.X, p.Y + q.Y} }

// Sub returns p - q.
func (p Point) Sub(q Point) Point { return Point{p.X - q.X, p.Y - q.Y} }

// Times returns p scaled by k.
func (p Point) Times(k float64) Point { return Point{k * p.X, k * p.Y} }

// Length returns the distance of p from the origin.
func (p Point) Length() float64 { return math.Hypot(p.X, p.Y) }

// Rotated returns p turned clockwise about the origin by an angle in radians.
func (p Point) Rotated(angle float64) Point {
	sin, cos := math.Sincos(angle)
	return Point{p.X*cos - p.Y*sin, p.X*sin + p.Y*cos}
}

// A Path is an outline. Paths can be appended to each other, to be painted in one style.
type Path []segment

type segment struct {
	verb   verb
	points [3]Point
}

type verb uint8

const (
	moveTo    verb = iota // points[0]
	lineTo                // points[0]
	curveTo               // a cubic Bézier curve: two control points, then the end
	closePath             // back to the last moveTo
	circleAt              // about points[0], with radius points[1].X
)

// Line joins the points in order.
func Line(points ...Point) Path {
	path := make(Path, len(points))
	for k, p := range points {
		path[k] = segment{lineTo, [3]Point{p}}
	}
	if len(path) > 0 {
		path[0].verb = moveTo
	}
	return path
}

// Polygon joins the points in order, and the last to the first.
func Polygon(points ...Point) Path {
	if len(points) == 0 {
		return nil
	}
	return append(Line(points...), segment{verb: closePath})
}

// Rectangle returns the rectangle whose top left corner is (x, y).
func Rectangle(x, y, width, height float64) Path {
	return Polygon(Pt(x, y), Pt(x+width, y), Pt(x+width, y+height), Pt(x, y+height))
}

// Curve returns the cubic Bézier curve from a to d with control points b and c.
func Curve(a, b, c, d Point) Path { return Path{{moveTo, [3]Point{a}}, {curveTo, [3]Point{b, c, d}}} }

// Ribbon returns a band of the given height whose upper edge leaves from level, and arrives at to level.
func Ribbon(from, to Point, height float64) Path {
	middle := (from.X + to.X) / 2
	lowerFrom, lowerTo := from.Add(Pt(0, height)), to.Add(Pt(0, height))
	return append(Curve(from, Pt(middle, from.Y), Pt(middle, to.Y), to),
		segment{lineTo, [3]Point{lowerTo}},
		segment{curveTo, [3]Point{Pt(middle, lowerTo.Y), Pt(middle, lowerFrom.Y), lowerFrom}},
		segment{verb: closePath})
}

// Circle returns a circle.
func Circle(centre Point, radius float64) Path {
	return Path{{circleAt, [3]Point{centre, {X: radius}}}}
}

// Ellipse returns the ellipse whose half axes are the perpendicular displacements u and v.
func Ellipse(centre, u, v Point) Path {
	const kappa = 4 * (math.Sqrt2 - 1) / 3 // the control distance that best imitates a quarter circle
	path := Line(centre.Add(u))
	for range 4 {
		from, to := centre.Add(u), centre.Add(v)
		path = append(path, segment{curveTo, [3]Point{from.Add(v.Times(kappa)), to.Add(u.Times(kappa)), to}})
		u, v = v, u.Times(-1)
	}
	return append(path, segment{verb: closePath})
}

// A pen is a library's way to build a path.
type pen struct {
	move, line func(x, y float64)
	curve      func(x1, y1, x2, y2, x, y float64)
	close      func()
}

// trace follows the path with a pen, after moving it to origin and scaling it.
func (path Path) trace(pen pen, origin Point, scale float64) {
	place := func(p Point) Point { return p.Add(origin).Times(scale) }
	for _, s := range path {
		a, b, c := place(s.points[0]), place(s.points[1]), place(s.points[2])
		switch s.verb {
		case moveTo:
			pen.move(a.X, a.Y)
		case lineTo:
			pen.line(a.X, a.Y)
		case curveTo:
			pen.curve(a.X, a.Y, b.X, b.Y, c.X, c.Y)
		case closePath:
			pen.close()
		case circleAt:
			radius := s.points[1].X
			Ellipse(s.points[0], Pt(radius, 0), Pt(0, radius)).trace(pen, origin, scale)
		}
	}
}
