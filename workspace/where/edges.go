package where

import (
	"context"
	"database/sql"
	"errors"
	"math"
	"slices"
	"strings"

	"blockfit/analysis"
	"blockfit/analysis/network"
	"blockfit/analysis/table"
	"blockfit/workspace/clock"
	"blockfit/workspace/internal/sqltext"
)

// The options whose expressions are over edges.
const (
	OptionEdgesWhere analysis.Option = "edges_where"
	OptionSplit      analysis.Option = "split"
)

// MostSlices is how many values a split may have.
const MostSlices = 1000

// Edges returns the events for which a condition is true. There may be none.
func Edges(ctx context.Context, events *network.Events, condition string) (*network.Events, error) {
	e, err := parseOverEdges(events, condition, asCondition)
	if err != nil {
		return nil, analysis.InputErrorf("%s: %w", OptionEdgesWhere, err)
	}
	classes := e.classify()
	passes, err := e.holds(ctx, classes.examples)
	if err != nil {
		return nil, e.explain(ctx, OptionEdgesWhere, err)
	}
	var spans network.Spans
	for _, run := range classes.runs {
		if passes[run.class] {
			spans.Join(run.Span)
		}
	}
	return events.Select(spans), nil
}

// A Slice is the events that give an expression one value.
type Slice struct {
	Key    table.Value
	Events *network.Events
}

// Split divides events by the value of an expression, in the order of the values. Those for which it is NULL are in no slice.
func Split(ctx context.Context, events *network.Events, expression string) ([]Slice, error) {
	e, err := parseOverEdges(events, expression, asValue)
	if err != nil {
		return nil, analysis.InputErrorf("%s: %w", OptionSplit, err)
	}
	classes := e.classify()
	keys, err := e.keys(ctx, classes.examples)
	if err != nil {
		return nil, e.explain(ctx, OptionSplit, err)
	}
	split := make([]Slice, len(keys.Levels))
	for k, key := range keys.Levels {
		split[k] = Slice{key, events.Select(nil)}
	}
	for _, run := range classes.runs {
		if k := keys.Codes[run.class]; k != network.Missing {
			split[k].Events.Spans.Join(run.Span)
		}
	}
	return split, nil
}

var errTooManySlices = errors.New("too many slices")

// keys returns the expression's value for each of some rows. It gives up as soon as it has seen too many values.
func (e *edgeExpression) keys(ctx context.Context, rows []int) (*network.Attribute, error) {
	var results []any
	codeOf := map[any]int32{nil: network.Missing}
	codes := make([]int32, len(rows))
	err := e.evaluate(ctx, rows, `"#value"`, func(k int, row *sql.Rows) error {
		var result any
		if err := row.Scan(&result); err != nil {
			return err
		}
		if _, binary := result.([]byte); binary {
			return errBinary
		}
		if _, seen := codeOf[result]; !seen {
			codeOf[result] = int32(len(results))
			results = append(results, result)
		}
		codes[k] = codeOf[result]
		if len(results) > 2*MostSlices { // 1 and 1.0 are one key
			return errTooManySlices
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	values, err := valuesOfOneKind(results, e.boolean)
	if err != nil {
		return nil, err
	}
	keys := network.NewAttribute("key", len(values), func(k int) table.Value { return values[k] })
	if len(keys.Levels) > MostSlices {
		return nil, errTooManySlices
	}
	for k, code := range codes {
		if code != network.Missing {
			codes[k] = keys.Codes[code]
		}
	}
	keys.Codes = codes
	return keys, nil
}

func (e *edgeExpression) explain(ctx context.Context, option analysis.Option, err error) error {
	switch name, unknown := unknownColumn(err); {
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, errTooManySlices):
		err = analysis.Errorf("it would make over 1,000 slices; take longer periods, such as week or floor(time / 3600), "+
			"or fewer events with %s", OptionEdgesWhere)
	case unknown:
		err = unknownNameError("column", name, e.names())
	case strings.Contains(err.Error(), "non-deterministic"):
		err = errors.New("the expression may not depend on today's date or on the machine's time zone; " +
			"give the zone when you import the network")
	case !errors.Is(err, errBinary) && !errors.Is(err, errInfinite):
		err = explainSyntax(sqltext.Message(err), "one row of the edges", `"hour BETWEEN 12 AND 13" or day`)
	}
	return analysis.InputErrorf("%s: %w", option, err)
}

// classes number the combinations of values that an expression can tell apart. Events are sorted by time, so those of one class
// come in long runs.
type classes struct {
	examples []int // a row of each
	runs     []run
}

type run struct {
	network.Span
	class int32
}

// A combination is what an expression reads of an event.
type combination struct {
	period, weight uint64
	layer          int32
}

func (e *edgeExpression) classify() classes {
	var c classes
	numbers := map[combination]int32{}
	period := e.periods()
	var latest combination
	var class int32
	for row := range e.events.Rows() {
		var values combination
		if period != nil {
			values.period = period(e.events.Times[row])
		}
		if e.readsLayer {
			values.layer = e.events.Layers[row]
		}
		if e.readsWeight {
			values.weight = math.Float64bits(e.events.Weight(row))
		}
		if values != latest || c.runs == nil {
			if values.period != latest.period && e.readsTime && len(numbers) > 0 {
				numbers = map[combination]int32{} // a time never comes again
			}
			var seen bool
			class, seen = numbers[values]
			if !seen {
				class = int32(len(c.examples))
				numbers[values], c.examples = class, append(c.examples, row)
			}
		}
		if last := len(c.runs) - 1; last >= 0 && c.runs[last].class == class && c.runs[last].To == int32(row) {
			c.runs[last].To++
		} else {
			c.runs = append(c.runs, run{network.Span{From: int32(row), To: int32(row + 1)}, class})
		}
		latest = values
	}
	return c
}

// periods returns a function that gives two times the same number only if the expression cannot tell them apart. It returns nil
// if the expression reads no time.
func (e *edgeExpression) periods() func(t float64) uint64 {
	length := float64(clock.Day)
	switch {
	case e.readsTime || e.calendar.Unit == network.Years && len(e.parts) > 0:
		return network.OrderedBits
	case len(e.parts) == 0:
		return nil
	case slices.Contains(e.parts, clock.HourOf):
		length = clock.Hour
	}
	return func(t float64) uint64 { return network.OrderedBits(math.Floor(e.calendar.Wall(t) / length)) }
}
