package document

import (
	"strings"

	"blockfit/analysis/table"
)

// A TextRenderer shows a document as plain text. It is given each piece in reading order, unescaped and without styles.
type TextRenderer interface {
	// Heading starts a section. The document itself has level 1.
	Heading(level int, title string)
	Paragraph(text string)
	List(items []string)
	Warning(text string)
	Code(lines string)
	// Table is given every row, and the values as they are. The caption may be empty.
	Table(caption string, t table.Table)
	// Figure is given only the caption.
	Figure(caption string)
}

// Text hands the document to a renderer. A section without a title, such as a summary, has no heading.
func (s *Section) Text(r TextRenderer) {
	for _, place := range s.outline() {
		if place.title != "" {
			r.Heading(place.level, place.title)
		}
		for _, b := range place.blocks {
			b.text(r)
		}
	}
}

func (p paragraph) plain() string {
	var out strings.Builder
	for _, span := range p {
		out.WriteString(span.text)
	}
	return out.String()
}

func (l list) text(r TextRenderer) {
	items := make([]string, len(l))
	for k, item := range l {
		items[k] = item.plain()
	}
	r.List(items)
}

func (p paragraph) text(r TextRenderer)     { r.Paragraph(p.plain()) }
func (contents) text(TextRenderer)          {}
func (message warning) text(r TextRenderer) { r.Warning(string(message)) }
func (lines code) text(r TextRenderer)      { r.Code(string(lines)) }
func (f figure) text(r TextRenderer)        { r.Figure(f.caption) }

func (g grid) text(r TextRenderer) {
	if !g.pageOnly {
		r.Table(g.caption, g.whole)
	}
}
