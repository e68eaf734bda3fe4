package main

import (
	"encoding/csv"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"blockfit/cmd/bench/enumeration"
	"blockfit/cmd/internal/clitest"
	"blockfit/workspace"
)

func TestThePosteriorOfNineNodesIsTheExactOne(t *testing.T) {
	t.Parallel()
	p := clitest.New(t)
	var edges [][2]int
	rows := []string{"source,target"}
	for j := range enumeration.Nodes {
		for i := range j {
			if j < 5 || i >= 5 || j == i+1 { // two cliques with a bridge
				edges = append(edges, [2]int{i, j})
				rows = append(rows, fmt.Sprintf("n%d,n%d", i, j))
			}
		}
	}
	p.Run("import", p.Write("nine.csv", strings.Join(rows, "\n")))
	for _, nested := range []bool{false, true} {
		mean, shares := enumeration.New(edges).Posterior(false, nested)
		got := clitest.JSON[sbmRun](p, "fit", "sbm", "nine", "--posterior", "--degree-corrected=no",
			"--flat="+strconv.FormatBool(!nested)).Result.Posterior
		if !got.Mixed || math.Abs(got.LengthMean-mean) > 4*got.LengthSD/math.Sqrt(got.ESS) {
			t.Errorf("nested %v: the mean length is %g with an ESS of %g, want %g", nested, got.LengthMean, got.ESS, mean)
		}
		for _, f := range got.Blocks {
			shares[f.Number] -= f.Share
		}
		if gap := max(slices.Max(shares), -slices.Min(shares)); gap > 0.02 {
			t.Errorf("nested %v: the probability of some number of blocks is off by %g", nested, gap)
		}
	}
}

// mirroredTeams lists the ties of two teams of 12, and of the node "torn", which is tied to both alike. By symmetry it is as
// likely to be in one as in the other. The weight of a tie may be "" for none.
func mirroredTeams(shape, within, between string) string {
	rows := []string{"source,target,weight"}
	tie := func(from, to, weight string) {
		if weight != "" && from != to {
			rows = append(rows, from+","+to+","+weight)
		}
	}
	target := "m"
	if shape == "--two-mode" {
		target = "event"
	}
	for i := range 24 {
		for j := range 24 {
			weight := between
			if i/12 == j/12 {
				weight = within
			}
			if i < j || shape != "--undirected" {
				tie(fmt.Sprint("m", i), fmt.Sprint(target, j), weight)
			}
		}
		weight := between
		if i%2 == 0 {
			weight = within
		}
		tie("torn", fmt.Sprint(target, i), weight)
	}
	return strings.Join(rows, "\n")
}

func TestATornNodeIsInEitherTeamInEveryShape(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ shape, between, blocks string }{
		"undirected": {"--undirected", "", "2"},
		"directed":   {"--directed", "", "2"},
		"two modes":  {"--two-mode", "", "2:4"},
		"weights":    {"--undirected", "0.5", "2"}, // every pair is tied
	} {
		t.Run(name, func(t *testing.T) {
			p := clitest.New(t)
			p.Run("import", p.Write("teams.csv", mirroredTeams(c.shape, "4", c.between)), c.shape)
			if !clitest.JSON[sbmRun](p, "fit", "sbm", "teams", "--posterior", "--k", c.blocks).Result.Posterior.Mixed {
				t.Error("the chains have not mixed")
			}
			rows, err := csv.NewReader(strings.NewReader(p.Run("export", "last", "--what", "memberships").Stdout)).ReadAll()
			if err != nil {
				t.Fatal(err)
			}
			for _, row := range rows[1:] {
				want := 1.0
				if row[0] == "torn" {
					want = 0.5
				}
				got, _ := strconv.ParseFloat(row[slices.Index(rows[0], "p"+row[1])], 64)
				if math.Abs(got-want) > 0.08 {
					t.Errorf("%s is in its likeliest block with a probability of %g, want %g", row[0], got, want)
				}
			}
		})
	}
}

func TestAPosteriorIsReplayedUpdatedAndBundled(t *testing.T) {
	t.Parallel()
	p := clitest.New(t)
	teams := mirroredTeams("--undirected", "1", "")
	p.Run("import", p.Write("teams.csv", teams))
	before := clitest.JSON[sbmRun](p, "fit", "sbm", "teams", "--posterior", "--label", "main").Result.Posterior
	p.Run("import", p.Write("teams.csv", teams+"\nm0,m23,1"), "--replace")
	p.Run("update")
	after := clitest.JSON[sbmRun](p, "show", "main").Result.Posterior
	if after == nil || !after.Mixed || after.LengthMean < before.LengthMean+2 {
		t.Fatalf("an edge between the teams should lengthen the mean of %g, but the posterior is %+v", before.LengthMean, after)
	}
	p.Run("bundle", "out")
	bundle := rebuilds(p, p.Path("out"))
	if again := clitest.JSON[sbmRun](bundle, "show", "main").Result.Posterior; !reflect.DeepEqual(again, after) {
		t.Errorf("the bundle gives %+v, want %+v", again, after)
	}
	explainsEveryColumn(bundle)

	p.Env = []string{otherArithmetic}
	changes := []string{"", "posterior.description_length_mean*1.02", "posterior.blocks_mean"}
	for k, id := range forge(p, func(run workspace.Run) bool { return run.Label == "main" }, changes) {
		if got := p.Try("replay", id); (got.Status == 3) != (k > 0) {
			t.Errorf("with the change %q: %+v", changes[k], got)
		}
	}
}
