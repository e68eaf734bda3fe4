package times

import (
	"math"
	"slices"
	"strings"

	"blockfit/analysis"
	"blockfit/analysis/network"
	"blockfit/workspace/clock"
	"blockfit/workspace/formats/option"
	"blockfit/workspace/formats/text"
)

// resolveNumbers finds what a column of numbers counts. They are seconds from an unknown origin, unless the user gives the
// origin or their size leaves no real doubt.
func (c *Column) resolveNumbers(
	heading string, o Options, notation text.Notation, warn *analysis.Warnings,
) (network.Clock, error) {
	if err := c.numbers.Resolve(c.values, notation); err != nil {
		return network.Clock{}, err
	}
	unit, since1970 := c.unixUnit()
	switch {
	case o.Origin != "":
		return o.clockFromOrigin(unit)
	case c.all(func(x float64) bool { return !math.IsNaN(fromDigits(x)) }):
		c.hasClock = !c.all(func(x float64) bool { return x < 1e8 })
		return c.convert(fromDigits, o, warn)
	case since1970:
		return network.Clock{Unit: unit, Zone: zoneName(o.Zone, nil)}, nil
	case strings.EqualFold(heading, "date") && c.all(isSpreadsheetDay):
		warn.Addf(UnitGuessed, "read numbers such as %s as a spreadsheet's dates, which count days from 1900", c.number.cell)
		c.hasClock = !c.all(isWhole)
		return c.convert(fromSpreadsheetDay, o, warn)
	case o.Zone != "":
		return network.Clock{}, text.ErrorAt(c.number.line, "the time %s has no date, so %s needs %s",
			text.Quote(c.number.cell), option.TimeZone, option.TimeOrigin)
	case c.areYears(heading):
		return network.Clock{Unit: network.Years}, nil
	case c.couldBeSpreadsheetDays():
		warn.Addf(UnitGuessed, "read numbers such as %s as seconds; if they are a spreadsheet's dates, "+
			"format them as dates, or call their column date", c.number.cell)
	}
	return network.Clock{Unit: network.Seconds}, nil
}

// all reports whether every time that is not missing passes the test.
func (c *Column) all(test func(float64) bool) bool {
	return !slices.ContainsFunc(c.values, func(x float64) bool { return !math.IsNaN(x) && !test(x) })
}

// most reports whether over nine tenths of them do, so that a slip in one row does not change the meaning of the others.
func (c *Column) most(test func(float64) bool) bool {
	passed, failed := 0, 0
	for _, x := range c.values {
		if !math.IsNaN(x) && test(x) {
			passed++
		} else if !math.IsNaN(x) {
			failed++
		}
	}
	return passed > 9*failed
}

func isWhole(x float64) bool { return x == math.Trunc(x) }

func (c *Column) areYears(heading string) bool {
	looksLikeYear := func(x float64) bool { return 1000 <= x && x <= 2100 }
	return c.all(isWhole) && (strings.EqualFold(heading, "year") || c.most(looksLikeYear))
}

// unixUnit returns the unit in which more than half of the times lie between 1973 and 2286, if there is one.
func (c *Column) unixUnit() (unit network.TimeUnit, found bool) {
	units := []network.TimeUnit{network.Seconds, network.Milliseconds, network.Microseconds, network.Nanoseconds}
	counts, total := make([]int, len(units)), 0
	for _, x := range c.values {
		total += analysis.OneIf(!math.IsNaN(x))
		for k, least := 0, 1e8; k < len(units) && x >= least; k, least = k+1, least*1000 {
			counts[k] += analysis.OneIf(x < 100*least)
		}
	}
	if k := slices.IndexFunc(counts, func(count int) bool { return 2*count > total }); k >= 0 {
		return units[k], true
	}
	return network.Seconds, false
}

func (o Options) clockFromOrigin(unit network.TimeUnit) (network.Clock, error) {
	origin, _ := parse([]byte(o.Origin)) // it has been checked
	wall := float64(origin.days[o.orderOf(origin)]*clock.Day) + origin.seconds
	if origin.hasOffset {
		return network.Clock{Unit: unit, Zone: zoneName(o.Zone, []int{origin.offset}), Origin: wall - float64(origin.offset)}, nil
	}
	meaning := network.Clock{Unit: unit, Zone: zoneName(o.Zone, nil)}
	calendar, err := clock.New(meaning)
	if err == nil {
		meaning.Origin = calendar.FromWall(wall)
	}
	return meaning, err
}

// convert makes dates of the numbers. toWall gives the seconds since 1970.
func (c *Column) convert(toWall func(float64) float64, o Options, warn *analysis.Warnings) (network.Clock, error) {
	for row, x := range c.values {
		c.values[row] = toWall(x)
	}
	return c.resolveDates(o, warn)
}

// fromDigits reads 20240301, 202403010930 or 20240301093015, and returns NaN for any other number.
func fromDigits(x float64) float64 {
	const first, last = 1800_00_00, 2101_00_00
	for _, scale := range []float64{1e6, 1e2, 1} {
		if !isWhole(x) || x*scale < first*1e6 || x*scale >= last*1e6 {
			continue
		}
		digits := int64(x * scale)
		date, hour, minute, second := int(digits/1e6), digits/1e4%100, digits/100%100, digits%100
		days, exists := daysSince1970(field{date / 10000, 4}, date/100%100, date%100)
		if exists && hour < 24 && minute < 60 && second < 60 {
			return float64(days*clock.Day + hour*clock.Hour + minute*60 + second)
		}
	}
	return math.NaN()
}

// couldBeSpreadsheetDays accepts numbers that as days would lie within ten years, and as seconds within an hour.
func (c *Column) couldBeSpreadsheetDays() bool {
	first := c.values[slices.IndexFunc(c.values, func(x float64) bool { return !math.IsNaN(x) })]
	near := func(x float64) bool { return isSpreadsheetDay(x) && math.Abs(x-first) < clock.Hour }
	return !strings.Contains(c.number.cell, ":") && c.all(near)
}

// isSpreadsheetDay accepts the numbers that a spreadsheet holds for the dates from 1954 to 2064.
func isSpreadsheetDay(x float64) bool { return 20_000 <= x && x <= 60_000 }

func fromSpreadsheetDay(x float64) float64 {
	const start1970 = 25569
	return math.Round((x - start1970) * clock.Day)
}
