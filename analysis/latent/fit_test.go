package latent

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"blockfit/analysis"
	"blockfit/analysis/latent/geometry"
	"blockfit/analysis/network"
)

func fitted(t testing.TB, net *network.Network, o Options) *Result {
	t.Helper()
	r, err := Fit(t.Context(), net, o)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// graph joins the nodes i < j that joined accepts.
func graph(t testing.TB, nodes int32, joined func(i, j int32) bool) *network.Network {
	t.Helper()
	var list network.EdgeList
	for j := range nodes {
		for i := range j {
			if joined(i, j) {
				list.Add(i, j)
			}
		}
	}
	net, err := network.FromEdges(network.NumberedIDs(int(nodes)), list, false)
	if err != nil {
		t.Fatal(err)
	}
	return net
}

func encoded(t testing.TB, r *Result) string {
	t.Helper()
	text, err := json.Marshal(r) // which fails on NaN
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func warned(r *Result, text string) bool {
	return slices.ContainsFunc(r.Warnings.Texts(), func(w string) bool { return strings.Contains(w, text) })
}

func TestFitRecoversSimulatedPositionsAndIntercept(t *testing.T) {
	for _, c := range []struct {
		truth                         Parameters
		options                       Options
		positionError, interceptError float64
	}{
		{Parameters{200, 2, 3, 1.7}, Options{Method: MLE, Starts: 2}, 0.2, 0.2},
		{Parameters{150, 3, 3, 2}, Options{Dim: 3, PriorSD: 2, Starts: 2}, 0.25, 0.3},
		{Parameters{MaxExactNodes + 1, 2, -2, 3}, Options{PriorSD: 3, Effects: NoEffects}, 0.5, 0.25},
	} {
		net, truth := simulated(t, c.truth, 1)
		r := fitted(t, net, c.options)
		_, distance := geometry.Procrustes(r.Positions, truth.Positions)
		if distance > c.positionError*truth.Positions.Radius() || math.Abs(r.Intercept-truth.Intercept) > c.interceptError {
			t.Errorf("%+v: intercept %.2f, positions off by %.2f of %.2f",
				c.truth, r.Intercept, distance, truth.Positions.Radius())
		}
		want := textbookLogLik(net, r.State(), network.Holdout{})
		if math.Abs(r.LogLik/want-1) > 1e-8 || want < textbookLogLik(net, truth, network.Holdout{}) {
			t.Errorf("%+v: log-likelihood %v, by the formula %v, at the truth %v",
				c.truth, r.LogLik, want, textbookLogLik(net, truth, network.Holdout{}))
		}
		large := c.truth.Nodes > MaxExactNodes
		if large != warned(r, "approximated") || large && r.Approximation.RelativeError > 0.01 {
			t.Errorf("%+v: approximation %+v, warnings %q", c.truth, r.Approximation, r.Warnings)
		}
	}
}

// At the maximum, the derivative along the intercept says that observed and expected edges agree.
func TestDistanceBinsAddUp(t *testing.T) {
	net, _ := simulated(t, Parameters{80, 2, 2, 1}, 1)
	var sum DistanceBin
	for _, bin := range fitted(t, net, Options{Method: MLE, Starts: 1}).ByDistance {
		sum.Edges, sum.Expected = sum.Edges+bin.Edges, sum.Expected+bin.Expected
	}
	if int(sum.Edges) != net.EdgeCount() || math.Abs(sum.Expected-sum.Edges) > 1 {
		t.Errorf("%+v for %d edges", sum, net.EdgeCount())
	}
}

func TestHeldOutLikelihoodFindsTheDimensionAndTheSpread(t *testing.T) {
	for _, p := range []Parameters{{70, 1, 2, 3}, {70, 3, 4, 3}} {
		net, _ := simulated(t, p, 1)
		r := fitted(t, net, Options{AutoDim: true, AutoPriorSD: true, Starts: 1})
		if r.Dim != p.Dim || r.PriorSD < 1.4 || r.PriorSD > 6 {
			t.Errorf("%+v: chose %d and %g from %+v", p, r.Dim, r.PriorSD, r.Selection)
		}
	}
}

func TestHiddenDyadsDoNotAffectTheFit(t *testing.T) {
	net, _ := simulated(t, Parameters{30, 2, 1, 1.5}, 1)
	hidden := network.Holdout{Seed: 3, Folds: 4, Fold: 2}
	flipped := graph(t, 30, func(i, j int32) bool { return (net.Weight(i, j) > 0) != hidden.Hides(i, j) })
	for _, o := range []Options{{AutoPriorSD: true}, {Method: MCMC, MaxDraws: 100}} {
		o.Holdout = hidden
		if encoded(t, fitted(t, net, o)) != encoded(t, fitted(t, flipped, o)) {
			t.Errorf("%+v: the fit saw the hidden dyads", o)
		}
	}
}

func TestFitIsTheSameOnAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for nodes, o := range map[int]Options{
		520: {Starts: 2, Effects: NodeEffects}, 25: {Method: MCMC, AutoDim: true, MaxDraws: 200},
	} {
		net, _ := simulated(t, Parameters{nodes, 2, 5 - 1.2*math.Log(float64(nodes)), 2}, 1)
		runtime.GOMAXPROCS(1)
		one := encoded(t, fitted(t, net, o))
		runtime.GOMAXPROCS(8)
		if encoded(t, fitted(t, net, o)) != one {
			t.Errorf("%+v: the results differ", o)
		}
	}
}

func TestAwkwardNetworksGiveFiniteAnswersOrAClearError(t *testing.T) {
	const separable, disconnected = "rises for ever", "blockfit derive"
	for name, c := range map[string]struct {
		net        *network.Network
		mleRefusal string
	}{
		"one edge and an isolate": {graph(t, 3, func(_, j int32) bool { return j == 1 }), disconnected},
		"two cliques":             {graph(t, 10, func(i, j int32) bool { return i/5 == j/5 }), disconnected},
		"clique":                  {graph(t, 8, func(_, _ int32) bool { return true }), separable},
		"path":                    {graph(t, 12, func(i, j int32) bool { return j == i+1 }), separable},
		"star with ties":          {graph(t, 7, func(i, _ int32) bool { return i == 0 }), separable},
		"large star":              {graph(t, 16, func(i, _ int32) bool { return i == 0 }), ""},
		"coincident twins":        {graph(t, 12, func(i, j int32) bool { return i < 5 && j >= 5 }), ""},
	} {
		for _, o := range []Options{
			{},
			{AutoDim: true, AutoPriorSD: true},
			{Method: MCMC, AutoPriorSD: true, MaxDraws: 100},
			{PriorSD: minPriorSD},
			{PriorSD: maxPriorSD},
		} {
			r, err := Fit(t.Context(), c.net, o)
			if err != nil {
				t.Fatalf("%s, %+v: %v", name, o, err)
			}
			encoded(t, r)
		}
		switch r, err := Fit(t.Context(), c.net, Options{Method: MLE}); {
		case err == nil && c.mleRefusal == "":
			encoded(t, r)
		case err == nil:
			t.Errorf("%s: an MLE with intercept %g and log-likelihood %g", name, r.Intercept, r.LogLik)
		case c.mleRefusal == "" || !strings.Contains(err.Error(), c.mleRefusal):
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestCoincidentPointsHaveAFiniteGradient(t *testing.T) {
	net := graph(t, 20, func(i, j int32) bool { return j == i+1 })
	theta := State{Intercept: 0, Positions: geometry.NewPoints(20, 2)}.vector()
	gradient := slices.Clone(theta)
	value := newPosterior(newData(net, network.Holdout{}), flatPrior(), 2).evaluate(theta, gradient)
	if math.Abs(value+190*math.Ln2) > 1e-6 || floats.HasNaN(gradient) {
		t.Errorf("value %v, gradient %v", value, gradient)
	}
}

func TestBadOptionsAreInputErrorsThatNameTheCure(t *testing.T) {
	path := func(nodes int32) *network.Network { return graph(t, nodes, func(i, j int32) bool { return j == i+1 }) }
	for _, c := range []struct {
		net  *network.Network
		o    Options
		want string
	}{
		{graph(t, 5, func(_, _ int32) bool { return false }), Options{}, "no edges"},
		{path(5), Options{Dim: 6}, "dim=4 or lower"},
		{path(5), Options{Dim: -1}, "dim must be"},
		{path(5), Options{Method: "mcnc"}, `did you mean "mcmc"`},
		{path(5), Options{PriorSD: math.NaN()}, "prior_sd must be"},
		{path(5), Options{Method: MLE, PriorSD: 2}, "no prior"},
		{path(5), Options{Chains: 3}, "method=mcmc"},
		{path(5), Options{Method: MCMC, Chains: 1}, "chains must be"},
		{path(MaxMCMCNodes + 1), Options{Method: MCMC}, "method=map"},
		{path(MaxExactNodes + 1), Options{Method: MLE}, "method=map"},
	} {
		_, err := Fit(t.Context(), c.net, c.o)
		if _, ok := errors.AsType[*analysis.InputError](err); !ok || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: got %v, want %q", c.o, err, c.want)
		}
	}
}

func TestDirectionAndWeightsAreDroppedWithAWarning(t *testing.T) {
	plain, _ := simulated(t, Parameters{20, 2, 1, 1}, 1)
	var arcs network.EdgeList
	for edge := range plain.Edges() {
		arcs.AddWeighted(edge.Target, edge.Source, 2.5)
		if edge.Source%2 == 0 {
			arcs.AddWeighted(edge.Source, edge.Target, 1)
		}
	}
	net, err := network.FromEdges(plain.IDs(), arcs, true)
	if err != nil {
		t.Fatal(err)
	}
	r := fitted(t, net, Options{Symmetrise: true})
	if r.LogLik != fitted(t, plain, Options{}).LogLik || !warned(r, "symmetrised") || !warned(r, "weights were ignored") {
		t.Errorf("log-likelihood %v, warnings %q", r.LogLik, r.Warnings)
	}
}

func TestFitStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	net, _ := simulated(t, Parameters{60, 2, 2, 1}, 1)
	for _, o := range []Options{{}, {Method: MLE}, {AutoDim: true, AutoPriorSD: true}, {Method: MCMC, AutoPriorSD: true}} {
		if _, err := Fit(ctx, net, o); !errors.Is(err, context.Canceled) {
			t.Errorf("%+v: got %v", o, err)
		}
	}
}
