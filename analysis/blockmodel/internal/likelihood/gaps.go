package likelihood

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"blockfit/analysis"
	"blockfit/analysis/terms"
)

// A gap is some pairs of nodes that the sums over strata count, though they are no dyads: the two ends of one node, or a pair
// that was not observed. All the pairs of a gap are alike, so gaps cost at most in proportion to their number. Held-out dyads are
// too many for that (hidden.go).
//
// A tie of a sparse edgecov is two gaps: one takes out the dyad that the sums count without the tie, and one with the count -1
// puts in the dyad as it is.
type gap struct {
	i, j  int32 // one of the pairs
	count float64
	x     []terms.Entry
}

// A gapRun is the gaps in one pair of blocks, with what the inner loops read laid side by side.
type gapRun struct {
	pair    int
	from    int // its place among all gaps
	gaps    []gap
	ties    int // its last gaps, so many, put in the dyads that its first take out
	classes [][2]int32
	counts  []float64
}

// eachListed visits the unobserved pairs that no non-respondent accounts for.
func (m *Model) eachListed(visit func(i, j int32)) {
	listed := m.Dyads.Unobserved().Listed
	for from := range len(listed.Offsets) - 1 {
		for _, to := range listed.Row(from) {
			if m.Roles == nil {
				visit(int32(from), to)
				continue
			}
			i, j := int32(from), to
			if m.Dyads.ModeOf(i) == 1 {
				i, j = j, i
			}
			i, j = m.Roles.Sender[i], m.Roles.Receiver[j]
			if i != terms.NoEnd && j != terms.NoEnd {
				visit(i, j)
			}
		}
	}
}

// summedCovariates leaves the ties to the gaps if they are few enough for that to be cheaper than keeping every node apart.
func (m *Model) summedCovariates() *terms.Covariates {
	if !m.Covariates.Dyadic() || m.Covariates.Mutual || m.DistinctNodes {
		return m.Covariates
	}
	const pairsPerTie = 12
	nodes, ties := m.Network.NodeCount(), 0
	for i := range int32(nodes) {
		ties += len(m.Covariates.Tied(i))
	}
	if pairsPerTie*ties > nodes*nodes/(1+analysis.OneIf(m.Roles != nil)) {
		return m.Covariates
	}
	return m.Covariates.WithoutTies()
}

// eachTie visits the dyads whose ties are gaps.
func (m *Model) eachTie(visit func(i, j int32)) {
	if m.summed == m.Covariates {
		return
	}
	for i := range int32(len(m.Block)) {
		for _, j := range m.Covariates.Tied(i) {
			if i < j && m.Contains(i, j) {
				visit(i, j)
			}
		}
	}
}

// isSilent reports whether a node has no dyad with the others that are. Ordered dyads need no such care, since a non-respondent
// is no sender.
func (m *Model) isSilent(i int32) bool {
	silent := m.Dyads.Unobserved().NonRespondents
	return m.Roles == nil && silent != nil && silent[i]
}

// eachGap visits each pair of nodes that is in a gap.
func (m *Model) eachGap(visit func(i, j int32)) {
	m.eachGapAmong(func(int32) bool { return true }, visit)
}

// eachGapAmong visits the listed pairs, and the other pairs that start at the nodes chosen.
func (m *Model) eachGapAmong(chosen func(i int32) bool, visit func(i, j int32)) {
	m.eachListed(visit)
	var silent []int32
	for i := range int32(len(m.Block)) {
		if !chosen(i) {
			continue
		}
		if twin := m.Twin(i); twin > i {
			visit(i, twin)
		}
		if m.isSilent(i) {
			for _, j := range silent {
				visit(j, i)
			}
			silent = append(silent, i)
		}
	}
}

func (m *Model) findGaps() {
	summed, whole := m.summed.NewRow(), m.Covariates.NewRow()
	// The gaps are visited twice: to size the runs, and to fill them.
	runs, total := make([]gapRun, m.Pairs.Len()), 0
	sizes, entries := make([]int, len(runs)), make([][]terms.Entry, len(runs))
	m.eachGroupedGap(func(i, j int32, _ float64) {
		sizes[m.PairOf(i, j)]++
		total++
	})
	m.gaps = make([]gap, total)
	from := 0
	for c, size := range sizes {
		runs[c], from = gapRun{pair: c, from: from, gaps: m.gaps[from:from]}, from+size
	}
	other := make([]int32, 1)
	m.eachGroupedGap(func(i, j int32, count float64) {
		c, row := m.PairOf(i, j), summed
		run := &runs[c]
		if count < 0 {
			row, run.ties = whole, run.ties+1
		}
		other[0] = j
		row.Load(i, other)
		x := slices.DeleteFunc(row.Entries(0), func(e terms.Entry) bool { return e.Value == 0 })
		if len(x) > cap(entries[c])-len(entries[c]) { // a run's covariates lie side by side too
			entries[c] = make([]terms.Entry, 0, len(x)*min(sizes[c]-len(run.gaps), 1024))
		}
		entries[c] = append(entries[c], x...)
		run.gaps = append(run.gaps, gap{i, j, count, entries[c][len(entries[c])-len(x):]})
		run.classes, run.counts = append(run.classes, [2]int32{m.Classes.Of[i], m.Classes.Of[j]}), append(run.counts, count)
	})
	m.gapRuns = slices.Clone(slices.DeleteFunc(runs, func(run gapRun) bool { return len(run.gaps) == 0 }))
}

// eachGroupedGap visits each gap, as one of its pairs and its count. The ties come first and last.
func (m *Model) eachGroupedGap(add func(i, j int32, count float64)) {
	m.eachTie(func(i, j int32) { add(i, j, 1) })
	size := func(i int32) float64 { return m.Kinds.Size[m.Kinds.Of[i]] }
	isExample := func(i int32) bool { return m.Kinds.Example[m.Kinds.Of[i]] == i }
	m.eachGapAmong(isExample, func(i, j int32) {
		if m.Twin(i) == j {
			add(i, j, size(i))
		} else {
			add(i, j, size(i)*size(j))
		}
	})
	for _, i := range m.Kinds.Example {
		if m.isSilent(i) && size(i) > 1 {
			add(i, i, size(i)*(size(i)-1)/2)
		}
	}
	m.eachTie(func(i, j int32) { add(i, j, -1) })
}

// subtractGaps takes the gaps out of the moments, and keeps what the products with the information need of them.
func (p *Point) subtractGaps() {
	m := p.Model
	if len(m.gaps) == 0 {
		return
	}
	classOdds := slices.Repeat([]float64{1}, m.EffectCount)
	ScaleByExp(classOdds, m.Effects(p.Theta))
	p.gapWeight, p.gapByTerm = analysis.Resized(p.gapWeight, len(m.gaps)), analysis.Zeroed(p.gapByTerm, m.TermCount*m.EffectCount)
	var means []float64
	for _, run := range m.gapRuns {
		means = analysis.Resized(means, len(run.gaps))
		weights := p.gapWeight[run.from:][:len(means)]
		p.LogPartition -= p.gapCumulants(&run, classOdds, means, weights)
		m.addDyads(&p.Moments, run.pair, nil, 0, -floats.Sum(means), -floats.Sum(weights))
		if m.TermCount > 0 {
			p.subtractGapTerms(&run, means, weights)
		}
		// From here on, the two gaps of a tie are one.
		distinct := len(means) - run.ties
		floats.Add(means[:run.ties], means[distinct:])
		floats.Add(weights[:run.ties], weights[distinct:])
		for at, classes := range run.classes[:distinct] {
			p.Expected[classes[0]] -= means[at]
			p.Expected[classes[1]] -= means[at]
			p.EffectWeight[classes[0]] -= weights[at]
			p.EffectWeight[classes[1]] -= weights[at]
		}
	}
}

func (p *Point) subtractGapTerms(run *gapRun, means, weights []float64) {
	m := p.Model
	expected, cross := m.Terms(p.Expected), p.Cross(run.pair)
	for at, classes := range run.classes {
		x := run.gaps[at].x
		for _, e := range x {
			weighted := weights[at] * e.Value
			expected[e.Column] -= means[at] * e.Value
			cross[e.Column] -= weighted
			p.gapByTerm[e.Column*m.EffectCount+int(classes[0])] += weighted
			p.gapByTerm[e.Column*m.EffectCount+int(classes[1])] += weighted
			for _, f := range x {
				p.gram[e.Column*m.TermCount+f.Column] -= weighted * f.Value
			}
		}
	}
}

// gapCumulants fills the total mean and weight of each gap of a run, and returns the run's part of the log-partition function.
func (p *Point) gapCumulants(run *gapRun, classOdds, means, weights []float64) (logPartition float64) {
	m := p.Model
	odds, affinity := means, math.Exp(m.Phi(p.Theta)[run.pair])
	for at, classes := range run.classes {
		odds[at] = affinity * classOdds[classes[0]] * classOdds[classes[1]]
	}
	if m.TermCount > 0 {
		eta := weights
		for at := range run.gaps {
			eta[at] = terms.Dot(run.gaps[at].x, m.Terms(p.Theta))
		}
		ScaleByExp(odds, eta)
	}
	if m.Family == Poisson {
		copy(weights, floats.MulTo(means, odds, run.counts))
		return floats.Sum(means)
	}
	logPartition = logistic(odds, run.counts, means, weights)
	floats.Mul(means, run.counts)
	floats.Mul(weights, run.counts)
	return logPartition
}

// addDyads adds the total cumulants of dyads that are alike to all the moments but those of the effects.
func (m *Model) addDyads(moments *Moments, c int, x []terms.Entry, b, mean, variance float64) {
	moments.LogPartition += b
	m.Phi(moments.Expected)[c] += mean
	for _, e := range x {
		m.Terms(moments.Expected)[e.Column] += mean * e.Value
	}
	moments.AddDyads(c, x, variance)
}

// subtractGapInformation takes the gaps out of a product with the information, in the parts that the moments do not give. It
// skips the pairs on which v is zero, since the covariance asks for products with a single block.
func (p *Point) subtractGapInformation(v, out []float64) {
	m := p.Model
	if len(m.gaps) == 0 {
		return
	}
	isSet := func(value float64) bool { return value != 0 }
	var moves [2 * MaxBlocks]bool
	for r := range m.Blocks {
		moves[r] = slices.ContainsFunc(v[m.FirstEffect[r]:m.FirstEffect[r+1]], isSet)
	}
	for t, beta := range m.Terms(v) {
		byClass := p.gapByTerm[t*m.EffectCount:][:m.EffectCount]
		floats.AddScaled(m.Effects(out), -beta, byClass)
		m.Terms(out)[t] -= floats.Dot(byClass, m.Effects(v))
	}
	for _, run := range m.gapRuns {
		pair, phi := m.Pairs.At(run.pair), m.Phi(v)[run.pair]
		if !moves[pair.R] && !moves[pair.S] && phi == 0 {
			continue
		}
		total, weights := 0.0, p.gapWeight[run.from:][:len(run.classes)-run.ties]
		for at, classes := range run.classes[:len(weights)] {
			k, l, weight := classes[0], classes[1], weights[at]
			first, second := v[k], v[l]
			out[k] -= weight * (second + phi)
			out[l] -= weight * (first + phi)
			total += weight * (first + second)
		}
		m.Phi(out)[run.pair] -= total
	}
}
