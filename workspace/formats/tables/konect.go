package tables

import (
	"cmp"
	"strconv"
	"strings"

	"blockfit/analysis"
	"blockfit/workspace/formats/builder"
	"blockfit/workspace/formats/text"
)

// A konectHeader is the comment with which the KONECT collection declares a network, as described in Kunegis, "Handbook of
// Network Analysis: The KONECT Project". The columns are the source, the target, and perhaps a weight and a time.
//
//	% bip unweighted
//	% 6 4 3
type konectHeader struct {
	shape                   string // sym, asym or bip
	weights                 string
	edges, sources, targets int // as the optional second line counts them
}

// konectTimes is the column of times.
const konectTimes = 3

var konectPattern = text.LazyPattern(`(?i)^\s*%[ \t]*(sym|asym|bip)` +
	`(?:[ \t]+(unweighted|positive|dynamic|(?:multi)?(?:posweighted|signed|weighted)))?[ \t]*\n` +
	`(?:%[ \t]*(\d+)[ \t]+(\d+)[ \t]+(\d+)[ \t]*\n)?`)

// parseKonectHeader returns nil if the text does not start with such a comment.
func parseKonectHeader(head []byte) *konectHeader {
	match := konectPattern().FindSubmatch(head)
	if match == nil {
		return nil
	}
	h := &konectHeader{shape: strings.ToLower(string(match[1])), weights: strings.ToLower(string(match[2]))}
	h.edges, _ = text.ParseCount(match[3])
	h.sources, _ = text.ParseCount(match[4])
	h.targets, _ = text.ParseCount(match[5])
	return h
}

// applyKonectHeader fills in the options that the user has left open.
func (t *edgeTable) applyKonectHeader() {
	o, b := &t.options, t.builder
	o.Header, o.Source, o.Target = cmp.Or(o.Header, "no"), cmp.Or(o.Source, "1"), cmp.Or(o.Target, "2")
	if t.Width >= 3 && t.konect.weights != "unweighted" {
		o.Weight = cmp.Or(o.Weight, "3")
	}
	if t.konect.weights == "positive" || t.konect.weights == "multiposweighted" { // a pair may have several edges
		b.Options.Merge = cmp.Or(b.Options.Merge, "sum")
	}
	if t.Width >= 4 && t.konect.weights == "dynamic" { // its rows add and remove edges
		b.WarnOfTimes()
	}
	b.Notation.Typed, b.DefaultDirection = true, builder.Undirected
	switch t.konect.shape {
	case "asym":
		b.DefaultDirection = builder.Arc
	case "bip":
		t.modes = []*builder.LabelSet{builder.NewLabelSet(), builder.NewLabelSet()}
	}
}

func (t *edgeTable) finishKonect() error {
	h, b := t.konect, t.builder
	if h.weights != "positive" && len(b.Lines) < h.edges { // the count of a "positive" network may be the sum of its weights
		t.Warnings.Addf(RowsMissing, "the second line promises %s, but there are %d, so the file may be cut short",
			analysis.Count(h.edges, "edge"), len(b.Lines))
	}
	if max(h.sources, h.targets) > builder.MaxNodes {
		return text.AtLine(2, builder.ErrTooManyNodes)
	}
	if t.modes == nil {
		b.Flush()
		addIsolates(b.IDs, max(h.sources, h.targets))
		return nil
	}
	rows, columns := t.modes[0], t.modes[1]
	if t.source == 0 && t.target == 1 {
		addIsolates(rows.IDTable, h.sources)
		addIsolates(columns.IDTable, h.targets)
	}
	return b.TwoModeMatrix(rows.Mode(), columns.Mode())
}

// addIsolates completes the ids 1 to n, unless there are others.
func addIsolates(ids *builder.IDTable, n int) {
	for node := range int32(ids.Len()) {
		if number, _ := text.ParseCount(ids.ID(node)); !text.IsWhole(ids.ID(node)) || number < 1 || number > n {
			return
		}
	}
	for number := range n {
		ids.Number([]byte(strconv.Itoa(number + 1)))
	}
}
