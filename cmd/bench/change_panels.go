package main

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/stat/distuv"

	"blockfit/analysis"
	"blockfit/analysis/blockmodel"
	"blockfit/analysis/network"
	"blockfit/analysis/table"
)

// A panel draws a society in several periods. Each node keeps its liking of each group throughout.
type panel struct {
	society
	periods           int
	directed, twoMode bool // with two modes, the first half of the groups are of the first
	effects           blockmodel.Effects
	terms             []string

	gaps       bool    // each period lacks one of the groups, in turn
	absent     float64 // each node's chance of missing a period
	moving     float64 // and of being in another group in it
	lasting    float64 // each dyad's chance of keeping its value from the period before
	activitySD float64 // of the log activity of each group in each period
	// shift is added to the log rate from r to s in a period. Without direction, r <= s.
	shift func(period, r, s int) float64
}

// stepIn returns the shift of one pair from a period on.
func stepIn(r, s, from int, size float64) func(period, r, s int) float64 {
	return func(period, u, v int) float64 {
		return size * float64(analysis.OneIf(period >= from && u == r && v == s))
	}
}

func groupLabel(r int) string { return string(rune('a' + r)) }

func (p panel) draw(random *rand.Rand) (nets []*network.Network, err error) {
	n := p.nodes()
	liking, values := logNormals(random, n*p.groups, p.likingSD), make([]float64, n*n)
	noise := network.NewAttribute("noise", n, func(int) table.Value { return table.Integer(random.IntN(10)) })
	for period := range p.periods {
		group, present, secondMode := make([]int, n), make([]bool, n), make([]bool, n)
		for i := range group {
			group[i], present[i], secondMode[i] = p.group(i), random.Float64() >= p.absent, 2*p.group(i) >= p.groups
			if p.gaps && group[i] == (period+2)%p.groups {
				present[i] = false
			}
			if random.Float64() < p.moving {
				group[i] = random.IntN(p.groups)
			}
		}
		rates := p.rates(random, period)
		var edges network.EdgeList
		for k := range values {
			i, j := k/n, k%n
			if i == j || i > j && !p.directed || p.twoMode && secondMode[i] == secondMode[j] {
				continue
			}
			if r, s := group[i], group[j]; period == 0 || random.Float64() >= p.lasting {
				values[k] = p.value(random, rates[r*p.groups+s]*liking[i*p.groups+s]*liking[j*p.groups+r])
			}
			if values[k] > 0 {
				edges.AddWeighted(int32(i), int32(j), values[k])
			}
		}
		net, err := network.FromEdges(network.NumberedIDs(n), edges, p.directed)
		if err == nil && p.twoMode {
			net, err = net.WithModes(secondMode)
		}
		if err != nil {
			return nil, err
		}
		block := network.NewAttribute("block", n, func(i int) table.Value { return table.Text(groupLabel(group[i])) })
		nets = append(nets, net.WithAttributes(block, noise).Subset(present))
	}
	return nets, nil
}

// rates returns the odds or the mean count from each group to each, in one period.
func (p panel) rates(random *rand.Rand, period int) []float64 {
	activity, rates := logNormals(random, p.groups, p.activitySD), make([]float64, p.groups*p.groups)
	for k := range rates {
		r, s := k/p.groups, k%p.groups
		if !p.directed {
			r, s = min(r, s), max(r, s)
		}
		rates[k] = p.rate * activity[r] * activity[s] * math.Exp(p.planted(min(r, s), max(r, s)))
		if p.shift != nil {
			rates[k] *= math.Exp(p.shift(period, r, s))
		}
	}
	return rates
}

func (p panel) value(random *rand.Rand, rate float64) float64 {
	if p.counts {
		return distuv.Poisson{Lambda: rate, Src: random}.Rand()
	}
	return float64(analysis.OneIf(random.Float64() < rate/(1+rate)))
}
