package bundle

import (
	"cmp"
	"context"
	"io"
	"maps"
	"slices"
	"strings"

	"blockfit/analysis"
	"blockfit/analysis/network"
	"blockfit/cmd/internal/cli/app"
	"blockfit/cmd/internal/cli/data"
	"blockfit/workspace"
	"blockfit/workspace/clock"
	"blockfit/workspace/formats"
	"blockfit/workspace/project"
)

const unobservedSuffix = "_unobserved.csv"

// writeNetwork writes a network's tables, and adds the command that makes it again to the script.
func (w *writer) writeNetwork(ctx context.Context, n project.ClosedNetwork) error {
	net, err := w.project.Load(ctx, n.Version)
	if err != nil {
		return err
	}
	if n.Part != nil {
		net, n.Version.Nodes, n.Version.Edges = n.Part, n.Part.NodeCount(), n.Part.EdgeCount()
	}
	stem := w.stem("data", n.Name)
	graph := net.Tables()
	nodeMeaning := func(column string) string { return meaningOfAttribute(net, column, n.Rules) }
	edgeMeaning := func(column string) string { return edgeColumns[strings.ToLower(column)] }
	if err := w.writeTable(ctx, stem+"_nodes.csv", graph.Nodes, "The nodes of "+n.Name, nodeMeaning); err != nil {
		return err
	}
	if err := w.writeTable(ctx, stem+"_edges.csv", formats.EdgeTable(graph), "The edges of "+n.Name, edgeMeaning); err != nil {
		return err
	}
	if net.Dyads().HasUnobserved() {
		about := "The pairs of " + n.Name + " that were not observed"
		if err := w.writeTable(ctx, stem+unobservedSuffix, net.UnobservedTable(), about, edgeMeaning); err != nil {
			return err
		}
	}
	if n.Derive != nil && w.withoutEvents[n.Derive.From] && (n.Derive.Slices() || w.closure.NeedsEvents(n.Name)) {
		n.Derive = nil
	}
	var args []string
	if n.Derive != nil {
		args = data.DeriveArguments(*n.Derive)
	} else {
		args, err = w.importArguments(ctx, n, net, stem)
		if err != nil {
			return err
		}
	}
	command := app.CommandLine(args...)
	if !slices.Contains(w.script, "quietly "+command) { // one command makes all the slices of a split
		w.script = append(w.script, "quietly "+command)
	}
	w.contents.Networks = append(w.contents.Networks, describedNetwork{n, stem, howMade(n), command, w.remarkOn(n)})
	return nil
}

// importArguments returns the command that reads the network back. CSV has no types, so the text 1.10 comes back as a number.
// Where that happens, the network is also written as GraphML, and read from there.
func (w *writer) importArguments(
	ctx context.Context, n project.ClosedNetwork, net *network.Network, stem string,
) ([]string, error) {
	var shape formats.Options
	if net.Dyads().HasUnobserved() {
		shape.Unobserved = stem + unobservedSuffix
	}
	step := project.Import{Target: project.Target{Name: n.Name}, File: stem + "_edges.csv", Options: shape}
	step.Options.Nodes = stem + "_nodes.csv"
	step.Options.Header = "yes"
	step.Options.Directed = net.Directed()
	step.Options.TwoMode = net.TwoMode()
	if net.Events() != nil && w.closure.NeedsEvents(n.Name) {
		withEvents, err := w.writeEvents(ctx, step, net, stem)
		if err != nil || w.readsBack(ctx, withEvents, net) {
			return data.ImportArguments(withEvents), err
		}
		w.withoutEvents[n.Name] = true
	}
	net = net.WithEvents(nil)
	if w.readsBack(ctx, step, net) {
		return data.ImportArguments(step), nil
	}
	step.File, step.Options = stem+".graphml", shape
	graphML, err := formats.ChooseOutput("", step.File)
	if err != nil {
		return nil, err
	}
	err = w.folder.write(ctx, step.File, func(out io.Writer) error {
		_, err := graphML.WriteGraph(out, net.Tables())
		return err
	})
	if err == nil && !w.readsBack(ctx, step, net) {
		err = cmp.Or(ctx.Err(), analysis.InputErrorf("neither CSV nor GraphML can hold %s exactly, so nothing was written; "+
			"look for control characters in its ids and attributes", n.Name))
	}
	return data.ImportArguments(step), err
}

// writeEvents writes the table of a network's events, and returns an import of its edges changed to read that instead.
func (w *writer) writeEvents(
	ctx context.Context, step project.Import, net *network.Network, stem string,
) (project.Import, error) {
	events, err := clock.EventTable(net)
	if err != nil {
		return step, err
	}
	step.File = stem + "_events.csv"
	step.Options = step.Options.ForEvents(net.Events())
	meaning := func(column string) string { return cmp.Or(eventColumns[column], edgeColumns[column]) }
	return step, w.writeTable(ctx, step.File, events, "The events that add up to "+step.Name, meaning)
}

// remarkOn says which edges a network holds, where it is a slice or a part.
func (w *writer) remarkOn(n project.ClosedNetwork) string {
	var remarks []string
	if holds := project.ReceiptOf(n.Origin).Holds; holds != "" {
		remarks = append(remarks, "It is made of "+holds+".")
	}
	if n.Part != nil {
		remarks = append(remarks, "Here it has only the nodes and events that its slices need.")
	}
	if n.Version.Events > 0 && n.Derive == nil && !w.closure.NeedsEvents(n.Name) {
		remarks = append(remarks, "Its times and layers are left out, since no result reads them.")
	}
	return strings.Join(remarks, " ")
}

// readsBack reports whether an import from the bundle's files gives exactly the network.
func (w *writer) readsBack(ctx context.Context, step project.Import, net *network.Network) bool {
	for _, name := range []*string{&step.File, &step.Options.Nodes, &step.Options.Unobserved} {
		if *name != "" {
			*name = w.folder.path(*name)
		}
	}
	draft, err := step.Read(ctx)
	if err != nil {
		return false
	}
	read, stored := workspace.DigestOf(draft.Network), workspace.DigestOf(net)
	return read.Edges == stored.Edges && read.Events == stored.Events && maps.Equal(read.Attributes, stored.Attributes)
}

// howMade says where a network came from, in a line.
func howMade(n project.ClosedNetwork) string {
	receipt := project.ReceiptOf(n.Origin)
	switch {
	case receipt.Simulation != nil:
		return "simulated"
	case receipt.Derivation != nil && n.Derive == nil:
		return "derived from data that the script does not use"
	case receipt.Derivation != nil:
		return "derived"
	}
	return "imported"
}
