package inference

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"blockfit/analysis/blockmodel/internal/likelihood"
)

// An Alias is a term that the effects, the blocks and some earlier terms determine.
type Alias struct {
	Term   string
	Others []string
}

// FindAlias returns the first aliased term, or nil.
func FindAlias(ctx context.Context, m *likelihood.Model) (*Alias, error) {
	origin := m.At(ctx, m.Vector())
	residual, err := termResiduals(ctx, origin)
	if err != nil {
		return nil, err
	}
	// Gauss-Jordan sweeps: at its turn, a term's diagonal is its sum of squares left over, and its row
	// holds its coefficients on the earlier terms.
	const leftOver = 1e-10
	for t, row := range residual {
		if squares := origin.GramRow(t)[t]; row[t] <= leftOver*squares {
			var others []string
			for u := range t {
				if math.Abs(residual[u][t])*math.Sqrt(origin.GramRow(u)[u]) > 1e-4*math.Sqrt(squares) {
					others = append(others, m.Covariates.Columns[u].Name)
				}
			}
			return &Alias{m.Covariates.Columns[t].Name, others}, nil
		}
		floats.Scale(1/row[t], row)
		for u, other := range residual {
			if u != t {
				floats.AddScaled(other, -other[t], row)
			}
		}
	}
	return nil, nil
}

// termResiduals returns the terms' sums of products, once the pairs and the effects are regressed out. Their errors are the
// squares of those in the regressions.
func termResiduals(ctx context.Context, at *likelihood.Point) ([][]float64, error) {
	m := at.Model
	directions, residual, product := make([][]float64, m.TermCount), make([][]float64, m.TermCount), m.Vector()
	for t := range residual {
		var err error
		directions[t], err = termResidual(ctx, at, t)
		if err != nil {
			return nil, err
		}
		at.MultiplyInformation(directions[t], product)
		residual[t] = make([]float64, m.TermCount)
		for u, other := range directions[:t+1] {
			residual[t][u] = floats.Dot(other, product)
			residual[u][t] = residual[t][u]
		}
	}
	return residual, nil
}
