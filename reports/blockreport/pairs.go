package blockreport

import (
	"fmt"
	"math"
	"slices"

	"blockfit/analysis/blockmodel"
	"blockfit/analysis/table"
	"blockfit/reports/document"
	"blockfit/reports/internal/seq"
	"blockfit/reports/prose"
)

// pairTable lists pairs with both estimates.
func pairTable(pairs []blockPair, more ...table.Column) table.Table {
	columns := []table.Column{pairColumn(pairs), mlColumn(pairs), lassoColumn(pairs)}
	return table.Table{Rows: len(pairs), Columns: append(columns, more...)}
}

func pairColumn(pairs []blockPair) table.Column {
	return table.ColumnOf("Pair", pairs, func(p blockPair) table.Value { return table.Text(p.name) })
}

func mlColumn(pairs []blockPair) table.Column {
	return table.ColumnOf("ML φ", pairs, func(p blockPair) table.Value { return table.Number(p.ml.Estimate) })
}

func lassoColumn(pairs []blockPair) table.Column {
	return table.ColumnOf("Lasso φ", pairs, func(p blockPair) table.Value {
		return estimateCell(p.lasso.Estimate, p.lasso.Diverges)
	})
}

// evidenceTable lists pairs with their observed rates, and with whatever errors and tests the result has.
func (k *knownBlocks) evidenceTable(pairs []blockPair) table.Table {
	t := table.Table{Rows: len(pairs), Columns: []table.Column{pairColumn(pairs)}}
	add := func(name string, cell func(blockPair) table.Value) {
		t.Columns = append(t.Columns, table.ColumnOf(name, pairs, cell))
	}
	add("Rate", func(p blockPair) table.Value { return table.Number(p.ml.Rate()) })
	if !k.oneRatio() {
		add("Elsewhere", func(p blockPair) table.Value {
			other := k.elsewhere(p)
			return finite(other.rate(), math.Round(other.dyads) == 0)
		})
	}
	if k.showsBack(pairs) {
		add("Back", func(p blockPair) table.Value {
			if back, ok := k.back(p); ok {
				return table.Number(back.ml.Rate())
			}
			return table.Value{}
		})
	}
	t.Columns = append(t.Columns, mlColumn(pairs))
	switch {
	case k.Tested():
		add("95% interval", func(p blockPair) table.Value { return interval(p.ml.Uncertainty, document.Number) })
		add("Excess", func(p blockPair) table.Value { return excessCell(p.ml.Excess) })
		add("p", func(p blockPair) table.Value { return table.Text(prose.P(*p.ml.PAdjusted)) })
		if slices.ContainsFunc(pairs, func(p blockPair) bool { return p.ml.OneSided }) {
			add("Stronger than back", func(p blockPair) table.Value {
				if p.ml.OneSided {
					return table.Text("shown")
				}
				return table.Value{}
			})
		}
	case k.Errors != blockmodel.NoErrors:
		add("SE", func(p blockPair) table.Value { return StandardError(p.ml.SE) })
	}
	t.Columns = append(t.Columns, lassoColumn(pairs))
	return t
}

// excessCell shows zero for a pair that the baseline passes through, which its solver leaves a few millionths off.
func excessCell(excess *float64) table.Value {
	if excess != nil && math.Abs(*excess) < 0.0005 {
		return table.Number(0.0)
	}
	return Optional(excess)
}

const backKey = "Back is the rate in the other direction."

// showsBack reports whether an evidenceTable has a column for the opposite links.
func (k *knownBlocks) showsBack(pairs []blockPair) bool {
	return k.directed() && slices.ContainsFunc(pairs, blockPair.link)
}

// evidenceKey explains the columns of an evidenceTable.
func (k *knownBlocks) evidenceKey(pairs []blockPair) string {
	key := "Rate is " + k.rateName() + "."
	if !k.oneRatio() {
		key = "Rate is " + k.rateName() + ", and Elsewhere is that from " + k.sameNodes() + " to " + k.elsewhereName() + "."
	}
	if k.showsBack(pairs) {
		key += " " + backKey
	}
	if k.Tested() {
		key += " The excess is φ less the baseline that is usual between blocks, and p is that of its one-sided test, " +
			"adjusted over all pairs. The interval is that of φ, and so may include zero for a finding."
	}
	if slices.ContainsFunc(pairs, func(p blockPair) bool { return p.ml.OneSided }) {
		key += " A link is stronger than the one back where a test of their two excesses shows it."
	}
	if slices.ContainsFunc(pairs, func(p blockPair) bool { return p.finding() && p.ml.Rate() <= k.elsewhere(p).rate() }) &&
		!k.oneRatio() {
		key += " The rates do not allow for " + k.adjustedFor() + ", so a finding’s Rate can be below Elsewhere."
	}
	return key
}

// edges lists the findings and the lasso's other edges or, in a result without tests, the edges of both graphs.
func (k *knownBlocks) edges(s *document.Section) {
	explained := false
	show := func(caption string, pairs []blockPair) {
		if len(pairs) == 0 {
			return
		}
		t := k.evidenceTable(pairs)
		dyads := table.ColumnOf("Dyads", pairs, func(p blockPair) table.Value { return table.Integer(p.ml.Dyads) })
		t.Columns = slices.Insert(t.Columns, 1, dyads)
		if !explained {
			caption, explained = prose.Sentences(caption, k.evidenceKey(pairs)), true
		} else if k.showsBack(pairs) {
			caption = prose.Sentences(caption, backKey)
		}
		s.Table(caption, t)
	}
	if !k.Tested() {
		joined := k.strongest(func(p blockPair) bool { return p.ml.Joined() || p.lasso.Joined() })
		show("The edges of either graph, by falling ML estimate.", joined)
		return
	}
	show("The findings between blocks, the strongest first.", k.findings(blockPair.link))
	show("The findings within blocks, the strongest first.", k.findings(blockPair.loop))
	others := k.strongest(func(p blockPair) bool { return p.lasso.Joined() && !p.finding() })
	cause := "other blocks keep to themselves, since each row of φ sums to zero."
	if k.Ordered() {
		cause = "other blocks go together, since each row and column of φ sums to zero."
	}
	show("Not findings: the lasso’s other edges. Their blocks may be too small for the test. Or an edge may arise merely "+
		"because "+cause, others)
}

// The ways in which the lasso's reduced graph can depart from ML's.
const (
	edgeAdded   = "added"
	edgeFlipped = "flipped"
	edgeRemoved = "removed"
)

func (p blockPair) change() string {
	switch {
	case p.ml.Joined() == p.lasso.Joined():
		return ""
	case p.lasso.Joined():
		return edgeAdded
	case p.lasso.Estimate < 0:
		return edgeFlipped
	}
	return edgeRemoved
}

func (k *knownBlocks) changes(s *document.Section) {
	with := func(change string) []blockPair {
		return k.strongest(func(p blockPair) bool { return p.change() == change })
	}
	added, flipped, removed := with(edgeAdded), with(edgeFlipped), with(edgeRemoved)
	pairs := slices.Concat(added, flipped, removed)
	if len(pairs) == 0 {
		s.Textf("The lasso’s reduced graph has the same edges as ML’s.")
		return
	}
	text := fmt.Sprintf("Of ML’s %s, the lasso removed %s (φ became zero) and flipped %s (φ became negative). It added %s. "+
		"These choices simplify the graph, and test nothing.",
		document.Count(len(k.ML.Reduced), "edge"), prose.OrNone(len(removed)), prose.OrNone(len(flipped)),
		prose.OrNone(len(added)))
	dropped := seq.Map(k.strongest(blockPair.dropped), func(p blockPair) string { return p.name })
	s.Textf("%s", prose.Sentences(text, prose.Listing("The lasso dropped findings, which stand all the same: %s.", dropped)))
	change := table.ColumnOf("Change", pairs, func(p blockPair) table.Value {
		if p.finding() {
			return table.Text(p.change() + ", though a finding")
		}
		return table.Text(p.change())
	})
	s.Table("The edges in which the two reduced graphs differ.", pairTable(pairs, change))
}
