package builder

import (
	"fmt"

	"blockfit/analysis/network"
	"blockfit/workspace/formats/option"
	"blockfit/workspace/formats/text"
)

// A gap is a cell of a matrix that has no value. If it says so, as NA does, its pair is unobserved. A blank could as well mean
// no edge, so only the diagonal may have one, and where that lies is known only once the columns have been matched to the rows.
type gap struct {
	row, column int32
	line        int32
	blank       bool
	direction   Direction
}

// UnobservedCell notes that a pair of positions was not observed.
func (b *Builder) UnobservedCell(row, column int, d Direction, line int) error {
	if len(b.gaps) == MaxEdges {
		return text.AtLine(line, ErrTooManyEdges)
	}
	b.gaps = append(b.gaps, gap{row: int32(row), column: int32(column), line: int32(line), direction: d})
	return nil
}

// BlankCell notes a cell that has no value and does not say why.
func (b *Builder) BlankCell(row, column, line int) error {
	g := gap{row: int32(row), column: int32(column), line: int32(line), blank: true}
	if last := len(b.gaps) - 1; last >= 0 && b.gaps[last].blank && b.gaps[last].row == g.row && b.gaps[last].column != g.column {
		return g.refusal() // one of the two is off the diagonal
	}
	b.gaps = append(b.gaps, g)
	return nil
}

func (g gap) refusal() error {
	return text.ErrorAt(int(g.line),
		"the value of a pair of nodes is missing; write 0 for no edge, or NA if the pair was not observed")
}

func (b *Builder) checkGaps() error {
	for _, g := range b.gaps {
		if g.blank && g.row != g.column {
			return g.refusal()
		}
	}
	return nil
}

// checkGapsOfLayers refuses relations that differ in their unobserved pairs, since all the layers of a network share them.
func (b *Builder) checkGapsOfLayers() error {
	if !b.Relations.All() {
		return nil
	}
	relations := map[[2]int32]int{}
	for _, g := range b.gaps {
		relations[[2]int32{g.row, g.column}]++
	}
	for _, g := range b.gaps {
		if g.row != g.column && relations[[2]int32{g.row, g.column}] < len(b.Relations.names) {
			return text.ErrorAt(int(g.line), "a pair is unobserved here but not in every relation, and layers cannot differ so; "+
				"import each with its own %s", option.Relation)
		}
	}
	return nil
}

// unobservedArcs returns the ordered pairs that the gaps leave, or nil if there are none. places gives each position's node.
func (b *Builder) unobservedArcs(places []int32) *network.Dyads {
	var arcs network.EdgeList
	for _, g := range b.gaps {
		if g.row == g.column {
			continue
		}
		arcs.Add(places[g.row], places[g.column])
		if g.direction == Undirected || b.modeSizes != nil {
			arcs.Add(places[g.column], places[g.row])
		}
	}
	if arcs.Sources == nil {
		return nil
	}
	dyads, _ := network.NewDyads(len(places), true).WithUnobserved(arcs) // the ends are nodes
	return dyads
}

// isSymmetric reports whether the opposite of every unobserved arc is unobserved too.
func isSymmetric(arcs *network.Dyads) bool {
	if arcs == nil {
		return true
	}
	for i, j := range arcs.UnobservedPairs() {
		if arcs.Contains(j, i) {
			return false
		}
	}
	return true
}

// withUnobserved gives a network its unobserved arcs. Without direction, a pair is observed if either of its arcs was.
func withUnobserved(net *network.Network, arcs *network.Dyads) (*network.Network, error) {
	if arcs == nil {
		return net, nil
	}
	var pairs network.EdgeList
	for i, j := range arcs.UnobservedPairs() {
		if net.Directed() || !arcs.Contains(j, i) {
			pairs.Add(i, j)
		}
	}
	net, err := net.WithUnobserved(pairs)
	if err != nil {
		return nil, fmt.Errorf("%w; delete one of its two values", err)
	}
	return net, nil
}
