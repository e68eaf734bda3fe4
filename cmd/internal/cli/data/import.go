package data

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"blockfit/cmd/internal/cli/app"
	"blockfit/workspace/formats"
	"blockfit/workspace/project"
)

// ImportCommand makes `import`.
func ImportCommand(a *app.App) *cobra.Command { return importCommand(a, new(project.Import)) }

// ImportArguments spells a step as the arguments of its command.
func ImportArguments(step project.Import) []string {
	var bound project.Import
	flags := importCommand(app.New(app.Env{}, nil), &bound).Flags()
	bound = step
	return append([]string{"import", step.File}, app.Arguments(flags)...)
}

func importCommand(a *app.App, step *project.Import) *cobra.Command {
	o := &step.Options
	command := &cobra.Command{
		Use:   "import FILE",
		Short: "Read a network into the workspace",
		Long: `Read a network into the workspace, which is made if there is none.

FILE is an edge table (CSV, TSV, spaces or XLSX), a matrix, GraphML, GEXF, GML,
Pajek, UCINET DL, Matrix Market, SIF, or node-link or Cytoscape JSON. It may be compressed with
gzip or zstd, and - is standard input. Ids are text. The receipt counts all that was merged or
set aside. Times and layers are kept beside the network, for ` + "`derive`" + ` to slice by.`,
		Example: `  blockfit import edges.csv --nodes nodes.csv --name school
  blockfit import contacts.dat.gz --time 1 --source 2 --target 3 --merge sum
  blockfit import survey.csv --source ego --target friend1,friend2,friend3 --directed
  blockfit import attendance.csv --two-mode --unobserved unknown.csv
  blockfit import school.gexf --weight duration
  blockfit import ties.xlsx --format matrix --sheet advice`,
		Args: cobra.ExactArgs(1),
		RunE: func(c *cobra.Command, args []string) error {
			step.File, o.Stdin = args[0], a.Stdin
			return runImport(c.Context(), a, *step)
		},
	}
	flags := command.Flags()
	flags.SortFlags = false
	targetFlags(command, &step.Target, "call the network `NET` (default: the file's name)")
	flags.StringVar(&o.Format, "format", "",
		"`F` is "+strings.Join(formats.ReadFormats(), ", ")+" (default: by extension or content)")
	flags.StringVar(&o.Source, "source", "", "the `COL` of sources, by name or number")
	flags.StringVar(&o.Target, "target", "", "the `COL` of targets, by name or number, or several, as in friend1,friend2")
	flags.StringVar(&o.TargetSeparator, "target-separator", "",
		"split a cell that lists several targets at `S`, such as ';' or comma; none keeps cells whole")
	flags.StringVar(&o.Weight, "weight", "", "the `COL` or edge attribute of weights (default: weight)")
	flags.StringVar(&o.Time, "time", "",
		"the `COL` of times, or a date and a time of day as in date,time, or none (default: time, timestamp or date)")
	flags.StringVar(&o.TimeZone, "time-zone", "",
		"count days and hours in the zone `Z`, such as Europe/Paris (default: the times' own offset, else UTC)")
	flags.StringVar(&o.TimeOrigin, "time-origin", "", "the date and time `T` from which the times count seconds")
	flags.StringVar(&o.DateOrder, "date-order", "", "the order of a date such as 1/2/2024: `dmy|mdy` (default: detect)")
	flags.StringVar(&o.Layer, "layer", "", "the `COL` of layers or waves, or none (default: layer or wave)")
	flags.BoolVar(&o.Directed, "directed", false, "read rows as arcs from source to target")
	flags.BoolVar(&o.Undirected, "undirected", false, "ignore the file's direction")
	flags.BoolVar(&o.TwoMode, "two-mode", false, "read sources and targets, or rows and columns, as two sets of nodes")
	flags.StringVar(&o.Unobserved, "unobserved", "", "a table of the `PAIRS` that were not observed, laid out as edges are")
	flags.StringVar(&o.Merge, "merge", "", "combine a pair's rows by `sum|max|min|mean`; sum counts unweighted rows")
	flags.StringVar(&o.Relation, "relation", "", "the `NAME` or number of one of the file's relations; all reads them as layers")
	flags.StringVar(&o.Nodes, "nodes", "", "a `FILE` with a row of attributes for each node")
	flags.StringVar(&o.NodesHeader, "nodes-header", "",
		"whether the node table has a header: `yes|no` (default: detect, else as --header)")
	flags.StringVar(&o.NodesSheet, "nodes-sheet", "", "the `SHEET` of the node table (default: nodes, else the first)")
	flags.StringVar(&o.ID, "id", "", "the node table's `COL` of ids; without --nodes, a node attribute to use as id")
	tableFlags(command, o, "edges")
	app.CompleteChoices(command, "format", formats.ReadFormats()...)
	app.CompleteChoices(command, "nodes-header", "yes", "no")
	app.CompleteChoices(command, "target-separator", append(formats.Separators(), "newline", "none")...)
	app.CompleteChoices(command, "date-order", "dmy", "mdy")
	app.CompleteChoices(command, "merge", formats.Merges...)
	return command
}

// tableFlags adds the flags that describe any table.
func tableFlags(command *cobra.Command, o *formats.Options, usualSheet string) {
	flags := command.Flags()
	flags.StringSliceVar(&o.Columns, "columns", nil, "`NAMES` for the node table's columns, as in id,department")
	flags.StringVar(&o.Header, "header", "", "whether the first row names the columns: `yes|no` (default: detect)")
	flags.StringVar(&o.Separator, "separator", "", "`S` is "+strings.Join(formats.Separators(), ", ")+" (default: detect)")
	flags.StringVar(&o.Sheet, "sheet", "", "the workbook's `SHEET`, by name or number (default: "+usualSheet+", else the first)")
	flags.StringVar(&o.Encoding, "encoding", "", "the encoding `E` of text that is not UTF-8, such as windows-1252")
	flags.StringVar(&o.Decimal, "decimal", "", "the decimal mark, where 1,234 leaves a doubt: `point|comma`")
	app.CompleteChoices(command, "separator", formats.Separators()...)
	app.CompleteChoices(command, "header", "yes", "no")
	app.CompleteChoices(command, "decimal", "point", "comma")
}

func runImport(ctx context.Context, a *app.App, step project.Import) error {
	draft, err := step.Read(ctx)
	if err != nil {
		return err
	}
	p, err := a.OpenOrCreate(ctx)
	if err != nil {
		return err
	}
	saved, err := p.Store(ctx, draft)
	if err != nil {
		return err
	}
	if err := printSaved(ctx, a, p, saved, step.Target); err != nil {
		return err
	}
	noticeUnnamed(a, saved.Network)
	suggestSplit(a, saved.Version.Name, saved.Network)
	suggestFit(a, saved.Version.Name, saved.Network)
	return nil
}
