package where

import (
	"context"
	"database/sql"
	"errors"
	"math"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"blockfit/analysis"
	"blockfit/analysis/network"
	"blockfit/analysis/table"
)

// An Assignment gives an attribute the value of an expression.
type Assignment struct {
	Name       string
	Expression string
}

const exampleAssignment = `"senior = age >= 60"`

// ParseAssignment reads "NAME = SQL". The name needs double quotes if it holds an operator or a bracket.
func ParseAssignment(text string) (Assignment, error) {
	const name = `"(?:[^"]|"")*"|\[[^\]]*\]|` + "`[^`]*`" + `|[^"'<>=!+*/%()|,;]*?`
	parts := regexp.MustCompile(`(?s)^\s*(` + name + `)\s*=\s*([^=\s].*)$`).FindStringSubmatch(norm.NFC.String(text))
	var a Assignment
	if parts != nil && parts[1] != "" {
		a = Assignment{parts[1], strings.TrimSpace(parts[2])}
		if unquoted, ok := unquote(a.Name); ok {
			a.Name = strings.TrimSpace(unquoted)
		}
	}
	switch terms, _ := group(tokenise(a.Expression), ""); {
	case a.Name == "":
		return a, analysis.InputErrorf("%s takes NAME = EXPRESSION, such as %s, and not %q", optionSet, exampleAssignment, text)
	case strings.EqualFold(a.Name, idName):
		return a, analysis.InputErrorf("%s cannot change a node's id; choose another name", optionSet)
	case len(terms.split(",")) > 1:
		return a, analysis.InputErrorf("%s sets one attribute; give it again for the next", optionSet)
	}
	return a, nil
}

// Evaluate returns the attribute, under the name of the network's own if that differs only in letter case. It is boolean
// if the expression is a condition, text if any node gets text, and otherwise a number. NULL and empty text are missing.
func (a Assignment) Evaluate(ctx context.Context, net *network.Network) (*network.Attribute, error) {
	e, err := parse(net, a.Expression, asValue)
	if err != nil {
		return nil, analysis.InputErrorf("%s %s: %w", optionSet, a.Name, err)
	}
	class, examples := e.classes(net.NodeCount())
	results := make([]any, len(examples))
	err = e.evaluate(ctx, examples, `"#value"`, func(k int, rows *sql.Rows) error { return rows.Scan(&results[k]) })
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		return nil, analysis.InputErrorf("%s %s: %w", optionSet, a.Name, explain(err, net, exampleAssignment))
	}
	values, err := valuesOfOneKind(results, e.boolean)
	if err == nil && !slices.ContainsFunc(values, func(v table.Value) bool { return v.Kind != table.KindMissing }) {
		err = errors.New("no node gets a value; text is case-sensitive, and `blockfit attrs` lists the values")
	}
	if err != nil {
		return nil, analysis.InputErrorf("%s %s: %w", optionSet, a.Name, err)
	}
	names := columnNames(net)
	if k := findName(names, a.Name); k > 0 {
		a.Name = names[k]
	}
	return network.NewAttribute(a.Name, len(class), func(i int) table.Value { return values[class[i]] }), nil
}

var (
	errInfinite = errors.New("some value is too large for a number; leave such values out with CASE")
	errBinary   = errors.New("the value is binary, and not text, a number or a condition")
)

func valuesOfOneKind(results []any, boolean bool) ([]table.Value, error) {
	values := make([]table.Value, len(results))
	for k, result := range results {
		switch result := result.(type) {
		case string:
			if text := strings.TrimSpace(result); text != "" {
				values[k] = table.Text(norm.NFC.String(text))
			}
		case int64:
			values[k] = table.Number(float64(result))
		case float64:
			if math.IsInf(result, 0) {
				return nil, errInfinite
			}
			values[k] = table.Number(result + 0) // which is never -0
		case []byte:
			return nil, errBinary
		}
	}
	text := slices.ContainsFunc(values, func(v table.Value) bool { return v.Kind == table.KindText })
	for k, v := range values {
		switch {
		case v.Kind != table.KindNumber:
		case text:
			values[k] = table.Text(v.String())
		case boolean:
			values[k] = table.Boolean(v.Number != 0)
		}
	}
	return values, nil
}
