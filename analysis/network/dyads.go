package network

import (
	"iter"
	"slices"

	"blockfit/analysis"
)

// Dyads says which pairs of nodes a model describes. A pair is possible if it could hold an edge: its nodes differ
// and, with two modes, are in different modes. A possible pair is missing if it was not observed or is held out.
// The dyads are the possible pairs that are not missing. A model treats a missing pair as unknown, not as empty.
//
// Dyads are immutable: the methods that narrow them return new ones.
type Dyads struct {
	nodes      int
	ordered    bool
	restricted bool   // whether any pair of different nodes may be left out; if not, Contains is one comparison
	secondMode []bool // whether each node is in the second mode; nil with one mode
	unobserved Unobserved
	holdouts   []Holdout // each hides one fold
	original   []int32   // each node's number before any Subset, which the folds follow; nil if it is unchanged
}

// NewDyads returns all pairs of different nodes. If they are ordered, (i, j) and (j, i) are two dyads.
func NewDyads(nodes int, ordered bool) *Dyads { return &Dyads{nodes: nodes, ordered: ordered} }

// AcrossModes keeps the pairs that have one node in each mode. An ordered pair goes from the first mode to the second.
// It keeps the slice, which says for each node whether it is in the second mode.
func (d *Dyads) AcrossModes(secondMode []bool) *Dyads {
	narrowed := d.copyToRestrict()
	narrowed.secondMode = secondMode
	if d.HasUnobserved() {
		return narrowed.withOnlyUnobserved(Unobserved{Listed: rowsOf(d.nodes, d.UnobservedPairs())})
	}
	return narrowed
}

func (d *Dyads) copyToRestrict() *Dyads {
	narrowed := *d
	narrowed.restricted = true
	return &narrowed
}

// Hiding marks the fold that a holdout hides as missing, on top of any that are hidden already. The folds follow the
// numbers that the nodes had before any [Dyads.Subset]. The zero Holdout changes nothing.
func (d *Dyads) Hiding(holdout Holdout) *Dyads {
	if holdout.Folds == 0 {
		return d
	}
	narrowed := d.copyToRestrict()
	narrowed.holdouts = append(slices.Clip(d.holdouts), holdout)
	return narrowed
}

// Subset returns the dyads among the nodes marked in keep, renumbered as by [Network.Subset]. Every pair stays in its fold.
func (d *Dyads) Subset(keep []bool) *Dyads {
	if !slices.Contains(keep, false) {
		return d
	}
	subset := d.renumbered(numberKept(keep))
	for i, kept := range keep {
		if kept {
			subset.original = append(subset.original, d.originalNumber(int32(i)))
		}
	}
	return subset
}

// numberKept numbers the marked nodes from 0, and gives the others -1.
func numberKept(keep []bool) (number []int, count int) {
	number = slices.Repeat([]int{-1}, len(keep))
	for i, kept := range keep {
		if kept {
			number[i] = count
			count++
		}
	}
	return number, count
}

func (d *Dyads) originalNumber(i int32) int32 {
	if d.original == nil {
		return i
	}
	return d.original[i]
}

// NodeCount returns the number of nodes.
func (d *Dyads) NodeCount() int { return d.nodes }

// Ordered reports whether (i, j) and (j, i) are different pairs.
func (d *Dyads) Ordered() bool { return d.ordered }

// TwoMode reports whether only pairs across two modes are possible.
func (d *Dyads) TwoMode() bool { return d.secondMode != nil }

// SecondMode says for each node whether it is in the second mode. It is nil with one mode.
func (d *Dyads) SecondMode() []bool { return d.secondMode }

// ModeOf returns 0 for a node of the first mode, or of the only one, and 1 for a node of the second.
func (d *Dyads) ModeOf(i int32) int {
	if d.secondMode != nil && d.secondMode[i] {
		return 1
	}
	return 0
}

// ModeSizes returns the number of nodes in each mode.
func (d *Dyads) ModeSizes() [2]int {
	second := analysis.CountTrue(d.secondMode)
	return [2]int{d.nodes - second, second}
}

// Complete reports whether every pair of different nodes is a dyad.
func (d *Dyads) Complete() bool { return !d.restricted }

// Equal reports whether two sets of dyads have the same direction, modes and unobserved pairs. It ignores holdouts.
func (d *Dyads) Equal(other *Dyads) bool {
	u, v := d.unobserved, other.unobserved
	return d.nodes == other.nodes && d.ordered == other.ordered && slices.Equal(d.secondMode, other.secondMode) &&
		slices.Equal(u.NonRespondents, v.NonRespondents) &&
		slices.Equal(u.Listed.Offsets, v.Listed.Offsets) && slices.Equal(u.Listed.Neighbours, v.Listed.Neighbours)
}

// HasMissing reports whether some pairs were marked as unobserved or held out.
func (d *Dyads) HasMissing() bool { return d.HasUnobserved() || d.HasHoldout() }

// HasHoldout reports whether a fold is hidden.
func (d *Dyads) HasHoldout() bool { return len(d.holdouts) > 0 }

// Contains reports whether the pair from i to j is a dyad: possible, and not missing.
func (d *Dyads) Contains(i, j int32) bool {
	if !d.restricted {
		return i != j
	}
	return d.allows(i, j)
}

// allows is apart from Contains so that the compiler can inline the usual case.
func (d *Dyads) allows(i, j int32) bool { return d.possible(i, j) && !d.missing(i, j) }

func (d *Dyads) possible(i, j int32) bool {
	if d.secondMode == nil {
		return i != j
	}
	return d.secondMode[i] != d.secondMode[j] && (!d.ordered || d.secondMode[j])
}

func (d *Dyads) missing(i, j int32) bool {
	first, second := d.originalNumber(i), d.originalNumber(j)
	for _, holdout := range d.holdouts {
		if holdout.Hides(first, second) {
			return true
		}
	}
	return d.unreported(i, j) || d.listed(i, j)
}

// Partners yields, in order, the nodes j that make a dyad (i, j). An unordered dyad is yielded for its lower end only,
// so a loop over all i meets every dyad once.
func (d *Dyads) Partners(i int32) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for j := d.firstPartner(i); j < int32(d.nodes); j++ {
			if d.Contains(i, j) && !yield(j) {
				return
			}
		}
	}
}

func (d *Dyads) firstPartner(i int32) int32 {
	if d.ordered {
		return 0
	}
	return i + 1
}

// Missing lists each missing pair once, as [Network.Forward] lists edges. A model can sum over all possible pairs in
// closed form and then subtract these. With a holdout it takes time in the square of the number of nodes; without
// one, in proportion to the nodes and the unobserved pairs.
func (d *Dyads) Missing() Adjacency {
	return rowsOf(d.nodes, d.missingPairs)
}

// MissingNeighbours lists, for each node, the nodes with which it has a missing pair in either direction, as
// [Network.Neighbours] lists edges.
func (d *Dyads) MissingNeighbours() Adjacency {
	return derived(make([]string, d.nodes), d.Missing(), d.ordered, nil).Neighbours()
}

// missingPairs yields each missing pair once, in canonical order.
func (d *Dyads) missingPairs(yield func(i, j int32) bool) {
	switch {
	case d.HasHoldout():
		for i := range int32(d.nodes) {
			for j := d.firstPartner(i); j < int32(d.nodes); j++ {
				if d.possible(i, j) && d.missing(i, j) && !yield(i, j) {
					return
				}
			}
		}
	default:
		d.UnobservedPairs()(yield)
	}
}

// VisibleShare returns the share of the pairs that the holdouts are expected to leave: the product of their
// 1 - 1/Folds. It serves a network that is too large for [Dyads.Missing].
func (d *Dyads) VisibleShare() float64 {
	share := 1.0
	for _, holdout := range d.holdouts {
		share *= 1 - 1/float64(holdout.Folds)
	}
	return share
}

// Possible returns the possible pairs: the dyads with none missing. Their counts have a closed form.
func (d *Dyads) Possible() *Dyads {
	possible := *d
	possible.unobserved = Unobserved{}
	possible.holdouts = nil
	possible.restricted = d.secondMode != nil
	return &possible
}

// Count returns the number of dyads. It takes as long as [Dyads.CountBetween].
func (d *Dyads) Count() int { return d.CountBetween(make([]int32, d.nodes), 1)[0] }

// CountBetween returns the number of dyads for each pair of groups, numbered as by [GroupPairs] with the same
// ordering as the dyads. Node i is in group[i], which is below groups, or is [Missing] for a node to leave out.
// It takes a step for each node, each pair of groups and each listed pair; with a holdout, for each pair of nodes.
func (d *Dyads) CountBetween(group []int32, groups int) []int {
	silent := d.unobserved.NonRespondents
	missing := d.unobserved.Listed.entries
	if d.HasHoldout() {
		silent = nil
		missing = d.missingPairs
	}
	// The sizes of the groups in each mode. With one mode, every node is in the first.
	sizes := func(counted func(i int) bool) (first, second []int) {
		byMode := [2][]int{make([]int, groups), make([]int, groups)}
		for i, r := range group {
			if r != Missing && counted(i) {
				byMode[d.ModeOf(int32(i))][r]++
			}
		}
		return byMode[0], byMode[1]
	}
	first, second := sizes(func(i int) bool { return silent == nil || !silent[i] })
	silentFirst, _ := sizes(func(i int) bool { return silent != nil && silent[i] })
	pairs := GroupPairs{Groups: groups, Ordered: d.ordered}
	counts := make([]int, pairs.Count())
	for r, s := range pairs.All() {
		count := d.possibleBetween(r, s, first, second)
		if !d.TwoMode() { // a respondent reports on the non-respondents too
			count += first[r] * silentFirst[s]
		}
		if d.eitherEndReports() && r != s {
			count += first[s] * silentFirst[r]
		}
		counts[pairs.Index(r, s)] = count
	}
	for i, j := range missing {
		if group[i] != Missing && group[j] != Missing {
			counts[pairs.Index(int(group[i]), int(group[j]))]--
		}
	}
	return counts
}

// possibleBetween counts the possible pairs from group r to group s, given the sizes of the groups in each mode.
func (d *Dyads) possibleBetween(r, s int, first, second []int) int {
	twoModes := d.secondMode != nil
	switch {
	case twoModes && (d.ordered || r == s):
		return first[r] * second[s]
	case twoModes:
		return first[r]*second[s] + first[s]*second[r]
	case r != s:
		return first[r] * first[s]
	default:
		return PairsAmong(first[r], d.ordered)
	}
}

// PairsAmong returns the number of pairs of different nodes among n nodes of one mode: n(n-1) if they are ordered,
// and half of that if not.
func PairsAmong(n int, ordered bool) int {
	if ordered {
		return n * (n - 1)
	}
	return n * (n - 1) / 2
}
