package prediction

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"blockfit/analysis"
)

// byOutcome holds a number for each edge and each non-edge. Both scores are means of such numbers, so
// the gap between two contenders is the same mean of their differences.
type byOutcome struct{ edges, nonEdges []float64 }

func (a byOutcome) minus(b byOutcome) byOutcome {
	return byOutcome{
		floats.SubTo(make([]float64, len(a.edges)), a.edges, b.edges),
		floats.SubTo(make([]float64, len(a.nonEdges)), a.nonEdges, b.nonEdges),
	}
}

func (a byOutcome) at(p place) float64 {
	if p.isEdge {
		return a.edges[p.index]
	}
	return a.nonEdges[p.index]
}

// covariance is what opposite arcs add to the variance of a sum, given each dyad's term of the sum less its mean.
func (f fold) covariance(term func(place) float64) (sum float64) {
	for _, pair := range f.opposites {
		sum += 2 * term(pair[0]) * term(pair[1])
	}
	return sum
}

func (s *sample) score(result *Result, contenders []Contender) {
	result.Scores = make([]Score, len(contenders))
	losses := make([]byOutcome, len(contenders))
	placements := make([][]byOutcome, len(contenders))
	analysis.Parallel(len(contenders), func(c int) {
		score := &result.Scores[c]
		losses[c], score.Impossible = s.losses(c)
		for _, fold := range s.folds {
			if fold.hasAUC() {
				placements[c] = append(placements[c], placementValues(fold.edges.chances[c], fold.nonEdges.chances[c]))
			}
		}
		score.Name = contenders[c].Name
		score.LogLoss = s.meanLoss(losses[c])
		score.AUC = s.auc(placements[c])
	})
	result.Best = leastLoss(result.Scores)
	for c := range contenders {
		var gaps []byOutcome
		for k, best := range placements[result.Best] {
			gaps = append(gaps, placements[c][k].minus(best))
		}
		result.Scores[c].LogLossGap = s.meanLoss(losses[c].minus(losses[result.Best]))
		result.Scores[c].AUCGap = s.auc(gaps)
	}
	edges := s.edgeWeight * float64(result.Edges)
	density := edges / (edges + s.nonEdgeWeight*float64(result.NonEdges))
	result.DensityLogLoss = stat.Entropy([]float64{density, 1 - density})
}

// rounding is the relative difference below which two chances, or two losses, are the same. Those that a model makes equal
// come from different sums, and so differ in their last bits.
const rounding = 1e-7

// leastLoss returns the index of the first score with the least log-loss.
func leastLoss(scores []Score) (best int) {
	for c, score := range scores {
		if score.LogLoss.Value < scores[best].LogLoss.Value*(1-rounding) {
			best = c
		}
	}
	return best
}

// Trails reports whether the log-loss is above the best contender's by more than two standard errors.
func (s Score) Trails() bool { return s.LogLossGap.Value > 2*s.LogLossGap.SE+rounding*s.LogLoss.Value }

// losses returns minus the log of the chance that a contender gave each outcome.
func (s *sample) losses(contender int) (losses byOutcome, impossible int) {
	loss := func(chance float64) float64 {
		if chance < 1/s.dyads {
			impossible++
			return math.Log(s.dyads)
		}
		return -math.Log(chance)
	}
	for _, fold := range s.folds {
		for _, chance := range fold.edges.chances[contender] {
			losses.edges = append(losses.edges, loss(chance))
		}
		for _, chance := range fold.nonEdges.chances[contender] {
			losses.nonEdges = append(losses.nonEdges, loss(1-chance))
		}
	}
	return losses, impossible
}

// meanLoss is the weighted mean, whose variance for independent dyads is Σ w² (x - mean)² / (Σ w)². An arc and its
// opposite are one unit.
func (s *sample) meanLoss(x byOutcome) Estimate {
	total := s.edgeWeight*float64(len(x.edges)) + s.nonEdgeWeight*float64(len(x.nonEdges))
	mean := (s.edgeWeight*floats.Sum(x.edges) + s.nonEdgeWeight*floats.Sum(x.nonEdges)) / total
	squares := func(values []float64, weight float64) float64 {
		return weight * weight * float64(len(values)) * stat.MomentAbout(2, values, mean, nil)
	}
	variance := squares(x.edges, s.edgeWeight) + squares(x.nonEdges, s.nonEdgeWeight)
	for _, fold := range s.folds {
		variance += fold.covariance(func(p place) float64 {
			if p.isEdge {
				return s.edgeWeight * (x.at(p) - mean)
			}
			return s.nonEdgeWeight * (x.at(p) - mean)
		})
		x = byOutcome{x.edges[len(fold.edges.dyads):], x.nonEdges[len(fold.nonEdges.dyads):]}
	}
	return Estimate{mean, math.Sqrt(max(variance, 0)) / total}
}

// hasAUC reports whether the fold has enough of each outcome for an AUC with a standard error.
func (f fold) hasAUC() bool { return len(f.edges.dyads) >= 2 && len(f.nonEdges.dyads) >= 2 }

// placementValues returns the share of non-edges that each edge outranks, and the share of edges that outrank each
// non-edge. A tie counts a half.
func placementValues(edges, nonEdges []float64) byOutcome {
	sorted := slices.Sorted(slices.Values(edges))
	placements := byOutcome{make([]float64, len(edges)), make([]float64, len(nonEdges))}
	outranked := make([]float64, len(edges)+1) // the non-edges that each sorted edge outranks, and the one before does not
	for k, value := range nonEdges {
		tied, _ := slices.BinarySearch(sorted, value*(1-rounding))
		above, limit := tied, math.Nextafter(value*(1+rounding), 2)
		if tied < len(sorted) && sorted[tied] < limit {
			above, _ = slices.BinarySearch(sorted, limit)
		}
		placements.nonEdges[k] = 1 - float64(tied+above)/2/float64(len(edges))
		outranked[tied] += 0.5
		outranked[above] += 0.5
	}
	floats.CumSum(outranked, outranked)
	for k, value := range edges {
		at, _ := slices.BinarySearch(sorted, value)
		placements.edges[k] = outranked[at] / float64(len(nonEdges))
	}
	return placements
}

// auc averages the areas under the folds' ROC curves. The area is the mean placement, and its variance
// is the sum of the variances of the two mean placements: DeLong, DeLong and Clarke-Pearson, Biometrics 44, 837 (1988).
func (s *sample) auc(folds []byOutcome) Estimate {
	scored := slices.DeleteFunc(slices.Clone(s.folds), func(f fold) bool { return !f.hasAUC() })
	var sum, variance float64
	for k, x := range folds {
		area := stat.Mean(x.edges, nil)
		sum += area
		variance += stat.Variance(x.edges, nil)/float64(len(x.edges)) + stat.Variance(x.nonEdges, nil)/float64(len(x.nonEdges))
		variance += scored[k].covariance(func(p place) float64 {
			if p.isEdge {
				return (x.at(p) - area) / float64(len(x.edges))
			}
			return (x.at(p) - area) / float64(len(x.nonEdges))
		})
	}
	return Estimate{sum / float64(len(folds)), math.Sqrt(max(variance, 0)) / float64(len(folds))}
}
