package latent

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"blockfit/analysis"
	"blockfit/analysis/latent/geometry"
	"blockfit/analysis/latent/internal/field"
	"blockfit/analysis/network"
	"blockfit/analysis/propertytest"
)

// textbookLogLik shares no code with the package's sums.
func textbookLogLik(net *network.Network, s State, hidden network.Holdout) float64 {
	sum := 0.0
	for i := range int32(net.NodeCount()) {
		for j := range i {
			if !hidden.Hides(i, j) {
				x := s.Intercept - floats.Distance(s.Positions.At(int(i)), s.Positions.At(int(j)), 2)
				sum += net.Weight(i, j)*x - math.Log1p(math.Exp(x))
			}
		}
	}
	return sum
}

func TestGradientMatchesFiniteDifferences(t *testing.T) {
	propertytest.Check(t, func(r *rapid.T) {
		dim, seed := rapid.IntRange(1, 5).Draw(r, "dim"), rapid.Uint64().Draw(r, "seed")
		net, _ := simulated(t, Parameters{rapid.IntRange(2, 20).Draw(r, "nodes"), dim, 1, 1}, seed)
		hidden := network.Holdout{Seed: seed, Folds: rapid.SampledFrom([]int{0, 3}).Draw(r, "folds")}
		p := newPosterior(newData(net, hidden), rapid.SampledFrom([]prior{flatPrior(), normalPrior(0.7)}).Draw(r, "prior"), dim)
		p.keptDims, p.sparePrecision = rapid.IntRange(1, dim).Draw(r, "kept"), 0.4
		p.smoothing = rapid.SampledFrom([]float64{leastSmoothing, 0.2}).Draw(r, "smoothing")

		positions := geometry.NormalPoints(net.NodeCount(), dim, 2, analysis.Random(seed, 1))
		theta := State{Intercept: 0.4, Positions: positions}.vector()
		got, unused := make([]float64, len(theta)), make([]float64, len(theta))
		p.evaluate(theta, got)
		logDensity := func(x []float64) float64 { return p.evaluate(x, unused) }
		want := fd.Gradient(nil, logDensity, theta, &fd.Settings{Formula: fd.Central, Step: 1e-7})
		if !floats.EqualApprox(got, want, 1e-5) {
			r.Fatalf("gradient %v, finite differences %v", got, want)
		}
	})
}

func TestSumsMatchTheTextbookFormula(t *testing.T) {
	for _, p := range []Parameters{{30, 1, 1, 2}, {30, 3, 1, 2}, {450, 2, 0, 3}} {
		for _, hidden := range []network.Holdout{{}, {Seed: 5, Folds: 4, Fold: 1}} {
			net, truth := simulated(t, p, 1)
			d, theta := newData(net, hidden), truth.vector()
			want := textbookLogLik(net, truth, hidden)
			underFlatPrior := newPosterior(d, flatPrior(), p.Dim).evaluate(theta, truth.vector())
			for _, got := range []float64{d.logLikelihood(t.Context(), truth), underFlatPrior} {
				if math.Abs(got/want-1) > 1e-8 {
					t.Errorf("%+v, %+v: got %v, want %v", p, hidden, got, want)
				}
			}
		}
	}
}

func TestSampledSumIsUnbiasedAndClose(t *testing.T) {
	const replicates = 60
	for _, p := range []Parameters{{1000, 2, -3, 1}, {1000, 2, 2, 15}, {1000, 6, 1, 2}, {300, 2, -3, 0.01}} {
		net, truth := simulated(t, p, 1)
		target := newPosterior(newData(net, network.Holdout{Folds: 5}), flatPrior(), p.Dim)
		theta, exactGradient, gradient := truth.vector(), truth.vector(), truth.vector()
		exact := target.evaluate(theta, exactGradient)

		sample := field.NewSample(target.dyads, analysis.Random(1, 0))
		sample.Stratify(truth.parameters(), finalSampling)
		target.sample = field.NewEstimator(target.net, target.dyads, p.Dim, analysis.Random(1, 1))
		target.sample.Stratify(truth.parameters(), finalSampling)
		values, meanGradient := make([]float64, replicates), make([]float64, len(theta))
		for k := range values {
			values[k] = target.edgeSum(truth) - truth.sampledSum(sample)
			target.roughGradient(theta, gradient)
			floats.AddScaled(meanGradient, 1.0/replicates, gradient)
		}
		mean, sd := stat.MeanStdDev(values, nil)
		if math.Abs(mean-exact) > 4*sd/math.Sqrt(replicates) || sd > 0.01*math.Abs(exact) {
			t.Errorf("%+v: sampled %.1f (SD %.1f), exact %.1f", p, mean, sd, exact)
		}
		// Averaging shrinks noise by the root of the replicates, and leaves a bias as it is.
		one, all := floats.Distance(gradient, exactGradient, 2), floats.Distance(meanGradient, exactGradient, 2)
		if all > 1.5*one/math.Sqrt(replicates) {
			t.Errorf("%+v: the gradient's error is %g in one sample and %g in their mean", p, one, all)
		}
		if size := sample.Size(); size > 3*finalSampling*net.EdgeCount()+10*p.Nodes {
			t.Errorf("%+v: %d draws for %d edges", p, size, net.EdgeCount())
		}
	}
}

func TestSamplingAtAnEndlessRateIsExact(t *testing.T) {
	net, truth := simulated(t, Parameters{333, 2, 0, 1}, 1)
	d := newData(net, network.Holdout{})
	if a := d.measureApproximation(t.Context(), truth, 1e9, d.dyadSum(t.Context(), truth)); a.RelativeError > 1e-12 {
		t.Errorf("relative error %g", a.RelativeError)
	}
}
