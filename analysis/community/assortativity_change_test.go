package community

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"blockfit/analysis"
	"blockfit/analysis/network"
)

// A part is a network on some of 30 nodes.
type part struct {
	whole  *network.Network
	labels []int32
	has    []bool
}

func (p part) without(node int) (net *network.Network, labels []int32) {
	keep := slices.Clone(p.has)
	for i := range keep {
		keep[i] = keep[i] && i != node
		if keep[i] {
			labels = append(labels, p.labels[i])
		}
	}
	return p.whole.Subset(keep), labels
}

func (p part) measured() Measured {
	net, labels := p.without(-1)
	return Measured{Network: net, Groups: attribute(labels)}
}

func (p part) stratum(i int) int32 {
	if !p.has[i] {
		return -1
	}
	return p.labels[i]
}

func (p part) effect(i, j int) float64 {
	net, labels := p.without(-1)
	first, _ := net.Index(p.whole.IDs()[i])
	second, _ := net.Index(p.whole.IDs()[j])
	return bruteEffect(net, labels, int32(first), int32(second))
}

// bruteDifference really deletes each node from both networks, and visits every pair of shared nodes.
func bruteDifference(a, b part) (dyad, jackknife float64) {
	differences := map[[2]int32][]float64{}
	effects := map[[4]int32][2][]float64{}
	for i := range a.has {
		first, firstLabels := a.without(i)
		second, secondLabels := b.without(i)
		class := [2]int32{a.stratum(i), b.stratum(i)}
		difference := coefficient(second, nil, secondLabels, 4) - coefficient(first, nil, firstLabels, 4)
		differences[class] = append(differences[class], difference)
		for j := range i {
			if a.has[i] && a.has[j] && b.has[i] && b.has[j] {
				low, high := class, [2]int32{a.stratum(j), b.stratum(j)}
				if slices.Compare(low[:], high[:]) > 0 {
					low, high = high, low
				}
				pair := [4]int32{low[0], low[1], high[0], high[1]}
				effects[pair] = [2][]float64{append(effects[pair][0], a.effect(i, j)), append(effects[pair][1], b.effect(i, j))}
			}
		}
	}
	for _, values := range differences {
		if len(values) > 1 {
			jackknife += float64(len(values)) * stat.Variance(values, nil)
		}
	}
	dyad = bruteDyadVariance(a.without(-1)) + bruteDyadVariance(b.without(-1))
	for _, both := range effects {
		if len(both[0]) > 1 {
			dyad -= 2 * float64(len(both[0])) * stat.Covariance(both[0], both[1], nil)
		}
	}
	return dyad, jackknife
}

func TestTheErrorOfADifferenceAgreesWithDeletingEachNode(t *testing.T) {
	all := slices.Repeat([]bool{true}, 30)
	sides := [2]int{}
	for seed := range uint64(4) {
		first, labels := mixedNetwork(seed, seed&1 > 0, seed&2 > 0)
		second, otherLabels := mixedNetwork(seed+10, seed&1 > 0, seed&2 > 0)
		a, b := part{first, labels, slices.Clone(all)}, part{second, otherLabels, slices.Clone(all)}
		if seed < 2 { // the same people, with the same loyalties and most of the same edges
			b.whole = first.FilterEdges(func(e network.Edge) bool { return (7*e.Source+3*e.Target)%11 > 1 })
		}
		if seed > 0 {
			clear(a.has[:5])
			clear(b.has[5:10])
			otherLabels[12], otherLabels[13], otherLabels[17] = 1, 1, 1
		}
		d := must(CompareAssortativities(t.Context(), []Measured{a.measured(), b.measured()})).Differences[0]
		dyad, jackknife := bruteDifference(a, b)
		if want := math.Sqrt(max(dyad, jackknife-dyad)); math.Abs(float64(d.SE)/want-1) > 1e-4 {
			t.Errorf("case %d: the standard error is %v, want %v", seed, d.SE, want)
		}
		sides[analysis.OneIf(jackknife > 2*dyad)]++
	}
	if slices.Contains(sides[:], 0) {
		t.Errorf("the cases fall %v on the two sides of the maximum", sides)
	}
}

func TestACoefficientDoesNotDifferFromItselfAndFoundGroupsAreNotCompared(t *testing.T) {
	net, labels := mixedNetwork(1, false, true)
	same := Measured{Network: net, Groups: attribute(labels)}
	found := same
	found.Found = true
	c := must(CompareAssortativities(t.Context(), []Measured{same, same, found}))
	if c.PValue != 1 || c.Differences[0].Shared != 30 || c.Differences[1].PAdjusted.Exists() || c.Differences[2].SE.Exists() {
		t.Errorf("got %+v", c)
	}
	if many := must(CompareAssortativities(t.Context(), slices.Repeat([]Measured{same}, 20))); len(many.Differences) != 19+18 {
		t.Errorf("20 runs give %d differences", len(many.Differences))
	}
}

// drawSeries draws 30 days of 120 people in 3 groups. A share of the dyads last from one day to the next. From day 18 on, the
// chance of a new tie within a group is multiplied by rise.
func drawSeries(seed uint64, lasting, rise float64) (days []Measured) {
	const nodes = 120
	random := analysis.Random(seed, 0)
	labels := make([]int32, nodes)
	for i := range labels {
		labels[i] = int32(i % 3)
	}
	var tied [nodes][nodes]bool
	for day := range 30 {
		var list network.EdgeList
		for i := range int32(nodes) {
			for j := range i {
				chance := 0.04
				if labels[i] == labels[j] {
					chance = 0.1 * math.Pow(rise, float64(analysis.OneIf(day >= 18)))
				}
				if day == 0 || random.Float64() >= lasting {
					tied[i][j] = random.Float64() < chance
				}
				if tied[i][j] {
					list.AddWeighted(i, j, 1)
				}
			}
		}
		net := must(network.FromEdges(network.NumberedIDs(nodes), list, false))
		days = append(days, Measured{Name: fmt.Sprint("day/", day), Network: net, Groups: attribute(labels)})
	}
	return days
}

func TestASeriesShowsAStepThatNoTwoRunsDo(t *testing.T) {
	var stepsFound, pairsFound, falseAlarms int
	for seed := range uint64(10) {
		c := must(CompareAssortativities(t.Context(), drawSeries(seed, 0, 1.4)))
		stepsFound += analysis.OneIf(c.Step.Finding && c.PValue <= Level && c.Step.From >= 16 && c.Step.From <= 20)
		pairsFound += analysis.OneIf(slices.ContainsFunc(c.Differences, func(d Difference) bool { return d.Finding }))
		falseAlarms += analysis.OneIf(must(CompareAssortativities(t.Context(), drawSeries(seed, 0.9, 1))).Step.Finding)
	}
	if stepsFound < 9 || pairsFound >= stepsFound || falseAlarms > 0 {
		t.Errorf("of 10 series, %d show the step and %d a pair; with lasting ties and no step, %d show one",
			stepsFound, pairsFound, falseAlarms)
	}
}

func TestTheErrorOfAStepAgreesWithDeletingEachNode(t *testing.T) {
	var all []Measured
	var parts []part
	for k := range 3 {
		net, labels := mixedNetwork(uint64(k), false, true)
		parts = append(parts, part{net, labels, slices.Repeat([]bool{true}, 30)})
		all = append(all, parts[k].measured())
		all[k].Name = fmt.Sprint("wave", k)
	}
	step := must(CompareAssortativities(t.Context(), all)).Step
	weights := [][]float64{1: {-1, 0.5, 0.5}, 2: {-0.5, -0.5, 1}}[step.From]
	byGroup := make([][]float64, 4)
	for i, group := range parts[0].labels {
		var estimate float64
		for k, p := range parts {
			net, labels := p.without(i)
			estimate += weights[k] * coefficient(net, nil, labels, 4)
		}
		byGroup[group] = append(byGroup[group], estimate)
	}
	var variance float64
	for _, estimates := range byGroup[:3] { // the last group has one node
		variance += float64(len(estimates)) * stat.Variance(estimates, nil)
	}
	if want := math.Sqrt(variance); math.Abs(step.SE/want-1) > 1e-4 {
		t.Errorf("the standard error is %v, want %v", step.SE, want)
	}
}
