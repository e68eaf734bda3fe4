// Package dyadic gives the variance of an estimate from a network in which dyads that share a node vary together.
package dyadic

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

// A Variance is that of one estimate.
type Variance struct {
	Dyad float64 // if the dyads are independent
	Used float64
	DF   float64 // of Student's t; infinite where Used is Dyad
}

// Robust returns the dyadic-robust variance (Fafchamps and Gubert, Journal of Development Economics 83, 2007; Aronow, Samii and
// Assenova, Political Analysis 23, 2015, doi:10.1093/pan/mpv018). The jackknife counts every dyad at both its ends, so V =
// max(V_dyad, J - V_dyad). The degrees of freedom are Satterthwaite's (Biometrics Bulletin 2, 1946): V^2 over half the variance
// of J. They are divided by the share of V that exceeds V_dyad, so that an interval does not jump where the maximum changes
// sides.
func Robust(dyad, jackknife, halfVariance float64) Variance {
	v := jackknife - dyad
	if v <= dyad {
		return Independent(dyad)
	}
	excessShare := (v - dyad) / v
	return Variance{Dyad: dyad, Used: v, DF: max(1, v*v/halfVariance/excessShare)}
}

// Independent returns the variance where the dyads are independent.
func Independent(dyad float64) Variance { return Variance{Dyad: dyad, Used: dyad, DF: math.Inf(1)} }

// normalDF is so many degrees of freedom that t is taken as normal.
const normalDF = 1e5

// HalfWidth returns half the width of the 95% interval.
func (v Variance) HalfWidth() float64 {
	if v.DF > normalDF {
		return distuv.UnitNormal.Quantile(0.975) * math.Sqrt(v.Used)
	}
	return distuv.StudentsT{Sigma: math.Sqrt(v.Used), Nu: v.DF}.Quantile(0.975)
}

// UpperTail returns the chance of an estimate as large, if the truth is zero.
func (v Variance) UpperTail(estimate float64) float64 {
	if v.DF > normalDF {
		return distuv.UnitNormal.CDF(-estimate / math.Sqrt(v.Used))
	}
	return distuv.StudentsT{Sigma: math.Sqrt(v.Used), Nu: v.DF}.CDF(-estimate)
}
