package change

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"blockfit/analysis"
	"blockfit/analysis/blockmodel/internal/inference"
	"blockfit/analysis/blockmodel/internal/pairs"
	"blockfit/analysis/dyadic"
)

// A move is what the deletion of a unit does to one estimate of one period. The estimates are the pairs and then the terms. The
// amount is the change times the period's weight in a side, so that amounts add up over periods.
type move struct {
	estimate int
	amount   float64
}

func (p *period) recordMoves(ctx context.Context, s *inference.Sensitivity, units int) {
	p.moves = make([][]move, units)
	var own []move
	s.EachDeletion(ctx, func(node int32, d inference.Change) {
		own = own[:0]
		for k, pair := range d.Pairs {
			if c := p.shared[pair]; c != pairs.None && d.Levels[k] != 0 {
				own = append(own, move{c, d.Levels[k] * p.cells[c].information * p.cells[c].weight})
			}
		}
		for u, column := range p.Term {
			change := d.Terms[column] / p.At.Model.Covariates.Columns[column].Unit
			own = append(own, move{len(p.cells) + u, change / p.terms[u].variance})
		}
		slices.SortFunc(own, func(a, b move) int { return a.estimate - b.estimate })
		p.moves[p.Unit[node]] = addMoves(p.moves[p.Unit[node]], own)
	})
}

// addMoves adds the second list to the first, in place if it can. Both are in the order of the estimates.
func addMoves(sum, added []move) []move {
	if len(sum) == 0 {
		return slices.Clone(added)
	}
	at := 0
	for _, m := range added {
		for at < len(sum) && sum[at].estimate < m.estimate {
			at++
		}
		if at == len(sum) || sum[at].estimate > m.estimate {
			sum = slices.Insert(sum, at, move{estimate: m.estimate})
		}
		sum[at].amount += m.amount
	}
	return sum
}

// measureVariances sets those of every contrast, whose baseline must be fitted.
func (s *study) measureVariances(ctx context.Context) {
	// The contrasts run in batches, each with the moves inside its span. All that reach the last period share one running sum.
	const batch = 8
	analysis.ProgressOf(ctx).Begin("", len(s.contrasts)*len(s.moves))
	inside := make([][][]move, len(s.contrasts))
	later, next := make([][]move, len(s.Stratum)), len(s.periods)
	for end := len(s.contrasts); end > 0 && ctx.Err() == nil; end -= batch {
		start := max(0, end-batch)
		for at := end - 1; at >= start; at-- {
			k := s.contrasts[at]
			inside[at] = s.periods[k.From].moves
			if k.To-k.From == 1 || s.moves == nil {
				continue
			}
			inside[at] = make([][]move, len(later))
			for unit := range later {
				for _, p := range s.periods[k.From:next] {
					later[unit] = addMoves(later[unit], p.moves[unit])
				}
				inside[at][unit] = slices.Clone(later[unit])
			}
			next = k.From
		}
		analysis.Parallel(end-start, func(k int) { s.measureContrast(ctx, s.contrasts[start+k], inside[start+k]) })
		clear(inside)
	}
}

func (s *study) measureContrast(ctx context.Context, k *contrast, inside [][]move) {
	j := jackknife{study: s, contrast: k}
	var dyad []float64
	for c := range s.Pairs.Len() {
		_, ofBaseline, identified := s.departure(k, c)
		leverage, _ := k.baseline.Leverage(c)
		if !identified {
			leverage = math.Inf(-1) // so that no deletion moves it
		}
		dyad, j.remainder = append(dyad, k.dyadVariance(c)+ofBaseline), append(j.remainder, 1-leverage)
		j.inScale, j.outScale = append(j.inScale, k.in[c].scale()), append(j.outScale, k.out[c].scale())
	}
	ofCohesion := 0.0
	for c, weight := range k.cohesion {
		ofCohesion += weight * weight * k.dyadVariance(c)
	}
	for u := range s.Terms {
		_, _, in, out := s.poolTerm(k.Span, u)
		dyad = append(dyad, k.meanPersistence*(1/in+1/out))
		j.inScale, j.outScale = append(j.inScale, 1/in), append(j.outScale, 1/out)
	}
	dyad = append(dyad, ofCohesion)
	squares, halfVariance := j.sumSquares(ctx, inside)
	k.variances = k.variances[:0]
	for e, v := range dyad {
		k.variances = append(k.variances, dyadic.Robust(v, squares[e], halfVariance[e]))
	}
	s.moderate(k)
}

// priorDF is how many degrees of freedom a pair needs for its own jackknife to count as much as those of all pairs.
const priorDF = 10

// moderate raises the variance of a pair towards what the others predict for it, as in Smyth's moderated t (Statistical
// Applications in Genetics and Molecular Biology 3, 2004), since the few nodes of a small block can agree by chance. The
// prediction is Kish's: the design effect is 1 + tau^2 x, where x grows with the information that each node holds in the pair,
// and tau^2 is the variance of the nodes' likings that the pairing leaves.
func (s *study) moderate(k *contrast) {
	x, excess := make([]float64, s.Pairs.Len()), 0.0
	for c := range x {
		x[c] = s.sharing[c] / (k.in[c].levelVariance() + k.out[c].levelVariance())
		excess += k.variances[c].Used/k.variances[c].Dyad - 1
	}
	tau2 := excess / max(floats.Sum(x), leastRemainder)
	for c := range x {
		v, df := &k.variances[c], max(0, s.fewest[c]-1)
		if predicted := v.Dyad * (1 + tau2*x[c]); predicted > v.Used {
			v.Used = (df*v.Used + priorDF*predicted) / (df + priorDF)
		}
	}
}

// A jackknife deletes one unit at a time from every period of a contrast.
type jackknife struct {
	*study
	*contrast
	inScale, outScale []float64 // turn the amount of a move into a change, inside the span and outside it
	remainder         []float64 // 1 less each pair's leverage
}

// sumSquares returns J of each estimate of [contrast.variances], and half the variance of J. Both are zero without moves.
func (j jackknife) sumSquares(ctx context.Context, inside [][]move) (squares, halfVariance []float64) {
	count, size := j.Pairs.Len(), len(j.inScale)+1
	squares, halfVariance = make([]float64, size), make([]float64, size)
	if j.strata == nil {
		return squares, halfVariance
	}
	part, fourth := make([]float64, size), make([]float64, size)
	add := func(e int, scale float64, changes []float64) {
		second, higher := sumPowers(changes)
		part[e] += scale * scale * second
		fourth[e] += scale * scale * scale * scale * higher
	}
	batch := j.baseline.NewBatch(j.meanSlope)
	var buffer [inference.BatchSize]float64
	var ofCohesion []float64
	d := inference.Change{Terms: make([]float64, j.Terms)}
	cohesionSlope := make([]float64, j.Terms)
	for u := 0; u < j.Terms && j.cohesion != nil; u++ {
		cohesionSlope[u] = floats.Dot(j.cohesion, j.meanSlope[u])
	}
	for _, units := range j.strata {
		for some := range slices.Chunk(units, inference.BatchSize) {
			if ctx.Err() != nil {
				return squares, halfVariance
			}
			batch.Clear()
			ofCohesion = ofCohesion[:0]
			for _, unit := range some {
				j.delete(&d, inside[unit], j.moves[unit])
				batch.Add(d)
				ofCohesion = append(ofCohesion, j.moveCohesion(d, cohesionSlope))
			}
			for c := range count {
				add(c, 1/j.remainder[c], batch.Contrast(&buffer, c, 1))
			}
			for u := range j.Terms {
				add(count+u, 1, batch.Term(u))
			}
			add(size-1, 1, ofCohesion)
			analysis.ProgressOf(ctx).Add(len(some))
		}
		n := float64(len(units))
		for e, sum := range part {
			squares[e] += sum
			// The first holds for normal changes, and the second where a few nodes of many carry the estimate.
			halfVariance[e] += max(sum*sum/max(1, n-1), (fourth[e]-sum*sum/n)/2)
		}
		clear(part)
		clear(fourth)
	}
	return squares, halfVariance
}

// sumPowers returns the sums of the squares and of the fourth powers. It squares the values in place.
func sumPowers(values []float64) (second, fourth float64) {
	second = floats.Dot(values, values)
	for k, value := range values {
		values[k] = value * value
	}
	return second, floats.Dot(values, values)
}

// delete sets d to the change from deleting a unit, given its moves in all periods and those of them that are inside the span.
func (j jackknife) delete(d *inference.Change, inside, all []move) {
	d.Pairs, d.Levels = d.Pairs[:0], d.Levels[:0]
	clear(d.Terms)
	for _, m := range all {
		e := m.estimate
		change := -j.outScale[e] * m.amount
		if len(inside) > 0 && inside[0].estimate == e {
			change, inside = change+(j.inScale[e]+j.outScale[e])*inside[0].amount, inside[1:]
		}
		if e < j.Pairs.Len() {
			d.Pairs, d.Levels = append(d.Pairs, e), append(d.Levels, change)
		} else {
			d.Terms[e-j.Pairs.Len()] = change
		}
	}
}

// moveCohesion returns how a change moves the cohesion, which has these slopes on the terms.
func (j jackknife) moveCohesion(d inference.Change, slope []float64) (move float64) {
	if j.cohesion == nil {
		return 0
	}
	for k, c := range d.Pairs {
		move += j.cohesion[c] * d.Levels[k]
	}
	return move + floats.Dot(slope, d.Terms)
}
