package likelihood

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"blockfit/analysis"
	"blockfit/analysis/terms"
)

// A band is some rows of the upper triangle of pairs of proxies, or of the senders by the receivers, all in one block. It keeps
// its own sums for the columns, so that bands can run in parallel and be added up in a fixed order.
type band struct {
	block, from, to int
	left, leftBlock int // its first column, and the block of that
	row             *terms.Row
	cachedX         [][][]float64 // the covariates of each row, while the proxies stay in their strata

	columnOdds []float64 // exp(phi + t_q)
	odds, mean []float64 // of the current row

	logPartition float64
	pairMean     []float64 // by the column's block
	columnMean   []float64 // by column, like the next two
	columnWeight []float64
	columnTerm   [][]float64
	termMean     []float64
	cross        []float64 // by the column's block, then term
	gram         []float64
}

const (
	bandHeight = 128
	maxCachedX = 2 << 20 // values of covariates, in all bands
)

// cutBands divides the rows into bands, unless the proxies are laid out as in the last evaluation.
func (n *nodeSums) cutBands() {
	if slices.Equal(n.bandedNodes, n.proxies.node) {
		return
	}
	n.bandedNodes = append(n.bandedNodes[:0], n.proxies.node...)
	first, count := n.proxies.first, 0
	for r := range cmp.Or(n.model.Pairs.Rows(), n.model.Blocks) {
		for from := first[r]; from < first[r+1]; from += bandHeight {
			if count == len(n.bands) {
				n.bands = append(n.bands, newBand(n.model))
			}
			b := n.bands[count]
			b.block, b.from, b.to = r, from, min(from+bandHeight, first[r+1])
			b.left, b.leftBlock = n.firstColumn(from), max(r, n.model.Pairs.Rows())
			b.cachedX = nil
			count++
		}
	}
	n.bands = n.bands[:count]
}

func newBand(m *Model) *band {
	count := m.TermCount
	return &band{
		row: m.summed.NewRow(), pairMean: make([]float64, m.Blocks), columnTerm: make([][]float64, count),
		termMean: make([]float64, count), cross: make([]float64, m.Blocks*count), gram: make([]float64, count*count),
	}
}

func (b *band) reset(width int) {
	b.logPartition = 0
	b.columnOdds = analysis.Resized(b.columnOdds, width)
	b.odds = analysis.Resized(b.odds, width)
	b.mean = analysis.Resized(b.mean, width)
	b.columnMean = analysis.Zeroed(b.columnMean, width)
	b.columnWeight = analysis.Zeroed(b.columnWeight, width)
	for t := range b.columnTerm {
		b.columnTerm[t] = analysis.Zeroed(b.columnTerm[t], width)
	}
	clear(b.pairMean)
	clear(b.termMean)
	clear(b.cross)
	clear(b.gram)
}

func (b *band) evaluate(ctx context.Context, n *nodeSums, theta []float64) {
	m, g := n.model, &n.proxies
	b.reset(len(g.odds) - b.left)
	if ctx.Err() != nil {
		return
	}
	// The odds of a dyad are a product, so without terms the inner loops need no exp.
	for s := b.leftBlock; s < m.Blocks; s++ {
		affinity := math.Exp(m.Phi(theta)[m.Pairs.Index(b.block, s)])
		for q := max(b.left, g.first[s]); q < g.first[s+1]; q++ {
			b.columnOdds[q-b.left] = affinity * g.odds[q]
		}
	}
	for p := b.from; p < b.to; p++ {
		odds := b.rowOdds(n, p, m.Terms(theta))
		mean, weight := b.mean[:len(odds)], n.weightRow(p)
		mass, withItself := g.mass[n.firstColumn(p):], 0.0 // the pair of a proxy with itself counts half
		if m.Roles == nil {
			withItself = odds[0]
		}
		if m.Family == Poisson {
			copy(mean, odds)
			copy(weight, odds)
			b.logPartition += g.mass[p] * (floats.Dot(mass, odds) - g.mass[p]*withItself/2)
		} else {
			b.logPartition += g.mass[p] * (logistic(odds, mass, mean, weight) - g.mass[p]*math.Log1p(withItself)/2)
		}
		b.addRow(n, p, mean, weight)
		if m.TermCount > 0 {
			b.addTerms(n, p, mean, weight)
		}
	}
}

// rowOdds returns exp(eta) between proxy p and its columns, and 0 where there is no dyad.
func (b *band) rowOdds(n *nodeSums, p int, beta []float64) []float64 {
	g, left := &n.proxies, n.firstColumn(p)
	odds := floats.ScaleTo(b.odds[:len(g.odds)-left], g.odds[p], b.columnOdds[left-b.left:])
	if len(beta) > 0 {
		b.loadRow(n, p)
		ScaleByExp(odds, b.row.Predictors(beta))
	}
	if left == p && g.single[p] {
		odds[0] = 0
	}
	return odds
}

func (b *band) loadRow(n *nodeSums, p int) {
	node, others := n.proxies.node[p], n.proxies.node[n.firstColumn(p):]
	if p-b.from < len(b.cachedX) {
		b.row.Node, b.row.Others, b.row.X = node, others, b.cachedX[p-b.from]
		return
	}
	if len(n.weight)*n.model.TermCount <= maxCachedX {
		b.row.X = make([][]float64, n.model.TermCount)
		b.cachedX = append(b.cachedX, b.row.X)
	}
	b.row.Load(node, others)
}

// addRow adds the row of proxy p to the sums at both ends. The pair of p with itself has one end.
func (b *band) addRow(n *nodeSums, p int, mean, weight []float64) {
	mass, first, blocks := n.proxies.mass, n.proxies.first, n.model.Blocks
	left := n.firstColumn(p)
	others := max(left, p+1)
	floats.AddScaled(b.columnMean[others-b.left:], mass[p], mean[others-left:])
	floats.AddScaled(b.columnWeight[others-b.left:], mass[p], weight[others-left:])
	byBlock := n.byBlock[p*blocks : (p+1)*blocks]
	total := 0.0
	for s := b.leftBlock; s < blocks; s++ {
		from, to := max(p, first[s]), first[s+1]
		masses := mass[from:to]
		means, weights := mean[from-left:][:len(masses)], weight[from-left:][:len(masses)]
		meanSum, weightSum := 0.0, 0.0
		for q, mass := range masses {
			meanSum += mass * means[q]
			weightSum += mass * weights[q]
		}
		total += meanSum
		byBlock[s] = weightSum
		b.pairMean[s] += mass[p] * meanSum
	}
	n.mean[p] = total
	if left == p {
		b.pairMean[b.block] -= mass[p] * mass[p] * mean[0] / 2
	}
}

// addTerms does the same for the terms. Under node effects all are numeric, and are 0 between a proxy and itself.
func (b *band) addTerms(n *nodeSums, p int, mean, weight []float64) {
	first, blocks, count := n.proxies.first, n.model.Blocks, n.model.TermCount
	left := n.firstColumn(p)
	rowMass, mass, product := n.proxies.mass[p], n.proxies.mass[left:], b.odds[:len(mean)]
	for t, x := range b.row.X {
		total, columnTerm := 0.0, b.columnTerm[t][left-b.left:]
		for s := b.leftBlock; s < blocks; s++ {
			from, to := max(p, first[s])-left, first[s+1]-left
			xs := x[from:to]
			masses, means, weights := mass[from:][:len(xs)], mean[from:][:len(xs)], weight[from:][:len(xs)]
			products, columns := product[from:][:len(xs)], columnTerm[from:][:len(xs)]
			expected, cross := 0.0, 0.0
			for q, value := range xs {
				weighted := weights[q] * value
				columns[q] += rowMass * weighted
				products[q] = masses[q] * weighted
				cross += products[q]
				expected += masses[q] * value * means[q]
			}
			total += cross
			b.cross[s*count+t] += rowMass * cross
			b.termMean[t] += rowMass * expected
		}
		n.byTerm[p*count+t] = total
		for u := range t + 1 {
			b.gram[t*count+u] += rowMass * floats.Dot(product, b.row.X[u])
		}
	}
}

func (b *band) addTo(n *nodeSums, moments *Moments) {
	m, count := n.model, n.model.TermCount
	moments.LogPartition += b.logPartition
	floats.Add(n.mean[b.left:], b.columnMean)
	for k, weight := range b.columnWeight {
		n.byBlock[(b.left+k)*m.Blocks+b.block] += weight
	}
	for s := b.leftBlock; s < m.Blocks; s++ {
		c := m.Pairs.Index(b.block, s)
		m.Phi(moments.Expected)[c] += b.pairMean[s]
		floats.Add(moments.Cross(c), b.cross[s*count:(s+1)*count])
	}
	floats.Add(m.Terms(moments.Expected), b.termMean)
	for t, sums := range b.columnTerm {
		for k, sum := range sums {
			n.byTerm[(b.left+k)*count+t] += sum
		}
		for u := range t + 1 {
			moments.addGram(t, u, b.gram[t*count+u])
		}
	}
}
