package sbm

import (
	"slices"

	"blockfit/analysis/network"
	"blockfit/analysis/partition"
	"blockfit/analysis/sbm/internal/description"
)

// A part is some of a sample's nodes, among which a start for EM is sought.
type part struct {
	graph *description.Graph
	keep  []bool // nil if it has them all
}

// startingParts returns the whole sample and, if some nodes did not respond, the respondents. The description length takes a
// missing pair for an empty one, so on the whole sample it may put the non-respondents together whatever their blocks.
func startingParts(net *network.Network, data *sample) []part {
	parts := []part{{graph: data.Graph}}
	silent := data.dyads.Unobserved().NonRespondents
	if silent == nil {
		return parts
	}
	keep := make([]bool, len(silent))
	for v := range keep {
		keep[v] = !silent[v]
	}
	if respondents := net.Within(data.dyads).Subset(keep); respondents.EdgeCount() > 0 {
		parts = append(parts, part{description.NewGraph(respondents), keep})
	}
	return parts
}

// restrict returns the labels of the part's nodes.
func (p part) restrict(labels []int32) (kept []int32) {
	if p.keep == nil {
		return labels
	}
	for v, label := range labels {
		if p.keep[v] {
			kept = append(kept, label)
		}
	}
	return kept
}

// startEM starts a fit from a partition of the part. Every other node is spread over the blocks of its mode, by their sizes.
func (p part) startEM(data *sample, labels []int32) *mixture {
	modes := make([]int, slices.Max(labels)+1)
	for v, r := range labels {
		modes[r] = p.graph.Mode(int32(v))
	}
	if p.keep == nil {
		return newMixture(data, modes, hardMemberships(labels))
	}
	var spread [2][]Share
	for r, size := range partition.Sizes(labels) {
		spread[modes[r]] = append(spread[modes[r]], Share{int32(r), float64(size) / float64(p.graph.ModeSizes[modes[r]])})
	}
	members := Memberships{Offsets: []int{0}}
	for v, kept := range p.keep {
		if kept {
			members.Shares = append(members.Shares, Share{labels[0], 1})
			labels = labels[1:]
		} else {
			members.Shares = append(members.Shares, spread[data.Mode(int32(v))]...)
		}
		members.Offsets = append(members.Offsets, len(members.Shares))
	}
	return newMixture(data, modes, members)
}
