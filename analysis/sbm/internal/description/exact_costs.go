package description

import (
	"math"
	"slices"
	"sync"
)

// ExactPartitions gives the ln q of [LogPartitions] from tables, which it fills as they are needed. Goroutines may share it.
//
// Up to mostRows parts it has a row of q(·, n) for each n. Beyond that it uses Euler's expansion of the product over the
// parts that are too large. With T_j(m) the coefficient of x^m in P(x) / ((1-x) ... (1-x^j)), where P generates all
// partitions,
//
//	q(m, n) = Σ_j (-1)^j T_j(m - jn - j(j+1)/2).
type ExactPartitions struct {
	rows, terms []func() []float64 // q(·, n) and T_j
}

// mostRows is large enough that the expansion loses only three digits to cancellation.
const mostRows = 256

// NewExactPartitions returns empty tables for the blocks of a graph.
func (g *Graph) NewExactPartitions() *ExactPartitions {
	most := min(2*g.Edges, exactUpTo)
	noParts := func() []float64 {
		ways := make([]float64, most+1)
		ways[0] = 1
		return ways
	}
	allParts := func() []float64 {
		ways := noParts()
		for part := range most {
			allowPart(ways, part+1)
		}
		return ways
	}
	return &ExactPartitions{rows: withMoreParts(noParts, mostRows), terms: withMoreParts(allParts, most/mostRows)}
}

// withMoreParts returns the rows that follow from the first by allowing parts of 1, 2, and so on up to the largest.
func withMoreParts(first func() []float64, largest int) []func() []float64 {
	rows := []func() []float64{sync.OnceValue(first)}
	for part := 1; part <= largest; part++ {
		previous := rows[part-1]
		rows = append(rows, sync.OnceValue(func() []float64 {
			ways := slices.Clone(previous())
			allowPart(ways, part)
			return ways
		}))
	}
	return rows
}

// LogPartitions returns ln q(m, n).
func (t *ExactPartitions) LogPartitions(m, n int32) float64 {
	n = min(n, m)
	switch {
	case m > exactUpTo:
		return LogPartitions(m, n)
	case n <= mostRows:
		return math.Log(t.rows[n]()[m])
	}
	ways, sign := 0.0, 1.0
	for j, left := int32(0), m; left >= 0; j++ {
		ways += sign * t.terms[j]()[left]
		sign = -sign
		left -= n + j + 1
	}
	return math.Log(ways)
}

// ExactBlockCosts gives [Graph.BlockCost] with the exact ln q, and remembers its latest answers. It serves one goroutine.
type ExactBlockCosts struct {
	graph      *Graph
	corrected  bool
	partitions *ExactPartitions
	cache      [1 << cacheBits]cachedCost // an empty block costs nothing, so the zero value is right
}

const cacheBits = 14

type cachedCost struct {
	n, out, in int32
	cost       float64
}

// NewExactBlockCosts returns the costs of one model.
func (g *Graph) NewExactBlockCosts(corrected bool, partitions *ExactPartitions) *ExactBlockCosts {
	return &ExactBlockCosts{graph: g, corrected: corrected, partitions: partitions}
}

// Of returns the cost of a block of n nodes with the given edge ends.
func (c *ExactBlockCosts) Of(n, out, in int32) float64 {
	if !c.corrected {
		return c.graph.BlockCost(false, n, out, in)
	}
	// This is multiplicative hashing, with 2³² times the fractional parts of the golden ratio and of √2.
	scattered := (uint32(n)*0x9e3779b9 + uint32(in)*0x6a09e667) >> (32 - cacheBits)
	entry := &c.cache[(scattered+uint32(out))%(1<<cacheBits)]
	if entry.n == n && entry.out == out && entry.in == in {
		return entry.cost
	}
	cost := c.graph.BlockCost(true, n, out, in)
	for _, m := range [2]int32{out, in} {
		cost += c.partitions.LogPartitions(m, n) - c.graph.Partitions.LogPartitions(m, n)
	}
	*entry = cachedCost{n, out, in, cost}
	return cost
}
