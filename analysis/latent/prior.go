package latent

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// A prior makes the parameters independent and normal, with mean 0. An infinite SD makes it flat.
type prior struct {
	// scales holds s, the SD of a coordinate, and then tau for each group of node effects, if the model has those.
	scales      []float64
	interceptSD float64
}

func normalPrior(scales ...float64) prior { return prior{scales, interceptSD} }

// flatPrior leaves only the node effects a prior. Without one, a node of few edges would move away for ever as its effect rose.
func flatPrior(effectSDs ...float64) prior {
	return prior{slices.Concat([]float64{math.Inf(1)}, effectSDs), math.Inf(1)}
}

func (p prior) positionSD() float64  { return p.scales[0] }
func (p prior) effectSDs() []float64 { return p.scales[1:] }
func (p prior) hasEffects() bool     { return len(p.scales) > 1 }

// withPositionSD returns a copy with another s.
func (p prior) withPositionSD(sd float64) prior {
	return prior{slices.Concat([]float64{sd}, p.effectSDs()), p.interceptSD}
}

// The names of the groups of node effects. Each group has its own SD.
const (
	Sociality  = "sociality"
	Sender     = "sender"
	Receiver   = "receiver"
	FirstMode  = "mode 1"
	SecondMode = "mode 2"
)

// effectGroups names the groups of a network's node effects. In two modes a node has one effect.
func (d *data) effectGroups() []string {
	switch {
	case d.dyads.TwoMode():
		return []string{FirstMode, SecondMode}
	case d.dyads.Ordered():
		return []string{Sender, Receiver}
	}
	return []string{Sociality}
}

// effectCount returns the length of a state's effects under a prior.
func (d *data) effectCount(p prior) int {
	switch {
	case !p.hasEffects():
		return 0
	case d.mostTrials() == 2:
		return 2 * d.nodes()
	}
	return d.nodes()
}

// scaleOfEffect returns the index, among a prior's scales, of the SD of the k-th effect.
func (d *data) scaleOfEffect(k int) int {
	if k >= d.nodes() {
		return 2
	}
	return 1 + d.dyads.ModeOf(int32(k))
}

// members lists, for each scale of a prior, the entries of theta that it is the SD of.
func (d *data) members(p prior, dim int) [][]int {
	members := make([][]int, len(p.scales))
	coordinates := d.nodes() * dim
	for k := range coordinates {
		members[0] = append(members[0], k)
	}
	for k := range d.effectCount(p) {
		scale := d.scaleOfEffect(k)
		members[scale] = append(members[scale], coordinates+k)
	}
	return members
}

func precisionOf(sd float64) float64 { return 1 / (sd * sd) }

// logPrior returns the log prior density of a state, without its constant.
func (d *data) logPrior(p prior, s State) float64 {
	z := s.Positions.Coordinates
	squares := precisionOf(p.positionSD())*floats.Dot(z, z) + precisionOf(p.interceptSD)*s.Intercept*s.Intercept
	for k, effect := range s.Effects {
		squares += precisionOf(p.scales[d.scaleOfEffect(k)]) * effect * effect
	}
	return -squares / 2
}
