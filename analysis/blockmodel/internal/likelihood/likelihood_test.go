package likelihood

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"blockfit/analysis"
	"blockfit/analysis/network"
	"blockfit/analysis/table"
	"blockfit/analysis/terms"
)

// randomModel has three blocks of 80 nodes with uneven degrees, and parameters for it.
func randomModel(t *testing.T, family Family, nodeEffects bool, texts ...string) (*Model, []float64) {
	const nodes = 240
	random, block := analysis.Random(1, 0), make([]int32, nodes)
	var edges network.EdgeList
	for i := range int32(nodes) {
		block[i] = i % 3
		for j := range i {
			if random.IntN(nodes*nodes) < int(i*j) {
				edges.Add(i, j)
			}
		}
	}
	net, err := network.FromEdges(network.NumberedIDs(nodes), edges, false)
	if err != nil {
		t.Fatal(err)
	}
	net = net.WithAttributes(
		network.NewAttribute("age", nodes, func(i int) table.Value { return table.Integer(i % 7) }),
		network.NewAttribute("sex", nodes, func(i int) table.Value { return table.Integer(i % 2) }),
		network.NewAttribute("town", nodes, func(i int) table.Value { return table.Integer(i % 11) }),
		network.NewAttribute("height", nodes, func(i int) table.Value { return table.Integer(i * i % 1009) }))
	var ties network.EdgeList
	for i := range int32(nodes - 100) {
		ties.AddWeighted(i, i+1+i%50, float64(1+i%3))
	}
	kin, _ := network.FromEdges(net.IDs(), ties, false)
	all, _ := terms.ParseAll(texts)
	covariates, err := terms.New(net, all, map[string]*network.Network{"kin": kin}, terms.Design{NodeEffects: nodeEffects})
	if err != nil {
		t.Fatal(err)
	}
	m, err := NewModel(t.Context(), Spec{
		Family: family, NodeEffects: nodeEffects, Unit: 1,
		Network: net, Dyads: net.Dyads(), Block: block, Blocks: 3, Covariates: covariates,
	})
	if err != nil {
		t.Fatal(err)
	}
	theta := m.Vector()
	for k := range theta {
		theta[k] = random.Float64() - 1
	}
	return m, theta
}

// checkSums compares a point with sums taken dyad by dyad. It multiplies the information by theta itself.
func checkSums(t *testing.T, p *Point) {
	m, row := p.Model, p.Model.Covariates.NewRow()
	logPartition, expected, product, size := 0.0, m.Vector(), m.Vector(), m.Vector()
	for i := range int32(m.Network.NodeCount()) {
		for j := range i {
			row.Load(i, []int32{j})
			x := []terms.Entry{
				{Column: int(m.Classes.Of[i]), Value: 1}, {Column: int(m.Classes.Of[j]), Value: 1},
				{Column: m.EffectCount + m.TermCount + m.PairOf(i, j), Value: 1},
			}
			for _, e := range row.Entries(0) {
				x = append(x, terms.Entry{Column: m.EffectCount + e.Column, Value: e.Value})
			}
			eta := terms.Dot(x, p.Theta)
			b, mean, variance := m.Family.Cumulants(math.Exp(eta))
			logPartition += b
			for _, e := range x {
				expected[e.Column] += mean * e.Value
				product[e.Column] += variance * eta * e.Value
				size[e.Column] += math.Abs(variance * eta * e.Value)
			}
		}
	}
	got := m.Vector()
	p.MultiplyInformation(p.Theta, got)
	floats.AddScaled(got, 2, size) // so that the error is relative to the terms of a sum that cancels
	floats.AddScaled(product, 2, size)
	if math.Abs(p.LogPartition/logPartition-1) > 1e-9 || !floats.EqualApprox(p.Expected, expected, 1e-9) ||
		!floats.EqualApprox(got, product, 1e-9) {
		t.Errorf("%s with %d effects and %d terms differs from the sums over dyads", m.Family, m.EffectCount, m.TermCount)
	}
}

func TestSumsOverProxies(t *testing.T) {
	for _, family := range []Family{Bernoulli, Poisson} {
		m, theta := randomModel(t, family, true)
		p := m.At(t.Context(), theta)
		if proxies := len(p.sums.(*nodeSums).proxies.odds); proxies > m.EffectCount/2 {
			t.Fatalf("%d proxies stand for %d classes, so interpolation is hardly in use", proxies, m.EffectCount)
		}
		m.At(t.Context(), m.Vector()) // another point must not disturb the first
		checkSums(t, p)

		m, theta = randomModel(t, family, true, "absdiff(age)", "nodematch(sex)")
		checkSums(t, m.At(t.Context(), theta))
	}
}

// As the odds rise, the dyads pass from short series to long ones and then to the direct sums.
func TestSumsBySeries(t *testing.T) {
	m, theta := randomModel(t, Bernoulli, true)
	floats.Scale(4, m.Effects(theta))
	floats.AddConst(-14, m.Effects(theta))
	p := m.NewPoint()
	for range 10 {
		floats.AddConst(1.7, m.Effects(theta))
		p.MoveTo(t.Context(), theta)
		checkSums(t, p)
	}
}

// The slopes and the effects go from where all pairs are in series, through tiers and windows, to where all are near.
func TestSumsBySweep(t *testing.T) {
	for _, family := range []Family{Bernoulli, Poisson} {
		for _, nodeEffects := range []bool{true, false} {
			m, theta := randomModel(t, family, nodeEffects,
				"absdiff(height)", "absdiff(age)", "nodemix(sex)", "nodecov(age)", "edgecov(kin)", "nodematch(town)")
			m.sites = m.findSites()
			p := m.NewPoint()
			if sums, ok := p.sums.(*nodeSums); ok {
				sums.mostBanded = 0
			}
			floats.Scale(4, m.Effects(theta))
			for _, c := range []struct{ shift, slope float64 }{{-6, 3}, {6, -1}, {1, 0}, {1, -300}, {2, -1}} {
				floats.AddConst(c.shift, m.Effects(theta))
				m.Terms(theta)[0] = c.slope
				p.MoveTo(t.Context(), theta)
				checkSums(t, p)
			}
		}
	}
}

func TestWeightPolynomialsKeepTheirError(t *testing.T) {
	for mostOdds := 1.0; mostOdds > 1e-13; mostOdds *= 0.99 {
		coefficients := Bernoulli.weightPolynomial(mostOdds)
		for k := range 50 {
			x, got := mostOdds*float64(k+1)/50, 0.0
			for _, c := range slices.Backward(coefficients) {
				got = (got + c) * x
			}
			if _, _, want := Bernoulli.Cumulants(x); math.Abs(got/want-1) > interpolationError || len(coefficients) > mostPowers {
				t.Fatalf("%d powers give w(%v) = %v, want %v", len(coefficients), x, got, want)
			}
		}
	}
}

func TestSumsOverPatterns(t *testing.T) {
	for _, family := range []Family{Bernoulli, Poisson} {
		m, theta := randomModel(t, family, false, "nodemix(sex)", "absdiff(age)", "nodecov(age)")
		checkSums(t, m.At(t.Context(), theta))

		// Patterns past the memory budget are computed again at each evaluation.
		for _, tables := range m.patterns {
			for k := range tables {
				tables[k].stored = nil
			}
		}
		checkSums(t, m.At(t.Context(), theta))
	}
}

func TestTheBatchKernelsAreExact(t *testing.T) {
	random, out := analysis.Random(1, 0), make([]float64, 1)
	for range 100_000 {
		odds := math.Exp(12 * random.NormFloat64())
		got, want := logistic([]float64{odds}, []float64{1}, out, out), math.Log1p(odds)
		if math.Abs(got-want) > 2e-15*want {
			t.Fatalf("log(1 + %v) is %v, want %v", odds, got, want)
		}
		eta := 200 * random.NormFloat64()
		out[0] = 1
		ScaleByExp(out, []float64{eta})
		if math.Abs(out[0]-math.Exp(eta)) > 2e-15*math.Exp(eta) {
			t.Fatalf("exp(%v) is %v, want %v", eta, out[0], math.Exp(eta))
		}
	}
}
