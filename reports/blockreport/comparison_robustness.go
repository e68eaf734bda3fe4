package blockreport

import (
	"fmt"
	"slices"

	"blockfit/analysis"
	"blockfit/analysis/blockmodel"
	"blockfit/analysis/table"
	"blockfit/reports"
	"blockfit/reports/document"
	"blockfit/reports/figures"
	"blockfit/reports/internal/seq"
	"blockfit/reports/prose"
)

// mostPanels is how many quantities a section shows run by run. The exports have them all.
const mostPanels = 24

// A quantity is a term, or the phi of a pair, with its ML estimate in each fit that has it.
type quantity struct {
	name, axis          string
	estimate, low, high []analysis.Float
	finding             []bool
}

func (q quantity) has(fit int) bool { return q.estimate[fit].Exists() }

func (q quantity) found(fit int) bool { return marked(q.finding, fit) }

func (q quantity) hasInterval(fit int) bool { return q.low != nil && q.low[fit].Exists() }

// signs counts the fits in which it is a positive and a negative finding, and those that tested it.
func (q quantity) signs() (positive, negative, tested int) {
	for fit, estimate := range q.estimate {
		positive += analysis.OneIf(q.found(fit) && estimate > 0)
		negative += analysis.OneIf(q.found(fit) && estimate < 0)
		tested += analysis.OneIf(q.found(fit) || q.hasInterval(fit))
	}
	return positive, negative, tested
}

// robust reports whether it is a finding of one sign in every fit.
func (q quantity) robust() bool {
	positive, negative, _ := q.signs()
	return max(positive, negative) == len(q.estimate)
}

// fragile reports whether the fits that tested it disagree.
func (q quantity) fragile() bool {
	positive, negative, tested := q.signs()
	return positive+negative > 0 && max(positive, negative) < tested
}

// quantities lists the terms and then the pairs that are findings in some specification, the fragile ones first.
func (c comparison) quantities() (all []quantity) {
	for _, t := range c.Terms {
		all = append(all, quantity{c.termName(t.Name), "coefficient" + unitOf(t.Name), t.ML, t.Low, t.High, t.Finding})
	}
	for _, f := range c.Findings {
		all = append(all, quantity{c.pairName(f.Shape, f.R, f.S), "φ", f.Phi, f.Low, f.High, f.Finding})
	}
	slices.SortStableFunc(all[len(c.Terms):], func(a, b quantity) int {
		return analysis.OneIf(b.fragile()) - analysis.OneIf(a.fragile())
	})
	return all
}

// findingsAnywhere are the quantities that are a finding in some fit.
func (c comparison) findingsAnywhere() []quantity {
	return seq.Filter(c.quantities(), func(q quantity) bool { return slices.Contains(q.finding, true) })
}

func (c comparison) robustStatements() []statement {
	var robust, fragile, partial []string
	for _, q := range c.findingsAnywhere() {
		where := fitsWhere(c.names(), q.found)
		switch positive, negative, _ := q.signs(); {
		case q.robust():
			robust = append(robust, q.name)
		case positive > 0 && negative > 0:
			fragile = append(fragile, q.name+" changes its sign")
		case q.fragile():
			missed := fitsWhere(c.names(), func(fit int) bool { return q.hasInterval(fit) && !q.found(fit) })
			fragile = append(fragile, fmt.Sprintf("%s is a finding in %s, but not in %s", q.name, where, missed))
		default:
			partial = append(partial, fmt.Sprintf("%s (%s)", q.name, where))
		}
	}
	if len(robust)+len(fragile)+len(partial) == 0 {
		return []statement{{"Findings.", "No specification has any."}}
	}
	return []statement{
		{"Found under every specification:", prose.Listing("%s.", robust)},
		{"Not found under all:", clauses(fragile)},
		{"Found under all that test it:", prose.Listing("%s.", partial)},
	}
}

// robustnessTables writes a row for each specification. It takes several tables where the columns would not fit in one.
func (c comparison) robustnessTables(s *document.Section) {
	const mostColumns = 5
	all := c.quantities()
	caption := "Each term, and φ of each pair that is a finding in some run, by ML with its 95% interval. " +
		"A star marks a finding. That of a pair rests on its excess and allows for all pairs, so it can disagree with the " +
		"interval of φ." + c.familyRemark() + c.firstOf(len(all), "robustness")
	all = all[:min(len(all), mostPanels)]
	tables := max(1, (len(all)+mostColumns-1)/mostColumns)
	for some := range slices.Chunk(all, max(1, (len(all)+tables-1)/tables)) {
		t := namesTable("Run", c.names())
		for _, q := range some {
			t.Columns = append(t.Columns, table.Column{Name: q.name, Cell: q.cell})
		}
		s.Table(caption, t)
		caption = "The same, continued."
	}
}

func (q quantity) cell(fit int) table.Value {
	if !q.has(fit) {
		return table.Value{}
	}
	return table.Text(prose.Sentences(q.estimateCell(fit).Text, q.intervalCell(fit).Text))
}

// estimateCell has a star if the estimate is a finding.
func (q quantity) estimateCell(fit int) table.Value {
	switch {
	case !q.has(fit):
		return table.Value{}
	case q.found(fit):
		return table.Text(document.Number(q.estimate[fit]) + "*")
	}
	return table.Text(document.Number(q.estimate[fit]))
}

func (q quantity) intervalCell(fit int) table.Value {
	if !q.has(fit) || !q.hasInterval(fit) {
		return table.Text("")
	}
	return table.Text("(" + prose.Interval(q.low[fit], q.high[fit]) + ")")
}

// firstOf says where to find the quantities that are not shown, if there are any.
func (c comparison) firstOf(count int, export string) string {
	if count <= mostPanels {
		return ""
	}
	return c.look.Sprintf(" These are the first %d of %d; an export with %s has them all.",
		mostPanels, count, reports.WhatOption.Set(export))
}

func (c comparison) robustness(s *document.Section) {
	c.robustnessTables(s)
	c.coefficientPlot(s, "coefficients", "The terms and φ under each specification", c.quantities())
}

// coefficientPlot draws a panel for each quantity, with a row for each fit.
func (c comparison) coefficientPlot(s *document.Section, name, caption string, all []quantity) {
	var panels []figures.Chart
	columns := panelColumns(len(all))
	for _, q := range all[:min(len(all), mostPanels)] {
		found := figures.Series{Name: "a finding", Mark: figures.Points, Color: figures.Category(0)}
		others := figures.Series{Name: "not a finding", Mark: figures.Points, Color: figures.Muted, Hollow: true}
		for fit, estimate := range q.estimate {
			series, low, high := &others, estimate, estimate
			if q.found(fit) {
				series = &found
			}
			if q.hasInterval(fit) {
				low, high = q.low[fit], q.high[fit]
			}
			series.Add(float64(estimate), float64(fit), c.Fits[fit].Name+": "+document.Number(estimate))
			series.Low, series.High = append(series.Low, float64(low)), append(series.High, float64(high))
		}
		panels = append(panels, figures.Chart{
			Title: q.name, X: figures.Axis{Label: q.axis}, Y: figures.Axis{Label: "run", Categories: c.periods()},
			Series: []figures.Series{found, others}, Legend: "Estimate",
			Rules:  []figures.Rule{{Vertical: true}},
			Height: min(18*float64(len(c.Fits))+10, 400),
		})
	}
	c.look.Figure(s, name, caption+", with 95% intervals where a run has them."+c.familyRemark(),
		figures.Grid(columns, panels...))
}

func panelColumns(panels int) int {
	if panels <= 2 || panels == 4 {
		return 2
	}
	return 3
}

// robustnessTable has a row for each specification, and every quantity.
func robustnessTable(result *blockmodel.Comparison) table.Table {
	c := comparison{Comparison: result}
	t := namesTable("run", c.names())
	for _, q := range c.quantities() {
		t.Columns = append(t.Columns, table.ColumnOf(q.name+" ml", q.estimate, table.Number))
		if q.finding != nil {
			t.Columns = append(t.Columns, table.ColumnOf(q.name+" low", q.low, table.Number),
				table.ColumnOf(q.name+" high", q.high, table.Number), table.ColumnOf(q.name+" finding", q.finding, table.Boolean))
		}
	}
	return t
}
