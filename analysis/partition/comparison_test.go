package partition_test

import (
	"reflect"
	"strings"
	"testing"

	"blockfit/analysis"
	"blockfit/analysis/partition"
)

var (
	monday = partition.Named{
		Name: "monday", IDs: strings.Fields("a b c d e f g"),
		Labels: []int32{0, 0, 1, 1, 1, 1, 2}, Blocks: strings.Fields("x y z"),
	}
	tuesday = partition.Named{
		Name: "tuesday", IDs: strings.Fields("a b c d e f h"),
		Labels: []int32{2, 2, 0, 1, 1, 1, 3}, Blocks: strings.Fields("p q r s"),
	}
)

func TestConfusionPutsMatchedBlocksOnTheDiagonal(t *testing.T) {
	c, err := partition.CompareAll(t.Context(), []partition.Named{monday, tuesday})
	if err != nil {
		t.Fatal(err)
	}
	want := &partition.Confusion{
		Rows: []string{"y", "x"}, Columns: []string{"q", "r", "p"},
		Counts: [][]int{{3, 0, 1}, {0, 2, 0}}, Matched: 2,
	}
	if !reflect.DeepEqual(c.Confusion, want) || c.Pairs[0].Nodes != 6 || c.Mismatch != 1.0/6 {
		t.Errorf("got %+v and %+v, want %+v", c.Pairs, c.Confusion, want)
	}
}

func TestThreePartitionsGiveMatrices(t *testing.T) {
	c, err := partition.CompareAll(t.Context(), []partition.Named{monday, tuesday, monday})
	if err != nil {
		t.Fatal(err)
	}
	const sixth = 1.0 / 6
	want := [][]analysis.Float{{0, sixth, 0}, {sixth, 0, sixth}, {0, sixth, 0}}
	if !reflect.DeepEqual(c.Matrix.Mismatch, want) || c.Scores != nil {
		t.Errorf("got %+v, want %v", c.Matrix, want)
	}
}

func TestPartitionsMustShareANode(t *testing.T) {
	other := partition.Named{Name: "other", IDs: []string{"z"}, Labels: []int32{0}, Blocks: []string{"1"}}
	_, err := partition.CompareAll(t.Context(), []partition.Named{monday, other})
	if err == nil || !strings.Contains(err.Error(), "share no node") {
		t.Errorf("got %v", err)
	}
}

func TestAPairThatSharesNoNodeIsLeftOutOfASeries(t *testing.T) {
	strangers := partition.Named{IDs: []string{"x", "y"}, Labels: []int32{0, 1}}
	c, err := partition.CompareAll(t.Context(), []partition.Named{monday, strangers, tuesday})
	if err != nil || len(c.Pairs) != 1 || c.Pairs[0].Second != 2 || c.Matrix.AMI[0][1].Exists() {
		t.Errorf("got %+v, %v", c, err)
	}
}
