package builder

import "blockfit/analysis"

// The codes of this package's warnings.
const (
	UndeclaredNodes  analysis.Code = "undeclared_nodes"    // an edge names a node that the file does not list
	UnlabelledNodes  analysis.Code = "unlabelled_nodes"    // a node took its number as its id
	LookAlikeIDs     analysis.Code = "look_alike_ids"      // two ids may be one node
	MissingValueAsID analysis.Code = "missing_value_as_id" // an id such as NA may stand for no node
	LookAlikeLevels  analysis.Code = "look_alike_levels"   // two values of an attribute may be one
	ReadAsMissing    analysis.Code = "read_as_missing"     // a value such as NaN is missing
	TextAmongNumbers analysis.Code = "text_among_numbers"  // a few words made a column of numbers text
	CodesMerged      analysis.Code = "codes_merged"        // 1.1 and 1.10 became one number
	AttributeRenamed analysis.Code = "attribute_renamed"   // the name of an attribute was taken
	WeightsAssumed   analysis.Code = "weights_assumed"     // some edges had no weight
	EdgesMadeArcs    analysis.Code = "edges_made_arcs"     // an undirected edge became two arcs
	MayBeDirected    analysis.Code = "may_be_directed"     // many pairs, but not all, are listed both ways
	SharedIDs        analysis.Code = "shared_ids"          // an id of both modes got a prefix in each
	RepeatedNodes    analysis.Code = "repeated_nodes"      // a graph file lists one id twice
	PartsIgnored     analysis.Code = "parts_ignored"       // the file holds data that a network has no place for
	TimesIgnored     analysis.Code = "times_ignored"       // the file says when nodes or edges exist
	LayersMissing    analysis.Code = "layers_missing"      // some rows have no layer
	EventsAdded      analysis.Code = "events_added"        // the times or layers showed that a pair's rows are separate events
	HierarchyIgnored analysis.Code = "hierarchy_ignored"   // the file puts nodes inside others
)
