package inference

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"blockfit/analysis"
	"blockfit/analysis/blockmodel/internal/likelihood"
	"blockfit/analysis/blockmodel/internal/pairs"
	"blockfit/analysis/terms"
)

// levelErrors are the covariance of the pairs' levels, at known effects and terms. Only opposite pairs vary together.
type levelErrors struct {
	variance []float64
	opposite []float64 // each pair's covariance with its opposite, where that is another pair; nil if all are zero
}

// modelErrors are those that the model gives.
func modelErrors(at *likelihood.Point, dispersion *Dispersion) levelErrors {
	e := levelErrors{variance: dispersion.levelVariances(at)}
	if at.PairCovariance == nil {
		return e
	}
	e.opposite = make([]float64, len(e.variance))
	for c, covariance := range at.PairCovariance {
		switch other := at.Model.Pairs.Opposite(c); {
		case other == c:
			e.variance[c] = 1 / (at.PairWeight[c] + covariance)
		case other != pairs.None:
			determinant := at.PairWeight[c]*at.PairWeight[other] - covariance*covariance
			e.variance[c], e.opposite[c] = at.PairWeight[other]/determinant, -covariance/determinant
		}
	}
	return e
}

// reciprocity is what the covariance of opposite arcs adds to the variances of a directed model that takes them as independent.
type reciprocity struct {
	pairs []float64 // the sum of the covariances over each pair's arcs
	terms []float64 // what is added to the variance of each term
}

// newReciprocity sums the products of opposite arcs' residuals, in the form Y (Y' - mu'). That has the same mean, and is zero
// off the edges.
func newReciprocity(in *influence) reciprocity {
	m := in.at.Model
	const parts = 16 // they depend on the data alone, and so does the order of the additions
	sums, senders := make([]reciprocity, parts), int(m.Roles.Senders)
	analysis.Parallel(parts, func(k int) {
		sums[k] = reciprocity{pairs: make([]float64, m.Pairs.Len()), terms: make([]float64, m.TermCount)}
		forth, back := m.Covariates.NewRow(), m.Covariates.NewRow()
		for i := k * senders / parts; i < (k+1)*senders/parts; i++ {
			sums[k].addSender(in, int32(i), forth, back)
		}
	})
	for _, part := range sums[1:] {
		floats.Add(sums[0].pairs, part.pairs)
		floats.Add(sums[0].terms, part.terms)
	}
	return sums[0]
}

// addSender adds the arcs from i. It takes two rows to work in.
func (r reciprocity) addSender(in *influence, i int32, forth, back *terms.Row) {
	m, to := in.at.Model, in.at.Model.Twin(i)
	if to == terms.NoEnd {
		return
	}
	arcs := in.neighbours
	into, end := arcs.Offsets[to], arcs.Offsets[to+1] // the arcs to the same node that are yet to be met
	forth.Load(i, arcs.Row(int(i)))
	for k, j := range forth.Others {
		from := m.Twin(j)
		if from == terms.NoEnd || m.Dyads.HasMissing() && !m.Contains(from, to) {
			continue
		}
		for into < end && arcs.Neighbours[into] < from {
			into++
		}
		mean, _, _ := in.at.Dyad(from, to)
		residual := -mean
		if into < end && arcs.Neighbours[into] == from {
			residual += arcs.Weight(into)
		}
		product := arcs.Weight(arcs.Offsets[i]+k) * residual
		r.pairs[m.PairOf(i, j)] += product / 2
		r.pairs[m.PairOf(from, to)] += product / 2
		if m.TermCount == 0 {
			continue
		}
		back.Load(from, []int32{to})
		forthX, backX := forth.Entries(k), back.Entries(0)
		for t := range r.terms {
			r.terms[t] += product * in.onTerm(t, i, j, forthX) * in.onTerm(t, from, to, backX)
		}
	}
}

// The bounds on an estimated correlation of opposite arcs, which keep every variance positive.
const (
	leastCorrelation = -0.5
	mostCorrelation  = 0.95
)

// bounded keeps a covariance within those bounds, given the variance.
func bounded(covariance, variance float64) float64 {
	return min(max(covariance, leastCorrelation*variance), mostCorrelation*variance)
}

// addTo returns the errors with these covariances. Empty and complete pairs keep their adjusted data, and so have none.
func (r reciprocity) addTo(at *likelihood.Point, independent levelErrors) levelErrors {
	m := at.Model
	e := levelErrors{slices.Clone(independent.variance), make([]float64, len(r.pairs))}
	fixed := func(c int) bool { return m.IsEmpty(c) || m.IsComplete(c) }
	for c, sum := range r.pairs {
		other := m.Pairs.Opposite(c)
		if other == pairs.None || fixed(c) || fixed(other) {
			continue
		}
		covariance := bounded(sum/(at.PairWeight[c]*at.PairWeight[other]),
			math.Sqrt(independent.variance[c]*independent.variance[other]))
		if other == c {
			e.variance[c] += covariance
		} else {
			e.opposite[c] = covariance
		}
	}
	return e
}

// interactionVariances returns the variance of each phi that comes from these errors.
func (e levelErrors) interactionVariances(table *pairs.Table) []float64 {
	if !table.Rectangular() {
		return table.InteractionVariances(e.variance)
	}
	fit, _ := NewAdditiveFit(table, slices.Repeat([]float64{1}, table.Len())) // a whole table identifies its main effects
	return fit.residualVariances(e)
}

// residualVariances returns those of the fit's residuals in a rectangular table. With Omega the weights and M the fit's inverse,
// the effects are a = M X' Omega psi.
func (f AdditiveFit) residualVariances(e levelErrors) []float64 {
	table, n := f.pairs, f.pairs.Blocks()
	// eachError visits the pairs whose levels vary with that of c.
	eachError := func(c int, visit func(d int, covariance float64)) {
		visit(c, e.variance[c])
		if e.opposite != nil && e.opposite[c] != 0 {
			visit(table.Opposite(c), e.opposite[c])
		}
	}
	totals := mat.NewDense(n, n, nil) // the covariance of X' Omega psi
	for c, pair := range table.All() {
		eachError(c, func(d int, covariance float64) {
			for _, r := range [2]int{pair.R, pair.S} {
				row := totals.RawRowView(r)
				row[table.At(d).R] += f.weight[c] * f.weight[d] * covariance
				row[table.At(d).S] += f.weight[c] * f.weight[d] * covariance
			}
		})
	}
	var effects mat.Dense
	effects.Product(f.inverse, totals, f.inverse)
	form := func(matrix mat.Matrix, c, d int) float64 {
		p, q := table.At(c), table.At(d)
		return matrix.At(p.R, q.R) + matrix.At(p.R, q.S) + matrix.At(p.S, q.R) + matrix.At(p.S, q.S)
	}
	variance := make([]float64, table.Len())
	for c := range variance {
		variance[c] = e.variance[c] + form(&effects, c, c)
		eachError(c, func(d int, covariance float64) { variance[c] -= 2 * covariance * f.weight[d] * form(f.inverse, d, c) })
	}
	return variance
}
