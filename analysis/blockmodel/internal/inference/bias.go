package inference

import (
	"gonum.org/v1/gonum/floats"

	"blockfit/analysis/blockmodel/internal/likelihood"
	"blockfit/analysis/dyadic"
)

// incidentalBias estimates how far dependence among the dyads inflates each phi of a Bernoulli fit with node effects. It is zero
// for the other models.
//
// Each node effect is fitted to few dyads, and so is noisy: the incidental parameter problem (Neyman and Scott, Econometrica 16,
// 1948; for networks, Graham, Econometrica 85, 2017). If the noise has the variance v_r in block r, a pair whose dyads have the
// mean p keeps its total only if its level moves by (p - 1/2)(v_r + v_s), to second order. Among independent dyads v is 1 over a
// node's information, and the bias is small beside the standard error. Ties that come in bunches multiply v by some kappa,
// which is taken to be the factor by which they multiply the variance of phi. This is the bias from the extra kappa - 1.
func incidentalBias(at *likelihood.Point, phi []dyadic.Variance) []float64 {
	m, bias := at.Model, make([]float64, len(phi))
	if m.Family != likelihood.Bernoulli || !m.NodeEffects || m.Pairs.Free() == 0 {
		return bias
	}
	extraKappa := 0.0
	for c, v := range phi {
		extraKappa += at.PairWeight[c] * (v.Used/v.Dyad - 1)
	}
	extraKappa /= floats.Sum(at.PairWeight)
	v := make([]float64, m.Blocks)
	for r := range v {
		from, to := m.FirstEffect[r], m.FirstEffect[r+1]
		v[r] = extraKappa * floats.Sum(m.Classes.Size[from:to]) / floats.Sum(at.EffectWeight[from:to])
	}
	for c, pair := range m.Pairs.All() {
		p := m.Phi(at.Expected)[c] / m.Phi(m.Trials)[c]
		bias[c] = (p - 0.5) * (v[pair.R] + v[pair.S])
	}
	return m.Pairs.Residuals(bias, bias, m.Pairs.MainEffects(bias))
}
