package likelihood

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"blockfit/analysis"
)

// seriesSums are the sums over pairs of proxies in a model without terms, where each block is one stratum. The odds between proxy
// p of block r and q of block s are then a product, x = z u_p u_q, with u a proxy's odds over the largest of its block. Where x
// is at most 1, w is a polynomial in x (polynomials.go), and so
//
//	sum over p and q of  mass_p mass_q w = sum over k of  c_k z^k (sum of mass_p u_p^k) (sum of mass_q u_q^k).
//
// That takes a few operations for a pair of blocks, however many proxies they have. As in the multipole method (Greengard and
// Rokhlin, Journal of Computational Physics 73, 1987), the rest is summed directly. In a pair of blocks, a proxy is heavy if its
// odds with some proxy of the other block exceed 1, and light if not. The heavy by the heavy are a direct patch. The light by
// all, and the heavy by the light, are series patches.
type seriesSums struct {
	model   *Model
	proxies *proxies

	// Here the proxies of each block are in the order of falling odds.
	order    []int
	u, mass  []float64
	in       []float64 // the amounts that are multiplied
	mostCut  []int     // the most heavy proxies that each block has in a series patch
	series   []seriesPatch
	factors  []float64 // c_k z^k, patch by patch
	direct   []directPatch
	weights  []float64 // patch by patch: w, and then each row's sum of mass w
	tasks    []directTask
	moves    []bool   // whether any of a block's amounts is not zero
	ofMass   []powers // by span: the sum of mass u^k
	ofIn     []powers // the sum of in u^k
	gathered []powers // the coefficients of u^k in a sum over the other end

	mean, out []float64 // the results by proxy
}

// powers holds a value for each k from 1 on.
type powers [mostPowers]float64

// A span is the first proxies of a block up to a cut, or those from the cut on.
type span int32

// heavy and light number the spans by cut, then by kind, then by block. No heavy span has the cut 0.
func (e *seriesSums) heavy(r, cut int) span { return span((2*cut-1)*e.model.Blocks + r) }
func (e *seriesSums) light(r, cut int) span { return span(2*cut*e.model.Blocks + r) }

// A seriesPatch is the pairs between two spans, whose odds are all at most 1.
type seriesPatch struct {
	pair, from, to int32 // its factors are from from to to
	rows, columns  span
}

// A directPatch is the pairs between the first proxies of two blocks, or all the pairs within one.
type directPatch struct {
	pair, from          int // its weights start at from
	top, left           int // its first proxies
	height, width       int
	largestOdds, counts float64 // z; and how often each pair of proxies counts, which is a half within a block
}

// A directTask sums some direct patches into results of its own.
type directTask struct {
	patches      []directPatch
	logPartition float64
	mean, out    []float64
	odds, mass   []float64 // scratch
}

// evaluate adds the log-partition function and the pairs' moments to moments. It sets each proxy's sums of mu and of w.
func (e *seriesSums) evaluate(theta []float64, moments *Moments, mean, weight []float64) {
	m := e.model
	e.cutPatches(m.Phi(theta), e.sortProxies())
	e.sumPowers(e.mass, e.ofMass)
	e.clearGathered()
	for _, patch := range e.series {
		rows, columns := &e.ofMass[patch.rows], &e.ofMass[patch.columns]
		toRows, toColumns := &e.gathered[patch.rows], &e.gathered[patch.columns]
		pairMean, pairWeight := 0.0, 0.0
		factors := e.factors[patch.from:patch.to]
		for k, factor := range factors[:min(len(factors), mostPowers)] { // the min spares the checks of bounds
			ofColumns := factor * columns[k]
			toRows[k] += ofColumns
			toColumns[k] += factor * rows[k]
			pairWeight += ofColumns * rows[k]
			pairMean += ofColumns * rows[k] * integration[k]
		}
		m.Phi(moments.Expected)[patch.pair] += pairMean
		moments.PairWeight[patch.pair] += pairWeight
	}
	e.spread(func(p int, ofWeight *powers) {
		u, b, mu, w := e.u[p], 0.0, 0.0, 0.0
		for k := mostPowers - 1; k >= 0; k-- {
			ofMean := ofWeight[k] * integration[k]
			b, mu, w = (b+ofMean*integration[k])*u, (mu+ofMean)*u, (w+ofWeight[k])*u
		}
		moments.LogPartition += e.mass[p] * b / 2
		e.mean[p], e.out[p] = mu, w
	})
	analysis.Parallel(len(e.tasks), func(k int) { e.evaluateDirectly(&e.tasks[k], moments) })
	for _, task := range e.tasks {
		moments.LogPartition += task.logPartition
		floats.Add(e.mean, task.mean)
		floats.Add(e.out, task.out)
	}
	for at, p := range e.order {
		mean[p], weight[p] = e.mean[at], e.out[at]
	}
}

// sortProxies returns the largest odds of each block.
func (e *seriesSums) sortProxies() (largest []float64) {
	g, count := e.proxies, len(e.proxies.odds)
	for _, vector := range []*[]float64{&e.u, &e.mass, &e.in, &e.mean, &e.out} {
		*vector = analysis.Resized(*vector, count)
	}
	e.order = e.order[:0]
	for r := range e.model.Blocks {
		for p := g.first[r]; p < g.first[r+1]; p++ {
			e.order = append(e.order, p)
		}
		slices.SortFunc(e.order[g.first[r]:], func(p, q int) int { return cmp.Or(cmp.Compare(g.odds[q], g.odds[p]), p-q) })
		largest = append(largest, max(g.odds[e.order[g.first[r]]], math.SmallestNonzeroFloat64))
		for at := g.first[r]; at < g.first[r+1]; at++ {
			e.u[at], e.mass[at] = g.odds[e.order[at]]/largest[r], g.mass[e.order[at]]
		}
	}
	return largest
}

// cutPatches covers each pair of blocks with up to two series patches and a direct one, and deals the direct ones out to tasks.
func (e *seriesSums) cutPatches(phi, largest []float64) {
	m, first, size := e.model, e.proxies.first, 0
	e.series, e.factors, e.direct, e.mostCut = e.series[:0], e.factors[:0], e.direct[:0], analysis.Zeroed(e.mostCut, m.Blocks)
	addSeries := func(c int, rows, columns span, z, mostOdds float64) {
		coefficients, from, power := m.Family.weightPolynomial(mostOdds), len(e.factors), 1.0
		e.factors = slices.Grow(e.factors, mostPowers)[:from+len(coefficients)]
		factors := e.factors[from:][:len(coefficients)]
		for k, coefficient := range coefficients {
			power *= z
			factors[k] = coefficient * power
		}
		e.series = append(e.series, seriesPatch{int32(c), int32(from), int32(len(e.factors)), rows, columns})
	}
	limit := m.Family.polynomialRange()
	countHeavy := func(u []float64, z float64) (count int) {
		for count < len(u) && z*u[count] > limit {
			count++
		}
		return count
	}
	for c, pair := range m.Pairs.All() {
		r, s := pair.R, pair.S
		rows, columns, z := e.u[first[r]:first[r+1]], e.u[first[s]:first[s+1]], largest[r]*largest[s]
		if phi[c] != 0 {
			z *= math.Exp(phi[c])
		}
		patch := directPatch{c, size, first[r], first[s], len(rows), len(columns), z, 1}
		if pair.Within() {
			patch.counts = 0.5
		} else if z < 1e15 { // so that its powers are finite
			patch.height, patch.width = countHeavy(rows, z), countHeavy(columns, z)
			if patch.height < len(rows) {
				addSeries(c, e.light(r, patch.height), e.light(s, 0), z, z*rows[patch.height])
				e.mostCut[r] = max(e.mostCut[r], patch.height)
			}
			if patch.height > 0 && patch.width < len(columns) {
				addSeries(c, e.heavy(r, patch.height), e.light(s, patch.width), z, z*columns[patch.width])
				e.mostCut[r], e.mostCut[s] = max(e.mostCut[r], patch.height), max(e.mostCut[s], patch.width)
			}
		}
		if patch.height > 0 {
			e.direct, size = append(e.direct, patch), size+patch.height*(patch.width+1)
		}
	}
	e.weights = analysis.Resized(e.weights, size)
	spans := int(e.light(m.Blocks, slices.Max(e.mostCut)))
	e.ofMass, e.ofIn = analysis.Resized(e.ofMass, spans), analysis.Resized(e.ofIn, spans)
	e.gathered = analysis.Resized(e.gathered, spans)

	const mostTasks, leastWork = 8, 100_000
	e.tasks = analysis.Resized(e.tasks, min(mostTasks, 1+size/leastWork))
	for k := range e.tasks {
		e.tasks[k].patches = e.direct[k*len(e.direct)/len(e.tasks) : (k+1)*len(e.direct)/len(e.tasks)]
	}
}

// sumPowers sets sums to the sum of amount u^k over each span.
func (e *seriesSums) sumPowers(amount []float64, sums []powers) {
	add := func(sum *powers, p int) { // the odd and the even powers apart, so that neither waits for the other
		if amount[p] == 0 {
			return
		}
		u := e.u[p]
		odd, even, square := amount[p]*u, amount[p]*u*u, u*u
		for k := 0; k < mostPowers-1; k += 2 {
			sum[k], sum[k+1], odd, even = sum[k]+odd, sum[k+1]+even, odd*square, even*square
		}
	}
	for r, mostCut := range e.mostCut {
		from, to := e.proxies.first[r], e.proxies.first[r+1]
		var heavy, light powers
		for cut := 1; cut <= mostCut; cut++ {
			add(&heavy, from+cut-1)
			sums[e.heavy(r, cut)] = heavy
		}
		for p := to - 1; p >= from; p-- {
			add(&light, p)
			if p-from <= mostCut {
				sums[e.light(r, p-from)] = light
			}
		}
	}
}

func (e *seriesSums) clearGathered() {
	for r, mostCut := range e.mostCut {
		e.gathered[e.light(r, 0)] = powers{}
		for cut := 1; cut <= mostCut; cut++ {
			e.gathered[e.heavy(r, cut)], e.gathered[e.light(r, cut)] = powers{}, powers{}
		}
	}
}

// spread visits each proxy with the sum of what was gathered for the spans that hold it. It is the transpose of sumPowers.
func (e *seriesSums) spread(visit func(p int, coefficients *powers)) {
	var light, both powers
	for r, mostCut := range e.mostCut {
		for cut := mostCut - 1; cut >= 1; cut-- {
			floats.Add(e.gathered[e.heavy(r, cut)][:], e.gathered[e.heavy(r, cut+1)][:])
		}
		light = powers{}
		for place := range e.proxies.first[r+1] - e.proxies.first[r] {
			coefficients := &light
			if place <= mostCut {
				floats.Add(light[:], e.gathered[e.light(r, place)][:])
			}
			if place < mostCut {
				floats.AddTo(both[:], light[:], e.gathered[e.heavy(r, place+1)][:])
				coefficients = &both
			}
			visit(e.proxies.first[r]+place, coefficients)
		}
	}
}

// evaluateDirectly sums a task's patches pair by pair, and keeps their weights for the products.
func (e *seriesSums) evaluateDirectly(t *directTask, moments *Moments) {
	t.logPartition, t.mean, t.out = 0, analysis.Zeroed(t.mean, len(e.u)), analysis.Zeroed(t.out, len(e.u))
	for _, patch := range t.patches {
		width, size := patch.width, patch.height*patch.width
		t.odds, t.mass = analysis.Resized(t.odds, size), analysis.Resized(t.mass, size)
		u, mass := e.u[patch.left:][:width], e.mass[patch.left:][:width]
		for row := range patch.height {
			p := patch.top + row
			odds, masses := t.odds[row*width:][:width], t.mass[row*width:][:width]
			rowOdds, rowMass := patch.largestOdds*e.u[p], e.mass[p]
			for q := range u {
				odds[q], masses[q] = rowOdds*u[q], rowMass*mass[q]
			}
			if patch.top == patch.left && e.proxies.single[e.order[p]] {
				odds[row] = 0
			}
		}
		means, weights := t.odds, e.weights[patch.from:][:size]
		if e.model.Family == Poisson {
			copy(weights, means)
			t.logPartition += patch.counts * floats.Dot(t.mass, means)
		} else {
			t.logPartition += patch.counts * logistic(t.odds, t.mass, means, weights)
		}
		columnMean, columnWeight, pairMean, pairWeight := t.mean[patch.left:][:width], t.out[patch.left:][:width], 0.0, 0.0
		for row := range patch.height {
			p, mean, weight := patch.top+row, means[row*width:][:width], weights[row*width:][:width]
			rowMass, rowMean, rowWeight := patch.counts*e.mass[p], 0.0, 0.0
			for q, columnMass := range mass {
				rowMean += mean[q] * columnMass
				rowWeight += weight[q] * columnMass
				columnMean[q] += mean[q] * rowMass
				columnWeight[q] += weight[q] * rowMass
			}
			e.weights[patch.from+size+row] = rowWeight
			t.mean[p] += patch.counts * rowMean
			t.out[p] += patch.counts * rowWeight
			pairMean, pairWeight = pairMean+rowMass*rowMean, pairWeight+rowMass*rowWeight
		}
		e.model.Phi(moments.Expected)[patch.pair] += pairMean
		moments.PairWeight[patch.pair] += pairWeight
	}
}

// multiply takes a change of the effects, as each proxy's total, and one of phi. It sets out to each proxy's sum of w times the
// change of the other end and of phi, and adds to outPhi each pair's sum of w times the changes of its ends.
func (e *seriesSums) multiply(in, phi, out, outPhi []float64) {
	e.moves = analysis.Zeroed(e.moves, e.model.Blocks)
	for r := range e.moves {
		for at := e.proxies.first[r]; at < e.proxies.first[r+1]; at++ {
			e.in[at] = in[e.order[at]]
			e.moves[r] = e.moves[r] || e.in[at] != 0
		}
	}
	sparse := slices.Contains(e.moves, false)
	e.sumPowers(e.in, e.ofIn)
	e.clearGathered()
	for _, patch := range e.series {
		change := phi[patch.pair]
		if sparse && change == 0 && !e.endsMove(int(patch.pair)) {
			continue
		}
		rows, columns := &e.ofMass[patch.rows], &e.ofMass[patch.columns]
		inRows, inColumns := &e.ofIn[patch.rows], &e.ofIn[patch.columns]
		toRows, toColumns, total := &e.gathered[patch.rows], &e.gathered[patch.columns], 0.0
		factors := e.factors[patch.from:patch.to]
		factors = factors[:min(len(factors), mostPowers)]
		for k, factor := range factors {
			ofRows, ofColumns := factor*inRows[k], factor*inColumns[k]
			toRows[k] += ofColumns
			toColumns[k] += ofRows
			total += rows[k]*ofColumns + columns[k]*ofRows
		}
		for k := 0; change != 0 && k < len(factors); k++ {
			toRows[k] += change * factors[k] * columns[k]
			toColumns[k] += change * factors[k] * rows[k]
		}
		outPhi[patch.pair] += total
	}
	e.spread(func(p int, coefficients *powers) {
		u := e.u[p]
		odd, even, square := 0.0, 0.0, u*u
		for k := mostPowers - 2; k >= 0; k -= 2 {
			odd, even = odd*square+coefficients[k], even*square+coefficients[k+1]
		}
		e.out[p] = odd*u + even*square
	})
	analysis.Parallel(len(e.tasks), func(k int) { e.multiplyDirectly(&e.tasks[k], phi, outPhi) })
	for _, task := range e.tasks {
		floats.Add(e.out, task.out)
	}
	for at, p := range e.order {
		out[p] = e.out[at]
	}
}

// endsMove spares most of the work in the products with one block's effects that the covariance asks for.
func (e *seriesSums) endsMove(c int) bool {
	pair := e.model.Pairs.At(c)
	return e.moves[pair.R] || e.moves[pair.S]
}

// multiplyDirectly is the part of multiply that falls to a task's patches.
func (e *seriesSums) multiplyDirectly(t *directTask, phi, outPhi []float64) {
	clear(t.out)
	for _, patch := range t.patches {
		change, width, total := phi[patch.pair], patch.width, 0.0
		if change == 0 && !e.endsMove(patch.pair) {
			continue
		}
		in, columns := e.in[patch.left:][:width], t.out[patch.left:][:width]
		weights, ofMass := e.weights[patch.from:], e.weights[patch.from+patch.height*width:]
		own := func(row int) float64 { return patch.counts * (e.in[patch.top+row] + change*e.mass[patch.top+row]) }
		finish := func(row int, ofIn float64) {
			t.out[patch.top+row] += patch.counts * (ofIn + change*ofMass[row])
			total += e.mass[patch.top+row]*ofIn + e.in[patch.top+row]*ofMass[row]
		}
		for row := 0; row < patch.height; row += 2 {
			next, ofNext := row, 0.0 // an odd row out is read twice, and counts once
			if row+1 < patch.height {
				next, ofNext = row+1, own(row+1)
			}
			first, second := multiplyTwoRows(weights[row*width:], weights[next*width:], own(row), ofNext, in, columns)
			finish(row, first)
			if next > row {
				finish(next, second)
			}
		}
		outPhi[patch.pair] += patch.counts * total
	}
}

// multiplyTwoRows returns their products with in, and adds a first + b second to out.
func multiplyTwoRows(first, second []float64, a, b float64, in, out []float64) (ofFirst, ofSecond float64) {
	first, second, out = first[:len(in)], second[:len(in)], out[:len(in)]
	for q, value := range in {
		ofFirst += first[q] * value
		ofSecond += second[q] * value
		out[q] += first[q]*a + second[q]*b
	}
	return ofFirst, ofSecond
}
