package figures

import (
	"math"

	"blockfit/analysis"
	"blockfit/reports/figures/canvas"
)

// A ring is a circular layout of blocks. Unlike a force layout it has no randomness, runs no edge through a block, and leaves
// the outside free for loops and labels. As in Gansner and Koren (2006), "Improved circular layouts", Graph Drawing, LNCS 4372,
// 386–398, the order is chosen to keep links short; here [seriate] chooses it.
type ring struct {
	layout
	radius float64
	angles []float64 // of each block
}

// newRing returns the largest ring that fits the width. Labels lie level where they have room, and
// along the rays otherwise.
func newRing(blocks []Block, order []int, width float64) layout {
	r := ring{angles: make([]float64, len(blocks))}
	r.slots, r.font = make([]slot, len(blocks)), labelFont.Aligned(canvas.Middle)
	// Each block takes one unit of the circumference, and a change of group a little more. turn ends as the total.
	places, turn := make([]float64, len(blocks)), 0.0
	for k, b := range order {
		places[b] = turn
		turn++
		if blocks[b].Group != blocks[order[(k+1)%len(order)]].Group {
			turn += 0.35
		}
	}
	first := (turn - places[order[len(order)-1]]) / 2 // the top of the ring lies between the last block and the first
	for b := range blocks {
		r.angles[b] = upward + 2*math.Pi*(first+places[b])/turn
	}
	fits := func(radius float64, level bool, longest float64) bool {
		r.radius, r.spacing = radius, 2*math.Pi*radius/turn
		r.font.Size = min(labelSize(r.spacing), max(leastFont, width/31))
		bounds := r.arrange(blocks, level, longest)
		r.centre, r.height = canvas.Pt((width-bounds.left-bounds.right)/2, -bounds.top), bounds.bottom-bounds.top
		return bounds.right-bounds.left <= width-2*margin
	}
	leastRadius := min(0.24*width, max(50, 11*turn/(2*math.Pi)))
	for _, level := range []bool{true, false} {
		// Labels are broken or shortened only as far as the least ring needs, and the ring then takes the room that is left.
		longest := float64(longLabel)
		for !fits(leastRadius, level, longest) && longest > 20 {
			longest *= 0.9
		}
		for radius := min(width/2, 70+11*turn); !fits(radius, level, longest) && radius > 30; {
			radius -= 2
		}
		r.thinned = r.thinLabels(blocks)
		if !r.thinned {
			break
		}
	}
	for b, angle := range r.angles {
		r.slots[b].at = canvas.Polar(r.radius, angle)
	}
	r.route = r.curve
	return r.layout
}

// curve routes a loop outside the ring, and any other link as an arch inside it.
func (r ring) curve(from, to int) bezier {
	if from == to {
		// A curve that starts and ends at one point reaches three quarters of the way to its control points.
		angle, inset := r.angles[from], 0.5*r.slots[from].radius
		start := canvas.Polar(r.radius+inset, angle)
		out := canvas.Polar((inset+r.loopLength()-1)/0.75, angle)
		side := canvas.Polar(min(1.55*r.loopLength(), 0.95*r.spacing), angle+upward)
		return bezier{start, start.Add(out).Add(side), start.Add(out).Sub(side), start}
	}
	p, q := r.slots[from].at, r.slots[to].at
	chord := q.Sub(p)
	// Most links are short, so they arch high to use the empty middle. With few blocks they need not.
	depth := min(0.5, 0.52*math.Pow(chord.Length()/r.radius, 0.6)) * min(1, 0.15+float64(len(r.slots))/24)
	return bezier{p, p.Times(1 - depth).Add(chord.Times(0.15)), q.Times(1 - depth).Sub(chord.Times(0.15)), q}
}

// loopLength is how far a loop reaches beyond its block.
func (r ring) loopLength() float64 { return min(20, max(0.36*r.spacing, min(11, 0.7*r.spacing))) }

// arrange sizes the blocks, places the labels, and returns the bounds of everything.
func (r ring) arrange(blocks []Block, level bool, longestLabel float64) box {
	r.sizeBlocks(blocks, largestSize(blocks))
	outer := r.radius + r.largestBlock() + r.loopLength() + gap
	var bounds box
	for b, block := range blocks {
		s := &r.slots[b]
		s.lines = r.font.Wrap(block.Label, longestLabel, 1+analysis.OneIf(level))
		distance := outer
		if r.spacing > roomy { // the label can come close to a small block
			distance -= r.largestBlock() - s.radius
		}
		width, height, ray := widest(s.lines, r.font), r.font.Size*float64(len(s.lines)), canvas.Polar(1, r.angles[b])
		var labelBox box
		if level { // slide the label so that its side or corner, not its middle, meets the ray
			slide := ray.Times(1 / max(math.Abs(ray.X), math.Abs(ray.Y)))
			s.labelAt, s.labelAngle = ray.Times(distance).Add(canvas.Pt(max(-1, min(1, 3*ray.X))*width/2, slide.Y*height/2)), 0
			labelBox = boxAround(s.labelAt, width+4, height)
		} else {
			s.labelAt, s.labelAngle = ray.Times(distance+width/2), math.Atan(ray.Y/ray.X) // never upside down
			labelBox = boxAround(s.labelAt, math.Abs(ray.X)*width+height, math.Abs(ray.Y)*width+height)
		}
		side := 2 * (s.radius + r.loopLength())
		bounds = bounds.with(labelBox).with(boxAround(ray.Times(r.radius), side, side))
	}
	return bounds
}

// ringOrder keeps each group together, and sets groups (or blocks, without groups) with strong links
// side by side.
func ringOrder(blocks []Block, byGroup bool, links []Link) []int {
	unit, members := make([]int, len(blocks)), [][]int{}
	units := map[int]int{}
	for b, block := range blocks {
		u, seen := units[block.Group]
		if !seen || !byGroup {
			u = len(members)
			units[block.Group] = u
			members = append(members, nil)
		}
		unit[b] = u
		members[u] = append(members[u], b)
	}
	n := len(members)
	ties := make([]float64, n*n)
	for _, link := range links {
		if u, v := unit[link.From], unit[link.To]; !link.Faint {
			ties[min(u, v)*n+max(u, v)] += link.Weight / float64(len(members[u])*len(members[v]))
		}
	}
	var order []int
	for _, u := range seriate(n, func(u, v int) float64 { return ties[min(u, v)*n+max(u, v)] }) {
		order = append(order, members[u]...)
	}
	return order
}
