package inference

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"blockfit/analysis"
	"blockfit/analysis/blockmodel/internal/likelihood"
	"blockfit/analysis/blockmodel/internal/pairs"
	"blockfit/analysis/blockmodel/internal/solver"
	"blockfit/analysis/dyadic"
)

// Each row of phi sums to zero, so a pair can have a positive phi only because other blocks keep to themselves. A pair's excess
// is its phi less a baseline a_r + a_s that no cohesion can distort, because it is fitted to the pairs of different blocks alone.
// That is quasi-independence (Goodman, JASA 63, 1968). Two blocks have only one such pair, so there the baseline of each pair
// passes through the other two. With two modes, every pair is between different groups.
//
// The baseline is fitted by least absolute deviations, so that a few real attractions do not move it. The variance of an excess
// is taken from a linear stand-in: the residual from an inverse-variance least-squares fit that leaves the pair out.
type excess struct {
	estimate []float64
	tested   []bool

	standIn AdditiveFit
	scale   []float64 // turns a residual of the stand-in into one that leaves the pair out
	// ownScale multiplies the errors of the pair's own level in its test, and ownVariance is their variance for independent
	// dyads.
	ownScale, ownVariance []float64
	skewAllowance         []float64 // the least by which the test's variance exceeds V_dyad
}

// newExcess takes the variance of each pair's level for independent dyads.
func newExcess(ctx context.Context, at *likelihood.Point, variance []float64) (*excess, error) {
	m, count := at.Model, len(variance)
	e := &excess{
		tested: make([]bool, count), scale: make([]float64, count),
		ownScale: slices.Repeat([]float64{1}, count), ownVariance: slices.Clone(variance), skewAllowance: make([]float64, count),
	}
	baseline := m.Pairs.Baseline()
	precision, rootDyads := make([]float64, count), make([]float64, count)
	for c, inBaseline := range baseline {
		if inBaseline {
			precision[c], rootDyads[c] = 1/variance[c], math.Sqrt(m.Phi(m.Trials)[c])
		}
	}
	var identified bool
	e.standIn, identified = NewAdditiveFit(&m.Pairs, precision)
	if !identified {
		return nil, solver.ErrSingular
	}
	for c, pair := range m.Pairs.All() {
		leverage := precision[c] * e.standIn.variance(pair)
		if leverage < 1-1e-9 && (m.Blocks != 3 || pair.Within()) && m.Pairs.Free() > 0 {
			e.tested[c], e.scale[c] = true, 1/(1-leverage)
		}
	}
	phi := m.Phi(at.Theta)
	if m.Blocks <= 3 || m.Pairs.Free() <= 1 { // a fit that leaves a pair out is exact
		e.estimate = make([]float64, count)
		e.linear(e.estimate, phi)
	} else {
		// Inverse variances as weights would let a strong attraction pull the baseline up to itself.
		e.estimate = leastAbsoluteDeviations(&m.Pairs, phi, rootDyads)
		if m.Pairs.Rectangular() {
			e.resolveSeries(phi)
			e.resolveTwoWay(phi)
		} else {
			e.resolveConfounding(phi)
		}
	}
	e.correctWald(ctx, at)
	return e, ctx.Err()
}

// linear sets out to the stand-in for each pair's excess.
func (e *excess) linear(out, psi []float64) {
	floats.Mul(e.standIn.pairs.Residuals(out, psi, e.standIn.Effects(psi)), e.scale)
}

// resolveConfounding serves four blocks, where the baseline can shift an excess between a pair and its complement at no cost to
// the other pairs of different blocks. The pair with the larger phi takes all of an excess, and alone is tested. The other takes
// all of a deficit.
func (e *excess) resolveConfounding(phi []float64) {
	table := e.standIn.pairs
	for c, pair := range table.All() {
		others := table.Confounded(c)
		if len(others) == 0 {
			continue
		}
		other := others[0]
		if phi[c] < phi[other] || phi[c] == phi[other] && c > other {
			continue
		}
		shift := e.estimate[c] - max(0, e.estimate[c]+e.estimate[other])
		a := slices.Repeat([]float64{-shift / 2}, table.Blocks())
		a[pair.R], a[pair.S] = shift/2, shift/2
		table.Residuals(e.estimate, e.estimate, a)
		e.tested[other] = false
	}
}

// resolveSeries does the same in a rectangular table. Of the pairs of a series that are in excess, the one with the largest phi
// takes all of it and alone is tested. The baseline passes through the others.
func (e *excess) resolveSeries(phi []float64) {
	table, target := e.standIn.pairs, slices.Clone(e.estimate)
	for _, series := range table.Series() {
		var sums [2]float64
		for side, members := range series {
			for _, c := range members {
				sums[side] += e.estimate[c]
			}
		}
		candidates, total := series[analysis.OneIf(sums[1] > sums[0])], math.Abs(sums[0]-sums[1])
		if len(candidates) == 0 { // all are in deficit
			continue
		}
		chosen := slices.MaxFunc(candidates, func(c, d int) int { return cmp.Compare(phi[c], phi[d]) })
		for _, c := range slices.Concat(series[0], series[1]) {
			target[c], e.tested[c] = 0, c == chosen
		}
		target[chosen] = total
	}
	floats.SubTo(target, e.estimate, target)
	table.Residuals(e.estimate, e.estimate, e.standIn.Effects(target))
}

// resolveTwoWay serves four directed blocks. A one-way attraction is identified there, but the baseline can shift what both links
// of two groups have in excess to the links of the other two. The two with the larger phi take all of it.
func (e *excess) resolveTwoWay(phi []float64) {
	table := e.standIn.pairs
	for c, pair := range table.All() {
		opposite, others := table.Opposite(c), table.Complement(c)
		if opposite <= c || len(others) != 2 || phi[c]+phi[opposite] <= phi[others[0]]+phi[others[1]] {
			continue
		}
		shift := min(e.estimate[others[0]], e.estimate[others[1]])
		if min(e.estimate[c], e.estimate[opposite])+shift <= 0 {
			continue
		}
		a := slices.Repeat([]float64{shift / 2}, table.Blocks())
		for _, r := range []int{pair.R, pair.S, table.Twin(pair.R), table.Twin(pair.S)} {
			a[r] = -shift / 2
		}
		table.Residuals(e.estimate, e.estimate, a)
	}
}

// correctWald mends two faults of Wald's test, from each pair's total O and information W, and those at the baseline, E0 and W0.
//
// It is blind to a nearly complete pair, whose W vanishes (Hauck and Donner, JASA 72, 1977). So the test takes
// g = min(1 / W, excess / (O - E0)) in place of 1 / W, and g^2 max(W, W0) as the variance of independent dyads.
//
// It is too quick to accept a few edges where fewer were expected, since W is then well above W0. With x = log(W / W0), Wald's
// statistic for a Poisson count is x^2 / (2 (x - 1 + e^-x)) times the likelihood ratio's. The variance is not let below that
// multiple.
func (e *excess) correctWald(ctx context.Context, at *likelihood.Point) {
	m, theta := at.Model, slices.Clone(at.Theta)
	floats.Sub(m.Phi(theta), e.estimate)
	baseline := m.At(ctx, theta)
	for c, w := range at.PairWeight {
		w0, surplus := baseline.PairWeight[c], m.Phi(at.Expected)[c]-m.Phi(baseline.Expected)[c]
		shift := e.estimate[c]
		if m.Covariates.Mutual && at.PairCovariance[c] != 0 { // the excess of the opposite pair adds to the surplus
			shift += at.PairCovariance[c] / w * e.estimate[m.Pairs.Opposite(c)]
		}
		if min(e.estimate[c], shift) < 1e-3 || surplus <= 0 {
			continue
		}
		e.ownScale[c] = w * min(1/w, shift/surplus)
		e.ownVariance[c] *= e.ownScale[c] * e.ownScale[c] * max(1, w0/w)
		if x := math.Log(w / w0); x > 1e-3 {
			e.skewAllowance[c] = e.ownVariance[c] * (x*x/(2*(x+math.Expm1(-x))) - 1)
		}
	}
}

// levelVariances returns the part of the variance of each excess, and of each asymmetry, that comes from the levels of the pairs.
func (e *excess) levelVariances(errors levelErrors) []float64 {
	table, variance := e.standIn.pairs, make([]float64, len(e.estimate))
	for c, pair := range table.All() {
		variance[c] = e.ownVariance[c] + e.scale[c]*e.standIn.variance(pair)
	}
	if !table.Directed() {
		return variance
	}
	// Add what the covariance of opposite pairs gives. The corrections to Wald's test make that approximate, hence a floor.
	const leastShare = 0.05
	scaled := levelErrors{errors.variance, make([]float64, len(variance))}
	for c, covariance := range errors.opposite {
		if covariance != 0 {
			scaled.opposite[c] = covariance * e.ownScale[c] * e.ownScale[table.Opposite(c)]
		}
	}
	uncorrelated, fromErrors := slices.Clone(variance), e.standIn.residualVariances(scaled)
	for c, v := range uncorrelated {
		if e.tested[c] {
			variance[c] = max(leastShare*v, e.scale[c]*e.scale[c]*fromErrors[c]+e.ownVariance[c]-errors.variance[c])
		}
	}
	// Least absolute deviations gain little from that covariance, so an asymmetry counts it only between the link's own levels.
	ofAsymmetry := make([]float64, len(variance))
	e.addOpposites(ofAsymmetry, uncorrelated, 1)
	for c, v := range ofAsymmetry {
		if v > 0 && e.tested[table.Opposite(c)] {
			ofAsymmetry[c] = max(leastShare*v, v-2*scaled.opposite[c])
		} else if v > 0 {
			ofAsymmetry[c] = max(v, variance[c])
		}
	}
	return append(variance, ofAsymmetry...)
}

// addOpposites sets out, for each link that has an opposite, to its value plus sign times that of the opposite. With the sign -1
// and the excesses, that is the link's asymmetry. A pair that is not tested lies on the baseline, and counts as 0.
func (e *excess) addOpposites(out, values []float64, sign float64) {
	for c := range out {
		out[c] = 0
		if other := e.standIn.pairs.Opposite(c); other != pairs.None && other != c && e.tested[c] {
			out[c] = values[c] + sign*values[other]*float64(analysis.OneIf(e.tested[other]))
		}
	}
}

// asymmetryPValues returns the two-sided p-value of each link's asymmetry where that is positive, and 1 elsewhere.
func (e *excess) asymmetryPValues(variance []dyadic.Variance) []float64 {
	p := make([]float64, len(variance))
	e.addOpposites(p, e.estimate, -1)
	for c, asymmetry := range p {
		p[c] = 1
		if asymmetry > 0 {
			p[c] = 2 * variance[c].UpperTail(asymmetry)
		}
	}
	return p
}

// pValues returns the one-sided p-value of each excess, adjusted over all pairs. That of a pair that is not tested is 1.
func (e *excess) pValues(variance []dyadic.Variance) []float64 {
	p := slices.Repeat([]float64{1}, len(variance))
	for c, v := range variance {
		if e.tested[c] {
			v.Used = max(v.Used, v.Dyad+e.skewAllowance[c])
			p[c] = v.UpperTail(e.estimate[c])
		}
	}
	for c := range p {
		if !e.tested[c] || e.standIn.pairs.Free() > 1 {
			continue
		}
		for _, other := range e.standIn.pairs.Confounded(c) { // two blocks: one odds ratio
			p[c] = min(p[c], p[other])
		}
	}
	return analysis.Holm(p)
}
