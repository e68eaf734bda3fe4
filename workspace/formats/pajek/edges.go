package pajek

import (
	"bytes"
	"strings"

	"blockfit/workspace/formats/builder"
	"blockfit/workspace/formats/text"
)

// edgeSection reads one section of arcs or edges.
type edgeSection struct {
	*reader
	direction builder.Direction
	relation  int
	decided   bool // whether the relation is wanted; an empty section without a number is no relation
	read      bool
	entries   int // lines, or cells of a matrix
}

// startEdges begins a section such as `*Arcs`, `*Arcs 78` or `*Arcs :2 "visits"`.
func (p *reader) startEdges(keyword string, rest []byte) error {
	if p.network == nil || p.network.nodes < 0 {
		return p.errorf("*Vertices must come before the edges")
	}
	p.network.hasEdgeSection = true
	e := &edgeSection{reader: p, direction: builder.Arc}
	if strings.HasPrefix(keyword, "edges") {
		e.direction = builder.Undirected
	}
	if numbered, ok := bytes.CutPrefix(rest, []byte{':'}); ok {
		numbered = text.SkipBlanks(numbered, 0)
		e.relation, ok = text.ParseCount(numbered[:text.WordEnd(numbered)])
		if !ok {
			return p.errorf("expected the number of a relation after the colon, but found %s", text.Quote(numbered))
		}
		e.decided, e.read = true, p.wanted(e.relation, strings.Trim(string(numbered[text.WordEnd(numbered):]), " \t\""))
	}
	start := p.scanner.Line
	promised, _ := text.ParseCount(rest)
	switch keyword {
	case "matrix":
		rows, columns := p.network.shape()
		p.section.read, promised = e.matrixRow, rows*columns
	case "arcslist", "edgeslist":
		p.section.read, promised = e.list, 0
	default:
		p.section.read = e.pair
		if !text.IsNumber(rest) {
			promised = 0
		}
	}
	p.section.finish = func() error {
		if e.entries < promised {
			return text.ErrorAt(start, "the section should have %d entries but has %d, so the file is cut short",
				promised, e.entries)
		}
		return nil
	}
	return nil
}

func (e *edgeSection) isWanted() bool {
	if !e.decided {
		e.decided, e.read = true, e.wanted(e.relation, "")
	}
	e.Relations.Resume(e.network.positions[e.relation]) // the line before may have named another
	return e.read
}

// pair reads "source target [weight] [key value]...", which may start with "relation:".
func (e *edgeSection) pair(line []byte) error {
	words, err := e.split(line)
	if err != nil {
		return err
	}
	e.entries++
	var wanted bool
	if prefix, ok := bytes.CutSuffix(words[0], []byte{':'}); ok && text.IsNumber(prefix) {
		relation, _ := text.ParseCount(prefix)
		wanted, words = e.wanted(relation, ""), words[1:]
	} else {
		wanted = e.isWanted()
	}
	if len(words) < 2 {
		return e.errorf("an edge needs two vertex numbers, but the line is %s", text.Quote(line))
	}
	if !wanted {
		return nil
	}
	rest := words[2:]
	var weight []byte
	if len(rest) > 0 && !e.isTimeMark(rest[0]) && (len(rest) == 1 || !isKey(rest[0])) {
		weight, rest = rest[0], rest[1:]
	}
	if isMissing(weight) {
		return e.errorf("%s is Pajek's code for a missing value; delete the line, or write 0 for no edge", text.Quote(weight))
	}
	err = e.add(words[0], words[1])
	if err == nil && weight != nil {
		err = e.EdgeValue([]byte("weight"), weight, e.scanner.Line)
	}
	if err != nil || len(rest) == 0 {
		return err
	}
	return e.eachPair(len(e.words)-len(rest), nil, edgeStyles, func(key, value []byte) error {
		return e.EdgeValue(key, value, e.scanner.Line)
	})
}

// edgeStyles are the keys that say how to draw an edge.
var edgeStyles = strings.Fields("w c p s a ap l lp lr lphi lc la fos font h1 h2 a1 a2 k1 k2")

func isKey(word []byte) bool {
	return len(word) > 0 && word[0] >= 'A' && word[0] <= 'z' && !text.StandsForMissing(word)
}

func (e *edgeSection) add(source, target []byte) error {
	return e.NumberedPair(source, target, e.network.nodes, e.direction, e.scanner.Line)
}

// list reads a vertex and its neighbours. A minus sign is no part of a vertex's number, as igraph reads it too.
func (e *edgeSection) list(line []byte) error {
	words, err := e.split(line)
	if err != nil || len(words) < 2 || !e.isWanted() {
		return err
	}
	for k := range words {
		var signed bool
		words[k], signed = bytes.CutPrefix(words[k], []byte{'-'})
		e.signed = e.signed || signed
	}
	for _, neighbour := range words[1:] {
		if err := e.add(words[0], neighbour); err != nil {
			return err
		}
	}
	return nil
}

// shape is that of the network's matrix: a two-mode one has a row for each vertex of the first mode.
func (n *network) shape() (rows, columns int) {
	if n.firstMode > 0 {
		return n.firstMode, n.nodes - n.firstMode
	}
	return n.nodes, n.nodes
}

func (e *edgeSection) matrixRow(line []byte) error {
	rows, columns := e.network.shape()
	d := builder.Arc
	if e.network.firstMode > 0 {
		d = builder.Undirected
	}
	e.words = text.AppendWords(e.words[:0], line)
	for _, cell := range e.words {
		if e.entries == rows*columns {
			return e.errorf("the matrix has more than %d by %d cells", rows, columns)
		}
		if e.isWanted() {
			e.IsMatrix = true
			row, column := e.entries/columns, e.network.firstMode+e.entries%columns
			if isMissing(cell) {
				cell = []byte("NA")
			}
			if err := e.MatrixCell(row, column, cell, false, d, e.scanner.Line); err != nil {
				return err
			}
		}
		e.entries++
	}
	return nil
}
