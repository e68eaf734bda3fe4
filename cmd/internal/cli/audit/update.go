package audit

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"blockfit/analysis"
	"blockfit/analysis/table"
	"blockfit/cmd/internal/cli/app"
	"blockfit/reports"
	"blockfit/reports/document"
	"blockfit/workspace"
	"blockfit/workspace/models"
	"blockfit/workspace/project"
)

// UpdateCommand makes `update`.
func UpdateCommand(a *app.App) *cobra.Command {
	var request project.Update
	command := &cobra.Command{
		Use:   "update [NET]",
		Short: "Compute again whatever a correction has put out of date",
		Long: `After a correction, take again every recoding, derived network, fit, check and comparison that
read what has changed, and nothing else. With NET, take only those that rest on that network.

Labels move to the new runs, and the old runs stay. The update ends with what changed in the
findings and the key numbers, as a stored result that has a report. A step that can no longer be
taken is named, the others go on, and the exit status is 2. If an update is cut short, the next
goes on from there.`,
		Example: `  blockfit attrs school corrections.csv
  blockfit update --dry-run
  blockfit update`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: a.CompleteFirst(app.NetworkNames),
		RunE: func(c *cobra.Command, args []string) error {
			request.Network = cmp.Or(args...)
			return runUpdate(c.Context(), a, request)
		},
	}
	command.Flags().BoolVar(&request.DryRun, "dry-run", false, "list the steps, and take none")
	return command
}

// shownUpdate is an update as --json prints it.
type shownUpdate struct {
	DryRun bool                 `json:"dry_run"`
	Steps  []project.UpdateStep `json:"steps"`
	Run    string               `json:"run"` // the id of the stored result, if there is one
	Result json.RawMessage      `json:"result"`
}

func runUpdate(ctx context.Context, a *app.App, request project.Update) error {
	p, err := a.Open(ctx)
	if err != nil {
		return err
	}
	updated, err := p.Update(ctx, request)
	if err != nil {
		if updated != nil && len(updated.Steps) > 0 && !request.DryRun {
			a.Out.Noticef("the steps that were taken are stored, and `blockfit update` goes on from there")
		}
		return err
	}
	shown := shownUpdate{DryRun: request.DryRun, Steps: append([]project.UpdateStep{}, updated.Steps...)}
	if updated.Summary != nil {
		shown.Run, shown.Result = updated.Summary.Record.ID, updated.Summary.Result
	}
	if err := a.Out.Emit(shown, func() { printUpdate(a, updated, request.DryRun) }); err != nil {
		return err
	}
	for _, step := range updated.Steps {
		for _, warning := range step.Warnings {
			a.Out.Warn(step.Name + ": " + warning)
		}
	}
	if shown.Run != "" {
		for _, warning := range updated.Summary.Record.Warnings {
			if warning.Code != models.NotUpdated { // which the error tells in full
				a.Warn(warning)
			}
		}
		a.Next("report", shown.Run)
	}
	return failuresOf(updated.Steps)
}

func printUpdate(a *app.App, updated *project.Updated, dryRun bool) {
	if len(updated.Steps) == 0 {
		a.Out.Printf("everything is up to date")
	}
	outcome := func(step project.UpdateStep) string {
		switch {
		case step.Error != "":
			return "cannot be taken"
		case dryRun:
			return "to be taken"
		case step.New == "":
			return "none"
		}
		return step.New
	}
	headings := []string{"step", "name", "what changed", "old", "new"}
	a.Out.Table(table.Of(updated.Steps, headings, func(step project.UpdateStep) []table.Value {
		return []table.Value{
			table.Text(step.Kind), table.Text(step.Name), table.Text(strings.Join(step.Changed, ", ")),
			table.Text(step.Old), table.Text(outcome(step)),
		}
	}))
	if summary := updated.Summary; summary != nil {
		a.Out.Print("\n")
		a.Out.Title("update " + summary.Record.ID + ": " + summary.Record.Headline)
		a.Out.Document(summary.Model.Summary(reports.Look{Spelling: app.AsFlag}))
	}
}

// failuresOf names each step that could not be taken, with its cure.
func failuresOf(steps []project.UpdateStep) error {
	var lines []string
	for _, step := range steps {
		if step.Error == "" {
			continue
		}
		line := fmt.Sprintf("- %s (%s): %s", step.Name, step.Kind, step.Error)
		if step.Network != "" && step.Old == "" {
			line += "\n  Correct the data, or fit this slice with other options under the same label. Then update again."
		} else if step.Network != "" && !step.Blocked {
			refit := []string{"replay", step.Old, "--on", step.Network}
			if step.Name != step.Old {
				refit = append(refit, "--label", step.Name)
			}
			line += fmt.Sprintf("\n  Correct the data, or add other options to `%s`, or retract the run. Then update again.",
				app.CommandLine(refit...))
		}
		if step.Kind == string(workspace.KindDerive) && !step.Blocked {
			line += "\n  Correct the data, or derive it with other options and --replace. Then update again."
		}
		lines = append(lines, line)
	}
	if len(lines) == 0 {
		return nil
	}
	return analysis.InputErrorf("%s could not be taken again:\n%s", document.Count(len(lines), "step"), strings.Join(lines, "\n"))
}
