package inference

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"blockfit/analysis/blockmodel/internal/likelihood"
	"blockfit/analysis/blockmodel/internal/solver"
)

// A Sensitivity says how the levels and the terms of one fit vary, in a form that can be combined with those of other fits.
type Sensitivity struct {
	// Dispersion is the variance of each pair's level for independent dyads, at known effects and terms, times its information.
	Dispersion []float64
	// Inflation is the factor by which the errors of the effects and the terms raise that variance.
	Inflation []float64
	// TermVariance is V_dyad of each term, and Slope that of each level on the term.
	TermVariance []float64
	Slope        [][]float64

	jackknife    *jackknife
	fromPartners []float64 // scales a deletion's change of each level, for what it does to the effects of other nodes
}

// NewSensitivity measures it at the ML fit.
func NewSensitivity(ctx context.Context, at *likelihood.Point, assume Assumptions) (*Sensitivity, error) {
	m := at.Model
	covariance, err := newCovariance(ctx, at)
	if err != nil {
		return nil, err
	}
	in, err := newInfluence(ctx, at, covariance)
	if err != nil {
		return nil, err
	}
	s := &Sensitivity{Slope: in.slope, jackknife: newJackknife(in, assume.Cluster)}
	for t, row := range in.sigma {
		s.TermVariance = append(s.TermVariance, assume.Dispersion.Used*row[t])
	}
	errors := modelErrors(at, &Dispersion{ByPair: assume.Dispersion.ByPair})
	if assume.Robust && m.Pairs.Directed() && !m.Covariates.Mutual {
		reciprocal := newReciprocity(in)
		errors = reciprocal.addTo(at, errors)
		for t, v := range s.TermVariance {
			s.TermVariance[t] += bounded(reciprocal.terms[t], v)
		}
	}
	s.Dispersion = floats.MulTo(make([]float64, m.Pairs.Len()), errors.variance, at.PairWeight)
	return s, s.measureInflation(covariance, in)
}

// measureInflation takes the share that the axes add to the variance of each pair's residual from main effects, since a
// comparison ignores any error that main effects absorb. A share above 1 comes from an effect that is nearly infinite. That error
// is the pair's own, and so is not reduced by its leverage.
func (s *Sensitivity) measureInflation(covariance *profile, in *influence) error {
	m := in.at.Model
	fit, identified := NewAdditiveFit(&m.Pairs, in.at.PairWeight)
	if !identified {
		return solver.ErrSingular
	}
	fromAxes, fromTerms := covariance.varianceFromAxes(fit.Effects), make([]float64, m.Pairs.Len())
	slope, g := make([]float64, len(fromAxes)), make([]float64, len(fromAxes))
	for t := range m.TermCount {
		m.Pairs.Residuals(slope, in.slope[t], fit.Effects(in.slope[t]))
		m.Pairs.Residuals(g, in.g[t], fit.Effects(in.g[t]))
		floats.Sub(fromTerms, floats.MulTo(g, g, slope))
	}
	for c, information := range in.at.PairWeight {
		leverage, _ := fit.Leverage(c)
		remainder := max(1-leverage, leastRemainder)
		share := max(0, fromAxes[c]) * information / remainder
		s.Inflation = append(s.Inflation, 1+share+max(0, share-1)*leverage/remainder)
		ofEffects := max(0, fromAxes[c]-fromTerms[c]) * information / remainder
		s.fromPartners = append(s.fromPartners, math.Sqrt(1+min(1, ofEffects)))
	}
	return nil
}

// EachDeletion visits how the jackknife's deletion of each node, or cluster, moves the fit, with one of the nodes deleted. The
// changes are scaled so that their squares add up to J. Each is valid only during its visit.
func (s *Sensitivity) EachDeletion(ctx context.Context, visit func(node int32, d Change)) {
	d := s.jackknife.newDeletion()
	for _, stratum := range s.jackknife.strata {
		d.begin(stratum)
		scale := math.Sqrt(1 - 1/float64(stratum.size))
		for k, nodes := range stratum.clusters {
			if k%1024 == 0 && ctx.Err() != nil {
				return
			}
			row := d.of(nodes)
			for place, c := range d.pairs {
				row[place] *= scale * s.fromPartners[c]
			}
			visit(nodes[0], Change{d.pairs, row[:len(d.pairs)], row[len(d.pairs):]})
		}
	}
}
