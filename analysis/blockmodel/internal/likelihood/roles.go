package likelihood

import (
	"math"

	"blockfit/analysis/blockmodel/internal/pairs"
	"blockfit/analysis/network"
	"blockfit/analysis/terms"
)

// Roles make a model of ordered dyads one of unordered dyads. The model's nodes are then the ends: its network joins the sender
// of each arc to its receiver, and its blocks are those of a rectangular table.
type Roles struct {
	*terms.Ends
	Pairs pairs.Table
	// Arcs is the network that the ends belong to. Under mutual, it also holds the arcs on which fitted ones are conditional.
	Arcs *network.Network
}

// Contains reports whether two nodes of the model make a dyad.
func (m *Model) Contains(i, j int32) bool { return m.isAmong(m.Dyads, i, j) }

func (m *Model) isAmong(dyads *network.Dyads, i, j int32) bool {
	if m.Roles == nil {
		return dyads.Contains(i, j)
	}
	from, to := min(i, j), max(i, j)
	return from < m.Roles.Senders && to >= m.Roles.Senders && dyads.Contains(m.Roles.Node[from], m.Roles.Node[to])
}

// Twin returns the other end of the same node, or terms.NoEnd.
func (m *Model) Twin(i int32) int32 {
	if m.Roles == nil {
		return terms.NoEnd
	}
	return m.Roles.Twin(i)
}

// opposite returns the ends of the arc that returns the one between the ends i and j, and whether that is fitted. The arc from a
// node to itself, which stands for the arcs among the nodes of its kind, is its own opposite.
func (m *Model) opposite(i, j int32) (from, to int32, fitted bool) {
	from, to = m.Twin(max(i, j)), m.Twin(min(i, j))
	return from, to, from != terms.NoEnd && to != terms.NoEnd && (from == min(i, j) || m.Contains(from, to))
}

// Returned is what an arc between the ends i and j adds to the statistic of mutual. Two fitted arcs share their pair.
func (m *Model) Returned(i, j int32) float64 {
	if m.Roles.Arcs.Weight(m.Roles.Node[max(i, j)], m.Roles.Node[min(i, j)]) == 0 {
		return 0
	}
	if _, _, fitted := m.opposite(i, j); fitted {
		return 0.5
	}
	return 1
}

// eachReturnable visits the visible dyads whose opposite holds an arc.
func (m *Model) eachReturnable(visit func(i, j int32)) {
	for arc := range m.Roles.Arcs.Edges() {
		i, j := m.Roles.Sender[arc.Target], m.Roles.Receiver[arc.Source]
		if i != terms.NoEnd && j != terms.NoEnd && m.Contains(i, j) && m.isVisible(i, j) {
			visit(i, j)
		}
	}
}

// Predictor returns eta on the dyad of i and j.
func (m *Model) Predictor(theta []float64, i, j int32) float64 {
	eta := theta[m.Classes.Of[i]] + theta[m.Classes.Of[j]] + m.Phi(theta)[m.PairOf(i, j)]
	if m.TermCount > 0 {
		eta += m.Covariates.Predictor(i, j, m.Terms(theta))
	}
	return eta
}

// odds returns exp(eta) between i and j, if their covariates were x.
func (m *Model) odds(theta []float64, i, j int32, x []terms.Entry) float64 {
	return math.Exp(theta[m.Classes.Of[i]] + theta[m.Classes.Of[j]] + m.Phi(theta)[m.PairOf(i, j)] + terms.Dot(x, m.Terms(theta)))
}

// Dyad returns the mean and the variance of the dyad of i and j, and its expected part in the statistic of mutual.
func (p *Point) Dyad(i, j int32) (mean, variance, returned float64) {
	m := p.Model
	odds, share := math.Exp(m.Predictor(p.Theta, i, j)), 0.0
	if m.Covariates.Mutual {
		reciprocity := math.Exp(m.Terms(p.Theta)[m.TermCount-1])
		if from, to, fitted := m.opposite(i, j); fitted {
			back := math.Exp(m.Predictor(p.Theta, from, to))
			odds *= (1 + back*reciprocity) / (1 + back)
			share = back * reciprocity / (1 + back*reciprocity) / 2
		} else if m.Returned(i, j) > 0 {
			odds, share = odds*reciprocity, 1
		}
	}
	_, mean, variance = m.Family.Cumulants(odds)
	return mean, variance, mean * share
}
