package blockreport

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"blockfit/analysis"
	"blockfit/analysis/blockmodel"
	"blockfit/reports"
	"blockfit/reports/document"
	"blockfit/reports/internal/reporttest"
)

// A comparedRuns is a comparison with the results that it was made of.
type comparedRuns struct {
	*blockmodel.Comparison
	results []blockmodel.Fitted
}

// compared compares fits under these names, which spaces separate.
func compared(t *testing.T, names string, fits ...blockmodel.Fitted) (c comparedRuns) {
	for k, name := range strings.Fields(names) {
		fits[k].Name, c.results = name, append(c.results, fits[k])
	}
	var err error
	c.Comparison, err = blockmodel.Compare(t.Context(), fits)
	reporttest.Check(t, err)
	return c
}

func (c comparedRuns) section(t *testing.T) *reporttest.Page {
	return reporttest.Write(t, func(s *document.Section) { ComparisonSection(s, c.Comparison, c.results, reports.Look{}) })
}

func (c comparedRuns) summary(t *testing.T) *reporttest.Page {
	return reporttest.Read(t, ComparisonSummary(c.Comparison, reports.Look{}))
}

// threeCohesive fits blocks with these letters, of which A, B and C are cohesive.
func threeCohesive(t *testing.T, labels string) blockmodel.Fitted {
	return plantedBlocks(t, letters(labels), 30, chances("AA", "BB", "CC"), blockmodel.Options{})
}

// linked fits six cohesive blocks, of which two attract.
func linked(t *testing.T, link string) blockmodel.Fitted {
	return plantedBlocks(t, letters("ABCDEF"), 40, cohesive("ABCDEF", link), blockmodel.Options{})
}

func TestAFitDoesNotDifferFromItself(t *testing.T) {
	c := compared(t, "first second", threeCohesive(t, "ABC"), threeCohesive(t, "ABC"))
	reporttest.Contains(t, ComparisonHeadline(c.Comparison), "no evidence of change (p = 1.000)")
	reporttest.Export(t, ComparisonTables(), "phi", nil, c.Comparison).HasNumbers("second edge", 1, 0, 1, 0, 0, 1)
	for _, page := range []*reporttest.Page{c.section(t), c.summary(t)} {
		page.Says("no evidence that the runs first and second differ", "paired on all 90 nodes", "same data and the same model",
			"3 edges in first and 3 in second: 3 kept, 0 gained, 0 lost", "BIC does not tell first from second")
	}
}

func TestCriteriaAndTermsAreCompared(t *testing.T) {
	term := func(name string, estimates ...analysis.Float) blockmodel.ComparedTerm {
		findings := []bool{estimates[0] > 0, estimates[1] > 0}
		return blockmodel.ComparedTerm{Name: name, ML: estimates, SE: []analysis.Float{1, 1}, Lasso: estimates, Finding: findings}
	}
	c := compared(t, "first second", threeCohesive(t, "ABC"), threeCohesive(t, "ABC"))
	c.Fits[0].BIC, c.Fits[1].BIC = 102, 100
	c.Terms = []blockmodel.ComparedTerm{term("up", 1, 2), term("dropped", 1, 0), term("new", analysis.NoFloat(), 1)}
	section := c.section(t)
	section.Says("BIC prefers second, by 2.000 over first", "Each finds a positive effect of up.")
	section.Says("Some run has other levels or no estimate of up, dropped and new.")
	reporttest.Export(t, ComparisonTables(), "terms", nil, c.Comparison).HasNumbers("first lasso", 1, 1, math.NaN())
	c.summary(t).Table("BIC").HasNumbers("BIC", 102, 100)
}

func TestUnsharedBlocksAreDeclared(t *testing.T) {
	for labels, want := range map[string][2]string{
		"ABCD": {"leaves out 1 block that some run lacks: D", "Refitted on the shared blocks"},
		"AXY":  {"[as partitions] compares the blocks themselves", "cannot be tested for change, since they share too few"},
	} {
		c := compared(t, "first second", threeCohesive(t, "ABC"), threeCohesive(t, labels))
		reporttest.Contains(t, ComparisonWarnings(c.Comparison)[0].Spell(reporttest.Brackets), want[0])
		section := c.section(t)
		section.Says(want[1])
		section.Omits("BIC prefers", "BIC does not")
	}
}

func TestAComparisonNamesWhatChanged(t *testing.T) {
	c := compared(t, "monday friday", linked(t, "AB"), linked(t, "CD"))
	reporttest.Contains(t, ComparisonHeadline(c.Comparison), "a change in 2 pairs (p < 0.001)")
	page := c.section(t)
	page.Says("The runs monday and friday differ", "A – B.", "C – D.", "times as high in friday as in monday",
		"7 edges in monday and 7 in friday: 6 kept, 1 gained, 1 lost")
	page.Omits("E – F")
	page.Table("A finding in").HasTexts("A finding in", "monday", "friday")
	reporttest.Contains(t, page.Figure("by-period"), "C – D")

	c.Test = nil // as an earlier release stored it
	for k := range c.Pairs {
		c.Pairs[k].Finding, c.Pairs[k].Diverges = nil, nil
	}
	page = c.section(t)
	page.Says("before there was a test of change")
	page.Omits("A – B")
}

func TestEveryPeriodOfASeriesIsDrawn(t *testing.T) {
	var names []string
	var fits []blockmodel.Fitted
	before, after := linked(t, "AA"), linked(t, "CD")
	for day := range 14 {
		names, fits = append(names, fmt.Sprint("day/", day+1)), append(fits, before)
		if day >= 9 {
			fits[day] = after
		}
	}
	page := compared(t, strings.Join(names, " "), fits...).section(t)
	page.Says("The 14 runs from day/1 to day/14 differ", "from day/10 on as before")
	reporttest.Contains(t, page.Figure("reduced-graphs"), "(n) day/14: 7 edges")
}

func TestSpecificationsGetARobustnessTable(t *testing.T) {
	all := linked(t, "AB")
	plain := all
	plain.Options.Effects = blockmodel.BlockEffects
	var err error
	plain.Result, err = blockmodel.Fit(t.Context(), plain.Network, plain.Options)
	reporttest.Check(t, err)
	c := compared(t, "nodes blocks", all, plain)
	reporttest.Contains(t, ComparisonHeadline(c.Comparison), "2 specifications share 7 of 7 findings")
	at := slices.IndexFunc(c.Findings, func(f blockmodel.ComparedFinding) bool { return f.R != f.S })
	c.Findings[at].Finding[1] = false
	page := c.section(t)
	page.Says("specifications of one network", "A – B is a finding in nodes, but not in blocks")
	page.Table("A – B").HasTexts("Run", "nodes", "blocks")
	reporttest.Contains(t, page.Figure("coefficients"), "within F")
	link, _ := all.Result.Index(0, 1)
	reporttest.Export(t, ComparisonTables(), "robustness", nil, c.Comparison).
		HasNumbers("A – B ml", all.Result.ML.Phi[link].Estimate, plain.Result.ML.Phi[link].Estimate)
}

// Sparse blocks of a few nodes lose roles, rows and columns in every way, and in each period in another.
func TestEverySmallSeriesHasAReport(t *testing.T) {
	random, tested := rand.New(rand.NewPCG(7, 8)), 0
	const series = 60
	for range series {
		o := blockmodel.Options{
			By: []string{"class"}, Symmetrise: random.IntN(3) == 0,
			Effects: []blockmodel.Effects{blockmodel.BlockEffects, blockmodel.NodeEffects}[random.IntN(2)],
			Family:  []blockmodel.Family{blockmodel.Bernoulli, blockmodel.Poisson}[random.IntN(2)],
			Terms:   [][]string{nil, nil, {"mutual"}, {"nodemix(kind)"}, {"nodematch(kind)"}}[random.IntN(5)],
		}
		twoMode, blocks := random.IntN(3) == 0, func() string { return "ABCD"[random.IntN(2) : 2+random.IntN(3)] }
		var fits []blockmodel.Fitted
		for range 2 + random.IntN(3) {
			chances := sparseChances(random)
			p := plantArcs(t, blocks(), 8, chances)
			if twoMode {
				p = plantModes(t, members(blocks(), 8), members(blocks(), 6), chances)
			}
			if result, err := blockmodel.Fit(t.Context(), p.net, o); err == nil {
				fits = append(fits, blockmodel.Fitted{Network: p.net, Options: o, Result: result})
			}
		}
		if len(fits) < 2 {
			continue
		}
		c := compared(t, "1 2 3 4"[:2*len(fits)-1], fits...)
		tested += analysis.OneIf(c.Test.Untested == "")
		for _, page := range []*reporttest.Page{c.section(t), c.summary(t)} {
			page.Omits("NaN", "%!", "+Inf")
		}
		for _, p := range c.Test.Pairs {
			if p.Changed && !(math.Abs(float64(p.Estimate)) < 100 && p.SE.Exists()) {
				t.Errorf("%+v: %+v", o, p)
			}
		}
		_, err := json.Marshal(c.Comparison)
		reporttest.Check(t, err)
	}
	if tested < series/3 {
		t.Errorf("only %d series were tested", tested)
	}
}
