package blockmodel

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"blockfit/analysis"
	"blockfit/analysis/network"
	"blockfit/analysis/table"
)

// A changeCase is a series of testdata/change.R, with R's answers.
type changeCase struct {
	Shape              string
	Family             Family
	Effects            Effects
	Periods            [][]string
	Pair, Steady, Term *changeAnswer
}

type changeAnswer struct{ Estimate, SE float64 }

func readChangeCases(t *testing.T) (cases map[string]changeCase) {
	text, err := os.ReadFile("testdata/change.json")
	if err == nil {
		err = json.Unmarshal(text, &cases)
	}
	if err != nil {
		t.Fatal(err)
	}
	return cases
}

// network reads a period's rows of digits. Node i has the id ids[i].
func (c changeCase) network(t *testing.T, rows []string, ids []int) *network.Network {
	const blockSize = 14
	var edges network.EdgeList
	n := len(rows)
	present, original := make([]bool, n), make([]int, n)
	for i, row := range rows {
		original[ids[i]] = i
		for j, cell := range row {
			if cell != '.' {
				present[ids[i]], present[ids[j]] = true, true
			}
			if cell > '0' {
				edges.AddWeighted(int32(ids[i]), int32(ids[j]), float64(cell-'0'))
			}
		}
	}
	net, err := network.FromEdges(network.NumberedIDs(n), edges, c.Shape == "directed")
	if err != nil {
		t.Fatal(err)
	}
	block := network.NewAttribute("block", n, func(i int) table.Value { return table.Integer(original[i] / blockSize) })
	parity := network.NewAttribute("parity", n, func(i int) table.Value { return table.Integer(original[i] % 2) })
	return net.WithAttributes(block, parity).Subset(present)
}

// fits fits each period. Unless random is nil, it gives the nodes other ids in each.
func (c changeCase) fits(t *testing.T, random *rand.Rand) (fits []Fitted) {
	o := Options{By: []string{"block"}, Family: c.Family, Effects: c.Effects}
	if c.Term != nil {
		o.Terms = []string{"nodematch(parity)"}
	}
	for period, rows := range c.Periods {
		ids := make([]int, len(rows))
		for i := range ids {
			ids[i] = i
		}
		if random != nil {
			ids = random.Perm(len(rows))
		}
		net := c.network(t, rows, ids)
		fits = append(fits, Fitted{Name: strconv.Itoa(period + 1), Network: net, Options: o, Result: mustFit(t, net, o)})
	}
	return fits
}

func mustTest(t *testing.T, fits ...Fitted) *ChangeTest {
	t.Helper()
	c, err := Compare(t.Context(), fits)
	if err == nil {
		_, err = json.Marshal(c)
	}
	if err != nil {
		t.Fatal(err)
	}
	return c.Test
}

func changeOf(test *ChangeTest, r, s string) PairChange {
	return test.Pairs[slices.IndexFunc(test.Pairs, func(p PairChange) bool { return p.R == r && p.S == s })]
}

// R refits the whole model, and the test works from the totals of separate fits, so they agree to within a part of the error.
// The test's errors are moderated, and are those that hold if nothing has changed, so they may be larger for a large change.
func TestChangeAgreesWithLiteralRefitsInR(t *testing.T) {
	for name, c := range readChangeCases(t) {
		test := mustTest(t, c.fits(t, nil)...)
		pair := changeOf(test, "0", "1")
		if !slices.Equal(test.Changed, []Pair{{"0", "1"}}) || !test.Differ() || pair.First != len(c.Periods)/2 {
			t.Errorf("%s: %v changed from period %d, with p = %v", name, test.Changed, pair.First, test.PValue)
		}
		agree := func(what string, got Interval, want *changeAnswer, mostRatio float64) {
			near(t, name+": the change of "+what, float64(got.Estimate), want.Estimate, 0.1*want.SE)
			if ratio := float64(got.SE) / want.SE; ratio < 0.9 || ratio > mostRatio {
				t.Errorf("%s: the error of %s is %v, want %v", name, what, got.SE, want.SE)
			}
		}
		agree("0-1", pair.Interval, c.Pair, 1.4)
		if c.Steady != nil {
			agree("2-3", changeOf(test, "2", "3").Interval, c.Steady, 1.2)
		}
		if c.Term != nil {
			agree("the term", test.Terms[0].Interval, c.Term, 1.1)
		}
	}
}

func TestPairingByIDNarrowsTheIntervals(t *testing.T) {
	meanError := func(random *rand.Rand) (mean float64) {
		pairs := mustTest(t, readChangeCases(t)["paired"].fits(t, random)...).Pairs
		for _, p := range pairs {
			mean += float64(p.SE) / float64(len(pairs))
		}
		return mean
	}
	if paired, shuffled := meanError(nil), meanError(rand.New(rand.NewPCG(1, 2))); shuffled < 1.2*paired {
		t.Errorf("the mean error is %v on the same nodes, and %v when the ids are shuffled", paired, shuffled)
	}
}

func TestSwappingTwoFitsNegatesEveryChange(t *testing.T) {
	for name, c := range readChangeCases(t) {
		fits := c.fits(t, nil)
		first, last := fits[0], fits[len(fits)-1]
		forward, back := mustTest(t, first, last), mustTest(t, last, first)
		near(t, name+": log p", math.Log(float64(back.PValue)), math.Log(float64(forward.PValue)), 1e-5)
		for k, p := range forward.Pairs {
			near(t, name+": low", float64(p.Low), -float64(back.Pairs[k].High), 1e-6)
		}
	}
}

func TestAPairIsTestedOverThePeriodsThatHaveIt(t *testing.T) {
	fits := readChangeCases(t)["step"].fits(t, nil) // the second period lacks block 4
	all, without := mustTest(t, fits...), mustTest(t, fits[0], fits[1])
	if len(all.Blocks) != 5 || len(without.Blocks) != 4 {
		t.Errorf("the series is tested on %v, and its first two periods on %v", all.Blocks, without.Blocks)
	}
	for _, p := range all.Pairs {
		if !(p.SE < 1) || p.S == "4" && p.First == 1 && p.Last == 1 {
			t.Errorf("%s-%s has %+v", p.R, p.S, p.Shift)
		}
	}
}

func TestWhatRulesOutATestOfChange(t *testing.T) {
	fits := readChangeCases(t)["paired"].fits(t, nil)
	refit := func(f Fitted, change func(*Options)) Fitted {
		change(&f.Options)
		f.Result = mustFit(t, f.Network, f.Options)
		return f
	}
	only := func(blocks string) func(*Options) {
		return func(o *Options) {
			for i := range fits[0].Network.NodeCount() {
				o.Selected = append(o.Selected, strings.Contains(blocks, strconv.Itoa(i/14)))
			}
		}
	}
	for name, c := range map[string]struct {
		want Obstacle
		fits []Fitted
	}{
		"family":     {OtherModels, []Fitted{fits[0], refit(fits[1], func(o *Options) { o.Family = Bernoulli })}},
		"clusters":   {OtherClusters, []Fitted{fits[0], refit(fits[1], func(o *Options) { o.Cluster = "parity" })}},
		"errors":     {SameData, []Fitted{fits[0], refit(fits[0], func(o *Options) { o.Errors = IndependentErrors })}},
		"found":      {FoundBlocks, []Fitted{fits[0], refit(fits[1], func(o *Options) { o.FoundInSameEdges = true })}},
		"one block":  {FewBlocks, []Fitted{refit(fits[0], only("012")), refit(fits[1], only("234"))}},
		"one by one": {FewBlocks, []Fitted{refit(fits[0], only("01")), refit(fits[1], only("12")), refit(fits[1], only("02"))}},
	} {
		if test := mustTest(t, c.fits...); test.Untested != c.want || test.PValue.Exists() || test.Changed == nil {
			t.Errorf("%s: got %+v", name, test)
		}
	}
}

// Small and sparse fits lose nodes, roles, pairs and blocks in every way.
func TestEveryRandomFitCanBeComparedWithItsParts(t *testing.T) {
	forRandomFits(t, func(t *testing.T, c randomCase, net *network.Network, r *Result, random *rand.Rand) {
		whole := Fitted{Name: "0", Network: net, Options: c.options, Result: r}
		if test := mustTest(t, whole, whole); test.PValue < 0.999 {
			t.Errorf("a fit differs from itself, with p = %v", test.PValue)
		}
		fits := []Fitted{whole}
		for range 3 {
			seed := random.Uint64()
			part := net.FilterEdges(func(e network.Edge) bool {
				return analysis.Mix(seed+uint64(e.Source)<<32+uint64(e.Target))%2 == 0
			})
			if result, err := Fit(t.Context(), part, c.options); err == nil {
				fits = append(fits, Fitted{Name: strconv.Itoa(len(fits)), Network: part, Options: c.options, Result: result})
			}
		}
		if len(fits) < 3 {
			return
		}
		test := mustTest(t, fits...)
		for _, p := range test.Pairs {
			if !(p.PAdjusted >= 0 && p.PAdjusted <= 1) || p.Changed && !(test.Differ() && p.Low*p.High > 0) {
				t.Errorf("with p = %v, %s-%s has %+v", test.PValue, p.R, p.S, p.Shift)
			}
		}
	})
}
