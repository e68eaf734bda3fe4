package pajek

import (
	"bytes"
	"maps"
	"strconv"
	"strings"

	"blockfit/analysis/table"
	"blockfit/workspace/formats/builder"
	"blockfit/workspace/formats/text"
)

// A keptLine is one line of a *Vertices section, kept until its network is known to be wanted.
type keptLine struct {
	text []byte
	line int
}

func (p *reader) startVertices(rest []byte) (err error) {
	if p.network == nil || p.network.nodes >= 0 {
		p.startNetwork("")
	}
	n := p.network
	sizes := append(text.AppendWords(nil, rest), nil, nil)
	n.nodes, err = builder.ParseNodeCount(sizes[0], p.scanner.Line)
	if err != nil {
		return err
	}
	var whole bool
	n.firstMode, whole = text.ParseCount(sizes[1])
	if n.firstMode > n.nodes || !whole && text.IsNumber(sizes[1]) {
		return p.errorf("the first mode cannot have %s of %d vertices", sizes[1], n.nodes)
	}
	p.section.read = func(line []byte) error {
		n.vertices = append(n.vertices, keptLine{bytes.Clone(line), p.scanner.Line})
		_, err := builder.ParseNodeNumber(line[:text.WordEnd(line)], n.nodes, p.scanner.Line)
		return err
	}
	return nil
}

// fitsAsLayer reports whether each number stands for the same vertex in the current network as in the first. A project may also
// hold networks of other vertices, which are left out.
func (p *reader) fitsAsLayer() bool {
	n, first := p.network, p.chosen
	if first == nil || n == first {
		return true
	}
	sameSize := n.nodes == first.nodes && n.firstMode == first.firstMode
	return sameSize && (len(n.vertices) == 0 || maps.Equal(p.labelsOf(n), p.labelsOf(first)))
}

// labelsOf returns the label of each vertex that has one, by its number.
func (p *reader) labelsOf(n *network) map[string]string {
	labels := map[string]string{}
	apart := reader{scanner: p.scanner} // since the words of the current line are in use
	for _, vertex := range n.vertices {
		if words, _ := apart.split(vertex.text); len(words) > 1 {
			labels[string(words[0])] = string(words[1])
		}
	}
	return labels
}

func (p *reader) addVertices(n *network) error {
	if n.nodes < 0 {
		return text.ErrorAt(0, "the network %s has no *Vertices line", text.Quote(n.name))
	}
	if err := p.numberVertices(n); err != nil {
		return err
	}
	for _, vertex := range n.vertices {
		p.scanner.Line = vertex.line
		if err := p.vertex(vertex, n.nodes); err != nil {
			return err
		}
	}
	if err := p.addVectors(n); err != nil {
		return err
	}
	if p.exported && (p.Options.ID == "" || strings.EqualFold(p.Options.ID, "label")) {
		return p.restoreNames()
	}
	return nil
}

// numberVertices makes each vertex's number its id.
func (p *reader) numberVertices(n *network) error {
	if n.firstMode == 0 || n.firstMode == n.nodes {
		p.NumberedNodes(n.nodes)
		return nil
	}
	numbers := func(from, to int) builder.Mode {
		labels := builder.NewLabelSet()
		for number := from; number <= to; number++ {
			labels.Number([]byte(strconv.Itoa(number)))
		}
		return labels.Mode()
	}
	return p.TwoModeNodes(numbers(1, n.firstMode), numbers(n.firstMode+1, n.nodes))
}

// restoreNames undoes what an export did to the ids and to the names of attributes.
func (p *reader) restoreNames() error {
	p.Options.ID = ""
	err := p.IdentifyBy("label")
	for _, c := range p.Columns {
		if text.IsWord([]byte(strings.TrimRight(c.Name, "_")), reservedKeys...) {
			c.Name = strings.TrimSuffix(c.Name, "_")
		}
	}
	return err
}

// The words that say how to draw a vertex.
var (
	shapes       = strings.Fields("ellipse box diamond triangle cross empty house man woman circle star square rectangle")
	vertexStyles = strings.Fields("s_size x_fact y_fact phi r q ic bc bw lc la lr lphi fos font url")
)

// vertex reads `number ["label" [x y [z]] [shape] [key value]...]`. Some programs put keys before the position.
func (p *reader) vertex(vertex keptLine, nodes int) error {
	words, err := p.split(vertex.text)
	if err != nil || len(words) < 2 {
		return err
	}
	node, err := builder.ParseNodeNumber(words[0], nodes, vertex.line)
	if err == nil {
		err = p.NodeValue(int32(node), []byte("label"), words[1], table.KindText, vertex.line)
	}
	if err != nil {
		return err
	}
	return p.eachPair(2, shapes, vertexStyles, func(key, value []byte) error {
		return p.NodeValue(int32(node), key, value, table.KindMissing, vertex.line)
	})
}
