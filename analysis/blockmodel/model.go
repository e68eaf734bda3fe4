package blockmodel

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"blockfit/analysis/blockmodel/internal/inference"
	"blockfit/analysis/generative"
	"blockfit/analysis/network"
	"blockfit/analysis/terms"
)

// A Model is a fit as a distribution over networks. It is a [generative.Model], and is [generative.Reciprocating],
// [generative.Partial] and [generative.Counting].
type Model struct {
	observed    *network.Network
	family      Family
	blocks      generative.BlockSampler // the model without its terms, for the weights over unit
	unit        float64                 // the weight of one count
	unsettled   bool
	covariates  *terms.Covariates
	beta        []float64
	ends        *terms.Ends // nil if the dyads are not ordered
	reciprocity float64     // the coefficient of mutual
}

// NewModel returns the lasso fit of a result, which Fit gave for this network and these options.
// Counts that were found overdispersed are drawn from a negative binomial.
func NewModel(net *network.Network, o Options, r *Result) (*Model, error) {
	o, err := o.Resolve(net)
	if err != nil {
		return nil, err
	}
	s := r.sample(net)
	ends, block := s.ends()
	covariates, err := s.covariates(o, ends, block)
	if err != nil {
		return nil, err
	}
	return newModel(s, covariates, r, &r.Lasso.Estimates), nil
}

// sample returns the part of the network that the result was fitted to, as the fit saw it.
func (r *Result) sample(net *network.Network) *sample {
	s, fitted := &sample{Table: r.Table, blocks: r.BlockList}, make([]bool, len(r.Membership))
	for i, block := range r.Membership {
		if block >= 0 {
			fitted[i] = true
			s.block = append(s.block, block)
			if r.Ordered() {
				s.roles = append(s.roles, r.Roles[i])
			}
		}
	}
	s.net = fittedForm(net, r.Family, r.Shape).Subset(fitted)
	s.dyads = s.net.Dyads()
	return s
}

// heldTerms returns the intercept and the terms' coefficients for the covariates as they are held: shifted and scaled.
func heldTerms(c *terms.Covariates, e *Estimates) (intercept float64, beta []float64) {
	intercept = e.Intercept
	for t, column := range c.Columns {
		intercept += e.Terms[t].Estimate * column.Offset
		beta = append(beta, e.Terms[t].Estimate*column.Unit)
	}
	return intercept, beta
}

func (r *Result) usedDispersion() float64 {
	if r.Dispersion == nil {
		return 1
	}
	return r.Dispersion.Used
}

func newModel(s *sample, c *terms.Covariates, r *Result, e *Estimates) *Model {
	m := &Model{observed: s.fittedEdges(), family: r.Family, covariates: c, unit: 1, unsettled: r.unsettled}
	m.blocks = generative.BlockSampler{Law: generative.Law{Link: generative.Odds}}
	if r.Family == Poisson {
		m.unit = cmp.Or(r.Dispersion.Unit, 1)
		m.blocks.Law = generative.Law{Link: generative.Counts, Dispersion: r.Dispersion.Used / m.unit}
	}
	intercept, beta := heldTerms(c, e)
	m.beta = beta
	if c.Mutual {
		m.reciprocity = beta[len(beta)-1]
	}
	m.setWeights(s, r, e)
	m.setRates(s, e, intercept)
	return m
}

// setWeights gives each node exp of its effect in each role, or 0 if it lacks the role.
func (m *Model) setWeights(s *sample, r *Result, e *Estimates) {
	ends, block := s.ends()
	m.ends, m.blocks.Directed = ends, s.Shape == Directed
	m.blocks.Weights = make([]float64, len(s.block))
	if m.blocks.Directed {
		m.blocks.InWeights = make([]float64, len(s.block))
	}
	effects := e.allEffects()
	for end, b := range block {
		effect := end
		if r.Effects == BlockEffects {
			effect = int(b)
		}
		*m.weightOf(&m.blocks, end) = math.Exp(effects[effect].Estimate)
	}
}

// weightOf returns where a sampler holds the weight of an end.
func (m *Model) weightOf(b *generative.BlockSampler, end int) *float64 {
	switch {
	case m.ends == nil:
		return &b.Weights[end]
	case b.Directed && int32(end) >= m.ends.Senders:
		return &b.InWeights[m.ends.Node[end]]
	}
	return &b.Weights[m.ends.Node[end]]
}

// setRates gives each pair of blocks exp(b0 + phi), over the unit.
func (m *Model) setRates(s *sample, e *Estimates, intercept float64) {
	var count int
	m.blocks.Blocks, count = s.groups()
	for range count {
		m.blocks.Rates = append(m.blocks.Rates, make([]float64, count))
	}
	for c, phi := range e.Phi {
		from, to := s.At(c)
		to += count - len(s.blocks) // the second mode's groups follow the first's
		m.blocks.Rates[from][to] = math.Exp(intercept+phi.Estimate) / m.unit
		if !m.blocks.Directed {
			m.blocks.Rates[to][from] = m.blocks.Rates[from][to]
		}
	}
}

// odds returns exp(eta) for the dyad of i and j, over the unit.
func (m *Model) odds(i, j int32) float64 {
	odds := m.blocks.Intensity(i, j)
	if len(m.beta) == 0 || odds == 0 {
		return odds
	}
	if m.ends != nil {
		if m.ends.Sender[i] == terms.NoEnd { // two modes are asked about in either order
			i, j = j, i
		}
		i, j = m.ends.Sender[i], m.ends.Receiver[j]
	}
	return odds * math.Exp(m.covariates.Predictor(i, j, m.beta))
}

// Observed returns the fitted nodes and their edges. They have direction if the fit has.
func (m *Model) Observed() *network.Network { return m.observed }

// Unit returns the weight of one count, and whether the observed weights are fractions without a common divisor.
func (m *Model) Unit() (weight float64, measured bool) {
	_, fractional := m.observed.FractionalEdge()
	return m.unit, fractional && inference.CommonDivisor(m.observed.Forward().Weights) == 0
}

// Mean returns the probability of an edge, or under Poisson its expected count.
func (m *Model) Mean(i, j int32) float64 {
	if m.family == Poisson {
		return m.unit * m.odds(i, j)
	}
	return m.Probability(i, j)
}

// Probability returns the chance that there is an edge.
func (m *Model) Probability(i, j int32) float64 {
	odds := m.odds(i, j)
	if m.reciprocity != 0 {
		back := m.odds(j, i)
		odds *= (1 + back*math.Exp(m.reciprocity)) / (1 + back)
	}
	return m.blocks.Chance(odds)
}

// Predicts reports whether i was fitted as a sender and j as a receiver, as every node is without direction.
func (m *Model) Predicts(i, j int32) bool {
	return !m.blocks.Directed || m.blocks.Weights[i] > 0 && m.blocks.InWeights[j] > 0
}

// Mutual returns the chance that a directed fit has both arcs between i and j.
func (m *Model) Mutual(i, j int32) float64 {
	return m.Probability(i, j) * m.blocks.Chance(m.odds(j, i)*math.Exp(m.reciprocity))
}

// bound returns a model without terms whose odds are nowhere below the model's, but on the pairs that an edgecov ties.
func (m *Model) bound() (bound *generative.BlockSampler, tied *network.Network) {
	b := m.blocks
	b.Weights, b.InWeights = slices.Clone(b.Weights), slices.Clone(b.InWeights)
	ends, nodeOf := len(b.Blocks), func(end int32) int32 { return end }
	if m.ends != nil {
		ends, nodeOf = len(m.ends.Node), func(end int32) int32 { return m.ends.Node[end] }
	}
	var ties network.EdgeList
	for end, ceiling := range m.covariates.Ceilings(m.beta, ends) {
		*m.weightOf(&b, end) *= math.Exp(ceiling)
		for _, other := range m.covariates.Tied(int32(end)) {
			if i, j := nodeOf(int32(end)), nodeOf(other); i < j {
				ties.Add(i, j)
			}
		}
	}
	if ties.Sources != nil {
		tied, _ = network.FromEdges(m.observed.IDs(), ties, false) // the ids and the ends are a network's
	}
	return &b, tied
}

// Draw simulates a network. The cost follows the edges, times the factor by which the terms can raise a dyad's odds.
func (m *Model) Draw(ctx context.Context, random *rand.Rand) (*network.Network, error) {
	draw := m.blocks.Draw
	if len(m.beta) > 0 {
		s := generative.DyadSampler{Law: m.blocks.Law, Directed: m.blocks.Directed, Intensity: m.odds, Reciprocity: m.reciprocity}
		s.Bound, s.Exceptions = m.bound()
		draw = s.Draw
	}
	counts, err := draw(ctx, random, m.observed)
	if err != nil || m.unit == 1 {
		return counts, err
	}
	edges := counts.Forward()
	weights := slices.Repeat([]float64{m.unit}, counts.EdgeCount())
	if counts.Weighted() {
		floats.Mul(weights, edges.Weights)
	}
	edges.Weights = weights
	net, err := network.New(counts.IDs(), edges, counts.Directed())
	if err != nil {
		return nil, err
	}
	return net.ShapedLike(counts).WithAttributes(counts.Attributes()...), nil
}
