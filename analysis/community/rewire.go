package community

import (
	"context"
	"math/rand/v2"

	"blockfit/analysis/network"
)

// swapsPerEdge is how many swaps are proposed for each edge. Each involves two edges, so an edge of a
// sparse network stays put with a chance of about e^-10.
const swapsPerEdge = 5

// A joinedPair is two nodes with an edge, an arc, or arcs both ways.
type joinedPair struct{ source, target int32 }

func (p joinedPair) key() uint64 {
	return uint64(min(p.source, p.target))<<32 | uint64(max(p.source, p.target))
}

// rewire returns a random network with the same degrees, in and out, by swapping the ends of pairs of edges: Maslov and
// Sneppen, Science 296, 910 (2002). It skips a swap that would join two nodes twice or leave the network's dyads, as a
// self-loop does.
//
// Returned arcs stay returned, since they alone raise modularity. The weights are shuffled among the pairs of each kind, so
// that even a complete network has rewirings.
func rewire(ctx context.Context, net *network.Network, random *rand.Rand) (*network.Network, error) {
	dyads := net.Dyads()
	var single, mutual []joinedPair
	var singleWeights []float64
	var mutualWeights [][2]float64
	joined := make(map[uint64]bool, net.EdgeCount())
	for e := range net.Oriented().Edges() { // with two modes, swaps of targets then keep the modes
		pair := joinedPair{e.Source, e.Target}
		joined[pair.key()] = true
		switch {
		case !net.Directed() || net.Weight(e.Target, e.Source) == 0:
			single, singleWeights = append(single, pair), append(singleWeights, e.Weight)
		case e.Source < e.Target:
			mutual = append(mutual, pair)
			mutualWeights = append(mutualWeights, [2]float64{e.Weight, net.Weight(e.Target, e.Source)})
		}
	}
	swapAmong := func(pairs []joinedPair, reversible bool) {
		a, b := &pairs[random.IntN(len(pairs))], &pairs[random.IntN(len(pairs))]
		if reversible && random.Uint64()&1 == 0 {
			b.source, b.target = b.target, b.source
		}
		first, second := joinedPair{a.source, b.target}, joinedPair{b.source, a.target}
		if !dyads.Contains(first.source, first.target) || !dyads.Contains(second.source, second.target) ||
			joined[first.key()] || joined[second.key()] {
			return
		}
		delete(joined, a.key())
		delete(joined, b.key())
		joined[first.key()], joined[second.key()] = true, true
		*a, *b = first, second
	}
	pairs := len(single) + len(mutual)
	for swap := range swapsPerEdge * pairs {
		if swap%4096 == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if swap%pairs < len(single) {
			swapAmong(single, !net.Directed() && !net.TwoMode())
		} else {
			swapAmong(mutual, true)
		}
	}
	if net.Weighted() {
		shuffle(singleWeights, random)
		shuffle(mutualWeights, random)
	}

	var list network.EdgeList
	for k, pair := range single {
		list.AddWeighted(pair.source, pair.target, singleWeights[k])
	}
	for k, pair := range mutual {
		list.AddWeighted(pair.source, pair.target, mutualWeights[k][0])
		list.AddWeighted(pair.target, pair.source, mutualWeights[k][1])
	}
	rewired, err := network.FromEdges(net.IDs(), list, net.Directed())
	if err != nil {
		return nil, err
	}
	return rewired.ShapedLike(net), nil
}

func shuffle[T any](items []T, random *rand.Rand) {
	random.Shuffle(len(items), func(a, b int) { items[a], items[b] = items[b], items[a] })
}
