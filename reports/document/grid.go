package document

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"blockfit/analysis"
	"blockfit/analysis/table"
)

// MaxRows is the most rows of a table that Markdown shows.
const MaxRows = 120

// missing stands for a value that does not exist.
const missing = "–"

// A grid is a table in a document.
type grid struct {
	caption  string
	whole    table.Table
	links    []string // of an index: the key of the section that each row's first cell leads to
	blocks   RowBlocks
	pageOnly bool
}

// RowBlocks says which blocks each row of a table is about, so that a reader can choose one.
type RowBlocks struct {
	Names  []string
	OfRows [][]int // indexes of Names
}

// newGrid copies the values, so that a document does not keep every result and network in memory.
func newGrid(caption string, t table.Table) grid {
	g := grid{caption: caption, whole: table.Table{Rows: t.Rows}}
	for _, column := range t.Columns {
		values := make([]table.Value, t.Rows)
		for row := range values {
			values[row] = column.Cell(row)
		}
		g.whole.Columns = append(g.whole.Columns, table.Column{Name: column.Name, Cell: func(row int) table.Value {
			return values[row]
		}})
	}
	return g
}

// numbered reports whether the table is one that a text could refer to.
func (g grid) numbered() bool { return g.links == nil && !g.pageOnly }

func tableTitle(number int) Span { return Strong(fmt.Sprintf("Table %d. ", number)) }

// A spelledGrid is the first rows of a table, with their cells spelled out.
type spelledGrid struct {
	caption string     // which says so if rows are left out
	numeric []bool     // by column
	rows    [][]string // the header first
	links   []string
}

// upTo spells at most so many rows. An index is always whole.
func (g grid) upTo(most int) spelledGrid {
	shown := g.whole.Rows
	s := spelledGrid{caption: g.caption, links: g.links}
	if shown > most && g.links == nil {
		shown = most
		s.caption += firstOf(shown, g.whole.Rows)
	}
	s.rows = make([][]string, 1+shown)
	for _, column := range g.whole.Columns {
		numeric := false
		s.rows[0] = append(s.rows[0], column.Name)
		for row := range shown {
			value := column.Cell(row)
			numeric = numeric || isNumeric(value)
			s.rows[1+row] = append(s.rows[1+row], spell(value))
		}
		s.numeric = append(s.numeric, numeric)
	}
	return s
}

func firstOf(shown, rows int) string {
	return fmt.Sprintf(" The first %s of %s rows are shown.", Integer(shown), Integer(rows))
}

// cell returns a cell's text, as a link if it is one.
func (s spelledGrid) cell(row, column int) Span {
	text := s.rows[row][column]
	if s.links != nil && row > 0 && column == 0 && s.links[row-1] != "" {
		return Link(text, s.links[row-1])
	}
	return Plain(text)
}

func isNumeric(v table.Value) bool { return v.Kind == table.KindInteger || v.Kind == table.KindNumber }

func spell(v table.Value) string {
	switch v.Kind {
	case table.KindMissing:
		return missing
	case table.KindInteger:
		return Integer(int64(v.Number))
	case table.KindNumber:
		return Number(v.Number)
	case table.KindBoolean:
		return YesOrNo(v.Number != 0)
	default:
		return v.Text
	}
}

// YesOrNo spells a truth value.
func YesOrNo(truth bool) string {
	if truth {
		return "yes"
	}
	return "no"
}

// Count spells a number of things with its thousands apart: "1 block", "5,899 edges".
func Count(n int, noun string) string { return Integer(n) + " " + analysis.Plural(n, noun) }

// Integer spells a count with its thousands apart: 5,899.
func Integer[T ~int | ~int32 | ~int64](n T) string { return grouped(strconv.FormatInt(int64(n), 10)) }

// Number spells a measurement to at least three significant digits: 0.00123, 0.123, 1.234, 12.35 and
// 12,345.7. Large numbers keep a decimal, because it is differences of log-likelihoods that matter.
func Number[T ~float64](value T) string {
	x := float64(value)
	places := 3
	switch size := math.Abs(x); {
	case math.IsNaN(x) || math.IsInf(x, 0):
		return missing
	case size == 0:
		return "0"
	case size < 1e-4 || size >= 1e15:
		return strconv.FormatFloat(x, 'e', 2, 64)
	case size < 0.1:
		places = 2 - int(math.Floor(math.Log10(size)))
	case size >= 100:
		places = 1
	case size >= 10:
		places = 2
	}
	return grouped(strconv.FormatFloat(x, 'f', places, 64))
}

// grouped puts commas between the thousands of a decimal number.
func grouped(number string) string {
	end := strings.IndexByte(number+".", '.')
	for at := end - 3; at > 0 && number[at-1] != '-'; at -= 3 {
		number = number[:at] + "," + number[at:]
	}
	return number
}
