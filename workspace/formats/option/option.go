// Package option names the options of reading and writing, for the messages that suggest them.
package option

import "blockfit/analysis"

// The options. Those of reading have the names of their keys in the JSON of formats.Options.
const (
	Format          analysis.Option = "format"
	Encoding        analysis.Option = "encoding"
	Sheet           analysis.Option = "sheet"
	Header          analysis.Option = "header"
	Separator       analysis.Option = "separator"
	Decimal         analysis.Option = "decimal"
	Relation        analysis.Option = "relation"
	Source          analysis.Option = "source"
	Target          analysis.Option = "target"
	TargetSeparator analysis.Option = "target_separator"
	Weight          analysis.Option = "weight"
	Time            analysis.Option = "time"
	TimeZone        analysis.Option = "time_zone"
	TimeOrigin      analysis.Option = "time_origin"
	DateOrder       analysis.Option = "date_order"
	Layer           analysis.Option = "layer"
	Directed        analysis.Option = "directed"
	Undirected      analysis.Option = "undirected"
	TwoMode         analysis.Option = "two_mode"
	Unobserved      analysis.Option = "unobserved"
	Merge           analysis.Option = "merge"
	Nodes           analysis.Option = "nodes"
	NodesHeader     analysis.Option = "nodes_header"
	NodesSheet      analysis.Option = "nodes_sheet"
	Columns         analysis.Option = "columns"
	ID              analysis.Option = "id"
	AddNodes        analysis.Option = "add_nodes"
	Verbatim        analysis.Option = "verbatim"
)
