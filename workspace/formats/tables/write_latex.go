package tables

import (
	"strconv"
	"strings"

	"blockfit/analysis/table"
	"blockfit/workspace/formats/output"
)

// WriteLaTeX writes a tabular with the rules of the booktabs package.
func WriteLaTeX(w *output.Writer, t table.Table) error {
	var speller LaTeXSpeller
	kinds, names, alignment := make([]table.Kind, len(t.Columns)), make([]string, len(t.Columns)), ""
	for c, column := range t.Columns {
		kinds[c], names[c] = output.ColumnKind(t, column), speller.Spell(column.Name)
		if kinds[c] == table.KindInteger || kinds[c] == table.KindNumber {
			alignment += "r"
		} else {
			alignment += "l"
		}
	}
	w.Put("% Needs \\usepackage{booktabs}\n\\begin{tabular}{", alignment, "}\n\\toprule\n")
	w.Put(strings.Join(names, " & "), " \\\\\n\\midrule\n")
	cells := make([]string, len(t.Columns))
	for row := range w.Rows(t) {
		for c, column := range t.Columns {
			cells[c] = speller.cell(column.Cell(row), kinds[c])
		}
		w.Put(strings.Join(cells, " & "), " \\\\\n")
	}
	w.Put("\\bottomrule\n\\end{tabular}\n")
	if speller.unknown != "" {
		w.Put("% Needs XeLaTeX or LuaLaTeX, and a font with all the characters above\n")
		w.Notices = append(w.Notices, speller.Warnings()...)
	}
	return nil
}

// cell rounds to three decimals, for print, but shows no number as 0 that is not.
func (speller *LaTeXSpeller) cell(v table.Value, column table.Kind) string {
	size := max(v.Number, -v.Number)
	switch {
	case v.Kind == table.KindMissing:
		return "--"
	case v.Kind == table.KindText || v.Kind == table.KindBoolean:
		return speller.Spell(v.String())
	case column == table.KindInteger || v.Kind == table.KindInteger || size == 0:
		return "$" + v.String() + "$"
	case size < 0.001 || size >= 1e9:
		mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(v.Number, 'e', 2, 64), "e")
		power, _ := strconv.Atoi(exponent)
		return "$" + mantissa + ` \times 10^{` + strconv.Itoa(power) + "}$"
	}
	return "$" + strconv.FormatFloat(v.Number, 'f', 3, 64) + "$"
}
