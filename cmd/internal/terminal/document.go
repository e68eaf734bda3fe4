package terminal

import (
	"strings"

	"blockfit/analysis/table"
	"blockfit/reports/document"
)

// Document prints a document as plain text. Of a long table it prints the start, and of a figure the caption.
func (t *Terminal) Document(doc *document.Section) { doc.Text(textRenderer{t}) }

// A textRenderer prints each piece of a document after a blank line.
type textRenderer struct{ out *Terminal }

func (r textRenderer) Heading(_ int, title string) {
	r.out.Print("\n")
	r.out.Title(title)
}

func (r textRenderer) Paragraph(text string) { r.out.Printf("\n%s", text) }
func (r textRenderer) List(items []string)   { r.Paragraph("- " + strings.Join(items, "\n- ")) }
func (r textRenderer) Warning(text string)   { r.Paragraph("Warning: " + text) }
func (r textRenderer) Code(lines string)     { r.out.Print("\n" + lines + "\n") }
func (r textRenderer) Figure(caption string) { r.Paragraph("Figure: " + caption) }

func (r textRenderer) Table(caption string, t table.Table) {
	const mostRows = 60
	r.out.Print("\n")
	if caption != "" {
		r.out.Printf("%s", caption)
	}
	hidden := t.Rows - mostRows
	t.Rows = min(t.Rows, mostRows)
	r.out.spelledTable(t, spellResult)
	if hidden > 0 {
		r.out.Printf("... and %s more rows, which `blockfit export` and --json give", document.Integer(hidden))
	}
}

// spellResult puts the thousands of every whole number apart, as sentences do. In a result none is a year.
func spellResult(value table.Value) string {
	if value.Kind == table.KindInteger {
		return document.Integer(int64(value.Number))
	}
	return SpellCell(value)
}
