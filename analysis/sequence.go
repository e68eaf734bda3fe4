package analysis

import (
	"cmp"
	"slices"
	"strings"
)

// A calendar is some words that have an order in time.
type calendar struct {
	words   []string
	repeats bool // the first word follows the last
}

var calendars = []calendar{
	{strings.Fields("monday tuesday wednesday thursday friday saturday sunday"), true},
	{strings.Fields("january february march april may june july august september october november december"), true},
	{strings.Fields("before baseline pretest during midline after endline posttest followup"), false},
	{strings.Fields("morning lunch noon afternoon evening night"), false},
}

// place returns that of the word which the last part of a name is or abbreviates, or -1.
func (c calendar) place(name string) int {
	key := strings.Map(func(r rune) rune {
		if strings.ContainsRune(" -_", r) {
			return -1
		}
		return r
	}, strings.ToLower(name[strings.LastIndex(name, "/")+1:]))
	return slices.IndexFunc(c.words, func(word string) bool { return len(key) >= 3 && strings.HasPrefix(word, key) })
}

// calendarOf returns the calendar that has a word of its own for each name, and the places of those words, or else nil.
func calendarOf(names []string) (calendar, []int) {
	for _, c := range calendars {
		var places []int
		for _, name := range names {
			place := c.place(name)
			if place < 0 || slices.Contains(places, place) {
				break
			}
			places = append(places, place)
		}
		if len(places) == len(names) {
			return c, places
		}
	}
	return calendar{}, nil
}

// since returns how many words a place comes after another, going round.
func (c calendar) since(start, place int) int { return (place - start + len(c.words)) % len(c.words) }

// SeriesOrder returns the order in which to take some names: that of time if all are days of the week, months or the like, and
// otherwise [CompareNatural]. An unbroken stretch over the end of a week or a year stays whole: Nov, Dec, Jan.
func SeriesOrder(names []string) func(a, b string) int {
	c, places := calendarOf(names)
	if places == nil {
		return CompareNatural
	}
	starts := slices.DeleteFunc(slices.Clone(places), func(place int) bool { return slices.Contains(places, c.since(1, place)) })
	start := 0
	if c.repeats && len(starts) == 1 {
		start = starts[0]
	}
	return func(a, b string) int { return cmp.Compare(c.since(start, c.place(a)), c.since(start, c.place(b))) }
}

// InTimeOrder reports whether names read as a sequence in time: they differ only in numbers, which rise, as dates and wave1,
// wave2 do; or they are days of the week, months or the like, in their order. Layers are no sequence, even if they are numbered.
func InTimeOrder(names []string) bool {
	if c, places := calendarOf(names); places != nil {
		start := places[0] * OneIf(c.repeats)
		return slices.IsSortedFunc(places, func(a, b int) int { return c.since(start, a) - c.since(start, b) })
	}
	sameText := func(a, b piece) bool { return a.text == b.text }
	for k, name := range names[1:] {
		earlier, later := piecesOf(names[k]), piecesOf(name)
		rises := slices.EqualFunc(earlier, later, sameText) && slices.CompareFunc(earlier, later, comparePieces) < 0
		if !rises || strings.Contains(strings.ToLower(name), "layer") {
			return false
		}
	}
	return true
}
