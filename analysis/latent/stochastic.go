package latent

import (
	"context"
	"math"
	"math/rand/v2"

	"blockfit/analysis"
	"blockfit/analysis/latent/internal/field"
	"blockfit/analysis/latent/internal/optimise"
)

// A schedule moves the settings of a stochastic ascent geometrically from first to last.
type schedule struct {
	steps                    int
	stepSize, sparePrecision span
	smoothing, sampling      span // sampling is in draws for each expected edge
}

// A span is the first and the last value of a setting.
type span struct{ first, last float64 }

// at interpolates geometrically, for a share of the schedule from 0 to 1.
func (s span) at(share float64) float64 { return math.Pow(s.first, 1-share) * math.Pow(s.last, share) }

// stepsPerTree is how many steps use one stratification of the dyads.
const stepsPerTree = 10

// samplingIsCheaper is false if the network is small and dense enough to sum over all its dyads at every step.
func (d *data) samplingIsCheaper() bool {
	const costOfSampling = 10 // for an edge or a node, in dyads of an exact sum
	n := d.nodes()
	return n > maxExactSearchNodes || n*n/2 > costOfSampling*(d.net.EdgeCount()+n)
}

func (p *posterior) sampleIfCheaper(random *rand.Rand) {
	if p.samplingIsCheaper() {
		p.sample = field.NewEstimator(p.net, p.dyads, p.dim, random)
	}
}

// roughGradient stores the gradient of the log density at theta, from any sample.
func (p *posterior) roughGradient(theta, gradient []float64) {
	if p.sample == nil {
		p.likelihood(theta, gradient)
	} else {
		at, derivatives := p.stateOf(theta).parameters(), p.stateOf(gradient).parameters()
		gradient[len(gradient)-1] = p.sample.Gradient(at, p.smoothing, derivatives)
	}
	p.addPrior(theta, gradient)
}

// ascendStochastically improves a state by Adam, on gradients from sampled dyads. Early steps are long and noisy, which lets the
// map leave poor modes. Late ones are short, so that the noise averages away.
func (p *posterior) ascendStochastically(ctx context.Context, from State, plan schedule, random *rand.Rand) State {
	// The effects and the intercept have no poor modes to leave, and long steps would swell the expected edges.
	const longestOtherStep = 0.15
	p.sampleIfCheaper(random)
	theta := from.vector()
	gradient := make([]float64, len(theta))
	coordinates := len(from.Positions.Coordinates)
	positions, others := optimise.NewAdam(coordinates, p.dim), optimise.NewAdam(len(theta)-coordinates, 1)
	for step := 0; step < plan.steps && ctx.Err() == nil; step++ {
		share := float64(step) / float64(plan.steps-1)
		p.smoothing = plan.smoothing.at(share)
		p.sparePrecision = plan.sparePrecision.at(share)
		if p.sample != nil && step%stepsPerTree == 0 {
			p.sample.Stratify(p.stateOf(theta).parameters(), plan.sampling.at(share))
		}
		p.roughGradient(theta, gradient)
		size := plan.stepSize.at(share)
		positions.Step(theta[:coordinates], gradient[:coordinates], size)
		others.Step(theta[coordinates:], gradient[coordinates:], min(size, longestOtherStep))
		analysis.ProgressOf(ctx).Add(1)
	}
	return p.stateOf(theta)
}
