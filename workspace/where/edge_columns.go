package where

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"blockfit/analysis"
	"blockfit/analysis/network"
	"blockfit/analysis/table"
	"blockfit/workspace/clock"
)

// The columns of an edge, besides the parts of the calendar. A wave is another name for a layer.
const (
	timeName   = "time"
	layerName  = "layer"
	weightName = "weight"
	waveName   = "wave"
)

const (
	optionTime       analysis.Option = "time"
	optionTimeOrigin analysis.Option = "time_origin"
	optionLayer      analysis.Option = "layer"
)

// An edgeExpression is an expression over the rows of a log, with what it reads of them.
type edgeExpression struct {
	expression
	events   *network.Events
	calendar *clock.Calendar

	readsTime, readsLayer, readsWeight bool
	parts                              []clock.Part
}

func (e *edgeExpression) names() []string {
	names := []string{timeName, layerName, weightName}
	for _, part := range clock.Parts {
		names = append(names, string(part))
	}
	return names
}

func parseOverEdges(events *network.Events, text string, use purpose) (*edgeExpression, error) {
	tokens := tokenise(text)
	if err := checkEnclosed(tokens, use); err != nil {
		return nil, err
	}
	calendar, err := clock.New(events.Clock)
	if err != nil {
		return nil, err
	}
	e := &edgeExpression{events: events, calendar: calendar}
	names := e.names()
	if events.Times == nil { // beside times, it would be unclear which of the two the waves are
		names = append(names, waveName)
	}
	for k, place := range namedColumns(tokens, names) {
		if place < 0 {
			continue
		}
		c, err := e.columnFor(names[place], usageAt(tokens, k))
		if err != nil {
			return nil, err
		}
		tokens[k] = quoteName(c.name)
		if !slices.ContainsFunc(e.columns, func(other column) bool { return other.name == c.name }) {
			e.columns = append(e.columns, c)
		}
	}
	if len(e.columns) == 0 && len(tokens) > 0 && !slices.ContainsFunc(tokens, isName) {
		return nil, fmt.Errorf("%s names no column; write names such as day bare, and text in single quotes", text)
	}
	terms, _ := group(tokens, "")
	e.sql, e.boolean = terms.mended(use).String(), terms.isBoolean(nil)
	return e, nil
}

func isName(token string) bool {
	return token[0] == '"' || token[0] == '_' || 'a' <= token[0]|0x20 && token[0]|0x20 <= 'z'
}

// A usage is how an expression uses a column at one place. SQLite compares text with numbers without complaint, so this decides
// what the column gives there, and what is refused.
type usage struct {
	literals   []*string // the numbers and texts that it is compared with, which may be respelled
	ordered    bool      // by size
	arithmetic bool
}

func (u usage) hasNumber() bool {
	return slices.ContainsFunc(u.literals, func(l *string) bool { return isNumber(*l) })
}

func (u usage) hasText() bool {
	return slices.ContainsFunc(u.literals, func(l *string) bool { return !isNumber(*l) })
}

func usageAt(tokens []string, at int) (u usage) {
	const orders, equalities = "< <= > >= BETWEEN", "= == != <> IS"
	is := func(k int, words string) bool { return 0 <= k && k < len(tokens) && term{token: tokens[k]}.is(words) }
	take := func(k int) bool {
		found := 0 <= k && k < len(tokens) && (isNumber(tokens[k]) || tokens[k][0] == '\'')
		if found {
			u.literals = append(u.literals, &tokens[k])
		}
		return found
	}
	u.arithmetic = is(at-1, "+ - * / %") || is(at+1, "+ - * / %")
	if u.arithmetic {
		return u
	}
	if is(at-1, orders+" "+equalities) {
		u.ordered = take(at-2) && is(at-1, orders)
	}
	next := at + 1 + analysis.OneIf(is(at+1, "NOT"))
	u.ordered = u.ordered || is(next, orders)
	switch {
	case is(next, "BETWEEN"):
		_ = take(next+1) && is(next+2, "AND") && take(next+3)
	case is(next, orders+" "+equalities):
		take(next + 1 + analysis.OneIf(is(next+1, "NOT")))
	case is(next, "IN") && is(next+1, "("):
		for k := next + 2; take(k) && is(k+1, ","); {
			k += 2
		}
	case is(at-1, "CASE"):
		for k, depth := next, 1; k < len(tokens) && depth > 0; k++ {
			depth += analysis.OneIf(is(k, "CASE")) - analysis.OneIf(is(k, "END"))
			_ = depth == 1 && is(k, "WHEN") && take(k+1)
		}
	}
	return u
}

func unquoted(literal string) string { return strings.Trim(literal, "' ") }

// requireNumbers refuses a comparison of a number with text that does not spell one.
func (u usage) requireNumbers(name, cure string) error {
	for _, literal := range u.literals {
		if _, err := strconv.ParseFloat(unquoted(*literal), 64); err != nil && !isNumber(*literal) {
			return fmt.Errorf("%s is a number, so it cannot be compared with %s; %s", name, *literal, cure)
		}
	}
	return nil
}

func (e *edgeExpression) columnFor(name string, u usage) (column, error) {
	switch {
	case name == weightName:
		e.readsWeight = true
		weight := func(row int) table.Value { return table.Number(e.events.Weight(row)) }
		return column{name, table.KindNumber, weight}, u.requireNumbers(name, "leave out the quotes")
	case name == layerName || name == waveName:
		return e.layerColumn(u)
	case e.events.Times == nil:
		return column{}, analysis.Errorf("the network has no times, and so no %s; import it with %s", name, optionTime.Set("COL"))
	case name == timeName:
		return e.timeColumn(u)
	}
	return e.partColumn(clock.Part(name), u)
}

func (e *edgeExpression) layerColumn(u usage) (column, error) {
	if e.events.Layers == nil {
		return column{}, analysis.Errorf("the network has no layers; import it with %s", optionLayer.Set("COL"))
	}
	e.readsLayer = true
	c := column{layerName, table.KindText, e.events.Layer}
	if len(e.events.LayerNames) > 0 && e.events.LayerNames[0].Kind == table.KindNumber {
		c.kind = table.KindNumber
		return c, u.requireNumbers(layerName, "`blockfit networks NET` lists the layers")
	}
	if u.ordered && u.hasNumber() || u.arithmetic {
		return c, errors.New("layer is text, in which '10' comes before '9'; list the layers, as in layer IN ('a', 'b')")
	}
	return c, nil
}

// ofTime makes a column of something that each time has.
func (e *edgeExpression) ofTime(name string, kind table.Kind, value func(t float64) table.Value) column {
	return column{name, kind, func(row int) table.Value { return value(e.events.Times[row]) }}
}

// timeColumn gives the time as the file gave it, unless it is used in the other way: a date as seconds since 1970, or a number
// with a known origin as a date.
func (e *edgeExpression) timeColumn(u usage) (column, error) {
	e.readsTime = true
	number := e.ofTime("time#number", table.KindNumber, table.Number[float64])
	comparedWithDate := u.requireNumbers(timeName, "") != nil
	switch {
	case !e.calendar.Dated():
		return number, u.requireNumbers(timeName, "dates need an origin, given when the network is imported")
	case !e.calendar.GivenAsDates() && !comparedWithDate, u.arithmetic:
		return number, nil
	case u.hasNumber() && !u.hasText() && !slices.ContainsFunc(u.literals, isTooSmallForSeconds):
		return number, nil
	}
	for _, literal := range u.literals {
		spelled, ok := e.respellTime(unquoted(*literal))
		if !ok {
			return number, fmt.Errorf("time cannot be compared with %s; write a date such as '2024-03-01 09:30', "+
				"or use year or hour", *literal)
		}
		*literal = "'" + spelled + "'"
	}
	return e.ofTime("time#date", table.KindText, e.calendar.Local), nil
}

// isTooSmallForSeconds accepts a number such as 2024 or 20240301, which nobody means as seconds since 1970.
func isTooSmallForSeconds(literal *string) bool {
	value, _ := strconv.ParseFloat(*literal, 64)
	return value < 1e8
}

var timeLiteral = regexp.MustCompile(`^(\d{4}-\d\d-\d\d)(?:[ T](\d\d:\d\d)(:\d\d(?:\.\d*[1-9])?)?(?:\.?0*))?$`)

// respellTime writes a date as the column does, so that text compares as time does.
func (e *edgeExpression) respellTime(literal string) (string, bool) {
	parts := timeLiteral.FindStringSubmatch(literal)
	if parts == nil {
		return "", false
	}
	const midnight = " 00:00:00"
	timeOfDay := " " + parts[2] + parts[3]
	timeOfDay += midnight[min(len(timeOfDay), len(midnight)):]
	if timeOfDay == midnight && e.calendar.Unit == network.Dates {
		timeOfDay = ""
	}
	return parts[1] + timeOfDay, true
}

// partSpellings are how the parts that are text look.
var partSpellings = map[clock.Part]struct {
	example string
	pattern *regexp.Regexp
}{
	clock.Month: {"2024-03", regexp.MustCompile(`^\d{4}-\d\d$`)},
	clock.Week:  {"2024-W09", regexp.MustCompile(`^\d{4}-W\d\d$`)},
	clock.Date:  {"2024-03-01", regexp.MustCompile(`^\d{4}-\d\d-\d\d$`)},
}

func (e *edgeExpression) partColumn(part clock.Part, u usage) (column, error) {
	if err := e.requirePart(part); err != nil {
		return column{}, err
	}
	e.parts = append(e.parts, part)
	c := e.ofTime(string(part), table.KindNumber, func(t float64) table.Value { return e.calendar.Value(part, t) })
	switch part {
	case clock.Weekday:
		return c, u.number(clock.WeekdayNamed, 7, "weekday runs from 1 for Monday to 7 for Sunday, or is a name such as 'Sat'")
	case clock.Month:
		if u.arithmetic || len(u.literals) > 0 && len(unquoted(*u.literals[0])) <= 2 || u.namesMonth() {
			const rule = "month is text such as '2024-03', a number from 1 to 12, or a name such as 'March'"
			return e.ofTime("month#number", table.KindNumber, e.monthOfYear), u.number(clock.MonthNamed, 12, rule)
		}
	}
	if !e.calendar.IsText(part) {
		return c, u.requireNumbers(string(part), "leave out the quotes")
	}
	c.kind = table.KindText
	spelling := partSpellings[part]
	misspelled := func(literal *string) bool { return !spelling.pattern.MatchString(unquoted(*literal)) }
	if u.arithmetic || slices.ContainsFunc(u.literals, misspelled) {
		return c, fmt.Errorf("%s is text such as '%s', so compare it with text of that form; "+
			"for periods of another length, write floor(time / SECONDS)", part, spelling.example)
	}
	return c, nil
}

func (u usage) namesMonth() bool {
	return slices.ContainsFunc(u.literals, func(l *string) bool { return clock.MonthNamed(unquoted(*l)) > 0 })
}

func (e *edgeExpression) monthOfYear(t float64) table.Value {
	if math.IsNaN(t) {
		return table.Value{}
	}
	month := e.calendar.Value(clock.Month, t).Text
	number, _ := strconv.Atoi(month[len(month)-2:])
	return table.Number(float64(number))
}

// number turns names into their numbers, and refuses a literal that is not one of the numbers from 1 to most.
func (u usage) number(named func(string) int, most int, rule string) error {
	for _, literal := range u.literals {
		number, err := strconv.Atoi(unquoted(*literal))
		if err != nil {
			number = named(unquoted(*literal))
		}
		if number < 1 || number > most {
			return fmt.Errorf("%s, and never %s", rule, *literal)
		}
		*literal = strconv.Itoa(number)
	}
	return nil
}

func (e *edgeExpression) requirePart(part clock.Part) error {
	switch {
	case e.calendar.Has(part):
		return nil
	case e.calendar.Unit == network.Years:
		return analysis.Errorf("the times are years, and so have no %s; if they are seconds, import the network with %s",
			part, optionTimeOrigin.Set("DATE"))
	case e.calendar.Dated():
		return errors.New("the times are dates without a time of day, and so have no hour")
	}
	return analysis.Errorf("the times count seconds from an unknown start, and so have no %s; use day or week, "+
		"or import the network with %s", part, optionTimeOrigin.Set("DATE"))
}
