package likelihood

import (
	"cmp"
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"blockfit/analysis"
	"blockfit/analysis/network"
)

// nodeSums are the sums of a model with node effects. They run over pairs of proxies. Without roles, that pairs each node
// with itself too, unless it is a proxy of its own; those self-pairs are then subtracted.
type nodeSums struct {
	model       *Model
	proxies     proxies
	series      *seriesSums // takes the place of the bands in a model without terms
	swept       *sweptSums  // and this with terms, at the points where it is cheaper
	sweeping    bool
	mostBanded  int // proxies
	bands       []*band
	bandedNodes []int32 // the proxies' nodes when the bands were cut

	weight []float64 // w of each pair of proxies p <= q that are partners, row by row
	// For each proxy, sums over all nodes at the other end:
	mean    []float64 // of mu
	byBlock []float64 // of w, for each block
	byTerm  []float64 // of w x, for each term

	classOdds  []float64
	selfWeight []float64 // each class's total w of a node with itself

	byClass []float64 // scratch
	in, out []float64 // scratch, by proxy
}

func newNodeSums(m *Model) *nodeSums {
	byClass := func() []float64 { return make([]float64, m.EffectCount) }
	n := &nodeSums{model: m, proxies: newProxies(m), classOdds: byClass(), selfWeight: byClass(), byClass: byClass()}
	if m.TermCount == 0 && len(m.Strata.Size) == m.Blocks {
		n.series = &seriesSums{model: m, proxies: &n.proxies}
	} else if m.sites != nil {
		n.swept, n.mostBanded = newSweptSums(m), maxProxies
	}
	return n
}

// sending returns the number of proxies that send, which is 0 without roles.
func (n *nodeSums) sending() int { return n.proxies.first[n.model.Pairs.Rows()] }

// firstColumn returns where the row of proxy p starts: at p itself, or at the first proxy that receives.
func (n *nodeSums) firstColumn(p int) int { return max(p, n.sending()) }

// weightRow returns w between proxy p and the proxies from its first column on.
func (n *nodeSums) weightRow(p int) []float64 {
	count := len(n.proxies.odds)
	if sending := n.sending(); sending > 0 {
		return n.weight[p*(count-sending):][:count-sending]
	}
	from := p*count - p*(p-1)/2
	return n.weight[from : from+count-p]
}

func (n *nodeSums) evaluate(ctx context.Context, theta []float64, moments *Moments) {
	m := n.model
	for k, a := range m.Effects(theta) {
		n.classOdds[k] = math.Exp(a)
	}
	n.proxies.place(m, theta, n.classOdds)
	count := len(n.proxies.odds)
	n.mean, n.in, n.out = analysis.Zeroed(n.mean, count), analysis.Resized(n.in, count), analysis.Resized(n.out, count)
	moments.reset()
	n.sweeping = n.swept != nil && n.planSweep(theta)
	switch {
	case n.series != nil:
		n.series.evaluate(theta, moments, n.mean, n.out)
	case n.sweeping:
		n.evaluateSweep(ctx, moments)
	default:
		n.evaluateBands(ctx, theta, moments)
	}
	n.proxies.toClasses(n.mean, m.Effects(moments.Expected))
	n.proxies.toClasses(n.out, moments.EffectWeight)
	n.sumClasses(theta, moments)
}

// pairCount returns the number of pairs of proxies.
func (n *nodeSums) pairCount() int {
	count := len(n.proxies.odds)
	return cmp.Or(n.sending()*(count-n.sending()), network.GroupPairs{Groups: count}.Count())
}

// planSweep reports whether a sweep is cheaper than the bands, for an evaluation and the products that usually follow one.
func (n *nodeSums) planSweep(theta []float64) bool {
	const products = 6
	bands := float64(n.pairCount()) * (pairWork(n.model) + products*0.5)
	if bands < leastSweptWork {
		return false
	}
	n.swept.place(theta, n.proxies.node, n.proxies.odds)
	return len(n.proxies.odds) > n.mostBanded || n.swept.work(products) < bands
}

func (n *nodeSums) evaluateSweep(ctx context.Context, moments *Moments) {
	m, count := n.model, len(n.proxies.odds)
	n.byBlock, n.byTerm = analysis.Resized(n.byBlock, count*m.Blocks), analysis.Resized(n.byTerm, count*m.TermCount)
	n.swept.evaluate(ctx, n.proxies.mass, moments, n.byTerm)
	setColumn(n.mean, 1, n.swept.mean.Point)
	floats.AddTo(n.byBlock, n.swept.weight.Block[0], n.swept.weight.Block[1])
	n.sumProxies(moments)
}

func (n *nodeSums) evaluateBands(ctx context.Context, theta []float64, moments *Moments) {
	m, count := n.model, len(n.proxies.odds)
	n.weight = analysis.Resized(n.weight, n.pairCount())
	n.byBlock = analysis.Zeroed(n.byBlock, count*m.Blocks)
	n.byTerm = analysis.Zeroed(n.byTerm, count*m.TermCount)
	n.cutBands()

	evaluateBand := func(k int) { n.bands[k].evaluate(ctx, n, theta) }
	if count*(1+4*m.TermCount) < 400 { // too little work to be worth a second core
		for k := range n.bands {
			evaluateBand(k)
		}
	} else {
		analysis.Parallel(len(n.bands), evaluateBand)
	}
	for _, band := range n.bands {
		band.addTo(n, moments)
	}
	n.sumProxies(moments)
}

// sumProxies fills the weights of the pairs of blocks, and of each proxy.
func (n *nodeSums) sumProxies(moments *Moments) {
	m, g := n.model, &n.proxies
	for r := range m.Blocks {
		for p := g.first[r]; p < g.first[r+1]; p++ {
			weights := n.byBlock[p*m.Blocks : (p+1)*m.Blocks]
			n.out[p] = floats.Sum(weights)
			if rows := m.Pairs.Rows(); rows == 0 {
				floats.AddScaled(moments.PairWeight[m.Pairs.Index(0, r):][:r], g.mass[p], weights[:r])
				moments.PairWeight[m.Pairs.Index(r, r)] += g.mass[p] * weights[r] / 2
			} else if r < rows {
				floats.AddScaled(moments.PairWeight[m.Pairs.Index(r, rows):][:m.Blocks-rows], g.mass[p], weights[rows:])
			}
		}
	}
}

// sumClasses subtracts the self-pairs, and multiplies each class's moments by its size.
func (n *nodeSums) sumClasses(theta []float64, moments *Moments) {
	m := n.model
	if m.Roles != nil {
		floats.Mul(m.Effects(moments.Expected), m.Classes.Size)
		floats.Mul(moments.EffectWeight, m.Classes.Size)
		return
	}
	for _, stratum := range n.proxies.strata {
		within := m.Pairs.Index(stratum.block, stratum.block)
		cohesion := math.Exp(m.Phi(theta)[within])
		for k := stratum.from; k < stratum.to; k++ {
			n.selfWeight[k] = 0
			if stratum.isSingle(m, k) && !n.sweeping {
				continue
			}
			size := m.Classes.Size[k]
			b, mean, variance := m.Family.Cumulants(n.classOdds[k] * n.classOdds[k] * cohesion)
			n.selfWeight[k] = size * variance
			moments.Expected[k] = size * (moments.Expected[k] - mean)
			moments.EffectWeight[k] = size * (moments.EffectWeight[k] - variance)
			moments.LogPartition -= size * b / 2
			m.Phi(moments.Expected)[within] -= size * mean / 2
			moments.PairWeight[within] -= size * variance / 2
		}
	}
}

func (n *nodeSums) addEffectInformation(moments *Moments, v, out []float64) {
	m, g := n.model, &n.proxies
	g.toProxies(floats.MulTo(n.byClass, m.Classes.Size, m.Effects(v)), n.in)
	phi, outPhi := m.Phi(v), m.Phi(out)
	if n.series != nil {
		n.series.multiply(n.in, phi, n.out, outPhi)
	} else {
		n.multiplyProxies(v, out)
	}
	g.toClasses(n.out, n.byClass)
	if m.Roles != nil {
		for k, size := range m.Classes.Size {
			out[k] += moments.EffectWeight[k]*v[k] + size*n.byClass[k]
		}
		return
	}
	for r := range m.Blocks {
		within := m.Pairs.Index(r, r)
		for k := m.FirstEffect[r]; k < m.FirstEffect[r+1]; k++ {
			out[k] += moments.EffectWeight[k]*v[k] + m.Classes.Size[k]*n.byClass[k] - n.selfWeight[k]*(v[k]+phi[within])
			outPhi[within] -= n.selfWeight[k] * v[k]
		}
	}
}

// multiplyProxies is the product among the proxies, from n.in to n.out.
func (n *nodeSums) multiplyProxies(v, out []float64) {
	m, g := n.model, &n.proxies
	blocks, termCount := m.Blocks, m.TermCount
	if n.sweeping {
		n.swept.multiplyWeights(n.in, n.out)
	} else {
		n.multiplyWeights(n.in, n.out)
	}
	beta, phi := m.Terms(v), m.Phi(v)
	outTerms, outPhi := m.Terms(out), m.Phi(out)
	onlyEffects := floats.Norm(v[m.EffectCount:], 1) == 0 // as in the products that the covariance asks for
	var phiBuffer, totalBuffer [MaxBlocks]float64
	for r := range blocks {
		from, to := m.Pairs.Partners(r)
		phiRow, totals := phiBuffer[:to-from], totalBuffer[:to-from]
		for s := range phiRow {
			phiRow[s], totals[s] = phi[m.Pairs.Index(r, from+s)], 0
		}
		for p := g.first[r]; p < g.first[r+1]; p++ {
			sum, in := 0.0, n.in[p]
			if in == 0 && onlyEffects {
				continue
			}
			for s, weight := range n.byBlock[p*blocks+from:][:len(phiRow)] {
				sum += weight * phiRow[s]
				totals[s] += weight * in
			}
			for t, weight := range n.byTerm[p*termCount:][:termCount] {
				sum += weight * beta[t]
				outTerms[t] += weight * in
			}
			n.out[p] += sum
		}
		for s, total := range totals {
			outPhi[m.Pairs.Index(r, from+s)] += total
		}
	}
}

// multiplyWeights sets out to the symmetric matrix of the proxies' weights times in. It skips the zeros at both ends of in,
// since the covariance asks for products with a single stratum.
func (n *nodeSums) multiplyWeights(in, out []float64) {
	from, to := 0, len(in)
	for from < to && in[from] == 0 {
		from++
	}
	for from < to && in[to-1] == 0 {
		to--
	}
	clear(out)
	if sending := n.sending(); sending > 0 {
		n.multiplyRectangle(in, out, max(from, sending), max(to, sending))
		return
	}
	for p := range from {
		out[p] = floats.Dot(n.weightRow(p)[from-p:to-p], in[from:to])
	}
	// Two rows at a time, each read once for both of its uses.
	for p := from; p < to; p += 2 {
		first := n.weightRow(p)
		if p+1 == len(in) {
			out[p] += first[0] * in[p]
			break
		}
		second, a, b := n.weightRow(p+1), in[p], in[p+1]
		sumFirst, sumSecond := multiplyTwoRows(first[2:], second[1:], a, b, in[p+2:], out[p+2:])
		out[p] += sumFirst + first[0]*a + first[1]*b
		out[p+1] += sumSecond + first[1]*a + second[0]*b
	}
}

// multiplyRectangle does the same for senders by receivers, where only the receivers from left to right are not zero in in.
func (n *nodeSums) multiplyRectangle(in, out []float64, left, right int) {
	sending := n.sending()
	toSenders := func() {
		for p := range sending {
			out[p] = floats.Dot(n.weightRow(p)[left-sending:right-sending], in[left:right])
		}
	}
	toReceivers := func() {
		for p, value := range in[:sending] {
			if value != 0 {
				floats.AddScaled(out[sending:], value, n.weightRow(p))
			}
		}
	}
	if sending*(right-left) < 100_000 { // too little work to be worth a second core
		toSenders()
		toReceivers()
		return
	}
	halves := [...]func(){toSenders, toReceivers}
	analysis.Parallel(len(halves), func(k int) { halves[k]() })
}
