package likelihood

import (
	"math"
	"runtime"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"blockfit/analysis"
	"blockfit/analysis/blockmodel/internal/pairs"
	"blockfit/analysis/network"
	"blockfit/analysis/table"
	"blockfit/analysis/terms"
)

// directedModel has two blocks of 150 nodes with uneven degrees, some nodes with one role, and some unobserved pairs.
func directedModel(t *testing.T, texts ...string) *Model {
	const nodes = 300
	must := func(net *network.Network, err error) *network.Network {
		if err != nil {
			t.Fatal(err)
		}
		return net
	}
	ends := terms.NewEnds(nodes, func(i int) bool { return i%17 != 0 }, func(i int) bool { return i%17 != 1 })
	random := analysis.Random(1, 0)
	var arcs, unobserved, edges network.EdgeList
	for i := range int32(nodes) {
		for j := range int32(nodes) {
			switch from, to := ends.Sender[i], ends.Receiver[j]; {
			case i == j || from == terms.NoEnd || to == terms.NoEnd:
			case random.IntN(nodes*nodes) < int(i*j):
				arcs.Add(i, j)
				edges.Add(from, to)
			case random.IntN(1000) == 0:
				unobserved.Add(i, j)
			}
		}
	}
	net := must(must(network.FromEdges(network.NumberedIDs(nodes), arcs, true)).WithUnobserved(unobserved))
	net = net.WithAttributes(network.NewAttribute("age", nodes, func(i int) table.Value { return table.Integer(i % 3) }))
	block := make([]int32, len(ends.Node))
	for end, i := range ends.Node {
		block[end] = i%2 + 2*int32(analysis.OneIf(int32(end) >= ends.Senders))
	}
	all, _ := terms.ParseAll(texts)
	covariates, err := terms.New(net, all, nil, terms.Design{Ends: ends, NodeEffects: true})
	if err != nil {
		t.Fatal(err)
	}
	m, err := NewModel(t.Context(), Spec{
		Family: Bernoulli, NodeEffects: true, Unit: 1, Dyads: net.Dyads(), Block: block, Blocks: 4, Covariates: covariates,
		Network: must(network.FromEdges(network.NumberedIDs(len(block)), edges, false)),
		Roles:   &Roles{Ends: ends, Pairs: pairs.NewRectangular([]int{0, 1}, []int{0, 1}, true), Arcs: net},
	})
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// allSums lists all that a point gives, for a vector v without negative values.
func allSums(t *testing.T, m *Model, theta, v []float64) []float64 {
	p, product := m.At(t.Context(), theta), m.Vector()
	p.MultiplyInformation(v, product)
	arrays := p.arrays()
	sums := append(slices.Concat(append(arrays[:], product)...), p.LogPartition)
	table := p.NodeTable(t.Context(), [][]float64{m.Effects(v)})
	moments := table.NewMoments()
	for i := range int32(len(m.Block)) {
		table.Read(i, moments)
		sums = append(sums, moments.all...)
	}
	return sums
}

// As the odds rise, the pairs pass from short series to long ones and then to the near sums. At 0, the actors are all alike.
func TestMutualSeriesEqualTheDirectSums(t *testing.T) {
	for _, texts := range [][]string{{"mutual"}, {"absdiff(age)", "nodematch(age)", "mutual"}} {
		m, random := directedModel(t, texts...), analysis.Random(2, 0)
		for _, c := range []struct{ spread, shift, mutual float64 }{{3, -7, 2}, {4, -6, 7}, {3, -3, -2}, {5, -4, 3}, {}} {
			theta, v := m.Vector(), m.Vector()
			for k := range theta {
				theta[k], v[k] = c.spread*random.Float64()/float64(1+5*analysis.OneIf(k >= m.EffectCount)), random.Float64()
			}
			floats.AddConst(c.shift, m.Effects(theta))
			m.Terms(theta)[m.TermCount-1] = c.mutual
			m.actors.strata = nil
			want := allSums(t, m, theta, v)
			m.actors.strata = m.actors.findStrata(m)
			got := allSums(t, m, theta, v)
			for k := range want {
				if !(math.Abs(got[k]-want[k]) <= 1e-10*math.Abs(want[k])+1e-15) {
					t.Fatalf("%v at %v: sum %d of %d is %v, want %v", texts, c, k, len(want), got[k], want[k])
				}
			}
			cores := runtime.GOMAXPROCS(1)
			alone := allSums(t, m, theta, v)
			runtime.GOMAXPROCS(cores)
			if !slices.Equal(got, alone) {
				t.Errorf("%v at %v: the sums depend on the number of cores", texts, c)
			}
		}
	}
}
