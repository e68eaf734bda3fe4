package blockreport

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"blockfit/analysis/blockmodel"
	"blockfit/analysis/table"
	"blockfit/reports/document"
	"blockfit/reports/internal/seq"
	"blockfit/reports/prose"
)

// paperTables gives a manuscript the terms, and the pairs of blocks that a test supports.
func (k *knownBlocks) paperTables(s *document.Section) {
	sample := fmt.Sprintf("N = %s in %s, with %s among %s.", document.Count(k.Nodes, "node"), k.blockCount(),
		document.Count(k.Edges, k.tie()), document.Count(int(k.Dyads), "dyad"))
	s.PaperTable("The terms of the model, by maximum likelihood.", k.paperTerms(),
		prose.Sentences(sample, "The estimates allow for the blocks and for the effect of each "+string(k.Effects)+".",
			k.referenceLevels(), errorNote(k.Result)))
	if !k.Interacts() {
		return
	}
	const mostInFull = 21 // the pairs of six blocks
	caption, pairs := "The pairs of blocks that are findings, the largest excess first.", k.strongest(blockPair.finding)
	switch {
	case len(k.pairs) <= mostInFull:
		caption, pairs = "Every pair of blocks.", k.pairs
	case len(pairs) == 0:
		caption = fmt.Sprintf("The first %d of the %s of blocks, the strongest first. None is a finding.",
			mostInFull, document.Count(len(k.pairs), "pair"))
		pairs = k.strongest(func(blockPair) bool { return true })[:mostInFull]
	}
	t := k.evidenceTable(pairs)
	if k.Tested() && len(k.pairs) <= mostInFull {
		finding := func(p blockPair) table.Value { return table.Boolean(p.finding()) }
		t.Columns = append(t.Columns, table.ColumnOf("Finding", pairs, finding))
	}
	s.PaperTable(caption, t, prose.Sentences(sample,
		"φ is the interaction of two blocks, by maximum likelihood (ML) and by the adaptive lasso.", k.evidenceKey(pairs),
		errorNote(k.Result)))
}

// paperTerms has each term's estimate, and then its ratio with the interval.
func (k *knownBlocks) paperTerms() table.Table {
	headings := []string{"Term", "Estimate", "SE", k.ratioName(), "95% interval"}
	return table.Of(k.plainlyNamed(k.ML.Terms), headings, func(t blockmodel.Term) []table.Value {
		row := []table.Value{table.Text(t.Name), estimateCell(t.Estimate, t.Diverges), {}, {}, {}}
		if !t.Diverges {
			row[2], row[3], row[4] = StandardError(t.SE), table.Text(factor(t.Estimate)), interval(t.Uncertainty, factor)
		}
		return row
	})
}

// referenceLevels says what the coefficients of each factor are set against.
func (k *knownBlocks) referenceLevels() string {
	var all []string
	contrasts := k.contrasts()
	for _, t := range k.ML.Terms {
		term, _, isLevel := strings.Cut(t.Name, ").")
		reference := "“" + prose.Term(k.Shape, term+")") + "” is set against " + contrasts[t.Name].reference
		if isLevel && !slices.Contains(all, reference) {
			all = append(all, reference)
		}
	}
	return clauses(all)
}

func errorNote(r *blockmodel.Result) string {
	switch r.Errors {
	case blockmodel.NoErrors:
		return "There are no errors or tests, since the blocks were found in the same edges."
	case blockmodel.RobustErrors:
		return "Errors and intervals are dyadic-robust."
	}
	return "Errors and intervals take the dyads as independent."
}

// paperTables sets the fits side by side, with a column for each: the terms, the pairs that are findings in some
// specification, and the size of each sample. It takes several tables where the columns would not fit in one.
func (c comparison) paperTables(s *document.Section) {
	const mostColumns = 4
	type row struct {
		name string
		cell func(fit int) table.Value
	}
	var rows []row
	quantities := c.quantities()
	for at, q := range quantities[:min(len(quantities), mostEstimates)] {
		if at >= len(c.Terms) {
			q.name = "φ " + q.name
		}
		rows = append(rows, row{q.name, q.estimateCell}, row{"", q.intervalCell})
	}
	if len(rows) == 0 {
		return
	}
	note := "Estimates are by maximum likelihood, on the scale of log odds (Bernoulli) or log rates (Poisson), " +
		"with the 95% interval below each. A star marks a finding, and a dash what a run does not estimate."
	if len(quantities) > len(c.Terms) {
		note += " The interaction φ is given for each pair of blocks that is a finding in some run. That rests on the pair’s " +
			"excess and allows for all pairs, so it can disagree with the interval."
	}
	note = prose.Sentences(note+c.familyRemark(), c.byRuns((*knownBlocks).referenceLevels))
	if len(quantities) > mostEstimates {
		note += fmt.Sprintf(" These are the first %d of %s.", mostEstimates, document.Count(len(quantities), "estimate"))
	}
	for _, fact := range sampleRows {
		rows = append(rows, row{fact.name, func(fit int) table.Value { return fact.of(c.each[fit].Result) }})
	}
	caption := "The runs side by side."
	for fits := range slices.Chunk(seq.Indices(len(c.Fits)), mostColumns) {
		t := namesTable("Term", seq.Map(rows, func(r row) string { return r.name }))
		for _, fit := range fits {
			t.Columns = append(t.Columns, table.ColumnOf(c.Fits[fit].Name, rows, func(r row) table.Value { return r.cell(fit) }))
		}
		s.PaperTable(caption, t, note)
		caption = "The runs side by side, continued."
	}
}

// mostEstimates leaves room in a table for the sampleRows.
const mostEstimates = 50

var sampleRows = []struct {
	name string
	of   func(*blockmodel.Result) table.Value
}{
	{"Family", func(r *blockmodel.Result) table.Value { return table.Text(prose.Capital(string(r.Family))) }},
	{"Effects", func(r *blockmodel.Result) table.Value { return table.Text(string(r.Effects)) }},
	{"Errors", func(r *blockmodel.Result) table.Value {
		return table.Text(string(cmp.Or(r.Errors, blockmodel.IndependentErrors)))
	}},
	{"Blocks", func(r *blockmodel.Result) table.Value { return table.Integer(r.Blocks) }},
	{"Nodes (N)", func(r *blockmodel.Result) table.Value { return table.Integer(r.Nodes) }},
	{"Dyads", func(r *blockmodel.Result) table.Value { return table.Integer(r.Dyads) }},
	{"Edges", func(r *blockmodel.Result) table.Value { return table.Integer(r.Edges) }},
}
