package blockreport

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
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
)

// A planted is a network whose node i has the class classes[i], and the kind x, y or z in turn.
type planted struct {
	net     *network.Network
	classes []string
}

// members repeats each letter size times.
func members(blocks string, size int) (classes []string) {
	for _, class := range letters(blocks) {
		classes = append(classes, slices.Repeat([]string{class}, size)...)
	}
	return classes
}

func kindOf(node int) string { return []string{"x", "y", "z"}[node%3] }

// plant draws each arc from i to j on its own.
func plant(t *testing.T, classes []string, directed bool, chance func(i, j int) float64) planted {
	t.Helper()
	random, nodes := rand.New(rand.NewPCG(3, 4)), len(classes)
	var arcs network.EdgeList
	for i := range nodes {
		for j := range nodes {
			if i != j && random.Float64() < chance(i, j) {
				arcs.Add(int32(i), int32(j))
			}
		}
	}
	net, err := network.FromEdges(network.NumberedIDs(nodes), arcs, directed)
	reporttest.Check(t, err)
	return planted{net.WithAttributes(
		network.NewAttribute("class", nodes, func(i int) table.Value { return table.Text(classes[i]) }),
		network.NewAttribute("kind", nodes, func(i int) table.Value { return table.Text(kindOf(i)) })), classes}
}

// chanceIn is that of a listed pair, such as "AB", and 0.05 for the others.
func chanceIn(chances map[string]float64, pair string) float64 {
	if chance, listed := chances[pair]; listed {
		return chance
	}
	return 0.05
}

func plantArcs(t *testing.T, blocks string, size int, chances map[string]float64) planted {
	classes := members(blocks, size)
	return plant(t, classes, true, func(i, j int) float64 { return chanceIn(chances, classes[i]+classes[j]) })
}

func plantModes(t *testing.T, first, second []string, chances map[string]float64) planted {
	classes := slices.Concat(first, second)
	p := plant(t, classes, false, func(i, j int) float64 {
		return chanceIn(chances, classes[i]+classes[j]) * float64(analysis.OneIf(i < len(first) && j >= len(first)))
	})
	net, err := p.net.WithModes(seq.Map(seq.Indices(len(classes)), func(i int) bool { return i >= len(first) }))
	reporttest.Check(t, err)
	return planted{net, classes}
}

// fit has block effects by default, so that every node is fitted.
func (p planted) fit(t *testing.T, o blockmodel.Options) blockmodel.Fitted {
	t.Helper()
	o.By, o.Effects = []string{"class"}, cmp.Or(o.Effects, blockmodel.BlockEffects)
	o, err := o.Resolve(p.net)
	reporttest.Check(t, err)
	result, err := blockmodel.Fit(t.Context(), p.net, o)
	reporttest.Check(t, err)
	return blockmodel.Fitted{Network: p.net, Options: o, Result: result}
}

// share is that of the observed dyads from a class to some others that are tied. It goes through the network.
func (p planted) share(from, to string) float64 {
	var ties, count float64
	dyads := p.net.Dyads()
	for i := range int32(len(p.classes)) {
		for j := range int32(len(p.classes)) {
			if p.classes[i] == from && strings.Contains(to, p.classes[j]) && dyads.Contains(i, j) && dyads.ModeOf(i) == 0 {
				ties += p.net.Weight(i, j)
				count++
			}
		}
	}
	return ties / count
}

func (p planted) rate(from, to string) string {
	percent := 100 * p.share(from, to)
	switch {
	case percent == 0:
		return "0%"
	case percent < 10:
		return fmt.Sprintf("%.1f%%", percent)
	}
	return fmt.Sprintf("%.0f%%", percent)
}

// crossProduct is the odds ratio of two rows by two columns.
func (p planted) crossProduct(a, b, x, y string) string {
	logOdds := func(from, to string) float64 { return math.Log(p.share(from, to) / (1 - p.share(from, to))) }
	return factor(logOdds(a, x) - logOdds(a, y) - logOdds(b, x) + logOdds(b, y))
}

func TestWhoSendsToWhom(t *testing.T) {
	p := plantArcs(t, "ABCDEF", 40, map[string]float64{"AB": 0.4, "CD": 0.25, "DC": 0.15, "EE": 0.3})
	f := p.fit(t, blockmodel.Options{})
	returned := 0
	for arc := range p.net.Edges() {
		returned += int(p.net.Weight(arc.Target, arc.Source))
	}
	page := opening(t, f)
	page.Says("cohesive: E ("+p.rate("E", "E")+" against "+p.rate("E", "ABCDF")+").",
		"than is usual: A → B ("+p.rate("A", "B")+" against "+p.rate("A", "CDEF")+"); C → D (",
		"receives: A → B ("+p.rate("A", "B")+", and "+p.rate("B", "A")+" back)",
		"each direction is a finding: C → D ("+p.rate("C", "D")+", and "+p.rate("D", "C")+" back).",
		fmt.Sprintf("Of the arcs, %.0f%% are returned", 100*float64(returned)/float64(p.net.EdgeCount())))
	page.Omits("B → A", "A and B", "each other")
	reporttest.Contains(t, Headline(f.Result), "6 blocks (directed), 4 findings")
	reporttest.Contains(t, section(t, f).Figure("reduced-graphs"), "A → B: φ", "(a one-sided finding)")

	for c := range f.Result.ML.Phi {
		f.Result.ML.Phi[c].OneSided = false
	}
	opening(t, f).Says("no evidence that they are equal")
	opening(t, f).Omits("A and B")
}

func TestArcsOneWayAreNeverMutual(t *testing.T) {
	for _, within := range []float64{0, 0.002, 0.05, 0.15} {
		for _, effects := range []blockmodel.Effects{blockmodel.BlockEffects, blockmodel.NodeEffects} {
			p := plantArcs(t, "AB", 40, map[string]float64{"AA": within, "BB": within, "AB": 0.3, "BA": 0})
			f := p.fit(t, blockmodel.Options{Effects: effects})
			for _, page := range []*reporttest.Page{section(t, f), summary(t, f)} {
				page.Says("% for A → B")
				page.Omits("each other", "A and B mix", "A and B keep apart", "B → A (", "NaN")
			}
			if headline := Headline(f.Result); strings.Contains(headline, "which") {
				t.Errorf("within %v: %s", within, headline)
			}
		}
	}
}

func TestTwoByTwoBlocksHaveOneRatio(t *testing.T) {
	p := plantArcs(t, "AB", 50, map[string]float64{"AA": 0.3, "BB": 0.2, "AB": 0.1})
	opening(t, p.fit(t, blockmodel.Options{})).Says("A and B keep apart",
		"are "+p.crossProduct("A", "B", "A", "B")+" times as high",
		p.rate("A", "B")+" for A → B, "+p.rate("B", "A")+" for B → A", "Nor can it show a one-sided link")

	p = plantArcs(t, "AB", 50, map[string]float64{"AA": 0.2, "BB": 0.2, "AB": 0.3, "BA": 0.01})
	opening(t, p.fit(t, blockmodel.Options{})).Says("A and B differ in where their arcs go")

	p = plantModes(t, members("AB", 50), members("XY", 40), map[string]float64{"AY": 0.3, "BX": 0.2})
	opening(t, p.fit(t, blockmodel.Options{})).Says("A – Y", "B – X", "rather than the reverse",
		"are "+p.crossProduct("A", "B", "Y", "X")+" times as high", p.rate("A", "X")+" for A – X")
}

func TestFewOrderedBlocksNameWhatIsConfounded(t *testing.T) {
	p := plantArcs(t, "ABC", 50, map[string]float64{"AB": 0.4})
	opening(t, p.fit(t, blockmodel.Options{})).Says("which the data cannot tell from an attraction of",
		"A → B ("+p.rate("A", "B"), "B → C ("+p.rate("B", "C"), "C → A ("+p.rate("C", "A"))

	p = plantArcs(t, "ABCD", 50, map[string]float64{"AB": 0.4, "BA": 0.3})
	text := opening(t, p.fit(t, blockmodel.Options{})).Text()
	if want := "both ways of C → D (" + p.rate("C", "D") + ", and " + p.rate("D", "C"); strings.Count(text, want) != 1 {
		t.Errorf("%q should be once in\n%s", want, text)
	}

	p = plantModes(t, members("AB", 50), members("WXYZ", 30), map[string]float64{"AX": 0.4})
	opening(t, p.fit(t, blockmodel.Options{})).Says("only two blocks in the first mode",
		"A – X ("+p.rate("A", "X")+" against "+p.rate("A", "WYZ")+"), more than B – X ("+p.rate("B", "X")+")")
}

func TestAOneSidedLinkAmongThreeBlocksNamesItsWholeCycle(t *testing.T) {
	p := plantArcs(t, "ABC", 50, map[string]float64{"AB": 0.4, "BA": 0})
	opening(t, p.fit(t, blockmodel.Options{})).Says("A → B ("+p.rate("A", "B")+", and 0% back)", "the test cannot tell from it")
}

func TestCohesionBesideABlockThatOnlySends(t *testing.T) {
	p := plantArcs(t, "ABC", 50, map[string]float64{"BB": 0.4, "AC": 0, "BC": 0, "CC": 0})
	opening(t, p.fit(t, blockmodel.Options{})).Says("sending to itself rather than to A")
}

func TestMutualIsAnOddsRatioWithItsInterval(t *testing.T) {
	f := plantArcs(t, "ABC", 20, nil).fit(t, blockmodel.Options{Terms: []string{"mutual"}})
	mutual := &f.Result.ML.Terms[0]
	mutual.Estimate, mutual.Low, mutual.High, mutual.Finding = math.Log(3), math.Log(1.5), math.Log(6), true
	section(t, f).Says("3.00 times as high (95% interval 1.50 to 6.00) where the opposite arc is present", "ρ Yⱼᵢ")
	opening(t, f).Omits("Terms.")
	mutual.Low, mutual.Finding = math.Log(0.5), false
	opening(t, f).Says("no test shows that an arc depends on its opposite", "is 3.00 (95% interval 0.50 to 6.00)")
}

func TestDirectedTermsNameTheirRoleAndReference(t *testing.T) {
	p := plant(t, members("ABC", 45), true, func(i, j int) float64 {
		return 0.1 + 0.3*float64(analysis.OneIf(kindOf(i) == "y" && kindOf(j) == "z"))
	})
	for term, want := range map[string]string{
		"nodeofactor(kind)":        "for a sender whose kind is y as for a sender whose kind is x",
		"nodeifactor(kind, ref=y)": "for a receiver whose kind is z as for a receiver whose kind is y",
		"nodemix(kind, ref=z.y)": "for a sender whose kind is y with a receiver whose kind is z " +
			"as for a sender whose kind is z with a receiver whose kind is y",
	} {
		opening(t, p.fit(t, blockmodel.Options{Terms: []string{term}})).Says(want)
	}
	partlyAbsorbed := []string{"nodemix(kind, ref=z.x)", "nodeofactor(kind)"}
	f := p.fit(t, blockmodel.Options{Effects: blockmodel.NodeEffects, Terms: partlyAbsorbed})
	section(t, f).Says("taking senders whose kind is z and receivers whose kind is x as the reference",
		"The effects absorb “Sender’s kind”", "The covariates x were “Mixing by kind”.")
}

func TestWhoWasLeftOutInWhichRole(t *testing.T) {
	p := plant(t, members("ABC", 20), true, func(i, j int) float64 { return 0.3 * float64(analysis.OneIf(i > 2 && j != 30)) })
	var unknown network.EdgeList
	for i := range int32(4) {
		unknown.Add(10+i, 0)
	}
	net := p.net.FilterEdges(func(arc network.Edge) bool { return arc.Target != 0 || arc.Source < 10 || arc.Source > 13 })
	net, err := net.WithUnobserved(unknown)
	reporttest.Check(t, err)
	p.net, err = net.WithNonRespondents(seq.Map(seq.Indices(60), func(i int) bool { return i < 2 }))
	reporttest.Check(t, err)
	f := p.fit(t, blockmodel.Options{Effects: blockmodel.NodeEffects})
	page := section(t, f)
	page.Says("leaves out 3 nodes as senders and 1 node as a receiver", "arcs of 2 of those senders were not observed",
		"122 ordered pairs were not observed", "none altogether and 4 in one role only")
	page.Table("Left out as").HasTexts("Left out as", "sender", "sender", "receiver")
	roles := slices.Concat(slices.Repeat([]string{"sender"}, 57), slices.Repeat([]string{"receiver"}, 59))
	reporttest.Export(t, Tables(), "effects", f.Network, f.Result).HasTexts("role", roles...)
}

func TestALabelOfBothModesIsTwoBlocks(t *testing.T) {
	p := plantModes(t, members("ABC", 40), members("ABCD", 30), map[string]float64{"AA": 0.4})
	f := p.fit(t, blockmodel.Options{})
	page := section(t, f)
	page.Says("120 nodes of the first mode in 3 blocks, and 120 nodes of the second mode in 4 blocks",
		"A (mode 1) – A (mode 2) ("+p.rate("A", "A")+" against "+p.rate("A", "BCD")+")")
	page.Omits("cohesive", "within A", "loop")
	edges := reducedTable(f.Result, &f.Result.Lasso.Estimates)
	graph := blockGraph(f.Result, edges)
	if graph.Nodes.Rows != 7 || edges.Columns[0].Cell(0) != graph.Nodes.Columns[0].Cell(0) ||
		edges.Columns[1].Cell(0) != graph.Nodes.Columns[0].Cell(3) {
		t.Errorf("got %d nodes, and an edge from %v to %v", graph.Nodes.Rows, edges.Columns[0].Cell(0), edges.Columns[1].Cell(0))
	}
}

func TestABlockOfOneNodeIsNamedOnlyWithIDs(t *testing.T) {
	p := plantModes(t, members("ABC", 30), append(members("XYZ", 20), "Secret"), map[string]float64{"ASecret": 0.9})
	f, other := p.fit(t, blockmodel.Options{}), p.fit(t, blockmodel.Options{Effects: blockmodel.NodeEffects})
	later := plantModes(t, members("ABC", 30), append(members("XYZ", 20), "Secret"), map[string]float64{"BSecret": 0.9})
	series, specifications := compared(t, "1 2", f, later.fit(t, blockmodel.Options{})), compared(t, "block node", f, other)
	for _, ids := range []bool{false, true} {
		look := reports.Look{IDs: ids, Threshold: new(0.2)}
		for name, write := range map[string]func(*document.Section){
			"block effects": func(s *document.Section) { Section(s, f.Network, f.Options, f.Result, look) },
			"node effects":  func(s *document.Section) { Section(s, other.Network, other.Options, other.Result, look) },
			"change":        func(s *document.Section) { ComparisonSection(s, series.Comparison, series.results, look) },
			"robustness": func(s *document.Section) {
				ComparisonSection(s, specifications.Comparison, specifications.results, look)
			},
		} {
			doc := document.New("")
			write(doc)
			if named := strings.Contains(string(doc.HTML()), "Secret"); named != ids {
				t.Errorf("%s: named is %v with IDs %v", name, named, ids)
			}
		}
	}
}

func TestComparisonsFollowTheShape(t *testing.T) {
	p := plantArcs(t, "ABCDE", 30, map[string]float64{"EB": 0.4})
	directed := p.fit(t, blockmodel.Options{})
	write := func(other blockmodel.Fitted) *reporttest.Page {
		return compared(t, "first second", directed, other).section(t)
	}
	reversed := plantArcs(t, "ABCDE", 30, map[string]float64{"BE": 0.4}).fit(t, blockmodel.Options{})
	reporttest.Contains(t, write(reversed).Figure("changes"), "B → E, gained: φ from 0 to 1.5")
	write(p.fit(t, blockmodel.Options{Symmetrise: true})).Says("specifications of one network")
	write(linked(t, "AB")).Says("differ in whether they are directed")
}

// sparseChances gives each pair of A to D a chance, of which half are zero.
func sparseChances(random *rand.Rand) map[string]float64 {
	chances := map[string]float64{}
	for _, r := range "ABCD" {
		for _, s := range "ABCD" {
			chances[string(r)+string(s)] = []float64{0, 0, 0.3, 0.9}[random.IntN(4)]
		}
	}
	return chances
}

// Sparse blocks of a few nodes lose roles, rows and columns in every way.
func TestEverySmallFitHasAReport(t *testing.T) {
	random, shapes := rand.New(rand.NewPCG(5, 6)), map[string]bool{}
	for range 150 {
		chances := sparseChances(random)
		blocks := func() string { return "ABCD"[:1+random.IntN(4)] }
		p := plantArcs(t, blocks(), 8, chances)
		o := blockmodel.Options{
			By: []string{"class"}, Symmetrise: random.IntN(5) == 0, FoundInSameEdges: random.IntN(8) == 0,
			Effects: []blockmodel.Effects{blockmodel.BlockEffects, blockmodel.NodeEffects}[random.IntN(2)],
			Family:  []blockmodel.Family{blockmodel.Bernoulli, blockmodel.Poisson}[random.IntN(2)],
			Terms:   [][]string{nil, nil, {"mutual"}, {"nodemix(kind)"}, {"nodefactor(kind)"}}[random.IntN(5)],
		}
		if random.IntN(3) == 0 {
			p = plantModes(t, members(blocks(), 8), members(blocks(), 6), chances)
		}
		o, err := o.Resolve(p.net)
		if err != nil {
			continue
		}
		result, err := blockmodel.Fit(t.Context(), p.net, o)
		if err != nil {
			continue
		}
		shapes[fmt.Sprint(result.Shape, len(result.Rows), len(result.Columns))] = true
		f := blockmodel.Fitted{Network: p.net, Options: o, Result: result}
		for _, page := range []*reporttest.Page{section(t, f), summary(t, f)} {
			page.Omits("NaN", "%!", " as for .", " as for ;")
		}
		for _, export := range Tables() {
			laidOut, err := export.Make(p.net, result)
			reporttest.Check(t, err)
			for _, column := range laidOut.Columns {
				seq.Map(seq.Indices(laidOut.Rows), column.Cell)
			}
		}
	}
	if len(shapes) < 20 {
		t.Errorf("only these tables were fitted: %v", shapes)
	}
}

func TestASingleBlockHasRatesAndTermsAlone(t *testing.T) {
	p := plantArcs(t, "A", 30, map[string]float64{"AA": 0.3})
	page := section(t, p.fit(t, blockmodel.Options{Terms: []string{"mutual"}}))
	page.Says(p.rate("A", "A")+" over all", "odds ratio (mutual)", "a single block, so its effects and φ are zero")
	page.Omits("educed graph", "Holm", "Block effects")
}
