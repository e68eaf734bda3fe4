package community

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"

	"blockfit/analysis"
	"blockfit/analysis/network"
)

// The level of the test against chance, the fewest random networks that can reach it, and the most that may be asked for.
const (
	Level           = 0.05
	FewestRewirings = 19
	MaxRewirings    = 100_000
)

// A Baseline says how communities stand against chance. Either their [Evidence] settles that, or the same search is repeated
// where there are no communities: in degree-preserving rewirings of the network or, under [ModelNull], in draws from the model.
type Baseline struct {
	Evidence     float64        `json:"evidence,omitempty"` // where it settles the test; PValue is then a bound
	Modularities []float64      `json:"modularities"`
	Mean         analysis.Float `json:"mean"`
	SD           analysis.Float `json:"sd"`
	PValue       float64        `json:"p_value"` // the share of all the networks, the real one included, that score as high as it
	Higher       bool           `json:"higher"`  // PValue is at most [Level]
}

// DefaultRewirings is [FewestRewirings] where so many searches take a moment. Otherwise it is nil, which leaves the number to
// [Result.Test].
func DefaultRewirings(net *network.Network, options Options) *int {
	if !isQuick(net, options) {
		return nil
	}
	return new(FewestRewirings)
}

// CheckRewirings refuses a size of [Baseline] that is out of range.
func CheckRewirings(rewirings *int) error {
	if rewirings != nil && (*rewirings < 0 || *rewirings > MaxRewirings) {
		return analysis.InputErrorf("%s must be from 0 to %d, not %d", optionRewirings, MaxRewirings, *rewirings)
	}
	return nil
}

// Test adds the baseline to a result, with a warning if the network does not stand out. Zero rewirings make no test.
//
// With nil it does as little as settles the test. It searches no random network if the evidence is enough. Otherwise it stops
// at the first that scores as high, or after [FewestRewirings]: Besag and Clifford, Biometrika 78, 301 (1991).
func (r *Result) Test(ctx context.Context, net *network.Network, options Options, rewirings *int) error {
	if err := CheckRewirings(rewirings); err != nil || rewirings != nil && *rewirings == 0 {
		return err
	}
	if rewirings == nil && r.settleByEvidence(net, options) {
		return nil
	}
	most := *cmp.Or(rewirings, new(FewestRewirings))
	atOnce := most
	switch {
	case net.EdgeCount() > 1_000_000 || options.Null == ModelNull:
		atOnce = 1 // to keep the memory to that of one search
	case rewirings == nil:
		atOnce = 2
	}
	progress := analysis.ProgressOf(ctx)
	progress.Begin("searching random networks", most)
	quiet := analysis.WithProgress(ctx, nil)
	modularities := make([]float64, most)
	errs := make([]error, most)
	for first := 0; first < len(modularities); first += atOnce {
		last := min(first+atOnce, most)
		analysis.Parallel(last-first, func(k int) {
			k += first
			modularities[k], errs[k] = searchRandom(quiet, net, options, analysis.Random(options.Seed, uint64(len(ensemble{})+k)))
			progress.Add(1)
		})
		if err := cmp.Or(errs[first:last]...); err != nil {
			return err
		}
		if k := slices.IndexFunc(modularities[:last], r.IsMatchedBy); k >= 0 && rewirings == nil {
			modularities = modularities[:k+1]
		}
	}
	r.Baseline = r.baselineOf(modularities, rewirings == nil)
	if !r.Baseline.Higher && slices.ContainsFunc(modularities, r.IsMatchedBy) {
		r.Warnings.Addf(NoBetterThanChance, "the modularity, %.4f, is not shown to be higher than chance gives: "+
			"the same search finds %.4f on average in %s (%d tried, p = %.3g), so these communities may be noise; "+
			"fit sbm looks for other kinds of structure",
			r.Modularity, r.Baseline.Mean, options.Null.RandomNetworks(), len(modularities), r.Baseline.PValue)
	}
	return nil
}

// settleByEvidence gives the result a baseline without random networks, if it can.
func (r *Result) settleByEvidence(net *network.Network, options Options) bool {
	if options.Null == ModelNull {
		return false
	}
	evidence := Evidence(net, r.Labels)
	if evidence < -math.Log(BoundLevel) {
		return false
	}
	none := analysis.NoFloat()
	r.Baseline = &Baseline{Evidence: evidence, Modularities: []float64{}, Mean: none, SD: none, PValue: BoundLevel, Higher: true}
	return true
}

// IsMatchedBy reports whether a random network with this modularity scores as high as the result.
func (r *Result) IsMatchedBy(modularity float64) bool { return modularity >= r.Modularity-negligible }

// baselineOf compares the result with random networks. Stopped at the first match, the p-value is 1 over the number tried.
func (r *Result) baselineOf(modularities []float64, stoppedAtMatch bool) *Baseline {
	matches := 0
	for _, q := range modularities {
		matches += analysis.OneIf(r.IsMatchedBy(q))
	}
	tried := float64(len(modularities))
	mean, sd := stat.MeanStdDev(modularities, nil)
	b := &Baseline{Modularities: modularities, Mean: analysis.Float(mean), SD: analysis.Float(sd)}
	b.PValue = float64(1+matches) / (1 + tried)
	if stoppedAtMatch && matches > 0 {
		b.PValue = 1 / tried
	}
	b.Higher = b.PValue <= Level
	return b
}

// RandomNetworks names the networks of a [Baseline] under the null model.
func (n Null) RandomNetworks() string {
	if n == ModelNull {
		return "networks drawn from the null model"
	}
	return "degree-preserving rewirings"
}

// searchRandom returns the modularity found in one random network.
func searchRandom(ctx context.Context, net *network.Network, options Options, random *rand.Rand) (modularity float64, err error) {
	if err := ctx.Err(); err != nil {
		return 0, err
	}
	if options.Null == ModelNull {
		net, err = options.Model.Draw(ctx, random)
	} else {
		net, err = rewire(ctx, net, random)
	}
	if err != nil || net.EdgeCount() == 0 {
		return 0, err
	}
	options.Seed = random.Uint64()
	result, _, err := find(ctx, net, options)
	if err != nil {
		return 0, err
	}
	return result.Modularity, nil
}
