package main

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"blockfit/analysis"
	"blockfit/analysis/community"
	"blockfit/analysis/network"
	"blockfit/analysis/table"
	"blockfit/cmd/bench/harness"
)

// A mixingDesign has six equal groups, whose members meet five times as often as others do, about ten times each in all.
type mixingDesign struct {
	name             string
	nodes            int
	likingSD         float64 // of the log of each node's own factor for each group
	counts, directed bool
}

const mixingGroups = 6

// people draws each node's own factor for each group.
func (d mixingDesign) people(random *rand.Rand) [][mixingGroups]float64 {
	liking := make([][mixingGroups]float64, d.nodes)
	for i := range liking {
		for r := range mixingGroups {
			liking[i][r] = math.Exp(d.likingSD*random.NormFloat64() - d.likingSD*d.likingSD/2)
		}
	}
	return liking
}

// draw returns a network of those people, in which members of a group meet cohesion times as often as others do.
func (d mixingDesign) draw(
	b *harness.Bench, liking [][mixingGroups]float64, cohesion float64, random *rand.Rand,
) (*network.Network, *network.Attribute) {
	const groups = mixingGroups
	var edges network.EdgeList
	for i := range d.nodes {
		for j := range d.nodes {
			if j == i || j > i && !d.directed {
				continue
			}
			mean := 6 / float64(d.nodes) * liking[i][j%groups] * liking[j][i%groups]
			if i%groups == j%groups {
				mean *= cohesion
			}
			if y := (distuv.Poisson{Lambda: mean, Src: random}).Rand(); y > 0 {
				edges.AddWeighted(int32(i), int32(j), y)
			}
		}
	}
	net, err := network.FromEdges(network.NumberedIDs(d.nodes), edges, d.directed)
	b.Check(err)
	if !d.counts {
		net = net.Unweighted()
	}
	return net, network.NewAttribute("group", d.nodes, func(i int) table.Value { return table.Integer(i % groups) })
}

// studyAssortativity measures how often the interval covers the mean coefficient of its design.
func studyAssortativity(b *harness.Bench) {
	const repeats = 1000
	var rows [][]string
	for k, d := range []mixingDesign{
		{name: "independent", nodes: 300},
		{name: "independent", nodes: 48},
		{name: "each node likes each group by its own factor (SD 0.6)", nodes: 300, likingSD: 0.6},
		{name: "the same", nodes: 48, likingSD: 0.6},
		{name: "the same, as counts", nodes: 300, likingSD: 0.6, counts: true},
		{name: "the same, as directed counts", nodes: 300, likingSD: 0.6, counts: true, directed: true},
	} {
		results := make([]*community.Mixing, repeats)
		estimates := make([]float64, repeats)
		for repeat := range repeats {
			random := analysis.Random(uint64(k), uint64(repeat))
			net, groups := d.draw(b, d.people(random), 5, random)
			m, err := community.Assortativity(context.Background(), net, groups, community.AssortativityOptions{})
			b.Check(err)
			results[repeat], estimates[repeat] = m, m.Assortativity
		}
		truth, sd := stat.MeanStdDev(estimates, nil)
		var robust, independent tally
		var width float64
		for _, m := range results {
			robust.add(float64(m.Low) <= truth && truth <= float64(m.High))
			independent.add(math.Abs(m.Assortativity-truth) <= 1.96*float64(m.SEIndependent))
			width += float64(m.High-m.Low) / (2 * 1.96 * sd) / repeats
		}
		row := []string{d.name, strconv.Itoa(d.nodes), robust.String(), independent.String(), fmt.Sprintf("%.2f", width)}
		rows = append(rows, row)
	}
	b.Table(fmt.Sprintf("How often the 95%% interval of `assortativity` covers, in %d networks each", repeats),
		[]string{"Ties", "Nodes", "Covers", "If dyads were independent", "Width over what is needed"}, rows)
}

// studyAssortativityChange measures how often two assortativities are found to differ.
func studyAssortativityChange(b *harness.Bench) {
	const repeats = 400
	var rows [][]string
	for k, d := range []mixingDesign{
		{name: "independent", nodes: 300},
		{name: "each node likes each group by its own factor (SD 0.6), as counts", nodes: 300, likingSD: 0.6, counts: true},
		{name: "the same", nodes: 48, likingSD: 0.6, counts: true},
		{name: "the same, directed", nodes: 300, likingSD: 0.6, counts: true, directed: true},
	} {
		var samePeople, otherPeople, changed tally
		for repeat := range uint64(repeats) {
			random := analysis.Random(uint64(k), repeat)
			people := d.people(random)
			first, groups := d.draw(b, people, 5, random)
			differs := func(people [][mixingGroups]float64, cohesion float64) bool {
				second, _ := d.draw(b, people, cohesion, random)
				c, err := community.CompareAssortativities(context.Background(),
					[]community.Measured{{Network: first, Groups: groups}, {Network: second, Groups: groups}})
				b.Check(err)
				return c.Differences[0].Finding
			}
			samePeople.add(differs(people, 5))
			otherPeople.add(differs(d.people(random), 5))
			changed.add(differs(people, 6.5))
		}
		rows = append(rows, []string{d.name, strconv.Itoa(d.nodes), samePeople.String(), otherPeople.String(), changed.String()})
	}
	b.Table(fmt.Sprintf("How often `compare` finds two assortativities to differ, in %d pairs each", repeats),
		[]string{"Ties", "Nodes", "No change", "No change, but new likings", "30% more ties within groups"}, rows)
}
