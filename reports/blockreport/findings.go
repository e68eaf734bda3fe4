package blockreport

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"blockfit/analysis"
	"blockfit/analysis/blockmodel"
	"blockfit/reports"
	"blockfit/reports/document"
	"blockfit/reports/internal/seq"
	"blockfit/reports/prose"
)

// The options that the command for the ties alone sets.
const (
	byOption         analysis.Option = "by"
	whereOption      analysis.Option = "where"
	missingOption    analysis.Option = "missing"
	clusterOption    analysis.Option = "cluster"
	symmetriseOption analysis.Option = "symmetrise"
	familyOption     analysis.Option = "family"
	effectsOption    analysis.Option = "effects"
)

// mostStated is the most findings of one kind that a sentence names.
const mostStated = 12

// A statement is an item of a report's opening.
type statement struct{ lead, text string }

// state lists the statements that have any text.
func state(s *document.Section, statements ...statement) {
	var items [][]document.Span
	for _, item := range statements {
		if item.text != "" {
			items = append(items, []document.Span{document.Strong(item.lead + " "), document.Plain(item.text)})
		}
	}
	s.Items(items...)
}

// opening states what a test supports, and nothing else. It reads nothing from the lasso.
func (k *knownBlocks) opening(s *document.Section) {
	sample := prose.Sentences(k.sample(), k.gaps())
	if !k.Tested() {
		s.Textf("%s", prose.Sentences(sample, untested(k.Result), k.overallRates(), k.returned()))
		return
	}
	s.Textf("%s", prose.Sentences(sample, k.verdict()))
	if k.Bursty {
		k.burstiness(s)
	}
	limit := statement{"What " + k.blockCount() + " can show.", k.fewBlocks()}
	reciprocity, terms := statement{"Reciprocity.", k.reciprocity()}, statement{"Terms.", k.termFindings()}
	state(s, append(k.blockFindings(), reciprocity, terms, limit)...)
}

// sample says which nodes form which blocks.
func (k *knownBlocks) sample() string {
	by := ""
	if len(k.options.By) > 0 {
		by = " by " + k.grouping()
	}
	if !k.twoMode() {
		roles := ""
		if min(len(k.rows), len(k.columns)) < len(k.list) {
			roles = fmt.Sprintf(": %d as senders and %d as receivers", len(k.rows), len(k.columns))
		}
		return fmt.Sprintf("The %s form %s%s%s.", document.Count(k.Nodes, "node"), k.blockCount(), by, roles)
	}
	text := fmt.Sprintf("The nodes are grouped%s: %s, and %s.", by, k.describeMode(0, k.rows), k.describeMode(1, k.columns))
	if k.unnamed > 0 {
		text += k.look.Sprintf(" A block of one node is unnamed without %s, since its label is that node’s own value.",
			reports.IDsOption)
	}
	return text
}

// grouping names the attributes that make the blocks.
func (k *knownBlocks) grouping() string {
	return prose.Series(groupingOf(k.options.By), len(k.options.By))
}

func groupingOf(attributes []string) []string {
	return seq.Map(attributes, func(by string) string {
		if run, found := strings.CutPrefix(by, "run:"); found {
			return "the blocks of run " + run
		}
		return by
	})
}

// describeMode counts the nodes and the blocks of a mode.
func (k *knownBlocks) describeMode(mode int, blocks []int) string {
	nodes := 0
	for _, r := range blocks {
		nodes += k.list[r].Size
	}
	name := prose.ModeNames[mode]
	if k.net != nil {
		name += k.look.ModeName(k.net, mode)
	}
	return fmt.Sprintf("%s of the %s in %s", document.Count(nodes, "node"), name, document.Count(len(blocks), "block"))
}

// blockCount is "3 blocks" or, with two modes, "3 by 4 blocks".
func (l blockList) blockCount() string {
	if l.twoMode() {
		return fmt.Sprintf("%d by %d blocks", len(l.rows), len(l.columns))
	}
	return document.Count(len(l.list), "block")
}

// blockFindings states the findings among the pairs of blocks.
func (k *knownBlocks) blockFindings() []statement {
	switch {
	case !k.Interacts():
		return nil
	case k.oneRatio():
		return []statement{{k.theRatioLead(), k.theRatio()}}
	case k.twoMode():
		return []statement{{"Which blocks go together.", k.attractions()}}
	}
	within, between := statement{"Within each " + k.options.By[0] + ".", k.withinGroups()}, "Between blocks."
	switch {
	case k.crossed():
		between = "From one " + k.options.By[0] + " to another."
	case k.directed():
		between = "Who sends to whom."
	}
	return []statement{
		{"Within blocks.", k.cohesion()}, within, {between, k.attractions()},
		{"Stronger one way.", k.oneSided()}, {"Both ways.", k.bothWays()},
	}
}

// untested says why a result has no findings.
func untested(r *blockmodel.Result) string {
	if r.Errors == blockmodel.NoErrors {
		return "The blocks were found in these same edges, where any test would confirm them. " +
			"So there are estimates and rates, but no errors, tests or findings."
	}
	return "This run is from an earlier release, and is shown with its stored numbers. Its standard errors took the dyads as " +
		"independent, and are often too small, so no findings are stated. Fitting the model again tests each pair."
}

func (k *knownBlocks) overallRates() string {
	if len(k.list) > 1 && (!k.Interacts() || k.Ordered() && len(k.pairs) <= 4) {
		return fmt.Sprintf("As observed, %s is %s.", k.rateName(), k.everyRate(k.pairs))
	}
	if len(k.list) == 1 || !slices.ContainsFunc(k.pairs, blockPair.loop) {
		return fmt.Sprintf("As observed, %s is %s over all.", k.rateName(), k.spellRate(tallyOf(k.pairs...)))
	}
	within, between := tallyOf(seq.Filter(k.pairs, blockPair.loop)...), tallyOf(seq.Filter(k.pairs, blockPair.link)...)
	return fmt.Sprintf("As observed, %s is %s within blocks and %s between them.",
		k.rateName(), k.spellRate(within), k.spellRate(between))
}

// verdict counts the findings, and says how to read them.
func (k *knownBlocks) verdict() string {
	if !k.Interacts() {
		return k.overallRates()
	}
	if k.oneRatio() {
		return ""
	}
	more := "more " + k.amount() + " than is usual between blocks, allowing for " + k.adjustedFor()
	kind := map[blockmodel.Shape]string{
		blockmodel.Undirected: "pairs of blocks, each block with itself included",
		blockmodel.Directed:   "ordered pairs of blocks, each block with itself included",
		blockmodel.TwoMode:    "pairs of blocks, one of each mode",
	}[k.Shape]
	pairs := fmt.Sprintf("Of the %s %s,", document.Integer(len(k.pairs)), kind)
	if len(k.Findings) == 0 {
		return fmt.Sprintf("%s none is a finding: no test shows %s. That is no evidence that the blocks do not matter. %s",
			pairs, more, k.overallRates())
	}
	return fmt.Sprintf("%s %s %s: a test shows %s. The other pairs are undecided. "+
		"Findings come strongest first, each with %s there, against that from %s to %s.",
		pairs, document.Integer(len(k.Findings)), prose.Agreeing(len(k.Findings), "is a finding", "are findings"), more,
		k.rateName(), k.sameNodes(), k.elsewhereName())
}

// amount names what a finding has more of.
func (k *knownBlocks) amount() string {
	switch {
	case k.counts():
		return "weight"
	case k.directed():
		return "arcs"
	}
	return "ties"
}

// adjustedFor names what the model allows for besides the block interactions.
func (k *knownBlocks) adjustedFor() string {
	activity := "the activity of each " + string(k.Effects)
	if k.directed() {
		activity = "how much each " + string(k.Effects) + " sends and receives"
	}
	if len(k.ML.Terms) > 0 {
		return "the terms and for " + activity
	}
	return activity
}

// burstiness says why the weights show little, and gives the command that fits the ties alone.
func (k *knownBlocks) burstiness(s *document.Section) {
	s.Textf("The weights are too bursty to show much: a few heavy edges carry most of them. " +
		"Blocks that are not findings here may well be cohesive, and a fit to the ties alone may show that.")
	if k.look.Command == nil {
		return
	}
	settings := []analysis.Setting{
		byOption.Set(strings.Join(k.options.By, ",")), whereOption.Set(k.look.Condition(k.options.Where)),
		missingOption.Set(string(k.options.Missing)), clusterOption.Set(k.options.Cluster),
		familyOption.Set(string(blockmodel.Bernoulli)), effectsOption.Set(string(blockmodel.NodeEffects)),
	}
	settings = seq.Filter(settings, func(s analysis.Setting) bool { return s.Value != "" })
	if !k.Ordered() && k.net.Directed() {
		settings = append(settings, analysis.Setting{Option: symmetriseOption})
	}
	s.Code(k.look.Command("fit blocks", settings))
}

// listed joins the first of some findings, which may have commas of their own.
func listed(findings []string) string {
	if len(findings) > mostStated {
		findings = append(findings[:mostStated:mostStated], "and "+document.Integer(len(findings)-mostStated)+" more")
	}
	return strings.Join(findings, "; ")
}

func (k *knownBlocks) cohesion() string {
	found := k.findings(blockPair.loop)
	blocks := listed(seq.Map(found, k.describeLoop))
	switch len(found) {
	case 0:
		return ""
	case len(k.list):
		return "Every block is cohesive: " + blocks + "."
	}
	return fmt.Sprintf("%d of the %d blocks %s shown to be cohesive: %s.",
		len(found), k.Blocks, prose.Agreeing(len(found), "is", "are"), blocks)
}

// describeLoop leaves what three blocks confound to [knownBlocks.fewBlocks], which says it once for all.
func (k *knownBlocks) describeLoop(p blockPair) string {
	text := k.label(p.r) + " (" + k.rates(p) + ")"
	if _, err := strconv.Atoi(k.label(p.r)); err == nil { // a bare number would read as a count
		text = "block " + text
	}
	if !k.sameSides() {
		text += k.confounders(p)
	}
	return text
}

// withinGroups covers the blocks that differ only in the later attributes, such as the boys and the girls of one class.
func (k *knownBlocks) withinGroups() string {
	inside := func(p blockPair) bool { return p.link() && !k.across(p) }
	found, all := k.findings(inside), len(seq.Filter(k.pairs, inside))
	if len(found) == 0 {
		return ""
	}
	share := document.Integer(len(found)) + " of " + document.Count(all, "pair")
	if len(found) == all {
		share = "every such pair"
	}
	claim := "Blocks that share their %s and differ in %s mix, in %s: %s."
	if k.directed() {
		claim = "Among blocks that share their %s and differ in %s, one favours the other in %s: %s."
	}
	return prose.Sentences(k.cohesiveGroups(), fmt.Sprintf(claim,
		k.options.By[0], strings.Join(k.options.By[1:], " or "), share, listed(seq.Map(found, k.describeLink))))
}

// cohesiveGroups says so if all groups, or all but one, are held together: their blocks all attract one another or, where a group
// is one block, that is cohesive.
func (k *knownBlocks) cohesiveGroups() string {
	blocks := map[string]int{}
	for _, block := range k.list {
		blocks[block.Group]++
	}
	var undecided []string
	for _, p := range k.pairs {
		group := k.group(p.r)
		holdsTogether := !k.across(p) && (p.link() || blocks[group] == 1)
		if holdsTogether && !p.finding() && !slices.Contains(undecided, group) {
			undecided = append(undecided, group)
		}
	}
	switch {
	case len(undecided) == 0:
		return "Every " + k.options.By[0] + " is cohesive."
	case len(undecided) == 1 && len(k.groups) > 3:
		return "Every " + k.options.By[0] + " but " + undecided[0] + " is shown to be cohesive."
	}
	return ""
}

func (k *knownBlocks) attractions() string {
	found := k.findings(k.across)
	if len(found) == 0 {
		return ""
	}
	claim := map[blockmodel.Shape]string{
		blockmodel.Undirected: "the blocks attract each other",
		blockmodel.Directed:   "one block sends more to another than is usual",
		blockmodel.TwoMode:    "a block of the first mode goes with one of the second",
	}[k.Shape]
	return fmt.Sprintf("In %s, %s: %s.", document.Count(len(found), "pair"), claim, listed(k.describeLinks(found)))
}

func (k *knownBlocks) preposition() string {
	if k.directed() {
		return "to"
	}
	return "with"
}

// describeLink names two blocks with their rates, and with what few blocks cannot tell from their attraction.
func (k *knownBlocks) describeLink(p blockPair) string {
	return fmt.Sprintf("%s (%s)%s", p.name, k.rates(p), k.confounders(p))
}

// describeLinks describes each pair. Two groups of which every pair of blocks is among them are named once.
func (k *knownBlocks) describeLinks(found []blockPair) (links []string) {
	groupsOf := func(p blockPair) [2]string {
		a, b := k.group(p.r), k.group(p.s)
		if k.directed() {
			return [2]string{a, b}
		}
		return [2]string{min(a, b), max(a, b)}
	}
	between, undecided := map[[2]string][]blockPair{}, map[[2]string]bool{}
	for _, p := range k.pairs {
		groups := groupsOf(p)
		between[groups] = append(between[groups], p)
		undecided[groups] = undecided[groups] || !p.finding()
	}
	named := map[[2]string]bool{}
	for _, p := range found {
		groups := groupsOf(p)
		switch all := between[groups]; {
		case !k.crossed() || k.Blocks <= 4 || len(all) == 1 || undecided[groups]:
			links = append(links, k.describeLink(p))
		case !named[groups]:
			named[groups] = true
			later := prose.Series(k.options.By[1:], prose.MostNamed)
			links = append(links, fmt.Sprintf("%s whatever the %s (%d pairs, %s)",
				k.Shape.PairName(groups[0], groups[1]), later, len(all), k.rates(all...)))
		}
	}
	return links
}
