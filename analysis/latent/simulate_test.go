package latent

import (
	"errors"
	"math"
	"testing"

	"blockfit/analysis"
	"blockfit/analysis/network"
)

func simulated(t testing.TB, p Parameters, seed uint64) (*network.Network, State) {
	t.Helper()
	net, positions, err := Simulate(t.Context(), p, analysis.Random(seed, 0))
	if err != nil {
		t.Fatal(err)
	}
	return net, State{Intercept: p.Intercept, Positions: positions}
}

func TestSimulatedEdgesFollowTheModelAtEveryDistance(t *testing.T) {
	for _, p := range []Parameters{{1500, 2, -2, 1}, {1500, 2, 3, 12}, {900, 1, 40, 100}, {900, 5, 1, 1.5}, {900, 2, -1, 0.01}} {
		net, truth := simulated(t, p, 1)
		const bins = 10
		var observed, expected, variance [bins]float64
		for i := range p.Nodes {
			for j := range i {
				chance := truth.Probability(i, j)
				bin := min(bins-1, int(-math.Log(chance)))
				observed[bin] += net.Weight(int32(i), int32(j))
				expected[bin] += chance
				variance[bin] += chance * (1 - chance)
			}
		}
		for bin := range bins {
			if math.Abs(observed[bin]-expected[bin]) > 4*math.Sqrt(variance[bin]) {
				t.Errorf("%+v, bin %d: %g edges, expected %.1f", p, bin, observed[bin], expected[bin])
			}
		}
	}
}

func TestSimulateRefusesBadParameters(t *testing.T) {
	for _, p := range []Parameters{{1, 2, 0, 1}, {9, 0, 0, 1}, {9, 2, math.NaN(), 1}, {9, 2, 0, -1}, {100_000, 2, 5, 1}} {
		_, _, err := Simulate(t.Context(), p, analysis.Random(1, 0))
		if _, ok := errors.AsType[*analysis.InputError](err); !ok {
			t.Errorf("%+v: got %v, want an input error", p, err)
		}
	}
}

func BenchmarkSimulateTenMillionEdges(b *testing.B) {
	for b.Loop() {
		net, _ := simulated(b, Parameters{Nodes: 1_000_000, Dim: 2, Intercept: -9.4, PriorSD: 1}, 1)
		b.ReportMetric(float64(net.EdgeCount()), "edges")
	}
}
