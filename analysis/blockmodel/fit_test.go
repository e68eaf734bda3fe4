package blockmodel

import (
	"math"
	"slices"
	"testing"

	"blockfit/analysis"
	"blockfit/analysis/generative"
	"blockfit/analysis/network"
)

// planted draws equal blocks, in the attribute team, with the given intensity for each pair of them.
func planted(t testing.TB, seed uint64, law generative.Law, blocks, size int, rate func(r, s int) float64) *network.Network {
	t.Helper()
	sampler := generative.BlockSampler{Law: law, Rates: make([][]float64, blocks)}
	for r := range blocks {
		sampler.Blocks = append(sampler.Blocks, slices.Repeat([]int32{int32(r)}, size)...)
		for s := range blocks {
			sampler.Rates[r] = append(sampler.Rates[r], rate(min(r, s), max(r, s)))
		}
	}
	net, err := sampler.Draw(t.Context(), analysis.Random(seed, 0), generative.Nodes(blocks*size))
	if err != nil {
		t.Fatal(err)
	}
	return withNumbers(net, "team", func(i int) float64 { return float64(i / size) })
}

var (
	byTeam  = []string{"team"}
	chances = generative.Law{Link: generative.Probability}
)

func TestThePlainModelIsEdgesOverDyads(t *testing.T) {
	net := planted(t, 1, chances, 4, 25, func(r, s int) float64 { return 0.1 + 0.05*float64(r*s) })
	r := mustFit(t, net, Options{By: byTeam, Effects: BlockEffects})
	for _, phi := range r.ML.Phi {
		near(t, "b", phi.Fitted, phi.Edges/float64(phi.Dyads), 1e-12)
	}
}

func TestDispersionIsUsedOnlyWhereCountsCallForIt(t *testing.T) {
	for _, ratio := range []float64{1, 5} {
		law := generative.Law{Link: generative.Counts, Dispersion: ratio}
		net := planted(t, 2, law, 5, 50, func(int, int) float64 { return 2 })
		for _, effects := range []Effects{BlockEffects, NodeEffects} {
			r := mustFit(t, net, Options{By: byTeam, Effects: effects})
			plain := mustFit(t, net, Options{By: byTeam, Effects: effects, Dispersion: 1})
			near(t, "the dispersion", float64(r.Dispersion.Estimate), ratio, 0.05*ratio)
			near(t, "the widening of the errors", r.ML.Phi[1].SEIndependent/plain.ML.Phi[1].SE, math.Sqrt(ratio), 0.1)
			if robust := r.Dispersion.Method == DispersionEstimated; robust != (ratio > 1) || len(r.Lasso.Reduced) > 0 {
				t.Errorf("at ratio %v: %+v, and the edges %v", ratio, r.Dispersion, r.Lasso.Reduced)
			}
		}
	}
}

func TestAFixedDispersionScalesErrorsAndCriteria(t *testing.T) {
	o := Options{By: byTeam, Terms: []string{"absdiff(age)"}, Dispersion: 1}
	plain := mustFit(t, teams(t), o)
	o.Dispersion = 4
	r := mustFit(t, teams(t), o)
	near(t, "the term's error", r.ML.Terms[0].SE, 2*plain.ML.Terms[0].SE, 1e-12)
	near(t, "a phi's error", r.ML.Phi[4].SE, 2*plain.ML.Phi[4].SE, 1e-12)
	near(t, "BIC", r.Path[9].BIC, -plain.Path[9].LogLik/2+float64(plain.Path[9].DF)*math.Log(float64(r.Dyads)), 1e-8)
}

func TestACriterionChoosesTheSameAloneAndInCompany(t *testing.T) {
	net, all := teams(t), []Criterion{BIC, AIC, GIC, MBIC, CV}
	together := mustFit(t, net, Options{By: byTeam, Criteria: all, Folds: 4})
	for k, criterion := range all {
		alone, choice := mustFit(t, net, Options{By: byTeam, Criteria: all[k : k+1], Folds: 4}), together.Criteria[k]
		steps := len(together.Path)
		if alone.Lasso.Step != choice.Step || !slices.Equal(alone.Lasso.Reduced, choice.Reduced) || choice.Step >= steps {
			t.Errorf("%s chooses step %d alone, and %d of %d in company", criterion, alone.Lasso.Step, choice.Step, steps)
		}
		near(t, string(criterion)+" at its choice", choice.Values[choice.Step], slices.Min(choice.Values[:len(alone.Path)]), 1e-6)
	}
}

// Every pair of blocks has the density 1/2, so the ML fit is the null fit, though no fold's is.
func TestCrossValidationWithoutAPath(t *testing.T) {
	net := spell(t, "aaaabbbb", "0-1 1-2 2-3 4-5 5-6 6-7 0-4 0-5 1-5 1-6 2-6 2-7 3-7 3-4")
	for seed := range uint64(20) {
		r := mustFit(t, net, Options{By: byTeam, Effects: BlockEffects, Criteria: []Criterion{CV}, Folds: 5, Seed: seed})
		if choice := r.Criteria[0]; len(r.Path) != 1 || choice.Step != 0 || choice.Folds.Count != 5 {
			t.Errorf("got %d steps and the choice %+v, want the null fit alone, scored on 5 folds", len(r.Path), choice)
		}
	}
}

func TestTheBootstrapCountsAwkwardDraws(t *testing.T) {
	net := planted(t, 4, chances, 4, 15, func(r, s int) float64 { return []float64{0.012, 0.3}[analysis.OneIf(r == s)] })
	r := mustFit(t, net, Options{By: byTeam, Bootstrap: 40, Seed: 1})
	if b := r.Bootstrap; b.Count != 40 || b.EmptiedPair == 0 || b.LostNode == 0 || b.Failed > 0 {
		t.Errorf("%+v: want 40 refits, some with an emptied pair or an isolate, and none failed", b)
	}
	for _, phi := range r.Lasso.Phi {
		if share := *phi.Stability; phi.R == phi.S && share < 0.9 || phi.R != phi.S && share > 0.3 {
			t.Errorf("the pair %s %s has the share %v", phi.R, phi.S, share)
		}
	}
}

// Without block a, the refit's pair (b, c) has the number that (a, b) has in the fit.
func TestARefitsEmptyPairsAreMatchedByBlock(t *testing.T) {
	const blocks, within = "aaabbbccc", "3-4 4-5 6-7 7-8"
	o := Options{By: byTeam, Effects: BlockEffects}
	for edges, want := range map[string]int{"0-1 0-3 0-6": 0, "0-1 0-6 3-6": 1} {
		f := internalFit(t, spell(t, blocks, within+" "+edges), o)
		refit, err := f.refit(t.Context(), spell(t, blocks, within))
		if err != nil {
			t.Fatal(err)
		}
		if got := f.tallyRefit(refit, make([]int, 6), make([]int, 6)); got.LostBlock != 1 || got.EmptiedPair != want {
			t.Errorf("with the edges %s in the data: %+v, want a lost block and %d emptied pairs", edges, got, want)
		}
	}
}

func TestTheModelHasTheFitsMeans(t *testing.T) {
	net := teams(t)
	for _, o := range []Options{
		{By: byTeam, Terms: []string{"nodemix(sex),nodecov(age),nodematch(grade)"}},
		{By: byTeam, Family: Bernoulli, Terms: []string{"absdiff(age)"}},
	} {
		r := mustFit(t, net, o)
		model, err := NewModel(net, o, r)
		if err != nil {
			t.Fatal(err)
		}
		totals, block := make([]float64, len(r.Lasso.Phi)), model.blocks.Blocks
		for i := range int32(r.Nodes) {
			for j := range i {
				totals[network.PairIndex(int(block[i]), int(block[j]))] += model.Mean(i, j)
			}
		}
		for c, phi := range r.Lasso.Phi {
			near(t, "the mean of a pair", totals[c]/float64(phi.Dyads), phi.Fitted, 1e-10)
		}
	}
}

func TestComparingRefitsOnTheSharedBlocks(t *testing.T) {
	net := teams(t)
	team, _ := net.Attribute("team")
	fitted := func(name string, o Options, without string) Fitted {
		for i := range net.NodeCount() {
			o.Selected = append(o.Selected, team.Value(i).Text != without)
		}
		return Fitted{Name: name, Network: net, Options: o, Result: mustFit(t, net, o)}
	}
	all, fewer := fitted("all", Options{By: byTeam}, ""), fitted("fewer", Options{By: byTeam}, "ash")
	c, err := Compare(t.Context(), []Fitted{all, fewer})
	if err != nil {
		t.Fatal(err)
	}
	change := c.Changes[0]
	if !slices.Equal(c.Fits[0].Unshared, []string{"ash"}) || !slices.Equal(change.Kept, fewer.Result.Lasso.Reduced) ||
		len(change.Gained)+len(change.Lost) > 0 || c.SameData || c.Fits[0].BIC.Exists() {
		t.Errorf("without ash the two fits are one, on other data than the first: %+v", c)
	}

	o := Options{By: byTeam, Dispersion: 1}
	plain := fitted("plain", o, "")
	o.Terms = []string{"absdiff(age)"}
	aged := fitted("aged", o, "")
	c, err = Compare(t.Context(), []Fitted{plain, aged})
	if err != nil {
		t.Fatal(err)
	}
	near(t, "BIC", float64(c.Fits[1].BIC), aged.Result.Lasso.BIC, 1e-5)
	if term := c.Terms[0]; term.ML[0].Exists() || float64(term.ML[1]) != aged.Result.ML.Terms[0].Estimate ||
		c.Differences[0].What.String() != "terms" {
		t.Errorf("terms %+v, differences %+v", c.Terms, c.Differences)
	}
}
