package description

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"
)

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %.10g, want %.10g within %g", what, got, want, tolerance)
	}
}

func TestIntegerPartitions(t *testing.T) {
	near(t, "ln q(5, 2)", LogPartitions(5, 2), math.Log(3), 1e-12)
	near(t, "ln p(100)", LogPartitions(100, 500), math.Log(190569292), 1e-12)
	tables := sharedPartitionTables()
	for _, m := range []int32{0, 1, 127, 128, 1000, 10000, 10001, 1e6, 2e9} {
		for _, n := range []int32{1, 2, 3, 10, 100, 5000, 1e6} {
			want := LogPartitions(m, n)
			near(t, "the interpolated ln q", tables.LogPartitions(m, n), want, 0.1+2e-4*want)
		}
	}
}

func TestNormalScoresAreMeansOverQuantiles(t *testing.T) {
	distinct, scores := normalScores([]float64{7, 1, 1, 3})
	if !slices.Equal(distinct, []float64{1, 3, 7}) {
		t.Fatal("the distinct weights are ", distinct)
	}
	// The means of a standard normal variable below its median, and in its third and fourth quarters.
	for k, want := range []float64{-math.Sqrt(2 / math.Pi), 0.324663, 1.271106} {
		near(t, "a score", scores[k], want, 2e-6)
	}
}

func TestWeightGainIsALogBayesFactor(t *testing.T) {
	const step = 0.001
	scores := []float64{0.3, 1.9, -0.4, 1.2}
	factor := 0.0
	for mu := -8.0; mu < 8; mu += step {
		density := distuv.Normal{Sigma: math.Sqrt(0.5)}.Prob(mu)
		for _, z := range scores {
			density *= distuv.UnitNormal.Prob(z-mu) / distuv.UnitNormal.Prob(z)
		}
		factor += density * step
	}
	g := Graph{Partitions: sharedPartitionTables()}
	near(t, "the gain", g.WeightGain(4, floats.Sum(scores)), math.Log(factor), 1e-9)
	near(t, "the gain of no edges", g.WeightGain(0, 0), 0, 0)
}
