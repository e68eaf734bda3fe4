package document

import (
	"bytes"
	"fmt"
	"math"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	goldhtml "github.com/yuin/goldmark/renderer/html"
	"golang.org/x/net/html"
	"pgregory.net/rapid"

	"blockfit/analysis/propertytest"
	"blockfit/analysis/table"
	"blockfit/reports/figures/canvas"
)

var awkward = []string{
	"a|b", "<b>", `"x"`, "*x*", "$x$", "_x_", "a_b_c", "`x`", "``", "[x](y)", "![x](y)", "&amp;", `a\b`, `a\`,
	`\(x\)`, "~~x~~", "H~2~O", "2^10^",
	"@alice", "# x", "x #", "x {#id}", "- x", "+ x", "1. x", "a) x", "(i) x", "iv. x", "> x", "% x", ": x",
	"Table: x", "===", "---", "a--b", "a...", "O'Brien",
	":smile:", ":+1:", "<!-- x -->", "</td></table>", "<script>alert(1)</script>", "x!", "1 < 2 > 0", "[^1]", "φ 北京", "::: x",
}

// everywhere puts each text in every place that a document has for one.
func everywhere(texts []string) (doc *Section, want []string) {
	doc, want = New("Title"), []string{"Title"}
	for k, text := range texts {
		s := doc.Section(text)
		s.Textf("%s", text)
		s.Paragraph(Strong(text), Plain(" and "), Code(text), Plain(" and "+text), Link(text, "key"))
		s.List(text)
		s.Warning(text)
		s.Code(text)
		s.Table(text, table.Of([]int{0}, []string{text}, func(int) []table.Value { return []table.Value{table.Text(text)} }))
		want = append(want, text, text, text+" and "+text+" and "+text+text, text, "Warning: "+text, text,
			fmt.Sprintf("Table %d. %s", k+1, text), text, text)
	}
	return doc, want
}

// blockTexts returns what a browser would show in each block of a page.
func blockTexts(t rapid.TB, page []byte) (texts []string) {
	root, err := html.Parse(bytes.NewReader(page))
	if err != nil {
		t.Fatal(err)
	}
	for node := range root.Descendants() {
		blocks := []string{"h1", "h2", "p", "li", "aside", "pre", "th", "td"}
		if node.Type == html.ElementNode && slices.Contains(blocks, node.Data) {
			var text strings.Builder
			for inner := range node.Descendants() {
				if inner.Type == html.TextNode {
					text.WriteString(inner.Data)
				}
			}
			texts = append(texts, strings.TrimSpace(text.String()))
		}
	}
	return texts
}

func checkTexts(t rapid.TB, page []byte, want []string) {
	t.Helper()
	got := blockTexts(t, page)
	for k := range want {
		if k >= len(got) || got[k] != want[k] {
			t.Fatalf("block %d: got %q, want %q", k, got[min(k, len(got)):min(k+1, len(got))], want[k])
		}
	}
}

func gitHubFlavoured(t rapid.TB, markdown []byte) []byte {
	var page bytes.Buffer
	converter := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(goldhtml.WithUnsafe()))
	if err := converter.Convert(markdown, &page); err != nil {
		t.Fatal(err)
	}
	return page.Bytes()
}

func TestTextAppearsAsTyped(t *testing.T) {
	doc, want := everywhere(awkward)
	t.Run("HTML", func(t *testing.T) { checkTexts(t, doc.HTML(), want) })
	t.Run("GitHub", func(t *testing.T) { checkTexts(t, gitHubFlavoured(t, doc.Markdown("f")), want) })
	for _, dialect := range []string{"markdown", "gfm"} {
		t.Run("pandoc "+dialect, func(t *testing.T) {
			if _, err := exec.LookPath("pandoc"); err != nil {
				t.Skip(err)
			}
			pandoc := exec.CommandContext(t.Context(), "pandoc", "--from", dialect, "--wrap", "none")
			pandoc.Stdin = bytes.NewReader(doc.Markdown("f"))
			page, err := pandoc.Output()
			if err != nil {
				t.Fatal(err)
			}
			checkTexts(t, page, want)
		})
	}
}

func TestAnyPunctuationAppearsAsTyped(t *testing.T) {
	propertytest.Check(t, func(t *rapid.T) {
		doc, want := everywhere([]string{rapid.StringMatching(`[[:punct:]a1]{1,4}( [[:punct:]a1]{1,4})?`).Draw(t, "text")})
		checkTexts(t, doc.HTML(), want)
		checkTexts(t, gitHubFlavoured(t, doc.Markdown("f")), want)
	})
}

func TestLineBreaksStayInTheirCell(t *testing.T) {
	doc := New("a\nb\x1b\u202e")
	doc.Table("", table.Of([]int{0}, []string{"x"}, func(int) []table.Value { return []table.Value{table.Text("c\r\n| d")} }))
	checkTexts(t, gitHubFlavoured(t, doc.Markdown("f")), []string{`a\nb\x1b\u202e`, "Table 1.", "x", `c\r\n| d`})
}

func TestNumber(t *testing.T) {
	for x, want := range map[float64]string{
		0: "0", 0.0012345: "0.00123", -0.0135: "-0.0135", 0.5: "0.500", 1.23456: "1.235", -12.345678: "-12.35", -123.44: "-123.4",
		-1234567.89: "-1,234,567.9", 3e-9: "3.00e-09", math.Inf(1): "–",
	} {
		if got := Number(x); got != want {
			t.Errorf("Number(%v) = %s, want %s", x, got, want)
		}
	}
}

func TestLongTableSaysThatItIsCut(t *testing.T) {
	doc := New("Title")
	doc.Table("Rows.", table.Table{Rows: 100_000, Columns: []table.Column{{Name: "n", Cell: table.Integer[int]}}})
	for rows, page := range map[int][]byte{MaxRows: gitHubFlavoured(t, doc.Markdown("f")), pageCells: doc.HTML()} {
		got := blockTexts(t, page)
		if len(got) != 3+rows || got[1] != "Table 1. Rows. The first "+Integer(rows)+" of 100,000 rows are shown." {
			t.Errorf("got %d blocks, of which the caption is %q", len(got), got[1])
		}
	}
}

func TestFiguresHaveDistinctSafeNames(t *testing.T) {
	doc := New("Title")
	for _, s := range []*Section{doc, doc, doc.KeyedSection("3fa9", "Run").Section("Inner")} {
		s.Figure("../Map", "", canvas.New(10, 10))
	}
	files, err := doc.Figures(t.Context(), canvas.SVG)
	if err != nil {
		t.Fatal(err)
	}
	markdown := string(doc.Markdown("my (best) figures"))
	for k, want := range []string{"map.svg", "map-2.svg", "3fa9-map.svg"} {
		if files[k].Name != want || !strings.Contains(markdown, "](my%20%28best%29%20figures/"+want+")") {
			t.Errorf("figure %d is %s, want %s, linked from\n%s", k, files[k].Name, want, markdown)
		}
	}
}
