package publish

import (
	"archive/zip"
	"bytes"
	"embed"
	"encoding/xml"
	"fmt"
	"strings"

	"blockfit/reports/document"
	"blockfit/reports/prose"
)

// wordParts are the parts of a .docx file (ECMA-376) that are the same for every paper.
//
//go:embed word
var wordParts embed.FS

// textWidth is that of an A4 page with margins of 2.5 cm, in twentieths of a point.
const textWidth = 9070

const (
	wordStart = xml.Header + `<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><w:body>`
	wordEnd   = `<w:sectPr><w:pgSz w:w="11906" w:h="16838"/><w:pgMar w:top="1418" w:right="1418" w:bottom="1418" ` +
		`w:left="1418" w:header="709" w:footer="709" w:gutter="0"/></w:sectPr></w:body></w:document>`
)

// word writes a paper as a zip archive that ends where its comment, of that many bytes, is to follow.
func word(paper document.Paper, commentLength int) ([]byte, error) {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for _, part := range [][2]string{
		{"[Content_Types].xml", "types.xml"}, {"_rels/.rels", "package_relations.xml"},
		{"word/_rels/document.xml.rels", "document_relations.xml"}, {"word/styles.xml", "styles.xml"},
		{"word/settings.xml", "settings.xml"},
	} {
		content, err := wordParts.ReadFile("word/" + part[1])
		if err == nil {
			err = addPart(archive, part[0], withUnixLines(content))
		}
		if err != nil {
			return nil, err
		}
	}
	if err := addPart(archive, "word/document.xml", wordBody(paper)); err != nil {
		return nil, err
	}
	if err := archive.SetComment(strings.Repeat(" ", commentLength)); err != nil {
		return nil, err
	}
	err := archive.Close()
	return file.Bytes()[:file.Len()-commentLength], err
}

func addPart(archive *zip.Writer, name string, content []byte) error {
	const firstOfJanuary1980 = 1<<5 | 1 // the earliest date of a zip archive, so that the bytes never vary
	//nolint:staticcheck // the field that replaces ModifiedDate adds an extension, which Word's packages do not have
	part, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, ModifiedDate: firstOfJanuary1980})
	if err == nil {
		_, err = part.Write(content)
	}
	return err
}

type wordWriter struct{ bytes.Buffer }

func (w *wordWriter) printf(format string, args ...any) { fmt.Fprintf(w, format, args...) }

func wordBody(paper document.Paper) []byte {
	var w wordWriter
	w.WriteString(wordStart)
	w.paragraph("Title", wordRuns(document.Piece{Text: paper.Title}))
	for _, part := range paper.Parts {
		methods := "Heading1"
		if part.Title != "" {
			w.paragraph("Heading1", wordRuns(document.Piece{Text: part.Title}))
			methods = "Heading2"
		}
		for _, warning := range part.Caveats {
			w.paragraph("BodyText", wordRuns(document.Piece{Text: "Warning: ", Italic: true}, document.Piece{Text: warning}))
		}
		w.paragraph(methods, wordRuns(document.Piece{Text: "Methods"}))
		for _, pieces := range part.Methods {
			w.paragraph("BodyText", wordRuns(pieces...))
		}
		for _, t := range part.Tables {
			w.table(t)
		}
		if len(part.Warnings) > 0 {
			w.paragraph(methods, wordRuns(document.Piece{Text: warningsHeading}))
		}
		for _, warning := range part.Warnings {
			w.paragraph("BodyText", wordRuns(document.Piece{Text: prose.Capital(warning)}))
		}
	}
	if len(paper.Figures) > 0 {
		w.paragraph("Heading1", wordRuns(document.Piece{Text: captionsHeading}))
	}
	for _, f := range paper.Figures {
		w.paragraph("BodyText", wordRuns(document.Piece{Text: f.Name + ". ", Italic: true}, document.Piece{Text: f.Caption}))
	}
	if len(paper.References) > 0 {
		w.paragraph("Heading1", wordRuns(document.Piece{Text: "References"}))
	}
	for _, reference := range paper.References {
		w.paragraph("Bibliography", wordRuns(reference...))
	}
	w.WriteString(wordEnd)
	return w.Bytes()
}

func (w *wordWriter) paragraph(style, runs string) {
	w.printf(`<w:p><w:pPr><w:pStyle w:val="%s"/></w:pPr>%s</w:p>`+"\n", style, runs)
}

func wordRuns(pieces ...document.Piece) string {
	var out strings.Builder
	for _, p := range pieces {
		out.WriteString("<w:r><w:rPr>")
		if p.Italic {
			out.WriteString("<w:i/>")
		}
		if p.Sub {
			out.WriteString(`<w:vertAlign w:val="subscript"/>`)
		}
		out.WriteString(`</w:rPr><w:t xml:space="preserve">`)
		_ = xml.EscapeText(&out, []byte(p.Text)) // a builder takes anything
		out.WriteString("</w:t></w:r>")
	}
	return out.String()
}

// table has a rule above and below the header and one at the foot. Its number is a field, so Word renumbers it in a manuscript.
func (w *wordWriter) table(t document.PaperTable) {
	const rule = `<w:%s w:val="single" w:sz="%d" w:space="0" w:color="000000"/>`
	mark := func(kind string) string { return `<w:r><w:fldChar w:fldCharType="` + kind + `"/></w:r>` }
	number := mark("begin") + `<w:r><w:instrText xml:space="preserve"> SEQ Table \* ARABIC </w:instrText></w:r>` +
		mark("separate") + wordRuns(document.Piece{Text: fmt.Sprint(t.Number)}) + mark("end")
	w.paragraph("Caption", wordRuns(document.Piece{Text: "Table "})+number+wordRuns(document.Piece{Text: ". " + t.Caption}))
	widths, _ := columnWidths(t, lineWidth)
	total := sum(widths)
	w.printf(`<w:tbl><w:tblPr><w:tblW w:w="5000" w:type="pct"/><w:tblBorders>`+rule+rule+`</w:tblBorders>`, "top", 8, "bottom", 8)
	w.printf(`<w:tblCellMar><w:left w:w="60" w:type="dxa"/><w:right w:w="60" w:type="dxa"/></w:tblCellMar>`)
	w.printf(`<w:tblLook w:val="0020"/></w:tblPr><w:tblGrid>`)
	for _, width := range widths {
		w.printf(`<w:gridCol w:w="%d"/>`, textWidth*width/total)
	}
	w.printf("</w:tblGrid>\n")
	for r, row := range t.Rows {
		header, borders := "", ""
		if r == 0 {
			header = "<w:tblHeader/>"
			borders = fmt.Sprintf(`<w:tcBorders>`+rule+`</w:tcBorders><w:vAlign w:val="bottom"/>`, "bottom", 4)
		}
		w.printf("<w:tr><w:trPr><w:cantSplit/>%s</w:trPr>", header)
		for c, cell := range row {
			style := "TableText"
			if t.Numeric[c] {
				style = "TableNumber"
			}
			w.printf(`<w:tc><w:tcPr><w:tcW w:w="%d" w:type="dxa"/>%s</w:tcPr>`, textWidth*widths[c]/total, borders)
			w.paragraph(style, wordRuns(document.Piece{Text: cell}))
			w.printf("</w:tc>")
		}
		w.printf("</w:tr>\n")
	}
	w.printf("</w:tbl>\n")
	note := "" // a paragraph must follow a table in any case
	if t.Note != "" {
		note = wordRuns(document.Piece{Text: "Note. ", Italic: true}, document.Piece{Text: t.Note})
	}
	w.paragraph("TableNote", note)
}
