package blockmodel

import (
	"context"
	"slices"
	"sync"

	"blockfit/analysis"
	"blockfit/analysis/network"
)

// bootstrap refits the model to networks drawn from the ML fit, and gives each pair the share of refits that join it: the
// parametric bootstrap (Efron and Tibshirani, An Introduction to the Bootstrap, 1993). Draws from the lasso fit would repeat its
// shrinkage, and so pass over true edges. A refit repeats everything: who is left out, the ML fit, the dispersion, the path and
// the choice of lambda.
func (f *fit) bootstrap(ctx context.Context, r *Result) error {
	draws := f.options.Bootstrap
	source := newModel(f.sample, f.model.Covariates, r, &r.ML)
	r.Bootstrap = &Bootstrap{DrawnFrom: "ml"}
	ml, lasso := make([]int, f.model.Pairs.Len()), make([]int, f.model.Pairs.Len())
	var tally sync.Mutex
	analysis.Parallel(draws, func(k int) {
		if ctx.Err() != nil {
			return
		}
		ctx, finish := analysis.Part(ctx, 1)
		defer finish()
		var refit *fit
		drawn, err := source.Draw(ctx, analysis.Random(f.options.Seed, uint64(k)))
		if err == nil {
			refit, err = f.refit(ctx, drawn)
		}
		tally.Lock()
		defer tally.Unlock()
		if err != nil {
			r.Bootstrap.add(Refits{Count: 1, Failed: 1})
			return
		}
		r.Bootstrap.add(f.tallyRefit(refit, ml, lasso))
		r.Bootstrap.unsettled += analysis.OneIf(refit.unsettled())
	})
	for c := range ml {
		r.ML.Phi[c].Stability = new(float64(ml[c]) / float64(draws))
		r.Lasso.Phi[c].Stability = new(float64(lasso[c]) / float64(draws))
	}
	if failed := r.Bootstrap.Failed; failed > 0 {
		r.Warnings.Addf(analysis.RefitsFailed,
			"%d of %d bootstrap draws had no fit, and count as joining no pair; larger blocks would help", failed, draws)
	}
	return ctx.Err()
}

// refit fits the model to another network on the sample's nodes.
func (f *fit) refit(ctx context.Context, net *network.Network) (*fit, error) {
	o := f.options
	o.Criteria, o.Holdout = o.Criteria[:1], network.Holdout{}
	nodes := newSelection(net, f.sample.block, f.sample.blocks)
	copy(nodes.roles, f.sample.roles)
	s, err := nodes.finish(o)
	if err != nil {
		return nil, err
	}
	return fitSample(ctx, s, o, forPrediction)
}

// tallyRefit counts the edges of a refit's two reduced graphs, and says how it was awkward.
func (f *fit) tallyRefit(refit *fit, ml, lasso []int) Refits {
	lostNode := func(l LeftOut) bool { return l.Reason == Isolate || l.Reason == TiedToEveryone }
	outcome := Refits{
		Count:     1,
		Unbounded: analysis.OneIf(refit.ml.unbounded),
		LostBlock: analysis.OneIf(refit.model.Blocks < f.model.Blocks),
		LostNode:  analysis.OneIf(slices.ContainsFunc(refit.sample.leftOut, lostNode)),
	}
	block := make([]int, len(refit.sample.blocks)) // the refit's blocks in the fit's numbering
	for i, node := range refit.sample.original {
		block[refit.sample.block[i]] = int(f.sample.block[node])
	}
	for inRefit := range refit.model.Pairs.Len() {
		r, s := refit.sample.At(inRefit)
		inFit, _ := f.sample.Index(block[r], block[s])
		ml[inFit] += analysis.OneIf(refit.joined(refit.ml.full.theta, inRefit))
		lasso[inFit] += analysis.OneIf(refit.joined(refit.lasso.chosen.theta, inRefit))
		if refit.model.IsEmpty(inRefit) && !f.model.IsEmpty(inFit) {
			outcome.EmptiedPair = 1
		}
	}
	return outcome
}
