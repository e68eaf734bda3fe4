package fit

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"blockfit/analysis/sbm"
	"blockfit/cmd/internal/cli/app"
	"blockfit/workspace/models"
)

func sbmCommand(a *app.App, model *models.SBM) *cobra.Command {
	options := &model.Options
	command := fitting(a, model, &cobra.Command{
		Use:   "sbm NET",
		Short: "Find the blocks: a stochastic block model",
		Long: `Find blocks of nodes that are alike in how they are tied to every block: communities, but also
the sides of a bipartite network, or a core and its periphery. Direction is modelled.

The method mdl finds the blocks, and their number, that describe the network most briefly,
with and without degree correction, and keeps the shorter. In a random network it finds one
block. The model is nested: blocks are grouped, level upon level, so that small blocks can be
told apart in a large network. Elsewhere, run:RUN@2 names the blocks of level 2.

Weights count by their ranks, so their unit does not matter. Unobserved pairs are left out,
which is possible only without degree correction.

The method vem fits the flat, plain model without weights by variational EM, and chooses the
number of blocks by ICL.`,
		Example: `  blockfit fit sbm school
  blockfit fit sbm school --flat --weights ignore --k 10
  blockfit fit sbm school --posterior
  blockfit fit sbm school --method vem --k 5:25`,
	})
	flags := command.Flags()
	app.KeywordFlag(command, &options.Method, "method", sbm.MDL,
		"the `METHOD`: mdl (least description length) or vem (variational EM)",
		string(sbm.MDL), string(sbm.VEM))
	flags.Var(blockRange{&options.MinBlocks, &options.MaxBlocks}, "k",
		"the number of the finest blocks, or a range to choose from (default: left to the data)")
	app.KeywordFlag(command, &options.DegreeCorrected, "degree-corrected", sbm.Shorter,
		"`WHETHER` each node has its own degree: yes, no, or auto for the shorter description",
		string(sbm.Shorter), string(sbm.Corrected), string(sbm.Plain))
	flags.BoolVar(&options.Flat, "flat", false, "fit one level of blocks, with no hierarchy above it")
	app.KeywordFlag(command, &options.Weights, "weights", sbm.ModelWeights,
		"the `USE` of weights: model them by pair of blocks, ignore them, or read them as counts of edges",
		string(sbm.ModelWeights), string(sbm.IgnoreWeights), string(sbm.CountWeights))
	flags.BoolVar(&options.Posterior, "posterior", false,
		"also sample the posterior: each node's probabilities, the number of blocks, other explanations")
	flags.IntVar(&options.Effort, "effort", 1, "search, and sample, about `N` times as long")
	return command
}

// A blockRange is the value of --k.
type blockRange struct{ fewest, most *int }

func (blockRange) Type() string { return "K|MIN:MAX" }

func (r blockRange) String() string {
	if *r.most == 0 {
		return ""
	}
	return fmt.Sprintf("%d:%d", *r.fewest, *r.most)
}

func (r blockRange) Set(text string) error {
	low, high, isRange := strings.Cut(text, ":")
	if !isRange {
		high = low
	}
	fewest, lowErr := strconv.Atoi(strings.TrimSpace(low))
	most, highErr := strconv.Atoi(strings.TrimSpace(high))
	if lowErr != nil || highErr != nil || min(fewest, most) < 1 {
		return errors.New("give a number of blocks from 1 up, such as 5, or a range such as 2:10")
	}
	*r.fewest, *r.most = fewest, most
	return nil
}
