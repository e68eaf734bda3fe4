package latent

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// A chain samples the posterior by Hamiltonian Monte Carlo, with a diagonal mass matrix: Duane, Kennedy, Pendleton and
// Roweth, Phys. Lett. B 195, 216 (1987), as described by Neal in chapter 5 of the Handbook of Markov Chain Monte Carlo
// (2011). The prior's scales that are parameters are updated by Metropolis steps between trajectories.
type chain struct {
	target         *posterior
	random         *rand.Rand
	prior          prior   // with the current scales
	members        [][]int // the entries of theta under each scale
	samplesPriorSD bool    // whether s is a parameter; the SDs of node effects always are

	current, proposal evaluation
	momentum          []float64
	inverseMass       []float64

	// Tuned during warm-up.
	information  []float64 // the likelihood's curvature in each parameter
	stepSize     float64
	rescalingSDs []float64 // for each scale, the SD of the log of a rescaling
}

// An evaluation is a point of the parameter space, with the log-likelihood and its gradient there.
type evaluation struct {
	theta, gradient []float64
	value           float64
}

const (
	// meanDuration is the mean time that a trajectory runs. With these masses a single parameter oscillates with a
	// period of about 2 pi, and a group of nodes that moves together has a longer one.
	meanDuration = 4.0
	maxLeapfrogs = 200
)

func newChain(d *data, start State, pr prior, samplesPriorSD bool, random *rand.Rand) *chain {
	target := newPosterior(d, pr, start.Positions.Dim)
	theta := start.vector()
	vector := func() []float64 { return make([]float64, len(theta)) }
	c := &chain{
		target: target, random: random, samplesPriorSD: samplesPriorSD,
		prior: normalPrior(slices.Clone(pr.scales)...), members: d.members(pr, target.dim),
		current: evaluation{theta: theta, gradient: vector()}, proposal: evaluation{theta: vector(), gradient: vector()},
		momentum: vector(), inverseMass: vector(),
		information: target.curvatures(), stepSize: 0.3, rescalingSDs: slices.Repeat([]float64{0.1}, len(pr.scales)),
	}
	floats.Scale(0.3, c.information)
	c.current.value = target.likelihood(theta, c.current.gradient)
	return c
}

func (c *chain) state() State { return c.target.stateOf(c.current.theta) }

// advance makes one draw. It returns the chances with which the trajectory, and the rescaling of each scale, were accepted.
func (c *chain) advance(ctx context.Context) (trajectory float64, rescalings []float64) {
	trajectory = c.trajectory(ctx)
	rescalings = make([]float64, len(c.prior.scales))
	if c.samplesPriorSD {
		c.reflect(0)
		rescalings[0] = (c.rescale(0) + c.rescale(0)) / 2
	}
	for scale := 1; scale < len(c.prior.scales); scale++ {
		c.shiftEffects(scale)
		c.reflect(scale)
		rescalings[scale] = c.rescale(scale)
	}
	c.target.setPrior(c.prior)
	return trajectory, rescalings
}

// trajectory follows the leapfrog integrator, and accepts the end by Metropolis's rule. The duration is random, because
// a fixed one could match a period of the motion and bring the chain back to where it began.
func (c *chain) trajectory(ctx context.Context) float64 {
	for k, information := range c.information {
		mass := information + c.target.precisions[k]
		c.inverseMass[k] = 1 / mass
		c.momentum[k] = math.Sqrt(mass) * c.random.NormFloat64()
	}
	before := c.energy(c.current)

	step := c.stepSize * (0.8 + 0.4*c.random.Float64())
	leapfrogs := min(1+int(meanDuration*(0.5+c.random.Float64())/c.stepSize), maxLeapfrogs)
	p := &c.proposal
	copy(p.theta, c.current.theta)
	copy(p.gradient, c.current.gradient)
	kick := step / 2
	for ; leapfrogs > 0 && ctx.Err() == nil; leapfrogs-- {
		c.kick(*p, kick)
		for k, momentum := range c.momentum {
			p.theta[k] += step * c.inverseMass[k] * momentum
		}
		p.value = c.target.likelihood(p.theta, p.gradient)
		kick = step
	}
	c.kick(*p, step/2)
	chance, _ := c.accept(before - c.energy(*p))
	return chance
}

// kick is the leapfrog's update of the momentum: it adds time times the gradient of the log posterior.
func (c *chain) kick(at evaluation, time float64) {
	for k, precision := range c.target.precisions {
		c.momentum[k] += time * (at.gradient[k] - precision*at.theta[k])
	}
}

// energy is the Hamiltonian: the kinetic energy less the log posterior.
func (c *chain) energy(at evaluation) float64 {
	squares := 0.0
	for k, momentum := range c.momentum {
		squares += momentum*momentum*c.inverseMass[k] + at.theta[k]*at.theta[k]*c.target.precisions[k]
	}
	return squares/2 - at.value
}

// accept moves to the proposal with chance min(1, e^logRatio).
func (c *chain) accept(logRatio float64) (chance float64, accepted bool) {
	if math.IsNaN(logRatio) {
		return 0, false
	}
	chance = math.Exp(min(logRatio, 0))
	accepted = c.random.Float64() < chance
	if accepted {
		c.current, c.proposal = c.proposal, c.current
	}
	return chance, accepted
}

// reflect proposes the mirror image of the log of a scale about its conditional mode. This is overrelaxation (Adler, Phys.
// Rev. D 23, 2901, 1981): a scale and the size of its members depend strongly on each other, and fresh draws would move
// them slowly.
func (c *chain) reflect(scale int) {
	squares := 0.0
	for _, k := range c.members[scale] {
		squares += c.current.theta[k] * c.current.theta[k]
	}
	degreesOfFreedom := float64(len(c.members[scale]) - 1)
	logDensity := func(sd float64) float64 {
		return -degreesOfFreedom*math.Log(sd) - squares/(2*sd*sd) + logHyperprior(sd)
	}
	sd := c.prior.scales[scale]
	proposed := squares / max(degreesOfFreedom, 1) / sd
	if math.Log(c.random.Float64()) < logDensity(proposed)-logDensity(sd) {
		c.prior.scales[scale] = proposed
	}
}

func logHyperprior(sd float64) float64 { return -sd * sd / (2 * hyperpriorSD * hyperpriorSD) }

// rescale proposes to multiply a scale and its members by one factor. It also moves the intercept, so that the expected edges
// stay about the same. The inverse factor undoes the move, and the members' Jacobian cancels against their prior.
func (c *chain) rescale(scale int) float64 {
	// Any values of these two leave the posterior as it is.
	const (
		middlingLength = 1.15 // of a dyad of middling probability, in mean lengths of an edge
		gainByVariance = 0.4  // the rise in the log of the expected edges with the variance of the effects at one end
	)
	logFactor := c.rescalingSDs[scale] * c.random.NormFloat64()
	factor := math.Exp(logFactor)
	sd := c.prior.scales[scale]
	proposed := sd * factor
	copy(c.proposal.theta, c.current.theta)
	for _, k := range c.members[scale] {
		c.proposal.theta[k] *= factor
	}
	before := c.state().Intercept
	after := before - gainByVariance*c.endsInGroup()*(proposed*proposed-sd*sd)
	if scale == 0 {
		after = before + (factor-1)*middlingLength*c.target.meanEdgeLength(c.state().Positions)
	}
	c.proposal.theta[len(c.proposal.theta)-1] = after
	c.proposal.value = c.target.likelihood(c.proposal.theta, c.proposal.gradient)
	logPriorRatio := precisionOf(interceptSD)*(before*before-after*after)/2 + logHyperprior(proposed) - logHyperprior(sd)
	chance, accepted := c.accept(c.proposal.value - c.current.value + logPriorRatio + logFactor)
	if accepted {
		c.prior.scales[scale] = proposed
	}
	return chance
}

// endsInGroup is how many ends of each dyad take their effect from any one group: both if there is no other, or else one.
func (c *chain) endsInGroup() float64 { return 2 / float64(len(c.prior.effectSDs())) }

// shiftEffects adds one amount to all the effects of a group, and takes it from the intercept. The likelihood does not change,
// so the priors alone make the amount normal, and it is drawn exactly. Trajectories would follow this ridge slowly.
func (c *chain) shiftEffects(scale int) {
	theta, members, ends := c.current.theta, c.members[scale], c.endsInGroup()
	last := len(theta) - 1
	ofEffect, ofIntercept := precisionOf(c.prior.scales[scale]), precisionOf(interceptSD)
	slope := ends * ofIntercept * theta[last]
	for _, k := range members {
		slope -= ofEffect * theta[k]
	}
	precision := float64(len(members))*ofEffect + ends*ends*ofIntercept
	shift := slope/precision + c.random.NormFloat64()/math.Sqrt(precision)
	for _, k := range members {
		theta[k] += shift
	}
	theta[last] -= ends * shift
}
