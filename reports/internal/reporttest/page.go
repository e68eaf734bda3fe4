// Package reporttest lets tests read a document as its reader would, and simulates the networks that they fit.
package reporttest

import (
	"html"
	"math"
	"slices"
	"strings"
	"testing"

	"blockfit/analysis"
	"blockfit/analysis/network"
	"blockfit/analysis/table"
	"blockfit/reports"
	"blockfit/reports/document"
	"blockfit/reports/figures/canvas"
	"blockfit/reports/figures/figuretest"
)

// Brackets spells an option as no interface does, "[method vem]", so that a test sees whether a sentence asked for the spelling.
func Brackets(s analysis.Setting) string { return "[" + string(s.Option) + " " + s.Value + "]" }

// A Page is a document's text, tables and figures. Its methods fail the test when they do not find what they are asked for.
type Page struct {
	t   *testing.T
	doc *document.Section
	transcript
}

// Read reads a document, and checks that its figures are fit to print.
func Read(t *testing.T, doc *document.Section) *Page {
	p := &Page{t: t, doc: doc}
	doc.Text(&p.transcript)
	for name, drawing := range doc.Drawings {
		if err := figuretest.Fault(drawing); err != nil {
			t.Errorf("the figure %s: %v", name, err)
		}
	}
	return p
}

// Write reads what write puts in an empty document.
func Write(t *testing.T, write func(*document.Section)) *Page {
	doc := document.New("")
	write(doc)
	return Read(t, doc)
}

// Text returns the headings, sentences and captions, a line for each piece. A heading starts with a # for each level.
func (p *Page) Text() string { return strings.Join(p.lines, "\n") }

// Says checks that the text has each phrase.
func (p *Page) Says(phrases ...string) {
	p.t.Helper()
	Contains(p.t, p.Text(), phrases...)
}

// Omits checks that the text has none of the phrases.
func (p *Page) Omits(phrases ...string) {
	p.t.Helper()
	for _, phrase := range phrases {
		if strings.Contains(p.Text(), phrase) {
			p.t.Errorf("%q should not be in\n%s", phrase, p.Text())
		}
	}
}

// Table returns the first table that has a column with this heading, in any case.
func (p *Page) Table(heading string) Table {
	p.t.Helper()
	for _, found := range p.tables {
		if slices.ContainsFunc(found.Columns, func(c table.Column) bool { return strings.EqualFold(c.Name, heading) }) {
			return Table{p.t, found}
		}
	}
	p.t.Fatalf("no table has the column %q in\n%s", heading, p.Text())
	return Table{}
}

// Figure returns the SVG of a figure, with its labels and hover texts unescaped.
func (p *Page) Figure(name string) string {
	p.t.Helper()
	files, err := p.doc.Figures(p.t.Context(), canvas.SVG)
	Check(p.t, err)
	k := slices.IndexFunc(files, func(f document.File) bool { return f.Name == name+".svg" })
	if k < 0 {
		p.t.Fatalf("no figure is named %q", name)
	}
	return html.UnescapeString(string(files[k].Data))
}

// A transcript is a [document.TextRenderer] that keeps what it is given.
type transcript struct {
	lines  []string
	tables []table.Table
}

func (r *transcript) Heading(level int, title string) {
	r.Paragraph(strings.Repeat("#", level) + " " + title)
}
func (r *transcript) Paragraph(text string) { r.lines = append(r.lines, text) }
func (r *transcript) List(items []string)   { r.lines = append(r.lines, items...) }
func (r *transcript) Warning(text string)   { r.Paragraph("Warning: " + text) }
func (r *transcript) Code(lines string)     { r.Paragraph(lines) }
func (r *transcript) Figure(caption string) { r.Paragraph(caption) }

func (r *transcript) Table(caption string, t table.Table) {
	r.Paragraph(caption)
	r.tables = append(r.tables, t)
}

// A Table is one whose cells a test asks for by the headings of their columns.
type Table struct {
	t *testing.T
	table.Table
}

// Export makes the table of that name.
func Export[R any](t *testing.T, tables []reports.Table[R], name string, net *network.Network, result *R) Table {
	t.Helper()
	made, err := find(t, tables, name).Make(net, result)
	Check(t, err)
	return Table{t, made}
}

// Refusal returns the error that the table of that name gives, with its options in [Brackets].
func Refusal[R any](t *testing.T, tables []reports.Table[R], name string, net *network.Network, result *R) string {
	t.Helper()
	_, err := find(t, tables, name).Make(net, result)
	if err == nil {
		t.Fatalf("the table %s was made", name)
	}
	return analysis.SpellError(err, Brackets)
}

func find[R any](t *testing.T, tables []reports.Table[R], name string) reports.Table[R] {
	t.Helper()
	k := slices.IndexFunc(tables, func(candidate reports.Table[R]) bool { return candidate.Name == name })
	if k < 0 {
		t.Fatalf("no table is named %q", name)
	}
	return tables[k]
}

// Cell returns a value from the first column with that heading.
func (t Table) Cell(heading string, row int) table.Value {
	t.t.Helper()
	k := slices.IndexFunc(t.Columns, func(c table.Column) bool { return strings.EqualFold(c.Name, heading) })
	if k < 0 || row >= t.Rows {
		t.t.Fatalf("the table has no row %d in a column %q", row, heading)
	}
	return t.Columns[k].Cell(row)
}

// HasNumbers checks a whole column, to within rounding. NaN stands for a missing value.
func (t Table) HasNumbers(heading string, want ...float64) {
	t.t.Helper()
	got := make([]float64, t.Rows)
	for row := range got {
		cell := t.Cell(heading, row)
		got[row] = cell.Number
		if cell.Kind == table.KindMissing {
			got[row] = math.NaN()
		}
	}
	near := func(a, b float64) bool { return math.Abs(a-b) < 1e-6 || math.IsNaN(a) && math.IsNaN(b) }
	if !slices.EqualFunc(got, want, near) {
		t.t.Errorf("column %q is %v, want %v", heading, got, want)
	}
}

// HasTexts checks a whole column.
func (t Table) HasTexts(heading string, want ...string) {
	t.t.Helper()
	got := make([]string, t.Rows)
	for row := range got {
		got[row] = t.Cell(heading, row).String()
	}
	if !slices.Equal(got, want) {
		t.t.Errorf("column %q is %q, want %q", heading, got, want)
	}
}

// Contains checks that text has each phrase.
func Contains(t *testing.T, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			t.Errorf("%q is missing from\n%.5000s", phrase, text)
		}
	}
}

// Check ends the test if there is an error.
func Check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
