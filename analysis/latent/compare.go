package latent

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"blockfit/analysis"
	"blockfit/analysis/latent/geometry"
	"blockfit/analysis/network"
)

// An Embedding is a named map of nodes, whose ids are in byte order as a network's are.
type Embedding struct {
	Name       string
	IDs        []string
	Positions  geometry.Points
	NoGeometry bool // whether its fit found none
}

// A Comparison says how two embeddings differ on the nodes that they share.
type Comparison struct {
	Names [2]string `json:"names"`
	Dims  [2]int    `json:"dims"`
	Nodes int       `json:"nodes"`
	// Distance is the Procrustes distance: the root mean square of how far the nodes moved.
	Distance float64 `json:"distance"`
	// Radii are the root mean square distances of each map's nodes from their centre.
	Radii [2]float64 `json:"radii"`
	// Congruence is 1 for maps of the same shape, whatever their sizes, and near 0 for unrelated ones.
	Congruence analysis.Float `json:"congruence"`
	Moved      []Move         `json:"moved"` // the furthest first
	// NoGeometry names the embeddings whose fits found none, which makes the comparison one of noise.
	NoGeometry []string `json:"no_geometry,omitempty"`

	Warnings analysis.Warnings `json:"-"`
	moves    []Move            // of all the nodes
}

// A Move is how far a node lies from itself once two maps are aligned.
type Move struct {
	ID       string  `json:"id"`
	Distance float64 `json:"distance"`
}

// listedMoves is how many of the furthest moves a comparison keeps.
const listedMoves = 100

// sameDistance is the difference below which two moves are equally far, but for rounding.
const sameDistance = 1e-9

// An Overlay holds the shared nodes of two embeddings, with the second aligned to the first. The map
// of fewer dimensions is given zeros in the others.
type Overlay struct {
	Nodes         []int // in the first embedding
	First, Second geometry.Points
	Distance      float64
}

// Superimpose aligns b with a.
func Superimpose(a, b Embedding) (Overlay, error) {
	const fewestNodes = 3
	var o Overlay
	first := geometry.Points{Dim: a.Positions.Dim}
	second := geometry.Points{Dim: b.Positions.Dim}
	for i, j := range network.MatchIDs(a.IDs, b.IDs) {
		if j >= 0 {
			o.Nodes = append(o.Nodes, i)
			first.Coordinates = append(first.Coordinates, a.Positions.At(i)...)
			second.Coordinates = append(second.Coordinates, b.Positions.At(j)...)
		}
	}
	if len(o.Nodes) < fewestNodes {
		return o, analysis.InputErrorf(
			"%s and %s share %d node ids, and aligning them takes at least %d; compare maps of the same nodes",
			a.Name, b.Name, len(o.Nodes), fewestNodes)
	}
	dim := max(first.Dim, second.Dim)
	o.First = first.Resized(dim)
	o.Second, o.Distance = geometry.Procrustes(second.Resized(dim), o.First)
	return o, nil
}

// Compare aligns two embeddings by [geometry.Procrustes], and measures what is left.
func Compare(a, b Embedding) (*Comparison, error) {
	o, err := Superimpose(a, b)
	if err != nil {
		return nil, err
	}
	ra := o.First.Radius()
	rb := o.Second.Radius()
	c := &Comparison{
		Names: [2]string{a.Name, b.Name}, Dims: [2]int{a.Positions.Dim, b.Positions.Dim}, Nodes: len(o.Nodes),
		Distance: o.Distance, Radii: [2]float64{ra, rb}, Congruence: analysis.NoFloat(),
	}
	if min(ra, rb) > collapsedRadius {
		c.Congruence = analysis.Float(min(1, (ra*ra+rb*rb-o.Distance*o.Distance)/(2*ra*rb))) // the law of cosines
	}
	moves := make([]Move, len(o.Nodes))
	for k, node := range o.Nodes {
		moves[k] = Move{a.IDs[node], floats.Distance(o.First.At(k), o.Second.At(k), 2)}
	}
	rounded := func(m Move) float64 { return math.Round(m.Distance / sameDistance) }
	slices.SortFunc(moves, func(x, y Move) int { return cmp.Or(cmp.Compare(rounded(y), rounded(x)), cmp.Compare(x.ID, y.ID)) })
	c.moves = moves
	c.Moved = slices.Clone(moves[:min(len(moves), listedMoves)])
	for _, e := range []Embedding{a, b} {
		if e.NoGeometry && !slices.Contains(c.NoGeometry, e.Name) {
			c.NoGeometry = append(c.NoGeometry, e.Name)
		}
	}
	if c.Nodes < max(len(a.IDs), len(b.IDs)) {
		c.Warnings.Addf(analysis.NodesLeftOut, "only the %d shared nodes are compared: %s has %d and %s has %d",
			c.Nodes, a.Name, len(a.IDs), b.Name, len(b.IDs))
	}
	return c, nil
}

// Reconcile takes a stored comparison's order among the nodes that moved equally far. See [analysis.Accept].
func (c *Comparison) Reconcile(stored *Comparison) {
	unlisted := map[string]float64{}
	for _, move := range c.moves {
		unlisted[move.ID] = move.Distance
	}
	for k := range min(len(c.Moved), len(stored.Moved)) {
		id := stored.Moved[k].ID
		if distance, ok := unlisted[id]; ok && math.Abs(distance-c.Moved[k].Distance) <= 2*sameDistance {
			c.Moved[k] = Move{id, distance}
			delete(unlisted, id)
		}
	}
}
