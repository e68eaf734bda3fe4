package likelihood

import (
	"context"
	"math"
	"slices"

	"blockfit/analysis"
	"blockfit/analysis/blockmodel/internal/pairs"
	"blockfit/analysis/blockmodel/internal/reciprocal"
	"blockfit/analysis/terms"
)

// actorStrata are the actors whose ends are in the same strata, which are the groups of package reciprocal.
type actorStrata struct {
	of               []int   // each actor
	sender, receiver []int32 // an end of each, or terms.NoEnd

	// Of the arcs from each stratum to each:
	pair []int // or pairs.None
	x    [][]terms.Entry
}

// maxActorStrata bounds the tables of strata by strata.
const maxActorStrata = 600

// findStrata returns nil if there are too many. An actor with one role has the odds 0 in the other, and so may join any stratum
// that agrees with it in the first.
func (a *actors) findStrata(m *Model) *actorStrata {
	s, numbers := &actorStrata{of: make([]int, len(a.size))}, map[[2]int32]int{}
	for _, bothRoles := range [...]bool{true, false} {
		for k := range a.size {
			if bothRoles != (a.out[k] != pairs.None && a.in[k] != pairs.None) {
				continue
			}
			sender, receiver, key := int32(terms.NoEnd), int32(terms.NoEnd), [2]int32{-1, -1}
			if a.out[k] != pairs.None {
				sender, key[0] = a.sender[k], m.Strata.Of[a.sender[k]]
			}
			if a.in[k] != pairs.None {
				receiver, key[1] = a.receiver[k], m.Strata.Of[a.receiver[k]]
			}
			if _, seen := numbers[key]; !seen {
				number := len(s.sender)
				numbers[key], numbers[[2]int32{key[0], -1}], numbers[[2]int32{-1, key[1]}] = number, number, number
				s.sender, s.receiver = append(s.sender, sender), append(s.receiver, receiver)
			}
			s.of[k] = numbers[key]
		}
	}
	if len(s.sender) > maxActorStrata {
		return nil
	}
	row := m.Covariates.NewRow()
	for _, i := range s.sender {
		for h, j := range s.receiver {
			c, x := pairs.None, []terms.Entry(nil)
			if i != terms.NoEnd && j != terms.NoEnd {
				row.Load(i, s.receiver[h:h+1])
				c, x = m.PairOf(i, j), slices.Clone(row.Entries(0))
			}
			s.pair, s.x = append(s.pair, c), append(s.x, x)
		}
	}
	return s
}

// opposite returns the place of the arcs that return those at a place in the tables.
func (s *actorStrata) opposite(place int) int {
	return place%len(s.sender)*len(s.sender) + place/len(s.sender)
}

// mutualSeries are the same sums as mutualSums, by package reciprocal. They are for node effects, and many actors in few strata.
type mutualSeries struct {
	model *Model
	*actors
	sums    *reciprocal.Sums
	product *reciprocal.Product
	ones    []float64
}

func newMutualSeries(m *Model) *mutualSeries {
	a := m.actors
	kinds, exceptions := make([]reciprocal.Kind, len(a.size)), []reciprocal.Exception(nil)
	for k, size := range a.size {
		kinds[k] = reciprocal.Kind{Group: a.strata.of[k], Count: size}
		for _, e := range a.exceptions[k] {
			exceptions = append(exceptions,
				reciprocal.Exception{From: k, To: e.other, Forth: e.forth, Back: e.back, Returned: e.returned})
		}
	}
	sums := reciprocal.New(kinds, len(a.strata.sender), exceptions)
	return &mutualSeries{m, a, sums, sums.NewProduct(), slices.Repeat([]float64{1}, len(kinds))}
}

// predictor returns phi + x . beta at a place in the tables of the strata.
func (s *mutualSeries) predictor(theta []float64, place int) float64 {
	return at(s.model.Phi(theta), s.strata.pair[place]) + terms.Dot(s.strata.x[place], s.model.Terms(theta))
}

func (s *mutualSeries) evaluate(ctx context.Context, theta []float64, moments *Moments) {
	m, sums, last := s.model, s.sums, s.model.TermCount-1
	for k := range sums.Kinds {
		sums.Kinds[k].Odds = reciprocal.Arcs{Out: oddsAt(theta, s.out[k]), In: oddsAt(theta, s.in[k])}
	}
	for place, c := range s.strata.pair {
		sums.Affinity[place] = float64(analysis.OneIf(c != pairs.None)) * math.Exp(s.predictor(theta, place))
	}
	sums.Reciprocity = math.Exp(m.Terms(theta)[last])
	sums.Place()
	sums.Run(ctx, s.ones)

	moments.reset()
	for k, size := range s.size {
		node := &sums.ByKind[k]
		addAt(moments.Expected, s.out[k], size*node[reciprocal.Forth])
		addAt(moments.Expected, s.in[k], size*node[reciprocal.Back])
		addAt(moments.EffectWeight, s.out[k], size*node[reciprocal.ForthForth])
		addAt(moments.EffectWeight, s.in[k], size*node[reciprocal.BackBack])
	}
	for place := range sums.ByGroups {
		s.addArcs(moments, place)
	}
}

// addArcs adds the moments of the arcs from one stratum to another, and half of those that they share with their opposites.
func (s *mutualSeries) addArcs(moments *Moments, place int) {
	m, total, last := s.model, &s.sums.ByGroups[place], s.model.TermCount-1
	moments.LogPartition += total[reciprocal.LogPartition] / 2
	m.Terms(moments.Expected)[last] += total[reciprocal.Both] / 2
	moments.addGram(last, last, total[reciprocal.BothBoth]/2)
	c, x := s.strata.pair[place], s.strata.x[place]
	if c == pairs.None {
		return
	}
	m.Phi(moments.Expected)[c] += total[reciprocal.Forth]
	moments.AddDyads(c, x, total[reciprocal.ForthForth])
	moments.PairCovariance[c] += total[reciprocal.ForthBack]
	moments.Cross(c)[last] += total[reciprocal.ForthBoth]
	for _, e := range x {
		m.Terms(moments.Expected)[e.Column] += total[reciprocal.Forth] * e.Value
		moments.addGram(e.Column, last, total[reciprocal.ForthBoth]*e.Value)
	}
	for _, back := range s.strata.x[s.strata.opposite(place)] {
		covariance := total[reciprocal.ForthBack] * back.Value
		moments.Cross(c)[back.Column] += covariance
		for _, e := range x {
			moments.GramRow(e.Column)[back.Column] += covariance * e.Value
		}
	}
}

func (s *mutualSeries) addEffectInformation(_ *Moments, v, out []float64) {
	m, p, last := s.model, s.product, s.model.TermCount-1
	for k := range p.Odds {
		p.Odds[k] = reciprocal.Arcs{Out: at(v, s.out[k]), In: at(v, s.in[k])}
	}
	for place := range p.Affinity {
		p.Affinity[place] = s.predictor(v, place)
	}
	p.Reciprocity = m.Terms(v)[last]
	s.sums.Multiply(p)
	for k, size := range s.size {
		addAt(out, s.out[k], size*p.ByKind[k].Out)
		addAt(out, s.in[k], size*p.ByKind[k].In)
	}
	m.Terms(out)[last] += p.Both
	for place, c := range s.strata.pair {
		moved := p.ByGroups[place].Out + p.ByGroups[s.strata.opposite(place)].In
		addAt(m.Phi(out), c, moved)
		for _, e := range s.strata.x[place] {
			m.Terms(out)[e.Column] += moved * e.Value
		}
	}
}

// fillTable fills the rows of the kinds, which are the effects. They hold no gaps.
func (s *mutualSeries) fillTable(ctx context.Context, t *NodeTable) {
	m, amount := s.model, make([]float64, len(s.size))
	for f, values := range t.functions {
		for _, role := range [...]struct {
			own, other []int
			mean       int
		}{{s.out, s.in, reciprocal.Forth}, {s.in, s.out, reciprocal.Back}} {
			for k, effect := range role.other {
				amount[k] = at(values, effect)
			}
			s.sums.Run(ctx, amount)
			for k, effect := range role.own {
				if effect != pairs.None {
					t.view(t.row(effect)).Partner[f] = s.sums.ByKind[k][role.mean]
				}
			}
		}
	}
	s.sums.Run(ctx, s.ones)
	add := func(effect int, other int32, place int, mean, weight float64) {
		if effect == pairs.None || other == terms.NoEnd {
			return
		}
		out := t.view(t.row(effect))
		out.Mean[m.Block[other]] += mean
		out.Weight[m.Block[other]] += weight
		for _, e := range s.strata.x[place] {
			out.Terms[e.Column] += mean * e.Value
		}
	}
	s.sums.EachPart(ctx, func(k, h int, part *reciprocal.Moments) {
		place := s.strata.of[k]*len(s.strata.sender) + h
		add(s.out[k], s.strata.receiver[h], place, part[reciprocal.Forth], part[reciprocal.ForthForth])
		add(s.in[k], s.strata.sender[h], s.strata.opposite(place), part[reciprocal.Back], part[reciprocal.BackBack])
	})
	s.addMutual(t)
}

// addMutual gives each end half of its node's pairs with both arcs. An arc that is conditional on its opposite counts wholly at
// its own two ends.
func (s *mutualSeries) addMutual(t *NodeTable) {
	add := func(effect int, value float64) {
		if effect != pairs.None {
			t.view(t.row(effect)).Terms[s.model.TermCount-1] += value
		}
	}
	for k := range s.size {
		add(s.out[k], s.sums.ByKind[k][reciprocal.Both]/2)
		add(s.in[k], s.sums.ByKind[k][reciprocal.Both]/2)
		for _, e := range s.exceptions[k] {
			if !e.returned {
				continue
			}
			from, to := k, e.other
			if e.back {
				from, to = to, from
			}
			mean, _, _ := t.point.Dyad(s.sender[from], s.receiver[to])
			add(s.out[from], mean/2)
			add(s.in[from], -mean/2)
			add(s.in[to], mean/2)
			add(s.out[to], -mean/2)
		}
	}
}
