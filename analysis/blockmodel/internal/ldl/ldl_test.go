package ldl

import (
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"blockfit/analysis"
)

func TestUpdatedFactorsSolveAQuasiDefiniteSystem(t *testing.T) {
	const size, positive = 40, 25
	random, whole := analysis.Random(1, 0), mat.NewSymDense(size, nil)
	sparseVector := func() []float64 {
		v := make([]float64, size)
		for range 6 {
			v[random.IntN(size)] = random.NormFloat64()
		}
		return v
	}
	var m Matrix
	m.Reset(size)
	for i := range size {
		row := sparseVector()
		row[i] = float64(20 - 40*analysis.OneIf(i >= positive))
		for j := i; j < size; j++ {
			m.Add(j, i, row[j])
			whole.SetSym(i, j, row[j])
		}
	}
	if !m.Factor(positive) {
		t.Fatal("the pivots have the wrong signs")
	}
	for _, alpha := range []float64{0, 1, -0.5, 0.3} {
		z, b := sparseVector(), sparseVector()
		whole.SymRankOne(whole, alpha, mat.NewVecDense(size, z))
		ok, x := m.Update(alpha, z), slices.Clone(b)
		m.Solve(x)
		var product mat.VecDense
		product.MulVec(whole, mat.NewVecDense(size, x))
		if !ok || !floats.EqualApprox(product.RawVector().Data, b, 1e-12) {
			t.Errorf("after adding %v z z', the solution is wrong", alpha)
		}
	}
	if m.Update(-100, slices.Repeat([]float64{1}, size)) {
		t.Error("a pivot changed its sign unnoticed")
	}
}
