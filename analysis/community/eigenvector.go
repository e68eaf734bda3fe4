package community

import (
	"math"
	"math/bits"
	"slices"

	"blockfit/analysis"
	"blockfit/analysis/partition"
)

// eigenvector is the spectral method of Newman, Phys. Rev. E 74, 036104 (2006), doi:10.1103/PhysRevE.74.036104. Starting
// from the connected components, it divides each community by the signs of the leading eigenvector of its modularity
// matrix, for as long as that raises modularity. Single nodes are moved to fine-tune each division, and the whole at the end.
func (e ensemble) eigenvector(g *graph) []int32 {
	labels := make([]int32, g.nodes())
	progress := analysis.ProgressOf(e[0].ctx)
	progress.Advise("%s would shorten it", optionMethod.Set(string(Leiden)))
	components, _ := g.connectedParts(labels)
	open := cluster{g, singletons(g.nodes())}.split(components)
	for len(open) > 0 && e[0].ctx.Err() == nil {
		progress.Expect(linksToBisect(open, len(g.links)))
		parts := make([][]cluster, len(open))
		e.each(g, func(member int, s *searcher) {
			for k := member; k < len(open); k += len(e) {
				if halves := s.bisect(open[k].graph); halves != nil {
					parts[k] = open[k].split(halves)
				} else {
					unite(labels, open[k].members)
				}
				progress.Add(len(open[k].links))
			}
		})
		open = slices.Concat(parts...)
	}
	return e.finish(g, labels)
}

// linksToBisect guesses the work that is left. Modularity seldom cuts off a community with fewer links than the root of all of
// them, and most have many more.
func linksToBisect(open []cluster, all int) (links int) {
	smallest := 1 + int(math.Sqrt(float64(all)))
	for _, c := range open {
		links += len(c.links) * max(1, bits.Len(uint(len(c.links)/smallest)))
	}
	return links
}

// A cluster is a part of a network that a divisive method has cut off.
type cluster struct {
	*graph
	members []int32 // the network's number for each node of the graph
}

// split cuts a cluster up by a partition of its graph whose labels are all in use.
func (c cluster) split(labels []int32) []cluster {
	members := partition.Members(labels)
	clusters := make([]cluster, len(members))
	for r, part := range c.subgraphs(labels, members) {
		project(members[r], members[r], c.members)
		clusters[r] = cluster{part, members[r]}
	}
	return clusters
}

// negligible is a rise in modularity that may be no more than rounding.
const negligible = 1e-12

// unite makes a community of some nodes, named after the first.
func unite(labels, members []int32) {
	for _, i := range members {
		labels[i] = members[0]
	}
}

// bisect returns a division of g that raises modularity, or nil.
func (s *searcher) bisect(g *graph) []int32 {
	if g.nodes() == 1 {
		return nil
	}
	labels := make([]int32, g.nodes())
	whole := g.quality(labels)
	value, vector := s.leadingEigenpair(newModularityMatrix(g))
	if value <= 0 {
		return nil
	}
	for i, x := range vector {
		labels[i] = int32(analysis.OneIf(x > 0))
	}
	s.moveNodes(g, labels, untilStable, 1)
	if compact(labels, g.nodes()) == 1 || g.quality(labels) <= whole+negligible {
		return nil
	}
	return labels
}
