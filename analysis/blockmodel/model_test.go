package blockmodel

import (
	"math"
	"testing"

	"blockfit/analysis"
	"blockfit/analysis/network"
)

// The network is sparse enough for a draw to visit only the dyads that the bound picks.
func TestADrawWithTermsHasTheModelsMeans(t *testing.T) {
	net := arcsOf(t, 2, 100, 2, func(i, j int) float64 { return 0.003 * float64(1+i*i%7) * float64(1+j%2) })
	net = withNumbers(net, "kind", func(i int) float64 { return float64(i % 3) })
	all := []string{"absdiff(age)", "nodecov(age)", "nodemix(kind)", "edgecov(before)"}
	before := net.FilterEdges(func(e network.Edge) bool { return e.Source%3 == 0 }).Undirected()
	eachModel(t, net, all, func(t *testing.T, net *network.Network, o Options) {
		o.Networks = map[string]*network.Network{"before": before}
		o.FoundInSameEdges = true // so that no errors are computed
		r := mustFit(t, net, o)
		r.Lasso.Estimates = r.ML
		model, err := NewModel(net, o, r)
		if err != nil {
			t.Fatal(err)
		}
		bound, tied := model.bound()
		expected := 0.0
		for i := range int32(r.Nodes) {
			for j := range model.Observed().Dyads().Partners(i) {
				expected += model.Probability(i, j)
				if tied.Weight(i, j) == 0 && model.odds(i, j) > bound.Intensity(i, j)*(1+1e-12) {
					t.Fatalf("the odds of %d and %d are above their bound", i, j)
				}
			}
		}
		drawn, err := model.Draw(t.Context(), analysis.Random(1, 0))
		if err != nil {
			t.Fatal(err)
		}
		near(t, "the number of edges", float64(drawn.EdgeCount()), expected, 4*math.Sqrt(expected))
	})
}
