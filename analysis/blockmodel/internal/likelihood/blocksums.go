package likelihood

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"blockfit/analysis"
	"blockfit/analysis/terms"
)

// blockSums are the sums of a model with block effects. They run over the covariate patterns.
type blockSums struct {
	model *Model
	tasks []*patternTask
}

// A patternTask sums some of the tables into moments of its own.
type patternTask struct {
	model   *Model
	tables  []patternTable
	moments Moments
	reader  *patternReader

	mean, weight, scratch []float64 // of the current batch of patterns, each over all its dyads
}

func newBlockSums(m *Model) *blockSums {
	b := &blockSums{model: m}
	for _, tables := range m.patterns {
		task := &patternTask{model: m, tables: tables, moments: newMoments(&m.Layout), reader: newPatternReader(m)}
		b.tasks = append(b.tasks, task)
	}
	return b
}

func (b *blockSums) evaluate(ctx context.Context, theta []float64, moments *Moments) {
	analysis.Parallel(len(b.tasks), func(k int) { b.tasks[k].evaluate(ctx, theta) })
	moments.reset()
	for _, task := range b.tasks {
		moments.add(&task.moments)
	}
	b.model.sumBlocks(moments)
}

// sumBlocks fills the moments of the block effects from those of the pairs.
func (m *Model) sumBlocks(moments *Moments) {
	expected := m.Phi(moments.Expected)
	for c, pair := range m.Pairs.All() {
		for _, r := range [2]int{pair.R, pair.S} {
			moments.Expected[r] += expected[c]
			moments.EffectWeight[r] += moments.PairWeight[c]
		}
	}
}

func (b *blockSums) addEffectInformation(moments *Moments, v, out []float64) {
	b.model.addBlockInformation(moments, v, out)
}

// addBlockInformation is addEffectInformation under block effects, where the moments of the pairs are enough.
func (m *Model) addBlockInformation(moments *Moments, v, out []float64) {
	beta, phi := m.Terms(v), m.Phi(v)
	outTerms, outPhi := m.Terms(out), m.Phi(out)
	for c, pair := range m.Pairs.All() {
		effects := v[pair.R] + v[pair.S]
		outPhi[c] += moments.PairWeight[c] * effects
		total := moments.PairWeight[c] * (effects + phi[c])
		if m.Covariates.Mutual && moments.PairCovariance[c] != 0 {
			other := m.Pairs.Opposite(c)
			opposite := v[m.Pairs.At(other).R] + v[m.Pairs.At(other).S]
			outPhi[c] += moments.PairCovariance[c] * opposite
			total += moments.PairCovariance[c] * (opposite + phi[other])
		}
		for t, cross := range moments.Cross(c) {
			outTerms[t] += cross * effects
			total += cross * beta[t]
		}
		out[pair.R] += total
		out[pair.S] += total
	}
}

func (p *patternTask) evaluate(ctx context.Context, theta []float64) {
	p.moments.reset()
	for t := range p.tables {
		table := &p.tables[t]
		if table.stratumPairs() > 1000 && ctx.Err() != nil {
			return
		}
		if table.stored != nil {
			p.addPatterns(table, table.stored, theta)
			continue
		}
		for stratum := table.from; stratum < table.to; stratum++ {
			p.addPatterns(table, p.reader.read(table, stratum), theta)
		}
	}
}

// addPatterns works in batches that stay in the cache.
func (p *patternTask) addPatterns(table *patternTable, patterns *patterns, theta []float64) {
	const batch = 512
	m := p.model
	beta, pair := m.Terms(theta), m.Pairs.At(table.pair)
	commonOdds := math.Exp(theta[pair.R] + theta[pair.S] + m.Phi(theta)[table.pair] + terms.Dot(table.indicators, beta))
	if len(patterns.x) == 0 { // without numeric terms the dyads are all alike
		count := floats.Sum(patterns.count)
		b, mean, variance := m.Family.Cumulants(commonOdds)
		m.addDyads(&p.moments, table.pair, table.indicators, count*b, count*mean, count*variance)
		return
	}
	for from := 0; from < len(patterns.count); from += batch {
		count := patterns.count[from:min(from+batch, len(patterns.count))]
		p.scratch = analysis.Zeroed(p.scratch, len(count))
		eta := p.scratch
		for t, x := range patterns.x {
			floats.AddScaled(eta, beta[m.Covariates.Numerics[t].Column], x[from:][:len(count)])
		}
		mean, weight := p.cumulants(count, commonOdds, eta)
		p.addBatch(table, mean, weight, patterns.x, from)
	}
}

// cumulants takes a batch of patterns whose odds are commonOdds exp(eta). It adds their part of the log-partition function, and
// returns each one's total mean and weight.
func (p *patternTask) cumulants(count []float64, commonOdds float64, eta []float64) (mean, weight []float64) {
	p.mean = analysis.Resized(p.mean, len(count))
	mean = p.mean
	if p.model.Family == Poisson {
		ScaleByExp(floats.ScaleTo(mean, commonOdds, count), eta)
		p.moments.LogPartition += floats.Sum(mean)
		return mean, mean
	}
	p.weight = analysis.Resized(p.weight, len(count))
	weight = p.weight
	for k := range mean {
		mean[k] = commonOdds
	}
	ScaleByExp(mean, eta)
	p.moments.LogPartition += logistic(mean, count, mean, weight)
	for k, n := range count {
		mean[k] *= n
		weight[k] *= n
	}
	return mean, weight
}

// addBatch adds the other moments of the patterns that start at from.
func (p *patternTask) addBatch(table *patternTable, mean, weight []float64, x [][]float64, from int) {
	m, moments, to := p.model, &p.moments, from+len(weight)
	total, expected := floats.Sum(mean), m.Terms(moments.Expected)
	m.Phi(moments.Expected)[table.pair] += total
	moments.AddDyads(table.pair, table.indicators, floats.Sum(weight))
	for _, e := range table.indicators {
		expected[e.Column] += total
	}
	for t := range x {
		column := m.Covariates.Numerics[t].Column
		expected[column] += floats.Dot(mean, x[t][from:to])
		weighted := floats.MulTo(p.scratch, weight, x[t][from:to])
		cross := floats.Sum(weighted)
		moments.Cross(table.pair)[column] += cross
		for _, e := range table.indicators {
			moments.addGram(column, e.Column, cross)
		}
		for u := range t + 1 {
			moments.addGram(column, m.Covariates.Numerics[u].Column, floats.Dot(weighted, x[u][from:to]))
		}
	}
}

// sweptBlockSums take the place of the patterns where those are too many. Their points are the strata.
type sweptBlockSums struct {
	*sweptSums
	byTerm []float64 // scratch
}

// sweepsStrata reports whether they are cheaper, if each pair of blocks had its observed rate. Finding the distinct patterns
// costs about as much as a few evaluations without them, and saves most of the cost of each.
func (m *Model) sweepsStrata() bool {
	const patternShare = 0.1
	patterns := float64(m.stratumPairs()) * pairWork(m) * patternShare
	if m.sites == nil || patterns < leastSweptWork {
		return false
	}
	theta := m.Vector()
	for c, pair := range m.Pairs.All() {
		m.Phi(theta)[c] = math.Log((m.Phi(m.Observed)[c] + 1) / m.Classes.Size[pair.R] / m.Classes.Size[pair.S])
	}
	s := newSweptSums(m)
	s.place(theta, m.Strata.Example, m.stratumOdds(theta))
	return s.work(0) < patterns || m.checkPatternCount() != nil
}

func (m *Model) stratumOdds(theta []float64) []float64 {
	odds := make([]float64, len(m.Strata.Example))
	for k, i := range m.Strata.Example {
		odds[k] = math.Exp(theta[m.Block[i]])
	}
	return odds
}

func (b *sweptBlockSums) evaluate(ctx context.Context, theta []float64, moments *Moments) {
	m := b.model
	moments.reset()
	b.place(theta, m.Strata.Example, m.stratumOdds(theta))
	b.byTerm, b.weight.ByPair = analysis.Resized(b.byTerm, len(b.node)*m.TermCount), true
	b.sweptSums.evaluate(ctx, m.Strata.Size, moments, b.byTerm)
	b.addPairs(&b.weight, moments.PairWeight, 1)
	if m.Roles == nil {
		b.subtractSelfPairs(theta, moments)
	}
	m.sumBlocks(moments)
}

func (b *sweptBlockSums) subtractSelfPairs(theta []float64, moments *Moments) {
	m, row := b.model, b.model.Covariates.NewRow()
	for k, i := range b.node {
		row.Load(i, b.node[k:k+1])
		x, c, count := row.Entries(0), m.PairOf(i, i), m.Strata.Size[k]/2
		logPartition, mean, variance := m.Family.Cumulants(m.odds(theta, i, i, x))
		m.addDyads(moments, c, x, -count*logPartition, -count*mean, -count*variance)
	}
}

func (b *sweptBlockSums) addEffectInformation(moments *Moments, v, out []float64) {
	b.model.addBlockInformation(moments, v, out)
}
