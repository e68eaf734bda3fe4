package blockreport

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"blockfit/analysis/blockmodel"
	"blockfit/analysis/table"
	"blockfit/reports"
	"blockfit/reports/document"
	"blockfit/reports/internal/seq"
	"blockfit/reports/prose"
)

// ComparisonSection writes the report of a comparison of known-block fits, given their options and results.
func ComparisonSection(s *document.Section, result *blockmodel.Comparison, compared []blockmodel.Fitted, look reports.Look) {
	fits := seq.Map(compared, func(f blockmodel.Fitted) *blockmodel.Result { return f.Result })
	c := comparison{Comparison: result, look: look, lists: map[blockmodel.Shape]labelledList{}}
	c.each = seq.Map(compared, func(f blockmodel.Fitted) *knownBlocks {
		return &knownBlocks{Result: f.Result, net: f.Network, options: f.Options, look: look,
			blockList: newBlockList(f.Result.Table, f.Result.BlockList, look)}
	})
	for _, fit := range fits {
		if _, listed := c.lists[fit.Shape]; !listed {
			alike := seq.Filter(fits, func(other *blockmodel.Result) bool { return other.Shape == fit.Shape })
			c.lists[fit.Shape] = newLabelledList(alike, look)
		}
	}
	c.opening(s)
	if c.tested() {
		c.change(s.Section("Test of change"))
	}
	if c.Findings != nil && len(c.quantities()) > 0 {
		c.robustness(s.Section("Robustness"))
	}
	c.differences(s.Section("What differs"))
	if len(c.Pairs) > 0 || c.tested() && len(c.Test.Pairs) > 0 {
		c.graphs(s.Section("Reduced graphs"))
	}
	if len(c.Terms) > 0 {
		c.terms(s.Section("Terms"))
	}
	if c.SameData {
		c.criteria(s.Section("Information criteria"))
	}
	c.methods(s)
	c.paperTables(s)
}

// A comparison is what its summary and its section are written from. A summary has neither each nor lists.
type comparison struct {
	*blockmodel.Comparison
	each  []*knownBlocks // the result and the options of each fit, without its pairs
	lists map[blockmodel.Shape]labelledList
	look  reports.Look
}

// A labelledList has the blocks of several fits, and finds them by their labels.
type labelledList struct {
	blockList
	place [2]map[string]int // by mode
}

func newLabelledList(fits []*blockmodel.Result, look reports.Look) labelledList {
	pairs, blocks := blockmodel.AllBlocks(fits)
	l := labelledList{newBlockList(pairs, blocks, look), [2]map[string]int{{}, {}}}
	for at, b := range l.list {
		l.place[b.mode][blocks[b.index].Label] = at
	}
	return l
}

// ends returns the places in the list of the blocks of a pair.
func (l labelledList) ends(r, s string) (int, int) {
	if l.twoMode() {
		return l.place[0][r], l.place[1][s]
	}
	return l.place[0][r], l.place[0][s]
}

// pairName spells a pair with the labels that the reader may see.
func (c comparison) pairName(shape blockmodel.Shape, r, s string) string {
	if l, listed := c.lists[shape]; listed {
		from, to := l.ends(r, s)
		r, s = l.label(from), l.label(to)
	}
	return shape.PairName(r, s)
}

// termName is in plain words in a section. A summary and an export name a term as it is typed.
func (c comparison) termName(name string) string {
	if c.each == nil {
		return name
	}
	return prose.Term(c.each[0].Shape, name)
}

func (c comparison) names() []string {
	return seq.Map(c.Fits, func(f blockmodel.ComparedFit) string { return f.Name })
}

// periods are the names without what they all begin with.
func (c comparison) periods() []string {
	return seq.Map(c.Fits, func(f blockmodel.ComparedFit) string { return cmp.Or(f.Period, f.Name) })
}

// fitsWhere returns the names of the fits for which something holds.
func fitsWhere(names []string, holds func(fit int) bool) string {
	fits := seq.Filter(seq.Indices(len(names)), holds)
	if len(fits) == len(names) && len(fits) > 2 {
		return "all"
	}
	return prose.Series(seq.Map(fits, func(fit int) string { return names[fit] }), prose.MostNamed)
}

// theRuns is the subject of a sentence on all the fits.
func (c comparison) theRuns() string {
	names := c.names()
	if len(names) > 4 && c.Test != nil && c.Test.Sequence {
		return fmt.Sprintf("%d runs from %s to %s", len(names), names[0], names[len(names)-1])
	}
	return "runs " + prose.Series(names, prose.MostNamed)
}

// opening leads with the test of change, and names as changed only what that supports.
func (c comparison) opening(s *document.Section) {
	s.Textf("%s", c.verdict())
	var statements []statement
	if c.tested() {
		statements = c.changeStatements()
	}
	if c.Findings != nil {
		statements = append(statements, c.robustStatements()...)
	}
	state(s, append(statements, statement{"In every run.", c.sharedTerms()}, statement{"Fit.", c.lowestBIC()})...)
}

// sharedTerms names the terms that are findings of one sign in every fit.
func (c comparison) sharedTerms() string {
	if c.Findings != nil { // the statements on robustness have them
		return ""
	}
	var positive, negative []string
	for _, q := range c.quantities() {
		switch {
		case !q.robust():
		case q.estimate[0] > 0:
			positive = append(positive, q.name)
		default:
			negative = append(negative, q.name)
		}
	}
	return prose.Sentences(
		prose.Listing("Each finds a positive effect of %s.", positive),
		prose.Listing("Each finds a negative effect of %s.", negative))
}

func (c comparison) lowestBIC() string {
	if !c.SameData {
		return ""
	}
	byBIC := func(a, b blockmodel.ComparedFit) int { return cmp.Compare(a.BIC, b.BIC) }
	ranked := slices.SortedStableFunc(slices.Values(c.Fits), byBIC)
	lead := float64(ranked[1].BIC - ranked[0].BIC)
	if lead < 2 {
		return fmt.Sprintf("BIC does not tell %s from %s: they differ by less than 2.", ranked[0].Name, ranked[1].Name)
	}
	return fmt.Sprintf("BIC prefers %s, by %s over %s. It takes the dyads as independent, and is not a test.",
		ranked[0].Name, document.Number(lead), ranked[1].Name)
}

// namesTable starts a table with a column of names.
func namesTable(heading string, names []string) table.Table {
	return table.Table{Rows: len(names), Columns: []table.Column{table.ColumnOf(heading, names, table.Text)}}
}

func (c comparison) differences(s *document.Section) {
	if len(c.Differences) == 0 {
		s.Textf("The runs have the same data and the same model.")
		return
	}
	t := c.differenceTable()
	if c.each != nil {
		t = reports.Headed(t, nil)
	}
	s.Table("What differs in their data and options.", t)
}

// differenceTable has a row for each fit.
func (c comparison) differenceTable() table.Table {
	t := namesTable("Run", c.names())
	for _, d := range c.Differences {
		t.Columns = append(t.Columns, table.ColumnOf(d.What.String(), d.Values, func(value string) table.Value {
			count, err := strconv.Atoi(value)
			switch {
			case err == nil && strings.HasSuffix(d.What.String(), " fitted"):
				return table.Integer(count)
			case c.each == nil:
				return table.Text(value)
			}
			return table.Text(c.look.Condition(value))
		}))
	}
	return t
}

func (c comparison) terms(s *document.Section) {
	type row struct {
		term blockmodel.ComparedTerm
		fit  int
	}
	var rows []row
	for _, term := range c.Terms {
		for fit, ml := range term.ML {
			if ml.Exists() || term.Lasso[fit].Exists() {
				rows = append(rows, row{term, fit})
			}
		}
	}
	s.Table("The terms of each run, in their own units."+c.familyRemark(),
		table.Of(rows, []string{"Term", "Run", "ML", "SE", "Lasso"}, func(r row) []table.Value {
			return []table.Value{
				table.Text(c.termName(r.term.Name)), table.Text(c.Fits[r.fit].Name),
				table.Number(r.term.ML[r.fit]), table.Number(r.term.SE[r.fit]), table.Number(r.term.Lasso[r.fit]),
			}
		}))
	if c.Findings == nil {
		c.coefficientPlot(s, "terms", "The terms of each run by ML", c.quantities())
	}
}

func (c comparison) familyRemark() string {
	if !slices.ContainsFunc(c.Fits, func(f blockmodel.ComparedFit) bool { return f.Family != c.Fits[0].Family }) {
		return ""
	}
	return " The families differ, so compare signs and not sizes: Bernoulli estimates are log odds ratios, and Poisson ones " +
		"log rate ratios."
}

func (c comparison) criteria(s *document.Section) {
	caption := "The lasso fits, which are to the same data. The lower criterion wins."
	if c.Dispersion != 1 {
		caption += " All use the dispersion " + document.Number(c.Dispersion) + "."
	}
	columns := []string{"Run", "Parameters", "Log-likelihood", "AIC", "BIC"}
	s.KeyTable(caption, table.Of(c.Fits, columns, fitCells), "")
}

func fitCells(f blockmodel.ComparedFit) []table.Value {
	return []table.Value{
		table.Text(f.Name), table.Integer(f.DF), table.Number(f.LogLik), table.Number(f.AIC), table.Number(f.BIC),
	}
}

// common returns what is said of every fit, or nothing if they differ.
func (c comparison) common(spell func(*knownBlocks) string) string {
	if all := slices.Compact(seq.Map(c.each, spell)); len(all) == 1 {
		return all[0]
	}
	return ""
}

// byRuns says each distinct thing once, after the runs that it is true of unless that is all of them.
func (c comparison) byRuns(spell func(*knownBlocks) string) string {
	if text := c.common(spell); text != "" {
		return text
	}
	var sentences []string
	texts := seq.Map(c.each, spell)
	for k, text := range texts {
		if text != "" && slices.Index(texts, text) == k {
			runs := fitsWhere(c.names(), func(fit int) bool { return texts[fit] == text })
			sentences = append(sentences, "For "+runs+": "+text)
		}
	}
	return prose.Sentences(sentences...)
}

// dataMethod gives the range of the fits' sizes.
func (c comparison) dataMethod() string {
	span := func(count func(*knownBlocks) int, noun string) string {
		counts := seq.Map(c.each, count)
		if slices.Min(counts) == slices.Max(counts) {
			return document.Count(counts[0], noun)
		}
		return document.Integer(slices.Min(counts)) + " to " + document.Count(slices.Max(counts), noun)
	}
	return fmt.Sprintf("We compared %d fits of a block model with known blocks, here called runs. Each had %s and %s, in %s%s.",
		len(c.Fits), span(func(k *knownBlocks) int { return k.Nodes }, "node"),
		span(func(k *knownBlocks) int { return k.Edges }, "edge"),
		span(func(k *knownBlocks) int { return k.Blocks }, "block"),
		c.common(func(k *knownBlocks) string { return prose.Listing(" by %s", groupingOf(k.options.By)) }))
}

func (k *knownBlocks) modelInBrief() string {
	dyad := "the presence of a tie is a Bernoulli variable"
	if k.counts() {
		dyad = "the weight of a tie is a Poisson count"
	}
	return fmt.Sprintf("We fitted %s by maximum likelihood. In it, %s, with an effect for each %s and an interaction φ for each "+
		"pair of blocks.", k.modelName(), dyad, k.Effects)
}

func (c comparison) methods(s *document.Section) {
	model := prose.Sentences(c.dataMethod(), c.byRuns((*knownBlocks).modelInBrief), "Blocks were matched by their labels.")
	if len(c.Pairs) > 0 {
		model += " Where the edges of the adaptive lasso (Zou, 2006) are counted, it is on the blocks that all runs share, and " +
			"they are not tested."
	}
	if c.refitted() {
		model += " Since each block’s interactions sum to zero over the blocks in the model, a run with other blocks as well " +
			"was refitted without them for that count."
	}
	change := ""
	if c.tested() {
		change = c.changeMethod()
	}
	findings := prose.Sentences(c.byRuns((*knownBlocks).errorMethod), c.byRuns((*knownBlocks).pairTestMethod))
	if len(c.Terms) > 0 && slices.ContainsFunc(c.each, (*knownBlocks).Tested) {
		findings += " " + covariateFindings
	}
	s.Methods(document.Literal(model), document.Literal(findings), document.Literal(change))
}
