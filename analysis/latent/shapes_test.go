package latent

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"blockfit/analysis"
	"blockfit/analysis/latent/geometry"
	"blockfit/analysis/latent/internal/field"
	"blockfit/analysis/network"
)

// drawShapes draws a network in each shape from one state.
func drawShapes(t *testing.T, truth State) map[string]*network.Network {
	t.Helper()
	must := func(net *network.Network, err error) *network.Network {
		if err != nil {
			t.Fatal(err)
		}
		return net
	}
	n := truth.Positions.Len()
	random := analysis.Random(1, 0)
	third := make([]bool, n)
	var pairs network.EdgeList
	for i := range third {
		third[i] = i%3 == 0
		for range n / 10 {
			pairs.Add(int32(i), random.Int32N(int32(n)))
		}
	}
	empty := func(directed bool) *network.Network {
		return must(network.FromEdges(network.NumberedIDs(n), network.EdgeList{}, directed))
	}
	shapes := map[string]*network.Network{
		"undirected":      empty(false),
		"directed":        empty(true),
		"two modes":       must(empty(false).WithModes(third)),
		"unobserved":      must(empty(false).WithUnobserved(pairs)),
		"non-respondents": must(must(empty(true).WithUnobserved(pairs)).WithNonRespondents(third)),
	}
	for name, nodes := range shapes {
		shapes[name] = must(model{nodes, []State{truth}}.Draw(t.Context(), random))
	}
	return shapes
}

// withEffects gives a state the node effects that a network's shape calls for.
func withEffects(s State, net *network.Network, sd float64) (State, prior) {
	d := newData(net, network.Holdout{})
	pr := flatPrior(slices.Repeat([]float64{math.Inf(1)}, len(d.effectGroups()))...)
	s.Effects = geometry.NormalPoints(d.effectCount(pr), 1, sd, analysis.Random(1, 3)).Coordinates
	return s, pr
}

// textbookSums returns the log-likelihood and its gradient, dyad by dyad.
func textbookSums(d *data, s State) (loglik float64, gradient []float64) {
	n, dim := d.nodes(), s.Positions.Dim
	gradient = make([]float64, len(s.vector()))
	for i := range n {
		for j := range n {
			if !d.dyads.Contains(int32(i), int32(j)) || !d.dyads.Ordered() && j < i {
				continue
			}
			distance := floats.Distance(s.Positions.At(i), s.Positions.At(j), 2)
			x := s.Intercept - distance
			var effects []int
			if s.Effects != nil {
				effects = []int{i, len(s.Effects) - n + j}
			}
			for _, k := range effects {
				x += s.Effects[k]
			}
			y, p := d.net.Weight(int32(i), int32(j)), 1/(1+math.Exp(-x))
			loglik += y*math.Log(p) + (1-y)*math.Log1p(-p)
			for axis := range dim {
				pull := (y - p) * (s.Positions.At(j)[axis] - s.Positions.At(i)[axis]) / distance
				gradient[i*dim+axis] += pull
				gradient[j*dim+axis] -= pull
			}
			for _, k := range effects {
				gradient[n*dim+k] += y - p
			}
			gradient[len(gradient)-1] += y - p
		}
	}
	return loglik, gradient
}

func TestEverySumHasOneTermForEachDyad(t *testing.T) {
	for _, dim := range []int{1, 2, 3, 4, 5} {
		plain := State{Intercept: 1, Positions: geometry.NormalPoints(60, dim, 1.5, analysis.Random(1, 1))}
		for name, net := range drawShapes(t, plain) {
			checkSums(t, name, net, plain, flatPrior())
			state, pr := withEffects(plain, net, 1)
			checkSums(t, name+" with effects", net, state, pr)
		}
	}
}

func checkSums(t *testing.T, name string, net *network.Network, state State, flat prior) {
	t.Helper()
	d := newData(net, network.Holdout{Seed: 1, Folds: 5})
	want, gradient := textbookSums(d, state)
	p, theta := newPosterior(d, flat, state.Positions.Dim), state.vector()
	got := make([]float64, len(gradient))
	everyPair := field.NewSample(d.dyads, analysis.Random(1, 2))
	everyPair.Stratify(state.parameters(), 1e12)
	for way, value := range map[string]float64{
		"by dyads": d.edgeSum(state) - d.dyadSum(t.Context(), state), "by rows": d.exactLogLik(state),
		"with its gradient":  p.evaluate(theta, got),
		"by a sample of all": d.edgeSum(state) - state.sampledSum(everyPair),
	} {
		if math.Abs(value-want) > 1e-4 {
			t.Errorf("%s: the log-likelihood %s is %v, want %v", name, way, value, want)
		}
	}
	if !floats.EqualApprox(got, gradient, 1e-3) {
		t.Errorf("%s: the exact gradient differs", name)
	}
	checkRough := func(way string) {
		if relative := floats.Distance(got, gradient, 2) / floats.Norm(gradient, 2); !(relative < 0.003) {
			t.Errorf("%s: the gradient of %s is off by %.2g", name, way, relative)
		}
	}
	p.sample = field.NewEstimator(d.net, d.dyads, p.dim, analysis.Random(1, 2))
	p.sample.Stratify(state.parameters(), 1e12)
	p.roughGradient(theta, got)
	checkRough("a sample of all")

	guide, atStep := field.NewGuide(d.net, d.dyads, state.parameters()), state.vector()
	guide.Observe(state.parameters())
	guide.Plan(p.stateOf(slices.Repeat([]float64{0.01}, len(theta))).parameters())
	clear(got)
	for step := range field.Cycle {
		atStep[len(theta)-1] = guide.Gradient(state.parameters(), -step, p.stateOf(atStep).parameters())
		floats.AddScaled(got, 1.0/field.Cycle, atStep)
	}
	checkRough("a guide, over a cycle,")
}

// The squared z-scores of the nodes' degrees, out and in, have mean 1 if each dyad is drawn with its own probability.
func TestDrawsGiveEachNodeItsExpectedDegrees(t *testing.T) {
	const n = 300
	plain := State{Intercept: 0, Positions: geometry.NormalPoints(n, 2, 1.5, analysis.Random(1, 1))}
	for name, like := range drawShapes(t, plain) {
		truth, _ := withEffects(plain, like, 1)
		net, err := truth.Draw(t.Context(), like, analysis.Random(1, 4))
		if err != nil {
			t.Fatal(err)
		}
		var excess, variance [2 * n]float64
		for i := range int32(n) {
			for j := range net.Dyads().Partners(i) {
				p := truth.Probability(int(i), int(j))
				for _, end := range []int32{i, n + j} {
					excess[end] += net.Weight(i, j) - p
					variance[end] += p * (1 - p)
				}
			}
		}
		var squares []float64
		for end, v := range variance {
			if v > 1 {
				squares = append(squares, excess[end]*excess[end]/v)
			}
		}
		if mean := stat.Mean(squares, nil); math.Abs(mean-1) > 0.3 {
			t.Errorf("%s: the mean squared z-score is %.2f", name, mean)
		}
	}
}

func TestEveryShapeRecoversItsScalesAndEffects(t *testing.T) {
	plain := State{Intercept: 1, Positions: geometry.NormalPoints(120, 2, 2, analysis.Random(1, 1))}
	for name, like := range drawShapes(t, plain) {
		truth, _ := withEffects(plain, like, 1)
		net, err := truth.Draw(t.Context(), like, analysis.Random(1, 4))
		if err != nil {
			t.Fatal(err)
		}
		r := fitted(t, net, Options{Starts: 1})
		if !r.Geometry || r.Effects != NodeEffects || math.Abs(float64(r.PriorSD)-2) > 0.5 {
			t.Fatalf("%s: geometry %v, effects %s, prior SD %v", name, r.Geometry, r.Effects, r.PriorSD)
		}
		for _, group := range r.EffectGroups {
			if math.Abs(group.SD-1) > 0.35 {
				t.Errorf("%s: the SD of the %s effects is %.2f", name, group.Name, group.SD)
			}
		}
		if correlation := stat.Correlation(r.NodeEffects, truth.Effects, nil); correlation < 0.65 {
			t.Errorf("%s: the effects have a correlation of %.2f with the truth", name, correlation)
		}
	}
}

func TestEveryShapeRecoversTheIntercept(t *testing.T) {
	truth := State{Intercept: 1, Positions: geometry.NormalPoints(300, 2, 1.5, analysis.Random(1, 1))}
	for name, net := range drawShapes(t, truth) {
		r := fitted(t, net, Options{PriorSD: 1.5, Effects: NoEffects, Starts: 1})
		if math.Abs(r.Intercept-1) > 0.25 || r.Directed != net.Directed() || r.Edges != net.EdgeCount() {
			t.Errorf("%s: the intercept is %v, from %d of the %d edges", name, r.Intercept, r.Edges, net.EdgeCount())
		}
	}
}
