package inference

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"blockfit/analysis"
	"blockfit/analysis/blockmodel/internal/pairs"
)

// jackknifeVariances returns J of each phi, term and excess, and half the variance of each J. For a stratum of n clusters that is
// J^2 / (n - 1). A term can rest on a few nodes, such as those of a rare level, so its fourth powers are heeded too.
func jackknifeVariances(ctx context.Context, j *jackknife, e *excess) (variance, halfVariance []float64) {
	m := j.influence.at.Model
	analysis.ProgressOf(ctx).Begin("robust errors", len(m.Block))
	// The tasks take the strata in turn, or pieces of the only one.
	const mostTasks, leastWork = 8, 1 << 20
	tasks, strata := make([]*squares, min(mostTasks, 1+len(m.Block)*m.Pairs.Len()/leastWork)), j.strata
	whole := strata[0].block != acrossBlocks
	if !whole {
		strata = nil
		for piece := range slices.Chunk(j.strata[0].clusters, 1+j.strata[0].size/len(tasks)) {
			strata = append(strata, stratum{acrossBlocks, j.strata[0].size, piece})
		}
	}
	analysis.Parallel(len(tasks), func(k int) {
		tasks[k] = newSquares(j, e)
		for at := k; at < len(strata); at += len(tasks) {
			tasks[k].add(ctx, strata[at])
			if whole {
				tasks[k].closeStratum(strata[at].size)
			}
		}
	})
	sum := tasks[0]
	for _, task := range tasks[1:] {
		floats.Add(sum.open, task.open)
		floats.Add(sum.variance, task.variance)
		floats.Add(sum.halfVariance, task.halfVariance)
		floats.Add(sum.fourthPowers, task.fourthPowers)
	}
	sum.closeStratum(j.strata[0].size)
	_, ofTerms, _ := split(m, sum.halfVariance)
	for t := range ofTerms {
		ofTerms[t] = max(ofTerms[t], sum.fourthPowers[t]/2)
	}
	return sum.variance, sum.halfVariance
}

// squares are sums over deletions of the squared change of each estimate.
type squares struct {
	open                   []float64 // over those of the current stratum
	variance, halfVariance []float64 // from the strata that are closed
	fourthPowers           []float64 // of the terms

	excess          *excess
	deletion        *deletion
	ofPhi, ofExcess *Batch
}

func newSquares(j *jackknife, e *excess) *squares {
	m := j.influence.at.Model
	return &squares{
		open: newEstimates(m), variance: newEstimates(m), halfVariance: newEstimates(m),
		fourthPowers: make([]float64, m.TermCount), excess: e, deletion: j.newDeletion(),
		ofPhi: newPhiBatch(&m.Pairs, j.influence.slope), ofExcess: e.standIn.NewBatch(j.influence.slope),
	}
}

func (s *squares) add(ctx context.Context, of stratum) {
	floats.Add(s.fourthPowers, s.deletion.eachChange(ctx, of, func(d Change) {
		s.ofPhi.Add(d)
		if s.ofExcess.Add(d) {
			s.addBatches()
		}
	}))
	s.addBatches()
}

// addBatches empties them. An excess that is not tested needs no variance, and counts as 0 in an asymmetry.
func (s *squares) addBatches() {
	m, e := s.deletion.at.Model, s.excess
	phi, terms, excess := split(m, s.open)
	sumOfSquares := func(v []float64) float64 { return floats.Dot(v, v) }
	var buffer, oppositeBuffer [BatchSize]float64
	unscaled := func(out *[BatchSize]float64, c int) []float64 { // the changes of an excess, over its scale
		return s.ofExcess.Contrast(out, c, 1+(e.ownScale[c]-1)/e.scale[c])
	}
	for t := range terms {
		terms[t] += sumOfSquares(s.ofPhi.Term(t))
	}
	for c := range phi {
		phi[c] += sumOfSquares(s.ofPhi.Contrast(&buffer, c, 1))
		other := m.Pairs.Opposite(c)
		linked := other != pairs.None && other != c
		both := linked && e.tested[other]
		if !e.tested[c] || both && other < c {
			continue
		}
		changes, square := unscaled(&buffer, c), e.scale[c]*e.scale[c]
		excess[c] += square * sumOfSquares(changes)
		if both {
			opposite := unscaled(&oppositeBuffer, other)
			excess[other] += e.scale[other] * e.scale[other] * sumOfSquares(opposite)
			floats.AddScaled(changes, -e.scale[other]/e.scale[c], opposite)
		}
		if linked {
			asymmetries(m, s.open)[c] += square * sumOfSquares(changes)
		}
		if both {
			asymmetries(m, s.open)[other] = asymmetries(m, s.open)[c]
		}
	}
	s.ofPhi.Clear()
	s.ofExcess.Clear()
}

// closeStratum takes the number of its clusters.
func (s *squares) closeStratum(size int) {
	for k, part := range s.open {
		s.variance[k] += part
		s.halfVariance[k] += part * part / float64(max(1, size-1))
	}
	clear(s.open)
}
