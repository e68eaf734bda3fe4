package blockreport

import (
	"fmt"
	"slices"

	"blockfit/analysis/blockmodel"
	"blockfit/analysis/table"
	"blockfit/reports/document"
	"blockfit/reports/figures"
	"blockfit/reports/internal/seq"
)

// notATest warns against reading a change into the lasso's edges.
const notATest = "This is description: an edge or a finding that only some runs have is no evidence of change."

// refitted reports whether the lasso's edges were counted after a refit on the shared blocks.
func (c comparison) refitted() bool {
	unshared := slices.ContainsFunc(c.Fits, func(f blockmodel.ComparedFit) bool { return len(f.Unshared) > 0 })
	return unshared && len(c.Pairs) > 0 && (len(c.Fits) == 2 || c.Test == nil)
}

func (c comparison) graphs(s *document.Section) {
	l := c.lists[c.each[0].Shape]
	graphs, layout := make(figures.BlockGraphs, len(c.each)), []figures.Link{}
	for fit, k := range c.each {
		graphs[fit] = l.ownGraph(c.Fits[fit].Name, k.Result)
		layout = append(layout, seq.Filter(graphs[fit].Links, func(link figures.Link) bool { return !link.Faint })...)
	}
	graphs[0].Layout = layout
	caption := "The lasso’s reduced graph of each run, on one layout and one scale. The discs show the run’s own block sizes, " +
		"and a block that it lacks leaves a gap."
	c.look.Figure(s, "reduced-graphs", caption, graphs)
	if len(c.Pairs) == 0 {
		return
	}
	c.edgeCounts(s)
	if len(c.Fits) == 2 && slices.ContainsFunc(c.Pairs, differs) {
		changes := c.changeGraph()
		changes.Layout = layout
		c.look.Figure(s, "changes", "The lasso’s edges on the shared blocks that were kept, gained and lost, each as wide "+
			"as its larger φ. None of these differences is tested.", changes)
	}
	c.differingPairs(s)
}

// linkWeight is the width of a pair's link. A finding that the lasso dropped has none of its own, nor has an estimate that
// diverges.
func linkWeight(phi float64, joined, diverges bool) float64 {
	if !joined || diverges {
		return thinnest
	}
	return phi
}

// sizedDiscs returns a graph without links, whose blocks have the sizes that they have in a fit.
func (l labelledList) sizedDiscs(fitted []blockmodel.Block) figures.BlockGraph {
	g, sizes := l.discs(), make([]int, len(l.list))
	for _, b := range fitted {
		for mode, size := range [2]int{b.Senders, b.Receivers} {
			if !l.twoMode() {
				size = b.Size
			}
			if at, listed := l.place[mode][b.Label]; listed {
				sizes[at] = size
			}
		}
	}
	for disc, at := range l.order {
		g.Blocks[disc].Size = sizes[at]
	}
	return g
}

func (l labelledList) ownGraph(name string, r *blockmodel.Result) figures.BlockGraph {
	g := l.sizedDiscs(r.BlockList)
	g.Title, g.Legend = name+": "+document.Count(len(r.Lasso.Reduced), "edge"), "φ"
	for _, phi := range r.Lasso.Phi {
		if !phi.Joined() && !phi.Finding {
			continue
		}
		from, to := l.ends(phi.R, phi.S)
		link := edgeLink(linkWeight(phi.Estimate, phi.Joined(), phi.Diverges), r.Tested(), phi.Finding)
		link.Crossed = !phi.Joined()
		link.Hover = r.Shape.PairName(l.label(from), l.label(to)) + ": φ = " + spellEstimate(phi.Estimate, phi.Diverges)
		g.Links = append(g.Links, l.placed(link, from, to))
	}
	return withEdgeKeys(g, r.Tested())
}

// edgeCounts gives the lasso's edges, so that they add up: kept and gained to a run's own, and kept and lost to the first's.
func (c comparison) edgeCounts(s *document.Section) {
	onShared := func(fit int) int {
		return len(seq.Filter(c.Pairs, func(p blockmodel.ComparedPair) bool { return p.Joined[fit] }))
	}
	if len(c.Fits) == 2 {
		where, change := "On the shared blocks", c.Changes[0]
		if c.refitted() {
			where = "Refitted on the shared blocks"
		}
		s.Textf("%s, the lasso draws %s in %s and %s in %s: %s kept, %s gained, %s lost. %s",
			where, document.Count(onShared(0), "edge"), c.Fits[0].Name, document.Integer(onShared(1)), c.Fits[1].Name,
			document.Integer(len(change.Kept)), document.Integer(len(change.Gained)), document.Integer(len(change.Lost)),
			notATest)
		return
	}
	columns := []string{"Run", "Edges on the shared blocks", "Kept", "Gained", "Lost"}
	s.Table("The lasso’s edges, each run against the first. "+notATest,
		table.Of(seq.Indices(len(c.Fits)), columns, func(fit int) []table.Value {
			row := []table.Value{table.Text(c.Fits[fit].Name), table.Integer(onShared(fit)), {}, {}, {}}
			if fit > 0 {
				change := c.Changes[fit-1]
				row[2], row[3] = table.Integer(len(change.Kept)), table.Integer(len(change.Gained))
				row[4] = table.Integer(len(change.Lost))
			}
			return row
		}))
}

// differs reports whether a pair is an edge in some fits and not in others.
func differs(p blockmodel.ComparedPair) bool { return slices.Contains(p.Joined, !p.Joined[0]) }

// marked reads a list that a comparison from before there were findings lacks.
func marked(marks []bool, fit int) bool { return marks != nil && marks[fit] }

func (c comparison) differingPairs(s *document.Section) {
	type pair = blockmodel.ComparedPair
	pairs := seq.Filter(c.Pairs, func(p pair) bool { return differs(p) || slices.Contains(p.Finding, !marked(p.Finding, 0)) })
	t, periods := namesTable("Pair", seq.Map(pairs, func(p pair) string { return c.pairName(c.Shape, p.R, p.S) })), c.periods()
	const mostColumns = 4
	for fit := 0; fit < len(periods) && len(periods) <= mostColumns; fit++ {
		t.Columns = append(t.Columns, table.ColumnOf(periods[fit]+": lasso φ", pairs, func(p pair) table.Value {
			return estimateCell(p.Phi[fit], marked(p.Diverges, fit))
		}))
	}
	where := func(heading string, marks func(pair) []bool) {
		t.Columns = append(t.Columns, table.ColumnOf(heading, pairs, func(p pair) table.Value {
			return table.Text(fitsWhere(periods, func(fit int) bool { return marks(p)[fit] }))
		}))
	}
	where("An edge in", func(p pair) []bool { return p.Joined })
	if c.Pairs[0].Finding != nil {
		where("A finding in", func(p pair) []bool { return p.Finding })
	}
	s.Table("The shared pairs that are edges, or findings, in some runs and not in others. That is no evidence of change.", t)
}

// changeGraph draws the edges of two fits together.
func (c comparison) changeGraph() figures.BlockGraph {
	kept := figures.Key{Label: "kept", Color: figures.Faint, Width: 3}
	gained := figures.Key{Label: "gained", Color: figures.Category(0), Width: 3}
	lost := figures.Key{Label: "lost", Color: figures.Category(3), Width: 3, Dashed: true}
	l := c.lists[c.Shape]
	g := l.sizedDiscs(c.Blocks)
	g.Title, g.Grey, g.Keys = c.Fits[0].Name+" to "+c.Fits[1].Name, true, []figures.Key{kept, gained, lost}
	for _, p := range c.Pairs {
		key := kept
		switch {
		case !p.Joined[0] && !p.Joined[1]:
			continue
		case !p.Joined[0]:
			key = gained
		case !p.Joined[1]:
			key = lost
		}
		weight := func(fit int) float64 { return linkWeight(p.Phi[fit], p.Joined[fit], marked(p.Diverges, fit)) }
		phi := func(fit int) string { return spellEstimate(p.Phi[fit], marked(p.Diverges, fit)) }
		link := figures.Link{
			Weight: max(weight(0), weight(1)), Color: key.Color, Dashed: key.Dashed,
			Hover: fmt.Sprintf("%s, %s: φ from %s to %s", c.pairName(c.Shape, p.R, p.S), key.Label, phi(0), phi(1)),
		}
		from, to := l.ends(p.R, p.S)
		g.Links = append(g.Links, l.placed(link, from, to))
	}
	return g
}
