package description

import "math"

// LogFactorials holds ln x! for small x.
type LogFactorials []float64

func newLogFactorials(largest int) LogFactorials {
	const fitsInCache = 1 << 18
	table := make(LogFactorials, max(min(largest, fitsInCache), stirlingFrom)+1)
	for x := 2; x < len(table); x++ {
		if x < stirlingFrom {
			table[x] = table[x-1] + math.Log(float64(x))
		} else {
			table[x] = stirling(int32(x))
		}
	}
	return table
}

// Of returns ln x!.
func (table LogFactorials) Of(x int32) float64 {
	if uint(x) < uint(len(table)) {
		return table[x]
	}
	return stirling(x)
}

// stirlingFrom is where Stirling's series, cut after its cubic term, becomes exact to rounding.
const stirlingFrom = 200

//go:noinline
func stirling(count int32) float64 {
	const halfLn2Pi = 0.91893853320467274178
	x := float64(count)
	inverse := 1 / x
	return (x+0.5)*math.Log(x) - x + halfLn2Pi + inverse*(1.0/12-inverse*inverse/360)
}

func logFactorial(x float64) float64 {
	value, _ := math.Lgamma(x + 1)
	return value
}

func logBinomial(n, k float64) float64 { return logFactorial(n) - logFactorial(k) - logFactorial(n-k) }

// Rising returns ln x (x+1) ... (x+k-1), for x of 1 or more.
func (table LogFactorials) Rising(x, k int32) float64 { return table.Of(x+k-1) - table.Of(x-1) }

// Pooling returns the sum of ln C(a_k + b_k, a_k): what adding two rows of counts adds to their ln x!.
func (table LogFactorials) Pooling(a, b []int32) (sum float64) {
	b = b[:len(a)]
	for k, x := range a {
		if y := b[k]; uint(x+y) < uint(len(table)) {
			sum += table[x+y] - table[x] - table[y]
		} else {
			sum += stirling(x+y) - table.Of(x) - table.Of(y)
		}
	}
	return sum
}
