package reciprocal

import "gonum.org/v1/gonum/floats"

// A Product is one with the rows and the columns of the information that belong to the kinds' odds.
type Product struct {
	// The changes of the logarithms of the parameters:
	Odds        []Arcs
	Affinity    []float64
	Reciprocity float64

	ByKind []Arcs // how all those move the expected degrees of one node of each kind
	// ByGroups says how the odds of one group alone move its expected arcs to and from another; groups by groups.
	ByGroups []Arcs
	Both     float64 // how the odds move the expected number of pairs with both arcs
}

// NewProduct returns the storage of a product.
func (s *Sums) NewProduct() *Product {
	return &Product{
		Odds: make([]Arcs, len(s.Kinds)), Affinity: make([]float64, len(s.Affinity)),
		ByKind: make([]Arcs, len(s.Kinds)), ByGroups: make([]Arcs, len(s.Affinity)),
	}
}

// Multiply fills in a product from its changes. The amounts of the last Run must be 1.
func (s *Sums) Multiply(v *Product) {
	for k := range s.points {
		s.points[k].change = Arcs{}
	}
	for k, kind := range s.Kinds {
		s.points[s.pointOf[k]].change.add(kind.Count, v.Odds[k])
	}
	s.eachCell(s.sumChanges)
	clear(v.ByGroups)
	s.eachCell(func(c *cell, w *scratch) {
		s.multiplyFar(c, w, v)
		s.multiplyNearGroups(c, v)
	})
	for _, c := range s.all {
		for _, d := range c.near {
			s.multiplyNearPoints(c.span, d)
		}
	}
	v.Both = 0
	for k, own := range v.Odds {
		m := &s.ByKind[k]
		withBoth, product := Arcs{m[ForthBoth], m[BackBoth]}, m.weights().times(own.Out, own.In)
		product.add(1, s.points[s.pointOf[k]].product)
		product.add(v.Reciprocity, withBoth)
		v.ByKind[k] = product
		v.Both += s.Kinds[k].Count * (withBoth.Out*own.Out + withBoth.In*own.In)
	}
	for k := range s.corrections {
		c, w := &s.corrections[k], s.corrections[k].moments.weights()
		g, h, own, other := s.Kinds[c.kind].Group, s.Kinds[c.other].Group, v.Odds[c.kind], v.Odds[c.other]
		v.ByKind[c.kind].add(1, w.times(other.In+v.Affinity[g*s.groups+h], other.Out+v.Affinity[h*s.groups+g]))
		v.ByGroups[g*s.groups+h].add(s.Kinds[c.kind].Count, w.times(own.Out, own.In))
	}
}

// sumChanges sets the change of a cell's totals: out^a in^b moves by a times the change of log out, and b times that of log in.
func (s *Sums) sumChanges(c *cell, w *scratch) {
	out, in := w.first[:c.longest], w.second[:c.longest]
	clear(out)
	clear(in)
	c.changes = false
	for k := c.from; k < c.to; k++ {
		if p := &s.points[k]; p.change != (Arcs{}) {
			c.changes = true
			floats.AddScaled(out, p.change.Out, p.powers)
			floats.AddScaled(in, p.change.In, p.powers)
		}
	}
	for term := range c.change {
		c.change[term] = exponents.a[term]*out[term] + exponents.b[term]*in[term]
	}
}

// multiplyFar sets the products of a cell's points to what the far cells' odds and the affinities with them give.
func (s *Sums) multiplyFar(c *cell, w *scratch, v *Product) {
	forth, back, moved := s.coefficients[Forth][:c.longest], s.coefficients[Back][:c.longest], w.third[:c.longest]
	clear(moved)
	for k, d := range s.all {
		if terms := c.terms[k]; terms > 0 && d.changes {
			s.addFar(moved[:terms], c, d, d.change, w.first[:])
		}
	}
	for h, series := range c.byGroup {
		if x, y := v.Affinity[c.group*s.groups+h], v.Affinity[h*s.groups+c.group]; x != 0 || y != 0 {
			a, b, moved := exponents.a[:len(series)], exponents.b[:len(series)], moved[:len(series)]
			for term, value := range series {
				moved[term] += value * (a[term]*x + b[term]*y)
			}
		}
	}
	if c.changes {
		out, in := floats.MulTo(w.first[:c.longest], forth, c.change), floats.MulTo(w.second[:c.longest], back, c.change)
		for h, series := range c.byGroup {
			n := len(series)
			v.ByGroups[c.group*s.groups+h].add(1, Arcs{floats.Dot(series, out[:n]), floats.Dot(series, in[:n])})
		}
	}
	out, in := floats.MulTo(w.first[:c.longest], forth, moved), floats.MulTo(w.second[:c.longest], back, moved)
	for k := c.from; k < c.to; k++ {
		p := &s.points[k]
		p.product = Arcs{floats.Dot(out, p.powers), floats.Dot(in, p.powers)}
	}
}

// multiplyNearGroups adds what the affinities give with the near cells, and those cells' part in ByGroups.
func (s *Sums) multiplyNearGroups(c *cell, v *Product) {
	for k, w := range c.nearWeights {
		p, h := &s.points[c.from+k/len(c.near)], c.near[k%len(c.near)].group
		p.product.add(1, w.times(v.Affinity[c.group*s.groups+h], v.Affinity[h*s.groups+c.group]))
		v.ByGroups[c.group*s.groups+h].add(1, w.times(p.change.Out, p.change.In))
	}
}

// multiplyNearPoints adds what the odds of each point of c and each point of d from it on give to each other. Their weights are
// computed again, since storing them could take much memory.
func (s *Sums) multiplyNearPoints(c, d span) {
	rho := s.Reciprocity
	for k := c.from; k < min(c.to, d.to); k++ {
		p, others := &s.points[k], s.points[max(k, d.from):d.to]
		forth, back := s.odds(c.group, p.odds, d.group, Arcs{1, 1})
		own, product := p.change, p.product
		for q := range others {
			other := &others[q]
			w := weightsOf(forth*other.odds.In, back*other.odds.Out, rho)
			forOwn, forOther := w.times(other.change.In, other.change.Out), w.times(own.Out, own.In)
			product = Arcs{product.Out + forOwn.Out, product.In + forOwn.In}
			other.product.add(1, Arcs{forOther.In, forOther.Out})
		}
		p.product = product // which counts the point with itself once
	}
}
