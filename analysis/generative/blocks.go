package generative

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"blockfit/analysis"
	"blockfit/analysis/network"
)

// A BlockSampler draws networks in which the dyad from i in block r to j in block s has the intensity
// w_i w_j c_rs. Weights and rates must not be negative.
type BlockSampler struct {
	Law
	Directed  bool
	Blocks    []int32     // each node's block
	Rates     [][]float64 // c_rs; symmetric unless Directed
	Weights   []float64   // w_i, or nil when all are 1
	InWeights []float64   // w_j at the target of an arc, or nil to use Weights
}

// Intensity returns w_i w_j c_rs.
func (b BlockSampler) Intensity(i, j int32) float64 {
	return weightOf(b.Weights, i) * weightOf(b.targetWeights(), j) * b.Rates[b.Blocks[i]][b.Blocks[j]]
}

// EdgeBound returns a bound on the expected number of edges, which is close in a sparse network.
func (b BlockSampler) EdgeBound() (edges float64) {
	sizes := make([]float64, len(b.Rates))
	out := make([]float64, len(b.Rates))
	in := make([]float64, len(b.Rates))
	for i, r := range b.Blocks {
		sizes[r]++
		out[r] += weightOf(b.Weights, int32(i))
		in[r] += weightOf(b.targetWeights(), int32(i))
	}
	for r, row := range b.Rates {
		for s, rate := range row {
			// Chance is concave, so its mean over the dyads is at most its value at their mean intensity.
			if dyads := sizes[r] * sizes[s]; dyads > 0 {
				edges += dyads * b.Chance(out[r]*in[s]*rate/dyads)
			}
		}
	}
	if b.Directed {
		return edges
	}
	return edges / 2
}

func (b BlockSampler) targetWeights() []float64 {
	if b.Directed && b.InWeights != nil {
		return b.InWeights
	}
	return b.Weights
}

func weightOf(weights []float64, node int32) float64 {
	if weights == nil {
		return 1
	}
	return weights[node]
}

// Draw simulates a network on the ids and attributes of nodes, whose edges it ignores.
//
// The draw is exact, and takes time in proportion to the edges. Nodes of one block whose weights are within a factor
// of two form a band. Between two bands, geometric jumps visit each dyad with the largest probability that any of them
// has. A visited dyad is kept with the ratio of its own probability to that one, which is at least a quarter. The jumps
// are from Batagelj and Brandes, Phys. Rev. E 71, 036113 (2005), and the rejection from Miller and Hagberg,
// "Efficient generation of networks with given expected degrees" (2011).
func (b BlockSampler) Draw(ctx context.Context, random *rand.Rand, nodes *network.Network) (*network.Network, error) {
	return b.drawBelow(ctx, random, nodes, nil)
}

// drawBelow draws from other intensities, which are nowhere above the sampler's own. If they are nil, it takes its own.
func (b BlockSampler) drawBelow(ctx context.Context, random *rand.Rand, nodes *network.Network,
	intensity func(i, j int32) float64,
) (*network.Network, error) {
	sources := makeBands(b.Blocks, b.Weights)
	targets := sources
	if b.Directed && b.InWeights != nil {
		targets = makeBands(b.Blocks, b.InWeights)
	}
	return drawInParts(ctx, random, nodes, b.Directed, len(sources), func(k int, random *rand.Rand) network.EdgeList {
		walk := bandWalk{BlockSampler: b, intensity: intensity, random: random, wait: random.ExpFloat64()}
		for t := range targets {
			if b.Directed || t >= k {
				walk.cross(ctx, &sources[k], &targets[t], !b.Directed && t == k)
			}
		}
		return walk.edges
	})
}

// A band holds nodes of one block whose weights are positive and have the same binary exponent.
type band struct {
	block    int32
	exponent int
	nodes    []int32
	weights  []float64
	heaviest float64
}

// bandSize splits large bands, so that a network of one block is still drawn on all cores.
const bandSize = 1 << 14

func makeBands(blocks []int32, weights []float64) []band {
	var bands []band
	filling := map[[2]int]int{}
	for i, block := range blocks {
		weight := weightOf(weights, int32(i))
		if !(weight > 0) {
			continue
		}
		_, exponent := math.Frexp(weight)
		key := [2]int{int(block), exponent}
		k, ok := filling[key]
		if !ok || len(bands[k].nodes) == bandSize {
			k = len(bands)
			filling[key] = len(bands)
			bands = append(bands, band{block: block, exponent: exponent})
		}
		bands[k].nodes = append(bands[k].nodes, int32(i))
		bands[k].weights = append(bands[k].weights, weight)
		bands[k].heaviest = max(bands[k].heaviest, weight)
	}
	slices.SortStableFunc(bands, func(a, b band) int { return cmp.Or(cmp.Compare(a.block, b.block), a.exponent-b.exponent) })
	return bands
}

// A bandWalk makes the geometric jumps from one band. Think of the dyads as laid end to end in time, where one that is
// to be visited with probability p lasts -log(1 - p). The walk visits the dyad in which an exponential wait ends. A
// wait has no memory, so what is left of it carries over to the next pair of bands.
type bandWalk struct {
	BlockSampler
	intensity func(i, j int32) float64 // see drawBelow
	random    *rand.Rand
	wait      float64
	edges     network.EdgeList
}

// cross draws the dyads from one band to another; with triangle, each unordered pair once.
func (w *bandWalk) cross(ctx context.Context, from, to *band, triangle bool) {
	rate := w.Rates[from.block][to.block]
	bound := w.Chance(from.heaviest * to.heaviest * rate)
	if !(bound > 0) {
		return
	}
	duration := -math.Log1p(-bound)
	dyads := len(from.nodes) * len(to.nodes)
	width := len(to.nodes)
	for next, visits := 0, 0; next < dyads; next, visits = next+1, visits+1 {
		passed := w.wait / duration
		if passed >= float64(dyads-next) {
			w.wait = max(0, w.wait-float64(dyads-next)*duration)
			return
		}
		if visits%(1<<16) == 0 && ctx.Err() != nil {
			return
		}
		next += int(passed)
		w.wait = w.random.ExpFloat64()
		row, column := next/width, next%width
		if triangle && row > column || from.nodes[row] == to.nodes[column] {
			continue
		}
		x := from.weights[row] * to.weights[column] * rate
		if w.intensity != nil {
			x = w.intensity(from.nodes[row], to.nodes[column])
		}
		if w.random.Float64()*bound < w.Chance(x) {
			w.addEdge(&w.edges, w.random, from.nodes[row], to.nodes[column], x)
		}
	}
}

// addEdge adds a dyad of intensity x that is known to have an edge.
func (l Law) addEdge(edges *network.EdgeList, random *rand.Rand, i, j int32, x float64) {
	if l.Link == Counts {
		edges.AddWeighted(i, j, l.positiveCount(random, x))
	} else {
		edges.Add(i, j)
	}
}

// drawInParts draws the parts of a network on all cores, each from its own random stream. To keep only the edges
// within the dyads of nodes is exact, because dyads are independent.
func drawInParts(ctx context.Context, random *rand.Rand, nodes *network.Network, directed bool,
	count int, draw func(part int, random *rand.Rand) network.EdgeList,
) (*network.Network, error) {
	seed := random.Uint64()
	sources := make([][]int32, count)
	targets := make([][]int32, count)
	weights := make([][]float64, count)
	analysis.Parallel(count, func(k int) {
		if ctx.Err() == nil {
			part := draw(k, analysis.Random(seed, uint64(k)))
			sources[k] = part.Sources
			targets[k] = part.Targets
			weights[k] = part.Weights
		}
	})
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	all := network.EdgeList{
		Sources: slices.Concat(sources...),
		Targets: slices.Concat(targets...),
		Weights: slices.Concat(weights...),
	}
	return placeOn(nodes, all, directed)
}

// placeOn returns the network of those edges that are within the dyads of nodes, with its ids and attributes.
func placeOn(nodes *network.Network, edges network.EdgeList, directed bool) (*network.Network, error) {
	drawn, err := network.FromEdges(nodes.IDs(), edges, directed)
	if err != nil {
		return nil, err
	}
	return drawn.ShapedLike(nodes).WithAttributes(nodes.Attributes()...), nil
}
