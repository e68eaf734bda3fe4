package community

import (
	"context"
	"math"
	"math/rand/v2"

	"blockfit/analysis/network"
)

// In a pass each edge in turn proposes a swap with a random one. If a share a of those succeed, an edge stays put with a chance
// of about (1 - a) exp(-a). Passes go on until few edges are likely never to have moved.
const (
	fewestPasses = 2
	mostPasses   = 6
	mostUnmoved  = 1e-3
)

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
	joined := newPairSet(net.NodeCount(), net.EdgeCount())
	for e := range net.Oriented().Edges() { // with two modes, swaps of targets then keep the modes
		pair := joinedPair{e.Source, e.Target}
		joined.add(pair)
		switch {
		case !net.Directed() || net.Weight(e.Target, e.Source) == 0:
			single, singleWeights = append(single, pair), append(singleWeights, e.Weight)
		case e.Source < e.Target:
			mutual = append(mutual, pair)
			mutualWeights = append(mutualWeights, [2]float64{e.Weight, net.Weight(e.Target, e.Source)})
		}
	}
	swapEach := func(pairs []joinedPair, reversible bool) (swaps int) {
		for k := range pairs {
			if k%4096 == 0 && ctx.Err() != nil {
				break
			}
			a, b := &pairs[k], &pairs[random.IntN(len(pairs))]
			if reversible {
				ends, side := [2]int32{b.source, b.target}, random.Uint64()&1
				*b = joinedPair{ends[side], ends[1-side]}
			}
			first, second := joinedPair{a.source, b.target}, joinedPair{b.source, a.target}
			if dyads.Contains(first.source, first.target) && dyads.Contains(second.source, second.target) &&
				!joined.has(first) && !joined.has(second) {
				joined.remove(*a)
				joined.remove(*b)
				joined.add(first)
				joined.add(second)
				*a, *b = first, second
				swaps++
			}
		}
		return swaps
	}
	for pass, unmoved := 0, 1.0; pass < fewestPasses || pass < mostPasses && unmoved > mostUnmoved; pass++ {
		swaps := swapEach(single, !net.Directed() && !net.TwoMode()) + swapEach(mutual, true)
		share := float64(swaps) / float64(len(single)+len(mutual))
		unmoved *= (1 - share) * math.Exp(-share)
	}
	if err := ctx.Err(); err != nil {
		return nil, err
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
	if !net.Weighted() {
		list.Weights = nil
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
