package latent

import (
	"cmp"
	"slices"
	"strconv"

	"blockfit/analysis"
	"blockfit/analysis/network"
)

// A Method is a way to fit the model.
type Method string

// The methods.
const (
	MAP  Method = "map"  // the posterior mode
	MLE  Method = "mle"  // maximum likelihood, with no prior
	MCMC Method = "mcmc" // draws from the posterior
)

// Methods lists the names of the methods.
var Methods = []string{string(MAP), string(MLE), string(MCMC)}

// Effects says whether the nodes have effects of their own, besides their positions.
type Effects string

// The choices of effects.
const (
	AutoEffects Effects = "auto" // node effects where they predict hidden dyads better
	NodeEffects Effects = "node"
	NoEffects   Effects = "none"
)

// EffectChoices lists the names of those choices.
var EffectChoices = []string{string(AutoEffects), string(NodeEffects), string(NoEffects)}

// Limits on a fit.
const (
	MaxDim = 32
	// MaxExactNodes is the most nodes for which MAP sums over every dyad, and the most that MLE takes.
	MaxExactNodes = 3000
	// MaxMCMCNodes is the most nodes that MCMC takes.
	MaxMCMCNodes = MaxExactNodes

	minPriorSD         = 0.01
	maxPriorSD         = 1000.0
	maxStarts          = 10_000
	maxChains          = 16
	maxMCMCCoordinates = 12_000
	leastDraws         = 100
	mostDraws          = 100_000
)

// Defaults of the options.
const (
	DefaultDim      = 2
	DefaultChains   = 4
	DefaultMaxDraws = 16_000 // of a small network
)

const (
	interceptSD  = 3.0 // b0 ~ N(0, interceptSD^2)
	hyperpriorSD = 5.0 // s and tau ~ |N(0, hyperpriorSD^2)|, where MCMC samples them
	spareDims    = 2   // dimensions that a search adds for a while, so that groups of nodes can pass each other
)

// The options that messages name.
const (
	optionChains        analysis.Option = "chains"
	optionDim           analysis.Option = "dim"
	optionEffects       analysis.Option = "effects"
	optionIgnoreWeights analysis.Option = "ignore_weights"
	optionIntercept     analysis.Option = "intercept"
	optionMaxDraws      analysis.Option = "max_draws"
	optionMethod        analysis.Option = "method"
	optionNodes         analysis.Option = "nodes"
	optionPriorSD       analysis.Option = "prior_sd"
	optionStarts        analysis.Option = "starts"

	// Those of deriving a network, which some messages give as the cure.
	optionLargestComponent analysis.Option = "largest_component"
	optionMinWeight        analysis.Option = "min_weight"
	optionProject          analysis.Option = "project"
	optionUnweighted       analysis.Option = "unweighted"
	optionName             analysis.Option = "name"
)

// Options choose the model and how it is fitted. A zero field takes its default.
type Options struct {
	Method Method `json:"method"`
	Dim    int    `json:"dim,omitempty"`
	// AutoDim chooses the dimension by held-out likelihood, in place of Dim.
	AutoDim bool    `json:"auto_dim"`
	PriorSD float64 `json:"prior_sd,omitempty"`
	// AutoPriorSD has MCMC sample the prior SD and MAP estimate it. It holds unless PriorSD is given.
	AutoPriorSD bool `json:"auto_prior_sd"`
	// Effects is auto by default, except for MLE, where it is none.
	Effects Effects `json:"effects"`
	// Starts is the number of searches for the mode. The default falls as the network grows.
	Starts int `json:"starts"`
	Chains int `json:"chains,omitempty"`
	// MaxDraws is the most draws that a chain makes after warm-up before it is declared unconverged.
	MaxDraws int `json:"max_draws,omitempty"`
	// Symmetrise makes one edge of any arc, in place of modelling each.
	Symmetrise bool `json:"symmetrise,omitempty"`
	// IgnoreWeights fits a weighted network even if it is nearly complete, so that its edges alone say little.
	IgnoreWeights bool `json:"ignore_weights,omitempty"`

	// Name stands for the network in a command that a refusal suggests.
	Name    string          `json:"-"`
	Seed    uint64          `json:"-"`
	Holdout network.Holdout `json:"-"`
}

// Resolve fills in the defaults for a network, and refuses options that cannot be fitted to it.
func (o Options) Resolve(net *network.Network) (Options, error) {
	o.Method = cmp.Or(o.Method, MAP)
	if !o.AutoDim {
		o.Dim = cmp.Or(o.Dim, DefaultDim)
	}
	if o.PriorSD == 0 && o.Method != MLE {
		o.AutoPriorSD = true
	}
	if o.Method == MLE {
		o.Effects = cmp.Or(o.Effects, NoEffects) // node effects need a prior
	}
	o.Effects = cmp.Or(o.Effects, AutoEffects)
	if o.Method == MCMC {
		o.Chains = cmp.Or(o.Chains, DefaultChains)
		o.MaxDraws = cmp.Or(o.MaxDraws, defaultMaxDraws(net.NodeCount()))
	}
	o.Starts = cmp.Or(o.Starts, defaultStarts(net.NodeCount()))
	return o, cmp.Or(o.checkMethod(), o.checkRanges(), o.checkSize(net), o.checkWeights(net))
}

// defaultMaxDraws keeps the longest run to about the same time, as a draw costs the square of the nodes. It is in hundreds.
func defaultMaxDraws(nodes int) int {
	const small = 550.0
	share := min(1, small/float64(nodes))
	return max(firstDraws, 100*int(DefaultMaxDraws*share*share/100))
}

func defaultStarts(nodes int) int {
	switch {
	case nodes <= 150:
		return 16
	case nodes <= 400:
		return 8
	case nodes <= MaxExactNodes:
		return 4
	}
	return 1
}

func (o Options) checkMethod() error {
	switch {
	case !slices.Contains(Methods, string(o.Method)):
		return analysis.UnknownName("method", string(o.Method), Methods)
	case !slices.Contains(EffectChoices, string(o.Effects)):
		return analysis.ValueOf(optionEffects, o.Effects, AutoEffects, NodeEffects, NoEffects)
	case o.Method == MLE && (o.PriorSD != 0 || o.AutoPriorSD):
		return analysis.InputErrorf("%s has no prior; drop %s, or use %s",
			optionMethod.Set("mle"), optionPriorSD, optionMethod.Set("map"))
	case o.Method != MCMC && (o.Chains != 0 || o.MaxDraws != 0):
		return analysis.InputErrorf("%s and %s need %s", optionChains, optionMaxDraws, optionMethod.Set("mcmc"))
	}
	return nil
}

func (o Options) checkRanges() error {
	switch {
	case !o.AutoDim && (o.Dim < 1 || o.Dim > MaxDim):
		return analysis.InputErrorf("%s must be auto or from 1 to %d, not %d", optionDim, MaxDim, o.Dim)
	case o.Starts < 1 || o.Starts > maxStarts:
		return analysis.InputErrorf("%s must be from 1 to %d, not %d", optionStarts, maxStarts, o.Starts)
	case o.Method == MCMC && (o.Chains < 2 || o.Chains > maxChains):
		return analysis.InputErrorf("%s must be from 2 to %d, not %d: convergence is judged by comparing them",
			optionChains, maxChains, o.Chains)
	case o.Method == MCMC && (o.MaxDraws < leastDraws || o.MaxDraws > mostDraws):
		return analysis.InputErrorf("%s must be from %d to %d, not %d", optionMaxDraws, leastDraws, mostDraws, o.MaxDraws)
	case o.Method != MLE && !o.AutoPriorSD:
		return checkPriorSD(o.PriorSD)
	}
	return nil
}

func checkPriorSD(sd float64) error {
	if sd >= minPriorSD && sd <= maxPriorSD {
		return nil
	}
	return analysis.InputErrorf("%s must be from %g to %g, not %g", optionPriorSD, minPriorSD, maxPriorSD, sd)
}

// sampledEdges is the edges that a two-mode network would have if its density held within the modes too. Simulations
// pass through those pairs, so their cost follows this number.
func sampledEdges(net *network.Network) float64 {
	density := float64(net.EdgeCount()) / float64(net.Dyads().Possible().Count())
	return density * float64(network.PairsAmong(net.NodeCount(), false))
}

func (o Options) checkSize(net *network.Network) error {
	switch n := net.NodeCount(); {
	case net.EdgeCount() == 0:
		return analysis.InputErrorf(
			"the network has no edges, so nothing says where its nodes lie; check the import, or the filter that derived it")
	case net.TwoMode() && sampledEdges(net) > MaxSimulatedEdges:
		return analysis.InputErrorf("the modes are too unequal in size for a map of %d nodes and %d edges; "+
			"map one of them, after `blockfit derive %s`", n, net.EdgeCount(), optionProject)
	case !o.AutoDim && o.Dim >= n:
		return analysis.InputErrorf("%d nodes cannot fill %d dimensions; use %s or lower",
			n, o.Dim, optionDim.Set(strconv.Itoa(n-1)))
	case o.Method == MCMC && n > MaxMCMCNodes:
		return analysis.InputErrorf("%s takes at most %d nodes, and the network has %d; use %s",
			optionMethod.Set("mcmc"), MaxMCMCNodes, n, optionMethod.Set("map"))
	case o.Method == MCMC && n*o.Dim > maxMCMCCoordinates:
		return analysis.InputErrorf(
			"%s takes at most %d coordinates, and %d nodes in %d dimensions have more; lower %s, or use %s",
			optionMethod.Set("mcmc"), maxMCMCCoordinates, n, o.Dim, optionDim, optionMethod.Set("map"))
	case o.Method == MLE && n > MaxExactNodes:
		return analysis.InputErrorf(
			"%s takes at most %d nodes, and the network has %d; use %s, with a wide %s if the prior should matter little",
			optionMethod.Set("mle"), MaxExactNodes, n, optionMethod.Set("map"), optionPriorSD)
	}
	return nil
}
