package mergesplit

import "blockfit/analysis/sbm/internal/description"

// scoreSums adds up the scores of the weights wherever the finest level counts edges, with the same conventions. The methods
// of a nil scoreSums do nothing, which suits a graph without scores.
type scoreSums struct {
	graph *description.Graph
	level *level

	pairs [2][]float64 // beside level.edges
	to    [2][]float64 // beside links.to
	loops float64      // beside links.loops
}

func (w *scoreSums) row(i int, r int32) []float64 {
	return w.pairs[i][int(r)*w.level.capacity:][:w.level.capacity]
}

// grow comes before that of the level.
func (w *scoreSums) grow(capacity int) {
	if w == nil {
		return
	}
	for i := range w.graph.Sides {
		w.pairs[i] = widened(w.pairs[i], w.level.capacity, capacity)
		w.to[i] = lengthened(w.to[i], capacity)
	}
}

// clear comes before the level gathers other links.
func (w *scoreSums) clear() {
	if w == nil {
		return
	}
	w.loops = 0
	for i, blocks := range w.level.links.blocks {
		for _, t := range blocks {
			w.to[i][t] = 0
		}
	}
}

func (w *scoreSums) gatherNode(v int32) {
	if w == nil {
		return
	}
	for i := range w.graph.Sides {
		side := &w.graph.Sides[i]
		scores := side.Scores[side.Offsets[v]:]
		for e, u := range side.Row(int(v)) {
			w.to[i][w.level.label[u]] += scores[e]
		}
	}
}

func (w *scoreSums) gatherMembers(r int32) {
	if w == nil {
		return
	}
	w.loops = w.row(0, r)[r]
	for i, blocks := range w.level.links.blocks {
		for _, t := range blocks {
			w.to[i][t] = w.row(i, r)[t]
		}
	}
}

// count adds the gathered scores to the row of block r.
func (w *scoreSums) count(r int32) {
	if w == nil {
		return
	}
	for i, blocks := range w.level.links.blocks {
		for _, t := range blocks {
			w.row(i, r)[t] += w.to[i][t]
		}
	}
}

// shift takes the gathered scores from block r and gives them to block s.
func (w *scoreSums) shift(r, s int32) {
	if w == nil {
		return
	}
	for i := range w.graph.Sides {
		from, to := w.row(i, r), w.row(i, s)
		for _, t := range w.level.links.blocks[i] {
			sum := w.to[i][t]
			from[t] -= sum
			to[t] += sum
			back := w.row(w.graph.Mirror(i), t)
			back[r] -= sum
			back[s] += sum
		}
		from[r] -= w.loops
		to[s] += w.loops
	}
}

// delta returns the change in the weights' part of the length if the gathered nodes moved from r to s.
func (w *scoreSums) delta(r, s int32) (delta float64) {
	if w == nil {
		return 0
	}
	k, sides := &w.level.links, len(w.graph.Sides)
	for i := range sides {
		for _, t := range k.blocks[i] {
			if t != r && t != s {
				delta += w.pairDelta(i, r, t, -k.to[i][t], -w.to[i][t])
				delta += w.pairDelta(i, s, t, k.to[i][t], w.to[i][t])
			}
		}
		delta += w.pairDelta(i, r, s, k.across(i, r, s, sides), w.to[w.graph.Mirror(i)][r]-w.to[i][s])
	}
	delta += w.pairDelta(0, r, r, -k.within(r, sides), -w.within(r))
	return delta + w.pairDelta(0, s, s, k.within(s, sides), w.within(s))
}

func (w *scoreSums) within(r int32) float64 { return w.loops + w.to[0][r] + w.to[w.graph.Mirror(0)][r] }

// pairDelta returns the change in length if the pair r, t of side i had more edges, whose scores add up to sum.
func (w *scoreSums) pairDelta(i int, r, t, edges int32, sum float64) float64 {
	oldEdges, oldSum := w.level.row(i, r)[t], w.row(i, r)[t]
	newEdges, newSum := oldEdges+edges, oldSum+sum
	if r == t && !w.graph.Directed {
		return w.graph.WeightGain(oldEdges/2, oldSum/2) - w.graph.WeightGain(newEdges/2, newSum/2)
	}
	return w.graph.WeightGain(oldEdges, oldSum) - w.graph.WeightGain(newEdges, newSum)
}
