package centrality

import (
	"slices"

	"blockfit/analysis/network"
	"blockfit/analysis/partition"
)

// A folding has taken the trees off an undirected network, leaf by leaf, as in Baglioni, Geraci, Pellegrini and Lastres,
// ASONAM 2012. All paths from a tree pass its root, so no search need start in it or enter it.
type folding struct {
	degrees []int32   // the neighbours that are left; 0 for a node that was folded away, or is all that is left of a component
	mass    []float64 // each node and those that were folded into it
	inTrees []float64 // the betweenness from paths that start or end in a node's own trees
}

// fold takes the component of each node. With direction it folds nothing.
func fold(net *network.Network, labels []int32) folding {
	f := folding{net.Degrees(), slices.Repeat([]float64{1}, len(labels)), make([]float64, len(labels))}
	if net.Directed() {
		return f
	}
	sizes := partition.Sizes(labels)
	left := make([]int32, len(labels)) // the exclusive or of the neighbours that are left, which names a leaf's only one
	for e := range net.Edges() {
		left[e.Source] ^= e.Target
		left[e.Target] ^= e.Source
	}
	for i := range int32(len(labels)) {
		for leaf := i; f.degrees[leaf] == 1; leaf = left[leaf] {
			root := left[leaf]
			f.inTrees[root] += f.mass[leaf] * (float64(sizes[labels[root]]) - f.mass[leaf] - f.mass[root])
			f.mass[root] += f.mass[leaf]
			f.degrees[leaf] = 0
			f.degrees[root]--
			left[root] ^= leaf
		}
	}
	return f
}

// core lists the members of a component that still have a neighbour.
func (f folding) core(members []int32) []int32 {
	return slices.DeleteFunc(slices.Clone(members), func(i int32) bool { return f.degrees[i] == 0 })
}
