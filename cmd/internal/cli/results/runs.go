package results

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"blockfit/analysis"
	"blockfit/analysis/table"
	"blockfit/cmd/internal/cli/app"
	"blockfit/cmd/internal/terminal"
	"blockfit/reports/prose"
	"blockfit/workspace"
	"blockfit/workspace/models"
	"blockfit/workspace/pattern"
	"blockfit/workspace/project"
	"blockfit/workspace/ranking"
)

type runListing struct {
	filter             workspace.RunFilter
	network            string
	since, until, sort string
	limit              int
	limitedByDefault   bool
}

// RunsCommand makes `runs`.
func RunsCommand(a *app.App) *cobra.Command {
	var l runListing
	command := &cobra.Command{
		Use:   "runs [NET]",
		Short: "List the runs",
		Long: `List the runs, oldest first. A run is marked "changed" if something that it read has since
changed, and "replaced" once "update" has computed it again.

--sort takes seconds, seed, an option such as resolution, or any number of a result that is not in
a list, by its path in the JSON: modularity, description_length, lasso.bic. A leading minus puts
the largest first.

A score, such as a modularity or a BIC, ranks only fits to the same edges on the same scale. Runs
that differ in their network, resolution, null model and the like are ranked apart, one group
after another, and --limit then counts in each group.`,
		Example: `  blockfit runs
  blockfit runs school --model sbm --since 2027-01-01 --sort description_length
  blockfit runs --label 'sweep-*' --sort=-modularity --limit 1 --json`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: a.CompleteFirst(app.NetworkNames),
		RunE: func(c *cobra.Command, args []string) error {
			if len(args) > 0 {
				l.network = args[0]
			}
			l.limitedByDefault = !c.Flags().Changed("limit") && !a.Out.JSON
			if l.limitedByDefault {
				l.limit = 50
			}
			return listRuns(c.Context(), a, l)
		},
	}
	flags := command.Flags()
	flags.StringVar(&l.filter.Model, "model", "", "only runs of this `MODEL`: "+strings.Join(models.Names(false), ", "))
	flags.StringVar(&l.filter.Label, "label", "", "only runs with this `LABEL`, in which * and ? match anything")
	flags.StringVar(&l.since, "since", "", "only runs started on or after this `DATE`, such as 2027-01-31 or 2027-01-31T14:00")
	flags.StringVar(&l.until, "until", "", "only runs started up to and including this `DATE`")
	flags.BoolVar(&l.filter.Retracted, "retracted", false, "include retracted runs")
	flags.StringVar(&l.sort, "sort", "", "sort by this `KEY`: a number of the result, or an option")
	flags.IntVarP(&l.limit, "limit", "n", 0,
		"list only the newest `N`, or the first N by --sort; 0 lists all (default 50, or all with --json)")
	app.CompleteChoices(command, "model", models.Names(false)...)
	return command
}

func listRuns(ctx context.Context, a *app.App, l runListing) error {
	p, err := a.Open(ctx)
	if err != nil {
		return err
	}
	if err := l.resolve(ctx, p); err != nil {
		return err
	}
	found, err := p.MarkedRuns(ctx, l.filter)
	if err != nil {
		return err
	}
	key, descending := strings.CutPrefix(l.sort, "-")
	all := len(found)
	var differing []string
	if l.sort != "" {
		ranked, err := ranking.Of(ctx, p.Workspace, found, key, descending)
		if err != nil {
			return err
		}
		found, differing = ranked.Top(l.limit), ranked.Differing
	} else if l.limit > 0 {
		found = found[max(0, all-l.limit):]
	}
	if len(differing) > 0 {
		a.Out.Warn(fmt.Sprintf("%s cannot be compared between runs that differ in %s, so those are ranked apart",
			key, prose.Series(differing, len(differing))))
	}
	if l.limitedByDefault && len(found) < all {
		defer a.Out.Noticef("only %d runs are listed; --limit 0 lists all", len(found))
	}
	return terminal.EmitList(a.Out, found, func() {
		if len(found) == 0 {
			a.Out.Printf("no runs")
		}
		a.Out.Table(runsTable(found, key, differing))
	})
}

// resolve checks the flags and completes the filter.
func (l *runListing) resolve(ctx context.Context, p *project.Project) (err error) {
	matches, err := p.MatchNetworks(ctx, l.network)
	if err != nil {
		return err
	}
	l.filter.Networks = pattern.Names(matches)
	if l.network != "" && matches == nil {
		v, err := p.Network(ctx, l.network)
		if err != nil {
			return err
		}
		l.filter.Networks = []string{v.Name}
	}
	if l.filter.Model != "" && !slices.Contains(models.Names(false), l.filter.Model) {
		return analysis.UnknownName("model", l.filter.Model, models.Names(false))
	}
	l.filter.Figures = l.sort != ""
	if l.sort == "" && l.limit > 0 {
		l.filter.Newest = l.limit + 1 // to tell whether there are more
	}
	l.filter.Since, _, err = parsePeriod(l.since)
	if err != nil {
		return err
	}
	_, l.filter.Until, err = parsePeriod(l.until)
	return err
}

// parsePeriod returns the day, minute or second that the text names, in local time unless it has a zone.
func parsePeriod(text string) (start, end time.Time, err error) {
	if text == "" {
		return start, end, nil
	}
	start, err = time.ParseInLocation(time.DateOnly, text, time.Local)
	if err == nil {
		return start, start.AddDate(0, 0, 1), nil
	}
	for layout, length := range map[string]time.Duration{
		"2006-01-02T15:04": time.Minute, "2006-01-02T15:04:05": time.Second, time.RFC3339: time.Second,
	} {
		start, err = time.ParseInLocation(layout, strings.Replace(text, " ", "T", 1), time.Local)
		if err == nil {
			return start, start.Add(length), nil
		}
	}
	return start, end, analysis.InputErrorf("cannot read the date %q; write it as 2027-01-31 or 2027-01-31T14:00", text)
}

// runsTable has a column for the sort key, and for each option in which the groups of a ranking differ.
func runsTable(found []workspace.Run, sortKey string, differing []string) table.Table {
	t := table.Table{Rows: len(found)}
	add := func(name string, text func(workspace.Run) string) {
		if slices.ContainsFunc(found, func(run workspace.Run) bool { return text(run) != "" }) {
			t.Columns = append(t.Columns, table.ColumnOf(name, found, func(run workspace.Run) table.Value {
				return table.Text(text(run))
			}))
		}
	}
	add("run", func(run workspace.Run) string { return run.ID })
	add("label", func(run workspace.Run) string { return run.Label })
	add("model", func(run workspace.Run) string { return run.Model })
	add("network", func(run workspace.Run) string { return run.Network })
	add("started", func(run workspace.Run) string { return run.Started.Local().Format("2006-01-02 15:04") })
	add("took", func(run workspace.Run) string { return spellSeconds(run.Seconds) })
	add("status", runStatus)
	for _, name := range differing {
		add(name, func(run workspace.Run) string { return run.Option(name).String() })
	}
	if sortKey != "" {
		t.Columns = append(t.Columns, table.ColumnOf(sortKey, found, func(run workspace.Run) table.Value {
			return run.SortKey(sortKey)
		}))
	}
	add("result", func(run workspace.Run) string { return run.Headline })
	return t
}

func runStatus(run workspace.Run) string {
	switch {
	case run.Retracted:
		return "retracted"
	case run.ReplacedBy != "":
		return "replaced"
	case run.Status == workspace.Done && len(run.Changed) > 0:
		return "done, changed"
	}
	return string(run.Status)
}
