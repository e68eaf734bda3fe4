package latent

import (
	"context"

	"gonum.org/v1/gonum/floats"

	"blockfit/analysis"
	"blockfit/analysis/latent/internal/field"
	"blockfit/analysis/latent/internal/optimise"
	"blockfit/analysis/network"
)

// leastSmoothing only keeps the direction between coincident points finite.
const leastSmoothing = 1e-12

const shards = field.Shards

// A posterior evaluates the log posterior density, without its constant:
//
//	sum over edges of x_ij - sum over dyads of softplus(x_ij) + log prior.
//
// It keeps scratch space, so each goroutine needs its own.
type posterior struct {
	*data
	dim        int
	precisions []float64 // the prior's, for each entry of theta
	// Distances are sqrt(|Z_i - Z_j|^2 + smoothing^2). The true distance has a kink at 0, and modes
	// often lie on it, so a search begins with much smoothing.
	smoothing float64
	// The first keptDims dimensions are the model's. The rest are spare, and have sparePrecision added to their prior precision.
	keptDims       int
	sparePrecision float64
	// sample, unless nil, gives the gradients that need not be exact.
	sample *field.Estimator
	// fixed, unless nil, holds for each shard the weighted dyads that stand in for all.
	fixed [][]dyad

	parts []*partialSum // made for the first exact sum
}

func newPosterior(d *data, pr prior, dim int) *posterior {
	p := &posterior{data: d, dim: dim, keptDims: dim, smoothing: leastSmoothing}
	p.precisions = make([]float64, d.nodes()*dim+d.effectCount(pr)+1)
	p.setPrior(pr)
	return p
}

// setPrior takes another prior of the same parameters.
func (p *posterior) setPrior(pr prior) {
	precisions := p.stateOf(p.precisions)
	ofPositions := precisionOf(pr.positionSD())
	for k := range precisions.Positions.Coordinates {
		precisions.Positions.Coordinates[k] = ofPositions
	}
	for k := range precisions.Effects {
		precisions.Effects[k] = precisionOf(pr.scales[p.scaleOfEffect(k)])
	}
	p.precisions[len(p.precisions)-1] = precisionOf(pr.interceptSD)
}

func (p *posterior) stateOf(theta []float64) State { return stateOf(theta, p.nodes(), p.dim) }

// evaluate returns the log density at theta (see [State.vector]) and stores its gradient.
func (p *posterior) evaluate(theta, gradient []float64) float64 {
	return p.likelihood(theta, gradient) + p.addPrior(theta, gradient)
}

// addPrior returns the log prior at theta, with the penalty on any spare dimensions, and adds its gradient.
func (p *posterior) addPrior(theta, gradient []float64) (value float64) {
	for k, precision := range p.precisions {
		value -= precision * theta[k] * theta[k] / 2
		gradient[k] -= precision * theta[k]
	}
	for axis := p.keptDims; axis < p.dim; axis++ {
		for k := axis; k < p.nodes()*p.dim; k += p.dim {
			value -= p.sparePrecision * theta[k] * theta[k] / 2
			gradient[k] -= p.sparePrecision * theta[k]
		}
	}
	return value
}

// likelihood returns the log-likelihood at theta and stores its gradient.
func (p *posterior) likelihood(theta, gradient []float64) (value float64) {
	const fewestParallelNodes = 400
	for len(p.parts) == 0 || len(p.parts) < shards && p.nodes() >= fewestParallelNodes {
		p.parts = append(p.parts, newPartialSum(p.nodes(), p.dim, len(theta)))
	}
	state := p.stateOf(theta)
	if len(p.parts) == 1 {
		p.sumPart(0, state)
	} else {
		analysis.Parallel(len(p.parts), func(k int) { p.sumPart(k, state) })
	}
	clear(gradient)
	for _, part := range p.parts {
		value += part.value
		floats.Add(gradient, part.vector)
		gradient[len(gradient)-1] += part.gradient.Intercept
	}
	return value
}

// sumPart computes one shard of the log-likelihood.
func (p *posterior) sumPart(shard int, state State) {
	sum := p.parts[shard]
	sum.reset(state, p.smoothing)
	edges := p.net.Forward()
	for i := shard; i < p.nodes(); i += len(p.parts) {
		sum.addEdges(i, edges.Row(i))
	}
	if p.fixed != nil {
		for s := shard; s < shards; s += len(p.parts) {
			sum.addDyads(p.fixed[s])
		}
		return
	}
	gaps := p.gaps()
	for i := shard; i < p.nodes(); i += len(p.parts) {
		sum.addRow(i, gaps.none[i], float64(p.mostTrials()))
		sum.addDyads(gaps.one[i])
	}
}

// maximise improves a state by L-BFGS. It reports whether the gain fell below the tolerance within maxSteps.
func (p *posterior) maximise(ctx context.Context, from State, tolerance float64, maxSteps int) (top State, converged bool) {
	theta := from.vector()
	converged = p.lbfgs(tolerance, maxSteps).Maximise(ctx, p.evaluate, theta)
	return p.stateOf(theta), converged
}

func (p *posterior) lbfgs(tolerance float64, maxSteps int) optimise.LBFGS {
	inverses := p.curvatures()
	for k, curvature := range inverses {
		if k < p.nodes()*p.dim && k%p.dim >= p.keptDims {
			curvature += p.sparePrecision
		}
		inverses[k] = 1 / (curvature + p.precisions[k])
	}
	return optimise.LBFGS{InverseCurvatures: inverses, Tolerance: tolerance, MaxSteps: maxSteps}
}

// maximiseBySamples is maximise with few exact sums. Each round climbs a model of the density: its estimate from one sample of
// the dyads, plus the linear term that makes the gradient exact where the round begins (Alexandrov, Dennis, Lewis and Torczon,
// Struct. Optim. 15, 16, 1998). So it stops only at a mode of the exact density. The sample grows whenever a round gains much
// less than its model promised. Exact sums take over once they are as cheap, or if the rounds drag on.
func (p *posterior) maximiseBySamples(ctx context.Context, from State, tolerance float64, maxSteps int) (State, bool) {
	const (
		mostRounds, stepsOfRound = 20, 25
		costOfListing            = 3 // of a listed dyad, in those of an exact sum
	)
	theta, sample := from.vector(), field.NewSample(p.dyads, analysis.Random(0, 2))
	gradient, trial, trialGradient := from.vector(), from.vector(), from.vector()
	value := p.evaluate(theta, gradient)
	fixed := make([][]dyad, shards)
	for round, rate := 0, float64(denseSampling); round < mostRounds && ctx.Err() == nil; round++ {
		sample.Stratify(p.stateOf(theta).parameters(), rate)
		if costOfListing*sample.Size() > network.PairsAmong(p.nodes(), false) {
			break
		}
		for shard := range fixed {
			fixed[shard] = fixed[shard][:0]
		}
		sample.EachDyad(func(shard int, dyads []dyad) { fixed[shard] = append(fixed[shard], dyads...) })
		p.fixed = fixed
		copy(trial, theta)
		promised := p.lbfgs(tolerance, stepsOfRound).MaximiseTilted(ctx, p.evaluate, trial, gradient)
		p.fixed = nil
		gain := p.evaluate(trial, trialGradient) - value
		if gain > 0 {
			theta, trial, gradient, trialGradient = trial, theta, trialGradient, gradient
			value += gain
		}
		if promised < 2*tolerance {
			return p.stateOf(theta), true
		}
		if !(gain > promised/3) {
			rate *= 2
		}
	}
	return p.maximise(ctx, p.stateOf(theta), tolerance, maxSteps)
}

// curvatures returns roughly the diagonal of the likelihood's information. That of a node's parameters grows with its degree,
// and the intercept's with the number of edges.
func (p *posterior) curvatures() []float64 {
	const perEdge = 0.5
	curvatures := make([]float64, len(p.precisions))
	parts := p.stateOf(curvatures)
	for i, degree := range p.degrees {
		floats.AddConst(perEdge*float64(degree+1), parts.Positions.At(i))
	}
	if parts.Effects != nil {
		floats.AddConst(1, parts.Effects)
		senders, receivers := ends(parts.Effects, p.nodes())
		for edge := range p.net.Edges() {
			senders[edge.Source] += 2 * perEdge
			receivers[edge.Target] += 2 * perEdge
		}
	}
	curvatures[len(curvatures)-1] = perEdge * float64(p.net.EdgeCount()+1)
	return curvatures
}
