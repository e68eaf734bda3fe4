package blockreport

import (
	"fmt"
	"slices"
	"strings"

	"blockfit/analysis"
	"blockfit/analysis/blockmodel"
	"blockfit/analysis/table"
	"blockfit/reports"
	"blockfit/reports/document"
	"blockfit/reports/internal/seq"
	"blockfit/reports/prose"
)

const (
	asOption    analysis.Option = "as"
	termsOption analysis.Option = "terms"
)

// The codes of the warnings of a comparison.
const (
	FewSharedBlocks analysis.Code = "few_shared_blocks"
	BlocksUnshared  analysis.Code = "blocks_unshared"
)

// ComparisonHeadline gives the verdict of the test of change or, for specifications, counts the findings that all have.
func ComparisonHeadline(result *blockmodel.Comparison) string {
	c := comparison{Comparison: result}
	switch {
	case c.Test == nil:
		return document.Count(len(c.Blocks), "shared block") + ", change not tested"
	case c.onlySpecifications():
		found := c.findingsAnywhere()
		return fmt.Sprintf("%d specifications share %d of %s",
			len(c.Fits), len(seq.Filter(found, quantity.robust)), document.Count(len(found), "finding"))
	case !c.tested():
		return "change not tested: " + string(c.Test.Untested)
	case !c.Test.Differ():
		return "no evidence of change (" + c.pOfAnyChange() + ")"
	}
	var where []string
	if pairs := len(c.Test.Changed); pairs > 0 {
		where = append(where, document.Count(pairs, "pair"))
	}
	if terms := len(c.changedTerms()); terms > 0 {
		where = append(where, document.Count(terms, "term"))
	}
	if len(where) == 0 {
		where = append(where, "cohesion")
	}
	return fmt.Sprintf("a change%s (%s)", prose.Listing(" in %s", where), c.pOfAnyChange())
}

const differentShapes = "differ in whether they are directed or have two modes"

func shapesDiffer(c *blockmodel.Comparison) bool {
	return slices.ContainsFunc(c.Differences, func(d blockmodel.Difference) bool { return d.What.String() == "shape" })
}

// ComparisonWarnings says which blocks could not be matched.
func ComparisonWarnings(result *blockmodel.Comparison) (warnings analysis.Warnings) {
	c := comparison{Comparison: result}
	if shapesDiffer(result) {
		warnings.Addf(FewSharedBlocks, "the runs %s, so their reduced graphs cannot be matched", differentShapes)
		return warnings
	}
	var unshared []string
	for _, fit := range c.Fits {
		unshared = append(unshared, fit.Unshared...)
	}
	unshared = slices.Compact(slices.Sorted(slices.Values(unshared)))
	testsPairs := c.tested() && len(c.testedPairs()) > 0
	if testsPairs && len(c.Fits) == 2 { // the test can keep a block that the refit loses
		unshared = seq.Filter(unshared, func(label string) bool { return !slices.Contains(c.Test.Blocks, label) })
	}
	blocks, labels := document.Count(len(unshared), "block"), analysis.Private(": "+analysis.ListSome(unshared))
	switch {
	case len(c.Pairs) == 0 && !testsPairs:
		warnings.Addf(FewSharedBlocks, "the runs share too few block labels for their pairs to be compared; "+
			"%s compares the blocks themselves", asOption.Set("partitions"))
	case len(unshared) == 0:
	case testsPairs && len(c.Fits) > 2:
		warnings.Addf(BlocksUnshared, "each pair is tested over the runs that have it, since some runs lack %s%s", blocks, labels)
	default:
		warnings.Addf(BlocksUnshared, "the comparison of pairs leaves out %s that some run lacks%s", blocks, labels)
	}
	return warnings
}

// ComparisonSummary leads with the test of change, or with what holds under every specification.
func ComparisonSummary(result *blockmodel.Comparison, look reports.Look) *document.Section {
	const fewestPairs, mostPairs = 10, 30
	s, c := document.New(""), comparison{Comparison: result, look: look}
	c.opening(s)
	if c.tested() {
		c.changeTables(s, min(max(fewestPairs, len(c.Test.Changed)), mostPairs))
	}
	if c.Findings != nil {
		c.robustnessTables(s)
	}
	c.differences(s)
	if len(c.Pairs) > 0 {
		c.edgeCounts(s)
	}
	if !c.tested() && c.Findings == nil {
		s.Table("Terms", comparedTermTable(result))
	}
	if c.SameData {
		c.criteria(s)
	}
	return s
}

// ComparisonTables lists the tables of a comparison.
func ComparisonTables() []reports.Table[blockmodel.Comparison] {
	return []reports.Table[blockmodel.Comparison]{
		reports.TableOf("phi", comparedPairTable),
		reports.TableOf("change", changeTable),
		reports.TableOf("periods", periodTable),
		reports.TableOf("robustness", robustnessTable),
		reports.TableOf("terms", comparedTermTable),
		reports.TableOf("fits", comparedFitTable),
	}
}

// A namedShift is that of a pair or of a term, with the cells that name it in an export.
type namedShift struct {
	blockmodel.Shift
	name  []table.Value // r, s and term
	rates []table.Value
}

func namedShifts(c *blockmodel.Comparison) (all []namedShift) {
	if c.Test == nil {
		return nil
	}
	for _, p := range c.Test.Pairs {
		rates := []table.Value{table.Number(p.Rate), table.Number(p.OtherRate)}
		all = append(all, namedShift{p.Shift, []table.Value{table.Text(p.R), table.Text(p.S), {}}, rates})
	}
	for _, t := range c.Test.Terms {
		all = append(all, namedShift{t.Shift, []table.Value{{}, {}, table.Text(t.Name)}, []table.Value{{}, {}}})
	}
	return all
}

func intervalCells(i blockmodel.Interval) []table.Value {
	return []table.Value{table.Number(i.Estimate), table.Number(i.SE), table.Number(i.Low), table.Number(i.High)}
}

func changeTable(c *blockmodel.Comparison) table.Table {
	columns := strings.Fields("r s term estimate se low high p_adjusted changed first last rate other_rate")
	return table.Of(namedShifts(c), columns, func(s namedShift) []table.Value {
		return slices.Concat(s.name, intervalCells(s.Interval), []table.Value{
			table.Number(s.PAdjusted), table.Boolean(s.Changed),
			table.Text(c.Fits[s.First].Name), table.Text(c.Fits[s.Last].Name),
		}, s.rates)
	})
}

func periodTable(c *blockmodel.Comparison) table.Table {
	var rows [][]table.Value
	for _, s := range namedShifts(c) {
		for fit, period := range s.Periods {
			rows = append(rows, slices.Concat(s.name, []table.Value{table.Text(c.Fits[fit].Name)}, intervalCells(period)))
		}
	}
	columns := strings.Fields("r s term run estimate se low high")
	return table.Of(rows, columns, func(row []table.Value) []table.Value { return row })
}

func comparedPairTable(c *blockmodel.Comparison) table.Table {
	type pair = blockmodel.ComparedPair
	t := table.Of(c.Pairs, []string{"r", "s"}, func(p pair) []table.Value {
		return []table.Value{table.Text(p.R), table.Text(p.S)}
	})
	for k, fit := range c.Fits {
		t.Columns = append(t.Columns,
			table.ColumnOf(fit.Name+" phi", c.Pairs, func(p pair) table.Value {
				return finite(p.Phi[k], marked(p.Diverges, k))
			}),
			table.ColumnOf(fit.Name+" edge", c.Pairs, func(p pair) table.Value { return table.Boolean(p.Joined[k]) }))
	}
	return t
}

func comparedTermTable(c *blockmodel.Comparison) table.Table {
	type term = blockmodel.ComparedTerm
	t := table.Of(c.Terms, []string{"term"}, func(t term) []table.Value { return []table.Value{table.Text(t.Name)} })
	for k, fit := range c.Fits {
		t.Columns = append(t.Columns,
			table.ColumnOf(fit.Name+" ml", c.Terms, func(t term) table.Value { return table.Number(t.ML[k]) }),
			table.ColumnOf(fit.Name+" se", c.Terms, func(t term) table.Value { return table.Number(t.SE[k]) }),
			table.ColumnOf(fit.Name+" lasso", c.Terms, func(t term) table.Value { return table.Number(t.Lasso[k]) }))
	}
	return t
}

func comparedFitTable(c *blockmodel.Comparison) table.Table {
	return table.Of(c.Fits, []string{"run", "df", "loglik", "aic", "bic"}, fitCells)
}
