package blockreport

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"blockfit/analysis"
	"blockfit/analysis/blockmodel"
	"blockfit/analysis/partition"
	"blockfit/analysis/table"
	"blockfit/reports/document"
	"blockfit/reports/figures"
	"blockfit/reports/internal/seq"
)

// The colours of the edges that a lasso chose, and of those that only some criteria choose.
var chosenColor, disputedColor = figures.Category(0), figures.Category(1)

// graph returns the blocks with some links. All the graphs of a fit have one layout.
func (k *knownBlocks) graph(title, legend string, link func(blockPair) figures.Link) figures.BlockGraph {
	g := k.discs()
	g.Title, g.Legend, g.Links = title, legend, k.links(link)
	if k.crossed() && !k.twoMode() {
		g.GroupsOf = k.options.By[0]
	}
	if k.look.Color != nil {
		g.GroupsOf = k.look.Color.Name
		commonest, levels := k.commonestLevels(), seq.Indices(len(k.look.Color.Levels))
		if len(levels) > figures.DistinctColors { // keep the colours for the levels that some block takes
			levels = seq.Filter(levels, func(level int) bool { return slices.Contains(commonest, level) })
		}
		sizes := partition.Sizes(k.look.Color.Codes)
		levels = seq.Filter(levels, func(level int) bool { return level < len(sizes) && !k.look.Hides(sizes[level]) })
		slices.SortStableFunc(levels, func(a, b int) int {
			return analysis.CompareNatural(k.look.Color.Levels[a].String(), k.look.Color.Levels[b].String())
		})
		g.Groups = seq.Map(levels, func(level int) string { return k.look.Color.Levels[level].String() })
		for at, level := range commonest {
			g.Blocks[at].Group = slices.Index(levels, level)
		}
	}
	g.Layout = k.links(func(p blockPair) figures.Link {
		if p.finding() || !k.Tested() && p.lasso.Joined() {
			return figures.Link{Weight: p.ml.Estimate}
		}
		if k.twoMode() && p.ml.Joined() { // rows have no middle in which the other edges could hide
			return figures.Link{Weight: 0.01*p.ml.Estimate + 0.1*float64(analysis.OneIf(p.lasso.Joined()))}
		}
		return figures.Link{}
	})
	return g
}

// commonestLevels returns the commonest level of the colouring attribute in each block, in reading order, or -1.
func (k *knownBlocks) commonestLevels() []int {
	tally := map[[2]int32]int{}
	commonest, most := slices.Repeat([]int{-1}, len(k.list)), make([]int, len(k.list))
	rows, columns := k.rowsAndColumns()
	asReceiver := k.discsOfNodes(columns)
	for i, asSender := range k.discsOfNodes(rows) {
		if r, level := max(asSender, asReceiver[i]), k.look.Color.Codes[i]; r >= 0 && level >= 0 {
			key := [2]int32{r, level}
			tally[key]++
			if tally[key] > most[r] {
				commonest[r], most[r] = int(level), tally[key]
			}
		}
	}
	return commonest
}

// links returns a link for each pair to which link gives a positive weight.
func (k *knownBlocks) links(link func(blockPair) figures.Link) []figures.Link {
	links := []figures.Link{}
	for _, p := range k.pairs {
		if l := link(p); l.Weight > 0 {
			links = append(links, k.placed(l, p.r, p.s))
		}
	}
	return links
}

func (k *knownBlocks) mlLink(p blockPair) figures.Link {
	if !p.ml.Joined() {
		return figures.Link{}
	}
	link := edgeLink(p.ml.Estimate, k.Tested(), p.finding())
	link.Hover, link.Crossed = k.phiHover(p, p.ml), !p.lasso.Joined()
	if link.Crossed && !p.finding() {
		link.Color, link.Hover = removedKey.Color, link.Hover+", "+removedKey.Label
	}
	return link
}

// lassoLink also draws a finding that the lasso dropped. That, and an estimate that diverges, has the width of the ML estimate.
func (k *knownBlocks) lassoLink(p blockPair) figures.Link {
	if !p.lasso.Joined() && !p.finding() {
		return figures.Link{}
	}
	link := edgeLink(p.lasso.Estimate, k.Tested(), p.finding())
	if p.dropped() || p.lasso.Diverges {
		link.Weight = max(p.ml.Estimate, thinnest)
	}
	link.Crossed, link.Hover = p.dropped(), k.phiHover(p, p.lasso)
	return link
}

// thinnest is the weight of a link that must be drawn, and has no size of its own.
const thinnest = 0.05

func (k *knownBlocks) phiHover(p blockPair, phi *blockmodel.Phi) string {
	text := p.name + ": φ = " + spellEstimate(phi.Estimate, phi.Diverges)
	if phi.Low < phi.High {
		text += ", 95% interval " + interval(phi.Uncertainty, document.Number).Text
	}
	if phi.OneSided {
		text += " (a one-sided finding)"
	} else if phi.Finding {
		text += " (a finding)"
	}
	return text
}

func (k *knownBlocks) colorRemark() string {
	switch {
	case k.look.Color != nil:
		return ", and its colour is the commonest " + k.look.Color.Name + " among its nodes"
	case k.crossed():
		return ", and its colour is its " + k.options.By[0]
	}
	return ""
}

func (k *knownBlocks) reducedGraphs(s *document.Section) {
	graph := func(name string, e blockmodel.Estimates, link func(blockPair) figures.Link) figures.BlockGraph {
		return withEdgeKeys(k.graph(name+": "+document.Count(len(e.Reduced), "edge"), "φ", link), k.Tested())
	}
	ml, lasso := graph("Maximum likelihood", k.ML, k.mlLink), graph("Adaptive lasso", k.Lasso.Estimates, k.lassoLink)
	joined := "Two blocks are joined where their interaction φ is positive"
	switch {
	case k.directed():
		joined = "An arrow runs from a sending block to a receiving one where their interaction φ is positive"
	case k.twoMode():
		joined = "A block of the first mode, above, is joined to one of the second where their interaction φ is positive"
	}
	if !k.twoMode() {
		joined += ", and a loop joins a block to itself"
	}
	caption := "The reduced graphs, on one layout. " + joined + ". "
	if k.Tested() {
		caption += "Findings are solid in both, and widen with φ; the other edges are faint."
	} else {
		caption += "Lines widen with φ, and none is tested."
	}
	if slices.ContainsFunc(ml.Links, func(l figures.Link) bool { return l.Crossed }) {
		caption += " A cross in (a) marks an edge that the lasso removed."
	}
	if slices.ContainsFunc(k.pairs, blockPair.dropped) {
		caption += " A finding that it removed is crossed in (b) too, and has the width of its ML estimate."
	}
	if k.Lasso.Diverges {
		caption += " A lasso estimate that grows without limit is drawn as wide as ML’s."
	}
	caption += " A disc’s area is the size of its block" + k.colorRemark() + "."
	k.look.Figure(s, "reduced-graphs", caption, figures.BlockGraphs{ml, lasso})
	k.signs(s)
	k.edges(s)
	k.changes(s.Section("What the lasso changed"))
}

func (k *knownBlocks) signs(s *document.Section) {
	estimators := []string{"Maximum likelihood", "Adaptive lasso"}
	fits := []blockmodel.Estimates{k.ML, k.Lasso.Estimates}
	logLiks := []table.Value{table.Number(k.ML.LogLik), finite(k.Lasso.LogLik, k.Lasso.Diverges)}
	caption := fmt.Sprintf("The signs of φ (+ / 0 / -) are %s by ML and %s by the lasso.",
		signCounts(k.ML.Counts), signCounts(k.Lasso.Counts))
	columns := []string{"Estimator", "φ > 0", "φ = 0", "φ < 0", "Log-likelihood", "Edges"}
	t := table.Of([]int{0, 1}, columns, func(row int) []table.Value {
		fit := fits[row]
		return []table.Value{
			table.Text(estimators[row]),
			table.Integer(fit.Counts.Positive), table.Integer(fit.Counts.Zero), table.Integer(fit.Counts.Negative),
			logLiks[row], table.Integer(len(fit.Reduced)),
		}
	})
	if k.Tested() {
		t.Columns = append(t.Columns, table.ColumnOf("Findings among them", fits, func(fit blockmodel.Estimates) table.Value {
			return table.Integer(len(seq.Filter(fit.Phi, func(phi blockmodel.Phi) bool { return phi.Joined() && phi.Finding })))
		}))
	}
	s.Table(caption, t)
}

// signCounts spells how many estimates are positive, zero and negative.
func signCounts(c blockmodel.Counts) string {
	return strings.Join(seq.Map([]int{c.Positive, c.Zero, c.Negative}, document.Integer), " / ")
}

func (k *knownBlocks) anderson(s *document.Section, threshold float64) {
	mean := "fitted probability"
	if k.counts() {
		mean = "fitted count"
	}
	graph := func(name string, phi func(blockPair) *blockmodel.Phi) figures.BlockGraph {
		g := k.graph(name, "mean "+mean, func(p blockPair) figures.Link {
			if fitted := phi(p).Fitted; fitted > threshold {
				return figures.Link{Weight: fitted, Hover: p.name + ": " + document.Number(fitted)}
			}
			return figures.Link{}
		})
		g.Title += ": " + document.Count(len(g.Links), "edge")
		return g
	}
	ml := graph("Maximum likelihood", func(p blockPair) *blockmodel.Phi { return p.ml })
	lasso := graph("Adaptive lasso", func(p blockPair) *blockmodel.Phi { return p.lasso })
	s.Textf("Anderson et al. (1992) join two blocks where the mean %s of their dyads is above a threshold. At %g, "+
		"that gives %s by ML and %s by the lasso. Unlike the reduced graph, it depends on the threshold, and joins blocks "+
		"that are merely active. It tests nothing.",
		mean, threshold, document.Count(len(ml.Links), "edge"), document.Integer(len(lasso.Links)))
	k.look.Figure(s, "anderson", fmt.Sprintf("Anderson’s graphs at the threshold %g.", threshold), figures.BlockGraphs{ml, lasso})
}

// avoidance draws the pairs whose φ is negative. The test of a finding is one-sided, so none of them is tested.
func (k *knownBlocks) avoidance(s *document.Section) {
	sized := figures.Key{Label: "negative φ, not tested", Color: figures.Category(0), Dashed: true}
	unsized := figures.FaintKey("negative φ of no definite size")
	graph := func(name string, estimate func(blockPair) *blockmodel.Phi) figures.BlockGraph {
		link := func(p blockPair) figures.Link {
			switch phi := estimate(p); {
			case phi.Estimate >= 0:
				return figures.Link{}
			case phi.Edges == 0 || phi.Diverges: // the more dyads without an edge, the more that says
				return figures.Link{Weight: math.Log1p(float64(phi.Dyads)), Faint: true, Hover: k.phiHover(p, phi)}
			default:
				return figures.Link{Weight: -phi.Estimate, Color: sized.Color, Dashed: true, Hover: k.phiHover(p, phi)}
			}
		}
		g := k.graph(name, "−φ", link)
		g.Title, g.Grey, g.PerBlock = name+": "+document.Count(len(g.Links), "pair"), true, 0.5
		g.Keys = usedKeys(g, sized, unsized)
		return g
	}
	ml := graph("Maximum likelihood", func(p blockPair) *blockmodel.Phi { return p.ml })
	lasso := graph("Adaptive lasso", func(p blockPair) *blockmodel.Phi { return p.lasso })
	k.look.Figure(s, "avoidance", "The pairs whose interaction φ is negative. This is "+
		"description, and no evidence that blocks avoid each other: nothing here is tested, and since φ sums to zero, a block’s "+
		"cohesion alone makes its other pairs negative. A pair with no "+k.tie()+", or whose estimate falls without limit, "+
		"is faint.", figures.BlockGraphs{ml, lasso})
}
