package main

import (
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"blockfit/cmd/internal/clitest"
)

// reportLabels look like markup, in every language that a report is written in.
var reportLabels = []string{"a|b", "<b>", `"x"`, "=x*x*", "$x$", "</svg><h1>x"}

// reportProject has the network "net", whose attribute team has those labels, and the run "known" on it.
func reportProject(t *testing.T) *clitest.Project {
	const size = 15
	p, random := clitest.New(t), rand.New(rand.NewPCG(1, 1))
	nodes, edges := "id,team,age\n", "source,target\n"
	for i := range size * len(reportLabels) {
		nodes += fmt.Sprintf("n%d,\"%s\",%d\n", i, strings.ReplaceAll(reportLabels[i/size], `"`, `""`), 20+i%3)
		for j := range i {
			if random.Float64() < 0.08 || (i/size == j/size || i/size == 1) && random.Float64() < 0.5 {
				edges += fmt.Sprintf("n%d,n%d\n", i, j)
			}
		}
	}
	p.Run("import", p.Write("edges.csv", edges), "--nodes", p.Write("nodes.csv", nodes), "--name", "net")
	p.Run("fit", "blocks", "net", "--by", "team", "--terms", "absdiff(age)", "--label", "known")
	return p
}

type reportJSON struct {
	File, Head string
	Figures    []string
}

// reportFiles returns the content of each file below a folder of the project.
func reportFiles(p *clitest.Project, folder string) map[string]string {
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(p.Path(folder)), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name] = p.Read(filepath.Join(folder, name))
		}
		return err
	})
	if err != nil {
		p.T.Fatal(err)
	}
	return files
}

func reportHas(t *testing.T, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			t.Errorf("the report lacks %q", phrase)
		}
	}
}

func TestReportOfTheSchool(t *testing.T) {
	p := clitest.New(t)
	imported := clitest.JSON[struct{ Hash string }](p, "import", clitest.Shared(t, "data/school_edges.csv"),
		"--nodes", clitest.Shared(t, "data/school_nodes.csv"), "--name", "school")
	p.Run("fit", "blocks", "school", "--by", "classname,gender", "--where", "gender != 'Unknown' OR classname = 'Teachers'",
		"--separation", "r-glm")
	written := clitest.JSON[reportJSON](p, "report", "last", "-o", "school.md")
	text := p.Read("school.md")
	reportHas(t, text, "86 / 0 / 145 by ML and 52 / 88 / 91 by the lasso", "blockfit fit blocks school --by classname,gender",
		imported.Hash, "verify --head "+written.Head)
	links := regexp.MustCompile(`!\[.*\]\((.*)\)`).FindAllStringSubmatch(text, -1)
	if len(links) != 5 || len(written.Figures) != 5 {
		t.Errorf("got the links %q and the files %q, want five figures", links, written.Figures)
	}
	for _, link := range links {
		reportHas(t, p.Read(link[1]), "<svg")
	}
	p.Run("verify", "--head", written.Head)

	// These are the findings that Signorelli reports, under the default errors.
	p.Run("fit", "blocks", "school", "--by", "classname,gender", "--where", "gender != 'Unknown' OR classname = 'Teachers'")
	p.Run("report", "last", "-o", "robust.md")
	findings, _, _ := strings.Cut(p.Read("robust.md"), "\n## ")
	reportHas(t, findings, "Every classname is cohesive", "differ in gender mix, in every such pair",
		"5A – 5B whatever the gender")
}

func TestReportOfEveryKindIsTheSameEachTime(t *testing.T) {
	p := reportProject(t)
	p.Run("fit", "blocks", "net", "--by", "team", "--effects", "block", "--criterion", "bic,cv", "--bootstrap", "5", "--label",
		"plain")
	p.Run("fit", "sbm", "net", "--label", "found")
	p.Run("fit", "communities", "net")
	p.Run("fit", "latent", "net")
	p.Run("compare", "known", "plain")
	p.Run("compare", "found", "attr:team")
	write := func(folder string) map[string]string {
		p.Run("report", "-o", folder+"/r.md", "--figures", "pdf", "--color", "age", "--threshold", "0.2")
		p.Run("report", "known", "-o", folder+"/r.html", "--figures", "png")
		return reportFiles(p, folder)
	}
	first := write("first")
	p.Env = []string{"GOMAXPROCS=1", "TZ=Asia/Tokyo", "LANG=ja_JP.UTF-8"}
	if !maps.Equal(first, write("second")) {
		t.Error("a second report of the same project has other bytes")
	}
	reportHas(t, first["r.md"], "1 network, 5 runs and 2 comparisons", "### Known-block model of net, effects node (known)",
		"### Comparison of known and plain", "Anderson")
	if bad := regexp.MustCompile(`NaN|[+-]Inf|%!`).FindString(first["r.md"]); bad != "" {
		t.Errorf("the report has %s", bad)
	}
}

func TestReportCoversItsRunAndItsNotes(t *testing.T) {
	p := reportProject(t)
	first := clitest.JSON[reportJSON](p, "report", "known")
	before := p.Read("report-known.md")
	p.Run("fit", "communities", "net")
	p.Run("report", "known")
	if p.Read(first.File) != before {
		t.Error("another run changed the report")
	}
	p.Run("note", "known", "as sent to *Social Networks*")
	if second := clitest.JSON[reportJSON](p, "report", "known"); second.Head == first.Head {
		t.Error("a note did not move the head")
	}
	reportHas(t, p.Read(first.File), `as sent to \*Social Networks\*`)

	p.Run("attrs", "net", p.Write("more.csv", "id,floor\nn1,ground\nn20,upper\n"))
	p.Run("retract", "known", "--why", "wrong teams")
	p.Run("report", "known", "--color", "floor")
	reportHas(t, p.Read(first.File), "this run was retracted", "wrong teams", "the commonest floor")
	p.Run("report")
	if strings.Contains(p.Read("report.md"), "Known-block") {
		t.Error("the project's report shows a retracted run")
	}
}

func TestReportOfManyRunsIndexesAllAndShowsFew(t *testing.T) {
	p := reportProject(t)
	for seed := range 14 {
		p.Run("fit", "communities", "net", "--rewirings", "0", "--seed", fmt.Sprint(seed))
	}
	p.Run("report")
	text := p.Read("report.md")
	if shown, listed := strings.Count(text, "#### Provenance"), strings.Count(text, "\nblockfit replay "); shown != 2 ||
		listed != 15 {
		t.Errorf("got %d runs in full and %d in the appendix, want the newest of each model and all 15", shown, listed)
	}
}

func TestReportRefusals(t *testing.T) {
	p := reportProject(t)
	p.Write("mine.md", "my own words")
	p.Refuses("--force", "report", "-o", "mine.md")
	if p.Read("mine.md") != "my own words" {
		t.Error("a foreign file was replaced")
	}
	p.Run("report", "-o", "mine.md", "--force")
	p.Refuses(".md, .html, .docx or .tex", "report", "-o", "blockfit.db", "--force")
	p.Refuses("choose from svg, png, pdf", "report", "--figures", "tiff")
	p.Refuses(`did you mean "team"`, "report", "--color", "taem")
	p.Refuses("--threshold", "report", "known", "--threshold", "NaN")
	p.Refuses("is a network", "report", "net")
	p.Refuses("known", "report", "knwon")
	p.Refuses("cannot write", "report", "-o", "mine.md/inside.md")
}

func TestARunsReportNeverTakesTheNameOfTheProjects(t *testing.T) {
	p := projectOfClasses(t, 30)
	for _, label := range []string{"学校", "?", "φ1"} {
		run := clitest.JSON[auditedRun](p, "assortativity", "pupil", "--by", "class", "--label", label)
		if got, want := clitest.JSON[reportJSON](p, "report", label).File, "report-"+run.Run+".md"; got != want {
			t.Errorf("the report of %s went to %s, not %s", label, got, want)
		}
	}
}

func TestFoundBlocksAreSetAgainstTheColourThatIsAskedFor(t *testing.T) {
	p := projectOfClasses(t, 60)
	known := clitest.JSON[auditedRun](p, "fit", "blocks", "pupil", "--by", "class", "--where", "age > 6", "--label", "known")
	for _, fit := range []string{"fit sbm pupil --k 3", "fit communities pupil --null run:known --rewirings 0"} {
		runLines(p, fit+"\nreport last --color run:known -o found.md")
		reportHas(t, p.Read("found.md"), "by run:"+known.Run+".")
	}
}

func TestAReportsHeadCoversItsWarningsAndColours(t *testing.T) {
	p := projectOfClasses(t, 60)
	p.Write("team.csv", "id,team\npupil0,x\npupil1,y\n")
	p.Write("fix.csv", "id,age\npupil0,30\n")
	runLines(p, "fit sbm pupil --k 3 --label found\nfit blocks pupil --by run:found --terms absdiff(age) --label known")
	for _, step := range []struct{ line, color, shows string }{
		{"attrs pupil team.csv", "team", "commonest team"},
		{"fit communities pupil --label later", "run:later", "commonest run:"},
		{"attrs pupil fix.csv", "", "has changed since this run"},
		{"retract found --why mistaken", "", "run found was retracted"},
	} {
		runLines(p, step.line)
		want := clitest.JSON[struct{ Head string }](p, "verify").Head
		if got := clitest.JSON[reportJSON](p, "report", "known", "--color", step.color).Head; got != want {
			t.Errorf("the report does not cover %s", step.line)
		}
		reportHas(t, p.Read("report-known.md"), step.shows)
	}
	if got := p.Run("show", "known").Stderr; !strings.Contains(got, "run found was retracted") {
		t.Errorf("show warns only of %q", got)
	}
}

func TestReportOfLastSaysWhatItTook(t *testing.T) {
	p := reportProject(t)
	p.Run("fit", "sbm", "net", "--label", "found")
	p.Refuses("colour", "fit", "blocks", "net", "--by", "colour")
	reportHas(t, p.Run("report", "last").Stderr, "found (sbm of net, started")

	p.Run("compare", "last", "attr:team")
	reportHas(t, p.Run("report", "last", "-o", "last.md").Stderr, "reporting on comparison")
	reportHas(t, p.Read("last.md"), "# Comparison of found and attr:team")
	reportHas(t, p.Run("report", "run:last").Stderr, "found (sbm of net")
	reportHas(t, p.Run("export", "last").Stdout, "id,block")
}

func TestRunsAreRankedOnlyOnOneScale(t *testing.T) {
	p := reportProject(t)
	runLines(p, `
		fit communities net --rewirings 0 --resolution 2 --method majority --label high-poor
		fit communities net --rewirings 0 --resolution 0.5 --label low
		fit communities net --rewirings 0 --resolution 2 --label high`)
	labels := func(args ...string) (all string) {
		for _, run := range clitest.JSON[[]auditedRun](p, append([]string{"runs"}, args...)...) {
			all += run.Label + " "
		}
		return strings.TrimSpace(all)
	}
	for args, want := range map[string]string{
		"--sort=-modularity":           "high high-poor low known",
		"--sort=-modularity --limit 1": "high low",
		"--sort resolution":            "low high-poor high known",
		"--sort=-method --limit 1":     "high-poor",
	} {
		if got := labels(strings.Fields(args)...); got != want {
			t.Errorf("%s: got %s, want %s", args, got, want)
		}
	}
	reportHas(t, p.Run("runs", "--sort=-modularity").Stderr, "differ in resolution, so those are ranked apart")
	p.Refuses(`did you mean "resolution"`, "runs", "--sort", "resolutoin")
}
