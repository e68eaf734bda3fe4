// Package sbm fits stochastic block models: it finds blocks of nodes that are alike in how they are tied
// to every block. Communities are one such pattern; two sides of a bipartite network and a core with its
// periphery are others.
//
// The default method, MDL, minimises the description length of the microcanonical model over partitions and their
// number of blocks: Peixoto, Phys. Rev. E 95, 012317 (2017), doi:10.1103/PhysRevE.95.012317. The search builds on the
// agglomerative heuristic of Peixoto, Phys. Rev. E 89, 012804 (2014), doi:10.1103/PhysRevE.89.012804.
// The model is nested unless it is asked to be flat: its blocks are grouped, level upon level, which lets it resolve small
// blocks in a large network. Package description has the terms of the length, and package hierarchy the upper levels.
//
// The other method, VEM, fits
//
//	Z_i ~ Multinomial(rho),  A_ij ~ Bernoulli(b[Z_i][Z_j])
//
// by variational EM, and chooses the number of blocks by the integrated classification likelihood (ICL): Daudin,
// Picard and Robin, Stat. Comput. 18, 173 (2008), doi:10.1007/s11222-007-9046-7.
//
// With two modes no block holds nodes of both. MDL then uses the bipartite priors of Yen and Larremore, Phys. Rev. E 102,
// 032309 (2020), and VEM is the latent block model of Govaert and Nadif, Comput. Stat. Data Anal. 52, 3233 (2008).
// Both leave unobserved pairs out of the likelihood; MDL then has no degree correction.
//
// # Terms
//
//   - The description length, or length, is -ln P(network, partition), in nats. A delta is a change in it.
//   - In Peixoto's notation, block r has n_r nodes and e_r edge ends, e_rs edges run from r to s, and eta_rk nodes of r
//     have degree k. The model is plain, or degree-corrected if it also describes each node's degree.
//   - A side is the edges as listed from one end. An undirected network has one; a directed one has the arcs out and
//     the arcs in. The mirror of a side lists the same edges from their other ends.
//   - A move takes one node to another block, and a sweep offers a move to every node. A merge joins two blocks, and a
//     split divides one. A trial is a series of these that is undone unless it shortens the description.
//   - Memberships are the variational probabilities tau_ir that node i is in block r. The bound is the variational
//     lower bound on the log-likelihood.
package sbm

import (
	"cmp"
	"context"
	"slices"

	"blockfit/analysis"
	"blockfit/analysis/network"
	"blockfit/analysis/partition"
	"blockfit/analysis/sbm/internal/description"
)

// Fit finds the blocks of a network.
func Fit(ctx context.Context, net *network.Network, options Options) (*Result, error) {
	options, err := options.Resolve(net)
	if err != nil {
		return nil, err
	}
	data := newSample(net, options)
	none := analysis.NoFloat()
	result := &Result{
		Method: options.Method, Directed: net.Directed(), Counts: options.Weights == CountWeights,
		Unobserved:        net.Dyads().UnobservedCount(),
		DescriptionLength: none, PlainLength: none, CorrectedLength: none, OneBlockLength: none, ICL: none, Bound: none,
	}
	var apart independent
	if options.Method == VEM {
		apart, err = fitVEM(ctx, data, options, result)
	} else {
		apart, err = fitMDL(ctx, data, options, result)
	}
	if err == nil && options.Posterior {
		err = samplePosterior(ctx, data, options, result)
	}
	if err != nil {
		return nil, err
	}
	if !data.dyads.HasHoldout() {
		result.Checks = partition.Check(net, result.Labels, apart.blocks...)
		result.Checks.Unfinished = apart.unfinished
	}
	result.Warnings = append(warnings(net, options, result), result.Warnings...)
	return result, nil
}

// independent is what searches found that shared nothing with each other.
type independent struct {
	blocks     [][]int32 // of each search
	unfinished bool      // whether the fit went on to improve on them
}

func warnings(net *network.Network, options Options, result *Result) (list analysis.Warnings) {
	if net.Weighted() && options.Method == VEM {
		list.Addf(analysis.WeightsIgnored, "the weights were ignored, and only whether two nodes are tied was modelled")
	}
	if net.EdgeCount() == 0 {
		list.Addf(NoEdges, "the network has no edges, so nothing tells its nodes apart")
	}
	isolates := net.Isolates()
	modes := modeCount(net)
	if result.DegreeCorrected && result.Blocks > modes && isolates > 0 {
		list.Addf(IsolatesUnplaced,
			"no edge reaches %d of the nodes; degree correction lets such a node fit any block, so read nothing into where it is",
			isolates)
	}
	nodes := net.NodeCount()
	chosen := options.MinBlocks != options.MaxBlocks // by the data
	if result.Counts && net.Weighted() && chosen && result.Blocks > max(10, nodes/5) {
		list.Addf(Overdispersed,
			"the counts cut %d nodes into %d blocks, which happens when they vary more than Poisson counts do; compare with %s",
			nodes, result.Blocks, optionWeights.Set("model"))
	}
	if chosen && result.Blocks == options.MaxBlocks && result.Blocks < nodes {
		list.Addf(BlocksAtLimit, "the best fit has %d blocks, the most that %s allows; a wider range may fit better",
			result.Blocks, optionK)
	}
	if chosen && result.Blocks == options.MinBlocks && result.Blocks > modes {
		list.Addf(BlocksAtLimit, "the best fit has %d blocks, the fewest that %s allows; a wider range may fit better",
			result.Blocks, optionK)
	}
	if options.MaxBlocks == 0 && result.Blocks > options.blockLimit()*3/4 {
		list.Addf(BlocksAtLimit, "%d blocks is near this method's limit of %d, so finer structure may have been missed",
			result.Blocks, options.blockLimit())
	}
	return list
}

// checkHierarchy makes sure that the levels of a result, which may have been read from a file, can be scored.
func checkHierarchy(net *network.Network, result *Result) error {
	items := net.NodeCount()
	for level, groupOf := range result.hierarchy() {
		valid := len(groupOf) == items && items > 0 && slices.Min(groupOf) == 0 && slices.Max(groupOf) < MaxBlocks
		if !valid || slices.Contains(partition.Sizes(groupOf), 0) {
			return analysis.InputErrorf("level %d must put each of its %d members in one of at most %d blocks, "+
				"numbered from 0 without gaps", level+1, items, MaxBlocks)
		}
		items = int(slices.Max(groupOf)) + 1
	}
	labels := slices.Clone(result.Labels)
	for _, groupOf := range result.Upper {
		for v, r := range labels {
			labels[v] = groupOf[r]
		}
	}
	return checkModesApart(net, labels) // if the coarsest level keeps them apart, all do
}

func checkModesApart(net *network.Network, labels []int32) error {
	dyads := net.Dyads()
	modes := blockModes(dyads, labels)
	for v, r := range labels {
		if modes[r] != dyads.ModeOf(int32(v)) {
			return analysis.InputErrorf("block %d holds nodes of both modes", r)
		}
	}
	return nil
}

// blockModes returns the mode, 0 or 1, of each block's nodes.
func blockModes(dyads *network.Dyads, labels []int32) []int {
	modes := make([]int, slices.Max(labels)+1)
	for v, r := range labels {
		modes[r] = dyads.ModeOf(int32(v))
	}
	return modes
}

// modeCount is also the fewest blocks that a network can have.
func modeCount(net *network.Network) int { return 1 + analysis.OneIf(net.TwoMode()) }

// Score recomputes, from the network and the hierarchy or memberships of a result alone, the figure that its method
// optimised: the ICL, or the description length in nats. With one mode and no modelled weights, that length is the entropy
// of graph-tool's BlockState or NestedBlockState.
func Score(net *network.Network, options Options, result *Result) (float64, error) {
	if result.Method == VEM {
		options.Method = VEM
		return newMixture(newSample(net, options), result.blockModes(), *result.Memberships).icl, nil
	}
	if err := cmp.Or(checkCounts(options.observed(net)), checkHierarchy(net, result)); err != nil {
		return 0, err
	}
	if result.DegreeCorrected {
		if err := checkObserved(net, optionDegreeCorrected.Set("yes")); err != nil {
			return 0, err
		}
	}
	model := description.Model{Corrected: result.DegreeCorrected, Nested: result.Nested}
	return options.graph(net).Length(model, result.hierarchy()), nil
}
