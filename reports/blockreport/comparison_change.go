package blockreport

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"blockfit/analysis"
	"blockfit/analysis/blockmodel"
	"blockfit/analysis/table"
	"blockfit/reports/document"
	"blockfit/reports/figures"
	"blockfit/reports/internal/seq"
	"blockfit/reports/prose"
)

// tested reports whether there was a test of change.
func (c comparison) tested() bool { return c.Test != nil && c.Test.Untested == "" }

// onlySpecifications reports whether the fits are ways to model one network, between which there is no change to test.
func (c comparison) onlySpecifications() bool {
	return c.Findings != nil && !c.tested() && c.Test.Untested != blockmodel.FewBlocks
}

func (c comparison) pOfAnyChange() string { return prose.PEquals(float64(c.Test.PValue)) }

// verdict is the first paragraph: whether the fits differ, or why that was not tested.
func (c comparison) verdict() string {
	switch {
	case c.Test == nil:
		return fmt.Sprintf("The %s were compared before there was a test of change. Compare them again to get it.", c.theRuns())
	case c.onlySpecifications():
		return fmt.Sprintf("The %s are specifications of one network, so there is no change to test.", c.theRuns())
	case !c.tested():
		return fmt.Sprintf("The %s cannot be tested for change, since %s.", c.theRuns(), c.obstacle())
	case c.Test.Differ():
		return fmt.Sprintf("The %s differ (test of any change, %s). %s", c.theRuns(), c.pOfAnyChange(), c.scope())
	}
	return prose.Sentences(
		fmt.Sprintf("There is no evidence that the %s differ (test of any change, %s).", c.theRuns(), c.pOfAnyChange()),
		c.scope(), c.precision())
}

// obstacle says why there is no test, and what would allow one.
func (c comparison) obstacle() string {
	switch c.Test.Untested {
	case blockmodel.OtherShapes:
		return "they " + differentShapes
	case blockmodel.OtherModels:
		return c.look.Sprintf("their models differ; fit them all with the same %s, %s and %s",
			familyOption, effectsOption, termsOption)
	case blockmodel.OtherClusters:
		return c.look.Sprintf("they disagree on what is independent; fit them all with the same %s", clusterOption)
	case blockmodel.FoundBlocks:
		return "some run’s blocks were found in its own edges, and so suit it better than the others; find one set of blocks " +
			"in all the edges together"
	}
	return c.look.Sprintf("they share too few blocks; %s compares the blocks themselves", asOption.Set("partitions"))
}

// scope says what was tested.
func (c comparison) scope() string {
	t := c.Test
	var what []string
	pairs := len(c.testedPairs())
	if pairs > 0 {
		what = append(what, document.Count(pairs, "pair")+" of blocks")
	}
	if len(t.Terms) > 0 {
		what = append(what, document.Count(len(t.Terms), "term"))
	}
	paired := fmt.Sprintf("is paired on the nodes that are in more than one run (%s of %s)",
		document.Integer(t.PairedNodes), document.Integer(t.Nodes))
	switch t.PairedNodes {
	case 0:
		paired = "is unpaired, since the runs share no node"
	case t.Nodes:
		paired = "is paired on all " + document.Count(t.Nodes, "node")
	}
	text := fmt.Sprintf("The test covers %s, and %s.", strings.Join(what, " and "), paired)
	if pairs == 0 {
		return text + " The runs share too few blocks to test any pair."
	}
	return text + " A block that is only more or less active does not count as a change."
}

// precision says how large a change the test could have missed.
func (c comparison) precision() string {
	var halfWidths []float64
	for _, p := range c.testedPairs() {
		halfWidths = append(halfWidths, float64(p.High-p.Estimate))
	}
	if len(halfWidths) == 0 || c.SameData || c.Findings != nil {
		return ""
	}
	slices.Sort(halfWidths)
	const widest = 4.6 // a factor of 100
	if halfWidths[0] > widest {
		return "A change could have been missed: the runs are too sparse to show one in any pair."
	}
	typical := "and most pairs are too sparse to show any"
	if middle := median(halfWidths); middle <= widest {
		typical = "and " + factor(middle) + " in the median pair"
	}
	return fmt.Sprintf("A moderate change could have been missed: the margin of error is a factor of %s in the best-measured "+
		"pair, %s.",
		factor(halfWidths[0]), typical)
}

// testedPairs lists those that have an interval, the clearest change first.
func (c comparison) testedPairs() []blockmodel.PairChange {
	pairs := seq.Filter(c.Test.Pairs, func(p blockmodel.PairChange) bool { return p.SE.Exists() })
	z := func(p blockmodel.PairChange) float64 { return math.Abs(float64(p.Estimate / p.SE)) }
	slices.SortStableFunc(pairs, func(a, b blockmodel.PairChange) int {
		return cmp.Or(cmp.Compare(a.PAdjusted, b.PAdjusted), cmp.Compare(z(b), z(a)))
	})
	return pairs
}

func (c comparison) changedPairs() []blockmodel.PairChange {
	return seq.Filter(c.testedPairs(), func(p blockmodel.PairChange) bool { return p.Changed })
}

func (c comparison) changedTerms() []blockmodel.TermChange {
	return seq.Filter(c.Test.Terms, func(t blockmodel.TermChange) bool { return t.Changed })
}

// when names the fits that a shift sets against the others.
func (c comparison) when(s blockmodel.Shift) string {
	if s.First < s.Last {
		return "from " + c.Fits[s.First].Name + " on"
	}
	return "in " + c.Fits[s.First].Name
}

// against names those others, given the word that leads to them.
func (c comparison) against(s blockmodel.Shift, word string) string {
	switch {
	case s.First == 1 && s.Last == len(c.Fits)-1:
		word += " in " + c.Fits[0].Name
	case c.Test.Sequence && s.Last == len(c.Fits)-1:
		word += " before"
	default:
		word += " in the other runs"
	}
	return c.when(s) + " " + word
}

// dating says how sure the date of a step is.
func (c comparison) dating(s blockmodel.Shift) string {
	if s.Between == nil {
		return ""
	}
	return fmt.Sprintf("The step may have come at any time from %s to %s.", c.Fits[s.Between[0]].Name, c.Fits[s.Between[1]].Name)
}

func (c comparison) outcomeIs() string {
	if c.Fits[0].Family == blockmodel.Poisson {
		return "the rate is"
	}
	return "the odds of a tie are"
}

// spellRatio ends a sentence with the size of a shift.
func (c comparison) spellRatio(s blockmodel.Shift) string {
	return fmt.Sprintf("%s times as high %s (95%% interval %s to %s, adjusted %s).", factor(float64(s.Estimate)),
		c.against(s, "as"), factor(float64(s.Low)), factor(float64(s.High)), prose.PEquals(s.PAdjusted))
}

func (c comparison) describeRatio(s blockmodel.Shift) string {
	return "Net of the blocks’ activity, " + c.outcomeIs() + " " + c.spellRatio(s)
}

func (c comparison) spellRates(inside, outside analysis.Float) string {
	return spellRate(float64(inside), c.Fits[0].Family) + " against " + spellRate(float64(outside), c.Fits[0].Family)
}

// observed gives the rates behind a pair's change.
func (c comparison) observed(p blockmodel.PairChange) string {
	what := "share of dyads with a tie"
	if c.Fits[0].Family == blockmodel.Poisson {
		what = "mean of a dyad"
	}
	text := fmt.Sprintf("The observed %s is %s", what, c.spellRates(p.Rate, p.OtherRate))
	if !(p.RestRate + p.OtherRestRate).Exists() {
		return text + "."
	}
	text += "; between these nodes and the other blocks it is " + c.spellRates(p.RestRate, p.OtherRestRate) + "."
	moved := func(after, before analysis.Float) float64 { return math.Abs(math.Log(float64(after / before))) }
	if moved(p.RestRate, p.OtherRestRate) > 2*moved(p.Rate, p.OtherRate) {
		text += " So it is mainly their ties to the other blocks that differ."
	}
	return text
}

func (c comparison) describePair(p blockmodel.PairChange) statement {
	rivals := seq.Map(p.Rivals, func(r blockmodel.Pair) string { return c.pairName(c.Test.Shape, r[0], r[1]) })
	name := c.pairName(c.Test.Shape, p.R, p.S)
	if within, isLoop := strings.CutPrefix(name, "within "); isLoop && p.R == p.S {
		name = "Within " + within
	}
	return statement{name + ".", prose.Sentences(c.describeRatio(p.Shift), c.observed(p), c.dating(p.Shift),
		prose.Listing("A change elsewhere would explain the data about as well: %s.", rivals))}
}

// describeOneRatio says all that two blocks by two can show. The change of the first pair is that of the ratio.
func (c comparison) describeOneRatio() statement {
	pairs := c.Test.Pairs
	names := seq.Map(pairs, func(p blockmodel.PairChange) string { return c.pairName(c.Test.Shape, p.R, p.S) })
	rates := seq.Map(seq.Indices(len(pairs)), func(k int) string {
		return names[k] + ", " + c.spellRates(pairs[k].Rate, pairs[k].OtherRate)
	})
	last, s := len(pairs)-1, pairs[0].Shift
	return statement{"One ratio.", prose.Sentences(
		fmt.Sprintf("So few blocks show only the ratio of %s and %s to %s. It is %s", names[0], names[last],
			strings.Join(names[1:last], " and "), c.spellRatio(s)),
		"The observed rates are: "+clauses(rates), c.dating(s))}
}

func (c comparison) describeTerm(t blockmodel.TermChange) statement {
	word, size, low, high := "higher", t.Estimate, t.Low, t.High
	if size < 0 {
		word, size, low, high = "lower", -size, -high, -low
	}
	return statement{c.termName(t.Name) + ".", prose.Sentences(
		fmt.Sprintf("The coefficient is %s %s %s (95%% interval %s, adjusted %s).",
			document.Number(size), word, c.against(t.Shift, "than"), prose.Interval(low, high), prose.PEquals(t.PAdjusted)),
		c.dating(t.Shift))}
}

// changeStatements says what has changed, and when.
func (c comparison) changeStatements() (all []statement) {
	t, pairs, terms := c.Test, c.changedPairs(), c.changedTerms()
	if len(pairs) > 0 && len(pairs) == len(t.Pairs) && len(pairs) <= 4 { // two blocks by two
		all, pairs = []statement{c.describeOneRatio()}, nil
	}
	all = append(all, seq.Map(pairs[:min(len(pairs), prose.MostNamed)], c.describePair)...)
	all = append(all, seq.Map(terms[:min(len(terms), prose.MostNamed)], c.describeTerm)...)
	if more := max(0, len(pairs)-prose.MostNamed) + max(0, len(terms)-prose.MostNamed); more > 0 {
		all = append(all, statement{"Others.", fmt.Sprintf("The tables have %s.", document.Count(more, "more change"))})
	}
	if t.Cohesion != nil && t.Cohesion.Changed {
		text := prose.Sentences(c.describeRatio(*t.Cohesion), c.dating(*t.Cohesion))
		all = append(all, statement{"Within the blocks, on average.", text})
	}
	if t.Crowded {
		all = append(all, statement{"A broad change.", "So many pairs have changed that each is measured against others that " +
			"have changed too. Read the observed rates with the estimates."})
	}
	names := seq.Map(c.Terms, func(term blockmodel.ComparedTerm) string { return term.Name })
	untested := seq.Filter(names, func(name string) bool {
		return !slices.ContainsFunc(t.Terms, func(term blockmodel.TermChange) bool { return term.Name == name })
	})
	all = append(all, statement{"Not tested.",
		prose.Listing("Some run has other levels or no estimate of %s.", seq.Map(untested, c.termName))})
	if t.Bursty {
		all = append(all, statement{"Bursty weights.", c.look.Sprintf("A few heavy edges carry most of the weight, so the test "+
			"can show little. To compare the ties alone, fit the runs with %s.", familyOption.Set(string(blockmodel.Bernoulli)))})
	}
	return all
}

// clauses joins at most a few into a sentence.
func clauses(all []string) string {
	if more := len(all) - prose.MostNamed; more > 0 {
		all = append(all[:prose.MostNamed:prose.MostNamed], "and "+document.Integer(more)+" more")
	}
	if len(all) == 0 {
		return ""
	}
	return strings.Join(all, "; ") + "."
}

// shiftTable lists some shifts under their names.
func (c comparison) shiftTable(heading string, names []string, shifts []blockmodel.Shift) table.Table {
	t := namesTable(heading, names)
	add := func(name string, cell func(blockmodel.Shift) table.Value) {
		t.Columns = append(t.Columns, table.ColumnOf(name, shifts, cell))
	}
	if len(c.Fits) > 2 {
		add("When", func(s blockmodel.Shift) table.Value { return table.Text(c.when(s)) })
	}
	add("Difference", func(s blockmodel.Shift) table.Value { return table.Number(s.Estimate) })
	add("95% interval", func(s blockmodel.Shift) table.Value { return table.Text(prose.Interval(s.Low, s.High)) })
	add("Adjusted p", func(s blockmodel.Shift) table.Value { return table.Text(prose.P(s.PAdjusted)) })
	add("Changed", func(s blockmodel.Shift) table.Value { return table.Boolean(s.Changed) })
	return t
}

// changeTables writes the tests of at most so many pairs, and of every term. A manuscript gets the pairs that have changed, or
// the clearest few.
func (c comparison) changeTables(s *document.Section, mostPairs int) {
	const leastInPaper = 10
	note := fmt.Sprintf("N = %s. Test of any change: %s.", document.Count(c.Test.Nodes, "node"), c.pOfAnyChange())
	s.Table(c.pairShifts(mostPairs))
	caption, pairs := c.pairShifts(max(leastInPaper, len(c.changedPairs())))
	s.PaperTable(caption, pairs, note)
	s.KeyTable("Each term’s difference: "+c.contrast()+".", c.shiftTable("Term",
		seq.Map(c.Test.Terms, func(t blockmodel.TermChange) string { return c.termName(t.Name) }),
		seq.Map(c.Test.Terms, func(t blockmodel.TermChange) blockmodel.Shift { return t.Shift })), note)
}

// contrast says what a difference is of.
func (c comparison) contrast() string {
	if len(c.Fits) > 2 {
		return "the runs that the column When names, less the other runs. That choice of runs gives the clearest " +
			"difference, which therefore tends to be overstated"
	}
	return fmt.Sprintf("%s less %s", c.Fits[1].Name, c.Fits[0].Name)
}

// pairShifts tabulates the clearest changes of at most so many pairs.
func (c comparison) pairShifts(most int) (caption string, t table.Table) {
	type pair = blockmodel.PairChange
	pairs, scale, which := c.testedPairs(), "log odds", "Each pair’s"
	if c.Fits[0].Family == blockmodel.Poisson {
		scale = "log rate"
	}
	if len(pairs) > most {
		pairs, which = pairs[:most], fmt.Sprintf("The %d clearest of %s, each with its", most, document.Count(len(pairs), "pair"))
	}
	names := seq.Map(pairs, func(p pair) string { return c.pairName(c.Test.Shape, p.R, p.S) })
	if cohesion := c.Test.Cohesion; cohesion != nil && cohesion.SE.Exists() && len(pairs) > 0 {
		none := analysis.NoFloat()
		pairs = slices.Concat(pairs, []pair{{Shift: *cohesion, Rate: none, RestRate: none}})
		names = append(names, "within the blocks, on average")
	}
	t = c.shiftTable("Pair", names, seq.Map(pairs, func(p pair) blockmodel.Shift { return p.Shift }))
	rates := func(then, otherwise analysis.Float) table.Value {
		if !(then + otherwise).Exists() {
			return table.Value{}
		}
		return table.Text(c.spellRates(then, otherwise))
	}
	t.Columns = append(t.Columns,
		table.ColumnOf("Rate", pairs, func(p pair) table.Value { return rates(p.Rate, p.OtherRate) }),
		table.ColumnOf("Elsewhere", pairs, func(p pair) table.Value { return rates(p.RestRate, p.OtherRestRate) }))
	return fmt.Sprintf("%s difference in %s, net of the blocks’ activity: %s. Rate is as observed in the pair, and Elsewhere "+
		"from its nodes to the other blocks; the difference rests on both. The p-values allow for all the tests, and the "+
		"intervals do not.", which, scale, c.contrast()), t
}

func (c comparison) change(s *document.Section) {
	pairs := seq.Filter(c.changedPairs(), func(p blockmodel.PairChange) bool { return p.Periods != nil })
	terms := c.changedTerms()
	count := len(pairs) + len(terms)
	columns := panelColumns(count)
	if len(c.Fits) > 20 {
		columns = 1 + analysis.OneIf(len(c.Fits) <= 40 || count > 6)
	}
	var panels []figures.Chart
	for _, t := range terms[:min(len(terms), mostPanels)] {
		panels = append(panels, c.periodChart(c.termName(t.Name), "coefficient"+unitOf(t.Name), t.Shift))
	}
	for _, p := range pairs[:min(len(pairs), mostPanels-len(panels))] {
		panels = append(panels, c.periodChart(c.pairName(c.Test.Shape, p.R, p.S), "φ", p.Shift))
	}
	if count > 0 {
		caption := "What has changed, run by run. The 95% intervals serve to compare " +
			"the runs, so they leave out the uncertainty that the same nodes bring to all. φ is net of how active " +
			"each block is in each run."
		c.look.Figure(s, "by-period", caption+c.firstOf(count, "periods"), figures.Grid(columns, panels...))
	}
	c.changeTables(s, document.MaxRows)
}

func (c comparison) periodChart(title, quantity string, shift blockmodel.Shift) figures.Chart {
	line := figures.Series{Color: figures.Faint}
	inside := figures.Series{Mark: figures.Points, Color: figures.Category(1), Name: "those that stand out"}
	outside := figures.Series{Mark: figures.Points, Color: figures.Category(0), Hollow: true, Name: "the rest"}
	fewer := 2*(shift.Last-shift.First+1) <= len(shift.Periods) // of two sets of runs, the smaller stands out
	for fit, period := range shift.Periods {
		series := &outside
		if (shift.First <= fit && fit <= shift.Last) == fewer {
			series = &inside
		}
		series.Add(float64(fit), float64(period.Estimate), c.Fits[fit].Name+": "+document.Number(period.Estimate))
		series.Low, series.High = append(series.Low, float64(period.Low)), append(series.High, float64(period.High))
		if c.Test.Sequence {
			line.Add(float64(fit), float64(period.Estimate), "")
		}
	}
	return figures.Chart{
		Title: title, X: figures.Axis{Label: "run", Categories: c.periods()}, Y: figures.Axis{Label: quantity},
		Series: []figures.Series{line, outside, inside}, Legend: "Runs", Height: 150,
	}
}

func (c comparison) changeMethod() string {
	t := c.Test
	contrasts := ""
	switch {
	case len(c.Fits) > 2 && t.Sequence:
		contrasts = "Each run was set against the others, and the runs from each one on against those before, with " +
			"Bonferroni’s correction."
	case len(c.Fits) > 2:
		contrasts = "Each run was set against the others, with Bonferroni’s correction. The runs were not taken as a sequence."
	}
	unit := "node"
	if t.Cluster != "" {
		unit = "value of " + t.Cluster
	}
	variance := fmt.Sprintf("Variances were dyadic-robust (Aronow et al., 2015), from a jackknife that deletes "+
		"one %s from all runs at once. They allowed for ties that last from run to run, and were moderated in small "+
		"blocks (Smyth, 2004).", unit)
	if t.Errors == blockmodel.IndependentErrors {
		variance = "Different dyads were taken as independent, as in the runs, but ties were allowed to last from run to run."
	}
	return prose.Sentences("Change was tested on the maximum-likelihood fits, against the hypothesis that only the activity of "+
		"blocks and nodes differs between the runs. A pair’s change is its own difference less the one that the unchanged pairs "+
		"predict for it; the pairs that stood out were taken out of that baseline one at a time.",
		contrasts, variance,
		"Tests were two-sided at 5%, with a correction over the pairs, the terms and a shift common to all pairs within "+
			"blocks (Holm, 1979). The p-value of any change is the smallest of the adjusted p-values, "+
			"before any pair is taken out.")
}
