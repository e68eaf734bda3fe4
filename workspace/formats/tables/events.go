package tables

import (
	"slices"
	"strings"

	"blockfit/workspace/formats/builder"
	"blockfit/workspace/formats/option"
	"blockfit/workspace/formats/sheet"
	"blockfit/workspace/formats/text"
	"blockfit/workspace/formats/times"
)

// eventChoices returns the columns of times and layers as the user gave them.
func (o Options) eventChoices(header [][]byte) []string {
	choices := append(splitChoices(o.Time, header), o.Layer)
	return slices.DeleteFunc(choices, func(choice string) bool { return choice == builder.None })
}

// startsWithEventHeader accepts a first row that has a word above the times that the user has picked by number. If the user has
// left the ends open, it also accepts headings such as "i,j,time".
func (t *edgeTable) startsWithEventHeader() bool {
	o, first := t.options, t.Sample[0]
	if number, picked := text.ParseCount([]byte(splitChoices(o.Time, nil)[0])); picked && number > 0 {
		cell := first.Cell(number - 1)
		isWord := !builder.IsGap(cell) && !slices.ContainsFunc(cell, text.IsDigit)
		return isWord && !slices.ContainsFunc(first.Cells, text.IsNumber) && !t.firstRowRecurs()
	}
	named := sheet.IndexOfWord(first.Cells, slices.Concat(builder.TimeNames, builder.LayerNames)...) >= 0
	return named && o.Source+o.Target == "" && first.Filled(3) && !slices.ContainsFunc(first.Cells, text.IsNumber) &&
		!t.firstRowRecurs()
}

func (t *edgeTable) firstRowRecurs() bool {
	return slices.ContainsFunc(t.UsedColumns(), func(c int) bool { return t.Recurs(0, c) })
}

// chooseEventColumns takes the columns of times and layers from among the others.
func (t *edgeTable) chooseEventColumns() error {
	o := t.options
	t.times, t.layer = nil, -1
	if o.Time != "" && o.Time != builder.None {
		for _, choice := range splitChoices(o.Time, t.headerCells()) {
			c, err := t.Pick(option.Time, choice)
			if err != nil {
				return err
			}
			t.times = append(t.times, c)
		}
	}
	if o.Layer != "" && o.Layer != builder.None {
		var err error
		t.layer, err = t.Pick(option.Layer, o.Layer)
		if err != nil {
			return err
		}
	}
	isEnd := func(c int) bool { return c >= 0 && (c == t.source || slices.Contains(t.targets, c)) }
	if slices.ContainsFunc(t.times, isEnd) || isEnd(t.layer) {
		return text.ErrorAt(0, "%s and %s must be other columns than the ends of the edges", option.Time, option.Layer)
	}
	t.others = slices.DeleteFunc(t.others, t.isEventColumn)
	t.recogniseEventColumns()
	return nil
}

func (t *edgeTable) isEventColumn(c int) bool { return c == t.layer || slices.Contains(t.times, c) }

// recogniseEventColumns goes by the headings, but leaves the columns that the ends need, as in a table of people and dates.
func (t *edgeTable) recogniseEventColumns() {
	needed := len(slices.DeleteFunc([]int{t.source, t.target}, func(c int) bool { return c >= 0 }))
	take := func(names ...string) int {
		for _, name := range names {
			k := slices.IndexFunc(t.others, func(c int) bool { return text.IsWord(t.ColumnName(c), name) })
			if k >= 0 && len(t.others) > needed {
				c := t.others[k]
				t.others = slices.Delete(t.others, k, k+1)
				return c
			}
		}
		return -1
	}
	if t.options.Layer == "" {
		t.layer = take(builder.LayerNames...)
	}
	if t.options.Time != "" {
		return
	}
	if t.konect != nil && t.Width >= 4 && t.konect.weights != "dynamic" && t.weight != konectTimes {
		t.times = []int{konectTimes}
		t.others = slices.DeleteFunc(t.others, t.isEventColumn)
		return
	}
	date, other := take("date"), take("timestamp", "time")
	switch {
	case date >= 0 && other >= 0 && t.holds(other, times.IsTimeOfDay):
		t.times = []int{date, other}
	case other >= 0 && (date < 0 || t.holds(other, times.IsDate)):
		t.times = []int{other}
	case date >= 0:
		t.times = []int{date}
	default:
		if wave := take("wave"); wave >= 0 { // beside a layer
			t.times = []int{wave}
		}
	}
	if date >= 0 && other >= 0 && len(t.times) == 1 {
		t.Warnings.Addf(TimesGuessed, "of the columns %s and %s, the times were read from %s; %s picks the other",
			text.Quote(t.label(date)), text.Quote(t.label(other)), text.Quote(t.label(t.times[0])), option.Time)
	}
}

// holds reports whether some cell of a column passes a test, among the rows that were read ahead.
func (t *edgeTable) holds(c int, test func(cell []byte) bool) bool {
	return slices.ContainsFunc(t.Sample, func(r sheet.Row) bool { return test(r.Cell(c)) })
}

func (t *edgeTable) nameEventColumns() {
	var labels []string
	for _, c := range t.times {
		labels = append(labels, t.label(c))
	}
	t.builder.TimeName = strings.Join(labels, ",")
	if t.layer >= 0 {
		t.builder.LayerName = t.label(t.layer)
	}
}

// addEvent gives the last edge the row's time and layer.
func (t *edgeTable) addEvent(r *sheet.Row) {
	b := t.builder
	if t.layer >= 0 {
		b.SetLayer(b.LastEdge(), r.Cell(t.layer), r.Line)
	}
	switch {
	case len(t.times) == 1:
		b.AddTime(b.LastEdge(), r.Cell(t.times[0]), r.Kind(t.times[0]) == sheet.Number, r.Line)
	case len(t.times) > 1:
		t.joined = t.joined[:0]
		for _, c := range t.times {
			if builder.IsGap(text.Clean(r.Cell(c))) { // half a time is none
				t.joined = t.joined[:0]
				break
			}
			t.joined = append(append(t.joined, r.Cell(c)...), ' ')
		}
		b.AddTime(b.LastEdge(), t.joined, false, r.Line)
	}
}
