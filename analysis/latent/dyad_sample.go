package latent

import (
	"context"
	"fmt"
	"math"
	"math/bits"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"blockfit/analysis"
	"blockfit/analysis/latent/geometry"
	"blockfit/analysis/latent/internal/softplus"
)

// A dyadSample estimates sums over all dyads by stratified sampling. A k-d tree cuts the dyads into strata of similar
// distance, and each stratum is sampled in proportion to the edges that it is expected to hold: near dyads are all
// visited, and far ones hardly. So a pass costs about m + n log n. The estimate is unbiased even after the nodes have
// moved; only its variance grows. Raftery, Niu, Hoff and Yeung, J. Comput. Graph. Stat. 21, 901 (2012), sample the
// same sum, with strata of path lengths.
type dyadSample struct {
	data    *data
	nodes   []int32 // in the tree's order
	strata  [shards][]stratum
	randoms [shards]*rand.Rand
	// asymmetric says that the two arcs of a pair must each be visited, since their chances differ.
	asymmetric bool
}

// A stratum is the dyads between two ranges of nodes, or within one. A pass visits draws of them.
type stratum struct{ fromA, sizeA, fromB, sizeB, draws int32 }

// stratumDraws is the most draws from a stratum that could still be split.
const stratumDraws = 16

// largestBatch bounds the draws from any stratum.
const largestBatch = geometry.LeafSize * geometry.LeafSize

func newDyadSample(d *data, random *rand.Rand) *dyadSample {
	s := &dyadSample{data: d}
	seed := random.Uint64()
	for k := range s.randoms {
		s.randoms[k] = analysis.Random(seed, uint64(k))
	}
	return s
}

// stratify plans about rate draws for each edge that the state expects.
func (s *dyadSample) stratify(state State, rate float64) {
	heights := state.heights()
	t := geometry.NewTree(state.Positions, heights)
	spline := softplus.Shared()
	tasks := t.Tasks()
	effects := typicalEffects(t, heights)
	s.nodes = t.Order
	s.asymmetric = state.asymmetric()
	analysis.Parallel(shards, func(shard int) {
		strata := s.strata[shard][:0]
		accept := func(p geometry.CellPair, final bool) bool {
			a, b := t.Cells[p.A], t.Cells[p.B]
			dyads := float64(a.Size) * float64(b.Size)
			piece, offset := spline.Locate(state.Intercept + effects[p.A] + effects[p.B] - nearDistance(t, p))
			draws := rate * dyads * piece.Logistic(offset)
			if !final && draws > stratumDraws {
				return false
			}
			strata = append(strata, stratum{a.From, a.Size, b.From, b.Size, int32(min(draws+1, dyads))})
			return true
		}
		for k := shard; k < len(tasks); k += shards {
			t.Walk(tasks[k], accept)
		}
		s.strata[shard] = strata
	})
}

// typicalEffects returns for each cell the log of the root mean square of e^effect, which the best rate of sampling follows.
func typicalEffects(t *geometry.Tree, heights []float64) []float64 {
	effects := make([]float64, len(t.Cells))
	if heights == nil {
		return effects
	}
	squares := make([]float64, len(heights))
	for k, node := range t.Order {
		squares[k] = math.Exp(2 * heights[node])
	}
	for c, cell := range t.Cells {
		effects[c] = math.Log(floats.Sum(squares[cell.From:cell.From+cell.Size])/float64(cell.Size)) / 2
	}
	return effects
}

// nearDistance is the distance at which to judge how much two cells matter. The best rate of sampling
// follows the root mean square of e^-d, which is e^-(mean - variance) if d is normal.
func nearDistance(t *geometry.Tree, p geometry.CellPair) float64 {
	spread := t.Cells[p.A].Variance + t.Cells[p.B].Variance
	mean := math.Sqrt(t.SquaredSeparation(p) + spread)
	return max(mean-spread/float64(t.Dim), t.Gap(p))
}

// each draws a fresh sample from one shard, and visits it in batches with the number of dyads that
// each one stands for. It follows wrapped diagonals of a stratum from a random start, so that every dyad is
// equally likely and every node is visited about equally often.
func (s *dyadSample) each(shard int, visit func(dyads []dyad, weight float64)) {
	batch := make([]dyad, 0, largestBatch)
	var halves []dyad // the arcs whose opposites are not dyads
	dyads := s.data.dyads
	for _, b := range s.strata[shard] {
		rows := s.nodes[b.fromA : b.fromA+b.sizeA]
		columns := s.nodes[b.fromB : b.fromB+b.sizeB]
		firstRow, rest := bits.Mul64(s.randoms[shard].Uint64(), uint64(len(rows)))
		firstColumn, _ := bits.Mul64(rest, uint64(len(columns)))
		row, column := int(firstRow), int(firstColumn)
		batch, halves = batch[:0], halves[:0]
		for range b.draws {
			i, j := rows[row], columns[column]
			forth := dyads.Contains(i, j)
			back := forth
			if dyads.Ordered() {
				back = dyads.Contains(j, i)
			}
			switch {
			case forth && back:
				batch = append(batch, dyad{I: i, J: j})
			case forth:
				halves = append(halves, dyad{I: i, J: j})
			case back:
				halves = append(halves, dyad{I: j, J: i})
			}
			row = nextInRing(row, len(rows))
			column = nextInRing(column, len(columns))
			if row == int(firstRow) {
				column = nextInRing(int(firstColumn), len(columns))
				firstColumn = uint64(column)
			}
		}
		weight := float64(b.sizeA) * float64(b.sizeB) / float64(b.draws)
		if b.fromA == b.fromB {
			weight /= 2 // each dyad is there twice
		}
		if s.asymmetric {
			visit(batch, weight)
			for k, pair := range batch {
				batch[k] = dyad{I: pair.J, J: pair.I}
			}
			visit(batch, weight)
		} else {
			visit(batch, weight*float64(s.data.mostTrials()))
		}
		if len(halves) > 0 {
			visit(halves, weight)
		}
	}
}

// softplusSum estimates the sum of softplus(x_ij) over all dyads from a fresh sample.
func (s *dyadSample) softplusSum(state State) float64 {
	var sums [shards]float64
	analysis.Parallel(shards, func(shard int) {
		s.each(shard, func(dyads []dyad, weight float64) { sums[shard] += weight * state.softplusSum(dyads) })
	})
	return floats.Sum(sums[:])
}

// size returns the number of draws in one pass.
func (s *dyadSample) size() int {
	total := 0
	for _, strata := range s.strata {
		for _, b := range strata {
			total += int(b.draws)
		}
	}
	return total
}

func nextInRing(k, size int) int {
	k++
	if k == size {
		return 0
	}
	return k
}

// An Approximation records that a fit sampled the sum over non-edges, and what that cost.
type Approximation struct {
	// Dyads is how many the last iterations visited.
	Dyads int `json:"dyads"`
	// RelativeError is the root mean square error of one iteration's sum of softplus(x_ij) at the
	// fitted positions, over fresh samples, as a share of that sum.
	RelativeError float64 `json:"relative_error"`
	// Exact says that this error and the log-likelihood come from a sum over every dyad, as they do
	// up to [MaxSummedNodes].
	Exact bool `json:"exact"`
}

// String says it in a sentence.
func (a *Approximation) String() string {
	text := fmt.Sprintf("past %d nodes the sum over non-edges is approximated, here by %d sampled dyads an iteration; ",
		MaxExactNodes, a.Dyads)
	percent := 100 * a.RelativeError
	if a.Exact {
		return text + fmt.Sprintf("its error against the exact sum is %.2g%%, and the log-likelihood is exact", percent)
	}
	return text + fmt.Sprintf(
		"its error against a sample %d times as large is %.2g%%, and the log-likelihood comes from that sample",
		denseSampling/finalSampling, percent)
}

// measureApproximation compares samples at the given rate with the reference sum over dyads.
func (d *data) measureApproximation(ctx context.Context, state State, rate, reference float64) *Approximation {
	const replicates = 8
	sample := newDyadSample(d, analysis.Random(0, 1))
	sample.stratify(state, rate)
	squares := 0.0
	for range replicates {
		relative := sample.softplusSum(state)/reference - 1
		squares += relative * relative
	}
	return &Approximation{sample.size(), math.Sqrt(squares / replicates), d.nodes() <= MaxSummedNodes}
}
