package main

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"blockfit/cmd/internal/clitest"
)

// A statedPair is a pair of blocks as --json gives it.
type statedPair struct {
	R, S                 string
	Edges, Dyads, Excess float64
	Finding              bool
}

var (
	listOfFindings = regexp.MustCompile(
		`(?m)^- \*\*(?:Within blocks|Between blocks|Who sends to whom)\.\*\* [^:]*?(\d+)[^:]*: (.*)\.$`)
	findingWithRate = regexp.MustCompile(`^(?:block )?(\S+)(?: [–→] (\S+))? \((\d+(?:\.(\d+))?)(%?) against `)
)

// The opening of a report counts the findings, names the strongest in order, and gives each its observed rate.
func TestTheOpeningAgreesWithTheNumbers(t *testing.T) {
	for name, commands := range map[string][2]string{
		"email":  {"email_edges.txt.gz email_departments.txt.gz --directed --columns id,department", "--by department"},
		"italy":  {"italy_edges.csv italy_nodes.csv", "--by party"},
		"lastfm": {"lastfm_edges.csv lastfm_nodes.csv", "--by target"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p, files := clitest.New(t), strings.Fields(commands[0])
			p.Run(append([]string{
				"import", clitest.Shared(t, "data/"+files[0]), "--nodes", clitest.Shared(t, "data/"+files[1]), "--name", name,
			}, files[2:]...)...)
			pairs := clitest.JSON[struct {
				Result struct{ ML struct{ Phi []statedPair } }
			}](p, append([]string{"fit", "blocks", name}, strings.Fields(commands[1])...)...).Result.ML.Phi
			p.Run("report", "last", "-o", "r.md")
			readsAsEnglish(t, p.Read("r.md"))
			lists := listOfFindings.FindAllStringSubmatch(p.Read("r.md"), -1)
			if len(lists) != 2 {
				t.Fatalf("the opening has the lists %q", lists)
			}
			for k, list := range lists {
				checkList(t, list[1], strings.Split(list[2], "; "), pairs, k == 0)
			}
		})
	}
}

// checkList checks a list of the findings within blocks, or of those between them, and the count that leads it.
func checkList(t *testing.T, count string, items []string, pairs []statedPair, within bool) {
	t.Helper()
	left := map[[2]string]statedPair{}
	for _, pair := range pairs {
		if pair.Finding && (pair.R == pair.S) == within {
			left[[2]string{pair.R, pair.S}] = pair
		}
	}
	if count != strconv.Itoa(len(left)) {
		t.Errorf("the sentence counts %s findings of %d", count, len(left))
	}
	for _, item := range items {
		if item == fmt.Sprintf("and %d more", len(left)) {
			return
		}
		parts := findingWithRate.FindStringSubmatch(item)
		if parts == nil {
			t.Fatalf("cannot read %q", item)
		}
		if within {
			parts[2] = parts[1]
		}
		pair, found := left[[2]string{parts[1], parts[2]}]
		if !found && strings.Contains(item, " – ") {
			pair, found = left[[2]string{parts[2], parts[1]}]
		}
		delete(left, [2]string{pair.R, pair.S})
		stated, _ := strconv.ParseFloat(parts[3], 64) // it has matched as a number
		rate := pair.Edges / pair.Dyads * math.Pow(100, float64(len(parts[5])))
		if !found || math.Abs(stated-rate) > 0.5001*math.Pow10(-len(parts[4])) {
			t.Errorf("%q stands for %+v", item, pair)
		}
		for _, other := range left {
			if other.Excess > pair.Excess {
				t.Errorf("%q comes before the stronger %+v", item, other)
			}
		}
	}
	if len(left) > 0 {
		t.Errorf("the list leaves out %v", left)
	}
}
