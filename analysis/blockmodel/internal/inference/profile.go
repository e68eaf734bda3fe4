package inference

import (
	"context"
	"iter"
	"math"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack/lapack64"
	"gonum.org/v1/gonum/mat"

	"blockfit/analysis"
	"blockfit/analysis/blockmodel/internal/likelihood"
	"blockfit/analysis/blockmodel/internal/pairs"
	"blockfit/analysis/blockmodel/internal/solver"
	"blockfit/analysis/terms"
)

// A profile is the Fisher information with the levels psi of the pairs profiled out. The information on those is diagonal, but
// for opposite pairs under mutual. What remains are the terms and the differences between the effects within a block, here called
// the axes.
type profile struct {
	model     *likelihood.Model
	axes      []axis    // those among the effects; the terms follow them
	firstAxis []int     // the axes of block r are firstAxis[r] to firstAxis[r+1]
	size      int       // the number of axes, with the terms
	matrix    []float64 // the information on the axes or, from newCovariance, their covariance
	axisMean  []float64 // the mean of each of axes over each pair that its block touches; see touched
	termMean  []float64 // the mean of each term over each pair
	unspanned []float64 // see unspannedVariances; nil with other axes
}

// maxAxes bounds the matrix that is inverted for the standard errors. Up to fewAxes, it is not worth making smaller.
const maxAxes, fewAxes = 5000, 300

// axesPerStratum is how many polynomials in the effect stand in for a large stratum's effects. What
// the variance of phi needs of them is a smooth function of the effect, and its error is the square of
// the error in that function.
const axesPerStratum = 12

// An axis is a direction among the effects of one stratum.
type axis struct {
	block  int
	from   int // the stratum's first class
	values []float64
}

// chooseAxes takes those of the strata, unless the terms make them many, or tell apart the nodes of one.
func (p *profile) chooseAxes(ctx context.Context, at *likelihood.Point) (err error) {
	m := at.Model
	p.axes, p.firstAxis = effectAxes(m, at.Theta, at.EffectWeight)
	responses := m.Blocks * (m.TermCount + probeCount(m))
	switch {
	case m.DistinctNodes || !m.NodeEffects || m.EffectCount <= mostExactAxes(m):
	case m.TermCount == 0:
		p.axes, p.firstAxis = principalAxes(ctx, at, p.axes, p.firstAxis)
	case len(p.axes) <= min(max(responses, fewAxes), maxAxes) && !m.Covariates.Dyadic():
	case min(responses, m.EffectCount) > maxAxes:
		return &likelihood.LimitError{Limit: likelihood.AxisLimit, Count: responses, Most: maxAxes}
	default:
		p.axes, p.firstAxis, err = responseAxes(ctx, at)
		if err == nil && probeCount(m) < m.Pairs.Free() {
			p.unspanned = unspannedVariances(ctx, at, p.axes, p.firstAxis)
		}
	}
	return err
}

// effectAxes spans, stratum by stratum, the low polynomials in the effects. Each block loses one
// constant, which its pairs absorb.
func effectAxes(m *likelihood.Model, theta, weight []float64) (axes []axis, firstAxis []int) {
	firstAxis = make([]int, m.Blocks+1)
	if !m.NodeEffects {
		return nil, firstAxis
	}
	if m.EffectCount <= mostExactAxes(m) {
		return classAxes(m, weight)
	}
	for k, node := range m.Strata.Example {
		block, from, to := m.Block[node], m.FirstClass[k], m.FirstClass[k+1]
		polynomials := orthogonalPolynomials(theta[from:to], weight[from:to])
		if from == m.FirstEffect[block] {
			polynomials = polynomials[1:]
		}
		for _, values := range polynomials {
			axes = append(axes, axis{int(block), from, values})
		}
		firstAxis[block+1] = len(axes)
	}
	return axes, firstAxis
}

// mostExactAxes returns up to how many classes each has an axis of its own. Gaps, ties and mutual make what the variance needs a
// less smooth function of the effect, by an amount that falls as the network grows.
func mostExactAxes(m *likelihood.Model) int {
	switch {
	case m.Covariates.Mutual || m.Dyads.HasUnobserved() || m.Covariates.Dyadic():
		return 1200
	case m.Pairs.Directed():
		return 300
	}
	return 0
}

// classAxes has an axis for each class but the heaviest of each block.
func classAxes(m *likelihood.Model, weight []float64) (axes []axis, firstAxis []int) {
	firstAxis = make([]int, m.Blocks+1)
	for r := range m.Blocks {
		from, to := m.FirstEffect[r], m.FirstEffect[r+1]
		heaviest := from + floats.MaxIdx(weight[from:to])
		for k := from; k < to; k++ {
			if k != heaviest {
				axes = append(axes, axis{r, k, []float64{1 / math.Sqrt(weight[k])}})
			}
		}
		firstAxis[r+1] = len(axes)
	}
	return axes, firstAxis
}

// orthogonalPolynomials returns the values at x of the first polynomials that are orthonormal under
// the weights, by the Arnoldi process.
func orthogonalPolynomials(x, weight []float64) [][]float64 {
	b := newBasis(weight)
	for k := range axesPerStratum - 1 {
		if !b.extend(floats.MulTo(make([]float64, len(x)), x, b.functions[k])) {
			break
		}
	}
	return b.functions
}

// newProfile builds the profile at a point.
func newProfile(ctx context.Context, at *likelihood.Point) (*profile, error) {
	m := at.Model
	p := &profile{model: m}
	if err := p.chooseAxes(ctx, at); err != nil {
		return nil, err
	}
	axes, firstAxis := p.axes, p.firstAxis
	p.size = len(axes) + m.TermCount
	p.matrix = make([]float64, p.size*p.size)
	p.axisMean, p.termMean = make([]float64, len(axes)*m.Blocks), make([]float64, m.Pairs.Len()*m.TermCount)
	v, product := m.Vector(), m.Vector()
	for r := range m.Blocks {
		for a := firstAxis[r]; a < firstAxis[r+1] && ctx.Err() == nil; a++ {
			copy(v[axes[a].from:], axes[a].values)
			at.MultiplyInformation(v, product)
			clear(m.Effects(v))
			for b, other := range axes {
				p.row(a)[b] = floats.Dot(other.values, product[other.from:][:len(other.values)])
			}
			for t, value := range m.Terms(product) {
				p.row(a)[len(axes)+t], p.row(len(axes) + t)[a] = value, value
			}
			floats.Div(m.Phi(product), at.PairWeight)
			at.Couple(m.Phi(product))
			for s, c := range p.touched(r) {
				p.axisMean[a*m.Blocks+s] = m.Phi(product)[c]
			}
		}
	}
	for t := range m.TermCount {
		copy(p.row(len(axes) + t)[len(axes):], at.GramRow(t))
	}
	for c, weight := range at.PairWeight {
		floats.ScaleTo(p.termMean[c*m.TermCount:(c+1)*m.TermCount], 1/weight, at.Cross(c))
	}
	if m.Covariates.Mutual {
		p.coupleTermMeans(at)
	}
	var means, opposite []terms.Entry
	for c, weight := range at.PairWeight {
		means = p.pairMeans(means[:0], c)
		p.subtractProducts(weight, means, means)
		if m.Covariates.Mutual && at.PairCovariance[c] != 0 {
			opposite = p.pairMeans(opposite[:0], m.Pairs.Opposite(c))
			p.subtractProducts(at.PairCovariance[c], means, opposite)
		}
	}
	return p, ctx.Err()
}

func (p *profile) subtractProducts(weight float64, rows, columns []terms.Entry) {
	for _, e := range rows {
		row := p.row(e.Column)
		for _, f := range columns {
			row[f.Column] -= weight * e.Value * f.Value
		}
	}
}

func (p *profile) coupleTermMeans(at *likelihood.Point) {
	m := p.model
	means := make([]float64, m.Pairs.Len())
	for t := range m.TermCount {
		p.meansOf(p.termAxis(t), means)
		at.Couple(means)
		for c, mean := range means {
			p.termMean[c*m.TermCount+t] = mean
		}
	}
}

// touched yields the pairs whose levels move with the effects of block r, each with its other block. They are the pairs of r
// and, under mutual, those of its twin.
func (p *profile) touched(r int) iter.Seq2[int, int] {
	table, twin := &p.model.Pairs, p.model.Pairs.Twin(r)
	return func(yield func(s, c int) bool) {
		from, to := table.Partners(r)
		for s := range table.Blocks() {
			own := r
			if s < from || s >= to {
				own = twin
				if !p.model.Covariates.Mutual || twin == pairs.None || s == r {
					continue
				}
			}
			if !yield(s, table.Index(own, s)) {
				return
			}
		}
	}
}

func (p *profile) row(a int) []float64 { return p.matrix[a*p.size : (a+1)*p.size] }
func (p *profile) termAxis(t int) int  { return p.size - p.model.TermCount + t }

// pairMeans appends the mean over a pair of each axis that touches it.
func (p *profile) pairMeans(means []terms.Entry, c int) []terms.Entry {
	add := func(own, other int) {
		for a := p.firstAxis[own]; a < p.firstAxis[own+1]; a++ {
			means = append(means, terms.Entry{Column: a, Value: p.axisMean[a*p.model.Blocks+other]})
		}
	}
	pair := p.model.Pairs.At(c)
	add(pair.R, pair.S)
	if pair.S != pair.R {
		add(pair.S, pair.R)
	}
	if other := p.model.Pairs.Opposite(c); p.model.Covariates.Mutual && other != pairs.None && other != c {
		add(p.model.Pairs.At(other).R, pair.R)
		add(p.model.Pairs.At(other).S, pair.S)
	}
	for t := range p.model.TermCount {
		means = append(means, terms.Entry{Column: p.termAxis(t), Value: p.termMean[c*p.model.TermCount+t]})
	}
	return means
}

// factorLeading replaces the upper triangle of the first n axes by its Cholesky factor.
func (p *profile) factorLeading(n int) (blas64.Triangular, error) {
	factor, ok := lapack64.Potrf(blas64.Symmetric{Uplo: blas.Upper, N: n, Stride: p.size, Data: p.matrix})
	if !ok {
		return factor, solver.ErrSingular
	}
	return factor, nil
}

// newCovariance returns the profile with its matrix inverted: the covariance of the axes at dispersion 1.
func newCovariance(ctx context.Context, at *likelihood.Point) (*profile, error) {
	p, err := newProfile(ctx, at)
	if err != nil || p.size == 0 {
		return p, err
	}
	factor, err := p.factorLeading(p.size)
	if err != nil {
		return nil, err
	}
	lapack64.Potri(factor)
	for a := range p.size {
		for b := range a {
			p.row(a)[b] = p.row(b)[a]
		}
	}
	return p, nil
}

// meansOf sets means to the mean of one axis over each pair.
func (p *profile) meansOf(a int, means []float64) {
	m := p.model
	if t := a - len(p.axes); t >= 0 {
		for c := range means {
			means[c] = p.termMean[c*m.TermCount+t]
		}
		return
	}
	clear(means)
	for s, c := range p.touched(p.axes[a].block) {
		means[c] = p.axisMean[a*m.Blocks+s]
	}
}

// varianceFromAxes returns what the errors of the axes add to the variance of each psi_rs - a_r - a_s, where mainEffects gives a.
//
// The estimate of psi_c is an independent error, less the pair's means u_c times the errors of the axes. In the contrast, u_c
// becomes u_rs - A_r - A_s, where A is mainEffects applied to each axis's means.
func (p *profile) varianceFromAxes(mainEffects func(psi []float64) []float64) []float64 {
	m := p.model
	variance := make([]float64, m.Pairs.Len())
	if p.size == 0 {
		return variance
	}
	a, means := mat.NewDense(m.Blocks, p.size, nil), make([]float64, m.Pairs.Len())
	for axis := range p.size {
		p.meansOf(axis, means)
		a.SetCol(axis, mainEffects(means))
	}
	var aSigma, aSigmaA mat.Dense
	aSigma.Mul(a, mat.NewDense(p.size, p.size, p.matrix))
	aSigmaA.Mul(&aSigma, a.T())
	analysis.Parallel(m.Blocks, func(s int) {
		var u []terms.Entry
		for r, to := m.Pairs.Partners(s); r < min(to, s+1); r++ {
			c := m.Pairs.Index(r, s)
			u = p.pairMeans(u[:0], c)
			variance[c] = aSigmaA.At(r, r) + aSigmaA.At(s, s) + 2*aSigmaA.At(r, s)
			variance[c] -= 2 * (terms.Dot(u, aSigma.RawRowView(r)) + terms.Dot(u, aSigma.RawRowView(s)))
			for _, e := range u {
				variance[c] += e.Value * terms.Dot(u, p.row(e.Column))
			}
		}
	})
	if p.unspanned != nil { // main effects take their average share of it
		floats.AddScaled(variance, float64(m.Pairs.Free())/float64(m.Pairs.Len()), p.unspanned)
	}
	return variance
}
