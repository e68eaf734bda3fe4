package fit

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"blockfit/analysis/latent"
	"blockfit/cmd/internal/cli/app"
	"blockfit/workspace/models"
)

func latentCommand(a *app.App, model *models.Latent) *cobra.Command {
	o := &model.Options
	command := fitting(a, model, &cobra.Command{
		Use:   "latent NET",
		Short: "Place the nodes on a map where near nodes are likely to be tied",
		Long: fmt.Sprintf(`Fit a latent space model: the log-odds of an edge are an intercept less the distance between
its ends, plus an effect of each end where that predicts better. With direction, each arc is
modelled. Weights are ignored, so a weighted network that is nearly complete is refused.

  map    the posterior mode, at any size; past %d nodes it samples the non-edges
  mle    maximum likelihood, for a connected network of up to %[1]d nodes
  mcmc   the posterior, with each node's uncertainty, for up to %d nodes

Unless the positions predict hidden dyads better than the degrees alone, the run says
"no geometry found" and its report draws no map.

MCMC runs until its chains agree. If they do not, the run says so and gives no posterior.`,
			latent.MaxExactNodes, latent.MaxMCMCNodes),
		Example: `  blockfit fit latent school
  blockfit fit latent school --dim auto
  blockfit fit latent karate --method mcmc --effects none`,
	})
	flags := command.Flags()
	app.KeywordFlag(command, &o.Method, "method", latent.MAP,
		"the `METHOD`: "+strings.Join(latent.Methods, ", "), latent.Methods...)
	flags.Var(positiveOrAuto[int]{&o.Dim, &o.AutoDim, strconv.Atoi, "a whole number"}, "dim",
		fmt.Sprintf("the dimension `D`, or auto to choose by held-out likelihood (default %d)", latent.DefaultDim))
	flags.Var(positiveOrAuto[float64]{&o.PriorSD, &o.AutoPriorSD, parseFloat, "a number"}, "prior-sd",
		"the prior SD `S` of each coordinate, or auto to estimate it (default auto)")
	app.KeywordFlag(command, &o.Effects, "effects", "",
		"the nodes' own `EFFECTS`: node, none, or auto for whichever predicts better (default auto, and none for mle)",
		latent.EffectChoices...)
	flags.IntVar(&o.Starts, "starts", 0, "search from `N` starts (default 16, and fewer as the network grows)")
	flags.IntVar(&o.Chains, "chains", 0, fmt.Sprintf("run `N` MCMC chains (default %d)", latent.DefaultChains))
	flags.IntVar(&o.MaxDraws, "max-draws", 0, fmt.Sprintf(
		"stop MCMC after `N` draws a chain, converged or not (default %d, and fewer as the network grows)",
		latent.DefaultMaxDraws))
	flags.BoolVar(&o.Symmetrise, "symmetrise", false, "make one edge of any arc, and model those")
	flags.BoolVar(&o.IgnoreWeights, "ignore-weights", false, "fit the edges of a weighted network even if it is nearly complete")
	app.CompleteChoices(command, "dim", "auto")
	app.CompleteChoices(command, "prior-sd", "auto")
	return command
}

func parseFloat(text string) (float64, error) { return strconv.ParseFloat(text, 64) }

// positiveOrAuto is a flag that takes a number above 0, or the word auto.
type positiveOrAuto[T int | float64] struct {
	value *T
	auto  *bool
	parse func(string) (T, error)
	noun  string
}

func (positiveOrAuto[T]) Type() string { return "number" }

func (f positiveOrAuto[T]) String() string {
	switch {
	case *f.auto:
		return "auto"
	case *f.value == 0:
		return ""
	}
	return fmt.Sprint(*f.value)
}

func (f positiveOrAuto[T]) Set(text string) (err error) {
	*f.value, *f.auto = 0, strings.EqualFold(text, "auto")
	if *f.auto {
		return nil
	}
	*f.value, err = f.parse(text)
	if err != nil || *f.value <= 0 {
		return errors.New("give " + f.noun + " above 0, or auto")
	}
	return nil
}
