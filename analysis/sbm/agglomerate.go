package sbm

import (
	"cmp"
	"math"
	"slices"

	"blockfit/analysis/partition"
	"blockfit/analysis/sbm/internal/description"
	"blockfit/analysis/sbm/internal/hierarchy"
)

// growCells cuts the graph into about the given number of small blocks, from cells that grow breadth first around random
// nodes. With parity, each cell gives two blocks: its nodes at odd depths and those at even depths. That suits a
// network in which nodes of one kind share neighbours but are never adjacent, such as a bipartite one. Otherwise any
// weights lead the growth.
func (s *search) growCells(blocks int, parity bool) {
	labels := make([]int32, s.Nodes)
	order := make([]int32, s.Nodes)
	for v := range order {
		order[v] = int32(v)
	}
	if blocks >= s.Nodes {
		s.load(order, 0)
		return
	}
	s.random.Shuffle(s.Nodes, func(i, j int) { order[i], order[j] = order[j], order[i] })
	if s.Scored() && !parity {
		s.load(s.heavyCells(order, blocks/len(s.ModeSizes)), 0)
		return
	}
	flip := int32(0)
	cells := blocks
	if parity || s.TwoMode() {
		flip = 1
		cells = (blocks + 1) / 2
	}
	depth, parents := make([]int32, s.Nodes), make([]int32, s.Nodes) // depth 0 is unreached
	var frontier []int32
	plant := func(v int32, cell int) {
		labels[v] = int32(2*cell + s.Mode(v))
		depth[v] = 1
		frontier = append(frontier, v)
	}
	grow := func() {
		for k := 0; k < len(frontier) && (k%1024 > 0 || !s.stopped()); k++ {
			v := frontier[k]
			for i := range s.Sides {
				for _, u := range s.Sides[i].Row(int(v)) {
					if depth[u] == 0 {
						depth[u] = depth[v] + 1
						frontier = append(frontier, u)
					}
					if depth[u] == depth[v]+1 {
						parents[u]++
						if parents[u] == 1 || s.random.Int32N(parents[u]) == 0 {
							labels[u] = labels[v] ^ flip
						}
					}
				}
			}
		}
		frontier = frontier[:0]
	}
	for _, v := range order {
		if len(frontier) < cells && s.Degree(v) > 0 {
			plant(v, len(frontier))
		}
	}
	grow()
	for _, v := range order { // isolates share one block, and a component that no cell reached joins a random cell
		if s.Degree(v) == 0 {
			labels[v] = int32(2 * cells)
		} else if depth[v] == 0 {
			plant(v, s.random.IntN(cells))
			grow()
		}
	}
	s.load(labels, 0)
}

// heavyCells grows cells along the heaviest edges, around the first nodes of an order that have any. They are the trees of a
// maximum spanning forest, by Kruskal's method, with one of those nodes in each.
func (s *search) heavyCells(order []int32, cells int) []int32 {
	type edge struct {
		u, v  int32
		score float32
	}
	out := &s.Sides[0]
	edges := make([]edge, 0, s.Edges)
	for v := range int32(s.Nodes) {
		for k := out.Offsets[v]; k < out.Offsets[v+1]; k++ {
			if u := out.Neighbours[k]; s.Directed || u < v {
				edges = append(edges, edge{u, v, float32(out.Scores[k]) + s.random.Float32()/1000}) // noise breaks the ties
			}
		}
	}
	slices.SortFunc(edges, func(a, b edge) int { return cmp.Compare(b.score, a.score) })
	parent, labels := make([]int32, s.Nodes), make([]int32, s.Nodes) // a tree that has no cell has the label 0
	planted := 0
	for _, v := range order {
		parent[v] = v
		if planted < cells && s.Degree(v) > 0 {
			planted++
			labels[v] = int32(planted)
		}
	}
	root := func(v int32) int32 {
		for ; parent[v] != v; v = parent[v] {
			parent[v] = parent[parent[v]]
		}
		return v
	}
	for _, e := range edges {
		if a, b := root(e.u), root(e.v); labels[a] == 0 {
			parent[a] = b
		} else if labels[b] == 0 {
			parent[b] = a
		}
	}
	for v := range labels {
		labels[v] = labels[root(int32(v))]
	}
	return labels
}

// A snapshot is a partition and its length.
type snapshot struct {
	labels []int32
	// above holds the levels above the blocks, or nil in the flat model. Its lowest gives the group of each node, so that it
	// also suits any finer partition.
	above  hierarchy.Groupings
	blocks int
	length float64
}

func noSnapshot() snapshot { return snapshot{length: math.Inf(1)} }

// levels returns the blocks and the levels above them, without the top. At each level the largest block comes first.
func (snap snapshot) levels() [][]int32 {
	partitions := [][]int32{snap.labels}
	if snap.above != nil {
		groups := slices.Clone(snap.above[0]) // of each node
		for _, next := range snap.above[1:] {
			partitions = append(partitions, slices.Clone(groups))
			for v, group := range groups {
				groups[v] = next[group]
			}
		}
	}
	return description.Levels(partitions)
}

// reordered returns a copy in which node v is the one that was node order[v].
func (snap snapshot) reordered(order []int32) snapshot {
	snap.labels = description.Reordered(snap.labels, order)
	if snap.above != nil {
		snap.above = slices.Clone(snap.above)
		snap.above[0] = description.Reordered(snap.above[0], order)
	}
	return snap
}

// found returns the shortest partition so far, with the nodes numbered as they were given.
func (s *search) found() snapshot { return s.best.reordered(description.Inverse(s.given)) }

// renumberIfLarge renumbers a graph that does not fit in the cache.
func (s *search) renumberIfLarge() {
	const fitsInCache = 500_000
	if s.Work() > fitsInCache {
		s.renumber()
	}
}

// renumber gives the search a copy of its graph in which the nodes of each block are consecutive. Most of what a visit reads was
// then read by the visits just before it, and is still in the cache.
func (s *search) renumber() {
	order := make([]int32, 0, s.Nodes)
	for _, members := range partition.Members(s.label) {
		order = append(order, members...)
	}
	now := snapshot{labels: s.label, above: s.above()}.reordered(order)
	s.best, s.given = s.best.reordered(order), description.Reordered(s.given, order)
	s.margin, s.futile = description.Reordered(s.margin, order), description.Reordered(s.futile, order)
	s.Graph, s.unobserved = s.Renumbered(order), nil
	s.loadNested(now.labels, now.above, 0)
}

// keepIfShorter records the search's partition if it is allowed and the shortest so far.
func (s *search) keepIfShorter() {
	if s.allowed() && s.length < s.best.length-s.tolerance {
		s.best = snapshot{append(s.best.labels[:0], s.label...), s.above(), s.blocks(), s.length}
	}
}

func (s *search) allowed() bool { return s.minBlocks <= s.blocks() && s.blocks() <= s.maxBlocks }

// fill gives random nodes a block of their own until there are enough blocks.
func (s *search) fill(blocks int) {
	if s.blocks() >= blocks {
		return
	}
	s.load(s.label, blocks-s.blocks())
	for _, v := range s.random.Perm(s.Nodes) {
		if s.blocks() < blocks && s.size(s.label[v]) > 1 {
			s.move(int32(v), s.unused[len(s.unused)-1])
		}
	}
}

// intersect loads the intersection of two partitions. Only its largest parts, as many as initialBlocks, become blocks of
// their own. The other nodes stay grouped as they are in the leader, whose upper levels stay too.
func (s *search) intersect(leader snapshot, second []int32) {
	first := leader.labels
	width := slices.Max(second) + 1
	cells := make([]int32, s.Nodes)
	for v := range cells {
		cells[v] = first[v]*width + second[v]
	}
	cells, _ = partition.Canonical(cells)
	wanted := s.initialBlocks()
	if leader.above != nil {
		wanted = max(wanted, 2*leader.blocks)
	}
	kept := int32(min(wanted, MaxBlocks-int(slices.Max(first))))
	for v, cell := range cells {
		if cell >= kept {
			cells[v] = kept + first[v]
		}
	}
	s.loadNested(cells, leader.above, 0)
}

// mergeDown merges blocks in rounds, with sweeps between, and keeps the shortest partition on the way.
// Sweeps fit small blocks to noise, so the length may rise before it falls. It therefore stops only when the length has
// risen twice running, or has risen once from the shortest partition so far.
func (s *search) mergeDown() {
	previous := math.Inf(1)
	rises := 0
	clear(s.margin)
	for !s.stopped() {
		merged := s.length
		s.sweepAgain(1)
		s.sweepUncertain(1)
		s.keepIfShorter()
		switch {
		case s.length <= previous || s.blocks() > s.maxBlocks:
			rises = 0
		case previous <= s.best.length+s.tolerance:
			rises += 2
		default:
			rises++
		}
		if s.blocks() <= s.minBlocks || rises >= 2 || s.stopped() {
			break
		}
		previous = s.length
		s.mergeRounds(merged - s.length)
	}
}
