package analysis

import (
	"strings"
	"testing"
)

func TestInTimeOrder(t *testing.T) {
	for names, want := range map[string]bool{
		"1 2 10": true, "2013-06-28 2013-07-01": true, "wave1 wave2 wave3": true, "Mon Wed Sun": true, "before after": true,
		"2 1 3": false, "advice cowork friendship": false, "layer1 layer2 layer3": false, "wave1 year2": false, "Tue Mon": false,
	} {
		if got := InTimeOrder(strings.Fields(names)); got != want {
			t.Errorf("%s: got %v", names, got)
		}
	}
}
