package document

import (
	"regexp"
	"strings"
	"sync"

	"blockfit/analysis/table"
	"blockfit/reports/figures/canvas"
	"blockfit/reports/internal/seq"
)

// A Paper is what a manuscript takes from a document: the methods, the tables of results, and the references.
type Paper struct {
	Title      string
	Parts      []PaperPart
	References [][]Piece
	Figures    []PaperFigure
}

// A PaperFigure is the caption of a figure, which is in a file of its own.
type PaperFigure struct{ Name, Caption string }

// A PaperPart is that of one result.
type PaperPart struct {
	Title    string    // empty if the document has no other result
	Caveats  []string  // the warnings that come before the result, such as that it was retracted
	Warnings []string  // the others
	Methods  [][]Piece // paragraphs
	Tables   []PaperTable
}

// A PaperTable has its cells spelled out.
type PaperTable struct {
	Number        int
	Caption, Note string
	Rows          [][]string // the header first
	Numeric       []bool     // by column
}

// A paperGrid is a table that only a [Paper] has.
type paperGrid struct {
	grid
	note string
}

func (paperGrid) markdown(*markdownWriter) {}
func (paperGrid) html(*htmlWriter)         {}
func (paperGrid) text(TextRenderer)        {}

// PaperTable appends a table for a manuscript alone, unless it has no rows. The note stands below it, and gives the size of
// the sample.
func (s *Section) PaperTable(caption string, t table.Table, note string) {
	if t.Rows > 0 {
		s.blocks = append(s.blocks, paperGrid{newGrid(caption, t), note})
	}
}

// KeyTable appends a table that a manuscript has too, there with the note below it.
func (s *Section) KeyTable(caption string, t table.Table, note string) {
	s.Table(caption, t)
	s.PaperTable(caption, t, note)
}

// Paper gathers the parts for a manuscript. Each keyed section that has methods or tables is a part.
func (s *Section) Paper() Paper {
	parts, tables, begun := []PaperPart{{}}, 0, false
	said := map[method]bool{}
	for _, place := range s.outline() {
		if place.key != "" {
			parts, begun = append(parts, PaperPart{Title: canvas.Printable(place.title)}), false
		}
		part := &parts[len(parts)-1]
		for _, b := range place.blocks {
			_, warns := b.(warning)
			begun = begun || !warns
			switch b := b.(type) {
			case warning:
				if begun {
					part.Warnings = append(part.Warnings, canvas.Printable(string(b)))
				} else {
					part.Caveats = append(part.Caveats, canvas.Printable(string(b)))
				}
			case method:
				text := method(canvas.Printable(string(b)))
				if said[b] {
					text = "The rest of the method is as above."
				}
				part.Methods, said[b] = append(part.Methods, text.pieces()), true
			case paperGrid:
				tables++
				part.Tables = append(part.Tables, b.spelled(tables))
			}
		}
	}
	return Paper{
		Title:      canvas.Printable(s.title),
		Parts:      seq.Filter(parts, func(p PaperPart) bool { return len(p.Methods)+len(p.Tables) > 0 }),
		References: seq.Map(s.cited(), referencePieces),
		Figures: seq.Map(s.namedFigures(), func(f figure) PaperFigure {
			return PaperFigure{f.name, canvas.Printable(f.caption)}
		}),
	}
}

// numbers matches a cell that holds only numbers, such as "< 0.001" or "-0.12* (-0.2 to -0.04)".
var numbers = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:(?:^|[ (]+)(?:[-+]?(?:∞|\d[\d,.]*(?:e[-+]\d+)?)[%*)]*|<|–|to|against))*$`)
})

// spelled sets a column of numbers to the right, with true minus signs. The first column names the rows.
func (g paperGrid) spelled(number int) PaperTable {
	shown := g.upTo(MaxRows)
	t := PaperTable{Number: number, Caption: canvas.Printable(shown.caption), Note: canvas.Printable(g.note)}
	for _, row := range shown.rows {
		t.Rows = append(t.Rows, seq.Map(row, canvas.Printable))
	}
	for c, typed := range shown.numeric {
		words := seq.Filter(t.Rows[1:], func(row []string) bool { return !numbers().MatchString(row[c]) })
		t.Numeric = append(t.Numeric, c > 0 && (typed || len(words) == 0))
		for _, row := range t.Rows[1:] {
			if c > 0 && numbers().MatchString(row[c]) {
				row[c] = strings.ReplaceAll(row[c], "-", "−")
			}
		}
	}
	return t
}
