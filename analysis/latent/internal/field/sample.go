package field

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"blockfit/analysis"
	"blockfit/analysis/latent/geometry"
	"blockfit/analysis/latent/internal/softplus"
	"blockfit/analysis/network"
)

// Shards is the number of parts of a parallel sum. It is fixed, so that the sum is the same on any number of cores.
const Shards = 8

// A Sample estimates sums over all dyads by stratified sampling. A k-d tree cuts the dyads into strata of similar
// distance, and each stratum is sampled in proportion to the edges that it is expected to hold: near dyads are all
// visited, and far ones hardly. So a pass costs about m + n log n. The estimate is unbiased even after the nodes have
// moved; only its variance grows. Raftery, Niu, Hoff and Yeung, J. Comput. Graph. Stat. 21, 901 (2012), sample the
// same sum, with strata of path lengths.
type Sample struct {
	Order []int32 // the node in each slot, which is the tree's order

	dyads   *network.Dyads
	strata  [Shards][]stratum
	batches [Shards]Lists
	seeds   [Shards]uint64
}

// A stratum is the dyads between two ranges of slots, or within one. A pass visits draws of them, which each stand for weight.
type stratum struct {
	fromA, sizeA, fromB, sizeB, draws int32
	weight                            float32
}

// stratumDraws is the most draws from a stratum that could still be split.
const stratumDraws = 16

// NewSample returns a sample, which must [Sample.Stratify] before it is drawn.
func NewSample(dyads *network.Dyads, random *rand.Rand) *Sample {
	s := &Sample{dyads: dyads}
	for k := range s.seeds {
		s.seeds[k], s.batches[k].dyads = random.Uint64(), dyads
	}
	return s
}

// Stratify plans about rate draws for each edge that the parameters expect.
func (s *Sample) Stratify(at Parameters, rate float64) {
	heights := at.Heights()
	t := geometry.NewTreeAcross(at.Positions, heights, s.dyads.SecondMode())
	spline := softplus.Shared()
	tasks := t.Tasks()
	effects := typicalEffects(t, heights)
	s.Order = t.Order
	analysis.Parallel(Shards, func(shard int) {
		strata := s.strata[shard][:0]
		accept := func(p geometry.CellPair, final bool) bool {
			a, b := t.Cells[p.A], t.Cells[p.B]
			dyads := float64(a.Size) * float64(b.Size)
			piece, offset := spline.Locate(at.Intercept + effects[p.A] + effects[p.B] - nearDistance(t, p))
			wanted := rate * dyads * piece.Logistic(offset)
			if !final && wanted > stratumDraws {
				return false
			}
			draws := int32(min(wanted+1, dyads))
			if p.A == p.B {
				dyads /= 2 // each is there twice
			}
			strata = append(strata, stratum{a.From, a.Size, b.From, b.Size, draws, float32(dyads / float64(draws))})
			return true
		}
		for k := shard; k < len(tasks); k += Shards {
			t.Walk(tasks[k], accept)
		}
		s.strata[shard], s.batches[shard].asymmetric = strata, at.Asymmetric()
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

// Each draws a fresh sample from one shard, and visits it in batches of slots. A pair's weight is how many it stands for.
func (s *Sample) Each(shard int, visit func(*Lists)) {
	const batchSize = 512
	batch, seed := s.batches[shard], s.seeds[shard]
	whole, trials := &batch.Arcs, float32(1) // where the pairs go if none is missing
	if s.dyads.Ordered() && !s.dyads.TwoMode() {
		whole, trials = batch.ofMutualPairs()
	}
	var drawn []Pair
	for k := range s.strata[shard] {
		b := &s.strata[shard][k]
		seed++
		if s.dyads.HasMissing() || b.fromA == b.fromB {
			drawn = b.draw(drawn[:0], analysis.Mix(seed), b.weight)
			for _, pair := range drawn {
				batch.add(s.Order[pair.I], s.Order[pair.J], pair.I, pair.J, pair.Weight)
			}
		} else {
			*whole = b.draw(*whole, analysis.Mix(seed), trials*b.weight)
		}
		if batch.len() >= batchSize || k == len(s.strata[shard])-1 {
			visit(&batch)
			batch.clear()
		}
	}
	s.batches[shard], s.seeds[shard] = batch, seed
}

// EachDyad draws a fresh sample from all shards in parallel, and visits it as single dyads between nodes.
func (s *Sample) EachDyad(visit func(shard int, dyads []Pair)) {
	analysis.Parallel(Shards, func(shard int) {
		s.Each(shard, func(batch *Lists) {
			for _, pair := range batch.BothArcs {
				batch.Arcs = append(batch.Arcs, pair, Pair{pair.J, pair.I, pair.Weight})
			}
			for k, pair := range batch.Arcs {
				batch.Arcs[k] = Pair{s.Order[pair.I], s.Order[pair.J], pair.Weight}
			}
			visit(shard, batch.Arcs)
		})
	})
}

// draw appends a stratum's draws. It follows wrapped diagonals from a random start, so that every dyad is equally likely and
// every node is visited about equally often.
func (b *stratum) draw(pairs []Pair, random uint64, weight float32) []Pair {
	firstRow, rest := bits.Mul64(random, uint64(b.sizeA))
	firstColumn, _ := bits.Mul64(rest, uint64(b.sizeB))
	fromA, toA, fromB, toB := b.fromA, b.fromA+b.sizeA, b.fromB, b.fromB+b.sizeB
	top, left := fromA+int32(firstRow), fromB+int32(firstColumn)
	row, column := top, left
	pairs = slices.Grow(pairs, int(b.draws))
	drawn := pairs[len(pairs) : len(pairs)+int(b.draws)]
	for k := range drawn {
		drawn[k] = Pair{row, column, weight}
		row, column = nextInRing(row, fromA, toA), nextInRing(column, fromB, toB)
		next := nextInRing(left, fromB, toB)
		if row == top {
			left = next
		}
		if row == top {
			column = next
		}
	}
	return pairs[:len(pairs)+len(drawn)]
}

func nextInRing(k, from, to int32) int32 {
	k++
	if k == to {
		return from
	}
	return k
}

// Size returns the number of draws in one pass.
func (s *Sample) Size() int {
	total := 0
	for _, strata := range s.strata {
		for _, b := range strata {
			total += int(b.draws)
		}
	}
	return total
}
