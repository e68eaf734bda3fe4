package sbm

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"blockfit/analysis"
	"blockfit/analysis/network"
)

// shapes returns a network in each shape that it can take, with a third of its edges or so left out.
func shapes(net *network.Network, blocks []int32) map[string]*network.Network {
	random := analysis.Random(3, 0)
	nodes := int32(net.NodeCount())
	silent, second := make([]bool, nodes), make([]bool, nodes)
	for v := range nodes {
		silent[v] = v%5 == 0
		second[v] = blocks[v] == 1
	}
	var pairs network.EdgeList
	for range 4 * nodes {
		pairs.Add(random.Int32N(nodes), random.Int32N(nodes))
	}
	all := map[string]*network.Network{"complete": net}
	if !net.Directed() {
		all["two modes"] = must(net.Within(net.Dyads().AcrossModes(second)).WithModes(second))
	}
	for name, whole := range maps.Clone(all) {
		observing := func(dyads *network.Dyads) *network.Network {
			return must(whole.Within(dyads).WithShape(dyads.SecondMode(), dyads.Unobserved()))
		}
		all[name+", non-respondents"] = observing(whole.Dyads().WithNonRespondents(silent))
		all[name+", both"] = observing(must(whole.Dyads().WithNonRespondents(silent).WithUnobserved(pairs)))
	}
	return all
}

// The fit is checked against the textbook's equations, dyad by dyad.
func TestVEMSolvesItsEquations(t *testing.T) {
	const k = 3
	for _, directed := range []bool{false, true} {
		whole, blocks := planted{sizes: []int{30, 20, 15}, rate: func(r, s int) float64 {
			return []float64{0.3, 0.08, 0.12, 0.08, 0.35, 0.25, 0.12, 0.25, 0.4}[r*k+s]
		}, directed: directed}.draw(2)
		for name, net := range shapes(whole, blocks) {
			for _, holdout := range []network.Holdout{{}, {Seed: 1, Folds: 4, Fold: 2}} {
				t.Run(fmt.Sprint(name, directed, holdout), func(t *testing.T) { checkEquations(t, net, holdout) })
			}
		}
	}
}

func checkEquations(t *testing.T, net *network.Network, holdout network.Holdout) {
	const k = 3
	fit := must(Fit(t.Context(), net, Options{Method: VEM, MinBlocks: k, MaxBlocks: k, Holdout: holdout}))
	tau, modes, visible := fit.Memberships.Probability, fit.blockModes(), net.Dyads().Hiding(holdout)
	open := func(r, s int32) bool { return !net.TwoMode() || modes[r] != modes[s] }
	var edges, pairs [k][k]float64
	scores := make([][k]float64, net.NodeCount())
	complete, entropy, penalty := 0.0, 0.0, 0.0
	for i := range int32(len(scores)) {
		for j := range visible.Partners(i) {
			for pair := range int32(k * k) {
				r, s, y := pair/k, pair%k, net.Weight(i, j)
				if !open(r, s) {
					continue
				}
				b, both := min(max(float64(fit.B[r][s]), leastRate), 1-leastRate), tau(i, r)*tau(j, s)
				logChance := y*math.Log(b) + (1-y)*math.Log(1-b)
				complete += both * logChance
				scores[i][r] += tau(j, s) * logChance
				scores[j][s] += tau(i, r) * logChance
				if !net.Directed() {
					r, s = min(r, s), max(r, s)
				}
				edges[r][s] += both * y
				pairs[r][s] += both
			}
		}
	}
	for i := range int32(len(scores)) {
		for r := range k {
			scores[i][r] += math.Log(fit.Rho[r] * float64(analysis.OneIf(modes[r] == visible.ModeOf(i))))
		}
		for r := range int32(k) {
			near(t, "tau", tau(i, r), math.Exp(scores[i][r]-floats.LogSumExp(scores[i][:])), 1e-5)
			complete += tau(i, r) * math.Log(fit.Rho[r])
			entropy -= tau(i, r) * math.Log(max(tau(i, r), 1e-300))
		}
	}
	for pair := range int32(k * k) {
		if r, s := pair/k, pair%k; open(r, s) && (net.Directed() || r <= s) {
			near(t, "b", float64(fit.B[r][s]), edges[r][s]/pairs[r][s], 1e-9)
			penalty += math.Log(float64(visible.Count()))
		}
	}
	for r, mode := range modes {
		if slices.Index(modes, mode) < r { // the shares of a mode's blocks sum to 1
			penalty += math.Log(float64(visible.ModeSizes()[mode]))
		}
	}
	near(t, "the ICL", float64(fit.ICL), complete-penalty/2, 1e-6)
	near(t, "the bound", float64(fit.Bound), complete+entropy, 1e-6)
	near(t, "the ICL, scored afresh", must(Score(net, Options{Holdout: holdout}, fit)), float64(fit.ICL), 1e-6)
	if entropy < 0.5 {
		t.Errorf("an entropy of %g leaves the memberships too certain to test", entropy)
	}
}

func TestNoIterationLowersTheBound(t *testing.T) {
	for seed := range uint64(8) {
		random := analysis.Random(seed, 0)
		net := randomNetwork(random, 40, 0.15, seed&1 != 0, 1)
		data := newSample(net, Options{Method: VEM, Holdout: network.Holdout{Folds: int(seed & 2)}})
		labels := make([]int32, 40)
		for v := range labels {
			labels[v] = random.Int32N(4)
		}
		fit := newMixture(data, make([]int, 4), hardMemberships(labels))
		for range 30 {
			before := fit.bound
			fit.iterate(t.Context(), precision{iterations: 1, leastShare: finalPrecision.leastShare})
			if fit.bound < before-1e-6 {
				t.Fatalf("seed %d: the bound fell from %v to %v", seed, before, fit.bound)
			}
		}
	}
}

func TestMembershipsSurviveJSON(t *testing.T) {
	written, read := &Memberships{[]int{0, 2, 3}, []Share{{0, 0.25}, {2, 0.75}, {1, 1}}}, new(Memberships)
	if err := json.Unmarshal(must(json.Marshal(written)), read); err != nil || !reflect.DeepEqual(read, written) {
		t.Errorf("read %v with the error %v", read, err)
	}
}
