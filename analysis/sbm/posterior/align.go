package posterior

import (
	"cmp"
	"math"
	"slices"

	"blockfit/analysis/partition"
	"blockfit/analysis/sbm/internal/description"
)

// A Tally counts the draws that gave one node each label. It lists no label that none gave.
type Tally []Count

// A Count is the draws that gave a node one label.
type Count struct{ Label, Draws int32 }

func (t Tally) of(label int32) int32 {
	for _, count := range t {
		if count.Label == label {
			return count.Draws
		}
	}
	return 0
}

// add changes the count of a label by 1 or -1.
func (t *Tally) add(label, draws int32) {
	for k := range *t {
		count := &(*t)[k]
		if count.Label != label {
			continue
		}
		count.Draws += draws
		if count.Draws == 0 {
			*t = slices.Delete(*t, k, k+1)
		}
		return
	}
	*t = append(*t, Count{label, draws})
}

// commonest returns the largest count; of several, that of the lowest label.
func (t Tally) commonest() Count {
	return slices.MaxFunc(t, func(a, b Count) int { return int(cmp.Or(a.Draws-b.Draws, b.Label-a.Label)) })
}

func addLabels(tallies []Tally, labels []int32, draws int32) {
	for v, label := range labels {
		tallies[v].add(label, draws)
	}
}

// tally counts the labels of each node.
func tally(draws []draw) []Tally {
	tallies := make([]Tally, len(draws[0].labels))
	for _, d := range draws {
		addLabels(tallies, d.labels, 1)
	}
	return tallies
}

// An aligner fits the random label model of Peixoto, Phys. Rev. X 11, 021003 (2021), doi:10.1103/PhysRevX.11.021003. There
// each node draws its label from probabilities of its own, and each partition is then relabelled at random. Given the others,
// in which node i has the label s in n_is, the likeliest labelling of a partition is the matching of its blocks r to labels s
// with the largest sum of
//
//	w_rs = Σ_{i in r} ln(n_is + 1).
type aligner struct {
	graph   *description.Graph
	tallies []Tally
	modes   []int // of each label
	own     int   // the first labels, which are the blocks of the reference
	logs    []int // ln(n + 1) in millionths, as the matching takes whole numbers
}

// align returns the draws with common labels. The first labels are the blocks of a reference partition. The others follow
// from the largest, and stand for blocks that only some draws have.
func align(g *description.Graph, reference []int32, draws []draw) []draw {
	a := &aligner{graph: g, tallies: make([]Tally, g.Nodes), own: countBlocks(reference)}
	for _, members := range partition.Members(reference) {
		a.modes = append(a.modes, g.Mode(members[0]))
	}
	for n := range len(draws) + 2 {
		a.logs = append(a.logs, int(1e6*math.Log1p(float64(n))))
	}
	aligned := slices.Clone(draws)
	addLabels(a.tallies, reference, 1)
	for k := range draws {
		k = k%Chains*(len(draws)/Chains) + k/Chains // the chains take turns, so that none sets the labels alone
		aligned[k].labels = relabel(draws[k].labels, a.match(draws[k].labels))
		addLabels(a.tallies, aligned[k].labels, 1)
	}
	addLabels(a.tallies, reference, -1)
	for k, d := range draws { // the early draws were matched to few others
		addLabels(a.tallies, aligned[k].labels, -1)
		aligned[k].labels = relabel(d.labels, a.match(d.labels))
		addLabels(a.tallies, aligned[k].labels, 1)
	}
	numbers := a.numbers(reference)
	for k, d := range aligned {
		aligned[k].labels = relabel(d.labels, numbers)
	}
	return aligned
}

func relabel(labels, newLabels []int32) []int32 {
	relabelled := make([]int32, len(labels))
	for v, label := range labels {
		relabelled[v] = newLabels[label]
	}
	return relabelled
}

// match returns the likeliest label of each block of a partition.
func (a *aligner) match(blocks []int32) []int32 {
	members := partition.Members(blocks)
	weights := partition.Contingency{RowSizes: make([]int, len(members)), ColumnSizes: make([]int, len(a.modes))}
	row := make([]int, len(a.modes))
	for r, nodes := range members {
		for _, v := range nodes {
			for _, count := range a.tallies[v] {
				row[count.Label] += a.logs[count.Draws]
			}
		}
		for s, weight := range row {
			if weight > 0 {
				weights.Cells = append(weights.Cells, partition.Cell{Row: int32(r), Column: int32(s), Nodes: weight})
			}
		}
		clear(row)
	}
	labels := slices.Repeat([]int32{-1}, len(members))
	taken := make([]bool, len(a.modes)+len(members))
	for _, cell := range weights.Match() {
		labels[cell.Row] = cell.Column
		taken[cell.Column] = true
	}
	for r, nodes := range members {
		if labels[r] < 0 {
			labels[r] = a.spareLabel(a.graph.Mode(nodes[0]), taken)
			taken[labels[r]] = true
		}
	}
	return labels
}

// spareLabel returns a label for a block that matches none. It is never one of the reference's, which mean something else.
func (a *aligner) spareLabel(mode int, taken []bool) int32 {
	for label := a.own; label < len(a.modes); label++ {
		if !taken[label] && a.modes[label] == mode {
			return int32(label)
		}
	}
	a.modes = append(a.modes, mode)
	return int32(len(a.modes) - 1)
}

// numbers returns the final number of each label: that of the reference's block which it matches, or else one by its size.
func (a *aligner) numbers(reference []int32) []int32 {
	order := a.match(reference)
	sizes := make([]int, len(a.modes))
	for _, t := range a.tallies {
		for _, count := range t {
			sizes[count.Label] += int(count.Draws)
		}
	}
	for label := range int32(len(sizes)) {
		if !slices.Contains(order[:a.own], label) {
			order = append(order, label)
		}
	}
	slices.SortStableFunc(order[a.own:], func(r, s int32) int { return sizes[s] - sizes[r] })
	numbers := make([]int32, len(order))
	for number, label := range order {
		numbers[label] = int32(number)
	}
	return numbers
}
