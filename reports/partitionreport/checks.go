package partitionreport

import (
	"fmt"
	"strings"

	"blockfit/analysis"
	"blockfit/analysis/partition"
	"blockfit/reports/document"
	"blockfit/reports/prose"
)

// Agreement says how far the independent searches for some blocks agree. The checks are nil for a run that stored none.
func Agreement(c *partition.Checks) string {
	if c == nil || !c.Agreement.Exists() {
		return "How far independent searches agree was not measured; compare this run with one of another seed."
	}
	searches := "Two independent searches"
	if c.Searches > 2 {
		searches = document.Integer(c.Searches) + " independent searches"
	}
	consequence := ", so another seed may put many nodes elsewhere."
	if c.Unfinished {
		searches = "Before they were combined and refined, " + strings.ToLower(searches)
		consequence = ". A comparison with a run of another seed shows how far finished searches agree."
	}
	index := fmt.Sprintf("(adjusted Rand index %.2f, where 1 is identical and 0 is chance)", min(c.Agreement, 0.99))
	switch {
	case c.Agreement == 1:
		return searches + " ended in the same blocks as each other."
	case c.Agreement >= 0.9:
		return fmt.Sprintf("%s ended in nearly the same blocks %s.", searches, index)
	case c.Agreement >= 0.5:
		return fmt.Sprintf("%s agreed only in part %s%s", searches, index, consequence)
	}
	return fmt.Sprintf("%s largely disagreed %s%s", searches, index, consequence)
}

// Doubts says why found blocks are not to be read as groups. It is empty if nothing speaks against that.
func Doubts(c *partition.Checks) string {
	if c == nil {
		return ""
	}
	var doubts []string
	if t := c.Tiers; t.Only {
		doubts = append(doubts, fmt.Sprintf("The blocks are only tiers of degree: they hold %s of the variation in log degree, "+
			"and their degrees alone put all but %s of the edges between the right blocks. "+
			"They show who has many ties, not who is tied to whom.", percent(t.DegreeShare), percent(t.Preference)))
	}
	if t := c.Triangles; t.Excess {
		doubts = append(doubts, fmt.Sprintf("The network has far more triangles than the blocks explain: "+
			"two neighbours of a node are joined about %s of the time, where their blocks and degrees predict %s. "+
			"Ties among friends of friends can give such blocks by themselves, "+
			"so the blocks summarise the network but are not shown to be groups.", percent(t.Closed), percent(t.Expected)))
	}
	return prose.Sentences(doubts...)
}

func percent(share analysis.Float) string { return prose.Percent(float64(share)) }

// CheckMethods describes the checks, for a section on methods.
func CheckMethods(c *partition.Checks) string {
	if c == nil || !c.Triangles.Closed.Exists() {
		return ""
	}
	return "Triangles were estimated from a sample of pairs of neighbours, and compared with a degree-corrected model of the " +
		"blocks (Peixoto, 2022, describes how they mislead a search)."
}
