package description

import (
	"math"
	"sync"
)

// This file computes ln q(m, n), where q counts the partitions of the integer m into at most n parts.
// It is the cost of a block's degree distribution, given its degree sum m and its size n.

const exactUpTo = 10000

// LogPartitions returns ln q(m, n) as graph-tool defines it for scores: exact up to m = 10,000, and
// asymptotic beyond.
func LogPartitions(m, n int32) float64 {
	n = min(n, m)
	switch {
	case m <= exactUpTo:
		ways := make([]float64, m+1)
		ways[0] = 1
		for part := range int(n) {
			allowPart(ways, part+1)
		}
		return math.Log(ways[m])
	case hasFewParts(m, n):
		return logFewParts(m, n)
	}
	root := math.Sqrt(float64(m))
	logF, g := szekeres(float64(n) / root)
	return logF - math.Log(float64(m)) + root*g
}

// allowPart turns q(·, part-1) into q(·, part), by q(m, n) = q(m, n-1) + q(m-n, n).
func allowPart(ways []float64, part int) {
	for m := part; m < len(ways); m++ {
		ways[m] += ways[m-part]
	}
}

// hasFewParts reports whether n is below the fourth root of m.
func hasFewParts(m, n int32) bool {
	square := float64(n) * float64(n)
	return square*square < float64(m)
}

// logFewParts takes the parts to be distinct, so that q is the number of compositions over n!.
func logFewParts(m, n int32) float64 {
	return logBinomial(float64(m-1), float64(n-1)) - logFactorial(float64(n))
}

// szekeres returns the terms of the asymptotic form q(m, n) ≈ f(u) exp(√m g(u)) / m, where u = n / √m: Szekeres,
// Q. J. Math. 4, 96 (1953), as Peixoto (2017) states it.
func szekeres(u float64) (logF, g float64) {
	v := min(u*u, u*math.Pi/math.Sqrt(6)) // the limits of the root for small and large u
	for range 50 {                        // Newton's method on v² = u² ∫₀ᵛ t/(eᵗ-1) dt
		step := (v*v - u*u*debye(v)) / (2*v - u*u*v/math.Expm1(v))
		v -= step
		if math.Abs(step) < 1e-9*v {
			break
		}
	}
	tail := math.Exp(-v)
	logF = math.Log(v/(u*2*math.Sqrt2*math.Pi)) - math.Log(-math.Expm1(-v)-tail*u*u/2)/2
	return logF, 2*v/u - u*math.Log1p(-tail)
}

// debye returns ∫₀ᵛ t/(eᵗ-1) dt, which is the dilogarithm of 1 - e⁻ᵛ.
func debye(v float64) float64 {
	series := func(x float64) (sum float64) {
		for k, power := 1.0, x; power > 1e-15*x; k, power = k+1, power*x {
			sum += power / (k * k)
		}
		return sum
	}
	if v < math.Ln2 {
		return series(-math.Expm1(-v))
	}
	tail := math.Exp(-v)
	return math.Pi*math.Pi/6 + v*math.Log1p(-tail) - series(tail) // Euler's reflection
}

// PartitionTables give the search ln q in a few nanoseconds: exact for small m, and beyond that
// Szekeres's form interpolated in ln u.
type PartitionTables struct {
	exact [tabulatedUpTo + 1][tabulatedUpTo + 1]float32
	grid  [gridPoints]struct{ logF, gOverU float64 }
	logs  [1 << 12]float64
}

const (
	tabulatedUpTo = 127
	gridPerUnit   = 32
	gridLimit     = 11 // ln u lies within ±ln √m, and m is below 2³¹
	gridPoints    = 2*gridLimit*gridPerUnit + 1
)

var sharedPartitionTables = sync.OnceValue(func() *PartitionTables {
	t := new(PartitionTables)
	ways := [tabulatedUpTo + 1]float64{1}
	for n := 1; n <= tabulatedUpTo; n++ {
		allowPart(ways[:], n)
		for m := n; m <= tabulatedUpTo; m++ {
			t.exact[m][n] = float32(math.Log(ways[m]))
		}
	}
	for i := range t.grid {
		u := math.Exp(float64(i)/gridPerUnit - gridLimit)
		logF, g := szekeres(u)
		t.grid[i].logF = logF
		t.grid[i].gOverU = g / u
	}
	for x := 1; x < len(t.logs); x++ {
		t.logs[x] = math.Log(float64(x))
	}
	return t
})

// Log returns ln x, and 0 for x = 0.
func (t *PartitionTables) Log(x int32) float64 {
	if uint(x) < uint(len(t.logs)) {
		return t.logs[x]
	}
	return math.Log(float64(x))
}

func (t *PartitionTables) LogPartitions(m, n int32) float64 {
	n = min(n, m)
	if m <= tabulatedUpTo {
		return float64(t.exact[m][n])
	}
	if n <= 1 {
		return 0
	}
	logM := t.Log(m)
	position := (t.Log(n) - logM/2 + gridLimit) * gridPerUnit
	i := int(position)
	below := &t.grid[i]
	above := &t.grid[i+1]
	share := position - float64(i)
	size := float64(n)
	low, high := below.logF+size*below.gOverU, above.logF+size*above.gOverU
	return low + share*(high-low) - logM
}
