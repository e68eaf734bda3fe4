package blockreport

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"blockfit/analysis/blockmodel"
	"blockfit/analysis/table"
	"blockfit/analysis/terms"
	"blockfit/reports/document"
	"blockfit/reports/figures"
	"blockfit/reports/internal/seq"
	"blockfit/reports/prose"
)

// outcomeIs names what exp(estimate) multiplies, with its verb.
func (k *knownBlocks) outcomeIs() string {
	if k.counts() {
		return "the expected weight is"
	}
	if k.directed() {
		return "the odds of an arc are"
	}
	return "the odds of a tie are"
}

// ratioName names exp(estimate).
func (k *knownBlocks) ratioName() string {
	if k.counts() {
		return "Rate ratio"
	}
	return "Odds ratio"
}

// factor spells exp(estimate) with enough digits to tell it from 1.
func factor(estimate float64) string {
	if size := math.Abs(estimate); size < 0.1 && size > 1e-9 {
		return fmt.Sprintf("%.*f", 1-int(math.Floor(math.Log10(size))), math.Exp(estimate))
	}
	if estimate > 0 && estimate < 2 {
		return fmt.Sprintf("%.2f", math.Exp(estimate))
	}
	return prose.Roughly(math.Exp(estimate))
}

// timesAsHigh spells an estimate and its interval, which are logarithms, as a ratio.
func timesAsHigh(estimate, low, high float64) string {
	return fmt.Sprintf("%s times as high (95%% interval %s to %s)", factor(estimate), factor(low), factor(high))
}

// A contrast is the two kinds of dyad whose ratio a coefficient is.
type contrast struct{ dyad, reference string }

// contrasts returns the contrast of each coefficient, by its name.
func (k *knownBlocks) contrasts() map[string]contrast {
	all := map[string]contrast{}
	rows, columns := k.rowsAndColumns()
	parsed, _ := terms.ParseAll(k.options.Terms) // they were fitted
	for _, term := range parsed {
		switch name, a := term.String(), term.Argument; term.Kind {
		case terms.NodeMatch:
			all[name] = contrast{"two nodes with the same " + a, "two that differ in it"}
		case terms.AbsDiff:
			all[name] = contrast{"two nodes that are 1 further apart in " + a, "an otherwise equal pair"}
		case terms.NodeCov:
			all[name] = contrast{"a pair in which one node’s " + a + " is higher by 1", "an otherwise equal pair"}
		case terms.NodeOCov:
			all[name] = contrast{"a " + rows.noun + " whose " + a + " is higher by 1", "an otherwise equal one"}
		case terms.NodeICov:
			all[name] = contrast{"a " + columns.noun + " whose " + a + " is higher by 1", "an otherwise equal one"}
		case terms.Mutual:
			all[name] = contrast{"an arc whose opposite is present", "one whose opposite is absent"}
		case terms.EdgeCov:
			all[name] = contrast{"a pair whose weight in " + a + " is higher by 1", "an otherwise equal pair"}
		default:
			k.addLevels(all, term)
		}
	}
	return all
}

// termFindings states the terms whose intervals exclude zero. Their units differ, so the strongest is the one that lies the most
// standard errors from zero.
func (k *knownBlocks) termFindings() string {
	covariates := seq.Filter(k.ML.Terms, func(t blockmodel.Term) bool { return !isMutual(t) })
	found := seq.Filter(covariates, func(t blockmodel.Term) bool { return t.Finding })
	switch {
	case len(covariates) == 0:
		return ""
	case len(found) == 0 && len(covariates) < len(k.ML.Terms):
		return "No other term is shown to have an effect."
	case len(found) == 0:
		return "No term is shown to have an effect."
	}
	slices.SortStableFunc(found, func(a, b blockmodel.Term) int {
		return cmp.Compare(math.Abs(b.Estimate/b.SE), math.Abs(a.Estimate/a.SE))
	})
	contrasts := k.contrasts()
	effects := seq.Map(found, func(t blockmodel.Term) string {
		c := contrasts[t.Name]
		switch {
		case !t.Diverges:
			return fmt.Sprintf("%s for %s as for %s", timesAsHigh(t.Estimate, t.Low, t.High), c.dyad, c.reference)
		case t.Estimate > 0:
			return fmt.Sprintf("higher for %s than for %s, by a ratio that has no finite estimate", c.dyad, c.reference)
		}
		return fmt.Sprintf("lower for %s than for %s, by a ratio that has no finite estimate", c.dyad, c.reference)
	})
	return fmt.Sprintf("Other things being equal, %s %s.", k.outcomeIs(), listed(effects))
}

// spellEstimate gives only the sign of an estimate that diverges.
func spellEstimate(estimate float64, diverges bool) string {
	switch {
	case !diverges:
		return document.Number(estimate)
	case estimate > 0:
		return "+∞"
	}
	return "-∞"
}

// estimateCell is a number, or the sign of an estimate that diverges.
func estimateCell(estimate float64, diverges bool) table.Value {
	if diverges {
		return table.Text(spellEstimate(estimate, diverges))
	}
	return table.Number(estimate)
}

// interval spells the ends of an interval, and is missing where there is none.
func interval(u blockmodel.Uncertainty, spell func(float64) string) table.Value {
	if u.Low == u.High {
		return table.Value{}
	}
	return table.Text(spell(u.Low) + " to " + spell(u.High))
}

// termColumns give each term as a ratio. They are missing for one that diverges.
func (k *knownBlocks) termColumns() []table.Column {
	column := func(name string, cell func(blockmodel.Term) table.Value) table.Column {
		return table.ColumnOf(name, k.ML.Terms, func(t blockmodel.Term) table.Value {
			if t.Diverges {
				return table.Value{}
			}
			return cell(t)
		})
	}
	columns := []table.Column{
		table.ColumnOf("Term", k.ML.Terms, func(t blockmodel.Term) table.Value { return table.Text(t.Name) }),
		column(k.ratioName(), func(t blockmodel.Term) table.Value { return table.Text(factor(t.Estimate)) }),
	}
	if k.Tested() {
		columns = append(columns,
			column("95% interval", func(t blockmodel.Term) table.Value { return interval(t.Uncertainty, factor) }),
			table.ColumnOf("Finding", k.ML.Terms, func(t blockmodel.Term) table.Value { return table.Boolean(t.Finding) }))
	}
	estimate := func(t blockmodel.Term) table.Value { return estimateCell(t.Estimate, t.Diverges) }
	columns = append(columns, table.ColumnOf("ML", k.ML.Terms, estimate))
	if k.Errors != blockmodel.NoErrors {
		columns = append(columns, column("SE", func(t blockmodel.Term) table.Value { return StandardError(t.SE) }))
	}
	return append(columns, table.ColumnOf("Lasso", k.Lasso.Terms, estimate))
}

func (k *knownBlocks) terms(s *document.Section) {
	intercept := "The intercept is " + document.Number(k.ML.Intercept) + " by ML"
	if !k.Lasso.Diverges {
		intercept += " and " + document.Number(k.Lasso.Intercept) + " by the lasso"
	}
	if len(k.Absorbed) > 0 {
		absorbed := seq.Map(k.Absorbed, func(name string) string { return "“" + prose.Term(k.Shape, name) + "”" })
		s.Textf("%s", prose.Listing("The effects absorb %s, so the model cannot estimate that.", absorbed))
	}
	if len(k.ML.Terms) == 0 {
		s.Textf("The model estimates no term. %s.", intercept)
		return
	}
	contrasts := k.contrasts()
	words := table.ColumnOf("Compares", k.ML.Terms, func(t blockmodel.Term) table.Value {
		return table.Text(contrasts[t.Name].dyad + ", against " + contrasts[t.Name].reference)
	})
	columns := append(k.termColumns(), words)
	ml := k.plainlyNamed(k.ML.Terms)
	columns[0] = table.ColumnOf("Term", ml, func(t blockmodel.Term) table.Value { return table.Text(t.Name) })
	s.Table("The terms, each in its own unit. The ratio is exp of the ML estimate. A lasso estimate of zero is no evidence "+
		"that a term has no effect. "+intercept+".",
		table.Table{Rows: len(k.ML.Terms), Columns: columns})
	k.termsFigure(s)
}

// plainlyNamed returns the terms under the names that a reader sees.
func (k *knownBlocks) plainlyNamed(all []blockmodel.Term) []blockmodel.Term {
	return seq.Map(all, func(t blockmodel.Term) blockmodel.Term {
		t.Name = prose.Term(k.Shape, t.Name)
		return t
	})
}

// estimatePoints adds a row to a series for each parameter that has a finite estimate, with its 95% interval if it has one.
func estimatePoints(series figures.Series, parameters []blockmodel.Term, shift float64) figures.Series {
	for row, t := range parameters {
		if t.Diverges {
			continue
		}
		series.Add(t.Estimate, float64(row)+shift, t.Name+": "+document.Number(t.Estimate))
		series.Low = append(series.Low, cmp.Or(t.Low, t.Estimate))
		series.High = append(series.High, cmp.Or(t.High, t.Estimate))
	}
	return series
}

// estimatesChart sets the two estimates of each parameter one above the other.
func estimatesChart(axis, rows string, ml, lasso []blockmodel.Term) figures.Chart {
	names := seq.Map(ml, func(t blockmodel.Term) string { return t.Name })
	series := []figures.Series{estimatePoints(mlPoints, ml, -0.15), estimatePoints(lassoPoints, lasso, 0.15)}
	return figures.Chart{
		X: figures.Axis{Label: axis}, Y: figures.Axis{Label: rows, Categories: names}, Legend: "Estimator",
		Series: seq.Filter(series, func(s figures.Series) bool { return s.X != nil }),
		Rules:  []figures.Rule{{Vertical: true}},
	}
}

// unitOf names what a coefficient is per, or returns "" for one that compares two kinds of dyad.
func unitOf(name string) string {
	term, err := terms.Parse(name)
	measured := []terms.Kind{terms.AbsDiff, terms.NodeCov, terms.NodeOCov, terms.NodeICov, terms.EdgeCov}
	if err != nil || !slices.Contains(measured, term.Kind) {
		return ""
	}
	return " per unit of " + term.Argument
}

// termsFigure has a panel for each unit, so that no axis invites a comparison that would mean nothing.
func (k *knownBlocks) termsFigure(s *document.Section) {
	var units []string
	ml, lasso := map[string][]blockmodel.Term{}, map[string][]blockmodel.Term{}
	namedML, namedLasso := k.plainlyNamed(k.ML.Terms), k.plainlyNamed(k.Lasso.Terms)
	for at, t := range k.ML.Terms[:min(len(k.ML.Terms), document.MaxRows)] {
		unit := unitOf(t.Name)
		if ml[unit] == nil {
			units = append(units, unit)
		}
		ml[unit], lasso[unit] = append(ml[unit], namedML[at]), append(lasso[unit], namedLasso[at])
	}
	panels := seq.Map(units, func(unit string) figures.Chart {
		return estimatesChart("log "+strings.ToLower(k.ratioName())+unit, "term", ml[unit], lasso[unit])
	})
	caption := "The terms by ML and by the lasso."
	if k.Tested() {
		caption = "The terms by ML, with 95% intervals, and by the lasso."
	}
	if len(panels) > 1 {
		caption += " Each unit has a panel and a scale of its own."
	}
	k.look.Figure(s, "terms", caption, figures.Grid(2, panels...))
}
