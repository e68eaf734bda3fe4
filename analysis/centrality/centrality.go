// Package centrality measures the place of each node in a network: how many ties it has, how many shortest paths run through
// it and, given blocks, whether it keeps to its own or brokers between them.
package centrality

import (
	"context"
	"math"
	"slices"

	"blockfit/analysis"
	"blockfit/analysis/network"
)

const optionSources analysis.Option = "sources"

// The codes of this package's warnings.
const (
	Sampled         analysis.Code = "betweenness_sampled"
	TooManyPaths    analysis.Code = "too_many_paths"
	UnobservedPairs analysis.Code = "unobserved_pairs"
)

// Options say what to measure.
type Options struct {
	By      *network.Attribute // the blocks; may be nil
	Sources int                // the nodes to sample in each component for betweenness; 0 takes all. See [DefaultSources].
	Seed    uint64
}

// CheckSources refuses a sample that can have no standard error.
func CheckSources(sources int) error {
	if sources < 0 || sources == 1 {
		return analysis.InputErrorf("%s must be 2 or more, or 0 for exact betweenness", optionSources)
	}
	return nil
}

// Measures have an entry for each node. Only strength uses the weights.
type Measures struct {
	Nodes    int       `json:"nodes"`
	Degree   []int32   `json:"degree"` // arcs count at both ends
	Strength []float64 `json:"strength"`
	// These split the degree and the strength by direction, and are nil without one.
	OutDegree   []int32          `json:"out_degree,omitempty"`
	OutStrength []float64        `json:"out_strength,omitempty"`
	InStrength  []float64        `json:"in_strength,omitempty"`
	Betweenness []analysis.Float `json:"betweenness"`
	// BetweennessSE is the standard error of sampling, or nil if betweenness is exact.
	BetweennessSE []analysis.Float  `json:"betweenness_se,omitempty"`
	Roles         *Roles            `json:"roles"` // nil without blocks
	Warnings      analysis.Warnings `json:"warnings,omitempty"`
}

// Measure measures every node.
func Measure(ctx context.Context, net *network.Network, options Options) (*Measures, error) {
	if err := CheckSources(options.Sources); err != nil {
		return nil, err
	}
	m := &Measures{Nodes: net.NodeCount(), Degree: net.Degrees()}
	m.sumWeights(net)
	values, errors := betweenness(ctx, net, options.Sources, analysis.Random(options.Seed, 0))
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	m.Betweenness, m.BetweennessSE = asFloats(values), asFloats(errors)
	if errors != nil {
		m.Warnings.Addf(Sampled, "betweenness is estimated from %d sampled nodes, and betweenness_se is its standard error; "+
			"%s makes it exact", options.Sources, optionSources.Set("0"))
	}
	if slices.ContainsFunc(values, math.IsNaN) {
		m.Warnings.Addf(TooManyPaths, "some nodes have no betweenness, since over 1e308 shortest paths join one pair of nodes")
	}
	if unobserved := net.Dyads().UnobservedCount(); unobserved > 0 {
		m.Warnings.Addf(UnobservedPairs, "the measures are of the observed ties, and take %s as not joined",
			analysis.Count(unobserved, "unobserved pair"))
	}
	if options.By != nil {
		m.Roles = measureRoles(net, options.By)
	}
	return m, nil
}

func (m *Measures) sumWeights(net *network.Network) {
	degree, out, in := make([]int32, m.Nodes), make([]float64, m.Nodes), make([]float64, m.Nodes)
	m.Strength = make([]float64, m.Nodes)
	for e := range net.Edges() {
		degree[e.Source]++
		out[e.Source] += e.Weight
		in[e.Target] += e.Weight
	}
	for i := range m.Strength {
		m.Strength[i] = out[i] + in[i]
	}
	if net.Directed() {
		m.OutDegree, m.OutStrength, m.InStrength = degree, out, in
	}
}

func asFloats(values []float64) (floats []analysis.Float) {
	for _, value := range values {
		floats = append(floats, analysis.Float(value))
	}
	return floats
}
