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

// principalAxes keeps those combinations of each block's axes that bear on the levels of its pairs, in a model without terms. The
// axes must be orthonormal, and each must span its block.
//
// An axis with the mean u over a pair of weight W adds about W u^2 to the variance of the pair's level, as a share of that. The
// principal components of u sqrt(W) over a block's pairs fall off fast, since in a sparse network every pair weighs the nodes
// nearly alike. The variance also depends on what the information makes of the first component, so a few of its Krylov vectors
// join the sums of products. Leaving out a component of those changes a variance by about its eigenvalue.
func principalAxes(ctx context.Context, at *likelihood.Point, all []axis, first []int) (axes []axis, firstAxis []int) {
	const (
		negligible  = 1e-8
		cheapAxes   = 300 // so many are kept in any case
		krylovSteps = 2
	)
	m := at.Model
	if len(all) <= cheapAxes {
		return all, first
	}
	table, blocks := at.NodeTable(ctx, nil), make([]blockAxes, m.Blocks)
	v, product := m.Vector(), m.Vector()
	analysis.Parallel(m.Blocks, func(r int) {
		if b := &blocks[r]; first[r] < first[r+1] {
			b.axes = all[first[r]:first[r+1]]
			b.shares = levelShares(at, table, b.axes)
			components, shares := b.components()
			floats.AddScaled(v[m.FirstEffect[r]:m.FirstEffect[r+1]], math.Sqrt(max(0, shares[0])), components[0].values)
		}
	})
	for range krylovSteps {
		at.MultiplyInformation(v, product)
		for r, b := range blocks {
			b.addProjection(v[m.FirstEffect[r]:m.FirstEffect[r+1]], product[m.FirstEffect[r]:m.FirstEffect[r+1]])
		}
	}
	firstAxis = make([]int, m.Blocks+1)
	for r, b := range blocks {
		components, shares := b.components()
		for k, component := range components {
			if k < cheapAxes/m.Blocks || !(shares[k] < negligible) {
				axes = append(axes, component)
			}
		}
		firstAxis[r+1] = len(axes)
	}
	return axes, firstAxis
}

// blockAxes are those of one block, with the sums of products of the vectors that they should span.
type blockAxes struct {
	axes   []axis
	shares *mat.SymDense
}

// components returns the principal ones and their eigenvalues, from the largest down.
func (b blockAxes) components() (components []axis, shares []float64) {
	var eigen mat.EigenSym
	if b.axes == nil || !eigen.Factorize(b.shares, true) {
		return b.axes, slices.Repeat([]float64{1}, len(b.axes))
	}
	for k, share := range slices.Backward(eigen.RawValues()) {
		combined := axis{b.axes[0].block, b.axes[0].from, make([]float64, len(b.axes[0].values))}
		for a, own := range b.axes {
			floats.AddScaled(combined.values, eigen.RawQ().At(a, k), own.values)
		}
		components, shares = append(components, combined), append(shares, share)
	}
	return components, shares
}

// addProjection takes the block's part of a product with the information. It adds the product's coordinates to the sums, and sets
// v to the change of the effects that has them.
func (b blockAxes) addProjection(v, product []float64) {
	if b.axes == nil {
		return
	}
	coordinates := mat.NewVecDense(len(b.axes), nil)
	clear(v)
	for a, own := range b.axes {
		coordinates.SetVec(a, floats.Dot(own.values, product))
		floats.AddScaled(v, coordinates.AtVec(a), own.values)
	}
	b.shares.SymRankOne(b.shares, 1, coordinates)
}

// levelShares returns the sum of W u u' over the pairs of one block, for its axes.
func levelShares(at *likelihood.Point, table *likelihood.NodeTable, axes []axis) *mat.SymDense {
	m, r, moments := at.Model, axes[0].block, table.NewMoments()
	from, to := m.Pairs.Partners(r)
	totals := mat.NewDense(len(axes), to-from, nil) // W u
	for k := range axes[0].values {
		class := axes[0].from + k
		table.Read(m.Classes.Example[class], moments)
		for a := range axes {
			floats.AddScaled(totals.RawRowView(a), m.Classes.Size[class]*axes[a].values[k], moments.Weight[from:to])
		}
	}
	totals.Apply(func(_, k int, total float64) float64 {
		return total / math.Sqrt(at.PairWeight[m.Pairs.Index(r, from+k)])
	}, totals)
	var shares mat.SymDense
	shares.SymOuterK(1, totals)
	return &shares
}
