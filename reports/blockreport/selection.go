package blockreport

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"blockfit/analysis/blockmodel"
	"blockfit/analysis/table"
	"blockfit/reports/document"
	"blockfit/reports/figures"
	"blockfit/reports/internal/seq"
	"blockfit/reports/prose"
)

func criterionName(c blockmodel.Choice) string {
	if c.Criterion == blockmodel.CV {
		return "cross-validation"
	}
	return strings.ToUpper(string(c.Criterion))
}

func (k *knownBlocks) path(s *document.Section) {
	if k.Lasso.Diverges {
		s.Textf("Some lasso estimates grow without limit as the penalty λ falls, so %s has no least value. The signs and the "+
			"zeros hold, and no number is shown that depends on where the path stopped.", criterionName(k.Criteria[0]))
	} else {
		k.choice(s)
	}
	if len(k.Criteria) > 1 {
		k.agreement(s.Section("Agreement of the criteria"))
	}
}

func (k *knownBlocks) choice(s *document.Section) {
	criterion := criterionName(k.Criteria[0])
	s.Textf("The lasso was fitted at %s of the penalty λ, starting where every penalised parameter is zero. "+
		"The choice of %s is λ = %s, where the fit has %s and its BIC is %s.",
		document.Count(len(k.Path), "value"), criterion,
		document.Number(k.Lasso.Lambda), document.Count(k.Lasso.DF, "parameter"), document.Number(k.Lasso.BIC))
	if len(k.Path) > 1 {
		k.look.Figure(s, "path", "The lasso path: "+criterion+" as the penalty falls (a), and near its minimum (b).",
			figures.Grid(2, k.wholePath(), k.nearMinima()))
	}
}

var penaltyAxis = figures.Axis{Label: "penalty λ", Log: true, Reversed: true}

func (k *knownBlocks) wholePath() figures.Chart {
	first := k.Criteria[0]
	lambdas := seq.Map(k.Path[:len(first.Values)], func(step blockmodel.Step) float64 { return step.Lambda })
	least := first.Values[first.Step]
	return figures.Chart{
		Title: "The whole path", X: penaltyAxis, Y: figures.Axis{Label: criterionName(first)},
		Rules: []figures.Rule{{At: k.Lasso.Lambda, Vertical: true, Label: "chosen"}},
		Series: []figures.Series{
			{X: lambdas, Y: first.Values, Color: figures.Category(0)},
			{Mark: figures.Points, X: []float64{k.Lasso.Lambda}, Y: []float64{least}, Color: figures.Category(0)},
		},
	}
}

// nearMinima draws each criterion, less its least value, over the steps around the one that it chose.
func (k *knownBlocks) nearMinima() figures.Chart {
	window := 12 * math.Log(float64(k.Dyads)) // what 12 parameters add to BIC
	chart := figures.Chart{Title: "Near the minimum", Legend: "Criterion", X: penaltyAxis}
	chart.Y.Label = criterionName(k.Criteria[0]) + " above its least value"
	for c, choice := range k.Criteria {
		line := figures.Series{Color: figures.Category(c)}
		if len(k.Criteria) > 1 {
			line.Name, chart.Y.Label = criterionName(choice), "deviance above the least"
		}
		above := func(step int) float64 { return choice.Values[step] - choice.Values[choice.Step] }
		from, to := choice.Step, choice.Step
		for from > 0 && (choice.Step-from < 2 || above(from-1) <= window) {
			from--
		}
		for to+1 < len(choice.Values) && above(to+1) <= window {
			to++
		}
		for step := from; step <= to; step++ {
			line.X, line.Y = append(line.X, k.Path[step].Lambda), append(line.Y, above(step))
		}
		chosen := k.Path[choice.Step]
		hover := fmt.Sprintf("%s: λ = %s, %s",
			criterionName(choice), document.Number(chosen.Lambda), document.Count(chosen.DF, "parameter"))
		minimum := figures.Series{Mark: figures.Points, Color: line.Color}
		minimum.Add(chosen.Lambda, 0, hover)
		chart.Series = append(chart.Series, line, minimum)
	}
	return chart
}

// joinedIn returns a test of whether a pair is among the edges.
func joinedIn(edges []blockmodel.Pair) func(blockPair) bool {
	set := make(map[blockmodel.Pair]bool, len(edges))
	for _, edge := range edges {
		set[edge] = true
	}
	return func(p blockPair) bool { return set[blockmodel.Pair{p.ml.R, p.ml.S}] }
}

// votes returns a function that counts the criteria under which a pair is an edge.
func (k *knownBlocks) votes() func(blockPair) int {
	tests := seq.Map(k.Criteria, func(c blockmodel.Choice) func(blockPair) bool { return joinedIn(c.Reduced) })
	return func(p blockPair) int {
		return len(seq.Filter(tests, func(joins func(blockPair) bool) bool { return joins(p) }))
	}
}

func (k *knownBlocks) agreement(s *document.Section) {
	votes, all := k.votes(), len(k.Criteria)
	agreed := seq.Filter(k.pairs, func(p blockPair) bool { return votes(p) == all })
	disputed := k.strongest(func(p blockPair) bool { return votes(p) > 0 && votes(p) < all })
	text := fmt.Sprintf("The criteria agree on %s, and differ on %s. The findings do not depend on the criterion.",
		document.Count(len(agreed), "edge"), prose.OrNone(len(disputed)))
	for _, choice := range k.Criteria {
		if choice.Folds != nil {
			text += refitProblems(*choice.Folds, "fold")
		}
	}
	s.Textf("%s", text)
	columns := []string{"Criterion", "λ", "Parameters", "φ: + / 0 / -", "Edges"}
	s.Table("The fit that each criterion chooses.", table.Of(k.Criteria, columns, func(c blockmodel.Choice) []table.Value {
		step := k.Path[c.Step]
		return []table.Value{
			table.Text(criterionName(c)), finite(step.Lambda, k.Lasso.Diverges), table.Integer(step.DF),
			table.Text(signCounts(c.Counts)), table.Integer(len(c.Reduced)),
		}
	}))
	if len(disputed) == 0 {
		return
	}
	g := k.graph("Edges by the criteria that keep them", "", func(p blockPair) figures.Link {
		link := figures.Link{
			Weight: float64(votes(p)),
			Color:  chosenColor, Hover: fmt.Sprintf("%s: %d of %d criteria", p.name, votes(p), all),
		}
		if votes(p) < all {
			link.Weight, link.Color = link.Weight/2, disputedColor
		}
		return link
	})
	g.Keys = []figures.Key{{Label: "all criteria", Color: chosenColor, Width: 4}, {Label: "only some", Color: disputedColor}}
	g.Grey = true
	k.look.Figure(s, "criteria", "The edges on which the criteria agree, and those on which they differ.", g)
	t := pairTable(disputed)
	for _, choice := range k.Criteria {
		joins := joinedIn(choice.Reduced)
		t.Columns = append(t.Columns, table.ColumnOf(criterionName(choice), disputed, func(p blockPair) table.Value {
			return table.Boolean(joins(p))
		}))
	}
	s.Table("The pairs that only some criteria join.", t)
}

func (k *knownBlocks) dispersion(s *document.Section) {
	d := k.Dispersion
	text := "A Poisson count’s variance equals its mean. "
	if unit := cmp.Or(d.Unit, 1); unit != 1 {
		text = fmt.Sprintf("If a weight of %.4g were one Poisson count, the variance would be %.4g times the mean. ", unit, unit)
	}
	text += fmt.Sprintf("Here the ratio of the two is %s by Pearson’s statistic, and %s once nodes may differ in activity, "+
		"which is the part that bears on φ. ", document.Number(d.Pearson), document.Number(d.Estimate))
	switch d.Method {
	case blockmodel.DispersionNone:
		text += "That does not call for more than the plain Poisson model, which was used."
	case blockmodel.DispersionFixed:
		text += fmt.Sprintf("The dispersion was fixed at %g, as asked: variances were multiplied by it, "+
			"and the criteria divided the log-likelihood by it.", d.Used)
	case blockmodel.DispersionEstimated:
		text += fmt.Sprintf("So the variances were estimated from the residuals, "+
			"and the criteria divided the log-likelihood by %s.", document.Number(d.Used))
	}
	if d.Plain != nil {
		text += fmt.Sprintf(" Under the plain Poisson model the lasso would have kept %s (here it keeps %s), with the signs %s.",
			document.Count(len(d.Plain.Reduced), "edge"), document.Integer(len(k.Lasso.Reduced)), signCounts(d.Plain.Counts))
	}
	s.Textf("%s", text)
}
