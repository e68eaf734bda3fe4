package mergesplit

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// A Tempering lets a chain wander over a ladder of temperatures T_k = 1 + k spacing, with the joint weight
// exp(-length / T_k - offset_k). On the first rung that is the posterior, whatever the offsets, and only states there are
// draws. It is the simulated tempering of Marinari and Parisi, Europhys. Lett. 19, 451 (1992).
//
// The offsets are learnt in ever smaller steps, so that the rungs get equal time: Tan, J. Comput. Graph. Stat. 26, 54 (2017).
type Tempering struct {
	chain   *Chain
	spacing float64
	offsets [rungs]float64
	steps   int
}

const rungs = 3

// NewTempering puts a chain on the first rung, with offsets that make all rungs equally likely for its present length.
func NewTempering(c *Chain, spacing float64) *Tempering {
	t := &Tempering{chain: c, spacing: spacing}
	for k := range t.offsets {
		t.offsets[k] = -c.length * t.beta(k)
	}
	return t
}

func (t *Tempering) beta(rung int) float64 { return 1 / (1 + float64(rung)*t.spacing) }

// Sweep sweeps the chain until it is on the first rung again.
func (t *Tempering) Sweep() {
	const extraNodeSweeps = 2 // weak blocks form and melt node by node
	for {
		t.chain.Sweep()
		for range extraNodeSweeps {
			t.chain.MoveNodes()
		}
		chances := t.chances()
		t.learn(chances)
		rung := t.drawRung(chances)
		t.chain.beta = t.beta(rung)
		if rung == 0 {
			return
		}
	}
}

// chances returns the probability of each rung, given the present length.
func (t *Tempering) chances() (chances [rungs]float64) {
	for k := range chances {
		chances[k] = -t.chain.length*t.beta(k) - t.offsets[k]
	}
	logTotal := floats.LogSumExp(chances[:])
	for k := range chances {
		chances[k] = math.Exp(chances[k] - logTotal)
	}
	return chances
}

// learn makes the likely rungs less so.
func (t *Tempering) learn(chances [rungs]float64) {
	const firstGain, steadySteps = 0.1, 100.0
	t.steps++
	floats.AddScaled(t.offsets[:], firstGain*min(1, steadySteps/float64(t.steps)), chances[:])
}

func (t *Tempering) drawRung(chances [rungs]float64) (rung int) {
	for left := t.chain.random.Float64(); rung < rungs-1 && left >= chances[rung]; rung++ {
		left -= chances[rung]
	}
	return rung
}
