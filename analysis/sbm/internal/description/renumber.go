package description

import "slices"

// Renumbered returns the same graph, in which node v is the one that was node order[v]. A row of neighbours keeps its order.
func (g *Graph) Renumbered(order []int32) *Graph {
	number := Inverse(order)
	renumbered := *g
	renumbered.SecondMode = Reordered(g.SecondMode, order)
	renumbered.Sides = slices.Clone(g.Sides)
	for i := range g.Sides {
		old, side := &g.Sides[i], &renumbered.Sides[i]
		side.Degree, side.Class = Reordered(old.Degree, order), Reordered(old.Class, order)
		side.Offsets = make([]int, len(old.Offsets))
		for v, was := range order {
			side.Offsets[v+1] = side.Offsets[v] + len(old.Row(int(was)))
		}
		side.Neighbours = movedRows(old.Neighbours, old.Offsets, side.Offsets, number)
		side.Weights = movedRows(old.Weights, old.Offsets, side.Offsets, number)
		side.Scores = movedRows(old.Scores, old.Offsets, side.Offsets, number)
		for k, u := range side.Neighbours {
			side.Neighbours[k] = number[u]
		}
	}
	if g.Unobserved != nil {
		renumbered.Unobserved = &Unobserved{Reordered(g.Unobserved.Silent, order), g.Unobserved.Listed.Renumbered(order)}
	}
	return &renumbered
}

// movedRows returns a copy of some entries, in which row v has become row number[v]. Nil stays nil.
func movedRows[T any](entries []T, oldOffsets, newOffsets []int, number []int32) []T {
	if entries == nil {
		return nil
	}
	moved := make([]T, len(entries))
	for v, to := range number {
		copy(moved[newOffsets[to]:], entries[oldOffsets[v]:oldOffsets[v+1]])
	}
	return moved
}

// Reordered returns values[order[0]], values[order[1]] and so on. Nil stays nil.
func Reordered[T any](values []T, order []int32) []T {
	if values == nil {
		return nil
	}
	reordered := make([]T, len(order))
	for v, was := range order {
		reordered[v] = values[was]
	}
	return reordered
}

// Inverse returns the position of each node in an order.
func Inverse(order []int32) []int32 {
	position := make([]int32, len(order))
	for v, was := range order {
		position[was] = int32(v)
	}
	return position
}
