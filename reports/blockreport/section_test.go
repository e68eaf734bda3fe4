package blockreport

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"

	"blockfit/analysis"
	"blockfit/analysis/blockmodel"
	"blockfit/analysis/network"
	"blockfit/analysis/table"
	"blockfit/reports"
	"blockfit/reports/document"
	"blockfit/reports/internal/reporttest"
	"blockfit/reports/internal/seq"
	"blockfit/reports/prose"
)

// A tieChance is the chance of a tie between nodes with two labels.
type tieChance func(a, b string) float64

// plantedBlocks fits a network whose nodes have the attributes class and sex. Each label, such as A or
// A/F, has size nodes, and two nodes are tied with a chance that depends on their labels.
func plantedBlocks(t *testing.T, labels []string, size int, chance tieChance, o blockmodel.Options) blockmodel.Fitted {
	t.Helper()
	nodes := size * len(labels)
	net := reporttest.Simulate(t, nodes, func(i, j int) float64 { return chance(labels[j/size], labels[i/size]) })
	for part, name := range []string{"class", "sex"}[:1+strings.Count(labels[0], "/")] {
		net = net.WithAttributes(network.NewAttribute(name, nodes, func(i int) table.Value {
			return table.Text(strings.Split(labels[i/size], "/")[part])
		}))
		o.By = append(o.By, name)
	}
	o, err := o.Resolve(net)
	reporttest.Check(t, err)
	result, err := blockmodel.Fit(t.Context(), net, o)
	reporttest.Check(t, err)
	return blockmodel.Fitted{Network: net, Options: o, Result: result}
}

// chances gives 0.3 to the listed pairs, such as "AB", and 0.05 to the others.
func chances(pairs ...string) func(a, b string) float64 {
	return func(a, b string) float64 {
		if slices.Contains(pairs, a+b) {
			return 0.3
		}
		return 0.05
	}
}

// cohesive is chances in which each of the blocks, named by a letter, is cohesive as well.
func cohesive(blocks string, links ...string) tieChance {
	for _, block := range blocks {
		links = append(links, string(block)+string(block))
	}
	return chances(links...)
}

func letters(blocks string) []string { return strings.Split(blocks, "") }

func section(t *testing.T, f blockmodel.Fitted) *reporttest.Page {
	return reporttest.Write(t, func(s *document.Section) { Section(s, f.Network, f.Options, f.Result, reports.Look{}) })
}

func summary(t *testing.T, f blockmodel.Fitted) *reporttest.Page {
	return reporttest.Read(t, Summary(f.Options, f.Result, reports.Look{}))
}

// opening returns what a report says before its first subsection.
func opening(t *testing.T, f blockmodel.Fitted) *reporttest.Page {
	return reporttest.Write(t, newKnownBlocks(f.Network, f.Options, f.Result, reports.Look{}).opening)
}

// tied spells the share of tied dyads among those whose blocks satisfy keep, in either order. It goes through the network.
func tied(f blockmodel.Fitted, keep func(a, b string) bool) string {
	label := func(node int) string { return f.Result.BlockList[f.Result.Membership[node]].Label }
	kept := func(i, j int) bool { return keep(label(i), label(j)) || keep(label(j), label(i)) }
	var ties, dyads int
	for edge := range f.Network.Edges() {
		ties += analysis.OneIf(kept(int(edge.Source), int(edge.Target)))
	}
	for i := range f.Network.NodeCount() {
		for j := range i {
			dyads += analysis.OneIf(kept(i, j))
		}
	}
	if percent := 100 * float64(ties) / float64(dyads); percent < 10 {
		return fmt.Sprintf("%.1f%%", percent)
	}
	return fmt.Sprintf("%.0f%%", 100*float64(ties)/float64(dyads))
}

func pair(r, s string) func(a, b string) bool {
	return func(a, b string) bool { return a == r && b == s }
}

// leaving keeps the dyads from some blocks or groups, named by their first letters, to any other.
func leaving(blocks string) func(a, b string) bool {
	return func(a, b string) bool { return strings.Contains(blocks, a[:1]) && !strings.Contains(blocks, b[:1]) }
}

func TestEdgesThatTheConstraintMakesAreNeverStated(t *testing.T) {
	f := plantedBlocks(t, strings.Fields("A B Plain1 Plain2 Plain3 Plain4"), 100, cohesive("AB"), blockmodel.Options{})
	if !slices.Contains(f.Result.Lasso.Reduced, blockmodel.Pair{"Plain1", "Plain2"}) {
		t.Fatalf("the constraint joined no plain blocks: %v", f.Result.Lasso.Reduced)
	}
	opening(t, f).Says("2 are findings", "2 of the 6 blocks are shown to be cohesive")
	opening(t, f).Omits("Plain", "attract", "lasso")
	page := section(t, f)
	page.Says("Not findings: the lasso’s other edges")
	graphs := page.Figure("reduced-graphs")
	for _, path := range regexp.MustCompile(`<path[^>]*><title>[^<]*φ[^<]*`).FindAllString(graphs, -1) {
		if strings.Contains(path, "dasharray") != strings.Contains(path, "Plain") {
			t.Errorf("exactly the edges of plain blocks should be dashed: %s", path)
		}
	}
	if solid := strings.Count(graphs, "(a finding)"); solid != 4 {
		t.Errorf("got %d findings in the two graphs, want 4", solid)
	}
}

func TestFindingsComeStrongestFirstWithTheirRates(t *testing.T) {
	f := plantedBlocks(t, letters("ABCDEFG"), 40, func(a, b string) float64 {
		return cmp.Or(map[string]float64{"AA": 0.2, "BB": 0.5, "CD": 0.2, "EF": 0.5}[a+b], 0.04)
	}, blockmodel.Options{})
	rates := func(r, s string) string { return "(" + tied(f, pair(r, s)) + " against " + tied(f, leaving(r+s)) + ")" }
	opening(t, f).Says("cohesive: B "+rates("B", "B")+"; A "+rates("A", "A")+".",
		"In 2 pairs, the blocks attract each other: E – F "+rates("E", "F")+"; C – D "+rates("C", "D")+".")
	summary(t, f).Table("excess").HasTexts("pair", strongestByExcess(f)...)
	reporttest.Contains(t, Headline(f.Result), "7 blocks, 4 findings")
}

func strongestByExcess(f blockmodel.Fitted) []string {
	found := seq.Filter(f.Result.ML.Phi, func(p blockmodel.Phi) bool { return p.Finding })
	slices.SortFunc(found, func(a, b blockmodel.Phi) int { return cmp.Compare(*b.Excess, *a.Excess) })
	return seq.Map(found, func(p blockmodel.Phi) string { return f.Result.Shape.PairName(p.R, p.S) })
}

func TestFindingsOfCrossedAttributes(t *testing.T) {
	labels := strings.Fields("A/F A/M B/F B/M C/F C/M D/F D/M E/F E/M")
	f := plantedBlocks(t, labels, 30, func(a, b string) float64 {
		if a[0] == b[0] || a[0] == 'A' && b[0] == 'B' || a == "C/F" && b == "D/F" {
			return 0.4
		}
		return 0.05
	}, blockmodel.Options{})
	between := tied(f, func(a, b string) bool { return a[0] == 'A' && b[0] == 'B' })
	opening(t, f).Says("Every class is cohesive. Blocks that share their class and differ in sex mix, in every such pair",
		"E/F – E/M ("+tied(f, pair("E/F", "E/M"))+" against "+tied(f, leaving("E"))+")",
		"A – B whatever the sex (4 pairs, "+between+" against "+tied(f, leaving("AB"))+")", "C/F – D/F")
}

func TestTwoBlocksHaveOneRatio(t *testing.T) {
	plain := blockmodel.Options{Effects: blockmodel.BlockEffects}
	for want, chance := range map[string][3]float64{"keep apart": {0.27, 0.045, 0.019}, "mix": {0.1, 0.05, 0.3}} {
		f := plantedBlocks(t, letters("AB"), 60, func(a, b string) float64 {
			return map[string]float64{"AA": chance[0], "BB": chance[1], "AB": chance[2]}[a+b]
		}, plain)
		logOdds := func(r, s int) float64 {
			rate := f.Result.ML.Phi[network.PairIndex(r, s)].Rate()
			return math.Log(rate / (1 - rate))
		}
		ratio := factor(math.Abs((logOdds(0, 0)+logOdds(1, 1))/2 - logOdds(0, 1)))
		for _, page := range []*reporttest.Page{opening(t, f), summary(t, f)} {
			page.Says("A and B "+want, "are "+ratio+" times as high (95% interval", tied(f, pair("B", "B"))+" within B",
				"only one ratio")
			page.Omits("cohesive")
		}
		reporttest.Contains(t, Headline(f.Result), "which "+want)
	}
	opening(t, plantedBlocks(t, letters("AB"), 40, chances(), plain)).Says("No test shows whether they keep apart or mix")
}

func TestThreeAndFourBlocksNameWhatIsConfounded(t *testing.T) {
	f := plantedBlocks(t, letters("ABC"), 60, chances("AB"), blockmodel.Options{})
	opening(t, f).Says("the same thing as an attraction between the other two", tied(f, pair("A", "B"))+" for A – B")
	opening(t, f).Omits("attract each other")

	f = plantedBlocks(t, letters("ABCD"), 60, chances("AB", "CC", "DD"), blockmodel.Options{})
	opening(t, f).Says("A – B ("+tied(f, pair("A", "B")), "from an attraction of C – D ("+tied(f, pair("C", "D"))+")")
}

func TestAFindingThatTheLassoDroppedStands(t *testing.T) {
	f := plantedBlocks(t, letters("ABCDEF"), 40, cohesive("ABCDEF", "AB"), blockmodel.Options{})
	before := opening(t, f).Text()
	section(t, f).Omits("dropped")
	f.Result.Lasso.Phi[network.PairIndex(0, 1)].Estimate = 0
	opening(t, f).Says(before, "A – B")
	page := section(t, f)
	page.Says("A cross in (a) marks", "dropped findings, which stand all the same: A – B.")
	reporttest.Contains(t, page.Figure("reduced-graphs"), ">a finding that the lasso dropped", "A – B: φ = 0 (a finding)")
}

func TestRatesThatContradictAFindingSaySo(t *testing.T) {
	f := plantedBlocks(t, letters("ABC"), 40, cohesive("A"), blockmodel.Options{})
	f.Result.ML.Phi[0].Edges = 10
	opening(t, f).Says("A (1.3% against " + tied(f, leaving("A")) + ", so the rates alone do not show it)")
}

func TestUntestedRunsStateNothing(t *testing.T) {
	found := plantedBlocks(t, letters("ABC"), 40, cohesive("ABC"), blockmodel.Options{FoundInSameEdges: true})
	old := plantedBlocks(t, letters("ABC"), 40, cohesive("ABC"), blockmodel.Options{})
	old.Result.Errors, old.Result.Findings = "", nil
	for c, phi := range old.Result.ML.Phi {
		phi.Uncertainty, phi.Excess, phi.PAdjusted, phi.Finding = blockmodel.Uncertainty{SE: 0.5}, nil, nil, false
		old.Result.ML.Phi[c], old.Result.Lasso.Phi[c].Finding = phi, false
	}
	for want, f := range map[string]blockmodel.Fitted{"found in these same edges": found, "the dyads as independent": old} {
		for _, page := range []*reporttest.Page{section(t, f), summary(t, f)} {
			page.Says(want)
			page.Omits("cohesive", "Holm", "strongest", "interval")
		}
		opening(t, f).Says(tied(f, func(a, b string) bool { return a == b }) + " within blocks")
		reporttest.Contains(t, Headline(f.Result), "not tested")
	}
	section(t, old).Table("SE").HasNumbers("SE", 0.5, 0.5, 0.5)
}

func TestBurstyWeightsLeadToTheTiesAlone(t *testing.T) {
	f := plantedBlocks(t, letters("ABCDE"), 20, chances(), blockmodel.Options{Family: blockmodel.Poisson})
	f.Result.Bursty, f.Options.Where = true, "age > 9"
	look := reports.Look{Command: func(name string, settings []analysis.Setting) string { return fmt.Sprint(name, settings) }}
	page := reporttest.Write(t, newKnownBlocks(f.Network, f.Options, f.Result, look).opening)
	page.Says("too bursty", "fit blocks[by=class where=age > 9 family=bernoulli effects=node]")
	summary(t, f).Says("too bursty")
}

func TestNoNumberDependsOnWhereADivergingPathStopped(t *testing.T) {
	criteria := blockmodel.Options{Criteria: []blockmodel.Criterion{blockmodel.BIC, blockmodel.AIC}}
	f := plantedBlocks(t, letters("AB"), 16, func(a, b string) float64 { return 0.4 * float64(analysis.OneIf(a != b)) }, criteria)
	if !f.Result.Lasso.Diverges {
		t.Fatal("the lasso should diverge where no block has an edge within it")
	}
	render := func() string {
		doc := Summary(f.Options, f.Result, reports.Look{})
		Section(doc, f.Network, f.Options, f.Result, reports.Look{})
		return string(doc.HTML())
	}
	before, lasso := render(), &f.Result.Lasso
	lasso.Lambda, lasso.Step, lasso.BIC, lasso.LogLik, lasso.Intercept = 1, 1, 1, 1, 1
	for c := range lasso.Phi {
		lasso.Phi[c].Estimate *= 2
	}
	for i := range lasso.Effects {
		lasso.Effects[i].Estimate++
	}
	for step := range f.Result.Path {
		f.Result.Path[step].Lambda, f.Result.Path[step].LogLik = 1, 1
	}
	if render() != before {
		t.Error("the report changed with the end of the path")
	}
	reporttest.Contains(t, before, "+∞", "the size of any ratio rests on how the fit adjusted it")
}

func TestMethodsSayWhatIsTakenAsIndependent(t *testing.T) {
	f := plantedBlocks(t, letters("ABC"), 20, cohesive("ABC"), blockmodel.Options{})
	section(t, f).Says("as independent if they share no node", "Holm, 1979")
	f.Options.Cluster, f.Result.Clusters = "team", 12
	section(t, f).Says("the same team as a node of the other (12 clusters)", "deletes one cluster at a time")
	f.Result.Errors = blockmodel.IndependentErrors
	section(t, f).Says("all dyads are independent, even those that share a node")
}

func TestPlainModelShowsRatesAndAndersonsGraph(t *testing.T) {
	f := plantedBlocks(t, letters("ABC"), 40, chances("AA", "BC"), blockmodel.Options{Effects: blockmodel.BlockEffects})
	page := reporttest.Write(t, func(s *document.Section) {
		Section(s, f.Network, f.Options, f.Result, reports.Look{Threshold: new(0.2)})
	})
	page.Says("At 0.2, that gives 2 edges by ML and 2 by the lasso", "Holland et al. (1983)")
	reporttest.Contains(t, page.Figure("rates"), "within A")
}

func TestAPValueIsNeverRoundedDownToALevel(t *testing.T) {
	for p, want := range map[float64]string{0.0009: "< 0.001", 0.05: "0.050", 0.0501: "0.051", 1: "1.000"} {
		if got := prose.P(p); got != want {
			t.Errorf("prose.P(%v) = %s, want %s", p, got, want)
		}
	}
}
