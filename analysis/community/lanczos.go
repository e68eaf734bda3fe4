package community

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	lapack "gonum.org/v1/gonum/lapack/gonum"
)

// A modularityMatrix holds the gain of each pair of a graph's nodes, with a diagonal that makes
// every row sum to zero. It is never formed.
type modularityMatrix struct {
	*graph
	rowSums []float64
}

func newModularityMatrix(g *graph) modularityMatrix {
	b := modularityMatrix{g, make([]float64, g.nodes())}
	sums := make([]float64, g.nodes())
	b.multiply(sums, slices.Repeat([]float64{1}, g.nodes()))
	return modularityMatrix{g, sums}
}

func (b modularityMatrix) multiply(product, x []float64) {
	var total pull
	for i, m := range b.strength {
		p := m.scaled(b.scale * x[i])
		total = pull{total.out + p.out, total.in + p.in}
	}
	for i, m := range b.strength {
		sum := -total.on(m) - b.rowSums[i]*x[i]
		neighbours, weights := b.row(int32(i))
		for k, j := range neighbours {
			sum += float64(weights[k]) * x[j]
		}
		if b.expected != nil {
			sum -= floats.Dot(b.expectedRow(int32(i)), x)
		}
		product[i] = sum
	}
}

// Limits of the Lanczos iteration. Only signs are taken from the vector, so it need not be precise.
const (
	lanczosSteps     = 40
	lanczosRestarts  = 8
	lanczosTolerance = 1e-2 // of the residual, relative to the eigenvalue
)

// leadingEigenpair finds the greatest eigenvalue and its vector by the method of Lanczos, J. Res. Natl. Bur. Stand. 45,
// 255 (1950), restarted from the best vector so far.
func (s *searcher) leadingEigenpair(b modularityMatrix) (value float64, vector []float64) {
	vector = make([]float64, b.nodes())
	for i := range vector {
		vector[i] = s.random.Float64() - 0.5
	}
	floats.AddConst(-floats.Sum(vector)/float64(len(vector)), vector) // a constant vector is an eigenvector that divides nothing
	for range lanczosRestarts {
		var converged bool
		value, converged = s.lanczos(b, vector)
		if converged {
			break
		}
	}
	return value, vector
}

// lanczos replaces vector by the best estimate in its Krylov space. In that space the matrix is tridiagonal, with alpha
// on its diagonal and beta beside it.
func (s *searcher) lanczos(b modularityMatrix, vector []float64) (value float64, converged bool) {
	n := b.nodes()
	steps := min(lanczosSteps, n-1)
	s.basis = withCapacity(s.basis, (steps+1)*n)
	basis := func(k int) []float64 { return s.basis[k*n : (k+1)*n] }
	floats.ScaleTo(basis(0), 1/math.Sqrt(floats.Dot(vector, vector)), vector)

	var alpha, beta, coefficients []float64
	for k := 0; k < steps && !converged; k++ {
		next := basis(k + 1)
		b.multiply(next, basis(k))
		scale := math.Sqrt(floats.Dot(next, next))
		alpha = append(alpha, floats.Dot(next, basis(k)))
		floats.AddScaled(next, -alpha[k], basis(k))
		if k > 0 {
			floats.AddScaled(next, -beta[k-1], basis(k-1))
		}
		norm := math.Sqrt(floats.Dot(next, next))
		converged = norm <= 1e-9*scale || k == n-2 || s.ctx.Err() != nil
		if converged || k%8 == 7 {
			value, coefficients = topOfTridiagonal(alpha, beta)
			converged = converged || norm*math.Abs(coefficients[k]) < lanczosTolerance*math.Abs(value)
		}
		beta = append(beta, norm)
		floats.Scale(1/norm, next)
	}
	clear(vector)
	for k, coefficient := range coefficients {
		floats.AddScaled(vector, coefficient, basis(k))
	}
	return value, converged
}

// topOfTridiagonal returns the greatest eigenvalue of a symmetric tridiagonal matrix and its unit
// vector. The recurrence runs from the last entry, the direction in which the entries grow.
func topOfTridiagonal(alpha, beta []float64) (value float64, vector []float64) {
	n := len(alpha)
	values := slices.Clone(alpha)
	lapack.Implementation{}.Dsterf(n, values, slices.Clone(beta))
	value = values[n-1]
	vector = make([]float64, n)
	vector[n-1] = 1
	below := 0.0
	for k := n - 1; k > 0; k-- {
		vector[k-1] = ((value-alpha[k])*vector[k] - below) / beta[k-1]
		below = beta[k-1] * vector[k]
	}
	floats.Scale(1/floats.Norm(vector, 2), vector)
	return value, vector
}
