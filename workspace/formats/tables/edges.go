package tables

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"blockfit/workspace/formats/builder"
	"blockfit/workspace/formats/sheet"
	"blockfit/workspace/formats/text"
)

// An edgeTable knows the role of each column of a table of edges. A role without a column is -1.
type edgeTable struct {
	*sheet.Sheet
	options Options
	builder *builder.Builder

	source, target, weight, direction int
	targets                           []int // target, and any further columns of nominations
	times                             []int // a column of times, or one of dates and one of times of day
	layer                             int
	joined                            []byte // the date and the time of day of the current row
	others                            []int  // columns without a role that have held only numbers so far

	headings [][]byte // those that pandas wrote, if they were dropped
	firstRow firstRow
	survey   survey
	konect   *konectHeader       // nil unless the file has one
	modes    []*builder.LabelSet // the ids of the sources and of the targets, if they are two modes
	dates    map[int]*dateCount  // in each column of ends of a workbook
}

// ReadEdges reads a table with a row for each edge, or for each node and the others that it names.
func ReadEdges(source *Source, b *builder.Builder) error {
	t := &edgeTable{options: source.options, builder: b, dates: map[int]*dateCount{}}
	if source.Text != nil {
		t.konect = parseKonectHeader(source.Text.Head())
	}
	err := source.read("edges", source.options.isEdgeHeader, &b.Warnings, func(s *sheet.Sheet) error {
		t.Sheet = s
		return t.read()
	})
	source.Nobody = slices.Sorted(maps.Keys(t.survey.nobody))
	if err == nil && t.options.TargetSeparator == "" && t.konect == nil {
		source.Lists = findLists(b)
	}
	return err
}

func (t *edgeTable) read() error {
	t.builder.Notation.Usual = t.UsualDecimalMark()
	if t.konect != nil {
		t.applyKonectHeader()
	}
	if t.builder.Options.TwoMode {
		t.modes = []*builder.LabelSet{builder.NewLabelSet(), builder.NewLabelSet()}
	}
	if err := t.layout(); err != nil {
		return err
	}
	t.nameEventColumns()
	t.startSurvey()
	if err := t.EachRow(t.add); err != nil {
		return err
	}
	if err := t.resolveFirstRow(); err != nil {
		return err
	}
	if err := t.finishSurvey(); err != nil {
		return err
	}
	for _, c := range slices.Sorted(maps.Keys(t.dates)) {
		t.dates[c].warn(t.label(c), t.Warnings)
	}
	if t.konect != nil {
		return t.finishKonect()
	}
	if t.modes != nil {
		return t.builder.TwoModeMatrix(t.modes[0].Mode(), t.modes[1].Mode())
	}
	return nil
}

// label is how the user would pick a column.
func (t *edgeTable) label(c int) string {
	if name := t.ColumnName(c); len(name) > 0 {
		return string(name)
	}
	return strconv.Itoa(c + 1)
}

func (t *edgeTable) add(r *sheet.Row) error {
	if t.Separator == 0 {
		if err := t.checkWorkbookCells(r); err != nil {
			return err
		}
	}
	if t.survey.mayNameNobody(r.Cell(t.target)) {
		return t.addNominations(r)
	}
	return t.addEdge(r, r.Cell(t.target))
}

func (t *edgeTable) checkWorkbookCells(r *sheet.Row) error {
	for _, c := range append([]int{t.source}, t.targets...) {
		if err := r.RequireValue(c); err != nil {
			return err
		}
		if t.dates[c] == nil {
			t.dates[c] = new(dateCount)
		}
		t.dates[c].add(r, c)
	}
	return cmp.Or(r.RequireNumber(t.weight), r.RequireValue(t.direction))
}

// addEdge lists an edge from the row's source to the target, with the row's direction and weight.
func (t *edgeTable) addEdge(r *sheet.Row, target []byte) error {
	d := builder.Unstated
	if t.direction >= 0 {
		var ok bool
		d, ok = builder.ParseDirection(text.Clean(r.Cell(t.direction)))
		if !ok {
			return text.ErrorAt(r.Line, "the type %s is neither Directed nor Undirected", text.Quote(r.Cell(t.direction)))
		}
	}
	if err := t.addEnds(r.Cell(t.source), target, d, r.Line); err != nil {
		return err
	}
	t.noteOtherWeights(r)
	t.addEvent(r)
	if t.weight < 0 {
		return nil
	}
	return t.builder.SetWeight(r.Cell(t.weight), r.Kind(t.weight) == sheet.Number, r.Line)
}

func (t *edgeTable) addEnds(source, target []byte, d builder.Direction, line int) error {
	if t.modes == nil {
		return t.builder.AddEdge(source, target, d, line)
	}
	row, rowErr := t.modes[0].Position(source, builder.MaxNodes, line)
	column, columnErr := t.modes[1].Position(target, builder.MaxNodes, line)
	if rowErr != nil || columnErr != nil {
		return text.ErrorAt(line, "an edge between two modes needs both its ends; fill them in or delete the edge")
	}
	return t.builder.NumberedEdge(row, column, d, line)
}

// noteOtherWeights keeps track of the columns that the user could pick as weights.
func (t *edgeTable) noteOtherWeights(r *sheet.Row) {
	for k := len(t.others) - 1; k >= 0; k-- {
		c := t.others[k]
		if numeric := text.IsNumber(text.Clean(r.Cell(c))); !numeric || len(t.builder.Lines) == 1 {
			t.builder.NumericEdgeValues[t.label(c)] = numeric
			if !numeric {
				t.others = slices.Delete(t.others, k, k+1)
			}
		}
	}
}
