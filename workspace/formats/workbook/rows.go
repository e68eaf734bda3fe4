package workbook

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"blockfit/analysis"
	"blockfit/workspace/formats/sheet"
	"blockfit/workspace/formats/text"
)

// The codes of this package's warnings.
const (
	HiddenRowsRead analysis.Code = "hidden_rows_read" // a filter or the user had hidden some rows
	EmptyFormulas  analysis.Code = "empty_formulas"   // some formulas may never have been calculated
)

// Rows are those of one sheet, with their cells as stored, so that no digit is lost to a number format.
type Rows struct {
	ctx   context.Context
	book  *Workbook
	name  string
	sheet loadedSheet
	line  int
	width int // of the widest row so far

	stored        []storedCell      // the current row
	sharedStrings map[string][]byte // those met so far, by index
	hasFormulas   bool              // so far

	waiting, active       []*mergedRange // those that start below the current row, in order, and those that reach it
	hidden                int            // how many rows that hold something are hidden
	emptyResults, results int            // how many formulas gave empty text, and how many other text
}

// A mergedRange is a rectangle of cells, numbered from 1, that share the value of the first.
type mergedRange struct {
	left, top, right, bottom int
	value                    []byte
	kind                     sheet.Kind
}

// Rows loads the sheet of that name. It may be called once.
func (w *Workbook) Rows(ctx context.Context, name string) (s *Rows, err error) {
	defer explain(&err)
	s = &Rows{ctx: ctx, book: w, name: name, sharedStrings: map[string][]byte{}}
	analysis.ProgressOf(ctx).Begin("unpacking the sheet "+name, 0) // excelize does not say how far it is
	if err := s.findMergedRanges(); err != nil {
		return nil, err
	}
	s.sheet = findLoadedSheet(w.file)
	return s, nil
}

// findMergedRanges makes excelize load the whole sheet.
func (s *Rows) findMergedRanges() error {
	merged, err := s.book.file.GetMergeCells(s.name, true)
	if err != nil {
		return err
	}
	for _, cells := range merged {
		first, last, _ := strings.Cut(cells[0], ":")
		left, top, firstErr := excelize.CellNameToCoordinates(first)
		right, bottom, lastErr := excelize.CellNameToCoordinates(cmp.Or(last, first))
		if err := cmp.Or(firstErr, lastErr); err != nil {
			return err
		}
		s.waiting = append(s.waiting, &mergedRange{left: left, top: top, right: right, bottom: bottom})
	}
	slices.SortFunc(s.waiting, func(a, b *mergedRange) int { return a.top - b.top })
	// excelize would search the ranges at every cell.
	return s.book.file.UnmergeCell(s.name, "A1", "XFD1048576")
}

// Next implements [sheet.RowReader].
func (s *Rows) Next(r *sheet.Row) error {
	for previous := s.line; s.ctx.Err() == nil; {
		more, err := s.read(r)
		switch {
		case err != nil:
			return err
		case !more:
			return io.EOF
		}
		filled, alone := r.Filled(1), !r.Filled(2)
		s.fillMerged(r, alone)
		if filled {
			// A workbook has no quotes to protect an id, so only a cell alone in its row is a comment.
			r.Marked = alone && !r.Continues && bytes.HasPrefix(r.Cells[0], []byte("# "))
			r.AfterGap = s.line > previous+1
			if s.sheet.isHidden(s.line) {
				s.hidden++
			}
			return nil
		}
	}
	return s.ctx.Err()
}

// read fills r with the next row, which may be blank.
func (s *Rows) read(r *sheet.Row) (more bool, err error) {
	defer explain(&err)
	if s.line == s.sheet.rowCount() {
		return false, nil
	}
	s.line++
	s.stored = s.sheet.appendRow(s.stored[:0], s.line)
	*r = sheet.Row{Line: s.line}
	for _, c := range s.stored {
		value, kind, err := s.cell(c)
		if err != nil {
			return false, err
		}
		if len(value) == 0 && !c.hasFormula {
			continue
		}
		column, _, err := excelize.CellNameToCoordinates(c.name)
		if err != nil {
			return false, err
		}
		s.width = max(s.width, column)
		r.Cells = append(r.Cells, make([][]byte, s.width-len(r.Cells))...)
		r.Kinds = append(r.Kinds, make([]sheet.Kind, s.width-len(r.Kinds))...)
		r.Cells[column-1], r.Kinds[column-1] = value, kind
	}
	return true, nil
}

// fillMerged gives each merged cell the value of its range. A title, which is alone in its row, is not spread sideways.
func (s *Rows) fillMerged(r *sheet.Row, alone bool) {
	for len(s.waiting) > 0 && s.waiting[0].top <= s.line {
		m := s.waiting[0]
		m.value, m.kind = r.Cell(m.left-1), r.Kind(m.left-1)
		if alone {
			m.right = m.left
		}
		s.active, s.waiting = append(s.active, m), s.waiting[1:]
	}
	s.active = slices.DeleteFunc(s.active, func(m *mergedRange) bool { return m.bottom < s.line || len(m.value) == 0 })
	for _, m := range s.active {
		r.Continues = r.Continues || m.top < s.line
		r.Cells = append(r.Cells, make([][]byte, max(0, m.right-len(r.Cells)))...)
		for c := m.left - 1; c < m.right; c++ {
			r.Cells[c] = m.value
			r.SetKind(c, m.kind)
		}
	}
}

// Warn reports what the rows that have been read leave in doubt.
func (s *Rows) Warn(warn *analysis.Warnings) {
	if s.hidden > 0 {
		warn.Addf(HiddenRowsRead, "read %s that the sheet %s hides; to leave them out, delete them",
			analysis.Count(s.hidden, "row"), text.Quote(s.name))
	}
	if s.emptyResults > 0 && s.results == 0 {
		warn.Addf(EmptyFormulas, "read %s with an empty result as blank; "+
			"if the workbook was never calculated, open it in a spreadsheet program and save it",
			analysis.Count(s.emptyResults, "formula"))
	}
}
