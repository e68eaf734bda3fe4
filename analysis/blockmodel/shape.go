package blockmodel

import (
	"math"
	"slices"

	"blockfit/analysis"
	"blockfit/analysis/blockmodel/internal/likelihood"
	"blockfit/analysis/blockmodel/internal/pairs"
	"blockfit/analysis/network"
	"blockfit/analysis/terms"
)

// A Shape says which dyads a fit describes.
type Shape string

// The shapes.
const (
	Undirected Shape = ""
	Directed   Shape = "directed"
	TwoMode    Shape = "two-mode" // the first mode sends, and the second receives
)

func (s Shape) String() string {
	if s == Undirected {
		return "undirected"
	}
	return string(s)
}

// Ordered reports whether each dyad has a sender and a receiver.
func (s Shape) Ordered() bool { return s != Undirected }

func shapeOf(net *network.Network, symmetrise bool) Shape {
	switch {
	case net.TwoMode():
		return TwoMode
	case net.Directed() && !symmetrise:
		return Directed
	}
	return Undirected
}

// A Role is what a node does in the dyads that are fitted. Roles combine as bits.
type Role int8

// The roles.
const (
	Sends Role = 1 << iota
	Receives
	bothRoles = Sends | Receives
)

// A Table says which pair of blocks each place in a list of phi stands for. Undirected pairs r <= s are in the order of
// network.PairIndex. Ordered pairs go row by row.
type Table struct {
	Shape Shape `json:"shape,omitempty"`
	// Rows and Columns list the blocks that send and those that receive, in ascending order. With two modes, a label that is in
	// both stands for two different groups.
	Rows    []int `json:"rows,omitempty"`
	Columns []int `json:"columns,omitempty"`
}

// newTable lists the blocks that have nodes in each role.
func newTable(shape Shape, blocks []Block) Table {
	t := Table{Shape: shape}
	for r, block := range blocks {
		if block.Senders > 0 {
			t.Rows = append(t.Rows, r)
		}
		if block.Receivers > 0 {
			t.Columns = append(t.Columns, r)
		}
	}
	return t
}

// Ordered reports whether each pair has a block that sends and one that receives.
func (t Table) Ordered() bool { return t.Shape.Ordered() }

// Index returns the place of the pair from block r to block s, if r sends and s receives.
func (t Table) Index(r, s int) (c int, ok bool) {
	if !t.Ordered() {
		return network.PairIndex(r, s), true
	}
	row, sends := slices.BinarySearch(t.Rows, r)
	column, receives := slices.BinarySearch(t.Columns, s)
	return row*len(t.Columns) + column, sends && receives
}

// At returns the blocks of the pair at a place.
func (t Table) At(c int) (r, s int) {
	if t.Ordered() {
		return t.Rows[c/len(t.Columns)], t.Columns[c%len(t.Columns)]
	}
	s = int((math.Sqrt(float64(8*c+1)) - 1) / 2)
	return c - network.PairIndex(0, s), s
}

// pairs returns the likelihood's numbering, which has a block for each row and then one for each column.
func (t Table) pairs(blocks int) pairs.Table {
	if !t.Ordered() {
		return pairs.NewSymmetric(blocks)
	}
	return pairs.NewRectangular(t.Rows, t.Columns, t.Shape == Directed)
}

// blockOf returns the block that one of the likelihood's stands for.
func (t Table) blockOf(r int) int {
	switch {
	case !t.Ordered():
		return r
	case r < len(t.Rows):
		return t.Rows[r]
	}
	return t.Columns[r-len(t.Rows)]
}

// ends returns the sample's senders and receivers, or nil if it is undirected, and the likelihood's block of each end.
func (s *sample) ends() (ends *terms.Ends, block []int32) {
	if !s.Ordered() {
		return nil, s.block
	}
	has := func(role Role) func(int) bool { return func(i int) bool { return s.roles[i]&role != 0 } }
	ends = terms.NewEnds(len(s.roles), has(Sends), has(Receives))
	block = make([]int32, len(ends.Node))
	for end, i := range ends.Node {
		blocks, first := s.Rows, 0
		if int32(end) >= ends.Senders {
			blocks, first = s.Columns, len(s.Rows)
		}
		at, _ := slices.BinarySearch(blocks, int(s.block[i]))
		block[end] = int32(first + at)
	}
	return ends, block
}

// addRoles makes a spec of the sample's nodes one of its ends.
func (s *sample) addRoles(spec *likelihood.Spec, ends *terms.Ends) (err error) {
	spec.Roles = &likelihood.Roles{Ends: ends, Pairs: s.pairs(len(s.blocks)), Arcs: s.net}
	spec.Blocks = spec.Roles.Pairs.Blocks()
	from := s.net.Forward()
	if s.Shape == TwoMode {
		from = s.net.Neighbours()
	}
	arcs := network.Adjacency{Offsets: make([]int, len(ends.Node)+1), Neighbours: make([]int32, 0, s.net.EdgeCount())}
	for end, i := range ends.Node {
		for k, j := range from.Row(int(i)) {
			if int32(end) >= ends.Senders || ends.Receiver[j] == terms.NoEnd {
				continue
			}
			arcs.Neighbours = append(arcs.Neighbours, ends.Receiver[j])
			if s.net.Weighted() {
				arcs.Weights = append(arcs.Weights, from.Weight(from.Offsets[i]+k))
			}
		}
		arcs.Offsets[end+1] = len(arcs.Neighbours)
	}
	spec.Network, err = network.New(network.NumberedIDs(len(ends.Node)), arcs, false)
	return err
}

// fittedEdges returns the sample's network without the arcs whose sender or receiver is left out of that role.
func (s *sample) fittedEdges() *network.Network {
	if s.Shape != Directed {
		return s.net
	}
	return s.net.FilterEdges(func(e network.Edge) bool { return s.roles[e.Source]&Sends != 0 && s.roles[e.Target]&Receives != 0 })
}

// PairName is the one spelling of a pair of blocks, or of a block with itself. Without direction or modes, 2 comes before 12.
func (s Shape) PairName(first, second string) string {
	switch {
	case first == second && s != TwoMode:
		return "within " + first
	case s == Directed:
		return first + " → " + second
	case s == Undirected && analysis.CompareNatural(first, second) > 0:
		return second + " – " + first
	}
	return first + " – " + second
}
