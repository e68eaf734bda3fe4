package geometry

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// LeafSize is the most points in a cell that is not split.
const LeafSize = 8

// A Tree is a k-d tree (Bentley, Commun. ACM 18, 509, 1975). Pairs of its cells divide all pairs of points into sets
// of similar distance, which lets a caller deal with many distant pairs at once. This is the dual-tree traversal of
// Gray and Moore, "'N-body' problems in statistical learning", NIPS (2000).
//
// Points may have heights, which serve as one more coordinate in cutting the cells and play no part in distances.
type Tree struct {
	Dim    int     // of the points without their heights
	Order  []int32 // in an order that makes each cell a range
	points Points  // in the same order, with any heights
	Cells  []Cell  // the root first
	// The centroid and the corners of the bounding box of each cell.
	centres, lows, highs Points

	twoSided bool      // whether the root's children are two sides
	widths   []float64 // scratch space for the sides of one box
}

// A Cell is the Size points that start at From, in the tree's order.
type Cell struct {
	From, Size int32
	left       int32   // the right child follows it; 0 in a leaf
	Variance   float64 // mean squared distance from the centroid
}

// A CellPair stands for the dyads with one end in each cell, or both in one.
type CellPair struct{ A, B int32 }

// NewTree builds the tree of a copy of the points. The heights may be nil.
func NewTree(points Points, heights []float64) *Tree { return NewTreeAcross(points, heights, nil) }

// NewTreeAcross is [NewTree] for points on two sides, unless second is nil. Its [Tree.Tasks] then hold only the pairs from the
// first side to the second. Neither side may be empty.
func NewTreeAcross(points Points, heights []float64, second []bool) *Tree {
	dim := points.Dim
	points = points.Resized(dim + min(len(heights), 1))
	for i, height := range heights {
		points.At(i)[dim] = height
	}
	empty := Points{Dim: points.Dim}
	t := &Tree{
		Dim: dim, Order: make([]int32, points.Len()), points: points, twoSided: second != nil,
		centres: empty, lows: empty, highs: empty, widths: make([]float64, points.Dim),
	}
	for i := range t.Order {
		t.Order[i] = int32(i)
	}
	t.addCell(0, int32(len(t.Order)))
	for c := 0; c < len(t.Cells); c++ { //nolint:intrange // the cells grow as they are split
		switch {
		case c == 0 && t.twoSided:
			t.split(c, t.separate(second))
		case t.Cells[c].Size > LeafSize:
			t.split(c, t.partition(c))
		}
	}
	return t
}

// split gives a cell two children, the first with so many of its points.
func (t *Tree) split(c int, size int32) {
	parent := t.Cells[c]
	t.Cells[c].left = int32(len(t.Cells))
	t.addCell(parent.From, size)
	t.addCell(parent.From+size, parent.Size-size)
}

// separate moves the points of the first side to the front, and returns how many they are.
func (t *Tree) separate(second []bool) int32 {
	next := 0
	for i := range second {
		if !second[i] {
			t.swap(i, next)
			next++
		}
	}
	return int32(next)
}

func (t *Tree) swap(i, j int) {
	a, b := t.points.At(i), t.points.At(j)
	for k := range a {
		a[k], b[k] = b[k], a[k]
	}
	t.Order[i], t.Order[j] = t.Order[j], t.Order[i]
}

func (t *Tree) addCell(from, size int32) {
	dim := t.points.Dim
	members := t.points.Coordinates[int(from)*dim : int(from+size)*dim]
	variance := 0.0
	for k := range dim {
		low := members[k]
		high := members[k]
		sum := 0.0
		squares := 0.0
		for at := k; at < len(members); at += dim {
			x := members[at]
			if x < low {
				low = x
			}
			if x > high {
				high = x
			}
			sum += x
			squares += x * x
		}
		mean := sum / float64(size)
		variance += max(0, squares/float64(size)-mean*mean)
		t.centres.Coordinates = append(t.centres.Coordinates, mean)
		t.lows.Coordinates = append(t.lows.Coordinates, low)
		t.highs.Coordinates = append(t.highs.Coordinates, high)
	}
	t.Cells = append(t.Cells, Cell{From: from, Size: size, Variance: variance})
}

// partition moves to the front the points of a cell that lie below its centroid along its widest
// side, and returns how many they are. Coincident points are simply halved.
func (t *Tree) partition(c int) int32 {
	dim := t.points.Dim
	axis := floats.MaxIdx(floats.SubTo(t.widths, t.highs.At(c), t.lows.At(c)))
	cut := t.centres.At(c)[axis]
	from := int(t.Cells[c].From)
	size := int(t.Cells[c].Size)
	next := from
	for i := from; i < from+size; i++ {
		if t.points.Coordinates[i*dim+axis] < cut {
			t.swap(i, next)
			next++
		}
	}
	if next == from || next == from+size {
		return int32(size / 2)
	}
	return int32(next - from)
}

// Distance returns the distance between the i-th and the j-th point in the tree's order.
func (t *Tree) Distance(i, j int) float64 {
	return math.Sqrt(SquaredDistance(t.points.At(i)[:t.Dim], t.points.At(j)))
}

// Highest returns the greatest height in a cell, which is 0 if the points have none.
func (t *Tree) Highest(cell int32) float64 {
	if t.Dim == t.highs.Dim {
		return 0
	}
	return t.highs.At(int(cell))[t.Dim]
}

// SquaredSeparation returns the squared distance between the centroids of two cells.
func (t *Tree) SquaredSeparation(p CellPair) float64 {
	return SquaredDistance(t.centres.At(int(p.A))[:t.Dim], t.centres.At(int(p.B)))
}

// Gap returns the distance between the boxes of two cells, which is a lower bound on the distances between their points.
func (t *Tree) Gap(p CellPair) float64 {
	lowA := t.lows.At(int(p.A))
	highA := t.highs.At(int(p.A))
	lowB := t.lows.At(int(p.B))
	highB := t.highs.At(int(p.B))
	sum := 0.0
	for k := range t.Dim {
		if apart := lowA[k] - highB[k]; apart > 0 {
			sum += apart * apart
		} else if apart := lowB[k] - highA[k]; apart > 0 {
			sum += apart * apart
		}
	}
	return math.Sqrt(sum)
}

// Walk divides the pairs of points in p. It offers each pair of cells to accept, and splits the wider cell if accept
// declines. A final pair cannot be split and must be accepted: it is two leaves, or one leaf with itself.
func (t *Tree) Walk(p CellPair, accept func(p CellPair, final bool) bool) {
	a, b := t.Cells[p.A], t.Cells[p.B]
	switch {
	case p.A == p.B && a.left != 0:
		t.Walk(CellPair{a.left, a.left}, accept)
		t.Walk(CellPair{a.left, a.left + 1}, accept)
		t.Walk(CellPair{a.left + 1, a.left + 1}, accept)
	case accept(p, a.left == 0 && b.left == 0):
	case b.left == 0 || a.left != 0 && a.Variance >= b.Variance:
		t.Walk(CellPair{a.left, p.B}, accept)
		t.Walk(CellPair{a.left + 1, p.B}, accept)
	default:
		t.Walk(CellPair{p.A, b.left}, accept)
		t.Walk(CellPair{p.A, b.left + 1}, accept)
	}
}

// Tasks partitions all dyads into pairs of cells that can be walked in parallel.
func (t *Tree) Tasks() (pairs []CellPair) {
	if t.twoSided {
		seconds := t.tops(2)
		for _, a := range t.tops(1) {
			for _, b := range seconds {
				pairs = append(pairs, CellPair{a, b})
			}
		}
		return pairs
	}
	tops := t.tops(0)
	for k, a := range tops {
		for _, b := range tops[k:] {
			pairs = append(pairs, CellPair{a, b})
		}
	}
	return pairs
}

// tops cuts a cell into some that each hold a small share of all the points.
func (t *Tree) tops(cell int32) (tops []int32) {
	const (
		fewestPoints = 256
		parts        = 32
	)
	for open := []int32{cell}; len(open) > 0; open = open[1:] {
		if c := t.Cells[open[0]]; int(c.Size) > max(fewestPoints, len(t.Order)/parts) {
			open = append(open, c.left, c.left+1)
		} else {
			tops = append(tops, open[0])
		}
	}
	return tops
}
