package sbm

import (
	"math"
	"slices"

	"blockfit/analysis"
	"blockfit/analysis/network"
	"blockfit/analysis/sbm/internal/description"
)

// TypicalWeights returns the geometric mean of the weights of the edges from each block to each other, where there are any.
func TypicalWeights(net *network.Network, labels []int32) [][]analysis.Float {
	blocks := int(slices.Max(labels)) + 1
	logs, edges := make([]float64, blocks*blocks), make([]float64, blocks*blocks)
	pairs := network.GroupPairs{Groups: blocks, Ordered: net.Directed()}
	for edge := range net.Edges() {
		pair := pairs.Index(int(labels[edge.Source]), int(labels[edge.Target]))
		logs[pair] += math.Log(edge.Weight)
		edges[pair]++
	}
	typical := make([][]analysis.Float, blocks)
	for r := range typical {
		typical[r] = make([]analysis.Float, blocks)
		for s := range blocks {
			typical[r][s] = analysis.NoFloat()
			if pair := pairs.Index(r, s); edges[pair] > 0 {
				typical[r][s] = analysis.Float(math.Exp(logs[pair] / edges[pair]))
			}
		}
	}
	return typical
}

// In a scored graph a state keeps the sum of the edges' scores beside every count of edges. What follows keeps those sums,
// and finds the changes in description.Graph.WeightGain.

// scoreRow returns the sums of scores of block r on side i.
func (s *state) scoreRow(i int, r int32) []float64 {
	return s.counts[i].scores[int(r)*s.capacity:][:s.capacity]
}

func (s *state) sumScores(i int) {
	c, side := &s.counts[i], &s.Sides[i]
	c.scores = analysis.Zeroed(c.scores, s.capacity*s.capacity)
	c.scoreToBlock = analysis.Zeroed(c.scoreToBlock, s.capacity)
	for v, r := range s.label {
		row := s.scoreRow(i, r)
		for k := side.Offsets[v]; k < side.Offsets[v+1]; k++ {
			row[s.label[side.Neighbours[k]]] += side.Scores[k]
		}
	}
	if !s.Directed {
		for _, r := range s.used {
			s.scoreRow(i, r)[r] /= 2
		}
	}
}

func (s *state) weightsGain() (gain float64) {
	for _, r := range s.used {
		scores := s.scoreRow(0, r)
		for t, m := range s.row(0, r) {
			if m > 0 && (t <= int(r) || s.Directed) {
				gain += s.WeightGain(m, scores[t])
			}
		}
	}
	return gain
}

// countScores sums the scores of the edges of v by block.
func (c *sideCounts) countScores(side *description.Side, label []int32, v int32) {
	scores := side.Scores[side.Offsets[v]:]
	for k, u := range side.Row(int(v)) {
		c.scoreToBlock[label[u]] += scores[k]
	}
}

func (c *sideCounts) clearScores(own int32) {
	for _, t := range c.neighbourBlocks {
		c.scoreToBlock[t] = 0
	}
	c.scoreToBlock[own] = 0
}

// highestScoring returns the block, among some, to which the edges have the highest sum of scores.
func highestScoring(blocks []int32, scores []float64) int32 {
	highest := blocks[0]
	for _, t := range blocks[1:] {
		if scores[t] > scores[highest] {
			highest = t
		}
	}
	return highest
}

// A bundle is some edges and the sum of their scores.
type bundle struct {
	edges int32
	score float64
}

func (b bundle) plus(other bundle) bundle {
	return bundle{b.edges + other.edges, b.score + other.score}
}
func (b bundle) minus(other bundle) bundle {
	return bundle{b.edges - other.edges, b.score - other.score}
}

// cell returns the edges from block r to block t on side i.
func (s *state) cell(i int, r, t int32) bundle {
	k := int(r)*s.capacity + int(t)
	return bundle{s.counts[i].matrix[k], s.counts[i].scores[k]}
}

// pendingTo returns the edges from the node of the pending move to block t.
func (c *sideCounts) pendingTo(t int32) bundle { return bundle{c.toBlock[t], c.scoreToBlock[t]} }

func (s *state) gainOf(b bundle) float64 { return s.WeightGain(b.edges, b.score) }

// weightsGainOfRemoval returns the gain of taking the node of the pending move out of its block r.
func (s *state) weightsGainOfRemoval(r int32) (gain float64) {
	inside := s.cell(0, r, r)
	gain -= s.gainOf(inside)
	for i := range s.counts {
		c := &s.counts[i]
		for _, t := range c.neighbourBlocks {
			cell := s.cell(i, r, t)
			gain += s.gainOf(cell.minus(c.pendingTo(t))) - s.gainOf(cell)
		}
		inside = inside.minus(c.pendingTo(r))
	}
	return gain + s.gainOf(inside)
}

// weightsGainOfArrival returns the gain of putting that node in another block, once it is out of block r.
func (s *state) weightsGainOfArrival(r, to int32) (gain float64) {
	inside := s.cell(0, to, to)
	gain -= s.gainOf(inside)
	for i := range s.counts {
		c := &s.counts[i]
		between := s.cell(i, to, r).minus(s.counts[s.Mirror(i)].pendingTo(to))
		gain += s.gainOf(between.plus(c.pendingTo(r))) - s.gainOf(between)
		for _, t := range c.neighbourBlocks {
			if t != to {
				cell := s.cell(i, to, t)
				gain += s.gainOf(cell.plus(c.pendingTo(t))) - s.gainOf(cell)
			}
		}
		inside = inside.plus(c.pendingTo(to))
	}
	return gain + s.gainOf(inside)
}

// weightsGainOfMerge returns the gain of joining block t to the r of beginMerge.
func (s *state) weightsGainOfMerge(r, t int32) (gain float64) {
	inside := s.cell(0, r, r).plus(s.cell(0, t, t))
	gain -= s.gainOf(s.cell(0, r, r)) + s.gainOf(s.cell(0, t, t))
	for i := range s.counts {
		for _, u := range s.counts[i].adjacent {
			if b := s.cell(i, t, u); b.edges > 0 && u != r && u != t {
				a := s.cell(i, r, u)
				gain += s.gainOf(a.plus(b)) - s.gainOf(a) - s.gainOf(b)
			}
		}
		gain -= s.gainOf(s.cell(i, r, t))
		inside = inside.plus(s.cell(i, r, t))
	}
	return gain + s.gainOf(inside)
}

// moveScores moves the scores of the pending move's edges from block r to another.
func (s *state) moveScores(r, to int32) {
	for i := range s.counts {
		c := &s.counts[i]
		for _, t := range c.neighbourBlocks {
			s.addScore(i, r, t, -c.scoreToBlock[t])
			s.addScore(i, to, t, c.scoreToBlock[t])
		}
		s.addScore(i, r, r, -c.scoreToBlock[r])
		s.addScore(i, to, r, c.scoreToBlock[r])
	}
}

// absorbScores moves all the scores of block t to block r.
func (s *state) absorbScores(r, t int32) {
	for i := range s.counts {
		for u, score := range s.scoreRow(i, t) {
			if score != 0 {
				s.addScore(i, t, int32(u), -score)
				if int32(u) == t {
					u = int(r)
				}
				s.addScore(i, r, int32(u), score)
			}
		}
	}
}

// addScore adds to cell (r, t) of side i, and to the cell that mirrors it.
func (s *state) addScore(i int, r, t int32, score float64) {
	s.scoreRow(i, r)[t] += score
	if r != t || s.Directed {
		s.scoreRow(s.Mirror(i), t)[r] += score
	}
}
