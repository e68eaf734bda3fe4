package latent

import (
	"cmp"
	"slices"
	"strconv"
	"sync"

	"blockfit/analysis"
	"blockfit/analysis/network"
)

// data is an unweighted network, less the dyads that are hidden from a fit.
type data struct {
	net     *network.Network // without its hidden edges
	dyads   *network.Dyads
	degrees []int32
	gaps    func() gaps // computed once; only exact sums ask for them
}

// gaps list the pairs of nodes that make fewer trials than the others, in the row of the lower node.
type gaps struct {
	none [][]int32 // the pairs that make no trial
	one  [][]dyad  // with direction, the missing arcs of those that make one of their two, to take off a sum
}

// simplified reduces a network to what the model describes: any weight makes one edge, and so may any arc.
func simplified(net *network.Network, directed bool) *network.Network {
	if directed {
		return net.Unweighted()
	}
	return net.Unweighted().Undirected()
}

func newData(simple *network.Network, holdout network.Holdout) *data {
	return dataWithin(simple, simple.Dyads().Hiding(holdout))
}

func dataWithin(simple *network.Network, dyads *network.Dyads) *data {
	visible := simple.Within(dyads)
	d := &data{net: visible, dyads: dyads, degrees: visible.Degrees()}
	d.gaps = sync.OnceValue(d.findGaps)
	return d
}

func (d *data) findGaps() gaps {
	g := gaps{make([][]int32, d.nodes()), make([][]dyad, d.nodes())}
	if d.dyads.Complete() {
		return g
	}
	for i := range int32(d.nodes()) {
		for j := i + 1; j < int32(d.nodes()); j++ {
			switch trials := d.trials(i, j); {
			case trials == 0:
				g.none[i] = append(g.none[i], j)
			case trials == d.mostTrials():
			case d.dyads.Contains(i, j):
				g.one[i] = append(g.one[i], dyad{I: j, J: i, Weight: -1})
			default:
				g.one[i] = append(g.one[i], dyad{I: i, J: j, Weight: -1})
			}
		}
	}
	return g
}

// trials counts the dyads between two nodes.
func (d *data) trials(i, j int32) int {
	return analysis.OneIf(d.dyads.Contains(i, j)) + analysis.OneIf(d.dyads.Ordered() && d.dyads.Contains(j, i))
}

// mostTrials is 2 where a pair of nodes can have an arc each way.
func (d *data) mostTrials() int { return 1 + analysis.OneIf(d.dyads.Ordered() && !d.dyads.TwoMode()) }

// hiding returns the data with one more fold hidden.
func (d *data) hiding(holdout network.Holdout) *data {
	return dataWithin(d.net, d.dyads.Hiding(holdout))
}

func (d *data) nodes() int { return d.net.NodeCount() }

func (d *data) meanDegree() float64 { return 2 * float64(d.net.EdgeCount()) / float64(d.nodes()) }

// observedPairs counts the dyads of the network, whether or not a holdout hides them.
func (d *data) observedPairs() float64 { return float64(d.net.Dyads().Count()) }

// nearlyComplete is the density from which a weighted network's structure is taken to lie in its weights.
const nearlyComplete = 0.8

// checkWeights refuses a network that would lose its structure with its weights.
func (o Options) checkWeights(net *network.Network) error {
	if !net.Weighted() || o.IgnoreWeights {
		return nil
	}
	fitted := simplified(net, !o.Symmetrise)
	density := float64(fitted.EdgeCount()) / float64(fitted.Dyads().Count())
	if !(density >= nearlyComplete) {
		return nil
	}
	threshold, kept := strongTies(net)
	if kept == 0 {
		return nil
	}
	return analysis.InputErrorf("%.0f%% of the dyads have an edge, so the structure lies in the weights, which a map ignores; "+
		"keep the %d heaviest of the %d edges with `blockfit derive %s %s %s %s` and fit that network, or add %s",
		100*density, kept, net.EdgeCount(), cmp.Or(o.Name, "NET"), optionMinWeight.Set(threshold), optionUnweighted,
		optionName.Set("strong"), optionIgnoreWeights)
}

// strongTies returns a weight of few digits that about a quarter of the edges reach, and how many do. Ties can make them more,
// but never all. They are none if the weights are all equal.
func strongTies(net *network.Network) (threshold string, kept int) {
	const slack = 0.1 // by which rounding may change how many are kept
	var weights []float64
	for edge := range net.Edges() {
		weights = append(weights, edge.Weight)
	}
	slices.Sort(weights)
	reaching := func(weight float64) int {
		lighter, _ := slices.BinarySearch(weights, weight)
		return len(weights) - lighter
	}
	aboveLightest := slices.IndexFunc(weights, func(weight float64) bool { return weight > weights[0] })
	if aboveLightest < 0 {
		return "", 0
	}
	exact := weights[max(3*len(weights)/4, aboveLightest)]
	wanted := float64(reaching(exact))
	for digits := 1; ; digits++ { // 17 digits are exact
		rounded, _ := strconv.ParseFloat(strconv.FormatFloat(exact, 'g', digits, 64), 64)
		kept = reaching(rounded)
		if kept < len(weights) && float64(kept) >= (1-slack)*wanted && float64(kept) <= (1+slack)*wanted {
			return strconv.FormatFloat(rounded, 'g', -1, 64), kept
		}
	}
}
