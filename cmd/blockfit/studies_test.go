package main

import (
	"fmt"
	"math"
	"path/filepath"
	"strings"
	"testing"

	"blockfit/cmd/internal/clitest"
)

// Insects of two kinds visit plants of two kinds. Only the plants' kind is known; an insect's size says nothing of its visits.
func TestTwoModesAreComparedApartAndCalledByName(t *testing.T) {
	p := clitest.New(t)
	nodes, edges := "id,name,kind\n", "source,target\n"
	for i := range 24 {
		nodes += fmt.Sprintf("i%d,Insect %d,%s\np%[1]d,<Plant> %[1]d,%[4]s\n", i, i, []string{"big", "small"}[i%2],
			[]string{"rose", "lily"}[i/12])
		for j := i / 12 * 12; j < i/12*12+12; j++ {
			edges += fmt.Sprintf("i%d,p%d\n", i, j)
		}
	}
	p.Run("import", p.Write("visits.csv", edges), "--two-mode", "--nodes", p.Write("nodes.csv", nodes))
	p.Run("fit", "sbm", "visits", "--label", "found")
	scores := clitest.JSON[struct {
		Result struct {
			Pairs []struct {
				AMI     float64
				ModeAMI [2]float64 `json:"mode_ami"`
			}
		}
	}](p, "compare", "found", "attr:kind", "--label", "kinds").Result.Pairs[0]
	if scores.AMI < 0.5 || math.Abs(scores.ModeAMI[0]) > 0.05 || math.Abs(scores.ModeAMI[1]-1) > 1e-9 {
		t.Errorf("got %+v, want no agreement among the insects and full agreement among the plants", scores)
	}
	p.Run("report", "found", "kinds", "--names", "name", "-o", "r.html")
	reportHas(t, p.Read("r.html"), "In the first mode they hardly agree", "closely follow kind in the second mode",
		">&lt;Plant&gt; 17<", ">p17<")
	p.Refuses(`did you mean "name"`, "report", "found", "--names", "nme")
}

func examplePath(t *testing.T, name string) string {
	path, err := filepath.Abs(filepath.Join("..", "..", "examples", name))
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func TestAStudyOfSlicesSaysWhatToDoAndWhatChanged(t *testing.T) {
	p := clitest.New(t)
	p.Run("import", examplePath(t, "contacts.csv"), "--name", "office")
	p.Run("derive", "office", "--name", "office", "--split", "day")
	p.Run("attrs", "office", examplePath(t, "staff.csv"))
	p.Refuses("`blockfit derive` command again, with --replace", "fit", "blocks", "office/*", "--by", "team")
	p.Run("derive", "office", "--name", "office", "--split", "day", "--replace")
	p.Run("fit", "blocks", "office", "--by", "team", "--label", "week")

	findings := clitest.JSON[struct {
		Result struct{ Findings [][2]string }
	}](p, "show", "week").Result.Findings
	if rows := strings.Count(p.Run("export", "week", "--what", "findings").Stdout, "\n") - 1; rows != len(findings) || rows == 0 {
		t.Errorf("the table has %d rows for the findings %q", rows, findings)
	}
	p.Run("attrs", "office", examplePath(t, "corrections.csv"))
	reportHas(t, p.Run("update").Stdout, "What has changed in its data: the team of 8 nodes.")
}
