// Package clock reads the times of events on a calendar. Nothing here depends on the time zone of the machine.
package clock

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // for machines that have no database of zones

	"blockfit/analysis/network"
	"blockfit/analysis/table"
)

// UTC is the zone of dates for which none is given.
const UTC = "UTC"

// Lengths in seconds.
const (
	Hour = 60 * 60
	Day  = 24 * Hour
)

var offsetPattern = regexp.MustCompile(`^(?i:UTC|GMT)?([+-])(0?\d|1[0-4])(?::?([0-5]\d))?$`)

// LoadZone finds a zone by its name in the IANA database, or by an offset such as +02:00. Its String is its usual spelling.
func LoadZone(name string) (*time.Location, bool) {
	if parts := offsetPattern.FindStringSubmatch(name); parts != nil {
		hours, _ := strconv.Atoi(parts[2])
		minutes, _ := strconv.Atoi(parts[3])
		offset := hours*Hour + minutes*60
		if parts[1] == "-" {
			offset = -offset
		}
		return FixedZone(offset), true
	}
	switch strings.ToLower(name) {
	case "utc", "gmt", "z":
		return time.UTC, true
	case "", "local", "localtime", "posixrules": // these would be the machine's own
		return nil, false
	}
	zone, err := time.LoadLocation(name)
	return zone, err == nil
}

// FixedZone returns the zone that is always so many seconds ahead of UTC.
func FixedZone(offset int) *time.Location {
	if offset == 0 {
		return time.UTC
	}
	return time.FixedZone(time.Unix(0, 0).In(time.FixedZone("", offset)).Format("-07:00"), offset)
}

// A Calendar reads the times of one clock. It remembers the zone's latest offset, and so is for one goroutine at a time.
type Calendar struct {
	network.Clock
	zone      *time.Location
	perSecond float64

	offset, from, until float64 // the offset holds between these instants
}

// New returns the calendar of a clock.
func New(c network.Clock) (*Calendar, error) {
	calendar := &Calendar{Clock: c, zone: time.UTC, perSecond: 1}
	switch c.Unit {
	case network.Milliseconds:
		calendar.perSecond = 1e3
	case network.Microseconds:
		calendar.perSecond = 1e6
	case network.Nanoseconds:
		calendar.perSecond = 1e9
	}
	if c.Zone != "" {
		zone, known := LoadZone(c.Zone)
		if !known {
			return nil, fmt.Errorf("the time zone %q is not known to this version of blockfit", c.Zone)
		}
		calendar.zone = zone
	}
	return calendar, nil
}

// Dated reports whether the times have dates, which those from an unknown origin do not.
func (c *Calendar) Dated() bool { return c.Zone != "" }

// GivenAsDates reports whether the file spelled its times as dates, and not as numbers.
func (c *Calendar) GivenAsDates() bool { return c.Unit == network.Dates || c.Unit == network.DateTimes }

func (c *Calendar) instant(t float64) float64 { return c.Origin + t/c.perSecond }

func (c *Calendar) offsetAt(instant float64) float64 {
	if instant < c.from || instant >= c.until {
		moment := time.Unix(int64(math.Floor(instant)), 0).In(c.zone)
		_, offset := moment.Zone()
		from, until := moment.ZoneBounds()
		c.offset, c.from, c.until = float64(offset), math.Inf(-1), math.Inf(1)
		if !from.IsZero() {
			c.from = float64(from.Unix())
		}
		if !until.IsZero() {
			c.until = float64(until.Unix())
		}
	}
	return c.offset
}

// Wall returns what a clock on the wall showed at a time, in seconds since it showed the start of 1970. With an unknown origin,
// that is the seconds since the origin.
func (c *Calendar) Wall(t float64) float64 {
	if math.IsNaN(t) {
		return t
	}
	return c.instant(t) + c.offsetAt(c.instant(t))
}

// FromWall returns the instant at which the wall showed a time. Of an hour that summer time repeats, that is the first passing.
// An hour that it skips is read as if the clocks had not yet been put forward.
func (c *Calendar) FromWall(wall float64) float64 {
	before, after := c.offsetAt(wall-Day), c.offsetAt(wall+Day)
	if before != after && c.offsetAt(wall-before) != before && c.offsetAt(wall-after) == after {
		return wall - after
	}
	return wall - before
}

func dateOf(wall float64) time.Time {
	seconds := math.Floor(wall)
	return time.Unix(int64(seconds), 1000*int64(math.Round((wall-seconds)*1e6))).UTC()
}

// layout spells a date and a time so that they sort as text, and so that SQLite's functions read them.
const layout = "2006-01-02 15:04:05.999999"

// SpellInstant spells seconds since 1970 as a time in UTC.
func SpellInstant(seconds float64) string { return dateOf(seconds).Format(time.RFC3339Nano) }

// Local spells a time that has a date as the wall showed it.
func (c *Calendar) Local(t float64) table.Value {
	switch {
	case math.IsNaN(t):
		return table.Value{}
	case c.Unit == network.Dates:
		return table.Text(dateOf(c.Wall(t)).Format(time.DateOnly))
	}
	return table.Text(dateOf(c.Wall(t)).Format(layout))
}

// Zoned is [Calendar.Local] with the offset from UTC, where a time of day has one.
func (c *Calendar) Zoned(t float64) table.Value {
	if math.IsNaN(t) || c.Unit == network.Dates || c.Zone == UTC || math.Mod(c.offsetAt(c.instant(t)), 60) != 0 {
		return c.Local(t) // ISO 8601 cannot spell the offset of a local mean time
	}
	return table.Text(dateOf(c.instant(t)).In(c.zone).Format(layout + "-07:00"))
}

// Time returns a time as the file gave it: a number, or a date.
func (c *Calendar) Time(t float64) table.Value {
	if c.GivenAsDates() {
		return c.Local(t)
	}
	return table.Number(t)
}

// A Part is a part of the calendar.
type Part string

// The parts. A month, a week and a day are each one stretch of time, so that two years never share one.
const (
	Year    Part = "year"    // 2024
	Month   Part = "month"   // 2024-03
	Week    Part = "week"    // 2024-W09, as in ISO 8601; with an unknown origin, the whole weeks since it
	Date    Part = "day"     // 2024-03-01; with an unknown origin, the whole days since it
	Weekday Part = "weekday" // from 1 for Monday to 7 for Sunday
	HourOf  Part = "hour"    // from 0 to 23
)

// Parts lists the parts from the longest.
var Parts = []Part{Year, Month, Week, Date, Weekday, HourOf}

// Has reports whether the times tell a part.
func (c *Calendar) Has(part Part) bool {
	switch c.Unit {
	case "":
		return false
	case network.Years:
		return part == Year
	case network.Dates:
		return part != HourOf
	}
	return c.Dated() || part == Week || part == Date || part == HourOf
}

// IsText reports whether the values of a part are text.
func (c *Calendar) IsText(part Part) bool {
	return c.Dated() && (part == Month || part == Week || part == Date)
}

// Value returns a part of a time, which is missing if the time is or does not tell it.
func (c *Calendar) Value(part Part, t float64) table.Value {
	wall := c.Wall(t)
	days := math.Floor(wall / Day)
	switch {
	case math.IsNaN(t) || !c.Has(part):
		return table.Value{}
	case c.Unit == network.Years:
		return table.Number(t)
	case part == HourOf:
		return table.Number(math.Floor((wall - days*Day) / Hour))
	case part == Date && !c.Dated():
		return table.Number(days)
	case part == Week && !c.Dated():
		return table.Number(math.Floor(days / 7))
	}
	switch date := dateOf(days * Day); part {
	case Year:
		return table.Number(float64(date.Year()))
	case Month:
		return table.Text(date.Format("2006-01"))
	case Week:
		year, week := date.ISOWeek()
		return table.Text(fmt.Sprintf("%04d-W%02d", year, week))
	case Weekday:
		return table.Number(float64((date.Weekday()+6)%7 + 1))
	default:
		return table.Text(date.Format(time.DateOnly))
	}
}

// MonthNamed returns the number of the month whose English name starts with three letters or more, or 0.
func MonthNamed(word string) int {
	for month := time.January; month <= time.December; month++ {
		if abbreviates(word, month.String()) {
			return int(month)
		}
	}
	return 0
}

// WeekdayNamed is [MonthNamed] for the days of the week, from 1 for Monday.
func WeekdayNamed(word string) int {
	for day := 1; day <= 7; day++ {
		if abbreviates(word, time.Weekday(day%7).String()) {
			return day
		}
	}
	return 0
}

func abbreviates(word, name string) bool {
	return 3 <= len(word) && len(word) <= len(name) && strings.EqualFold(word, name[:len(word)])
}
