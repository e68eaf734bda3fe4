package network

import (
	"iter"
	"slices"

	"blockfit/analysis"
)

// Unobserved holds the pairs of which nobody knows whether they are tied. Those of non-respondents are not listed, and so
// cost nothing. The form is canonical: the same pairs give the same fields, however they were named.
//
// Which pairs a non-respondent leaves unobserved depends on who could have reported them (Handcock and Gile, "Modeling
// social networks from sampled data", Annals of Applied Statistics 4, 5, 2010):
//
//   - with direction, the arcs from it;
//   - with two modes, all its pairs;
//   - otherwise its pairs with other non-respondents, since either end can report an edge.
type Unobserved struct {
	NonRespondents []bool    // for each node; nil if there are none
	Listed         Adjacency // the other pairs, as [Network.Forward] lists edges; Offsets is nil if there are none
}

func (u *Unobserved) any() bool { return u.NonRespondents != nil || u.Listed.Offsets != nil }

// Unobserved returns the pairs that were not observed. Those that are only held out are not among them.
func (d *Dyads) Unobserved() Unobserved { return d.unobserved }

// HasUnobserved reports whether some pair was not observed.
func (d *Dyads) HasUnobserved() bool { return d.unobserved.any() }

// UnobservedCount returns the number of pairs that were not observed.
func (d *Dyads) UnobservedCount() int {
	if !d.HasUnobserved() {
		return 0
	}
	observed := *d
	observed.holdouts = nil
	return d.Possible().Count() - observed.Count()
}

// WithUnobserved marks the listed pairs as unobserved, and ignores any that are not possible. It fails if a pair names a node
// that does not exist.
func (d *Dyads) WithUnobserved(pairs EdgeList) (*Dyads, error) {
	all := EdgeList{Sources: slices.Clone(pairs.Sources), Targets: slices.Clone(pairs.Targets)}
	for i, j := range d.unobserved.Listed.entries {
		all.Add(i, j)
	}
	rows, err := all.canonical(d.nodes, d.ordered)
	if err != nil {
		return nil, err
	}
	return d.withOnlyUnobserved(Unobserved{d.unobserved.NonRespondents, rows}), nil
}

// WithNonRespondents marks as unobserved the pairs that only the marked nodes could have reported.
func (d *Dyads) WithNonRespondents(marked []bool) *Dyads {
	if d.eitherEndReports() { // two sets of non-respondents do not hide the pairs between them
		return d.withOnlyUnobserved(Unobserved{marked, rowsOf(d.nodes, d.UnobservedPairs())})
	}
	all := slices.Clone(marked)
	for i, already := range d.unobserved.NonRespondents {
		all[i] = all[i] || already
	}
	return d.withOnlyUnobserved(Unobserved{all, d.unobserved.Listed})
}

func (d *Dyads) eitherEndReports() bool { return !d.ordered && !d.TwoMode() }

// unreported reports whether a possible pair is unobserved for want of a respondent.
func (d *Dyads) unreported(i, j int32) bool {
	silent := d.unobserved.NonRespondents
	switch {
	case silent == nil:
		return false
	case d.TwoMode():
		return silent[i] || silent[j]
	case d.ordered:
		return silent[i]
	}
	return silent[i] && silent[j]
}

func (d *Dyads) listed(i, j int32) bool {
	if d.unobserved.Listed.Offsets == nil {
		return false
	}
	if !d.ordered && i > j {
		i, j = j, i
	}
	_, found := slices.BinarySearch(d.unobserved.Listed.Row(int(i)), j)
	return found
}

// UnobservedPairs yields each unobserved pair once, in canonical order.
func (d *Dyads) UnobservedPairs() iter.Seq2[int32, int32] {
	if d.unobserved.NonRespondents == nil {
		return d.unobserved.Listed.entries
	}
	return func(yield func(i, j int32) bool) {
		var everyone, silent, row []int32
		for i, isSilent := range d.unobserved.NonRespondents {
			everyone = append(everyone, int32(i))
			if isSilent {
				silent = append(silent, int32(i))
			}
		}
		for i := range int32(d.nodes) {
			var candidates []int32
			switch isSilent := d.unobserved.NonRespondents[i]; {
			case isSilent && !d.eitherEndReports():
				candidates = everyone
			case isSilent || d.TwoMode():
				candidates = silent
			}
			row = row[:0]
			for _, j := range candidates {
				if j >= d.firstPartner(i) && d.possible(i, j) {
					row = append(row, j)
				}
			}
			if d.unobserved.Listed.Offsets != nil {
				row = append(row, d.unobserved.Listed.Row(int(i))...)
				slices.Sort(row)
			}
			for _, j := range row {
				if !yield(i, j) {
					return
				}
			}
		}
	}
}

// withOnlyUnobserved returns the dyads with these unobserved pairs in place of their own, in canonical form.
func (d *Dyads) withOnlyUnobserved(u Unobserved) *Dyads {
	out := *d
	out.unobserved = u
	out.unlistUnreported()
	if out.eitherEndReports() {
		out.findSilentClique()
	} else {
		out.findSilentRows()
	}
	if !slices.Contains(out.unobserved.NonRespondents, true) {
		out.unobserved.NonRespondents = nil
	}
	out.unlistUnreported()
	out.restricted = out.TwoMode() || out.HasMissing()
	return &out
}

// unlistUnreported keeps in the list only the pairs that are possible and that no non-respondent accounts for.
func (d *Dyads) unlistUnreported() {
	listed := d.unobserved.Listed
	d.unobserved.Listed = Adjacency{}
	if len(listed.Neighbours) == 0 {
		return
	}
	kept := rowsOf(d.nodes, func(yield func(i, j int32) bool) {
		for i, j := range listed.entries {
			if d.possible(i, j) && !d.unreported(i, j) && !yield(i, j) {
				return
			}
		}
	})
	if len(kept.Neighbours) > 0 {
		d.unobserved.Listed = kept
	}
}

// findSilentRows makes a non-respondent of exactly those nodes that have pairs to report, and none of them observed.
func (d *Dyads) findSilentRows() {
	was := d.unobserved.NonRespondents
	missing := make([]int, d.nodes)
	for i, j := range d.unobserved.Listed.entries {
		missing[i]++
		if d.TwoMode() {
			missing[j]++
		}
	}
	var silentIn [2]int
	for i, silent := range was {
		if silent {
			silentIn[d.ModeOf(int32(i))]++
		}
	}
	sizes := d.ModeSizes()
	silent := make([]bool, d.nodes)
	for i := range silent {
		partners := d.nodes - 1
		if d.TwoMode() {
			other := 1 - d.ModeOf(int32(i))
			partners = sizes[other]
			missing[i] += silentIn[other]
		}
		silent[i] = partners > 0 && (was != nil && was[i] || missing[i] == partners)
	}
	d.unobserved.NonRespondents = silent
}

// findSilentClique keeps the pairs as non-respondents if they are all the pairs of some nodes, and otherwise as a list.
func (d *Dyads) findSilentClique() {
	touched := make([]bool, d.nodes)
	copy(touched, d.unobserved.NonRespondents)
	if analysis.CountTrue(touched) < 2 {
		clear(touched)
	}
	pairs := PairsAmong(analysis.CountTrue(touched), false)
	for i, j := range d.unobserved.Listed.entries {
		touched[i] = true
		touched[j] = true
		pairs++
	}
	if pairs == PairsAmong(analysis.CountTrue(touched), false) {
		d.unobserved = Unobserved{NonRespondents: touched}
	} else {
		d.unobserved = Unobserved{Listed: rowsOf(d.nodes, d.UnobservedPairs())}
	}
}

// renumbered returns the dyads on another set of nodes, in which node i is number[i], or is absent if that is negative. The
// numbers keep their order. A new node is a respondent of the first mode.
func (d *Dyads) renumbered(number []int, nodes int) *Dyads {
	move := func(marks []bool) []bool {
		if marks == nil {
			return nil
		}
		moved := make([]bool, nodes)
		for i, marked := range marks {
			if number[i] >= 0 {
				moved[number[i]] = marked
			}
		}
		return moved
	}
	out := &Dyads{nodes: nodes, ordered: d.ordered, restricted: d.restricted, holdouts: d.holdouts}
	out.secondMode = move(d.secondMode)
	if !d.HasUnobserved() {
		return out
	}
	listed := rowsOf(nodes, func(yield func(i, j int32) bool) {
		for i, j := range d.unobserved.Listed.entries {
			if number[i] >= 0 && number[j] >= 0 && !yield(int32(number[i]), int32(number[j])) {
				return
			}
		}
	})
	return out.withOnlyUnobserved(Unobserved{move(d.unobserved.NonRespondents), listed})
}

// unordered returns the dyads without direction. A pair is observed if either of its arcs was.
func (d *Dyads) unordered() *Dyads {
	if !d.HasUnobserved() {
		return NewDyads(d.nodes, false)
	}
	var both EdgeList
	for i, j := range d.unobserved.Listed.entries {
		if d.unreported(j, i) || d.listed(j, i) {
			both.Add(i, j)
		}
	}
	listed, _ := both.canonical(d.nodes, false) // its ends are nodes
	return NewDyads(d.nodes, false).withOnlyUnobserved(Unobserved{d.unobserved.NonRespondents, listed})
}
