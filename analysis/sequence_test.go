package analysis

import (
	"slices"
	"strings"
	"testing"
)

func TestInTimeOrder(t *testing.T) {
	for names, want := range map[string]bool{
		"1 2 10": true, "2013-06-28 2013-07-01": true, "wave1 wave2 wave3": true, "Mon Wed Sun": true, "before after": true,
		"2 1 3": false, "advice cowork friendship": false, "layer1 layer2 layer3": false, "wave1 year2": false,
		"Mon Wed Tue": false, "post pre": false, "Nov Dec Jan": true, "w/pre w/mid w/post": true,
	} {
		if got := InTimeOrder(strings.Fields(names)); got != want {
			t.Errorf("%s: got %v", names, got)
		}
	}
}

func TestSeriesOrder(t *testing.T) {
	for _, want := range []string{
		"w/pre w/post", "Pre-test Post-test follow-up", "before during after", "baseline endline", "Jan Feb Mar Apr",
		"Nov Dec Jan Feb", "March October", "Sun Mon Tue", "Mon Fri", "Mon Tue Wed Thu Fri Sat Sun", "morning afternoon night",
		"wave2 wave10", "advice post pre", "Mar March May",
	} {
		names := slices.Sorted(strings.FieldsSeq(want))
		slices.SortFunc(names, SeriesOrder(names))
		if got := strings.Join(names, " "); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
