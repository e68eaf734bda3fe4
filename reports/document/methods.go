package document

import (
	"regexp"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"

	"blockfit/reports/bibliography"
	"blockfit/reports/internal/seq"
)

// A Piece is a stretch of typeset text.
type Piece struct {
	Text        string
	Italic, Sub bool
}

// A method is a paragraph on methods, as [Section.Methods] takes it.
type method string

// Methods appends a section of paragraphs for a paper. In them a formula stands between dollar signs and has Unicode's
// subscripts, as in "$log E(Yᵢⱼ)$", and users' text must have passed through [Literal]. They cite works as package bibliography
// describes.
func (s *Section) Methods(paragraphs ...string) {
	section := s.Section("Methods")
	for _, text := range paragraphs {
		if text != "" {
			section.blocks = append(section.blocks, method(text))
		}
	}
}

// Literal protects text from being read as a formula.
func Literal(text string) string { return strings.ReplaceAll(text, "$", "$$") }

// EndMethods adds a sentence of plain text to the last paragraph of the methods, if the section has any.
func (s *Section) EndMethods(sentence string) {
	for _, child := range s.sections {
		if last := len(child.blocks) - 1; last >= 0 {
			if text, ok := child.blocks[last].(method); ok {
				child.blocks[last] = text + method(" "+Literal(sentence))
			}
		}
	}
}

// symbol matches the parts of a formula: a word or a variable, a subscript, and anything else.
var symbol = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`([A-Za-z]+)|([₀-₉ᵢⱼᵣₛ₊]+)|[^A-Za-z₀-₉ᵢⱼᵣₛ₊]+`)
})

// pieces sets the variables of a formula, which are its single letters, in italics, and lowers its subscripts.
func (m method) pieces() (all []Piece) {
	for k, part := range m.parts() {
		if k%2 == 0 {
			all = append(all, Piece{Text: part})
			continue
		}
		for _, match := range symbol().FindAllStringSubmatch(part, -1) {
			if match[2] == "" {
				all = append(all, Piece{Text: match[0], Italic: len(match[1]) == 1})
				continue
			}
			lowered := norm.NFKC.String(match[2])
			all = append(all, Piece{Text: lowered, Sub: true, Italic: strings.ContainsAny(lowered, "ijrs")})
		}
	}
	return all
}

// parts are text and formulas in turn. An empty formula is a dollar sign.
func (m method) parts() []string {
	parts := strings.Split(string(m), "$")
	for k := 1; k < len(parts); k += 2 {
		if parts[k] == "" {
			parts[k] = "$"
		}
	}
	return parts
}

// plain keeps Unicode's subscripts, which GitHub and pandoc both show.
func (m method) plain() paragraph { return paragraph{Plain(strings.Join(m.parts(), ""))} }

func (m method) markdown(w *markdownWriter) { m.plain().markdown(w) }
func (m method) text(r TextRenderer)        { m.plain().text(r) }
func (m method) html(w *htmlWriter)         { w.printf("<p>%s</p>\n", piecesInHTML(m.pieces())) }

func piecesInHTML(pieces []Piece) string {
	return strings.Join(seq.Map(pieces, func(p Piece) string {
		spelled := text(p.Text)
		if p.Italic {
			spelled = "<i>" + spelled + "</i>"
		}
		if p.Sub {
			spelled = "<sub>" + spelled + "</sub>"
		}
		return spelled
	}), "")
}

// cited returns the works that the methods cite, here and in every subsection.
func (s *Section) cited() references {
	var all strings.Builder
	for _, place := range s.outline() {
		for _, b := range place.blocks {
			if text, ok := b.(method); ok {
				all.WriteString(string(text))
			}
		}
	}
	return bibliography.Cited(all.String())
}

// BibTeX returns the entries of the works that the methods cite.
func (s *Section) BibTeX() string { return bibliography.BibTeX(s.cited()) }

// References appends a section with the works that the methods so far cite, unless there are none.
func (s *Section) References() {
	if works := s.cited(); len(works) > 0 {
		s.Section("References").blocks = []block{works}
	}
}

type references []bibliography.Work

func referencePieces(work bibliography.Work) []Piece {
	before, after := work.Reference()
	return []Piece{{Text: before}, {Text: work.Venue, Italic: true}, {Text: after}}
}

func (works references) markdown(w *markdownWriter) {
	w.block("%s", strings.Join(seq.Map(works, func(work bibliography.Work) string {
		before, after := work.Reference()
		return "- " + escape(before) + "*" + escape(work.Venue) + "*" + escape(after)
	}), "\n"))
}

func (works references) text(r TextRenderer) {
	r.List(seq.Map(works, func(work bibliography.Work) string {
		before, after := work.Reference()
		return before + work.Venue + after
	}))
}

// html includes the BibTeX entries, since a page has no file beside it.
func (works references) html(w *htmlWriter) {
	w.printf("<ul>\n")
	for _, work := range works {
		w.printf("<li>%s</li>\n", piecesInHTML(referencePieces(work)))
	}
	w.printf("</ul>\n<details class=\"bibtex\"><summary>BibTeX</summary>\n")
	code(bibliography.BibTeX(works)).html(w)
	w.printf("</details>\n")
}
