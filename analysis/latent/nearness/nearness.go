// Package nearness tests whether a map predicts hidden dyads better than the degrees alone.
//
// Under the null hypothesis, the chance of an edge from i to j is proportional to w_i w_j, a weight for each end. The
// alternative multiplies that by exp(-beta d_ij), where d_ij is the distance on a map that was fitted without the hidden dyads.
// The score for beta at 0 compares the mean length of the hidden edges with that of hidden dyads drawn in proportion to w_i w_j.
//
// The weights are only estimated, and a hub lies near the middle of any map. So each distance first loses the part that its ends
// explain one at a time, which leaves the score insensitive to errors in the weights. That is the C(alpha) test of Neyman,
// "Optimal asymptotic tests of composite statistical hypotheses", in Probability and Statistics (1959).
package nearness

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"blockfit/analysis"
	"blockfit/analysis/latent/geometry"
	"blockfit/analysis/network"
)

// What a map must show to pass.
const (
	Level = 0.01
	// LeastShortening keeps a large network from passing by a slight misfit of the null hypothesis, which enough edges would
	// make significant.
	LeastShortening = 0.08
)

// A Test sets the lengths of hidden edges against those that the degrees alone predict.
type Test struct {
	Folds       int `json:"folds"`
	HiddenEdges int `json:"hidden_edges"`
	// Shortening is how much shorter they are on average, in SDs of the length of one.
	Shortening float64 `json:"shortening"`
	// Z is the sum of the folds' score statistics, over its SD under the null hypothesis.
	Z      float64 `json:"z"`
	PValue float64 `json:"p_value"`
}

// Passed reports whether the map predicts better than the degrees alone.
func (t *Test) Passed() bool { return t.PValue < Level && t.Shortening >= LeastShortening }

// Reconcile takes the figures of a stored test, as far as other maps of the same folds explain them. See [analysis.Accept].
func (t *Test) Reconcile(stored *Test) {
	const standardErrors, share = 3, 0.25
	t.Shortening = analysis.Accept(stored.Shortening, t.Shortening,
		standardErrors/math.Sqrt(float64(t.HiddenEdges+1))+share*math.Abs(t.Shortening))
	t.setZ(analysis.Accept(stored.Z, t.Z, standardErrors+share*math.Abs(t.Z)))
}

func (t *Test) setZ(z float64) { t.Z, t.PValue = z, distuv.UnitNormal.CDF(-z) }

// A Fold is the evidence of one set of hidden dyads.
type Fold struct {
	edges         int
	shortening, z float64
}

// foldCorrelation allows for the dependence of two folds' statistics, each of whose maps was fitted to the other's hidden dyads.
// It is generous, so that on random graphs the SD of Z is 1 or a little less.
const foldCorrelation = 0.15

// Combine makes one test of several folds.
func Combine(folds []Fold) *Test {
	t := &Test{Folds: len(folds)}
	for _, f := range folds {
		t.HiddenEdges += f.edges
		t.Shortening += f.shortening * float64(f.edges)
		t.Z += f.z
	}
	t.Shortening /= float64(max(t.HiddenEdges, 1))
	k := float64(len(folds))
	t.setZ(t.Z / math.Sqrt(k+k*(k-1)*foldCorrelation))
	return t
}

// Measure judges a map on the dyads that were hidden from its fit. The network is unweighted, and has edges only in its dyads.
func Measure(net *network.Network, dyads *network.Dyads, hidden network.Holdout, z geometry.Points, random *rand.Rand) Fold {
	const (
		drawsPerEdge           = 10
		fewestDraws, mostDraws = 300, 50_000
		leastSD                = 1e-9
	)
	density := float64(net.EdgeCount()) / (float64(net.Dyads().Count()) * dyads.VisibleShare())
	sources, targets := endsOf(net, hidden, density)
	fromSource, toTarget := targets.meanDistances(z, random), sources.meanDistances(z, random)
	if !net.Directed() && !net.TwoMode() {
		toTarget = fromSource
	}
	residual := func(i, j int32) float64 { return z.Distance(int(i), int(j)) - fromSource[i] - toTarget[j] }

	var observed, expected []float64
	for edge := range net.Edges() {
		if hidden.Hides(edge.Source, edge.Target) {
			observed = append(observed, residual(oriented(net, edge)))
		}
	}
	for range hidden.Folds * min(max(drawsPerEdge*len(observed), fewestDraws), mostDraws) {
		if i, j := sources.at(random.Float64()), targets.at(random.Float64()); hidden.Hides(i, j) && dyads.Contains(i, j) {
			expected = append(expected, residual(i, j))
		}
	}
	f := Fold{edges: len(observed)}
	if len(observed) == 0 || len(expected) < 2 {
		return f
	}
	if mean, sd := stat.MeanStdDev(expected, nil); sd > leastSD {
		f.shortening = (mean - stat.Mean(observed, nil)) / sd
		f.z = f.shortening / math.Sqrt(max(1-density, 0.5)/float64(len(observed))+1/float64(len(expected)))
	}
	return f
}

// oriented returns the ends of an edge, with any first mode first.
func oriented(net *network.Network, edge network.Edge) (source, target int32) {
	if net.Dyads().ModeOf(edge.Source) == 1 {
		return edge.Target, edge.Source
	}
	return edge.Source, edge.Target
}

// An end is the distribution of the node at one end of an edge, as the running sums of the nodes' weights.
type end []float64

// endsOf estimates the weights of the sources and of the targets from the edges that are not hidden.
func endsOf(net *network.Network, hidden network.Holdout, density float64) (sources, targets end) {
	out, in := make([]float64, net.NodeCount()), make([]float64, net.NodeCount())
	if !net.Directed() && !net.TwoMode() {
		in = out
	}
	for edge := range net.Edges() {
		if i, j := oriented(net, edge); !hidden.Hides(i, j) {
			out[i]++
			in[j]++
		}
	}
	canSend, canReceive := make([]float64, len(out)), make([]float64, len(out))
	for i := range out {
		mode := net.Dyads().ModeOf(int32(i))
		canSend[i], canReceive[i] = float64(1-mode), 1
		if net.TwoMode() {
			canReceive[i] = float64(mode)
		}
	}
	return newEnd(out, canSend, density), newEnd(in, canReceive, density)
}

// newEnd weighs the nodes whose eligibility is 1. It shrinks their degrees towards the mean by the share of the variance that
// chance explains, which is the linear empirical Bayes estimate.
func newEnd(degrees, eligible []float64, density float64) end {
	mean, variance := stat.PopMeanVariance(degrees, eligible)
	reliability := 0.0
	if chance := mean * (1 - density); variance > chance && chance > 0 {
		reliability = 1 - chance/variance
	}
	weights := make([]float64, len(degrees))
	for i, degree := range degrees {
		weights[i] = eligible[i] * (mean + reliability*(degree-mean))
	}
	return floats.CumSum(weights, weights)
}

// at returns the node at a quantile from 0 to below 1.
func (e end) at(quantile float64) int32 {
	node, _ := slices.BinarySearch(e, (1-quantile)*e[len(e)-1])
	return int32(node)
}

// meanDistances returns each node's mean distance to this end, over a systematic sample of it.
func (e end) meanDistances(z geometry.Points, random *rand.Rand) []float64 {
	anchors := min(4*z.Len(), 200)
	means := make([]float64, z.Len())
	offset := random.Float64()
	for k := range anchors {
		anchor := int(e.at((float64(k) + offset) / float64(anchors)))
		for i := range means {
			means[i] += z.Distance(i, anchor) / float64(anchors)
		}
	}
	return means
}
