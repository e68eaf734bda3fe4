package times

import (
	"bytes"
	"strings"
	"time"

	"blockfit/workspace/clock"
	"blockfit/workspace/formats/text"
)

// An order is that of the day and the month in a date such as 1/2/2024.
type order int

const (
	dayFirst order = iota
	monthFirst
)

// A moment is a cell that spells a date, a time of day or both.
type moment struct {
	days    [2]int64 // since 1970, in each order
	valid   [2]bool  // whether the date exists in that order
	seconds float64  // since midnight
	offset  int      // from UTC, in seconds

	hasDate, hasClock, hasOffset bool
	ordered                      bool // the date is spelled so that the order matters
	dotted                       bool // as in 1.2.2024, which is never written with the month first
}

// A field is a number in a date, with how many digits spell it.
type field struct{ value, digits int }

// A parser reads one cell. It collects the fields of the date wherever they stand, since the time of day may come between them,
// as in "Fri Mar 1 09:30:00 +0000 2024".
type parser struct {
	moment
	rest   []byte
	fields [3]field
	count  int // of the fields
	month  int // if it is given by name
	mark   byte
}

// parse reads a date, a time of day or both, and reports whether the cell is one. A number such as 2000,5 or 1.001,25 never is,
// unless it is the eight digits of a date.
func parse(cell []byte) (moment, bool) {
	p := parser{rest: cell}
	if _, whole := text.ParseCount(cell); !whole && couldBeNumber(cell) && text.IsNumber(cell) {
		return moment{}, false
	}
	for len(p.rest) > 0 {
		if !p.next() {
			return moment{}, false
		}
	}
	if p.count == 0 && p.month == 0 {
		return p.moment, p.hasClock && !p.hasOffset
	}
	p.hasDate = true
	ok := p.seconds <= clock.Day && p.resolveDate()
	return p.moment, ok
}

// parseUsual is a shortcut for 2024-03-01 09:30:00, the spelling of most large files. It returns the seconds since 1970.
func parseUsual(cell []byte) (seconds float64, ok bool) {
	if len(cell) != len(time.DateTime) || cell[4] != '-' || cell[7] != '-' || cell[10] != ' ' && cell[10] != 'T' ||
		cell[13] != ':' || cell[16] != ':' {
		return 0, false
	}
	var highest byte
	pair := func(at int) int {
		tens, ones := cell[at]-'0', cell[at+1]-'0'
		highest = max(highest, tens, ones)
		return 10*int(tens) + int(ones)
	}
	days, exists := daysSince1970(field{100*pair(0) + pair(2), 4}, pair(5), pair(8))
	hour, minute, second := pair(11), pair(14), pair(17)
	ok = exists && highest <= 9 && hour < 24 && minute < 60 && second < 60
	return float64(days*clock.Day + int64(hour*clock.Hour+minute*60+second)), ok
}

// couldBeNumber spares most dates the slower test.
func couldBeNumber(cell []byte) bool {
	return len(cell) > 0 && bytes.IndexByte(cell[1:], '-') < 0 && bytes.IndexByte(cell, ':') < 0 && bytes.IndexByte(cell, '/') < 0
}

// next reads one number, word or mark.
func (p *parser) next() bool {
	switch c := p.rest[0]; {
	case text.IsDigit(c):
		return p.numeric()
	case isLetter(c):
		return p.word()
	case (c == '+' || c == '-') && p.hasClock && (c == '+' || p.dateIsWhole() || p.month > 0):
		return p.zoneOffset()
	case c == '-' || c == '/' || c == '.':
		if p.mark == 0 {
			p.mark = c
		}
		p.rest = p.rest[1:]
		return true
	}
	return p.skip(" ") || p.skip(",") || p.skip("\u00a0") || p.skip("\u202f") || p.skip("'") && p.month > 0
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

func (p *parser) skip(prefix string) bool {
	found := len(p.rest) >= len(prefix) && string(p.rest[:len(prefix)]) == prefix
	if found {
		p.rest = p.rest[len(prefix):]
	}
	return found
}

// number reads the digits that come next, of which there may be none.
func (p *parser) number() (f field) {
	const mostDigits = 9
	for f.digits < min(len(p.rest), mostDigits) && text.IsDigit(p.rest[f.digits]) {
		f.value = 10*f.value + int(p.rest[f.digits]-'0')
		f.digits++
	}
	p.rest = p.rest[f.digits:]
	return f
}

// numeric reads a field of the date, or else the time of day.
func (p *parser) numeric() bool {
	f := p.number()
	if f.digits == 4 && p.count == 1 && p.month > 0 {
		p.skip(":") // after the year, as SAS and web servers write it
	}
	if len(p.rest) > 0 && p.rest[0] == ':' || p.dateIsWhole() {
		return !p.hasClock && p.timeOfDay(f)
	}
	p.fields[p.count] = f
	p.count++
	return true
}

func (p *parser) dateIsWhole() bool {
	return p.count == 3 || p.count == 2 && p.month > 0 || p.count == 1 && p.fields[0].digits == 8
}

// timeOfDay reads what follows the first number of 9:30, 09:30:15.25, 9.30, 093015 or 9 pm.
func (p *parser) timeOfDay(first field) bool {
	hour, minute, second := first.value, 0, 0
	switch {
	case first.digits == 6:
		hour, minute, second = first.value/10000, first.value/100%100, first.value%100
	case first.digits == 4 && p.count > 0:
		hour, minute = first.value/100, first.value%100
	case p.skip(":") || p.skip("."):
		minutes, seconds := p.number(), field{0, 2}
		if p.skip(":") || p.skip(".") {
			seconds = p.number()
		}
		if minutes.digits != 2 || seconds.digits != 2 {
			return false
		}
		minute, second = minutes.value, seconds.value
	case first.digits > 2:
		return false
	}
	p.hasClock, p.seconds = true, float64(hour*clock.Hour+minute*60+second)
	if len(p.rest) > 1 && (p.rest[0] == '.' || p.rest[0] == ',') && text.IsDigit(p.rest[1]) {
		p.rest = p.rest[1:]
		fraction, scale := p.number(), 1.0
		for range fraction.digits {
			scale *= 10
		}
		p.seconds += float64(fraction.value) / scale
	}
	const leapSecond = 60
	return minute < 60 && second <= leapSecond
}

// zoneOffset reads +01:00, +0100 or +01.
func (p *parser) zoneOffset() bool {
	negative := p.rest[0] == '-'
	p.rest = p.rest[1:]
	first := p.number()
	hours, minutes := first.value, 0
	if first.digits == 4 {
		hours, minutes = first.value/100, first.value%100
	} else if p.skip(":") {
		minutes = p.number().value
	}
	repeated := p.offset != 0
	p.hasOffset, p.offset = true, hours*clock.Hour+minutes*60
	if negative {
		p.offset = -p.offset
	}
	return !repeated && first.digits > 0 && hours <= 14 && minutes < 60
}

// zoneHours are the abbreviations that name one offset: those of RFC 5322 and of Europe. CST, IST and BST each name several.
var zoneHours = map[string]int{
	"z": 0, "utc": 0, "gmt": 0, "ut": 0, "wet": 0, "west": 1, "cet": 1, "cest": 2, "eet": 2, "eest": 3,
	"est": -5, "edt": -4, "cdt": -5, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7,
}

func (p *parser) word() bool {
	length := 1
	for length < len(p.rest) && isLetter(p.rest[length]) {
		length++
	}
	spelled := p.rest[:length]
	p.rest = p.rest[length:]
	if length == 1 && spelled[0] == 'T' { // as in ISO 8601
		return p.dateIsWhole() && len(p.rest) > 0
	}
	if length == 1 && spelled[0] == 'Z' {
		p.hasOffset = true
		return p.hasClock
	}
	word := strings.ToLower(string(spelled))
	if (word == "a" || word == "p") && (p.skip(".m") || p.skip(".M")) {
		word += "m"
	}
	switch hours, isZone := zoneHours[word]; {
	case word == "am" || word == "pm":
		return p.halfOfDay(word == "pm")
	case isZone:
		agrees := !p.hasOffset || p.offset == hours*clock.Hour
		p.hasOffset, p.offset = true, hours*clock.Hour
		return agrees
	case p.month == 0 && clock.MonthNamed(word) > 0:
		p.month = clock.MonthNamed(word)
		return true
	}
	return clock.WeekdayNamed(word) > 0 || text.IsWord(spelled, "st", "nd", "rd", "th", "of", "at")
}

func (p *parser) halfOfDay(afternoon bool) bool {
	const half = 12 * clock.Hour
	if !p.hasClock || p.seconds >= half+clock.Hour {
		return false
	}
	if p.seconds >= half {
		p.seconds -= half
	}
	if afternoon {
		p.seconds += half
	}
	return true
}

// resolveDate gives the fields their roles. A month without a day stands for its first.
func (p *parser) resolveDate() bool {
	a, b, c := p.fields[0], p.fields[1], p.fields[2]
	switch {
	case p.month > 0 && p.count == 1 && a.digits == 4: // March 2024
		return p.setDate(a, p.month, 1)
	case p.month > 0 && p.count == 2 && a.digits == 4: // 2024 Mar 1
		return p.setDate(a, p.month, b.value)
	case p.month > 0: // 1 March 2024, or Mar 1, 24
		return p.count == 2 && p.setDate(b, p.month, a.value)
	case p.count == 1 && a.digits == 8: // 20240301
		return p.setDate(field{a.value / 10000, 4}, a.value/100%100, a.value%100)
	case p.count == 2 && a.digits == 4 && p.mark != '.': // 2024-03
		return p.setDate(a, b.value, 1)
	case p.count == 2 && b.digits == 4 && p.mark != '.': // 03/2024
		return p.setDate(b, a.value, 1)
	case p.count < 3:
		return false
	case a.digits == 4: // 2024-03-01
		return p.setDate(a, b.value, c.value)
	}
	p.ordered, p.dotted = true, p.mark == '.'
	p.days[dayFirst], p.valid[dayFirst] = daysSince1970(c, b.value, a.value)
	p.days[monthFirst], p.valid[monthFirst] = daysSince1970(c, a.value, b.value)
	return p.valid[dayFirst] || p.valid[monthFirst]
}

func (p *parser) setDate(year field, month, day int) bool {
	days, exists := daysSince1970(year, month, day)
	p.days, p.valid = [2]int64{days, days}, [2]bool{exists, exists}
	return exists
}

// daysSince1970 takes a year of two digits to lie from 1969 to 2068, as POSIX does.
func daysSince1970(year field, month, day int) (days int64, exists bool) {
	switch {
	case year.digits == 2 && year.value >= 69:
		year.value += 1900
	case year.digits == 2:
		year.value += 2000
	case year.digits != 4 || year.value == 0:
		return 0, false
	}
	if month < 1 || month > 12 || day < 1 {
		return 0, false
	}
	const shortestMonth = 28
	first := firstOfMonth(year.value, month)
	return int64(first + day - 1), day <= shortestMonth || first+day <= firstOfMonth(year.value, month+1)
}

// firstOfMonth counts the days since 1970, with years that start in March so that a leap day comes last (Dershowitz and Reingold,
// Calendrical Calculations, section 2.3). The month 13 is the next January.
func firstOfMonth(year, month int) int {
	if month <= 2 {
		year, month = year-1, month+12
	}
	const fromYear0 = 719468
	return 365*year + year/4 - year/100 + year/400 + (153*(month-3)+2)/5 - fromYear0
}
