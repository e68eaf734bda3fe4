package field

import (
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"blockfit/analysis"
	"blockfit/analysis/network"
)

// An Estimator gives the gradient of the log-likelihood from every edge and a fresh [Sample] of the dyads. Its slots are in the
// order of the sample's tree, so the ends of most pairs are near each other in memory.
type Estimator struct {
	net    *network.Network
	sample *Sample
	field  *Field
	// Each part of the work has its own sum, and its share of the edges.
	sums  []Sum
	edges [][]Pair
}

// NewEstimator returns an estimator, which must [Estimator.Stratify] before it gives a gradient.
func NewEstimator(net *network.Network, dyads *network.Dyads, dim int, random *rand.Rand) *Estimator {
	const leastPart = 8000 // edges and nodes: less work is not worth another sum
	e := &Estimator{net: net, sample: NewSample(dyads, random), field: New(net.NodeCount(), dim)}
	for parts := 1; parts <= Shards && (parts == 1 || parts*leastPart <= net.EdgeCount()+net.NodeCount()); parts *= 2 {
		e.edges = make([][]Pair, parts)
	}
	for range e.edges {
		e.sums = append(e.sums, e.field.NewSum())
	}
	return e
}

// Stratify is [Sample.Stratify].
func (e *Estimator) Stratify(at Parameters, rate float64) {
	e.sample.Stratify(at, rate)
	order, forward := e.sample.Order, e.net.Forward()
	slots := make([]int32, len(order))
	for slot, node := range order {
		slots[node] = int32(slot)
	}
	parts := len(e.edges)
	analysis.Parallel(parts, func(part int) {
		edges := e.edges[part][:0]
		for slot := part * len(order) / parts; slot < (part+1)*len(order)/parts; slot++ {
			for _, neighbour := range forward.Row(int(order[slot])) {
				edges = append(edges, Pair{int32(slot), slots[neighbour], 1})
			}
		}
		e.edges[part] = edges
	})
}

// Gradient stores the estimate, as [Field.Collect] does.
func (e *Estimator) Gradient(at Parameters, smoothing float64, gradient Parameters) (alongIntercept float64) {
	e.field.Set(at, e.sample.Order, smoothing)
	parts := len(e.sums)
	analysis.Parallel(parts, func(part int) {
		sum := e.sums[part]
		clear(sum)
		e.field.Add(sum, Edge, e.edges[part])
		for shard := part; shard < Shards; shard += parts {
			e.sample.Each(shard, func(batch *Lists) {
				e.field.Add(sum, Arc, batch.Arcs)
				e.field.Add(sum, BothArcs, batch.BothArcs)
			})
		}
	})
	for _, sum := range e.sums[1:] {
		floats.Add(e.sums[0], sum)
	}
	return e.field.Collect(e.sums[0], e.sample.Order, gradient)
}
