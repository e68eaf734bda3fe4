// Package softplus computes softplus(x) = log(1 + e^x) and its derivative, the logistic function. A logistic
// likelihood needs both for every dyad, so a [Spline] gives them in a few multiplications.
package softplus

import (
	"math"
	"sync"
)

// Exact returns softplus(x).
func Exact(x float64) float64 { return max(x, 0) + math.Log1p(math.Exp(-math.Abs(x))) }

// Logistic returns 1 / (1 + e^-x).
func Logistic(x float64) float64 { return 1 / (1 + math.Exp(-x)) }

const (
	limit         = 32 // outside [-limit, limit], softplus(x) is 0 or x to within 2e-14
	piecesPerUnit = 32
	pieces        = 2 * limit * piecesPerUnit
)

// A Spline is the cubic Hermite interpolant of softplus. Its value is right to 4e-10 and its slope to 4e-8. The slope
// is exactly the derivative of the value, which line searches and leapfrog steps rely on. The first and the last
// piece are straight lines that extend without end.
type Spline [pieces]Piece

// A Piece is the cubic c0 + c1 t + c2 t² + c3 t³, where t runs from 0 to 1 across it.
type Piece struct{ c0, c1, c2, c3 float64 }

// Shared returns the spline, which is built at the first call.
func Shared() *Spline { return shared() }

var shared = sync.OnceValue(func() *Spline {
	var s Spline
	const width = 1.0 / piecesPerUnit
	for k := 1; k < pieces-1; k++ {
		x := float64(k)*width - limit
		rise := Exact(x+width) - Exact(x)
		leftSlope, rightSlope := Logistic(x)*width, Logistic(x+width)*width
		s[k] = Piece{Exact(x), leftSlope, 3*rise - 2*leftSlope - rightSlope, leftSlope + rightSlope - 2*rise}
	}
	s[pieces-1] = Piece{c0: limit - width, c1: width}
	return &s
})

// Locate returns the piece that holds x, and the offset t into it.
func (s *Spline) Locate(x float64) (*Piece, float64) {
	t := x*piecesPerUnit + pieces/2
	k := min(max(int(t), 0), pieces-1)
	return &s[k], t - float64(k)
}

// Softplus returns the value at offset t.
func (p *Piece) Softplus(t float64) float64 { return ((p.c3*t+p.c2)*t+p.c1)*t + p.c0 }

// Logistic returns the slope in x at offset t.
func (p *Piece) Logistic(t float64) float64 {
	return ((3*p.c3*t+2*p.c2)*t + p.c1) * piecesPerUnit
}

// Sum returns the sum over k of softplus(base + plus[k] - minus[k]).
func (s *Spline) Sum(base float64, plus, minus []float64) (sum float64) {
	plus = plus[:len(minus)]
	for k := range minus {
		piece, t := s.Locate(base + plus[k] - minus[k])
		sum += piece.Softplus(t)
	}
	return sum
}
