package figures

import (
	"cmp"
	"math"
	"slices"

	"blockfit/reports/figures/canvas"
	"blockfit/reports/internal/seq"
)

// A layout places the blocks of a graph about an origin, and routes its links.
type layout struct {
	slots   []slot       // of each block
	centre  canvas.Point // the origin, from the top left corner
	height  float64
	spacing float64 // the distance between neighbours
	font    canvas.Font
	thinned bool // some labels had no room
	route   func(from, to int) bezier
}

// A slot is the place of a block and of its label.
type slot struct {
	at         canvas.Point
	radius     float64
	lines      []string // of the label
	labelAt    canvas.Point
	labelAngle float64
}

func (s slot) labels(font canvas.Font) []canvas.Label {
	return stacked(s.labelAt, s.lines, font.Turned(s.labelAngle))
}

// A bezier is the four control points of a cubic curve.
type bezier [4]canvas.Point

// at returns the point (1-t)^3 p0 + 3 (1-t)^2 t p1 + 3 (1-t) t^2 p2 + t^3 p3.
func (p bezier) at(t float64) canvas.Point {
	u := 1 - t
	return p[0].Times(u * u * u).Add(p[1].Times(3 * u * u * t)).Add(p[2].Times(3 * u * t * t)).Add(p[3].Times(t * t * t))
}

// toOneSide bends an arc to its left, so that it lies apart from the opposite arc.
func (p bezier) toOneSide() bezier {
	chord := p[3].Sub(p[0])
	side := chord.Rotated(upward).Times(min(0.15, 12/chord.Length()))
	return bezier{p[0], p[1].Add(side), p[2].Add(side), p[3]}
}

// roomy is the spacing beyond which no neighbour is near.
const roomy = 70

func (l layout) largestBlock() float64 { return min(21, max(0.33*l.spacing, min(9, 0.42*l.spacing))) }

func largestSize(blocks []Block) int {
	return slices.MaxFunc(blocks, func(a, b Block) int { return cmp.Compare(a.Size, b.Size) }).Size
}

// sizeBlocks gives each disc an area in proportion to its block's size.
func (l layout) sizeBlocks(blocks []Block, largest int) {
	for b, block := range blocks {
		share := float64(block.Size) / float64(max(largest, 1))
		l.slots[b].radius = max(min(3, l.largestBlock()), l.largestBlock()*math.Sqrt(share))
	}
}

// labelSize is the size of font that suits neighbours so far apart.
func labelSize(spacing float64) float64 { return min(12, max(leastFont, 0.55*spacing+1.5)) }

// thinLabels drops each label that would touch that of a larger block, and reports whether it dropped any.
func (l layout) thinLabels(blocks []Block) (thinned bool) {
	var taken []canvas.Area
	for _, b := range largestFirst(blocks) {
		s := &l.slots[b]
		areas := seq.Map(s.labels(l.font), func(line canvas.Label) canvas.Area {
			if s.labelAngle == 0 {
				line.Font.Size *= 1.15 // level labels that nearly touch would read as one
			}
			return line.Area()
		})
		if slices.ContainsFunc(areas, func(area canvas.Area) bool { return slices.ContainsFunc(taken, area.Overlaps) }) {
			s.lines, thinned = nil, true
		} else {
			taken = append(taken, areas...)
		}
	}
	return thinned
}

func largestFirst(blocks []Block) []int {
	order := seq.Indices(len(blocks))
	slices.SortStableFunc(order, func(a, b int) int { return blocks[b].Size - blocks[a].Size })
	return order
}
