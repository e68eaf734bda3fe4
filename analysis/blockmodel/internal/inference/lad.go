package inference

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"blockfit/analysis"
	"blockfit/analysis/blockmodel/internal/ldl"
	"blockfit/analysis/blockmodel/internal/pairs"
)

// An AdditiveFit fits a_r + a_s to a table of pairs by weighted least squares.
type AdditiveFit struct {
	pairs   *pairs.Table
	weight  []float64
	inverse *mat.Dense // of X' diag(weight) X
}

// NewAdditiveFit reports whether the weights identify the effects.
func NewAdditiveFit(table *pairs.Table, weight []float64) (AdditiveFit, bool) {
	var normal ldl.Matrix
	blocks, identified := table.Blocks(), factorNormal(&normal, table, weight)
	inverse := make([]float64, blocks*blocks)
	for r := 0; r < blocks && identified; r++ {
		inverse[r*blocks+r] = 1
		normal.Solve(inverse[r*blocks:][:blocks])
	}
	return AdditiveFit{table, weight, mat.NewDense(blocks, blocks, inverse)}, identified
}

// AdditiveEffects returns the a that solve X' diag(weight) X a = X' v, and whether the weights identify them. It is quicker than
// an AdditiveFit that is used once.
func AdditiveEffects(table *pairs.Table, weight, v []float64) (a []float64, identified bool) {
	var normal ldl.Matrix
	if !factorNormal(&normal, table, weight) {
		return nil, false
	}
	a = table.Totals(v)
	normal.Solve(a)
	return a, true
}

// factorNormal factors X' diag(weight) X, and reports whether that is regular.
func factorNormal(normal *ldl.Matrix, table *pairs.Table, weight []float64) bool {
	diagonal := table.Totals(weight)
	normal.Reset(len(diagonal))
	for c, pair := range table.All() {
		normal.Add(pair.R, pair.S, weight[c]*float64(1+analysis.OneIf(pair.Within())))
	}
	for r, total := range diagonal {
		normal.Add(r, r, total)
	}
	if rows := table.Rows(); rows > 0 { // fix the constant that can move from the rows to the columns
		scale := floats.Sum(diagonal) / float64(table.Blocks()*table.Blocks())
		direction := slices.Concat(slices.Repeat([]float64{1}, rows), slices.Repeat([]float64{-1}, table.Blocks()-rows))
		for r := range direction {
			if diagonal[r] < 1e-7*scale { // a block with next to no weight cannot hold it
				direction[r] = 0
			}
		}
		for r, sign := range direction {
			floats.AddScaled(normal.Row(r), scale*sign, direction)
		}
	}
	return normal.Factor(len(diagonal))
}

// variance returns the variance of a_r + a_s, if the weights are the inverse variances of the table.
func (f AdditiveFit) variance(pair pairs.Pair) float64 {
	inverse, blocks := f.inverse.RawMatrix().Data, f.pairs.Blocks()
	return inverse[pair.R*blocks+pair.R] + inverse[pair.S*blocks+pair.S] + 2*inverse[pair.S*blocks+pair.R]
}

// Effects returns the a that fit a table.
func (f AdditiveFit) Effects(table []float64) []float64 {
	return f.solve(make([]float64, f.pairs.Blocks()), f.pairs.Totals(floats.MulTo(make([]float64, len(table)), f.weight, table)))
}

// solve sets a to the inverse times totals, and returns it.
func (f AdditiveFit) solve(a, totals []float64) []float64 {
	for r := range a {
		a[r] = floats.Dot(f.inverse.RawRowView(r), totals)
	}
	return a
}

// Leverage returns the share of a pair's fitted value that comes from the pair itself, and the variance of that value.
func (f AdditiveFit) Leverage(c int) (leverage, variance float64) {
	variance = f.variance(f.pairs.At(c))
	return f.weight[c] * variance, variance
}

// Reweigh gives one pair another weight, by the formula of Sherman and Morrison. The effects must stay identified.
func (f AdditiveFit) Reweigh(c int, weight float64) {
	pair, added := f.pairs.At(c), weight-f.weight[c]
	column := floats.AddTo(make([]float64, f.pairs.Blocks()), f.inverse.RawRowView(pair.R), f.inverse.RawRowView(pair.S))
	factor := -added / (1 + added*f.variance(pair))
	for r, value := range column {
		floats.AddScaled(f.inverse.RawRowView(r), factor*value, column)
	}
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
		value := objective(r)
		for range 50 {
			for c, w := range weight {
				h := math.Sqrt(r[c]*r[c] + mu*mu)
				gradient[c], curvature[c] = w*r[c]/(mu+h), w*mu/(h*(mu+h))
			}
			step, ok := AdditiveEffects(table, curvature, gradient)
			if !ok {
				return r
			}
			// The allowance for rounding lets the steps go on where the objective is nearly flat.
			for bound := value * (1 + 1e-13); floats.Norm(step, math.Inf(1)) > 1e-2*mu; floats.Scale(0.5, step) {
				value = objective(table.Residuals(trial, r, step))
				if value <= bound {
					break
				}
			}
			table.Residuals(r, r, step)
			if floats.Norm(step, math.Inf(1)) <= 1e-2*mu {
				break
			}
		}
	}
	return r
}
