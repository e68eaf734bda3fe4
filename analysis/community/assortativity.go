package community

import (
	"context"
	"encoding/json"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"blockfit/analysis"
	"blockfit/analysis/network"
	"blockfit/analysis/partition"
)

// Limits of [Assortativity].
const (
	MaxPermutations = 1_000_000
	MaxMixingGroups = 500 // beyond which the mixing matrix is left out
)

// AssortativityOptions control the permutation test.
type AssortativityOptions struct {
	Permutations int    `json:"permutations"`
	Seed         uint64 `json:"-"`
	// Found says that the groups were found by a search of the same edges, which then give no test and no interval.
	Found bool `json:"-"`
}

// DefaultPermutations is 999, or 99 on a network of more than a million edges.
func DefaultPermutations(net *network.Network) int {
	if net.EdgeCount() > 1_000_000 {
		return 99
	}
	return 999
}

// A Mixing says how far edges stay within the groups of an attribute.
type Mixing struct {
	Blocks     int     `json:"blocks"`
	Modularity float64 `json:"modularity"`
	// Assortativity is the modularity over its greatest possible value, 1 - sum_r kappa_r. * kappa_.r.
	Assortativity float64 `json:"assortativity"`
	// SE allows for the dependence of dyads that share a node, and SEIndependent does not. Low and High bound a 95% interval.
	SE            analysis.Float `json:"se"`
	SEIndependent analysis.Float `json:"se_independent"`
	Low           analysis.Float `json:"low"`
	High          analysis.Float `json:"high"`
	Found         bool           `json:"found_in_same_edges"` // as [AssortativityOptions.Found]
	// Adjusted says that the expected shares were fitted to the observed pairs alone. There is then no interval.
	Adjusted bool `json:"adjusted,omitempty"`
	// PValue is two-sided: the share of labellings, the real one and its permutations, whose coefficient
	// is at least as far from their mean as the real one's. PHigher and PLower are one-sided.
	PValue       analysis.Float    `json:"p_value"`
	PHigher      analysis.Float    `json:"p_higher"`
	PLower       analysis.Float    `json:"p_lower"`
	PermutedMean analysis.Float    `json:"permuted_mean"`
	Permutations int               `json:"permutations"`
	Names        []string          `json:"labels"`
	Groups       []Community       `json:"groups"`
	Matrix       [][]float64       `json:"mixing"` // kappa, with rows as sources; nil beyond MaxMixingGroups
	Warnings     analysis.Warnings `json:"warnings,omitempty"`

	permutedReach float64 // the furthest that a permutation was from their mean
}

// withoutErrors is a Mixing that has no standard error or interval yet.
func withoutErrors() Mixing {
	none := analysis.NoFloat()
	return Mixing{SE: none, SEIndependent: none, Low: none, High: none}
}

// UnmarshalJSON also reads a result that was stored without an interval.
func (m *Mixing) UnmarshalJSON(data []byte) error {
	type fields Mixing
	*m = withoutErrors()
	return json.Unmarshal(data, (*fields)(m))
}

// Assortativity measures the mixing between the levels of an attribute that every node has, and tests
// it by permuting the attribute among the nodes. The coefficient is that of Newman, Phys. Rev. E 67, 026126 (2003),
// doi:10.1103/PhysRevE.67.026126.
func Assortativity(
	ctx context.Context, net *network.Network, by *network.Attribute, options AssortativityOptions,
) (*Mixing, error) {
	m, _, err := measureMixing(ctx, net, by, options)
	return m, err
}

// measureMixing also returns the influence behind the interval, or nil if there is no interval.
func measureMixing(
	ctx context.Context, net *network.Network, by *network.Attribute, options AssortativityOptions,
) (*Mixing, *influence, error) {
	if options.Permutations < 0 || options.Permutations > MaxPermutations {
		return nil, nil, analysis.InputErrorf("%s must be from 0 to %d, not %d",
			optionPermutations, MaxPermutations, options.Permutations)
	}
	if net.EdgeCount() == 0 {
		return nil, nil, errNoEdges()
	}
	if i := slices.Index(by.Codes, network.Missing); i >= 0 {
		return nil, nil, analysis.InputErrorf("node %q has no %s", net.IDs()[i], by.Name)
	}
	if net.TwoMode() && !newGroupSizes(net.Dyads(), by.Codes, len(by.Levels)).spansModes() {
		return nil, nil, analysis.InputErrorf("no value of %s is in both modes, so no edge can stay within a group; "+
			"`fit blocks` shows which groups of one mode are tied to which of the other", by.Name)
	}
	analysis.ProgressOf(ctx).Begin("measuring the mixing", 0)
	null := newObservedNull(net)
	if options.Found {
		options.Permutations = 0
	}
	m := new(withoutErrors())
	m.Blocks, m.Permutations, m.Found = len(by.Levels), options.Permutations, options.Found
	m.Assortativity = coefficient(net, null, by.Codes, m.Blocks)
	switch {
	case math.IsNaN(m.Assortativity):
		return nil, nil, analysis.InputErrorf(
			"all nodes with an edge have the same %s, so assortativity is not defined; choose an attribute that varies", by.Name)
	case m.Blocks == net.NodeCount():
		return nil, nil, analysis.InputErrorf(
			"every node has its own %s, so no edge can stay within a group; choose an attribute that nodes share", by.Name)
	case m.Blocks > net.NodeCount()/2:
		m.Warnings.Addf(ManyGroups, "%s takes %d values on %d nodes, "+
			"and each counts as a separate group however close they are; to measure mixing by ranges, "+
			"add a banded attribute with attrs", by.Name, m.Blocks, net.NodeCount())
	}
	for _, level := range by.Levels {
		m.Names = append(m.Names, level.String())
	}
	m.Groups, m.Modularity = describe(net, by.Codes, DefaultOptions())
	if null != nil {
		m.Modularity = 0
		for r, expected := range null.expectedInside(by.Codes, m.Blocks) {
			m.Groups[r].Expected = expected
			m.Modularity += m.Groups[r].Inside - expected
		}
		m.Adjusted = true
	}
	if m.Blocks <= MaxMixingGroups {
		m.Matrix = mixingMatrix(net, by.Codes, m.Blocks)
	}
	var own *influence
	if !options.Found && null == nil {
		own = m.estimateError(net, by.Codes)
	}
	m.test(permutedCoefficients(ctx, net, null, by, options))
	if err := ctx.Err(); err != nil {
		return nil, nil, err
	}
	return m, own, nil
}

// coefficient is NaN when every edge is within one group. null is nil for the usual null model.
func coefficient(net *network.Network, null *observedNull, labels []int32, groups int) float64 {
	f := measureFlow(net, labels, groups)
	expected := expectedShare(f.out, f.in, null, labels)
	return (floats.Sum(f.inside) - expected) / (1 - expected)
}

// expectedShare is the share of the weight that the null model puts within groups, given their shares out and in. It is NaN
// if that is all of it.
func expectedShare(out, in []float64, null *observedNull, labels []int32) float64 {
	expected, inUse := 0.0, 0
	for r := range out {
		expected += out[r] * in[r]
		inUse += analysis.OneIf(out[r]+in[r] > 0)
	}
	if null != nil {
		expected = floats.Sum(null.expectedInside(labels, len(out)))
	}
	if inUse < 2 || expected >= 1 {
		return math.NaN()
	}
	return expected
}

func mixingMatrix(net *network.Network, labels []int32, groups int) [][]float64 {
	matrix := partition.Weights(net.Oriented(), labels, groups)
	total := 0.0
	for _, row := range matrix {
		total += floats.Sum(row)
	}
	for _, row := range matrix {
		floats.Scale(1/total, row)
	}
	return matrix
}

func (m *Mixing) test(permuted []float64) {
	if len(permuted) == 0 {
		m.PValue = analysis.NoFloat()
		m.PHigher = analysis.NoFloat()
		m.PLower = analysis.NoFloat()
		m.PermutedMean = analysis.NoFloat()
		return
	}
	m.PermutedMean = analysis.Float(stat.Mean(permuted, nil))
	m.permutedReach = max(floats.Max(permuted)-float64(m.PermutedMean), float64(m.PermutedMean)-floats.Min(permuted))
	all := append(permuted, m.Assortativity)
	share := func(statistic func(r float64) float64) analysis.Float {
		count := 0
		for _, r := range all {
			count += analysis.OneIf(statistic(r) >= statistic(m.Assortativity)-negligible)
		}
		return analysis.Float(float64(count) / float64(len(all)))
	}
	centre := stat.Mean(all, nil)
	m.PValue = share(func(r float64) float64 { return math.Abs(r - centre) })
	m.PHigher = share(func(r float64) float64 { return r })
	m.PLower = share(func(r float64) float64 { return -r })
}
