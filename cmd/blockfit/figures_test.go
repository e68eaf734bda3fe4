package main

import (
	"bytes"
	"cmp"
	"image/png"
	"regexp"
	"slices"
	"strings"
	"testing"

	"blockfit/cmd/internal/clitest"
	"blockfit/reports"
	"blockfit/reports/figures/figuretest"
	"blockfit/workspace"
	"blockfit/workspace/project"
)

// checkEveryFigure draws the figures of the newest result at each width, with the ids of nodes and without.
func checkEveryFigure(t *testing.T, p *clitest.Project) {
	w, err := workspace.Open(t.Context(), p.Workspace(), workspace.Config{})
	if err != nil {
		t.Fatal(err)
	}
	defer w.Close()
	for width, cm := range map[string]float64{"": 0, "one-column": 8.5, "two-column": 17.5} {
		options := reports.FigureOptions{Width: width, Avoidance: true}
		request := project.ReportRequest{Subjects: []string{"last"}, Figures: options, IDs: width != "two-column"}
		report, err := project.New(w).Report(t.Context(), request)
		if err != nil {
			t.Fatal(err)
		}
		drawn := 0
		for name, drawing := range report.Document.Drawings {
			drawn++
			if err := figuretest.Fault(drawing); err != nil {
				t.Errorf("%s at the width %q: %v", name, width, err)
			}
			across, down := drawing.Width*2.54/96, drawing.Height*2.54/96
			if cm > 0 && (across > cm || across < cm-0.05 || down > 24) {
				t.Errorf("%s at the width %q is %.2f by %.1f cm", name, width, across, down)
			}
		}
		if drawn == 0 {
			t.Error("the report has no figure")
		}
	}
}

func TestFiguresOfRealNetworksAreFitToPrint(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		read  string
		steps []string // those with a * before them are drawn
	}{
		"school": {"school_edges.csv --nodes DATA/school_nodes.csv", []string{
			"*fit blocks net --by classname,gender --criterion bic,aic",
			"*nodes net --by classname", "*fit latent net --starts 1",
			"*fit sbm net --flat --label found", "*compare found attr:classname", "*gof found --draws 19 --refits 0",
		}},
		"Italy": {"italy_edges.csv --nodes DATA/italy_nodes.csv", []string{
			"*fit blocks net --by party --terms nodemix(sex),absdiff(born) --label full",
			"fit blocks net --by party", "*compare full last",
		}},
		"email": {"email_edges.txt.gz --directed --nodes DATA/email_departments.txt.gz --columns id,department", []string{
			"*fit blocks net --by department --effects block", "*assortativity net --by department",
		}},
		"fungi": {"fungus_edges.csv --two-mode --nodes DATA/fungus_nodes.csv", []string{
			"*fit blocks net --by genus --effects block", "*fit sbm net",
		}},
		"Lazega": {"lazega_layers.csv --directed --nodes DATA/lazega_nodes.csv", []string{
			"*fit blocks net --by status,practice --terms mutual,nodeicov(seniority)",
		}},
		"days": {"workplace_contacts.dat.gz --time 1 --nodes DATA/workplace_departments.txt --columns id,department", []string{
			"derive net --name day --split day", "fit blocks day/* --by department", "*compare day/*",
			"fit communities day/*", "*compare day/*",
		}},
		"blogs": {"polblogs.gml", []string{"*fit communities net"}},
		"karate": {"karate.gml", []string{
			"*fit sbm net --posterior --label found", "*fit latent net --label map", "*compare found map --holdout --folds 2",
		}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := clitest.New(t)
			args := strings.Fields("import --name net DATA/" + c.read)
			for k, arg := range args {
				if file, found := strings.CutPrefix(arg, "DATA/"); found {
					args[k] = clitest.Shared(t, "data/"+file)
				}
			}
			p.Run(args...)
			for _, step := range c.steps {
				command, drawn := strings.CutPrefix(step, "*")
				p.Run(strings.Fields(command)...)
				if drawn {
					t.Run(command, func(t *testing.T) { checkEveryFigure(t, p) })
				}
			}
		})
	}
}

// figureOf writes a report of the newest run with some flags, and returns its Markdown and the SVG of one figure.
func figureOf(p *clitest.Project, name string, flags ...string) (markdown, svg string) {
	written := clitest.JSON[reportJSON](p, append([]string{"report", "last", "-o", "paper.md"}, flags...)...)
	k := slices.IndexFunc(written.Figures, func(path string) bool { return strings.HasSuffix(path, name+".svg") })
	if k < 0 {
		p.T.Fatalf("%s is not among %q", name, written.Figures)
	}
	return p.Read("paper.md"), p.Read(written.Figures[k])
}

func TestFigureOptions(t *testing.T) {
	t.Parallel()
	p := reportProject(t)
	checkEveryFigure(t, p)

	_, svg := figureOf(p, "phi", "--width", "12cm", "--figures", "png,pdf", "--title", "phi=Teams", "--order", "$x$,a|b")
	reportHas(t, svg, ` width="453" `, ">Teams<", ">(a) Maximum likelihood<", ">(b) Adaptive lasso<")
	places := []int{strings.Index(svg, ">$x$<"), strings.Index(svg, ">a|b<"), strings.Index(svg, ">=x*x*<")}
	if places[0] < 0 || !slices.IsSortedFunc(places, cmp.Compare) {
		t.Errorf("the blocks that were put first, and another, are at %v", places)
	}
	files := reportFiles(p, "paper_figures")
	image, err := png.DecodeConfig(bytes.NewReader([]byte(files["phi.png"])))
	if err != nil || image.Width != 1416 { // 453 pixels, at 300 dots an inch
		t.Errorf("the PNG is %d dots wide: %v", image.Width, err)
	}
	reportHas(t, files["phi.pdf"], "/MediaBox [0 0 339.75 ")
	if strings.Contains(files["reduced-graphs.svg"], ">Teams<") {
		t.Error("the title of one figure heads another")
	}

	markdown, svg := figureOf(p, "avoidance", "--avoidance", "--title", "none", "--palette", "grey")
	reportHas(t, markdown, "(a) Maximum likelihood; (b) Adaptive lasso.")
	if strings.Contains(svg, "Adaptive lasso") || !strings.Contains(svg, ">(b)") {
		t.Error("a panel has a title, or no letter")
	}
	for name, svg := range reportFiles(p, "paper_figures") {
		for _, rgb := range regexp.MustCompile(`(?:fill|stroke)="#(..)(..)(..)"`).FindAllStringSubmatch(svg, -1) {
			if rgb[1] != rgb[2] || rgb[2] != rgb[3] {
				t.Fatalf("%s is to be grey, and has %s", name, rgb[0])
			}
		}
	}
	_, svg = figureOf(p, "reduced-graphs", "--palette", "111111,222222,333333,444444,555555,1b9e77")
	reportHas(t, svg, `fill="#1b9e77"`, "removed by the lasso")

	for flag, want := range map[string]string{
		"--width=3cm": "from 7cm to 40cm", "--width=wide": "one-column", "--palette=red": "hexadecimal",
		"--palette=111111,111111": "twice", "--order=nobody": "nobody", "--title=fi=Teams": "phi",
	} {
		p.Refuses(want, "report", "last", "-o", "refused.md", flag)
	}
}
