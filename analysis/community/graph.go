package community

import (
	"slices"

	"blockfit/analysis"
	"blockfit/analysis/network"
)

// A graph is a network and its null model in the one form that every search works on. Putting nodes
// i and j together gains
//
//	weight(i, j) - scale * (out[i] in[j] + in[i] out[j]) - expected[i][j],
//
// and modularity is the sum of that over the pairs in one community, divided by total, plus a
// constant. An arc is a link in the rows of both its ends: direction enters through the strengths.
type graph struct {
	offsets []int
	links   []int32 // the neighbours in each row
	// The weights are positive, and lie beside links. Single precision halves the memory that a search streams through; the
	// modularity that is reported comes from the network itself. An unweighted graph has only the ones of its longest row.
	weights    []float32
	unweighted bool
	strength   []strength
	scale      float64
	expected   []float64 // a square matrix by rows, for a null model that is not a product; else nil
	total      float64
}

// A strength is a node's or a community's out- and in-strength, its factors in a null model of product form. They are whole
// numbers, so that their sums are exact however often nodes move, and yet narrow. Every node has some strength.
type strength struct{ out, in uint32 }

// A pull is a strength times the scale of the null model.
type pull struct{ out, in float64 }

func (a strength) scaled(scale float64) pull {
	return pull{scale * float64(a.out), scale * float64(a.in)}
}

// on is the weight that the null model expects between the owners of p and b, in both directions together.
func (p pull) on(b strength) float64 { return p.out*float64(b.in) + p.in*float64(b.out) }

func (a strength) plus(b strength) strength  { return strength{a.out + b.out, a.in + b.in} }
func (a strength) minus(b strength) strength { return strength{a.out - b.out, a.in - b.in} }

func (g *graph) nodes() int                 { return len(g.strength) }
func (g *graph) neighbours(i int32) []int32 { return g.links[g.offsets[i]:g.offsets[i+1]] }

// row returns a node's neighbours and the weights of its links to them.
func (g *graph) row(i int32) (neighbours []int32, weights []float32) {
	from, to := g.offsets[i], g.offsets[i+1]
	return g.links[from:to], g.weights[from*analysis.OneIf(!g.unweighted):][:to-from]
}

// large reports whether a search should begin by grouping the nodes; see [ensemble.firstLevel].
func (g *graph) large() bool { return len(g.links) >= 80_000 }

// huge reports whether memory matters more than a little time.
func (g *graph) huge() bool { return len(g.links) > 8_000_000 || len(g.expected) > 8_000_000 }

// expectedRow is empty unless the null model is a matrix.
func (g *graph) expectedRow(i int32) []float64 {
	if g.expected == nil {
		return nil
	}
	return g.expected[int(i)*g.nodes():][:g.nodes()]
}

// newGraph lays out the links of a network, with weights in multiples of unit. It has no null model
// yet. A row has the edges that end at its node, and then those that start there. Two tasks place half of the edges each.
func newGraph(net *network.Network, unit float64) *graph {
	const lightest = 1e-30 // keeps a weight above zero in single precision
	n, edges := net.NodeCount(), net.Forward()
	g := &graph{
		offsets: make([]int, n+1), links: make([]int32, 2*net.EdgeCount()), strength: make([]strength, n),
		unweighted: !net.Weighted(),
	}
	middle, _ := slices.BinarySearch(edges.Offsets, net.EdgeCount()/2)
	sources := [3]int{0, middle, n}
	var next [2][]uint32 // how many of a task's edges end at each node, and then where the next one goes
	inHalves(g, func(task int) {
		next[task] = make([]uint32, n)
		for _, j := range edges.Neighbours[edges.Offsets[sources[task]]:edges.Offsets[sources[task+1]]] {
			next[task][j]++
		}
	})
	longest := 0
	for i := range n {
		in, out := int(next[0][i]+next[1][i]), len(edges.Row(i))
		next[0][i], next[1][i] = uint32(g.offsets[i]), uint32(g.offsets[i])+next[0][i]
		g.offsets[i+1] = g.offsets[i] + in + out
		longest = max(longest, in+out)
	}
	if g.unweighted {
		g.weights = slices.Repeat([]float32{1}, longest)
	} else {
		g.weights = make([]float32, len(g.links))
	}
	inHalves(g, func(task int) {
		next, links := next[task], g.links
		for i := sources[task]; i < sources[task+1]; i++ {
			row := edges.Row(i)
			own := g.offsets[i+1] - len(row)
			copy(links[own:], row)
			for k, j := range row {
				links[next[j]] = int32(i)
				if !g.unweighted {
					weight := float32(max(edges.Weights[edges.Offsets[i]+k]/unit, lightest))
					g.weights[next[j]], g.weights[own+k] = weight, weight
				}
				next[j]++
			}
		}
	})
	return g
}

// sumOf adds up some weights of a row.
func (g *graph) sumOf(weights []float32) (sum float64) {
	if g.unweighted {
		return float64(len(weights))
	}
	for _, weight := range weights {
		sum += float64(weight)
	}
	return sum
}

// quality is the modularity of a partition, up to a constant of the graph. Labels are below the
// number of nodes.
func (g *graph) quality(labels []int32) float64 {
	totals := make([]strength, slices.Max(labels)+1)
	sum := 0.0
	for i, own := range labels {
		totals[own] = totals[own].plus(g.strength[i])
		inside := 0.0
		neighbours, weights := g.row(int32(i))
		for k, j := range neighbours {
			inside += float64(weights[k]) * float64(analysis.OneIf(labels[j] == own))
		}
		for j, expected := range g.expectedRow(int32(i)) {
			inside -= expected * float64(analysis.OneIf(labels[j] == own))
		}
		sum += inside
	}
	for _, total := range totals {
		sum -= total.scaled(g.scale).on(total)
	}
	return sum / (2 * g.total)
}

// subgraphs returns the subgraph that each list of members induces, with the null model of the whole.
func (g *graph) subgraphs(labels []int32, members [][]int32) []*graph {
	place := make([]int32, g.nodes())
	parts := make([]*graph, len(members))
	for r, nodes := range members {
		links := 0
		for k, i := range nodes {
			place[i] = int32(k)
			links += len(g.neighbours(i))
		}
		part := &graph{
			offsets:  make([]int, len(nodes)+1),
			links:    make([]int32, links),
			weights:  make([]float32, links),
			strength: make([]strength, len(nodes)),
			scale:    g.scale,
			total:    g.total,
		}
		links = 0
		for k, i := range nodes {
			neighbours, weights := g.row(i)
			for l, j := range neighbours {
				part.links[links], part.weights[links] = place[j], weights[l]
				links += analysis.OneIf(labels[j] == int32(r))
			}
			part.offsets[k+1] = links
			part.strength[k] = g.strength[i]
			if row := g.expectedRow(i); row != nil {
				part.expected = slices.Grow(part.expected, (len(nodes)-k)*len(nodes))
				for _, j := range nodes {
					part.expected = append(part.expected, row[j])
				}
			}
		}
		part.links = part.links[:links]
		parts[r] = part
	}
	return parts
}

// renumbered returns a copy in which node order[k] is node k, and so node i is place[i]. The null model must be a product.
func (g *graph) renumbered(order, place []int32) *graph {
	r := *g
	r.offsets, r.links, r.strength = make([]int, len(g.offsets)), make([]int32, len(g.links)), make([]strength, g.nodes())
	if !g.unweighted {
		r.weights = make([]float32, len(g.weights))
	}
	for k, i := range order {
		r.offsets[k+1], r.strength[k] = r.offsets[k]+len(g.neighbours(i)), g.strength[i]
	}
	inHalves(g, func(task int) {
		for n, k := range half(place, task) {
			neighbours, weights := g.row(int32(task*len(place)/2 + n))
			project(r.neighbours(k), neighbours, place)
			if !g.unweighted {
				copy(r.weights[r.offsets[k]:], weights)
			}
		}
	})
	return &r
}

// connectedParts labels the connected pieces of each block of a partition, in the order of their first nodes. It is
// union-find, with the least node of a piece as its root. A node stops following its links once it has reached the first
// node of its block: a link that both its ends pass over joins nothing new.
func (g *graph) connectedParts(blocks []int32) (labels []int32, count int) {
	parent := singletons(g.nodes())
	rootOf := func(i int32) int32 {
		for parent[i] != i {
			parent[i] = parent[parent[i]]
			i = parent[i]
		}
		return i
	}
	first := make([]int32, g.nodes())
	for i, block := range slices.Backward(blocks) {
		first[block] = int32(i)
	}
	for i, block := range blocks {
		root := rootOf(int32(i))
		for _, j := range g.neighbours(int32(i)) {
			if root == first[block] && root != int32(i) {
				break
			}
			if blocks[j] == block {
				other := rootOf(j)
				parent[max(root, other)] = min(root, other)
				root = min(root, other)
			}
		}
	}
	for i, earlier := range parent {
		parent[i] = parent[earlier]
	}
	return parent, compact(parent, g.nodes())
}

// singletons is the partition with each of n nodes alone.
func singletons(n int) []int32 {
	labels := make([]int32, n)
	for i := range labels {
		labels[i] = int32(i)
	}
	return labels
}

// compact renumbers labels, each below limit, from 0 in order of appearance, and counts them.
func compact(labels []int32, limit int) (count int) {
	numbers := make([]int32, limit) // from 1, so that 0 is unseen
	for i, label := range labels {
		if numbers[label] == 0 {
			count++
			numbers[label] = int32(count)
		}
		labels[i] = numbers[label] - 1
	}
	return count
}

// project gives each node the label of its group.
func project(labels, groups, groupLabels []int32) {
	for i, group := range groups {
		labels[i] = groupLabels[group]
	}
}

// labelsOfGroups gives each of count groups the label that its nodes share, renumbered to be below count.
func labelsOfGroups(labels, groups []int32, count int) []int32 {
	groupLabels := make([]int32, count)
	for i, group := range groups {
		groupLabels[group] = labels[i]
	}
	compact(groupLabels, len(labels))
	return groupLabels
}
