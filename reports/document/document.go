// Package document is a report as a tree of sections, which renders as Markdown with figure files
// beside it, as one HTML page, or as plain text.
//
// Every string is plain text. The renderers escape it, so a label such as a|b or <b> appears as typed.
package document

import (
	"fmt"

	"blockfit/analysis/table"
	"blockfit/reports/figures/canvas"
)

// A Section is a heading, its own content and then its subsections. A document is its outermost section.
type Section struct {
	title    string
	key      string // names the section's anchor and starts the names of its figures; may be empty
	blocks   []block
	sections []*Section
}

// A block is a piece of content, which knows its form in each output.
type block interface {
	markdown(*markdownWriter)
	html(*htmlWriter)
	text(TextRenderer)
}

type (
	paragraph []Span
	list      []paragraph
	contents  struct{ list }
	warning   string
	code      string
	figure    struct {
		name, caption string
		drawing       *canvas.Canvas
	}
)

// New returns an empty document.
func New(title string) *Section { return &Section{title: title} }

// Section appends a subsection and returns it.
func (s *Section) Section(title string) *Section { return s.KeyedSection("", title) }

// KeyedSection appends a subsection that a [Link] can point to. The key, such as a run's id, also
// starts the file names of the figures inside, so these keep their names as the document grows.
func (s *Section) KeyedSection(key, title string) *Section {
	child := &Section{title: title, key: Slug(key)}
	s.sections = append(s.sections, child)
	return child
}

// Textf appends a paragraph of plain text, formatted as by [fmt.Sprintf].
func (s *Section) Textf(format string, args ...any) { s.Paragraph(Plain(fmt.Sprintf(format, args...))) }

// Paragraph appends a paragraph.
func (s *Section) Paragraph(spans ...Span) { s.blocks = append(s.blocks, paragraph(spans)) }

// List appends a bulleted list of plain items, unless there are none.
func (s *Section) List(items ...string) {
	spans := make([][]Span, len(items))
	for k, item := range items {
		spans[k] = []Span{Plain(item)}
	}
	s.Items(spans...)
}

// Items appends a bulleted list, unless there are no items.
func (s *Section) Items(items ...[]Span) {
	var l list
	for _, item := range items {
		l = append(l, item)
	}
	if len(l) > 0 {
		s.blocks = append(s.blocks, l)
	}
}

// Contents appends a list of links for Markdown. HTML ignores it, and lists the headings itself.
func (s *Section) Contents(links ...Span) {
	var c contents
	for _, link := range links {
		c.list = append(c.list, paragraph{link})
	}
	s.blocks = append(s.blocks, c)
}

// Warning appends a paragraph that stands out.
func (s *Section) Warning(text string) { s.blocks = append(s.blocks, warning(text)) }

// Code appends lines in a fixed-width font, such as a command.
func (s *Section) Code(text string) { s.blocks = append(s.blocks, code(text)) }

// Table appends a numbered table, unless it has no rows. Markdown shows only the first [MaxRows].
func (s *Section) Table(caption string, t table.Table) {
	if t.Rows > 0 {
		s.blocks = append(s.blocks, newGrid(caption, t))
	}
}

// Lookup appends a table that is there to be searched, and so only a page has. It has no number, so that the other tables
// have the same numbers in every output.
func (s *Section) Lookup(caption string, t table.Table, blocks RowBlocks) {
	if t.Rows > 0 {
		if held := pageRows(len(t.Columns)); t.Rows > held {
			caption, t.Rows = caption+firstOf(held, t.Rows), held
		}
		g := newGrid(caption, t)
		g.pageOnly, g.blocks = true, blocks
		s.blocks = append(s.blocks, g)
	}
}

// Index appends a whole table. The first cell of a row leads to the section with that row's key, if
// the key is not empty.
func (s *Section) Index(t table.Table, keys []string) {
	g := newGrid("", t)
	g.links = append([]string{}, keys...)
	s.blocks = append(s.blocks, g)
}

// Figure appends a numbered figure. The name goes into the name of its file.
func (s *Section) Figure(name, caption string, drawing *canvas.Canvas) {
	s.blocks = append(s.blocks, figure{name, caption, drawing})
}

// A Span is a stretch of text in one style.
type Span struct {
	text   string
	style  spanStyle
	target string
}

type spanStyle uint8

const (
	plain spanStyle = iota
	strong
	fixedWidth
	link
)

// Plain returns ordinary text.
func Plain(text string) Span { return Span{text: text} }

// Strong returns bold text.
func Strong(text string) Span { return Span{text: text, style: strong} }

// Code returns text in a fixed-width font.
func Code(text string) Span { return Span{text: text, style: fixedWidth} }

// Link returns text that leads to the section with the key.
func Link(text, key string) Span { return Span{text: text, style: link, target: Slug(key)} }
