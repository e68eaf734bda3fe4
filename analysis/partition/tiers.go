package partition

import (
	"math"

	"gonum.org/v1/gonum/stat"

	"blockfit/analysis"
	"blockfit/analysis/network"
)

// Tiers says whether blocks only sort the nodes by degree, as those of a model without degree correction tend to:
// Karrer and Newman, Phys. Rev. E 83, 016107 (2011).
type Tiers struct {
	// DegreeShare is the share of the variance of log(1 + degree), within a mode, that lies between the blocks.
	DegreeShare analysis.Float `json:"degree_share"`
	// Preference is the share of the edges that would have to move to another pair of blocks for the blocks' mean degrees
	// alone to explain them. It is measured only where DegreeShare is high.
	Preference analysis.Float `json:"preference"`
	Only       bool           `json:"only"`
}

// Blocks are only tiers if they are few, differ much in degree, and have little preference for partners.
const (
	mostTiers        = 60
	leastDegreeShare = 0.5
	mostPreference   = 0.1
)

func measureTiers(net *network.Network, labels []int32) Tiers {
	t := Tiers{DegreeShare: analysis.NoFloat(), Preference: analysis.NoFloat()}
	blocks := len(Sizes(labels))
	if blocks < 2 || blocks > mostTiers {
		return t
	}
	t.DegreeShare = analysis.Float(degreeShare(net, labels))
	if t.DegreeShare >= leastDegreeShare {
		t.Preference = analysis.Float(preference(net, labels, blocks))
		t.Only = t.Preference < mostPreference
	}
	return t
}

// degreeShare is the correlation ratio of the log degrees. With direction, out-degrees and in-degrees both count.
func degreeShare(net *network.Network, labels []int32) float64 {
	roles := [][]int32{net.Degrees()}
	if net.Directed() {
		out, in := make([]int32, len(labels)), make([]int32, len(labels))
		for arc := range net.Edges() {
			out[arc.Source]++
			in[arc.Target]++
		}
		roles = [][]int32{out, in}
	}
	modes := make([]int32, len(labels))
	blocksInModes := make([]int32, len(labels))
	dyads := net.Dyads()
	for i, r := range labels {
		modes[i] = int32(dyads.ModeOf(int32(i)))
		blocksInModes[i] = 2*r + modes[i]
	}
	var total, within float64
	for _, degrees := range roles {
		logs := make([]float64, len(degrees))
		for i, degree := range degrees {
			logs[i] = math.Log1p(float64(degree))
		}
		total += squaresWithin(logs, modes)
		within += squaresWithin(logs, blocksInModes)
	}
	const rounding = 1e-9
	if total < rounding {
		return 0
	}
	return 1 - within/total
}

// squaresWithin sums the squared deviations of the values from the means of their groups.
func squaresWithin(values []float64, groups []int32) (squares float64) {
	var own []float64
	for _, members := range Members(groups) {
		own = own[:0]
		for _, i := range members {
			own = append(own, values[i])
		}
		if len(own) > 1 {
			squares += stat.Variance(own, nil) * float64(len(own)-1)
		}
	}
	return squares
}

// preference is the index of dissimilarity between the edges of each pair of blocks and what a model of degrees expects
// there. That model gives a dyad from r to s the odds a_r b_s, and is fitted by scaling rows and columns in turn.
func preference(net *network.Network, labels []int32, blocks int) float64 {
	const iterations = 200
	edges := Weights(net, labels, blocks)
	counts := net.Dyads().CountBetween(labels, blocks)
	pairs := network.GroupPairs{Groups: blocks, Ordered: net.Directed()}
	a, b := make([]float64, blocks), make([]float64, blocks)
	for r := range blocks {
		a[r], b[r] = 1, 1
	}
	expected := func(r, s int) float64 {
		dyads := float64(counts[pairs.Index(r, s)])
		if !net.Directed() && r != s { // half of each edge runs each way
			dyads /= 2
		}
		return dyads * a[r] * b[s] / (1 + a[r]*b[s])
	}
	scale := func(factor *float64, cell func(other int) (r, s int)) {
		var observed, fitted float64
		for other := range blocks {
			r, s := cell(other)
			observed += edges[r][s]
			fitted += expected(r, s)
		}
		if fitted > 0 {
			*factor *= observed / fitted
		}
	}
	for range iterations {
		for r := range blocks {
			scale(&a[r], func(s int) (int, int) { return r, s })
		}
		for s := range blocks {
			scale(&b[s], func(r int) (int, int) { return r, s })
		}
	}
	moved := 0.0
	for r, row := range edges {
		for s, observed := range row {
			moved += math.Abs(observed-expected(r, s)) / 2
		}
	}
	return moved / float64(net.EdgeCount())
}
