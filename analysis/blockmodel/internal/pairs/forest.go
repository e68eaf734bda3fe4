package pairs

import "slices"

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

// NewForest returns the forest of least cost among the pairs that may move, by Prim's algorithm. It keeps their list. Without
// costs, any forest will do. The root of a tree is its first block.
func (t *Table) NewForest(moving []int, cost []float64) Forest {
	// The pairs at block r are atBlock[first[r]:first[r+1]].
	first, atBlock := make([]int, t.blocks+2), make([]int32, 2*len(moving))
	for _, c := range moving {
		first[t.all[c].R+2]++
		first[t.all[c].S+2]++
	}
	for r := range t.blocks {
		first[r+2] += first[r+1]
	}
	for _, c := range moving {
		for _, r := range [2]int{t.all[c].R, t.all[c].S} {
			atBlock[first[r+1]] = int32(c)
			first[r+1]++
		}
	}
	f := Forest{table: t, moving: moving, branches: make([]branch, 0, t.blocks)}
	reached, offered := make([]bool, t.blocks), slices.Repeat([]int{None}, t.blocks) // the cheapest pair to the tree
	var fringe []int
	reach := func(r int) {
		reached[r] = true
		for _, c := range atBlock[first[r]:first[r+1]] {
			switch s := t.all[c].R + t.all[c].S - r; {
			case reached[s]:
			case offered[s] == None:
				offered[s], fringe = int(c), append(fringe, s)
			case cost != nil && cost[c] < cost[offered[s]]:
				offered[s] = int(c)
			}
		}
	}
	for root := range t.blocks {
		if reached[root] {
			continue
		}
		f.Roots = append(f.Roots, root)
		for reach(root); len(fringe) > 0; {
			best, last := 0, len(fringe)-1
			for k := 1; k <= last && cost != nil; k++ {
				if cost[offered[fringe[k]]] < cost[offered[fringe[best]]] {
					best = k
				}
			}
			r := fringe[best]
			fringe[best], fringe = fringe[last], fringe[:last]
			c := offered[r]
			f.branches = append(f.branches, branch{r, t.all[c].R + t.all[c].S - r, c})
			reach(r)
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
