package community

import (
	"context"
	"math"
	"slices"

	"blockfit/analysis"
	"blockfit/analysis/dyadic"
	"blockfit/analysis/network"
	"blockfit/analysis/partition"
)

// A Measured is an assortativity with the network and the groups that gave it.
type Measured struct {
	Name    string
	Network *network.Network
	Groups  *network.Attribute
	Found   bool // as [AssortativityOptions.Found]
}

// A MixingComparison tests whether some assortativities differ.
type MixingComparison struct {
	Runs        []Coefficient  `json:"runs"`
	Differences []Difference   `json:"differences"`
	Step        *Step          `json:"step,omitempty"` // the clearest, if three or more runs are a sequence in time
	PValue      analysis.Float `json:"p_value"`        // of any difference: the least adjusted one
}

// A Coefficient is one assortativity, with its 95% interval.
type Coefficient struct {
	Name          string         `json:"name"`
	By            string         `json:"by"`
	Nodes         int            `json:"nodes"`
	Assortativity float64        `json:"assortativity"`
	Low           analysis.Float `json:"low"`
	High          analysis.Float `json:"high"`
}

// A Difference is the second coefficient less the first, which are given by their places. It is tested only if both have an
// interval.
type Difference struct {
	First     int            `json:"first"`
	Second    int            `json:"second"`
	Shared    int            `json:"shared_nodes"`
	Estimate  float64        `json:"estimate"`
	SE        analysis.Float `json:"se"`
	Low       analysis.Float `json:"low"`
	High      analysis.Float `json:"high"`
	PAdjusted analysis.Float `json:"p_adjusted"` // by Holm's method, over all the differences and steps
	Finding   bool           `json:"finding"`
}

// MostPairedInFull is the most coefficients of which every pair is compared. Of more, each is compared with the first and with
// the one before it.
const MostPairedInFull = 12

// CompareAssortativities tests the differences between coefficients. The variance of each is [dyadic.Robust],
// with a node that is in both networks deleted from both at once, and a pair of such nodes taken as one unit.
func CompareAssortativities(ctx context.Context, all []Measured) (*MixingComparison, error) {
	c := &MixingComparison{PValue: analysis.NoFloat()}
	influences, names := make([]*influence, len(all)), make([]string, len(all))
	for k, measured := range all {
		m, own, err := measureMixing(ctx, measured.Network, measured.Groups, AssortativityOptions{Found: measured.Found})
		if err != nil {
			return nil, err
		}
		names[k], influences[k] = measured.Name, own
		nodes := measured.Network.NodeCount()
		c.Runs = append(c.Runs, Coefficient{measured.Name, measured.Groups.Name, nodes, m.Assortativity, m.Low, m.High})
		for earlier := range k {
			if len(all) <= MostPairedInFull || earlier == 0 || earlier == k-1 {
				difference := Difference{First: earlier, Second: k, Estimate: m.Assortativity - c.Runs[earlier].Assortativity}
				c.Differences = append(c.Differences, difference)
			}
		}
	}
	pValues := make([]float64, len(c.Differences))
	analysis.Parallel(len(pValues), func(k int) {
		if d := &c.Differences[k]; ctx.Err() == nil {
			pValues[k] = d.test(all[d.First].Network, all[d.Second].Network, influences[d.First], influences[d.Second])
		}
	})
	var steps []Step
	var ofSteps []float64
	if analysis.InTimeOrder(names) {
		steps, ofSteps = testSteps(all, c.Runs, influences)
	}
	adjusted := analysis.Holm(slices.Concat(pValues, ofSteps))
	c.Step = clearestStep(steps, ofSteps, adjusted[len(pValues):])
	for k, p := range adjusted[:len(pValues)] {
		c.Differences[k].PAdjusted, c.Differences[k].Finding = analysis.Float(p), p <= Level
	}
	for _, p := range adjusted {
		if !math.IsNaN(p) && !(c.PValue <= analysis.Float(p)) {
			c.PValue = analysis.Float(p)
		}
	}
	return c, ctx.Err()
}

// test sets the interval and returns the two-sided p-value, which is NaN if an influence is nil.
func (d *Difference) test(first, second *network.Network, a, b *influence) float64 {
	inSecond := network.MatchIDs(first.IDs(), second.IDs())
	for _, j := range inSecond {
		d.Shared += analysis.OneIf(j >= 0)
	}
	d.SE, d.Low, d.High = analysis.NoFloat(), analysis.NoFloat(), analysis.NoFloat()
	if a == nil || b == nil {
		return math.NaN()
	}
	variance := differenceVariance(a, b, inSecond)
	d.SE = analysis.Float(math.Sqrt(variance.Used))
	d.Low, d.High = analysis.Float(d.Estimate-variance.HalfWidth()), analysis.Float(d.Estimate+variance.HalfWidth())
	if math.Abs(d.Estimate) < negligible {
		return 1
	}
	return 2 * variance.UpperTail(math.Abs(d.Estimate))
}

// differenceVariance is that of the second coefficient less the first. inSecond places the first's nodes in the second.
func differenceVariance(a, b *influence, inSecond []int) dyadic.Variance {
	// The nodes are those of the first network, and then those of the second alone. Their strata cross those of the two networks,
	// where 0 is that of the absent. Deleting an absent node changes nothing, so that coefficient drops out of its stratum.
	var without []float64
	var firstStrata, secondStrata []int32
	add := func(difference float64, first, second int32) {
		without, firstStrata, secondStrata = append(without, difference), append(firstStrata, first), append(secondStrata, second)
	}
	inBoth := make([]bool, len(b.without))
	for i, j := range inSecond {
		difference, stratum := -a.without[i], int32(0)
		if j >= 0 {
			difference, stratum, inBoth[j] = b.without[j]-a.without[i], 1+b.strata[j], true
		}
		add(difference, 1+a.strata[i], stratum)
	}
	for j, coefficient := range b.without {
		if !inBoth[j] {
			add(coefficient, 0, 1+b.strata[j])
		}
	}
	strata := partition.Intersect(firstStrata, secondStrata)
	classes := slices.Clone(strata[:len(inSecond)])
	for i, j := range inSecond {
		if j < 0 {
			classes[i] = network.Missing
		}
	}
	dyadVariance := a.dyadVariance + b.dyadVariance - 2*a.dyadCovariance(b.mixingSums, inSecond, classes)
	return robustVariance(max(0, dyadVariance), without, strata)
}
