package gofreport

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"blockfit/analysis/blockmodel"
	"blockfit/analysis/gof"
	"blockfit/analysis/table"
	"blockfit/reports"
	"blockfit/reports/document"
	"blockfit/reports/figures"
	"blockfit/reports/internal/seq"
	"blockfit/reports/prose"
)

// statisticWords spell a statistic in a sentence, along an axis, and as the things that it counts.
var statisticWords = map[gof.Name]struct{ name, axis, counted string }{
	gof.Degree:         {"degrees", "degree", "nodes"},
	gof.OutDegree:      {"out-degrees", "out-degree", "nodes"},
	gof.InDegree:       {"in-degrees", "in-degree", "nodes"},
	gof.FirstDegree:    {"degrees of the first mode", "degree in the first mode", "nodes"},
	gof.SecondDegree:   {"degrees of the second mode", "degree in the second mode", "nodes"},
	gof.Reciprocity:    {"returned arcs", "kind of arc", "arcs"},
	gof.SharedPartners: {"shared partners", "number of shared partners", "edges"},
	gof.Distance:       {"geodesic distances", "geodesic distance", "pairs"},
	gof.Weight:         {"edge weights", "weight", "edges"},
	gof.BlockPairs:     {name: "block-pair counts"},
}

// Section reports how the network compares with draws from a run.
func Section(s *document.Section, run Subject, r *gof.Result, look reports.Look) {
	r = withPairNames(r)
	source := fmt.Sprintf(" This compares the network with %s drawn from run %s (%s).",
		document.Count(r.Draws, "network"), cmp.Or(run.Label, run.ID), reports.KindName(run.Model))
	by := cmp.Or(strings.Join(run.By, " and "), "the run's blocks")
	s.Paragraph(document.Strong(finding(r)), document.Plain(source))
	s.List(misfits(r)...)
	var panels []figures.Chart
	for _, statistic := range r.Statistics {
		if statistic.Name == gof.BlockPairs {
			panels = append(panels, blockPairChart(statistic, by))
		} else {
			panels = append(panels, envelopeChart(statistic))
		}
	}
	look.Figure(s, "envelopes", "The network against the middle 95% of the draws. "+
		"About one value in twenty may lie outside by chance.", figures.Grid(2, panels...))
	s.KeyTable("Each statistic as a whole. The model fails where p is at most 0.05, unless the excess, "+
		"which is the misfit as a multiple of what fitting alone makes, is at most 2.", readableStatistics(r),
		"N = "+document.Count(r.Nodes, "node")+", against "+document.Count(r.Draws, "simulated network")+".")
	if pairs := r.Statistic(gof.BlockPairs); pairs != nil && pairs.Fails {
		worst := worstBins(pairs.Bins)
		columns := []string{"Pair", "Observed", "Mean in draws", "Envelope from", "Envelope to"}
		s.Table("The block pairs that lie furthest outside their envelopes.",
			table.Of(worst[:min(len(worst), 10)], columns, func(b gof.Bin) []table.Value {
				return []table.Value{
					table.Text(b.Label), totalCell(b.Observed), table.Number(b.Expected), totalCell(b.Low), totalCell(b.High),
				}
			}))
	}
	s.Methods(fitMethods(r))
}

func readableStatistics(r *gof.Result) table.Table {
	t := reports.Headed(statisticTable(r), nil)
	t.Columns[2] = table.ColumnOf("p", r.Statistics, func(s gof.Statistic) table.Value { return prose.PCell(s.PValue) })
	return t
}

// withPairNames returns a copy in which the block pairs, which are stored as "A – A" or "A → A", are spelled as the report of
// known blocks spells them. One whose labels hold the sign themselves stays as it is.
func withPairNames(stored *gof.Result) *gof.Result {
	shape, sign := blockmodel.Undirected, " – "
	switch {
	case stored.Statistic(gof.FirstDegree) != nil:
		return stored
	case stored.Statistic(gof.InDegree) != nil:
		shape, sign = blockmodel.Directed, " → "
	}
	r := *stored
	r.Statistics = seq.Map(r.Statistics, func(s gof.Statistic) gof.Statistic {
		s.Bins = seq.Map(s.Bins, func(bin gof.Bin) gof.Bin {
			if ends := strings.Split(bin.Label, sign); s.Name == gof.BlockPairs && len(ends) == 2 {
				bin.Label = shape.PairName(ends[0], ends[1])
			}
			return bin
		})
		return s
	})
	return &r
}

// totalCell shows a block pair's total, which is fractional where the weights are.
func totalCell(total float64) table.Value {
	if total == math.Trunc(total) {
		return table.Integer(int64(total))
	}
	return table.Number(total)
}

// totalSpelling rounds a block pair's totals to whole numbers, unless the weights are fractional.
func totalSpelling(e gof.Envelope) func(float64) string {
	if slices.ContainsFunc([]float64{e.Observed, e.Low, e.High}, func(x float64) bool { return x != math.Trunc(x) }) {
		return document.Number
	}
	return prose.Whole
}

// failedStatistics names the statistics on which the model fails, or is empty.
func failedStatistics(r *gof.Result) string {
	return statisticNames(r, func(s gof.Statistic) bool { return s.Fails })
}

func statisticNames(r *gof.Result, keep func(gof.Statistic) bool) string {
	names := seq.Map(seq.Filter(r.Statistics, keep), func(s gof.Statistic) string { return statisticWords[s.Name].name })
	return prose.Series(names, len(names))
}

// finding says where the model fails.
func finding(r *gof.Result) string {
	text := "The model fails no check."
	if failed := failedStatistics(r); failed != "" {
		text = fmt.Sprintf("The model fails on the %s.", failed)
	}
	if passed := statisticNames(r, func(s gof.Statistic) bool { return s.PValue.Exists() && !s.Differs() }); passed != "" {
		text += fmt.Sprintf(" It reproduces the %s.", passed)
	}
	if excused := statisticNames(r, func(s gof.Statistic) bool { return s.Differs() && !s.Fails }); excused != "" {
		text += fmt.Sprintf(" The %s differ from its draws, but by at most twice what fitting alone would cause if the model "+
			"were true.", excused)
	}
	if untested := statisticNames(r, func(s gof.Statistic) bool { return !s.PValue.Exists() }); untested != "" {
		text += fmt.Sprintf(" The %s are not tested, because the blocks were found in these same edges.", untested)
	}
	return text
}

// misfits describes each failure in a sentence.
func misfits(r *gof.Result) (all []string) {
	for _, statistic := range r.Statistics {
		if statistic.Fails {
			all = append(all, misfit(statistic, r.Statistic(gof.FirstDegree) != nil))
		}
	}
	return all
}

// misfit describes the simplest way in which a statistic differs: its mean, else its spread, else its worst bin.
func misfit(s gof.Statistic, twoMode bool) string {
	words, worst := statisticWords[s.Name], worstBins(s.Bins)
	switch {
	case s.Name == gof.Reciprocity:
		return fmt.Sprintf("The reciprocity, the share of arcs that are returned, is %s.",
			againstDraws(*s.Mean, prose.FinePercent))
	case meanIsOff(s):
		sentence := fmt.Sprintf("The mean %s is %s.", words.axis, againstDraws(*s.Mean, document.Number))
		if s.Name == gof.SharedPartners && s.Mean.Observed > s.Mean.High {
			cycles := "triangles"
			if twoMode {
				cycles = "cycles of four edges"
			}
			sentence += " The network has more " + cycles + " than the model explains."
		}
		return sentence
	case s.SD != nil && s.SD.Outside():
		direction := "less"
		if s.SD.Observed > s.SD.High {
			direction = "more"
		}
		return fmt.Sprintf("The %s vary %s than the model allows: their standard deviation is %s.",
			words.name, direction, againstDraws(*s.SD, document.Number))
	case len(worst) == 0:
		return fmt.Sprintf("The %s differ as a whole, though none lies outside its envelope.", words.name)
	case s.Name == gof.BlockPairs:
		return fmt.Sprintf("%s of the %s %s outside the envelope. The furthest is %s, whose count is %s.",
			document.Integer(len(worst)),
			document.Count(len(s.Bins), "block pair"), prose.Agreeing(len(worst), "lies", "lie"), worst[0].Label,
			againstDraws(worst[0].Envelope, totalSpelling(worst[0].Envelope)))
	case worst[0].Label == gof.Unreachable:
		return fmt.Sprintf("The share of pairs that no path joins is %s.", againstDraws(worst[0].Envelope, prose.FinePercent))
	}
	share := againstDraws(worst[0].Envelope, prose.FinePercent)
	return fmt.Sprintf("The share of %s whose %s is %s is %s.", words.counted, words.axis, worst[0].Label, share)
}

func againstDraws(e gof.Envelope, spell func(float64) string) string {
	return fmt.Sprintf("%s, against %s in the draws (%s to %s)",
		spell(e.Observed), spell(e.Expected), spell(e.Low), spell(e.High))
}

// worstBins lists the bins outside their envelopes, furthest first. Distances are between square roots, because the square
// root of a count has about the same variance whatever its mean.
func worstBins(bins []gof.Bin) []gof.Bin {
	outside := seq.Filter(bins, gof.Bin.Outside)
	distance := func(b gof.Bin) float64 { return math.Abs(math.Sqrt(b.Observed) - math.Sqrt(b.Expected)) }
	slices.SortStableFunc(outside, func(a, b gof.Bin) int { return cmp.Compare(distance(b), distance(a)) })
	return outside
}

func statisticTitle(s gof.Statistic) string {
	name := prose.Capital(statisticWords[s.Name].name)
	if !s.PValue.Exists() {
		return name + ": not tested"
	}
	if s.Fails {
		return fmt.Sprintf("%s: fails (%s)", name, prose.PEquals(s.PValue))
	}
	if s.Differs() {
		return fmt.Sprintf("%s: differ as fitting explains", name)
	}
	return fmt.Sprintf("%s (%s)", name, prose.PEquals(s.PValue))
}

// observedSeries returns the empty series for observed values inside and outside their envelopes.
func observedSeries() map[bool]*figures.Series {
	return map[bool]*figures.Series{
		false: {Name: "observed", Mark: figures.Points, Color: figures.Ink, Hollow: true},
		true:  {Name: "observed, outside", Mark: figures.Points, Color: figures.Category(3)},
	}
}

func envelopeChart(s gof.Statistic) figures.Chart {
	words := statisticWords[s.Name]
	x := figures.Axis{Label: words.axis}
	band := figures.Series{Name: "95% of draws", Mark: figures.Band, Color: figures.Category(0)}
	mean := figures.Series{Name: "their mean", Color: figures.Category(0)}
	observed := observedSeries()
	for k, bin := range s.Bins {
		x.Categories = append(x.Categories, bin.Label)
		at := float64(k)
		band.X, band.Low, band.High = append(band.X, at), append(band.Low, 100*bin.Low), append(band.High, 100*bin.High)
		mean.X, mean.Y = append(mean.X, at), append(mean.Y, 100*bin.Expected)
		observed[bin.Outside()].Add(at, 100*bin.Observed, bin.Label+": "+againstDraws(bin.Envelope, prose.FinePercent))
	}
	return figures.Chart{
		Title: statisticTitle(s), X: x, Y: figures.Axis{Label: "% of " + words.counted, Include: []float64{0}},
		Series: []figures.Series{band, mean, *observed[false], *observed[true]}, Legend: "Networks",
	}
}

// blockPairChart adds 1 to every count, so that empty pairs have a place on the logarithmic axes.
func blockPairChart(s gof.Statistic, by string) figures.Chart {
	bins := slices.SortedStableFunc(slices.Values(s.Bins), func(a, b gof.Bin) int { return cmp.Compare(a.Expected, b.Expected) })
	band := figures.Series{Name: "95% of draws", Mark: figures.Band, Color: figures.Category(0)}
	observed := observedSeries()
	for _, bin := range bins {
		band.X, band.Low, band.High = append(band.X, bin.Expected+1), append(band.Low, bin.Low+1), append(band.High, bin.High+1)
		marked := bin.Outside() && s.PValue.Exists()
		observed[marked].Add(bin.Expected+1, bin.Observed+1, bin.Label+": "+againstDraws(bin.Envelope, document.Number))
	}
	series := []figures.Series{band, *observed[false]}
	if s.PValue.Exists() {
		series = append(series, *observed[true])
	}
	return figures.Chart{
		Title:  statisticTitle(s),
		X:      figures.Axis{Label: "mean count in the draws + 1, by " + by, Log: true},
		Y:      figures.Axis{Label: "observed count + 1", Log: true},
		Series: series, Legend: "Networks",
	}
}

func fitMethods(r *gof.Result) string {
	var ofPairs string
	if pairs := r.Statistic(gof.BlockPairs); pairs != nil && pairs.PValue.Exists() {
		ofPairs = ", and the block-pair counts by a Pearson distance"
	}
	methods := fmt.Sprintf("We drew %s from the fitted model, on the %s that it was fitted to "+
		"(Hunter et al., 2008). The number of edges is %s. "+
		"Each distribution was compared with the average over the network and the draws by an Anderson–Darling distance%s; "+
		"$p$ is the share of all those networks that lie at least as "+
		"far from the average as the observed one.",
		document.Count(r.Draws, "network"), document.Count(r.Nodes, "node"),
		againstDraws(r.Edges, prose.Whole), ofPairs)
	if r.Refits > 0 {
		methods += fmt.Sprintf(" Draws from a fit differ from its data even when the model is true, "+
			"so we refitted the model to %s drawn from it, and count a failure only where the misfit is over twice the mean "+
			"misfit of those refits.",
			document.Count(r.Refits, "network"))
	}
	if r.Statistic(gof.InDegree) != nil {
		methods += " Paths follow the arcs, and a shared partner is the middle of a two-step path from an arc’s source to its " +
			"target."
	}
	if r.Statistic(gof.FirstDegree) != nil {
		methods += " The draws have edges only across the two modes. For each edge, its node of the first mode was paired with " +
			"a random other neighbour of its other end, and their further shared partners were counted. " +
			"Distances are between any two nodes, in the same mode or not."
	}
	if r.Unit != 0 {
		methods += fmt.Sprintf(" The draws take each weight as a count of units of %.9g.", r.Unit)
	}
	if r.Unobserved > 0 {
		methods += fmt.Sprintf(" The draws leave out the same %s as the network.",
			document.Count(r.Unobserved, "unobserved pair"))
	}
	if r.EdgeShare < 1 {
		methods += fmt.Sprintf(" Shared partners were counted on a random %s of each network’s edges.",
			prose.Percent(r.EdgeShare))
	}
	if r.Sources < r.Nodes {
		methods += fmt.Sprintf(" Distances were measured from the same %s in each network.",
			document.Count(r.Sources, "random node"))
	}
	return methods
}

// meanIsOff reports whether the mean lies outside its envelope, unless the standard deviation does too and is at least four
// times as far off.
func meanIsOff(s gof.Statistic) bool {
	if s.Mean == nil || !s.Mean.Outside() {
		return false
	}
	return !s.SD.Outside() || math.Abs(s.Mean.Observed-s.Mean.Expected) > math.Abs(s.SD.Observed-s.SD.Expected)/4
}
