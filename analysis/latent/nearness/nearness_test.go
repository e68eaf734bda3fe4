package nearness

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/stat"

	"blockfit/analysis"
	"blockfit/analysis/latent/geometry"
	"blockfit/analysis/network"
)

const nodes = 150

// testOf draws a network with the given chances, and tests a map on one fold of it.
func testOf(t *testing.T, z geometry.Points, chance func(i, j int) float64, random *rand.Rand) *Test {
	var edges network.EdgeList
	for j := range nodes {
		for i := range j {
			if random.Float64() < chance(i, j) {
				edges.Add(int32(i), int32(j))
			}
		}
	}
	net, err := network.FromEdges(network.NumberedIDs(nodes), edges, false)
	if err != nil {
		t.Fatal(err)
	}
	return Combine([]Fold{Measure(net, net.Dyads(), network.Holdout{Seed: random.Uint64(), Folds: 5}, z, random)})
}

// Edges are short on a map that has the hubs in its middle, but no shorter than their degrees predict.
func TestTheStatisticIsStandardNormalWhereAMapShowsOnlyTheDegrees(t *testing.T) {
	const replicates = 200
	z := geometry.NormalPoints(nodes, 2, 1, analysis.Random(1, 0))
	weights := make([]float64, nodes)
	for i := range weights {
		weights[i] = 0.7 * math.Exp(-math.Hypot(z.At(i)[0], z.At(i)[1]))
	}
	statistics := make([]float64, replicates)
	for k := range statistics {
		statistics[k] = testOf(t, z, func(i, j int) float64 { return weights[i] * weights[j] }, analysis.Random(2, uint64(k))).Z
	}
	if mean, sd := stat.MeanStdDev(statistics, nil); math.Abs(mean) > 0.25 || math.Abs(sd-1) > 0.2 {
		t.Errorf("z has mean %.2f and SD %.2f", mean, sd)
	}
}

// With half the nodes at each of two places, a length is 0 or 1 with equal chances, so it has mean and SD one half. If a fifth of
// the edges cross, they are (0.5 - 0.2) / 0.5 SDs shorter.
func TestTwoGroupsShortenTheEdgesByTheClosedForm(t *testing.T) {
	z := geometry.NewPoints(nodes, 1)
	for i := range nodes {
		z.Coordinates[i] = float64(i % 2)
	}
	chance := func(i, j int) float64 { return 0.8 - 0.6*z.Distance(i, j) }
	if got := testOf(t, z, chance, analysis.Random(1, 0)); !got.Passed() || math.Abs(got.Shortening-0.6) > 0.08 {
		t.Errorf("%+v", *got)
	}
}
