package community

import (
	"slices"

	"blockfit/analysis"
	"blockfit/analysis/network"
	"blockfit/analysis/partition"
)

// A graph is a network and its null model in the one form that every search works on. Putting nodes
// i and j together gains
//
//	weight(i, j) - strength[i].product(strength[j]) - expected[i][j],
//
// and modularity is the sum of that over the pairs in one community, divided by total, plus a
// constant. An arc is a link in the rows of both its ends: direction enters through the strengths.
type graph struct {
	offsets  []int
	links    []link
	strength []strength
	expected []float64 // a square matrix by rows, for a null model that is not a product; else nil
	total    float64
}

// A link has a positive weight. Single precision halves the memory that a search streams through;
// the modularity that is reported comes from the network itself.
type link struct {
	to     int32
	weight float32
}

// A strength is a node's or a community's out- and in-strength, scaled to be its factor in a null model of product form.
type strength struct{ out, in float64 }

// product is the weight that the null model expects between a and b, in both directions together.
func (a strength) product(b strength) float64 { return a.out*b.in + a.in*b.out }

func (a strength) plus(b strength) strength  { return strength{a.out + b.out, a.in + b.in} }
func (a strength) minus(b strength) strength { return strength{a.out - b.out, a.in - b.in} }

func (g *graph) nodes() int         { return len(g.strength) }
func (g *graph) row(i int32) []link { return g.links[g.offsets[i]:g.offsets[i+1]] }

// huge reports whether memory matters more than a little time.
func (g *graph) huge() bool { return len(g.links) > 8_000_000 || len(g.expected) > 8_000_000 }

// expectedRow is empty unless the null model is a matrix.
func (g *graph) expectedRow(i int32) []float64 {
	if g.expected == nil {
		return nil
	}
	return g.expected[int(i)*g.nodes():][:g.nodes()]
}

// newGraph lays out the links of a network, with weights in multiples of unit. The strengths are
// not yet scaled for a null model.
func newGraph(net *network.Network, unit float64) *graph {
	const lightest = 1e-30 // keeps a weight above zero in single precision
	n := net.NodeCount()
	edges := net.Forward()
	g := &graph{offsets: make([]int, n+1), links: make([]link, 2*net.EdgeCount()), strength: make([]strength, n)}
	next := g.offsets[1:] // where each row's next link goes, which ends up as the start of the next row
	start := 0
	for i, degree := range net.Degrees() {
		next[i] = start
		start += int(degree)
	}
	for i := range n {
		for k := edges.Offsets[i]; k < edges.Offsets[i+1]; k++ {
			j := edges.Neighbours[k]
			weight := float32(1)
			if edges.Weights != nil {
				weight = float32(max(edges.Weights[k]/unit, lightest))
			}
			g.links[next[i]] = link{j, weight}
			g.links[next[j]] = link{int32(i), weight}
			next[i]++
			next[j]++
			g.strength[i].out += float64(weight)
			g.strength[j].in += float64(weight)
		}
		g.total += g.strength[i].out
	}
	return g
}

// quality is the modularity of a partition, up to a constant of the graph. Labels are below the
// number of nodes.
func (g *graph) quality(labels []int32) float64 {
	totals := make([]strength, slices.Max(labels)+1)
	sum := 0.0
	for i, own := range labels {
		totals[own] = totals[own].plus(g.strength[i])
		inside := 0.0
		for _, l := range g.row(int32(i)) {
			inside += float64(l.weight) * float64(analysis.OneIf(labels[l.to] == own))
		}
		for j, expected := range g.expectedRow(int32(i)) {
			inside -= expected * float64(analysis.OneIf(labels[j] == own))
		}
		sum += inside
	}
	for _, total := range totals {
		sum -= total.product(total)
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
			links += len(g.row(i))
		}
		part := &graph{
			offsets:  make([]int, len(nodes)+1),
			links:    make([]link, links),
			strength: make([]strength, len(nodes)),
			total:    g.total,
		}
		links = 0
		for k, i := range nodes {
			for _, l := range g.row(i) {
				part.links[links] = link{place[l.to], l.weight}
				links += analysis.OneIf(labels[l.to] == int32(r))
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

// connectedParts labels the connected pieces of each block of a partition. A search stops as soon as it has
// reached the whole block, which in a dense one is long before it has followed every link.
func (g *graph) connectedParts(blocks []int32) (labels []int32, count int) {
	const reached = -1
	unreached := partition.Sizes(blocks)
	open := slices.Clone(blocks)
	labels = make([]int32, g.nodes())
	queue := make([]int32, g.nodes()+1)
	for root, block := range open {
		if block == reached {
			continue
		}
		queue[0] = int32(root)
		open[root] = reached
		queued := 1
		for head := 0; head < queued && queued < unreached[block]; head++ {
			for _, l := range g.row(queue[head]) {
				found := analysis.OneIf(open[l.to] == block)
				open[l.to] |= -int32(found) // sets it to reached if it was found, without a branch
				queue[queued] = l.to
				queued += found
			}
		}
		for _, i := range queue[:queued] {
			labels[i] = int32(count)
		}
		unreached[block] -= queued
		count++
	}
	return labels, count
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
