package results

import (
	"strings"

	"github.com/spf13/cobra"

	"blockfit/analysis"
	"blockfit/cmd/internal/cli/app"
	"blockfit/workspace/models"
	"blockfit/workspace/pattern"
	"blockfit/workspace/project"
)

// CompareCommand makes `compare`.
func CompareCommand(a *app.App) *cobra.Command {
	var step project.Compare
	options := &step.Options
	var holdout bool
	command := &cobra.Command{
		Use:   "compare X Y [Z...]",
		Short: "Compare runs, or a run's blocks with an attribute",
		Long: `Compare two or more runs, or partitions written attr:NAME, and store the result. A pattern
such as 'daily/*' stands for the runs with those labels, or else for the newest fits of the networks
with those names. NAME=RUN calls a run by that name in the tables and figures.

Known-block runs and assortativities are tested for a change; in a series, known blocks also say
when it came. Specifications of one network get a robustness table. Latent-space runs are compared
by their positions, and anything else that has blocks as partitions. With --holdout, models of any
kind are refitted on the same folds and scored on the dyads that were hidden from them.`,
		Example: `  blockfit compare day1 day2
  blockfit compare 'daily/*'
  blockfit compare before=3f2a after=last
  blockfit compare last attr:class
  blockfit compare known found map --holdout`,
		Args:              twoOrAPattern,
		ValidArgsFunction: a.Complete(app.RunNames, app.Prefixed("attr:", app.AttributeNames)),
		RunE: func(c *cobra.Command, args []string) error {
			if holdout && options.Kind != "" {
				return analysis.InputErrorf("give --as or --holdout, not both")
			}
			if c.Flags().Changed("folds") && !holdout && options.Kind != models.Holdout {
				return analysis.InputErrorf("--folds is for held-out dyads; add --holdout, or leave it out")
			}
			p, err := a.Open(c.Context())
			if err != nil {
				return err
			}
			if holdout {
				options.Kind = models.Holdout
			}
			step.Operands = args
			run, err := p.Compare(c.Context(), step)
			return PrintNewRun(c.Context(), a, p, run, err)
		},
	}
	flags := command.Flags()
	kinds := models.Names(true)
	app.KeywordFlag(command, &options.Kind, "as", "",
		"the `KIND` of comparison, where several would do: "+strings.Join(kinds, ", "),
		kinds...)
	flags.StringVar(&options.Network, "network", "", "the `NET` whose attributes attr: names (default that of the first run)")
	flags.BoolVar(&holdout, "holdout", false, "score the runs on held-out dyads")
	flags.IntVar(&options.Folds, "folds", 5, "the number of folds of --holdout")
	flags.Uint64Var(&options.Seed, "seed", 1, "the seed of the folds")
	flags.StringVar(&step.Label, "label", "", "a `NAME` by which to refer to the comparison")
	a.CompleteFlag(command, "network", app.NetworkNames)
	return command
}

func twoOrAPattern(command *cobra.Command, args []string) error {
	if len(args) == 1 && strings.ContainsAny(args[0], pattern.Wildcards) {
		return nil
	}
	return cobra.MinimumNArgs(2)(command, args)
}
