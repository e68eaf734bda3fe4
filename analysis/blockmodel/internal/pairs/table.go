// Package pairs numbers the pairs of blocks, so that a table with a value for each pair is a flat slice, and holds the
// constraints that identify a table of interactions.
package pairs

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/floats"

	"blockfit/analysis/network"
)

// A Pair is two blocks, by their numbers.
type Pair struct{ R, S int }

// Within reports whether the pair is a block with itself.
func (p Pair) Within() bool { return p.R == p.S }

// A Table numbers the pairs of blocks. A table of interactions phi is identified by making each row and column sum to zero.
//
// A symmetric table has the unordered pairs r <= s, as (0, 0), (0, 1), (1, 1), (0, 2), and so on. The pairs r < s are free, and
// each phi_rr depends on them.
//
// In a rectangular table the blocks that send are numbered first and those that receive after them, and the pairs go row by row.
// So in both kinds a table of main effects is a_r + a_s. In a directed network, the senders and the receivers of one group are
// two blocks, and each is the other's twin.
type Table struct {
	blocks int
	rows   int   // the number of blocks that send; 0 if the table is symmetric
	twin   []int // of each block, or None; nil without direction
	all    []Pair
}

// None stands for a block or a pair that does not exist.
const None = -1

// NewSymmetric returns the numbering for that many blocks.
func NewSymmetric(blocks int) Table {
	t := Table{blocks: blocks}
	for r, s := range (network.GroupPairs{Groups: blocks}).All() {
		t.all = append(t.all, Pair{r, s})
	}
	return t
}

// Blocks returns the number of blocks.
func (t *Table) Blocks() int { return t.blocks }

// Len returns the number of pairs.
func (t *Table) Len() int { return len(t.all) }

// Index returns the place of blocks r and s, in either order. They must be partners.
func (t *Table) Index(r, s int) int {
	if t.rows == 0 {
		return network.PairIndex(r, s)
	}
	return min(r, s)*(t.blocks-t.rows) + max(r, s) - t.rows
}

// Partners returns the range of the blocks that make a pair with r.
func (t *Table) Partners(r int) (from, to int) {
	if r < t.rows || t.rows == 0 {
		return t.rows, t.blocks
	}
	return 0, t.rows
}

// AppendPairsOf appends the pairs that hold any of the blocks, which are in order. Each is listed once.
func (t *Table) AppendPairsOf(pairs, blocks []int) []int {
	for k, r := range blocks {
		s, to := t.Partners(r)
		at, _ := slices.BinarySearch(blocks[:k], s)
		for earlier := blocks[at:k]; s < to; s++ {
			if len(earlier) > 0 && earlier[0] == s {
				earlier = earlier[1:]
			} else {
				pairs = append(pairs, t.Index(r, s))
			}
		}
	}
	return pairs
}

// SparseFirst gives each block a place, those with the fewest of the listed pairs first. Equations that the pairs couple then
// have sparse factors (the first scheme of Tinney and Walker, Proceedings of the IEEE 55, 1967).
func (t *Table) SparseFirst(pairs []int) (place []int) {
	degree, next := make([]int, t.blocks), make([]int, t.blocks+3)
	for _, c := range pairs {
		degree[t.all[c].R]++
		degree[t.all[c].S]++
	}
	for _, d := range degree {
		next[d+1]++
	}
	for d := 1; d < len(next); d++ {
		next[d] += next[d-1]
	}
	place = make([]int, t.blocks)
	for r, d := range degree {
		place[r] = next[d]
		next[d]++
	}
	return place
}

// All lists the pairs in the order of their places.
func (t *Table) All() []Pair { return t.all }

// At returns the pair at a place.
func (t *Table) At(c int) Pair { return t.all[c] }

// Free returns the number of interactions that the constraints leave free.
func (t *Table) Free() int { return len(t.all) - t.blocks + t.Redundant() }

// Redundant returns how many of the main effects are not identified. In a rectangular table that is one, since a constant can
// move from the rows to the columns.
func (t *Table) Redundant() int { return min(t.rows, 1) }

// Between reports whether a pair joins two different groups.
func (t *Table) Between(c int) bool {
	pair := t.all[c]
	return !pair.Within() && t.Twin(pair.R) != pair.S
}

// Constrain makes phi meet the constraints. In a symmetric table it sets each phi_rr to minus the rest of its row. A rectangular
// table should nearly meet them already, and keeps its zeros.
func (t *Table) Constrain(phi []float64) {
	if t.Rectangular() {
		t.removeRounding(phi)
		return
	}
	for s := range t.blocks {
		row, sum := phi[t.Index(0, s):], 0.0
		for r, value := range row[:s] {
			sum += value
			phi[t.Index(r, r)] -= value
		}
		row[s] = 0 - sum // unlike -sum, this is never a negative zero
	}
}

// Reduce takes from a gradient the main effects that make it zero within each group. That changes nothing along the directions
// that meet the constraints. In a symmetric table it is the transpose of Constrain.
func (t *Table) Reduce(gradient []float64) {
	if t.Rectangular() {
		t.Residuals(gradient, gradient, t.halfWithin(gradient))
		return
	}
	for s := t.blocks - 1; s >= 0; s-- {
		row := gradient[t.Index(0, s):]
		for r := range s {
			row[r] -= row[s] + gradient[t.Index(r, r)]
		}
		row[s] = 0
	}
}

// MainEffects returns the a for which the rows of psi_rs - a_r - a_s sum to zero: each row's mean less half the grand mean.
func (t *Table) MainEffects(psi []float64) []float64 {
	sums := make([]float64, t.blocks)
	if !t.Rectangular() {
		for s := range sums {
			row := psi[t.Index(0, s):][:s+1]
			floats.Add(sums[:s], row[:s])
			sums[s] = floats.Sum(row)
		}
	}
	for r := range t.rows {
		row := psi[t.Index(r, t.rows):][:t.blocks-t.rows]
		floats.Add(sums[t.rows:], row)
		sums[r] = floats.Sum(row)
	}
	return t.effectsOfSums(sums)
}

// SparseMainEffects does the same for a table that is zero but for the pairs listed.
func (t *Table) SparseMainEffects(pairs []int, psi []float64) []float64 {
	sums := make([]float64, t.blocks)
	for k, c := range pairs {
		sums[t.all[c].R] += psi[k]
		if !t.all[c].Within() {
			sums[t.all[c].S] += psi[k]
		}
	}
	return t.effectsOfSums(sums)
}

// effectsOfSums works in place, on the sum of each block's row or column.
func (t *Table) effectsOfSums(a []float64) []float64 {
	rows := cmp.Or(t.rows, t.blocks)
	floats.Scale(1/float64(t.blocks-t.rows), a[:rows])
	floats.Scale(1/float64(rows), a[rows:])
	floats.AddConst(-floats.Sum(a[:rows])/float64(rows)/2, a)
	return a
}

// Residuals sets out to psi_rs - a_r - a_s, and returns it. It may be psi itself.
func (t *Table) Residuals(out, psi, a []float64) []float64 {
	if t.Rectangular() {
		for c, pair := range t.all {
			out[c] = psi[c] - a[pair.R] - a[pair.S]
		}
		return out
	}
	for s := range t.blocks {
		from := t.Index(0, s)
		row, outRow, column := psi[from:][:s+1], out[from:][:s+1], a[s]
		for r, effect := range a[:s+1] {
			outRow[r] = row[r] - effect - column
		}
	}
	return out
}

// InteractionVariances returns the variances of psi_rs - a_r - a_s, where a is as in MainEffects and the psi of a symmetric
// table are independent with the given variances.
func (t *Table) InteractionVariances(variance []float64) []float64 {
	inRowMean := 1 / float64(t.blocks)
	inGrandMean := func(p Pair) float64 {
		if p.Within() {
			return inRowMean * inRowMean
		}
		return 2 * inRowMean * inRowMean
	}
	grand := 0.0
	for c, p := range t.all {
		grand += variance[c] * inGrandMean(p) * inGrandMean(p)
	}
	// Every psi enters through the grand mean. Those in rows r and s have another coefficient, which gives each row a correction:
	// once for a pair of two blocks, and twice for one within a block.
	correction := func(p Pair, inRows float64) float64 {
		coefficient := inGrandMean(p) + inRows
		return coefficient*coefficient - inGrandMean(p)*inGrandMean(p)
	}
	once, twice := make([]float64, t.blocks), make([]float64, t.blocks)
	for r := range t.blocks {
		for s := range t.blocks {
			once[r] += variance[t.Index(r, s)] * correction(Pair{r, s}, -inRowMean)
			twice[r] += variance[t.Index(r, s)] * correction(Pair{r, s}, -2*inRowMean)
		}
	}
	out := make([]float64, len(t.all))
	for c, p := range t.all {
		rows, counted := once[p.R]+once[p.S], 2*correction(p, -inRowMean)
		if p.Within() {
			rows, counted = twice[p.R], correction(p, -2*inRowMean)
		}
		out[c] = grand + rows + variance[c]*(correction(p, 1-2*inRowMean)-counted)
	}
	return out
}
