package results

import (
	"cmp"
	"context"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"blockfit/analysis"
	"blockfit/cmd/internal/cli/app"
	"blockfit/workspace"
	"blockfit/workspace/formats"
	"blockfit/workspace/outfile"
	"blockfit/workspace/pattern"
	"blockfit/workspace/project"
)

const workspaceFormat = "workspace"

type exportOptions struct {
	project.ExportRequest
	format, path    string
	verbatim, force bool
}

// ExportCommand makes `export`.
func ExportCommand(a *app.App) *cobra.Command {
	var o exportOptions
	command := &cobra.Command{
		Use:   "export NET|RUN|COMPARISON",
		Short: "Write a network, a reduced graph or a table of results",
		Long: `Write a network, a reduced graph or a table of results. Without -o it prints CSV.

Tables go to csv, tsv, json, xlsx and latex. Graphs go to graphml, gexf, pajek, dot and xlsx:
a network, a run's network with its blocks or positions, or --what reduced. The format
"workspace" makes a small workspace with one network, for a job whose runs are merged back.

For a pattern such as 'daily/*', the tables are stacked after a column "key". A * in the name of
the file gives one file for each key instead.

The log records each file. One that blockfit did not export, or that was edited since, is never
replaced without --force.`,
		Example: `  blockfit export last --what phi
  blockfit export last --what findings -o findings.xlsx
  blockfit export last --what reduced -o reduced.dot
  blockfit export school --with last -o school.gexf
  blockfit export school --what nodes -o nodes.xlsx
  blockfit export 'daily/*' --what phi -o phi.csv
  blockfit export 'days/*' -o 'day-*.graphml'`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: a.CompleteFirst(app.NetworkNames, app.RunNames, app.ComparisonNames),
		RunE:              func(c *cobra.Command, args []string) error { return export(c.Context(), a, args[0], o) },
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringVar(&o.What, "what", "",
		"the `TABLE`: edges or nodes, or one of a run's, such as blocks, phi, effects, terms, positions, reduced")
	flags.StringSliceVar(&o.With, "with", nil, "add the blocks or positions of each `RUN` to the nodes")
	flags.StringVar(&o.format, "format", "",
		"`F` is "+strings.Join(formats.WriteFormats(), ", ")+" or workspace (default: by extension, else csv)")
	flags.StringVarP(&o.path, "output", "o", "", "write to `FILE`, compressed if it ends in .gz or .zst")
	flags.BoolVar(&o.verbatim, "verbatim", false, "leave CSV cells that a spreadsheet would run as they are")
	flags.BoolVar(&o.force, "force", false, "replace FILE even if blockfit did not export it, or it was edited since")
	app.CompleteChoices(command, "format", append(formats.WriteFormats(), workspaceFormat)...)
	a.CompleteFlag(command, "with", app.RunNames)
	a.CompleteFlag(command, "what", func(ctx context.Context, p *project.Project, args []string) []string {
		subject, err := p.Subject(ctx, strings.Join(args, ""))
		if err != nil {
			return nil
		}
		return p.ExportNames(subject)
	})
	return command
}

func export(ctx context.Context, a *app.App, ref string, o exportOptions) error {
	if o.path == "-" {
		o.path = ""
	}
	if o.format == workspaceFormat || o.format == "" && filepath.Ext(o.path) == ".db" {
		return exportWorkspace(ctx, a, ref, o)
	}
	if a.Out.JSON && o.path == "" {
		o.format = cmp.Or(o.format, "json")
		if o.format != "json" {
			return analysis.InputErrorf("--json prints JSON, so --format %s needs -o FILE", o.format)
		}
	}
	output, err := formats.ChooseOutput(o.format, o.path)
	if err != nil {
		return err
	}
	p, err := a.Open(ctx)
	if err != nil {
		return err
	}
	o.Tables, o.Graphs = output.TakesTables(), output.TakesGraphs()
	outgoing, err := gatherExports(ctx, p, ref, o)
	if err != nil {
		return err
	}
	files := outfile.Files{Force: o.force}
	altered := make([]analysis.Warnings, len(outgoing))
	rows := 0
	for k, exported := range outgoing {
		rows += exported.Rows()
		files.Subjects = append(files.Subjects, exported.Subjects...)
		files.Files = append(files.Files, outfile.File{Path: exported.path, Write: func(w io.Writer) (err error) {
			if exported.Graph != nil {
				altered[k], err = output.WriteGraph(w, *exported.Graph)
			} else {
				altered[k], err = output.WriteTable(w, exported.Table, o.verbatim)
			}
			return err
		}})
	}
	if o.path == "" {
		err = printExport(ctx, a, output, files.Files[0].Write)
	} else {
		output.Progress = analysis.ProgressOf(ctx)
		output.Progress.Begin("writing "+o.path, rows)
		err = outfile.Write(ctx, p.Workspace, files)
		if err == nil {
			err = wroteExport(a, o.path, output.Name)
		}
	}
	if err != nil {
		return err
	}
	var warnings Remarks
	for k, exported := range outgoing {
		for _, warning := range slices.Concat(exported.Warnings, altered[k]) {
			warnings.Add(exported.path, warning.Spell(app.AsFlag))
		}
	}
	a.Out.Warn(warnings.Spell(len(outgoing))...)
	return nil
}

var notInFileNames = regexp.MustCompile(`[/\\:*?"<>|]`)

// A placedExport is an export with the file that it goes to.
type placedExport struct {
	project.Export
	path string
}

// gatherExports returns one export or, for a pattern and a file name with a *, one for each match.
func gatherExports(ctx context.Context, p *project.Project, ref string, o exportOptions) ([]placedExport, error) {
	matches, err := p.MatchExported(ctx, ref, o.ExportRequest)
	switch {
	case err != nil:
		return nil, err
	case matches == nil:
		exported, err := p.Export(ctx, ref, o.ExportRequest)
		return []placedExport{{exported, o.path}}, err
	case !strings.Contains(filepath.Base(o.path), "*"):
		exported, err := p.ExportStacked(ctx, matches, o.ExportRequest)
		return []placedExport{{exported, o.path}}, err
	}
	var outgoing []placedExport
	folder, name := filepath.Split(o.path)
	for ctx, match := range analysis.Steps(ctx, "gathering", matches, nil) {
		exported, err := p.Export(ctx, match.ID, o.ExportRequest)
		if err != nil {
			return nil, err
		}
		path := folder + strings.ReplaceAll(name, "*", notInFileNames.ReplaceAllString(match.Key, "-"))
		if slices.ContainsFunc(outgoing, func(other placedExport) bool { return strings.EqualFold(other.path, path) }) {
			return nil, analysis.InputErrorf("%s and another would be written to one file, %s, where letter case is ignored; "+
				"export it by itself", match.Name, path)
		}
		outgoing = append(outgoing, placedExport{exported, path})
	}
	return outgoing, nil
}

// printExport keeps text from commanding a terminal, and sends a pipe the exact bytes.
func printExport(ctx context.Context, a *app.App, output formats.Output, write func(io.Writer) error) error {
	if !a.Out.OnScreen() {
		return write(formats.Interruptible(ctx, a.Out.Raw()))
	}
	if output.Name == "xlsx" {
		return analysis.InputErrorf("a workbook cannot be shown on a terminal; name a file with -o")
	}
	var text strings.Builder
	if err := write(formats.Interruptible(ctx, &text)); err != nil {
		return err
	}
	a.Out.Print(text.String())
	return nil
}

func wroteExport(a *app.App, path, format string) error {
	return a.Out.Emit(struct {
		File   string `json:"file"`
		Format string `json:"format"`
	}{path, format}, func() { a.Out.Noticef("wrote %s", path) })
}

func exportWorkspace(ctx context.Context, a *app.App, name string, o exportOptions) error {
	switch {
	case o.path == "":
		return analysis.InputErrorf("name the new workspace with -o FILE")
	case o.What != "" || o.With != nil:
		return analysis.InputErrorf("a workspace gets the whole network, with all its attributes and no run; " +
			"leave out --what and --with")
	}
	p, err := a.Open(ctx)
	if err != nil {
		return err
	}
	matches, err := p.MatchNetworks(ctx, name)
	if err != nil {
		return err
	}
	if matches == nil {
		matches = []pattern.Match{{ID: name}}
	}
	versions := make([]workspace.Version, len(matches))
	for k, match := range matches {
		versions[k], err = p.Network(ctx, match.ID)
		if err != nil {
			return err
		}
	}
	if err := outfile.WriteJob(ctx, p.Workspace, o.path, o.force, versions...); err != nil {
		return err
	}
	return wroteExport(a, o.path, workspaceFormat)
}
