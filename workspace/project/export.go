package project

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"blockfit/analysis"
	"blockfit/analysis/network"
	"blockfit/analysis/table"
	"blockfit/workspace"
	"blockfit/workspace/clock"
	"blockfit/workspace/formats"
	"blockfit/workspace/models"
	"blockfit/workspace/pattern"
)

// An ExportRequest says what to take from a network, a run or a comparison.
type ExportRequest struct {
	What           string   // the name of a table; by default the first, or the whole network as a graph
	With           []string // runs whose blocks or positions join the nodes
	Tables, Graphs bool     // what the format can hold
}

// An Export is a graph or, if that is nil, a table.
type Export struct {
	Graph    *table.Graph
	Table    table.Table
	Warnings analysis.Warnings
	Subjects []string // the ids of the version or run that it is of, and of the runs that add to it
}

// Rows counts the rows of the table, or the nodes and edges of the graph.
func (e Export) Rows() int {
	if e.Graph != nil {
		return e.Graph.Nodes.Rows + e.Graph.Edges.Rows
	}
	return e.Table.Rows
}

var networkTables = []string{"edges", "nodes", "unobserved", "events"}

// ExportNames lists the tables of a network, a run or a comparison.
func (p *Project) ExportNames(subject workspace.Subject) []string {
	if subject.Network != nil {
		return networkTables
	}
	var names []string
	if model, err := p.newModel(*subject.Run); err == nil {
		names = models.TableNames(model)
	}
	if subject.Run.Comparison {
		return names
	}
	return append(names, networkTables...)
}

// Export lays out part of whatever ref names.
func (p *Project) Export(ctx context.Context, ref string, request ExportRequest) (Export, error) {
	subject, err := p.Subject(ctx, ref)
	if err != nil {
		return Export{}, err
	}
	export, err := p.exportSubject(ctx, subject, request)
	export.Subjects = append([]string{subject.ID()}, export.Subjects...)
	return export, err
}

// ExportStacked lays out the same table of each match of a pattern, one below another, after a column of their keys.
func (p *Project) ExportStacked(ctx context.Context, matches []pattern.Match, request ExportRequest) (Export, error) {
	if !request.Tables {
		return Export{}, analysis.InputErrorf("a file of this format holds one graph; put a * in its name, to write one for each")
	}
	request.Graphs = false
	var stacked Export
	var keys []string
	var tables []table.Table
	for ctx, match := range analysis.Steps(ctx, "gathering the tables", matches, nil) {
		export, err := p.Export(ctx, match.ID, request)
		if err != nil {
			return Export{}, analysis.Errorf("%s: %w", match.Name, err)
		}
		keys, tables = append(keys, match.Key), append(tables, export.Table)
		stacked.Subjects = append(stacked.Subjects, export.Subjects...)
		for _, warning := range export.Warnings {
			if !stacked.Warnings.Has(warning.Code) {
				stacked.Warnings.Addf(warning.Code, "in %s and perhaps others, %s", match.Name, warning.Message)
			}
		}
	}
	stacked.Table = table.Stack("key", keys, tables)
	return stacked, nil
}

func (p *Project) exportSubject(ctx context.Context, subject workspace.Subject, request ExportRequest) (Export, error) {
	if names := p.ExportNames(subject); request.What != "" && !slices.Contains(names, request.What) {
		if subject.Network != nil {
			return Export{}, analysis.InputErrorf(
				"%q is a network, which has the tables edges, nodes, unobserved and events; for %q name a run, such as last",
				subject.Network.Name, request.What)
		}
		return Export{}, analysis.UnknownName("table", request.What, names)
	}
	if subject.Run != nil {
		return p.exportRun(ctx, *subject.Run, request)
	}
	net, err := p.Load(ctx, *subject.Network)
	if err != nil {
		return Export{}, err
	}
	return p.exportNetwork(ctx, net, nil, request)
}

func (r ExportRequest) allowTable() error {
	switch {
	case !r.Tables:
		return analysis.InputErrorf("%s is a table, not a graph; export it as csv, tsv, json, xlsx or latex",
			cmp.Or(r.What, "this"))
	case len(r.With) > 0:
		return analysis.InputErrorf("%s adds to the nodes of a network; pass %s, or a format for graphs",
			optionWith, optionWhat.Set("nodes"))
	}
	return nil
}

// wantsNetwork reports whether the request is for a run's network, with the run's blocks or positions on its nodes.
func (r ExportRequest) wantsNetwork(model models.Model) bool {
	if model.Kind().Comparison {
		return false
	}
	ownTable := slices.Contains(models.TableNames(model), r.What)
	return slices.Contains(networkTables, r.What) && !ownTable ||
		!r.Tables && slices.Contains([]string{"", "blocks", "positions"}, r.What)
}

func (p *Project) exportRun(ctx context.Context, record workspace.Run, request ExportRequest) (Export, error) {
	run, err := p.Read(ctx, record)
	if err != nil {
		return Export{}, err
	}
	if request.wantsNetwork(run.Model) {
		return p.exportNetwork(ctx, run.Inputs.Network, run, request)
	}
	wanted, err := run.Table(request.What)
	if err != nil {
		return Export{}, err
	}
	t, err := wanted.Make(ctx, run.Inputs)
	if err != nil {
		return Export{}, err
	}
	if !request.Tables && wanted.Graph != nil {
		return Export{Graph: new(wanted.Graph(t))}, nil
	}
	return Export{Table: t}, request.allowTable()
}

// exportNetwork gives the nodes the blocks and positions of own, which may be nil, and of the requested runs.
func (p *Project) exportNetwork(
	ctx context.Context, net *network.Network, own *models.Run, request ExportRequest,
) (Export, error) {
	var runs []*models.Run
	if own != nil {
		if _, lacking := own.NodeResults(); lacking == nil {
			runs = append(runs, own)
		}
	}
	var export Export
	for _, ref := range request.With {
		run, err := p.readFit(ctx, ref)
		if err != nil {
			return Export{}, err
		}
		runs, export.Subjects = append(runs, run), append(export.Subjects, run.Record.ID)
	}
	graph := net.Tables()
	for _, run := range runs {
		if err := addColumns(&graph.Nodes, net, run, len(runs) > 1); err != nil {
			return Export{}, err
		}
	}
	switch {
	case request.What == "unobserved":
		return Export{Table: net.UnobservedTable()}, request.allowTable()
	case request.What == "events":
		return exportEvents(net, request)
	case !request.Tables || request.Graphs && request.What == "":
		export.Graph, export.Warnings = &graph, append(unobservedOmitted(net), eventsOmitted(net)...)
	case request.What == "nodes" || request.What == "" && len(request.With) > 0:
		export.Table = graph.Nodes
	default:
		export.Table, export.Warnings = formats.EdgeTable(graph), append(unobservedOmitted(net), eventsOmitted(net)...)
		if net.TwoMode() {
			export.Warnings.Addf(ShapeOmitted, "the sources are the first mode and the targets the second; import them with %s",
				optionTwoMode)
		}
		if isolates := net.Isolates(); isolates > 0 {
			export.Warnings.Addf(IsolatesOmitted, "a table of edges leaves out the nodes that have none (%d); %s lists them all",
				isolates, optionWhat.Set("nodes"))
		}
	}
	return export, nil
}

func exportEvents(net *network.Network, request ExportRequest) (Export, error) {
	if net.Events() == nil {
		return Export{}, analysis.InputErrorf("the network has neither times nor layers; %s lists its edges",
			optionWhat.Set("edges"))
	}
	events, err := clock.EventTable(net)
	if err != nil {
		return Export{}, err
	}
	return Export{Table: formats.EdgeTable(table.Graph{Directed: net.Directed(), Edges: events})}, request.allowTable()
}

func eventsOmitted(net *network.Network) (warnings analysis.Warnings) {
	if net.Events() != nil {
		warnings.Addf(EventsOmitted, "this file has one edge for each pair, without times and layers; %s lists those",
			optionWhat.Set("events"))
	}
	return warnings
}

func unobservedOmitted(net *network.Network) (warnings analysis.Warnings) {
	if unobserved := net.Dyads().UnobservedCount(); unobserved > 0 {
		warnings.Addf(ShapeOmitted, "this file cannot tell the unobserved pairs (%d) from empty ones; %s lists them",
			unobserved, optionWhat.Set("unobserved"))
	}
	return warnings
}

// addColumns adds a run's blocks or positions to the nodes of net, matched by id. A column takes the run's name as a suffix
// if there are several runs, or if the network has one of that name.
func addColumns(nodes *table.Table, net *network.Network, run *models.Run, several bool) error {
	attributes, err := run.NodeResults()
	if err != nil {
		return err
	}
	fitted := network.MatchIDs(net.IDs(), run.Inputs.Network.IDs())
	if slices.Max(fitted) < 0 {
		return analysis.InputErrorf("run %s was fitted to %s, which has none of these nodes", run.Record.ID, run.Record.Network)
	}
	suffix := "_" + cmp.Or(run.Record.Label, run.Record.ID)
	for _, attribute := range attributes {
		name := attribute.Name
		if several {
			name += suffix
		}
		for hasColumn(*nodes, name) {
			name += suffix
		}
		nodes.Columns = append(nodes.Columns, table.Column{Name: name, Cell: func(i int) table.Value {
			if fitted[i] < 0 {
				return table.Value{}
			}
			return attribute.Value(fitted[i])
		}})
	}
	return nil
}

func hasColumn(t table.Table, name string) bool {
	return slices.ContainsFunc(t.Columns, func(c table.Column) bool { return strings.EqualFold(c.Name, name) })
}
