package community

import (
	"context"
	"math"
	"slices"

	"blockfit/analysis"
	"blockfit/analysis/generative"
	"blockfit/analysis/network"
	"blockfit/analysis/partition"
)

// A Null says how many edges to expect between two nodes if there are no communities.
type Null string

// The null models. With total weight m:
const (
	DegreeNull  Null = "degree"  // k_i k_j / 2m, or out_i in_j / m for arcs and across two modes
	UniformNull Null = "uniform" // the same for every dyad
	ModelNull   Null = "model"   // the means of a fitted model
)

// MaxModelNodes bounds the networks on which a fitted model can be the null, since the search holds
// a mean for every pair of nodes.
const MaxModelNodes = 10_000

// weightUnit is the heaviest weight. Modularity does not depend on the unit, and sums of weights in
// this one cannot overflow.
func weightUnit(net *network.Network) float64 {
	if !net.Weighted() {
		return 1
	}
	return slices.Max(net.Forward().Weights)
}

// searchGraph lays out a network with the null model and the resolution of the options.
func searchGraph(ctx context.Context, net *network.Network, options Options) *graph {
	unit := weightUnit(net)
	dyads := net.Dyads()
	g := newGraph(net, unit)
	sums := func(i int) (out, in float64) {
		_, weights := g.row(int32(i))
		incoming := len(weights) - len(net.Forward().Row(i))
		return g.sumOf(weights[incoming:]), g.sumOf(weights[:incoming])
	}
	for i := range g.strength {
		out, _ := sums(i)
		g.total += out
		g.strength[i] = strength{1, 1}
	}
	switch options.Null {
	case DegreeNull:
		// Strengths are rounded up to a 2^30th of the total, or finer. A power of two keeps degrees exact.
		steps := math.Ldexp(1, 30-math.Ilogb(g.total))
		whole := func(k float64) uint32 { return uint32(math.Ceil(steps * k)) }
		g.scale = options.Resolution / (g.total * steps * steps)
		for i := range g.strength {
			out, in := sums(i)
			switch {
			case dyads.TwoMode():
				g.strength[i] = acrossModes(dyads.ModeOf(int32(i)), max(1, whole(out+in)))
			case net.Directed() && out+in > 0:
				g.strength[i] = strength{whole(out), whole(in)}
			default:
				half := max(1, whole((out+in)/2))
				g.strength[i] = strength{half, half}
			}
		}
	case UniformNull:
		orderedPairs := float64(dyads.Count())
		if !dyads.Ordered() && !dyads.TwoMode() {
			orderedPairs *= 2
		}
		g.scale = options.Resolution * g.total / orderedPairs
		for i := range dyads.SecondMode() {
			g.strength[i] = acrossModes(dyads.ModeOf(int32(i)), 1)
		}
	case ModelNull:
		g.expected = make([]float64, g.nodes()*g.nodes())
		analysis.Parallel(g.nodes(), func(row int) {
			if ctx.Err() != nil {
				return
			}
			i := int32(row)
			for j := range i {
				expected := options.Resolution * pairMean(options.Model, dyads, i, j) / unit
				g.expectedRow(i)[j], g.expectedRow(j)[i] = expected, expected
			}
		})
	}
	return g
}

// acrossModes is the strength of a node with two modes, of which the first sends and the second receives.
func acrossModes(mode int, k uint32) strength {
	if mode == 0 {
		return strength{out: k}
	}
	return strength{in: k}
}

// pairMean is the weight that a model expects between two nodes, in both directions together.
func pairMean(model generative.Model, dyads *network.Dyads, i, j int32) (mean float64) {
	if dyads.Contains(i, j) {
		mean = model.Mean(i, j)
	}
	if dyads.Ordered() && dyads.Contains(j, i) {
		mean += model.Mean(j, i)
	}
	return mean
}

// A Community describes one block. Shares are of the network's total weight.
type Community struct {
	Size       int     `json:"size"`
	SecondMode int     `json:"second_mode,omitempty"` // how many of its nodes are in the second of two modes
	Inside     float64 `json:"inside"`                // the share that lies within the block
	Expected   float64 `json:"expected"`              // the share that the null model puts there
}

// describe measures each block of a partition of all the nodes, and returns the modularity: the sum
// of inside - resolution * expected.
func describe(net *network.Network, labels []int32, options Options) (communities []Community, modularity float64) {
	sizes := partition.Sizes(labels)
	flow := measureFlow(net, labels, len(sizes))
	communities = make([]Community, len(sizes))
	dyads := net.Dyads()
	for r, size := range sizes {
		communities[r] = Community{Size: size, Inside: flow.inside[r], Expected: flow.out[r] * flow.in[r]}
	}
	for i, second := range dyads.SecondMode() {
		communities[labels[i]].SecondMode += analysis.OneIf(second)
	}
	if options.Null == UniformNull {
		all := float64(dyads.Count())
		for r, size := range sizes {
			pairs := network.PairsAmong(size, dyads.Ordered())
			if dyads.TwoMode() {
				pairs = (size - communities[r].SecondMode) * communities[r].SecondMode
			}
			communities[r].Expected = float64(pairs) / all
		}
	}
	if options.Null == ModelNull {
		for r, members := range partition.Members(labels) {
			sum := 0.0
			for k, i := range members {
				for _, j := range members[:k] {
					sum += pairMean(options.Model, dyads, i, j)
				}
			}
			communities[r].Expected = sum / flow.total
		}
	}
	for _, c := range communities {
		modularity += c.Inside - options.Resolution*c.Expected
	}
	if math.Abs(modularity) < negligible {
		modularity = 0 // as for a single community, which rounding would give either sign
	}
	return communities, modularity
}

// A flow gives the shares of a network's total weight that stay inside, start in and end in each
// block. Half of an undirected edge runs each way, but with two modes it all runs from the first.
type flow struct {
	inside, out, in []float64
	total           float64
}

func measureFlow(net *network.Network, labels []int32, blocks int) flow {
	f := flow{inside: make([]float64, blocks), out: make([]float64, blocks), in: make([]float64, blocks)}
	edges := net.Forward()
	unit := weightUnit(net)
	dyads := net.Dyads()
	for i, r := range labels {
		var inside, out float64
		starts, ends := f.out, f.in
		if dyads.ModeOf(int32(i)) == 1 {
			starts, ends = ends, starts
		}
		for k := edges.Offsets[i]; k < edges.Offsets[i+1]; k++ {
			s := labels[edges.Neighbours[k]]
			weight := 1.0
			if edges.Weights != nil {
				weight = edges.Weights[k] / unit
			}
			inside += weight * float64(analysis.OneIf(r == s))
			out += weight
			ends[s] += weight
		}
		f.inside[r] += inside
		starts[r] += out
		f.total += out
	}
	for r := range blocks {
		f.inside[r] /= f.total
		f.out[r] /= f.total
		f.in[r] /= f.total
		if !net.Directed() && !net.TwoMode() {
			f.out[r] = (f.out[r] + f.in[r]) / 2
			f.in[r] = f.out[r]
		}
	}
	f.total *= unit
	return f
}
