package sbm

import (
	"fmt"
	"math"
	"reflect"
	"testing"

	"blockfit/analysis"
	"blockfit/analysis/generative"
	"blockfit/analysis/network"
)

func TestModelsExpectWhatWasObserved(t *testing.T) {
	for _, options := range []Options{
		{DegreeCorrected: Plain},
		{DegreeCorrected: Corrected},
		{DegreeCorrected: Corrected, Weights: CountWeights},
		{Method: VEM, MaxBlocks: 4},
	} {
		for _, directed := range []bool{false, true} {
			name := fmt.Sprintf("%+v, directed %v", options, directed)
			rate := where(same, 0.7, 0.05)
			sizes := []int{50, 30, 20}
			net, _ := planted{sizes: sizes, rate: rate, hubs: true, directed: directed, link: generative.Counts}.draw(1)
			model := NewModel(net, options, must(Fit(t.Context(), net, options)))
			observed, nodes := model.Observed(), int32(net.NodeCount())
			var total, expected, tied, worst float64
			for i := range nodes {
				var out, in float64 // observed less expected
				for j := range nodes {
					if i != j {
						out += observed.Weight(i, j) - model.Mean(i, j)
						in += observed.Weight(j, i) - model.Mean(j, i)
						total += observed.Weight(i, j)
						expected += model.Mean(i, j)
						tied += model.Probability(i, j)
					}
				}
				worst = max(worst, math.Abs(out), math.Abs(in))
			}
			if options.DegreeCorrected == Corrected {
				tolerance := 0.01
				if directed { // nodes that share an out-weight may differ in the dyad with themselves that each lacks
					tolerance = 1
				}
				near(t, name+": the largest error in a degree", worst, 0, tolerance)
			}
			near(t, name+": the expected edges", expected, total, 0.1)
			drawn := must(model.Draw(t.Context(), analysis.Random(1, 0)))
			if !directed {
				tied /= 2
			}
			near(t, name+": the edges drawn", float64(drawn.EdgeCount()), tied, 4*math.Sqrt(tied))
			if drawn.Directed() != directed || drawn.Weighted() != observed.Weighted() {
				t.Errorf("%s: the draw is not of the observed kind", name)
			}
		}
	}
}

func TestHiddenDyadsAreMissing(t *testing.T) {
	holdout := network.Holdout{Seed: 5, Folds: 3, Fold: 1}
	for _, c := range []struct {
		options Options
		size    int
		within  float64
	}{
		{Options{DegreeCorrected: Plain}, 60, 0.6},
		{Options{DegreeCorrected: Corrected}, 60, 0.6},
		{Options{Method: VEM, MaxBlocks: 3}, 60, 0.6},
		{Options{DegreeCorrected: Corrected}, 1000, 0.02},
		{Options{Method: VEM, MinBlocks: 2, MaxBlocks: 2}, 1000, 0.02},
	} {
		net, truth := planted{sizes: equalSizes(2, c.size), rate: where(same, c.within, 0)}.draw(1)
		c.options.Holdout = holdout
		result := must(Fit(t.Context(), net, c.options))
		checkRecovery(t, "with hidden dyads", result, truth)

		emptied := must(Fit(t.Context(), net.Within(net.Dyads().Hiding(holdout)), c.options))
		if !reflect.DeepEqual(result.B, emptied.B) {
			t.Errorf("%+v: the hidden edges reached the fit", c.options)
		}
		model, sum, dyads := NewModel(net, c.options, result), 0.0, 0.0
		for j := range int32(net.NodeCount()) {
			for i := range j {
				p := model.Probability(i, j)
				if !(p > 0 && p < 1) {
					t.Fatalf("%+v: a dyad has the probability %g", c.options, p)
				}
				if holdout.Hides(i, j) && truth[i] == truth[j] {
					sum, dyads = sum+p, dyads+1
				}
			}
		}
		near(t, "the mean prediction for hidden dyads within blocks", sum/dyads, c.within, 0.06*c.within)
	}
}
