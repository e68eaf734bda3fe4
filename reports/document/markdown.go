package document

import (
	"bytes"
	"fmt"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"blockfit/reports/figures/canvas"
)

// Markdown renders the document in the Markdown that GitHub and pandoc share. It links to the SVG
// files of [Section.Figures], in a folder beside it.
func (s *Section) Markdown(folder string) []byte {
	w := markdownWriter{folder: folder, figures: s.namedFigures()}
	for _, place := range s.outline() {
		if place.key != "" {
			w.block(`<a id="%s"></a>`, place.anchor)
		}
		w.block("%s %s", strings.Repeat("#", place.level), escape(place.title))
		for _, b := range place.blocks {
			b.markdown(&w)
		}
	}
	return w.Bytes()
}

type markdownWriter struct {
	bytes.Buffer
	folder       string
	figures      []figure
	figureNumber int
	tableNumber  int
}

// block writes one block, a blank line after the last.
func (w *markdownWriter) block(format string, args ...any) {
	if w.Len() > 0 {
		w.WriteByte('\n')
	}
	fmt.Fprintf(w, format+"\n", args...)
}

func (p paragraph) markdown(w *markdownWriter) { w.block("%s", p.inlineMarkdown()) }

func (l list) markdown(w *markdownWriter) {
	lines := make([]string, len(l))
	for k, item := range l {
		lines[k] = "- " + item.inlineMarkdown()
	}
	w.block("%s", strings.Join(lines, "\n"))
}

func (text warning) markdown(w *markdownWriter) { w.block("> **Warning:** %s", escape(string(text))) }

func (text code) markdown(w *markdownWriter) {
	w.block("%s\n%s\n%[1]s", fence(string(text), 3), printableLines(string(text)))
}

func (f figure) markdown(w *markdownWriter) {
	file := strings.ReplaceAll(url.QueryEscape(w.folder), "+", "%20") + "/" + w.figures[w.figureNumber].fileName(canvas.SVG)
	w.figureNumber++
	// Image and caption share a paragraph, since pandoc would give a lone image a second caption.
	w.block("![Figure %d](%s)\\\n**Figure %[1]d.** %[3]s", w.figureNumber, file, escape(f.caption))
}

func (g grid) markdown(w *markdownWriter) {
	if g.pageOnly {
		return
	}
	shown := g.upTo(MaxRows)
	if g.numbered() {
		w.tableNumber++
		w.block("**Table %d.** %s", w.tableNumber, escape(shown.caption))
	}
	shown.markdown(w)
}

func (g spelledGrid) markdown(w *markdownWriter) {
	cells, widths := make([][]string, len(g.rows)), make([]int, len(g.numeric))
	for r, row := range g.rows {
		for c := range row {
			cells[r] = append(cells[r], g.cell(r, c).markdown())
			widths[c] = max(widths[c], 3, min(utf8.RuneCountInString(cells[r][c]), 60))
		}
	}
	var lines []string
	rule := "|"
	for c, width := range widths {
		if g.numeric[c] {
			rule += strings.Repeat("-", width+1) + ":|"
		} else {
			rule += ":" + strings.Repeat("-", width+1) + "|"
			widths[c] = -width // fmt pads a negative width on the right
		}
	}
	for r, row := range cells {
		line := "|"
		for c, text := range row {
			line += fmt.Sprintf(" %*s |", widths[c], text)
		}
		lines = append(lines, line)
		if r == 0 {
			lines = append(lines, rule)
		}
	}
	w.block("%s", strings.Join(lines, "\n"))
}

// blockMarker matches the start of a line that would be read as a list, a rule or a definition.
var blockMarker = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^([-+=:%(>]|(\d+|[a-zA-Z]|[ivxlcdmIVXLCDM]+)[.)](\s|$)|[Tt]able:)`)
})

func (span Span) markdown() string {
	text := escape(span.text)
	switch core := strings.TrimSpace(text); {
	case core == "" || span.style == plain:
		return text
	case span.style == strong: // the stars must touch the words
		return strings.Replace(text, core, "**"+core+"**", 1)
	case span.style == link:
		return "[" + text + "](#" + span.target + ")"
	case strings.Contains(span.text, "`"):
		return fence(span.text, 1) + " " + canvas.Printable(span.text) + " " + fence(span.text, 1)
	}
	return "`" + canvas.Printable(span.text) + "`"
}

func (p paragraph) inlineMarkdown() string {
	var out strings.Builder
	for _, span := range p {
		out.WriteString(span.markdown())
	}
	line := strings.TrimSpace(out.String())
	if marker := blockMarker().FindString(line); marker != "" {
		at := strings.IndexAny(marker, "-+=:%(>.)")
		return line[:at] + `\` + line[at:]
	}
	return line
}

// fence returns at least n backticks, and more than any run of them in text.
func fence(text string, n int) string {
	ticks := strings.Repeat("`", n)
	for strings.Contains(text, ticks) {
		ticks += "`"
	}
	return ticks
}

func printableLines(text string) string {
	lines := strings.Split(strings.TrimRight(text, "\n"), "\n")
	for k, line := range lines {
		lines[k] = canvas.Printable(line)
	}
	return strings.Join(lines, "\n")
}

var emojiName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^:[\w+-]+:`) })

// escape protects text from CommonMark, from GitHub's additions (tables, maths, emoji) and from
// pandoc's (citations, superscripts, attributes, curled quotes and dashes), and no further, so that
// the source stays readable.
func escape(text string) string {
	runes := []rune(" " + canvas.Printable(text) + " ")
	word := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	var out strings.Builder
	for k := 1; k < len(runes)-1; k++ {
		before, r, after := runes[k-1], runes[k], runes[k+1]
		switch {
		case r == '$', r == ':' && emojiName().MatchString(string(runes[k:])):
			// GitHub looks for maths and emoji after it has removed backslashes.
			out.WriteString(`<span>\` + string(r) + `</span>`)
			continue
		case strings.ContainsRune("\\`*[]|&~^@\"'#{", r),
			r == '_' && (!word(before) || !word(after)),
			r == '<' && (after != ' ' || k == len(runes)-2),
			r == '>' && (before != ' ' || k == 1),
			r == '!' && k == len(runes)-2, // a link may follow
			(r == '-' || r == '.') && before == r:
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}
