package community

import (
	"context"
	"slices"

	"blockfit/analysis"
	"blockfit/analysis/centrality"
	"blockfit/analysis/network"
)

// MaxBetweennessWork bounds nodes * edges^2, summed over the components, for [Betweenness]. Work at
// the bound takes minutes.
const MaxBetweennessWork = 1e12

func betweennessWork(net *network.Network) (work float64) {
	components, count := net.Components()
	nodes, edges := make([]float64, count), make([]float64, count)
	for i, c := range components {
		nodes[c]++
		edges[c] += float64(len(net.Forward().Row(i)))
	}
	for c := range count {
		work += nodes[c] * edges[c] * edges[c]
	}
	return work
}

func checkBetweenness(net *network.Network) error {
	if work := betweennessWork(net); work > MaxBetweennessWork {
		return analysis.InputErrorf("edge betweenness cannot finish on %d nodes and %d edges: its work, nodes x edges^2, "+
			"is %.2g and the limit is %.0g (such as 2,000 nodes and 22,000 edges); use %s",
			net.NodeCount(), net.EdgeCount(), work, MaxBetweennessWork, optionMethod.Set("leiden"))
	}
	return nil
}

// divideByBetweenness is the method of Girvan and Newman, Proc. Natl. Acad. Sci. 99, 7821 (2002): remove the edge that
// carries most shortest paths for its weight, count the paths again, and so on until no edge is left. Components that
// have come apart never affect each other, so each is divided alone, and each branch of the resulting tree is cut
// where modularity is best. That is at least as good as the best single level.
func divideByBetweenness(ctx context.Context, net *network.Network, g *graph) []int32 {
	analysis.ProgressOf(ctx).Begin("removing edges", net.EdgeCount())
	analysis.ProgressOf(ctx).Advise("%s would shorten it", optionMethod.Set(string(Leiden)))
	d := divider{ctx: ctx, directed: net.Directed(), labels: make([]int32, g.nodes())}
	d.divide(cluster{g, singletons(g.nodes())}, slices.Collect(net.Edges()))
	return d.labels
}

type divider struct {
	ctx      context.Context
	directed bool
	labels   []int32
}

// divide labels the best cut of a cluster in which the given edges remain, and returns its quality.
func (d divider) divide(c cluster, edges []network.Edge) float64 {
	whole := c.quality(make([]int32, c.nodes()))
	if c.nodes() == 1 {
		unite(d.labels, c.members)
		return whole
	}
	counter := centrality.NewEdgeCounter(c.nodes(), d.directed)
	components, count := network.Connect(c.nodes(), slices.Values(edges))
	for count == 1 {
		if d.ctx.Err() != nil {
			return whole
		}
		k := mostCentral(edges, counter.Betweenness(d.ctx, edges))
		edges = slices.Delete(edges, k, k+1)
		analysis.ProgressOf(d.ctx).Add(1)
		components, count = network.Connect(c.nodes(), slices.Values(edges))
	}
	members := c.members
	parts := c.split(components)
	partEdges := splitEdges(edges, components, count)
	divided := 0.0
	for r, part := range parts {
		edges = partEdges[r]
		// Let go of each part, so that a deep tree does not keep every level in memory.
		parts[r] = cluster{}
		partEdges[r] = nil
		divided += d.divide(part, edges)
	}
	if divided <= whole+negligible {
		unite(d.labels, members)
		return whole
	}
	return divided
}

// mostCentral is the first edge with the greatest betweenness for its weight, to within rounding.
func mostCentral(edges []network.Edge, betweenness []float64) int {
	best, most := 0, 0.0
	for k, edge := range edges {
		if load := betweenness[k] / edge.Weight; load > most*(1+1e-9) {
			best, most = k, load
		}
	}
	return best
}

// splitEdges sorts edges into their components, and numbers their ends within them.
func splitEdges(edges []network.Edge, components []int32, count int) [][]network.Edge {
	place := make([]int32, len(components))
	sizes := make([]int32, count)
	for i, c := range components {
		place[i] = sizes[c]
		sizes[c]++
	}
	parts := make([][]network.Edge, count)
	for _, edge := range edges {
		c := components[edge.Source]
		parts[c] = append(parts[c], network.Edge{Source: place[edge.Source], Target: place[edge.Target], Weight: edge.Weight})
	}
	return parts
}
