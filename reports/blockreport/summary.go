// Package blockreport presents known-block models and their comparisons.
package blockreport

import (
	"cmp"
	"fmt"
	"strings"

	"blockfit/analysis/blockmodel"
	"blockfit/analysis/table"
	"blockfit/reports"
	"blockfit/reports/document"
	"blockfit/reports/internal/seq"
	"blockfit/reports/prose"
)

// Headline counts the blocks, the findings and the edges of both reduced graphs.
func Headline(r *blockmodel.Result) string {
	k := newKnownBlocks(nil, blockmodel.Options{}, r, reports.Look{IDs: true})
	blocks, found := k.blockCount(), document.Count(len(r.Findings), "finding")
	if k.directed() {
		blocks += " (directed)"
	}
	findings := k.strongest(blockPair.finding)
	switch {
	case !r.Interacts():
		return blocks + ", no interactions, " + document.Count(len(r.ML.Terms), "term")
	case !r.Tested():
		found = "not tested"
	case !k.oneRatio() || len(findings) == 0:
	case r.Ordered() && (!k.sameSides() || !k.eachPrefers(findings[0])):
		found = "1 finding" // the two pairs of a diagonal are one
	case findings[0].loop():
		found = "which keep apart"
	default:
		found = "which mix"
	}
	if oneSided := len(seq.Filter(r.ML.Phi, func(phi blockmodel.Phi) bool { return phi.OneSided })); oneSided > 0 {
		found += fmt.Sprintf(" (%d one-sided)", oneSided)
	}
	if r.Bursty {
		found += " (bursty weights)"
	}
	graphs := fmt.Sprintf("reduced graph %d by ML, %d by lasso", len(r.ML.Reduced), len(r.Lasso.Reduced))
	return fmt.Sprintf("%s, %s, %s", blocks, found, graphs)
}

// Summary describes the model, and lists its terms and its findings.
func Summary(o blockmodel.Options, r *blockmodel.Result, look reports.Look) *document.Section {
	look.IDs = true
	k := newKnownBlocks(nil, o, r, look)
	family := map[blockmodel.Family]string{blockmodel.Bernoulli: "Bernoulli", blockmodel.Poisson: "Poisson"}[r.Family]
	shape := map[blockmodel.Shape]string{blockmodel.Directed: "Directed ", blockmodel.TwoMode: "Two-mode "}[r.Shape]
	blocks := k.blockCount()
	if len(o.By) > 0 {
		blocks += " by " + strings.Join(o.By, " and ")
	}
	text := fmt.Sprintf("%s%s model with %s effects: %s nodes in %s, %s %ss among %s dyads.", shape, family, r.Effects,
		document.Integer(r.Nodes), blocks, document.Integer(r.Edges), k.tie(), document.Integer(int(r.Dyads)))
	if observed := prose.Sentences(k.unobserved(), k.returned()); observed != "" {
		text += "\n" + observed
	}
	if d := r.Dispersion; d != nil && d.Estimate.Exists() {
		text += fmt.Sprintf("\nThe dispersion is estimated at %.3g; the fit used %.3g.", d.Estimate, d.Used)
	}
	s := document.New("")
	s.Table(text, signTable(r))
	s.Table("Terms", table.Table{Rows: len(r.ML.Terms), Columns: forTerminal(k.termColumns())})
	k.summariseFindings(s)
	if r.Plain() {
		rows, columns := k.rowsAndColumns()
		headings := []string{cmp.Or(rows.heading, "block"), cmp.Or(columns.heading, "block"), k.tie() + "s", "dyads", "b"}
		s.Table("The chance of an "+k.tie()+" between two blocks, b = "+k.tie()+"s / dyads", table.Of(r.ML.Phi,
			headings, func(p blockmodel.Phi) []table.Value {
				return []table.Value{
					table.Text(p.R), table.Text(p.S), table.Integer(int64(p.Edges)), table.Integer(p.Dyads),
					table.Number(p.Rate()),
				}
			}))
	}
	return s
}

// signTable counts the signs of phi under ML and under each criterion's choice.
func signTable(r *blockmodel.Result) table.Table {
	fits := append([]blockmodel.Choice{{Counts: r.ML.Counts, Reduced: r.ML.Reduced}}, r.Criteria...)
	return table.Of(fits, []string{"fit", "phi + / 0 / -", "reduced edges", "loglik"}, func(c blockmodel.Choice) []table.Value {
		name, logLik := "maximum likelihood", table.Number(r.ML.LogLik)
		if c.Criterion != "" {
			name = "lasso by " + strings.ToUpper(string(c.Criterion))
			logLik = finite(r.Path[c.Step].LogLik, r.Lasso.Diverges)
		}
		return []table.Value{
			table.Text(name), table.Text(signCounts(c.Counts)), table.Integer(len(c.Reduced)), logLik,
		}
	})
}

// forTerminal spells the headings of a report's columns as the terminal's are.
func forTerminal(columns []table.Column) []table.Column {
	spelling := strings.NewReplacer("φ", "phi", "ml", "ML")
	for c, column := range columns {
		columns[c].Name = spelling.Replace(strings.ToLower(column.Name))
	}
	return columns
}

// summariseFindings lists the findings, strongest first or, in a result without tests, the lasso's edges.
func (k *knownBlocks) summariseFindings(s *document.Section) {
	list := func(caption string, pairs []blockPair) {
		t := k.evidenceTable(pairs)
		t.Columns = forTerminal(t.Columns)
		s.Table(caption, t)
	}
	switch {
	case !k.Interacts():
		s.Textf("%s %s", k.overallRates(), k.noInteraction())
		return
	case !k.Tested():
		s.Textf("%s", untested(k.Result))
		list("The lasso's edges, by falling ML estimate", k.strongest(func(p blockPair) bool { return p.lasso.Joined() }))
		return
	case k.oneRatio():
		s.Textf("%s", k.theRatio())
	case len(k.Findings) > 0:
		caption := "Findings, strongest first. Rate is " + k.rateName() + ", and elsewhere that towards " + k.elsewhereName()
		if k.directed() && len(k.findings(blockPair.link)) > 0 {
			caption += "; back is the rate the other way"
		}
		list(caption, k.strongest(blockPair.finding))
	case k.Bursty:
		s.Textf("The weights are too bursty for a test to show anything.")
	default:
		s.Textf("No pair of blocks is a finding, which is no evidence that the blocks do not matter.")
	}
	if limit := k.fewBlocks(); limit != "" {
		s.Textf("With %s: %s", k.blockCount(), limit)
	}
}
