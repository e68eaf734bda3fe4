package fit

import (
	"cmp"
	"context"
	"slices"

	"github.com/spf13/cobra"

	"blockfit/analysis"
	"blockfit/analysis/table"
	"blockfit/cmd/internal/cli/app"
	"blockfit/cmd/internal/cli/results"
	"blockfit/workspace/models"
	"blockfit/workspace/pattern"
	"blockfit/workspace/project"
)

// NodesCommand makes `nodes`.
func NodesCommand(a *app.App) *cobra.Command {
	step := project.Fit{Model: new(models.Nodes)}
	command := nodesCommand(a, &step)
	sortKey := command.Flags().String("sort", "betweenness", "list the nodes by this `COLUMN`, the highest number first")
	command.RunE = func(c *cobra.Command, args []string) error {
		step.Network = args[0]
		measures, err := measureNodes(c.Context(), a, step)
		if err != nil {
			return err
		}
		return printNodes(c.Context(), a, measures, *sortKey)
	}
	return command
}

// nodesCommand has the flags that the run records.
func nodesCommand(a *app.App, step *project.Fit) *cobra.Command {
	command := &cobra.Command{
		Use:   "nodes NET [--by A[,B...]]",
		Short: "Measure each node's degree, betweenness and brokerage",
		Long: `List each node's degree, strength and betweenness. With --by, add its participation in the blocks,
its within-block z and Gould and Fernandez's five brokerage roles. Only strength uses the weights.

Where exact betweenness would take minutes, it is estimated from a sample of the nodes, and
betweenness_se is its standard error.

A terminal shows the first 30 nodes, and a pipe or a file gets them all as CSV. The measures are
recorded as a run, for report and export.`,
		Example: `  blockfit nodes office --by department
  blockfit nodes office --by run:last --sort liaison
  blockfit nodes 'days/*' > nodes.csv`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: a.CompleteFirst(app.NetworkNames),
	}
	options := &step.Model.(*models.Nodes).Options
	app.RunFlags(command, &step.Seed, &step.Label)
	command.Flags().StringSliceVar(&options.By, "by", nil,
		"the `ATTRIBUTES` whose values make the blocks, or run:RUN for a run's blocks")
	command.Flags().Var(app.OptionalCount(&options.Sources), "sources",
		"estimate betweenness from `N` sampled nodes; 0 is exact (default 0, unless that takes minutes)")
	a.CompleteFlag(command, "by", app.AttributeNames, app.Prefixed("run:", app.RunNames))
	return command
}

// measureNodes records a run for the network, or for each that a pattern matches, and returns all their nodes.
func measureNodes(ctx context.Context, a *app.App, step project.Fit) (table.Table, error) {
	p, err := a.Open(ctx)
	if err != nil {
		return table.Table{}, err
	}
	networks, err := p.MatchNetworks(ctx, step.Network)
	if err != nil {
		return table.Table{}, err
	}
	if networks == nil {
		run, err := p.Fit(ctx, step)
		if err != nil {
			return table.Table{}, err
		}
		a.Warn(run.Record.Warnings...)
		a.Out.Noticef("recorded as run %s", cmp.Or(run.Record.Label, run.Record.ID))
		return run.Model.Tables()[0].Make(ctx, run.Inputs)
	}
	var runs []pattern.Match
	var warnings results.Remarks
	for attempt := range p.FitEach(ctx, step, networks) {
		if attempt.Err != nil {
			return table.Table{}, analysis.Errorf("%s: %w", attempt.Name, attempt.Err)
		}
		for _, warning := range attempt.Run.Record.Warnings {
			warnings.Add(attempt.Name, warning.Spell(app.AsFlag))
		}
		attempt.ID = attempt.Run.Record.ID
		runs = append(runs, attempt.Match)
	}
	a.Out.Warn(warnings.Spell(len(runs))...)
	stacked, err := p.ExportStacked(ctx, runs, project.ExportRequest{Tables: true})
	return stacked.Table, err
}

func printNodes(ctx context.Context, a *app.App, measures table.Table, sortKey string) error {
	const shownNodes = 30
	sorted, err := sortedBy(measures, sortKey)
	if err != nil {
		return err
	}
	if a.Out.JSON || !a.Out.OnScreen() {
		return results.PrintWholeTable(ctx, a, sorted, "")
	}
	sorted.Rows = min(sorted.Rows, shownNodes)
	a.Out.Table(sorted)
	if sorted.Rows < measures.Rows {
		a.Out.Noticef("these are the first %d of %d rows; a pipe or a file gets them all", shownNodes, measures.Rows)
	}
	return nil
}

// sortedBy orders the rows by a column: numbers downwards, text upwards, and missing values last.
func sortedBy(t table.Table, name string) (table.Table, error) {
	names := make([]string, len(t.Columns))
	for c, column := range t.Columns {
		names[c] = column.Name
	}
	if !slices.Contains(names, name) {
		return t, analysis.UnknownName("column", name, names)
	}
	key := t.Columns[slices.Index(names, name)].Cell
	rows := make([]int, t.Rows)
	for row := range rows {
		rows[row] = row
	}
	isMissing := func(v table.Value) int { return analysis.OneIf(v.Kind == table.KindMissing) }
	slices.SortFunc(rows, func(r, s int) int {
		a, b := key(r), key(s)
		return cmp.Or(isMissing(a)-isMissing(b), cmp.Compare(b.Number, a.Number), cmp.Compare(a.Text, b.Text), r-s)
	})
	sorted := table.Table{Rows: t.Rows}
	for _, column := range t.Columns {
		sorted.Columns = append(sorted.Columns, table.ColumnOf(column.Name, rows, column.Cell))
	}
	return sorted, nil
}
