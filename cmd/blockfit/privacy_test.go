package main

import (
	"bytes"
	"compress/zlib"
	"fmt"
	"io"
	"os"
	"os/user"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"

	"blockfit/cmd/internal/cli"
	"blockfit/cmd/internal/cli/app"
	"blockfit/cmd/internal/clitest"
	"blockfit/workspace/models"
)

// Every id, every value that is one node's own, and every folder of markedProject has this in it.
const mark = "zqx"

// markedProject has a run of every kind, a failure and notes, which name nodes wherever a user or a message can.
func markedProject(t *testing.T) *clitest.Project {
	p := clitest.New(t)
	if err := os.Mkdir(p.Path("zqx folder"), 0o777); err != nil {
		t.Fatal(err)
	}
	writeClasses(p, mark, 48, 1)
	nodes := "id,class,age,surname\nzqxhead,zqxstaff,7,zqxB\n"
	for k, row := range strings.Fields(p.Read("zqx_nodes.csv"))[1:] {
		nodes += fmt.Sprintf("%s,zqxname%d\n", row, k)
	}
	p.Write("zqx folder/nodes.csv", nodes)
	edges := p.Write("zqx folder/edges", p.Read("zqx.csv")+"zqxhead,zqx1\n")
	p.Run("import", edges, "--format", "csv", "--nodes=zqx folder/nodes.csv", "--name", "pupil", "-w", p.Workspace())
	runLines(p, strings.Replace(everyKind, "--method mcmc --chains 2", "--method mcmc --chains 2 --max-draws 200", 1))
	p.Write("zqx folder/more.csv", "id,class,surname\nzqxhead,zqxstaff,zqxB\nzqxlone,A,zqxA\n")
	p.Run("attrs", "pupil", "zqx folder/more.csv", "--add-nodes", "-wzqx folder/../blockfit.db")
	p.Run("derive", "pupil", "--name", "rest", "--where", "id NOT IN ('zqx3', 'zqx4')")
	p.Run("fit", "blocks", "rest", "--by", "class", "--where=surname NOT LIKE 'zqxname7%'", "--label", "part")
	// Within this process, the login and the host can be chosen.
	env := app.Env{Stdout: io.Discard, Stderr: t.Output(), Getenv: os.Getenv, Now: time.Now, User: "zqxlogin", Host: "zqxhost"}
	for line := range strings.Lines(`compare known part
		compare found attr:surname
		assortativity pupil --by class --permutations 0
		derive rest --name copy --largest-component
		note known zqx15
		note rest zqx16
		fit sbm rest --label wrong
		retract wrong --why zqx18`) {
		if status := cli.Run(t.Context(), append(strings.Fields(line), "--quiet", "-w", p.Workspace()), env); status != 0 {
			t.Fatalf("%s: exit status %d", line, status)
		}
	}
	p.Run("import", p.Write("zqx folder/shares.csv", "source,target,weight\nzqx1,zqx2,0.5\nzqx2,zqx3,1\n"))
	p.Try("fit", "sbm", "shares", "--weights", "counts")
	p.Try("fit", "blocks", "pupil", "--by", "surname")
	p.Run("attrs", "pupil", "--set", "senior = id = 'zqx11' OR age > 9")
	p.Run("attrs", "pupil", p.Write("zqx folder/fix.csv", "id,class,surname\nzqx20,NA,zqxname99\n"))
	p.Try("update") // in which some steps fail, with a message that names the node
	return p
}

var pdfStream = regexp.MustCompile(`(?s)stream\r?\n(.*?)endstream`)

// readable returns a file's bytes, followed by those of the compressed streams in it, without the zeros of UTF-16.
func readable(content string) string {
	for _, stream := range pdfStream.FindAllStringSubmatch(content, -1) {
		if inflater, err := zlib.NewReader(strings.NewReader(stream[1])); err == nil {
			inflated, _ := io.ReadAll(inflater)
			if bytes.Contains(inflated, []byte(" Tj")) || bytes.Contains(inflated, []byte(" TJ")) { // a page, and no font
				content += string(inflated)
			}
		}
	}
	return strings.ReplaceAll(content, "\x00", "")
}

// filesWith lists the files below a folder that match, by their name or their content.
func filesWith(p *clitest.Project, folder string, secret *regexp.Regexp) (found []string) {
	for name, content := range reportFiles(p, folder) {
		if match := secret.FindString(name + " " + readable(content)); match != "" {
			found = append(found, name+": "+match)
		}
	}
	return found
}

// everyResult returns the ids of the finished runs and comparisons, and fails unless each kind is among them.
func everyResult(p *clitest.Project) (ids []string) {
	type row struct {
		ID, Model  string
		Comparison int
	}
	rows := clitest.JSON[[]row](p, "sql", "SELECT run AS id, model, 0 AS comparison FROM runs WHERE status = 'done' "+
		"UNION ALL SELECT comparison, kind, 1 FROM comparisons")
	for _, model := range models.All() {
		kind := model.Kind()
		ofKind := func(r row) bool { return r.Model == kind.Name && (r.Comparison == 1) == kind.Comparison }
		if !slices.ContainsFunc(rows, ofKind) {
			p.T.Errorf("no run is of the kind %+v; add one, so that its report is searched", kind)
		}
	}
	for _, r := range rows {
		ids = append(ids, r.ID)
	}
	return ids
}

func TestReportsNameNobody(t *testing.T) {
	t.Parallel()
	p := markedProject(t)
	all := append([]string{"report"}, everyResult(p)...)
	p.Run(append(all, "-o", "out/all.md")...)
	p.Run(append(all, "-o", "out/all.html", "--color", "surname")...)
	p.Run(append(all, "-o", "out/all.tex")...) // which has the same parts as a Word file
	p.Run("report", "-o", "out/project.html")
	p.Run("report", "map", "-o", "out/map.md", "--figures", "pdf,png")
	// Three letters arise by chance in compressed bytes, but not with what follows them here.
	marked := regexp.MustCompile(mark + `(\d\d|name|lone|head|staff| folder)|[ '">(]` + mark + `\w?[ '"<),.]`)
	if found := filesWith(p, "out", marked); found != nil {
		t.Errorf("these name a node or a folder: %q", found)
	}
	readsAsEnglish(t, p.Read("out/all.md"))
	reportHas(t, p.Read("out/all.md"), "writing it with `--ids` adds their ids", "left out 1 node (isolate).",
		"Source: nodes.csv,")
	reportHas(t, p.Read("out/project.html"), "import edges --format csv --nodes=nodes.csv --name pupil<", "id NOT IN (…, …)")

	p.Run("report", "-o", "named/project.html", "--ids")
	p.Run("report", "map", "-o", "named/map.md", "--figures", "pdf", "--ids")
	reportHas(t, p.Read("named/project.html"), "(isolate): zqxlone", "zqx3", "zqx15", "zqx16", "<title>zqx12")
	isPDF := func(found string) bool { return strings.Contains(found, ".pdf") }
	if !slices.ContainsFunc(filesWith(p, "named", marked), isPDF) {
		t.Error("the search cannot see the labels in a PDF")
	}
	place := regexp.MustCompile("zqxlogin|zqxhost|zqx folder|" + regexp.QuoteMeta(filepath.Base(filepath.Dir(p.Dir))))
	if found := append(filesWith(p, "out", place), filesWith(p, "named", place)...); found != nil {
		t.Errorf("these name a user, a host or a folder: %q", found)
	}
}

func TestIdsThatAreSmallNumbersLeaveTheSentencesWhole(t *testing.T) {
	p := clitest.New(t)
	writeClasses(p, "", 30, 1)
	p.Write("nodes.csv", p.Read("_nodes.csv")+"31,A,7\n32,B,7\n")
	p.Run("import", p.Write("edges.csv", p.Read(".csv")), "--nodes", "nodes.csv")
	p.Run("fit", "blocks", "edges", "--by", "class", "--where", "id != 2")
	p.Run("note", "last", "Figure 2 has 3 blocks")
	p.Run("report", "last", "-o", "r.html")
	reportHas(t, p.Read("r.html"), "left out 2 nodes (isolate).", "Figure 2 has 3 blocks", "The selection was: id != …")
}

func TestReportOfAReleasedWorkspaceNamesNobody(t *testing.T) {
	packed, err := os.ReadFile(frozenPath(1))
	if err != nil {
		t.Fatal(err)
	}
	content, err := zstd.DecodeTo(nil, packed)
	if err != nil {
		t.Fatal(err)
	}
	p := clitest.New(t)
	p.Write("blockfit.db", string(content))
	p.Run("report", "-o", "out/project.html")
	if found := filesWith(p, "out", regexp.MustCompile(`pupil\d|by test\b|\(test,|testdata`)); found != nil {
		t.Errorf("these name a node or a user: %q", found)
	}
}

func TestBundlesAndExportsNameNoUserOrPlace(t *testing.T) {
	t.Parallel()
	p := markedProject(t)
	p.Run("bundle", p.Path("out/all"))
	p.Run("bundle", "out/current", "found", "map")
	for _, format := range []string{"csv", "json", "xlsx", "tex", "graphml", "gexf", "net", "dot", "db"} {
		p.Run("export", "pupil", "-o", p.Path("out/pupil."+format))
	}
	login, err := user.Current()
	if err != nil {
		t.Fatal(err)
	}
	place := regexp.MustCompile("zqxlogin|zqxhost|zqx folder|" + regexp.QuoteMeta(filepath.Base(filepath.Dir(p.Dir))) +
		`|\b` + regexp.QuoteMeta(login.Username) + "@")
	if found := filesWith(p, "out", place); found != nil {
		t.Errorf("these name a user, a host or a folder: %q", found)
	}
	corrected := regexp.MustCompile(`zqxname20\b`)
	if filesWith(p, "out/all", corrected) == nil || filesWith(p, "out/current", corrected) != nil {
		t.Error("a value that was corrected must be bundled with a run that read it, and only then")
	}
	for _, file := range filesWith(p, "out/all", regexp.MustCompile(mark+`(\d\d|name)`)) {
		if strings.Contains(file, "report") {
			t.Errorf("the bundle's report names a node: %s", file)
		}
	}
}
