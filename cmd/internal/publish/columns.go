package publish

import (
	"slices"
	"strings"
	"unicode/utf8"

	"blockfit/reports/document"
)

// Widths are in digits of a table's font.
const (
	lineWidth = 96 // 16 cm at 9 points
	gutter    = 2  // between two columns
)

// columnWidths returns the width of each column with its gutter, and whether any text must wrap for the table to fit a line.
// Headings wrap first, and then the widest column, but no word or number is broken. So a table may stay wider than a line.
func columnWidths(t document.PaperTable, line int) (widths []int, wraps bool) {
	columns := len(t.Numeric)
	widths, body, word := make([]int, columns), make([]int, columns), make([]int, columns)
	for r, row := range t.Rows {
		for c, cell := range row {
			width := utf8.RuneCountInString(cell) + gutter
			widths[c] = max(widths[c], width)
			if r > 0 {
				body[c] = max(body[c], width)
			}
			if r > 0 && t.Numeric[c] {
				word[c] = max(word[c], width)
			}
			for _, part := range strings.Fields(cell) {
				word[c] = max(word[c], utf8.RuneCountInString(part)+gutter)
			}
		}
	}
	for _, least := range [][]int{body, word} {
		for sum(widths) > line {
			spare := make([]int, columns)
			for c, width := range widths {
				spare[c] = width - max(least[c], word[c])
			}
			if slices.Max(spare) <= 0 {
				break
			}
			widths[slices.Index(spare, slices.Max(spare))]--
			wraps = true
		}
	}
	return widths, wraps
}

func sum(widths []int) (total int) {
	for _, width := range widths {
		total += width
	}
	return total
}
