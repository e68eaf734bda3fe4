package likelihood

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"blockfit/analysis"
	"blockfit/analysis/blockmodel/internal/ldl"
	"blockfit/analysis/blockmodel/internal/pairs"
	"blockfit/analysis/blockmodel/internal/solver"
)

// information is the [solver.Information] at a point. Its preconditioner has two levels. The coarse level solves the Newton
// equations exactly as if the nodes of a block moved together. The fine level is Jacobi's, for how each effect moves apart from
// its block. That is exact for block effects, and nearly so in a sparse network.
//
// On the coarse level, let y hold a shift for each block and the active terms, and z_c be the mean row of the design for y in
// the pair of blocks c. Let nu be the Lagrange multipliers of the constraints on phi, and n_c mark the constraints that c is in.
// A pair that may move, with weight W_c and residual r_c, moves by (r_c - n_c . nu) / W_c - z_c . y. That leaves
//
//	[ N   G' ] [nu]   [ sum n_c r_c / W_c ]      N = sum n_c n_c' / W_c,   G = sum z_c n_c',
//	[ G  -M  ] [y ] = [ sum z_c r_c - r_y ],     with sums over the pairs that may move,
//
// where M is the information on y from the other pairs and from within pairs. The size of this system is twice the blocks plus
// the terms, however many phi are active.
//
// Letting a pair move adds u u' / W_c to the matrix, with u = (n_c, W_c z_c), so the factors follow the active set by updates.
// They also outlive an evaluation, with the weights of their own point, until those are too far off.
//
// In a rectangular table, one constraint of each connected set of active pairs and one shift are redundant, and are grounded.
// Under mutual, the covariance of opposite pairs is left out.
type information struct {
	point *Point

	active      []bool // for which the system is factored; empty if it is not
	moving      []int  // the active pairs
	activeTerms []int
	system      ldl.Matrix
	updates     int       // since the system was built
	place       []int     // of each block's multiplier among the unknowns
	weight      []float64 // W_c
	termMeans   []float64 // of each active term in each pair of blocks
	unknowns    []float64 // nu, then y

	// Of a rectangular table:
	forest       pairs.Forest // of the active pairs
	grounding    []float64    // what is added to the diagonal of each block's multiplier
	shrinker     *pairs.Shrinker
	metric, pull []float64 // its scratch
}

// leastWeight keeps the system well posed where a small penalty lets an empty pair's mean vanish.
const leastWeight = 1e-10

func (h *information) Multiply(v, product []float64) { h.point.MultiplyInformation(v, product) }

func (h *information) Precondition(active []bool, residual, step []float64) error {
	if !slices.Equal(active, h.active) && !h.update(active) && !h.factor(active) {
		h.discardFactors()
		return solver.ErrSingular
	}
	m := h.point.Model
	if !m.Pairs.Rectangular() {
		h.solve(residual, step)
		m.Pairs.Constrain(m.Phi(step))
		return nil
	}
	h.balance(m.Effects(residual))
	h.forest.Reduce(m.Phi(residual))
	h.solve(residual, step)
	h.forest.Constrain(m.Phi(step))
	return nil
}

// balance gives the senders and the receivers the same total residual, as they have but for rounding. Raising the effects of the
// one and lowering those of the other changes no dyad, so conjugate gradients would follow any difference without bound.
func (h *information) balance(residual []float64) {
	m, weight := h.point.Model, h.point.EffectWeight
	senders := m.FirstEffect[m.Pairs.Rows()]
	excess := floats.Sum(residual[:senders]) - floats.Sum(residual[senders:])
	floats.AddScaled(residual[senders:], excess/floats.Sum(weight[senders:]), weight[senders:])
}

// Shrink takes the pairs' weights as the metric. That is exact without mutual, and with it at least half of the information.
func (h *information) Shrink(x, score, penalty []float64) {
	const leastShrinkWeight = 1e-2 // it bounds how much a step magnifies the rounding errors of the score
	m := h.point.Model
	if h.shrinker == nil {
		h.shrinker, h.metric, h.pull = m.Pairs.NewShrinker(), make([]float64, m.Pairs.Len()), make([]float64, m.Pairs.Len())
	}
	least, pairScore := leastShrinkWeight*m.Unit, m.Phi(score)
	for c, phi := range m.Phi(x) {
		h.metric[c] = max(h.point.PairWeight[c], least)
		h.pull[c] = h.metric[c]*phi + pairScore[c]
	}
	h.shrinker.Shrink(m.Phi(x), h.metric, h.pull, m.Phi(penalty))
}

func (h *information) discardFactors() { h.active = h.active[:0] }

// discardStaleFactors is for after the point has moved. Weights that are a little off cost fewer iterations than new factors
// would.
func (h *information) discardStaleFactors() {
	const largestRatio = 1.1
	least := leastWeight * h.point.Model.Unit
	for c, old := range h.weight {
		if weight := max(h.point.PairWeight[c], least); !(weight < largestRatio*old && old < largestRatio*weight) {
			h.discardFactors()
			return
		}
	}
}

// activePhi marks the free phi that are active.
func (h *information) activePhi() []bool { return h.active[len(h.active)-len(h.weight):] }

func (h *information) setActive(active []bool) {
	h.active, h.moving = append(h.active[:0], active...), h.moving[:0]
	for c, moves := range h.activePhi() {
		if moves {
			h.moving = append(h.moving, c)
		}
	}
}

// update makes the factors those of another active set, and reports whether it did. It does not if new ones are cheaper.
func (h *information) update(active []bool) bool {
	m, firstPhi := h.point.Model, len(active)-len(h.weight)
	if len(h.active) == 0 || !slices.Equal(active[:firstPhi], h.active[:firstPhi]) {
		return false
	}
	var entering, leaving []int
	for c, was := range h.activePhi() {
		if is := active[firstPhi+c]; is && !was {
			entering = append(entering, c)
		} else if was && !is {
			leaving = append(leaving, c)
		}
	}
	count := len(entering) + len(leaving)
	h.updates += count
	if count > len(h.unknowns)/8 || h.updates > 4*len(h.unknowns) { // the second keeps rounding errors from growing
		return false
	}
	h.setActive(active)
	// What is added comes before what is taken away, so that the matrix stays regular.
	var ungrounded []int
	for _, c := range entering {
		if !h.updatePair(c, 1) {
			return false
		}
	}
	if m.Pairs.Rectangular() {
		before := h.forest.Roots
		h.spanActivePairs()
		for _, root := range h.forest.Roots {
			if h.grounding[root] == 0 && !h.updateGrounding(root, h.groundFor(root)) {
				return false
			}
		}
		ungrounded = slices.DeleteFunc(before, func(r int) bool { return slices.Contains(h.forest.Roots, r) })
	}
	return !slices.ContainsFunc(leaving, func(c int) bool { return !h.updatePair(c, -1) }) &&
		!slices.ContainsFunc(ungrounded, func(r int) bool { return !h.updateGrounding(r, 0) })
}

// updatePair lets a pair move, or with the sign -1 holds it.
func (h *information) updatePair(c int, sign float64) bool {
	b, pair, weight, u := h.point.Model.Blocks, h.point.Model.Pairs.At(c), h.weight[c], h.unknowns
	clear(u)
	u[h.place[pair.R]], u[h.place[pair.S]], u[b+pair.R], u[b+pair.S] = 1, 1, weight, weight
	floats.ScaleTo(u[2*b:], weight, h.termMeans[c*len(h.activeTerms):][:len(h.activeTerms)])
	return h.system.Update(sign/weight, u)
}

func (h *information) updateGrounding(r int, grounding float64) bool {
	change := grounding - h.grounding[r]
	h.grounding[r] = grounding
	clear(h.unknowns)
	h.unknowns[h.place[r]] = 1
	return h.system.Update(change, h.unknowns)
}

// groundFor returns what to add to the diagonal of a redundant multiplier: about as much as it has, or would have with all pairs.
func (h *information) groundFor(r int) float64 {
	table, active := &h.point.Model.Pairs, h.activePhi()
	diagonal, heaviest := 0.0, 0.0
	for s, to := table.Partners(r); s < to; s++ {
		c := table.Index(r, s)
		heaviest = max(heaviest, h.weight[c])
		if active[c] {
			diagonal += 1 / h.weight[c]
		}
	}
	return max(diagonal, 1/heaviest)
}

// factor builds the system at the point's weights and factors it, and reports whether it is regular.
func (h *information) factor(active []bool) bool {
	m := h.point.Model
	h.activeTerms, h.updates = h.activeTerms[:0], 0
	for t := range m.TermCount {
		if active[m.EffectCount+t] {
			h.activeTerms = append(h.activeTerms, t)
		}
	}
	h.unknowns = analysis.Resized(h.unknowns, 2*m.Blocks+len(h.activeTerms))
	h.system.Reset(len(h.unknowns))
	h.weight = analysis.Resized(h.weight, m.Pairs.Len())
	for c, weight := range h.point.PairWeight {
		h.weight[c] = max(weight, leastWeight*m.Unit)
	}
	h.setActive(active)
	h.place = m.Pairs.SparseFirst(h.moving)
	h.addBlocks()
	h.addTerms()
	if m.Pairs.Rectangular() {
		h.ground()
	}
	if m.Covariates.Mutual {
		h.restoreTermInformation()
	}
	return h.system.Factor(m.Blocks)
}

// spanActivePairs lets the lightest pairs depend on the others, since their own steps are the least accurate.
func (h *information) spanActivePairs() {
	cost := make([]float64, len(h.moving))
	for k, c := range h.moving {
		cost[k] = h.weight[c]
	}
	h.forest = h.point.Model.Pairs.NewForest(h.moving, cost)
}

// ground makes the system of a rectangular table regular.
func (h *information) ground() {
	m := h.point.Model
	h.spanActivePairs()
	h.grounding = analysis.Zeroed(h.grounding, m.Blocks)
	for _, root := range h.forest.Roots {
		h.grounding[root] = h.groundFor(root)
		h.system.Add(h.place[root], h.place[root], h.grounding[root])
	}
	weight := m.Pairs.Totals(h.weight)
	heaviest := m.Blocks + floats.MaxIdx(weight)
	h.system.Add(heaviest, heaviest, -floats.Max(weight))
}

// restoreTermInformation keeps the information on the terms within pairs as it is with the covariance of opposite pairs. Without
// that it could be negative.
func (h *information) restoreTermInformation() {
	b, count := h.point.Model.Blocks, len(h.activeTerms)
	means := make([]float64, len(h.weight))
	for k := range count {
		for c := range means {
			means[c] = h.termMeans[c*count+k]
		}
		h.point.Couple(means)
		for l, u := range h.activeTerms[:k+1] {
			for c, coupled := range means {
				h.system.Add(2*b+k, 2*b+l, -h.point.Cross(c)[u]*(h.termMeans[c*count+k]-coupled))
			}
		}
	}
}

func (h *information) addBlocks() {
	b, active, system := h.point.Model.Blocks, h.activePhi(), &h.system
	for c, pair := range h.point.Model.Pairs.All() {
		nuR, nuS, shiftR, shiftS, weight := h.place[pair.R], h.place[pair.S], b+pair.R, b+pair.S, h.weight[c]
		switch {
		case pair.Within():
			system.Add(nuR, nuR, 1/weight)
			system.Add(nuR, shiftR, 2)
		case active[c]:
			system.Add(nuR, nuR, 1/weight)
			system.Add(nuS, nuS, 1/weight)
			system.Add(nuR, nuS, 1/weight)
			system.Add(nuR, shiftR, 1)
			system.Add(nuS, shiftR, 1)
			system.Add(nuR, shiftS, 1)
			system.Add(nuS, shiftS, 1)
		default:
			system.Add(shiftR, shiftR, -weight)
			system.Add(shiftS, shiftS, -weight)
			system.Add(shiftR, shiftS, -weight)
		}
	}
}

func (h *information) addTerms() {
	m, active := h.point.Model, h.activePhi()
	b, count := m.Blocks, len(h.activeTerms)
	h.termMeans = analysis.Resized(h.termMeans, m.Pairs.Len()*count)
	for k, t := range h.activeTerms {
		column := analysis.Zeroed(h.unknowns, 2*b+k+1)
		for l, u := range h.activeTerms[:k+1] {
			column[2*b+l] = -h.point.GramRow(t)[u]
		}
		for c, pair := range m.Pairs.All() {
			cross := h.point.Cross(c)[t]
			mean := cross / h.weight[c]
			h.termMeans[c*count+k] = mean
			if !active[c] && !pair.Within() {
				column[b+pair.R] -= cross
				column[b+pair.S] -= cross
				continue
			}
			column[h.place[pair.R]] += mean
			if !pair.Within() {
				column[h.place[pair.S]] += mean
			}
			floats.AddScaled(column[2*b:], cross, h.termMeans[c*count:][:k+1])
		}
		for i, value := range column {
			h.system.Add(i, 2*b+k, value)
		}
	}
}

func (h *information) solve(residual, step []float64) {
	m, effectWeight := h.point.Model, h.point.EffectWeight
	b, count := m.Blocks, len(h.activeTerms)
	clear(h.unknowns)
	nu, shift, beta := h.unknowns[:b], h.unknowns[b:2*b], h.unknowns[2*b:]

	// The fine level, and the right-hand side of the coarse one.
	for r := range b {
		from, to := m.FirstEffect[r], m.FirstEffect[r+1]
		total := floats.Sum(residual[from:to])
		common := total / floats.Sum(effectWeight[from:to])
		shift[r] = -total
		for k := from; k < to; k++ {
			step[k] = residual[k]/effectWeight[k] - common
		}
	}
	for k, t := range h.activeTerms {
		beta[k] = -m.Terms(residual)[t]
	}
	pairResidual, phi := m.Phi(residual), m.Phi(step)
	for _, c := range h.moving {
		pair, value := m.Pairs.At(c), pairResidual[c]
		nu[h.place[pair.R]] += value / h.weight[c]
		nu[h.place[pair.S]] += value / h.weight[c]
		shift[pair.R] += value
		shift[pair.S] += value
		for k := range beta {
			beta[k] += value * h.termMeans[c*count+k]
		}
	}

	h.system.Solve(h.unknowns)

	for r := range b {
		floats.AddConst(shift[r], step[m.FirstEffect[r]:m.FirstEffect[r+1]])
	}
	clear(step[m.EffectCount:])
	for k, t := range h.activeTerms {
		m.Terms(step)[t] = beta[k]
	}
	for _, c := range h.moving {
		pair := m.Pairs.At(c)
		phi[c] = (pairResidual[c]-nu[h.place[pair.R]]-nu[h.place[pair.S]])/h.weight[c] - shift[pair.R] - shift[pair.S]
		for k := range beta {
			phi[c] -= beta[k] * h.termMeans[c*count+k]
		}
	}
}
