package inference

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack/lapack64"
	"gonum.org/v1/gonum/mat"

	"blockfit/analysis"
	"blockfit/analysis/blockmodel/internal/likelihood"
	"blockfit/analysis/blockmodel/internal/solver"
	"blockfit/analysis/network"
	"blockfit/analysis/terms"
)

// influence says how much the dyads at each node pull on the estimates, to first order. The residual e = Y - mu of a dyad (i, j)
// in the pair c moves the pair's level by e / W_c, and the terms by
//
//	e (Sigma x_ij + f(i) + f(j) - g_c).
//
// That is the dyad's score times the inverse information: Sigma is the covariance of the terms, f(i) their covariance with the
// effect of i, and -g_c their covariance with psi_c. Each psi then follows the terms along its regression on them.
type influence struct {
	at         *likelihood.Point
	neighbours network.Adjacency
	table      *likelihood.NodeTable

	sigma [][]float64
	f     [][]float64 // by term, then class; nil under block effects
	g     [][]float64 // by term, then pair
	slope [][]float64 // of each psi on each term; by term, then pair
}

func newInfluence(ctx context.Context, at *likelihood.Point, covariance *profile) (*influence, error) {
	m := at.Model
	in := &influence{at: at, neighbours: m.Network.Neighbours()}
	var u []terms.Entry
	for t := range m.TermCount {
		row := covariance.row(covariance.termAxis(t))
		in.sigma = append(in.sigma, row[len(covariance.axes):])
		g := make([]float64, m.Pairs.Len())
		for c := range g {
			u = covariance.pairMeans(u[:0], c)
			g[c] = terms.Dot(u, row)
		}
		in.g = append(in.g, g)
		if m.NodeEffects {
			f := make([]float64, m.EffectCount)
			for a, axis := range covariance.axes {
				floats.AddScaled(f[axis.from:][:len(axis.values)], row[a], axis.values)
			}
			in.f = append(in.f, f)
		}
	}
	if err := in.regressLevels(); err != nil {
		return nil, err
	}
	in.table = at.NodeTable(ctx, in.f)
	return in, ctx.Err()
}

// regressLevels sets the slopes, -Sigma^-1 g.
func (in *influence) regressLevels() error {
	count := len(in.sigma)
	if count == 0 {
		return nil
	}
	factor, ok := lapack64.Potrf(blas64.Symmetric{Uplo: blas.Upper, N: count, Stride: count, Data: slices.Concat(in.sigma...)})
	if !ok {
		return solver.ErrSingular
	}
	slope := mat.NewDense(count, len(in.g[0]), slices.Concat(in.g...))
	lapack64.Potrs(factor, slope.RawMatrix())
	slope.Scale(-1, slope)
	for t := range count {
		in.slope = append(in.slope, slope.RawRowView(t))
	}
	return nil
}

// onTerm returns how far a unit of residual on the dyad of i and j, whose covariates are x, moves a term.
func (in *influence) onTerm(t int, i, j int32, x []terms.Entry) float64 {
	m := in.at.Model
	move := terms.Dot(x, in.sigma[t]) - in.g[t][m.PairOf(i, j)]
	if in.f != nil {
		move += in.f[t][m.Classes.Of[i]] + in.f[t][m.Classes.Of[j]]
	}
	return move
}

// A nodeReader holds the influence of one node at a time.
type nodeReader struct {
	residual []float64 // the node's total of Y - mu with each block
	weight   []float64 // its total of w with each block
	terms    []float64 // how far its dyads move the terms

	in       *influence
	kind     int32 // of the moments
	moments  likelihood.NodeMoments
	row      *terms.Row
	y, score []float64
}

func (in *influence) newReader() *nodeReader {
	m := in.at.Model
	r := &nodeReader{in: in, kind: -1, moments: in.table.NewMoments(), row: m.Covariates.NewRow()}
	r.residual, r.weight = make([]float64, m.Blocks), r.moments.Weight
	r.terms, r.score = make([]float64, m.TermCount), make([]float64, m.TermCount)
	return r
}

// read is fastest when nodes of one kind follow each other.
func (r *nodeReader) read(i int32) {
	in, m := r.in, r.in.at.Model
	if kind := in.table.Kind(i); kind != r.kind {
		in.table.Read(i, r.moments)
		r.kind = kind
	}
	others := in.neighbours.Row(int(i))
	r.y = analysis.Resized(r.y, len(others))
	floats.ScaleTo(r.residual, -1, r.moments.Mean)
	for k, j := range others {
		r.y[k] = in.neighbours.Weight(in.neighbours.Offsets[i] + k)
		r.residual[m.Block[j]] += r.y[k]
	}
	if m.TermCount == 0 {
		return
	}
	r.row.Load(i, others)
	r.row.AddTotals(floats.ScaleTo(r.score, -1, r.moments.Terms), r.y)
	if m.Covariates.Mutual {
		for _, j := range others {
			r.score[m.TermCount-1] += m.Returned(i, j)
		}
	}
	for t := range r.terms {
		r.terms[t] = floats.Dot(in.sigma[t], r.score)
		for s, to := m.Pairs.Partners(int(m.Block[i])); s < to; s++ {
			r.terms[t] -= r.residual[s] * in.g[t][m.Pairs.Index(int(m.Block[i]), s)]
		}
	}
	for t, f := range in.f {
		r.terms[t] += f[m.Classes.Of[i]]*floats.Sum(r.residual) - r.moments.Partner[t]
		for k, j := range others {
			r.terms[t] += r.y[k] * f[m.Classes.Of[j]]
		}
	}
}

// levels sets psi to the whole change of each pair's level, with what follows from the change of the terms.
func (in *influence) levels(psi, levels, terms []float64) {
	copy(psi, levels)
	for t, slope := range in.slope {
		floats.AddScaled(psi, terms[t], slope)
	}
}
