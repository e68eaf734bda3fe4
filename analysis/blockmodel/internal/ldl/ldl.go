// Package ldl solves symmetric equations by the factors L D L', and keeps those up to date as the matrix changes.
//
// There is no pivoting. That suits a definite matrix, and a quasi-definite one: positive definite in its leading block and
// negative definite in the rest (Vanderbei, SIAM Journal on Optimization 5, 1995). Zeros in L cost nothing, so sparse rows should
// come first.
package ldl

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"blockfit/analysis"
)

// A Matrix holds the upper triangle of a symmetric matrix and then, in its place, D on the diagonal and L' above it.
type Matrix struct {
	size int
	data []float64
}

// Reset makes it a matrix of zeros.
func (m *Matrix) Reset(size int) { m.size, m.data = size, analysis.Zeroed(m.data, size*size) }

// Row returns a whole row, of which only the part from the diagonal on counts.
func (m *Matrix) Row(i int) []float64 { return m.data[i*m.size : (i+1)*m.size] }

// Add adds to the element (i, j), and so to (j, i).
func (m *Matrix) Add(i, j int, value float64) { m.data[min(i, j)*m.size+max(i, j)] += value }

// Factor replaces the matrix by its factors. It reports whether the first pivots, so many, are positive and the others negative.
func (m *Matrix) Factor(positive int) bool {
	// Each row waits in the list of the next column in which it is not zero, as in a sparse left-looking factorisation.
	const none = -1
	waiting, next := slices.Repeat([]int{none}, m.size), make([]int, m.size)
	enlist := func(k, from int) {
		for at, value := range m.Row(k)[from:] {
			if value != 0 {
				waiting[from+at], next[k] = k, waiting[from+at]
				return
			}
		}
	}
	for i := range m.size {
		row := m.Row(i)[i:]
		for k := waiting[i]; k != none; {
			earlier, following := m.Row(k), next[k]
			floats.AddScaled(row, -earlier[i]*earlier[k], earlier[i:])
			enlist(k, i+1)
			k = following
		}
		if i < positive && !(row[0] > 0) || i >= positive && !(row[0] < 0) {
			return false
		}
		floats.Scale(1/row[0], row[1:])
		enlist(i, i+1)
	}
	return true
}

// Solve replaces the right-hand side by the solution.
func (m *Matrix) Solve(x []float64) {
	for i, value := range x {
		if value != 0 {
			floats.AddScaled(x[i+1:], -value, m.Row(i)[i+1:])
		}
	}
	for i := m.size - 1; i >= 0; i-- {
		row := m.Row(i)
		x[i] = x[i]/row[i] - floats.Dot(row[i+1:], x[i+1:])
	}
}

// Update makes the factors those of the matrix plus alpha z z', by method C1 of Gill, Golub, Murray and Saunders (Mathematics of
// Computation 28, 1974). It uses up z. If a pivot would change its sign or lose many digits, it reports false and the factors are
// spoilt.
func (m *Matrix) Update(alpha float64, z []float64) bool {
	const largestRatio = 1e4
	for i, p := range z {
		if p == 0 {
			continue
		}
		row := m.Row(i)
		pivot := row[i] + alpha*p*p
		ratio := pivot / row[i]
		if !(math.Min(ratio, 1/ratio) > 1/largestRatio) {
			return false
		}
		floats.AddScaled(z[i+1:], -p, row[i+1:])
		floats.AddScaled(row[i+1:], alpha*p/pivot, z[i+1:])
		row[i], alpha = pivot, alpha/ratio
	}
	return true
}
