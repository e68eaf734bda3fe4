package blockmodel

import (
	"math"
	"math/rand/v2"
	"reflect"
	"testing"

	"blockfit/analysis"
	"blockfit/analysis/blockmodel/internal/likelihood"
	"blockfit/analysis/generative"
	"blockfit/analysis/network"
)

var oneOfFive = network.Holdout{Seed: 3, Folds: 5, Fold: 2}

// mixedArcs has dense teams, and sparse pairs of them in which only the dyads of hubs are likely.
func mixedArcs(t *testing.T) *network.Network {
	return arcsOf(t, 3, 40, 1, func(i, j int) float64 {
		return float64(1+i%3*(i%3)) * float64(1+j%5) * []float64{0.004, 0.15}[analysis.OneIf(i/40 == j/40)]
	})
}

func eachDyad(m *likelihood.Model, visit func(i, j int32, y float64, hidden bool)) {
	for j := range int32(len(m.Block)) {
		for i := range j {
			from, to := i, j
			if m.Roles != nil {
				from, to = m.Roles.Node[i], m.Roles.Node[j]
			}
			if m.Contains(i, j) {
				visit(i, j, m.Network.Weight(i, j), !m.Visible.Contains(from, to))
			}
		}
	}
}

func TestARefitIsNearlyTheFitToTheVisibleDyads(t *testing.T) {
	eachModel(t, mixedArcs(t), []string{"absdiff(age)"}, func(t *testing.T, net *network.Network, o Options) {
		checkVisibleScores(t, net, o, 0.3)
	})
}

// The network is sparse, but nearly all classmates are tied.
func TestARefitKnowsTheDyadsThatTermsMakeLikely(t *testing.T) {
	const classes = 39
	net := arcsOf(t, 2, 3*classes, 1, func(i, j int) float64 {
		return []float64{0.005, 0.9}[analysis.OneIf(i%classes == j%classes)]
	})
	net = withNumbers(net, "class", func(i int) float64 { return float64(i % classes) })
	classmates := net.FilterEdges(func(e network.Edge) bool { return e.Source%classes == e.Target%classes }).Undirected()
	for _, term := range []string{"nodematch(class)", "edgecov(classmates)"} {
		o := Options{By: byTeam, Family: Bernoulli, Terms: []string{term}}
		o.Networks = map[string]*network.Network{"classmates": classmates}
		checkVisibleScores(t, net, o, 0.6) // a node that lost all its edges is given half of one
	}
}

// The exact fit to the visible dyads has scores of zero there.
func checkVisibleScores(t *testing.T, net *network.Network, o Options, tolerance float64) {
	o.Holdout = oneOfFive
	f := internalFit(t, net, o)
	m, at := f.model, f.model.At(t.Context(), f.ml.full.theta)
	score, variance := m.Vector(), m.Vector()
	eachDyad(m, func(i, j int32, y float64, hidden bool) {
		if hidden {
			return
		}
		mean, w, _ := at.Dyad(i, j)
		add := func(k int, x float64) {
			score[k] += x * (y - mean)
			variance[k] += x * x * w
		}
		add(int(m.Classes.Of[i]), 1)
		add(int(m.Classes.Of[j]), 1)
		add(m.EffectCount, m.Covariates.Predictor(i, j, []float64{1, 0}))
		add(m.EffectCount+m.TermCount+m.PairOf(i, j), 1)
	})
	for k := range score {
		near(t, "a score", score[k], 0, tolerance*math.Sqrt(variance[k]+1))
	}
}

func TestHiddenDyadsHaveNoSay(t *testing.T) {
	net := mixedArcs(t)
	emptied := net.Within(net.Dyads().Hiding(oneOfFive))
	for _, o := range append(allModels(), allModels("mutual", "absdiff(age)")[:2]...) {
		o.Holdout, o.Criteria, o.Folds = oneOfFive, []Criterion{CV}, 2
		if !reflect.DeepEqual(mustFit(t, net, o), mustFit(t, emptied, o)) {
			t.Errorf("the %s fit with %s effects and the terms %v depends on the hidden edges", o.Family, o.Effects, o.Terms)
		}
	}
}

func TestAwkwardFoldsHaveAFit(t *testing.T) {
	forRandomFits(t, func(t *testing.T, c randomCase, net *network.Network, r *Result, _ *rand.Rand) {
		if r.Edges >= 3*r.Nodes { // or else a fold could leave too little
			c.options.Holdout = oneOfFive
			mustFit(t, net, c.options)
		}
	})
}

func TestTheFoldsAreScoredOnTheirHiddenDyads(t *testing.T) {
	for _, o := range allModels("absdiff(age)") {
		f, settings := internalFit(t, mixedArcs(t), o), mlSettings{purpose: forPrediction, count: 1}
		lambdas := []float64{f.lasso.path[0].lambda, f.lasso.path[0].lambda / 1000}
		got, want := make([]float64, 2), make([]float64, 2)
		for fold := range 5 {
			holdout := network.Holdout{Seed: 1, Folds: 5, Fold: fold}
			deviance, _, err := scoreFold(t.Context(), f.model, holdout, lambdas, settings)
			if err != nil {
				t.Fatal(err)
			}
			spec := f.model.Spec
			spec.Visible = spec.Dyads.Hiding(holdout)
			m, _ := newLikelihood(t.Context(), spec, settings)
			ml, at, _ := fitML(t.Context(), m, settings)
			l, _ := newLasso(t.Context(), at, ml)
			for step, lambda := range lambdas {
				theta, _, _ := l.next(t.Context(), lambda)
				got[step] += deviance[step]
				eachDyad(m, func(i, j int32, y float64, hidden bool) {
					if eta := m.Predictor(theta, i, j); hidden {
						b, _, _ := m.Family.Cumulants(math.Exp(eta))
						want[step] -= 2 * (y*eta - b)
					}
				})
			}
		}
		near(t, "the held-out deviance", got[1]/want[1], 1, 0.005)
		near(t, "its fall along the path", (got[0]-got[1])/(want[0]-want[1]), 1, 0.005)
	}
}

// Many nodes lose every edge.
func TestASparseRefitExpectsTheHiddenEdges(t *testing.T) {
	net := planted(t, 1, chances, 4, 3000, func(r, s int) float64 { return []float64{2e-4, 8e-4}[analysis.OneIf(r == s)] })
	o := Options{By: byTeam, Holdout: oneOfFive}
	model, err := NewModel(net, o, mustFit(t, net, o))
	if err != nil {
		t.Fatal(err)
	}
	drawn, err := model.Draw(t.Context(), analysis.Random(2, 0))
	if err != nil {
		t.Fatal(err)
	}
	near(t, "the edges drawn over those observed", float64(drawn.EdgeCount())/float64(net.EdgeCount()), 1, 0.03)
	for i := range int32(drawn.NodeCount() - 1) {
		if p := model.Probability(i, i+1); p < 1e-7 {
			t.Fatalf("nodes %d and %d have the probability %v", i, i+1, p)
		}
	}
}

func TestHiddenCountsAreNotTakenForOverdispersion(t *testing.T) {
	for _, dispersion := range []float64{1, 3} {
		law := generative.Law{Link: generative.Counts, Dispersion: dispersion}
		net := planted(t, 1, law, 3, 40, func(r, s int) float64 { return float64(5 + 10*r) })
		for _, effects := range []Effects{NodeEffects, BlockEffects} {
			r := mustFit(t, net, Options{By: byTeam, Effects: effects, Holdout: oneOfFive})
			near(t, "the dispersion", float64(r.Dispersion.Estimate)/dispersion, 1, 0.06)
		}
	}
}
