package likelihood

import (
	"math"
	"slices"

	"blockfit/analysis"
	"blockfit/analysis/terms"
)

// A gap is some pairs of nodes that the sums over strata count, though they are no dyads: the two ends of one node, or a pair
// that was not observed. All the pairs of a gap are alike, so gaps cost at most in proportion to their number. Held-out dyads are
// too many for that (hidden.go).
//
// A tie of a sparse edgecov is two gaps: one takes out the dyad that the sums count without the tie, and one with the count -1
// puts in the dyad as it is.
type gap struct {
	i, j  int32 // one of the pairs
	k, l  int32 // their classes
	pair  int
	count float64
	x     []terms.Entry
}

// eachListed visits the unobserved pairs that no non-respondent accounts for.
func (m *Model) eachListed(visit func(i, j int32)) {
	listed := m.Dyads.Unobserved().Listed
	for from := range len(listed.Offsets) - 1 {
		for _, to := range listed.Row(from) {
			if m.Roles == nil {
				visit(int32(from), to)
				continue
			}
			i, j := int32(from), to
			if m.Dyads.ModeOf(i) == 1 {
				i, j = j, i
			}
			i, j = m.Roles.Sender[i], m.Roles.Receiver[j]
			if i != terms.NoEnd && j != terms.NoEnd {
				visit(i, j)
			}
		}
	}
}

// summedCovariates leaves the ties to the gaps if they are few enough for that to be cheaper than keeping every node apart.
func (m *Model) summedCovariates() *terms.Covariates {
	if !m.Covariates.Dyadic() || m.Covariates.Mutual || m.DistinctNodes {
		return m.Covariates
	}
	const pairsPerTie = 12
	nodes, ties := m.Network.NodeCount(), 0
	for i := range int32(nodes) {
		ties += len(m.Covariates.Tied(i))
	}
	if pairsPerTie*ties > nodes*nodes/(1+analysis.OneIf(m.Roles != nil)) {
		return m.Covariates
	}
	return m.Covariates.WithoutTies()
}

// eachTie visits the dyads whose ties are gaps.
func (m *Model) eachTie(visit func(i, j int32)) {
	if m.summed == m.Covariates {
		return
	}
	for i := range int32(len(m.Block)) {
		for _, j := range m.Covariates.Tied(i) {
			if i < j && m.Contains(i, j) {
				visit(i, j)
			}
		}
	}
}

// isSilent reports whether a node has no dyad with the others that are. Ordered dyads need no such care, since a non-respondent
// is no sender.
func (m *Model) isSilent(i int32) bool {
	silent := m.Dyads.Unobserved().NonRespondents
	return m.Roles == nil && silent != nil && silent[i]
}

// eachGap visits each pair of nodes that is in a gap.
func (m *Model) eachGap(visit func(i, j int32)) {
	m.eachGapAmong(func(int32) bool { return true }, visit)
}

// eachGapAmong visits the listed pairs, and the other pairs that start at the nodes chosen.
func (m *Model) eachGapAmong(chosen func(i int32) bool, visit func(i, j int32)) {
	m.eachListed(visit)
	var silent []int32
	for i := range int32(len(m.Block)) {
		if !chosen(i) {
			continue
		}
		if twin := m.Twin(i); twin > i {
			visit(i, twin)
		}
		if m.isSilent(i) {
			for _, j := range silent {
				visit(j, i)
			}
			silent = append(silent, i)
		}
	}
}

func (m *Model) findGaps() {
	summed, whole := m.summed.NewRow(), m.Covariates.NewRow()
	addWith := func(row *terms.Row, i, j int32, count float64) {
		row.Load(i, []int32{j})
		x := slices.DeleteFunc(row.Entries(0), func(e terms.Entry) bool { return e.Value == 0 })
		m.gaps = append(m.gaps, gap{
			i: i, j: j, k: m.Classes.Of[i], l: m.Classes.Of[j], pair: m.PairOf(i, j), count: count, x: slices.Clone(x),
		})
	}
	add := func(i, j int32, count float64) { addWith(summed, i, j, count) }
	m.eachTie(func(i, j int32) {
		add(i, j, 1)
		addWith(whole, i, j, -1)
	})
	size := func(i int32) float64 { return m.Kinds.Size[m.Kinds.Of[i]] }
	isExample := func(i int32) bool { return m.Kinds.Example[m.Kinds.Of[i]] == i }
	m.eachGapAmong(isExample, func(i, j int32) {
		if m.Twin(i) == j {
			add(i, j, size(i))
		} else {
			add(i, j, size(i)*size(j))
		}
	})
	for _, i := range m.Kinds.Example {
		if m.isSilent(i) && size(i) > 1 {
			add(i, i, size(i)*(size(i)-1)/2)
		}
	}
}

// subtractGaps takes the gaps out of the moments, and keeps the weight of each.
func (p *Point) subtractGaps() {
	m := p.Model
	beta, phi := m.Terms(p.Theta), m.Phi(p.Theta)
	for at := range m.gaps {
		g := &m.gaps[at]
		k, l, c := g.k, g.l, g.pair
		b, mean, variance := m.Family.Cumulants(math.Exp(p.Theta[k] + p.Theta[l] + phi[c] + terms.Dot(g.x, beta)))
		mean, variance = g.count*mean, g.count*variance
		p.gapWeight[at] = variance
		for _, class := range [2]int32{k, l} {
			p.Expected[class] -= mean
			p.EffectWeight[class] -= variance
		}
		m.addDyads(&p.Moments, c, g.x, -g.count*b, -mean, -variance)
	}
}

// addDyads adds the total cumulants of dyads that are alike to all the moments but those of the effects.
func (m *Model) addDyads(moments *Moments, c int, x []terms.Entry, b, mean, variance float64) {
	moments.LogPartition += b
	m.Phi(moments.Expected)[c] += mean
	for _, e := range x {
		m.Terms(moments.Expected)[e.Column] += mean * e.Value
	}
	moments.AddDyads(c, x, variance)
}

// subtractGapInformation takes the gaps out of a product with the information, in the parts that the moments do not give.
func (p *Point) subtractGapInformation(v, out []float64) {
	m := p.Model
	beta, phi, outTerms, outPhi := m.Terms(v), m.Phi(v), m.Terms(out), m.Phi(out)
	for at := range m.gaps {
		g := &m.gaps[at]
		weight, rest := p.gapWeight[at], phi[g.pair]+terms.Dot(g.x, beta)
		effects := weight * (v[g.k] + v[g.l])
		for _, e := range g.x {
			outTerms[e.Column] -= effects * e.Value
		}
		out[g.k] -= weight * (v[g.l] + rest)
		out[g.l] -= weight * (v[g.k] + rest)
		outPhi[g.pair] -= effects
	}
}
