// Package where evaluates the SQL expressions that users write over the nodes or the edges of a network: conditions and values.
//
// An expression sees id and the attributes, and a missing value is NULL. It becomes a generated column of a table in
// memory. SQLite allows no subquery there and no function such as random(), so it sees one node's values and nothing else,
// and gives the same answer in a replay. It is evaluated once for each combination of values that occurs. An expression over
// edges sees one event in the same way: its time, the parts of the calendar, its layer and its weight.
package where

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"blockfit/analysis"
	"blockfit/analysis/network"
	"blockfit/workspace/internal/sqltext"
)

const (
	optionWhere analysis.Option = "where"
	optionSet   analysis.Option = "set"
)

// Nodes marks the nodes for which a condition is true. A comparison with a missing value is not.
func Nodes(ctx context.Context, net *network.Network, condition string) ([]bool, error) {
	return NodesFor(ctx, net, optionWhere, condition)
}

// NodesFor is [Nodes] for a condition that was given as another option, which its errors name.
func NodesFor(ctx context.Context, net *network.Network, option analysis.Option, condition string) ([]bool, error) {
	e, err := parse(net, condition, asCondition)
	if err != nil {
		return nil, analysis.InputErrorf("%s: %w", option, err)
	}
	class, examples := e.classes(net.NodeCount())
	passes, err := e.holds(ctx, examples)
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case err != nil:
		return nil, analysis.InputErrorf("%s: %w", option, explain(err, net, `"grade >= 3 AND gender != 'F'"`))
	case len(e.columns) == 0:
		return nil, analysis.InputErrorf("%s: %s names no attribute; "+
			"write names bare and text in single quotes, as in \"gender = 'F'\"", option, condition)
	case !slices.Contains(passes, true):
		return nil, analysis.InputErrorf("%s: no node has %s; "+
			"text is case-sensitive, and `blockfit attrs` lists the values", option, condition)
	}
	keep := make([]bool, len(class))
	for i, k := range class {
		keep[i] = passes[k]
	}
	return keep, nil
}

// Reads returns those of a network's attributes that a condition or the expression of an [Assignment] names, in their order.
func Reads(expression string, attributes []string) []string {
	named := namedColumns(tokenise(expression), append([]string{idName}, attributes...))
	read := []string{}
	for k, name := range attributes {
		if slices.Contains(named, k+1) {
			read = append(read, name)
		}
	}
	return read
}

func explain(err error, net *network.Network, example string) error {
	if name, unknown := unknownColumn(err); unknown {
		return unknownNameError("attribute", name, columnNames(net))
	}
	return explainSyntax(sqltext.Message(err), "one node's attributes", example)
}

func unknownColumn(err error) (name string, unknown bool) {
	name, unknown = strings.CutPrefix(sqltext.Message(err), "no such column: ")
	name, _, _ = strings.Cut(name, " - should this be")
	return strings.Trim(name, `"`), unknown
}

func unknownNameError(noun, name string, known []string) error {
	return fmt.Errorf("%w (a text value goes in single quotes: '%s')", analysis.UnknownName(noun, name, known), name)
}

func explainSyntax(message, seen, example string) error {
	if what, ok := strings.CutSuffix(message, " prohibited in generated columns"); ok {
		return fmt.Errorf("%s are not allowed; the expression sees %s and nothing else", what, seen)
	}
	message = strings.Replace(message, `near ")"`, "at the end", 1)
	return fmt.Errorf("%s; write one SQL expression, such as %s", message, example)
}
