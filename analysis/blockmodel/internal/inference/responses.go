package inference

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"blockfit/analysis"
	"blockfit/analysis/blockmodel/internal/likelihood"
)

// termResidual returns the direction in which term t rises by 1, and the effects and phi make up for that as well as they can.
func termResidual(ctx context.Context, at *likelihood.Point, t int) ([]float64, error) {
	m := at.Model
	term, change := m.Vector(), m.Vector()
	m.Terms(term)[t] = 1
	at.MultiplyInformation(term, change)
	fitted, err := at.Solve(ctx, change)
	if err != nil {
		return nil, err
	}
	return floats.SubTo(term, term, fitted), nil
}

// probeCount is how many random contrasts of phi responseAxes tries. If no more phi are free, they span them all.
func probeCount(m *likelihood.Model) int { return min(axesPerStratum, m.Pairs.Free()) }

// responseAxes are for terms that make many strata. The variance of an estimate needs only the direction in which the effects
// vary with it. The axes span, block by block, those of the terms, whose variances are therefore exact, and those of a few random
// contrasts of phi. In one block all such directions are smooth functions of the effect and the covariates, so a few nearly span
// the rest (Halko, Martinsson and Tropp, SIAM Review 53, 2011).
func responseAxes(ctx context.Context, at *likelihood.Point) (axes []axis, firstAxis []int, err error) {
	m, random := at.Model, analysis.Random(0, 0)
	responses := make([][]float64, m.TermCount+probeCount(m))
	for k := range responses {
		if k < m.TermCount {
			responses[k], err = termResidual(ctx, at, k)
		} else {
			contrast := m.Vector()
			for c, weight := range at.PairWeight {
				m.Phi(contrast)[c] = random.NormFloat64() * math.Sqrt(weight)
			}
			responses[k], err = at.Solve(ctx, contrast)
		}
		if err != nil {
			return nil, nil, err
		}
	}
	firstAxis = make([]int, m.Blocks+1)
	for r := range m.Blocks {
		from, to := m.FirstEffect[r], m.FirstEffect[r+1]
		basis := newBasis(at.EffectWeight[from:to])
		for _, response := range responses {
			basis.extend(slices.Clone(response[from:to]))
		}
		for _, values := range basis.functions[1:] {
			axes = append(axes, axis{r, from, values})
		}
		firstAxis[r+1] = len(axes)
	}
	return axes, firstAxis, nil
}

// unspannedVariances returns what the effects add to the variance of each pair's level beyond what the response axes hold. A
// level moves with the effect of node i by w_is / W_rs, where w_is is the node's weight with the pair's other block. What the
// axes miss of that is rough, such as the blocks of a node's ties, so the effects' errors are as good as independent for it.
func unspannedVariances(ctx context.Context, at *likelihood.Point, axes []axis, firstAxis []int) []float64 {
	m, table := at.Model, at.NodeTable(ctx, nil)
	variance, moments := make([]float64, m.Pairs.Len()), table.NewMoments()
	for r := range m.Blocks {
		from, to := m.FirstEffect[r], m.FirstEffect[r+1]
		functions := newBasis(at.EffectWeight[from:to]).functions
		for _, axis := range axes[firstAxis[r]:firstAxis[r+1]] {
			functions = append(functions, axis.values)
		}
		squares, coordinates := make([]float64, m.Blocks), mat.NewDense(len(functions), m.Blocks, nil)
		for k := from; k < to; k++ {
			table.Read(m.Classes.Example[k], moments)
			floats.Scale(m.Classes.Size[k], moments.Weight)
			for s, weight := range moments.Weight {
				squares[s] += weight * weight / at.EffectWeight[k]
			}
			for a, values := range functions {
				floats.AddScaled(coordinates.RawRowView(a), values[k-from], moments.Weight)
			}
		}
		for s, end := m.Pairs.Partners(r); s < end; s++ {
			c, spanned := m.Pairs.Index(r, s), coordinates.ColView(s)
			variance[c] += max(0, squares[s]-mat.Dot(spanned, spanned)) / (at.PairWeight[c] * at.PairWeight[c])
		}
	}
	return variance
}

// A basis is functions that are orthonormal under some weights. The first is constant.
type basis struct {
	weight    []float64
	functions [][]float64
}

func newBasis(weight []float64) *basis {
	return &basis{weight, [][]float64{slices.Repeat([]float64{1 / math.Sqrt(floats.Sum(weight))}, len(weight))}}
}

func (b *basis) inner(f, g []float64) (sum float64) {
	for k, w := range b.weight {
		sum += w * f[k] * g[k]
	}
	return sum
}

// extend adds what is new in a function, in its storage, and reports whether anything is.
func (b *basis) extend(f []float64) bool {
	whole := math.Sqrt(b.inner(f, f))
	for range 2 { // a second round removes what rounding left
		for _, earlier := range b.functions {
			floats.AddScaled(f, -b.inner(f, earlier), earlier)
		}
	}
	length := math.Sqrt(b.inner(f, f))
	if !(length > 1e-9*whole) || len(b.functions) == len(f) {
		return false
	}
	floats.Scale(1/length, f)
	b.functions = append(b.functions, f)
	return true
}
