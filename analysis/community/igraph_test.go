package community

import (
	"encoding/json"
	"math"
	"os"
	"testing"

	"blockfit/analysis"
	"blockfit/analysis/centrality"
	"blockfit/analysis/network"
	"blockfit/analysis/table"
)

// An igraphCase is a network with igraph's answers, from testdata/igraph_answers.py.
type igraphCase struct {
	Directed                                           bool
	Edges                                              [][2]int32
	Weights, Betweenness                               []float64
	Labels                                             []int32
	Modularity, ModularityAt2, UnweightedAssortativity float64
	Found                                              map[Method]float64
	net                                                *network.Network
}

func igraphCases(t *testing.T) []igraphCase {
	t.Helper()
	var cases []igraphCase
	if err := json.Unmarshal(must(os.ReadFile("testdata/igraph_answers.json")), &cases); err != nil || len(cases) == 0 {
		t.Fatalf("%d cases: %v", len(cases), err)
	}
	for k, c := range cases {
		list := network.EdgeList{Weights: c.Weights}
		for _, edge := range c.Edges {
			list.Add(edge[0], edge[1])
		}
		cases[k].net = must(network.FromEdges(network.NumberedIDs(len(c.Labels)), list, c.Directed))
	}
	return cases
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func near(t *testing.T, what string, got, want float64) {
	t.Helper()
	if !(math.Abs(got-want) <= 1e-10) {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

func attribute(labels []int32) *network.Attribute {
	return network.NewAttribute("group", len(labels), func(i int) table.Value { return table.Integer(labels[i]) })
}

func withMethod(method Method) Options {
	options := DefaultOptions()
	options.Method = method
	return options
}

func TestScoresEqualIgraphs(t *testing.T) {
	for _, c := range igraphCases(t) {
		options := DefaultOptions()
		near(t, "modularity", must(Score(c.net, c.Labels, options)).Modularity, c.Modularity)
		options.Resolution = 2
		near(t, "modularity at resolution 2", must(Score(c.net, c.Labels, options)).Modularity, c.ModularityAt2)
		mixing := must(Assortativity(t.Context(), c.net.Unweighted(), attribute(c.Labels), AssortativityOptions{}))
		near(t, "assortativity", mixing.Assortativity, c.UnweightedAssortativity)
	}
}

func TestBetweennessEqualsIgraphs(t *testing.T) {
	for _, c := range igraphCases(t) {
		var edges []network.Edge
		for _, edge := range c.Edges {
			edges = append(edges, network.Edge{Source: edge[0], Target: edge[1]})
		}
		for k, load := range centrality.NewEdgeCounter(len(c.Labels), c.Directed).Betweenness(t.Context(), edges) {
			near(t, "betweenness", load, c.Betweenness[k]*float64(1+analysis.OneIf(!c.Directed))) // igraph counts unordered pairs
		}
	}
}

func TestMethodsDoAsWellAsIgraphs(t *testing.T) {
	for k, c := range igraphCases(t) {
		for _, name := range Methods() {
			method := Method(name)
			if got := must(Fit(t.Context(), c.net, withMethod(method))).Modularity; got < c.Found[method]-1e-10 {
				t.Errorf("case %d, %s: modularity %v, igraph's %v", k, method, got, c.Found[method])
			}
		}
	}
}
