package blockmodel

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"regexp"
	"runtime"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"blockfit/analysis"
	"blockfit/analysis/blockmodel/internal/likelihood"
	"blockfit/analysis/network"
	"blockfit/analysis/table"
)

var caseCount = flag.Int("cases", 40, "random networks in each property test")

// A randomCase is a small network with the attributes block, size, kind and level, and a model for it.
// They range from sparse to nearly complete, so that many have empty pairs and some have to be smoothed.
type randomCase struct {
	nodes              int
	edges              network.EdgeList
	block, kind, level []int
	size               []float64
	options            Options
}

func newRandomCase(random *rand.Rand) randomCase {
	c := randomCase{nodes: 12 + random.IntN(60)}
	blocks, spread := 2+random.IntN(6), 1.2*random.Float64()
	activity := make([]float64, c.nodes)
	for i := range activity {
		activity[i] = spread * random.NormFloat64()
		c.block, c.size = append(c.block, random.IntN(blocks)), append(c.size, float64(random.IntN(30)))
		c.kind, c.level = append(c.kind, random.IntN(2)), append(c.level, random.IntN(3))
	}
	base, phi := -3+3.5*random.Float64(), make([]float64, network.PairIndex(0, blocks))
	for k := range phi {
		phi[k] = float64(random.IntN(2)) * 1.5 * random.NormFloat64()
	}
	for i := range c.nodes {
		for j := range i {
			eta := base + activity[i] + activity[j] + phi[network.PairIndex(c.block[i], c.block[j])]
			eta -= 0.03 * math.Abs(c.size[i]-c.size[j])
			if y := (distuv.Poisson{Lambda: math.Exp(eta), Src: random}).Rand(); y > 0 {
				c.edges.AddWeighted(int32(i), int32(j), y)
			}
		}
	}
	c.options = Options{
		By: []string{"block"}, Dispersion: 1, Errors: RobustErrors,
		Family:  []Family{Bernoulli, Poisson}[random.IntN(2)],
		Effects: []Effects{NodeEffects, BlockEffects}[random.IntN(2)],
	}
	terms := []string{"absdiff(size)", "nodematch(level)", "nodecov(size)", "nodemix(kind)"}
	for k, term := range terms {
		if random.IntN(3) == 0 && (k < 2 || c.options.Effects == BlockEffects) {
			c.options.Terms = append(c.options.Terms, term)
		}
	}
	return c
}

// network builds the case with node i in place order[i], and its size in another unit.
func (c randomCase) network(t testing.TB, order []int, unit float64) *network.Network {
	node, edges := make([]int, c.nodes), network.EdgeList{Weights: c.edges.Weights}
	for i, place := range order {
		node[place] = i
	}
	for k := range c.edges.Sources {
		edges.Add(int32(order[c.edges.Sources[k]]), int32(order[c.edges.Targets[k]]))
	}
	net, err := network.FromEdges(network.NumberedIDs(c.nodes), edges, false)
	if err != nil {
		t.Fatal(err)
	}
	whole := func(name string, values []int) *network.Attribute {
		return network.NewAttribute(name, c.nodes, func(i int) table.Value { return table.Integer(values[node[i]]) })
	}
	return net.WithAttributes(whole("block", c.block), whole("kind", c.kind), whole("level", c.level),
		network.NewAttribute("size", c.nodes, func(i int) table.Value { return table.Number(unit * c.size[node[i]]) }))
}

var mayBeRefused = regexp.MustCompile("is aliased|at least two blocks")

// forRandomFits checks the random cases that have a fit.
func forRandomFits(t *testing.T, check func(t *testing.T, c randomCase, net *network.Network, r *Result, random *rand.Rand)) {
	fitted := 0
	for seed := range *caseCount {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			random := analysis.Random(uint64(seed), 0)
			c := newRandomCase(random)
			net := c.network(t, random.Perm(c.nodes), 1)
			r, err := Fit(t.Context(), net, c.options)
			if input := new(analysis.InputError); errors.As(err, &input) && mayBeRefused.MatchString(err.Error()) {
				t.Log(err)
				return
			} else if err != nil {
				t.Fatal(c.options, err)
			}
			fitted++
			check(t, c, net, r, random)
		})
	}
	if fitted < *caseCount*9/10 {
		t.Errorf("only %d of %d cases had a fit", fitted, *caseCount)
	}
}

func TestConstraintsHold(t *testing.T) {
	forRandomFits(t, func(t *testing.T, _ randomCase, _ *network.Network, r *Result, _ *rand.Rand) {
		for _, e := range []Estimates{r.ML, r.Lasso.Estimates} {
			sum := 0.0
			for _, effect := range e.Effects {
				sum += effect.Estimate
			}
			near(t, "the sum of the effects", sum, 0, 1e-10)
			for b := range r.Blocks {
				sum = 0
				for s := range r.Blocks {
					sum += e.Phi[network.PairIndex(b, s)].Estimate
				}
				near(t, "a row sum of phi", sum, 0, 1e-9)
			}
			for _, phi := range e.Phi {
				if listed := slices.Contains(e.Reduced, Pair{phi.R, phi.S}); listed != (phi.Estimate > 0 && phi.Edges > 0) {
					t.Errorf("%+v is in the reduced graph: %v", phi, listed)
				}
			}
		}
	})
}

func TestNodeNamesAndUnitsDoNotMatter(t *testing.T) {
	forRandomFits(t, func(t *testing.T, c randomCase, _ *network.Network, want *Result, random *rand.Rand) {
		const unit = 365.25
		got := mustFit(t, c.network(t, random.Perm(c.nodes), unit), c.options)
		for _, terms := range [][]Term{got.ML.Terms, got.Lasso.Terms} {
			for k := range terms {
				if terms[k].Name == "absdiff(size)" || terms[k].Name == "nodecov(size)" {
					terms[k].Estimate, terms[k].SE = unit*terms[k].Estimate, unit*terms[k].SE
				}
			}
		}
		sameFit(t, got, want, 1e-7)
		if !slices.Equal(got.Findings, want.Findings) {
			t.Errorf("the findings are %v, want %v", got.Findings, want.Findings)
		}
	})
}

func TestTheUnitOfTheWeightsDoesNotMatter(t *testing.T) {
	forRandomFits(t, func(t *testing.T, c randomCase, _ *network.Network, _ *Result, random *rand.Rand) {
		c.options.Family, c.options.Dispersion = Poisson, AutoDispersion
		weights, sd := slices.Clone(c.edges.Weights), float64(random.IntN(3))
		for k := range weights { // counts, or measured weights that are more or less bursty
			weights[k] *= math.Exp(sd * random.NormFloat64())
		}
		order := random.Perm(c.nodes)
		fit := func(unit float64) *Result {
			c.edges.Weights = floats.ScaleTo(make([]float64, len(weights)), unit, weights)
			return mustFit(t, c.network(t, order, 1), c.options)
		}
		want := fit(1)
		for _, unit := range []float64{1000, 1.0 / 3600, 1e-12, 1e12} {
			got := fit(unit)
			if !slices.Equal(got.Findings, want.Findings) || !slices.Equal(got.Lasso.Reduced, want.Lasso.Reduced) {
				t.Errorf("in the unit %v the findings are %v and the lasso keeps %v, want %v and %v",
					unit, got.Findings, got.Lasso.Reduced, want.Findings, want.Lasso.Reduced)
			}
			near(t, "the dispersion", got.Dispersion.Used/unit/want.Dispersion.Used, 1, 1e-6)
			for k, phi := range want.ML.Phi {
				near(t, "phi", got.ML.Phi[k].Estimate, phi.Estimate, 1e-5)
				near(t, "its interval", got.ML.Phi[k].Low, phi.Low, 1e-4*(1+phi.SE))
				near(t, "its p-value", *got.ML.Phi[k].PAdjusted, *phi.PAdjusted, 1e-3)
			}
		}
	})
}

func TestEveryResultHasCoherentTests(t *testing.T) {
	forRandomFits(t, func(t *testing.T, _ randomCase, _ *network.Network, r *Result, _ *rand.Rand) {
		if _, err := json.Marshal(r); err != nil { // it refuses a number that is not finite
			t.Fatal(err)
		}
		for _, phi := range r.ML.Phi {
			normal := 1.9599 * phi.SE
			if phi.SE < phi.SEIndependent || phi.Low > phi.Estimate-normal || phi.High < phi.Estimate+normal {
				t.Errorf("%+v has too narrow an interval", phi)
			}
			passes := phi.Estimate > 0 && *phi.Excess > 0 && *phi.PAdjusted <= 0.05 && phi.Edges >= FewestEdges
			if phi.Finding && !passes || phi.Finding != slices.Contains(r.Findings, Pair{phi.R, phi.S}) {
				t.Errorf("%+v is wrongly marked or listed", phi)
			}
		}
	})
}

// dyadScores sums Y - mu dyad by dyad: by node, by pair and times each covariate. It shares no shortcut
// with the solver, and reads the covariates from their definitions.
func dyadScores(f *fit, e Estimates) (byEffect map[string]float64, byPair, byTerm []float64, logLik float64) {
	net := f.sample.net
	number := func(name string, i int) float64 {
		attribute, _ := net.Attribute(name)
		return attribute.Value(i).Number
	}
	covariate := func(name string, i, j int) float64 {
		switch name {
		case "absdiff(size)":
			return math.Abs(number("size", i) - number("size", j))
		case "nodecov(size)":
			return number("size", i) + number("size", j)
		case "nodematch(level)":
			return float64(analysis.OneIf(number("level", i) == number("level", j)))
		}
		a, b := number("kind", i), number("kind", j)
		return float64(analysis.OneIf(name == fmt.Sprint("nodemix(kind).", min(a, b), ".", max(a, b))))
	}
	effectName := func(i int) string {
		if f.model.NodeEffects {
			return net.IDs()[i]
		}
		return f.sample.blocks[f.sample.block[i]].Label
	}
	effect := map[string]float64{}
	for _, value := range e.Effects {
		effect[value.Name] = value.Estimate
	}
	byEffect, byPair, byTerm = map[string]float64{}, make([]float64, len(e.Phi)), make([]float64, len(e.Terms))
	for i := range net.NodeCount() {
		for j := range i {
			if !f.model.Dyads.Contains(int32(i), int32(j)) {
				continue
			}
			c, y := f.model.PairOf(int32(i), int32(j)), net.Weight(int32(i), int32(j))
			first, second := effectName(i), effectName(j)
			eta := e.Intercept + effect[first] + effect[second] + e.Phi[c].Estimate
			for _, term := range e.Terms {
				eta += term.Estimate * covariate(term.Name, i, j)
			}
			mean := math.Exp(eta)
			if f.options.Family == Bernoulli {
				mean = 1 / (1 + math.Exp(-eta))
				logLik += y*eta - math.Log1p(math.Exp(eta))
			} else {
				logLik += distuv.Poisson{Lambda: mean}.LogProb(y)
			}
			byEffect[first] += y - mean
			byEffect[second] += y - mean
			byPair[c] += y - mean
			for k, term := range e.Terms {
				byTerm[k] += (y - mean) * covariate(term.Name, i, j)
			}
		}
	}
	return byEffect, byPair, byTerm, logLik
}

// checkKKT checks that a step of the path is the lasso's optimum, with scores to within slack.
func checkKKT(t *testing.T, f *fit, step pathStep, slack float64) {
	t.Helper()
	ml, e := f.estimates(f.ml.full), f.estimates(estimate{theta: step.theta, totals: f.ml.full.totals})
	byEffect, byPair, byTerm, logLik := dyadScores(f, e)
	near(t, "the step's loglik", step.logLik, logLik, slack)
	for name, score := range byEffect {
		near(t, "the score of "+name, score, 0, slack)
	}
	check := func(name string, estimate, score, penalty, slack float64) {
		if estimate != 0 {
			near(t, "the score of "+name, score, math.Copysign(penalty, estimate), slack)
		} else if math.Abs(score) > penalty+slack {
			t.Errorf("%s is zero, but its score %v exceeds its penalty %v", name, score, penalty)
		}
	}
	for k, term := range e.Terms {
		spread := f.model.TermScale[k] * f.model.Covariates.Columns[k].Unit
		check(term.Name, term.Estimate, byTerm[k], step.lambda/(ml.Terms[k].Estimate*ml.Terms[k].Estimate*spread), 60*slack)
	}
	for c, pair := range f.model.Pairs.All() {
		if pair.R != pair.S {
			score := byPair[c] - byPair[network.PairIndex(pair.R, pair.R)] - byPair[network.PairIndex(pair.S, pair.S)]
			check(fmt.Sprint("phi ", pair), e.Phi[c].Estimate, score, step.lambda/(ml.Phi[c].Estimate*ml.Phi[c].Estimate), slack)
		}
	}
}

func internalFit(t testing.TB, net *network.Network, o Options) *fit {
	t.Helper()
	o, _ = o.Resolve(net)
	s, err := newSample(net, o)
	if err != nil {
		t.Fatal(err)
	}
	purpose := forInference
	if o.Holdout.Folds > 0 {
		purpose = forPrediction
	}
	f, err := fitSample(t.Context(), s, o, purpose)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func TestEveryStepIsOptimal(t *testing.T) {
	forRandomFits(t, func(t *testing.T, c randomCase, net *network.Network, _ *Result, _ *rand.Rand) {
		f := internalFit(t, net, c.options)
		if !slices.Equal(f.ml.statistics, f.model.Observed) {
			return // even the null fit had to be smoothed
		}
		for _, step := range f.lasso.path {
			checkKKT(t, f, step, 1e-7*max(10, slices.Max(f.model.Observed)))
		}
		if len(f.lasso.path) > 1 && f.lasso.path[1].df == f.lasso.path[0].df {
			t.Error("nothing enters at step 1, so lambda_max is not the least lambda that zeroes everything")
		}
	})
}

// Large blocks are summed over proxies, and their standard errors come from a few polynomials.
// Telling every node apart switches both off.
func TestInterpolationAgreesWithExactSums(t *testing.T) {
	const nodes, blocks = 700, 3
	random := analysis.Random(5, 0)
	c := randomCase{nodes: nodes, kind: make([]int, nodes), level: make([]int, nodes), size: make([]float64, nodes)}
	activity := make([]float64, nodes)
	for i := range nodes {
		activity[i], c.block = 1.3*random.NormFloat64(), append(c.block, i%blocks)
		for j := range i {
			eta := -2 + activity[i] + activity[j] + float64(analysis.OneIf(i%blocks == j%blocks))
			if random.Float64() < 1/(1+math.Exp(-eta)) {
				c.edges.Add(int32(i), int32(j))
			}
		}
	}
	net := c.network(t, random.Perm(nodes), 1)
	checkAgainstExactSums(t, net, Options{By: []string{"block"}}, 1e-8)
}

// With terms, the sums are swept and the errors come from a few responses of the effects.
func TestSweepsAgreeWithExactSums(t *testing.T) {
	const nodes, blocks = 520, 7
	random := analysis.Random(6, 0)
	c := randomCase{nodes: nodes, level: make([]int, nodes)}
	activity := make([]float64, nodes)
	for i := range nodes {
		activity[i], c.block, c.kind = random.ExpFloat64()/2, append(c.block, i%blocks), append(c.kind, random.IntN(2))
		c.size = append(c.size, random.NormFloat64()+float64(i%blocks)/4)
		for j := range i {
			eta := -4.5 + activity[i] + activity[j] + float64(analysis.OneIf(i%blocks == j%blocks))
			eta -= math.Abs(c.size[i]-c.size[j]) / 2
			if random.Float64() < 1/(1+math.Exp(-eta)) {
				c.edges.AddWeighted(int32(i), int32(j), float64(1+random.IntN(4)))
			}
		}
	}
	net := c.network(t, random.Perm(nodes), 1)
	for _, family := range []Family{Bernoulli, Poisson} {
		o := Options{By: []string{"block"}, Family: family, Effects: NodeEffects}
		o.Terms = []string{"absdiff(size)", "nodematch(kind)"}
		checkAgainstExactSums(t, net, o, 2e-6)
	}
}

func checkAgainstExactSums(t *testing.T, net *network.Network, o Options, tolerance float64) {
	o, _ = o.Resolve(net)
	interpolated := internalFit(t, net, o)
	spec := interpolated.model.Spec
	spec.DistinctNodes = true
	apart, err := likelihood.NewModel(t.Context(), spec)
	if err != nil {
		t.Fatal(err)
	}
	exact := *interpolated
	exact.model = apart
	if err := exact.estimate(t.Context(), forInference); err != nil {
		t.Fatal(err)
	}
	sameFit(t, interpolated.describe(net.NodeCount()), exact.describe(net.NodeCount()), tolerance)
}

func TestTheNumberOfCoresDoesNotMatter(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, effects := range []Effects{NodeEffects, BlockEffects} {
		o := Options{By: []string{"team"}, Effects: effects, Terms: []string{"absdiff(age)"}, Bootstrap: 4}
		o.Criteria, o.Folds = []Criterion{BIC, CV}, 3
		runtime.GOMAXPROCS(1)
		one := mustFit(t, teams(t), o)
		runtime.GOMAXPROCS(8)
		if eight := mustFit(t, teams(t), o); !reflect.DeepEqual(one, eight) {
			t.Errorf("with %s effects, one core and eight give different results", effects)
		}
	}
}
