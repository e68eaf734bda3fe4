package community

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"blockfit/analysis"
	"blockfit/analysis/dyadic"
	"blockfit/analysis/network"
	"blockfit/analysis/partition"
)

// estimateError sets the standard errors and the 95% interval of the coefficient. The interval is symmetric in Fisher's
// z = atanh(coefficient), and so stays between -1 and 1. It returns the influence behind them, or nil if it sets none.
func (m *Mixing) estimateError(net *network.Network, labels []int32) *influence {
	own := newInfluence(net, labels, m.Blocks)
	variance := robustVariance(own.dyadVariance, own.without, own.strata)
	if !(variance.Used > negligible*negligible) || math.Abs(m.Assortativity) > 1-negligible {
		return nil // no edge shows how the coefficient could vary, or it rests on a single node
	}
	m.SE = analysis.Float(math.Sqrt(variance.Used))
	m.SEIndependent = analysis.Float(math.Sqrt(variance.Dyad))
	z := math.Atanh(m.Assortativity)
	halfWidth := variance.HalfWidth() / (1 - m.Assortativity*m.Assortativity)
	m.Low = analysis.Float(math.Tanh(z - halfWidth))
	m.High = analysis.Float(math.Tanh(z + halfWidth))
	return own
}

// An influence says how the nodes and the dyads of a network move its coefficient.
type influence struct {
	*mixingSums
	without      []float64 // the coefficient without each node
	strata       []int32   // the sizes of the groups are fixed, so each is a stratum in each mode
	dyadVariance float64
}

func newInfluence(net *network.Network, labels []int32, groups int) *influence {
	sums := newMixingSums(net, labels, groups)
	strata, itself := make([]int32, len(labels)), make([]int, len(labels))
	for i, r := range labels {
		strata[i], itself[i] = r+int32(groups*sums.dyads.ModeOf(int32(i))), i
	}
	return &influence{sums, sums.withoutEachNode(), strata, max(0, sums.dyadCovariance(sums, itself, labels))}
}

// robustVariance combines the variance of an estimate under independent dyads with its delete-one-node jackknife. Deleting a
// node gives its fellows no more weight, and so a stratum's factor is n / (n - 1), where a jackknife of means has (n - 1) / n.
func robustVariance(dyadVariance float64, without []float64, strata []int32) dyadic.Variance {
	var jackknife, halfVariance float64
	for _, members := range partition.Members(strata) {
		n := float64(len(members))
		if n < 2 {
			continue
		}
		values := make([]float64, len(members))
		for k, i := range members {
			values[k] = without[i]
		}
		part := n * stat.Variance(values, nil)
		jackknife += part
		halfVariance += part * part / (n - 1)
	}
	return dyadic.Robust(dyadVariance, jackknife, halfVariance)
}

// mixingSums are the sums of which the coefficient is a function: (inside - expected) / (1 - expected).
type mixingSums struct {
	net    *network.Network
	labels []int32
	flow   flow
	// inside is sum_r kappa_rr, and expected is sum_r kappa_r. * kappa_.r.
	inside, expected float64
	neighbours       network.Adjacency
	dyads            *network.Dyads
}

func newMixingSums(net *network.Network, labels []int32, groups int) *mixingSums {
	f := measureFlow(net, labels, groups)
	return &mixingSums{net.Oriented(), labels, f, floats.Sum(f.inside), floats.Dot(f.out, f.in), net.Neighbours(), net.Dyads()}
}

// A tie holds the shares of the total weight that run from a node to another, and back.
type tie struct{ out, in float64 }

// ties calls visit for each node that is joined to i. Half of an undirected edge runs each way.
func (s *mixingSums) ties(i int32, visit func(j int32, t tie)) {
	for k := s.neighbours.Offsets[i]; k < s.neighbours.Offsets[i+1]; k++ {
		j := s.neighbours.Neighbours[k]
		weight := 1.0
		switch {
		case s.net.Directed():
			visit(j, tie{s.net.Weight(i, j) / s.flow.total, s.net.Weight(j, i) / s.flow.total})
			continue
		case s.neighbours.Weights != nil:
			weight = s.neighbours.Weights[k]
		}
		half := weight / s.flow.total / 2
		visit(j, tie{half, half})
	}
}

// withoutEachNode returns the coefficient of the network without each node, or NaN where that has none. Deleting a node takes
// out_r from each kappa_r. and in_r from each kappa_.r, and only the groups that it touches change.
func (s *mixingSums) withoutEachNode() []float64 {
	coefficients := make([]float64, len(s.labels))
	lost := make([]tie, len(s.flow.out))
	var touched []int32
	for i, r := range s.labels {
		inside, total := s.inside, 1.0
		touched = append(touched[:0], r)
		s.ties(int32(i), func(j int32, t tie) {
			group := s.labels[j]
			touched = append(touched, group)
			lost[r] = tie{lost[r].out + t.out, lost[r].in + t.in}
			lost[group] = tie{lost[group].out + t.in, lost[group].in + t.out}
			total -= t.out + t.in
			if group == r {
				inside -= t.out + t.in
			}
		})
		expected := s.expected
		for _, group := range touched {
			out, in := s.flow.out[group], s.flow.in[group]
			expected += (out-lost[group].out)*(in-lost[group].in) - out*in
			lost[group] = tie{} // so a group that is listed again adds nothing
		}
		coefficients[i] = math.NaN()
		if room := total*total - expected; room > negligible {
			coefficients[i] = (inside*total - expected) / room
		}
	}
	return coefficients
}

// slope is the derivative of the coefficient with respect to the weight from group r to group c, as a share of the total.
func (s *mixingSums) slope(r, c int32) float64 {
	ofInside := float64(analysis.OneIf(r == c)) - s.inside
	ofExpected := s.flow.in[r] + s.flow.out[c] - 2*s.expected
	return (ofInside - ofExpected*(1-s.inside)/(1-s.expected)) / (1 - s.expected)
}

// effect is how far the tie from i to j moves the coefficient, to first order.
func (s *mixingSums) effect(i, j int32, t tie) float64 {
	return t.out*s.slope(s.labels[i], s.labels[j]) + t.in*s.slope(s.labels[j], s.labels[i])
}

// dyadCovariance is the covariance of two coefficients by the delta method, if pairs of nodes are independent, and alike within
// each pair of classes. An arc and its opposite are one unit. inOther places each node in the other network; a node that is
// not there is in no class. The covariance of a coefficient with itself, over its own groups, is its variance.
func (s *mixingSums) dyadCovariance(other *mixingSums, inOther []int, classes []int32) (covariance float64) {
	type moments struct{ own, other, products float64 }
	members := partition.Members(classes)
	sizes := newGroupSizes(s.dyads, classes, len(members))
	fromOther := slices.Repeat([]int32{network.Missing}, len(other.labels))
	for i, k := range inOther {
		if k >= 0 {
			fromOther[k] = int32(i)
		}
	}
	// Each pair is met once: from the lower class or, within a class, from the lower node. With two modes, from the first.
	meets := func(i, j int32) bool {
		return j != network.Missing && classes[j] != network.Missing &&
			cmp.Or(s.dyads.ModeOf(i)-s.dyads.ModeOf(j), cmp.Compare(classes[i], classes[j]), cmp.Compare(i, j)) < 0
	}
	towards, ownEffects := make([]moments, len(members)), make([]float64, len(classes))
	var touched, partners []int32
	for r, nodes := range members {
		touched = touched[:0]
		for _, i := range nodes {
			partners = partners[:0]
			s.ties(i, func(j int32, t tie) {
				if meets(i, j) {
					ownEffects[j] = s.effect(i, j, t)
					towards[classes[j]].own += ownEffects[j]
					partners, touched = append(partners, j), append(touched, classes[j])
				}
			})
			other.ties(int32(inOther[i]), func(k int32, t tie) {
				if j := fromOther[k]; meets(i, j) {
					effect := other.effect(int32(inOther[i]), k, t)
					towards[classes[j]].other += effect
					towards[classes[j]].products += effect * ownEffects[j]
					touched = append(touched, classes[j])
				}
			})
			for _, j := range partners {
				ownEffects[j] = 0
			}
		}
		for _, c := range touched {
			if pairs, m := sizes.pairs(r, int(c)), towards[c]; pairs > 1 {
				covariance += (m.products - m.own*m.other/pairs) * pairs / (pairs - 1)
			}
			towards[c] = moments{} // so a class that is listed again adds nothing
		}
	}
	return covariance
}
