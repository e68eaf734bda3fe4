package analysis

import (
	"slices"
	"strings"
)

// calendarWords are the names that have an order in time, each list in that order.
var calendarWords = [][]string{
	strings.Fields("sunday monday tuesday wednesday thursday friday saturday sunday"),
	strings.Fields("january february march april may june july august september october november december"),
	strings.Fields("before during after"),
	strings.Fields("morning lunch noon afternoon evening night"),
}

// InTimeOrder reports whether names read as a sequence in time: they differ only in numbers, which rise, as dates and wave1,
// wave2 do; or they are days of the week, months or the like, in their order. Layers are no sequence, even if they are numbered.
func InTimeOrder(names []string) bool {
	if slices.ContainsFunc(calendarWords, func(words []string) bool { return followWords(names, words) }) {
		return true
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

// followWords reports whether the names are among the words, or abbreviate them, and in their order.
func followWords(names, words []string) bool {
	for _, name := range names {
		at := slices.IndexFunc(words, func(word string) bool {
			return len(name) >= 3 && strings.HasPrefix(word, strings.ToLower(name))
		})
		if at < 0 {
			return false
		}
		words = words[at+1:]
	}
	return true
}
