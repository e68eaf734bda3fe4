package partitionreport

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"blockfit/analysis/network"
	"blockfit/analysis/partition"
	"blockfit/reports"
	"blockfit/reports/document"
	"blockfit/reports/internal/reporttest"
	"blockfit/reports/internal/seq"
)

func TestSplitBlocksAreToldFromDisagreement(t *testing.T) {
	for _, c := range []struct {
		counts   [][]int
		mismatch float64
		want     string
	}{
		{[][]int{{5, 0, 4}, {0, 10, 1}}, 0.25, "columns splits the blocks of rows. Apart from those splits, " +
			"5% disagree"},
		{[][]int{{5, 0}, {0, 10}, {5, 0}}, 0.25, "rows splits the blocks of columns. Apart from those splits, " +
			"0% disagree"},
		{[][]int{{8, 2}, {2, 8}}, 0.2, ""},
		{[][]int{{10, 0}, {0, 10}}, 0, ""},
	} {
		got := subdivision(&partition.Comparison{
			Partitions: []partition.Summary{{Name: "rows", Blocks: len(c.counts)}, {Name: "columns", Blocks: len(c.counts[0])}},
			Pairs:      []partition.Pair{{Nodes: 20, Scores: partition.Scores{AMI: 0.5, Mismatch: c.mismatch}}},
			Confusion:  &partition.Confusion{Columns: make([]string, len(c.counts[0])), Counts: c.counts},
		})
		if !strings.Contains(got, c.want) || (got == "") != (c.want == "") {
			t.Errorf("%v: got %q, want %q", c.counts, got, c.want)
		}
	}
}

// compare compares partitions named p1, p2 and so on. Each letter is a node's block, and a dot is none.
func compare(t *testing.T, partitions ...string) (*partition.Comparison, *reporttest.Page) {
	var named []partition.Named
	for k, letters := range partitions {
		labels := seq.Map([]byte(letters), func(letter byte) int32 { return max(int32(letter)-'a', network.Missing) })
		blocks := strings.Split("abcdefghijklmnopqrstuvwxyz"[:slices.Max(labels)+1], "")
		ids := network.NumberedIDs(len(labels))
		named = append(named, partition.Named{Name: fmt.Sprint("p", k+1), IDs: ids, Labels: labels, Blocks: blocks})
	}
	c, err := partition.CompareAll(t.Context(), named)
	reporttest.Check(t, err)
	return c, reporttest.Write(t, func(s *document.Section) { Section(s, c, nil, reports.Look{}) })
}

func TestAgreementIsWordedByItsStrength(t *testing.T) {
	halves := strings.Repeat("a", 10) + strings.Repeat("b", 10)
	for other, want := range map[string][]string{
		"bbbbbbbbbbaaaaaaaaaa": {"are the same on the 20 nodes", "information is 1.000", " 0% of the nodes disagree"},
		"aaaaaaaaabbbbbbbbbbb": {"agree closely", " 5% of the nodes disagree"},
		"aaaaaaaabbbbbbbbbbaa": {"agree in part", "20% of the nodes disagree"},
		"abababababababababab": {"hardly agree", "50% of the nodes disagree"},
	} {
		c, page := compare(t, halves, other)
		page.Says(want...)
		if len(Warnings(c)) > 0 {
			t.Errorf("partitions of the same nodes have the warnings %v", Warnings(c))
		}
	}
}

func TestConfusionCountsTheSharedNodes(t *testing.T) {
	c, page := compare(t, "aaaaabbbb", "bbbbaaaa.")
	page.Says("on the 8 nodes that they share")
	summary := reporttest.Read(t, Summary(c, reports.Look{}))
	for _, confusion := range []reporttest.Table{summary.Table("p1"), reporttest.Export(t, Tables(), "confusion", nil, c)} {
		confusion.HasTexts("p1", "a", "b")
		confusion.HasNumbers("b", 4, 0)
		confusion.HasNumbers("a", 1, 3)
	}
	reporttest.Export(t, Tables(), "scores", nil, c).HasNumbers("mismatch", 1.0/8)
	reporttest.Contains(t, strings.Join(Warnings(c).Texts(), ""), "p1 places 9 nodes and p2 places 8, of which 8 are in both")
}

func TestManyPartitionsAreRanked(t *testing.T) {
	c, page := compare(t, "aaaabbbb", "abababab", "bbbbaaaa")
	page.Says("p1 and p3 are most alike (adjusted mutual information 1.000), and p1 and p2 least")
	reporttest.Contains(t, Headline(c), " to 1.000")
	reporttest.Contains(t, reporttest.Refusal(t, Tables(), "confusion", nil, c), "of two partitions")
}

func TestACutConfusionTableSaysSo(t *testing.T) {
	letters := strings.Repeat("abcdefghijklmnopqrst", 2)
	c, _ := compare(t, letters, letters)
	summary := reporttest.Read(t, Summary(c, reports.Look{Spelling: reporttest.Brackets}))
	summary.Says("the first 12; `blockfit export [what confusion]`")
	shown, whole := summary.Table("p1"), reporttest.Export(t, Tables(), "confusion", nil, c)
	if shown.Rows != 12 || whole.Rows != 20 {
		t.Errorf("%d rows are shown and %d exported, want 12 and 20", shown.Rows, whole.Rows)
	}
}
