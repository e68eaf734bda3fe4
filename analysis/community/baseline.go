package community

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"blockfit/analysis"
	"blockfit/analysis/network"
)

// The level of the test against chance, the fewest random networks that can reach it, and the most that may be asked for.
const (
	Level           = 0.05
	FewestRewirings = 19
	MaxRewirings    = 100_000
)

// A Baseline says how communities stand against chance. Either their [Evidence] settles that, or a search is repeated
// where there are no communities: in degree-preserving rewirings of the network or, under [ModelNull], in draws from the model.
type Baseline struct {
	Evidence float64 `json:"evidence,omitempty"` // where it settles the test; PValue is then a bound
	// Quick is the network's own modularity under the quick search, if the random networks had that and not the full one.
	Quick        *float64       `json:"quick_modularity,omitempty"`
	Modularities []float64      `json:"modularities"`
	Mean         analysis.Float `json:"mean"`
	SD           analysis.Float `json:"sd"`
	PValue       float64        `json:"p_value"` // the share of all the networks, the real one included, that score as high as it
	Higher       bool           `json:"higher"`  // PValue is at most [Level]
}

// Observed is the modularity that the baseline sets against those of the random networks.
func (r *Result) Observed() float64 {
	if r.Baseline != nil && r.Baseline.Quick != nil {
		return *r.Baseline.Quick
	}
	return r.Modularity
}

// DefaultRewirings is [FewestRewirings] where so many searches take a moment. Otherwise it is nil, which leaves the number to
// [Result.Test].
func DefaultRewirings(net *network.Network, options Options) *int {
	if searchWork(net, options) > 1000 {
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
// With nil it does as little as settles the test. It searches no random network if the evidence is enough. Otherwise the
// network and the random ones all get the same quick search, which is as valid as the full one, until [settled].
func (r *Result) Test(ctx context.Context, net *network.Network, options Options, rewirings *int) error {
	if err := CheckRewirings(rewirings); err != nil || rewirings != nil && *rewirings == 0 {
		return err
	}
	if rewirings == nil && r.settleByEvidence(net, options) {
		return nil
	}
	if options.Null == DegreeNull && mostlyIsolates(net) { // they change neither the modularity nor the rewirings
		linked := make([]bool, net.NodeCount())
		for i, degree := range net.Degrees() {
			linked[i] = degree > 0
		}
		net = net.Subset(linked)
	}
	most := *cmp.Or(rewirings, new(FewestRewirings))
	search, atOnce := fullModularity, most
	var quick *float64
	if rewirings == nil {
		search, atOnce, quick = quickModularity, 2, new(float64)
	}
	if net.EdgeCount() > 1_000_000 && rewirings != nil || options.Null == ModelNull {
		atOnce = 1 // to keep the memory to that of one search
	}
	progress := analysis.ProgressOf(ctx)
	progress.Begin("searching random networks", most)
	progress.Advise("%s skips this test", optionRewirings.Set("0"))
	modularities, errs := make([]float64, most), make([]error, most+1)
	for first := 0; first < len(modularities); first += atOnce {
		last := min(first+atOnce, most)
		analysis.Parallel(last-first+analysis.OneIf(first == 0 && quick != nil), func(k int) {
			if first+k == last {
				*quick, errs[most] = search(ctx, net, options)
				*quick = min(*quick, r.Modularity) // a method that finds less does not get credit for it
				return
			}
			part, finish := analysis.Part(ctx, 1)
			defer finish()
			modularities[first+k], errs[first+k] = searchRandom(part, net, options, first+k, search)
		})
		if err := cmp.Or(errs...); err != nil {
			return err
		}
		for tried := first + 1; quick != nil && tried <= min(last, len(modularities)); tried++ {
			if settled(*quick, modularities[:tried]) {
				modularities = modularities[:tried]
			}
		}
	}
	r.Baseline = r.baselineOf(modularities, quick)
	if !r.Baseline.Higher && slices.ContainsFunc(modularities, r.IsMatchedBy) {
		r.Warnings.Addf(NoBetterThanChance, "the modularity, %.4f, is not shown to be higher than chance gives: "+
			"%s finds %.4f on average in %s (%d tried, p = %.3g), so these communities may be noise; "+
			"fit sbm looks for other kinds of structure",
			r.Modularity, r.Baseline.Search(), r.Baseline.Mean, options.Null.RandomNetworks(), len(modularities),
			r.Baseline.PValue)
	}
	return nil
}

// Search names the search that the random networks had.
func (b *Baseline) Search() string {
	if b.Quick != nil {
		return fmt.Sprintf("a quick search, which reaches %.4f in this network,", *b.Quick)
	}
	return "the same search"
}

// settled reports whether a test need try no more random networks: if the last scores as high as the network, which is the rule
// of Besag and Clifford, Biometrika 78, 301 (1991), or if the network is far above them all.
func settled(observed float64, random []float64) bool {
	return matches(random[len(random)-1], observed) || farAbove(observed, random)
}

// SpreadLevel is the p-value at which a few random networks settle a test by their mean and spread. It rests on their
// modularities being about normal, and so is far below the level of the test.
const SpreadLevel = 1e-3

// farAbove reports whether the observed modularity lies above Student's prediction limit for one more random network.
func farAbove(observed float64, random []float64) bool {
	const fewest = 4
	if len(random) < fewest {
		return false
	}
	n := float64(len(random))
	mean, sd := stat.MeanStdDev(random, nil)
	t := (observed - mean) / (sd * math.Sqrt(1+1/n))
	return sd > negligible && distuv.StudentsT{Sigma: 1, Nu: n - 1}.Survival(t) < SpreadLevel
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
func (r *Result) IsMatchedBy(modularity float64) bool { return matches(modularity, r.Observed()) }

func matches(modularity, observed float64) bool { return modularity >= observed-negligible }

// baselineOf compares the result with random networks. Quick is nil unless they had the quick search, and so stopped when
// [settled]. Stopped at the first match, the p-value is 1 over the number tried.
func (r *Result) baselineOf(modularities []float64, quick *float64) *Baseline {
	observed, matched := *cmp.Or(quick, &r.Modularity), 0
	for _, q := range modularities {
		matched += analysis.OneIf(matches(q, observed))
	}
	tried := float64(len(modularities))
	mean, sd := stat.MeanStdDev(modularities, nil)
	b := &Baseline{Quick: quick, Modularities: modularities, Mean: analysis.Float(mean), SD: analysis.Float(sd)}
	switch {
	case quick != nil && matched > 0:
		b.PValue = 1 / tried
	case quick != nil && farAbove(observed, modularities):
		b.PValue = SpreadLevel
	default:
		b.PValue = float64(1+matched) / (1 + tried)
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

// A modularitySearch returns the modularity that it finds in a network.
type modularitySearch func(ctx context.Context, net *network.Network, options Options) (float64, error)

func fullModularity(ctx context.Context, net *network.Network, options Options) (float64, error) {
	result, _, err := find(ctx, net, options)
	if err != nil {
		return 0, err
	}
	return result.Modularity, nil
}

// quickModularity makes one run of Louvain's method, on one core.
func quickModularity(ctx context.Context, net *network.Network, options Options) (float64, error) {
	g := searchGraph(ctx, net, options)
	labels := newSearcher(ctx, analysis.Random(options.Seed, 0), g.nodes()).start(g, 0)
	_, modularity := describe(net, labels, options)
	return modularity, ctx.Err()
}

// searchRandom returns the modularity found in the k-th random network.
func searchRandom(
	ctx context.Context, net *network.Network, options Options, k int, search modularitySearch,
) (modularity float64, err error) {
	if err := ctx.Err(); err != nil {
		return 0, err
	}
	random := analysis.Random(options.Seed, uint64(len(ensemble{})+k))
	if options.Null == ModelNull {
		net, err = options.Model.Draw(ctx, random)
	} else {
		net, err = rewire(ctx, net, random)
	}
	if err != nil || net.EdgeCount() == 0 {
		return 0, err
	}
	options.Seed = random.Uint64()
	return search(ctx, net, options)
}
