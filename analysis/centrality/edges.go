package centrality

import (
	"context"

	"gonum.org/v1/gonum/floats"

	"blockfit/analysis"
	"blockfit/analysis/network"
)

// An EdgeCounter computes the betweenness of edges among the same nodes again and again, in the same memory.
type EdgeCounter struct {
	directed bool
	rows     network.Adjacency
	edgeOf   []int32 // for each entry of the rows
	searches []pathSearch
	sums     [][]float64 // of each search
}

// NewEdgeCounter returns a counter for edges, or for arcs that paths follow only forwards.
func NewEdgeCounter(nodes int, directed bool) *EdgeCounter {
	shards := shardsFor(nodes)
	return &EdgeCounter{
		directed: directed, rows: network.Adjacency{Offsets: make([]int, nodes+1)},
		searches: make([]pathSearch, shards), sums: make([][]float64, shards),
	}
}

// Betweenness sums, for each edge, its share of the shortest paths between every ordered pair of nodes. The next call
// overwrites the result.
func (c *EdgeCounter) Betweenness(ctx context.Context, edges []network.Edge) []float64 {
	c.list(edges)
	analysis.Parallel(len(c.searches), func(shard int) {
		s := &c.searches[shard]
		s.prepare(c.rows)
		sums := analysis.Zeroed(c.sums[shard], len(edges))
		for source := shard; source < len(s.depth) && ctx.Err() == nil; source += len(c.searches) {
			reached, shortest := s.explore(c.rows, int32(source))
			for _, i := range reached {
				s.flow[i] = 1 / s.sigma[i]
			}
			s.flowBack(c.rows, shortest)
			for _, h := range shortest {
				sums[c.edgeOf[h.entry]] += s.sigma[h.from] * s.flow[c.rows.Neighbours[h.entry]]
			}
		}
		c.sums[shard] = sums
	})
	for _, sums := range c.sums[1:] {
		floats.Add(c.sums[0], sums)
	}
	return c.sums[0]
}

// list sorts the edges into rows by counting. Each row is filled from its end, which leaves its offset at its start.
func (c *EdgeCounter) list(edges []network.Edge) {
	offsets := c.rows.Offsets
	clear(offsets)
	for _, e := range edges {
		offsets[e.Source]++
		offsets[e.Target] += analysis.OneIf(!c.directed)
	}
	for i := 1; i < len(offsets); i++ {
		offsets[i] += offsets[i-1]
	}
	entries := offsets[len(offsets)-1]
	c.rows.Neighbours, c.edgeOf = analysis.Resized(c.rows.Neighbours, entries), analysis.Resized(c.edgeOf, entries)
	add := func(from, to int32, edge int) {
		offsets[from]--
		c.rows.Neighbours[offsets[from]], c.edgeOf[offsets[from]] = to, int32(edge)
	}
	for k := len(edges) - 1; k >= 0; k-- {
		add(edges[k].Source, edges[k].Target, k)
		if !c.directed {
			add(edges[k].Target, edges[k].Source, k)
		}
	}
}
