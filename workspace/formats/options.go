package formats

import (
	"io"
	"maps"
	"slices"
	"strings"

	"blockfit/analysis"
	"blockfit/analysis/network"
	"blockfit/workspace/clock"
	"blockfit/workspace/formats/builder"
	"blockfit/workspace/formats/option"
	"blockfit/workspace/formats/sheet"
	"blockfit/workspace/formats/tables"
	"blockfit/workspace/formats/times"
)

// Options say how to read a file. The zero Options detect what they can.
type Options struct {
	Format    string `json:"format,omitempty"`    // one of [ReadFormats]; by default from the extension or the content
	Encoding  string `json:"encoding,omitempty"`  // a WHATWG label such as windows-1252
	Sheet     string `json:"sheet,omitempty"`     // of a workbook, by name or number
	Header    string `json:"header,omitempty"`    // yes or no
	Separator string `json:"separator,omitempty"` // comma, semicolon, tab, space or pipe
	Decimal   string `json:"decimal,omitempty"`   // point or comma
	Relation  string `json:"relation,omitempty"`  // of a file that has several, by name or number; all reads them as layers

	// Columns, by name or number from 1. Target may list several, with commas. Weight also picks an edge attribute of a
	// graph file.
	Source string `json:"source,omitempty"`
	Target string `json:"target,omitempty"`
	Weight string `json:"weight,omitempty"`

	// Time and Layer pick a column or an edge attribute likewise, or are "none". Time may list a date and a time of day.
	Time       string `json:"time,omitempty"`
	TimeZone   string `json:"time_zone,omitempty"`   // an IANA name or an offset
	TimeOrigin string `json:"time_origin,omitempty"` // the date and time from which numbers count seconds
	DateOrder  string `json:"date_order,omitempty"`  // dmy or mdy
	Layer      string `json:"layer,omitempty"`

	// TargetSeparator stands between several names in one cell of targets. It is the text itself, one of [Separators],
	// newline, or none to take every cell whole.
	TargetSeparator string `json:"target_separator,omitempty"`

	Directed   bool   `json:"directed,omitempty"`
	Undirected bool   `json:"undirected,omitempty"`
	Merge      string `json:"merge,omitempty"` // one of [Merges]

	TwoMode    bool   `json:"two_mode,omitempty"`   // the sources and the targets, or rows and columns, are two sets of ids
	Unobserved string `json:"unobserved,omitempty"` // the path of a table of pairs

	Nodes       string   `json:"nodes,omitempty"`        // the path of a node table
	NodesHeader string   `json:"nodes_header,omitempty"` // whether it has a header: yes or no
	NodesSheet  string   `json:"nodes_sheet,omitempty"`  // its sheet
	Columns     []string `json:"columns,omitempty"`      // names for its columns
	ID          string   `json:"id,omitempty"`           // its column of ids; without one, the node attribute to use as id

	Stdin io.Reader `json:"-"` // what the path "-" reads

	listed []string // see [tables.Options]
}

// Merges are the ways to combine the rows of one pair.
var Merges = []string{"sum", "max", "min", "mean"}

// Separators lists the values of Options.Separator.
func Separators() []string { return slices.Sorted(maps.Keys(sheet.Separators)) }

func (o Options) check() error {
	for _, choice := range []struct {
		option  analysis.Option
		value   string
		allowed []string
	}{
		{option.Format, o.Format, ReadFormats()},
		{option.Header, o.Header, []string{"yes", "no"}},
		{option.NodesHeader, o.NodesHeader, []string{"yes", "no"}},
		{option.Separator, o.Separator, Separators()},
		{option.Decimal, o.Decimal, []string{"point", "comma"}},
		{option.Merge, o.Merge, Merges},
		{option.DateOrder, o.DateOrder, times.DateOrders},
	} {
		if choice.value != "" && !slices.Contains(choice.allowed, choice.value) {
			return analysis.InputErrorf("%s cannot be %q; choose from %s",
				choice.option, choice.value, strings.Join(choice.allowed, ", "))
		}
	}
	if o.Directed && o.Undirected {
		return analysis.InputErrorf("pass %s or %s, not both", option.Directed, option.Undirected)
	}
	if o.Layer != "" && strings.EqualFold(o.Relation, builder.AllRelations) {
		return analysis.InputErrorf("%s makes layers of the relations, so leave out %s",
			option.Relation.Set(builder.AllRelations), option.Layer)
	}
	return o.forTimes().Check()
}

// ForEvents returns the options with those that read a [clock.EventTable] back as these events.
func (o Options) ForEvents(events *network.Events) Options {
	if events.Merge != network.MergeAny {
		o.Merge = string(events.Merge)
	}
	c := events.Clock
	if c.Zone != clock.UTC {
		o.TimeZone = c.Zone
	}
	if c.Zone != "" && c.Unit != network.Dates && c.Unit != network.DateTimes {
		o.TimeOrigin = clock.SpellInstant(c.Origin)
		o.TimeZone = c.Zone
	}
	return o
}

func (o Options) forTimes() times.Options {
	return times.Options{Zone: o.TimeZone, Origin: o.TimeOrigin, DateOrder: o.DateOrder}
}

func (o Options) forBuilder() builder.Options {
	options := builder.Options{
		Relation: o.Relation, Weight: o.Weight, Decimal: o.Decimal, Merge: o.Merge,
		Directed: o.Directed, Undirected: o.Undirected, TwoMode: o.TwoMode,
		Time: o.Time, Layer: o.Layer, Times: o.forTimes(),
	}
	if o.Nodes == "" {
		options.ID = o.ID
	}
	return options
}

func (o Options) forTables() tables.Options {
	return tables.Options{
		Encoding: o.Encoding, Sheet: o.Sheet, Header: o.Header, Separator: o.Separator, Decimal: o.Decimal,
		Source: o.Source, Target: o.Target, TargetSeparator: o.TargetSeparator, Weight: o.Weight, ID: o.ID, Columns: o.Columns,
		Time: o.Time, Layer: o.Layer, Listed: o.listed,
	}
}
