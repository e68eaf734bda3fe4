package main

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"blockfit/cmd/internal/clitest"
)

// firmProject holds "firm": 3 divisions of 5 teams of 12. A team is a clique, and only the teams of a division are tied.
// The run "main" has found both.
func firmProject(t *testing.T) *clitest.Project {
	p := clitest.New(t)
	edges, nodes := []string{"source,target"}, []string{"id,team,division"}
	for j := range 180 {
		nodes = append(nodes, fmt.Sprintf("p%03d,t%d,d%d", j, j/12, j/60))
		for i := range j {
			if i/12 == j/12 || i/60 == j/60 && (i*i*7+j*j*j+i*j)%23 < 2 {
				edges = append(edges, fmt.Sprintf("p%03d,p%03d", i, j))
			}
		}
	}
	p.Run("import", p.Write("firm.csv", strings.Join(edges, "\n")), "--nodes", p.Write("staff.csv", strings.Join(nodes, "\n")))
	levels := clitest.JSON[sbmRun](p, "fit", "sbm", "firm", "--label", "main").Result.LevelBlocks
	if !strings.HasPrefix(fmt.Sprint(levels), "[15 3") {
		t.Fatal("the levels have these blocks: ", levels)
	}
	return p
}

func TestAnyLevelCanBeNamed(t *testing.T) {
	p := firmProject(t)
	levels := p.Run("export", "main", "--what", "levels").Stdout
	if !strings.HasPrefix(levels, "id,level1,level2") || !strings.Contains(levels, "\np179,15,3") {
		t.Errorf("the levels are\n%s", levels)
	}
	agree := func(a, b string, want bool) {
		t.Helper()
		ami := clitest.JSON[struct{ Result struct{ AMI float64 } }](p, "compare", a, b).Result.AMI
		if math.Abs(ami-1) < 1e-9 != want {
			t.Errorf("%s and %s have an AMI of %g", a, b, ami)
		}
	}
	agree("main", "attr:team", true)
	agree("main@1", "attr:team", true)
	agree("attr:division", "run:last@2", true)
	agree("main@1", "main@2", false)

	p.Run("fit", "blocks", "firm", "--by", "run:main@2", "--label", "known")
	known := clitest.JSON[struct{ Result struct{ Blocks int } }](p, "show", "known")
	if known.Result.Blocks != 3 {
		t.Errorf("level 2 gives %d known blocks", known.Result.Blocks)
	}
	p.Run("assortativity", "firm", "--by", "run:main@2")
	p.Run("gof", "main", "--by", "run:main@2")
	p.Run("compare", "main", "known", "--holdout", "--folds", "2")
	p.Run("report", "main", "--color", "run:main@2", "-o", "main.html")

	p.Refuses("levels, so there is no level 7", "fit", "blocks", "firm", "--by", "run:main@7")
	p.Refuses("levels, so there is no level 7", "compare", "main@7", "attr:team")
	p.Refuses("levels, so there is no level 7", "report", "main", "--color", "run:main@7", "-o", "none.html")
	p.Refuses("leave out @2", "fit", "communities", "firm", "--null", "run:main@2")
	p.Refuses("takes whole runs", "compare", "main@2", "known", "--holdout")

	p.Run("fit", "sbm", "firm", "--flat", "--label", "main@2")
	agree("main@2", "attr:team", true) // a label keeps its meaning
	p.Run("replay", "--all")
}

func TestLevelsOutlastAnUpdateAndABundle(t *testing.T) {
	p := firmProject(t)
	p.Run("fit", "blocks", "firm", "--by", "run:main@2", "--label", "known")
	p.Run("compare", "main@2", "attr:division", "--label", "check")
	p.Run("import", p.Write("firm.csv", p.Read("firm.csv")+"\np000,p179"), "--nodes", "staff.csv", "--replace")
	p.Run("update")
	if blocks := clitest.JSON[struct{ Result struct{ Blocks int } }](p, "show", "known").Result.Blocks; blocks != 3 {
		t.Errorf("after the update there are %d known blocks", blocks)
	}
	if ami := clitest.JSON[struct{ Result struct{ AMI float64 } }](p, "show", "check").Result.AMI; math.Abs(ami-1) > 1e-9 {
		t.Errorf("after the update the AMI is %g", ami)
	}
	p.Run("bundle", "out")
	for _, want := range []string{"run:main@2", "compare main@2", "attr:division"} {
		if script := strings.ReplaceAll(p.Read("out/run.sh"), "'", ""); !strings.Contains(script, want) {
			t.Errorf("%q is not in\n%s", want, script)
		}
	}
}
