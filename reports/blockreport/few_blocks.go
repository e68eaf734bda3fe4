package blockreport

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"blockfit/analysis"
	"blockfit/reports/internal/seq"
	"blockfit/reports/prose"
)

// oneRatio reports whether the blocks identify just one ratio: there are two, or two in each role.
func (l blockList) oneRatio() bool { return len(l.rows) == 2 && len(l.columns) == 2 }

// sameSides reports whether every block both sends and receives.
func (l blockList) sameSides() bool { return slices.Equal(l.rows, l.columns) }

func (k *knownBlocks) theRatioLead() string {
	if k.sameSides() {
		return "The two blocks."
	}
	return "Which blocks go together."
}

// theRatio states all that [blockList.oneRatio] leaves to be said.
func (k *knownBlocks) theRatio() string {
	if k.Ordered() {
		return k.twoByTwo()
	}
	return k.twoBlocks()
}

// adjustedPair warns of a ratio that would be infinite.
func (k *knownBlocks) adjustedPair() string {
	if k.EmptyPairs+k.CompletePairs == 0 {
		return ""
	}
	return " A pair is empty or complete, so the size of any ratio rests on how the fit adjusted it."
}

// twoBlocks states the one ratio that two blocks identify. There phi_11 = phi_22 = -phi_12, so the geometric mean of the odds
// within the blocks, over the odds between them, is exp(2 phi_11).
func (k *knownBlocks) twoBlocks() string {
	first, between, second := k.pairs[0], k.pairs[1], k.pairs[2]
	rates := fmt.Sprintf("As observed, %s is %s %s, %s %s and %s between them.", k.rateName(),
		k.spellRate(tallyOf(first)), first.name, k.spellRate(tallyOf(second)), second.name, k.spellRate(tallyOf(between)))
	rates += k.adjustedPair()
	claim := func(verb string, p blockPair, where string) string {
		return fmt.Sprintf("%s and %s %s. Allowing for %s, %s %s %s, taking the geometric mean of the two blocks. %s",
			k.label(first.r), k.label(second.r), verb, k.adjustedFor(),
			k.outcomeIs(), timesAsHigh(2*p.ml.Estimate, 2*p.ml.Low, 2*p.ml.High), where, rates)
	}
	switch {
	case first.finding() || second.finding():
		return claim("keep apart", first, "within a block as between them")
	case between.finding():
		return claim("mix", between, "between them as within a block")
	}
	return "No test shows whether they keep apart or mix. " + rates
}

// twoByTwo states the cross-product ratio of two blocks that send and two that receive. There phi_11 = phi_22 = -phi_12 =
// -phi_21, so that ratio is exp(4 phi_11). It says nothing of either direction alone, so the rates of all four pairs follow.
func (k *knownBlocks) twoByTwo() string {
	rates := fmt.Sprintf("As observed, %s is %s.%s", k.rateName(), k.everyRate(k.pairs), k.adjustedPair())
	found := k.strongest(blockPair.finding)
	switch {
	case len(found) == 0 && k.sameSides():
		return "No test shows whether they keep apart or mix. " + rates
	case len(found) == 0:
		return "No test shows which go together. " + rates
	}
	p := found[0]
	r, s := otherOf(k.rows, p.r), otherOf(k.columns, p.s)
	senders := "for"
	if k.directed() {
		senders = "from"
	}
	outcome, verb := "the odds of a tie with", "are"
	switch {
	case k.counts():
		outcome, verb = "the expected weight "+k.preposition(), "is"
	case k.directed():
		outcome = "the odds of an arc to"
	}
	ratio := fmt.Sprintf("Allowing for %s, %s %s, relative to %s, %s %s %s %s as %[7]s %[9]s.", k.adjustedFor(),
		outcome, k.label(p.s), k.label(s), verb, timesAsHigh(4*p.ml.Estimate, 4*p.ml.Low, 4*p.ml.High),
		senders, k.label(p.r), k.label(r))
	return prose.Sentences(k.diagonalClaim(p), ratio, rates)
}

// eachPrefers reports whether the rates of two by two blocks show a finding in both rows. The ratio can be high when they do
// not, as when arcs run from A to B and none back.
func (k *knownBlocks) eachPrefers(p blockPair) bool {
	r, s := otherOf(k.rows, p.r), otherOf(k.columns, p.s)
	return p.ml.Rate() > k.pair(p.r, s).ml.Rate() && k.pair(r, s).ml.Rate() > k.pair(r, p.s).ml.Rate()
}

// diagonalClaim puts a finding among two by two blocks into words.
func (k *knownBlocks) diagonalClaim(p blockPair) string {
	both := k.label(k.rows[0]) + " and " + k.label(k.rows[1])
	switch {
	case !k.eachPrefers(p):
		return both + " differ in where their " + k.tie() + "s go."
	case k.sameSides() && p.loop():
		return both + " keep apart."
	case k.sameSides():
		return both + " mix."
	}
	opposite := k.pair(otherOf(k.rows, p.r), otherOf(k.columns, p.s))
	return "They pair off as " + p.name + " and " + opposite.name + ", rather than the reverse."
}

// otherOf returns the other of two blocks.
func otherOf(two []int, block int) int { return two[1-slices.Index(two, block)] }

// confounders ends the description of a finding with the pairs that the data cannot tell from it, and their rates.
func (k *knownBlocks) confounders(p blockPair) string {
	rate := func(p blockPair) string { return " (" + k.spellRate(tallyOf(p)) + ")" }
	others := seq.Map(k.ConfoundedWith(p.cell), func(c int) blockPair { return k.cells[c] })
	switch {
	case len(others) == 2 && others[0].r == others[1].s && others[0].s == others[1].r:
		return k.twoWayConfounder(p, others[0])
	case len(others) > 0:
		links := seq.Map(others, func(other blockPair) string { return other.name + rate(other) })
		return ", which the data cannot tell from an attraction of " + strings.Join(links, " or of ")
	case k.Ordered() && len(k.rows) == 2:
		other := k.pair(otherOf(k.rows, p.r), p.s)
		return ", more than " + other.name + rate(other)
	case k.Ordered() && len(k.columns) == 2 && p.loop():
		return ", sending to itself rather than to " + k.label(otherOf(k.columns, p.s))
	case k.Ordered() && len(k.columns) == 2:
		return ", rather than " + k.pair(p.r, otherOf(k.columns, p.s)).name
	}
	return ""
}

// twoWayConfounder names the two blocks whose attraction both ways the data cannot tell from a finding. Where that holds of a
// link together with its opposite, only the stronger of them says so.
func (k *knownBlocks) twoWayConfounder(p, other blockPair) string {
	subject := "which"
	if back, ok := k.back(p); ok {
		if cmp.Or(cmp.Compare(back.strength(), p.strength()), p.cell-back.cell) > 0 {
			return ""
		}
		subject = "which, together with its opposite,"
	}
	return fmt.Sprintf(", %s the data cannot tell from an attraction both ways of %s%s",
		subject, other.name, k.thereAndBack(other))
}

// fewBlocks says what so few blocks cannot identify.
func (k *knownBlocks) fewBlocks() string {
	links := func() string {
		return fmt.Sprintf("Between blocks, %s is %s.", k.rateName(), k.everyRate(seq.Filter(k.pairs, blockPair.link)))
	}
	switch {
	case !k.Interacts():
		return k.noInteraction()
	case k.oneRatio() && !k.Ordered():
		return "There is only one ratio, of ties within the blocks to ties between them. " +
			"The model cannot say whether one block or both account for it."
	case k.oneRatio() && k.sameSides():
		return "There is only one ratio, and the model cannot say which block or which direction accounts for it. " +
			"Nor can it show a one-sided link: more arcs one way than back may mean only that one block is more active, " +
			"or the other more popular."
	case k.oneRatio():
		return "There is only one ratio, and the model cannot say which of the four pairs account for it."
	case k.Ordered() && min(len(k.rows), len(k.columns)) == 2:
		return fmt.Sprintf("There are only two blocks %s, so a finding compares the two: an excess for one is the same thing as "+
			"a deficit for the other.", k.sides()[analysis.OneIf(len(k.rows) != 2)].where)
	case k.sameSides() && len(k.rows) == 3 && k.directed():
		return "The cohesion of one block is the same thing as an attraction both ways between the other two. " +
			"Nor can the three links that run one way round the blocks be told apart; " +
			"only the one with the largest φ is tested. " + links()
	case k.sameSides() && len(k.rows) == 4 && k.directed():
		return "An attraction both ways between two blocks cannot be told from one between the other two."
	case k.Ordered():
		return ""
	case k.Blocks == 3:
		return "Only cohesion is tested, since the cohesion of one block is the same thing as an attraction " +
			"between the other two. " + links()
	case k.Blocks == 4:
		return "An attraction between two blocks cannot be told from one between the other two. " +
			"Of two such pairs, only the one with the larger φ is tested."
	}
	return ""
}

// noInteraction says why every phi is zero.
func (k *knownBlocks) noInteraction() string {
	if k.sameSides() {
		return "A single block has no interactions."
	}
	single := k.sides()[analysis.OneIf(len(k.rows) != 1)]
	only := "There is only one block " + single.where
	if k.directed() {
		only = "Only " + k.label(single.blocks[0]) + " is fitted as a " + single.noun
	}
	return only + ", so the effects account for every pair, and no interaction can be tested."
}
