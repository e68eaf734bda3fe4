package main

import (
	"bufio"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"blockfit/analysis"
	"blockfit/analysis/blockmodel"
	"blockfit/analysis/network"
	"blockfit/cmd/bench/harness"
	"blockfit/workspace/formats"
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
func withActivity(p *panel)  { p.activitySD = 0.4 }
func sparseAndSmall(p *panel) {
	p.size, p.rate, p.planted = 10, 0.02, cohesion(2.5)
}

func falseAlarms(tests []*blockmodel.ChangeTest) string {
	var reported tally
	for _, test := range tests {
		reported.add(test.PValue <= 0.05)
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

// splitEdges deals the edges into parts, each with its whole weight.
func splitEdges(parts int) func(*network.Network, *rand.Rand) []*network.Network {
	return func(net *network.Network, random *rand.Rand) (nets []*network.Network) {
		seed := random.Uint64()
		for part := range uint64(parts) {
			nets = append(nets, net.FilterEdges(func(e network.Edge) bool {
				return analysis.Mix(seed+uint64(e.Source)<<32+uint64(e.Target))%uint64(parts) == part
			}))
		}
		return nets
	}
}

func wholeAndHalf(net *network.Network, random *rand.Rand) []*network.Network {
	return []*network.Network{net, splitEdges(2)(net, random)[0]}
}

func studyRandomSplits(b *harness.Bench) {
	const repeats = 100
	italy, workplace, day := readLabelled(b, "italy", "party"), readLabelled(b, "workplace", "department"), firstWorkday(b)
	var rows [][]string
	for _, c := range []struct {
		labelled
		how   string
		split func(*network.Network, *rand.Rand) []*network.Network
	}{
		{italy, "halves of the nodes", splitNodes},
		{workplace, "halves of the nodes", splitNodes},
		{workplace, "edges in ten parts", splitEdges(10)},
		{workplace, "the whole, and half its edges", wholeAndHalf},
		{day, "halves of the nodes", splitNodes},
		{day, "halves of the edges", splitEdges(2)},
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

// firstWorkday returns the contacts of the workplace on its first day.
func firstWorkday(b *harness.Bench) labelled {
	file, err := os.Open(b.Shared("data/workplace_contacts.dat.gz"))
	b.Check(err)
	defer file.Close()
	contacts, err := gzip.NewReader(file)
	b.Check(err)
	path := filepath.Join(b.TempDir(), "day.txt")
	b.WriteFile(path, func(w io.Writer) {
		const day = 24 * 60 * 60
		for lines := bufio.NewScanner(contacts); lines.Scan(); {
			var time, i, j int
			if _, err := fmt.Sscan(lines.Text(), &time, &i, &j); err == nil && time < day {
				fmt.Fprintln(w, i, j)
			}
		}
	})
	o := formats.Options{Nodes: b.Shared("data/workplace_departments.txt")}
	o.Merge, o.Columns = "sum", []string{"id", "department"}
	imported, err := formats.Read(context.Background(), path, o)
	b.Check(err)
	return labelled{"workplace, one day", imported.Network, "department"}
}
