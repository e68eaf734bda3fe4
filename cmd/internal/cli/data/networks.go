package data

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"blockfit/analysis"
	"blockfit/analysis/network"
	"blockfit/analysis/table"
	"blockfit/cmd/internal/cli/app"
	"blockfit/cmd/internal/cli/results"
	"blockfit/cmd/internal/terminal"
	"blockfit/reports/document"
	"blockfit/workspace"
	"blockfit/workspace/project"
)

// NetworksCommand makes `networks`.
func NetworksCommand(a *app.App) *cobra.Command {
	return &cobra.Command{
		Use:   "networks [NET]",
		Short: "List the networks, or describe one",
		Long: `List the networks or describe one: its receipt, density, degrees, components and attributes,
where it came from, and its versions. NET may also be the id of an earlier version.`,
		Example: `  blockfit networks
  blockfit networks school --json`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: a.CompleteFirst(app.NetworkNames),
		RunE: func(c *cobra.Command, args []string) error {
			if len(args) == 0 {
				return listNetworks(c.Context(), a)
			}
			return showNetwork(c.Context(), a, args[0])
		},
	}
}

func listNetworks(ctx context.Context, a *app.App) error {
	p, err := a.Open(ctx)
	if err != nil {
		return err
	}
	networks, err := p.Networks(ctx)
	if err != nil {
		return err
	}
	slices.SortFunc(networks, func(a, b workspace.Version) int { return analysis.CompareNatural(a.Name, b.Name) })
	lineage, err := p.Lineage(ctx)
	if err != nil {
		return err
	}
	listed := make([]listedNetwork, len(networks))
	for k, v := range networks {
		listed[k].Version = v
		listed[k].Changed, err = lineage.Pending(ctx, v.Name)
		if err != nil {
			return err
		}
	}
	return a.Out.Emit(listed, func() {
		t := versionTable(networks)
		if slices.ContainsFunc(listed, func(n listedNetwork) bool { return len(n.Changed) > 0 }) {
			t.Columns = append(t.Columns, table.ColumnOf("out of date", listed, func(n listedNetwork) table.Value {
				return table.Text(strings.Join(n.Changed, ", "))
			}))
		}
		a.Out.Table(t)
		if len(networks) == 0 {
			a.Out.Printf("There are no networks yet; `blockfit import FILE` reads one.")
		}
	})
}

// listedNetwork is a network as `networks --json` lists it.
type listedNetwork struct {
	workspace.Version
	Changed []string `json:"changed"` // what an update would change in it
}

func versionTable(versions []workspace.Version) table.Table {
	headings := []string{"network", "nodes", "edges", "directed", "weighted", "version", "by", "on"}
	return table.Of(versions, headings, func(v workspace.Version) []table.Value {
		return []table.Value{
			table.Text(v.Name), table.Integer(v.Nodes), table.Integer(v.Edges),
			table.Boolean(v.Directed), table.Boolean(v.Weighted),
			table.Text(v.ID), table.Text(string(v.Origin)), table.Text(v.Time.Local().Format(time.DateOnly)),
		}
	})
}

// tracedNetwork is a network as `networks NET --json` prints it.
type tracedNetwork struct {
	shownNetwork
	network.Summary
	Holds      string               `json:"holds,omitempty"`
	Changed    []string             `json:"changed"`
	Provenance workspace.Provenance `json:"provenance"`
	Versions   []workspace.Version  `json:"versions"`
}

func showNetwork(ctx context.Context, a *app.App, name string) error {
	p, err := a.Open(ctx)
	if err != nil {
		return err
	}
	v, net, err := p.LoadNetwork(ctx, name)
	if err != nil {
		return err
	}
	shown := tracedNetwork{shownNetwork: describeNetwork(v, net, project.ReceiptOf(v).Receipt), Summary: net.Summary()}
	shown.Holds = project.ReceiptOf(v).Holds
	shown.Provenance, err = p.Provenance(ctx, v.ID)
	if err != nil {
		return err
	}
	shown.Versions, err = p.Versions(ctx, v.Name)
	if err != nil {
		return err
	}
	lineage, err := p.Lineage(ctx)
	if err != nil {
		return err
	}
	shown.Changed, err = lineage.Pending(ctx, v.Name)
	if err != nil {
		return err
	}
	if len(shown.Changed) > 0 {
		defer a.Out.Warn(fmt.Sprintf("what %s is made from has changed (%s); `blockfit update` makes it again",
			v.Name, strings.Join(shown.Changed, ", ")))
	}
	return a.Out.Emit(shown, func() { shown.print(a) })
}

func (n tracedNetwork) print(a *app.App) {
	components := "1"
	if n.Components > 1 {
		components = fmt.Sprintf("%s; the largest has %s",
			document.Integer(n.Components), document.Count(n.LargestComponent, "node"))
	}
	degree := n.Degree
	var summary, origin terminal.Fields
	summary.Add("made of", n.Holds)
	summary.Add("density", document.Number(n.Density))
	summary.Add("degrees", fmt.Sprintf("%d to %d, median %g, mean %s",
		degree.Min, degree.Max, degree.Median, document.Number(degree.Mean)))
	summary.Add("components", components)
	summary.Add("warned", strings.Join(n.Warnings.Texts(), "; "))
	printNetwork(a, n.shownNetwork, summary...)

	origin.Add("version", n.ID)
	a.Out.Print("\n")
	a.Out.Fields(append(origin, results.ProvenanceFields(n.Provenance, "")...))
	if len(n.Versions) > 1 {
		a.Out.Print("\n")
		a.Out.Table(versionTable(n.Versions))
	}
}
