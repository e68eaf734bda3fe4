package blockreport

import (
	"fmt"
	"strings"

	"blockfit/analysis/blockmodel"
	"blockfit/analysis/table"
	"blockfit/reports/document"
	"blockfit/reports/figures"
	"blockfit/reports/prose"
)

// stability describes how the lasso's choice varies. It draws no line between stable and unstable, which would read as a test.
func (k *knownBlocks) stability(s *document.Section) {
	const shown = 0.1
	isShown := func(p blockPair) bool { return p.lasso.Joined() || *p.lasso.Stability >= shown }
	chosen := figures.Key{Label: "an edge of this fit", Color: chosenColor, Width: 3}
	other := figures.Key{Label: "not an edge of this fit", Color: figures.Muted, Dashed: true}
	g := k.graph("Share of refits in which a pair is an edge", "share", func(p blockPair) figures.Link {
		if !isShown(p) {
			return figures.Link{}
		}
		key := other
		if p.lasso.Joined() {
			key = chosen
		}
		hover := p.name + ": " + document.Number(*p.lasso.Stability)
		return figures.Link{Weight: max(*p.lasso.Stability, 0.01), Color: key.Color, Dashed: key.Dashed, Hover: hover}
	})
	g.Grey, g.Keys = true, []figures.Key{chosen, other}
	source := strings.Replace(k.Bootstrap.DrawnFrom, "ml", "ML", 1)
	s.Textf("ML and the lasso, with its choice of penalty, were fitted again to %s drawn from the %s fit. "+
		"A pair’s stability is the share of those refits in which it is an edge. It describes the lasso’s choice, and is not "+
		"evidence: the draws take the fit as true and the dyads as independent, and an edge that only the constraint makes "+
		"can be perfectly stable.%s",
		document.Count(k.Bootstrap.Count, "network"), source, refitProblems(k.Bootstrap.Refits, "draw"))
	k.look.Figure(s, "stability",
		"The lasso’s edges, and other pairs that are edges in at least "+prose.Percent(shown)+" of refits.", g)
	varying := k.strongest(func(p blockPair) bool { return isShown(p) && (*p.lasso.Stability < 1 || !p.lasso.Joined()) })
	s.Table("Those pairs, less the lasso’s edges that every refit keeps.",
		pairTable(varying, table.ColumnOf("Stability", varying, func(p blockPair) table.Value {
			return table.Number(*p.lasso.Stability)
		})))
}

// refitProblems counts the draws or folds that needed special handling.
func refitProblems(r blockmodel.Refits, noun string) string {
	var problems []string
	for _, problem := range []struct {
		n    int
		text string
	}{
		{r.EmptiedPair, "emptied a block pair"},
		{r.LostNode, "left a node isolated or tied to everyone"},
		{r.LostBlock, "left a block with no edge"},
		{r.Unbounded, "sent an ML estimate to infinity"},
		{r.Failed, "could not be fitted"},
	} {
		if problem.n > 0 {
			problems = append(problems, document.Integer(problem.n)+" "+problem.text)
		}
	}
	if problems == nil {
		return ""
	}
	counted := "all are counted"
	if r.Failed > 0 && noun == "fold" {
		counted = "those that were fitted are counted"
	}
	return fmt.Sprintf(" Of the %s, %s; %s.", document.Count(r.Count, noun), prose.Series(problems, len(problems)), counted)
}
