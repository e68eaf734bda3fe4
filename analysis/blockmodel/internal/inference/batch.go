package inference

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"blockfit/analysis/blockmodel/internal/pairs"
)

// A Change is how a deletion moves the estimates.
type Change struct {
	Pairs  []int     // those whose levels it moves
	Levels []float64 // the change of each of Pairs, while the terms stay as they are
	Terms  []float64
}

// BatchSize is how many changes a batch holds. Their main effects should stay in the cache.
const BatchSize = 128

// A Batch says how some deletions move each contrast psi_rs - a_r - a_s. A deletion moves few levels, but through the main
// effects it moves every contrast. So a batch keeps the main effects, block by block, and a pair's changes are the sum of two
// short vectors.
type Batch struct {
	table       *pairs.Table
	mainEffects func(Change) []float64
	slopes      [][]float64 // of each contrast on each term

	count          int
	effects, terms [][BatchSize]float64 // -a of each block, and each term, in each change
	own            []ownLevel
	lastOwn        []int32 // of each pair, counted from 1
}

// An ownLevel is a change of a pair's own level, in a linked list of those of that pair.
type ownLevel struct {
	level           float64
	place, previous int32
}

func newBatch(table *pairs.Table, mainEffects func(Change) []float64, slopes [][]float64) *Batch {
	return &Batch{
		table: table, mainEffects: mainEffects, slopes: slopes, lastOwn: make([]int32, table.Len()),
		effects: make([][BatchSize]float64, table.Blocks()), terms: make([][BatchSize]float64, len(slopes)),
	}
}

// newPhiBatch returns a batch whose contrasts are the phi. It takes the slope of each level on each term.
func newPhiBatch(table *pairs.Table, slopes [][]float64) *Batch {
	mainEffects := func(d Change) []float64 { return table.SparseMainEffects(d.Pairs, d.Levels) }
	return newBatch(table, mainEffects, residualsOf(table, slopes, table.MainEffects))
}

// NewBatch returns a batch whose contrasts are the fit's residuals. It takes the slope of each level on each term.
func (f AdditiveFit) NewBatch(slopes [][]float64) *Batch {
	totals, a := make([]float64, f.pairs.Blocks()), make([]float64, f.pairs.Blocks())
	mainEffects := func(d Change) []float64 {
		clear(totals)
		for k, c := range d.Pairs {
			totals[f.pairs.At(c).R] += f.weight[c] * d.Levels[k]
			totals[f.pairs.At(c).S] += f.weight[c] * d.Levels[k]
		}
		return f.solve(a, totals)
	}
	return newBatch(f.pairs, mainEffects, residualsOf(f.pairs, slopes, f.Effects))
}

func residualsOf(table *pairs.Table, tables [][]float64, mainEffects func([]float64) []float64) (residuals [][]float64) {
	for _, psi := range tables {
		residuals = append(residuals, table.Residuals(slices.Clone(psi), psi, mainEffects(psi)))
	}
	return residuals
}

// Add takes one more change, and reports whether the batch is now full.
func (b *Batch) Add(d Change) (full bool) {
	for r, a := range b.mainEffects(d) {
		b.effects[r][b.count] = -a
	}
	for t, value := range d.Terms {
		b.terms[t][b.count] = value
	}
	for k, c := range d.Pairs {
		b.own = append(b.own, ownLevel{d.Levels[k], int32(b.count), b.lastOwn[c]})
		b.lastOwn[c] = int32(len(b.own))
	}
	b.count++
	return b.count == BatchSize
}

// Clear empties the batch.
func (b *Batch) Clear() {
	b.count, b.own = 0, b.own[:0]
	clear(b.lastOwn)
}

// Len returns the number of changes.
func (b *Batch) Len() int { return b.count }

// Term returns the changes of a term.
func (b *Batch) Term(t int) []float64 { return b.terms[t][:b.count] }

// Contrast returns the changes of a pair's contrast, in the storage of out. The pair's own level counts ownScale times.
func (b *Batch) Contrast(out *[BatchSize]float64, c int, ownScale float64) []float64 {
	pair := b.table.At(c)
	changes := floats.AddTo(out[:b.count], b.effects[pair.R][:b.count], b.effects[pair.S][:b.count])
	for t, slope := range b.slopes {
		floats.AddScaled(changes, slope[c], b.Term(t))
	}
	for at := b.lastOwn[c]; at > 0; at = b.own[at-1].previous {
		changes[b.own[at-1].place] += ownScale * b.own[at-1].level
	}
	return changes
}
