package document

import (
	"bytes"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html"

	"blockfit/reports/figures/canvas"
)

var (
	//go:embed page.css
	styleSheet string
	//go:embed page.js
	script string
)

// pageStart opens the page. Its policy lets the page run the one script with that hash, and load nothing. The script turns a
// figure into a PNG by way of an image in memory, which is a blob.
const pageStart = `<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
 content="default-src 'none'; style-src 'unsafe-inline'; img-src blob:; script-src 'sha256-%s'">
<title>%s</title>
<style>
%s</style>
</head>
<body>
`

// HTML renders the document as one page that needs no other file and no network, and reads the same without its script.
func (s *Section) HTML() []byte {
	w := htmlWriter{figures: s.namedFigures()}
	places, hash := s.outline(), sha256.Sum256([]byte(script))
	w.printf(pageStart, base64.StdEncoding.EncodeToString(hash[:]), text(s.title), styleSheet)
	for _, place := range places {
		w.anchor = place.anchor
		w.printf("<h%d id=\"%s\">%s</h%[1]d>\n", place.level, place.anchor, text(place.title))
		if place.level == 1 {
			w.contents(places)
			w.printf("<main>\n")
		}
		for _, b := range place.blocks {
			b.html(&w)
		}
	}
	w.printf("</main>\n<a class=\"to-contents\" href=\"#%s\">Contents</a>\n", places[0].anchor)
	w.printf("<script>%s</script>\n</body>\n</html>\n", script)
	return w.Bytes()
}

type htmlWriter struct {
	bytes.Buffer
	figures                   []figure
	anchor                    string // of the current section
	figureNumber, tableNumber int
}

func (w *htmlWriter) printf(format string, args ...any) { fmt.Fprintf(w, format, args...) }

func text(s string) string { return html.EscapeString(canvas.Printable(s)) }

// contents lists the two levels of headings below the title.
func (w *htmlWriter) contents(places []place) {
	w.printf("<nav aria-label=\"Contents\">\n<strong>Contents</strong>\n")
	for _, place := range places {
		if place.level == 2 || place.level == 3 {
			w.printf("<a class=\"level%d\" href=\"#%s\">%s</a>\n", place.level, place.anchor, text(place.title))
		}
	}
	w.printf("</nav>\n")
}

func (w *htmlWriter) spans(element string, spans []Span) {
	w.printf("<%s>", element)
	for _, span := range spans {
		w.WriteString(span.html())
	}
	w.printf("</%s>\n", element)
}

func (span Span) html() string {
	switch span.style {
	case strong:
		return "<strong>" + text(span.text) + "</strong>"
	case fixedWidth:
		return "<code>" + text(span.text) + "</code>"
	case link:
		return `<a href="#` + span.target + `">` + text(span.text) + "</a>"
	default:
		return text(span.text)
	}
}

func (p paragraph) html(w *htmlWriter) { w.spans("p", p) }

func (l list) html(w *htmlWriter) {
	w.printf("<ul>\n")
	for _, item := range l {
		w.spans("li", item)
	}
	w.printf("</ul>\n")
}

func (contents) html(*htmlWriter) {}

func (message warning) html(w *htmlWriter) {
	w.spans("aside", []Span{Strong("Warning: "), Plain(string(message))})
}

func (lines code) html(w *htmlWriter) {
	w.printf("<pre><code>%s</code></pre>\n", html.EscapeString(printableLines(string(lines))))
}
