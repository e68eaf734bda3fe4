package results

import (
	"context"
	"crypto/sha256"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"blockfit/analysis"
	"blockfit/cmd/internal/cli/app"
	"blockfit/cmd/internal/publish"
	"blockfit/reports/document"
	"blockfit/reports/prose"
	"blockfit/workspace"
	"blockfit/workspace/models"
	"blockfit/workspace/project"
)

// ReportCommand makes `report`.
func ReportCommand(a *app.App) *cobra.Command {
	var request project.ReportRequest
	var target publish.Target
	command := &cobra.Command{
		Use:   "report [RUN|COMPARISON...]",
		Short: "Write the report of runs and comparisons, or of the whole project",
		Long: `Write a report of the runs and comparisons that are named or, with none, of the whole project.

FILE.md is Markdown with its figures as SVG in the folder FILE_figures. FILE.html is one page
that needs nothing else. FILE.docx and FILE.tex have what a manuscript takes: the methods, the
tables of results and the references. For several specifications side by side, report on their
comparison. The references are also written as BibTeX, to FILE_references.bib or into the page.

The same workspace always gives the same bytes. A file that blockfit did not write, or that was
edited since, is never replaced without --force.

A report names no user, host or folder, and no node unless you pass --ids or --names.

Here "last" is the newest run or comparison, and "run:last" the newest run.`,
		Example: `  blockfit report last -o school.html
  blockfit report last -o paper.docx
  blockfit report day1 day2 -o days.md --figures pdf,png
  blockfit report 'daily/*' -o days.html
  blockfit report last -o paper.md --figures pdf --width one-column --title none --palette grey
  blockfit report last --threshold 0.3 --color gender
  blockfit report`,
		ValidArgsFunction: a.Complete(app.RunNames, app.ComparisonNames),
		RunE: func(c *cobra.Command, args []string) error {
			request.Subjects = args
			if t := request.Threshold; t != nil && (!(*t >= 0) || math.IsInf(*t, 0)) {
				return analysis.InputErrorf("--threshold must be a probability or a mean count, such as 0.3")
			}
			p, err := a.Open(c.Context())
			if err != nil {
				return err
			}
			written, err := WriteReport(c.Context(), a, p, request, target)
			if err != nil {
				return err
			}
			return a.Out.Emit(written, func() { a.Out.Printf("%s", written) })
		},
	}
	flags := command.Flags()
	flags.StringVarP(&target.Path, "output", "o", "",
		"the `FILE`, ending in .md, .html, .docx or .tex (default report.md, or report-RUN.md for a run)")
	flags.StringSliceVar(&target.Formats, "figures", nil, "also write each figure in these `FORMATS`: svg, png, pdf")
	flags.BoolVar(&target.Force, "force", false, "replace files that blockfit did not write, or that were edited since")
	flags.BoolVar(&request.IDs, "ids", false, "name the nodes, in figures, tables, warnings, notes and commands")
	flags.StringVar(&request.Names, "names", "", "as --ids, but call each node by this `ATTRIBUTE`, such as its name")
	flags.StringVar(&request.Color, "color", "", "colour nodes or blocks by this `ATTRIBUTE`, or by the blocks of run:RUN")
	flags.Var(app.OptionalNumber(&request.Threshold), "threshold",
		"for known blocks, add Anderson's graph of the pairs whose mean fitted value is above `T`")
	look := &request.Figures
	flags.StringVar(&look.Width, "width", "", "the `WIDTH` of figures: one-column, two-column, or a length such as 12cm")
	flags.StringArrayVar(&look.Titles, "title", nil,
		"head every figure with `TEXT`, or one with NAME=TEXT; none moves the panels' titles to the captions")
	flags.StringSliceVar(&look.Order, "order", nil, "put blocks in this `ORDER`: label, size, or the labels that come first")
	flags.StringVar(&look.Palette, "palette", "", "the `COLOURS` of figures: standard, grey, or a list such as 1b9e77,d95f02")
	flags.BoolVar(&look.Avoidance, "avoidance", false, "for known blocks, add the graphs of the pairs whose phi is negative")
	app.CompleteChoices(command, "width", "one-column", "two-column")
	app.CompleteChoices(command, "order", "label", "size")
	app.CompleteChoices(command, "palette", "standard", "grey")
	app.CompleteChoices(command, "figures", "svg", "png", "pdf")
	a.CompleteFlag(command, "color", app.AttributeNames, app.Prefixed("run:", app.RunNames))
	a.CompleteFlag(command, "names", app.AttributeNames)
	return command
}

// A WrittenReport is a report as --json prints it.
type WrittenReport struct {
	File       string   `json:"file"`
	Figures    []string `json:"figures"`
	References string   `json:"references,omitempty"`
	SHA256     string   `json:"sha256"`
	Head       string   `json:"head"`
	Subjects   []string `json:"subjects"`
}

func (w WrittenReport) String() string {
	var beside []string
	if len(w.Figures) > 0 {
		beside = append(beside, "its figures in "+filepath.Dir(w.Figures[0]))
	}
	if w.References != "" {
		beside = append(beside, "its references in "+w.References)
	}
	return "wrote " + w.File + prose.Listing(", with %s", beside)
}

// WriteReport writes a report and logs it.
func WriteReport(
	ctx context.Context, a *app.App, p *project.Project, request project.ReportRequest, target publish.Target,
) (written WrittenReport, err error) {
	if err := target.Check(); err != nil {
		return written, err
	}
	report, err := p.Report(ctx, request)
	if err != nil {
		return written, err
	}
	if target.Path == "" {
		target.Path = document.Slug("report "+strings.Join(report.Names, " ")) + ".md"
	}
	if slices.ContainsFunc(request.Subjects, isLast) {
		for _, run := range report.Subjects {
			a.Out.Noticef("reporting on %s", describeRun(run))
		}
	}
	published, err := target.Write(ctx, report.Document)
	if err != nil {
		return written, err
	}
	a.Out.Warn(published.Warnings...)
	written = WrittenReport{
		File: target.Path, Figures: published.Figures, SHA256: fmt.Sprintf("%x", sha256.Sum256(published.Content)),
		References: published.References, Head: report.Head, Subjects: []string{},
	}
	for _, run := range report.Subjects {
		written.Subjects = append(written.Subjects, run.ID)
	}
	record := workspace.Report{File: written.File, SHA256: written.SHA256, Covers: written.Head, Subjects: written.Subjects}
	return written, p.RecordReport(ctx, record)
}

func isLast(ref string) bool { return strings.TrimPrefix(ref, models.RunPrefix) == workspace.Last }

// describeRun says enough of a run to tell it from the one that was meant, since a fit that is refused leaves none.
func describeRun(run workspace.Run) string {
	what := run.Model
	if !run.Comparison {
		what += " of " + run.Network
	}
	return fmt.Sprintf("%s (%s, started %s)", workspace.Subject{Run: &run}, what, run.Started.Local().Format(time.DateTime))
}
