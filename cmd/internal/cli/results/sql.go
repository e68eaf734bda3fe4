package results

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"blockfit/analysis"
	"blockfit/analysis/table"
	"blockfit/cmd/internal/cli/app"
	"blockfit/reports/document"
	"blockfit/workspace/formats"
)

// SQLCommand makes `sql`.
func SQLCommand(a *app.App) *cobra.Command {
	var format string
	command := &cobra.Command{
		Use:   "sql QUERY",
		Short: "Query the workspace, read-only",
		Long: `Answer one SQL statement that only reads. These views also work from sqlite3, R and pandas:

  runs         run, model, network, version, label, status, retracted, seed, started,
               seconds, headline, options, result, user, command, ...
  networks     network, version, hash, nodes, edges, directed, weighted, ...
  versions     the same for every version, with current
  nodes        network, version, current, id
  attributes   network, version, current, id, attribute, value (as text), number
  phi          run, network, retracted, fit, r, s, estimate, se, edges, dyads, fitted, stability
  terms        run, network, retracted, fit, term, estimate, se
  memberships  run, network, retracted, id, block
  comparisons  comparison, kind, operands, options, result, ...
  notes        subject, text, retracts, time, user

The table edges works only here. It has a row for each event, or for each edge of a network that
has neither times nor layers:

  edges        network, version, current, source, target, weight, time, layer,
               year, month, week, day, weekday, hour

A terminal shows the first 1,000 rows as a table, and a pipe or a file gets them all as CSV.`,
		Example: `  blockfit sql "SELECT r, s, estimate FROM phi WHERE fit = 'lasso' AND estimate > 0"
  blockfit sql "SELECT hour, count(*) FROM edges WHERE network = 'office' AND current GROUP BY 1"
  blockfit sql "SELECT run, result ->> 'modularity' AS q FROM runs ORDER BY q DESC" --json`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              func(c *cobra.Command, args []string) error { return query(c.Context(), a, args[0], format) },
	}
	command.Flags().StringVar(&format, "format", "", "print all rows as `F`: csv, tsv, json or latex")
	app.CompleteChoices(command, "format", "csv", "tsv", "json", "latex")
	return command
}

func query(ctx context.Context, a *app.App, query, format string) error {
	p, err := a.Open(ctx)
	if err != nil {
		return err
	}
	answer, err := p.Query(ctx, query)
	if err != nil {
		return err
	}
	if format == "" && !a.Out.JSON && a.Out.OnScreen() {
		printAnswer(a, answer)
		return nil
	}
	return PrintWholeTable(ctx, a, answer, format)
}

// PrintWholeTable prints every row for a program to read: as JSON under --json, and otherwise in the format or as CSV.
func PrintWholeTable(ctx context.Context, a *app.App, t table.Table, format string) error {
	if a.Out.JSON {
		format = "json"
	}
	output, err := formats.ChooseOutput(format, "")
	if err != nil {
		return err
	}
	if !output.TakesTables() {
		return analysis.InputErrorf("%s is a format for graphs; choose csv, tsv, json or latex", format)
	}
	return printExport(ctx, a, output, func(w io.Writer) error {
		altered, err := output.WriteTable(w, t, false)
		a.Warn(altered...)
		return err
	})
}

// printAnswer shows numbers unrounded, as whoever writes SQL expects.
func printAnswer(a *app.App, answer table.Table) {
	const mostRows = 1000
	shown := table.Table{Rows: min(answer.Rows, mostRows)}
	for _, column := range answer.Columns {
		shown.Columns = append(shown.Columns, table.Column{Name: column.Name, Cell: func(row int) table.Value {
			if value := column.Cell(row); value.Kind != table.KindNumber {
				return value
			}
			return table.Text(column.Cell(row).String())
		}})
	}
	a.Out.Table(shown)
	if answer.Rows == 0 || answer.Rows > mostRows {
		a.Out.Noticef("the answer has %s; --format csv prints it whole", document.Count(answer.Rows, "row"))
	}
}
