package fit

import (
	"github.com/spf13/cobra"

	"blockfit/cmd/internal/cli/app"
	"blockfit/cmd/internal/cli/results"
	"blockfit/workspace/models"
	"blockfit/workspace/project"
)

// GofCommand makes `gof`.
func GofCommand(a *app.App) *cobra.Command { return gofCommand(a, new(models.Gof)) }

func gofCommand(a *app.App, model *models.Gof) *cobra.Command {
	var step project.Check
	options := &model.Options
	command := &cobra.Command{
		Use:   "gof RUN",
		Short: "Check a fitted model against networks drawn from it",
		Long: `Draw networks from a run of fit blocks, sbm or latent, and compare the observed degrees, shared
partners, geodesic distances, weights and block-pair counts with their envelopes. The check
is recorded as a run, and its report has the figures.`,
		Example: `  blockfit gof last
  blockfit gof map --by class --draws 500 --label map-check`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: a.CompleteFirst(app.RunNames),
	}
	app.RunFlags(command, &step.Seed, &step.Label)
	command.Flags().IntVar(&options.Draws, "draws", 0,
		"the number `N` of networks to draw (default 100, or 20 above a million edges)")
	command.Flags().Var(app.OptionalCount(&options.Refits), "refits",
		"refit `N` of the draws, to learn what misfit comes of fitting alone (default 4, or 1 above 50,000 edges)")
	command.Flags().StringSliceVar(&options.By, "by", nil,
		"count edges between the groups of these `ATTRIBUTES` (default the run's own blocks)")
	a.CompleteFlag(command, "by", app.AttributeNames, app.Prefixed("run:", app.RunNames))
	command.RunE = func(c *cobra.Command, args []string) error {
		ctx := c.Context()
		p, err := a.Open(ctx)
		if err != nil {
			return err
		}
		options.Run = args[0]
		step.Options = *options
		runs, err := p.MatchRuns(ctx, args[0])
		if err != nil {
			return err
		}
		if runs != nil {
			return results.PrintAttempts(ctx, a, p, p.CheckEach(ctx, step, runs))
		}
		run, err := p.Check(ctx, step)
		return results.PrintNewRun(ctx, a, p, run, err)
	}
	return command
}
