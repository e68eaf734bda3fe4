package likelihood

import (
	"math"

	"blockfit/analysis/blockmodel/internal/sweep"
)

// A Family is the distribution of a dyad, with its canonical link.
type Family string

// The families.
const (
	Bernoulli Family = "bernoulli"
	Poisson   Family = "poisson"
)

// Cumulants returns b and its first two derivatives at eta = log(odds): a dyad's part of the log-partition function, its mean
// and its variance.
func (f Family) Cumulants(odds float64) (b, mean, variance float64) {
	if f == Poisson {
		return odds, odds, odds
	}
	absent := 1 / (1 + odds)
	return math.Log1p(odds), odds * absent, odds * absent * absent
}

// Link returns the linear predictor that gives a mean.
func (f Family) Link(mean float64) float64 {
	if f == Poisson {
		return math.Log(mean)
	}
	return math.Log(mean / (1 - mean))
}

// mostPowers are enough for the weight of a Bernoulli dyad whose odds are at most 1.
const mostPowers = sweep.MostPowers

// polynomialRange is up to which odds weightPolynomial may be asked.
func (f Family) polynomialRange() float64 {
	if f == Poisson {
		return math.Inf(1)
	}
	return 1
}

// weightPolynomial returns the c for which w = sum of c[k-1] x^k, to a relative interpolationError, for all odds x up to
// mostOdds.
func (f Family) weightPolynomial(mostOdds float64) []float64 {
	last := len(bernoulliPolynomials) - 1 // where w = x, as it always is under Poisson
	if f == Poisson {
		return bernoulliPolynomials[last]
	}
	halvings := 1022 - int(math.Float64bits(mostOdds)>>52) // from 1 to the next power of 2 above mostOdds
	return bernoulliPolynomials[min(max(0, halvings), last)]
}

// integration is 1 / k. The mean is the integral of w over log x, and b that of the mean, so each step divides c[k-1] by k. Their
// relative errors are no larger than that of w.
var integration = func() (inverse powers) {
	for k := range inverse {
		inverse[k] = 1 / float64(k+1)
	}
	return inverse
}()

// bernoulliPolynomials are those for odds up to 1, 1/2, 1/4, and so on, each of the least degree that will do.
var bernoulliPolynomials = func() (all [][]float64) {
	for mostOdds := 1.0; mostOdds > interpolationError/4; mostOdds /= 2 {
		count := 1
		// w / x is 1 at 0, where the error is nearly largest.
		for bernoulliPolynomial(mostOdds, count)[0] < 1-interpolationError/2 {
			count++
		}
		all = append(all, bernoulliPolynomial(mostOdds, count))
	}
	return append(all, []float64{1})
}()

// bernoulliPolynomial interpolates w / x = (1 + x)^-2 at so many Chebyshev points t, in Newton's form. The divided difference
// over t_0 to t_j is (-1)^j times the sum of 1 / (1 + t), over the product of (1 + t).
func bernoulliPolynomial(mostOdds float64, count int) []float64 {
	coefficients, basis := make([]float64, count), make([]float64, count+1) // basis is the product of the (x - t) so far
	basis[0] = 1
	sum, product := 0.0, -1.0
	for j := range count {
		t := mostOdds * (1 - math.Cos(math.Pi*(float64(j)+0.5)/float64(count))) / 2
		sum, product = sum+1/(1+t), -product*(1+t)
		for k := j; k >= 0; k-- {
			coefficients[k] += basis[k] * sum / product
			basis[k], basis[k+1] = -t*basis[k], basis[k+1]+basis[k]
		}
	}
	return coefficients
}
