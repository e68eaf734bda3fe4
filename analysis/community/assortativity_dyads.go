package community

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"blockfit/analysis"
	"blockfit/analysis/network"
)

// An observedNull is the null model of degrees, fitted to the pairs that were observed. It expects the share a_i b_j of the
// weight to run from i to j, and gives every node its own share out and in: Goodman's quasi-independence, JASA 63, 1091 (1968).
type observedNull struct {
	a, b       []float64
	unobserved [][2]int32 // ordered; without direction each pair is there both ways
}

// newObservedNull fits the model by iterative proportional fitting. It returns nil where the usual null model is already that
// one: a non-respondent that has no observed pair out has no strength, and so nothing is expected of those pairs.
func newObservedNull(net *network.Network) *observedNull {
	const (
		mostIterations = 2000
		tolerance      = 1e-12
	)
	dyads := net.Dyads()
	pairs := dyads.Unobserved().Listed
	if !net.Directed() && !net.TwoMode() && dyads.HasUnobserved() {
		pairs = dyads.Missing()
	}
	if pairs.Neighbours == nil {
		return nil
	}
	shares := measureFlow(net, singletons(net.NodeCount()), net.NodeCount())
	null := &observedNull{a: slices.Clone(shares.out), b: slices.Clone(shares.in)}
	for i := range int32(net.NodeCount()) {
		for _, j := range pairs.Row(int(i)) {
			null.unobserved = append(null.unobserved, [2]int32{i, j})
			if !net.Directed() {
				null.unobserved = append(null.unobserved, [2]int32{j, i})
			}
		}
	}
	for range mostIterations {
		if null.match(null.a, null.b, shares.out, 0)+null.match(null.b, null.a, shares.in, 1) < tolerance {
			break
		}
	}
	return null
}

// match sets the factors of one end of the pairs so that the nodes get their shares, and returns how far off those were.
func (null *observedNull) match(own, other, shares []float64, end int) (gap float64) {
	partners := slices.Repeat([]float64{floats.Sum(other)}, len(own))
	for _, pair := range null.unobserved {
		partners[pair[end]] -= other[pair[1-end]]
	}
	for i, share := range shares {
		if share > 0 {
			gap += math.Abs(own[i]*partners[i] - share)
			own[i] = share / partners[i]
		}
	}
	return gap
}

// expectedInside returns the share of the weight that the model expects within each group.
func (null *observedNull) expectedInside(labels []int32, groups int) []float64 {
	expected, in := make([]float64, groups), make([]float64, groups)
	for i, r := range labels {
		expected[r] += null.a[i]
		in[r] += null.b[i]
	}
	floats.Mul(expected, in)
	for _, pair := range null.unobserved {
		if r := labels[pair[0]]; r == labels[pair[1]] {
			expected[r] -= null.a[pair[0]] * null.b[pair[1]]
		}
	}
	return expected
}

// exchangeable lists the sets of nodes among which labels are permuted: those of one mode that all responded, or all did not.
func exchangeable(dyads *network.Dyads) (sets [4][]int32) {
	silent := dyads.Unobserved().NonRespondents
	for i := range int32(dyads.NodeCount()) {
		set := dyads.ModeOf(i) + 2*analysis.OneIf(silent != nil && silent[i])
		sets[set] = append(sets[set], i)
	}
	return sets
}

// groupSizes counts the nodes of each group in each of the sets of [exchangeable].
type groupSizes struct {
	twoMode bool
	sizes   [][4]int
}

func newGroupSizes(dyads *network.Dyads, labels []int32, groups int) groupSizes {
	g := groupSizes{dyads.TwoMode(), make([][4]int, groups)}
	for set, nodes := range exchangeable(dyads) {
		for _, i := range nodes {
			if labels[i] != network.Missing {
				g.sizes[labels[i]][set]++
			}
		}
	}
	return g
}

// pairs counts the pairs of nodes between two groups that some respondent could report. With two modes those are the pairs
// from the first mode in r to the second in c.
func (g groupSizes) pairs(r, c int) float64 {
	from, to := g.sizes[r], g.sizes[c]
	switch {
	case g.twoMode:
		return float64(from[0]) * float64(to[1])
	case r == c:
		return float64(network.PairsAmong(from[0]+from[2], false) - network.PairsAmong(from[2], false))
	}
	return float64(from[0]+from[2])*float64(to[0]+to[2]) - float64(from[2])*float64(to[2])
}

// spansModes reports whether some group has respondents in both modes.
func (g groupSizes) spansModes() bool {
	return slices.ContainsFunc(g.sizes, func(sizes [4]int) bool { return sizes[0] > 0 && sizes[1] > 0 })
}
