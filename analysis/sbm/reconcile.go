package sbm

import (
	"slices"

	"blockfit/analysis"
	"blockfit/analysis/network"
	"blockfit/analysis/partition"
)

// Reconcile describes the blocks of a stored fit in place of r's own, unless they are much worse. See [analysis.Accept].
func (r *Result) Reconcile(net *network.Network, options Options, stored *Result) error {
	data := newSample(net, options)
	if r.Method == VEM {
		r.reconcileVEM(data, stored)
	} else if err := r.reconcileMDL(data, options, stored); err != nil {
		return err
	}
	r.Checks = partition.Check(net, r.Labels)
	r.Checks.Reconcile(stored.Checks)
	return nil
}

func (r *Result) reconcileMDL(data *sample, options Options, stored *Result) error {
	r.reconcilePosterior(stored.Posterior)
	length, err := Score(data.net, options, stored)
	if err != nil || length > float64(r.DescriptionLength)+analysis.SearchMargin(length) {
		return err
	}
	r.DegreeCorrected = stored.DegreeCorrected
	r.DescriptionLength = analysis.Float(length)
	r.describe(data, stored.hierarchy())

	// The blocks of the model that lost were not stored.
	r.PlainLength = analysis.Accept(stored.PlainLength, r.PlainLength, analysis.SearchMargin(length))
	r.CorrectedLength = analysis.Accept(stored.CorrectedLength, r.CorrectedLength, analysis.SearchMargin(length))
	if r.DegreeCorrected {
		r.CorrectedLength = r.DescriptionLength
	} else {
		r.PlainLength = r.DescriptionLength
	}
	return nil
}

func (r *Result) reconcileVEM(data *sample, stored *Result) {
	fit := newMixture(data, stored.blockModes(), *stored.Memberships)
	if fit.icl < float64(r.ICL)-analysis.SearchMargin(fit.icl) {
		return
	}
	r.ICL = analysis.Float(fit.icl)
	r.Bound = analysis.Float(fit.bound)
	r.Memberships = stored.Memberships
	r.Labels = r.Memberships.Labels()
	for i, likeliest := range r.Labels {
		if r.Memberships.Probability(int32(i), stored.Labels[i]) == r.Memberships.Probability(int32(i), likeliest) {
			r.Labels[i] = stored.Labels[i] // a tie, which the blocks' numbers broke before they were renumbered
		}
	}
	data.countByBlock(stored.blockModes(), r.Memberships).estimate(r)

	// The fits with other numbers of blocks were not stored, and another path may have tried other numbers.
	curve := slices.Clone(stored.Curve)
	for k, point := range curve {
		own := slices.IndexFunc(r.Curve, func(p CurvePoint) bool { return p.K == point.K })
		if own >= 0 {
			margin := analysis.SearchMargin(point.ICL)
			point.ICL = analysis.Accept(point.ICL, r.Curve[own].ICL, margin)
			point.Bound = analysis.Accept(point.Bound, r.Curve[own].Bound, margin)
		}
		curve[k] = CurvePoint{point.K, min(point.ICL, fit.icl), point.Bound}
		if point.K == stored.Blocks {
			curve[k] = CurvePoint{point.K, fit.icl, fit.bound}
		}
	}
	r.Curve = curve
}
