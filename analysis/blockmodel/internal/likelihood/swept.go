package likelihood

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"blockfit/analysis"
	"blockfit/analysis/blockmodel/internal/sweep"
	"blockfit/analysis/terms"
)

// sites put the terms in the form that package sweep sums. The absdiff term with the most values gives the positions, and nodecov
// terms are added to the effects. Both are linear: on each side, x is a part from one end plus a part from the other. The
// nodematch with the most values gives the levels. The other terms are tabled between profiles, which are the combinations of the
// values that they read.
type sites struct {
	all              []sweep.Site
	of               []int32 // each node's
	profiles, levels int
	linear           []*terms.Numeric
	tabled           []tabledTerm
}

type tabledTerm struct {
	column int
	x      []float64 // laid out as [sweep.Predictor.Between]
}

func (s *sites) tableSize() int { return s.profiles * s.profiles * (1 + analysis.OneIf(s.levels > 0)) }

// withMostValues returns that term of one kind, if any has at least so many.
func (m *Model) withMostValues(kind terms.Kind, least int) (term *terms.Numeric) {
	for k := range m.summed.Numerics {
		if n := &m.summed.Numerics[k]; n.Kind == kind {
			if values := len(slices.Compact(slices.Sorted(slices.Values(n.Values)))); values >= least {
				term, least = n, values+1
			}
		}
	}
	return term
}

// valueOf tells nodes apart by a term, or not at all if that is nil.
func valueOf(term *terms.Numeric) nodeKey {
	if term == nil {
		return func(int32) float64 { return 0 }
	}
	return func(i int32) float64 { return term.Values[i] }
}

// findSites returns nil if no sweep is possible, as when two continuous terms would make the tables too large.
func (m *Model) findSites() *sites {
	const mostTableSize, mostRunningRows, fewestLevels = 1 << 25, 1 << 19, 4
	if m.TermCount == 0 || m.summed.Mutual || m.summed.Dyadic() || m.DistinctNodes {
		return nil
	}
	nodes, s := m.Network.NodeCount(), &sites{}
	along, matched := m.withMostValues(terms.AbsDiff, 1), m.withMostValues(terms.NodeMatch, fewestLevels)
	keys := m.categoryKeys()
	block, profileKeys := keys[0], append(keys[1:], valueOf(nil))
	for k := range m.summed.Numerics {
		if n := &m.summed.Numerics[k]; n == along || n.Kind == terms.NodeCov {
			s.linear = append(s.linear, n)
		} else if n != matched {
			profileKeys = append(profileKeys, valueOf(n))
		}
	}
	profiles, levels := groupBy(nodes, profileKeys), groupBy(nodes, []nodeKey{valueOf(matched)})
	s.profiles, s.levels = len(profiles.Size), len(levels.Size)*analysis.OneIf(matched != nil)
	if s.tableSize()*(m.TermCount+sweep.MostPowers) > mostTableSize || s.levels*s.profiles*m.Blocks > mostRunningRows {
		return nil
	}
	position, profile := valueOf(along), func(i int32) float64 { return float64(profiles.Of[i]) }
	grouping := groupBy(nodes, []nodeKey{position, valueOf(matched), profile, block})
	s.of = grouping.Of
	for _, i := range grouping.Example {
		s.all = append(s.all, sweep.Site{
			Position: position(i), Block: int(m.Block[i]), Profile: int(profiles.Of[i]), Level: int(levels.Of[i]),
		})
	}
	s.tabulate(m, profiles.Example, matched)
	return s
}

// tabulate fills the tables of the terms that are not linear, given a node of each profile.
func (s *sites) tabulate(m *Model, examples []int32, matched *terms.Numeric) {
	tables, row, apart := make([][]float64, m.TermCount), m.summed.NewRow(), s.profiles*s.profiles
	for t := range tables {
		if !slices.ContainsFunc(s.linear, func(n *terms.Numeric) bool { return n.Column == t }) {
			tables[t] = make([]float64, s.tableSize())
			s.tabled = append(s.tabled, tabledTerm{t, tables[t]})
		}
	}
	for p, i := range examples {
		row.Load(i, examples)
		for q := range examples {
			for _, e := range row.Entries(q) {
				if tables[e.Column] != nil {
					tables[e.Column][p*s.profiles+q] += e.Value
				}
			}
		}
	}
	for _, term := range s.tabled {
		copy(term.x[apart:], term.x)
	}
	if matched != nil { // it is held as x - 1
		copy(tables[matched.Column], slices.Repeat([]float64{-1}, apart))
		clear(tables[matched.Column][apart:])
	}
}

// sweptSums are the sums over all pairs of some points, each of which stands for some nodes of one stratum. They pair each point
// with itself too. A sweep meets each pair from both of its ends, so totals are halved.
type sweptSums struct {
	model *Model
	plan  sweep.Plan
	node  []int32 // of each point

	logPartition, mean, weight sweep.Sum
	ofTerm                     [2]sweep.Sum // scratch: of mu x and of w x
	product                    sweep.Sum    // scratch
	site                       []int32      // scratch, like the rest
	effect, between            []float64
	parts, amounts             sweep.Sides
}

func newSweptSums(m *Model) *sweptSums {
	s := &sweptSums{model: m}
	s.logPartition.Of = sweep.LogPartition
	s.mean = sweep.Sum{Of: sweep.Mean, ByPair: true}
	s.weight = sweep.Sum{Of: sweep.Variance, ByBlock: true}
	s.ofTerm = [...]sweep.Sum{{Of: sweep.Mean}, {Of: sweep.Variance}}
	return s
}

// place plans the sums at theta, for points that have these odds in place of the effects.
func (s *sweptSums) place(theta []float64, node []int32, odds []float64) {
	m, beta := s.model, s.model.Terms(theta)
	s.node, s.site, s.effect = node, analysis.Resized(s.site, len(node)), analysis.Resized(s.effect, len(node))
	for p, i := range node {
		s.site[p], s.effect[p] = m.sites.of[i], math.Log(max(odds[p], math.SmallestNonzeroFloat64))
	}
	slope := 0.0
	for _, term := range m.sites.linear {
		if term.Kind == terms.AbsDiff {
			slope = beta[term.Column]
			continue
		}
		for p, i := range node {
			s.effect[p] += beta[term.Column] * term.Values[i]
		}
	}
	s.between = analysis.Zeroed(s.between, m.sites.tableSize())
	for _, term := range m.sites.tabled {
		floats.AddScaled(s.between, beta[term.column], term.x)
	}
	s.plan.Place(sweep.Predictor{
		Pairs: &m.Pairs, Sites: m.sites.all, Profiles: m.sites.profiles, Levels: m.sites.levels,
		Phi: m.Phi(theta), Between: s.between, Slope: slope,
		Polynomial: m.Family.weightPolynomial, Range: m.Family.polynomialRange(),
	}, s.site, s.effect)
}

// leastSweptWork is the nanoseconds below which direct sums are not worth replacing.
const leastSweptWork = 200_000

// pairWork returns roughly the nanoseconds that one pair takes in the direct sums.
func pairWork(m *Model) float64 { return float64(6 + 4*m.TermCount) }

// work returns roughly the nanoseconds of an evaluation and so many products.
func (s *sweptSums) work(products int) float64 {
	linear, tabled := len(s.model.sites.linear), len(s.model.sites.tabled)
	return s.plan.Work() * float64(products+3+linear+tabled*(tabled+3)/2)
}

// partsOf returns each point's part in a linear term, with the points before it and with those after.
func (s *sweptSums) partsOf(term *terms.Numeric) sweep.Sides {
	for side := range s.parts {
		s.parts[side] = analysis.Resized(s.parts[side], len(s.node))
		for p, i := range s.node {
			s.parts[side][p] = term.Values[i]
		}
	}
	if term.Kind == terms.AbsDiff {
		floats.Scale(-1, s.parts[1])
	}
	return s.parts
}

// sumLinear sets out to the sums of a cumulant times a linear term, given those of the cumulant alone.
func (s *sweptSums) sumLinear(ctx context.Context, term *terms.Numeric, mass []float64, alone, out *sweep.Sum) {
	parts := s.partsOf(term)
	for side := range parts {
		s.amounts[side] = floats.MulTo(analysis.Resized(s.amounts[side], len(mass)), mass, parts[1-side])
	}
	s.plan.Run(ctx, s.amounts, nil, out)
	for side, sums := range out.Point {
		for p, part := range parts[side] {
			sums[p] += part * alone.Point[side][p]
		}
	}
}

// total returns the sum over the pairs.
func total(mass []float64, sums sweep.Sides) float64 {
	return (floats.Dot(mass, sums[0]) + floats.Dot(mass, sums[1])) / 2
}

// totalTimes returns that sum with each pair multiplied by a linear term.
func (s *sweptSums) totalTimes(term *terms.Numeric, mass []float64, sums sweep.Sides) (total float64) {
	for side, parts := range s.partsOf(term) {
		for p, part := range parts {
			total += mass[p] * part * sums[side][p]
		}
	}
	return total
}

// addPairs adds a sum's totals by pair of blocks to every stride-th element of out.
func (s *sweptSums) addPairs(sum *sweep.Sum, out []float64, stride int) {
	blocks := s.model.Blocks
	for r := range blocks {
		for other, to := s.model.Pairs.Partners(r); other < to; other++ {
			out[s.model.Pairs.Index(r, other)*stride] += (sum.Pair[0][r*blocks+other] + sum.Pair[1][r*blocks+other]) / 2
		}
	}
}

// setColumn sets every stride-th element of out to a point's sum over both sides.
func setColumn(out []float64, stride int, sums sweep.Sides) {
	for p, before := range sums[0] {
		out[p*stride] = before + sums[1][p]
	}
}

// evaluate adds to the moments of the terms and the pairs, but for PairWeight. It fills s.mean and s.weight, and sets byTerm to
// each point's sum of w x.
func (s *sweptSums) evaluate(ctx context.Context, mass []float64, moments *Moments, byTerm []float64) {
	m, masses, expected := s.model, sweep.Sides{mass, mass}, s.model.Terms(moments.Expected)
	s.plan.Run(ctx, masses, nil, &s.logPartition, &s.mean, &s.weight)
	moments.LogPartition += total(mass, s.logPartition.Point)
	s.addPairs(&s.mean, m.Phi(moments.Expected), 1)
	meanX, weightX := &s.ofTerm[0], &s.ofTerm[1]
	finish := func(column int, linear []*terms.Numeric) {
		setColumn(byTerm[column:], m.TermCount, weightX.Point)
		for _, other := range linear {
			moments.addGram(column, other.Column, s.totalTimes(other, mass, weightX.Point))
		}
	}
	weightX.ByPair = false
	for k, term := range m.sites.linear {
		expected[term.Column] += s.totalTimes(term, mass, s.mean.Point)
		s.addLinearCross(term, mass, moments)
		s.sumLinear(ctx, term, mass, &s.weight, weightX)
		finish(term.Column, m.sites.linear[:k+1])
	}
	weightX.ByPair = true
	for k, term := range m.sites.tabled {
		s.plan.Run(ctx, masses, term.x, meanX, weightX)
		expected[term.column] += total(mass, meanX.Point)
		s.addPairs(weightX, moments.cross[term.column:], m.TermCount)
		finish(term.column, m.sites.linear)
		for _, other := range m.sites.tabled[:k+1] {
			moments.addGram(term.column, other.column, s.totalWeight(ctx, mass, term.x, other.x, total(mass, weightX.Point)))
		}
	}
}

// totalWeight returns the sum of w x y for two tabled terms. For indicators, that is mostly 0, or follows from the sum of w x.
func (s *sweptSums) totalWeight(ctx context.Context, mass, x, y []float64, ofX float64) float64 {
	product := floats.MulTo(make([]float64, len(x)), x, y)
	for _, multiple := range [...]float64{0, 1, -1} {
		if slices.EqualFunc(product, x, func(both, one float64) bool { return both == multiple*one }) {
			return multiple * ofX
		}
	}
	s.plan.Run(ctx, sweep.Sides{mass, mass}, product, &s.product)
	return total(mass, s.product.Point)
}

func (s *sweptSums) addLinearCross(term *terms.Numeric, mass []float64, moments *Moments) {
	m, blocks := s.model, s.model.Blocks
	byBlocks := make([]float64, blocks*blocks)
	for side, parts := range s.partsOf(term) {
		for p, i := range s.node {
			weights := s.weight.Block[side][p*blocks:][:blocks]
			floats.AddScaled(byBlocks[int(m.Block[i])*blocks:][:blocks], mass[p]*parts[p], weights)
		}
	}
	s.addPairs(&sweep.Sum{Pair: sweep.Sides{byBlocks, byBlocks}}, moments.cross[term.Column:], m.TermCount)
}

// multiplyWeights sets out to the matrix of the points' weights times in.
func (s *sweptSums) multiplyWeights(in, out []float64) {
	s.plan.Run(context.Background(), sweep.Sides{in, in}, nil, &s.product)
	setColumn(out, 1, s.product.Point)
}

// fillTable sums the rows of a table, which are the points.
func (s *sweptSums) fillTable(ctx context.Context, t *NodeTable) {
	m, masses, first := s.model, sweep.Sides{t.mass, t.mass}, t.view(t.moments)
	mean, meanX := sweep.Sum{Of: sweep.Mean, ByBlock: true}, &s.ofTerm[0]
	s.plan.Run(ctx, masses, nil, &mean, &s.weight)
	for p := range s.node {
		out, from, to := t.view(t.row(p)), p*m.Blocks, (p+1)*m.Blocks
		floats.AddTo(out.Mean, mean.Block[0][from:to], mean.Block[1][from:to])
		floats.AddTo(out.Weight, s.weight.Block[0][from:to], s.weight.Block[1][from:to])
	}
	ofTerms := t.moments[len(first.Mean)+len(first.Weight):]
	for _, term := range m.sites.linear {
		s.sumLinear(ctx, term, t.mass, &mean, meanX)
		setColumn(ofTerms[term.Column:], t.width(), meanX.Point)
	}
	for _, term := range m.sites.tabled {
		s.plan.Run(ctx, masses, term.x, meanX)
		setColumn(ofTerms[term.column:], t.width(), meanX.Point)
	}
	for f, mass := range t.partnerMass {
		s.plan.Run(ctx, sweep.Sides{mass, mass}, nil, meanX)
		setColumn(ofTerms[m.TermCount+f:], t.width(), meanX.Point)
	}
}
