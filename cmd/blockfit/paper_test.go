package main

import (
	"fmt"
	"math"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"blockfit/cmd/internal/clitest"
)

// textBy runs a program that reads a file of the project, and returns the words that it prints.
func textBy(t *testing.T, p *clitest.Project, program string, args ...string) string {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil {
		t.Skip(err)
	}
	command := exec.CommandContext(t.Context(), program, args...)
	command.Dir = p.Dir
	printed, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", program, err, printed)
	}
	return wordsOf(string(printed))
}

func TestAPaperHasTheEstimatesAndTheUsersText(t *testing.T) {
	t.Parallel()
	p := reportProject(t)
	type term struct{ Estimate, SE float64 }
	age := clitest.JSON[struct {
		Result struct{ ML struct{ Terms []term } }
	}](p, "show", "known").Result.ML.Terms[0]
	check := func(t *testing.T, text string) {
		t.Helper()
		reportHas(t, text, "N = 90 nodes in 6 blocks", "95% interval", "Holm, S. (1979)", "The analysis used blockfit")
		for _, label := range []string{"a|b", "<b>", "=x*x*", "$x$", "</svg><h1>x"} {
			reportHas(t, text, "within "+label)
		}
		var got term
		_, row, _ := strings.Cut(strings.ReplaceAll(text, "−", "-"), "95% interval Difference in age ")
		if _, err := fmt.Sscan(row, &got.Estimate, &got.SE); err != nil ||
			math.Abs(got.Estimate-age.Estimate) > 5e-4 || math.Abs(got.SE-age.SE) > 5e-4 {
			t.Errorf("the table of terms has %+v (%v), and the run %+v", got, err, age)
		}
	}
	t.Run("Word", func(t *testing.T) {
		p.Run("report", "known", "-o", "paper.docx")
		p.Run("report", "known", "-o", "paper.docx", "--figures", "svg", "--title", "none") // its own file may be replaced
		text := textBy(t, p, "pandoc", "paper.docx", "--to=plain", "--columns=400")
		reportHas(t, text, "reduced-graphs. The reduced graphs", "(b) Adaptive lasso")
		check(t, wordsOf(regexp.MustCompile(`--+`).ReplaceAllString(text, "")))
		p.Write("paper.docx", strings.Replace(p.Read("paper.docx"), "word/styles", "word/Styles", 1))
		p.Refuses("--force", "report", "known", "-o", "paper.docx")
	})
	t.Run("LaTeX", func(t *testing.T) {
		p.Run("report", "known", "-o", "paper.tex")
		if log := textBy(t, p, "pdflatex", "-interaction=nonstopmode", "paper.tex"); strings.Contains(log, "Overfull") {
			t.Errorf("something is too wide: %s", log)
		}
		check(t, textBy(t, p, "pdftotext", "-layout", "paper.pdf", "-"))
	})
	t.Run("BibTeX", func(t *testing.T) {
		p.Run("report", "known", "-o", "paper.md")
		reportHas(t, textBy(t, p, "pandoc", "paper_references.bib", "--to=csljson"),
			`"id": "zou2006"`, `"DOI": "10.1111/rssc.12234"`, `"family": "Assenova"`, `"page": "8-19"`)
	})
}

var (
	// typed matches what a reader is meant to type or open: code, links, files, and the closing comment.
	typed    = regexp.MustCompile("(?s)```.*?```|`[^`]*`|\\]\\([^)]*\\)|<!--.*?-->|Source: [^,]*")
	internal = regexp.MustCompile(`[a-z]\\?_[a-z0-9]+|[Ss]tep \d|\bloglik\b|\b(phi|rho)\b`)
	citation = regexp.MustCompile(`(\p{Lu}[\pL-]+)(?: et al\.| and \p{Lu}\pL+)?(?:, | \()((?:19|20)\d\d)[,;)]`)
)

// readsAsEnglish checks that a Markdown report has no name from inside the program, and a reference for each citation.
func readsAsEnglish(t *testing.T, report string) {
	t.Helper()
	text := typed.ReplaceAllString(report, "")
	for line := range strings.Lines(text) {
		if word := internal.FindString(line); word != "" {
			t.Errorf("%q reaches the reader in: %s", word, line)
		}
	}
	cited := citation.FindAllStringSubmatch(text, -1)
	if len(cited) == 0 {
		t.Error("the report cites nothing")
	}
	for _, c := range cited {
		if !regexp.MustCompile(`(?m)^- ` + c[1] + `, .*\(` + c[2] + `\)`).MatchString(text) {
			t.Errorf("%q has no reference", c[0])
		}
	}
}
