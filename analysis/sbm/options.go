package sbm

import (
	"cmp"
	"fmt"

	"blockfit/analysis"
	"blockfit/analysis/network"
	"blockfit/analysis/sbm/internal/description"
)

// A Method is a way to find the blocks.
type Method string

// The methods.
const (
	MDL Method = "mdl" // the partition with the least description length
	VEM Method = "vem" // variational EM, with the number of blocks chosen by ICL
)

// A Correction says whether each node has a degree parameter of its own.
type Correction string

// The choices of degree correction.
const (
	Shorter   Correction = "auto" // fit both models, and keep the shorter description
	Corrected Correction = "yes"
	Plain     Correction = "no"
)

// Weights says what the weight of an edge means.
type Weights string

// The meanings of weights.
const (
	ModelWeights  Weights = "model" // a weight is a property of its edge, whose law depends on the pair of blocks
	IgnoreWeights Weights = "ignore"
	CountWeights  Weights = "counts" // a weight of w is w parallel edges
)

// Limits on a fit. Past them, it is refused before anything large is allocated.
const (
	MaxBlocks    = 4000
	MaxVEMBlocks = 500
	MaxVEMWork   = 100_000_000 // edges times the numbers of blocks to try
	MaxEffort    = 1000
	MaxEdges     = 1_000_000_000 // counted with their multiplicities
)

// The options that messages name.
const (
	optionDegreeCorrected analysis.Option = "degree_corrected"
	optionEffort          analysis.Option = "effort"
	optionFlat            analysis.Option = "flat"
	optionK               analysis.Option = "k"
	optionMethod          analysis.Option = "method"
	optionWeights         analysis.Option = "weights"
)

// Options describe a fit. The zero value minimises the nested description length, with any weights, over any number of blocks.
type Options struct {
	Method          Method     `json:"method"`
	MinBlocks       int        `json:"k_min"` // by default 1, or 2 with two modes, whose blocks both count
	MaxBlocks       int        `json:"k_max"` // 0 leaves it to the data
	DegreeCorrected Correction `json:"degree_corrected"`
	Weights         Weights    `json:"weights"`
	Flat            bool       `json:"flat"`                // no levels above the blocks; VEM never has any
	Effort          int        `json:"effort"`              // multiplies the rounds of search after the first; 1 by default
	Posterior       bool       `json:"posterior,omitempty"` // samples it too; Effort then multiplies the length of the chains

	Seed    uint64          `json:"-"`
	Holdout network.Holdout `json:"-"`
}

// Resolve checks the options against a network and fills in the defaults.
func (o Options) Resolve(net *network.Network) (Options, error) {
	o.Method = cmp.Or(o.Method, MDL)
	o.DegreeCorrected = cmp.Or(o.DegreeCorrected, Shorter)
	o.Weights = cmp.Or(o.Weights, ModelWeights)
	o.MinBlocks, o.Effort = cmp.Or(o.MinBlocks, 1), cmp.Or(o.Effort, 1)
	if net.TwoMode() && o.MinBlocks == 1 && o.MaxBlocks != 1 {
		o.MinBlocks = 2
	}
	if o.DegreeCorrected == Shorter && (o.Method == VEM || net.Dyads().HasUnobserved()) {
		o.DegreeCorrected = Plain
	}
	if o.Method == VEM && o.Weights == ModelWeights {
		o.Weights = IgnoreWeights
	}
	return o, cmp.Or(
		analysis.OneOf("method", o.Method, MDL, VEM),
		analysis.ValueOf(optionDegreeCorrected, o.DegreeCorrected, Shorter, Corrected, Plain),
		analysis.ValueOf(optionWeights, o.Weights, ModelWeights, IgnoreWeights, CountWeights),
		o.checkSearch(), o.checkShape(net), o.checkBlocks(net.NodeCount()), o.checkVEMWork(net), checkCounts(o.observed(net)),
		o.checkPosterior(net),
	)
}

func (o Options) checkSearch() error {
	switch {
	case o.Method == VEM && o.DegreeCorrected == Corrected:
		return analysis.InputErrorf("%s has no degree correction; use %s, or leave out %s",
			optionMethod.Set("vem"), optionMethod.Set("mdl"), optionDegreeCorrected)
	case o.Method == VEM && o.Weights == CountWeights:
		return analysis.InputErrorf("%s models whether an edge is there, not how many; use %s, or leave out %s",
			optionMethod.Set("vem"), optionMethod.Set("mdl"), optionWeights)
	case o.Effort < 1 || o.Effort > MaxEffort:
		return analysis.InputErrorf("%s must be between 1 and %d", optionEffort, MaxEffort)
	}
	return nil
}

func (o Options) checkShape(net *network.Network) error {
	switch sizes := net.Dyads().ModeSizes(); {
	case net.TwoMode() && min(sizes[0], sizes[1]) == 0:
		return analysis.InputErrorf("one of the two modes has no nodes, so there are no pairs to model")
	case net.TwoMode() && o.MaxBlocks == 1:
		return analysis.InputErrorf("no block holds both modes, and %s counts the blocks of both; give 2 or more", optionK)
	case o.DegreeCorrected == Corrected:
		return checkObserved(net, optionDegreeCorrected.Set("yes"))
	}
	return nil
}

// checkObserved refuses unobserved pairs for a setting that would take them for empty.
func checkObserved(net *network.Network, setting analysis.Setting) error {
	if unobserved := net.Dyads().UnobservedCount(); unobserved > 0 {
		return analysis.InputErrorf("%s would count the network's %s as empty; without it, they are left out",
			setting, analysis.Count(unobserved, "unobserved pair"))
	}
	return nil
}

func (o Options) checkBlocks(nodes int) error {
	switch asked := max(o.MinBlocks, o.MaxBlocks); {
	case nodes == 0:
		return analysis.InputErrorf("the network has no nodes to put in blocks")
	case o.MinBlocks < 1 || o.MaxBlocks < 0:
		return analysis.InputErrorf("the number of blocks must be 1 or more")
	case o.MaxBlocks != 0 && o.MaxBlocks < o.MinBlocks:
		given := optionK.Set(fmt.Sprintf("%d:%d", o.MinBlocks, o.MaxBlocks))
		reversed := optionK.Set(fmt.Sprintf("%d:%d", o.MaxBlocks, o.MinBlocks))
		return analysis.InputErrorf("%s runs backwards; write %s", given, reversed)
	case o.MinBlocks > nodes:
		return analysis.InputErrorf("%d nodes cannot fill %d blocks; give a %s of at most %d, or leave it out",
			nodes, o.MinBlocks, optionK, nodes)
	case min(asked, nodes) > o.blockLimit():
		return analysis.InputErrorf("%s fits at most %d blocks, not %d; give a smaller %s, or leave it out",
			optionMethod.Set(string(o.Method)), o.blockLimit(), asked, optionK)
	}
	return nil
}

// checkVEMWork refuses a choice of K that would take hours, and hold too many fits in memory.
func (o Options) checkVEMWork(net *network.Network) error {
	const usualFits = 40
	fits := usualFits
	if o.MaxBlocks != 0 {
		fits = o.mostBlocks(net.NodeCount()) - o.MinBlocks + 1
	}
	if affordable := max(MaxVEMWork/max(net.EdgeCount(), 1), 1); o.Method == VEM && fits > affordable {
		return analysis.InputErrorf("on %d edges %s can try at most %d numbers of blocks; give a narrower %s, or use %s",
			net.EdgeCount(), optionMethod.Set("vem"), affordable, optionK, optionMethod.Set("mdl"))
	}
	return nil
}

// advise names the option that would shorten a search by description length.
func (o Options) advise(progress *analysis.Progress) {
	switch {
	case o.Effort > 1:
		progress.Advise("a smaller %s would shorten it", optionEffort)
	case !o.Flat:
		progress.Advise("%s would shorten it, but can miss small blocks", optionFlat)
	}
}

func (o Options) blockLimit() int {
	if o.Method == VEM {
		return MaxVEMBlocks
	}
	return MaxBlocks
}

// mostBlocks returns the largest number of blocks that a fit may use.
func (o Options) mostBlocks(nodes int) int {
	if o.MaxBlocks == 0 {
		return min(o.blockLimit(), nodes)
	}
	return min(o.MaxBlocks, nodes)
}

// checkCounts makes sure that the weights of a network can be read as numbers of edges.
func checkCounts(net *network.Network) error {
	if edge, found := net.FractionalEdge(); found {
		return analysis.InputErrorf("%s needs whole numbers, but the edge from %q to %q weighs %v; round the weights, or use %s",
			optionWeights.Set("counts"), net.IDs()[edge.Source], net.IDs()[edge.Target], edge.Weight, optionWeights.Set("model"))
	}
	if total := net.TotalWeight(); total > MaxEdges {
		return analysis.InputErrorf("the counts add up to %.4g edges, and the limit is %d; count in larger units, or use %s",
			total, MaxEdges, optionWeights.Set("model"))
	}
	return nil
}

// observed returns the network with weights only if they are numbers of edges.
func (o Options) observed(net *network.Network) *network.Network {
	if o.Weights == CountWeights {
		return net
	}
	return net.Unweighted()
}

// graph prepares the edges of a network that a holdout leaves, with the weights as the options take them.
func (o Options) graph(net *network.Network) *description.Graph {
	visible := net.Within(net.Dyads().Hiding(o.Holdout))
	var g *description.Graph
	if cmp.Or(o.Weights, ModelWeights) == ModelWeights {
		g = description.NewScoredGraph(visible)
	} else {
		g = description.NewGraph(o.observed(visible))
	}
	if o.Method != VEM { // whose likelihood leaves them out, and which needs the length only for its starts
		g.LeaveOutUnobserved(net)
	}
	return g
}
