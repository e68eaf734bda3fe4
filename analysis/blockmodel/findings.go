package blockmodel

import (
	"math"

	"blockfit/analysis"
	"blockfit/analysis/blockmodel/internal/pairs"
	"blockfit/analysis/dyadic"
)

// FewestEdges is how many edges a pair needs to be a finding. With fewer, the test's normal approximation fails.
const FewestEdges = 5

// significance is the chance of any false finding among the pairs.
const significance = 0.05

// describeFindings adds the errors, intervals and tests to a result.
func (f *fit) describeFindings(r *Result) {
	m, a := f.model, f.assessment
	r.Errors, r.Clusters = f.options.Errors, f.clusters.count
	for t, variance := range a.Terms {
		term := &r.ML.Terms[t]
		term.Uncertainty = uncertainty(term.Estimate, variance, a.Independent[len(a.Phi)+t], m.Covariates.Columns[t].Unit)
		term.Finding = term.Low > 0 || term.High < 0
		r.Lasso.Terms[t].Finding = term.Finding
	}
	for c, variance := range a.Phi {
		phi := &r.ML.Phi[c]
		if r.Interacts() {
			phi.Uncertainty = uncertainty(phi.Estimate, variance, a.Independent[c], 1)
		}
		// The interval also covers what the estimate would be without its bias.
		phi.Low -= max(0, a.PhiBias[c])
		phi.High -= min(0, a.PhiBias[c])
		phi.Excess, phi.PAdjusted = &a.Excess[c], &a.PAdjusted[c]
		phi.Finding = f.couldBeFinding(c) && a.PAdjusted[c] <= significance
		r.Lasso.Phi[c].Finding = phi.Finding
	}
	r.Findings = f.pairsWhere(func(c int) bool { return r.ML.Phi[c].Finding })
	r.Bursty = f.tooBursty(len(r.Findings))
	f.markOneSided(r)
}

// markOneSided tests the directed links that are findings against their opposites, with Bonferroni's correction.
func (f *fit) markOneSided(r *Result) {
	table, links := &f.model.Pairs, 0
	for c, phi := range r.ML.Phi {
		if other := table.Opposite(c); phi.Finding && other != pairs.None && other != c {
			links += analysis.OneIf(other > c || !r.ML.Phi[other].Finding)
		}
	}
	for c, p := range f.assessment.PAsymmetry {
		oneSided := r.ML.Phi[c].Finding && float64(max(1, links))*p <= significance
		r.ML.Phi[c].OneSided, r.Lasso.Phi[c].OneSided = oneSided, oneSided
	}
}

// uncertainty takes the variances of the estimate times unit.
func uncertainty(estimate float64, v dyadic.Variance, independent, unit float64) Uncertainty {
	half := v.HalfWidth() / unit
	return Uncertainty{
		SE: math.Sqrt(v.Used) / unit, SEIndependent: math.Sqrt(independent) / unit, Low: estimate - half, High: estimate + half,
	}
}

func (f *fit) couldBeFinding(c int) bool {
	return f.phiAt(f.ml.full.theta, c) > 0 && f.model.PairEdges[c] >= FewestEdges
}

// tooBursty reports whether the weights hide what the ties might show. That takes two things: the dispersion is several times
// the mean weight, so that an edge is worth a fraction of a count; and at most half of the pairs with twice their baseline are
// findings.
func (f *fit) tooBursty(findings int) bool {
	const burstyRatio = 3
	meanWeight := f.sample.net.TotalWeight() / float64(f.sample.net.EdgeCount())
	if !f.dispersion.Estimated || f.dispersion.Used < burstyRatio*meanWeight {
		return false
	}
	doubled := 0
	for c, excess := range f.assessment.Excess {
		doubled += analysis.OneIf(excess > math.Ln2 && f.couldBeFinding(c))
	}
	return 2*findings <= doubled
}
