package sbm

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"blockfit/analysis"
	"blockfit/analysis/network"
	"blockfit/analysis/sbm/internal/description"
	"blockfit/analysis/sbm/posterior"
)

// A Posterior describes all the partitions that the model of a fit finds plausible, beside the shortest.
type Posterior struct {
	posterior.Summary
	// Memberships are the shares of the draws that put each node in each block. The first blocks are those of the fit, and any
	// others are blocks that only some draws have.
	Memberships *Memberships `json:"memberships"`
}

const optionPosterior analysis.Option = "posterior"

// NotMixed is the code of the warning that the chains of a posterior disagree, or hold too few independent draws.
const NotMixed analysis.Code = "not_mixed"

func (o Options) checkPosterior(net *network.Network) error {
	switch {
	case !o.Posterior:
		return nil
	case o.Method == VEM:
		return analysis.InputErrorf("%s needs the description length, which %s does not use; leave out one of them",
			optionPosterior, optionMethod.Set("vem"))
	case net.TwoMode() && o.MinBlocks == o.MaxBlocks && o.MinBlocks > 2:
		return analysis.InputErrorf("with two modes and a single %s, %s could never move a block from one mode to the other; "+
			"give a range, or leave it out", optionK, optionPosterior)
	}
	return checkObserved(net, analysis.Setting{Option: optionPosterior})
}

// samplePosterior adds the posterior to a fit by description length. If the chains meet a shorter description, the fit
// takes it.
func samplePosterior(ctx context.Context, data *sample, options Options, result *Result) error {
	g := data.Graph
	problem := posterior.Problem{
		Graph: g, Model: description.Model{Corrected: result.DegreeCorrected, Nested: result.Nested},
		MinBlocks: options.MinBlocks, MaxBlocks: options.mostBlocks(g.Nodes), Effort: options.Effort, Seed: options.Seed,
	}
	problem.Bisect = func(ctx context.Context, labels []int32, random *rand.Rand) []int32 {
		s := newSearch(ctx, g, result.DegreeCorrected, problem.MinBlocks, problem.MaxBlocks, random)
		s.load(labels, 0)
		s.splitBySpectrum(1, forWeakPatterns)
		return s.label
	}
	problem.Fits[0] = result.hierarchy()
	analysis.ProgressOf(ctx).Begin("searching for the chains' starts", posterior.Chains-1)
	analysis.Parallel(posterior.Chains-1, func(k int) {
		part, finish := analysis.Part(ctx, 1)
		defer finish()
		own := options
		own.Seed, own.Effort = analysis.Mix(options.Seed)+uint64(k), 1
		start := candidate{model: problem.Model}
		start.minimise(part, g, own)
		problem.Fits[k+1] = start.levels
	})
	if err := ctx.Err(); err != nil {
		return err
	}
	progress := analysis.ProgressOf(ctx)
	progress.Begin("sampling the posterior", 0)
	if options.Effort > 1 {
		options.advise(progress)
	} else {
		progress.Advise("leaving out %s would give the blocks alone, at once", optionPosterior)
	}
	sampled, err := posterior.Sample(ctx, problem)
	if err != nil {
		return err
	}
	result.describe(data, sampled.Shortest)
	result.DescriptionLength = analysis.Float(g.Length(problem.Model, sampled.Shortest))
	if result.DegreeCorrected {
		result.CorrectedLength = result.DescriptionLength
	} else {
		result.PlainLength = result.DescriptionLength
	}
	result.setPosterior(&Posterior{Summary: sampled.Summary, Memberships: membershipsOf(sampled)})
	return nil
}

func membershipsOf(sampled *posterior.Result) *Memberships {
	m := &Memberships{Offsets: []int{0}}
	for _, tally := range sampled.Tallies {
		slices.SortFunc(tally, func(a, b posterior.Count) int { return cmp.Compare(a.Label, b.Label) })
		for _, count := range tally {
			m.Shares = append(m.Shares, Share{count.Label, float64(count.Draws) / float64(sampled.Aligned)})
		}
		m.Offsets = append(m.Offsets, len(m.Shares))
	}
	return m
}

// setPosterior stores a posterior, and keeps the warning about it last among the fit's.
func (r *Result) setPosterior(p *Posterior) {
	r.Posterior = p
	r.Warnings = slices.DeleteFunc(r.Warnings, func(w analysis.Warning) bool { return w.Code == NotMixed })
	if !p.Mixed {
		r.Warnings.Addf(NotMixed, "the chains have not mixed, so the shares of their draws are not settled probabilities; "+
			"a larger %s runs them longer", optionEffort)
	}
}

// reconcilePosterior takes a stored posterior in place of r's own, if another run of the same chains could have given it.
func (r *Result) reconcilePosterior(stored *Posterior) {
	const certaintyMargin = 0.1
	fresh := r.Posterior
	if fresh == nil || stored == nil || !fresh.Agrees(&stored.Summary) {
		return
	}
	// The two may number their blocks differently, so only how certain each node is can be compared.
	gap := 0.0
	for v := range int32(len(r.Labels)) {
		gap += math.Abs(fresh.Memberships.Likeliest(v).Probability - stored.Memberships.Likeliest(v).Probability)
	}
	if !fresh.Mixed || !stored.Mixed || gap <= certaintyMargin*float64(len(r.Labels)) {
		r.setPosterior(stored)
	}
}
