package analysis_test

import (
	"cmp"
	"testing"

	"blockfit/analysis"
)

func TestNaturalOrder(t *testing.T) {
	ordered := []string{
		"day/-10", "day/-2", "day/0.25", "day/0.5", "day/02", "day/2", "day/2/am", "day/10", "day/2024-01-31", "day/2024-02-01",
		"day/Advice", "day/advice", "day/friends", "day/wave2", "day/wave10", "days/1", "Night",
	}
	for i, a := range ordered {
		for j, b := range ordered {
			if got := analysis.CompareNatural(a, b); got != cmp.Compare(i, j) {
				t.Errorf("CompareNatural(%q, %q) = %d", a, b, got)
			}
		}
	}
}
