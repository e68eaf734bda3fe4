package latent

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"blockfit/analysis/latent/internal/field"
)

// A chain samples the posterior by Hamiltonian Monte Carlo, with a diagonal mass matrix: Duane, Kennedy, Pendleton and
// Roweth, Phys. Lett. B 195, 216 (1987), as described by Neal in chapter 5 of the Handbook of Markov Chain Monte Carlo
// (2011). Between trajectories, Metropolis steps move loose nodes and those of the prior's scales that are parameters.
//
// Trajectories follow the cheap forces of a [field.Guide], and only their ends get the exact likelihood. The draws are exact
// all the same: the leapfrog keeps volumes under any forces, and the guide's steps are as likely to run backwards as forwards.
type chain struct {
	target         *posterior
	random         *rand.Rand
	prior          prior   // with the current scales
	members        [][]int // the entries of theta under each scale
	samplesPriorSD bool    // whether s is a parameter; the SDs of node effects always are

	guide             *field.Guide
	jumper            *jumper
	current, proposal evaluation
	gradient          []float64 // scratch space
	momentum          []float64
	inverseMass       []float64

	// Tuned during warm-up.
	information  []float64 // the likelihood's curvature in each parameter
	stepSize     float64
	rescalingSDs []float64 // for each scale, the SD of the log of a rescaling
}

// An evaluation is a point of the parameter space, with the exact log-likelihood there.
type evaluation struct {
	theta []float64
	value float64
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
		current: evaluation{theta: theta}, proposal: evaluation{theta: vector()},
		jumper: newJumper(d, target.dim), guide: field.NewGuide(d.net, d.dyads, start.parameters()),
		gradient: vector(), momentum: vector(), inverseMass: vector(),
		information: target.curvatures(), stepSize: 0.2,
		rescalingSDs: slices.Repeat([]float64{min(0.1, 1/math.Sqrt(float64(d.net.EdgeCount())))}, len(pr.scales)),
	}
	floats.Scale(0.3, c.information)
	c.current.value = d.exactLogLik(start)
	return c
}

func (c *chain) state() State { return c.target.stateOf(c.current.theta) }

// advance makes one draw. It returns the chances with which the trajectory, and the rescaling of each scale, were accepted.
func (c *chain) advance(ctx context.Context) (trajectory float64, rescalings []float64) {
	trajectory = c.trajectory(ctx)
	c.current.value += c.jumper.sweep(c.state(), c.target.stateOf(c.target.precisions), c.random)
	rescalings = make([]float64, len(c.prior.scales))
	if c.samplesPriorSD {
		c.reflect(0)
		rescalings[0] = c.rescale(0)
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
	c.setMasses()
	for k, inverse := range c.inverseMass {
		c.momentum[k] = c.random.NormFloat64() / math.Sqrt(inverse)
	}
	before := c.energy(c.current)

	step := c.stepSize * (0.8 + 0.4*c.random.Float64())
	leapfrogs := min(1+int(meanDuration*(0.5+c.random.Float64())/c.stepSize), maxLeapfrogs)
	p := &c.proposal
	copy(p.theta, c.current.theta)
	turn, direction := c.random.IntN(field.Cycle), 2*c.random.IntN(2)-1
	kick := step / 2
	for ; leapfrogs > 0 && ctx.Err() == nil; leapfrogs-- {
		c.kick(turn, kick)
		for k, momentum := range c.momentum {
			p.theta[k] += step * c.inverseMass[k] * momentum
		}
		turn, kick = turn+direction, step
	}
	c.kick(turn, step/2)
	p.value = c.target.exactLogLik(c.target.stateOf(p.theta))
	chance, _ := c.accept(before - c.energy(*p))
	return chance
}

// setMasses gives each parameter its curvature as its mass, and some ballast. Without that, the many loosely placed nodes of
// a large network would move so fast that every step had to be short. They jump instead.
func (c *chain) setMasses() {
	const ballastPerNode = 0.005
	ballast := ballastPerNode * float64(c.target.nodes())
	for k, information := range c.information {
		c.inverseMass[k] = 1 / (information + c.target.precisions[k] + ballast)
	}
}

// kick is the leapfrog's update of the momentum: it adds time times the guide's gradient of the log posterior at the proposal.
func (c *chain) kick(turn int, time float64) {
	theta := c.proposal.theta
	at, gradient := c.target.stateOf(theta), c.target.stateOf(c.gradient)
	c.gradient[len(theta)-1] = c.guide.Gradient(at.parameters(), turn, gradient.parameters())
	for k, precision := range c.target.precisions {
		c.momentum[k] += time * (c.gradient[k] - precision*theta[k])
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
//
// Where the edges allow only rescalings far smaller than a reflection, they are seldom worth their exact likelihood. One that is
// skipped returns the chance that warm-up aims at.
func (c *chain) rescale(scale int) float64 {
	const cheapNodes, leastShare = 300, 0.15
	worth := 2 * float64(len(c.members[scale])) * c.rescalingSDs[scale] * c.rescalingSDs[scale]
	if c.target.nodes() > cheapNodes && c.random.Float64() > max(worth, leastShare) {
		return rescalingAcceptance
	}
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
	c.proposal.value = c.target.exactLogLik(c.target.stateOf(c.proposal.theta))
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
