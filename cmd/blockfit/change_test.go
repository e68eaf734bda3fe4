package main

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"blockfit/analysis"
	"blockfit/cmd/internal/clitest"
)

// A changeTest has the keys that scripts may rely on.
type changeTest struct {
	PValue  *float64 `json:"p_value"`
	Changed [][2]string
	Pairs   []struct {
		R, S                    string
		Estimate, SE, Low, High float64
		PAdjusted               float64 `json:"p_adjusted"`
	}
}

func testOfChange(p *clitest.Project, args string) changeTest {
	p.T.Helper()
	return jsonOfWords[struct{ Result struct{ Test changeTest } }](p, "compare "+args).Result.Test
}

// importWaves imports five waves of counts among six teams. From the fourth wave, the log rate from A to D is 1 higher.
func importWaves(t *testing.T, options string) *clitest.Project {
	const nodes = 120
	p, random := clitest.New(t), analysis.Random(16, 0)
	edges, people := []byte("source,target,weight,wave\n"), []byte("id,team\n")
	for i := range nodes {
		people = fmt.Appendf(people, "n%d,%c\n", i, 'A'+i%6)
		for k := range 5 * nodes {
			j, wave, r, s := k/5, 1+k%5, i%6, k/5%6
			if i == j || options == "" && i > j || options == "--two-mode" && (r >= 3 || s < 3) {
				continue
			}
			rate := 0.3
			if wave >= 4 && (r == 0 && s == 3 || options == "" && r == 3 && s == 0) {
				rate *= 2.718
			}
			if count := (distuv.Poisson{Lambda: rate, Src: random}).Rand(); count > 0 {
				edges = fmt.Appendf(edges, "n%d,n%d,%v,%d\n", i, j, count, wave)
			}
		}
	}
	p.Write("ties.csv", string(edges))
	p.Write("people.csv", string(people))
	runLines(p, "import ties.csv --nodes people.csv --merge sum "+options+`
		derive ties --name wave --split wave
		fit blocks wave/* --by team --label main`)
	return p
}

func TestAStepIsFoundAndDatedInEveryShape(t *testing.T) {
	for _, shape := range []string{"", "--directed", "--two-mode"} {
		t.Run(shape, func(t *testing.T) {
			t.Parallel()
			p := importWaves(t, shape)
			if same := testOfChange(p, "main/1 main/2"); *same.PValue <= 0.05 || same.Changed == nil || len(same.Changed) > 0 {
				t.Errorf("two waves before the step: p = %v, and %v changed", *same.PValue, same.Changed)
			}
			series := testOfChange(p, "main/* --label series")
			if *series.PValue > 0.001 || !slices.Equal(series.Changed, [][2]string{{"A", "D"}}) {
				t.Errorf("the series: p = %v, and %v changed", *series.PValue, series.Changed)
			}
			for _, pair := range series.Pairs {
				if pair.R+pair.S == "AD" && (pair.Low > 1 || pair.High < 1 || pair.SE > 0.15 || pair.PAdjusted > 0.001) {
					t.Errorf("the step of 1 is %+v", pair)
				}
			}
			runLines(p, "report series -o series.md\nreplay series")
			if report := p.Read("series.md"); !strings.Contains(report, "from main/4 on as before") {
				t.Error("the report does not date the step:", report)
			}
			if periods := p.Run("export", "series", "--what", "periods").Stdout; strings.Count(periods, "\nA,D,") != 5 {
				t.Error("the export has", periods)
			}
		})
	}
}

func TestTheTestOfChangeHasTheSameBitsOnAnyCores(t *testing.T) {
	p := importWaves(t, "")
	var results []string
	for _, cores := range []string{"1", "7"} {
		p.Env = []string{"GOMAXPROCS=" + cores}
		results = append(results, string(jsonOfWords[struct{ Result json.RawMessage }](p, "compare main/*").Result))
	}
	if results[0] != results[1] {
		t.Errorf("got\n%s\nand\n%s", results[0], results[1])
	}
}

func TestRunsOfTheFirstReleaseAreTestedForChange(t *testing.T) {
	p := unpackedProject(t, "format1-awkward")
	p.Run("fit", "blocks", "sparse", "--by", "block", "--label", "today")
	// The weights of counts are a thousand times those of the others.
	for _, runs := range []string{"counts fixed", "counts today"} {
		if test := testOfChange(p, runs); test.PValue == nil || *test.PValue < 0.99 || len(test.Pairs) != 10 {
			t.Errorf("%s are fits of the same edges, but %+v", runs, test)
		}
		p.Run("report", "last", "-o", "old.html", "--force")
	}
}
