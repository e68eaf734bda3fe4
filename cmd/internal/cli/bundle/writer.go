package bundle

import (
	"cmp"
	"context"
	"embed"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"text/template"

	"blockfit/analysis"
	"blockfit/analysis/table"
	"blockfit/cmd/internal/cli/app"
	"blockfit/cmd/internal/cli/fit"
	"blockfit/cmd/internal/publish"
	"blockfit/reports/document"
	"blockfit/workspace/formats"
	"blockfit/workspace/models"
	"blockfit/workspace/project"
)

// A writer fills the folder of a bundle.
type writer struct {
	app     *app.App
	project *project.Project
	folder  *folder
	closure *project.Closure

	stems         map[string]bool // the names of files and folders that are in use
	withoutEvents map[string]bool // the networks whose events CSV cannot hold exactly, so that their slices are imported
	script        []string        // the commands of run.sh
	codebook      []codebookRow
	contents      contents
	runIDs        []string
	warnings      analysis.Warnings
}

// contents is what the README says of the networks and results.
type contents struct {
	Build    string
	Networks []describedNetwork
	Results  []describedResult
}

type describedNetwork struct {
	project.ClosedNetwork
	Stem, Made, Command, Remark string
}

type describedResult struct {
	Folder, Headline, Command string
	Stale                     bool
}

//go:embed templates
var templates embed.FS

const outOfDate analysis.Code = "out_of_date"

func (w *writer) writeAll(ctx context.Context) error {
	w.stems, w.withoutEvents = map[string]bool{}, map[string]bool{}
	w.contents.Build = app.DescribeBuild(w.project.Author())
	networks, runs := len(w.closure.Networks), len(w.closure.Runs)
	const reportPerTables = 4 // the report of a run takes about so many times as long as its tables
	analysis.ProgressOf(ctx).Begin("writing the bundle", networks+(1+reportPerTables)*runs)
	analysis.ProgressOf(ctx).Advise("naming fewer runs would shorten it")
	for _, stage := range []struct {
		units int
		write func(context.Context) error
	}{{networks, w.writeNetworks}, {runs, w.writeResults}, {reportPerTables * runs, w.writeReport}} {
		part, finish := analysis.Part(ctx, stage.units)
		err := stage.write(part)
		finish()
		if err != nil {
			return err
		}
	}
	if err := w.writeCSV(ctx, "codebook.csv", codebookTable(w.codebook)); err != nil {
		return err
	}
	return w.writeTemplates(ctx)
}

func (w *writer) writeNetworks(ctx context.Context) error {
	for ctx, n := range analysis.Steps(ctx, "networks", w.closure.Networks, nil) {
		if err := w.writeNetwork(ctx, n); err != nil {
			return err
		}
	}
	return nil
}

func (w *writer) writeResults(ctx context.Context) error {
	for ctx, run := range analysis.Steps(ctx, "results", w.closure.Runs, nil) {
		if err := w.writeResult(ctx, run); err != nil {
			return err
		}
		w.runIDs = append(w.runIDs, run.Record.ID)
	}
	return nil
}

// stem returns a name for files that is safe on any system, and that no other has.
func (w *writer) stem(folder, name string) string {
	base := folder + "/" + cmp.Or(document.Slug(name), "unnamed")
	stem := base
	for n := 2; w.stems[stem]; n++ {
		stem = fmt.Sprintf("%s-%d", base, n)
	}
	w.stems[stem] = true
	return stem
}

func (w *writer) writeCSV(ctx context.Context, name string, t table.Table) error {
	return w.folder.write(ctx, name, func(out io.Writer) error { return writeCSV(out, t) })
}

func writeCSV(out io.Writer, t table.Table) error {
	csv, err := formats.ChooseOutput("csv", "")
	if err == nil {
		_, err = csv.WriteTable(out, t, false) // it warns only of cells that it keeps from being formulas
	}
	return err
}

// writeTable writes a table and its lines of the codebook.
func (w *writer) writeTable(ctx context.Context, name string, t table.Table, about string, meaning func(string) string) error {
	for _, column := range t.Columns {
		w.codebook = append(w.codebook, codebookRow{name, about, column.Name, typeOf(column, t.Rows), meaning(column.Name)})
	}
	return w.writeCSV(ctx, name, t)
}

func (w *writer) writeResult(ctx context.Context, closed project.ClosedRun) error {
	tables, err := tablesOf(ctx, w.project, closed.Record)
	if err != nil {
		return err
	}
	dir := w.stem("results", closed.Label)
	kind := closed.Model.Kind()
	for _, t := range tables {
		meaning := func(column string) string { return meaningOf(kind, t.name, column) }
		if err := w.writeTable(ctx, dir+"/"+t.name+".csv", t.Table, aboutTable(kind, t.name), meaning); err != nil {
			return err
		}
	}
	args, err := argumentsOf(closed)
	if err != nil {
		return err
	}
	command := app.CommandLine(args...)
	w.script = append(w.script, "",
		"quietly "+command, "check"+strings.TrimPrefix(app.CommandLine(dir, closed.Label), "blockfit"))
	stale := len(closed.Record.Changed) > 0
	w.contents.Results = append(w.contents.Results, describedResult{dir, closed.Record.Headline, command, stale})
	if stale {
		w.warnings.Addf(outOfDate, "%s is out of date, and is bundled with the data as they were; `blockfit update` renews it",
			closed.Label)
	}
	return nil
}

// argumentsOf spells the command that makes a run again.
func argumentsOf(run project.ClosedRun) ([]string, error) {
	common := []string{"--seed", fmt.Sprint(run.Record.Seed), "--label", run.Label}
	if comparison, ok := run.Model.(models.Comparison); ok {
		options := comparison.CompareOptions()
		args := slices.Concat([]string{"compare"}, run.Operands, []string{"--as", options.Kind})
		if options.Kind == models.Holdout {
			args = append(args, "--folds", fmt.Sprint(options.Folds))
		}
		if run.Network != "" {
			args = append(args, "--network", run.Network)
		}
		return append(args, common...), nil
	}
	start := []string{"fit", run.Record.Model, run.Network}
	switch model := run.Model.(type) {
	case *models.Assortativity, *models.Nodes:
		start = start[1:]
	case *models.Gof:
		start = []string{"gof", model.Options.Run}
	}
	options, err := fit.Arguments(run.Model)
	return slices.Concat(start, options, common), err
}

func (w *writer) writeReport(ctx context.Context) error {
	targets := []publish.Target{{Path: "report.md", Formats: []string{"pdf"}}, {Path: "report.html"}}
	analysis.ProgressOf(ctx).Begin("report", 1+len(targets))
	gathering, finish := analysis.Part(ctx, 1)
	report, err := w.project.Report(gathering, project.ReportRequest{Subjects: w.runIDs})
	finish()
	if err != nil {
		return err
	}
	for _, target := range targets {
		writing, finish := analysis.Part(ctx, 1)
		target.Path = w.folder.path(target.Path)
		published, err := target.Write(writing, report.Document)
		finish()
		if err != nil {
			return err
		}
		w.app.Out.Warn(published.Warnings...)
	}
	return nil
}

const (
	scriptName  = "run.sh"
	scriptStart = "#!/bin/sh\n# Written by blockfit."
)

func (w *writer) writeTemplates(ctx context.Context) error {
	all, err := template.New("").Funcs(template.FuncMap{"code": indented}).ParseFS(templates, "templates/*")
	if err != nil {
		return err
	}
	data := struct {
		contents
		Script string
	}{w.contents, strings.Join(w.script, "\n")}
	for _, name := range []string{"README.md", scriptName, "load.R", "load.py"} {
		if err := w.folder.write(ctx, name,
			func(out io.Writer) error { return all.ExecuteTemplate(out, name, data) }); err != nil {
			return err
		}
	}
	return os.Chmod(w.folder.path(scriptName), 0o755)
}

// indented makes a block of code in Markdown, within which users' text stays text.
func indented(text string) string {
	return "    " + strings.NewReplacer("\r", "\n    ", "\n", "\n    ").Replace(text)
}
