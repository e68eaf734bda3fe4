package reciprocal

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"blockfit/analysis"
)

// Arcs hold a value for the arcs that a node sends, and one for those that it receives.
type Arcs struct{ Out, In float64 }

func (a *Arcs) add(times float64, other Arcs) {
	a.Out += times * other.Out
	a.In += times * other.In
}

// A Kind is some nodes that are alike.
type Kind struct {
	Group int
	Count float64
	Odds  Arcs // 0 for a role that they lack
}

// An Exception is a pair of kinds of one node each that lacks an arc, or both.
type Exception struct {
	From, To    int
	Forth, Back bool // which arcs it has
	Returned    bool // its one arc is conditional on an opposite that is present
}

// Sums are those over the pairs of distinct nodes. The caller sets the parameters, and then calls Place and Run.
type Sums struct {
	Kinds       []Kind
	Affinity    []float64 // groups by groups
	Reciprocity float64   // rho

	ByKind   []Moments // of one node of each kind, with all others
	ByGroups []Moments // of the ordered pairs from one group to another; groups by groups

	groups       int
	exceptions   []Exception
	coefficients coefficients
	corrections  []correction
	order        []int // of the kinds
	pointOf      []int // each kind
	points       []point
	firstPoint   []int    // of each group
	cells        [][]cell // of each group
	all          []*cell
	scratch      []scratch // of each group
}

type scratch struct{ first, second, third [mostTerms]float64 }

// A correction is what each node of a kind has with one node of another, beyond what the cells give it.
type correction struct {
	kind, other int
	moments     Moments
}

// New returns the sums for some kinds. Every group must have one.
func New(kinds []Kind, groups int, exceptions []Exception) *Sums {
	s := &Sums{
		Kinds: kinds, Affinity: make([]float64, groups*groups), groups: groups, exceptions: exceptions,
		ByKind: make([]Moments, len(kinds)), ByGroups: make([]Moments, groups*groups), pointOf: make([]int, len(kinds)),
		firstPoint: make([]int, groups+1), cells: make([][]cell, groups), scratch: make([]scratch, groups),
	}
	for k := range kinds {
		s.order = append(s.order, k)
	}
	return s
}

// eachCell visits the cells. Those of one group are visited in turn, so what is summed by group has one order.
func (s *Sums) eachCell(visit func(*cell, *scratch)) {
	analysis.Parallel(s.groups, func(g int) {
		for k := range s.cells[g] {
			visit(&s.cells[g][k], &s.scratch[g])
		}
	})
}

// Place plans the sums for the parameters.
func (s *Sums) Place() {
	s.coefficients.set(s.Reciprocity)
	s.findPoints()
	s.cutCells()
	s.eachCell(s.planCell)
	s.corrections = s.corrections[:0]
	for k := range s.Kinds {
		s.correct(Exception{From: k, To: k})
	}
	for _, e := range s.exceptions {
		s.correct(e)
		s.correct(Exception{e.To, e.From, e.Back, e.Forth, e.Returned})
	}
}

func (s *Sums) correct(e Exception) {
	from, to := s.Kinds[e.From], s.Kinds[e.To]
	x, y := s.odds(from.Group, from.Odds, to.Group, to.Odds)
	var usual, m Moments
	usual.set(x, y, s.Reciprocity)
	if e.Forth || e.Back {
		given := math.Pow(s.Reciprocity, float64(analysis.OneIf(e.Returned)))
		m.set(x*given*float64(analysis.OneIf(e.Forth)), y*given*float64(analysis.OneIf(e.Back)), s.Reciprocity)
	}
	if e.Returned { // the one arc is then the statistic of both
		m[Both], m[BothBoth], m[ForthBoth], m[BackBoth] = m[Forth]+m[Back], m[ForthForth]+m[BackBack], m[ForthForth], m[BackBack]
	}
	m.add(-1, &usual)
	s.corrections = append(s.corrections, correction{e.From, e.To, m})
}

// Run sets ByKind and ByGroups, with each node counted as often as the amount of its kind says. It may leave them unfinished if
// the context is cancelled.
func (s *Sums) Run(ctx context.Context, amount []float64) {
	for k := range s.points {
		s.points[k].mass = 0
	}
	for k, kind := range s.Kinds {
		s.points[s.pointOf[k]].mass += kind.Count * amount[k]
	}
	s.eachCell(func(c *cell, _ *scratch) {
		clear(c.mass)
		for k := c.from; k < c.to; k++ {
			floats.AddScaled(c.mass, s.points[k].mass, s.points[k].powers)
		}
	})
	clear(s.ByGroups)
	s.eachCell(func(c *cell, w *scratch) {
		s.sumFar(c, w)
		c.nearWeights = c.nearWeights[:0]
		s.eachNear(ctx, c, func(p, h int, m *Moments) {
			c.nearWeights = append(c.nearWeights, m.weights())
			s.points[p].moments.add(1, m)
			s.ByGroups[c.group*s.groups+h].add(s.points[p].mass, m)
		})
	})
	for k, p := range s.pointOf {
		s.ByKind[k] = s.points[p].moments
	}
	for k := range s.corrections {
		c := &s.corrections[k]
		kind := s.Kinds[c.kind]
		s.ByKind[c.kind].add(amount[c.other], &c.moments)
		s.ByGroups[kind.Group*s.groups+s.Kinds[c.other].Group].add(kind.Count*amount[c.kind]*amount[c.other], &c.moments)
	}
}

// sumFar sets the moments of a cell's points, and adds to those of its group, from the cells that are not near.
func (s *Sums) sumFar(c *cell, w *scratch) {
	for _, series := range c.byGroup {
		clear(series)
	}
	for k, d := range s.all {
		if terms := c.terms[k]; terms > 0 {
			s.addFar(c.byGroup[d.group][:terms], c, d, d.mass, w.first[:])
		}
	}
	total := w.second[:c.longest]
	clear(total)
	for h, series := range c.byGroup {
		if len(series) > 0 {
			floats.Add(total[:len(series)], series)
			m := s.coefficients.sum(c.mass, series, w.first[:])
			s.ByGroups[c.group*s.groups+h].add(1, &m)
		}
	}
	for k := c.from; k < c.to; k++ {
		s.points[k].moments = s.coefficients.sum(s.points[k].powers, total, w.first[:])
	}
}

// eachNear visits the moments of one node of each of a cell's points with each near span, which is in the group h.
func (s *Sums) eachNear(ctx context.Context, c *cell, visit func(p, h int, m *Moments)) {
	var pair, sum Moments
	for p := c.from; p < c.to && ctx.Err() == nil; p++ {
		for _, d := range c.near {
			sum = Moments{}
			forth, back := s.odds(c.group, s.points[p].odds, d.group, Arcs{1, 1})
			for q := d.from; q < d.to; q++ {
				other := &s.points[q]
				pair.set(forth*other.odds.In, back*other.odds.Out, s.Reciprocity)
				sum.add(other.mass, &pair)
			}
			visit(p, d.group, &sum)
		}
	}
}

// EachPart visits moments that add up to those of one node of each kind with each group. The amounts of the last Run must be 1.
func (s *Sums) EachPart(ctx context.Context, visit func(kind, group int, m *Moments)) {
	kindsOf := make([][]int, len(s.points))
	for k, p := range s.pointOf {
		kindsOf[p] = append(kindsOf[p], k)
	}
	visitPoint := func(p, h int, m *Moments) {
		for _, k := range kindsOf[p] {
			visit(k, h, m)
		}
	}
	var m Moments
	for _, c := range s.all {
		for p := c.from; p < c.to; p++ {
			for h, series := range c.byGroup {
				m = s.coefficients.sum(s.points[p].powers, series, s.scratch[0].first[:])
				visitPoint(p, h, &m)
			}
		}
		s.eachNear(ctx, c, visitPoint)
	}
	for k := range s.corrections {
		c := &s.corrections[k]
		visit(c.kind, s.Kinds[c.other].Group, &c.moments)
	}
}
