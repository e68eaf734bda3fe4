package change

import (
	"context"

	"blockfit/analysis/blockmodel/internal/inference"
	"blockfit/analysis/blockmodel/internal/likelihood"
	"blockfit/analysis/blockmodel/internal/pairs"
)

// A Fit is an ML fit, with its place among the others.
type Fit struct {
	At     *likelihood.Point
	Assume inference.Assumptions
	// Node gives each node of the model a number that it has in every fit, in the same order. Unit gives it the unit of the
	// [Design] with which it is deleted.
	Node, Unit []int32
	Pair       []int // the fit's place of each pair of the design, or pairs.None
	Term       []int // and of each of its terms
}

// A period is a fit, reduced to the pairs and the terms of the design.
type period struct {
	Fit
	shared []int // the design's place of each of the fit's pairs, or pairs.None
	cells  []cell
	terms  []term
	moves  [][]move // by unit; see jackknife
}

// A cell is one pair in one period.
type cell struct {
	count
	edges, dyads float64
	phi, fitted  float64 // in the period's own fit
	information  float64 // there; 0 if the pair is empty or complete
	// weight turns the total into counts that vary about as the model's do. It leaves out the pair's own dispersion, which
	// would give the least weight to the periods with the largest totals.
	weight     float64
	dispersion float64 // the total's variance over its information
	// sharing is the variance of the level if each node's liking of each block had the variance 1, and fewest counts the nodes of
	// the smaller block.
	sharing, fewest float64
}

// absent stands for a pair that a period lacks. It has no dyads, and just enough weight to give the missing block an activity.
var absent = cell{count: count{observed: 1}, fitted: 1, weight: 1e-9, dispersion: 1e9}

// measureSharing takes the sizes of the pair's blocks. A block of one node is that node, and no sample.
func (n *cell) measureSharing(sizes [2]float64, within bool) {
	n.fewest = max(sizes[0], sizes[1])
	for _, size := range sizes {
		if size > 1 {
			n.sharing, n.fewest = n.sharing+1/size, min(n.fewest, size)
		}
	}
	if within {
		n.sharing *= 2
	}
}

// A term is a coefficient in one period, in its covariate's own unit.
type term struct {
	estimate, variance float64
	slope              []float64 // of each pair's level on it
}

func newPeriod(ctx context.Context, d *Design, f Fit) (*period, error) {
	s, err := inference.NewSensitivity(ctx, f.At, f.Assume)
	if err != nil {
		return nil, err
	}
	at, m := f.At, f.At.Model
	p := &period{Fit: f, shared: make([]int, m.Pairs.Len())}
	for own := range p.shared {
		p.shared[own] = pairs.None
	}
	sizes := make([]float64, m.Pairs.Blocks())
	for _, block := range m.Block {
		sizes[block]++
	}
	for c, own := range f.Pair {
		if own == pairs.None {
			p.cells = append(p.cells, absent)
			continue
		}
		p.shared[own] = c
		fitted := m.Phi(at.Expected)[own]
		cell := cell{
			count: newCount(m.Phi(m.Observed)[own], fitted, at.PairWeight[own]),
			edges: float64(m.PairEdges[own]), dyads: m.Phi(m.Trials)[own], phi: m.Phi(at.Theta)[own], fitted: fitted,
			weight: 1 / (f.Assume.Dispersion.Used * s.Inflation[own]), dispersion: s.Dispersion[own] * s.Inflation[own],
		}
		pair := m.Pairs.At(own)
		cell.measureSharing([2]float64{sizes[pair.R], sizes[pair.S]}, pair.R == pair.S)
		if !m.IsEmpty(own) && !m.IsComplete(own) {
			cell.information = at.PairWeight[own]
		}
		p.cells = append(p.cells, cell)
	}
	for _, own := range f.Term {
		unit := m.Covariates.Columns[own].Unit
		t := term{estimate: m.Terms(at.Theta)[own] / unit, variance: s.TermVariance[own] / (unit * unit)}
		t.slope = make([]float64, len(f.Pair))
		for c, pair := range f.Pair {
			if pair != pairs.None {
				t.slope[c] = s.Slope[own][pair] * unit
			}
		}
		p.terms = append(p.terms, t)
	}
	if f.Assume.Robust {
		p.recordMoves(ctx, s, len(d.Stratum))
	}
	return p, ctx.Err()
}
