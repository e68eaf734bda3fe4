// Package builder makes a network of the nodes, edges and values that a reader finds. It holds the rules that are the same
// for every format: on ids, attributes, weights, direction, repeats and loops.
package builder

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"blockfit/analysis"
	"blockfit/analysis/network"
	"blockfit/workspace/formats/text"
	"blockfit/workspace/formats/times"
)

// A Direction is what a file says about one listed pair of nodes.
type Direction uint8

const (
	Unstated   Direction = iota // undirected, unless the user or other rows say otherwise
	Arc                         // from source to target
	Undirected                  // two arcs in a directed network
)

// ParseDirection reads the words that Gephi's tables, GEXF and GraphML use.
func ParseDirection(word []byte) (Direction, bool) {
	switch {
	case text.IsWord(word, "directed"):
		return Arc, true
	case text.IsWord(word, "undirected", "mutual"):
		return Undirected, true
	}
	return Unstated, len(word) == 0
}

// ParseDirected reads the flag that GML, GraphML and JSON use.
func ParseDirected(flag []byte, line int) (Direction, error) {
	switch {
	case len(flag) == 0:
		return Unstated, nil
	case text.IsWord(flag, "1", "true"):
		return Arc, nil
	case text.IsWord(flag, "0", "false"):
		return Undirected, nil
	}
	return 0, text.ErrorAt(line, "directed is %s, not true or false (1 or 0)", text.Quote(flag))
}

// Options are the user's choices that hold for every format.
type Options struct {
	Relation             string // the one to read, by name or number
	Weight               string // the edge attribute of weights
	ID                   string // the node attribute to use as id
	Decimal              string // point or comma
	Merge                string // sum, max, min or mean
	Directed, Undirected bool
	TwoMode              bool // the sources and the targets are two sets of ids

	Time, Layer string // their columns or edge attributes, or [None]
	Times       times.Options
}

// A Result is a network, with the counts that account for every listed edge.
type Result struct {
	Network                    *network.Network
	Rows, Loops, Merged, Zeros int
	WeightColumn               string
	TimeColumn, LayerColumn    string
	OtherWeights               []string
	Warnings                   analysis.Warnings
}

// A Builder takes nodes, edges and their values from any reader, in any order, and applies the
// rules on ids, weights, direction, repeats and loops.
type Builder struct {
	*NodeSet
	Options   Options
	Relations Relations

	// One entry for each listed edge.
	Ends       []int32 // source and target in turn
	directions []Direction
	Lines      []int32
	weights    []float64 // shorter than lines when the last edges have none

	listedEvents

	gaps      []gap
	modeSizes []int // nil with one mode

	batch             idBatch // the ends that are not yet in ends
	weightColumn      text.NumberColumn
	defaultWeight     *Field
	WeightName        string          // as the file spells it
	WeightCount       int             // how many edges gave a weight
	NumericEdgeValues map[string]bool // for each other edge attribute, whether it is numeric so far

	// What the file says as a whole.
	DefaultDirection    Direction // of edges that state none
	IsMatrix            bool      // its arcs are undirected if they are symmetric
	WeightDefaultsToOne bool      // the format defines a missing weight to be 1
}

// batchEdges is small enough for the entries of a batch to stay in the cache.
const batchEdges = 256

// New returns an empty builder.
func New(options Options) *Builder {
	return &Builder{
		NodeSet:           NewNodeSet(options.Decimal),
		Options:           options,
		Relations:         Relations{choice: options.Relation},
		NumericEdgeValues: map[string]bool{},
	}
}

// AddEdge lists an edge between two ids. Calls to weigh and EdgeValue then apply to it.
func (b *Builder) AddEdge(source, target []byte, d Direction, line int) error {
	source, target = text.Clean(source), text.Clean(target)
	switch {
	case len(source) == 0:
		return text.ErrorAt(line, "the edge has no source; fill it in or delete the edge")
	case len(target) == 0:
		return text.ErrorAt(line, "the edge has no target; fill it in or delete the edge")
	case b.IDs.Len() > MaxNodes:
		return text.AtLine(line, ErrTooManyNodes)
	}
	b.IDs.enqueue(&b.batch, source)
	b.IDs.enqueue(&b.batch, target)
	if len(b.batch.ends) == 2*batchEdges {
		b.Flush()
	}
	return b.addListing(d, line)
}

// addListing records the direction and the line of an edge whose ends have just been added.
func (b *Builder) addListing(d Direction, line int) error {
	if len(b.Lines) == MaxEdges {
		return text.AtLine(line, ErrTooManyEdges)
	}
	b.directions = append(roomFor(b.directions, 1), d)
	b.Lines = append(roomFor(b.Lines, 1), int32(line))
	if b.Relations.current != nil {
		b.SetLayer(b.LastEdge(), b.Relations.current, line)
	}
	return nil
}

// Flush numbers the ends that wait in the batch.
func (b *Builder) Flush() { b.Ends = b.IDs.numberAll(&b.batch, roomFor(b.Ends, len(b.batch.ends))) }

// roomFor makes room for n more elements. Unlike append it seldom copies a long slice, and leaves
// the spare memory untouched, so that the system need not supply it.
func roomFor[T any](s []T, n int) []T {
	if len(s)+n > cap(s) {
		return append(make([]T, 0, len(s)+n+min(3*len(s), 1<<27)), s...)
	}
	return s
}

// warnOfRepeatedNodes is for graph files, in which each node has an id of its own.
func (b *Builder) warnOfRepeatedNodes() {
	if b.repeats > 0 && !b.Relations.All() { // each layer may list the nodes again
		b.Warnings.Addf(RepeatedNodes, "merged %s with an earlier one of the same id, such as %s",
			analysis.Count(b.repeats, "node"), text.Quote(b.IDs.ID(b.lastRepeat)))
	}
}

// RefuseUndeclaredEnds names the first end of an edge that the file does not list as a node.
func (b *Builder) RefuseUndeclaredEnds() error {
	b.warnOfRepeatedNodes()
	b.Flush()
	if b.declaredCount == b.IDs.Len() {
		return nil
	}
	k := slices.IndexFunc(b.Ends, func(node int32) bool { return !b.isDeclared(node) })
	return text.ErrorAt(int(b.Lines[k/2]), "the edge ends at %s, which is not among the nodes; add that node or correct the edge",
		text.Quote(b.IDs.ID(b.Ends[k])))
}

// WarnOfUndeclaredEnds is for the formats whose own tools create such nodes.
func (b *Builder) WarnOfUndeclaredEnds() {
	b.warnOfRepeatedNodes()
	b.Flush()
	if b.declaredCount < b.IDs.Len() {
		first := slices.Index(append(b.declared, false), false)
		b.Warnings.Addf(UndeclaredNodes, "added %s that only the edges name, such as %s",
			analysis.Count(b.IDs.Len()-b.declaredCount, "node"), text.Quote(b.IDs.ID(int32(first))))
	}
}

// WarnOfTimes is for a file that says when its nodes or edges exist.
func (b *Builder) WarnOfTimes() {
	b.Warnings.Addf(TimesIgnored,
		"the graph is dynamic: its times were ignored, and every node and edge that ever exists was read")
}

// WarnOfHierarchy is for a file that puts nodes inside other nodes.
func (b *Builder) WarnOfHierarchy() {
	b.Warnings.Addf(HierarchyIgnored, "nested graphs were flattened, and each group is a node of its own")
}

// Finish builds the network.
func (b *Builder) Finish(ctx context.Context) (*Result, error) {
	analysis.ProgressOf(ctx).Begin("sorting edges", 0)
	b.Flush()
	if b.IDs.Len() == 0 {
		return nil, errors.New("the file lists no edge")
	}
	if err := cmp.Or(b.checkGaps(), b.checkGapsOfLayers(), b.completeWeights()); err != nil {
		return nil, err
	}
	if b.Options.ID != "" {
		if err := b.IdentifyBy(b.Options.ID); err != nil {
			return nil, err
		}
	}
	ids, places := b.IDs.Sorted()
	attributes, err := b.Attributes(ids, places)
	if err != nil {
		return nil, err
	}
	for k, node := range b.Ends {
		b.Ends[k] = places[node]
	}
	events, err := b.resolveEvents()
	if err != nil {
		return nil, err
	}
	rows, merger := len(b.Lines), merger{ctx: ctx, Builder: b, ids: ids, unobserved: b.unobservedArcs(places)}
	edges, directed, err := merger.edgesWith(events)
	if err != nil {
		return nil, err
	}
	net, err := network.New(ids, edges, directed)
	if err != nil {
		return nil, err
	}
	net, err = b.withModes(net.WithAttributes(attributes...), places)
	if err == nil {
		net, err = withUnobserved(net, merger.unobserved)
	}
	if err == nil && events != nil {
		net, err = merger.withEvents(net, events)
	}
	if err != nil {
		return nil, err
	}
	warnOfDoubtfulIDs(ids, &b.Warnings)
	return &Result{
		Network: net, Rows: rows, Loops: merger.loops, Merged: merger.merged, Zeros: merger.zeros,
		WeightColumn: b.WeightName, OtherWeights: b.otherWeights(), Warnings: b.Warnings,
		TimeColumn: b.TimeName, LayerColumn: b.LayerName,
	}, nil
}
