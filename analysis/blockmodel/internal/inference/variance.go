package inference

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"blockfit/analysis"
	"blockfit/analysis/blockmodel/internal/likelihood"
	"blockfit/analysis/dyadic"
)

// Assumptions say how the dyads vary.
type Assumptions struct {
	Dispersion *Dispersion
	// Robust lets dyads that share a node, or a cluster, vary together.
	Robust bool
	// Cluster numbers each node's cluster from 0, and must split every block. If it is nil, each node is a cluster.
	Cluster []int32
}

// An Assessment is the uncertainty of an ML fit, and the test of each pair.
type Assessment struct {
	Phi, Terms []dyadic.Variance
	PhiBias    []float64 // that dependent dyads may add; see incidentalBias
	Excess     []float64
	PAdjusted  []float64
	// Independent is the variance of each phi and then each term under the model alone. It differs from V_dyad where that adds
	// the covariance of opposite arcs.
	Independent []float64
	// PAsymmetry is, with direction, the p-value of each link's excess over that of its opposite. It is not adjusted.
	PAsymmetry []float64
}

// Assess measures the uncertainty at the ML fit. No dyad may be held out.
func Assess(ctx context.Context, at *likelihood.Point, assume Assumptions) (*Assessment, error) {
	m := at.Model
	analysis.ProgressOf(ctx).Begin("standard errors", 1+analysis.OneIf(assume.Robust))
	covariance, err := newCovariance(ctx, at)
	if err != nil {
		return nil, err
	}
	var influence *influence
	if assume.Robust {
		influence, err = newInfluence(ctx, at, covariance)
		if err != nil {
			return nil, err
		}
	}
	ofModel := modelErrors(at, assume.Dispersion)
	errors, reciprocal := ofModel, reciprocity{}
	if assume.Robust && m.Pairs.Directed() && !m.Covariates.Mutual {
		reciprocal = newReciprocity(influence)
		errors = reciprocal.addTo(at, ofModel)
	}
	excess, err := newExcess(ctx, at, errors.variance)
	if err != nil {
		return nil, err
	}
	fromLevels, fromAxes := dyadVariances(covariance, excess, errors)
	analysis.ProgressOf(ctx).Add(1)
	variances := make([]dyadic.Variance, len(fromLevels))
	for k := range variances {
		variances[k] = dyadic.Independent(fromLevels[k] + assume.Dispersion.Used*fromAxes[k])
	}
	a := &Assessment{Excess: excess.estimate}
	for _, v := range variances[:m.Pairs.Len()+m.TermCount] {
		a.Independent = append(a.Independent, v.Dyad)
	}
	if reciprocal.pairs != nil {
		floats.AddScaledTo(a.Independent[:m.Pairs.Len()], ofModel.interactionVariances(&m.Pairs),
			assume.Dispersion.Used, fromAxes[:m.Pairs.Len()])
		_, terms, _ := split(m, variances)
		for t, v := range terms {
			terms[t] = dyadic.Independent(v.Dyad + bounded(reciprocal.terms[t], v.Dyad))
		}
	}
	if assume.Robust {
		deleting, finish := analysis.Part(ctx, 1)
		jackknife, halfVariance := jackknifeVariances(deleting, newJackknife(influence, assume.Cluster), excess)
		finish()
		fromTerms := varianceFromTerms(influence, excess)
		for k, v := range variances {
			// A deletion also moves the effects of the node's partners, which the jackknife leaves out of the levels. They are
			// taken to add the share that they add for independent dyads, up to as much again. A larger share comes from an
			// effect that is nearly infinite, which no deletion moves.
			inflation := 1.0
			if m.NodeEffects && fromLevels[k] > 0 {
				inflation += min(1, assume.Dispersion.Used*max(0, fromAxes[k]-fromTerms[k])/fromLevels[k])
			}
			variances[k] = dyadic.Robust(v.Dyad, inflation*jackknife[k], inflation*inflation*halfVariance[k])
		}
	}
	phi, terms, ofExcess := split(m, variances)
	a.Phi, a.Terms, a.PhiBias = phi, terms, incidentalBias(at, phi)
	a.PAdjusted, a.PAsymmetry = excess.pValues(ofExcess), excess.asymmetryPValues(asymmetries(m, variances))
	return a, ctx.Err()
}

// split cuts a vector with an element for each phi, each term, each excess and, with direction, each asymmetry.
func split[T any](m *likelihood.Model, all []T) (phi, terms, excess []T) {
	count := m.Pairs.Len()
	return all[:count], all[count : count+m.TermCount], all[count+m.TermCount:][:count]
}

func asymmetries[T any](m *likelihood.Model, all []T) []T { return all[2*m.Pairs.Len()+m.TermCount:] }

func newEstimates(m *likelihood.Model) []float64 {
	return make([]float64, (2+analysis.OneIf(m.Pairs.Directed()))*m.Pairs.Len()+m.TermCount)
}

// contrasts sets each phi and each excess in out from the levels psi.
func contrasts(m *likelihood.Model, e *excess, out, psi []float64) {
	phi, _, excess := split(m, out)
	m.Pairs.Residuals(phi, psi, m.Pairs.MainEffects(psi))
	e.linear(excess, psi)
}

// dyadVariances returns the two parts of V_dyad of each phi, term and excess. That from the axes is at dispersion 1.
func dyadVariances(covariance *profile, e *excess, errors levelErrors) (fromLevels, fromAxes []float64) {
	m := covariance.model
	fromLevels = slices.Concat(errors.interactionVariances(&m.Pairs), make([]float64, m.TermCount), e.levelVariances(errors))
	fromAxes = covariance.varianceFromAxes(m.Pairs.MainEffects)
	for t := range m.TermCount {
		axis := covariance.termAxis(t)
		fromAxes = append(fromAxes, covariance.row(axis)[axis])
	}
	for c, v := range covariance.varianceFromAxes(e.standIn.Effects) {
		fromAxes = append(fromAxes, e.scale[c]*e.scale[c]*max(0, v))
	}
	fromAxes = append(fromAxes, make([]float64, len(fromLevels)-len(fromAxes))...)
	_, _, ofExcess := split(m, fromAxes)
	e.addOpposites(asymmetries(m, fromAxes), ofExcess, 1)
	return fromLevels, fromAxes
}

// varianceFromTerms returns what the errors of the terms add to V_dyad of each phi and excess, at dispersion 1. That is
// slope' Sigma slope, and Sigma slope is -g.
func varianceFromTerms(in *influence, e *excess) []float64 {
	m := in.at.Model
	variance, slope, g := newEstimates(m), newEstimates(m), newEstimates(m)
	for t := range m.TermCount {
		contrasts(m, e, slope, in.slope[t])
		contrasts(m, e, g, in.g[t])
		floats.Sub(variance, floats.MulTo(g, g, slope))
	}
	return variance
}
