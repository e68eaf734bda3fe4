package generative

import (
	"context"
	"math"
	"math/rand/v2"

	"blockfit/analysis/network"
)

// A DyadSampler draws networks from any intensities. Without a bound it goes dyad by dyad, and its cost follows the square of the
// number of nodes.
type DyadSampler struct {
	Law
	Directed  bool
	Intensity func(i, j int32) float64 // called from several goroutines
	// Reciprocity, with direction and the link [Odds], is the log odds ratio between an arc and its opposite. The pair then
	// has four states, with weights 1, x_ij, x_ji and x_ij x_ji exp(Reciprocity): Holland and Leinhardt, JASA 76, 33 (1981).
	Reciprocity float64
	// Bound may be a block model of the same law and direction whose intensities are nowhere below these. The draw then visits
	// about as many dyads as that model has edges (thinning: Lewis and Shedler, Naval Research Logistics Quarterly 26, 1979).
	Bound *BlockSampler
	// Exceptions may be an undirected network of the pairs for which the bound does not hold. They are drawn one by one.
	Exceptions *network.Network
}

// Draw simulates a network on the ids, attributes and dyads of nodes, whose edges it ignores.
func (d DyadSampler) Draw(ctx context.Context, random *rand.Rand, nodes *network.Network) (*network.Network, error) {
	const rowsInPart, costOfAJump = 64, 8 // in dyads, with the jumps that a band's own bound wastes
	n := int32(nodes.NodeCount())
	dyads := nodes.Dyads().Possible()
	switch {
	case d.Bound == nil || costOfAJump*d.Bound.EdgeBound() > float64(dyads.Count()):
	case d.Exceptions != nil:
		return d.drawWithExceptions(ctx, random, nodes)
	case d.Reciprocity == 0:
		return d.Bound.drawBelow(ctx, random, nodes, d.Intensity)
	default:
		return d.drawReciprocated(ctx, random, nodes)
	}
	return drawInParts(ctx, random, nodes, d.Directed, int(n)/rowsInPart+1, func(part int, random *rand.Rand) network.EdgeList {
		var edges network.EdgeList
		for i := int32(part) * rowsInPart; i < min(n, int32(part+1)*rowsInPart) && ctx.Err() == nil; i++ {
			for j := i + 1; j < n; j++ {
				if dyads.Contains(i, j) {
					d.drawPair(&edges, random, i, j)
				}
			}
		}
		return edges
	})
}

func (d DyadSampler) drawWithExceptions(ctx context.Context, random *rand.Rand, nodes *network.Network,
) (*network.Network, error) {
	rest := d
	rest.Exceptions = nil
	rest.Intensity = func(i, j int32) float64 {
		if d.Exceptions.Weight(i, j) > 0 {
			return 0
		}
		return d.Intensity(i, j)
	}
	drawn, err := rest.Draw(ctx, random, nodes)
	if err != nil {
		return nil, err
	}
	var edges network.EdgeList
	for edge := range drawn.Edges() {
		if d.Link == Counts {
			edges.AddWeighted(edge.Source, edge.Target, edge.Weight)
		} else {
			edges.Add(edge.Source, edge.Target)
		}
	}
	for pair := range d.Exceptions.Edges() {
		d.drawPair(&edges, random, pair.Source, pair.Target)
	}
	return placeOn(nodes, edges, d.Directed)
}

// drawReciprocated draws the four states of each pair i < j in three steps. The pair has both arcs with the odds
// x_ij x_ji exp(Reciprocity) / (1 + x_ij + x_ji). If not, it has the arc from i with the odds x_ij / (1 + x_ji). If not, it has
// the arc from j with the odds x_ji. Each step is drawn for all pairs, and the first that succeeds counts.
func (d DyadSampler) drawReciprocated(ctx context.Context, random *rand.Rand, nodes *network.Network) (*network.Network, error) {
	b, ratio := d.Bound, math.Exp(d.Reciprocity)
	pairBound := BlockSampler{Law: d.Law, Blocks: b.Blocks}
	for i := range int32(len(b.Blocks)) {
		pairBound.Weights = append(pairBound.Weights, weightOf(b.Weights, i)*weightOf(b.targetWeights(), i))
	}
	for r, rates := range b.Rates {
		pairBound.Rates = append(pairBound.Rates, make([]float64, len(rates)))
		for s, rate := range rates {
			pairBound.Rates[r][s] = ratio * rate * b.Rates[s][r]
		}
	}
	allPairs := Nodes(nodes.NodeCount()) // an arc that is not observed still bears on its opposite
	mutual, err := pairBound.drawBelow(ctx, random, allPairs, func(i, j int32) float64 {
		forth, back := d.Intensity(i, j), d.Intensity(j, i)
		return ratio * forth * back / (1 + forth + back)
	})
	if err != nil {
		return nil, err
	}
	single, err := b.drawBelow(ctx, random, allPairs, func(from, to int32) float64 {
		if from < to {
			return d.Intensity(from, to) / (1 + d.Intensity(to, from))
		}
		return d.Intensity(from, to)
	})
	if err != nil {
		return nil, err
	}
	var arcs network.EdgeList
	for pair := range mutual.Edges() {
		arcs.Add(pair.Source, pair.Target)
		arcs.Add(pair.Target, pair.Source)
	}
	for arc := range single.Edges() {
		from, to := arc.Source, arc.Target
		if mutual.Weight(from, to) == 0 && (from < to || single.Weight(to, from) == 0) {
			arcs.Add(from, to)
		}
	}
	return placeOn(nodes, arcs, true)
}

// drawPair draws the arc from i to j by its marginal law, and then the opposite arc given that one.
func (d DyadSampler) drawPair(edges *network.EdgeList, random *rand.Rand, i, j int32) {
	draw := func(from, to int32, x float64) (tied bool) {
		tied = random.Float64() < d.Chance(x)
		if tied {
			d.addEdge(edges, random, from, to, x)
		}
		return tied
	}
	forth := d.Intensity(i, j)
	if !d.Directed {
		draw(i, j, forth)
		return
	}
	back := d.Intensity(j, i)
	returned := back
	if d.Reciprocity != 0 {
		returned *= math.Exp(d.Reciprocity)
		forth *= (1 + returned) / (1 + back)
	}
	if draw(i, j, forth) {
		back = returned
	}
	draw(j, i, back)
}

// Nodes returns a network of n numbered nodes and no edges, for a sampler to draw on.
func Nodes(n int) *network.Network {
	nodes, _ := network.FromEdges(network.NumberedIDs(n), network.EdgeList{}, false) // numbered ids are in order
	return nodes
}
