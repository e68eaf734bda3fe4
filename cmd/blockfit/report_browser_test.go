package main

import (
	"cmp"
	"context"
	"encoding/csv"
	"encoding/json"
	"encoding/xml"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"blockfit/cmd/internal/clitest"
)

const probePage = `<!DOCTYPE html><meta charset="utf-8">
<iframe style="width: 1300px; color-scheme: light" src="report.html"></iframe>
<iframe style="width: 390px; color-scheme: dark; position: fixed; top: 0" src="report.html"></iframe>
<iframe style="width: 1300px; color-scheme: light" src="report.html" sandbox="allow-same-origin"></iframe>
<script src="probe.js"></script>`

// A pageLayout is what the browser made of the page in one frame.
type pageLayout struct {
	Background                                        string
	Overflow, Scrolling, Unsigned, BoxedRows, Buttons int
	Cells, Labels, Hovers, Stray, Clipped, DeadLinks  []string
	SmallestLabel                                     float64
	Stacked                                           bool
}

// A probeOutcome is what testdata/probe.js saw.
type probeOutcome struct {
	Error                                 string
	Layouts                               []pageLayout // on a desktop, on a phone, and without the script
	Unfolded                              [2]int
	Ascending, Descending, Nodes          []string
	Block                                 string
	Partners, Filtered, Lit, Faded, Found []string
	CSVName, CSV, SVGName, SVG            string
	PNGWidth                              int
	Ringed                                bool
}

func chromium(ctx context.Context, t *testing.T, args ...string) *exec.Cmd {
	flags := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--user-data-dir=" + t.TempDir(),
	}
	if os.Geteuid() == 0 {
		flags = append(flags, "--no-sandbox") // without which it does not start as root
	}
	command := exec.CommandContext(ctx, "chromium", append(flags, args...)...)
	command.Cancel = func() error { return command.Process.Signal(os.Interrupt) } // so that it ends its own processes
	command.WaitDelay = 10 * time.Second
	return command
}

// probe serves the project's report.html with the probe, and returns what that posts back.
func probe(t *testing.T, p *clitest.Project) (outcome probeOutcome) {
	posted := make(chan error, 1)
	routes := http.NewServeMux()
	routes.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, probePage) })
	routes.Handle("GET /report.html", http.FileServer(http.Dir(p.Path("."))))
	routes.Handle("GET /probe.js", http.FileServer(http.Dir("testdata")))
	routes.HandleFunc("POST /outcome", func(_ http.ResponseWriter, r *http.Request) {
		posted <- json.NewDecoder(r.Body).Decode(&outcome)
	})
	server := httptest.NewServer(routes)
	defer server.Close()

	ctx, stop := context.WithTimeout(t.Context(), 2*time.Minute)
	browser := chromium(ctx, t, server.URL)
	err := browser.Start()
	if err == nil {
		select {
		case err = <-posted:
		case <-ctx.Done():
			err = ctx.Err()
		}
	}
	stop()
	_ = browser.Wait() // which reports that it was stopped
	if err != nil || outcome.Error != "" {
		t.Fatal(err, outcome.Error)
	}
	return outcome
}

func TestReportInABrowser(t *testing.T) {
	if _, err := exec.LookPath("chromium"); err != nil {
		t.Skip(err)
	}
	p := reportProject(t)
	p.Run("fit", "blocks", "net", "--by", "team", "--effects", "block")
	p.Run("compare", "known", "last")
	p.Run("fit", "communities", "net")
	p.Run("report", "--ids", "-o", "report.html")
	seen := probe(t, p)

	t.Run("layout", func(t *testing.T) { checkLayouts(t, seen.Layouts) })
	t.Run("tables", func(t *testing.T) { checkTables(t, seen) })
	t.Run("figures", func(t *testing.T) { checkFigures(t, seen) })
	t.Run("printed", func(t *testing.T) {
		if _, err := exec.LookPath("pdftotext"); err != nil {
			t.Skip(err)
		}
		if err := chromium(t.Context(), t, "--print-to-pdf="+p.Path("printed.pdf"), p.Path("report.html")).Run(); err != nil {
			t.Fatal(err)
		}
		text, err := exec.CommandContext(t.Context(), "pdftotext", p.Path("printed.pdf"), "-").Output()
		if err != nil {
			t.Fatal(err)
		}
		for _, control := range []string{"Contents", "Save CSV", "Save SVG", "Show all", "Scroll", "↕"} {
			if strings.Contains(string(text), control) {
				t.Errorf("%q is printed", control)
			}
		}
		reportHas(t, string(text), append([]string{"Audit appendix", "Adaptive lasso", "The first 25 rows"}, reportLabels...)...)
	})
}

func checkLayouts(t *testing.T, layouts []pageLayout) {
	for k, name := range []string{"desktop", "phone", "without the script"} {
		frame, phone := layouts[k], k == 1
		if want := map[bool]string{false: "rgb(255, 255, 255)", true: "rgb(20, 23, 28)"}[phone]; frame.Background != want {
			t.Errorf("%s: the background is %s, want %s", name, frame.Background, want)
		}
		if frame.Overflow > 0 || len(frame.Stray)+len(frame.Clipped)+len(frame.DeadLinks) > 0 {
			t.Errorf("%s: %d pixels too wide; stray elements %q, clipped labels %q, dead links %q",
				name, frame.Overflow, frame.Stray, frame.Clipped, frame.DeadLinks)
		}
		if frame.Stacked != phone || frame.SmallestLabel < 8 || frame.BoxedRows > 0 {
			t.Errorf("%s: stacked is %t, the smallest label has %.1f pixels, and %d boxes hide rows",
				name, frame.Stacked, frame.SmallestLabel, frame.BoxedRows)
		}
		if phone && (frame.Scrolling == 0 || frame.Unsigned > 0) {
			t.Errorf("%s: of the %d parts that scroll, %d do not say so", name, frame.Scrolling, frame.Unsigned)
		}
		if (frame.Buttons == 0) != (k == 2) || !slices.Equal(frame.Cells, layouts[0].Cells) {
			t.Errorf("%s: %d buttons, or other cells than on a desktop", name, frame.Buttons)
		}
		for _, label := range reportLabels {
			hover := slices.ContainsFunc(frame.Hovers, func(text string) bool {
				return strings.HasPrefix(text, "within "+label+": φ = ")
			})
			if !slices.Contains(frame.Cells, label) || !slices.Contains(frame.Labels, label) || !hover {
				t.Errorf("%s: %s is not as typed in a table, a figure and a hover text", name, label)
			}
		}
	}
}

func checkTables(t *testing.T, seen probeOutcome) {
	byNumber := func(a, b string) int {
		x, _ := strconv.ParseFloat(a, 64)
		y, _ := strconv.ParseFloat(b, 64)
		return cmp.Compare(x, y)
	}
	slices.Reverse(seen.Descending)
	sorted := slices.IsSortedFunc(seen.Ascending, byNumber)
	if len(seen.Ascending) != 21 || !sorted || !slices.Equal(seen.Ascending, seen.Descending) {
		t.Errorf("the 21 pairs by φ: %q, and the reverse of the other way: %q", seen.Ascending, seen.Descending)
	}
	if want := []string{"n8", "n9", "n10"}; len(seen.Nodes) != 25 || !slices.Equal(seen.Nodes[8:11], want) {
		t.Errorf("the nodes by id: %q", seen.Nodes)
	}
	if want := []string{"n17", "<b>"}; !slices.Equal(seen.Filtered, want) || seen.Unfolded != [2]int{25, 90} {
		t.Errorf("the filter left %q, want %q; without the script %v rows show", seen.Filtered, want, seen.Unfolded)
	}
	ofOthers := slices.ContainsFunc(seen.Partners, func(pair string) bool { return !strings.Contains(pair, seen.Block) })
	if len(seen.Partners) != len(reportLabels) || ofOthers {
		t.Errorf("the pairs of %s: %q", seen.Block, seen.Partners)
	}

	rows, err := csv.NewReader(strings.NewReader(seen.CSV)).ReadAll()
	if err != nil || len(rows) != 1+len(seen.Partners) || rows[0][0] != "Pair" || !strings.HasSuffix(seen.CSVName, ".csv") {
		t.Fatalf("%s holds %q: %v", seen.CSVName, seen.CSV, err)
	}
	for k, pair := range seen.Partners {
		if strings.HasPrefix(pair, "=") {
			pair = "'" + pair
		}
		if _, err := strconv.ParseFloat(rows[1+k][2], 64); rows[1+k][0] != pair || err != nil {
			t.Errorf("row %d of the CSV is %q, want %q and a rate", k, rows[1+k], pair)
		}
	}
}

func checkFigures(t *testing.T, seen probeOutcome) {
	var svg struct {
		Width int      `xml:"width,attr"`
		Texts []string `xml:"g>svg>text"`
	}
	if err := xml.Unmarshal([]byte(seen.SVG), &svg); err != nil || !strings.HasSuffix(seen.SVGName, "reduced-graphs.svg") {
		t.Fatalf("%s: %v", seen.SVGName, err)
	}
	reportHas(t, strings.Join(svg.Texts, "\n"), "Maximum likelihood", "Adaptive lasso", "</svg><h1>x", "φ")
	if want := svg.Width * 300 / 96; seen.PNGWidth != want {
		t.Errorf("the PNG is %d pixels wide, want %d", seen.PNGWidth, want)
	}
	ofBlock := func(ends string) bool { return slices.Contains(strings.Fields(ends), "1") }
	ofOthers := func(ends string) bool { return !ofBlock(ends) }
	mixed := slices.ContainsFunc(seen.Lit, ofOthers) || slices.ContainsFunc(seen.Faded, ofBlock)
	if len(seen.Lit) == 0 || len(seen.Faded) == 0 || mixed {
		t.Errorf("pointing at block 1 lights %q and fades %q", seen.Lit, seen.Faded)
	}
	if !slices.Equal(seen.Found, []string{"n1"}) || !seen.Ringed {
		t.Errorf("a search for n1 names %q; ringed is %t", seen.Found, seen.Ringed)
	}
}
