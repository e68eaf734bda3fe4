package centrality

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"blockfit/analysis"
	"blockfit/analysis/network"
	"blockfit/analysis/partition"
)

// The work of a search is the entries of the rows that it may visit, and a billion take a second or two.
const (
	mostExactWork = 2.5e10
	sampledWork   = 5e9
	fewestSources = 100
)

// DefaultSources is 0, for exact betweenness, unless that would take more than about a minute. It is then the size of a
// sample that takes a fifth of that.
func DefaultSources(net *network.Network) int {
	labels, count := net.Components()
	entries, nodes := make([]float64, count), make([]float64, count)
	for i, degree := range fold(net, labels).degrees {
		entries[labels[i]] += float64(degree)
		nodes[labels[i]] += float64(min(degree, 1))
	}
	work := floats.Dot(nodes, entries) / float64(1+analysis.OneIf(net.Directed()))
	if work <= mostExactWork {
		return 0
	}
	return max(fewestSources, int(sampledWork/float64(2*net.EdgeCount())))
}

// betweenness is Freeman's, Sociometry 40, 35 (1977): a node's share of the shortest paths between two others, summed over the
// pairs, which are ordered only with direction. A component is sampled if more nodes than sources are left once its
// trees are folded, unless sources is 0. The standard errors are nil if none was.
func betweenness(ctx context.Context, net *network.Network, sources int, random *rand.Rand) (values, errors []float64) {
	forwards, backwards := net.Forward(), network.Adjacency{}
	if !net.Directed() {
		forwards = net.Neighbours()
	} else if sources > 0 {
		backwards = net.Backward()
	}
	labels, _ := net.Components()
	trees := fold(net, labels)
	values = trees.inTrees
	components := slices.DeleteFunc(partition.Members(labels), func(members []int32) bool { return len(members) < 3 })
	searches := 0
	for _, members := range components {
		core := len(trees.core(members))
		searches += min(core, cmp.Or(sources, core))
	}
	progress := analysis.ProgressOf(ctx)
	progress.Begin("counting shortest paths", searches)
	progress.Advise("a smaller sample, such as %s, would shorten it", optionSources.Set(strconv.Itoa(max(2, searches/10))))

	place := slices.Repeat([]int32{unplaced}, net.NodeCount())
	for _, members := range components {
		core := trees.core(members)
		if sources == 0 || sources >= len(core) {
			arrange(core, forwards, place)
			mass := make([]float64, len(core))
			for k, i := range core {
				mass[k] = trees.mass[i]
			}
			for k, value := range (component{forwards: rowsOf(forwards, core, place)}).exact(ctx, mass, net.Directed()) {
				values[core[k]] += value
			}
			continue
		}
		arrange(members, forwards, place)
		c := component{forwards: rowsOf(forwards, members, place)}
		if net.Directed() {
			c.backwards = new(rowsOf(backwards, members, place))
		}
		errors = append(errors, make([]float64, len(values)-len(errors))...)
		estimates, ses := c.sampled(ctx, random.Perm(len(members))[:sources])
		for k, i := range members {
			values[i], errors[i] = estimates[k], ses[k]
		}
	}
	return values, errors
}

const unplaced = -1

// arrange puts some nodes in breadth-first order from the largest hub, and gives each its place. Hubs, which are looked up
// most, then lie together in memory, and so do the neighbours in a chain or a grid.
func arrange(nodes []int32, rows network.Adjacency, place []int32) {
	const waiting = -2
	slices.SortStableFunc(nodes, func(i, j int32) int { return cmp.Compare(len(rows.Row(int(j))), len(rows.Row(int(i)))) })
	for _, i := range nodes {
		place[i] = waiting
	}
	order := make([]int32, 0, len(nodes))
	reach := func(i int32) {
		if place[i] == waiting {
			place[i] = int32(len(order))
			order = append(order, i)
		}
	}
	head := 0
	for _, root := range nodes {
		for reach(root); head < len(order); head++ {
			for _, j := range rows.Row(int(order[head])) {
				reach(j)
			}
		}
	}
	copy(nodes, order)
}

// rowsOf returns the rows of some nodes, in which each is numbered by its place. It leaves out the unplaced.
func rowsOf(all network.Adjacency, nodes, place []int32) network.Adjacency {
	entries := 0
	for _, i := range nodes {
		entries += len(all.Row(int(i)))
	}
	rows := network.Adjacency{Offsets: make([]int, 1, len(nodes)+1), Neighbours: make([]int32, 0, entries)}
	for _, i := range nodes {
		for _, j := range all.Row(int(i)) {
			if place[j] != unplaced {
				rows.Neighbours = append(rows.Neighbours, place[j])
			}
		}
		rows.Offsets = append(rows.Offsets, len(rows.Neighbours))
	}
	return rows
}

// A component is a connected part of a network.
type component struct {
	forwards  network.Adjacency
	backwards *network.Adjacency // only to sample a directed one
}

func (c component) nodes() int { return len(c.forwards.Offsets) - 1 }

// sumOver shares some sources among the cores. A task adds to sums of its own, and the totals are returned.
func (c component) sumOver(ctx context.Context, sources, length int, add func(s *pathSearch, k int, sums []float64)) []float64 {
	sums := make([][]float64, shardsFor(c.nodes()))
	analysis.Parallel(len(sums), func(shard int) {
		var s pathSearch
		s.prepare(c.forwards)
		sums[shard] = make([]float64, length)
		for k := shard; k < sources && ctx.Err() == nil; k += len(sums) {
			add(&s, k, sums[shard])
			analysis.ProgressOf(ctx).Add(1)
		}
	})
	for _, more := range sums[1:] {
		floats.Add(sums[0], more)
	}
	return sums[0]
}

// exact sums the dependency of every source on each node. A node stands for a mass of sources and targets.
func (c component) exact(ctx context.Context, mass []float64, directed bool) []float64 {
	sums := c.sumOver(ctx, c.nodes(), c.nodes(), func(s *pathSearch, source int, sums []float64) {
		reached, shortest := s.explore(c.forwards, int32(source))
		for _, i := range reached {
			s.flow[i] = mass[i] / s.sigma[i]
		}
		s.flowBack(c.forwards, shortest)
		for _, i := range reached[1:] {
			sums[i] += mass[source] * s.sigma[i] * (s.flow[i] - mass[i]/s.sigma[i])
		}
	})
	if !directed {
		floats.Scale(0.5, sums)
	}
	return sums
}

// sampled estimates the betweenness from a simple random sample of the nodes, by the linear scaling of Geisberger, Sanders and
// Schultes, ALENEX 2008, 90. A path of length d counts for a node at depth k with the weight k / d, so that the neighbours of
// the sampled nodes are not overrated. The search from the path's other end supplies the rest, (d - k) / d.
func (c component) sampled(ctx context.Context, sample []int) (estimates, errors []float64) {
	nodes := c.nodes()
	sums := c.sumOver(ctx, len(sample), 3*nodes, func(s *pathSearch, k int, sums []float64) {
		totals, squares, own := sums[:nodes], sums[nodes:2*nodes], sums[2*nodes:]
		clear(own)
		s.addScaledDependencies(c.forwards, int32(sample[k]), own)
		if c.backwards != nil {
			s.addScaledDependencies(*c.backwards, int32(sample[k]), own)
		}
		for i, value := range own {
			totals[i] += value
			squares[i] += value * value
		}
	})
	n, k := float64(nodes), float64(len(sample))
	estimates, errors = sums[:nodes], sums[nodes:2*nodes]
	for i, total := range estimates {
		variance := max(0, errors[i]-total*total/k) / (k - 1)
		estimates[i], errors[i] = n*total/k, n*math.Sqrt((1-k/n)*variance/k)
	}
	return estimates, errors
}

func (s *pathSearch) addScaledDependencies(rows network.Adjacency, source int32, sums []float64) {
	reached, shortest := s.explore(rows, source)
	worth := func(i int32) float64 { return 1 / (s.sigma[i] * float64(s.depth[i])) }
	for _, i := range reached[1:] {
		s.flow[i] = worth(i)
	}
	s.flowBack(rows, shortest)
	for _, i := range reached[1:] {
		sums[i] += s.sigma[i] * float64(s.depth[i]) * (s.flow[i] - worth(i))
	}
}
