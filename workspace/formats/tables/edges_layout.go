package tables

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"blockfit/analysis"
	"blockfit/workspace/formats/builder"
	"blockfit/workspace/formats/option"
	"blockfit/workspace/formats/sheet"
	"blockfit/workspace/formats/text"
)

func (o Options) targetChoices(header [][]byte) []string { return splitChoices(o.Target, header) }

// splitChoices returns the columns that the user has listed. A heading that has a comma is one column.
func splitChoices(list string, header [][]byte) []string {
	if list == "" || sheet.IndexOfWord(header, list) >= 0 {
		return []string{list}
	}
	choices := strings.Split(list, ",")
	for k, choice := range choices {
		choices[k] = strings.TrimSpace(choice)
	}
	return choices
}

// namedColumns returns the columns that the user has picked by name.
func (o Options) namedColumns(header [][]byte) []string {
	names := slices.Concat(o.targetChoices(header), []string{o.Source, o.Weight}, o.eventChoices(header))
	return slices.DeleteFunc(names, isColumnNumber)
}

// isColumnNumber accepts a choice of column that is not a name.
func isColumnNumber(choice string) bool {
	_, err := strconv.Atoi(choice)
	return choice == "" || err == nil
}

// isEdgeHeader accepts a row that names both ends, as usual or as the options do.
func (o Options) isEdgeHeader(cells [][]byte) bool {
	if o.Header == "no" {
		return false
	}
	has := func(names ...string) bool { return sheet.IndexOfWord(cells, names...) >= 0 }
	names := o.namedColumns(cells)
	if len(names) > 0 && !slices.ContainsFunc(names, func(name string) bool { return !has(name) }) && len(cells) > 1 {
		return true
	}
	namesWeight := len(cells) > 2 && has("weight") && !slices.ContainsFunc(cells, text.IsNumber)
	return has("source", "from") && has("target", "to") || namesWeight
}

// A firstRow could be a header or an edge. Only the rest of the file can show whether its ids recur, as an edge's may.
type firstRow struct {
	row         *sheet.Row // nil if there is no doubt
	namesValues bool       // it has text above numbers that are not ids
	looksOdd    bool       // one of its ends is spelled unlike those below
	isPlain     bool       // it has text above numbers, or a usual heading
}

// layout finds the header and the columns.
func (t *edgeTable) layout() error {
	o := t.options
	if !t.FindHeader(o.isEdgeHeader, o.isEdgeHeader) {
		if len(o.targetChoices(nil)) > 1 && t.Sample[0].Filled(2) { // rows of nominations may differ in length
			for _, r := range t.Sample {
				t.Width = max(t.Width, len(r.Cells))
			}
		} else {
			t.SkipTitles()
		}
		if o.Header == "yes" ||
			o.Header == "" && (len(o.namedColumns(nil)) > 0 || t.startsWithProgramsHeader() || t.startsWithEventHeader()) {
			t.TakeHeader()
		}
	}
	t.forgetPandasHeadings()
	if err := t.chooseColumns(); err != nil {
		return err
	}
	if t.Header != nil || o.Header == "no" {
		return t.CheckTitles()
	}
	return t.guessHeader()
}

// startsWithProgramsHeader accepts what R and pandas write by default: headings for all but a first column of row names, or
// the numbers of the columns above text.
func (t *edgeTable) startsWithProgramsHeader() bool {
	first, below := t.Sample[0], sheet.Sheet{Sample: t.Sample[1:]}
	isText := func(cell []byte) bool { return !text.IsNumber(cell) }
	if sheet.CountsFromZero(first.Cells) {
		return below.Every(0, isText) && below.Every(1, isText)
	}
	if t.StartsWithShortHeader() {
		return t.Width > 2
	}
	headings := first.Cells[1:]
	unnamed := len(first.Cells[0]) == 0 || string(first.Cells[0]) == "Unnamed: 0"
	if !unnamed || len(headings) < 2 {
		return false
	}
	return sheet.CountsFromZero(headings) ||
		below.Every(0, text.IsWhole) && sheet.AreDistinct(below.Sample, 0) && !slices.ContainsFunc(headings, text.IsNumber)
}

// forgetPandasHeadings drops the headings 0, 1, 2 and so on, so that a number picks the column that it counts to, as in any
// other table. A user who picks the column 0 must mean the headings, which then stay.
func (t *edgeTable) forgetPandasHeadings() {
	o := t.options
	if t.Header == nil || slices.Contains(append(o.targetChoices(nil), o.Source, o.Weight), "0") {
		return
	}
	if cells := t.Header.Cells; sheet.CountsFromZero(cells) || len(cells[0]) == 0 && sheet.CountsFromZero(cells[1:]) {
		t.Header.Cells = make([][]byte, len(cells))
		t.headings = cells
	}
}

// guessHeader judges a first row that has none of the known headings.
func (t *edgeTable) guessHeader() error {
	first := t.Sample[0]
	source, target := first.Cell(t.source), first.Cell(t.target)
	numericEnds := text.IsNumber(source) && (text.IsNumber(target) || len(target) == 0)
	numericWeight := t.weight >= 0 && (text.IsNumber(first.Cell(t.weight)) || text.StandsForMissing(first.Cell(t.weight)))
	named := t.TextAboveNumbers()
	if len(named) == 0 && (numericEnds || numericWeight) {
		if sheet.CountsFromZero(first.Cells) && len(t.Sample) > 2 && !t.Recurs(0, 0) && !t.Recurs(0, 1) {
			t.Warnings.Addf(HeaderGuessed, "read the first row, %s, as an edge; if it is the header that pandas writes, pass %s",
				text.QuoteList(first.Cells), option.Header.Set("yes"))
		}
		return t.CheckTitles()
	}
	t.firstRow.row = &first
	isValue := func(c int) bool { return c != t.source && !slices.Contains(t.targets, c) }
	t.firstRow.namesValues = slices.ContainsFunc(named, isValue)
	oddSource, oddTarget := t.DiffersFromBelow(t.source), t.DiffersFromBelow(t.target)
	t.firstRow.looksOdd = oddSource || oddTarget || sheet.IsEndHeading(source) || sheet.IsEndHeading(target)
	areHeadings := (oddSource || sheet.IsEndHeading(source)) && (oddTarget || sheet.IsEndHeading(target))
	t.firstRow.isPlain = len(named) > 0 || sheet.HasUsualStem(source) || sheet.HasUsualStem(target)
	if len(named) > 0 || areHeadings || t.AreNumberedHeadings(t.source, t.target) {
		t.TakeHeader()
		return cmp.Or(t.chooseColumns(), t.CheckTitles())
	}
	err := t.CheckTitles()
	t.Sample = t.Sample[1:]
	return err
}

// resolveFirstRow makes an edge of a doubtful first row if its ids recur.
func (t *edgeTable) resolveFirstRow() error {
	first := t.firstRow.row
	if first == nil {
		return nil
	}
	t.builder.Flush()
	recurring := 0
	for end, c := range []int{t.source, t.target} {
		ids := t.builder.IDs
		if t.modes != nil {
			ids = t.modes[end].IDTable
		}
		if ids.Has(first.Cell(c)) {
			recurring++
		}
	}
	switch {
	case t.Header != nil && (recurring == 0 && t.firstRow.isPlain || recurring == 1 && t.firstRow.namesValues):
		return nil
	case recurring == 0 && (t.Header != nil || t.firstRow.looksOdd):
		t.Warnings.Addf(HeaderGuessed, "read the first row, %s, as a header; if it is an edge, pass %s",
			text.QuoteList(first.Cells), option.Header.Set("no"))
		return nil
	case recurring == 0:
		return text.ErrorAt(first.Line, "%s could be a header or an edge; pass %s or %s",
			text.QuoteList(first.Cells), option.Header.Set("yes"), option.Header.Set("no"))
	case recurring == 1:
		t.Warnings.Addf(HeaderGuessed,
			"read the first row, %s, as an edge because one of its ids recurs; if it is a header, pass %s",
			text.QuoteList(first.Cells), option.Header.Set("yes"))
	}
	return t.add(first)
}

// column returns the column that the user has picked, or else the one with one of the usual names, or else -1.
func (t *edgeTable) column(by analysis.Option, choice string, usual ...string) (int, error) {
	if choice != "" {
		return t.Pick(by, choice)
	}
	return t.ColumnNamed(usual...)
}

func (t *edgeTable) chooseColumns() error {
	o := t.options
	var sourceErr, weightErr, directionErr error
	t.source, sourceErr = t.column(option.Source, o.Source, "source", "from")
	targetErr := t.chooseTargets()
	t.weight, weightErr = t.column(option.Weight, o.Weight, "weight")
	t.direction, directionErr = t.ColumnNamed("type")
	if err := cmp.Or(sourceErr, targetErr, weightErr, directionErr); err != nil {
		return err
	}
	// In "from,to,source" the third column says where the tie was recorded.
	from, _ := t.ColumnNamed("from")
	if o.Source == "" && from >= 0 && t.target >= 0 && text.IsWord(t.ColumnName(t.target), "to") {
		t.source = from
	}
	if t.direction >= 0 && t.isKindOfTie(t.direction) {
		t.direction = -1
	}
	t.others = slices.DeleteFunc(t.UsedColumns(), func(c int) bool {
		return c == t.source || slices.Contains(t.targets, c) || c == t.weight || c == t.direction || c == 0 && t.hasRowNumbers()
	})
	if err := t.chooseEventColumns(); err != nil {
		return err
	}
	if err := t.fillEnds(); err != nil {
		return err
	}
	t.targets[0] = t.target
	roles := append([]int{t.source, t.weight}, t.targets...)
	slices.Sort(roles)
	if len(slices.Compact(roles)) < len(t.targets)+2 {
		return text.ErrorAt(0, "%s, %s and %s must be different columns", option.Source, option.Target, option.Weight)
	}
	if t.weight >= 0 {
		t.builder.WeightName = t.label(t.weight)
	}
	return nil
}

func (t *edgeTable) headerCells() [][]byte {
	if t.Header == nil {
		return nil
	}
	return t.Header.Cells
}

func (t *edgeTable) chooseTargets() error {
	t.targets = nil
	for _, choice := range t.options.targetChoices(t.headerCells()) {
		if choice == "" && t.options.Target != "" {
			return text.ErrorAt(0, "%s has an empty name between its commas", option.Target.Set(t.options.Target))
		}
		c, err := t.column(option.Target, choice, "target", "to")
		if err != nil {
			return err
		}
		t.targets = append(t.targets, c)
	}
	t.target = t.targets[0]
	return nil
}

// hasRowNumbers accepts a first column of distinct whole numbers with no heading, as R and pandas write. The labels of a
// matrix may look the same, but stand beside zeros and ones.
func (t *edgeTable) hasRowNumbers() bool {
	isBinary := func(cell []byte) bool { return text.IsWord(cell, "0", "1") }
	unnamed := t.Header != nil && len(t.ColumnName(0)) == 0 && (t.headings == nil || len(t.headings[0]) == 0)
	return unnamed && t.Width > 2 && t.Every(0, text.IsWhole) && sheet.AreDistinct(t.Sample, 0) &&
		(len(t.Sample) == 1 || !t.Every(1, isBinary) || !t.Every(2, isBinary))
}

// isKindOfTie accepts a column of words such as "friend", with no Directed or Undirected among them.
func (t *edgeTable) isKindOfTie(c int) bool {
	words := false
	for _, r := range t.Sample {
		d, ok := builder.ParseDirection(r.Cell(c))
		if d != builder.Unstated {
			return false
		}
		words = words || !ok
	}
	return words
}

// fillEnds assigns the remaining columns to the ends that have none, if exactly as many remain as are needed.
func (t *edgeTable) fillEnds() error {
	ends := slices.DeleteFunc([]*int{&t.source, &t.target}, func(c *int) bool { return *c >= 0 })
	first := t.Header
	if first == nil {
		first = &t.Sample[0]
	} else if t.headings != nil {
		first = &sheet.Row{Line: first.Line, Cells: t.headings}
	}
	switch {
	case len(ends) == 0:
		return nil
	case len(t.others) < len(ends):
		return text.ErrorAt(first.Line,
			"an edge needs two ends, but the row is %s; separate the columns with commas, semicolons, tabs or spaces, or pass %s",
			text.QuoteList(first.Cells), option.Separator)
	case len(t.others) > len(ends), len(ends) == 1 && t.weight >= 0 && t.options.Source+t.options.Target == "":
		return text.ErrorAt(first.Line,
			"which of the columns %s are the ends? Pass %s and %s (and %s) by name or number, or %s for a matrix",
			text.QuoteList(first.Cells), option.Source, option.Target, option.Weight, option.Format.Set("matrix"))
	}
	for k, end := range ends {
		*end = t.others[k]
	}
	t.others = nil
	return nil
}
