package inference

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"blockfit/analysis/blockmodel/internal/likelihood"
	"blockfit/analysis/terms"
)

// residuals summarise Y - mu on the visible dyads of a Poisson fit. A sum of squares splits into a sum over the edges and a sum
// of squared means. Means are products, so that second sum runs over pairs of strata and not over dyads.
//
// Below, nu is mu times the activity of both ends, scaled to keep each pair's total. A node's activity is its observed total over
// its expected total.
type residuals struct {
	pearson      float64   // the sum of (Y - mu)^2 / mu
	squares      []float64 // each pair's sum of (Y - nu)^2
	squaredMeans float64   // the sum of nu^2
	expected     []float64 // each node's expected total
}

func newResiduals(ctx context.Context, at *likelihood.Point) *residuals {
	m, expected := at.Model, expectedTotals(ctx, at)
	activity := slices.Repeat([]float64{1}, len(expected))
	if !m.NodeEffects {
		floats.DivTo(activity, m.Strength, expected)
	}
	odds, affinity := make([]float64, len(activity)), make([]float64, m.Pairs.Len())
	for i, class := range m.Classes.Of {
		odds[i] = math.Exp(at.Theta[class])
	}
	for c, phi := range m.Phi(at.Theta) {
		affinity[c] = math.Exp(phi)
	}
	r := &residuals{squares: make([]float64, len(affinity)), expected: expected}
	r.pearson = m.VisibleShare() * floats.Sum(m.Phi(at.Expected))
	products := make([]float64, len(affinity))
	m.EachEdge(func(i, j int32, y float64, x []terms.Entry) {
		c := m.PairOf(i, j)
		mu := odds[i] * odds[j] * affinity[c]
		if len(x) > 0 {
			mu *= math.Exp(terms.Dot(x, m.Terms(at.Theta)))
		}
		r.pearson += y*y/mu - 2*y
		r.squares[c] += y * y
		products[c] += y * mu * activity[i] * activity[j]
	})
	floats.Mul(odds, activity)
	means, squaredMeans := at.SumRates(ctx, odds, 1), at.SumRates(ctx, odds, 2)
	floats.Scale(m.VisibleShare(), squaredMeans)
	m.EachLikelyDyad(func(i, j int32, excess float64) {
		c := m.PairOf(i, j)
		nu := odds[i] * odds[j] * affinity[c] * math.Exp(m.Covariates.Predictor(i, j, m.Terms(at.Theta)))
		squaredMeans[c] -= excess * nu * nu
	})
	for c, total := range m.Phi(m.Observed) {
		if total > 0 {
			scale := total / means[c]
			r.squares[c] = max(0, r.squares[c]+scale*(scale*squaredMeans[c]-2*products[c]))
			r.squaredMeans += scale * scale * squaredMeans[c]
		}
	}
	return r
}

// unevenness returns the z-score of the chi-square of the nodes' totals, as counts of the given unit.
func (r *residuals) unevenness(m *likelihood.Model, unit float64) float64 {
	chiSquare, variance := 0.0, 0.0
	for i, expected := range r.expected {
		chiSquare += (m.Strength[i] - expected) * (m.Strength[i] - expected) / (expected * unit)
		variance += 2 + unit/expected
	}
	return (chiSquare - float64(len(r.expected)-m.Blocks)) / math.Sqrt(variance)
}

// expectedTotals returns the total that the fit expects of each node.
func expectedTotals(ctx context.Context, at *likelihood.Point) []float64 {
	m := at.Model
	if m.NodeEffects { // they fit every total
		return m.Strength
	}
	table := at.NodeTable(ctx, nil)
	moments, byKind := table.NewMoments(), make([]float64, len(m.Kinds.Example))
	for k, node := range m.Kinds.Example {
		table.Read(node, moments)
		byKind[k] = floats.Sum(moments.Mean)
	}
	expected := make([]float64, len(m.Strength))
	for i, k := range m.Kinds.Of {
		expected[i] = byKind[k]
	}
	return expected
}
