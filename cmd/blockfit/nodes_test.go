package main

import (
	"fmt"
	"strings"
	"testing"

	"blockfit/analysis/community"
	"blockfit/cmd/internal/clitest"
)

func TestTheNodeBetweenTwoTrianglesIsTheirLiaison(t *testing.T) {
	t.Parallel()
	p := clitest.New(t)
	p.Write("firm.csv", "source,target,weight\na,b,1\nb,c,1\na,c,1\nc,zed,2\nzed,d,3\nd,e,1\ne,f,1\nd,f,1\n")
	p.Write("firm_nodes.csv", "id,team\na,X\nb,X\nc,X\nd,Y\ne,Y\nf,Y\nzed,\ng,Z\n")
	p.Run(importArgs("firm")...)
	if said := p.Run("nodes", "firm", "--by", "team").Stderr; !strings.Contains(said, "leave out the nodes that lack team") {
		t.Errorf("a node without a team gave %q", said)
	}
	p.Run("attrs", "firm", "--set", "team = coalesce(team, 'Z')")
	got := strings.Split(p.Run("nodes", "firm", "--by", "team", "--label", "roles").Stdout, "\n")
	want := []string{
		"id,block,degree,strength,betweenness,participation,within_z,coordinator,itinerant,representative,gatekeeper,liaison",
		"zed,Z,2,5,9,0.5,,0,0,0,0,2",
	}
	if got[0] != want[0] || got[1] != want[1] || !strings.HasPrefix(got[2], "c,X,3,4,8,0.444") {
		t.Errorf("got %q, want it to start with %q", got, want)
	}
	p.Run("report", "roles", "-o", "anonymous.md")
	p.Run("report", "roles", "-o", "named.md", "--ids")
	if strings.Contains(p.Read("anonymous.md"), "zed") || !strings.Contains(p.Read("named.md"), "that of node zed in Z") {
		t.Errorf("the reports are\n%s\nand\n%s", p.Read("anonymous.md"), p.Read("named.md"))
	}
	p.Refuses("column", "nodes", "firm", "--sort", "fame")
}

// projectOfMixing holds day/1 and day/2, on which ties stay within classes, and day/3, on which they cross.
func projectOfMixing(t *testing.T) *clitest.Project {
	p := clitest.New(t)
	for day := range uint64(2) {
		writeClasses(p, "pupil", 90, day)
		p.Run(append(importArgs("pupil"), "--name", fmt.Sprint("day/", day+1))...)
	}
	edges := "source,target\n"
	for i := range 80 {
		edges += fmt.Sprintf("pupil%d,pupil%d\npupil%d,pupil%d\n", i, (i+1)%80, i, (i*i+3)%80)
	}
	p.Write("pupil.csv", edges)
	p.Run(append(importArgs("pupil"), "--name", "day/3")...)
	return p
}

func TestASeriesOfMeasuresIsComparedAndBundled(t *testing.T) {
	t.Parallel()
	p := projectOfMixing(t)
	runLines(p, `
		assortativity day/* --by class --permutations 19 --label mixing
		fit communities day/* --rewirings 0 --label found
		nodes day/* --by class --label roles`)
	var differing []string
	compared := clitest.JSON[struct{ Result community.MixingComparison }](p, "compare", "mixing/*", "--label", "change").Result
	for _, d := range compared.Differences {
		if d.Finding && d.High < 0 {
			differing = append(differing, compared.Runs[d.First].Name+" "+compared.Runs[d.Second].Name)
		}
	}
	if got := strings.Join(differing, ", "); got != "mixing/1 mixing/3, mixing/2 mixing/3" || compared.PValue > 1e-6 {
		t.Errorf("found %q, with p = %v", got, compared.PValue)
	}

	p.Run("compare", "day/*", "--label", "flow") // of the searches, since the measures of nodes are no fit
	p.Run("export", "flow", "-o", "flows.csv", "--what", "flows")
	gone := 0
	for line := range strings.Lines(p.Read("flows.csv")) {
		var nodes int
		if _, count, lost := strings.Cut(line, ",day/3,,"); lost {
			_, _ = fmt.Sscan(count, &nodes)
		}
		gone += nodes
	}
	p.Run("report", "flow", "-o", "flow.md")
	if gone != 10 || !strings.Contains(p.Read("flow.md"), "The flow of nodes") {
		t.Errorf("%d of the 10 nodes without an edge leave their blocks, in\n%s", gone, p.Read("flows.csv"))
	}

	p.Run("bundle", "out")
	explainsEveryColumn(rebuilds(p, p.Path("out"))) // the script fails if any result differs
}
