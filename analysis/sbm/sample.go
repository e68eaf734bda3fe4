package sbm

import (
	"slices"

	"blockfit/analysis"
	"blockfit/analysis/network"
	"blockfit/analysis/sbm/internal/description"
)

// A sample is what a fit sees of a network: the edges, and the dyads that could have held one.
//
// Sums over the dyads have a closed form, since nodes fall into a few kinds (by mode, and by whether they responded), and the
// pairs between two kinds are all open or all closed. The open pairs that are missing all the same are hidden.
type sample struct {
	*description.Graph
	net   *network.Network
	dyads *network.Dyads
	kind  []uint8  // of each node
	open  [][]bool // by kind, from and to
	// hidden lists the hidden pairs at both their ends, by the way in which they are hidden. The pairs that a holdout hides
	// are among them for VEM in a dense network, and visible is 1. Otherwise every pair gets the weight visible instead.
	hidden    [ways]network.Adjacency
	visible   float64
	dyadCount float64 // less the hidden ones
}

// A way says which arcs between a node and another are meant. Without direction it is always bothWays.
type way int

const (
	outward way = iota
	inward
	bothWays
	ways // the number of ways, and the way of no arc
)

func wayOf(out, in bool) way {
	switch {
	case out && in:
		return bothWays
	case out:
		return outward
	case in:
		return inward
	}
	return ways
}

// Among dyads with a density below denseFrom, it matters little which are hidden, so each counts as visible in part. That adds
// at most denseFrom times the hidden share to the variance of a rate. Denser ones are few beside their edges, and are looked at.
const denseFrom = 0.05

func newSample(net *network.Network, options Options) *sample {
	observed := net.Dyads()
	dyads := observed.Hiding(options.Holdout)
	data := &sample{Graph: options.graph(net), net: net, dyads: dyads, visible: dyads.VisibleShare()}
	data.sortIntoKinds()
	unobserved := observed.Unobserved().Listed
	var hidden int
	density := float64(len(data.Sides[0].Neighbours)) * data.dyadsPerOrderedPair() / (data.visible * float64(observed.Count()))
	if dyads.HasHoldout() && options.Method == VEM && density > denseFrom {
		data.visible = 1
		hidden = data.listHidden(net.IDs(), dyads, dyads.Missing())
	} else {
		hidden = data.listHidden(net.IDs(), observed, unobserved)
	}
	data.dyadCount = float64(observed.Count()+len(unobserved.Neighbours)-hidden) * data.visible
	return data
}

func (data *sample) sortIntoKinds() {
	silent := data.dyads.Unobserved().NonRespondents
	switch {
	case data.TwoMode():
		data.open = [][]bool{{false, true, false}, {true, false, false}, {false, false, false}}
	case silent != nil:
		data.open = [][]bool{{true, true}, {!data.Directed, false}}
	default:
		data.open = [][]bool{{true}}
	}
	data.kind = make([]uint8, data.Nodes)
	for v := range data.kind {
		data.kind[v] = uint8(data.Mode(int32(v)))
		if silent != nil && silent[v] {
			data.kind[v] = uint8(len(data.open) - 1)
		}
	}
}

func (data *sample) isOpen(u, v int32) bool { return data.open[data.kind[u]][data.kind[v]] }

// listHidden takes the open pairs among the missing ones, and returns their number.
func (data *sample) listHidden(ids []string, dyads *network.Dyads, missing network.Adjacency) (count int) {
	var lists [ways]network.EdgeList
	for v := range int32(len(missing.Offsets) - 1) {
		for _, u := range missing.Row(int(v)) {
			switch {
			case !data.isOpen(v, u):
				continue
			case !data.Directed:
				lists[bothWays].Add(v, u)
				lists[bothWays].Add(u, v)
			case data.isOpen(u, v) && !dyads.Contains(u, v):
				lists[bothWays].Add(v, u)
			default:
				lists[outward].Add(v, u)
				lists[inward].Add(u, v)
			}
			count++
		}
	}
	none := network.Adjacency{Offsets: make([]int, data.Nodes+1)}
	for way, list := range lists {
		data.hidden[way] = none
		if list.Sources != nil {
			pairs, _ := network.FromEdges(ids, list, true) // the ids and the ends are a network's
			data.hidden[way] = pairs.Forward()
		}
	}
	return count
}

// visibleShares returns the share of the dyads from each block to each that the sample's counts are to keep.
func (data *sample) visibleShares(labels []int32, counts blockCounts) []float64 {
	shares := slices.Repeat([]float64{data.visible}, len(counts.dyads))
	if data.visible == 1 {
		return shares
	}
	members, observed := make([][]int32, counts.blocks), data.net.Dyads()
	for v, r := range labels {
		members[r] = append(members[r], int32(v))
	}
	for k, dyads := range counts.dyads {
		if counts.edges[k] <= denseFrom*dyads {
			continue
		}
		var visible, all int
		for _, v := range members[k/counts.blocks] {
			for _, u := range members[k%counts.blocks] {
				visible += analysis.OneIf(data.dyads.Contains(v, u))
				all += analysis.OneIf(observed.Contains(v, u))
			}
		}
		if all > 0 {
			shares[k] = float64(visible) / float64(all)
		}
	}
	return shares
}

// dyadsPerOrderedPair turns a sum over ordered pairs of nodes into one over dyads.
func (data *sample) dyadsPerOrderedPair() float64 {
	if data.dyads.Ordered() {
		return 1
	}
	return 0.5
}

// A blockCounts holds the expected counts of a sample under some memberships. Pairs of nodes are ordered, so an
// undirected edge counts twice.
type blockCounts struct {
	blocks       int
	modes        []int // of each block
	modeSizes    []int
	nodes        []float64
	nodesOfKind  [][]float64
	edges, dyads []float64 // blocks × blocks
}

// rho is the share of its mode's nodes that a block has.
func (t blockCounts) rho(r int) float64 { return t.nodes[r] / float64(t.modeSizes[t.modes[r]]) }

// closed reports whether two blocks are of the same one of two modes.
func (t blockCounts) closed(r, s int) bool { return len(t.modeSizes) == 2 && t.modes[r] == t.modes[s] }

// countByBlock counts the expected nodes, edges and dyads of blocks that have the given modes. The dyads are all open pairs
// of nodes, less each node with itself and less the hidden ones.
func (data *sample) countByBlock(modes []int, members *Memberships) blockCounts {
	blocks := len(modes)
	t := blockCounts{
		blocks: blocks, modes: modes, modeSizes: data.ModeSizes, nodes: make([]float64, blocks),
		edges: make([]float64, blocks*blocks), dyads: make([]float64, blocks*blocks),
	}
	for range data.open {
		t.nodesOfKind = append(t.nodesOfKind, make([]float64, blocks))
	}
	near := newSparseSum(blocks)
	addPairs := func(matrix []float64, v int32, sign float64) {
		for _, own := range members.Of(v) {
			row := matrix[int(own.Block)*blocks:][:blocks]
			for _, s := range near.blocks {
				row[s] += sign * own.Probability * near.values[s]
			}
		}
		near.clear()
	}
	out := &data.Sides[0]
	for v := range int32(data.Nodes) {
		for k := out.Offsets[v]; k < out.Offsets[v+1]; k++ {
			near.add(members.Of(out.Neighbours[k]), out.Weight(k))
		}
		addPairs(t.edges, v, 1)
		for _, u := range data.hidden[bothWays].Row(int(v)) {
			near.add(members.Of(u), data.visible)
		}
		for _, u := range data.hidden[outward].Row(int(v)) {
			near.add(members.Of(u), data.visible)
		}
		if data.isOpen(v, v) {
			near.add(members.Of(v), data.visible)
		}
		addPairs(t.dyads, v, -1)
		for _, own := range members.Of(v) {
			t.nodes[own.Block] += own.Probability
			t.nodesOfKind[data.kind[v]][own.Block] += own.Probability
		}
	}
	for from, row := range data.open {
		for to, open := range row {
			if open {
				t.addAllPairs(from, to, data.visible)
			}
		}
	}
	return t
}

// addAllPairs counts the pairs from every node of one kind to every node of another.
func (t blockCounts) addAllPairs(from, to int, weight float64) {
	for r, size := range t.nodesOfKind[from] {
		for s, other := range t.nodesOfKind[to] {
			t.dyads[r*t.blocks+s] += weight * size * other
		}
	}
}

// A sparseSum adds up the memberships of a few nodes, in time that follows the blocks they touch.
type sparseSum struct {
	values []float64
	blocks []int32 // where values is not 0
}

func newSparseSum(blocks int) *sparseSum { return &sparseSum{values: make([]float64, blocks)} }

func (sum *sparseSum) add(shares []Share, weight float64) {
	for _, share := range shares {
		if sum.values[share.Block] == 0 {
			sum.blocks = append(sum.blocks, share.Block)
		}
		sum.values[share.Block] += weight * share.Probability
	}
}

func (sum *sparseSum) clear() {
	for _, r := range sum.blocks {
		sum.values[r] = 0
	}
	sum.blocks = sum.blocks[:0]
}

// noDyads is the expected number of dyads below which a pair of blocks has none, but for rounding.
const noDyads = 1e-7

// estimate fills in the blocks' shares and rates.
func (t blockCounts) estimate(result *Result) {
	result.Blocks = t.blocks
	result.Modes = nil
	result.Sizes = make([]int, t.blocks)
	result.Rho = make([]float64, t.blocks)
	result.B = make([][]analysis.Float, t.blocks)
	for _, r := range result.Labels {
		result.Sizes[r]++
	}
	for r := range t.blocks {
		if len(t.modeSizes) == 2 {
			result.Modes = append(result.Modes, t.modes[r]+1)
		}
		result.Rho[r] = t.rho(r)
		result.B[r] = make([]analysis.Float, t.blocks)
		for s := range t.blocks {
			switch pair := r*t.blocks + s; {
			case s < r && !result.Directed:
				result.B[r][s] = result.B[s][r]
			case t.dyads[pair] < noDyads:
				result.B[r][s] = analysis.NoFloat()
			case result.Counts:
				result.B[r][s] = analysis.Float(t.edges[pair] / t.dyads[pair])
			default:
				result.B[r][s] = analysis.Float(min(t.edges[pair]/t.dyads[pair], 1))
			}
		}
	}
}
