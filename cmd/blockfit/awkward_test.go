package main

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"blockfit/analysis"
	"blockfit/analysis/gof"
	"blockfit/cmd/internal/clitest"
)

// importWeighed imports the same edges among 30 nodes in two blocks, whose counts of 1 to 4 become weights, and fits them.
func importWeighed(p *clitest.Project, name string, weight func(count float64) float64) {
	edges, nodes := "source,target,weight\n", "id,g,desk\n"
	for i := range 30 {
		nodes += fmt.Sprintf("%d,%d,%d\n", i, i%2, i*analysis.OneIf(i != 7))
		for j := range i {
			if (i*i+3*j*j+i*j)%7 < 2 {
				edges += fmt.Sprintf("%d,%d,%v\n", i, j, weight(float64(1+(i+j*j)%4)))
			}
		}
	}
	p.Run("import", p.Write(name+".csv", edges), "--nodes", p.Write("nodes.csv", nodes))
	p.Run("fit", "blocks", name, "--by", "g")
}

func TestGofDoesNotDependOnTheUnitOfTheWeights(t *testing.T) {
	p := clitest.New(t)
	check := func(name string, unit float64) gof.Result {
		importWeighed(p, name, func(count float64) float64 { return count * unit })
		return clitest.JSON[struct{ Result gof.Result }](p, "gof", "last", "--refits", "0").Result
	}
	counts := check("counts", 1)
	for unit, labels := range map[float64][]string{0.125: {"0.125", "0.25–0.375"}, 1000: {"1000", "2000–3000"}} {
		scaled := check(fmt.Sprint("by", int(unit)), unit)
		bins := scaled.Statistic(gof.Weight).Bins
		if len(bins) < 2 || !slices.Equal([]string{bins[0].Label, bins[1].Label}, labels) || scaled.Unit != unit {
			t.Errorf("the unit %v came out as %v, with the bins %v", unit, scaled.Unit, bins)
		}
		for k, s := range scaled.Statistics {
			what := fmt.Sprint("p of ", s.Name, " in units of ", unit)
			wantNear(t, what, float64(s.PValue), float64(counts.Statistics[k].PValue), 0)
		}
	}
}

func TestMeasuredWeightsAreNotDrawn(t *testing.T) {
	p := clitest.New(t)
	importWeighed(p, "measured", math.Sqrt)
	p.Refuses("--family bernoulli", "simulate", "last", "--name", "drawn")
	p.Refuses("--family bernoulli", "gof", "last")
	p.Run("fit", "blocks", "measured", "--by", "g", "--label", "weights")
	p.Run("fit", "blocks", "measured", "--by", "g", "--family", "bernoulli", "--label", "ties")
	p.Refuses("--family bernoulli", "compare", "--holdout", "weights", "ties")
	p.Run("gof", "ties")
}

// Only nodes 0 and 7 have the same desk, so the one fold that hides their pair sees no edge for the term.
func TestCrossValidationCountsAFoldThatHidesATerm(t *testing.T) {
	p := clitest.New(t)
	importWeighed(p, "office", func(count float64) float64 { return count })
	fit := fitKnown(p, "office", "--by", "g", "--terms", "nodematch(desk)", "--criterion", "cv", "--folds", "5")
	if folds := fit.Result.Criteria[0].Folds; folds.Count != 5 || folds.Unbounded+folds.Failed != 1 {
		t.Errorf("the folds are %+v, want one in five without a finite fit", folds)
	}
}

// importWithLoners imports a two-mode network with a block of one node in each mode, and some empty pairs of blocks.
func importWithLoners(p *clitest.Project) {
	edges, nodes := "source,target\nx,p0\nx,p1\nx,q0\na0,y\na1,y\nb0,y\n", "id,g\nx,widow\ny,clinic\n"
	for i := range 5 {
		nodes += fmt.Sprintf("a%d,A\nb%[1]d,B\np%[1]d,P\nq%[1]d,Q\n", i)
		edges += fmt.Sprintf("a%d,p%[1]d\na%[1]d,p%[2]d\nb%[1]d,q%[1]d\nb%[1]d,q%[2]d\na%[1]d,q%[2]d\n", i, (i+1)%5)
	}
	p.Run("import", p.Write("visits.csv", edges), "--two-mode", "--nodes", p.Write("nodes.csv", nodes))
}

func TestWarningsInAReportNameNoBlockOfOneNode(t *testing.T) {
	p := clitest.New(t)
	importWithLoners(p)
	p.Run("fit", "blocks", "visits", "--by", "g")
	p.Run("report", "last", "-o", "plain.md")
	p.Run("report", "last", "-o", "named.md", "--ids")
	if plain := p.Read("plain.md"); strings.Contains(plain, "widow") || !strings.Contains(plain, "2 empty block pairs;") {
		t.Errorf("without --ids, the report says\n%s", plain)
	}
	if named := p.Read("named.md"); !strings.Contains(named, "widow – clinic") {
		t.Errorf("with --ids, the report says\n%s", named)
	}
}
