package latent

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"blockfit/analysis"
	"blockfit/analysis/latent/geometry"
	"blockfit/analysis/latent/internal/softplus"
	"blockfit/analysis/network"
)

// MaxSummedNodes is the most nodes for which a reported log-likelihood sums over every dyad. Beyond
// it, the sum is estimated from a dense sample.
const MaxSummedNodes = 30_000

// denseSampling is the number of dyads in that sample for each expected edge.
const denseSampling = 24

// eachDyad visits the dyads that are not hidden, in batches from several goroutines: all of them, or
// past [MaxSummedNodes] a weighted sample. Visits with the same shard come in a fixed order.
func (d *data) eachDyad(ctx context.Context, state State, visit func(shard int, dyads []dyad, weight float64)) {
	if d.nodes() > MaxSummedNodes {
		d.eachSampledDyad(state, visit)
		return
	}
	n := int32(d.nodes())
	analysis.Parallel(shards, func(shard int) {
		row := make([]dyad, 0, n)
		for i := int32(shard); i < n && ctx.Err() == nil; i += shards {
			row = row[:0]
			for j := range d.dyads.Partners(i) {
				row = append(row, dyad{I: i, J: j})
			}
			visit(shard, row, 1)
		}
	})
}

// eachSampledDyad visits a dense sample of the dyads, as eachDyad does.
func (d *data) eachSampledDyad(state State, visit func(shard int, dyads []dyad, weight float64)) {
	sample := newDyadSample(d, analysis.Random(0, 0))
	sample.stratify(state, denseSampling)
	analysis.Parallel(shards, func(shard int) {
		sample.each(shard, func(dyads []dyad, weight float64) { visit(shard, dyads, weight) })
	})
}

// predict returns the log-likelihood of the hidden dyads, and the log-odds of each hidden edge. Probabilities are averaged over
// the draws. Past [MaxExactNodes] the non-edges are sampled.
func (d *data) predict(ctx context.Context, hidden network.Holdout, draws []State) (loglik float64, edgeLogOdds []float64) {
	const leastChance = 1e-12
	chance := func(i, j int32) float64 {
		return min(max(meanProbability(draws, int(i), int(j)), leastChance), 1-leastChance)
	}
	var sums [shards]float64
	asNonEdges := func(shard int, dyads []dyad, weight float64) {
		sum := 0.0
		for _, pair := range dyads {
			if hidden.Hides(pair.I, pair.J) {
				sum += math.Log1p(-chance(pair.I, pair.J))
			}
		}
		sums[shard] += weight * sum
	}
	if d.nodes() > MaxExactNodes {
		d.eachSampledDyad(draws[0], asNonEdges)
	} else {
		d.eachDyad(ctx, draws[0], asNonEdges)
	}
	for edge := range d.net.Edges() {
		if hidden.Hides(edge.Source, edge.Target) {
			p := chance(edge.Source, edge.Target)
			edgeLogOdds = append(edgeLogOdds, math.Log(p/(1-p)))
		}
	}
	return floats.Sum(sums[:]) + floats.Sum(edgeLogOdds), edgeLogOdds
}

// logLikelihood is the sum over edges of x_ij, less the sum over dyads of softplus(x_ij).
func (d *data) logLikelihood(ctx context.Context, state State) float64 {
	return d.edgeSum(state) - d.dyadSum(ctx, state)
}

// edgeSum is the sum over edges of x_ij.
func (d *data) edgeSum(state State) float64 {
	sum := 0.0
	for edge := range d.net.Edges() {
		sum += state.logOdds(int(edge.Source), int(edge.Target))
	}
	return sum
}

// meanEdgeLength is 0 if every edge is hidden.
func (d *data) meanEdgeLength(z geometry.Points) float64 {
	total := 0.0
	for edge := range d.net.Edges() {
		total += z.Distance(int(edge.Source), int(edge.Target))
	}
	return total / float64(max(d.net.EdgeCount(), 1))
}

// dyadSum is the sum over dyads of softplus(x_ij).
func (d *data) dyadSum(ctx context.Context, state State) float64 {
	var sums [shards]float64
	d.eachDyad(ctx, state, func(shard int, dyads []dyad, weight float64) { sums[shard] += weight * state.softplusSum(dyads) })
	return floats.Sum(sums[:])
}

func (s State) softplusSum(dyads []dyad) float64 {
	spline := softplus.Shared()
	sum := 0.0
	for _, pair := range dyads {
		piece, t := spline.Locate(s.logOdds(int(pair.I), int(pair.J)))
		sum += piece.Softplus(t)
	}
	return sum
}
