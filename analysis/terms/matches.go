package terms

import (
	"blockfit/analysis"
	"blockfit/analysis/network"
)

// addRareMatches holds a nodematch of many small levels as an edgecov whose ties are the matches, and reports whether it did. The
// levels then do not set the nodes apart in the sums over dyads, and each tie costs about a hundredth of what a node would.
func (b *builder) addRareMatches(term Term, codes []int32, levels int) bool {
	const mostTies, mostTiesPerEnd = 8 << 20, 100 // each match is a tie at both of its ends
	fewestLevels := 1000                          // block effects leave few kinds of dyad, which are found once
	if b.NodeEffects {
		fewestLevels = 40
	}
	if b.Mutual || levels < fewestLevels {
		return false
	}
	// The ends of each level, with those that receive apart.
	members := make([][2][]int32, levels)
	role := func(end int) int { return analysis.OneIf(b.Ends != nil && int32(end) >= b.Ends.Senders) }
	for end, code := range codes {
		members[code][role(end)] = append(members[code][role(end)], int32(end))
	}
	partners := func(end int) []int32 { return members[codes[end]][analysis.OneIf(b.Ends != nil)-role(end)] }
	count := 0
	for end := range codes {
		count += len(partners(end))
	}
	if count > min(mostTies, mostTiesPerEnd*len(codes)) {
		return false
	}
	ties := network.Adjacency{Offsets: []int{0}, Neighbours: make([]int32, 0, count)}
	for end := range codes {
		for _, other := range partners(end) {
			if b.node(int(other)) != b.node(end) {
				ties.Neighbours = append(ties.Neighbours, other)
			}
		}
		ties.Offsets = append(ties.Offsets, len(ties.Neighbours))
	}
	b.Numerics = append(b.Numerics, Numeric{Kind: EdgeCov, Column: len(b.Columns), ties: ties})
	b.Columns = append(b.Columns, Column{Name: term.String(), Unit: 1, Binary: true})
	return true
}
