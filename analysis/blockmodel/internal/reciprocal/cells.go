package reciprocal

import (
	"cmp"
	"math"
	"slices"

	"blockfit/analysis"
)

type point struct {
	odds   Arcs
	size   float64   // its odds, relative to the totals of its group
	powers []float64 // out^a in^b, in the units of its cell

	mass    float64 // its nodes' total amount
	moments Moments // of one of its nodes, before the corrections
	change  Arcs    // the total over its nodes
	product Arcs    // of one of its nodes
}

type cell struct {
	span
	most        Arcs      // their largest odds, which are the units of their powers
	mostProduct float64   // of out and in
	terms       []int16   // of the series with each cell; 0 if that is near
	longest     int       // of those
	near        []span    // the points of the near cells
	nearWeights []weights // of one node of each of its points with each span; points by spans
	changes     bool      // some of its odds do, in the current product

	// Series:
	mass, change []float64   // the totals over its nodes of out^a in^b, times their amount or the change of its logarithm
	byGroup      [][]float64 // what a node's powers are multiplied by to give its sum of x^a y^b over a group's far cells
	storage      []float64   // of the series and the powers
}

// A span is consecutive points of one group.
type span struct{ group, from, to int }

// findPoints sorts the kinds of each group from the largest odds down, and joins those that are equal.
func (s *Sums) findPoints() {
	total, size := make([]Arcs, s.groups), make([]float64, len(s.Kinds))
	for _, kind := range s.Kinds {
		total[kind.Group].add(kind.Count, kind.Odds)
	}
	for k, kind := range s.Kinds {
		size[k] = kind.Odds.Out*inverse(total[kind.Group].Out) + kind.Odds.In*inverse(total[kind.Group].In)
	}
	slices.SortFunc(s.order, func(k, l int) int {
		first, second := &s.Kinds[k], &s.Kinds[l]
		if first.Group != second.Group {
			return first.Group - second.Group
		}
		return cmp.Or(cmp.Compare(size[l], size[k]), cmp.Compare(first.Odds.Out, second.Odds.Out), k-l)
	})
	s.points = s.points[:0]
	for at, k := range s.order {
		kind := s.Kinds[k]
		if before := s.Kinds[s.order[max(0, at-1)]]; at == 0 || before.Group != kind.Group || before.Odds != kind.Odds {
			s.points = append(s.points, point{odds: kind.Odds, size: size[k]})
		}
		s.pointOf[k], s.firstPoint[kind.Group+1] = len(s.points)-1, len(s.points)
	}
}

// inverse is 0 for 0, the odds of a role that a node lacks.
func inverse(odds float64) float64 {
	if odds == 0 {
		return 0
	}
	return 1 / odds
}

// cutCells starts a cell wherever the points have become smaller by a step, unless few are left. Short steps leave fewer pairs
// of points near, and long ones make fewer pairs of cells, which matters with many groups.
func (s *Sums) cutCells() {
	const fewPoints = 16
	step := 1.5 + float64(s.groups)/25
	for g := range s.groups {
		cells, end := s.cells[g][:0], s.firstPoint[g+1]
		for from := s.firstPoint[g]; from < end; from = cells[len(cells)-1].to {
			cells = slices.Grow(cells, 1)[:len(cells)+1] // keeps the storage of an earlier cell
			c := &cells[len(cells)-1]
			c.group, c.from, c.to, c.most, c.mostProduct = g, from, from, Arcs{}, 0
			for ; c.to < end && (end-c.to < fewPoints || !(step*s.points[c.to].size < s.points[from].size)); c.to++ {
				odds := s.points[c.to].odds
				c.most = Arcs{max(c.most.Out, odds.Out), max(c.most.In, odds.In)}
				c.mostProduct = max(c.mostProduct, odds.Out*odds.In)
			}
		}
		s.cells[g] = cells
	}
	s.all = s.all[:0]
	for _, cells := range s.cells {
		for k := range cells {
			s.all = append(s.all, &cells[k])
		}
	}
}

// odds returns x and y between a node of the group g and one of h.
func (s *Sums) odds(g int, own Arcs, h int, other Arcs) (x, y float64) {
	return own.Out * other.In * s.Affinity[g*s.groups+h], own.In * other.Out * s.Affinity[h*s.groups+g]
}

// termsBetween returns the length of the series between two cells, or 0 if they are near.
func (s *Sums) termsBetween(c, d *cell) int {
	const termsPerPair = 4 // so many cost as much as a pair of points
	// The result must be the same from either side, to the last bit.
	x, y := s.odds(c.group, c.most, d.group, d.most)
	affinities := s.Affinity[c.group*s.groups+d.group] * s.Affinity[d.group*s.groups+c.group]
	ratio := max(float64(x)+float64(y), math.Sqrt(s.Reciprocity*affinities*(c.mostProduct*d.mostProduct)))
	if !(ratio <= mostRatio) {
		return 0
	}
	terms := termsFor(ratio)
	return terms * analysis.OneIf(terms < termsPerPair*(c.to-c.from)*(d.to-d.from))
}

// planCell chooses the lengths of a cell's series, makes room for them, and sets the powers of its points.
func (s *Sums) planCell(c *cell, _ *scratch) {
	c.terms, c.near = analysis.Resized(c.terms, len(s.all)), c.near[:0]
	lengths := make([]int, s.groups)
	for k, d := range s.all {
		terms := s.termsBetween(c, d)
		c.terms[k], lengths[d.group] = int16(terms), max(lengths[d.group], terms)
		if last := len(c.near) - 1; terms == 0 && last >= 0 && c.near[last].group == d.group && c.near[last].to == d.from {
			c.near[last].to = d.to
		} else if terms == 0 {
			c.near = append(c.near, d.span)
		}
	}
	c.longest = max(1, slices.Max(lengths))
	room := (2 + c.to - c.from) * c.longest
	for _, length := range lengths {
		room += length
	}
	c.storage = analysis.Resized(c.storage, room)
	unused := c.storage
	take := func(length int) (series []float64) {
		series, unused = unused[:length], unused[length:]
		return series
	}
	c.mass, c.change, c.byGroup = take(c.longest), take(c.longest), c.byGroup[:0]
	for _, length := range lengths {
		c.byGroup = append(c.byGroup, take(length))
	}
	for k := c.from; k < c.to; k++ {
		p := &s.points[k]
		p.powers = setPowers(take(c.longest), p.odds.Out*inverse(c.most.Out), p.odds.In*inverse(c.most.In))
	}
}

// addFar adds to sum the first terms of the totals of the cell d, as the cell c sees them. The out of one end goes with the in of
// the other, so the terms are mirrored.
func (s *Sums) addFar(sum []float64, c, d *cell, totals, scratch []float64) {
	x, y := s.odds(c.group, c.most, d.group, d.most)
	mirror := exponents.mirror[:len(sum)]
	for term, power := range setPowers(scratch[:len(sum)], x, y) {
		sum[term] += power * totals[mirror[term]]
	}
}
