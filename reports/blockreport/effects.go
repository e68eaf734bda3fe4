package blockreport

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"blockfit/analysis/blockmodel"
	"blockfit/analysis/table"
	"blockfit/reports/document"
	"blockfit/reports/figures"
	"blockfit/reports/internal/seq"
)

// An effectWords is how the effects of one side are spoken of.
type effectWords struct {
	figure  string // the name of their figure
	name    string
	symbol  string
	meaning string // what the members of a block with a high effect do
}

func (k *knownBlocks) effectWords(d side) effectWords {
	switch {
	case k.directed():
		verb := map[blockmodel.Role]string{blockmodel.Sends: "send", blockmodel.Receives: "receive"}[d.role]
		return effectWords{d.noun + "-effects", d.noun + " effects", "effect", verb + " more"}
	case k.twoMode():
		figure := strings.ReplaceAll(d.heading, " ", "-") + "-effects"
		return effectWords{figure, d.heading + "’s " + string(k.Effects) + " effects", "effect", "are more active"}
	case k.Effects == blockmodel.NodeEffects:
		return effectWords{"effects", "node effects α", "α", "are more active"}
	}
	return effectWords{"effects", "block effects γ", "γ", "are more active"}
}

func (k *knownBlocks) effects(s *document.Section) {
	if k.Effects == blockmodel.NodeEffects {
		s = s.Section("Node effects")
		for _, d := range k.sides() {
			k.nodeEffects(s, d)
		}
		return
	}
	several := seq.Filter(k.sides(), func(d side) bool { return len(d.blocks) > 1 }) // the effect of a single block is zero
	if len(several) > 0 {
		s = s.Section("Block effects")
	}
	for _, d := range several {
		k.blockEffects(s, d)
	}
}

func (k *knownBlocks) blockEffects(s *document.Section, d side) {
	indices := slices.Sorted(slices.Values(seq.Map(d.blocks, func(r int) int { return k.list[r].index })))
	gamma := func(e blockmodel.Estimates, diverges bool) []blockmodel.Term {
		return seq.Map(d.blocks, func(r int) blockmodel.Term {
			effect := d.effects(e)[slices.Index(indices, k.list[r].index)]
			return blockmodel.Term{Name: k.label(r), Estimate: effect.Estimate, Diverges: diverges}
		})
	}
	words, ml, lasso := k.effectWords(d), gamma(k.ML, false), gamma(k.Lasso.Estimates, k.Lasso.Diverges)
	caption := fmt.Sprintf("The %s, which sum to zero. Members of a block further to the right %s.", words.name, words.meaning)
	k.look.Figure(s, words.figure, caption, estimatesChart(d.effectAxis(words.symbol), "block", ml, lasso))
	headings := []string{"Block", "Nodes", "ML " + words.symbol, "Lasso " + words.symbol}
	s.Table("The "+words.name+".", table.Of(seq.Indices(len(d.blocks)), headings, func(at int) []table.Value {
		b := k.list[d.blocks[at]]
		nodes := map[blockmodel.Role]int{0: b.Size, blockmodel.Sends: b.Senders, blockmodel.Receives: b.Receivers}[d.role]
		return []table.Value{
			table.Text(b.Label), table.Integer(nodes), table.Number(ml[at].Estimate),
			finite(lasso[at].Estimate, lasso[at].Diverges),
		}
	}))
}

func (k *knownBlocks) nodeEffects(s *document.Section, d side) {
	words, effects := k.effectWords(d), d.effects(k.ML)
	byEstimate := func(a, b blockmodel.Effect) int { return cmp.Compare(a.Estimate, b.Estimate) }
	least, most := slices.MinFunc(effects, byEstimate), slices.MaxFunc(effects, byEstimate)
	meaning := "A node’s effect α says how much more active it is than the average node."
	switch {
	case k.directed():
		meaning = fmt.Sprintf("Nodes with a higher %s effect %s, other things being equal.", d.noun, words.meaning)
	case k.twoMode():
		meaning = fmt.Sprintf("A %s’s effect says how much more active it is than the average one.", d.noun)
	}
	subject := words.symbol
	if k.Ordered() {
		subject = "it"
	}
	s.Textf("%s In the ML fit, %s runs from %s to %s.",
		meaning, subject, document.Number(least.Estimate), document.Number(most.Estimate))
	caption := "The " + words.name + " of the ML fit, by block. They sum to zero."
	k.look.Figure(s, words.figure, caption, k.nodeEffectChart(d, words.symbol))
}

func (k *knownBlocks) nodeEffectChart(d side, symbol string) figures.Chart {
	const mostDrawn = 1200
	members, effects := make([][]blockmodel.Effect, len(k.list)), d.effects(k.ML)
	for _, at := range k.discsOfNodes(d) {
		if at >= 0 {
			r := k.order[at]
			members[r], effects = append(members[r], effects[0]), effects[1:]
		}
	}
	nodes := figures.Series{Name: "a node", Mark: figures.Points, Color: figures.Faint}
	summary := figures.Series{Name: "median, and 5% to 95%", Mark: figures.Points, Color: lassoPoints.Color}
	for row, r := range d.blocks {
		alphas := seq.Map(members[r], func(e blockmodel.Effect) float64 { return e.Estimate })
		slices.Sort(alphas)
		quantile := func(p float64) float64 { return stat.Quantile(p, stat.Empirical, alphas, nil) }
		middle := median(alphas)
		summary.X, summary.Y = append(summary.X, middle), append(summary.Y, float64(row))
		summary.Low, summary.High = append(summary.Low, quantile(0.05)), append(summary.High, quantile(0.95))
		block := k.label(r) + ", " + document.Count(len(alphas), "node")
		summary.Hover = append(summary.Hover, fmt.Sprintf("%s: median %s = %s", block, symbol, document.Number(middle)))
		for n := 0; n < len(members[r]) && k.Nodes <= mostDrawn; n++ {
			nodes.X, nodes.Y = append(nodes.X, members[r][n].Estimate), append(nodes.Y, float64(row)+0.13*float64(n%5-2))
			if k.look.IDs {
				nodes.Hover = append(nodes.Hover, members[r][n].Name+": "+symbol+" = "+document.Number(members[r][n].Estimate))
			}
		}
	}
	return figures.Chart{
		X: figures.Axis{Label: d.effectAxis(symbol)}, Y: figures.Axis{Label: "block", Categories: k.labels(d.blocks)},
		Rules: []figures.Rule{{Vertical: true}}, Legend: "Effects",
		Series: seq.Filter([]figures.Series{nodes, summary}, func(s figures.Series) bool { return s.X != nil }),
	}
}
