package inference

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"blockfit/analysis"
	"blockfit/analysis/blockmodel/internal/likelihood"
	"blockfit/analysis/terms"
)

// Correlation returns the correlations of each phi and then the terms, at the ML fit.
//
// The robust variance takes a maximum for each estimate apart, which defines no matrix. So robust correlations are those of the
// jackknife's covariance plus that of independent dyads, which is never singular where an estimate has a variance. They tend to
// the right ones both where dyads are independent and where their dependence dominates.
func Correlation(ctx context.Context, at *likelihood.Point, assume Assumptions) (*mat.SymDense, error) {
	m := at.Model
	covariance, err := newCovariance(ctx, at)
	if err != nil {
		return nil, err
	}
	errors := modelErrors(at, assume.Dispersion)
	var influence *influence
	if assume.Robust {
		influence, err = newInfluence(ctx, at, covariance)
		if err != nil {
			return nil, err
		}
		if m.Pairs.Directed() && !m.Covariates.Mutual {
			errors = newReciprocity(influence).addTo(at, errors)
		}
	}
	sum := dyadCovariance(covariance, errors, assume.Dispersion)
	if assume.Robust {
		sum.Add(sum, jackknifeCovariance(ctx, newJackknife(influence, assume.Cluster)))
	}
	size, count := m.Pairs.Len()+m.TermCount, m.Pairs.Len()
	sum = transform(sum, size, func(out, in []float64) {
		m.Pairs.Residuals(out[:count], in[:count], m.Pairs.MainEffects(in[:count]))
		copy(out[count:], in[count:])
	})
	correlation := mat.NewSymDense(size, nil)
	for k := range size {
		for l := range k + 1 {
			if variances := sum.At(k, k) * sum.At(l, l); variances > 0 { // the constraints may fix every phi
				correlation.SetSym(k, l, sum.At(k, l)/math.Sqrt(variances))
			}
		}
	}
	return correlation, ctx.Err()
}

// transform returns A C A' for a symmetric C, where apply sets out, of the given size, to A in.
func transform(c *mat.Dense, size int, apply func(out, in []float64)) *mat.Dense {
	for range 2 {
		rows, _ := c.Dims()
		next, out := mat.NewDense(size, rows, nil), make([]float64, size)
		for k := range rows {
			apply(out, c.RawRowView(k))
			next.SetCol(k, out)
		}
		c = next
	}
	return c
}

// dyadCovariance returns the covariance of psi and the terms for independent dyads.
func dyadCovariance(p *profile, errors levelErrors, dispersion *Dispersion) *mat.Dense {
	m := p.model
	size, count := m.Pairs.Len()+m.TermCount, m.Pairs.Len()
	covariance := mat.NewDense(size, size, nil)
	if p.size > 0 {
		var u []terms.Entry
		covariance = transform(mat.NewDense(p.size, p.size, p.matrix), size, func(out, axes []float64) {
			for c := range count {
				u = p.pairMeans(u[:0], c)
				out[c] = -terms.Dot(u, axes)
			}
			copy(out[count:], axes[len(p.axes):])
		})
		covariance.Scale(dispersion.Used, covariance)
	}
	for c, variance := range errors.variance {
		covariance.RawRowView(c)[c] += variance
	}
	for c, shared := range errors.opposite {
		if shared != 0 {
			covariance.RawRowView(c)[m.Pairs.Opposite(c)] += shared
		}
	}
	return covariance
}

// jackknifeCovariance returns the jackknife's covariance of psi and the terms.
func jackknifeCovariance(ctx context.Context, j *jackknife) *mat.Dense {
	m := j.influence.at.Model
	size, count := m.Pairs.Len()+m.TermCount, m.Pairs.Len()
	products, row := mat.NewDense(size, size, nil), make([]float64, size)
	deletion := j.newDeletion()
	analysis.ProgressOf(ctx).Begin("covariance", len(m.Block))
	for _, stratum := range j.strata {
		deletion.eachChange(ctx, stratum, func(d Change) {
			clear(row)
			for k, c := range d.Pairs {
				row[c] = d.Levels[k]
			}
			copy(row[count:], d.Terms)
			for k, value := range row {
				if value != 0 {
					floats.AddScaled(products.RawRowView(k), value, row)
				}
			}
		})
	}
	return transform(products, size, func(out, in []float64) {
		j.influence.levels(out[:count], in[:count], in[count:])
		copy(out[count:], in[count:])
	})
}
