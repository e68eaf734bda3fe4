package communityreport

import (
	"fmt"
	"slices"

	"blockfit/analysis"
	"blockfit/analysis/community"
	"blockfit/analysis/network"
	"blockfit/reports"
	"blockfit/reports/document"
	"blockfit/reports/figures"
	"blockfit/reports/partitionreport"
	"blockfit/reports/prose"
)

// Section reports a search. Give it the network that was searched, and labels and colours for the nodes of that network.
func Section(s *document.Section, net *network.Network, options Options, r *community.Result, look reports.Look) {
	found := fmt.Sprintf("The search divides the %s into %s, with a modularity of %.4f. The largest has %s",
		document.Count(net.NodeCount(), "node"), parts(r), r.Modularity, document.Count(r.Communities[0].Size, "node"))
	if r.Blocks == 1 {
		s.Textf("The search finds no division of the %s that raises modularity: they form one community.",
			document.Count(net.NodeCount(), "node"))
	} else {
		s.Textf("%s. Together they hold %s of the %s, where the null model expects %s.",
			found, prose.Percent(r.Inside), EdgeMeasure(net), prose.Percent(r.Expected))
	}
	standing(s, options, r, look)
	if r.Blocks > 1 {
		headings := map[string]string{"block": prose.Capital(noun(r)), "mode1": "First mode", "mode2": "Second mode"}
		s.KeyTable(fmt.Sprintf("The %s, largest first, with the share of the %s inside each and the share that the null "+
			"model expects there.", analysis.Plural(r.Blocks, noun(r)), EdgeMeasure(net)),
			reports.Headed(communityTable(r), headings),
			fmt.Sprintf("%s The modularity is %.4f.", reports.SampleOf(net), r.Modularity))
	}
	if r.Baseline != nil && len(r.Baseline.Modularities) > 1 {
		baselineFigure(s, options, r, look)
	}
	partitionreport.Subsections(s, net, r.Labels, look)
	s.Methods(methods(net, options, r))
}

// EdgeMeasure names what the shares of a modularity are shares of.
func EdgeMeasure(net *network.Network) string {
	if net.Weighted() {
		return "total weight"
	}
	return "edges"
}

func baselineFigure(s *document.Section, options Options, r *community.Result, look reports.Look) {
	random := r.Baseline.Modularities[:min(len(r.Baseline.Modularities), 1000)]
	chart := figures.Chart{
		X: figures.Axis{Label: "modularity", Include: []float64{0}},
		Y: figures.Axis{Label: "network", Categories: []string{"this network", "random"}},
		Series: []figures.Series{
			{Mark: figures.Points, X: []float64{r.Observed()}, Y: []float64{0}},
			{Mark: figures.Points, X: random, Y: slices.Repeat([]float64{1}, len(random)), Color: figures.Muted, Hollow: true},
		},
	}
	found := "found"
	if r.Baseline.Quick != nil {
		found = "that a quick search finds"
	}
	look.Figure(s, "baseline", fmt.Sprintf("The modularity %s in the network and in %s.", found, options.Null.RandomNetworks()),
		chart)
}

var methodDescriptions = map[community.Method]string{
	community.Leiden: "the Leiden algorithm (Traag et al., 2019), started from Louvain partitions and " +
		"repeated until modularity stopped rising (with annealing, on large networks whose groups are weak)",
	community.Louvain: "the Louvain algorithm (Blondel et al., 2008) with refinement at every level, " +
		"combining independent runs",
	community.Eigenvector: "repeated division by the leading eigenvector of the modularity matrix (Newman, 2006), " +
		"fine-tuned by moving single nodes",
	community.Betweenness: "removing the edge of highest betweenness, recomputed after each removal, " +
		"and cutting each branch of the resulting tree where modularity was highest",
	community.Majority: "majority vote among neighbours (label propagation; Raghavan et al., 2007), " +
		"with fragments merged between votes where that raised modularity",
}

var nullDescriptions = map[community.Null]string{
	community.DegreeNull:  "edges placed at random given the nodes’ degrees",
	community.UniformNull: "edges placed uniformly at random",
	community.ModelNull:   "the expected edges of a fitted model",
}

func methods(net *network.Network, options Options, r *community.Result) string {
	text := fmt.Sprintf("Communities were found by %s. Modularity (Newman and Girvan, 2004) was measured at "+
		"resolution %g against %s%s. "+
		"Every community is connected. The search is a heuristic, and other partitions may score nearly as well or better.",
		methodDescriptions[options.Method], options.Resolution, nullDescriptions[options.Null], UsingClause(net))
	switch b := r.Baseline; {
	case b == nil:
	case len(b.Modularities) == 0:
		text += fmt.Sprintf(" The evidence for the partition against the degrees alone is %s nats, after allowing for the "+
			"choice among all partitions. That bounds the chance of any such division in a random network.",
			prose.Whole(b.Evidence))
	case b.Quick != nil:
		text += fmt.Sprintf(" For the test, one run of the Louvain algorithm was made on the network and on %s (%d in all), "+
			"which gives %s.", options.Null.RandomNetworks(), len(b.Modularities), prose.PEquals(b.PValue))
		if b.PValue == community.SpreadLevel {
			text += " That is a bound from Student’s t, given the mean and spread of their modularities."
		}
	default:
		text += fmt.Sprintf(" It was repeated on %s (%d in all), which gives %s.",
			options.Null.RandomNetworks(), len(b.Modularities), prose.PEquals(b.PValue))
	}
	text = prose.Sentences(text, partitionreport.CheckMethods(r.Checks))
	if net.TwoMode() {
		text += " The null model puts edges only across the two modes (Barber, 2007)."
	}
	if unobserved := net.Dyads().UnobservedCount(); unobserved > 0 {
		text += fmt.Sprintf(" The modularity leaves out %s.", document.Count(unobserved, "unobserved pair"))
	}
	return text
}

// UsingClause is a clause on the weights and the direction, if the network has them.
func UsingClause(net *network.Network) string {
	var used []string
	if net.Weighted() {
		used = append(used, "weights")
	}
	if net.Directed() {
		used = append(used, "directions")
	}
	if used == nil {
		return ""
	}
	return ", using the edges’ " + prose.Series(used, 2)
}
