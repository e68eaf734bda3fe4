package terms

import (
	"blockfit/analysis"
	"blockfit/analysis/network"
)

// addRareMatches holds a nodematch of many small levels as an edgecov whose ties are the matches, and reports whether it did. Sums
// over the dyads then cost in proportion to the matches. Otherwise they cost the nodes times the levels, which set the nodes apart.
func (b *builder) addRareMatches(term Term, codes []int32, levels int) bool {
	const (
		mostTies     = 8 << 20 // each match is a tie at both of its ends
		levelsPerTie = 0.1     // that cost as much at one node
	)
	fewestLevels := 1000 // block effects leave few kinds of dyad, which are found once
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
	if count > mostTies || levelsPerTie*float64(count) > float64(len(codes)*levels) {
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
