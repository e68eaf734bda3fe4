package latent

import (
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"blockfit/analysis"
	"blockfit/analysis/latent/geometry"
	"blockfit/analysis/latent/internal/field"
	"blockfit/analysis/latent/internal/softplus"
	"blockfit/analysis/network"
)

// MaxSummedNodes is the most nodes for which a reported log-likelihood sums over every dyad. Beyond
// it, the sum is estimated from a dense sample.
const MaxSummedNodes = 30_000

// denseSampling is the number of dyads in that sample for each expected edge.
const denseSampling = 24

// A visitor takes a batch of dyads, each with the number that it stands for. Batches come from several goroutines, and those with
// the same shard in a fixed order.
type visitor func(shard int, dyads []dyad)

// eachDyad visits the dyads that are not hidden: all of them, or past [MaxSummedNodes] a sample.
func (d *data) eachDyad(ctx context.Context, state State, visit visitor) {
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
				row = append(row, dyad{I: i, J: j, Weight: 1})
			}
			visit(shard, row)
		}
	})
}

// eachSampledDyad visits a dense sample of the dyads.
func (d *data) eachSampledDyad(state State, visit visitor) {
	sample := field.NewSample(d.dyads, analysis.Random(0, 0))
	sample.Stratify(state.parameters(), denseSampling)
	sample.EachDyad(visit)
}

// sampledSum estimates the sum of softplus(x_ij) over all dyads from a fresh draw of a sample.
func (s State) sampledSum(sample *field.Sample) float64 {
	var sums [shards]float64
	sample.EachDyad(func(shard int, dyads []dyad) { sums[shard] += s.softplusSum(dyads) })
	return floats.Sum(sums[:])
}

// predict returns the log-likelihood of the hidden dyads, and the log-odds of each hidden edge. Probabilities are averaged over
// the draws. Past [MaxExactNodes] the non-edges are sampled.
func (d *data) predict(ctx context.Context, hidden network.Holdout, draws []State) (loglik float64, edgeLogOdds []float64) {
	const leastChance = 1e-12
	chance := func(i, j int32) float64 {
		return min(max(meanProbability(draws, int(i), int(j)), leastChance), 1-leastChance)
	}
	var sums [shards]float64
	asNonEdges := func(shard int, dyads []dyad) {
		sum := 0.0
		for _, pair := range dyads {
			if hidden.Hides(pair.I, pair.J) {
				sum += float64(pair.Weight) * math.Log1p(-chance(pair.I, pair.J))
			}
		}
		sums[shard] += sum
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
	if d.nodes() <= MaxExactNodes {
		return d.exactLogLik(state)
	}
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
	d.eachDyad(ctx, state, func(shard int, dyads []dyad) { sums[shard] += state.softplusSum(dyads) })
	return floats.Sum(sums[:])
}

func (s State) softplusSum(dyads []dyad) float64 {
	spline := softplus.Shared()
	sum := 0.0
	for _, pair := range dyads {
		piece, t := spline.Locate(s.logOdds(int(pair.I), int(pair.J)))
		sum += float64(pair.Weight) * piece.Softplus(t)
	}
	return sum
}

// An Approximation records that a fit sampled the sum over non-edges, and what that cost.
type Approximation struct {
	// Dyads is how many the last iterations visited.
	Dyads int `json:"dyads"`
	// RelativeError is the root mean square error of one iteration's sum of softplus(x_ij) at the
	// fitted positions, over fresh samples, as a share of that sum.
	RelativeError float64 `json:"relative_error"`
	// Exact says that this error and the log-likelihood come from a sum over every dyad, as they do
	// up to [MaxSummedNodes].
	Exact bool `json:"exact"`
}

// String says it in a sentence.
func (a *Approximation) String() string {
	text := fmt.Sprintf("past %d nodes the sum over non-edges is approximated, here by %d sampled dyads an iteration; ",
		MaxExactNodes, a.Dyads)
	percent := 100 * a.RelativeError
	if a.Exact {
		return text + fmt.Sprintf("its error against the exact sum is %.2g%%, and the log-likelihood is exact", percent)
	}
	return text + fmt.Sprintf(
		"its error against a sample %d times as large is %.2g%%, and the log-likelihood comes from that sample",
		denseSampling/finalSampling, percent)
}

// measureApproximation compares samples at the given rate with the reference sum over dyads.
func (d *data) measureApproximation(ctx context.Context, state State, rate, reference float64) *Approximation {
	const replicates = 8
	sample := field.NewSample(d.dyads, analysis.Random(0, 1))
	sample.Stratify(state.parameters(), rate)
	squares := 0.0
	for range replicates {
		relative := state.sampledSum(sample)/reference - 1
		squares += relative * relative
	}
	return &Approximation{sample.Size(), math.Sqrt(squares / replicates), d.nodes() <= MaxSummedNodes}
}
