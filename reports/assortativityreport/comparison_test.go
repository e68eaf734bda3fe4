package assortativityreport

import (
	"strings"
	"testing"

	"blockfit/analysis"
	"blockfit/analysis/community"
)

func TestASeriesInWhichOnlyStepsCanBeTested(t *testing.T) {
	for p, want := range map[float64]string{
		0.5: "The test finds no difference between the assortativities (p = 0.500).",
		0.01: "The assortativities differ (p = 0.010). The clearest step is from day2 on: " +
			"the mean is 0.400, against 0.100 before",
	} {
		c := &comparison{
			Runs: []coefficient{{Name: "day1"}, {Name: "day2"}}, PValue: analysis.Float(p),
			Differences: []difference{{Second: 1, PAdjusted: analysis.NoFloat()}},
			Step:        &community.Step{From: 1, Before: 0.1, After: 0.4, PAdjusted: p, Finding: p < 0.05},
		}
		if got := verdict(c); !strings.HasPrefix(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
