package partition

import (
	"reflect"
	"strings"
	"testing"
)

func period(ids string, labels ...int32) Named {
	return Named{IDs: strings.Split(ids, ""), Labels: labels, Blocks: make([]string, len(Sizes(labels)))}
}

func TestFlowCountsThoseWhoComeAndGo(t *testing.T) {
	before, after := period("abcdeg", 0, 0, 1, 1, -1, -1), period("bcdefg", 1, 1, -1, 0, 0, -1)
	want := []Cell{{-1, 0, 2}, {0, -1, 1}, {0, 1, 1}, {1, -1, 1}, {1, 1, 1}}
	if got := Flow(before, after); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestABlockContinuesItsMatchOnlyIfTheyShareMostOfTheSmaller(t *testing.T) {
	got := Lineages([]Named{
		period("abcdefgh", 0, 0, 0, 0, 1, 1, 1, 1),
		period("abcdefgh", 1, 1, 1, 2, 0, 0, 0, 0),  // renamed, and d splits off
		period("abcdefgh", 0, 1, 2, 3, 0, 1, 2, -1), // mixed up, but for d
	})
	if want := [][]int{{0, 1}, {1, 0, 2}, {3, 4, 5, 2}}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
