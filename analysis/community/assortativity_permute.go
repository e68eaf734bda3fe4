package community

import (
	"context"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"

	"blockfit/analysis"
	"blockfit/analysis/network"
)

// lanes is how many permutations share one pass over the edges. Each has a byte of a word.
const lanes = 8

// permutedCoefficients returns the coefficient under each permutation of the groups for which it is defined.
func permutedCoefficients(
	ctx context.Context, net *network.Network, null *observedNull, by *network.Attribute, options AssortativityOptions,
) []float64 {
	if options.Permutations == 0 {
		return nil
	}
	passes := (options.Permutations + lanes - 1) / lanes
	progress := analysis.ProgressOf(ctx)
	progress.Begin("permuting labels", passes)
	progress.Advise("fewer %s would shorten it", optionPermutations)
	p := newPermuter(net, null, by)
	coefficients := make([]float64, passes*lanes)
	analysis.Parallel(passes, func(pass int) {
		if ctx.Err() == nil {
			p.pass(analysis.Random(options.Seed, uint64(pass)), coefficients[pass*lanes:][:lanes])
			progress.Add(1)
		}
	})
	return slices.DeleteFunc(coefficients[:options.Permutations], math.IsNaN)
}

// A permuter holds what all permutations share.
type permuter struct {
	net    *network.Network
	null   *observedNull
	groups int
	shares flow       // of each node
	pools  [4][]int32 // the labels of each set of [exchangeable]
	joined [4][]int32 // its nodes that have an edge, which alone need a label
}

func newPermuter(net *network.Network, null *observedNull, by *network.Attribute) *permuter {
	n := net.NodeCount()
	p := &permuter{net: net, null: null, groups: len(by.Levels), shares: measureFlow(net, singletons(n), n)}
	for set, nodes := range exchangeable(net.Dyads()) {
		p.pools[set] = make([]int32, len(nodes))
		project(p.pools[set], nodes, by.Codes)
		p.joined[set] = slices.DeleteFunc(nodes, func(i int32) bool { return p.shares.out[i]+p.shares.in[i] == 0 })
	}
	return p
}

// pass finds the coefficients of one permutation for each lane.
func (p *permuter) pass(random *rand.Rand, coefficients []float64) {
	// Byte k of planes[b][i] is byte b of node i's label in permutation k.
	planes := make([][]uint64, (bits.Len(uint(p.groups-1))+7)/8)
	for b := range planes {
		planes[b] = make([]uint64, p.net.NodeCount())
	}
	var pools [4][]int32
	for set := range pools {
		pools[set] = slices.Clone(p.pools[set])
	}
	labels := make([]int32, p.net.NodeCount())
	var expected [lanes]float64
	for lane := range lanes {
		out, in := make([]float64, p.groups), make([]float64, p.groups)
		for set, nodes := range p.joined {
			pool := pools[set]
			for k := range nodes { // the first steps of Fisher and Yates's shuffle
				other := k + random.IntN(len(pool)-k)
				pool[k], pool[other] = pool[other], pool[k]
			}
			for k, i := range nodes {
				label := pool[k]
				labels[i] = label
				out[label] += p.shares.out[i]
				in[label] += p.shares.in[i]
				for b, plane := range planes {
					plane[i] |= uint64(uint8(label>>(8*b))) << (8 * lane)
				}
			}
		}
		expected[lane] = expectedShare(out, in, p.null, labels)
	}
	for lane, inside := range p.insideShares(planes) {
		coefficients[lane] = (inside - expected[lane]) / (1 - expected[lane])
	}
}

// insideShares returns, for each lane, the share of the weight whose ends have the same label.
func (p *permuter) insideShares(planes [][]uint64) (inside [lanes]float64) {
	const (
		low7     = 0x7f7f7f7f7f7f7f7f
		compress = 0x0002040810204081 // a product with it has the high bit of each byte in its top byte
	)
	var weights [1 << lanes]float64 // by the set of lanes in which the labels differ
	edges, unit := p.net.Forward(), weightUnit(p.net)
	var differences []uint64
	for _, i := range slices.Concat(p.joined[:]...) {
		row := edges.Row(int(i))
		differences = analysis.Zeroed(differences, len(row))
		for _, plane := range planes {
			own := plane[i]
			for k, j := range row {
				differences[k] |= own ^ plane[j]
			}
		}
		for k, x := range differences {
			nonzero := (x&low7 + low7 | x) &^ low7
			weight := 1.0
			if edges.Weights != nil {
				weight = edges.Weights[edges.Offsets[i]+k] / unit
			}
			weights[nonzero*compress>>56] += weight
		}
	}
	total := 0.0
	for differing, weight := range weights {
		total += weight
		for lane := range inside {
			inside[lane] += weight * float64(1-differing>>lane&1)
		}
	}
	for lane := range inside {
		inside[lane] /= total
	}
	return inside
}
