package builder

import (
	"cmp"
	"slices"

	"blockfit/analysis"
	"blockfit/analysis/network"
	"blockfit/analysis/table"
	"blockfit/workspace/formats/option"
	"blockfit/workspace/formats/text"
	"blockfit/workspace/formats/times"
)

// The names under which a column or an edge attribute is recognised, the likeliest first.
var (
	TimeNames  = []string{"timestamp", "time", "date"}
	LayerNames = []string{"layer", "wave"}
)

// None, as the column of times or of layers, keeps any from being recognised.
const None = "none"

// listedEvents are the times and layers of the listed edges.
type listedEvents struct {
	TimeName, LayerName string // as the file spells them
	FileZone            string // the time zone that the file names, if any

	times      times.Feed
	timeEdges  []int32 // the edge of each time, since an edge may have several or none; nil while each has one, on its own line
	timeLines  []int32
	layerCells *Column // by edge, as if edges were nodes
	hasSpells  bool    // some edge has several times
}

// AddTime gives an edge a time, or one more. A typed cell is as in [Builder.SetWeight].
func (b *Builder) AddTime(edge int, cell []byte, typed bool, line int) {
	earlier := b.times.Len()
	b.times.Add(cell, typed, line)
	if b.timeEdges == nil {
		if edge == earlier && int(b.Lines[edge]) == line {
			return
		}
		for k := range earlier {
			b.timeEdges, b.timeLines = append(b.timeEdges, int32(k)), append(b.timeLines, b.Lines[k])
		}
	}
	b.hasSpells = b.hasSpells || earlier > 0 && b.timeEdges[earlier-1] == int32(edge)
	b.timeEdges = append(roomFor(b.timeEdges, 1), int32(edge))
	b.timeLines = append(roomFor(b.timeLines, 1), int32(line))
}

// SetLayer gives an edge its layer.
func (b *Builder) SetLayer(edge int, cell []byte, line int) {
	if b.layerCells == nil {
		b.layerCells = newColumn(cmp.Or(b.LayerName, "layer"), table.KindMissing)
	}
	b.layerCells.Set(int32(edge), cell, line)
}

// eventValue takes an edge attribute of a graph file if it is the time or the layer. Of several that could be, the first stays.
func (b *Builder) eventValue(edge int, name, value []byte, line int) bool {
	holds := func(chosen *string, option string, usual []string) bool {
		if *chosen == "" && (text.IsWord(name, option) || option == "" && text.IsWord(name, usual...)) {
			*chosen = string(name)
		}
		return *chosen != "" && *chosen == string(name)
	}
	switch {
	case !text.IsWord(name, b.Options.Layer) && holds(&b.TimeName, b.Options.Time, TimeNames):
		b.AddTime(edge, value, false, line)
	case !b.Relations.All() && holds(&b.LayerName, b.Options.Layer, LayerNames):
		b.SetLayer(edge, value, line)
	default:
		return false
	}
	return true
}

// timesAreAsked reports whether the user has said anything of the times, so that a fault in them is an error.
func (o Options) timesAreAsked() bool {
	return o.Time != "" && o.Time != None || o.Times != times.Options{}
}

// resolvedEvents hold the time and the layer of each listed edge, ready to be put in a log.
type resolvedEvents struct {
	listedEvents
	values []float64 // of the times
	clock  network.Clock
	layers *network.Attribute // by edge

	// The edges as they were listed, which merging may list afresh.
	ends       []int32
	directions []Direction
	lines      []int32
	weights    []float64
}

// resolveEvents types the times and the layers. It returns nil if there are neither.
func (b *Builder) resolveEvents() (*resolvedEvents, error) {
	o := b.Options
	switch {
	case len(b.Lines) == 0:
		return nil, nil
	case b.times.Len() == 0 && o.Time != "" && o.Time != None:
		return nil, analysis.Errorf("no edge has the attribute %s; correct %s", text.Quote(o.Time), option.Time)
	case b.times.Len() == 0 && o.timesAreAsked():
		return nil, analysis.Errorf("%s, %s and %s describe times, but none were found; name their column with %s",
			option.TimeZone, option.TimeOrigin, option.DateOrder, option.Time)
	case b.layerCells == nil && o.Layer != "" && o.Layer != None:
		return nil, analysis.Errorf("no edge has the attribute %s; correct %s", text.Quote(o.Layer), option.Layer)
	}
	e := &resolvedEvents{listedEvents: b.listedEvents, ends: b.Ends, directions: b.directions, lines: b.Lines, weights: b.weights}
	if b.times.Len() > 0 {
		o.Times.Zone = cmp.Or(o.Times.Zone, b.FileZone)
		values, clock, err := b.times.Column().Resolve(b.TimeName, o.Times, b.Notation, &b.Warnings)
		if err == nil {
			e.values, e.clock = values, clock
		} else if err := b.setTimesAside(err); err != nil {
			return nil, err
		}
	}
	if b.layerCells != nil {
		e.layers = b.typeLayers()
	}
	if e.values == nil && e.layers == nil {
		return nil, nil
	}
	return e, nil
}

// setTimesAside warns of a fault in times that were only recognised, and returns that of times which were asked for.
func (b *Builder) setTimesAside(fault error) error {
	if b.Options.timesAreAsked() {
		return fault
	}
	place := ""
	if line := text.LineOf(fault); line > 0 {
		place = " on line " + table.Integer(line).String()
	}
	b.Warnings.Addf(TimesIgnored, "set aside the times in %s, because%s %s", text.Quote(b.TimeName), place, fault)
	b.TimeName = ""
	return nil
}

// typeLayers makes the layers all numbers or all text. It returns nil if no edge has one.
func (b *Builder) typeLayers() *network.Attribute {
	c := b.layerCells
	values, err := c.values(b.Notation, &b.Warnings)
	if err != nil || slices.ContainsFunc(values, func(v table.Value) bool { return v.Kind == table.KindBoolean }) {
		c.kind = table.KindText
		values, _ = c.values(b.Notation, &b.Warnings) // any cell is text
	}
	layers := network.NewAttribute(c.Name, len(values), func(code int) table.Value { return values[code] })
	if len(layers.Levels) == 0 {
		b.Warnings.Addf(LayersMissing, "set aside the column %s, which is empty", text.Quote(c.Name))
		b.LayerName = ""
		return nil
	}
	warnOfLookAlikeLevels(layers, &b.Warnings)
	levelOfCell := layers.Codes
	layers.Codes = slices.Repeat([]int32{network.Missing}, len(b.Lines))
	missing := 0
	for edge := range layers.Codes {
		if code := c.Code(int32(edge)); code != Unset {
			layers.Codes[edge] = levelOfCell[code]
		}
		missing += analysis.OneIf(layers.Codes[edge] == network.Missing)
	}
	if missing > 0 {
		b.Warnings.Addf(LayersMissing, "no layer is given for %s (the first on line %d), which no slice by layer will hold",
			analysis.Count(missing, "row"), b.Lines[slices.Index(layers.Codes, network.Missing)])
	}
	return layers
}
