package reciprocal

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// The moments of a pair (i, j) are derivatives of its log-partition function in log x, log y and log rho. Their statistics are
// the arc from i to j (forth), its opposite (back), and their product (both).
const (
	LogPartition = iota
	Forth        // means
	Back
	Both
	ForthForth // variances and covariances
	BackBack
	BothBoth
	ForthBack
	ForthBoth
	BackBoth
	momentCount
)

// Moments are those of one pair, or a sum of them.
type Moments [momentCount]float64

func (m *Moments) add(times float64, other *Moments) {
	for k, value := range other {
		m[k] += times * value
	}
}

// set gives the moments of one pair.
func (m *Moments) set(x, y, rho float64) {
	both := rho * x * y
	empty := 1 / (1 + x + y + both)
	noForth, noBack := (1+y)*empty, (1+x)*empty
	m[LogPartition] = math.Log1p(x + y + both)
	m[Forth], m[Back], m[Both] = (x+both)*empty, (y+both)*empty, both*empty
	w := weightsOf(x, y, rho)
	m[ForthForth], m[BackBack], m[ForthBack] = w.forth, w.back, w.covariance
	m[BothBoth], m[ForthBoth], m[BackBoth] = m[Both]*(1+x+y)*empty, m[Both]*noForth, m[Both]*noBack
}

// weights are the variances of a pair's two arcs and their covariance, or a sum of those.
type weights struct{ forth, back, covariance float64 }

func weightsOf(x, y, rho float64) weights {
	both := rho * x * y
	total := 1 + x + y + both
	scale := 1 / (total * total)
	return weights{(x + both) * (1 + y) * scale, (y + both) * (1 + x) * scale, (both - x*y) * scale}
}

func (m *Moments) weights() weights { return weights{m[ForthForth], m[BackBack], m[ForthBack]} }

// times returns how the expected arcs move with changes of log x and log y.
func (w weights) times(x, y float64) Arcs {
	return Arcs{w.forth*x + w.covariance*y, w.back*y + w.covariance*x}
}

// A series lists its terms x^a y^b by their degree a + b, and then by b. So one of a lower degree is a prefix.
const (
	seriesError = 1e-11
	mostRatio   = 0.4
	mostDegree  = 29 // that of mostRatio
	mostTerms   = (mostDegree + 1) * (mostDegree + 2) / 2
)

// termsFor returns how many terms the series need, given the ratio q = max(x + y, sqrt(rho x y)), which is at most mostRatio.
//
// Write 1 + (x + y) t + rho x y t^2 as (1 + r t) (1 + s t). Neither |r| nor |s| exceeds q, and the logarithm's terms of the
// degree d add up to ±(r^d + s^d) / d. The sum itself may be as small as q^2, so the first degree left out has q^(d-2) under
// seriesError. That leaves a digit for the factors of d in the derivatives.
func termsFor(ratio float64) int {
	degree := 2
	for rest := ratio; rest > seriesError; rest *= ratio {
		degree++
	}
	return (degree + 1) * (degree + 2) / 2
}

// exponents holds a and b for each term, and the place of the term that has them exchanged.
var exponents = func() (e struct {
	a, b   [mostTerms]float64
	mirror [mostTerms]int
}) {
	for degree, first := 0, 0; degree <= mostDegree; degree, first = degree+1, first+degree+1 {
		for b := range degree + 1 {
			e.a[first+b], e.b[first+b], e.mirror[first+b] = float64(degree-b), float64(b), first+degree-b
		}
	}
	return e
}()

// setPowers fills a series with x^a y^b.
func setPowers(powers []float64, x, y float64) []float64 {
	powers[0] = 1
	for first, degree := 1, 1; first < len(powers); first, degree = first+degree+1, degree+1 {
		lower, row := powers[first-degree:first], powers[first:first+degree+1]
		for b, power := range lower {
			row[b] = power * x
		}
		row[degree] = lower[degree-1] * y
	}
	return powers
}

// coefficients are those of each moment's series.
type coefficients [momentCount][mostTerms]float64

// set expands log(1 + z) as the sum of -(-z)^n / n, and z^n by the multinomial theorem. With k factors rho x y among the
// n = a + b - k, the term x^a y^b gets -(-1)^n (n - 1)! rho^k / ((a - k)! (b - k)! k!). A derivative in log x, log y or log rho
// multiplies that by a, b or k.
func (c *coefficients) set(rho float64) {
	factorial := [mostDegree + 1]float64{1}
	for n := 1; n <= mostDegree; n++ {
		factorial[n] = factorial[n-1] * float64(n)
	}
	for term := 1; term < mostTerms; term++ {
		a, b := exponents.a[term], exponents.b[term]
		var plain, once, twice float64
		for k, power := 0.0, 1.0; k <= min(a, b); k, power = k+1, power*rho {
			n := int(a + b - k)
			part := float64(n%2*2-1) * factorial[n-1] / (factorial[int(a-k)] * factorial[int(b-k)] * factorial[int(k)]) * power
			plain, once, twice = plain+part, once+k*part, twice+k*k*part
		}
		for moment, value := range (Moments{
			LogPartition: plain, Forth: a * plain, Back: b * plain, Both: once,
			ForthForth: a * a * plain, BackBack: b * b * plain, BothBoth: twice,
			ForthBack: a * b * plain, ForthBoth: a * once, BackBoth: b * once,
		}) {
			c[moment][term] = value
		}
	}
}

// sum returns the moments of the pairs whose totals of x^a y^b are the products of own and partners.
func (c *coefficients) sum(own, partners, scratch []float64) (m Moments) {
	n := len(partners)
	floats.MulTo(scratch[:n], own[:n], partners)
	for moment := range m {
		m[moment] = floats.Dot(c[moment][:n], scratch[:n])
	}
	return m
}
