package sbm

import (
	"context"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"blockfit/analysis/generative"
	"blockfit/analysis/network"
)

// NewModel returns the distribution over networks of a fit, given the network and options that it had.
// Dyads are independent: Bernoulli, or Poisson if weights were counts. Under degree correction the odds or
// the mean is w_i w_j c_rs, set to match every degree and the edges of every pair of blocks
// (Karrer and Newman, Phys. Rev. E 83, 016107, 2011).
//
// After a fit with hidden dyads the estimates are shrunk by half an edge, so that no dyad is impossible.
func NewModel(net *network.Network, options Options, result *Result) generative.Model {
	observed := options.observed(net)
	data := newSample(observed, options)
	prior := 0.0
	if data.dyads.HasHoldout() {
		prior = 0.5
	}
	members := result.Memberships
	if members == nil {
		members = new(hardMemberships(result.Labels))
	}
	counts := data.countByBlock(result.blockModes(), members)
	visible := data.visibleShares(result.Labels, counts)
	for k, share := range visible {
		counts.dyads[k] *= share / data.visible
	}
	sampler := generative.BlockSampler{Directed: net.Directed(), Blocks: result.Labels, Rates: counts.rates(prior)}
	switch {
	case observed.Weighted():
		sampler.Link = generative.Counts
	case result.DegreeCorrected:
		sampler.Link = generative.Odds
	}
	if result.DegreeCorrected {
		matchDegrees(&sampler, data, counts, visible, prior)
	}
	if result.Method == VEM {
		return mixtureModel{blockModel{observed, sampler}, members}
	}
	return blockModel{observed, sampler}
}

// rates returns the edges per dyad of each pair of blocks, shrunk towards the overall density: every pair gets prior
// more edges, and prior / density more dyads.
func (t blockCounts) rates(prior float64) [][]float64 {
	density := (floats.Sum(t.edges) + prior) / max(floats.Sum(t.dyads)+2*prior, noDyads)
	rates := make([][]float64, t.blocks)
	for r := range rates {
		rates[r] = make([]float64, t.blocks)
		for s := range rates[r] {
			edges, dyads := t.edges[r*t.blocks+s], t.dyads[r*t.blocks+s]
			if edges+prior > 0 && !t.closed(r, s) {
				rates[r][s] = (edges + prior) / max(dyads+prior/density, noDyads)
			}
		}
	}
	return rates
}

type blockModel struct {
	observed *network.Network
	sampler  generative.BlockSampler
}

func (m blockModel) Observed() *network.Network { return m.observed }

func (m blockModel) Mean(i, j int32) float64 {
	if m.sampler.Link == generative.Counts {
		return m.sampler.Intensity(i, j)
	}
	return m.Probability(i, j)
}

func (m blockModel) Probability(i, j int32) float64 {
	return m.sampler.Chance(m.sampler.Intensity(i, j))
}

func (m blockModel) Draw(ctx context.Context, random *rand.Rand) (*network.Network, error) {
	return m.sampler.Draw(ctx, random, m.observed)
}

// A mixtureModel averages a blockModel over each node's memberships.
type mixtureModel struct {
	blockModel
	members *Memberships
}

func (m mixtureModel) Mean(i, j int32) float64 { return m.Probability(i, j) }

func (m mixtureModel) Probability(i, j int32) (chance float64) {
	for _, from := range m.members.Of(i) {
		for _, to := range m.members.Of(j) {
			chance += from.Probability * to.Probability * m.sampler.Rates[from.Block][to.Block]
		}
	}
	return min(chance, 1)
}

func (m mixtureModel) Draw(ctx context.Context, random *rand.Rand) (*network.Network, error) {
	m.sampler.Blocks = slices.Clone(m.sampler.Blocks)
	for v := range m.sampler.Blocks {
		left := random.Float64()
		for _, share := range m.members.Of(int32(v)) {
			left -= share.Probability
			if left < 0 {
				m.sampler.Blocks[v] = share.Block
				break
			}
		}
	}
	return m.blockModel.Draw(ctx, random)
}
