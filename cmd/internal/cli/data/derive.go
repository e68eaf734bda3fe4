package data

import (
	"context"

	"github.com/spf13/cobra"

	"blockfit/cmd/internal/cli/app"
	"blockfit/reports/document"
	"blockfit/workspace/project"
)

// DeriveCommand makes `derive`.
func DeriveCommand(a *app.App) *cobra.Command { return deriveCommand(a, new(project.Derive)) }

// DeriveArguments spells a step as the arguments of its command. That of a slice makes the other slices too.
func DeriveArguments(step project.Derive) []string {
	var bound project.Derive
	flags := deriveCommand(app.New(app.Env{}, nil), &bound).Flags()
	bound = step.Whole()
	return append([]string{"derive", step.From}, app.Arguments(flags)...)
}

func deriveCommand(a *app.App, step *project.Derive) *cobra.Command {
	command := &cobra.Command{
		Use:   "derive NET --name NEW",
		Short: "Make a network from another, with the lineage recorded",
		Long: `Make a network from another, so that every model can be fitted to the same nodes.

The steps are taken in the order of the flags below, however they are typed. --undirected adds
the weights of opposite arcs, and --min-weight keeps nodes that lose all their edges.

--edges-where and --split make slices, which keep every node. They see each row of the imported
file as time, layer, weight, year, month ('2024-03'), week ('2024-W09'), day ('2024-03-01'),
weekday (1 for Monday to 7) and hour (0 to 23). Where times are seconds from an unknown start, day
and week count from 0.`,
		Example: `  blockfit derive school --name pupils --where "classname != 'Teachers'"
  blockfit derive office --name close --min-weight 15 --unweighted --largest-component
  blockfit derive office --name office --split day
  blockfit derive office --name lunch --edges-where "hour BETWEEN 12 AND 13"
  blockfit derive survey --name answered --non-respondents "answered = 'no'"
  blockfit derive attendance --name people --two-mode kind --project 2`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: a.CompleteFirst(app.NetworkNames),
		RunE: func(c *cobra.Command, args []string) error {
			step.From = args[0]
			return runDerive(c.Context(), a, *step)
		},
	}
	flags := command.Flags()
	flags.SortFlags = false
	targetFlags(command, &step.Target, "call the new network `NEW`")
	flags.StringVar(&step.Where, "where", "", "keep the nodes for which this `SQL` condition on id and the attributes is true")
	flags.StringVar(&step.EdgesWhere, "edges-where", "", "keep the rows of the edges for which this `SQL` condition is true")
	flags.StringVar(&step.Split, "split", "", "make a network NEW/KEY for each value of this `SQL` expression over those rows")
	flags.BoolVar(&step.Undirected, "undirected", false, "make an edge of any arc")
	flags.StringVar(&step.TwoMode, "two-mode", "",
		"make two modes of the two values of `ATTR`; the one that sorts first is mode 1")
	flags.StringVar(&step.NonRespondents, "non-respondents", "",
		"mark as unobserved the pairs that only the nodes with this `SQL` condition could have reported")
	flags.IntVar(&step.Project, "project", 0, "keep mode `1|2`, and weigh each pair by the neighbours that it shares")
	flags.Float64Var(&step.MinWeight, "min-weight", 0, "keep the edges of weight `W` or more")
	flags.BoolVar(&step.Unweighted, "unweighted", false, "give every edge weight 1")
	flags.BoolVar(&step.LargestComponent, "largest-component", false, "keep the largest connected component, ignoring direction")
	return command
}

func runDerive(ctx context.Context, a *app.App, step project.Derive) error {
	p, err := a.Open(ctx)
	if err != nil {
		return err
	}
	parent, err := p.Network(ctx, step.From)
	if err != nil {
		return err
	}
	if step.Split != "" {
		return runSplit(ctx, a, p, step)
	}
	saved, err := p.Derive(ctx, step)
	if err != nil {
		return err
	}
	if err := printSaved(ctx, a, p, saved, step.Target); err != nil {
		return err
	}
	a.Out.Noticef("made from %s, which has %s and %s",
		parent.Name, document.Count(parent.Nodes, "node"), document.Count(parent.Edges, "edge"))
	suggestFit(a, step.Name, saved.Network)
	return nil
}
