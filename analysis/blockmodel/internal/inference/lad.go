package inference

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack/lapack64"
	"gonum.org/v1/gonum/mat"

	"blockfit/analysis/blockmodel/internal/pairs"
)

// An AdditiveFit fits a_r + a_s to a table of pairs by weighted least squares.
type AdditiveFit struct {
	pairs   *pairs.Table
	weight  []float64
	inverse *mat.SymDense // of X' diag(weight) X
}

// NewAdditiveFit reports whether the weights identify the effects.
func NewAdditiveFit(table *pairs.Table, weight []float64) (AdditiveFit, bool) {
	normal := mat.NewSymDense(table.Blocks(), nil)
	add := func(r, s int, value float64) { normal.SetSym(r, s, normal.At(r, s)+value) }
	for c, pair := range table.All() {
		add(pair.R, pair.R, weight[c])
		add(pair.S, pair.S, weight[c])
		add(pair.R, pair.S, weight[c])
		if pair.Within() {
			add(pair.R, pair.S, weight[c])
		}
	}
	if rows := table.Rows(); rows > 0 { // fix the constant that can move from the rows to the columns
		scale := normal.Trace() / float64(table.Blocks()*table.Blocks())
		direction := slices.Concat(slices.Repeat([]float64{1}, rows), slices.Repeat([]float64{-1}, table.Blocks()-rows))
		for r := range direction {
			if normal.At(r, r) < 1e-7*scale { // a block with next to no weight cannot hold it
				direction[r] = 0
			}
		}
		normal.SymRankOne(normal, scale, mat.NewVecDense(len(direction), direction))
	}
	factor, ok := lapack64.Potrf(normal.RawSymmetric())
	if ok {
		_, ok = lapack64.Potri(factor)
	}
	return AdditiveFit{table, weight, normal}, ok
}

// solve returns the inverse times X' v.
func (f AdditiveFit) solve(v []float64) []float64 {
	blocks := f.pairs.Blocks()
	totals := make([]float64, blocks)
	for c, pair := range f.pairs.All() {
		totals[pair.R] += v[c]
		totals[pair.S] += v[c]
	}
	a := mat.NewVecDense(blocks, nil)
	a.MulVec(f.inverse, mat.NewVecDense(blocks, totals))
	return a.RawVector().Data
}

// variance returns the variance of a_r + a_s, if the weights are the inverse variances of the table.
func (f AdditiveFit) variance(pair pairs.Pair) float64 {
	return f.inverse.At(pair.R, pair.R) + f.inverse.At(pair.S, pair.S) + 2*f.inverse.At(pair.R, pair.S)
}

// Effects returns the a that fit a table.
func (f AdditiveFit) Effects(table []float64) []float64 {
	return f.solve(floats.MulTo(make([]float64, len(table)), f.weight, table))
}

// Leverage returns the share of a pair's fitted value that comes from the pair itself, and the variance of that value.
func (f AdditiveFit) Leverage(c int) (leverage, variance float64) {
	variance = f.variance(f.pairs.At(c))
	return f.weight[c] * variance, variance
}

// Reweigh gives one pair another weight, by the formula of Sherman and Morrison. The effects must stay identified.
func (f AdditiveFit) Reweigh(c int, weight float64) {
	pair, added := f.pairs.At(c), weight-f.weight[c]
	column := mat.NewVecDense(f.pairs.Blocks(), nil)
	for r := range f.pairs.Blocks() {
		column.SetVec(r, f.inverse.At(r, pair.R)+f.inverse.At(r, pair.S))
	}
	f.inverse.SymRankOne(f.inverse, -added/(1+added*f.variance(pair)), column)
	f.weight[c] = weight
}

// leastAbsoluteDeviations returns the residuals r = y_rs - a_r - a_s that minimise the sum of weight |r|.
//
// It follows the central path of the linear programme, as Portnoy and Koenker do (Statistical Science 12, 1997): Newton's method
// minimises the sum of weight (h - mu log(mu + h)), with h = sqrt(r^2 + mu^2), as mu falls. Where many fits are equally good,
// that ends in their centre, whatever the order of the blocks.
func leastAbsoluteDeviations(table *pairs.Table, y, weight []float64) []float64 {
	r, trial := slices.Clone(y), make([]float64, len(y))
	gradient, curvature := make([]float64, len(y)), make([]float64, len(y))
	for _, mu := range []float64{1, 1e-1, 1e-2, 1e-3, 1e-4, 1e-5} {
		objective := func(r []float64) (sum float64) {
			for c, w := range weight {
				h := math.Sqrt(r[c]*r[c] + mu*mu)
				sum += w * (h - mu*math.Log(mu+h))
			}
			return sum
		}
		for range 50 {
			for c, w := range weight {
				h := math.Sqrt(r[c]*r[c] + mu*mu)
				gradient[c], curvature[c] = w*r[c]/(mu+h), w*mu/(h*(mu+h))
			}
			newton, ok := NewAdditiveFit(table, curvature)
			if !ok {
				return r
			}
			// The allowance for rounding lets the steps go on where the objective is nearly flat.
			step, bound := newton.solve(gradient), objective(r)*(1+1e-13)
			for floats.Norm(step, math.Inf(1)) > 1e-2*mu && !(objective(table.Residuals(trial, r, step)) <= bound) {
				floats.Scale(0.5, step)
			}
			table.Residuals(r, r, step)
			if floats.Norm(step, math.Inf(1)) <= 1e-2*mu {
				break
			}
		}
	}
	return r
}
