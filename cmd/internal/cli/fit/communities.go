package fit

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"blockfit/analysis/community"
	"blockfit/cmd/internal/cli/app"
	"blockfit/workspace/models"
	"blockfit/workspace/project"
)

func communitiesCommand(a *app.App, model *models.Communities) *cobra.Command {
	options := &model.Options
	command := fitting(a, model, &cobra.Command{
		Use:   "communities NET",
		Short: "Find communities: blocks of high modularity",
		Long: `Find blocks with more edges inside than a null model expects. Weights and direction count, and
every community is connected.

Such a search finds communities even in a random network, so they are tested against networks
that keep every node's degree. The run also says how far two searches agree, and whether the
network has far more triangles than the communities explain.

With --null run:RUN, expected edges come from a fitted model, and the communities are what
that model leaves unexplained.`,
		Example: `  blockfit fit communities school
  blockfit fit communities school --resolution 2 --rewirings 99
  blockfit fit communities school --null run:main`,
	})
	defaults, flags := community.DefaultOptions(), command.Flags()
	app.KeywordFlag(command, &options.Method, "method", string(defaults.Method),
		"the `METHOD` of search: "+strings.Join(community.Methods(), ", "), community.Methods()...)
	flags.Float64Var(&options.Resolution, "resolution", defaults.Resolution,
		"the weight `R` of the null model; above 1 gives smaller communities")
	flags.StringVar(&options.Null, "null", string(defaults.Null), "the `MODEL` of expected edges: degree, uniform or run:RUN")
	flags.Var(app.OptionalCount(&options.Rewirings), "rewirings",
		"repeat the search on `N` random networks (default 19 up to 1,000 edges, then a quicker test)")
	a.CompleteFlag(command, "null",
		app.Prefixed("run:", app.RunNames), func(context.Context, *project.Project, []string) []string {
			return []string{string(community.DegreeNull), string(community.UniformNull)}
		})
	return command
}
