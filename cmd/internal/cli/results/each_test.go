package results

import (
	"slices"
	"testing"
)

func TestManyWarningsOfOneKindAreCounted(t *testing.T) {
	var r Remarks
	for _, day := range []string{"1", "2", "3"} {
		r.addOfKind("nodes_left_out", day, "left out node "+day)
		r.addOfKind("weights_ignored", day, "the weights were ignored")
	}
	r.Add("2", "it is out of date")
	want := []string{
		"1: left out node 1 (and 2 more such warnings, which `blockfit show` gives for each run)",
		"the weights were ignored", "2: it is out of date",
	}
	if got := r.Spell(3); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
