package main

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"blockfit/analysis/sbm"
	"blockfit/cmd/internal/clitest"
)

type sbmRun struct {
	Model    string
	Warnings []string
	Result   sbm.Result
}

// sbmProject holds "net": 6 hosts who each know the same 24 guests, with weights of 2.
func sbmProject(t *testing.T) *clitest.Project {
	p := clitest.New(t)
	rows := []string{"source,target,weight"}
	for pair := range 6 * 24 {
		rows = append(rows, fmt.Sprintf("host%d,guest%d,2", pair/24, pair%24))
	}
	p.Run("import", p.Write("net.csv", strings.Join(rows, "\n")))
	return p
}

func TestSBMIsRecordedExportedReportedAndReplayed(t *testing.T) {
	p := sbmProject(t)
	for _, method := range []string{"mdl", "vem"} {
		run := clitest.JSON[sbmRun](p, "fit", "sbm", "net", "--method", method, "--label", method)
		r := run.Result
		if got := fmt.Sprint(r.Blocks, r.Rho, r.B); run.Model != "sbm" || got != "2 [0.8 0.2] [[0 1] [1 0]]" {
			t.Errorf("%s: a run of %s with %s", method, run.Model, got)
		}
		if r.ICL.Exists() != (method == "vem") || r.DescriptionLength.Exists() != (method == "mdl") {
			t.Errorf("%s: ICL %v and description length %v", method, r.ICL, r.DescriptionLength)
		}
		if ignored := strings.Contains(strings.Join(run.Warnings, ""), "weights were ignored"); ignored != (method == "vem") {
			t.Errorf("%s: the warnings are %q", method, run.Warnings)
		}
		for what, text := range map[string]string{
			"30 nodes in 2 blocks":       p.Run("show", method).Stdout,
			"id,block\nguest0,1\n":       p.Run("export", method, "--what", "blocks").Stdout,
			"r,s,b\n1,1,0\n1,2,1\n2,1,1": p.Run("export", method, "--what", "b").Stdout,
		} {
			if !strings.Contains(text, what) {
				t.Errorf("%s: %q is not in\n%s", method, what, text)
			}
		}
		p.Run("report", method, "-o", method+".md")
		if report := p.Read(method + ".md"); !strings.Contains(report, "roles and not communities") {
			t.Errorf("%s: the report misses the pattern:\n%s", method, report)
		}
	}
	if got := p.Run("export", "vem", "--what", "memberships").Stdout; !strings.Contains(got, "id,block,p1,p2\n") ||
		!strings.Contains(got, "host5,2,0,1\n") {
		t.Errorf("the memberships are\n%s", got)
	}
	p.Refuses("fit with --posterior", "export", "mdl", "--what", "memberships")
	if nmi := clitest.JSON[struct{ Result struct{ NMI float64 } }](p, "compare", "mdl",
		"vem").Result.NMI; math.Abs(nmi-1) > 1e-12 {
		t.Errorf("the two methods agree with an NMI of %g", nmi)
	}
	p.Run("replay", "--all")
	p.Run("compare", "mdl", "vem", "--holdout")
	if edges := clitest.JSON[struct{ Edges int }](p, "simulate", "mdl", "--name", "drawn").Edges; edges != 6*24 {
		t.Errorf("a draw has %d edges", edges)
	}
	if counted := clitest.JSON[sbmRun](p, "fit", "sbm", "net", "--weights", "counts", "--k", "2").Result; counted.B[0][1] != 2 {
		t.Errorf("with counts, b is %v", counted.B)
	}
}

func TestSBMRefusesBadOptions(t *testing.T) {
	p := sbmProject(t)
	for flags, want := range map[string]string{
		"--k 31":                              "30 nodes cannot fill 31 blocks",
		"--k 0":                               "such as 2:10",
		"--k 2-5":                             "such as 2:10",
		"--k 5:2":                             "write --k 2:5",
		"--method em":                         `did you mean "vem"`,
		"--degree-corrected true":             "auto, yes, no",
		"--method vem --degree-corrected yes": "use --method mdl",
		"--method vem --weights counts":       "use --method mdl",
	} {
		p.Refuses(want, append([]string{"fit", "sbm", "net"}, strings.Fields(flags)...)...)
	}
}

func TestSBMReachesTheBestKnownScores(t *testing.T) {
	for _, c := range []struct {
		name              string
		flat, nested, icl float64 // graph-tool's medians, and the best ICL that another implementation found
	}{
		{"karate", 222.89, 222.89, -205.09}, {"football", 1787.54, 1782.19, -1601.10}, {"school", 11991.23, 11962.1, -9609.96},
	} {
		const rounding = 0.005
		p := clitest.New(t)
		p.Run("import", clitest.Shared(t, "data/"+c.name+"_edges.csv"), "--name", "net")
		for flag, want := range map[string]float64{"--flat": c.flat, "--flat=false": c.nested} {
			run := clitest.JSON[sbmRun](p, "fit", "sbm", "net", "--degree-corrected", "yes", "--weights", "ignore", flag)
			if got := float64(run.Result.DescriptionLength); !(got <= want+rounding) {
				t.Errorf("%s, %s: a description length of %v, want at most %v", c.name, flag, got, want)
			}
		}
		if got := clitest.JSON[sbmRun](p, "fit", "sbm", "net", "--method", "vem").Result.ICL; !(float64(got) >= c.icl-rounding) {
			t.Errorf("%s: an ICL of %v, want at least %v", c.name, got, c.icl)
		}
	}
}

func TestSBMDoesNotDependOnRowOrder(t *testing.T) {
	p := clitest.New(t)
	var rows []string
	for i := range 400 {
		rows = append(rows, fmt.Sprintf("n%d,n%d", i%60, i%60/20*20+i*i%19))
	}
	var fits []string
	for _, name := range []string{"forwards", "backwards"} {
		p.Run("import", p.Write(name+".csv", "source,target\n"+strings.Join(rows, "\n")), "--directed")
		p.Run("fit", "sbm", name, "--k", "7")
		fits = append(fits, p.Run("export", "last").Stdout)
		slices.Reverse(rows)
	}
	if fits[0] != fits[1] {
		t.Errorf("the blocks differ:\n%s\n%s", fits[0], fits[1])
	}
}
