// Package times reads a column of times: numbers, or dates as people and spreadsheets spell them. What one cell leaves open,
// such as whether the day comes first, the whole column settles.
package times

import (
	"bytes"
	"cmp"
	"math"
	"slices"

	"blockfit/analysis"
	"blockfit/analysis/network"
	"blockfit/workspace/clock"
	"blockfit/workspace/formats/option"
	"blockfit/workspace/formats/text"
)

// The codes of this package's warnings.
const (
	ZonesMixed   analysis.Code = "zones_mixed"   // the times have several offsets from UTC, and no zone was named
	UnitGuessed  analysis.Code = "unit_guessed"  // numbers were read as dates, or could have been
	TimesFar     analysis.Code = "times_far"     // a few times lie far from the rest
	TimesMissing analysis.Code = "times_missing" // some rows have no time
)

// Options are what the user has said of the times.
type Options struct {
	Zone      string // whose calendar they are read on
	Origin    string // the date and time from which numbers count seconds
	DateOrder string // one of [DateOrders]
}

// DateOrders are the orders of day, month and year that the user can name.
var DateOrders = []string{dayFirst: "dmy", monthFirst: "mdy"}

// Check refuses options that no file could satisfy.
func (o Options) Check() error {
	if _, known := clock.LoadZone(o.Zone); o.Zone != "" && !known {
		return analysis.InputErrorf("%s %q is not a time zone; name one such as Europe/Paris or UTC, or an offset such as +01:00",
			option.TimeZone, o.Zone)
	}
	if m, ok := parse([]byte(o.Origin)); o.Origin != "" && (!ok || !m.hasDate || m.ordered && !o.settles(m)) {
		return analysis.InputErrorf("%s %q is not a date that can be read in one way; write it as in '2024-03-01 13:00'",
			option.TimeOrigin, o.Origin)
	}
	return nil
}

// settles reports whether a single date can be read in just one order.
func (o Options) settles(m moment) bool {
	if o.DateOrder != "" {
		return m.valid[o.orderOf(m)]
	}
	return m.valid[dayFirst] != m.valid[monthFirst] || m.days[dayFirst] == m.days[monthFirst] || m.dotted
}

func (o Options) orderOf(m moment) order {
	if o.DateOrder == DateOrders[monthFirst] || o.DateOrder == "" && !m.valid[dayFirst] {
		return monthFirst
	}
	return dayFirst
}

// An example is the first cell of some sort, for a message.
type example struct {
	cell string
	line int
	seen bool
}

func (e *example) note(cell []byte, line int) {
	if !e.seen {
		*e = example{string(cell), line, true}
	}
}

// A Column collects times, one for each row. The zero Column is ready for use.
type Column struct {
	values  []float64 // numbers; of dates, the seconds since 1970 with the day first, on the wall unless the row is zoned
	zoned   []bool    // whether each row gave its offset; shorter than values when the last did not
	shifts  []int16   // the days that each date moves by if the month is first; as short
	numbers text.NumberColumn

	number, date, unread example
	twoWays              example    // a date that the two orders read differently
	notIn                [2]example // a date that does not exist in each order
	offsets              []int      // the first two different ones
	hasClock             bool
}

// Add reads the time of the next row. A typed cell is one that a workbook stores as a number.
func (c *Column) Add(cell []byte, typed bool, line int) {
	if len(c.values) == cap(c.values) { // append would clear the spare memory, and so make the system supply it
		c.values = append(make([]float64, 0, 4*len(c.values)+1), c.values...)
	}
	if seconds, ok := parseUsual(cell); ok && c.hasClock { // an earlier cell is the example of its sort
		c.values = append(c.values, seconds)
		return
	}
	c.values = append(c.values, c.read(text.Clean(cell), typed, line))
}

func (c *Column) read(cell []byte, typed bool, line int) float64 {
	if len(cell) == 0 || c.unread.seen {
		return math.NaN()
	}
	if whole, ok := text.ParseCount(cell); ok {
		c.number.note(cell, line)
		return float64(whole)
	}
	if m, ok := parse(cell); ok {
		return c.take(m, cell, line)
	}
	if value, ok := c.numbers.Read(cell, typed, len(c.values), line); ok {
		c.number.note(cell, line)
		return value
	}
	if !text.IsWord(cell, "NA", "N/A", "<NA>", "NaN", "NaT", "null", "#N/A") {
		c.unread.note(cell, line)
	}
	return math.NaN()
}

func (c *Column) take(m moment, cell []byte, line int) float64 {
	if !m.hasDate { // a time of day, or a duration
		c.number.note(cell, line)
		return m.seconds
	}
	c.date.note(cell, line)
	c.hasClock = c.hasClock || m.hasClock
	row := len(c.values)
	if m.hasOffset {
		c.zoned = append(append(c.zoned, make([]bool, row-len(c.zoned))...), true)
		if len(c.offsets) < 2 && !slices.Contains(c.offsets, m.offset) {
			c.offsets = append(c.offsets, m.offset)
		}
	}
	days := m.days[dayFirst]
	switch {
	case !m.valid[dayFirst]:
		c.notIn[dayFirst].note(cell, line)
		days = m.days[monthFirst]
	case !m.valid[monthFirst]:
		c.notIn[monthFirst].note(cell, line)
	case m.days[monthFirst] != days:
		c.shifts = append(append(c.shifts, make([]int16, row-len(c.shifts))...), int16(m.days[monthFirst]-days))
		if !m.dotted {
			c.twoWays.note(cell, line)
		}
	}
	return float64(days*clock.Day-int64(m.offset)) + m.seconds
}

// Resolve returns the time of each row, with NaN where it is missing, and what the times mean. The heading is the column's.
func (c *Column) Resolve(
	heading string, o Options, notation text.Notation, warn *analysis.Warnings,
) ([]float64, network.Clock, error) {
	var meaning network.Clock
	var err error
	switch {
	case c.unread.seen:
		err = text.ErrorAt(c.unread.line, "the time %s is neither a number nor a date such as 2024-03-01 09:30; "+
			"correct it, or leave the cell empty", text.Quote(c.unread.cell))
	case c.number.seen && c.date.seen:
		err = c.mixtureError()
	case c.date.seen:
		meaning, err = c.resolveDates(o, warn)
	case c.number.seen:
		meaning, err = c.resolveNumbers(heading, o, notation, warn)
	default:
		err = text.ErrorAt(0, "no row has a time in %s; fill them in", text.Quote(heading))
	}
	return c.values, meaning, err
}

func (c *Column) mixtureError() error {
	first, second := c.number, c.date
	if first.line > second.line {
		first, second = second, first
	}
	return text.ErrorAt(second.line, "of the times %s and %s (line %d), only one is a date; spell them all alike",
		text.Quote(second.cell), text.Quote(first.cell), first.line)
}

// dateOrder takes the order that the user gave, or else the only one in which every date exists.
func (c *Column) dateOrder(stated string) (order, error) {
	notDayFirst, notMonthFirst := c.notIn[dayFirst], c.notIn[monthFirst]
	if stated != "" {
		chosen := order(slices.Index(DateOrders, stated))
		if misfit := c.notIn[chosen]; misfit.seen {
			return 0, text.ErrorAt(misfit.line, "there is no date %s with %s; correct the date or the order",
				text.Quote(misfit.cell), option.DateOrder.Set(stated))
		}
		return chosen, nil
	}
	switch {
	case notDayFirst.seen && notMonthFirst.seen:
		return 0, text.ErrorAt(max(notDayFirst.line, notMonthFirst.line),
			"the date %s (line %d) has the month first, but %s (line %d) has the day first; spell them all alike",
			text.Quote(notDayFirst.cell), notDayFirst.line, text.Quote(notMonthFirst.cell), notMonthFirst.line)
	case notDayFirst.seen:
		return monthFirst, nil
	case c.twoWays.seen && !notMonthFirst.seen:
		return 0, text.ErrorAt(c.twoWays.line, "the date %s could have the day or the month first; pass %s or %s",
			text.Quote(c.twoWays.cell), option.DateOrder.Set("dmy"), option.DateOrder.Set("mdy"))
	}
	return dayFirst, nil
}

func (c *Column) resolveDates(o Options, warn *analysis.Warnings) (network.Clock, error) {
	meaning := network.Clock{Unit: network.Dates, Zone: zoneName(o.Zone, c.offsets)}
	if c.hasClock {
		meaning.Unit = network.DateTimes
	}
	if o.Origin != "" {
		return meaning, text.ErrorAt(c.date.line, "the time %s has its own date, so %s does not apply",
			text.Quote(c.date.cell), option.TimeOrigin)
	}
	chosen, err := c.dateOrder(o.DateOrder)
	if err != nil {
		return meaning, err
	}
	if chosen == monthFirst {
		for row, shift := range c.shifts {
			c.values[row] += float64(int(shift) * clock.Day)
		}
	}
	if o.Zone == "" && len(c.offsets) > 1 {
		warn.Addf(ZonesMixed, "the times have several offsets, so days and hours are those of UTC; for local ones, pass %s",
			option.TimeZone.Set("Europe/Paris or the like"))
	}
	calendar, err := clock.New(meaning)
	if err != nil || meaning.Zone == clock.UTC {
		return meaning, err
	}
	for row, wall := range c.values {
		if (row >= len(c.zoned) || !c.zoned[row]) && !math.IsNaN(wall) {
			c.values[row] = calendar.FromWall(wall)
		}
	}
	return meaning, nil
}

// zoneName returns the zone that the user named, or else the one offset that the times have, or else UTC.
func zoneName(stated string, offsets []int) string {
	if stated == "" && len(offsets) == 1 {
		return clock.FixedZone(offsets[0]).String()
	}
	zone, _ := clock.LoadZone(cmp.Or(stated, clock.UTC)) // it has been checked
	return zone.String()
}

// IsTimeOfDay accepts a cell such as 09:30, which needs a date from another column.
func IsTimeOfDay(cell []byte) bool {
	m, ok := parse(append([]byte("2000-01-01 "), cell...))
	return ok && m.hasClock && bytes.ContainsAny(cell, ":mM")
}

// IsDate accepts a cell that has a date.
func IsDate(cell []byte) bool {
	m, ok := parse(cell)
	return ok && m.hasDate
}
