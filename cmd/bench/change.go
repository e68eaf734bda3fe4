package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strconv"

	"blockfit/analysis"
	"blockfit/analysis/blockmodel"
	"blockfit/analysis/generative"
	"blockfit/analysis/network"
	"blockfit/cmd/bench/harness"
)

// repeatTests draws the networks of some periods, fits each and tests for change, on all cores.
func repeatTests(
	b *harness.Bench, repeats int, o blockmodel.Options, draw func(*rand.Rand) ([]*network.Network, error),
) []*blockmodel.ChangeTest {
	tests, errs := make([]*blockmodel.ChangeTest, repeats), make([]error, repeats)
	analysis.Parallel(repeats, func(k int) {
		nets, err := draw(analysis.Random(16, uint64(k)))
		if err == nil {
			tests[k], err = fitAndTest(nets, o)
		}
		errs[k] = err
	})
	b.Check(errors.Join(errs...))
	return tests
}

func fitAndTest(nets []*network.Network, o blockmodel.Options) (*blockmodel.ChangeTest, error) {
	var fits []blockmodel.Fitted
	for period, net := range nets {
		result, err := blockmodel.Fit(context.Background(), net, o)
		if err != nil {
			return nil, err
		}
		fits = append(fits, blockmodel.Fitted{Name: strconv.Itoa(period + 1), Network: net, Options: o, Result: result})
	}
	c, err := blockmodel.Compare(context.Background(), fits)
	if err != nil {
		return nil, err
	}
	if c.Test.Untested != "" {
		return nil, fmt.Errorf("no test of change: %s", c.Test.Untested)
	}
	return c.Test, nil
}

// tests draws fewer of a long series.
func (p panel) tests(b *harness.Bench) []*blockmodel.ChangeTest {
	repeats := 100
	if p.periods > 3 {
		repeats = 60
	}
	return repeatTests(b, repeats, p.model(blockmodel.Options{Effects: p.effects, Terms: p.terms}), p.draw)
}

// usualPanel has 300 nodes in six cohesive groups, with counts that average 0.15 a dyad between groups.
func usualPanel(name string, changes ...func(*panel)) panel {
	p := panel{society: society{name: name, groups: 6, size: 50, counts: true, rate: 0.15, planted: cohesion(1)}, periods: 2}
	for _, change := range changes {
		change(&p)
	}
	return p
}

func withLiking(p *panel)    { p.likingSD = 0.6 }
func withDirection(p *panel) { p.directed = true }
func withTwoModes(p *panel)  { p.twoMode, p.groups = true, 8 }
func asTies(p *panel)        { p.counts = false }
func inTenPeriods(p *panel)  { p.periods = 10 }
func withGaps(p *panel)      { p.gaps = true }
func withActivity(p *panel)  { p.activitySD = 0.4 }
func sparseAndSmall(p *panel) {
	p.size, p.rate, p.planted = 10, 0.02, cohesion(2.5)
}

func falseAlarms(tests []*blockmodel.ChangeTest) string {
	var reported tally
	for _, test := range tests {
		reported.add(test.Differ())
	}
	return rarely(reported)
}

func studyNoChange(b *harness.Bench) {
	var rows [][]string
	for _, p := range []panel{
		usualPanel("the same nodes"),
		usualPanel("each with its own liking of each group", withLiking),
		usualPanel("liking; each node misses 3 periods in 10", withLiking, func(p *panel) { p.absent = 0.3 }),
		usualPanel("liking; 1 node in 5 changes group", withLiking, func(p *panel) { p.moving = 0.2 }),
		usualPanel("liking; the groups' activity changes", withLiking, withActivity),
		usualPanel("liking; 8 dyads in 10 keep their value", withLiking, func(p *panel) { p.lasting = 0.8 }),
		usualPanel("liking; ties, under node effects", withLiking, asTies),
		usualPanel("liking; directed", withLiking, withDirection),
		usualPanel("liking; two modes", withLiking, withTwoModes),
		usualPanel("liking; a term of noise", withLiking, func(p *panel) { p.terms = []string{"absdiff(noise)"} }),
		usualPanel("liking; two groups", withLiking, func(p *panel) { p.groups = 2 }),
		usualPanel("liking; ten periods", withLiking, inTenPeriods, withActivity),
		usualPanel("liking; ten periods, each without a group", withLiking, inTenPeriods, withGaps),
		usualPanel("sparse, 10 nodes a group", sparseAndSmall, withLiking, withActivity),
		usualPanel("the same, as ties", sparseAndSmall, withLiking, withActivity, asTies),
		usualPanel("the same, in ten periods", sparseAndSmall, withLiking, withActivity, asTies, inTenPeriods),
	} {
		rows = append(rows, []string{p.name, falseAlarms(p.tests(b))})
	}
	b.Table("How often a change is reported where there is none, on 300 nodes in six groups (100 draws, or 60 of ten periods).",
		[]string{"Periods", "Reported"}, rows)
}

// splitNodes deals the nodes into two networks.
func splitNodes(net *network.Network, random *rand.Rand) []*network.Network {
	first, second := make([]bool, net.NodeCount()), make([]bool, net.NodeCount())
	for i := range first {
		first[i] = random.IntN(2) == 0
		second[i] = !first[i]
	}
	return []*network.Network{net.Subset(first), net.Subset(second)}
}

// splitEdges deals the edges into two networks, each with its whole weight.
func splitEdges(net *network.Network, random *rand.Rand) (nets []*network.Network) {
	seed := random.Uint64()
	for half := range uint64(2) {
		nets = append(nets, net.FilterEdges(func(e network.Edge) bool {
			return analysis.Mix(seed+uint64(e.Source)<<32+uint64(e.Target))%2 == half
		}))
	}
	return nets
}

func studyRandomSplits(b *harness.Bench) {
	const repeats = 100
	italy, workplace := readLabelled(b, "italy", "party"), readLabelled(b, "workplace", "department")
	school := readLabelled(b, "school", "classname")
	var rows [][]string
	for _, c := range []struct {
		labelled
		how   string
		split func(*network.Network, *rand.Rand) []*network.Network
	}{
		{italy, "halves of the nodes", splitNodes},
		{workplace, "halves of the nodes", splitNodes},
		{workplace, "halves of the edges", splitEdges},
		{school, "halves of the nodes", splitNodes},
	} {
		row := []string{c.name, c.how}
		for _, family := range []blockmodel.Family{blockmodel.Poisson, blockmodel.Bernoulli} {
			draw := func(random *rand.Rand) ([]*network.Network, error) { return c.split(c.net, random), nil }
			row = append(row, falseAlarms(repeatTests(b, repeats, blockmodel.Options{By: []string{c.by}, Family: family}, draw)))
		}
		rows = append(rows, row)
	}
	b.Table(fmt.Sprintf("How often a change is reported between random parts of a real network (%d draws).", repeats),
		[]string{"Network", "Parts", "Counts, block effects", "Ties, node effects"}, rows)
}

func studyOneChange(b *harness.Bench) {
	const size = 0.5
	var rows [][]string
	for _, c := range []struct {
		panel
		r, s     int
		required bool
	}{
		{usualPanel("between two groups"), 0, 1, true},
		{usualPanel("the same, with liking", withLiking), 0, 1, true},
		{usualPanel("liking; the groups' activity changes too", withLiking, withActivity), 0, 1, false},
		{usualPanel("liking; within a group", withLiking), 2, 2, true},
		{usualPanel("directed", withDirection), 0, 1, true},
		{usualPanel("directed, with liking", withDirection, withLiking), 0, 1, true},
		{usualPanel("a step in ten periods", inTenPeriods), 0, 1, true},
		{usualPanel("the same, with liking", inTenPeriods, withLiking), 0, 1, true},
		{usualPanel("the same, each period without a group", inTenPeriods, withLiking, withGaps), 0, 1, false},
		{usualPanel("liking; two modes", withLiking, withTwoModes), 0, 5, false},
		{usualPanel("liking; four groups", withLiking, func(p *panel) { p.groups = 4 }), 0, 1, false},
		{usualPanel("liking; three groups", withLiking, func(p *panel) { p.groups = 3 }), 0, 1, false},
		{usualPanel("liking; ties, under node effects", withLiking, asTies), 0, 1, false},
	} {
		from := c.periods * 6 / 10
		c.shift = stepIn(c.r, c.s, from, size)
		planted := func(p blockmodel.PairChange) bool { return p.R == groupLabel(c.r) && p.S == groupLabel(c.s) }
		var found, blamed, covered, dated tally
		for _, test := range c.tests(b) {
			p := test.Pairs[slices.IndexFunc(test.Pairs, planted)]
			found.add(p.Changed)
			blamed.add(len(test.Changed) > analysis.OneIf(p.Changed))
			covered.add(math.Abs(float64(p.Estimate)-size) <= float64(p.High-p.Estimate))
			dated.add(p.First == from && p.Last == c.periods-1)
		}
		row := []string{c.name, found.String(), blamed.String(), covered.String(), dated.String()}
		if c.required {
			row[1], row[2] = harness.Targetf(found.percent() >= 90, "%s", found).String(), rarely(blamed)
		}
		rows = append(rows, row)
	}
	b.Table("A change of 0.5 in one pair's log rate, on the same nodes (100 draws, or 60 of ten periods).",
		[]string{"Change", "Found", "Another pair blamed", "Interval covers", "Dated exactly"}, rows)
}

// studyCohesion raises every pair within a group at once, which no one pair need show.
func studyCohesion(b *harness.Bench) {
	var rows [][]string
	for _, size := range []float64{0.2, 0.5} {
		p := usualPanel("", withLiking)
		p.shift = func(period, r, s int) float64 { return size * float64(analysis.OneIf(period == 1 && r == s)) }
		var found, blamed tally
		for _, test := range p.tests(b) {
			found.add(test.Differ())
			blamed.add(slices.ContainsFunc(test.Changed, func(pair blockmodel.Pair) bool { return pair[0] != pair[1] }))
		}
		rows = append(rows, []string{fmt.Sprint(size), found.String(), blamed.String()})
	}
	b.Table("A change of the log rate within every group, on the same nodes, each with its own likings (100 draws).",
		[]string{"Change", "Found", "A pair of two groups blamed"}, rows)
}

// plantedWaves draws a planted network so many times. In the later half, its first two blocks attract each other far more.
func plantedWaves(b *harness.Bench, nodes, blocks, waves int) harness.Input {
	dir := b.Cached(fmt.Sprintf("waves-%d-%d-%d", nodes, blocks, waves), func(dir string) {
		model, ids := harness.PlantedModel(nodes, blocks, generative.Odds), network.NumberedIDs(nodes)
		b.WriteFile(filepath.Join(dir, "edges.csv"), func(w io.Writer) {
			fmt.Fprintln(w, "source,target,wave")
			for wave := range waves {
				if wave == waves/2 {
					model.Rates[0][1], model.Rates[1][0] = 8*model.Rates[0][1], 8*model.Rates[0][1]
				}
				random := analysis.Random(uint64(nodes), uint64(wave))
				net, err := model.Draw(context.Background(), random, generative.Nodes(nodes))
				b.Check(err)
				for edge := range net.Edges() {
					fmt.Fprintf(w, "%s,%s,%d\n", ids[edge.Source], ids[edge.Target], wave+1)
				}
			}
		})
		b.WriteFile(filepath.Join(dir, "nodes.csv"), func(w io.Writer) {
			fmt.Fprintln(w, "id,group")
			for i, id := range ids {
				fmt.Fprintf(w, "%s,g%03d\n", id, model.Blocks[i]+1)
			}
		})
	})
	name := fmt.Sprintf("%d slices of %s nodes, %d blocks", waves, harness.Count(nodes), blocks)
	return harness.Input{Name: name, Edges: filepath.Join(dir, "edges.csv"), Nodes: filepath.Join(dir, "nodes.csv")}
}

// benchChange times the comparison of slices, which should take no longer than fitting them.
func benchChange(b *harness.Bench) {
	for _, c := range []struct{ nodes, blocks, waves int }{{100_000, 50, 2}, {10_000, 100, 4}, {2000, 20, 100}} {
		in := plantedWaves(b, c.nodes, c.blocks, c.waves)
		p := importedAs(b, in, "--layer", "wave")
		p.RunLine("derive net --name wave --split layer")
		fits := p.RunLine("fit blocks wave/* --by group --label blocks")
		ours := p.RunLine("compare blocks/* --json")
		test := harness.ResultOf[struct{ Test blockmodel.ChangeTest }](b, ours).Test
		planted := test.Pairs[network.PairIndex(0, 1)]
		b.Add(harness.Row{Task: "`compare`, known blocks", Input: in.Name, Ours: ours, Also: []harness.Target{
			harness.Targetf(ours.Seconds <= fits.Seconds, "%.2f of the fits' time ≤ 1", ours.Seconds/fits.Seconds),
			harness.Targetf(planted.Changed && planted.First == c.waves/2, "dates the step; %d changed", len(test.Changed)),
		}})
		p.RunLine("assortativity wave/* --by group --label mixing")
		b.Add(harness.Row{Task: "`compare`, assortativities", Input: in.Name, Ours: p.RunLine("compare mixing/*"), MaxSeconds: 3})
	}
}
