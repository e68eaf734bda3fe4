package likelihood

import (
	"gonum.org/v1/gonum/floats"

	"blockfit/analysis/terms"
)

// Moments are the sums over all dyads that the likelihood and its derivatives need at one point.
type Moments struct {
	LogPartition float64   // the sum of b(eta)
	Expected     []float64 // the expected sufficient statistics
	EffectWeight []float64 // the sum of w over the dyads at the nodes of each class
	PairWeight   []float64 // the sum of w over each pair of blocks
	// PairCovariance is the sum over each pair's arcs of their covariance with their opposites. It is nil without mutual.
	PairCovariance []float64

	cross []float64 // the sum of w x over each pair of blocks; pairs by terms
	gram  []float64 // the sum of w x x'; terms by terms
	terms int
}

func newMoments(l *Layout) Moments {
	return Moments{
		Expected: l.Vector(), EffectWeight: make([]float64, l.EffectCount), PairWeight: make([]float64, l.Pairs.Len()),
		cross: make([]float64, l.Pairs.Len()*l.TermCount), gram: make([]float64, l.TermCount*l.TermCount), terms: l.TermCount,
	}
}

// Cross returns the sum of w x over a pair of blocks.
func (m *Moments) Cross(c int) []float64 { return m.cross[c*m.terms : (c+1)*m.terms] }

// GramRow returns the sum of w x_t x over all dyads.
func (m *Moments) GramRow(t int) []float64 { return m.gram[t*m.terms : (t+1)*m.terms] }

// AddDyads counts dyads of one pair of blocks that have the same covariates and this total weight.
func (m *Moments) AddDyads(c int, x []terms.Entry, weight float64) {
	m.PairWeight[c] += weight
	for _, e := range x {
		m.cross[c*m.terms+e.Column] += weight * e.Value
		for _, f := range x {
			m.gram[e.Column*m.terms+f.Column] += weight * e.Value * f.Value
		}
	}
}

// addGram adds value to the entries (s, t) and (t, s), which are one when s = t.
func (m *Moments) addGram(s, t int, value float64) {
	m.gram[s*m.terms+t] += value
	if s != t {
		m.gram[t*m.terms+s] += value
	}
}

func (m *Moments) arrays() [6][]float64 {
	return [...][]float64{m.Expected, m.EffectWeight, m.PairWeight, m.PairCovariance, m.cross, m.gram}
}

func (m *Moments) reset() {
	m.LogPartition = 0
	for _, array := range m.arrays() {
		clear(array)
	}
}

func (m *Moments) add(other *Moments) {
	m.LogPartition += other.LogPartition
	for k, array := range m.arrays() {
		part := other.arrays()[k]
		if part != nil { // a task has no PairCovariance
			floats.Add(array, part)
		}
	}
}
