package blockreport

import (
	"fmt"
	"slices"
	"strings"

	"blockfit/analysis/blockmodel"
	"blockfit/analysis/terms"
	"blockfit/reports/document"
	"blockfit/reports/internal/seq"
	"blockfit/reports/prose"
)

// oneSided states the links that a test shows to be stronger than those back. Of the other links it infers nothing.
func (k *knownBlocks) oneSided() string {
	if !k.directed() || len(k.findings(blockPair.link)) == 0 {
		return ""
	}
	found := k.findings(func(p blockPair) bool { return p.ml.OneSided })
	if len(found) == 0 {
		return "No link is shown to be stronger than the one back, which is no evidence that they are equal."
	}
	links := seq.Map(found, func(p blockPair) string { return p.name + k.thereAndBack(p) + k.sameWayRound(p) })
	return fmt.Sprintf("A test shows %s to be stronger than the one back, allowing for %s: %s.",
		document.Count(len(found), "link"), k.adjustedFor(), listed(links))
}

// sameWayRound names the other links of a cycle of three blocks. The test is of the whole cycle, so any of them may be the one
// that is one-sided.
func (k *knownBlocks) sameWayRound(p blockPair) string {
	if !k.sameSides() || len(k.rows) != 3 {
		return ""
	}
	links := seq.Map(k.ConfoundedWith(p.cell), func(c int) string { return k.cells[c].name + k.thereAndBack(k.cells[c]) })
	return ", or else " + strings.Join(links, " or ") + ", which the test cannot tell from it"
}

// bothWays states the pairs of blocks of which each direction is a finding.
func (k *knownBlocks) bothWays() string {
	if !k.directed() {
		return ""
	}
	var both []string
	stated := map[int]bool{}
	for _, p := range k.findings(blockPair.link) {
		back, ok := k.back(p)
		if ok && back.finding() && !stated[back.cell] {
			stated[p.cell] = true
			both = append(both, p.name+k.thereAndBack(p))
		}
	}
	if both == nil {
		return ""
	}
	return fmt.Sprintf("In %s of blocks, each direction is a finding: %s.", document.Count(len(both), "pair"), listed(both))
}

// thereAndBack spells the observed rates of a link and of its opposite.
func (k *knownBlocks) thereAndBack(p blockPair) string {
	back, _ := k.back(p)
	rates := k.spellRate(tallyOf(p)) + ", and " + k.spellRate(tallyOf(back)) + " back"
	if p.ml.OneSided && p.ml.Rate() <= back.ml.Rate() {
		rates += ", so the rates alone do not show which is stronger"
	}
	return " (" + rates + ")"
}

// returned gives the observed reciprocity of a directed fit.
func (k *knownBlocks) returned() string {
	if k.Reciprocity == nil {
		return ""
	}
	return fmt.Sprintf("Of the arcs, %s are returned.", prose.Percent(*k.Reciprocity))
}

// reciprocity adds to the observed share what the term mutual shows.
func (k *knownBlocks) reciprocity() string {
	at := slices.IndexFunc(k.ML.Terms, isMutual)
	switch {
	case k.Reciprocity == nil || k.counts():
		return k.returned()
	case at < 0:
		return k.returned() + " It takes the term mutual to test whether that is more than the rest of the model explains."
	}
	mutual := k.ML.Terms[at]
	switch {
	case mutual.Diverges:
		return k.returned() + " The odds ratio between an arc and its opposite (mutual) has no finite estimate."
	case !mutual.Finding:
		return fmt.Sprintf("%s Other things being equal, no test shows that an arc depends on its opposite: "+
			"their odds ratio (mutual) is %s (95%% interval %s to %s).",
			k.returned(), factor(mutual.Estimate), factor(mutual.Low), factor(mutual.High))
	}
	return fmt.Sprintf("%s Other things being equal, the odds of an arc are %s where the opposite arc is present as where it "+
		"is absent (mutual).", k.returned(), timesAsHigh(mutual.Estimate, mutual.Low, mutual.High))
}

func isMutual(t blockmodel.Term) bool { return t.Name == string(terms.Mutual) }
