package blockreport

import (
	"fmt"
	"math"

	"blockfit/analysis/blockmodel"
	"blockfit/reports/internal/seq"
	"blockfit/reports/prose"
)

// A tally is the observed edges, or their total weight, among some dyads.
type tally struct{ edges, dyads float64 }

func tallyOf(pairs ...blockPair) (t tally) {
	for _, p := range pairs {
		t.add(tally{p.ml.Edges, float64(p.ml.Dyads)}, 1)
	}
	return t
}

func (t *tally) add(other tally, times float64) {
	t.edges += times * other.edges
	t.dyads += times * other.dyads
}

// rate is the mean of a dyad. Taking fractional weights off a total can leave it just below zero.
func (t tally) rate() float64 { return max(0, t.edges) / t.dyads }

// elsewhere tallies the dyads that run across from the blocks of some pairs to any other block. Those pairs must include all that
// run across between their blocks. With direction or two modes, the dyads run from the senders alone.
func (k *knownBlocks) elsewhere(pairs ...blockPair) (t tally) {
	counted := map[int]bool{}
	for _, p := range pairs {
		ends := []int{p.r, p.s}
		if k.Ordered() {
			ends = ends[:1]
		}
		for _, block := range ends {
			if !counted[block] {
				counted[block] = true
				t.add(k.outward[block], 1)
			}
		}
		if k.across(p) {
			t.add(tallyOf(p), -float64(len(ends)))
		}
	}
	return t
}

// rateName says what [tally.rate] is.
func (k *knownBlocks) rateName() string {
	if k.counts() {
		return "the mean weight of a dyad"
	}
	if k.directed() {
		return "the share of possible arcs that are present"
	}
	return "the share of dyads that are tied"
}

// sameNodes says where the dyads of [knownBlocks.elsewhere] start.
func (k *knownBlocks) sameNodes() string {
	switch {
	case k.directed():
		return "the same senders"
	case k.twoMode():
		return "the same nodes of the first mode"
	}
	return "the same nodes"
}

// elsewhereName says where the dyads of [knownBlocks.elsewhere] lead.
func (k *knownBlocks) elsewhereName() string {
	if k.crossed() {
		return "any other " + k.options.By[0]
	}
	return "any other block"
}

func (k *knownBlocks) spellRate(t tally) string { return spellRate(t.rate(), k.Family) }

func spellRate(rate float64, family blockmodel.Family) string {
	switch {
	case family == blockmodel.Poisson:
		return prose.Roughly(rate)
	case rate > 0 && rate < 0.1:
		return prose.FinePercent(rate)
	default:
		return prose.Percent(rate)
	}
}

// everyRate spells the observed rate of each pair, with where it holds.
func (k *knownBlocks) everyRate(pairs []blockPair) string {
	rates := seq.Map(pairs, func(p blockPair) string {
		rate := k.spellRate(tallyOf(p))
		if p.loop() {
			return rate + " " + p.name
		}
		return rate + " for " + p.name
	})
	return prose.Series(rates, mostStated)
}

// rates spells the observed rate of some pairs against the rate elsewhere. Rates ignore the effects and terms, so they can point
// the other way than a finding, and then it says so.
func (k *knownBlocks) rates(pairs ...blockPair) string {
	own, other := tallyOf(pairs...), k.elsewhere(pairs...)
	switch {
	case math.Round(other.dyads) == 0:
		return k.spellRate(own)
	case own.rate() <= other.rate():
		return fmt.Sprintf("%s against %s, so the rates alone do not show it", k.spellRate(own), k.spellRate(other))
	}
	return k.spellRate(own) + " against " + k.spellRate(other)
}
