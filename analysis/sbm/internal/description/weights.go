package description

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"blockfit/analysis/network"
)

// Weights are a property of the edges, with a law for each pair of blocks, as in Peixoto, Phys. Rev. E 97, 012306 (2018).
// The law is normal after a transformation. For log-normal weights that would be the logarithm; here it is the normal
// score of the weight's rank, which is the same thing for them, and which also copes with ties and with any tail.

// NewScoredGraph prepares a network whose weights are a property of its edges. If they are all equal they say nothing,
// and the graph has no scores.
func NewScoredGraph(net *network.Network) *Graph {
	weights, scores := normalScores(net.Forward().Weights)
	sides := sidesOf(net)
	for i := range sides {
		side := &sides[i]
		if len(weights) > 1 {
			side.Scores = make([]float64, len(side.Weights))
			for k, weight := range side.Weights {
				rank, _ := slices.BinarySearch(weights, weight)
				side.Scores[k] = scores[rank]
			}
		}
		side.Weights = nil
	}
	return newGraph(net, sides)
}

// normalScores returns the distinct weights in order, and for each the mean of a standard normal variable over the
// quantiles that the weight takes up. Scores are multiples of 2⁻²⁰, so that their sums are exact in any order.
func normalScores(weights []float64) (distinct, scores []float64) {
	const grain = 1 << 20
	sorted := slices.Sorted(slices.Values(weights))
	total := float64(len(sorted))
	first, densityBelow := 0, 0.0
	for k, weight := range sorted {
		if k+1 < len(sorted) && sorted[k+1] == weight {
			continue
		}
		densityAbove := distuv.UnitNormal.Prob(distuv.UnitNormal.Quantile(float64(k+1) / total))
		mean := (densityBelow - densityAbove) * total / float64(k+1-first)
		distinct = append(distinct, weight)
		scores = append(scores, math.Round(mean*grain)/grain)
		first, densityBelow = k+1, densityAbove
	}
	return distinct, scores
}

// WeightGain is the amount by which the weights of a pair of blocks lower the length, given the number m of its edges and
// the sum S of their scores. The scores are N(mu, 1), and mu is N(0, 1/kappa). The gain is the log Bayes factor against
// mu = 0, under which weights have nothing to do with blocks:
//
//	S² / (2 (kappa + m)) − ln(1 + m/kappa) / 2.
//
// The variance is fixed, so tied weights cannot make the gain large by shrinking it.
func (g *Graph) WeightGain(m int32, sum float64) float64 {
	const kappa = 2
	return (sum*sum/float64(kappa+m) - g.Partitions.Log(kappa+m) + math.Ln2) / 2
}

// StrengthShare says how far the weights differ between pairs of blocks only because some blocks have heavier edges to
// everyone. It is the R² of the least squares fit a_r + b_s to the pairs' mean scores, in which each pair counts by its edges.
func (g *Graph) StrengthShare(labels []int32) float64 {
	const iterations = 100
	blocks := g.tally(labels)
	pairs := blocks.pairs
	if !g.Directed {
		for _, p := range blocks.pairs {
			pairs = append(pairs, pair{p.s, p.r, p.edges, p.scores})
		}
	}
	left := make([]float64, len(pairs)) // of each pair's sum of scores
	squares := func() (sum float64) {
		for k, p := range pairs {
			sum += left[k] * left[k] / float64(p.edges)
		}
		return sum
	}
	for k, p := range pairs {
		left[k] = p.scores
	}
	total := squares()
	for step := range iterations { // take out the means of the rows and of the columns by turns
		end := func(p pair) int32 { return [2]int32{p.r, p.s}[step%2] }
		sums, edges := make([]float64, len(blocks.sizes)), make([]float64, len(blocks.sizes))
		for k, p := range pairs {
			sums[end(p)] += left[k]
			edges[end(p)] += float64(p.edges)
		}
		for k, p := range pairs {
			left[k] -= float64(p.edges) * sums[end(p)] / edges[end(p)]
		}
	}
	const rounding = 1e-3
	return 1 - squares()/max(total, rounding)
}
