package inference

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"blockfit/analysis"
	"blockfit/analysis/blockmodel/internal/likelihood"
)

// A Dispersion is the ratio of a dyad's variance to its mean, as in a quasi-Poisson model (Wedderburn, Biometrika 61, 1974). It
// has the unit of the weights.
//
// Nodes may differ in activity, which a model with block effects leaves out. That hardly touches phi, because a block's mean
// activity goes into its effect. So the ratios are measured after allowing for each node's total.
type Dispersion struct {
	Pearson  float64   // Pearson's statistic over its degrees of freedom
	Estimate float64   // the ratio, pooled over the pairs of blocks
	Used     float64   // the pooled ratio that is used
	ByPair   []float64 // the ratio that is used in each pair
	// Estimated is whether the ratios that are used come from the residuals, and not from the unit or the caller.
	Estimated bool
}

// FixedDispersion uses one ratio throughout.
func FixedDispersion(m *likelihood.Model, ratio float64) *Dispersion {
	return &Dispersion{Used: ratio, ByPair: slices.Repeat([]float64{ratio}, m.Pairs.Len())}
}

// priorEdges is how many edges a pair needs for its own ratio to count as much as the pooled one.
const priorEdges = 20

// EstimateDispersion measures the dispersion of a Poisson fit. If every weight is a multiple of a divisor, the weights are
// taken as that many Poisson counts unless a test finds that they vary more. The divisor is 0 if there is none.
func EstimateDispersion(ctx context.Context, at *likelihood.Point, divisor float64) *Dispersion {
	m, r := at.Model, newResiduals(ctx, at)
	totals := floats.ScaleTo(make([]float64, m.Pairs.Len()), m.VisibleShare(), m.Phi(m.Observed))
	total, dyads := floats.Sum(totals), m.VisibleShare()*m.DyadCount()
	residualDF := func(parameters int) float64 { return max(0, dyads-float64(parameters)) }
	inflation := dyads / residualDF(m.Parameters()-m.Unpenalised()+len(m.Strength))
	pooled := inflation * floats.Sum(r.squares) / total

	d := FixedDispersion(m, cmp.Or(divisor, m.Unit))
	d.Pearson, d.Estimate = r.pearson/residualDF(m.Parameters()), pooled
	// Under Poisson, the sum of squared residuals less the total count has the variance 2 sum(mu^2) (Dean and Lawless, JASA 84,
	// 1989).
	const criticalZ = 3
	overdispersed := (pooled-divisor)*total > criticalZ*divisor*math.Sqrt(2*r.squaredMeans)
	// Uneven activity bears on the terms, so with terms it is a departure from Poisson too.
	if divisor > 0 && m.TermCount > 0 && !m.NodeEffects && r.unevenness(m, divisor) > criticalZ {
		overdispersed = true
	}
	if !overdispersed || !analysis.Float(pooled).Exists() {
		return d
	}
	d.Estimated, d.Used = true, max(divisor, pooled)
	for c, edges := range m.PairEdges {
		own := inflation * r.squares[c] / cmp.Or(totals[c], 1)
		d.ByPair[c] = max(divisor, (float64(edges)*own+priorEdges*pooled)/float64(edges+priorEdges))
	}
	return d
}

// levelVariances returns the variance of each pair's level for independent dyads: its ratio D over its information W.
//
// An estimated D can be thousands of times the total of a nearly empty pair, and the constraints would pass the absurd error
// sqrt(D / W) on to every phi. So the error is then 2 asinh(sqrt(D / W) / 2), the half-width of the score interval, which is the
// same where W is large.
func (d *Dispersion) levelVariances(at *likelihood.Point) []float64 {
	variance := floats.DivTo(make([]float64, len(d.ByPair)), d.ByPair, at.PairWeight)
	if d.Estimated {
		for c, v := range variance {
			halfWidth := 2 * math.Asinh(math.Sqrt(v)/2)
			variance[c] = halfWidth * halfWidth
		}
	}
	return variance
}

// CommonDivisor returns the greatest number of which every weight is a whole multiple, to within rounding, by Euclid's algorithm.
// It returns 0 if that number is under a millionth of some weight, as it is for measured weights.
func CommonDivisor(weights []float64) float64 {
	if len(weights) == 0 {
		return 1
	}
	divisor, largest := weights[0], slices.Max(weights)
	for _, weight := range weights {
		if math.Abs(weight-divisor*math.Round(weight/divisor)) <= 1e-9*weight {
			continue
		}
		a, b := weight, divisor
		for b > 1e-9*largest {
			a, b = b, math.Abs(math.Remainder(a, b))
		}
		if a < 1e-6*largest || a >= divisor {
			return 0
		}
		divisor /= math.Round(divisor / a) // this is a, without the rounding errors that the remainders gathered
	}
	return divisor
}
