package change

import "math"

// A count is the total of a pair of blocks, taken as binomial. The number of trials is the one that gives it the mean and the
// information that it has in its fit, which for a Poisson total is infinite.
type count struct {
	observed float64
	perTrial float64 // 1 over the number of trials
}

func newCount(observed, mean, information float64) count {
	perTrial := (mean - information) / (mean * mean)
	if perTrial*mean < 1e-9 {
		return count{observed: observed}
	}
	return count{min(observed, 1/perTrial), perTrial}
}

// at returns the mean and the information at the linear predictor eta.
func (n count) at(eta float64) (mean, information float64) {
	odds := math.Exp(eta)
	noTie := 1 / (1 + odds*n.perTrial)
	return odds * noTie, odds * noTie * noTie
}

// link is the inverse of at.
func (n count) link(mean float64) float64 { return math.Log(mean / (1 - mean*n.perTrial)) }

// adjusted returns the observed total or, as in a fit, 0.5 E / (E + 0.5) edges if it is empty and as many non-edges if it is
// complete, where E is the number of those that is expected.
func (n count) adjusted(expected float64) float64 {
	pseudoCount := func(expected float64) float64 { return 0.5 * expected / (expected + 0.5) }
	switch {
	case n.observed == 0:
		return pseudoCount(expected)
	case n.observed*n.perTrial > 1-1e-9:
		return 1/n.perTrial - pseudoCount(1/n.perTrial-expected)
	}
	return n.observed
}

// deviance returns twice the log of the likelihood ratio of the observed total to a mean.
func (n count) deviance(mean float64) float64 {
	xLogRatio := func(x, y float64) float64 {
		if x <= 0 {
			return 0
		}
		return x * math.Log(x/y)
	}
	if n.perTrial == 0 {
		return 2 * (xLogRatio(n.observed, mean) - n.observed + mean)
	}
	trials := 1 / n.perTrial
	return 2 * (xLogRatio(n.observed, mean) + xLogRatio(trials-n.observed, trials-mean))
}

// longestStep bounds a step of Newton's method in a linear predictor, which keeps it from overshooting.
const longestStep = 1.5

func clamp(x, bound float64) float64 { return min(max(x, -bound), bound) }

// chiSquare tests whether two counts have these linear predictors, but for a common shift. It is the lesser of Pearson's
// statistic and the deviance: the first is too large for a few edges where fewer were expected, and the second for none.
func chiSquare(counts [2]count, eta [2]float64) float64 {
	var pearson, deviance float64
	for range 100 {
		var score, total float64
		pearson, deviance = 0, 0
		for k, n := range counts {
			mean, information := n.at(eta[k])
			score += n.observed - mean
			total += information
			pearson += (n.observed - mean) * (n.observed - mean) / information
			deviance += n.deviance(mean)
		}
		step := clamp(score/total, longestStep)
		if math.Abs(step) < 1e-11 {
			break
		}
		eta = [2]float64{eta[0] + step, eta[1] + step}
	}
	return max(0, min(pearson, deviance))
}
