package figures

import (
	"cmp"
	"math"
	"slices"

	"blockfit/reports/figures/canvas"
)

// newRows lays the blocks of the first mode out in a row above those of the second. Labels lie outside the rows: level where
// they have room, and upright otherwise.
func newRows(blocks []Block, rows [2][]int, width float64) layout {
	l := layout{slots: make([]slot, len(blocks)), font: labelFont.Aligned(canvas.Middle)}
	inner := width - 2*margin
	l.spacing = inner / float64(max(len(rows[0]), len(rows[1])))
	l.font.Size = labelSize(l.spacing)
	l.sizeBlocks(blocks, largestSize(blocks))
	apart := max(130, 0.24*width)
	var reach [2]float64 // from the origin to the far end of each row's labels
	for mode, row := range rows {
		step, outward := inner/float64(len(row)), float64(2*mode-1)
		upright := slices.ContainsFunc(row, func(b int) bool { return l.font.Measure(blocks[b].Label)+gap > step })
		start := apart/2 + l.largestBlock() + gap
		for k, b := range row {
			s := &l.slots[b]
			s.at = canvas.Pt(step*(float64(k)+0.5)-inner/2, outward*apart/2)
			s.lines = l.font.Wrap(blocks[b].Label, min(longLabel, width/2), 1)
			depth := l.font.Size
			if upright {
				depth, s.labelAngle = widest(s.lines, l.font), upward
			}
			s.labelAt = canvas.Pt(s.at.X, outward*(start+depth/2))
			reach[mode] = max(reach[mode], start+depth)
		}
	}
	l.thinned = l.thinLabels(blocks)
	l.centre, l.height = canvas.Pt(width/2, reach[0]), reach[0]+reach[1]
	l.route = func(from, to int) bezier {
		p, q := l.slots[from].at, l.slots[to].at
		bend := canvas.Pt(0, 0.3*(q.Y-p.Y)) // so that a link leaves its row before it passes a neighbour
		return bezier{p, p.Add(bend), q.Sub(bend), q}
	}
	return l
}

// rowOrders orders the blocks of each mode so that few strong links cross. It starts from the order of a ring, and sorts each
// row in turn by the mean place of its partners: the barycentre method of Sugiyama, Tagawa and Toda (1981), "Methods for visual
// understanding of hierarchical system structures", IEEE Transactions on Systems, Man, and Cybernetics 11, 109–125,
// doi:10.1109/TSMC.1981.4308636.
func rowOrders(blocks []Block, links []Link) (rows [2][]int) {
	for _, b := range ringOrder(blocks, false, links) {
		rows[blocks[b].Mode] = append(rows[blocks[b].Mode], b)
	}
	const sweeps = 8
	for sweep := range sweeps {
		place := make([]float64, len(blocks))
		for _, row := range rows {
			for k, b := range row {
				place[b] = (float64(k) + 0.5) / float64(len(row))
			}
		}
		moments, weights := make([]float64, len(blocks)), make([]float64, len(blocks))
		for _, link := range links {
			if !link.Faint {
				moments[link.From] += link.Weight * place[link.To]
				moments[link.To] += link.Weight * place[link.From]
				weights[link.From] += link.Weight
				weights[link.To] += link.Weight
			}
		}
		barycentre := func(b int) float64 {
			if weights[b] == 0 {
				return place[b]
			}
			return math.Round(1e9*moments[b]/weights[b]) / 1e9 // rounding must not part blocks with the same partners
		}
		slices.SortStableFunc(rows[sweep%2], func(a, b int) int { return cmp.Compare(barycentre(a), barycentre(b)) })
	}
	return rows
}
