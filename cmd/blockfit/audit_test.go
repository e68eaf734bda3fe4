package main

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"blockfit/analysis"
	"blockfit/cmd/internal/clitest"
	"blockfit/workspace/models"
	"blockfit/workspace/project"
)

// writeClasses writes NAME.csv and NAME_nodes.csv: three classes that mostly keep to themselves.
func writeClasses(p *clitest.Project, name string, nodes int, seed uint64) {
	random := analysis.Random(seed, 0)
	edges, table := []byte("source,target\n"), []byte("id,class,age\n")
	for i := range nodes {
		table = fmt.Appendf(table, "%s%d,%c,%d\n", name, i, 'A'+i%3, 6+random.IntN(6))
		for k := range 6 {
			j := random.IntN(nodes)
			if k < 5 {
				j = (j/3*3 + i%3) % nodes
			}
			edges = fmt.Appendf(edges, "%s%d,%s%d\n", name, i, name, j)
		}
	}
	p.Write(name+".csv", string(edges))
	p.Write(name+"_nodes.csv", string(table))
}

func importArgs(name string) []string {
	return []string{"import", name + ".csv", "--nodes", name + "_nodes.csv"}
}

// projectOfClasses holds the network "pupil".
func projectOfClasses(t *testing.T, nodes int) *clitest.Project {
	p := clitest.New(t)
	writeClasses(p, "pupil", nodes, 1)
	p.Run(importArgs("pupil")...)
	return p
}

// runLines runs commands whose arguments hold no spaces.
func runLines(p *clitest.Project, script string) {
	p.T.Helper()
	for line := range strings.Lines(strings.TrimSpace(script)) {
		p.Run(strings.Fields(line)...)
	}
}

// everyKind makes a run of every model and method, and a comparison of every kind.
const everyKind = `
	fit blocks pupil --by class --terms absdiff(age) --criterion bic,cv --bootstrap 4 --label known
	fit blocks pupil --by class --where age>6 --family poisson --label older
	fit sbm pupil --label found
	fit sbm pupil --method vem --k 2:4
	fit blocks pupil --by run:found
	fit communities pupil --rewirings 4
	fit communities pupil --method louvain --null run:known --rewirings 0
	fit communities pupil --method eigenvector --rewirings 0
	fit communities pupil --method betweenness --rewirings 0
	fit communities pupil --method majority --rewirings 0
	fit latent pupil --starts 2 --label map
	fit latent pupil --method mle --starts 2 --label mle
	fit latent pupil --method mcmc --chains 2
	assortativity pupil --by class --label mixing
	assortativity pupil --by age --permutations 19 --label ages
	nodes pupil --by class
	gof known --draws 20
	compare mixing ages
	compare known older
	compare found attr:class
	compare map mle
	compare known found map --holdout --folds 2`

type auditedRun struct {
	Run, Model, Network, Label, Status string
	Changed                            []string
	Options, Result                    json.RawMessage
	Provenance                         struct {
		User, Command, Platform string
		Sources                 []struct{ File, SHA256 string }
		Inputs                  []struct{ Role, ID string }
		Notes                   []struct{ Text string }
	}
}

type auditedEntry struct{ Hash, Previous, Kind, ID string }

func listRuns(p *clitest.Project, args ...string) []auditedRun {
	p.T.Helper()
	return clitest.JSON[[]auditedRun](p, append([]string{"runs"}, args...)...)
}

func runIDs(list []auditedRun) (ids []string) {
	for _, run := range list {
		ids = append(ids, run.Run)
	}
	return ids
}

// byHand changes a workspace as any other SQLite program could, and returns how many rows it changed.
func byHand(t testing.TB, path, statement string) int64 {
	t.Helper()
	db, err := sql.Open("sqlite", path+"?_pragma=synchronous(off)")
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	result, err := db.Exec(statement)
	if err != nil {
		t.Fatalf("%s: %v", statement, err)
	}
	changed, _ := result.RowsAffected()
	return changed
}

func requireOneFile(p *clitest.Project) {
	p.T.Helper()
	files, _ := os.ReadDir(p.Dir)
	for _, file := range files {
		if name := file.Name(); strings.HasPrefix(name, "blockfit.db") && name != "blockfit.db" {
			p.T.Errorf("%s lies beside the workspace", name)
		}
	}
}

func TestReplayIsIdenticalOnAnyNumberOfCores(t *testing.T) {
	p := projectOfClasses(t, 60)
	p.Env = []string{"GOMAXPROCS=8"}
	runLines(p, everyKind)
	for _, cores := range []string{"1", "8"} {
		p.Env = []string{"GOMAXPROCS=" + cores}
		unseen := slices.Concat(models.Names(false), models.Names(true))
		for _, replay := range clitest.JSON[[]project.Replay](p, "replay", "--all") {
			if replay.Verdict != project.Identical {
				t.Errorf("on %s cores: %+v", cores, replay)
			}
			if k := slices.Index(unseen, replay.Kind); k >= 0 {
				unseen = slices.Delete(unseen, k, k+1)
			}
		}
		if len(unseen) > 0 {
			t.Errorf("everyKind lacks %q", unseen)
		}
	}
	requireOneFile(p)
}

func TestARunCanBeTracedAndRefittedAfterACorrection(t *testing.T) {
	p := projectOfClasses(t, 60)
	p.Write("extra.csv", "id,height\npupil0,120\n")
	p.Write("moved.csv", "id,class\npupil0,B\n")
	runLines(p, `
		fit blocks pupil --by class --label first
		note first checked by eye
		attrs pupil extra.csv`)
	if changed := listRuns(p)[0].Changed; len(changed) != 0 {
		t.Errorf("a new attribute marks the run as changed: %q", changed)
	}
	p.Run("attrs", "pupil", "moved.csv")
	first := clitest.JSON[auditedRun](p, "show", "first")
	if got := first.Provenance; got.Command != "blockfit fit blocks pupil --by class --label first" || got.User == "" ||
		got.Platform == "" ||
		len(got.Sources) != 2 || len(got.Sources[0].SHA256) != 64 || got.Notes[0].Text != "checked by eye" ||
		!strings.Contains(string(first.Options), `"family":"bernoulli"`) || !slices.Equal(first.Changed, []string{"class"}) {
		t.Errorf("got %+v", first)
	}
	if replay := clitest.JSON[project.Replay](p, "replay", first.Run[:8]); replay.Verdict != project.Identical {
		t.Errorf("the old run lost its data: %+v", replay)
	}
	second := clitest.JSON[auditedRun](p, "replay", "first", "--on", "pupil")
	direct := clitest.JSON[auditedRun](p, "fit", "blocks", "pupil", "--by", "class")
	if string(second.Result) == string(first.Result) || string(second.Result) != string(direct.Result) ||
		len(second.Provenance.Sources) != 4 {
		t.Errorf("replay --on is not the fit to the corrected data: %+v", second.Provenance)
	}

	byHand(t, p.Workspace(), "UPDATE run_records SET options = json_set(options, '$.effects', 'block')")
	if got := p.Try("replay", "first"); got.Status != 3 || !strings.Contains(got.Stdout, "differs in") {
		t.Errorf("a result that its options do not give: %+v", got)
	}
}

func TestRunsFilterSortAndRetract(t *testing.T) {
	p := projectOfClasses(t, 60)
	runLines(p, `
		derive pupil --name young --where age<10
		fit communities pupil --resolution 2 --rewirings 0 --label sweep-2
		fit communities pupil --resolution 1 --rewirings 0 --label sweep-1
		fit blocks young --by class --label known`)
	p.Refuses("is aliased", "fit", "blocks", "pupil", "--by", "class", "--terms", "nodematch(class)", "--label", "aliased")
	p.Refuses("has no result", "replay", "last")
	labels := func(args ...string) (spelled string) {
		for _, run := range listRuns(p, args...) {
			spelled += " " + run.Label
		}
		return spelled
	}
	for args, want := range map[string]string{
		"":                                      " sweep-2 sweep-1 known aliased",
		"young":                                 " known",
		"--model blocks":                        " known aliased",
		"--label sweep-*":                       " sweep-2 sweep-1",
		"-n 1":                                  " aliased",
		"--sort resolution -n 3":                " sweep-1 sweep-2 known",
		"--sort modularity -n 1":                " sweep-2 sweep-1",
		"--until 2001-01-01":                    "",
		"--since 2001-01-01 --until 2999-01-01": " sweep-2 sweep-1 known aliased",
	} {
		if got := labels(strings.Fields(args)...); got != want {
			t.Errorf("runs %s: got %q, want %q", args, got, want)
		}
	}
	if status := listRuns(p, "-n", "1")[0].Status; status != "failed" {
		t.Errorf("the refused fit is %s", status)
	}
	p.Refuses(`did you mean "modularity"`, "runs", "--sort", "modulrity")
	p.Refuses("2027-01-31", "runs", "--since", "01/02/2027")
	p.Refuses(`did you mean "known"`, "show", "knwon")

	p.Run("retract", "known", "--why", "wrong subset")
	if got := labels(); strings.Contains(got, "known") || !strings.Contains(labels("--retracted"), "known") {
		t.Errorf("after a retraction: %q", got)
	}
	if shown := p.Run("show", "known"); !strings.Contains(shown.Stdout, "wrong subset") {
		t.Errorf("the reason is not shown: %s", shown.Stdout)
	}
	p.Refuses("retracted", "gof", "known")
	p.Run("verify")
}

func TestOtherFilesAreRefusedUntouched(t *testing.T) {
	p := projectOfClasses(t, 30)
	p.Write("newer.db", p.Read("blockfit.db"))
	byHand(t, p.Path("newer.db"), "PRAGMA user_version = 999")
	byHand(t, p.Path("foreign.db"), "PRAGMA journal_mode = wal; CREATE TABLE bookmarks (url)")
	for file, want := range map[string]string{
		"newer.db": "newer blockfit", "foreign.db": "another program", "pupil.csv": "not a blockfit workspace",
	} {
		before := p.Read(file)
		for _, args := range [][]string{
			{"init", "-w"}, {"runs", "-w"}, {"verify", "-w"}, {"import", "pupil.csv", "-w"}, {"merge"},
		} {
			p.Refuses(want, append(args, file)...)
		}
		p.Refuses("exists", "backup", file)
		if _, err := os.Stat(p.Path(file + "-wal")); p.Read(file) != before || err == nil {
			t.Errorf("%s was touched", file)
		}
	}
	p.Refuses("no workspace", "runs", "-w", "absent.db")
	if _, err := os.Stat(p.Path("absent.db")); err == nil {
		t.Error("listing runs made a workspace")
	}
}

func TestWorkspaceIsFoundAboveAndByName(t *testing.T) {
	p := projectOfClasses(t, 30)
	p.Run("fit", "blocks", "pupil", "--by", "class")
	p.Write("deep/er/file", "")
	below, elsewhere := &clitest.Project{T: t, Dir: p.Path("deep/er")}, clitest.New(t)
	elsewhere.Refuses("no workspace", "runs")
	elsewhere.Env = []string{"BLOCKFIT_WORKSPACE=" + p.Workspace()}
	if len(listRuns(below)) != 1 || len(listRuns(elsewhere)) != 1 {
		t.Error("the workspace was not found")
	}
	below.Run("init")
	if len(listRuns(below)) != 0 || len(listRuns(elsewhere, "-w", below.Workspace())) != 0 {
		t.Error("the nearer workspace, or the flag, does not come first")
	}
}

func TestCompletionKnowsTheWorkspace(t *testing.T) {
	p := projectOfClasses(t, 30)
	p.Run("fit", "blocks", "pupil", "--by", "class", "--label", "known")
	for typed, want := range map[string]string{
		"fit sbm pu":                    "pupil",
		"fit blocks pupil --by class,a": "class,age",
		"show kn":                       "known",
		"compare known attr:c":          "attr:class",
	} {
		if got := p.Run(strings.Fields("__complete " + typed)...).Stdout; !strings.HasPrefix(got, want+"\n:") {
			t.Errorf("%s: got %q, want only %s", typed, got, want)
		}
	}
}

func TestUsersTextCannotCommandTheTerminal(t *testing.T) {
	p := clitest.New(t)
	writeClasses(p, "pupil", 30, 1)
	p.Write("pupil_nodes.csv", strings.ReplaceAll(p.Read("pupil_nodes.csv"), ",A,", ",a|<b>\x1b[2J\u202e,"))
	p.Run(importArgs("pupil")...)
	p.Run("note", "pupil", "\x1b]0;title\a")
	for _, args := range [][]string{{"fit", "blocks", "pupil", "--by", "class"}, {"log"}, {"log", "--oneline"}} {
		if got := p.Run(args...); strings.ContainsAny(got.Stdout+got.Stderr, "\x1b\a\u202e") ||
			!strings.Contains(got.Stdout, `\x1b`) {
			t.Errorf("%s printed %q", args[0], got.Stdout)
		}
	}
}

func TestSQLOnlyReads(t *testing.T) {
	p := projectOfClasses(t, 60)
	fit := clitest.JSON[struct {
		Result struct {
			Lasso struct{ Phi []struct{ Estimate float64 } }
			ML    struct{ Terms []struct{ Estimate float64 } }
		}
	}](p, "fit", "blocks", "pupil", "--by", "class", "--terms", "absdiff(age)").Result
	for query, want := range map[string]float64{
		"SELECT estimate AS x FROM phi WHERE fit = 'lasso' AND r = 'A' AND s = 'A'":    fit.Lasso.Phi[0].Estimate,
		"SELECT estimate AS x FROM terms WHERE fit = 'ml' AND term = 'absdiff(age)'; ": fit.ML.Terms[0].Estimate,

		"SELECT count(*) AS x FROM memberships JOIN attributes USING (id) WHERE attribute = 'class' AND value = block": 60,
	} {
		if got := clitest.JSON[[]struct{ X float64 }](p, "sql", query); len(got) != 1 || got[0].X != want {
			t.Errorf("%s: got %v, want %v", query, got, want)
		}
	}
	before := p.Read("blockfit.db")
	for query, want := range map[string]string{
		"DELETE FROM log":  "read-only",
		"DELETE FROM runs": "read-only",
		"WITH x AS (SELECT 1) UPDATE log SET hash = ''": "read-only",
		"PRAGMA user_version = 7":                       "read-only",
		"ATTACH 'new.db' AS new":                        "read-only",
		"VACUUM INTO 'new.db'":                          "read-only",
		"SELECT 1; DROP TABLE log":                      "one SQL statement",
		"SELECT * FROM rusn":                            `did you mean "runs"`,
		`SELECT "modl" FROM runs`:                       "no such column",
	} {
		p.Refuses(want, "sql", query)
	}
	if _, err := os.Stat(p.Path("new.db")); err == nil || p.Read("blockfit.db") != before {
		t.Error("a query wrote something")
	}
}

func TestAComparisonWarnsOfWhatBefellItsOperands(t *testing.T) {
	p := projectOfClasses(t, 60)
	p.Write("fix.csv", "id,class\npupil0,B\n")
	p.Write("fewer.csv", "source,target\npupil0,pupil1\n")
	p.Run("fit", "sbm", "pupil", "--k", "3", "--label", "found")
	id := clitest.JSON[struct{ Comparison string }](p, "compare", "found", "attr:class").Comparison
	for _, step := range []struct{ line, warning string }{
		{"attrs pupil fix.csv", "pupil has changed since this comparison read attr:class"},
		{"import fewer.csv --name pupil --replace", "have changed since run found (edges of pupil)"},
		{"retract found --why mistaken", "run found was retracted"},
	} {
		if strings.Contains(p.Run("show", id).Stderr, step.warning) {
			t.Errorf("%q comes before %s", step.warning, step.line)
		}
		runLines(p, step.line+"\nreport -o compared.md "+id)
		for _, text := range []string{p.Run("show", id).Stderr, p.Read("compared.md")} {
			if !strings.Contains(text, step.warning) {
				t.Errorf("no %q in %.500s", step.warning, text)
			}
		}
	}
}
