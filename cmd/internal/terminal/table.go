package terminal

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/pkg/twwidth"
	"github.com/olekukonko/tablewriter/renderer"
	"github.com/olekukonko/tablewriter/tw"

	"blockfit/analysis/table"
	"blockfit/reports/document"
)

const columnGap = "  "

// A sheet is a table with its cells spelled out, by column.
type sheet []sheetColumn

type sheetColumn struct {
	align tw.Align // to the left for text
	cells []string // the heading first
}

// Table prints a table, unless it has no rows.
func (t *Terminal) Table(tab table.Table) { t.spelledTable(tab, SpellCell) }

func (t *Terminal) spelledTable(tab table.Table, spell func(table.Value) string) {
	if tab.Rows == 0 {
		return
	}
	whole := make(sheet, len(tab.Columns))
	for c, column := range tab.Columns {
		whole[c] = sheetColumn{tw.AlignRight, []string{OneLine(column.Name)}}
		for r := range tab.Rows {
			value := column.Cell(r)
			whole[c].cells = append(whole[c].cells, spell(value))
			if value.Kind == table.KindText || value.Kind == table.KindBoolean {
				whole[c].align = tw.AlignLeft
			}
		}
	}
	for k, panel := range whole.fitted(width(t.Stdout)) {
		if k > 0 {
			t.write("\n")
		}
		t.printSheet(panel)
	}
}

func (t *Terminal) printSheet(s sheet) {
	var alignment tw.Alignment
	for _, column := range s {
		alignment = append(alignment, column.align)
	}
	var drawn strings.Builder
	writer := tablewriter.NewTable(&drawn,
		tablewriter.WithRenderer(renderer.NewBlueprint(tw.Rendition{
			Borders:  tw.BorderNone,
			Settings: tw.Settings{Separators: tw.SeparatorsNone, Lines: tw.LinesNone},
		})),
		tablewriter.WithPadding(tw.Padding{Right: columnGap, Overwrite: true}),
		tablewriter.WithRowAlignmentConfig(tw.CellAlignment{PerColumn: alignment}),
		tablewriter.WithRowAutoWrap(tw.WrapNone),
		tablewriter.WithTrimSpace(tw.Off),
		tablewriter.WithTrimLine(tw.Off))
	t.err = cmp.Or(t.err, writer.Bulk(s.rows()), writer.Render())

	var out strings.Builder
	heading := bold
	for line := range strings.Lines(drawn.String()) {
		out.WriteString(t.styled(t.Stdout, heading, strings.TrimRight(line, " \n")) + "\n")
		heading = plain
	}
	t.write(out.String())
}

// SpellCell writes a value as a table shows it.
func SpellCell(value table.Value) string {
	switch {
	case value.Kind == table.KindMissing:
		return "-"
	case value.Kind == table.KindBoolean:
		return document.YesOrNo(value.Number != 0)
	case value.Kind == table.KindNumber:
		return document.Number(value.Number)
	case value.Kind == table.KindInteger && math.Abs(value.Number) >= 10_000: // and so not a year
		return document.Integer(int64(value.Number))
	}
	return OneLine(value.String())
}

func (s sheet) rows() [][]string {
	rows := make([][]string, len(s[0].cells))
	for r := range rows {
		for _, column := range s {
			rows[r] = append(rows[r], column.cells[r])
		}
	}
	return rows
}

func (c sheetColumn) width() (widest int) {
	for _, cell := range c.cells {
		widest = max(widest, twwidth.Width(cell))
	}
	return widest
}

// fitted folds a sheet into panels for a terminal of so many columns, if those are known. Each panel
// starts with the first column. Long texts are cut short to save a panel; numbers never are.
func (s sheet) fitted(columns int) (panels []sheet) {
	const worthAPanel = 28
	if columns == 0 {
		return []sheet{s}
	}
	needs := func(c sheetColumn) int { return min(c.width(), worthAPanel) }
	panel, used := sheet{s[0]}, needs(s[0])
	for _, column := range s[1:] {
		used += len(columnGap) + needs(column)
		if used > columns && len(panel) > 1 {
			panels = append(panels, panel.shortened(columns))
			panel, used = sheet{s[0]}, needs(s[0])+len(columnGap)+needs(column)
		}
		panel = append(panel, column)
	}
	return append(panels, panel.shortened(columns))
}

// shortened cuts the widest columns of text until the sheet fits, or is as narrow as still makes sense.
func (s sheet) shortened(columns int) sheet {
	const narrowest = 12 // a run's id
	limits, excess := make([]int, len(s)), -len(columnGap)-columns
	for c, column := range s {
		excess += column.width() + len(columnGap)
		if column.align == tw.AlignLeft {
			limits[c] = column.width()
		}
	}
	for ; excess > 0 && slices.Max(limits) > narrowest; excess-- {
		limits[slices.Index(limits, slices.Max(limits))]--
	}
	cut := make(sheet, len(s))
	for c, column := range s {
		cut[c] = sheetColumn{column.align, slices.Clone(column.cells)}
		for r, cell := range column.cells {
			if limits[c] > 0 && twwidth.Width(cell) > limits[c] {
				cut[c].cells[r] = twwidth.Truncate(cell, limits[c], "…")
			}
		}
	}
	return cut
}

// A Field is a line of a record.
type Field struct{ name, value string }

// Fields are the lines of a record.
type Fields []Field

// Add appends a line, unless its value is empty.
func (f *Fields) Add(name, value string) {
	if value != "" {
		*f = append(*f, Field{name, value})
	}
}

// Fields prints a record, with the values aligned and never cut.
func (t *Terminal) Fields(fields Fields) {
	longest := 0
	for _, f := range fields {
		longest = max(longest, len(f.name))
	}
	for _, f := range fields {
		padding := strings.Repeat(" ", longest-len(f.name))
		t.write(t.styled(t.Stdout, faint, f.name) + padding + columnGap + OneLine(f.value) + "\n")
	}
}
