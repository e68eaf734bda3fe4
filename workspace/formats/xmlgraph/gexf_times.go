package xmlgraph

import (
	"bytes"
	"cmp"
	"slices"

	"blockfit/workspace/clock"
	"blockfit/workspace/formats/builder"
	"blockfit/workspace/formats/text"
)

// gexfTimes is what a reader knows of the times, as the schema dynamics.rnc of GEXF defines them. An edge has a timestamp or an
// interval, a list of either, or spells that each have one. Each is an event, and an interval is dated by its start.
type gexfTimes struct {
	graphStart []byte // which holds for an interval that has none of its own
	zone       string
	spells     []spell // of the current edge
	lastDated  int     // the number of edges that were listed when a weight last had a time

	timedEdges, timedNodes, lasting bool
}

type spell struct {
	start []byte
	line  int
}

var timeAttributes = []string{"start", "end", "startopen", "endopen", "timestamp", "timestamps", "intervals"}

// hasTimes looks for times on the element just opened.
func (g *gexfReader) hasTimes() bool {
	return slices.ContainsFunc(timeAttributes, func(name string) bool { return g.x.Attribute(name) != nil })
}

// noteTimes is for the many files that have times without declaring the graph dynamic.
func (g *gexfReader) noteTimes() { g.dynamic = g.dynamic || g.hasTimes() }

func (g *gexfReader) startGraph() {
	g.graphStart = bytes.Clone(g.x.Attribute("start"))
	format := g.x.Attribute("timeformat")
	if _, known := clock.LoadZone(string(g.x.Attribute("timezone"))); known && text.IsWord(format, "date", "dateTime") {
		g.zone = string(g.x.Attribute("timezone"))
	}
}

// appendTimes appends the times of the element just opened.
func (g *gexfReader) appendTimes(spells []spell) []spell {
	if !g.dynamic || g.Options.Time != "" {
		return spells
	}
	x := g.x
	add := func(start, end []byte) {
		start, end = text.Clean(start), text.Clean(end)
		if len(start) == 0 || text.IsWord(start, "-Infinity", "-INF") {
			start = g.graphStart
		}
		g.lasting = g.lasting || !bytes.Equal(start, end)
		spells = append(spells, spell{bytes.Clone(start), x.Line})
	}
	switch {
	case x.Attribute("timestamp") != nil:
		add(x.Attribute("timestamp"), x.Attribute("timestamp"))
	case x.Attribute("timestamps") != nil: // <[1, 2.5]>
		for _, stamp := range listItems(x.Attribute("timestamps"), ",;") {
			add(stamp, stamp)
		}
	case x.Attribute("intervals") != nil: // <[1, 2]; [4, 5]>
		for _, interval := range listItems(x.Attribute("intervals"), ";") {
			start, end, _ := bytes.Cut(interval, []byte{','})
			add(start, end)
		}
	case x.Attribute("startopen") != nil:
		add(x.Attribute("startopen"), x.Attribute("end"))
	case g.hasTimes():
		add(x.Attribute("start"), x.Attribute("end"))
	}
	return spells
}

// listItems splits a list as Gephi writes it, and takes off the brackets.
func listItems(list []byte, separators string) (items [][]byte) {
	for item := range bytes.FieldsFuncSeq(list, func(r rune) bool { return bytes.ContainsRune([]byte(separators), r) }) {
		item = bytes.Trim(item, "<>[]() ")
		if len(item) > 0 && string(item) != "empty" {
			items = append(items, item)
		}
	}
	return items
}

// edgeSpells reads a child of an edge. Spells, which version 1.1 calls slices, take the place of the edge's own times.
func (g *gexfReader) edgeSpells(name []byte) error {
	if !text.IsWord(name, "spells", "slices") {
		return nil
	}
	g.dynamic, g.spells = true, g.spells[:0]
	return g.x.Children(func([]byte) error {
		g.spells = g.appendTimes(g.spells)
		return nil
	})
}

// dateWeight gives the last edge the time of the weight just opened, if that has one.
func (g *gexfReader) dateWeight() {
	if own := g.appendTimes(nil); len(own) > 0 {
		g.date(own)
		g.lastDated = len(g.Lines)
	}
}

// dateEdge gives the last edge its spells, unless its weight has dated it.
func (g *gexfReader) dateEdge() {
	if g.lastDated != len(g.Lines) {
		g.date(g.spells)
	}
}

// ownTimes is the name, in messages and receipts, of the times that the format itself gives.
const ownTimes = "start or timestamp"

func (g *gexfReader) date(spells []spell) {
	if len(spells) == 0 || cmp.Or(g.TimeName, ownTimes) != ownTimes { // an attribute may have given the times
		return
	}
	g.TimeName, g.FileZone, g.timedEdges = ownTimes, g.zone, true
	for _, s := range spells {
		g.AddTime(g.LastEdge(), s.start, false, s.line)
	}
}

func (g *gexfReader) warnOfTimes() {
	if !g.timedEdges {
		g.WarnOfTimes()
		return
	}
	if g.lasting {
		g.Warnings.Addf(builder.TimesIgnored, "each interval of an edge is one event, dated by its start; "+
			"so a slice by time holds the ties that began in it, and not all that lasted into it")
	}
	if g.timedNodes {
		g.Warnings.Addf(builder.TimesIgnored, "the times of the nodes were ignored, so every slice has every node")
	}
}
