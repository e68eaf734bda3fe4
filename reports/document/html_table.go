package document

import (
	"encoding/json"
	"html"
	"strconv"
	"strings"

	"blockfit/reports/figures/canvas"
	"blockfit/reports/internal/seq"
)

const (
	// foldedRows is how many rows a screen shows until the reader asks for all. page.css has the same number.
	foldedRows = 25
	// pageCells is the most cells of a table that a page holds, which is about a megabyte.
	pageCells = 60_000
)

// pageRows is the most rows that a page holds of a table with that many columns.
func pageRows(columns int) int { return max(MaxRows, pageCells/columns) }

func (g grid) html(w *htmlWriter) {
	held := g.upTo(pageRows(len(g.whole.Columns)))
	name, title := w.anchor, ""
	if g.numbered() {
		w.tableNumber++
		name, title = "table-"+strconv.Itoa(w.tableNumber), tableTitle(w.tableNumber).html()
	}
	w.printf(`<div class="table" data-name="%s"`, name)
	if g.blocks.Names != nil {
		names, _ := json.Marshal(seq.Map(g.blocks.Names, canvas.Printable)) //nolint:errchkjson // strings always encode
		w.printf(` data-blocks="%s"`, html.EscapeString(string(names)))
	}
	w.printf(">\n")
	if title+held.caption != "" {
		w.printf("<p class=\"caption\">%s%s</p>\n", title, text(held.caption))
	}
	w.printf("<div class=\"scroll\"><table>\n<thead><tr>")
	w.cells("th", held, 0)
	w.printf("</thead>\n<tbody>\n")
	for r := 1; r < len(held.rows); r++ {
		if g.blocks.OfRows == nil {
			w.printf("<tr>")
		} else {
			w.printf(`<tr data-of="%s">`, strings.Join(seq.Map(g.blocks.OfRows[r-1], strconv.Itoa), " "))
		}
		w.cells("td", held, r)
	}
	w.printf("</tbody>\n</table></div>\n")
	if rows := len(held.rows) - 1; rows > foldedRows {
		// Paper has no control to unfold, so it takes a table whole if Markdown would, and otherwise says that there is more.
		class := "unfold"
		if rows > MaxRows || g.pageOnly {
			class += " long"
		}
		w.printf("<label class=\"%s\"><input type=\"checkbox\"> <span>Show all %s rows</span></label>\n", class, Integer(rows))
	}
	w.printf("</div>\n")
}

// cells writes a row's cells. It leaves out the end tags, which HTML allows and which are most of a long table's bytes.
func (w *htmlWriter) cells(element string, g spelledGrid, row int) {
	for c, cell := range g.rows[row] {
		class := ""
		if g.numeric[c] {
			class = " class=n"
		} else if len(cell) <= 20 && strings.ContainsAny(cell, " -") {
			class = " class=w" // short texts, such as dates, are not wrapped
		}
		w.printf("<%s%s>%s", element, class, g.cell(row, c).html())
	}
	w.printf("</tr>\n")
}
