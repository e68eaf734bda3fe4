package blockmodel

import (
	"fmt"
	"slices"

	"blockfit/analysis"
	"blockfit/analysis/network"
)

// The codes of this package's own warnings.
const (
	EmptyPairs     analysis.Code = "empty_pairs"
	CompletePairs  analysis.Code = "complete_pairs"
	Overdispersed  analysis.Code = "overdispersed"
	BlocksSmoothed analysis.Code = "blocks_smoothed"
	TermsInfinite  analysis.Code = "terms_infinite"
	LassoDiverges  analysis.Code = "lasso_diverges"
	BurstyWeights  analysis.Code = "bursty_weights"
	BlocksUnsplit  analysis.Code = "blocks_unsplit"
	BlocksFound    analysis.Code = "blocks_found"
	NoInteractions analysis.Code = "no_interactions"
)

// sampleWarnings say how the sample differs from the network.
func sampleWarnings(net *network.Network, r *Result) (warnings analysis.Warnings) {
	switch {
	case r.Ordered():
	case net.Directed() && net.Weighted() && r.Family == Poisson:
		warnings.Addf(analysis.Symmetrised, "the network is directed and was symmetrised: the weights of opposite arcs add up")
	case net.Directed():
		warnings.Addf(analysis.Symmetrised, "the network is directed and was symmetrised: any arc makes an edge")
	}
	if net.Weighted() && r.Family == Bernoulli {
		warnings.Addf(analysis.WeightsIgnored, "the weights were ignored: a Bernoulli fit sees only whether there is an edge")
	}
	for _, group := range r.LeftOut {
		if group.Reason == NotSelected {
			continue
		}
		who := analysis.ListSome(group.Nodes)
		if len(group.Blocks) > 0 {
			who += "; in the " + analysis.Plural(len(group.Blocks), "block") + " " + analysis.ListSome(group.Blocks)
		}
		warnings.Addf(analysis.NodesLeftOut, "left out %s (%s)%s",
			group.count(), group.reasonInRole(), analysis.Private(": "+who))
	}
	return warnings
}

// reasonInRole does not call a node an isolate, or its block edgeless, if it may have arcs in its other role.
func (l LeftOut) reasonInRole() string {
	arc := map[Role]string{Sends: "outgoing arc", Receives: "incoming arc"}[l.Role]
	switch {
	case arc != "" && l.Reason == Isolate:
		return "no " + arc
	case arc != "" && l.Reason == OneNodeBlock:
		return "the only one in its block"
	case arc != "" && l.Reason == EdgelessBlock:
		return "block with no " + arc
	}
	return string(l.Reason)
}

// warnings say what the fit had to allow for.
func (f *fit) warnings(r *Result) (warnings analysis.Warnings) {
	separated := func(code analysis.Code, noun string, pairs []Pair, unit string) {
		treatment := "the ML fit gives each less than half " + unit
		if r.Separation == RGLM {
			treatment = "their ML estimates are infinite, and are shown where R's glm stops"
		}
		if len(pairs) > 0 {
			warnings.Addf(code, "%s%s; %s", analysis.Count(len(pairs), noun), r.aside(r.listPairs(pairs)), treatment)
		}
	}
	edge := "an edge"
	if d := r.Dispersion; d != nil && d.Method != DispersionFixed && d.Used != 1 && f.options.CountUnit == 0 {
		edge = fmt.Sprintf("the dispersion, %.3g", d.Used)
	}
	separated(EmptyPairs, "empty block pair", r.Empty, edge)
	separated(CompletePairs, "complete block pair", r.Complete, "a non-edge")
	if len(r.Smoothed) > 0 {
		warnings.Addf(BlocksSmoothed, "some estimates would be infinite in %s%s; "+
			"the ML fit spreads half an edge of each over its dyads",
			analysis.Count(len(r.Smoothed), "block"), r.aside(analysis.ListSome(r.Smoothed)))
	}
	var infinite []string
	for _, term := range r.ML.Terms {
		if term.Diverges {
			infinite = append(infinite, term.Name)
		}
	}
	if len(infinite) > 0 {
		warnings.Addf(TermsInfinite, "%s has no finite ML estimate, because it separates edges from non-edges; "+
			"only its sign means anything, so merge its levels or remove it", analysis.ListSome(infinite))
	}
	if r.Lasso.Diverges {
		warnings.Addf(LassoDiverges, "some lasso estimates grow without limit along the path, "+
			"so only their signs mean anything; read their sizes from the ML fit")
	}
	for _, choice := range r.Criteria {
		if folds := choice.Folds; folds != nil && folds.Failed > 0 {
			warnings.Addf(analysis.RefitsFailed, "cross-validation scored %d of the %d folds; the rest could not be fitted",
				folds.Count-folds.Failed, folds.Count)
		}
	}
	if unsplit := f.clusters.unsplit; len(unsplit) > 0 {
		warnings.Addf(BlocksUnsplit, "%s does not divide %s%s, so the errors take each node there as a cluster",
			optionCluster.Set(f.options.Cluster), analysis.Count(len(unsplit), "block"), r.aside(analysis.ListSome(unsplit)))
	}
	if !r.Interacts() && r.Blocks > 1 && len(f.options.By) > 0 {
		warnings.Addf(NoInteractions, "one side of the dyads is a single block, so every φ is 0; "+
			"give %s attributes that divide both sides", optionBy)
	}
	if f.options.FoundInSameEdges {
		warnings.Addf(BlocksFound, "the blocks were found in these same edges, where any test would confirm them; "+
			"so there are estimates and rates, but no standard errors or findings")
	}
	if r.Dispersion != nil {
		warnings = append(warnings, dispersionWarnings(r)...)
	}
	return warnings
}

// aside puts a list of blocks in brackets. It is private if some block has one node, since its label is that node's own value.
func (r *Result) aside(list string) analysis.Message {
	if slices.ContainsFunc(r.BlockList, func(b Block) bool { return b.Size == 1 }) {
		return analysis.Messagef("%s", analysis.Private(" ("+list+")"))
	}
	return analysis.Messagef(" (%s)", list)
}

func dispersionWarnings(r *Result) (warnings analysis.Warnings) {
	switch d := r.Dispersion; {
	case r.Bursty:
		warnings.Addf(BurstyWeights, "the weights are too bursty to show much: a few heavy edges carry most of them, "+
			"so a pair that is not a finding may still attract; fit the ties alone with %s %s",
			withBernoulli, optionEffects.Set(string(NodeEffects)))
	case d.Method == DispersionEstimated && d.Used > d.Unit:
		warnings.Addf(Overdispersed, "the counts are overdispersed "+
			"(variance %.3g times the mean, once nodes may differ in activity), "+
			"and the standard errors and criteria allow for that; %s gives plain Poisson", d.Estimate, optionDispersion.Set("1"))
	case d.Method == DispersionFixed && float64(d.Estimate) > 1.5*d.Used:
		warnings.Addf(Overdispersed, "the variance is about %.3g times the mean, so with %s the standard errors are too small "+
			"and the lasso keeps noise; %s allows for it",
			d.Estimate, optionDispersion.Set(fmt.Sprint(d.Used)), optionDispersion.Set("auto"))
	}
	return warnings
}

func (t Table) listPairs(pairs []Pair) string {
	var names []string
	for _, pair := range pairs {
		names = append(names, t.Shape.PairName(pair[0], pair[1]))
	}
	return analysis.ListSome(names)
}
