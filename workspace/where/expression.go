package where

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"blockfit/analysis/network"
	"blockfit/analysis/table"
	"blockfit/workspace/internal/sqltext"
)

// An expression is SQL that stays within its brackets, and the columns that it names.
type expression struct {
	sql     string
	boolean bool // whether it is true or false by its form
	columns []column
}

// A column has a value for each node, or for each row of a log of events.
type column struct {
	name  string
	kind  table.Kind
	value func(int) table.Value
}

// A nodeExpression is an expression over nodes, with the attribute behind each column.
type nodeExpression struct {
	expression
	attributes []*network.Attribute
}

// A purpose is what an expression is for.
type purpose int

const (
	asCondition purpose = iota
	asValue
)

// tokenise composes accents, as an import does, and drops spaces and comments.
func tokenise(text string) []string {
	return slices.DeleteFunc(sqltext.Tokens(norm.NFC.String(text)), sqltext.IsSpace)
}

func parse(net *network.Network, text string, use purpose) (*nodeExpression, error) {
	tokens := tokenise(text)
	if err := checkEnclosed(tokens, use); err != nil {
		return nil, err
	}
	e := &nodeExpression{}
	columns := map[int]*network.Attribute{} // by their places in columnNames
	isBoolean := map[string]bool{}          // by token
	var latest *network.Attribute           // the column that a literal is being compared with
	var previous [2]string                  // the two tokens before this one
	for k, place := range namedColumns(tokens, columnNames(net)) {
		token := tokens[k]
		if place >= 0 {
			if columns[place] == nil {
				columns[place] = columnAt(net, place)
				e.attributes = append(e.attributes, columns[place])
				e.columns = append(e.columns, column{columns[place].Name, columns[place].Kind, columns[place].Value})
			}
			latest = columns[place]
			isBoolean[token] = latest.Kind == table.KindBoolean
		} else if latest != nil {
			var err error
			tokens[k], err = literalFor(latest, previous, token)
			if err != nil {
				return nil, err
			}
		}
		previous = [2]string{previous[1], token}
	}
	terms, _ := group(tokens, "")
	e.sql, e.boolean = terms.mended(use).String(), terms.isBoolean(isBoolean)
	return e, nil
}

// checkEnclosed refuses whatever could end the expression and start something else.
func checkEnclosed(tokens []string, use purpose) error {
	depth := 0
	for _, token := range tokens {
		switch token {
		case "(":
			depth++
		case ")":
			depth--
			if depth < 0 {
				return errors.New("a ) has no ( before it")
			}
		case ";", "\x00", "$", "@", ":", "#", "?":
			return fmt.Errorf("%q has no place here; "+
				"write one SQL expression, with text in single quotes and odd names in double quotes", token)
		case "'", `"`, "`", "[", "/*":
			return fmt.Errorf("a %s is never closed; write an apostrophe within text twice, as in 'O''Brien'", token)
		case "|", "&", "||":
			if token == "||" && use == asValue {
				continue
			}
			return fmt.Errorf("in SQL, %s does not join conditions; write AND or OR (and concat() to join text)", token)
		}
	}
	if depth > 0 {
		return errors.New("a ( is never closed")
	}
	return nil
}

const idName = "id"

func columnNames(net *network.Network) []string {
	names := []string{idName}
	for _, attribute := range net.Attributes() {
		names = append(names, attribute.Name)
	}
	return names
}

// namedColumns returns the place among the names of the one that each token is, or -1. As in SQL, letter case counts only
// where it must.
func namedColumns(tokens, names []string) []int {
	places := make([]int, len(tokens))
	for k, token := range tokens {
		places[k] = -1
		isCall := k+1 < len(tokens) && tokens[k+1] == "("
		if name, ok := unquote(token); ok && !isCall {
			places[k] = findName(names, name)
		}
	}
	return places
}

func findName(names []string, name string) int {
	if k := slices.IndexFunc(names, func(known string) bool { return norm.NFC.String(known) == name }); k >= 0 {
		return k
	}
	return slices.IndexFunc(names, func(known string) bool { return strings.EqualFold(norm.NFC.String(known), name) })
}

// unquote returns the name that a token is, unless it is a text or a number.
func unquote(token string) (name string, ok bool) {
	switch quote := token[:1]; {
	case len(token) > 1 && (quote == `"` || quote == "`" || quote == "["):
		return strings.ReplaceAll(token[1:len(token)-1], quote+quote, quote), true
	case quote == "'" || isNumber(token):
		return "", false
	}
	return token, true
}

func isNumber(token string) bool {
	return strings.IndexAny(strings.TrimPrefix(token, "."), "0123456789") == 0
}

// columnAt returns the column at a place in [columnNames].
func columnAt(net *network.Network, place int) *network.Attribute {
	if place > 0 {
		return net.Attributes()[place-1]
	}
	n := net.NodeCount()
	column := &network.Attribute{Name: idName, Kind: table.KindText, Levels: make([]table.Value, n), Codes: make([]int32, n)}
	for i, id := range net.IDs() {
		column.Levels[i], column.Codes[i] = table.Text(id), int32(i)
	}
	return column
}

// literalFor mends or refuses the comparisons with a column that SQLite would answer, but not as
// meant. The two tokens before the literal tell whether it is compared with the column itself.
func literalFor(column *network.Attribute, previous [2]string, token string) (string, error) {
	direct := strings.EqualFold(strings.Trim(previous[0], "\"`[]"), column.Name)
	operator := strings.ToUpper(previous[1])
	ordered := slices.Contains([]string{"<", "<=", ">", ">=", "BETWEEN"}, operator)
	equated := slices.Contains([]string{"=", "==", "!=", "<>"}, operator)
	quoted := token[0] == '\''
	_, notNumber := strconv.ParseFloat(strings.Trim(token, "' "), 64)
	switch {
	case column.Kind == table.KindBoolean && (strings.EqualFold(token, "'true'") || strings.EqualFold(token, "'false'")):
		return strings.Trim(token, "'"), nil
	case !direct:
	case equated && (strings.EqualFold(token, "NULL") || token == "'NA'" && !slices.Contains(column.Levels, table.Text("NA"))):
		return "", fmt.Errorf("a missing value is neither equal nor unequal to anything; "+
			"write %[1]s IS NULL or %[1]s IS NOT NULL", previous[0])
	case column.Kind == table.KindText && ordered && !quoted && notNumber == nil:
		return "", fmt.Errorf("%[1]s is text, in which '10' comes before '9'; "+
			"write CAST(%[1]s AS REAL) %[2]s %[3]s", previous[0], operator, token)
	case column.Kind != table.KindText && (ordered || equated) && quoted && notNumber != nil:
		return "", fmt.Errorf("%s is not text, so it cannot be compared with %s", previous[0], token)
	}
	return token, nil
}
