package sbm

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"blockfit/analysis"
	"blockfit/analysis/generative"
	"blockfit/analysis/network"
	"blockfit/analysis/partition"
)

// planted describes a block model to draw from.
type planted struct {
	sizes    []int
	rate     func(r, s int) float64
	directed bool
	hubs     bool // degrees vary widely within blocks
	link     generative.Link
}

func (p planted) draw(seed uint64) (*network.Network, []int32) {
	random := analysis.Random(seed, 7)
	sampler := generative.BlockSampler{Directed: p.directed, Law: generative.Law{Link: p.link}}
	for r, size := range p.sizes {
		sampler.Blocks = append(sampler.Blocks, slices.Repeat([]int32{int32(r)}, size)...)
		sampler.Rates = append(sampler.Rates, nil)
		for s := range p.sizes {
			sampler.Rates[r] = append(sampler.Rates[r], p.rate(r, s))
		}
	}
	blocks := sampler.Blocks
	random.Shuffle(len(blocks), func(i, j int) { blocks[i], blocks[j] = blocks[j], blocks[i] })
	if p.hubs {
		for range blocks {
			sampler.Weights = append(sampler.Weights, 0.5+0.7*random.ExpFloat64())
		}
	}
	return must(sampler.Draw(context.Background(), random, generative.Nodes(len(blocks)))), blocks
}

func equalSizes(blocks, size int) []int { return slices.Repeat([]int{size}, blocks) }

// where gives one rate to the pairs of blocks that meet a condition, and another to the rest.
func where(condition func(r, s int) bool, rate, otherwise float64) func(r, s int) float64 {
	return func(r, s int) float64 {
		if condition(r, s) {
			return rate
		}
		return otherwise
	}
}

func same(r, s int) bool { return r == s }

var plantedModels = map[string]planted{
	"noise":          {sizes: []int{400}, rate: where(same, 0.03, 0)},
	"directed noise": {sizes: []int{300}, rate: where(same, 0.03, 0), directed: true},
	"communities":    {sizes: []int{150, 100, 60, 30}, rate: where(same, 0.3, 0.02)},
	"bipartite":      {sizes: []int{300, 200}, rate: where(same, 0, 0.04)},
	"core":           {sizes: []int{40, 260}, rate: func(r, s int) float64 { return []float64{0.5, 0.15, 0.01}[r+s] }},
	"colouring":      {sizes: equalSizes(4, 200), rate: where(same, 0, 0.065)},
	"paired sides":   {sizes: equalSizes(8, 60), rate: where(func(r, s int) bool { return r^1 == s }, 0.25, 0.005)},
	"cycle":          {sizes: equalSizes(5, 100), rate: where(nextOfFive, 0.1, 0.004), directed: true},
	"flow":           {sizes: equalSizes(2, 150), rate: where(func(r, s int) bool { return r < s }, 0.1, 0.01), directed: true},
}

func checkRecovery(t *testing.T, what string, result *Result, truth []int32) {
	t.Helper()
	mismatch := partition.Compare(result.Labels, truth).Mismatch
	if result.Blocks != int(slices.Max(truth))+1 || mismatch > 0.02 {
		t.Errorf("%s: %d blocks, with %.3f of the nodes misplaced", what, result.Blocks, mismatch)
	}
}

func TestPlantedBlocksAreRecovered(t *testing.T) {
	for name, model := range plantedModels {
		net, truth := model.draw(1)
		for _, method := range []Method{MDL, VEM} {
			options := Options{Method: method, Seed: 1}
			result := must(Fit(t.Context(), net, options))
			checkRecovery(t, fmt.Sprint(name, " by ", method), result, truth)
			stored := result.DescriptionLength
			if method == VEM {
				stored = result.ICL
			}
			near(t, name+": the score", must(Score(net, options, result)), float64(stored), 1e-6)
			if result.DegreeCorrected {
				t.Errorf("%s: degree correction was chosen for even degrees", name)
			}
			for v, r := range truth[:20] {
				u := len(truth) - 1 - v
				fitted := result.B[result.Labels[v]][result.Labels[u]]
				near(t, name+": b", float64(fitted), model.rate(int(r), int(truth[u])), 0.05)
			}
		}
	}
}

func TestUnevenDegreesChooseTheCorrectedModel(t *testing.T) {
	net, truth := planted{sizes: equalSizes(3, 200), rate: where(same, 0.08, 0.005), hubs: true}.draw(1)
	result := must(Fit(t.Context(), net, Options{Flat: true}))
	checkRecovery(t, "hubs", result, truth)
	correctedIsShorter := result.CorrectedLength < result.PlainLength
	if !result.DegreeCorrected || !correctedIsShorter || result.DescriptionLength != result.CorrectedLength {
		t.Errorf("plain %g, corrected %g, kept %g", result.PlainLength, result.CorrectedLength, result.DescriptionLength)
	}
}

func TestCountsRevealBlocksThatTiesHide(t *testing.T) {
	net, truth := planted{sizes: equalSizes(3, 40), rate: where(same, 7, 4), link: generative.Counts}.draw(1)
	if ignored := must(Fit(t.Context(), net, Options{Weights: IgnoreWeights})); ignored.Blocks != 1 {
		t.Errorf("without the weights there are %d blocks", ignored.Blocks)
	}
	counted := must(Fit(t.Context(), net, Options{Weights: CountWeights}))
	checkRecovery(t, "counts", counted, truth)
	near(t, "the mean count within a block", float64(counted.B[0][0]), 7, 0.3)
}

func networkOf(nodes int, joined func(i, j int32) bool) *network.Network {
	var list network.EdgeList
	for j := range int32(nodes) {
		for i := range j {
			if joined(i, j) {
				list.Add(i, j)
			}
		}
	}
	return must(network.FromEdges(network.NumberedIDs(nodes), list, false))
}

func TestDegenerateNetworks(t *testing.T) {
	for name, c := range map[string]struct {
		net   *network.Network
		sizes []int
	}{
		"one node":             {generative.Nodes(1), []int{1}},
		"one edge":             {networkOf(2, func(_, _ int32) bool { return true }), []int{2}},
		"no edges":             {generative.Nodes(20), []int{20}},
		"clique":               {networkOf(20, func(_, _ int32) bool { return true }), []int{20}},
		"star":                 {networkOf(30, func(i, _ int32) bool { return i == 0 }), []int{29, 1}},
		"cliques and isolates": {networkOf(40, func(i, j int32) bool { return j < 24 && i/12 == j/12 }), []int{16, 12, 12}},
	} {
		nodes := c.net.NodeCount()
		for _, method := range []Method{MDL, VEM} {
			sizes := must(Fit(t.Context(), c.net, Options{Method: method, DegreeCorrected: Plain})).Sizes
			if !slices.Equal(sizes, c.sizes) {
				t.Errorf("%s by %s: blocks of %v, want %v", name, method, sizes, c.sizes)
			}
			for _, k := range []int{1, min(3, nodes), nodes} {
				options := Options{Method: method, MinBlocks: k, MaxBlocks: k}
				result := must(Fit(t.Context(), c.net, options))
				if result.Blocks != k || !result.ICL.Exists() && !result.DescriptionLength.Exists() {
					t.Errorf("%s by %s with K = %d: %+v", name, method, k, result)
				}
				must(json.Marshal(result))
				must(NewModel(c.net, options, result).Draw(t.Context(), analysis.Random(1, 0)))
			}
		}
	}
}

func TestIsolatesAreFlaggedUnderDegreeCorrection(t *testing.T) {
	net := networkOf(40, func(i, j int32) bool { return j < 24 && i/12 == j/12 })
	result := must(Fit(t.Context(), net, Options{DegreeCorrected: Corrected}))
	if !strings.Contains(strings.Join(result.Warnings.Texts(), ""), "16 of the nodes") {
		t.Errorf("the warnings are %q", result.Warnings)
	}
}

func TestRangesOfBlocksAreKept(t *testing.T) {
	net, _ := plantedModels["communities"].draw(1)
	for _, method := range []Method{MDL, VEM} {
		for _, c := range []struct {
			fewest, most, want int
			warning            string
		}{{2, 3, 3, "the most that k allows"}, {2, 7, 4, ""}, {6, 8, 6, "the fewest that k allows"}} {
			result := must(Fit(t.Context(), net, Options{Method: method, MinBlocks: c.fewest, MaxBlocks: c.most}))
			warnings := strings.Join(result.Warnings.Texts(), "\n")
			if result.Blocks != c.want || !strings.Contains(warnings, c.warning) || c.warning == "" && warnings != "" {
				t.Errorf("%s with %d:%d gives %d blocks and the warnings %q", method, c.fewest, c.most, result.Blocks, warnings)
			}
			if method == VEM && len(result.Curve) != c.most-c.fewest+1 {
				t.Errorf("the curve of %d:%d is %v", c.fewest, c.most, result.Curve)
			}
		}
	}
}

func TestBadOptionsNameTheCure(t *testing.T) {
	weighing := func(weight float64) *network.Network {
		edge := network.EdgeList{Sources: []int32{0}, Targets: []int32{1}, Weights: []float64{weight}}
		return must(network.FromEdges([]string{"a", "b"}, edge, false))
	}
	few := generative.Nodes(5)
	for want, c := range map[string]struct {
		net     *network.Network
		options Options
	}{
		`did you mean "vem"`:         {few, Options{Method: "vme"}},
		"a k of at most 5":           {few, Options{MinBlocks: 6, MaxBlocks: 6}},
		"write k=2:4":                {few, Options{MinBlocks: 4, MaxBlocks: 2}},
		"has no degree correction":   {few, Options{Method: VEM, DegreeCorrected: Corrected}},
		"not how many":               {few, Options{Method: VEM, Weights: CountWeights}},
		"effort must be":             {few, Options{Effort: -1}},
		"give a narrower k":          {networkOf(700, everyPair), Options{Method: VEM, MaxBlocks: 500}},
		"no nodes":                   {generative.Nodes(0), Options{}},
		"at most 500 blocks":         {generative.Nodes(600), Options{Method: VEM, MaxBlocks: 501}},
		`from "a" to "b" weighs 2.5`: {weighing(2.5), Options{Weights: CountWeights}},
		"count in larger units":      {weighing(3e9), Options{Weights: CountWeights}},
	} {
		_, err := Fit(t.Context(), c.net, c.options)
		if _, ok := errors.AsType[*analysis.InputError](err); !ok || !strings.Contains(err.Error(), want) {
			t.Errorf("got the error %v, want an input error with %q", err, want)
		}
	}
}

func TestResultsDoNotDependOnThreads(t *testing.T) {
	net, _ := planted{sizes: equalSizes(4, 50), rate: where(same, 0.12, 0.02), hubs: true}.draw(1)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, method := range []Method{MDL, VEM} {
		var results []string
		for _, threads := range []int{1, 5} {
			runtime.GOMAXPROCS(threads)
			result := must(Fit(t.Context(), net, Options{Method: method, Seed: 3, Effort: 2}))
			results = append(results, string(must(json.Marshal(result))))
		}
		if results[0] != results[1] {
			t.Errorf("%s gives another result on five threads than on one", method)
		}
	}
}

// countdown is a context that ends after it has been asked a number of times.
type countdown struct {
	context.Context
	left atomic.Int64
}

func (c *countdown) Err() error {
	if c.left.Add(-1) < 0 {
		return context.Canceled
	}
	return nil
}

func TestAFitCanBeStoppedAtAnyPoint(t *testing.T) {
	net, _ := planted{sizes: equalSizes(3, 20), rate: where(same, 0.4, 0.1)}.draw(1)
	for _, options := range []Options{{Effort: 2}, {MinBlocks: 5, MaxBlocks: 5}, {Method: VEM}} {
		for checks := int64(0); ; checks += 1 + checks/8 {
			ctx := &countdown{Context: t.Context()}
			ctx.left.Store(checks)
			result, err := Fit(ctx, net, options)
			if ctx.left.Load() >= 0 {
				break
			}
			if result != nil || !errors.Is(err, context.Canceled) {
				t.Fatalf("stopped after %d checks, a fit gave the error %v", checks, err)
			}
		}
	}
}

func nextOfFive(r, s int) bool { return (r+1)%5 == s }

func everyPair(_, _ int32) bool { return true }

// The second model is only tried on the first's blocks, which must not cost it a win.
func TestTheChoiceOfModelIsThatOfTwoFullSearches(t *testing.T) {
	for name, model := range map[string]planted{
		"core":            {sizes: []int{400, 1600}, rate: func(r, s int) float64 { return []float64{0.05, 0.01, 0.002}[r+s] }},
		"unequal density": {sizes: []int{200, 500, 1300}, rate: where(same, 0.02, 0.001)},
		"hubs":            {sizes: equalSizes(4, 500), rate: where(same, 0.02, 0.001), hubs: true},
	} {
		net, _ := model.draw(1)
		both := must(Fit(t.Context(), net, Options{}))
		for _, correction := range []Correction{Plain, Corrected} {
			alone := must(Fit(t.Context(), net, Options{DegreeCorrected: correction}))
			if both.DescriptionLength > alone.DescriptionLength+5 {
				t.Errorf("%s: %g, but %g with %q", name, both.DescriptionLength, alone.DescriptionLength, correction)
			}
		}
	}
}
