// Package community finds blocks with more edges inside than a null model expects, and measures how
// far an attribute is such a division.
//
// Both rest on modularity: Newman and Girvan, Phys. Rev. E 69, 026113 (2004), doi:10.1103/PhysRevE.69.026113. If
// kappa_rs is the share of the total weight that runs from block r to block s, with half of an undirected edge running
// each way, then under the default null model
//
//	Q = sum_r (kappa_rr - resolution * kappa_r. * kappa_.r).
//
// The form for arcs is from Leicht and Newman, Phys. Rev. Lett. 100, 118703 (2008), and the resolution from Reichardt
// and Bornholdt, Phys. Rev. E 74, 016110 (2006).
// With two modes every edge runs from the first to the second, which gives the modularity of Barber, Phys. Rev. E 76, 066102
// (2007). A community then holds nodes of both.
//
// # Terms
//
//   - Labels give the community, or block, of each node.
//   - The strength of a node or a community is the weight of its edges, scaled so that the product of two strengths
//     is the weight that the null model expects between them.
//   - The gain of putting two nodes together is their weight less that expectation. Quality is modularity up to a
//     constant.
//   - To aggregate a graph is to make each group of its nodes into one node of a smaller graph. Each such graph is a
//     level.
//   - The core groups of two partitions are the connected sets of nodes that both keep together.
//   - A searcher is one thread of a search. An ensemble is two searchers, its members, whose results are combined.
//   - The baseline says how the communities stand against chance.
package community

import (
	"context"
	"math"
	"slices"

	"blockfit/analysis"
	"blockfit/analysis/generative"
	"blockfit/analysis/network"
	"blockfit/analysis/partition"
)

// A Method is a way to search for a partition of high modularity.
type Method string

// The methods.
const (
	Leiden      Method = "leiden"
	Louvain     Method = "louvain"
	Eigenvector Method = "eigenvector"
	Betweenness Method = "betweenness"
	Majority    Method = "majority"
)

// Random reports whether the method makes random choices that can change its result.
func (m Method) Random() bool { return m != Eigenvector && m != Betweenness }

// Methods lists the names of the methods, the default first.
func Methods() []string {
	return []string{string(Leiden), string(Louvain), string(Eigenvector), string(Betweenness), string(Majority)}
}

// The options that messages name.
const (
	optionMethod       analysis.Option = "method"
	optionNull         analysis.Option = "null"
	optionPermutations analysis.Option = "permutations"
	optionResolution   analysis.Option = "resolution"
	optionRewirings    analysis.Option = "rewirings"
)

// The codes of this package's warnings.
const (
	NoBetterThanChance analysis.Code = "no_better_than_chance" // random networks reach the same modularity
	ManyGroups         analysis.Code = "many_groups"           // an attribute has a value for nearly every node
)

// Options control a search. Start from [DefaultOptions].
type Options struct {
	Method     Method  `json:"method"`
	Resolution float64 `json:"resolution"` // above 1 favours smaller communities
	Null       Null    `json:"null"`
	Seed       uint64  `json:"-"`
	// Model is the fitted model of [ModelNull]. The network to search is its Observed one.
	Model generative.Model `json:"-"`
}

// DefaultOptions maximise Newman and Girvan's modularity by the Leiden algorithm.
func DefaultOptions() Options {
	return Options{Method: Leiden, Resolution: 1, Null: DegreeNull, Seed: 1}
}

// MaxResolution is far beyond the point at which every node is alone.
const MaxResolution = 1e12

// Check returns an input error if the options are wrong, or cannot be used on the network.
func (o Options) Check(net *network.Network) error {
	switch {
	case !slices.Contains(Methods(), string(o.Method)):
		return analysis.UnknownName("method", string(o.Method), Methods())
	case o.Null != DegreeNull && o.Null != UniformNull && (o.Null != ModelNull || o.Model == nil):
		return analysis.InputErrorf("there is no null model %q; choose degree, uniform or run:RUN", o.Null)
	case math.IsNaN(o.Resolution) || o.Resolution < 0 || o.Resolution > MaxResolution:
		return analysis.InputErrorf("%s must be from 0 to %g, not %g; 1 gives the usual modularity",
			optionResolution, MaxResolution, o.Resolution)
	case net.EdgeCount() == 0:
		return errNoEdges()
	case o.Null != ModelNull && net.Dyads().HasUnobserved():
		return analysis.InputErrorf("modularity would count the network's %s as empty; "+
			"`fit sbm` leaves them out, and so does %s with such a fit",
			analysis.Count(net.Dyads().UnobservedCount(), "unobserved pair"), optionNull.Set("run:RUN"))
	case o.Null == ModelNull && net.NodeCount() > MaxModelNodes:
		return analysis.InputErrorf(
			"a fitted model can be the null for at most %d nodes, and this one has %d; use %s, or derive a smaller network",
			MaxModelNodes, net.NodeCount(), optionNull.Set("degree"))
	case o.Method == Betweenness:
		return checkBetweenness(net)
	}
	return nil
}

func errNoEdges() error {
	return analysis.InputErrorf(
		"the network has no edges, so modularity is not defined; check the import or the filter that made it")
}

// A Result is a partition into communities, numbered from 0, the largest first.
type Result struct {
	Blocks      int               `json:"blocks"`
	Modularity  float64           `json:"modularity"`
	Inside      float64           `json:"inside"`             // the share of the total weight that lies within communities
	Expected    float64           `json:"expected"`           // the share that the null model puts there
	Communities []Community       `json:"communities"`        // the first MaxDescribed
	TwoMode     bool              `json:"two_mode,omitempty"` // the modularity is Barber's
	Baseline    *Baseline         `json:"baseline"`           // nil until [Result.Test]
	Checks      *partition.Checks `json:"checks"`             // nil after [Score]
	Labels      []int32           `json:"membership"`         // the community of each node
	Warnings    analysis.Warnings `json:"warnings,omitempty"`
}

// MaxDescribed is the most communities that a [Result] describes one by one.
const MaxDescribed = 10_000

// Score describes a given partition, which must put every node in a block, as [Fit] describes its own.
func Score(net *network.Network, labels []int32, options Options) (*Result, error) {
	if err := options.Check(net); err != nil {
		return nil, err
	}
	if len(labels) != net.NodeCount() || slices.Min(labels) < 0 {
		return nil, analysis.InputErrorf("the partition does not put each of the network's %d nodes in a block", net.NodeCount())
	}
	result := &Result{TwoMode: net.TwoMode()}
	result.Labels, result.Blocks = partition.Canonical(labels)
	result.Communities, result.Modularity = describe(net, result.Labels, options)
	for _, c := range result.Communities {
		result.Inside += c.Inside
		result.Expected += c.Expected
	}
	result.Communities = result.Communities[:min(result.Blocks, MaxDescribed)]
	return result, nil
}

// Fit searches a network for communities, and checks them. A node with no edge is a community of its own. The agreement is
// with a whole second search if that is quick, and otherwise between the two members of the ensemble.
func Fit(ctx context.Context, net *network.Network, options Options) (*Result, error) {
	if err := options.Check(net); err != nil {
		return nil, err
	}
	result, apart, err := find(ctx, net, options)
	if err != nil {
		return nil, err
	}
	repeat := options.Method.Random() && searchWork(net, options) <= 10_000 // a few milliseconds
	if repeat {
		options.Seed = analysis.Mix(options.Seed)
		other, _, err := find(ctx, net, options)
		if err != nil {
			return nil, err
		}
		apart = [][]int32{result.Labels, other.Labels}
	}
	result.Checks = partition.Check(net, result.Labels, apart...)
	result.Checks.Unfinished = apart != nil && !repeat
	return result, nil
}

// searchWork is the cost of a search, in edges of a Leiden search.
func searchWork(net *network.Network, options Options) float64 {
	work := float64(net.EdgeCount())
	if options.Method == Betweenness {
		work += betweennessWork(net) / 2000
	}
	if options.Null == ModelNull {
		work += float64(net.NodeCount()) * float64(net.NodeCount()) / 50
	}
	return work
}

// find is [Fit] without its checks.
func find(ctx context.Context, net *network.Network, options Options) (result *Result, apart [][]int32, err error) {
	labels, apart := search(ctx, net, searchGraph(ctx, net, options), options)
	if err := ctx.Err(); err != nil {
		return nil, nil, err
	}
	result, err = Score(net, labels, options)
	return result, apart, err
}

// search runs the method of the options on the graph of a network. It also returns what its members found apart, if it makes
// random choices. Its labels mean nothing if the context is done.
func search(ctx context.Context, net *network.Network, g *graph, options Options) (labels []int32, apart [][]int32) {
	if options.Method == Betweenness {
		return divideByBetweenness(ctx, net, g), nil
	}
	if !mostlyIsolates(net) {
		return searchAll(ctx, g, options)
	}
	linked := partition.WithoutIsolates(net, make([]int32, g.nodes()))
	members := partition.Members(linked)
	restore := func(ofLinked []int32) []int32 {
		all := singletons(g.nodes())
		for k, i := range members[0] {
			all[i] = members[0][ofLinked[k]]
		}
		return all
	}
	labels, apart = searchAll(ctx, g.subgraphs(linked, members)[0], options)
	for k := range apart {
		apart[k] = restore(apart[k])
	}
	return restore(labels), apart
}

// mostlyIsolates reports whether it pays to set aside the nodes that have no edge, as in a short slice of a large network.
func mostlyIsolates(net *network.Network) bool { return 2*net.Isolates() > net.NodeCount() }

func searchAll(ctx context.Context, g *graph, options Options) (labels []int32, apart [][]int32) {
	analysis.ProgressOf(ctx).Begin("finding communities", 0)
	e := newEnsemble(ctx, options.Seed, g.nodes())
	switch options.Method {
	case Louvain:
		return e.louvain(g)
	case Eigenvector:
		return e.eigenvector(g), nil
	case Majority:
		return e.labelPropagation(g)
	default:
		return e.leiden(g)
	}
}
