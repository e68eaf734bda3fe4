package latent

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"blockfit/analysis"
)

// An estimator finds the prior's scales by empirical Bayes: it maximises their likelihood with the positions and the node
// effects integrated out. The method is stochastic EM (Nielsen, Bernoulli 6, 457, 2000), with parameter expansion (Liu, Rubin
// and Wu, Biometrika 85, 755, 1998). Its E step is one step of Langevin dynamics on the posterior, which needs only a gradient
// and so can use sampled dyads. Its M step sets each scale to the root mean square of its members.
type estimator struct {
	*posterior
	prior   prior   // with the current scales
	members [][]int // the entries of theta under each scale
	fixedSD bool    // whether s stays as it is
	random  *rand.Rand

	theta, gradient, velocity []float64
	information               []float64 // roughly the likelihood's curvature in each parameter
	terms                     []edgeTerm
}

// An estimate is what an estimator found in the later half of its steps.
type estimate struct {
	prior prior   // with the mean scales
	draws []State // from the posterior, roughly
}

// leastScale is the smallest estimate of a scale. At it, the positions or the effects hardly change any probability.
const leastScale = 0.1

// The steps of an estimator. A pilot needs only a rough map and its scales, and the final estimate carries on from it.
const (
	pilotSteps    = 80
	estimateSteps = 200
)

// estimateFrom runs an estimator for some steps, from a state and the scales of a prior.
func (d *data) estimateFrom(ctx context.Context, from State, pr prior, fixedSD bool, steps int, random *rand.Rand) estimate {
	const (
		keptDraws = 12
		smoothing = 0.1
	)
	p := newPosterior(d, pr, from.Positions.Dim)
	p.smoothing = smoothing
	p.sampleIfCheaper(random)
	theta := from.vector()
	e := estimator{
		posterior: p, prior: normalPrior(slices.Clone(pr.scales)...), members: d.members(pr, p.dim),
		fixedSD: fixedSD, random: random, information: p.curvatures(),
		theta: theta, gradient: make([]float64, len(theta)), velocity: make([]float64, len(theta)),
	}
	found := estimate{prior: normalPrior(slices.Clone(pr.scales)...)}
	later := steps / 2
	for step := 0; step < steps && ctx.Err() == nil; step++ {
		if step%stepsPerTree == 0 {
			e.survey()
		}
		e.roughGradient(theta, e.gradient)
		e.maximiseScales()
		e.move()
		analysis.ProgressOf(ctx).Add(1)
		if step < later {
			continue
		}
		for k, scale := range e.prior.scales {
			found.prior.scales[k] += (scale - found.prior.scales[k]) / float64(step-later+1) // a running mean
		}
		if (step-later+1)*keptDraws >= (len(found.draws)+1)*(steps-later) {
			found.draws = append(found.draws, e.stateOf(theta).clone())
		}
	}
	return found
}

// mean returns the mean of the draws, which are too close in time for the map to have turned.
func (e estimate) mean() State {
	sum := e.draws[0].vector()
	for _, draw := range e.draws[1:] {
		floats.Add(sum, draw.vector())
	}
	floats.Scale(1/float64(len(e.draws)), sum)
	return stateOf(sum, e.draws[0].Positions.Len(), e.draws[0].Positions.Dim)
}

// move is the E step: one of Langevin dynamics, by the splitting BAOAB of Leimkuhler and Matthews, Appl. Math. Res. Express
// 2013, 34 (2013). Velocities are in posterior SDs, roughly.
func (e *estimator) move() {
	const (
		timeStep       = 0.5
		friction       = 0.3
		strongestForce = 5 // only a freak sample of dyads gives more
	)
	kept := math.Exp(-friction * timeStep)
	fresh := math.Sqrt(1 - kept*kept)
	for k := range e.theta {
		sd := 1 / math.Sqrt(e.information[k]+e.precisions[k])
		kicked := e.velocity[k] + timeStep*min(max(sd*e.gradient[k], -strongestForce), strongestForce)
		e.velocity[k] = kept*kicked + fresh*e.random.NormFloat64()
		e.theta[k] += timeStep * sd * (kicked + e.velocity[k]) / 2
	}
}

// maximiseScales is the M step. The expansion multiplies the members of a scale by a factor, and moves the intercept so that
// the mean log-odds of the edges stay the same. The log of that factor takes a damped step of Fisher scoring. Without it, the
// scales would creep wherever the edges say little about each node.
func (e *estimator) maximiseScales() {
	const (
		damping     = 0.1
		longestStep = 0.03
	)
	last := len(e.theta) - 1
	for scale, members := range e.members {
		if scale == 0 && e.fixedSD {
			continue
		}
		var score, squares float64
		for _, k := range members {
			score += (e.gradient[k] + e.precisions[k]*e.theta[k]) * e.theta[k] // the likelihood's part of the gradient
			squares += e.theta[k] * e.theta[k]
		}
		sd := math.Sqrt(squares / float64(len(members)))
		score -= e.terms[scale].mean*e.gradient[last] + sd*sd/(hyperpriorSD*hyperpriorSD)
		logFactor := min(max(damping*score/(e.terms[scale].information+1), -longestStep), longestStep)
		factor := math.Exp(logFactor)
		if sd*factor < leastScale {
			e.prior.scales[scale] = leastScale
			continue
		}
		for _, k := range members {
			e.theta[k] *= factor
		}
		e.theta[last] -= e.terms[scale].mean * logFactor
		e.prior.scales[scale] = sd * factor
	}
	e.setPrior(e.prior)
}

// An edgeTerm describes what the members of one scale add to the log-odds of the edges: its mean, and its sum of squares about
// that, which is roughly the information on their factor.
type edgeTerm struct{ mean, information float64 }

// survey renews what changes slowly as the nodes move: the strata of any sample, and the edge terms.
func (e *estimator) survey() {
	const sampling = 3 // dyads for each expected edge
	state := e.stateOf(e.theta)
	if e.sample != nil {
		e.sample.Stratify(state.parameters(), sampling)
	}
	sums, squares := make([]float64, len(e.members)), make([]float64, len(e.members))
	terms := make([]float64, len(e.members))
	for edge := range e.net.Edges() {
		sender, receiver := int(edge.Source), int(edge.Target)
		clear(terms)
		terms[0] = -state.Positions.Distance(sender, receiver)
		if state.Effects != nil {
			receiver += len(state.Effects) - e.nodes()
			terms[e.scaleOfEffect(sender)] += state.Effects[sender]
			terms[e.scaleOfEffect(receiver)] += state.Effects[receiver]
		}
		for scale, term := range terms {
			sums[scale] += term
			squares[scale] += term * term
		}
	}
	e.terms = e.terms[:0]
	for scale, sum := range sums {
		mean := sum / float64(max(e.net.EdgeCount(), 1))
		e.terms = append(e.terms, edgeTerm{mean, squares[scale] - mean*sum})
	}
}
