package latent

import (
	"context"
	"math/rand/v2"

	"blockfit/analysis/generative"
	"blockfit/analysis/network"
)

type model struct {
	observed *network.Network
	draws    []State
}

// NewModel returns the distribution over networks that a fit to net gives. After converged MCMC it is
// the posterior predictive: probabilities average the stored draws, and each network comes from one.
func NewModel(net *network.Network, r *Result) generative.Model {
	m := model{r.Observed(net), r.draws()}
	if len(m.draws) > 1 {
		return predictive{m}
	}
	return m
}

// A predictive model is a [generative.Mixture] of draws from the posterior.
type predictive struct{ model }

func (p predictive) Pick(random *rand.Rand) (generative.Model, []*network.Attribute) {
	draw := p.draws[random.IntN(len(p.draws))]
	return model{p.observed, []State{draw}}, draw.Positions.Attributes()
}

func (m model) Observed() *network.Network { return m.observed }

func (m model) Mean(i, j int32) float64 { return m.Probability(i, j) }

func (m model) Probability(i, j int32) float64 {
	sum := 0.0
	for k := range m.draws {
		sum += m.draws[k].Probability(int(i), int(j))
	}
	return sum / float64(len(m.draws))
}

func (m model) Draw(ctx context.Context, random *rand.Rand) (*network.Network, error) {
	net, err := m.draws[random.IntN(len(m.draws))].Draw(ctx, m.observed, random)
	if err != nil {
		return nil, err
	}
	return net.WithAttributes(m.observed.Attributes()...), nil
}
