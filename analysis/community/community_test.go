package community

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"blockfit/analysis"
	"blockfit/analysis/network"
	"blockfit/analysis/partition"
)

// A meanModel is a null model of independent edges with the given chances.
type meanModel struct {
	net  *network.Network
	mean func(i, j int32) float64
}

func (m meanModel) Observed() *network.Network     { return m.net }
func (m meanModel) Mean(i, j int32) float64        { return m.mean(i, j) }
func (m meanModel) Probability(i, j int32) float64 { return m.mean(i, j) }
func (m meanModel) Draw(_ context.Context, random *rand.Rand) (*network.Network, error) {
	return draw(random, m.net.NodeCount(), m.net.Directed(), false, m.mean), nil
}

func draw(random *rand.Rand, nodes int, directed, weighted bool, chance func(i, j int32) float64) *network.Network {
	var list network.EdgeList
	for i := range int32(nodes) {
		for j := range int32(nodes) {
			if (i < j || directed) && random.Float64() < chance(i, j) {
				list.AddWeighted(i, j, 1+float64(analysis.OneIf(weighted))*3*random.ExpFloat64())
			}
		}
	}
	return must(network.FromEdges(network.NumberedIDs(nodes), list, directed))
}

func planted(size int32, inside, between float64) func(i, j int32) float64 {
	return func(i, j int32) float64 { return between + (inside-between)*float64(analysis.OneIf(i/size == j/size)) }
}

func fromPairs(nodes int, pairs ...[2]int32) *network.Network {
	var list network.EdgeList
	for _, pair := range pairs {
		list.Add(pair[0], pair[1])
	}
	return must(network.FromEdges(network.NumberedIDs(nodes), list, false))
}

// randomProblem draws a network with at least one edge, and any null model and resolution.
func randomProblem(random *rand.Rand, nodes int, density float64) (*network.Network, Options) {
	net := draw(random, nodes, random.IntN(2) == 0, random.IntN(2) == 0, planted(1, 0, density))
	if net.EdgeCount() == 0 {
		return randomProblem(random, nodes, density)
	}
	options := DefaultOptions()
	options.Null = []Null{DegreeNull, DegreeNull, UniformNull, ModelNull}[random.IntN(4)]
	options.Resolution = []float64{1, 1, 0.5, 2}[random.IntN(4)]
	options.Model = meanModel{net, func(i, j int32) float64 { return density * float64(1+(i+j)%3) / 2 }}
	return net, options
}

// pairWorths is the definition of modularity: what each ordered pair of nodes adds if it is together.
func pairWorths(net *network.Network, options Options) [][]float64 {
	n := int32(net.NodeCount())
	out, in, total := make([]float64, n), make([]float64, n), 0.0
	for i := range n {
		for j := range n {
			w := net.Weight(i, j)
			out[i], in[j], total = out[i]+w, in[j]+w, total+w
		}
	}
	worths := make([][]float64, n)
	for i := range n {
		for j := range n {
			expected := map[Null]float64{
				DegreeNull:  out[i] * in[j] / total,
				UniformNull: float64(analysis.OneIf(i != j)) * total / float64(n*(n-1)),
				ModelNull:   float64(analysis.OneIf(i != j)) * options.Model.Mean(i, j),
			}[options.Null]
			worths[i] = append(worths[i], (net.Weight(i, j)-options.Resolution*expected)/total)
		}
	}
	return worths
}

// bestByExhaustion is the most that the nodes after those already labelled can add.
func bestByExhaustion(worths [][]float64, labels []int32, blocks int32) float64 {
	i, best := len(labels), math.Inf(-1)
	if i == len(worths) {
		return 0
	}
	for label := range blocks + 1 {
		sum := worths[i][i]
		for j, other := range labels {
			sum += float64(analysis.OneIf(other == label)) * (worths[i][j] + worths[j][i])
		}
		best = max(best, sum+bestByExhaustion(worths, append(labels, label), max(blocks, label+1)))
	}
	return best
}

func TestExhaustiveSearchFindsNothingBetter(t *testing.T) {
	random := analysis.Random(1, 0)
	for range 400 {
		net, options := randomProblem(random, 2+random.IntN(9), 0.15+0.6*random.Float64())
		best := bestByExhaustion(pairWorths(net, options), make([]int32, 0, net.NodeCount()), 0)
		for _, options.Method = range []Method{Leiden, Louvain} {
			near(t, string(options.Method)+"'s modularity", must(Fit(t.Context(), net, options)).Modularity, best)
		}
	}
}

func TestEveryMethodGivesConnectedCanonicalCommunitiesWithTheirModularity(t *testing.T) {
	random := analysis.Random(2, 0)
	for range 60 {
		nodes := 10 + random.IntN(50)
		net, options := randomProblem(random, nodes, (0.5+3*random.Float64())/float64(nodes))
		for _, name := range Methods() {
			options.Method = Method(name)
			result := must(Fit(t.Context(), net, options))
			labels, sum := result.Labels, 0.0
			for i, row := range pairWorths(net, options) {
				for j, gain := range row {
					sum += gain * float64(analysis.OneIf(labels[i] == labels[j]))
				}
			}
			near(t, name+"'s modularity", result.Modularity, sum)
			pieces, _ := net.FilterEdges(func(e network.Edge) bool { return labels[e.Source] == labels[e.Target] }).Components()
			pieces, _ = partition.Canonical(pieces)
			if !slices.Equal(pieces, labels) {
				t.Fatalf("%s: the communities %v have the connected pieces %v", name, labels, pieces)
			}
		}
	}
}

func TestMajorityLeavesNoNodeOutvoted(t *testing.T) {
	net := draw(analysis.Random(3, 0), 400, false, true, planted(20, 0.25, 0.004))
	result := must(Fit(t.Context(), net, withMethod(Majority)))
	for i, own := range result.Labels {
		votes := make([]float64, result.Blocks)
		for j, label := range result.Labels {
			votes[label] += net.Weight(int32(i), int32(j))
		}
		if votes[own] < slices.Max(votes)-1e-5 {
			t.Fatalf("node %d is in community %d, against the votes %v", i, own, votes)
		}
	}
}

func TestPlainShapes(t *testing.T) {
	for name, c := range map[string]struct {
		net  *network.Network
		want []int32
	}{
		"one edge":                {fromPairs(2, [2]int32{0, 1}), []int32{0, 0}},
		"components and isolates": {fromPairs(7, [2]int32{1, 2}, [2]int32{3, 4}, [2]int32{4, 5}), []int32{2, 1, 1, 0, 0, 0, 3}},
		"star":                    {draw(analysis.Random(1, 0), 30, false, false, fromFirstNode), make([]int32, 30)},
		"clique":                  {draw(analysis.Random(1, 0), 30, false, false, planted(1, 1, 1)), make([]int32, 30)},
	} {
		for _, method := range Methods() {
			if got := must(Fit(t.Context(), c.net, withMethod(Method(method)))).Labels; !slices.Equal(got, c.want) {
				t.Errorf("%s, %s: got %v, want %v", name, method, got, c.want)
			}
		}
	}
}

func TestTheUnitOfWeightDoesNotMatter(t *testing.T) {
	net := draw(analysis.Random(4, 0), 60, true, true, planted(15, 0.3, 0.03))
	want := must(Fit(t.Context(), net, DefaultOptions())).Modularity
	for _, unit := range []float64{1e-300, 1e306} {
		var list network.EdgeList
		for e := range net.Edges() {
			list.AddWeighted(e.Source, e.Target, e.Weight*unit)
		}
		rebuilt := must(network.FromEdges(net.IDs(), list, true))
		near(t, "modularity", must(Fit(t.Context(), rebuilt, DefaultOptions())).Modularity, want)
	}
}

func TestAModelAsNullRevealsWhatItLeavesOut(t *testing.T) {
	halves := planted(100, 0.5, 0.05)
	net := draw(analysis.Random(5, 0), 200, false, false, func(i, j int32) float64 {
		return halves(i, j) * (0.6 + 0.8*float64(analysis.OneIf(i%2 == j%2)))
	})
	options := DefaultOptions()
	plain := must(Fit(t.Context(), net, options))
	options.Null, options.Model = ModelNull, meanModel{net, halves}
	residual := must(Fit(t.Context(), net, options))
	for i := range 200 {
		if (plain.Labels[i] == plain.Labels[0]) != (i < 100) || (residual.Labels[i] == residual.Labels[0]) != (i%2 == 0) {
			t.Fatalf("want the halves and then the parities, got %v and %v", plain.Labels, residual.Labels)
		}
	}
	if err := residual.Test(t.Context(), net, options, nil); err != nil || !residual.Baseline.Higher {
		t.Errorf("got the baseline %+v and the error %v", residual.Baseline, err)
	}
}

func TestResultsDoNotDependOnTheCores(t *testing.T) {
	net := draw(analysis.Random(6, 0), 300, false, true, planted(30, 0.15, 0.012))
	small := draw(analysis.Random(6, 1), 110, false, false, planted(22, 0.2, 0.01))
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, method := range Methods() {
		net := map[bool]*network.Network{false: net, true: small}[Method(method) == Betweenness]
		options := withMethod(Method(method))
		var results []*Result
		for _, cores := range []int{1, 8} {
			runtime.GOMAXPROCS(cores)
			result := must(Fit(t.Context(), net, options))
			results = append(results, must(result, result.Test(t.Context(), net, options, new(2))))
		}
		if string(must(json.Marshal(results[0]))) != string(must(json.Marshal(results[1]))) {
			t.Errorf("%s differs between 1 and 8 cores", method)
		}
	}
}

func TestCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	net := draw(analysis.Random(7, 0), 1500, false, false, planted(1, 0, 0.004))
	for _, method := range Methods() {
		if _, err := Fit(ctx, net, withMethod(Method(method))); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: got %v", method, err)
		}
	}
}

func TestRefusals(t *testing.T) {
	pair, large := fromPairs(2, [2]int32{0, 1}), fromPairs(MaxModelNodes+1, [2]int32{0, 1})
	for want, c := range map[string]struct {
		net     *network.Network
		options Options
	}{
		"no edges":              {fromPairs(3), DefaultOptions()},
		`did you mean "leiden"`: {pair, withMethod("liden")},
		"resolution":            {pair, Options{Method: Leiden, Null: DegreeNull, Resolution: math.NaN()}},
		"no null model":         {pair, Options{Method: Leiden, Null: ModelNull}},
		"at most 10000 nodes":   {large, Options{Method: Leiden, Null: ModelNull, Model: meanModel{}}},
		"use method=leiden":     {draw(analysis.Random(1, 0), 400, false, false, planted(1, 1, 1)), withMethod(Betweenness)},
	} {
		_, err := Fit(t.Context(), c.net, c.options)
		if input, ok := errors.AsType[*analysis.InputError](err); !ok || !strings.Contains(input.Error(), want) {
			t.Errorf("got %v, want an input error with %q", err, want)
		}
	}
}

// fromFirstNode is the chance of an edge in a star.
func fromFirstNode(i, _ int32) float64 { return float64(analysis.OneIf(i == 0)) }

func TestALargeSearchFindsPlantedBlocksOnAnyNumberOfCores(t *testing.T) {
	const nodes, size = 6000, 300
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	random, blocks := analysis.Random(7, 0), make([]int32, nodes)
	var list network.EdgeList
	for i := range int32(nodes) {
		blocks[i] = i % (nodes / size)
		for range 7 {
			list.AddWeighted(i, blocks[i]+nodes/size*random.Int32N(size), 1+random.Float64())
		}
		list.AddWeighted(i, random.Int32N(nodes), 1)
	}
	weighted := must(network.FromEdges(network.NumberedIDs(nodes), list, true))
	want, _ := partition.Canonical(blocks)
	for _, net := range []*network.Network{weighted, weighted.Undirected().Unweighted()} {
		for _, method := range []Method{Leiden, Louvain} {
			var results []string
			for _, cores := range []int{1, 8} {
				runtime.GOMAXPROCS(cores)
				result := must(Fit(t.Context(), net, withMethod(method)))
				if !slices.Equal(result.Labels, want) {
					t.Errorf("%s finds %d other blocks", method, result.Blocks)
				}
				results = append(results, string(must(json.Marshal(result))))
			}
			if results[0] != results[1] {
				t.Errorf("%s differs between 1 and 8 cores", method)
			}
		}
	}
}

func TestVotesGoToTheHeaviestLabel(t *testing.T) {
	var tally [1 << 12]float32
	const far = 1_000_003
	if got := countVotes(&tally, 5, []int32{far, 5, 9, far}, []float32{1, 1.5, 1.75, 1}); got != (vote{far, 2, 1.5}) {
		t.Errorf("got %+v", got)
	}
	if got := countVotes(&tally, 5, nil, nil); got != (vote{best: 5}) || tally != [1 << 12]float32{} {
		t.Errorf("without links, got %+v, or the tally is not empty", got)
	}
}

// The cliques are so many that the first sweeps are rough.
func TestRoughSweepsKeepCliquesWhole(t *testing.T) {
	const size, nodes = 4, mostWeighed + 4000
	var list network.EdgeList
	for i := range int32(nodes) {
		for j := i - i%size; j < i; j++ {
			list.Add(i, j)
		}
	}
	net := must(network.FromEdges(network.NumberedIDs(nodes), list, false))
	first := newEnsemble(t.Context(), 1, nodes).firstLevel(searchGraph(t.Context(), net, DefaultOptions()))
	if first.coarse.nodes() != nodes/size || len(first.coarse.links) != 0 {
		t.Errorf("%d groups have %d links between them", first.coarse.nodes(), len(first.coarse.links))
	}
}

func TestManyIsolatesChangeNothing(t *testing.T) {
	var pairs [][2]int32
	for e := range draw(analysis.Random(2, 0), 60, false, false, planted(20, 0.6, 0.02)).Edges() {
		pairs = append(pairs, [2]int32{5 * e.Source, 5 * e.Target})
	}
	net := fromPairs(300, pairs...)
	for _, method := range []Method{Leiden, Louvain, Eigenvector, Majority} {
		result := must(Fit(t.Context(), net, withMethod(method)))
		must(result, result.Test(t.Context(), net, withMethod(method), new(FewestRewirings)))
		for i, label := range result.Labels {
			if i%5 == 0 && label != int32(i/100) || result.Blocks != 243 || !result.Baseline.Higher {
				t.Fatalf("%s puts node %d in block %d of %d, with %+v", method, i, label, result.Blocks, result.Baseline)
			}
		}
	}
}

func TestRenumberingKeepsEveryQuality(t *testing.T) {
	random := analysis.Random(6, 0)
	for _, weighted := range []bool{false, true} {
		g := searchGraph(t.Context(), draw(random, 101, true, weighted, planted(10, 0.6, 0.1)), DefaultOptions())
		order, place, labels, moved := singletons(101), make([]int32, 101), make([]int32, 101), make([]int32, 101)
		shuffle(order, random)
		for k, i := range order {
			place[i], labels[i], moved[k] = int32(k), i/10, i/10
		}
		if got, want := g.renumbered(order, place).quality(moved), g.quality(labels); math.Abs(got-want) > 1e-12 {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

// Two edges in five lie within 20 blocks, which greedy moves alone do not find.
func TestWeakCommunitiesReachThePlantedModularity(t *testing.T) {
	const nodes, blocks = 11_000, 20
	random, planted := analysis.Random(8, 0), make([]int32, nodes)
	var list network.EdgeList
	for i := range int32(nodes) {
		planted[i] = i % blocks
		for range 5 {
			j := random.Int32N(nodes)
			if random.Float64() < 0.4 {
				j += planted[i] - j%blocks
			}
			list.Add(i, j)
		}
	}
	net := must(network.FromEdges(network.NumberedIDs(nodes), list, false))
	got, want := must(Fit(t.Context(), net, DefaultOptions())).Modularity, must(Score(net, planted, DefaultOptions())).Modularity
	if got < want {
		t.Errorf("got %v, and the planted blocks have %v", got, want)
	}
}
