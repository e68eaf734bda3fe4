package blockmodel

import (
	"slices"

	"blockfit/analysis"
	"blockfit/analysis/blockmodel/internal/inference"
	"blockfit/analysis/network"
)

// clusters are the groups of nodes that robust errors delete together.
type clusters struct {
	of      []int32 // each node's; nil if each node is its own
	count   int
	unsplit []string // the blocks that lie within one group, and whose nodes are therefore clusters of one
	alone   []bool   // marks those nodes
}

func (c clusters) assumptions(errors Errors, dispersion *inference.Dispersion) inference.Assumptions {
	return inference.Assumptions{Dispersion: dispersion, Robust: errors == RobustErrors, Cluster: c.of}
}

// findClusters reads the options' clusters. Deleting a cluster that holds a whole block would say nothing of that block.
func (s *sample) findClusters(o Options) (clusters, error) {
	if o.Cluster == "" {
		return clusters{}, nil
	}
	attribute, err := s.net.Attribute(o.Cluster)
	if err != nil {
		return clusters{}, err
	}
	group, groups := s.groups()
	last, split := slices.Repeat([]int32{-1}, groups), make([]bool, groups)
	for i, r := range group {
		split[r] = split[r] || last[r] >= 0 && last[r] != attribute.Codes[i]
		last[r] = attribute.Codes[i]
	}
	if !slices.Contains(split, true) {
		return clusters{}, analysis.InputErrorf("every block lies within one group of %q, so those groups cannot show "+
			"how a block varies; give %s an attribute that divides the blocks, or leave it out", attribute.Name, optionCluster)
	}
	c, numbers := clusters{of: make([]int32, len(s.block))}, map[int32]int32{}
	for i, r := range group {
		number, seen := numbers[attribute.Codes[i]]
		if !seen || !split[r] {
			number = int32(c.count)
			c.count++
		}
		if split[r] {
			numbers[attribute.Codes[i]] = number
		}
		c.of[i], c.alone = number, append(c.alone, !split[r])
	}
	for r, code := range last {
		if !split[r] && code != network.Missing { // a mode need not have the attribute
			c.unsplit = append(c.unsplit, s.blocks[r%len(s.blocks)].Label)
		}
	}
	return c, nil
}
