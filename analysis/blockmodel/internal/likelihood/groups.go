package likelihood

import (
	"cmp"
	"slices"

	"blockfit/analysis"
	"blockfit/analysis/terms"
)

// A nodeKey tells nodes apart in one respect.
type nodeKey func(node int32) float64

// A Grouping divides nodes into groups that agree on some keys, in the order of those keys.
type Grouping struct {
	Of      []int32   // each node's group
	Example []int32   // a node of each group
	Size    []float64 // of each group
}

func groupBy(nodes int, keys []nodeKey) Grouping {
	type refinement struct {
		group int32
		value float64
	}
	g := Grouping{Of: make([]int32, nodes)}
	for _, key := range keys {
		numbers := map[refinement]int32{}
		g.Example = g.Example[:0]
		for i := range int32(nodes) {
			refined := refinement{g.Of[i], key(i)}
			number, seen := numbers[refined]
			if !seen {
				number = int32(len(g.Example))
				numbers[refined], g.Example = number, append(g.Example, i)
			}
			g.Of[i] = number
		}
	}
	slices.SortFunc(g.Example, func(i, j int32) int {
		for _, key := range keys {
			if order := cmp.Compare(key(i), key(j)); order != 0 {
				return order
			}
		}
		return 0
	})
	rank := make([]int32, len(g.Example))
	for r, i := range g.Example {
		rank[g.Of[i]] = int32(r)
	}
	g.Size = make([]float64, len(g.Example))
	for i, group := range g.Of {
		g.Of[i] = rank[group]
		g.Size[rank[group]]++
	}
	return g
}

// runs returns where each run of groups that agree on the keys starts, and where the last one ends.
func (g Grouping) runs(keys []nodeKey) []int {
	starts := []int{0}
	for k := 1; k < len(g.Example); k++ {
		if slices.ContainsFunc(keys, func(key nodeKey) bool { return key(g.Example[k]) != key(g.Example[k-1]) }) {
			starts = append(starts, k)
		}
	}
	return append(starts, len(g.Example))
}

// groupNodes finds the strata, the classes and the kinds, and gives each class an effect.
func (m *Model) groupNodes() {
	nodes, byBlock := m.Network.NodeCount(), m.categoryKeys()[:1]
	m.Strata = groupBy(nodes, m.stratumKeys())
	keys := []nodeKey{func(i int32) float64 { return float64(m.Strata.Of[i]) }}
	if m.NodeEffects {
		// A node's strength is sufficient for its effect, so nodes of one stratum and one strength have the same estimate.
		keys = append(keys, func(i int32) float64 { return m.Strength[i] })
	}
	keys = append(keys, m.gapKeys(keys)...)
	m.Kinds = m.Strata
	if len(keys) > 1 {
		m.Kinds = groupBy(nodes, keys)
	}
	if m.NodeEffects {
		m.Classes, m.FirstClass = m.Kinds, m.Kinds.runs(keys[:1])
	} else {
		m.Classes = groupBy(nodes, byBlock)
	}
	m.EffectCount, m.FirstEffect = len(m.Classes.Size), m.Classes.runs(byBlock)
}

// gapKeys tell nodes apart by their gaps, given the keys that tell them apart otherwise.
func (m *Model) gapKeys(otherwise []nodeKey) (keys []nodeKey) {
	if m.Pairs.Directed() {
		for _, key := range otherwise {
			keys = append(keys, func(i int32) float64 {
				if twin := m.Twin(i); twin != terms.NoEnd {
					return key(twin)
				}
				return -1
			})
		}
	}
	if m.Roles == nil && m.Dyads.Unobserved().NonRespondents != nil {
		keys = append(keys, func(i int32) float64 { return float64(analysis.OneIf(m.isSilent(i))) })
	}
	if irregular := m.irregularNodes(); slices.Contains(irregular, true) {
		keys = append(keys, func(i int32) float64 { return float64(analysis.OneIf(irregular[i])) * float64(i+1) })
	}
	return keys
}

// irregularNodes marks those that are like no other: they have an unobserved pair or a tie of their own or, under mutual, a dyad
// that is conditional on an arc. Both ends of a node are marked.
func (m *Model) irregularNodes() []bool {
	irregular := make([]bool, m.Network.NodeCount())
	mark := func(i, j int32) {
		for _, end := range [...]int32{i, j, m.Twin(i), m.Twin(j)} {
			if end != terms.NoEnd {
				irregular[end] = true
			}
		}
	}
	m.eachListed(mark)
	m.eachTie(mark)
	if m.Covariates.Mutual {
		m.eachReturnable(func(i, j int32) {
			if _, _, fitted := m.opposite(i, j); !fitted {
				mark(i, j)
			}
		})
	}
	return irregular
}

// categoryKeys tell nodes apart by block, and then by the levels of the factors.
func (m *Model) categoryKeys() []nodeKey {
	keys := []nodeKey{func(i int32) float64 { return float64(m.Block[i]) }}
	for _, factor := range m.Covariates.Factors {
		keys = append(keys, func(i int32) float64 { return float64(factor.Codes[i]) })
	}
	return keys
}

// stratumKeys tell nodes apart by everything but their edges. Nodes of one stratum have the same covariates with every other
// node, so a covariate of the dyads themselves leaves each node in a stratum of its own.
func (m *Model) stratumKeys() []nodeKey {
	keys := m.categoryKeys()
	if m.DistinctNodes || m.summed.Dyadic() {
		return append(keys, func(i int32) float64 { return float64(i) })
	}
	for _, numeric := range m.summed.Numerics {
		keys = append(keys, func(i int32) float64 { return numeric.Values[i] })
	}
	return keys
}
