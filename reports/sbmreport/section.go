package sbmreport

import (
	"cmp"
	"fmt"
	"slices"

	"blockfit/analysis"
	"blockfit/analysis/network"
	"blockfit/analysis/sbm"
	"blockfit/reports"
	"blockfit/reports/document"
	"blockfit/reports/figures"
	"blockfit/reports/internal/seq"
	"blockfit/reports/partitionreport"
	"blockfit/reports/prose"
)

// Section reports a stochastic block model of a network.
func Section(s *document.Section, net *network.Network, _ sbm.Options, r *sbm.Result, look reports.Look) {
	if !r.Counts && r.WeightsGain == nil {
		net = net.Unweighted()
	}
	opening(s, r)
	if net.EdgeCount() > 0 && r.Blocks > 1 {
		caption := fmt.Sprintf("The blocks, largest first. A share is that of the nodes of the block’s mode. Outside is the %s "+
			"from one of its nodes to a node of the other mode", rateName(r))
		if r.Modes != nil {
			s.Textf("%s", twoModePattern(net, r, look))
		} else {
			s.Textf("%s", pattern(r))
			caption = fmt.Sprintf("The blocks, largest first. A share is that of all nodes. Within is the %s "+
				"between two of its nodes, and outside that from one of them to a node of another block", rateName(r))
		}
		ratioFigures(s, net, r, look)
		headings := map[string]string{"rho": "Share", "to_partner": "To the partner"}
		s.KeyTable(caption+"; the partner is the block to which it is highest.", reports.Headed(blockTable(r), headings),
			reports.SampleOf(net))
	}
	if r.Method == sbm.VEM {
		iclCurve(s, r, look)
		dividedNodes(s, net, r, look)
	}
	posteriorSection(s, net, r, look)
	partitionreport.Subsections(s, net, r.Labels, look)
	s.Methods(methods(r), posteriorMethods(r))
}

func rateName(r *sbm.Result) string {
	if r.Counts {
		return "mean count of edges"
	}
	return "chance of an edge"
}

// blockRates sums up the row of b of one block.
type blockRates struct {
	block, partner           int
	within, outside, highest float64 // highest is to the partner
}

func sumUp(r *sbm.Result, rates [][]analysis.Float) []blockRates {
	all := make([]blockRates, r.Blocks)
	for block, row := range rates {
		ties := blockRates{block: block, within: float64(row[block])}
		for other, rate := range row {
			if other != block && rate.Exists() {
				ties.outside += float64(rate) * r.Rho[other]
				if float64(rate) > ties.highest {
					ties.partner, ties.highest = other, float64(rate)
				}
			}
		}
		if r.Modes == nil {
			ties.outside /= 1 - r.Rho[block]
		}
		all[block] = ties
	}
	return all
}

// pattern says which blocks are tied most within themselves. It likens them to communities only if the checks allow.
func pattern(r *sbm.Result) string {
	denser, densely, rates := "denser", "densely", r.B
	if weightsMatter(r) {
		denser, densely, rates = "more strongly tied", "strongly", strengths(r)
	}
	var outward []string
	cohesive := 0
	for _, t := range sumUp(r, rates) {
		switch {
		case t.within > t.highest:
			cohesive++
		case t.highest > 0:
			outward = append(outward, fmt.Sprintf("%d (to %d)", t.block+1, t.partner+1))
		}
	}
	like := func(comparison string) string {
		if r.Checks != nil && !r.Checks.Groups() || r.TiersOfStrength() {
			return "."
		}
		return ", " + comparison + "."
	}
	switch cohesive {
	case r.Blocks:
		return "Every block is " + denser + " within than towards any other" + like("as a community is")
	case 0:
		return "No block is " + denser + " within than towards every other" +
			like("so these blocks are roles and not communities, like the sides of a bipartite network")
	}
	text := fmt.Sprintf("Of the %d blocks, %d %s %s within than towards any other%s",
		r.Blocks, cohesive, prose.Agreeing(cohesive, "is", "are"), denser, like("as a community is"))
	if len(outward) > 0 {
		text += fmt.Sprintf(" %s %s %s tied at least as %s to another block%s", prose.Agreeing(len(outward), "Block", "Blocks"),
			prose.Series(outward, 8), prose.Agreeing(len(outward), "is", "are"), densely, like("as a periphery is to its core"))
	}
	return text
}

// twoModePattern says which blocks each mode has, and to which block of the other each is tied most.
func twoModePattern(net *network.Network, r *sbm.Result, look reports.Look) string {
	all := sumUp(r, r.B)
	var sentences []string
	for mode, name := range prose.ModeNames {
		var blocks []string
		for _, t := range seq.Filter(all, func(t blockRates) bool { return r.Modes[t.block] == mode+1 }) {
			block := fmt.Sprintf("block %d (%s", t.block+1, document.Count(r.Sizes[t.block], "node"))
			if t.highest > 0 {
				block += fmt.Sprintf(", tied most densely to block %d", t.partner+1)
			}
			blocks = append(blocks, block+")")
		}
		sentences = append(sentences,
			fmt.Sprintf("The %s%s has %s.", name, look.ModeName(net, mode), prose.Series(blocks, 6)))
	}
	return prose.Sentences(sentences...)
}

// weightsMatter reports whether the weights differ between the pairs of blocks by enough to shorten the description.
func weightsMatter(r *sbm.Result) bool { return r.WeightsGain != nil && *r.WeightsGain > 0 }

// strengths multiplies each rate by the typical weight of its edges.
func strengths(r *sbm.Result) [][]analysis.Float {
	product := seq.Map(r.B, slices.Clone)
	for block, row := range r.TypicalWeights {
		for other, weight := range row {
			if weight.Exists() {
				product[block][other] *= weight
			}
		}
	}
	return product
}

func iclCurve(s *document.Section, r *sbm.Result, look reports.Look) {
	if len(r.Curve) < 2 {
		return
	}
	var blocks, scores []float64
	for _, point := range r.Curve {
		blocks, scores = append(blocks, float64(point.K)), append(scores, point.ICL)
	}
	chart := figures.Chart{
		X: figures.Axis{Label: "blocks", Integer: true}, Y: figures.Axis{Label: "ICL"},
		Series: []figures.Series{
			{Mark: figures.Line, X: blocks, Y: scores, Color: figures.Category(0)},
			{Mark: figures.Points, X: blocks, Y: scores, Color: figures.Category(0)},
		},
		Rules: []figures.Rule{{At: float64(r.Blocks), Vertical: true}},
	}
	ranked := slices.SortedStableFunc(slices.Values(r.Curve), func(a, b sbm.CurvePoint) int { return cmp.Compare(b.ICL, a.ICL) })
	section := s.Section("The number of blocks")
	section.Textf("The runner-up has %s, and an ICL lower by %.2f.",
		document.Count(ranked[1].K, "block"), ranked[0].ICL-ranked[1].ICL)
	look.Figure(section, "icl", "The integrated classification likelihood of the best fit found for each number of blocks. "+
		"Higher is better, and the line marks the choice.", chart)
}

// dividedNodes counts the nodes that a variational fit spreads over several blocks, and lists some if they may be named.
func dividedNodes(s *document.Section, net *network.Network, r *sbm.Result, look reports.Look) {
	const whole = 0.9
	if undivided(r) {
		return
	}
	divided := doubtfulNodes(r.Memberships, whole)
	section := s.Section("Nodes between blocks")
	section.Textf("The fit gives each node a weight for each block. Of the %s, %s %s less than %g of it in the block given. "+
		"These weights are no measure of confidence: a node with nearly all its weight in one block may be in another "+
		"after a search with another seed. %s",
		document.Count(net.NodeCount(), "node"), prose.OrNone(len(divided)), prose.Agreeing(max(len(divided), 1), "has", "have"),
		whole, look.Sprintf("For probabilities, fit with %s and %s.", methodOption.Set("mdl"), analysis.Option("posterior")))
	if len(divided) > 0 && look.IDs {
		nodes := leastCertainTable(look.NodeLabels(net), r.Memberships, divided)
		nodes.Columns[2].Name, nodes.Columns[4].Name = "Weight", "Its weight"
		section.Table("The most divided nodes.", nodes)
	}
}

func modelName(r *sbm.Result) string {
	if r.DegreeCorrected {
		return "degree-corrected"
	}
	return "plain"
}

func methods(r *sbm.Result) string {
	text := "The blocks minimise the description length of a " + modelName(r) + " microcanonical stochastic block model " +
		"(Peixoto, 2017), which counts the cost of the blocks themselves. A description that is $d$ nats shorter is $exp(d)$ " +
		"times as probable."
	if r.Method == sbm.VEM {
		text = "Nodes fall into blocks independently with probabilities $ρᵣ$, " +
			"and two nodes are tied with a probability $bᵣₛ$ that depends on their blocks $r$ and $s$. " +
			"This model was fitted by variational EM from several starts, and fits were ranked by the integrated " +
			"classification likelihood (ICL; Daudin et al., 2008)."
	}
	if r.Nested {
		text += " The model is nested: the edges between blocks are described by a block model of their own, and so on upwards " +
			"(Peixoto, 2014)."
	}
	if r.WeightsGain != nil {
		text += " Each weight was replaced by the normal score of its rank, and each pair of blocks has its own mean score " +
			"(after Peixoto, 2018)."
	}
	if r.Directed {
		text += " The direction of edges was modelled."
	}
	if r.Modes != nil {
		text += " No block holds nodes of both modes, and only pairs across the modes were modelled."
	}
	if r.Modes != nil && r.Method == sbm.MDL {
		text += " The priors are the bipartite ones of Yen and Larremore (2020)."
	}
	if r.Unobserved > 0 {
		text += fmt.Sprintf(" The likelihood leaves out %s, on the assumption that whether a pair is observed does not "+
			"depend on whether it is tied.", document.Count(r.Unobserved, "unobserved pair"))
	}
	if r.Unobserved > 0 && r.Method == sbm.MDL {
		text += " That is possible only without degree correction, which was therefore not tried."
	}
	if r.Counts {
		text += " Weights counted as parallel edges."
	}
	return prose.Sentences(text, "The search is a heuristic, and other partitions may score nearly as well or better.",
		partitionreport.CheckMethods(r.Checks))
}
