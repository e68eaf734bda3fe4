package change

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"blockfit/analysis"
	"blockfit/analysis/blockmodel/internal/inference"
	"blockfit/analysis/blockmodel/internal/solver"
	"blockfit/analysis/dyadic"
)

// A Span is the periods from From up to To, which is not among them.
type Span struct{ From, To int }

// Holds reports whether a period is in the span.
func (s Span) Holds(t int) bool { return s.From <= t && t < s.To }

// spans lists what is set against the other periods: each period alone and, in a sequence, all from some period on. Those that
// stand for the same contrast are listed once.
func spans(periods int, sequence bool) (all []Span) {
	if periods == 2 {
		return []Span{{1, 2}}
	}
	for t := range periods {
		all = append(all, Span{t, t + 1})
	}
	for t := 2; sequence && t < periods-1; t++ {
		all = append(all, Span{t, periods})
	}
	return all
}

// A side is the weighted sum of a pair's cells over some periods.
type side struct {
	observed, ownInformation        float64
	expected, information, variance float64 // in the steady model
	total, edges, dyads             float64 // without weights
}

func (n cell) side(eta float64) side {
	if n.dyads == 0 {
		eta = 0 // an absent cell has no residual, and the same variance wherever the steady model puts it
	}
	mean, information := n.at(eta)
	return side{
		observed: n.weight * n.observed, ownInformation: n.weight * n.information,
		expected: n.weight * mean, information: n.weight * information,
		variance: n.weight * n.weight * n.dispersion * information,
		total:    n.observed, edges: n.edges, dyads: n.dyads,
	}
}

// plus leaves out absent cells unless there are no others, so that an empty side stays empty.
func (a side) plus(b side) side {
	if a.dyads == 0 && b.dyads > 0 {
		return b
	} else if b.dyads == 0 && a.dyads > 0 {
		return a
	}
	return side{
		a.observed + b.observed, a.ownInformation + b.ownInformation,
		a.expected + b.expected, a.information + b.information, a.variance + b.variance,
		a.total + b.total, a.edges + b.edges, a.dyads + b.dyads,
	}
}

// residual is how far the side's level lies above the steady model's, to first order.
func (a side) residual() float64 { return (a.observed - a.expected) / a.information }

// levelVariance is that of the residual, for dyads that are independent both within and across periods.
func (a side) levelVariance() float64 { return a.variance / (a.information * a.information) }

// scale turns a weighted residual total into a change of the level. The residuals are those of the periods' own fits, so they
// are brought to the variance that they would have in the steady model.
func (a side) scale() float64 {
	if a.ownInformation == 0 {
		return 0
	}
	return 1 / math.Sqrt(a.ownInformation*a.information)
}

// asCount returns the side in counts without dispersion, and their mean in the steady model.
func (a side) asCount() (n count, expected float64) {
	perCount := a.information / a.variance
	return newCount(perCount*a.observed, perCount*a.expected, perCount*a.information), perCount * a.expected
}

// level returns how far the side's level lies above the steady model's, and Wald's variance of that.
func (a side) level() (level, variance float64) {
	n, expected := a.asCount()
	eta := n.link(n.adjusted(expected))
	_, information := n.at(eta)
	// This is the half-width of the score interval, which stays moderate where the total is small beside its dispersion.
	halfWidth := 2 * math.Asinh(0.5/math.Sqrt(information))
	return eta - n.link(expected), halfWidth * halfWidth
}

// A contrast sets the periods of a span against the others. Its lists have an element for each pair.
type contrast struct {
	Span
	in, out    []side
	difference []float64 // of the residuals
	// persistence multiplies the variance of a difference, for the dyads that are in several periods. Its mean serves the terms.
	persistence     []float64
	meanPersistence float64
	baseline        inference.AdditiveFit
	fitted          []float64 // the baseline's effects
	cohesion        []float64 // see cohesionWeights
	// variances are those of each pair's change, then of each term's, and last of the cohesion's.
	variances []dyadic.Variance
}

// sumSides sets the sides and the differences of every contrast, from the steady model's linear predictors.
func (s *study) sumSides(eta [][]float64) {
	count := len(s.periods)
	own, before, after := make([]side, count), make([]side, count+1), make([]side, count+1)
	for c := range s.Pairs.Len() {
		for t, p := range s.periods {
			own[t] = p.cells[c].side(eta[t][c])
			before[t+1] = before[t].plus(own[t])
		}
		for t := count - 1; t >= 0; t-- {
			after[t] = after[t+1].plus(own[t])
		}
		for _, k := range s.contrasts {
			k.in[c], k.out[c] = own[k.From], before[k.From].plus(after[k.To])
			if k.To == count {
				k.in[c] = after[k.From]
			}
			k.difference[c] = k.in[c].residual() - k.out[c].residual()
		}
	}
}

// dyadVariance returns V_dyad of a pair's difference.
func (k *contrast) dyadVariance(c int) float64 {
	return k.persistence[c] * (k.in[c].levelVariance() + k.out[c].levelVariance())
}

// fitBaseline fits block activities to the differences of the pairs that are not set apart.
func (s *study) fitBaseline(k *contrast, apart []bool) error {
	weight := make([]float64, len(apart))
	for c := range weight {
		if !apart[c] {
			weight[c] = 1 / k.dyadVariance(c)
		}
	}
	var identified bool
	k.baseline, identified = inference.NewAdditiveFit(&s.Pairs, weight)
	if !identified {
		return solver.ErrSingular
	}
	k.fitted = k.baseline.Effects(k.difference)
	k.cohesion = s.cohesionWeights(k, weight)
	return nil
}

// leastRemainder is the least 1 - leverage of a pair that the baseline does not simply pass through.
const leastRemainder = 1e-6

// mostVariance is that of a baseline that says nothing, and whose last digits depend on rounding.
const mostVariance = 1e3

// departure returns a pair's difference less the baseline of the other pairs, and the variance of that baseline.
func (s *study) departure(k *contrast, c int) (departure, ofBaseline float64, identified bool) {
	baseline, variance, remainder := s.baselineWithout(k, c)
	if remainder < leastRemainder || variance > mostVariance*remainder || min(k.in[c].dyads, k.out[c].dyads) == 0 {
		return 0, 0, false
	}
	return k.difference[c] - onLogScale(baseline), variance / remainder, true
}

// baselineWithout returns what the other pairs predict for a pair. It also returns the variance of the fit that the pair is part
// of, and 1 less its leverage there.
func (s *study) baselineWithout(k *contrast, c int) (baseline, variance, remainder float64) {
	pair := s.Pairs.At(c)
	leverage, variance := k.baseline.Leverage(c)
	return (k.fitted[pair.R] + k.fitted[pair.S] - leverage*k.difference[c]) / (1 - leverage), variance, 1 - leverage
}

// onLogScale turns a mean of residuals, (O - E) / E, into a difference of levels. The two agree near zero, but a few edges where
// next to none were expected have a residual of hundreds, which stands only for its logarithm.
func onLogScale(residual float64) float64 { return 2 * math.Asinh(residual/2) }

// fewestEdges is how many edges the side that has more than expected needs for a test, as a finding does.
const fewestEdges = 5

func (k *contrast) enoughEdges(c int, departure float64) bool {
	if departure > 0 {
		return k.in[c].edges >= fewestEdges
	}
	return k.out[c].edges >= fewestEdges
}

func (k *contrast) untested() Change { return Change{Span: k.Span, Estimate: math.NaN(), P: 1} }

// pairChange estimates and tests the change of a pair.
//
// The totals of its two sides are tested against the baseline as if that were known, and the baseline's variance is then added
// to the one that this statistic implies. The result is divided by the design effect, the robust variance over that of
// independent dyads (Rao and Scott, Annals of Statistics 12, 1984).
func (s *study) pairChange(k *contrast, c int) Change {
	departure, ofBaseline, identified := s.departure(k, c)
	if !identified || s.periods[k.From].cells[c].dyads == 0 { // a step is dated by the first period that has the pair
		return k.untested()
	}
	baseline, v := k.difference[c]-departure, k.variances[c]
	designEffect := v.Used / v.Dyad
	inLevel, inVariance := k.in[c].level()
	outLevel, outVariance := k.out[c].level()
	change := Change{Span: k.Span, Estimate: inLevel - outLevel - baseline, Variance: v, P: 1}
	change.Variance.Used = designEffect * (k.persistence[c]*(inVariance+outVariance) + ofBaseline)
	if !k.enoughEdges(c, departure) || change.Estimate == 0 {
		return change
	}
	in, inExpected := k.in[c].asCount()
	out, outExpected := k.out[c].asCount()
	own := chiSquare([2]count{in, out}, [2]float64{in.link(inExpected) + baseline, out.link(outExpected)})
	fromBaseline := ofBaseline / (change.Estimate * change.Estimate)
	change.gain = 1 / (1/own + fromBaseline/k.meanPersistence)
	change.chiSquare = 1 / (designEffect * (k.persistence[c]/own + fromBaseline))
	change.P = twoSided(change.chiSquare, v.DF)
	return change
}

// twoSided returns the p-value of a squared t statistic.
func twoSided(chiSquare, df float64) float64 {
	return 2 * dyadic.Variance{Used: 1, DF: df}.UpperTail(math.Sqrt(chiSquare))
}

// poolTerm returns the inverse-variance means of a term inside the span and outside it, with their precisions.
func (s *study) poolTerm(span Span, u int) (in, out, inPrecision, outPrecision float64) {
	for t, p := range s.periods {
		if term := p.terms[u]; span.Holds(t) {
			in += term.estimate / term.variance
			inPrecision += 1 / term.variance
		} else {
			out += term.estimate / term.variance
			outPrecision += 1 / term.variance
		}
	}
	return in / inPrecision, out / outPrecision, inPrecision, outPrecision
}

func (s *study) termChange(k *contrast, u int) Change {
	in, out, _, _ := s.poolTerm(k.Span, u)
	return k.wald(in-out, k.variances[s.Pairs.Len()+u])
}

func (k *contrast) wald(estimate float64, v dyadic.Variance) Change {
	square := estimate * estimate
	return Change{
		Span: k.Span, Estimate: estimate, Variance: v, P: twoSided(square/v.Used, v.DF),
		gain: square / v.Dyad * k.meanPersistence, chiSquare: square / v.Used,
	}
}

// cohesionWeights returns the weights that make of the differences the least-squares estimate of a shift that is common to the
// pairs within groups, given the baseline's weights. That change is spread so evenly that no one pair need show it. They are nil
// unless two such pairs are in the baseline.
func (s *study) cohesionWeights(k *contrast, precision []float64) []float64 {
	within, count := make([]float64, s.Pairs.Len()), 0
	for _, c := range s.within {
		_, _, identified := s.departure(k, c)
		within[c] = float64(analysis.OneIf(identified && precision[c] > 0))
		count += int(within[c])
	}
	weights := s.Pairs.Residuals(make([]float64, len(within)), within, k.baseline.Effects(within))
	floats.Mul(weights, precision)
	total := floats.Dot(weights, within)
	if !s.hasCohesion() || count < 2 || total < leastRemainder {
		return nil
	}
	floats.Scale(1/total, weights)
	return weights
}

func (s *study) cohesionChange(k *contrast) Change {
	if k.cohesion == nil {
		return k.untested()
	}
	return k.wald(onLogScale(floats.Dot(k.cohesion, k.difference)), k.variances[s.Pairs.Len()+s.Terms])
}
