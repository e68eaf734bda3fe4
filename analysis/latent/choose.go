package latent

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"blockfit/analysis"
	"blockfit/analysis/latent/internal/softplus"
	"blockfit/analysis/latent/nearness"
	"blockfit/analysis/network"
)

// A Candidate is a model that was tried, with the log-likelihood that its fits gave to the dyads hidden from them.
type Candidate struct {
	Dim           int     `json:"dim"`
	Effects       Effects `json:"effects,omitempty"`
	PriorSD       float64 `json:"prior_sd"`
	HeldOutLogLik float64 `json:"held_out_loglik"`
	Chosen        bool    `json:"chosen"`
}

// candidateDims are tried in order, until two in a row are no better.
var candidateDims = []int{1, 2, 3, 4, 5, 6, 8, 12, 16}

// A fold is a share of the dyads that is hidden from a pilot fit.
type fold struct {
	hidden  network.Holdout
	visible *data
}

// A trial is one model's pilot fits, one for each fold.
type trial struct {
	Candidate
	starts      []State // the rough maps that they began from
	pilots      []estimate
	edgeLogOdds []float64 // that they gave to the hidden edges
}

// A chooser tries models on the same folds.
type chooser struct {
	data    *data
	options Options
	folds   []fold
	rounds  int // how often a dyad can be hidden; scores are means over the rounds
	trials  []*trial
}

// choose settles whatever the options leave open and tests for geometry, all by pilot fits that have some dyads hidden. It
// returns the search for the chosen model, which carries on from its pilots.
func (r *Result) choose(ctx context.Context, d *data, o Options) search {
	c := chooser{data: d, options: o}
	c.folds, c.rounds = hideFolds(d, o)
	analysis.ProgressOf(ctx).Begin("choosing the model", c.stepsLeft(1+3*analysis.OneIf(o.AutoDim)))
	best, tested := c.chooseDim(ctx)
	if o.Effects == AutoEffects {
		best = c.chooseEffects(ctx, best)
	}
	best.Chosen = true
	if ctx.Err() != nil {
		return search{}
	}
	r.GeometryTest = c.testGeometry(tested)
	r.Geometry = r.GeometryTest.Passed()
	r.Dim, r.Effects = best.Dim, best.Effects
	if c.compares() {
		for _, t := range c.trials {
			r.Selection = append(r.Selection, t.Candidate)
		}
	}
	if o.AutoDim && best.Dim == slices.Max(candidateDims) {
		r.Warnings.Addf(DimAtLimit, "%s chose %d, the most that it tries; a higher %s may predict better still",
			optionDim.Set("auto"), best.Dim, optionDim)
	}

	s := c.search(ctx, best)
	r.PriorSD, r.estimatedSD = analysis.Float(s.prior.positionSD()), o.AutoPriorSD
	for k, sd := range s.prior.effectSDs() {
		r.EffectGroups = append(r.EffectGroups, EffectGroup{Name: d.effectGroups()[k], SD: sd})
	}
	return s
}

// hideFolds hides one fifth of the dyads at a time, until enough edges have been hidden or all have. Where one tenth holds
// enough, it hides only that. A small network is cut in several rounds, so that no verdict rests on the luck of one cut.
func hideFolds(d *data, o Options) (folds []fold, rounds int) {
	const enoughEdges, mostRounds = 1000, 3
	edges := max(d.net.EdgeCount(), 1)
	parts := 5
	if edges >= 10*enoughEdges {
		parts = 10
	}
	rounds = min(max(enoughEdges/edges, 1), mostRounds)
	seed := o.Seed ^ o.Holdout.Seed
	for range rounds {
		seed = analysis.Mix(seed + 1) // differs from an outer holdout's seed, so that the folds differ
		for k := range min(parts, 1+(parts*enoughEdges-1)/edges) {
			hidden := network.Holdout{Seed: seed, Folds: parts, Fold: k}
			folds = append(folds, fold{hidden, d.hiding(hidden)})
		}
	}
	return folds, rounds
}

// stepsLeft returns the units of progress that remain while so many dimensions are yet to be tried.
func (c *chooser) stepsLeft(dims int) int {
	ofFold := dims * (search{data: c.data}.flatteningSchedule().steps + pilotSteps)
	return len(c.folds)*(ofFold+pilotSteps*analysis.OneIf(c.options.Effects == AutoEffects)) + estimateSteps
}

func (c *chooser) fixesSD() bool { return c.options.PriorSD != 0 }

// compares reports whether there is any choice between models.
func (c *chooser) compares() bool { return c.options.AutoDim || c.options.Effects == AutoEffects }

// chooseDim returns the best trial, and the one to test for geometry. That one is fixed beforehand, so that the hidden dyads
// have no say in the map that is judged on them.
func (c *chooser) chooseDim(ctx context.Context) (best, tested *trial) {
	o, nodes := c.options, c.data.nodes()
	if !o.AutoDim {
		best = c.tryDim(ctx, o.Dim)
		return best, best
	}
	failures := 0
	for _, dim := range candidateDims {
		if failures == 2 || dim >= nodes || o.Method == MCMC && dim*nodes > maxMCMCCoordinates {
			break
		}
		analysis.ProgressOf(ctx).Expect(c.stepsLeft(max(2-failures, 5-dim)))
		t := c.tryDim(ctx, dim)
		if dim <= DefaultDim {
			tested = t
		}
		failures++
		if best == nil || c.beats(t, best) {
			best, failures = t, 0
		}
	}
	return best, tested
}

// chooseEffects tries a model without its node effects, and keeps them only if they predict better.
func (c *chooser) chooseEffects(ctx context.Context, with *trial) *trial {
	starts := slices.Clone(with.starts)
	for k := range starts {
		starts[k].Effects = nil
	}
	without := c.try(ctx, c.firstPrior(NoEffects), starts)
	if ctx.Err() == nil && c.beats(with, without) {
		return with
	}
	return without
}

// beats reports whether a larger model predicts better than a smaller one, by more than a nat and two standard errors. The
// variance of the gain is the sum over the hidden dyads of p (1 - p) times the squared difference of their log-odds, which the
// hidden edges estimate.
func (c *chooser) beats(larger, smaller *trial) bool {
	variance := 0.0
	for k, logOdds := range larger.edgeLogOdds {
		difference := logOdds - smaller.edgeLogOdds[k]
		variance += softplus.Logistic(-logOdds) * difference * difference
	}
	return larger.HeldOutLogLik-smaller.HeldOutLogLik > 1+2*math.Sqrt(variance/float64(c.rounds))
}

// firstPrior returns the prior from which pilots begin, with node effects unless they are ruled out.
func (c *chooser) firstPrior(effects Effects) prior {
	const firstPositionSD, firstEffectSD = 2, 0.5
	scales := []float64{cmp.Or(c.options.PriorSD, firstPositionSD)}
	if effects != NoEffects {
		scales = append(scales, slices.Repeat([]float64{firstEffectSD}, len(c.data.effectGroups()))...)
	}
	return normalPrior(scales...)
}

// tryDim tries a dimension, from fresh maps.
func (c *chooser) tryDim(ctx context.Context, dim int) *trial {
	pr := c.firstPrior(c.options.Effects)
	starts := make([]State, len(c.folds))
	analysis.Parallel(len(starts), func(k int) {
		starts[k] = search{data: c.folds[k].visible, prior: pr, dim: dim}.unfolded(ctx, c.random(unfoldingStreams+k))
	})
	return c.try(ctx, pr, starts)
}

// The streams of random numbers. Those below belong to the starts of a search and to the chains.
const (
	unfoldingStreams = (2 + iota) * maxStarts
	pilotStreams
	estimateStream
	geometryStreams
)

func (c *chooser) random(stream int) *rand.Rand {
	return analysis.Random(c.options.Seed, uint64(stream))
}

// try fits a pilot in each fold from the given start, and scores it if there is anything to compare it with.
func (c *chooser) try(ctx context.Context, pr prior, starts []State) *trial {
	t := &trial{starts: starts, pilots: make([]estimate, len(c.folds))}
	scores, logOdds := make([]float64, len(c.folds)), make([][]float64, len(c.folds))
	analysis.Parallel(len(c.folds), func(k int) {
		t.pilots[k] = c.folds[k].visible.estimateFrom(ctx, starts[k], pr, c.fixesSD(), pilotSteps, c.random(pilotStreams+k))
		if c.compares() && ctx.Err() == nil {
			scores[k], logOdds[k] = c.data.predict(ctx, c.folds[k].hidden, t.pilots[k].draws)
		}
	})
	t.edgeLogOdds = slices.Concat(logOdds...)
	t.Candidate = Candidate{Dim: starts[0].Positions.Dim, Effects: NoEffects}
	t.HeldOutLogLik = floats.Sum(scores) / float64(c.rounds)
	if pr.hasEffects() {
		t.Effects = NodeEffects
	}
	for k, pilot := range t.pilots {
		t.PriorSD += (pilot.prior.positionSD() - t.PriorSD) / float64(k+1) // a running mean, which leaves a fixed s exact
	}
	c.trials = append(c.trials, t)
	return t
}

func (c *chooser) testGeometry(t *trial) *nearness.Test {
	folds := make([]nearness.Fold, len(c.folds))
	analysis.Parallel(len(folds), func(k int) {
		random := c.random(geometryStreams + k)
		folds[k] = nearness.Measure(c.data.net, c.data.dyads, c.folds[k].hidden, t.pilots[k].mean().Positions, random)
	})
	return nearness.Combine(folds)
}

// search plans the search for a trial's model. Any scales that are not given are estimated from all the dyads, by carrying on
// from the pilot that fits them best.
func (c *chooser) search(ctx context.Context, t *trial) search {
	o := c.options
	s := search{data: c.data, prior: t.pilots[0].prior, dim: t.Dim, seed: o.Seed}
	for _, pilot := range t.pilots {
		s.pilots = append(s.pilots, pilot.mean())
	}
	if o.AutoPriorSD || s.prior.hasEffects() {
		from := t.pilots[c.likeliest(ctx, s.pilots)]
		last := from.draws[len(from.draws)-1]
		s.prior = c.data.estimateFrom(ctx, last, from.prior, c.fixesSD(), estimateSteps, c.random(estimateStream)).prior
	}
	s.pilots = s.pilots[:min(len(s.pilots), (o.Starts+1)/2)] // the other starts are fresh, for variety
	return s
}

// likeliest returns the index of the state that fits all the dyads best.
func (c *chooser) likeliest(ctx context.Context, states []State) int {
	if len(states) == 1 {
		return 0
	}
	logLiks := make([]float64, len(states))
	for k, state := range states {
		logLiks[k] = c.data.logLikelihood(ctx, state)
	}
	return floats.MaxIdx(logLiks)
}
