// Package fit has the commands that fit a model, or check one, and record the run.
package fit

import (
	"strings"

	"github.com/spf13/cobra"

	"blockfit/analysis"
	"blockfit/cmd/internal/cli/app"
	"blockfit/cmd/internal/cli/results"
	"blockfit/workspace/models"
	"blockfit/workspace/pattern"
	"blockfit/workspace/project"
)

// Command makes `fit`.
func Command(a *app.App) *cobra.Command {
	command := &cobra.Command{
		Use:   "fit",
		Short: "Fit a model to a network and record the run",
		Long: `Fit a model to a network and record the run. The result depends on the network, the options
and the seed, and not on the order of rows in a file or the number of cores.

A pattern such as 'days/*' fits each network that it matches. With --label L, the runs are
labelled L/KEY.`,
		Example: `  blockfit fit blocks school --by class,gender --label main
  blockfit fit sbm school --seed 2
  blockfit fit blocks 'days/*' --by class --label daily`,
	}
	command.AddCommand(
		blocksCommand(a, new(models.Blocks)),
		communitiesCommand(a, new(models.Communities)),
		latentCommand(a, new(models.Latent)),
		sbmCommand(a, new(models.SBM)),
	)
	command.FParseErrWhitelist.UnknownFlags = true // they belong to the model that was meant
	command.RunE = refuseUnknownModel
	return command
}

func refuseUnknownModel(fit *cobra.Command, args []string) error {
	var names []string
	for _, model := range fit.Commands() {
		names = append(names, model.Name())
	}
	if len(args) == 0 {
		return analysis.InputErrorf("name the model: %s", strings.Join(names, ", "))
	}
	return analysis.UnknownName("model", args[0], names)
}

// fitting makes a command take a network, fit the model to it and print the run. Bind its other flags to the model's options.
func fitting(a *app.App, model models.Model, command *cobra.Command) *cobra.Command {
	step := project.Fit{Model: model}
	app.RunFlags(command, &step.Seed, &step.Label)
	command.Args = cobra.ExactArgs(1)
	command.ValidArgsFunction = a.CompleteFirst(app.NetworkNames)
	command.RunE = func(c *cobra.Command, args []string) error {
		p, err := a.Open(c.Context())
		if err != nil {
			return err
		}
		networks, err := p.MatchNetworks(c.Context(), args[0])
		if err != nil {
			return err
		}
		if networks != nil {
			if err := results.PrintAttempts(c.Context(), a, p, p.FitEach(c.Context(), step, networks)); err != nil {
				return err
			}
			suggestComparing(a, args[0], step.Label, len(networks))
			return nil
		}
		step.Network = args[0]
		run, err := p.Fit(c.Context(), step)
		return results.PrintNewRun(c.Context(), a, p, run, err)
	}
	return command
}

// suggestComparing follows the fits of a pattern.
func suggestComparing(a *app.App, networks, label string, fits int) {
	runs := networks
	if label != "" {
		runs = pattern.Match{Key: "*"}.Label(label)
	}
	if fits > 1 {
		a.Next("compare", runs)
	}
}
