package pairs

import (
	"slices"

	"gonum.org/v1/gonum/floats"
)

// A Forest spans the graph that has a vertex for each block of a rectangular table and an edge for each pair that may move.
//
// A table whose rows and columns sum to zero is a circulation in that graph. So the pairs outside the forest are free, and those
// in it depend on them, as in the network simplex method (Ahuja, Magnanti and Orlin, Network Flows, 1993, chapter 11).
type Forest struct {
	// Roots has a block of each tree. Its constraint follows from the others in that tree.
	Roots []int

	table    *Table
	moving   []int
	branches []branch // each after that of its parent
}

type branch struct{ block, parent, pair int }

// NewForest returns the forest of least cost among the pairs that may move, by Prim's algorithm. It keeps their list. There is a
// cost for each of them or, if any forest will do, for none. The root of a tree is its first block.
func (t *Table) NewForest(moving []int, cost []float64) Forest {
	// The pairs at block r are atBlock[first[r]:first[r+1]], each by its place in moving.
	first, atBlock := make([]int, t.blocks+2), make([]int32, 2*len(moving))
	for _, c := range moving {
		first[t.all[c].R+2]++
		first[t.all[c].S+2]++
	}
	for r := range t.blocks {
		first[r+2] += first[r+1]
	}
	for k, c := range moving {
		for _, r := range [2]int{t.all[c].R, t.all[c].S} {
			atBlock[first[r+1]] = int32(k)
			first[r+1]++
		}
	}
	// The fringe is the blocks that one pair joins to the tree, each with the cheapest such pair.
	const unseen, reached = -1, -2
	fringe, price := make([]branch, 0, t.blocks), make([]float64, t.blocks)
	place := slices.Repeat([]int{unseen}, t.blocks) // in the fringe
	reach := func(r int) {
		place[r] = reached
		for _, k := range atBlock[first[r]:first[r+1]] {
			c, offer := moving[k], 0.0
			if cost != nil {
				offer = cost[k]
			}
			s := t.all[c].R + t.all[c].S - r
			if place[s] == unseen {
				place[s], price[len(fringe)], fringe = len(fringe), offer, append(fringe, branch{s, r, c})
			} else if place[s] != reached && offer < price[place[s]] {
				price[place[s]], fringe[place[s]] = offer, branch{s, r, c}
			}
		}
	}
	f := Forest{table: t, moving: moving, branches: make([]branch, 0, t.blocks)}
	for root := range t.blocks {
		if place[root] == reached {
			continue
		}
		f.Roots = append(f.Roots, root)
		for reach(root); len(fringe) > 0; {
			best, last := 0, len(fringe)-1
			if cost != nil {
				best = floats.MinIdx(price[:len(fringe)])
			}
			next := fringe[best]
			place[fringe[last].block] = best
			fringe[best], price[best], fringe = fringe[last], price[last], fringe[:last]
			f.branches = append(f.branches, next)
			reach(next.block)
		}
	}
	return f
}

// Constrain sets the pairs of the forest from the others. Those that may not move must be zero.
func (f Forest) Constrain(phi []float64) {
	for _, b := range f.branches {
		phi[b.pair] = 0
	}
	sum := make([]float64, f.table.blocks)
	for _, c := range f.moving {
		sum[f.table.all[c].R] += phi[c]
		sum[f.table.all[c].S] += phi[c]
	}
	for _, b := range slices.Backward(f.branches) {
		phi[b.pair] = 0 - sum[b.block] // unlike -sum, this is never a negative zero
		sum[b.parent] -= sum[b.block]
	}
}

// Reduce is the transpose of Constrain, on the pairs that may move.
func (f Forest) Reduce(gradient []float64) {
	potential := make([]float64, f.table.blocks)
	for _, b := range f.branches {
		potential[b.block] = gradient[b.pair] - potential[b.parent]
	}
	for _, c := range f.moving {
		gradient[c] -= potential[f.table.all[c].R] + potential[f.table.all[c].S]
	}
	for _, b := range f.branches {
		gradient[b.pair] = 0
	}
}

// Totals returns the sum of the values at each block: of each row and each column. A pair within a block counts twice.
func (t *Table) Totals(values []float64) []float64 {
	sum := make([]float64, t.blocks)
	for c, pair := range t.all {
		sum[pair.R] += values[c]
		sum[pair.S] += values[c]
	}
	return sum
}
