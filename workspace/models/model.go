// Package models adapts each analysis to the workspace: it says what a kind of run reads, how it is fitted, and where its
// prose is. A comparison is a kind of run whose inputs are other runs.
//
// A new kind is a type that implements [Model], in a file of its own, and a line in [All]. Nothing else switches on the kind.
package models

import (
	"context"

	"blockfit/analysis"
	"blockfit/analysis/generative"
	"blockfit/analysis/network"
	"blockfit/analysis/table"
	"blockfit/reports"
	"blockfit/reports/document"
	"blockfit/workspace"
)

// All returns an empty model of every kind. Of the comparisons that accept some operands, the first is the default.
func All() []Model {
	return []Model{
		new(Assortativity),
		new(Blocks),
		new(Communities),
		new(Gof),
		new(Latent),
		new(Nodes),
		new(SBM),

		new(BlocksComparison),
		new(AssortativitiesComparison),
		new(PositionsComparison),
		new(PartitionsComparison),
		new(HoldoutComparison),

		new(Update),
	}
}

// Names lists the kinds of comparison that can be asked for, or else the kinds that are fitted to a network.
func Names(comparisons bool) (names []string) {
	for _, model := range All() {
		_, offered := model.(Comparison)
		if comparisons && offered || !comparisons && !model.Kind().Comparison {
			names = append(names, model.Kind().Name)
		}
	}
	return names
}

// A Kind describes a type of [Model].
type Kind struct {
	Name string
	// Title heads a report, before "of" and the network's name. Most comparisons have none.
	Title string
	// Algorithm goes up by one whenever a release changes the result for the same inputs. See [Revision].
	Algorithm int
	// Comparison marks a kind that has operands in place of a network.
	Comparison bool
	// Diagnostic marks a kind that examines another run, which stays "last" where a fit is wanted.
	Diagnostic bool
	// Descriptive marks a kind that only measures its network. A pattern of networks does not take it for their fit.
	Descriptive bool
}

// A Model holds the options of one run and, once it is fitted, the result.
type Model interface {
	Kind() Kind
	// Stored returns pointers to the options and the result, which are kept as JSON. Whatever JSON leaves out is gone
	// when the run is shown, reported or replayed.
	Stored() (options, result any)

	// Resolve checks the options, fills in their defaults, and asks the inputs for every other run or network that the fit
	// needs. It leaves resolved options as they are. Its errors record no run.
	Resolve(context.Context, *Inputs) error
	// Fit computes the result. Its time is the run's seconds.
	Fit(context.Context, *Inputs) error

	// Warnings returns those of a result that has just been fitted.
	Warnings() analysis.Warnings
	// Headline is the result in a few words, for lists.
	Headline() string
	// Summary is what the terminal shows.
	Summary(reports.Look) *document.Section
	// Tables lists what can be exported. The first is the default.
	Tables() []Table
	// Report writes the run's section of a report.
	Report(context.Context, *Inputs, *document.Section, reports.Look) error
	// addKeyResults lists what an update compares.
	addKeyResults(*keyResults)
}

// A Table is one that can be exported by name.
type Table struct {
	Name string
	Make func(context.Context, *Inputs) (table.Table, error)
	// Graph is set if the table lists the edges of a graph, and makes that graph of them.
	Graph func(edges table.Table) table.Graph
}

// tablesOf binds the tables of a kind to one result.
func tablesOf[R any](result *R, unbound []reports.Table[R]) []Table {
	tables := make([]Table, len(unbound))
	for k, t := range unbound {
		tables[k].Name = t.Name
		tables[k].Make = func(_ context.Context, in *Inputs) (table.Table, error) { return t.Make(in.Network, result) }
		if t.Graph != nil {
			tables[k].Graph = func(edges table.Table) table.Graph { return t.Graph(result, edges) }
		}
	}
	return tables
}

// The interfaces below are what only some models can do.

// A Tester adds to its result how it stands against chance. The time of that is the run's test seconds.
type Tester interface {
	Test(context.Context, *Inputs) error
}

// A Partitioner puts nodes in blocks.
type Partitioner interface {
	// Partition gives each node of the run's network its block, or none, as the attribute "block".
	Partition() *network.Attribute
}

// A Positioner places nodes on a map.
type Positioner interface {
	// Positions gives each node of the run's network its place, as an attribute for each dimension.
	Positions() []*network.Attribute
}

// A Generator gives a distribution over networks.
type Generator interface {
	Distribution(context.Context, *Inputs) (generative.Model, error)
	// Refit fits the same options to part of the run's network, with some dyads hidden. Several goroutines may call it.
	Refit(ctx context.Context, in *Inputs, part *network.Network, hidden network.Holdout) (generative.Model, error)
}

// A Reconciler has a result that the last bit of arithmetic can change by more than rounding, as it does by sending a search
// down another path.
type Reconciler interface {
	// Reconcile makes a result that has just been fitted agree with that of a stored run, as far as another path explains.
	// See [analysis.Accept].
	Reconcile(ctx context.Context, stored *Run) error
}

// A Searcher finds its result by a search.
type Searcher interface {
	Reconciler
	// Rescore evaluates the stored solution afresh, without searching.
	Rescore(context.Context, *Inputs) (Score, error)
}

// A Score is the objective of a search, as it was stored and as it is computed now.
type Score struct {
	Name       string         `json:"name"`
	Stored     analysis.Float `json:"stored"`
	Recomputed analysis.Float `json:"recomputed"`
}

// An AttributeReader reads attributes of its network's nodes. A correction of any other attribute leaves its run as it is.
type AttributeReader interface {
	// Reads reports whether the resolved options name the attribute.
	Reads(attribute string) bool
}

// A Tabulator has rows for the workspace's views.
type Tabulator interface {
	ResultTables() []workspace.ResultTable
}

// A NodeLister has arrays in its result that grow with the number of nodes, which the workspace stores compactly.
type NodeLister interface {
	// NodeArrays returns their paths, as [workspace.Outcome] describes them.
	NodeArrays() []string
}

// The options that the messages of this package name.
const (
	optionAs      analysis.Option = "as"
	optionBy      analysis.Option = "by"
	optionHoldout analysis.Option = "holdout"
	optionMissing analysis.Option = "missing"
)
