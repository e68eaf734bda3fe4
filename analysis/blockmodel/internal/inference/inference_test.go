package inference

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/combin"

	"blockfit/analysis"
	"blockfit/analysis/blockmodel/internal/likelihood"
	"blockfit/analysis/blockmodel/internal/pairs"
	"blockfit/analysis/network"
	"blockfit/analysis/table"
	"blockfit/analysis/terms"
)

func TestCommonDivisor(t *testing.T) {
	for want, weights := range map[float64][]float64{
		1: {6, 10, 15}, 20: {100, 40, 60}, 1.0 / 7: {3.0 / 7, 2, 5000.0 / 7}, 1e-12: {4e-12, 7e-12}, 0: {1, math.Pi, math.Sqrt2},
	} {
		if got := CommonDivisor(weights); math.Abs(got-want) > 1e-12*want {
			t.Errorf("%v have the divisor %v, want %v", weights, got, want)
		}
	}
}

// Some best fit passes through as many pairs as there are blocks, so trying every such set finds the least sum.
func TestLeastAbsoluteDeviationsAreLeast(t *testing.T) {
	const blocks = 5
	all := pairs.NewSymmetric(blocks)
	for seed := range uint64(20) {
		random := analysis.Random(seed, 0)
		y, weight := make([]float64, all.Len()), make([]float64, all.Len())
		for c, pair := range all.All() {
			y[c] = 3 * random.NormFloat64()
			if !pair.Within() {
				weight[c] = 1 + 9*float64(seed%2)*random.Float64() // equal weights give ties
			}
		}
		sum := func(residuals []float64) float64 {
			return floats.Norm(floats.MulTo(make([]float64, len(y)), residuals, weight), 1)
		}
		least := math.Inf(1)
		for _, through := range combin.Combinations(all.Len(), blocks) {
			x, values := mat.NewDense(blocks, blocks, nil), mat.NewVecDense(blocks, nil)
			for k, c := range through {
				x.RawRowView(k)[all.At(c).R]++
				x.RawRowView(k)[all.At(c).S]++
				values.SetVec(k, y[c])
			}
			var a mat.VecDense
			if a.SolveVec(x, values) == nil {
				least = min(least, sum(all.Residuals(make([]float64, len(y)), y, a.RawVector().Data)))
			}
		}
		got := leastAbsoluteDeviations(&all, y, weight)
		if math.Abs(sum(got)-least) > 1e-4*least {
			t.Errorf("seed %d: the sum is %v, want %v", seed, sum(got), least)
		}

		reversed := func(values []float64) (out []float64) {
			for _, pair := range all.All() {
				out = append(out, values[all.Index(blocks-1-pair.R, blocks-1-pair.S)])
			}
			return out
		}
		again := leastAbsoluteDeviations(&all, reversed(y), reversed(weight))
		if !floats.EqualApprox(reversed(again), got, 1e-6) {
			t.Errorf("seed %d: the fit depends on the order of the blocks", seed)
		}
	}
}

func TestFactorsHaveTheRowsSumsOfProducts(t *testing.T) {
	for _, rows := range []int{2, 300} {
		random, sums := analysis.Random(1, 0), newSumsOfProducts(4)
		got, want := mat.NewDense(4, 4, nil), mat.NewDense(4, 4, nil)
		add := func(to *mat.Dense, row []float64) {
			to.RankOne(to, 1, mat.NewVecDense(4, row), mat.NewVecDense(4, row))
		}
		for range rows {
			row := []float64{random.NormFloat64(), 0, 100 * random.NormFloat64(), random.Float64()}
			sums.add(row)
			add(want, row)
		}
		sums.eachFactor(func(row []float64) { add(got, row) })
		if !mat.EqualApprox(got, want, 1e-9) {
			t.Errorf("got %v, want %v", mat.Formatted(got), mat.Formatted(want))
		}
	}
}

// The residual sums skip the dyads without an edge. Here they are taken dyad by dyad.
func TestResidualSumsMatchTheirDefinitions(t *testing.T) {
	const nodes = 40
	random, block := analysis.Random(1, 0), make([]int32, nodes)
	var edges network.EdgeList
	for i := range int32(nodes) {
		block[i] = i % 3
		for j := range i {
			if count := random.IntN(6) - 2; count > 0 {
				edges.AddWeighted(i, j, float64(count))
			}
		}
	}
	net, _ := network.FromEdges(network.NumberedIDs(nodes), edges, false)
	net = net.WithAttributes(network.NewAttribute("a", nodes, func(i int) table.Value { return table.Integer(i % 4) }))
	both, _ := terms.ParseAll([]string{"nodefactor(a)", "absdiff(a)"})
	covariates, _ := terms.New(net, both, nil, terms.Design{})
	m, err := likelihood.NewModel(t.Context(), likelihood.Spec{
		Family: likelihood.Poisson, Unit: 1, Network: net, Dyads: net.Dyads(), Block: block, Blocks: 3, Covariates: covariates,
	})
	if err != nil {
		t.Fatal(err)
	}
	theta := m.Vector()
	for k := range theta {
		theta[k] = random.Float64() - 0.5
	}
	eachDyad := func(visit func(i, j int32, c int, y, mu float64)) {
		for i := range int32(nodes) {
			for j := range i {
				c := m.PairOf(i, j)
				eta := theta[block[i]] + theta[block[j]] + m.Phi(theta)[c] + covariates.Predictor(i, j, m.Terms(theta))
				visit(i, j, c, net.Weight(i, j), math.Exp(eta))
			}
		}
	}
	pearson, expected, totals, squares := 0.0, make([]float64, nodes), make([]float64, 6), make([]float64, 6)
	eachDyad(func(i, j int32, _ int, y, mu float64) {
		pearson += (y - mu) * (y - mu) / mu
		expected[i] += mu
		expected[j] += mu
	})
	activity := floats.DivTo(slices.Clone(expected), m.Strength, expected)
	eachDyad(func(i, j int32, c int, _, mu float64) { totals[c] += mu * activity[i] * activity[j] })
	eachDyad(func(i, j int32, c int, y, mu float64) {
		squares[c] += math.Pow(y-mu*activity[i]*activity[j]*m.Phi(m.Observed)[c]/totals[c], 2)
	})
	got := newResiduals(t.Context(), m.At(t.Context(), theta))
	if math.Abs(got.pearson/pearson-1) > 1e-10 || !floats.EqualApprox(got.squares, squares, 1e-9) {
		t.Errorf("got %+v, want %v and %v", got, pearson, squares)
	}
}

func TestABatchHasTheContrastsOfEachChange(t *testing.T) {
	for _, table := range []pairs.Table{pairs.NewSymmetric(5), pairs.NewRectangular([]int{0, 1, 2}, []int{1, 2, 3, 4}, true)} {
		random := analysis.Random(1, 0)
		draw := func(count int) (values []float64) {
			for range count {
				values = append(values, random.Float64())
			}
			return values
		}
		fit, _ := NewAdditiveFit(&table, draw(table.Len()))
		slopes, touched := [][]float64{draw(table.Len())}, table.AppendPairsOf(nil, []int{1, 4})
		d, psi := Change{touched, draw(len(touched)), []float64{2}}, floats.ScaleTo(draw(table.Len()), 2, slopes[0])
		for k, c := range touched {
			psi[c] += d.Levels[k]
		}
		for batch, a := range map[*Batch][]float64{
			newPhiBatch(&table, slopes): table.MainEffects(psi), fit.NewBatch(slopes): fit.Effects(psi),
		} {
			batch.Add(Change{Terms: []float64{0}})
			batch.Add(d)
			for c, want := range table.Residuals(slices.Clone(psi), psi, a) {
				if got := batch.Contrast(new([BatchSize]float64), c, 1); !floats.EqualApprox(got, []float64{0, want}, 1e-12) {
					t.Errorf("pair %d changes by %v, want 0 and %v", c, got, want)
				}
			}
		}
	}
}

// With distinct nodes, each has an axis of its own, and the variances are exact.
func TestPrincipalAxesKeepTheVariances(t *testing.T) {
	const nodes, blocks = 480, 40
	random, block := analysis.Random(1, 0), make([]int32, nodes)
	var edges network.EdgeList
	for i := range int32(nodes) {
		block[i] = i % blocks
		for j := range i {
			if random.IntN(nodes*nodes) < int(i*j) {
				edges.Add(i, j)
			}
		}
	}
	net, _ := network.FromEdges(network.NumberedIDs(nodes), edges, false)
	covariates, _ := terms.New(net, nil, nil, terms.Design{})
	variances := func(distinct bool) ([]float64, int) {
		m, err := likelihood.NewModel(t.Context(), likelihood.Spec{
			Family: likelihood.Bernoulli, NodeEffects: true, DistinctNodes: distinct, Unit: 1,
			Network: net, Dyads: net.Dyads(), Block: block, Blocks: blocks, Covariates: covariates,
		})
		if err != nil {
			t.Fatal(err)
		}
		theta := m.Vector()
		for i, class := range m.Classes.Of {
			theta[class] = m.Strength[i]/80 - 4
		}
		for r := range blocks {
			m.Phi(theta)[m.Pairs.Index(r, r)], m.Phi(theta)[m.Pairs.Index(r, (r+1)%blocks)] = 4, 2
		}
		at := m.At(t.Context(), theta)
		covariance, err := newCovariance(t.Context(), at)
		if err != nil {
			t.Fatal(err)
		}
		v := modelErrors(at, FixedDispersion(m, 1)).interactionVariances(&m.Pairs)
		return floats.AddTo(v, v, covariance.varianceFromAxes(m.Pairs.MainEffects)), covariance.size
	}
	got, axes := variances(false)
	want, all := variances(true)
	if worst := floats.Distance(floats.DivTo(got, got, want), slices.Repeat([]float64{1}, len(got)), math.Inf(1)); worst > 1e-7 {
		t.Errorf("the variances are off by up to %v of themselves", worst)
	}
	if 3*axes > 2*all {
		t.Errorf("%d of %d axes are kept", axes, all)
	}
}
