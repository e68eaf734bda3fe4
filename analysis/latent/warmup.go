package latent

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"blockfit/analysis"
)

// warmupWindows are the lengths of the stages of warm-up. The masses are set after each but the last.
var warmupWindows = []int{30, 50, 80, 60}

// The rates of acceptance that warm-up aims at.
const (
	trajectoryAcceptance = 0.7
	rescalingAcceptance  = 0.45
)

func warmupDraws() int {
	total := 0
	for _, length := range warmupWindows {
		total += length
	}
	return total
}

// warmUp tunes the sizes of the moves at every draw, by stochastic approximation (Robbins and Monro, Ann. Math. Stat.
// 22, 400, 1951) towards the rates of acceptance above. It sets the masses and plans the guide after each window.
func (c *chain) warmUp(ctx context.Context) {
	c.guide.Observe(c.state().parameters())
	c.planGuide()
	for window, length := range warmupWindows {
		squares := make([]float64, len(c.information))
		logSteps, averaged := 0.0, 0
		for draw := 0; draw < length && ctx.Err() == nil; draw++ {
			trajectory, rescalings := c.advance(ctx)
			gain := 1 / math.Sqrt(float64(draw+4))
			c.stepSize *= math.Exp(gain * (trajectory - trajectoryAcceptance))
			for scale, chance := range rescalings {
				c.rescalingSDs[scale] *= math.Exp(gain * (chance - rescalingAcceptance))
			}
			if 3*draw >= length {
				logSteps += math.Log(c.stepSize)
				averaged++
			}
			if window < len(warmupWindows)-1 {
				c.addSquaredScores(squares)
				c.guide.Observe(c.state().parameters())
			}
			analysis.ProgressOf(ctx).Add(1)
		}
		c.stepSize = math.Exp(logSteps / float64(averaged))
		if window < len(warmupWindows)-1 {
			floats.Scale(1/float64(length), squares)
			c.setInformation(squares)
			c.planGuide()
		}
	}
	c.guide.Settle()
}

// addSquaredScores adds the square of each derivative of the log posterior, less the prior's precision. The mean square
// of a derivative equals the mean curvature, so the mean of these terms estimates the likelihood's curvature.
func (c *chain) addSquaredScores(sums []float64) {
	c.target.likelihood(c.current.theta, c.gradient)
	for k, precision := range c.target.precisions {
		score := c.gradient[k] - precision*c.current.theta[k]
		sums[k] += score*score - precision
	}
}

// setInformation mixes new estimates of the curvatures with the old. It averages over each node's coordinates, because
// the map rotates freely while the chain runs.
func (c *chain) setInformation(estimates []float64) {
	const oldShare = 0.2
	nodes := c.target.stateOf(estimates).Positions
	for i := range nodes.Len() {
		mean := floats.Sum(nodes.At(i)) / float64(nodes.Dim)
		for k := range nodes.Dim {
			nodes.At(i)[k] = mean
		}
	}
	for k, estimate := range estimates {
		c.information[k] = oldShare*c.information[k] + (1-oldShare)*max(estimate, 0)
	}
}

// planGuide plans the guide for the present masses.
func (c *chain) planGuide() {
	c.setMasses()
	c.guide.Plan(c.target.stateOf(c.inverseMass).parameters())
}
