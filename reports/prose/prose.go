// Package prose spells numbers and lists for the sentences of every report.
package prose

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"blockfit/analysis"
	"blockfit/analysis/table"
	"blockfit/reports/document"
	"blockfit/reports/internal/seq"
)

// Series joins items as prose does, naming at most limit of them: "a, b and c", "a, b and 3 more".
func Series(items []string, limit int) string {
	if len(items) > limit {
		items = append(items[:limit:limit], document.Integer(len(items)-limit)+" more")
	}
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:len(items)-1], ", ") + " and " + items[len(items)-1]
}

// Percent spells a share, and never rounds it to none or to all.
func Percent(share float64) string {
	switch {
	case share > 0 && share < 0.0005:
		return "under 0.1%"
	case share >= 0.9995 && share < 1:
		return "over 99.9%"
	case share > 0 && share < 0.0095, share > 0.99 && share < 1:
		return fmt.Sprintf("%.1f%%", 100*share)
	}
	return fmt.Sprintf("%.0f%%", 100*share)
}

// FinePercent spells a small share to two digits.
func FinePercent(share float64) string { return Roughly(100*share) + "%" }

// Whole spells the nearest whole number.
func Whole(x float64) string { return document.Integer(int(math.Round(x))) }

// Agreeing picks the word that agrees with a number.
func Agreeing(n int, one, several string) string {
	if n == 1 {
		return one
	}
	return several
}

// OrNone spells a count, and zero as a word.
func OrNone(n int) string {
	if n == 0 {
		return "none"
	}
	return document.Integer(n)
}

// Roughly spells a number to the two or three digits that a sentence needs.
func Roughly(x float64) string {
	size := math.Abs(x)
	switch {
	case size >= 100 && size < 1e9:
		return Whole(x)
	case size >= 1e-6 && size < 100:
		return strconv.FormatFloat(x, 'f', max(0, 1-int(math.Floor(math.Log10(size)))), 64)
	}
	return document.Number(x)
}

// MostNamed is the most things that one sentence lists.
const MostNamed = 8

// Listing puts a series into a sentence, which is empty if there are no items.
func Listing(format string, items []string) string {
	if len(items) == 0 {
		return ""
	}
	return fmt.Sprintf(format, Series(items, MostNamed))
}

// Sentences joins those that are not empty.
func Sentences(all ...string) string {
	return strings.Join(seq.Filter(all, func(s string) bool { return s != "" }), " ")
}

// Z95 is the half width of a 95% normal interval, in standard errors.
const Z95 = 1.959964

// ReadingOrder returns the places of the labels in their natural order, in which 2 comes before 10.
func ReadingOrder(labels []string) []int {
	order := seq.Indices(len(labels))
	slices.SortStableFunc(order, func(a, b int) int { return analysis.CompareNatural(labels[a], labels[b]) })
	return order
}

// P spells a p-value. It rounds up, so that a value never seems to pass a level that it fails.
func P[T ~float64](p T) string {
	if p < 0.001 {
		return "< 0.001"
	}
	return strconv.FormatFloat(math.Ceil(1000*float64(p)-1e-9)/1000, 'f', 3, 64)
}

// PEquals spells a p-value with its name.
func PEquals[T ~float64](p T) string {
	if p < 0.001 {
		return "p " + P(p)
	}
	return "p = " + P(p)
}

// PCell is a p-value in a table, where it may be missing.
func PCell[T ~float64](p T) table.Value {
	if math.IsNaN(float64(p)) {
		return table.Value{}
	}
	return table.Text(P(p))
}

// Interval spells the ends of an interval.
func Interval[T ~float64](low, high T) string {
	return document.Number(low) + " to " + document.Number(high)
}

// ModeNames are what sentences call the two modes.
var ModeNames = [2]string{"first mode", "second mode"}

// Capital starts a text with a capital letter.
func Capital(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	if size == 0 {
		return text
	}
	return string(unicode.ToUpper(first)) + text[size:]
}
