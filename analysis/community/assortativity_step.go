package community

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"blockfit/analysis/dyadic"
	"blockfit/analysis/partition"
)

// A Step is the mean coefficient of the runs of a series from one on, less the mean of those before. Pooling the runs finds a
// lasting change that is too small to show between any two.
type Step struct {
	From      int     `json:"from"` // the place of the first run after the step
	Before    float64 `json:"before"`
	After     float64 `json:"after"`
	SE        float64 `json:"se"`
	Low       float64 `json:"low"`
	High      float64 `json:"high"`
	PAdjusted float64 `json:"p_adjusted"` // by Holm's method, over all the steps and differences
	Finding   bool    `json:"finding"`
}

// testSteps returns each step that a series could have, and its two-sided p-value. Runs without an influence are left out.
//
// The variance is the jackknife that deletes a node from all runs at once, so ties that last are not counted as new evidence.
// It counts each dyad at both its ends, and so errs on the large side (Efron and Stein 1981).
func testSteps(all []Measured, runs []Coefficient, influences []*influence) (steps []Step, pValues []float64) {
	var tested []int
	var before, after pooledRuns
	for k, run := range influences {
		if run != nil {
			tested = append(tested, k)
		}
	}
	if len(tested) < 3 {
		return nil, nil
	}
	places, nodes := placesAmongAll(all)
	before.deviations, after.deviations = make([]float64, nodes), make([]float64, nodes)
	for _, k := range tested {
		after.add(1, runs[k].Assortativity, influences[k], places[k])
	}
	for at, from := range tested[1:] {
		k := tested[at]
		before.add(1, runs[k].Assortativity, influences[k], places[k])
		after.add(-1, runs[k].Assortativity, influences[k], places[k])
		var squares, fourthPowers float64
		for i := range nodes {
			d := after.deviations[i]/after.runs - before.deviations[i]/before.runs
			squares, fourthPowers = squares+d*d, fourthPowers+d*d*d*d
		}
		s := Step{From: from, Before: before.sum / before.runs, After: after.sum / after.runs, SE: math.Sqrt(squares)}
		if s.SE < negligible {
			continue
		}
		variance := dyadic.Variance{Used: squares, DF: squares * squares / fourthPowers} // Satterthwaite, with one for each node
		estimate := s.After - s.Before
		s.Low, s.High = estimate-variance.HalfWidth(), estimate+variance.HalfWidth()
		steps, pValues = append(steps, s), append(pValues, 2*variance.UpperTail(math.Abs(estimate)))
	}
	return steps, pValues
}

// pooledRuns sums the coefficients of some runs, and how far deleting each node moves them.
type pooledRuns struct {
	runs, sum  float64
	deviations []float64
}

// add takes in a run, or with the sign -1 takes it out. The deviations are scaled as in [robustVariance].
func (p *pooledRuns) add(sign, coefficient float64, run *influence, places []int) {
	p.runs, p.sum = p.runs+sign, p.sum+sign*coefficient
	for _, members := range partition.Members(run.strata) {
		n, mean := float64(len(members)), 0.0
		if n < 2 {
			continue
		}
		for _, i := range members {
			mean += run.without[i] / n
		}
		for _, i := range members {
			p.deviations[places[i]] += sign * (run.without[i] - mean) * math.Sqrt(n/(n-1))
		}
	}
}

// placesAmongAll numbers the ids of all the networks, and gives each network's nodes their numbers.
func placesAmongAll(all []Measured) (places [][]int, nodes int) {
	placeOf := map[string]int{}
	places = make([][]int, len(all))
	for k, measured := range all {
		for _, id := range measured.Network.IDs() {
			if _, seen := placeOf[id]; !seen {
				placeOf[id] = len(placeOf)
			}
			places[k] = append(places[k], placeOf[id])
		}
	}
	return places, len(placeOf)
}

// clearestStep returns the step with the least p-value, or nil if there is none.
func clearestStep(steps []Step, pValues, adjusted []float64) *Step {
	if len(steps) == 0 {
		return nil
	}
	k := floats.MinIdx(pValues)
	steps[k].PAdjusted, steps[k].Finding = adjusted[k], adjusted[k] <= Level
	return &steps[k]
}
