package latent

import (
	"slices"

	"blockfit/analysis/latent/geometry"
	"blockfit/analysis/latent/internal/field"
	"blockfit/analysis/latent/internal/softplus"
)

// A State is one value of the model's parameters.
type State struct {
	Intercept float64         `json:"intercept"`
	Positions geometry.Points `json:"positions"`
	// Effects is empty, or holds each node's effect, or holds all the sender effects and then all the receiver effects.
	Effects []float64 `json:"node_effects,omitempty"`
}

// Probability returns the chance of an edge from node i to node j.
func (s State) Probability(i, j int) float64 { return softplus.Logistic(s.logOdds(i, j)) }

// logOdds returns x_ij.
func (s *State) logOdds(i, j int) float64 {
	return s.Intercept + s.effectsOf(i, j) - s.Positions.Distance(i, j)
}

// effectsOf returns what the effects of its ends add to the log-odds of a dyad.
func (s *State) effectsOf(i, j int) float64 {
	if len(s.Effects) == 0 {
		return 0
	}
	return s.Effects[i] + s.Effects[len(s.Effects)-s.Positions.Len()+j]
}

// ends splits node effects into those of senders and those of receivers. They are one slice where a node has one effect.
func ends(effects []float64, nodes int) (senders, receivers []float64) {
	return effects[:nodes], effects[len(effects)-nodes:]
}

// parameters views the state as a field takes it.
func (s State) parameters() field.Parameters {
	p := field.Parameters{Intercept: s.Intercept, Positions: s.Positions}
	if len(s.Effects) > 0 {
		p.Senders, p.Receivers = ends(s.Effects, s.Positions.Len())
	}
	return p
}

// asymmetric reports whether an arc and its opposite may differ in their chances.
func (s State) asymmetric() bool { return len(s.Effects) > s.Positions.Len() }

// vector lays a copy of the state out for optimisers and samplers: the coordinates, the effects, and then the intercept.
func (s State) vector() []float64 {
	return slices.Concat(s.Positions.Coordinates, s.Effects, []float64{s.Intercept})
}

// stateOf reverses [State.vector]. The positions and the effects share memory with theta.
func stateOf(theta []float64, nodes, dim int) State {
	coordinates, last := nodes*dim, len(theta)-1
	s := State{Intercept: theta[last], Positions: geometry.Points{Dim: dim, Coordinates: theta[:coordinates:coordinates]}}
	if last > coordinates {
		s.Effects = theta[coordinates:last:last]
	}
	return s
}

func (s State) clone() State { return State{s.Intercept, s.Positions.Clone(), slices.Clone(s.Effects)} }
