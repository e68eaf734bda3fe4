package publish

import (
	"bytes"
	"fmt"
	"strings"

	"blockfit/analysis"
	"blockfit/reports/document"
	"blockfit/reports/prose"
	"blockfit/workspace/formats/tables"
)

const latexPreamble = `% This file compiles as it is.
% A table that is copied from it needs the packages array, booktabs and longtable.
\documentclass[a4paper]{article}
\usepackage[margin=2.5cm]{geometry}
\usepackage{array,booktabs,longtable}
\setlength{\emergencystretch}{3em}
\begin{document}
`

const (
	warningsHeading = "Notes for the author"
	captionsHeading = "Figure captions, by the name of the file"
)

// floatLines is the most lines of a table that floats. A longer one runs over the pages.
const floatLines = 50

type latexWriter struct {
	bytes.Buffer
	tables.LaTeXSpeller
}

func (w *latexWriter) printf(format string, args ...any) { fmt.Fprintf(w, format, args...) }

// latex writes a paper as a whole document, and warns of text that pdfLaTeX cannot set.
func latex(paper document.Paper) (content []byte, warnings []string) {
	var w latexWriter
	w.printf("%s\n\\section*{%s}\n", latexPreamble, w.Spell(paper.Title))
	for _, part := range paper.Parts {
		if part.Title != "" {
			w.printf("\n\\subsection*{%s}\n", w.Spell(part.Title))
		}
		for _, warning := range part.Caveats {
			w.printf("\n\\noindent\\textbf{Warning:} %s\n", w.Spell(warning))
		}
		w.printf("\n\\subsubsection*{Methods}\n")
		for _, paragraph := range part.Methods {
			w.printf("\n%s\n", w.pieces(paragraph))
		}
		for _, t := range part.Tables {
			w.table(t)
		}
		if len(part.Warnings) > 0 {
			w.printf("\n\\subsubsection*{%s}\n", warningsHeading)
		}
		for _, warning := range part.Warnings {
			w.printf("\n\\noindent %s\n", w.Spell(prose.Capital(warning)))
		}
		w.printf("\n\\clearpage\n")
	}
	if len(paper.Figures) > 0 {
		w.printf("\n\\section*{%s}\n", captionsHeading)
	}
	for _, f := range paper.Figures {
		w.printf("\n\\noindent\\emph{%s.} %s\\smallskip\n", w.Spell(f.Name), w.Spell(f.Caption))
	}
	if len(paper.References) > 0 {
		w.printf("\n\\section*{References}\n")
	}
	for _, reference := range paper.References {
		w.printf("\n\\noindent\\hangindent=1.5em %s\n", w.pieces(reference))
	}
	w.printf("\n\\end{document}\n")
	return w.Bytes(), w.Warnings().Texts()
}

func (w *latexWriter) pieces(pieces []document.Piece) string {
	var out strings.Builder
	for _, p := range pieces {
		text := w.Spell(p.Text)
		switch {
		case p.Sub:
			text = "$_{" + text + "}$"
		case p.Italic && len(p.Text) == 1:
			text = "$" + text + "$"
		case p.Italic:
			text = `\emph{` + text + "}"
		}
		out.WriteString(text)
	}
	return out.String()
}

func (w *latexWriter) table(t document.PaperTable) {
	caption := fmt.Sprintf(`\caption{%s}\label{tab:blockfit-%d}`, w.Spell(t.Caption), t.Number)
	header := "\\toprule\n" + w.row(t.Rows[0]) + "\\midrule\n"
	var body strings.Builder
	for _, row := range t.Rows[1:] {
		body.WriteString(w.row(row))
	}
	note := ""
	if t.Note != "" {
		note = fmt.Sprintf("\\par\\smallskip\\noindent\\parbox{\\linewidth}{\\footnotesize\\emph{Note.} %s}\n", w.Spell(t.Note))
	}
	fitted := fitToLine(t)
	size := fitted.font + `\setlength{\tabcolsep}{4pt}`
	if len(t.Rows)*(1+analysis.OneIf(fitted.wraps)) <= floatLines {
		w.printf("\n\\begin{table}[!htbp]\n\\centering%s\n%s\n\\smallskip\n", size, caption)
		w.printf("\\begin{tabular}{%s}\n%s%s\\bottomrule\n\\end{tabular}\n%s\\end{table}\n",
			fitted.columns(t, fitted.wraps), header, &body, note)
		return
	}
	// Without fixed widths, the header of a long table fits its body only when the file is compiled again.
	w.printf("\n\\clearpage\n{%s\\setlength{\\LTcapwidth}{\\linewidth}\\setlength{\\LTpost}{0pt}\n", size)
	w.printf("\\begin{longtable}{%s}\n%s \\\\\n%s\\endfirsthead\n%[3]s\\endhead\n", fitted.columns(t, true), caption, header)
	w.printf("%s\\bottomrule\n\\end{longtable}\n%s}\n", &body, note)
}

func (w *latexWriter) row(cells []string) string {
	spelled := make([]string, len(cells))
	for c, cell := range cells {
		spelled[c] = w.Spell(cell)
		if strings.HasPrefix(cell, "(") { // which a rule would take as its argument
			spelled[c] = "{}" + spelled[c]
		}
	}
	return strings.Join(spelled, " & ") + " \\\\\n"
}

// A latexFit is how a table fits a line.
type latexFit struct {
	font   string
	widths []int
	wraps  bool
}

// fitToLine takes 9 points, or 8 if that spares the table from wrapping, or 7 if it would not fit otherwise.
func fitToLine(t document.PaperTable) latexFit {
	if widths, wraps := columnWidths(t, lineWidth); !wraps && sum(widths) <= lineWidth {
		return latexFit{`\small`, widths, false}
	}
	const atEightPoints = lineWidth * 9 / 8
	widths, wraps := columnWidths(t, atEightPoints)
	if sum(widths) <= atEightPoints {
		return latexFit{`\footnotesize`, widths, wraps}
	}
	return latexFit{`\scriptsize`, widths, true}
}

// columns specifies the columns, each with its natural width or with a fixed share of the line.
func (f latexFit) columns(t document.PaperTable, fixed bool) string {
	var out strings.Builder
	for c, numeric := range t.Numeric {
		natural, ragged := "l", "right"
		if numeric {
			natural, ragged = "r", "left"
		}
		if fixed {
			share := float64(f.widths[c]) / float64(sum(f.widths))
			fmt.Fprintf(&out, "\n  >{\\ragged%s\\arraybackslash}p{\\dimexpr %.3f\\linewidth-2\\tabcolsep}", ragged, share-0.0005)
		} else {
			out.WriteString(natural)
		}
	}
	return out.String()
}
