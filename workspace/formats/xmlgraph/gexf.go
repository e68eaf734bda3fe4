package xmlgraph

import (
	"bytes"

	"blockfit/analysis/table"
	"blockfit/workspace/formats/builder"
	"blockfit/workspace/formats/text"
	"blockfit/workspace/formats/xmlwalk"
)

// GEXFSignature matches the start of such a file.
var GEXFSignature = text.LazyPattern(xmlProlog + `gexf\b`)

// A gexfReader reads GEXF 1.1 to 1.3 (https://gexf.net).
type gexfReader struct {
	*builder.Builder
	x          *xmlwalk.Reader
	nodeValues map[string]*builder.Column // by the attribute's id
	edgeTitles map[string][]byte
	labels     *builder.Column
	kinds      map[string]gexfKind
	dynamic    bool
	nested     bool

	source, target, weight []byte // of the current edge
	gexfTimes
}

// A gexfKind is a kind of edge, with its place among the relations.
type gexfKind struct {
	wanted   bool
	position int
}

// ReadGEXF reads a GEXF file into the builder.
func ReadGEXF(t *text.Reader, b *builder.Builder) error {
	g := &gexfReader{
		Builder:    b,
		nodeValues: map[string]*builder.Column{},
		edgeTitles: map[string][]byte{},
		kinds:      map[string]gexfKind{},
	}
	b.WeightDefaultsToOne = true
	g.labels, _ = b.AddColumn([]byte("label"), table.KindText, 0) // the first is within the limit
	g.labels.Optional = true
	graphs := 0
	err := xmlwalk.Read(t, "gexf", func(x *xmlwalk.Reader, name []byte) error {
		g.x = x
		if string(name) != "graph" {
			return nil
		}
		graphs++
		if graphs > 1 {
			return text.ErrorAt(x.Line, "GEXF allows one graph in a file, and this is a second")
		}
		var ok bool
		b.DefaultDirection, ok = builder.ParseDirection(x.Attribute("defaultedgetype"))
		if !ok {
			return text.ErrorAt(x.Line, "defaultedgetype is %s, not directed, undirected or mutual",
				text.Quote(x.Attribute("defaultedgetype")))
		}
		g.dynamic = text.IsWord(x.Attribute("mode"), "dynamic")
		g.startGraph()
		return x.Children(g.element)
	})
	if g.dynamic {
		g.warnOfTimes()
		b.DropVaryingColumns()
	}
	if g.nested {
		b.WarnOfHierarchy()
	}
	b.WarnOfUndeclaredEnds()
	return err
}

// element reads a child of the graph, or of a node that holds other nodes.
func (g *gexfReader) element(name []byte) error {
	switch string(name) {
	case "attributes":
		class := string(g.x.Attribute("class"))
		g.dynamic = g.dynamic || text.IsWord(g.x.Attribute("mode"), "dynamic")
		return g.x.Children(func([]byte) error { return g.declaration(class) })
	case "nodes", "edges":
		return g.x.Children(g.element)
	case "node":
		return g.nodeElement()
	case "edge":
		return g.edgeElement()
	}
	return nil
}

func (g *gexfReader) declaration(class string) error {
	x := g.x
	id, title, kind, line := string(x.Attribute("id")), bytes.Clone(x.Attribute("title")), xmlKind(x.Attribute("type")), x.Line
	if len(title) == 0 {
		title = []byte(id)
	}
	var fallback []byte
	err := x.Children(func(name []byte) error {
		if string(name) != "default" {
			return nil
		}
		content, err := x.Text(nil)
		fallback = bytes.Clone(text.Clean(content))
		return err
	})
	switch {
	case err != nil:
		return err
	case class == "edge":
		g.edgeTitles[id] = title
		g.EdgeDefault(title, fallback, line)
	case class == "node":
		c, err := g.AddColumn(title, kind, line)
		if err != nil {
			return err
		}
		g.nodeValues[id] = c
		if len(fallback) > 0 {
			c.DefaultCode = c.Encode(fallback, line)
		}
	}
	return nil
}

// values visits the attvalue elements inside the attvalues just opened.
func (g *gexfReader) values(visit func(id, value []byte) error) error {
	return g.x.Children(func([]byte) error {
		g.noteTimes()
		id := g.x.Attribute("for")
		if id == nil {
			id = g.x.Attribute("id") // before version 1.1
		}
		return visit(id, g.x.Attribute("value"))
	})
}

func (g *gexfReader) nodeElement() error {
	x := g.x
	node, err := g.AddNode(x.Attribute("id"), x.Line)
	if err != nil {
		return err
	}
	g.noteTimes()
	g.timedNodes = g.timedNodes || g.hasTimes()
	g.nested = g.nested || len(x.Attribute("pid")) > 0
	if label := x.Attribute("label"); label != nil {
		g.labels.Set(node, label, x.Line)
	}
	return x.Children(func(name []byte) error {
		if string(name) != "attvalues" {
			g.nested = g.nested || text.IsWord(name, "nodes", "node", "parents")
			g.timedNodes = g.timedNodes || text.IsWord(name, "spells", "slices")
			g.dynamic = g.dynamic || g.timedNodes
			return g.element(name)
		}
		return g.values(func(id, value []byte) error {
			if c := g.nodeValues[string(id)]; c != nil {
				c.Set(node, value, x.Line)
				return nil
			}
			return g.NodeValue(node, id, value, table.KindMissing, x.Line)
		})
	})
}

// wanted reports whether edges of a kind are read. Kinds are GEXF's relations.
func (g *gexfReader) wanted(kind []byte) bool {
	known, seen := g.kinds[string(kind)]
	if !seen {
		known = gexfKind{g.Relations.Add(string(kind), len(g.kinds)+1), len(g.kinds) + 1}
		g.kinds[string(kind)] = known
	}
	g.Relations.Resume(known.position)
	return known.wanted
}

func (g *gexfReader) edgeElement() error {
	x, line, weighed := g.x, g.x.Line, g.WeightCount
	d, ok := builder.ParseDirection(x.Attribute("type"))
	if !ok {
		return text.ErrorAt(line, "the edge's type is %s, not directed, undirected or mutual", text.Quote(x.Attribute("type")))
	}
	if !g.wanted(x.Attribute("kind")) {
		return nil
	}
	g.noteTimes()
	g.spells = g.appendTimes(g.spells[:0])
	g.source, g.target = append(g.source[:0], x.Attribute("source")...), append(g.target[:0], x.Attribute("target")...)
	weight := x.Attribute("weight")
	g.weight = append(g.weight[:0], weight...)
	if err := g.AddEdge(g.source, g.target, d, line); err != nil {
		return err
	}
	err := x.Children(func(name []byte) error {
		if string(name) != "attvalues" {
			return g.edgeSpells(name)
		}
		return g.values(func(id, value []byte) error {
			title := g.edgeTitles[string(id)]
			if title == nil {
				title = id
			}
			if g.dynamic && g.WeightCount > weighed && g.IsWeight(title) { // each period's weight is a row of its own
				if err := g.AddEdge(g.source, g.target, d, x.Line); err != nil {
					return err
				}
			}
			if g.IsWeight(title) {
				g.dateWeight()
			}
			return g.EdgeValue(title, value, x.Line)
		})
	})
	if err == nil && weight != nil && (g.WeightCount == weighed || !g.IsWeight([]byte("weight"))) {
		err = g.EdgeValue([]byte("weight"), g.weight, line)
	}
	g.dateEdge()
	return err
}
