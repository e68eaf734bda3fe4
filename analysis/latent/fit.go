// Package latent fits the latent space model of Hoff, Raftery and Handcock, J. Am. Stat. Assoc. 97, 1090 (2002),
// doi:10.1198/016214502388618906. Node i has a position Z_i in D dimensions, and edges grow unlikely with distance:
//
//	logit P(A_ij = 1) = x_ij = b0 + a_i + a_j - |Z_i - Z_j|,   Z_i ~ N(0, s^2 I),   a_i ~ N(0, tau^2),   b0 ~ N(0, 3^2).
//
// The node effects a_i are optional. They are those of Krivitsky, Handcock, Raftery and Hoff, Soc. Networks 31, 204 (2009).
// With direction a node has one as a sender and one as a receiver.
//
// Every dyad is one trial. With direction each arc is, so a pair of nodes makes two. Pairs within a mode and unobserved pairs
// make none.
//
// [Fit] finds the posterior mode (MAP) or the maximum likelihood estimate (MLE), or samples the posterior (MCMC).
// [Simulate] draws a network from given parameters.
//
// # Terms
//
//   - The intercept is b0, and the prior SD is s. The scales of a prior are s and any tau.
//   - A pilot is a rough fit with a fold of the dyads hidden. Pilots choose the model, test for geometry, and start the search.
//   - A map is the positions of all the nodes. It is identified only up to rotation, reflection and translation, so
//     maps are compared after [geometry.Procrustes] alignment.
//   - A [State] is an intercept, a map and any effects. As one vector, for an optimiser or a sampler, it is called theta.
//   - A mode is a local maximum of the posterior. There are often several, so a search makes several starts.
//   - Spare dimensions are added during a search, so that groups of nodes can pass each other. A growing penalty
//     then flattens them away.
//   - Smoothing rounds off the kink that a distance has at 0.
//   - A jump moves one node of a chain to a new place, between trajectories.
//   - A shard is one of a fixed number of parts of a parallel sum.
package latent

import (
	"context"
	"fmt"
	"math"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"blockfit/analysis"
	"blockfit/analysis/network"
)

// Fit embeds a network, and tests whether it has any geometry. Weights are dropped, with a warning.
func Fit(ctx context.Context, net *network.Network, options Options) (*Result, error) {
	o, err := options.Resolve(net)
	if err != nil {
		return nil, err
	}
	d := newData(simplified(net, !o.Symmetrise), o.Holdout)
	if _, components := d.net.Components(); o.Method == MLE && components > 1 {
		return nil, disconnectedError(components, d.dyads)
	}
	r := &Result{
		Method: o.Method, Nodes: d.nodes(), Edges: d.net.EdgeCount(),
		InterceptSD: analysis.NoFloat(), ESS: analysis.NoFloat(), RHat: analysis.NoFloat(), Warnings: inputWarnings(net, o),
		Directed: d.net.Directed(), TwoMode: net.TwoMode(),
	}
	work := o.workOfStages(d.nodes())
	analysis.ProgressOf(ctx).Begin("fitting the map", work.choosing+work.fitting+work.scoring)
	o.advise(ctx)
	var s search
	inPart(ctx, work.choosing, func(ctx context.Context) { s = r.choose(ctx, d, o) })
	inPart(ctx, work.fitting, func(ctx context.Context) {
		switch {
		case ctx.Err() != nil:
		case o.Method == MCMC:
			err = r.sample(ctx, s, o)
		default:
			err = r.maximise(ctx, s, o)
		}
	})
	if err == nil && ctx.Err() == nil {
		inPart(ctx, work.scoring, func(ctx context.Context) { r.score(ctx, d) })
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		return nil, err
	}
	return r, nil
}

// inPart does a stage that is worth some units of the job's progress.
func inPart(ctx context.Context, units int, stage func(context.Context)) {
	ctx, finish := analysis.Part(ctx, units)
	defer finish()
	stage(ctx)
}

// stageWork is roughly how the time of a fit divides.
type stageWork struct{ choosing, fitting, scoring int }

func (o Options) workOfStages(nodes int) stageWork {
	work := stageWork{choosing: 35, fitting: 1 + 55*o.Starts/defaultStarts(nodes), scoring: 10}
	if o.AutoDim {
		work.choosing *= 5
	}
	if o.Method == MCMC {
		work.fitting += 2 * o.Chains * (warmupDraws() + min(firstDraws, o.MaxDraws))
	}
	return work
}

// advise names the option that would shorten a fit most.
func (o Options) advise(ctx context.Context) {
	switch progress := analysis.ProgressOf(ctx); {
	case o.Method == MCMC:
		progress.Advise("%s would give a map far sooner, without its uncertainty", optionMethod.Set("map"))
	case o.AutoDim || o.Dim > DefaultDim:
		progress.Advise("%s would shorten it", optionDim.Set("2"))
	case o.Starts > 1:
		progress.Advise("fewer %s would shorten it", optionStarts)
	case o.Effects != NoEffects:
		progress.Advise("%s would shorten it a little", optionEffects.Set("none"))
	}
}

// LogLikelihood computes afresh the log-likelihood of a state, as [Fit] reports it for each arc of a network that has
// direction.
func LogLikelihood(ctx context.Context, net *network.Network, state State) (float64, error) {
	if state.Positions.Len() != net.NodeCount() {
		return 0, fmt.Errorf("latent: %d positions for %d nodes", state.Positions.Len(), net.NodeCount())
	}
	if effects := len(state.Effects); effects != 0 && effects != net.NodeCount() && effects != 2*net.NodeCount() {
		return 0, fmt.Errorf("latent: %d effects for %d nodes", effects, net.NodeCount())
	}
	return newData(net.Unweighted(), network.Holdout{}).logLikelihood(ctx, state), ctx.Err()
}

// maximise finds the posterior mode or the maximum likelihood estimate.
func (r *Result) maximise(ctx context.Context, s search, o Options) error {
	r.Estimate = PosteriorMode
	if o.Method == MLE {
		s.prior = flatPrior(s.prior.effectSDs()...)
		r.PriorSD = analysis.NoFloat()
		r.Estimate = MaximumLikelihood
	}
	polishes := s.nodes() <= MaxExactNodes
	analysis.ProgressOf(ctx).Begin("climbing to the top", o.Starts+2*analysis.OneIf(polishes))
	modes, err := r.findModes(ctx, s, o.Starts, o.Starts)
	if err != nil {
		return err
	}
	best := modes[0].State
	if polishes {
		var converged bool
		best, converged = s.polish(ctx, best)
		switch {
		case o.Method == MLE && s.diverges(ctx, best):
			return analysis.InputErrorf("there is no maximum likelihood estimate with %s: "+
				"a map can keep every edge as short as every non-edge or shorter, "+
				"and the likelihood rises for ever as it is stretched; use %s, or a lower %s",
				optionDim.Set(strconv.Itoa(r.Dim)), optionMethod.Set("map"), optionDim)
		case !converged:
			return analysis.Errorf("the search for the optimum did not converge; try %s with a narrower %s",
				optionMethod.Set("map"), optionPriorSD)
		}
	}
	r.setState(best)
	if r.Geometry && best.Positions.Radius() < collapsedRadius {
		r.Warnings.Addf(Collapsed, "the positions collapsed to a point, so the map shows nothing: "+
			"the prior outweighs whatever structure the edges have; try a wider %s", optionPriorSD)
	}
	return nil
}

// collapsedRadius is the size of a map within which no two edge probabilities differ by much over 1%.
const collapsedRadius = 0.005

// findModes runs a search, which is worth some units of the job's progress.
func (r *Result) findModes(ctx context.Context, s search, starts, units int) ([]mode, error) {
	ctx, finish := analysis.Part(ctx, units)
	defer finish()
	analysis.ProgressOf(ctx).Begin("placing the nodes", s.work(starts))
	modes := s.run(ctx, starts)
	if starts > 1 {
		for _, m := range modes {
			r.Starts = append(r.Starts, m.logDensity)
		}
	}
	return modes, ctx.Err()
}

func (r *Result) setState(s State) {
	r.Intercept = s.Intercept
	r.Positions = s.Positions.Principal(r.Dim)
	r.NodeEffects = s.Effects
}

// diverges reports whether the likelihood has its supremum at infinity. It doubles every parameter and optimises
// again. That returns to a true maximum, but stays far out if the likelihood keeps rising as the map is stretched.
func (s search) diverges(ctx context.Context, top State) bool {
	const (
		// Below this intercept no probability is near 1, so the optimiser cannot have stopped on a plateau.
		certain = 5
		// Above this one nearly every probability is 0 or 1, so the optimiser was diverging already.
		hardThreshold = 1000
		tolerance     = 1e-3
	)
	if top.Intercept < certain || top.Intercept > hardThreshold {
		return top.Intercept > hardThreshold
	}
	stretched := top.vector()
	floats.Scale(2, stretched)
	far, _ := s.polish(ctx, stateOf(stretched, s.nodes(), s.dim))
	return far.Intercept > 1.5*top.Intercept && s.logDensity(ctx, far) > s.logDensity(ctx, top)-tolerance
}

// score measures how well the reported state fits.
func (r *Result) score(ctx context.Context, d *data) {
	analysis.ProgressOf(ctx).Begin("checking the fit", d.nodes())
	state := r.State()
	bins, dyadSum := d.distanceBins(ctx, state, r.draws())
	r.LogLik = d.edgeSum(state) - dyadSum
	r.ByDistance = bins

	dyads := d.observedPairs() * d.dyads.VisibleShare()
	if density := float64(r.Edges) / dyads; density > 0 && density < 1 {
		r.NullLogLik = dyads * (density*math.Log(density) + (1-density)*math.Log1p(-density))
	}
	if d.nodes() > MaxExactNodes {
		r.Approximation = d.measureApproximation(ctx, state, finalSampling, dyadSum)
		r.Warnings.Addf(Approximated, "%s", r.Approximation)
	}
}

func disconnectedError(components int, dyads *network.Dyads) error {
	if dyads.HasHoldout() {
		return analysis.InputErrorf(
			"hiding a fold of the dyads disconnects the network, and then there is no maximum likelihood estimate; use %s",
			optionMethod.Set("map"))
	}
	return analysis.InputErrorf("there is no maximum likelihood estimate for a network of %d components, "+
		"which would drift apart for ever; keep one with `blockfit derive NET %s %s`, or use %s",
		components, optionLargestComponent, optionName.Set("NEW"), optionMethod.Set("map"))
}

func inputWarnings(net *network.Network, o Options) (warnings analysis.Warnings) {
	if net.Directed() && o.Symmetrise {
		warnings.Addf(analysis.Symmetrised, "the network is directed and was symmetrised: any arc makes an edge")
	}
	if net.Weighted() {
		warnings.Addf(analysis.WeightsIgnored,
			"weights were ignored: any weight makes an edge; to keep only strong ties, use `blockfit derive %s`", optionMinWeight)
	}
	if _, components := net.Components(); components > 1 {
		warnings.Addf(Disconnected, "the network has %d components (isolates: %d); no edge says how they lie from each other, "+
			"so do not read the gaps between them; `blockfit derive %s` keeps one",
			components, net.Isolates(), optionLargestComponent)
	}
	return warnings
}
