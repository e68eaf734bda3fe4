package community

import (
	"math"
	"slices"

	"blockfit/analysis"
	"blockfit/analysis/network"
	"blockfit/analysis/partition"
)

// Reconcile describes the communities of a stored search in place of r's own, given the rewirings of its test.
// See [analysis.Accept].
func (r *Result) Reconcile(net *network.Network, options Options, rewirings *int, stored *Result) error {
	scored, err := Score(net, stored.Labels, options)
	if err != nil {
		return err
	}
	fresh := r.Baseline
	*r = *scored
	r.Checks = partition.Check(net, r.Labels)
	r.Checks.Reconcile(stored.Checks)
	if rewirings == nil && r.settleByEvidence(net, options) {
		return nil
	}
	if fresh == nil || stored.Baseline == nil {
		r.Baseline = fresh
		return nil
	}
	// Two searches of one random network differ by no more than those of two random networks. Few networks say little of
	// that spread, hence the floor. A test that stopped at another network leaves some with only the mean to go by.
	margin := 0.05 * math.Abs(float64(fresh.Mean))
	if fresh.SD.Exists() {
		margin = max(margin, 4*float64(fresh.SD))
	}
	modularities := slices.Clone(stored.Baseline.Modularities)
	for k, q := range modularities {
		switch {
		case k < len(fresh.Modularities):
			modularities[k] = analysis.Accept(q, fresh.Modularities[k], margin)
		case fresh.Mean.Exists():
			modularities[k] = analysis.Accept(q, float64(fresh.Mean), 2*margin)
		}
	}
	quick := fresh.Quick
	if quick != nil && stored.Baseline.Quick != nil {
		quick = new(analysis.Accept(*stored.Baseline.Quick, *quick, max(margin, 0.05*math.Abs(*quick))))
	}
	r.Baseline = r.baselineOf(modularities, quick)
	return nil
}

// Reconcile takes the p-values of a stored test, as far as other permutations could have given them. See [analysis.Accept].
func (m *Mixing) Reconcile(stored *Mixing) {
	const standardErrors, outOfReach = 5, 2
	if m.Permutations >= 99 && math.Abs(m.Assortativity-float64(m.PermutedMean)) > outOfReach*m.permutedReach {
		return // no others would come near the coefficient either
	}
	accept := func(stored, fresh analysis.Float) analysis.Float {
		p, n := float64(stored+fresh)/2, float64(m.Permutations+1)
		return analysis.Accept(stored, fresh, standardErrors*math.Sqrt(2*p*(1-p)/n))
	}
	m.PValue = accept(stored.PValue, m.PValue)
	m.PHigher = accept(stored.PHigher, m.PHigher)
	m.PLower = accept(stored.PLower, m.PLower)
}
