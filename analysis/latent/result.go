package latent

import (
	"blockfit/analysis"
	"blockfit/analysis/latent/geometry"
	"blockfit/analysis/latent/nearness"
	"blockfit/analysis/network"
)

// A Result is a fitted model. Its points are in the order of the network's nodes.
type Result struct {
	Method   Method         `json:"method"`
	Nodes    int            `json:"nodes"`
	Edges    int            `json:"edges"`
	Directed bool           `json:"directed,omitempty"` // whether each arc was modelled; Edges then counts arcs
	TwoMode  bool           `json:"two_mode,omitempty"`
	Dim      int            `json:"dim"`
	PriorSD  analysis.Float `json:"prior_sd"` // as given, estimated or sampled (the mean); none for MLE

	// Geometry says whether the positions predict hidden dyads better than the degrees alone, as GeometryTest found.
	Geometry     bool           `json:"geometry"`
	GeometryTest *nearness.Test `json:"geometry_test,omitempty"` // nil in a run from before there was one

	Effects      Effects       `json:"effects,omitempty"` // as given or chosen
	EffectGroups []EffectGroup `json:"effect_groups,omitempty"`

	Intercept float64 `json:"intercept"`
	// InterceptSD exists only if MCMC converged for the intercept, which is then its posterior mean.
	InterceptSD analysis.Float `json:"intercept_sd"`
	ESS         analysis.Float `json:"ess"`  // of the intercept
	RHat        analysis.Float `json:"rhat"` // of the intercept

	// LogLik is the log-likelihood of Intercept, Positions and NodeEffects. NullLogLik is that of equal chances.
	LogLik     float64 `json:"loglik"`
	NullLogLik float64 `json:"null_loglik"`

	Estimate  Estimate        `json:"estimate"`
	Positions geometry.Points `json:"positions"` // centred, along their principal axes
	// NodeEffects are laid out as those of a [State].
	NodeEffects []float64 `json:"node_effects,omitempty"`
	// Posterior is there only if MCMC converged for the intercept and for the distances.
	Posterior *Spread `json:"posterior,omitempty"`

	// Starts holds the log density at which each of several searches ended, best first.
	Starts        []float64      `json:"starts,omitempty"`
	Selection     []Candidate    `json:"selection,omitempty"`
	Approximation *Approximation `json:"approximation,omitempty"`
	Sampling      *Sampling      `json:"sampling,omitempty"`
	ByDistance    []DistanceBin  `json:"by_distance"`

	Warnings    analysis.Warnings `json:"-"`
	estimatedSD bool
}

// An EffectGroup is the node effects that share one prior, N(0, SD^2).
type EffectGroup struct {
	Name string  `json:"name"`
	SD   float64 `json:"sd"` // as estimated or sampled (the mean)
	// Interval is the central 95% of the SD, where MCMC has converged for it.
	Interval *[2]float64 `json:"interval,omitempty"`
}

// NoGeometry reports that the map was tested, and did not predict better than the degrees alone.
func (r *Result) NoGeometry() bool { return r.GeometryTest != nil && !r.Geometry }

// The codes of this package's warnings, besides those of package analysis.
const (
	Disconnected analysis.Code = "disconnected"  // the gaps between components mean nothing
	Collapsed    analysis.Code = "collapsed"     // all positions are at one point
	Approximated analysis.Code = "approximated"  // the sum over non-edges was sampled
	DimAtLimit   analysis.Code = "dim_at_limit"  // the largest dimension that is tried was chosen
	SingleStart  analysis.Code = "single_start"  // all chains began in one mode
	SeveralModes analysis.Code = "several_modes" // the chains settled in different modes
)

// An Estimate says what a result's positions are.
type Estimate string

// The estimates.
const (
	MaximumLikelihood Estimate = "maximum likelihood"
	PosteriorMode     Estimate = "posterior mode"
	PosteriorMean     Estimate = "posterior mean"
	LeadingModeMean   Estimate = "mean within the leading mode"
)

// Observed returns the network that was fitted, as the model saw it.
func (r *Result) Observed(net *network.Network) *network.Network { return simplified(net, r.Directed) }

// State returns the reported intercept, positions and node effects.
func (r *Result) State() State { return State{r.Intercept, r.Positions, r.NodeEffects} }

// draws returns the states that predictions average over.
func (r *Result) draws() []State {
	switch r.Estimate {
	case PosteriorMean:
		return r.Posterior.Draws
	case LeadingModeMean:
		return r.Sampling.Modes[0].Spread.Draws
	default:
		return []State{r.State()}
	}
}

// A Spread describes converged draws after Procrustes alignment.
type Spread struct {
	// Low and High bound the central 95% of each coordinate.
	Low  geometry.Points `json:"low"`
	High geometry.Points `json:"high"`
	// Covariances holds a matrix of Dim by Dim entries for each node.
	Covariances []float64 `json:"covariances"`
	EffectSDs   []float64 `json:"effect_sds,omitempty"` // of each node effect
	Draws       []State   `json:"draws"`                // thinned
}

// Covariance returns the covariance of two coordinates of a node.
func (s *Spread) Covariance(node, a, b int) float64 {
	return s.Covariances[(node*s.Low.Dim+a)*s.Low.Dim+b]
}

// Sampling records how MCMC went.
type Sampling struct {
	Diagnostics
	Warmup int `json:"warmup"` // draws of each chain that were set aside
	Draws  int `json:"draws"`  // and that were used
	// MeanLogLik is the mean over the draws. It exceeds that of the mean positions where those are vague.
	MeanLogLik float64 `json:"mean_loglik"`
	// InterceptInterval and PriorSDInterval are central 95% intervals, where those have converged.
	InterceptInterval *[2]float64 `json:"intercept_interval"`
	PriorSDInterval   *[2]float64 `json:"prior_sd_interval"`
	// Modes is there only if the chains settled apart. The one of highest mean density leads.
	Modes  []Mode  `json:"modes,omitempty"`
	Chains []Trace `json:"chains"`
}

// Diagnostics say whether a set of chains has converged.
type Diagnostics struct {
	Converged bool  `json:"converged"`
	Intercept Check `json:"intercept"`
	// Distances has the worst figures among the monitored distances, two from each node.
	Distances Check `json:"distances"`
}

// A Check is a split R-hat and an effective sample size, and whether both are good.
type Check struct {
	RHat analysis.Float `json:"rhat"`
	ESS  float64        `json:"ess"`
	Good bool           `json:"good"`
}

// A Mode is an arrangement of the nodes in which some chains settled. The chains do not tell how
// much of the posterior it holds.
type Mode struct {
	Chains []int `json:"chains"` // numbered from 1
	Diagnostics
	MeanIntercept float64 `json:"mean_intercept"`
	MeanLogLik    float64 `json:"mean_loglik"`
	// Positions are the mean of its draws, aligned with the leading mode's, which lie Distance away.
	Positions   geometry.Points `json:"positions"`
	Distance    float64         `json:"distance"`
	NodeEffects []float64       `json:"node_effects,omitempty"` // the means
	// Spread is the uncertainty within this mode alone, if its chains converged.
	Spread *Spread `json:"spread,omitempty"`
}

// A Trace follows one chain from the end of its tuning, at every Thin-th draw.
type Trace struct {
	StepSize   float64   `json:"step_size"`
	Acceptance float64   `json:"acceptance"`
	Thin       int       `json:"thin"`
	Intercept  []float64 `json:"intercept"`
	LogLik     []float64 `json:"loglik"`
	PriorSD    []float64 `json:"prior_sd,omitempty"`
}
