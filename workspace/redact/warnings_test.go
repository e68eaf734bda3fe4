package redact

import (
	"errors"
	"slices"
	"testing"

	"blockfit/analysis"
)

func TestWarningsOfFormat1LoseTheirNodes(t *testing.T) {
	for stored, want := range map[string]string{
		"left out 2 nodes (isolate): 1, 2":                      "left out 2 nodes (isolate)",
		"left out 1 node (one-node block): a (b): c; in x":      "left out 1 node (one-node block)",
		"1 of the 2 refits to it failed; the last said: node 1": "1 of the 2 refits to it failed",
		"left out 2 of the nodes, which lack age":               "left out 2 of the nodes, which lack age",
	} {
		warnings := analysis.Warnings{analysis.Warningf("", "%s", stored)}
		if got := Warnings(warnings)[0]; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAWarningIsAnonymousEvenIfNothingIsMarked(t *testing.T) {
	var warnings analysis.Warnings
	warnings.Addf("", "%d of %s%s", 1, analysis.Count(2, "node"), analysis.Private(": 1"))
	warnings.Addf("", "dropped %q, and then %s", "2", analysis.ListFirst([]string{"9", "2"}, 5))
	warnings.Addf("", "it said: %v", errors.New("node 2 is odd"))
	warnings.Anonymise(nil, func(id string) bool { return id == "1" || id == "2" })
	want := []string{"1 of 2 nodes", `dropped "…", and then …`, "it said: …"}
	if got := Warnings(warnings); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
