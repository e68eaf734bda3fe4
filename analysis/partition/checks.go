package partition

import (
	"slices"

	"blockfit/analysis"
	"blockfit/analysis/network"
)

// Checks say what stands behind blocks that a search found. A search returns blocks whatever the network, and two things
// other than groups can produce them: unequal degrees, and triangles.
type Checks struct {
	// Searches is the number of independent searches, and Agreement the mean adjusted Rand index between two of them, over
	// the nodes that have an edge. It does not exist for fewer than two.
	Searches  int            `json:"searches"`
	Agreement analysis.Float `json:"agreement"`
	// Unfinished says that the searches were only the first stage of one, which then combined and refined them.
	Unfinished bool      `json:"unfinished,omitempty"`
	Tiers      Tiers     `json:"tiers"`
	Triangles  Triangles `json:"triangles"`
}

// Check examines found blocks, given the partitions in which independent searches ended. It ignores weights.
func Check(net *network.Network, labels []int32, searches ...[]int32) *Checks {
	c := &Checks{Searches: len(searches)}
	net = net.Unweighted()
	analysis.Parallel(2, func(task int) {
		if task == 0 {
			c.Triangles = measureTriangles(net, labels)
			return
		}
		c.Agreement = agreement(net, searches)
		c.Tiers = measureTiers(net, labels)
	})
	return c
}

// Groups reports whether nothing speaks against calling the blocks groups.
func (c *Checks) Groups() bool { return !c.Tiers.Only && !c.Triangles.Excess }

// Reconcile takes the agreement of a stored search, since another path of the searches can end in any other.
// See [analysis.Accept].
func (c *Checks) Reconcile(stored *Checks) {
	if stored != nil {
		c.Searches, c.Agreement, c.Unfinished = stored.Searches, stored.Agreement, stored.Unfinished
	}
}

func agreement(net *network.Network, searches [][]int32) analysis.Float {
	if len(searches) < 2 || net.EdgeCount() == 0 {
		return analysis.NoFloat()
	}
	sum := 0.0
	for k, first := range searches[:len(searches)-1] {
		first = WithoutIsolates(net, first)
		for _, second := range searches[k+1:] {
			sum += Cross(first, second).ARI()
		}
	}
	return analysis.Float(sum / float64(network.PairsAmong(len(searches), false)))
}

// WithoutIsolates returns a copy of a partition in which the nodes that have no edge are in no block.
func WithoutIsolates(net *network.Network, labels []int32) []int32 {
	labels = slices.Clone(labels)
	for i, degree := range net.Degrees() {
		if degree == 0 {
			labels[i] = network.Missing
		}
	}
	return labels
}
