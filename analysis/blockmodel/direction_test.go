package blockmodel

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"blockfit/analysis"
	"blockfit/analysis/generative"
	"blockfit/analysis/network"
	"blockfit/analysis/table"
)

// arcsOf draws a directed network in equal teams, numbered from 0, from the odds of each arc and the coefficient of mutual.
func arcsOf(t testing.TB, teams, size int, mutual float64, odds func(i, j int) float64) *network.Network {
	sampler := generative.DyadSampler{
		Law: generative.Law{Link: generative.Odds}, Directed: true, Reciprocity: mutual,
		Intensity: func(i, j int32) float64 { return odds(int(i), int(j)) },
	}
	net, err := sampler.Draw(t.Context(), analysis.Random(5, 0), generative.Nodes(teams*size))
	if err != nil {
		t.Fatal(err)
	}
	net = withNumbers(net, "age", func(i int) float64 { return float64(i * i % 7) })
	return withNumbers(net, "team", func(i int) float64 { return float64(i / size) })
}

// reshaped returns a directed network as it is, with unobserved pairs, as two modes, and undirected with non-respondents.
func reshaped(t testing.TB, net *network.Network) map[string]*network.Network {
	must := func(net *network.Network, err error) *network.Network {
		if err != nil {
			t.Fatal(err)
		}
		return net
	}
	var unobserved network.EdgeList
	odd, silent := make([]bool, net.NodeCount()), make([]bool, net.NodeCount())
	for i := range int32(net.NodeCount()) {
		odd[i], silent[i] = i%2 == 1, i%5 == 0
		if j := (7*i + 3) % int32(net.NodeCount()); i%3 == 0 && net.Weight(i, j) == 0 {
			unobserved.Add(i, j)
		}
	}
	across := net.FilterEdges(func(e network.Edge) bool { return !odd[e.Source] && odd[e.Target] })
	isReported := func(e network.Edge) bool { return !silent[e.Source] || !silent[e.Target] }
	reported := net.Undirected().Unweighted().FilterEdges(isReported)
	return map[string]*network.Network{
		"directed": net, "unobserved": must(net.WithUnobserved(unobserved)), "two-mode": must(across.WithModes(odd)),
		"silent": must(reported.WithNonRespondents(silent)),
	}
}

// eachModel visits every shape in both families and with both kinds of effects, and the directed ones with mutual.
func eachModel(t *testing.T, directed *network.Network, terms []string, check func(*testing.T, *network.Network, Options)) {
	for name, net := range reshaped(t, directed) {
		models := allModels(terms...)
		if net.Directed() {
			models = append(models, allModels(append(slices.Clone(terms), "mutual")...)[:2]...)
		}
		for _, o := range models {
			t.Run(fmt.Sprint(name, " ", o.Family, " ", o.Effects, o.Terms), func(t *testing.T) { check(t, net, o) })
		}
	}
}

func TestTheModelOfAStoredResultReproducesEveryTotal(t *testing.T) {
	// The teams are large enough for their sums to be interpolated.
	net := arcsOf(t, 3, 70, 1, func(i, j int) float64 { return 0.02 * float64(1+i%9) * float64(1+j%4) / float64(1+i/70*(j/70)) })
	eachModel(t, net, nil, func(t *testing.T, net *network.Network, o Options) {
		data, _ := json.Marshal(mustFit(t, net, o))
		var r Result
		if err := json.Unmarshal(data, &r); err != nil {
			t.Fatal(err)
		}
		r.Lasso.Estimates = r.ML
		model, err := NewModel(net, o, &r)
		if err != nil {
			t.Fatal(err)
		}
		observed, s := model.Observed(), r.sample(net)
		byPair, sent, mutual := make([]float64, len(r.ML.Phi)), make([]float64, r.Nodes), 0.0
		for i := range int32(r.Nodes) {
			for j := range observed.Dyads().Partners(i) {
				from, to := i, j
				if observed.Dyads().ModeOf(i) == 1 {
					from, to = j, i
				}
				c, _ := r.Index(int(s.block[from]), int(s.block[to]))
				residual := observed.Weight(i, j) - model.Mean(i, j)
				byPair[c] += residual
				sent[from] += residual
				if !r.Ordered() {
					sent[to] += residual
				}
				mutual += observed.Weight(i, j)*observed.Weight(j, i) - model.Mutual(i, j)
			}
		}
		if len(o.Terms) > 0 && r.Unobserved > 0 { // some arcs are conditional in the fit, and marginal here
			return
		}
		near(t, "the largest residual of a pair", floats.Norm(byPair, math.Inf(1)), 0, 1e-5)
		if o.Effects == NodeEffects {
			near(t, "the largest residual of a sender", floats.Norm(sent, math.Inf(1)), 0, 1e-5)
		}
		if len(o.Terms) > 0 {
			near(t, "the residual of mutual", mutual, 0, 1e-5)
		}
		drawn, err := model.Draw(t.Context(), analysis.Random(1, 0))
		if err != nil || drawn.Directed() != net.Directed() || drawn.Dyads().Count() != observed.Dyads().Count() {
			t.Fatal("a draw has another shape:", err)
		}
		near(t, "the weight of a draw", drawn.TotalWeight(), observed.TotalWeight(), 6*math.Sqrt(observed.TotalWeight()))
	})
}

func TestRobustErrorsOfEveryShapeMatchRefitting(t *testing.T) {
	const teams, size = 3, 24
	random, liking := analysis.Random(3, 0), make([][teams]float64, teams*size)
	for k := range teams * len(liking) {
		liking[k/teams][k%teams] = 0.8 * random.NormFloat64()
	}
	net := arcsOf(t, teams, size, 0, func(i, j int) float64 { return math.Exp(liking[i][j/size] + liking[j][i/size] - 0.5) })
	eachModel(t, net, []string{"absdiff(age)"}, func(t *testing.T, net *network.Network, o Options) {
		r := mustFit(t, net, o)
		_, uncertainties := estimatesOf(r)
		refits := mat.NewDense(r.Nodes, len(r.ML.Phi)+1, nil)
		for node := range r.Nodes {
			o.Selected = slices.Repeat([]bool{true}, r.Nodes)
			o.Selected[node] = false
			refits.SetRow(node, mlEstimates(t, net, o))
		}
		var ratios []float64
		dependence := 0.0
		for k, u := range uncertainties[:len(r.ML.Phi)+1] {
			jackknife, dyad := 0.0, u.SEIndependent*u.SEIndependent
			for team := range slices.Chunk(mat.Col(nil, k, refits), size) {
				jackknife += (size - 1) * stat.PopVariance(team, nil)
			}
			ratios = append(ratios, u.SE/math.Sqrt(max(dyad, jackknife-dyad)))
			dependence = max(dependence, u.SE/u.SEIndependent)
		}
		if floats.Min(ratios) < 0.8 || floats.Max(ratios) > 1.2 || dependence < 1.3 {
			t.Errorf("the errors are %.2f times those from refits, and up to %.2f times the independent ones", ratios, dependence)
		}
		// The covariance gives each phi its own error, so it keeps the constraints only if it computes the same ones.
		o.Selected, o.Errors = nil, IndependentErrors
		r = mustFit(t, net, o)
		c := storedCovariance(t, net, o, r)
		near(t, "the first row's covariance with its first phi", floats.Sum(firstRow(r, c)), 0, 1e-9)
	})
}

func firstRow(r *Result, c *Covariance) (covariances []float64) {
	for s := range r.Blocks {
		at, _ := r.Index(0, s)
		covariances = append(covariances, c.Matrix.At(0, at))
	}
	return covariances
}

func TestArcsThatAreAllReturnedCountOnce(t *testing.T) {
	ties := arcsOf(t, 3, 60, 0, func(int, int) float64 { return 0.1 }).Undirected().Unweighted()
	var arcs network.EdgeList
	for edge := range ties.Edges() {
		arcs.Add(edge.Source, edge.Target)
		arcs.Add(edge.Target, edge.Source)
	}
	net, _ := network.FromEdges(ties.IDs(), arcs, true)
	o := Options{By: byTeam, Effects: BlockEffects, Terms: []string{"absdiff(age)"}}
	want, got := mustFit(t, ties, o), mustFit(t, net.WithAttributes(ties.Attributes()...), o)
	for c, phi := range got.ML.Phi {
		undirected := want.ML.Phi[network.PairIndex(got.At(c))]
		near(t, "phi", phi.Estimate, undirected.Estimate, 1e-8)
		near(t, "its error", phi.SE, undirected.SE, 0.04*undirected.SE)
	}
	near(t, "the term's error", got.ML.Terms[0].SE, want.ML.Terms[0].SE, 0.04*want.ML.Terms[0].SE)
	near(t, "reciprocity", *got.Reciprocity, 1, 0)
}

func TestDirectedFindingsAreWhatWasPlanted(t *testing.T) {
	for _, c := range []struct {
		teams                         int
		planted, oneSided, confounded string
	}{
		{5, "0>1", "0>1", ""},
		{5, "0>1 1>0 2>2", "", ""},
		{4, "0>1", "0>1", ""},
		{4, "0>1 1>0", "", "2>3 3>2"},
		{3, "0>1", "0>1", "1>2 2>0"},
		{3, "0>0", "", "1>2 2>1"},
		{2, "0>0 1>1", "", "1>1"},
	} {
		const size = 50
		net := arcsOf(t, c.teams, size, 0, func(i, j int) float64 {
			return 0.05 + 0.2*float64(analysis.OneIf(strings.Contains(c.planted, fmt.Sprint(i/size, ">", j/size))))
		})
		r := mustFit(t, net, Options{By: byTeam})
		spell := func(holds func(c int) bool) string {
			var names []string
			for c, phi := range r.ML.Phi {
				if holds(c) {
					names = append(names, phi.R+">"+phi.S)
				}
			}
			return strings.Join(names, " ")
		}
		first, _ := r.Index(0, int(c.planted[2]-'0'))
		got := []string{
			spell(func(c int) bool { return r.ML.Phi[c].Finding }), spell(func(c int) bool { return r.ML.Phi[c].OneSided }),
			spell(func(c int) bool { return slices.Contains(r.ConfoundedWith(first), c) }),
		}
		if want := []string{c.planted, c.oneSided, c.confounded}; !slices.Equal(got, want) {
			t.Errorf("among %d blocks, the findings, the one-sided and the confounded are %q, want %q", c.teams, got, want)
		}
	}
}

func TestReversingTheArcsTransposesTheFit(t *testing.T) {
	fitted := 0
	for seed := range uint64(60) {
		net, o := awkward(t, 4*seed)
		var arcs, unobserved network.EdgeList
		for arc := range net.Edges() {
			arcs.AddWeighted(arc.Target, arc.Source, arc.Weight)
		}
		for i, j := range net.Dyads().UnobservedPairs() {
			unobserved.Add(j, i)
		}
		reversed, _ := network.FromEdges(net.IDs(), arcs, true)
		reversed, _ = reversed.WithAttributes(net.Attributes()...).WithUnobserved(unobserved)
		r, err := Fit(t.Context(), net, o)
		chosen := func(l LeftOut) bool { return l.Reason == UnobservedBlock } // a tie goes against the senders
		if err != nil || len(r.Smoothed) > 0 || slices.ContainsFunc(r.LeftOut, chosen) {
			continue
		}
		fitted++
		other := mustFit(t, reversed, o)
		for c, phi := range r.ML.Phi {
			from, to := r.At(c)
			at, _ := other.Index(to, from)
			near(t, fmt.Sprint("phi of seed ", seed), other.ML.Phi[at].Estimate, phi.Estimate, 1e-6)
			near(t, fmt.Sprint("the error of seed ", seed), other.ML.Phi[at].SE, phi.SE, 1e-4*phi.SE)
			if !r.Lasso.Diverges {
				near(t, fmt.Sprint("the lasso of seed ", seed), other.Lasso.Phi[at].Estimate, r.Lasso.Phi[c].Estimate, 1e-5)
			}
		}
	}
	if fitted < 45 {
		t.Errorf("only %d of 60 networks were compared", fitted)
	}
}

func TestAwkwardNetworksOfEveryShapeAreFitted(t *testing.T) {
	for seed := range uint64(120) {
		net, o := awkward(t, seed)
		r, err := Fit(t.Context(), net, o)
		if err == nil {
			_, err = json.Marshal(r) // it refuses a number that is not finite
		}
		if err != nil && !strings.Contains(err.Error(), "at least two blocks") {
			t.Errorf("seed %d: %v", seed, err)
		}
	}
}

// Each list spans the same covariates as the one beside it, so their likelihoods are equal.
func TestDirectedTermsAgreeWithEachOther(t *testing.T) {
	net := shaped(t, "directed", true)
	sex, _ := net.Attribute("sex")
	net = withNumbers(net, "male", func(i int) float64 { return float64(sex.Codes[i]) })
	var toMen network.EdgeList
	for i, j := range (network.GroupPairs{Groups: net.NodeCount(), Ordered: true}).All() {
		if i != j && sex.Codes[i] < sex.Codes[j] {
			toMen.Add(int32(i), int32(j))
		}
	}
	covariate, _ := network.FromEdges(net.IDs(), toMen, true)
	fit := func(effects Effects, terms string) *Result {
		return mustFit(t, net, Options{
			By: byTeam, Family: Bernoulli, Effects: effects, Terms: []string{terms},
			Networks: map[string]*network.Network{"toMen": covariate},
		})
	}
	for _, mutual := range []string{"", ",mutual"} {
		for _, c := range []struct {
			effects       Effects
			first, second string
		}{
			{BlockEffects, "nodeofactor(sex)", "nodeocov(male)"},
			{BlockEffects, "nodeifactor(sex, ref=M)", "nodeicov(male)"},
			{BlockEffects, "nodefactor(sex)", "nodecov(male)"},
			{BlockEffects, "nodemix(sex)", "nodeocov(male),nodeicov(male),edgecov(toMen)"},
			{BlockEffects, "nodeifactor(team),absdiff(age)", "absdiff(age)"},
			{NodeEffects, "nodemix(sex),nodeocov(age),nodeifactor(sex)", "nodematch(sex)"},
		} {
			near(t, c.first+mutual, fit(c.effects, c.first+mutual).ML.LogLik, fit(c.effects, c.second+mutual).ML.LogLik, 1e-7)
		}
	}
	mix := fit(BlockEffects, "nodemix(sex)").ML.Terms
	arcs := fit(BlockEffects, "nodeocov(male),nodeicov(male),edgecov(toMen)").ML.Terms
	if mix[0].Name != "nodemix(sex).F.M" || mix[1].Name != "nodemix(sex).M.F" {
		t.Errorf("nodemix has the coefficients %v", mix)
	}
	near(t, "from men to women", mix[1].Estimate, arcs[0].Estimate, 1e-7)
	near(t, "from women to men", mix[0].Estimate, arcs[1].Estimate+arcs[2].Estimate, 1e-7)
}

func TestAbsorbedTermsAreDroppedAndNamed(t *testing.T) {
	o := Options{By: byTeam, Effects: NodeEffects, Terms: []string{"nodecov(age),nodemix(sex),nodefactor(sex)"}}
	r := mustFit(t, teams(t), o)
	o.Terms = []string{"nodematch(sex)"}
	near(t, "nodemix", r.ML.Terms[0].Estimate, -mustFit(t, teams(t), o).ML.Terms[0].Estimate, 1e-8)
	if !slices.Equal(r.Absorbed, []string{"nodecov(age)", "nodefactor(sex)"}) || len(r.ML.Terms) != 1 ||
		!strings.Contains(fmt.Sprint(r.Warnings), "dropped 2 terms that the node effects absorb") {
		t.Errorf("absorbed %v and fitted %v, with the warnings %v", r.Absorbed, r.ML.Terms, r.Warnings)
	}
}

func TestEachModeIsGroupedByItsOwnAttributes(t *testing.T) {
	net := shaped(t, "two-mode", false)
	team, _ := net.Attribute("team")
	only := func(mode int, name string) *network.Attribute {
		return network.NewAttribute(name, net.NodeCount(), func(i int) (value table.Value) {
			if net.Dyads().ModeOf(int32(i)) == mode {
				value = table.Text(name + team.Value(i).Text)
			}
			return value
		})
	}
	want := mustFit(t, net, Options{By: byTeam})
	got := mustFit(t, net.WithAttributes(only(0, "x"), only(1, "y")), Options{By: []string{"x", "y"}})
	for c, phi := range want.ML.Phi {
		if other := got.ML.Phi[c]; other.R != "x"+phi.R || other.S != "y"+phi.S || math.Abs(other.SE-phi.SE) > 1e-9 {
			t.Errorf("pair %d is %+v, want %+v", c, other, phi)
		}
	}
}

func TestABlockThatWasNeverObservedWithItselfIsLeftOut(t *testing.T) {
	net := spell(t, "aaabbbccc", "0-3 1-4 2-6 3-4 4-5 5-6 6-7 7-8 8-3")
	net, err := net.WithNonRespondents([]bool{true, true, true, false, false, false, false, false, false})
	if err != nil {
		t.Fatal(err)
	}
	r := mustFit(t, net, Options{By: byTeam, Effects: BlockEffects})
	if r.Blocks != 2 || r.LeftOut[0].Reason != UnobservedBlock || r.LeftOut[0].Blocks[0] != "a" {
		t.Errorf("fitted %d blocks, and left out %v", r.Blocks, r.LeftOut)
	}
}

func TestRefitsFollowTheShape(t *testing.T) {
	net := arcsOf(t, 4, 16, 1, func(i, j int) float64 { return 0.2 + 2*float64(analysis.OneIf(i/16 == 0 && j/16 == 1)) })
	eachModel(t, net, nil, func(t *testing.T, net *network.Network, o Options) {
		o.Criteria, o.Folds, o.Bootstrap = []Criterion{AIC, CV}, 2, 3
		r := mustFit(t, net, o)
		link, _ := r.Index(0, 1)
		if !slices.Contains(r.Criteria[1].Reduced, Pair{"0", "1"}) || *r.ML.Phi[link].Stability != 1 || r.Bootstrap.Failed > 0 {
			t.Errorf("cross-validation joins %v, and the bootstrap gives %v", r.Criteria[1].Reduced, *r.ML.Phi[link].Stability)
		}
		o.Criteria, o.Bootstrap = o.Criteria[:1], 0
		fewer := o
		fewer.Selected = slices.Concat(slices.Repeat([]bool{true}, 48), make([]bool, 16))
		small := mustFit(t, net, fewer)
		c, err := Compare(t.Context(), []Fitted{
			{Name: "all", Network: net, Options: o, Result: r}, {Name: "fewer", Network: net, Options: fewer, Result: small},
		})
		if err != nil || len(c.Pairs) != len(small.ML.Phi) || c.Shape != r.Shape {
			t.Fatal("the comparison is not of the shared blocks:", err)
		}
		for _, pair := range c.Pairs {
			near(t, "the refitted phi", pair.Phi[0], pair.Phi[1], 1e-9)
		}
	})
}
