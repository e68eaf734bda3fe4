package likelihood

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"blockfit/analysis"
	"blockfit/analysis/network"
	"blockfit/analysis/terms"
)

// Held-out dyads stay in the sums, and are filled in with their fitted means: the EM algorithm (Dempster, Laird and Rubin,
// J. R. Statist. Soc. B 39, 1977). So they change nothing but Model.Observed, and a refit costs what a fit does.
//
// Each dyad is hidden with the chance 1 - v. For any function f of a dyad,
//
//	sum of f over the hidden dyads = (1 - v) sum of f over all dyads + sum of e f over all dyads,
//
// where a dyad's excess e is v if it is hidden and v - 1 if not. The last sum has the mean zero, and is taken over the likely
// dyads alone (likely.go): those with a chance of an edge above likelyChance. They are at most 2 / likelyChance times the edges.
// For f = mu, what is left out has the variance v (1 - v) sum mu^2, which is below (1 - v) likelyChance times that of the visible
// data.
const likelyChance = 0.05

// hidden is what a model keeps of its held-out dyads.
type hidden struct {
	statistics []float64 // of the visible edges
	strength   []float64 // each node's total on those
	cells      []cell
	scale      []float64 // each pair's dyads over those that are visible
	dense      []bool    // the pairs whose density is above likelyChance; all their dyads count as likely
	complete   []bool    // the pairs in which every visible dyad is a Bernoulli edge
}

// A cell is the likely dyads between two kinds of node.
type cell struct {
	i, j          int32   // one of them
	hidden, shown int32   // how many are
	excess        float64 // their total
}

// HasHidden reports whether some dyads are held out.
func (m *Model) HasHidden() bool { return m.Visible != nil }

// VisibleShare is v.
func (m *Model) VisibleShare() float64 { return cmp.Or(m.Visible, m.Dyads).VisibleShare() }

func (m *Model) isVisible(i, j int32) bool { return m.Visible == nil || m.isAmong(m.Visible, i, j) }

// eachLikelyDyad visits the likely dyads one by one, each with its excess and about its mean. The pilot needs the visible total
// of each pair for that.
func (m *Model) eachLikelyDyad(pairTotals []float64, visit func(i, j int32, excess, mean float64)) {
	v := m.VisibleShare()
	withExcess := func(i, j int32, mean float64) {
		if m.isVisible(i, j) {
			visit(i, j, v-1, mean)
		} else if m.Contains(i, j) {
			visit(i, j, v, mean)
		}
	}
	if m.Likely != nil {
		for _, d := range m.Likely {
			withExcess(d.i, d.j, float64(d.mean))
		}
		return
	}
	apart := make([]int32, len(m.Block))
	for i := range apart {
		apart[i] = int32(i)
	}
	m.newPilot(apart, len(apart)).eachLikely(func(i, j int32, share float64) {
		withExcess(i, j, share*pairTotals[m.PairOf(i, j)]/v)
	})
}

// EachLikelyDyad visits the likely dyads of a model with held-out ones, each with its excess.
func (m *Model) EachLikelyDyad(visit func(i, j int32, excess float64)) {
	if m.HasHidden() {
		m.eachLikelyDyad(m.Phi(m.hidden.statistics), func(i, j int32, excess, _ float64) { visit(i, j, excess) })
	}
}

// findCells adds up the excess of the likely dyads, if only some dyads are visible.
func (m *Model) findCells(visible *network.Dyads) (cells []cell) {
	if !visible.HasHoldout() {
		return nil
	}
	v := visible.VisibleShare()
	add := func(c *cell, i, j int32) {
		switch {
		case m.isAmong(visible, i, j):
			c.i, c.j, c.shown = i, j, c.shown+1
		case m.Contains(i, j):
			c.i, c.j, c.hidden = i, j, c.hidden+1
		}
		c.excess = v*float64(c.hidden) - (1-v)*float64(c.shown)
	}
	if m.Likely != nil {
		places := map[[2]int32]int{}
		for _, d := range m.Likely {
			k, l := m.Kinds.Of[d.i], m.Kinds.Of[d.j]
			kinds := [2]int32{min(k, l), max(k, l)}
			at, seen := places[kinds]
			if !seen {
				at, places[kinds], cells = len(cells), len(cells), append(cells, cell{})
			}
			add(&cells[at], d.i, d.j)
		}
		return cells
	}
	p := m.newPilot(m.Kinds.Of, len(m.Kinds.Size))
	p.eachLikely(func(k, l int32, _ float64) {
		var found cell
		partners := p.members[l]
		for at, i := range p.members[k] {
			if k == l {
				partners = p.members[l][at+1:]
			}
			for _, j := range partners {
				add(&found, i, j)
			}
		}
		if found.hidden > 0 || found.shown > 0 {
			cells = append(cells, found)
		}
	})
	return cells
}

func (m *Model) densePairs() []bool {
	size, dense := make([]float64, m.Blocks), make([]bool, m.Pairs.Len())
	for _, r := range m.Block {
		size[r]++
	}
	for c, pair := range m.Pairs.All() {
		dyads := size[pair.R] * size[pair.S] / float64(1+analysis.OneIf(pair.R == pair.S))
		dense[c] = float64(m.PairEdges[c]) > likelyChance*m.VisibleShare()*dyads
	}
	return dense
}

// completeStrengths estimates each node's strength over all its dyads, with the means of the likely ones. The classes follow
// these estimates, which are rounded so that there are no more classes than in a fit to all the data.
func (m *Model) completeStrengths(pairTotals []float64) {
	m.hidden = &hidden{strength: m.Strength, dense: m.densePairs()}
	v, correction := m.VisibleShare(), make([]float64, len(m.Strength))
	m.eachLikelyDyad(pairTotals, func(i, j int32, excess, mean float64) {
		if m.Family == Bernoulli {
			mean = min(mean, 1)
		}
		correction[i] += excess * mean
		correction[j] += excess * mean
	})
	m.Strength = make([]float64, len(m.Strength))
	for i, strength := range m.hidden.strength {
		m.Strength[i] = max(0, strength+m.Unit*math.Round(correction[i]/m.Unit)) / v
	}
}

// startFilling takes the hidden dyads of each pair to be like its visible ones. Those of a dense Bernoulli pair get its density,
// since scaling up its edges could give a node more of them than it has dyads.
func (m *Model) startFilling() {
	h, dyads := m.hidden, m.Phi(m.Trials)
	h.statistics, h.cells = m.Observed, m.findCells(m.Visible)
	h.scale, h.complete = make([]float64, len(dyads)), make([]bool, len(dyads))
	visible := floats.ScaleTo(make([]float64, len(dyads)), m.VisibleShare(), dyads)
	for _, cell := range h.cells {
		visible[m.PairOf(cell.i, cell.j)] -= cell.excess
	}
	factor, density := slices.Repeat([]float64{1}, len(dyads)), make([]float64, len(dyads))
	for c, edges := range m.PairEdges {
		h.scale[c] = dyads[c] / max(visible[c], float64(edges), 1)
		if h.dense[c] && m.Family == Bernoulli {
			factor[c], density[c] = 1/h.scale[c], float64(edges)/math.Round(visible[c])
			h.complete[c] = density[c] == 1
		}
	}
	m.Observed = m.EdgeStatistics(factor)
	floats.Add(m.Observed, m.cellStatistics(h.cells, func(cell cell, c int) (y, returned float64) {
		y = float64(cell.hidden) * density[c]
		if m.Covariates.Mutual {
			if from, to, fitted := m.opposite(cell.i, cell.j); fitted {
				returned = y * density[m.PairOf(from, to)] / 2
			}
		}
		return y, returned
	}))
	m.keepPossible(m.Observed)
}

// keepPossible keeps complete pairs exactly so. It also leaves half a non-edge among the dyads of each indicator, whose edges may
// be overestimated where it makes dyads likely that the pilot does not.
func (m *Model) keepPossible(statistics []float64) {
	if m.Family != Bernoulli {
		return
	}
	for c, complete := range m.hidden.complete {
		if complete {
			m.Phi(statistics)[c] = m.Phi(m.Trials)[c]
		}
	}
	nonEdges, totals := m.DyadCount()-floats.Sum(m.Phi(statistics)), m.Terms(statistics)
	for t, column := range m.Covariates.Columns[:m.TermCount-analysis.OneIf(m.Covariates.Mutual)] {
		if column.Binary {
			totals[t] = min(totals[t], m.Terms(m.Trials)[t]+(column.Offset*nonEdges-0.5)/column.Unit)
		}
	}
}

// cellStatistics returns the sufficient statistics of some cells, given each one's total and its part in that of mutual.
func (m *Model) cellStatistics(cells []cell, total func(cell cell, pair int) (y, returned float64)) []float64 {
	statistics, row, other := m.Vector(), m.Covariates.NewRow(), make([]int32, 1)
	for _, cell := range cells {
		y, returned := total(cell, m.PairOf(cell.i, cell.j))
		var x []terms.Entry
		if m.TermCount > 0 && y != 0 {
			other[0] = cell.j
			row.Load(cell.i, other)
			x = row.Entries(0)
		}
		m.addDyad(statistics, cell.i, cell.j, y, x)
		if m.Covariates.Mutual {
			m.Terms(statistics)[m.TermCount-1] += returned
		}
	}
	return statistics
}

// excessStatistics returns the sufficient statistics of e mu over some cells.
func (p *Point) excessStatistics(cells []cell) []float64 {
	return p.Model.cellStatistics(cells, func(cell cell, c int) (float64, float64) {
		mean, _, returned := p.Dyad(cell.i, cell.j)
		if p.Model.hidden.complete[c] {
			mean, returned = 1, returned/mean
		}
		return cell.excess * mean, cell.excess * returned
	})
}

// FillHidden is the E step: it fills in the model's held-out dyads from a fit to its statistics. If that would move no statistic
// by a tenth of its standard deviation, at this dispersion, it changes nothing and returns false.
func (p *Point) FillHidden(dispersion float64) (moved bool) {
	m := p.Model
	filled := p.excessStatistics(m.hidden.cells)
	floats.Add(filled, m.hidden.statistics)
	// These are the fit's expected statistics, less any pseudo-counts. So an empty pair stays empty.
	floats.AddScaled(filled, 1-m.VisibleShare(), m.Observed)
	m.keepPossible(filled)
	variances := slices.Concat(p.EffectWeight, make([]float64, m.TermCount), p.PairWeight)
	for t := range m.TermCount {
		m.Terms(variances)[t] = p.GramRow(t)[t]
	}
	const tolerance = 0.1
	for k, variance := range variances {
		moved = moved || math.Abs(filled[k]-m.Observed[k]) > tolerance*math.Sqrt(dispersion*(variance+dispersion/2))
	}
	if moved {
		m.Observed = filled
	}
	return moved
}

// A HeldOut scores parameters on dyads that their model did not see.
type HeldOut struct {
	share      float64   // of all dyads
	statistics []float64 // of the held-out edges, less those of e mu
}

// HeldOut returns the scorer of the dyads that are hidden from the point's model, but are among the wider ones. The sum of
// e b(eta) is taken as linear around the point, which is to be the ML fit. Over all folds, the errors of that cancel.
func (p *Point) HeldOut(wider *network.Dyads) HeldOut {
	m := p.Model
	h := HeldOut{wider.VisibleShare() - m.VisibleShare(), p.excessStatistics(m.findCells(wider))}
	floats.Sub(h.statistics, p.excessStatistics(m.hidden.cells))
	heldOut := func(i, j int32) bool { return !m.isVisible(i, j) && m.isAmong(wider, i, j) }
	m.eachEdgeWhere(heldOut, func(i, j int32, y float64, x []terms.Entry) { m.addDyad(h.statistics, i, j, y, x) })
	return h
}

// LogLik returns the held-out log-likelihood, without the log-factorials, given the log-partition function of all dyads.
func (h HeldOut) LogLik(theta []float64, logPartition float64) float64 {
	return floats.Dot(theta, h.statistics) - h.share*logPartition
}
