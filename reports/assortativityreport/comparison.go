package assortativityreport

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"blockfit/analysis/community"
	"blockfit/analysis/table"
	"blockfit/reports"
	"blockfit/reports/document"
	"blockfit/reports/figures"
	"blockfit/reports/internal/seq"
	"blockfit/reports/prose"
)

type (
	comparison  = community.MixingComparison
	coefficient = community.Coefficient
	difference  = community.Difference
)

// findings returns the differences that pass their test, the largest first.
func findings(c *comparison) []difference {
	found := seq.Filter(c.Differences, func(d difference) bool { return d.Finding })
	slices.SortStableFunc(found, func(a, b difference) int { return cmp.Compare(math.Abs(b.Estimate), math.Abs(a.Estimate)) })
	return found
}

func hasStep(c *comparison) bool { return c.Step != nil && c.Step.Finding }

// ComparisonHeadline says whether the assortativities differ.
func ComparisonHeadline(c *comparison) string {
	switch {
	case !c.PValue.Exists():
		return "not tested"
	case len(findings(c)) == 0 && !hasStep(c):
		return fmt.Sprintf("no difference found, %s", prose.PEquals(c.PValue))
	}
	return fmt.Sprintf("assortativities differ, %s", prose.PEquals(c.PValue))
}

// ComparisonSummary gives the test, the coefficients and the differences that were found.
func ComparisonSummary(c *comparison) *document.Section {
	s := document.New("")
	s.Textf("%s", verdict(c))
	s.Table("", coefficientTable(c))
	if found := findings(c); len(found) > 1 {
		s.Table("The differences that pass the test", differenceTable(c, found))
	}
	return s
}

// ComparisonSection reports whether the assortativities differ, and which.
func ComparisonSection(s *document.Section, c *comparison, look reports.Look) {
	s.Textf("%s", verdict(c))
	look.Figure(s, "assortativities", "The assortativity of each run, with its 95% interval. Runs on the same nodes vary "+
		"together, so they can differ although their intervals overlap.", coefficientChart(c))
	s.KeyTable("The assortativity of each run.", readableCoefficients(c), "")
	s.KeyTable("Each difference, as the second run less the first, with its 95% interval and adjusted p-value.",
		readableDifferences(c), "")
	pairs := "Every pair of runs was compared."
	if len(c.Runs) > community.MostPairedInFull {
		pairs = "Each run was compared with the first and with the one before it."
	}
	if c.Step != nil {
		pairs += " The mean of the runs from each one on was also set against that of those before, with a jackknife over nodes."
	}
	s.Methods("We compared assortativity coefficients (Newman, 2003). " + pairs +
		" The variance of a difference comes from deleting one node at a time, from both networks at " +
		"once where both have it, and takes only dyads that share no node as independent. The two-sided p-values are " +
		"adjusted for their number (Holm, 1979), and the least of them tests for any difference.")
}

func readableCoefficients(c *comparison) table.Table {
	return table.Of(c.Runs, []string{"Run", "By", "Nodes", "Assortativity", "95% interval"}, func(r coefficient) []table.Value {
		return []table.Value{
			table.Text(r.Name), table.Text(r.By), table.Integer(r.Nodes), table.Number(r.Assortativity),
			intervalCell(r.Low, r.High),
		}
	})
}

// readableDifferences has the findings first.
func readableDifferences(c *comparison) table.Table {
	rows := slices.Concat(findings(c), seq.Filter(c.Differences, func(d difference) bool { return !d.Finding }))
	headings := []string{"First", "Second", "Shared nodes", "Difference", "95% interval", "Adjusted p", "Finding"}
	return table.Of(rows, headings, func(d difference) []table.Value {
		return []table.Value{
			table.Text(c.Runs[d.First].Name), table.Text(c.Runs[d.Second].Name), table.Integer(d.Shared),
			table.Number(d.Estimate), intervalCell(d.Low, d.High), prose.PCell(d.PAdjusted), table.Boolean(d.Finding),
		}
	})
}

func verdict(c *comparison) string {
	untested := seq.Map(seq.Filter(c.Runs, func(r coefficient) bool { return !r.Low.Exists() }),
		func(r coefficient) string { return r.Name })
	var leftOut string
	if len(untested) > 0 {
		leftOut = fmt.Sprintf("%s %s no interval, and so no test.", prose.Series(untested, prose.MostNamed),
			prose.Agreeing(len(untested), "has", "have"))
	}
	if !c.PValue.Exists() {
		return prose.Sentences("No difference could be tested.", leftOut)
	}
	tested := seq.Filter(c.Differences, func(d difference) bool { return d.PAdjusted.Exists() })
	found := findings(c)
	lead := fmt.Sprintf("The assortativities differ (%s).", prose.PEquals(c.PValue))
	if hasStep(c) {
		lead += fmt.Sprintf(" The clearest step is from %s on: the mean is %.3f, against %.3f before (difference %+.3f, "+
			"95%% interval %.3f to %.3f).", c.Runs[c.Step.From].Name, c.Step.After, c.Step.Before, c.Step.After-c.Step.Before,
			c.Step.Low, c.Step.High)
	}
	switch {
	case len(found) == 0 && hasStep(c):
		return prose.Sentences(lead, "No difference between two single runs passes the test.", leftOut)
	case len(found) == 0:
		lead, found = "The test finds no difference between the assortativities ("+prose.PEquals(c.PValue)+").", tested
	case len(tested) > 1:
		lead += fmt.Sprintf(" Of %d differences between two runs, %d %s the test.", len(tested), len(found),
			prose.Agreeing(len(found), "passes", "pass"))
	}
	if len(found) == 0 { // only steps were tested
		return prose.Sentences(lead, leftOut)
	}
	d := slices.MaxFunc(found, func(a, b difference) int { return cmp.Compare(math.Abs(a.Estimate), math.Abs(b.Estimate)) })
	subject := "The difference"
	if len(found) > 1 {
		subject = "The largest"
	}
	first, second := c.Runs[d.First], c.Runs[d.Second]
	return prose.Sentences(lead, fmt.Sprintf("%s is %+.3f (95%% interval %.3f to %.3f), from %.3f in %s to %.3f in %s.",
		subject, d.Estimate, d.Low, d.High, first.Assortativity, first.Name, second.Assortativity, second.Name), leftOut)
}

func coefficientChart(c *comparison) figures.Chart {
	points := figures.Series{Mark: figures.Points}
	for k, r := range c.Runs {
		points.X, points.Y = append(points.X, r.Assortativity), append(points.Y, float64(k))
		points.Low, points.High = append(points.Low, float64(r.Low)), append(points.High, float64(r.High))
		points.Hover = append(points.Hover, fmt.Sprintf("%s: %.3f", r.Name, r.Assortativity))
	}
	return figures.Chart{
		X:      figures.Axis{Label: "assortativity", Include: []float64{0}},
		Y:      figures.Axis{Label: "run", Categories: seq.Map(c.Runs, func(r coefficient) string { return r.Name })},
		Series: []figures.Series{points}, Rules: []figures.Rule{{Vertical: true}},
	}
}

// ComparisonTables lists the tables of a comparison.
func ComparisonTables() []reports.Table[comparison] {
	all := func(c *comparison) table.Table { return differenceTable(c, c.Differences) }
	return []reports.Table[comparison]{reports.TableOf("differences", all), reports.TableOf("coefficients", coefficientTable)}
}

func coefficientTable(c *comparison) table.Table {
	return table.Table{Rows: len(c.Runs), Columns: []table.Column{
		table.ColumnOf("run", c.Runs, func(r coefficient) table.Value { return table.Text(r.Name) }),
		table.ColumnOf("by", c.Runs, func(r coefficient) table.Value { return table.Text(r.By) }),
		table.ColumnOf("nodes", c.Runs, func(r coefficient) table.Value { return table.Integer(r.Nodes) }),
		table.ColumnOf("assortativity", c.Runs, func(r coefficient) table.Value { return table.Number(r.Assortativity) }),
		table.ColumnOf("low", c.Runs, func(r coefficient) table.Value { return table.Number(r.Low) }),
		table.ColumnOf("high", c.Runs, func(r coefficient) table.Value { return table.Number(r.High) }),
	}}
}

func differenceTable(c *comparison, rows []difference) table.Table {
	return table.Table{Rows: len(rows), Columns: []table.Column{
		table.ColumnOf("first", rows, func(d difference) table.Value { return table.Text(c.Runs[d.First].Name) }),
		table.ColumnOf("second", rows, func(d difference) table.Value { return table.Text(c.Runs[d.Second].Name) }),
		table.ColumnOf("shared_nodes", rows, func(d difference) table.Value { return table.Integer(d.Shared) }),
		table.ColumnOf("estimate", rows, func(d difference) table.Value { return table.Number(d.Estimate) }),
		table.ColumnOf("se", rows, func(d difference) table.Value { return table.Number(d.SE) }),
		table.ColumnOf("low", rows, func(d difference) table.Value { return table.Number(d.Low) }),
		table.ColumnOf("high", rows, func(d difference) table.Value { return table.Number(d.High) }),
		table.ColumnOf("p_adjusted", rows, func(d difference) table.Value { return table.Number(d.PAdjusted) }),
		table.ColumnOf("finding", rows, func(d difference) table.Value { return table.Boolean(d.Finding) }),
	}}
}
