package sbm

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// A mixture is a variational fit with a fixed number of blocks: memberships tau, and the rho and b that
// are best for them.
type mixture struct {
	data    *sample
	members Memberships
	blockCounts
	// The terms of the E step. The log membership of a node in block r is ln rho_r, plus ln(1 - b_rs) for each other node
	// in block s, plus ln(b_rs / (1 - b_rs)) for each neighbour there. Row s of a matrix holds these for every r, and
	// logNoEdge has one for each way in which the other node is open to it.
	logRho    []float64
	logNoEdge [ways][]float64
	logOdds   [2][]float64

	icl, bound float64
}

// leastRate keeps the logarithms of b and 1 - b finite.
const leastRate = 1e-12

// A precision says how far EM goes. It has converged when either tolerance is met.
type precision struct {
	iterations int
	change     float64 // tolerance on the largest change of a membership
	gain       float64 // tolerance on the relative rise of the bound
	leastShare float64 // smaller memberships are 0, which keeps them sparse
}

var (
	roughPrecision = precision{iterations: 100, change: 1e-3, gain: 5e-6, leastShare: 1e-4} // for comparing starts
	finalPrecision = precision{iterations: 1000, change: 1e-6, gain: math.Inf(-1), leastShare: 1e-9}
)

// newMixture starts a fit whose blocks have the given modes.
func newMixture(data *sample, modes []int, members Memberships) *mixture {
	blocks := len(modes)
	m := &mixture{data: data, members: members, logRho: make([]float64, blocks)}
	m.logNoEdge[bothWays] = make([]float64, blocks*blocks)
	for i := range data.Sides {
		m.logOdds[i] = make([]float64, blocks*blocks)
		m.logNoEdge[i] = make([]float64, blocks*blocks)
	}
	m.blocks = blocks
	m.modes = modes
	m.mStep()
	return m
}

// iterate alternates the two steps, and reports whether they converged. No step lowers the bound.
func (m *mixture) iterate(ctx context.Context, p precision) (converged bool) {
	var spare Memberships
	for range p.iterations {
		before := m.bound
		change := m.eStep(ctx, &spare, math.Log(p.leastShare))
		if ctx.Err() != nil {
			return false
		}
		m.members, spare = spare, m.members
		m.mStep()
		if change <= p.change || m.bound-before <= p.gain*math.Abs(before) {
			return true
		}
	}
	return false
}

// mStep is the M step: rho_r is the expected share of the nodes in block r, and b_rs the expected edges over the
// expected dyads. It also scores the fit, with P free rates, D dyads and N nodes:
//
//	bound = E[ln P(A, Z)] + entropy of tau,   ICL = E[ln P(A, Z)] - (P ln D + (K - 1) ln N) / 2.
//
// With two modes, each has its own rho, and its own (K - 1) ln N.
func (m *mixture) mStep() {
	k := m.blocks
	m.blockCounts = m.data.countByBlock(m.modes, &m.members)
	clear(m.logNoEdge[bothWays])
	perPair := m.data.dyadsPerOrderedPair()
	complete := 0.0 // E[ln P(A, Z)]
	for r := range k {
		m.logRho[r] = math.Log(max(m.rho(r), math.SmallestNonzeroFloat32))
		complete += m.nodes[r] * m.logRho[r]
		for s := range k {
			if m.closed(r, s) {
				continue
			}
			edges, pairs := m.edges[r*k+s], m.dyads[r*k+s]
			b := min(max(edges/max(pairs, noDyads), leastRate), 1-leastRate)
			logEdge := math.Log(b)
			logNoEdge := math.Log1p(-b)
			complete += perPair * (edges*logEdge + max(pairs-edges, 0)*logNoEdge)
			m.logNoEdge[bothWays][s*k+r] += logNoEdge
			m.logOdds[0][s*k+r] = logEdge - logNoEdge
			if m.data.Directed {
				m.logNoEdge[bothWays][r*k+s] += logNoEdge
				m.logNoEdge[outward][s*k+r] = logNoEdge
				m.logNoEdge[inward][r*k+s] = logNoEdge
				m.logOdds[1][r*k+s] = logEdge - logNoEdge
			}
		}
	}
	m.icl = complete - m.penalty()/2
	m.bound = complete
	for _, share := range m.members.Shares {
		if share.Probability < 1 {
			m.bound -= share.Probability * math.Log(share.Probability)
		}
	}
}

func (m *mixture) penalty() float64 {
	var blocksIn [2]int
	for _, mode := range m.modes {
		blocksIn[mode]++
	}
	penalty := float64(m.data.BlockPairs(blocksIn)) * math.Log(max(m.data.dyadCount, 1))
	for mode, nodes := range m.modeSizes {
		penalty += float64(blocksIn[mode]-1) * math.Log(float64(nodes))
	}
	return penalty
}

// eStep is the E step. It gives each node in turn the memberships that are best given all the others',
// writes them to next, and returns the largest change. Non-edges enter through the blocks' sizes, so the
// step costs O(mK + nK²) at most, and far less once memberships are sparse.
func (m *mixture) eStep(ctx context.Context, next *Memberships, logLeastShare float64) (change float64) {
	k := m.blocks
	data := m.data
	next.Offsets = append(next.Offsets[:0], 0)
	next.Shares = next.Shares[:0]
	near := newSparseSum(k)
	scores := make([]float64, k)
	before := make([]float64, k)
	addRow := func(to, matrix []float64, s int32, weight float64) {
		floats.AddScaled(to, weight, matrix[int(s)*k:][:k])
	}
	// addNodes adds the terms of some other nodes to the scores of v. Those before v have been updated already.
	addNodes := func(v int32, others []int32, matrix []float64, weight float64) {
		for _, u := range others {
			if u < v {
				near.add(next.Of(u), 1)
			} else {
				near.add(m.members.Of(u), 1)
			}
		}
		for _, s := range near.blocks {
			addRow(scores, matrix, s, weight*near.values[s])
		}
		near.clear()
	}
	baseScores := make([][]float64, len(data.open)) // by kind, the scores of a node with no edges
	// addToBase counts some nodes of one kind and block in the base scores of every kind that is open to them.
	addToBase := func(kind uint8, s int32, nodes float64) {
		for own, scores := range baseScores {
			if way := wayOf(data.open[own][kind], data.open[kind][own]); way != ways {
				addRow(scores, m.logNoEdge[way], s, data.visible*nodes)
			}
		}
	}
	for kind := range baseScores {
		baseScores[kind] = slices.Clone(m.logRho)
	}
	for kind, sizes := range m.nodesOfKind {
		for s, size := range sizes {
			addToBase(uint8(kind), int32(s), size)
		}
	}
	for v := range int32(data.Nodes) {
		if v%1024 == 0 && ctx.Err() != nil {
			return 0
		}
		kind := data.kind[v]
		for _, own := range m.members.Of(v) {
			addToBase(kind, own.Block, -own.Probability)
			before[own.Block] = own.Probability
		}
		copy(scores, baseScores[kind])
		for i := range data.Sides {
			addNodes(v, data.Sides[i].Row(int(v)), m.logOdds[i], 1)
		}
		for way := range ways {
			if hidden := &data.hidden[way]; hidden.Neighbours != nil {
				addNodes(v, hidden.Row(int(v)), m.logNoEdge[way], -data.visible)
			}
		}
		if data.TwoMode() {
			m.ruleOutOtherMode(scores, data.Mode(v))
		}
		next.appendSoftmax(scores, logLeastShare)
		for _, own := range next.Of(v) {
			addToBase(kind, own.Block, own.Probability)
			change = max(change, own.Probability-before[own.Block])
		}
		for _, own := range m.members.Of(v) {
			before[own.Block] = 0
		}
	}
	return change
}

func (m *mixture) ruleOutOtherMode(scores []float64, own int) {
	for r, mode := range m.modes {
		if mode != own {
			scores[r] = math.Inf(-1)
		}
	}
}

// appendSoftmax adds a node whose shares are proportional to exp(scores).
func (m *Memberships) appendSoftmax(scores []float64, logLeastShare float64) {
	top := math.Inf(-1)
	for _, score := range scores {
		if score > top {
			top = score
		}
	}
	first := len(m.Shares)
	total := 0.0
	for r, score := range scores {
		if score-top > logLeastShare {
			weight := math.Exp(score - top)
			m.Shares = append(m.Shares, Share{int32(r), weight})
			total += weight
		}
	}
	for i := first; i < len(m.Shares); i++ {
		m.Shares[i].Probability /= total
	}
	m.Offsets = append(m.Offsets, len(m.Shares))
}
