package formats

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"blockfit/analysis"
	"blockfit/analysis/network"
	"blockfit/workspace/formats/builder"
	"blockfit/workspace/formats/input"
	"blockfit/workspace/formats/option"
	"blockfit/workspace/formats/tables"
	"blockfit/workspace/formats/text"
)

// A Source identifies a file that was read.
type Source struct {
	File   string `json:"file"`
	SHA256 string `json:"sha256"` // of the bytes as stored, before decompression
	Bytes  int64  `json:"bytes"`
}

// An Import is a network as read from files.
type Import struct {
	Network *network.Network
	Receipt Receipt
	Sources []Source // the network's file, then the node table, then the unobserved pairs
}

// A Receipt accounts for every edge that a file lists.
type Receipt struct {
	Format       string            `json:"format"`
	Rows         int               `json:"rows"`          // edges listed: rows, elements or non-zero cells
	Loops        int               `json:"loops"`         // of those, self-loops, which are set aside
	Merged       int               `json:"merged"`        // merged into another listing of the same pair
	Zeros        int               `json:"zeros"`         // set aside for a weight of zero
	WeightColumn string            `json:"weight_column"` // where the weights came from, if it has a name
	OtherWeights []string          `json:"other_weights"` // numeric edge columns that Options.Weight could pick
	Warnings     analysis.Warnings `json:"warnings"`
	TwoMode      bool              `json:"two_mode,omitempty"`
	TimeColumn   string            `json:"time_column,omitempty"`
	LayerColumn  string            `json:"layer_column,omitempty"`
}

// Read reads a network from the file at path, with the node table and the unobserved pairs that the options name.
func Read(ctx context.Context, path string, options Options) (*Import, error) {
	imported, err := readWithNodes(ctx, path, options)
	if err != nil {
		return nil, err
	}
	if err := imported.findModes(options); err != nil {
		return nil, text.InFile(imported.Sources[0].File, err)
	}
	if options.Unobserved != "" {
		if err := imported.readUnobserved(ctx, options); err != nil {
			return nil, err
		}
	}
	imported.Receipt.TwoMode = imported.Network.TwoMode()
	return imported, nil
}

func readWithNodes(ctx context.Context, path string, options Options) (*Import, error) {
	if err := options.check(); err != nil {
		return nil, err
	}
	if options.Nodes == "" && (options.NodesSheet+options.NodesHeader != "" || len(options.Columns) > 0) {
		return nil, analysis.InputErrorf("%s, %s and %s describe a node table; name it with %s",
			option.NodesHeader, option.NodesSheet, option.Columns, option.Nodes)
	}
	imported, opened, err := readNetwork(ctx, path, options)
	if err != nil {
		return nil, err
	}
	if options.Nodes == "" && opened.HasNodeSheet && path != "-" {
		options.Nodes = path
	}
	if options.Nodes == "" {
		return refuseLists(imported, opened.Lists)
	}
	// Header describes the edges, and decides for the node table only when that leaves a doubt.
	forNodes := Options{
		Encoding: options.Encoding, Decimal: options.Decimal, Stdin: options.Stdin,
		Header: options.NodesHeader, Sheet: options.NodesSheet, ID: options.ID, Columns: options.Columns,
	}
	join, err := joinNodes(ctx, imported.Network, options.Nodes, forNodes, true, tables.Expected{Header: options.Header})
	if err != nil {
		return nil, err
	}
	if err := checkSharedIDs(join.Network, join.listed.Modes); err != nil {
		return nil, text.InFile(join.Source.File, err)
	}
	// A target such as NA names a node after all if the node table has it.
	options.listed = slices.DeleteFunc(opened.Nobody, func(word string) bool {
		_, isNode := join.listed.Index(word)
		return !isNode
	})
	if len(options.listed) > 0 && (path == "-" || options.Nodes == "-") {
		return nil, analysis.InputErrorf("the node %q looks like a missing target, so both tables must be read twice; "+
			"give them as files", options.listed[0])
	}
	if len(options.listed) > 0 {
		return readWithNodes(ctx, path, options)
	}
	imported.Network, imported.Sources = join.Network, slices.Compact(append(imported.Sources, join.Source))
	imported.Receipt.Warnings = append(imported.Receipt.Warnings, join.Warnings...)
	return refuseLists(imported, slices.DeleteFunc(opened.Lists, func(list tables.List) bool {
		_, isNode := join.listed.Index(list.ID)
		return isNode
	}))
}

// refuseLists returns the import unless some target of its edge table seems to list several nodes.
func refuseLists(imported *Import, lists []tables.List) (*Import, error) {
	if err := tables.CheckLists(lists, &imported.Receipt.Warnings); err != nil {
		return nil, text.InFile(imported.Sources[0].File, err)
	}
	return imported, nil
}

// readNetwork reads the network's own file, and also returns what that says about a node table.
func readNetwork(ctx context.Context, path string, options Options) (imported *Import, opened *tables.Source, err error) {
	b := builder.New(options.forBuilder())
	var f format
	source, err := input.Read(ctx, path, options.Stdin, func(in *input.File) (err error) {
		if err := refuseByExtension(in.Name, options); err != nil {
			return err
		}
		opened, err = tables.Open(in, options.forTables())
		if err != nil {
			return err
		}
		f = chooseFormat(options.Format, in.Name, opened.Text)
		if f.readTable != nil && opened.Text != nil {
			err = refuseByContent(opened.Text.Head(), options)
		}
		if err := cmp.Or(err, f.checkOptions(options)); err != nil {
			return err
		}
		return f.read(opened, b)
	})
	if err != nil {
		return nil, nil, err
	}
	if number := b.Relations.Named(builder.AllRelations); b.Relations.All() && number > 0 && path != "-" {
		options.Relation = strconv.Itoa(number) // a relation that is called "all" is the one that is meant
		return readNetwork(ctx, path, options)
	}
	result, err := b.Finish(ctx)
	if err != nil {
		return nil, nil, text.InFile(source.File, err)
	}
	receipt := Receipt{
		Format: f.name, Rows: result.Rows, Loops: result.Loops, Merged: result.Merged, Zeros: result.Zeros,
		WeightColumn: result.WeightColumn, OtherWeights: result.OtherWeights, Warnings: result.Warnings,
		TimeColumn: result.TimeColumn, LayerColumn: result.LayerColumn,
	}
	return &Import{result.Network, receipt, []Source{Source(source)}}, opened, nil
}
