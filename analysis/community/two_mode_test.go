package community

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"blockfit/analysis"
	"blockfit/analysis/network"
	"blockfit/analysis/table"
)

// drawTwoMode draws a network with at least one edge, whose modes are in no order.
func drawTwoMode(random *rand.Rand, nodes int, density float64) *network.Network {
	second := make([]bool, nodes)
	for i := range second {
		second[i] = random.IntN(2) == 0
	}
	net := draw(random, nodes, false, random.IntN(2) == 0, func(i, j int32) float64 {
		return density * float64(analysis.OneIf(second[i] != second[j]))
	})
	if net.EdgeCount() == 0 {
		return drawTwoMode(random, nodes, density)
	}
	return must(net.WithModes(second))
}

// barberWorths is the definition of two-mode modularity: what each pair from the first mode to the second adds.
func barberWorths(net *network.Network, options Options) [][]float64 {
	n, dyads, total := int32(net.NodeCount()), net.Dyads(), net.TotalWeight()
	strengths := make([]float64, n)
	for edge := range net.Edges() {
		strengths[edge.Source] += edge.Weight
		strengths[edge.Target] += edge.Weight
	}
	worths := make([][]float64, n)
	for i := range n {
		worths[i] = make([]float64, n)
		for j := range n {
			expected := strengths[i] * strengths[j] / total
			if options.Null == UniformNull {
				expected = total / float64(dyads.Count())
			}
			if dyads.ModeOf(i) < dyads.ModeOf(j) {
				worths[i][j] = (net.Weight(i, j) - options.Resolution*expected) / total
			}
		}
	}
	return worths
}

func TestExhaustiveSearchOfTwoModesFindsNothingBetter(t *testing.T) {
	random := analysis.Random(1, 0)
	for range 300 {
		net, options := drawTwoMode(random, 2+random.IntN(9), 0.25+0.6*random.Float64()), DefaultOptions()
		options.Null = []Null{DegreeNull, DegreeNull, UniformNull}[random.IntN(3)]
		options.Resolution = []float64{1, 1, 0.5, 2}[random.IntN(4)]
		best := bestByExhaustion(barberWorths(net, options), make([]int32, 0, net.NodeCount()), 0)
		for _, options.Method = range []Method{Leiden, Louvain} {
			near(t, string(options.Method)+"'s modularity", must(Fit(t.Context(), net, options)).Modularity, best)
		}
	}
}

func TestEveryMethodReportsBarbersModularity(t *testing.T) {
	random := analysis.Random(2, 0)
	for range 20 {
		net, options := drawTwoMode(random, 40, 0.15), DefaultOptions()
		for _, name := range Methods() {
			options.Method = Method(name)
			result, sum := must(Fit(t.Context(), net, options)), 0.0
			for i, row := range barberWorths(net, options) {
				for j, worth := range row {
					sum += worth * float64(analysis.OneIf(result.Labels[i] == result.Labels[j]))
				}
			}
			near(t, name+"'s modularity", result.Modularity, sum)
		}
	}
}

func TestRewiringKeepsTheModesAndTheDegrees(t *testing.T) {
	random := analysis.Random(3, 0)
	net := drawTwoMode(random, 100, 0.1)
	rewired := must(rewire(t.Context(), net, random))
	kept := rewired.FilterEdges(func(e network.Edge) bool { return net.Weight(e.Source, e.Target) > 0 })
	if !rewired.TwoMode() || !slices.Equal(rewired.Degrees(), net.Degrees()) || 4*kept.EdgeCount() > net.EdgeCount() {
		t.Errorf("two modes: %v; %d of %d edges stayed", rewired.TwoMode(), kept.EdgeCount(), net.EdgeCount())
	}
}

func TestOnlyAFittedNullTakesUnobservedPairs(t *testing.T) {
	net := must(fromPairs(3, [2]int32{0, 1}).WithUnobserved(network.EdgeList{Sources: []int32{1}, Targets: []int32{2}}))
	options := DefaultOptions()
	if _, err := Fit(t.Context(), net, options); err == nil || !strings.Contains(err.Error(), "`fit sbm` leaves them out") {
		t.Errorf("the null of degrees gave %v", err)
	}
	options.Null, options.Model = ModelNull, meanModel{net, func(_, _ int32) float64 { return 0.25 }}
	near(t, "the modularity of all three together", must(Score(net, []int32{0, 0, 0}, options)).Modularity, 1-2*0.25)
}

func byNumber(nodes int, group func(i int) int) *network.Attribute {
	return network.NewAttribute("g", nodes, func(i int) table.Value { return table.Integer(group(i)) })
}

func TestTwoModeAssortativityIsThatOfArcsFromTheFirstMode(t *testing.T) {
	net := drawTwoMode(analysis.Random(4, 0), 80, 0.2)
	by := byNumber(80, func(i int) int { return i % 3 })
	got := must(Assortativity(t.Context(), net, by, AssortativityOptions{Permutations: 99}))
	want := must(Assortativity(t.Context(), net.Oriented(), by, AssortativityOptions{}))
	near(t, "the coefficient", got.Assortativity, want.Assortativity)
	near(t, "a share of the mixing matrix", got.Matrix[0][1], want.Matrix[0][1])
	if ratio := got.SE / want.SE; !(ratio > 0.7 && ratio < 1.3) {
		t.Errorf("the standard error is %v, and that of the arcs %v", got.SE, want.SE)
	}
	modes := byNumber(80, func(i int) int { return net.Dyads().ModeOf(int32(i)) })
	if _, err := Assortativity(t.Context(), net, modes, AssortativityOptions{}); err == nil {
		t.Error("groups that are the modes were not refused")
	}
}

// Half of the pairs between two groups go unobserved. Taken for empty, they would give a coefficient of a third.
func TestUnobservedPairsMakeNoAssortativity(t *testing.T) {
	const nodes = 200
	random := analysis.Random(5, 0)
	for _, directed := range []bool{false, true} {
		whole := draw(random, nodes, directed, false, func(_, _ int32) float64 { return 0.3 })
		var pairs network.EdgeList
		for i := range int32(nodes) {
			for j := range whole.Dyads().Partners(i) {
				if i%2 != j%2 && random.IntN(2) == 0 {
					pairs.Add(i, j)
				}
			}
		}
		net := must(whole.Within(must(whole.Dyads().WithUnobserved(pairs))).WithUnobserved(pairs))
		m := must(Assortativity(t.Context(), net, byNumber(nodes, func(i int) int { return i % 2 }), AssortativityOptions{}))
		if math.Abs(m.Assortativity) > 0.05 || !m.Adjusted {
			t.Errorf("directed %v: the coefficient is %v", directed, m.Assortativity)
		}
	}
}
