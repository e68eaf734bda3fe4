package reports_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"blockfit/reports"
	"blockfit/reports/document"
	"blockfit/reports/internal/reporttest"
	"blockfit/reports/internal/seq"
)

// An evening in New York, when it is already the next day in UTC.
var evening = time.Date(2024, 3, 1, 22, 30, 0, 0, time.FixedZone("EST", -5*3600))

func run(id, kind string) reports.Entry {
	data := []reports.Data{{Network: "school", Version: "v1", Hash: "h1", AttributesHash: "a1"}}
	return reports.Entry{
		Record: reports.Record{ID: id, Command: "blockfit fit " + kind, Blockfit: "1.0", Time: evening, Data: data},
		Title:  "Model of school", Kind: kind, Of: "school",
		Result: func(s *document.Section) error {
			s.Textf("Result of %s.", id)
			return nil
		},
	}
}

func project(t *testing.T, p reports.Project) *reporttest.Page {
	source := reports.Source{File: "school.csv", SHA256: "abc"}
	version := func(id string) reports.Record {
		return reports.Record{ID: id, Data: []reports.Data{{Hash: "hash of " + id}}, Sources: []reports.Source{source}}
	}
	p.Networks = []reports.Network{
		{Name: "school", Versions: []reports.Record{version("v1"), version("v2")}},
		{Name: "town", Versions: []reports.Record{{ID: "v3", Data: []reports.Data{{}}}}},
	}
	doc, err := p.Document()
	reporttest.Check(t, err)
	return reporttest.Read(t, doc)
}

func selection(t *testing.T, entries ...reports.Entry) *reporttest.Page {
	doc, err := reports.Selection(entries, "f00d")
	reporttest.Check(t, err)
	return reporttest.Read(t, doc)
}

func TestWhatUnderminesAResultComesBeforeIt(t *testing.T) {
	e := run("r1", "sbm")
	e.Seed, e.Caveats = new(uint64(7)), []string{"run r0 was retracted"}
	e.Warnings = []string{"weights were ignored"}
	e.Notes = []reports.Note{
		{Text: "for the\npaper", Time: evening}, {Text: "wrong file", Retracts: true},
	}
	rest := selection(t, e).Text()
	for _, phrase := range []string{
		"retracted on", "wrong file", "Warning: run r0 was retracted.",
		"Result of r1.",
		"Warning: weights were ignored.", "Note. for the paper (2024-03-02)", "at 2024-03-02 03:30 UTC", "seed 7",
		"blockfit replay r1", "blockfit verify --head f00d",
	} {
		reporttest.Contains(t, rest, phrase)
		_, rest, _ = strings.Cut(rest, phrase)
	}
}

func TestSeveralEntriesShareOneAudit(t *testing.T) {
	labelled := run("r2", "sbm")
	labelled.Label = "final"
	page := selection(t, run("r1", "sbm"), labelled)
	page.Says("# Report on school\n", "## Model of school (r1)\nResult of r1.", "## Model of school (final)\nResult of r2.")
	page.Omits("Warning", "Seed")
	if n := strings.Count(page.Text(), "f00d"); n != 1 {
		t.Errorf("the head is named %d times", n)
	}
}

func TestAResultThatCannotBeWrittenFailsTheReport(t *testing.T) {
	broken, failure := run("r1", "sbm"), errors.New("unreadable")
	broken.Result = func(*document.Section) error { return failure }
	_, ofOne := reports.Selection([]reports.Entry{broken}, "")
	_, ofTwo := reports.Selection([]reports.Entry{run("r0", "sbm"), broken}, "")
	_, ofProject := reports.Project{Comparisons: []reports.Entry{broken}}.Document()
	for _, err := range []error{ofOne, ofTwo, ofProject} {
		if !errors.Is(err, failure) {
			t.Errorf("got %v", err)
		}
	}
}

func TestASmallProjectIsShownWhole(t *testing.T) {
	stale, failed := run("r1", "sbm"), run("r3", "latent")
	stale.Stale, failed.Result = true, nil
	runs := []reports.Entry{stale, run("r2", "sbm"), failed}
	comparisons := []reports.Entry{run("c1", "partitions")}
	page := project(t, reports.Project{Runs: runs, Comparisons: comparisons, Retracted: 2, Head: "f00d"})
	page.Says("has 2 networks, 3 runs and 1 comparison. It leaves out 2 retracted runs.", "Version v1", "The current version, v2",
		"hash of v2", "Result of r1.", "Result of r2.", "Result of c1.", "# blockfit fit sbm\nblockfit replay r2", "--head f00d")
	page.Omits("replay r3", "shown in full")
	page.Table("Runs").HasNumbers("Runs", 3, 0)
	page.Table("Its runs").HasTexts("Its runs", "r1", "r2", "r3")
	page.Table("Run").HasTexts("Network", "school (data since changed)", "school", "school")
	if n := strings.Count(page.Text(), "school.csv"); n != 1 {
		t.Errorf("the source of two versions is listed %d times", n)
	}
}

func TestManySlicesDoNotCrowdOutOtherRuns(t *testing.T) {
	runs := []reports.Entry{run("main", "blocks")}
	for k := range 20 {
		runs = append(runs, run(fmt.Sprint("day", k), "nodes"))
		runs[k+1].Of = fmt.Sprint("office/", k)
	}
	project(t, reports.Project{Runs: runs}).Says("Result of main.", "Result of day19.")
}

func TestALargeProjectShowsTheRunsThatMatter(t *testing.T) {
	var runs []reports.Entry
	for k := range 30 {
		runs = append(runs, run(fmt.Sprint("r", k), "sbm"))
	}
	inFull := func() (shown []int) {
		text := project(t, reports.Project{Runs: runs}).Text()
		return seq.Filter(seq.Indices(30), func(k int) bool { return strings.Contains(text, fmt.Sprintf("Result of r%d.", k)) })
	}
	runs[2].Notes, runs[5].Kind, runs[9].Label = []reports.Note{{Text: "odd"}}, "latent", "final"
	if got := inFull(); !slices.Equal(got, []int{2, 5, 9, 29}) {
		t.Errorf("runs %v are shown; want the one with a note, the newest of each kind, and the one with a label", got)
	}

	for k := range 14 {
		runs[k].Notes = []reports.Note{{Text: fmt.Sprint("remark ", k)}}
	}
	if got := inFull(); !slices.Equal(got, seq.Indices(14)[2:]) {
		t.Errorf("runs %v are shown; want the newest 12 with notes", got)
	}
	page := project(t, reports.Project{Runs: runs})
	page.Says("r0 remark 0", "r1 remark 1", "blockfit report ID", "blockfit replay r20")
	if rows := page.Table("Run").Rows; rows != 30 {
		t.Errorf("the index has %d rows", rows)
	}
}

func TestTitlesNameTheOptionsThatTellRunsApart(t *testing.T) {
	var runs []reports.Entry
	for k, options := range []string{
		`{"by":["class"],"effects":"node","folds":10,"keep_all":false,"price":1}`,
		`{"by":["class"],"effects":"block","folds":10,"keep_all":false,"price":2}`,
		`{"by":["class","sex"],"effects":"node","folds":10,"keep_all":false,"price":3}`,
		`{"by":["class"],"effects":"node","folds":10,"keep_all":true,"price":4}`,
	} {
		e := run(fmt.Sprint("r", k), "blocks")
		e.Title, e.Options = "Model", options
		runs = append(runs, e)
	}
	project(t, reports.Project{Runs: runs}).Says("Model, by class, effects node (r0)", "Model, by class, effects block (r1)",
		"Model, by class and sex, effects node (r2)", "Model, by class, effects node, keep all (r3)")
}
