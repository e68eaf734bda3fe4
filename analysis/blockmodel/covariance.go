package blockmodel

import (
	"cmp"
	"context"
	"fmt"

	"gonum.org/v1/gonum/mat"

	"blockfit/analysis"
	"blockfit/analysis/blockmodel/internal/inference"
	"blockfit/analysis/blockmodel/internal/likelihood"
	"blockfit/analysis/network"
)

// MaxCovariance is the most estimates whose covariance is computed. That is about 100 blocks.
const MaxCovariance = 5500

// A Covariance is that of the ML estimates: each phi, in the order of [Estimates.Phi], and then each term.
type Covariance struct {
	Names  []string // such as "phi(1A, 1B)" and "absdiff(age)"
	Matrix *mat.SymDense
}

// NewCovariance computes the covariance of a result, which Fit gave for this network and these options. Nothing is refitted.
//
// Its diagonal holds the squares of the result's standard errors. For independent errors it is the inverse information, times
// the dispersion. For robust errors the correlations are those of J + V_dyad, the sum of the jackknife's covariance and that one.
func NewCovariance(ctx context.Context, net *network.Network, o Options, r *Result) (*Covariance, error) {
	if r.Errors == NoErrors {
		return nil, analysis.InputErrorf("the fit has no standard errors, and so no covariance")
	}
	if size := len(r.ML.Phi) + len(r.ML.Terms); size > MaxCovariance {
		return nil, analysis.InputErrorf("the fit has %d estimates, and a covariance is limited to %d", size, MaxCovariance)
	}
	o.Errors = cmp.Or(r.Errors, IndependentErrors)
	fitted, err := restore(ctx, net, o, r)
	if err != nil {
		return nil, err
	}
	matrix, err := inference.Correlation(ctx, fitted.at, fitted.assume)
	if err != nil {
		return nil, err
	}
	c := &Covariance{Matrix: matrix}
	var se []float64
	for _, phi := range r.ML.Phi {
		c.Names = append(c.Names, fmt.Sprintf("phi(%s, %s)", phi.R, phi.S))
		se = append(se, phi.SE)
	}
	for _, term := range r.ML.Terms {
		c.Names = append(c.Names, term.Name)
		se = append(se, term.SE)
	}
	for k := range se {
		for l := range k + 1 {
			matrix.SetSym(k, l, se[k]*se[l]*matrix.At(k, l))
		}
	}
	return c, nil
}

// A restored is the ML fit of a result, evaluated afresh from its stored estimates.
type restored struct {
	sample   *sample
	clusters clusters
	at       *likelihood.Point
	assume   inference.Assumptions
}

// restore takes the errors from the options, and not from the result.
func restore(ctx context.Context, net *network.Network, o Options, r *Result) (restored, error) {
	f := restored{sample: r.sample(net)}
	o, err := o.Resolve(net)
	if err != nil {
		return f, err
	}
	scale := newWeightScale(f.sample.net, o)
	spec, err := f.sample.spec(o, scale.working)
	if err != nil {
		return f, err
	}
	m, err := likelihood.NewModel(ctx, spec)
	if err != nil {
		return f, err
	}
	f.clusters, err = f.sample.findClusters(o)
	if err != nil {
		return f, err
	}
	f.at = m.At(ctx, parameters(m, &r.ML))
	f.assume = f.clusters.assumptions(o.Errors, scale.dispersion(ctx, f.at, o))
	return f, ctx.Err()
}

// parameters is the inverse of [fit.estimates].
func parameters(m *likelihood.Model, e *Estimates) []float64 {
	theta := m.Vector()
	intercept, beta := heldTerms(m.Covariates, e)
	copy(m.Terms(theta), beta)
	effects := e.allEffects()
	for class, node := range m.Classes.Example {
		effect := class
		if m.NodeEffects {
			effect = int(node)
		}
		theta[class] = intercept/2 + effects[effect].Estimate
	}
	for c, phi := range e.Phi {
		m.Phi(theta)[c] = phi.Estimate
	}
	return theta
}
