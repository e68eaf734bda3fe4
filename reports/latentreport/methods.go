package latentreport

import (
	"fmt"

	"blockfit/analysis/latent"
	"blockfit/analysis/latent/nearness"
	"blockfit/analysis/network"
	"blockfit/reports/document"
	"blockfit/reports/prose"
)

func methods(net *network.Network, o latent.Options, r *latent.Result) string {
	return prose.Sentences(modelMethods(net, r), dyadsModelled(r.Observed(net), r), priorMethods(o, r), choiceMethods(o, r),
		geometryMethods(r.GeometryTest), searchMethods(o, r))
}

func modelMethods(net *network.Network, r *latent.Result) string {
	model := "$logit P(edge between i and j) = b₀ − |Zᵢ − Zⱼ|$"
	switch {
	case hasRoles(r):
		model = "with the sender and receiver effects of Krivitsky et al. (2009), " +
			"$logit P(arc from i to j) = b₀ + aᵢ + cⱼ − |Zᵢ − Zⱼ|$"
	case r.NodeEffects != nil:
		model = "with the node effects of Krivitsky et al. (2009), " +
			"$logit P(edge between i and j) = b₀ + aᵢ + aⱼ − |Zᵢ − Zⱼ|$"
	}
	text := fmt.Sprintf("We fitted the latent space model of Hoff et al. (2002), %s, in %s, to %s and %s", model,
		document.Count(r.Dim, "dimension"), document.Count(r.Nodes, "node"), document.Count(r.Edges, edgeNoun(r)))
	switch {
	case r.Directed && net.Weighted():
		text += ", whatever their weights"
	case !r.Directed && (net.Directed() || net.Weighted()):
		text += ", taking any tie between two nodes as one undirected, unweighted edge"
	}
	return text + "."
}

// hasRoles reports whether each node has one effect as a sender and another as a receiver.
func hasRoles(r *latent.Result) bool { return len(r.NodeEffects) > r.Nodes }

// dyadsModelled says which pairs the likelihood has, unless that is every pair once.
func dyadsModelled(fitted *network.Network, r *latent.Result) string {
	var sentences []string
	switch {
	case hasRoles(r):
		sentences = append(sentences, "An arc and its opposite are independent, and differ only by those effects.")
	case fitted.Directed():
		sentences = append(sentences,
			"An arc and its opposite are independent and equally likely, so the map does not show who sends to whom.")
	}
	if fitted.TwoMode() {
		sentences = append(sentences,
			"Only pairs across the two modes were modelled, so two nodes of one mode lie near if their ties are alike.")
	}
	if unobserved := fitted.Dyads().UnobservedCount(); unobserved > 0 {
		sentences = append(sentences, fmt.Sprintf("The likelihood leaves out %s.", document.Count(unobserved, "unobserved pair")))
	}
	return prose.Sentences(sentences...)
}

func priorMethods(o latent.Options, r *latent.Result) string {
	var sentences, learned []string
	switch {
	case r.Method == latent.MLE:
	case r.Sampling != nil && o.AutoPriorSD:
		sentences = append(sentences, "The priors were $Zᵢ ∼ N(0, s²I)$ and $b₀ ∼ N(0, 3²)$.")
	default:
		sentences = append(sentences,
			fmt.Sprintf("The priors were $Zᵢ ∼ N(0, s²I)$ with $s$ = %.3g, and $b₀ ∼ N(0, 3²)$.", r.PriorSD))
	}
	if o.AutoPriorSD && (r.Sampling != nil || r.GeometryTest != nil) { // an earlier mode had s chosen, not estimated
		learned = append(learned, "$s$")
	}
	if r.NodeEffects != nil {
		sentences = append(sentences, "The effects had normal priors of mean 0.")
		learned = append(learned, prose.Agreeing(len(r.EffectGroups), "the SD", "the SDs")+" of the effects")
	}
	switch scales := prose.Series(learned, len(learned)); {
	case learned == nil:
	case r.Sampling != nil:
		sentences = append(sentences, fmt.Sprintf("We gave %s a half-normal prior of scale 5.", scales))
	default:
		sentences = append(sentences, fmt.Sprintf("We estimated %s by empirical Bayes, with stochastic EM.", scales))
	}
	return prose.Sentences(sentences...)
}

func choiceMethods(o latent.Options, r *latent.Result) string {
	if r.Selection == nil {
		return ""
	}
	var chosen []string
	if o.AutoDim {
		chosen = append(chosen, "the dimension")
	}
	if o.Effects == latent.AutoEffects {
		chosen = append(chosen, "whether to have node effects")
	}
	if o.AutoPriorSD && r.Sampling == nil && r.GeometryTest == nil {
		chosen = append(chosen, "$s$")
	}
	return fmt.Sprintf("We chose %s by the likelihood of held-out dyads.", prose.Series(chosen, len(chosen)))
}

func geometryMethods(t *nearness.Test) string {
	if t == nil {
		return ""
	}
	return fmt.Sprintf("To test for geometry we fitted the map with some dyads hidden (%s, with %s in all). "+
		"A score test at the %s level compared the lengths of the hidden ties with those of ties drawn by the degrees alone "+
		"($z$ = %.1f); a map also had to shorten them by %g SD.",
		document.Count(t.Folds, "fold"), document.Count(t.HiddenEdges, "tie"), prose.Percent(nearness.Level), t.Z,
		nearness.LeastShortening)
}

func searchMethods(o latent.Options, r *latent.Result) string {
	if r.Sampling != nil {
		return samplingMethods(o, r.Sampling)
	}
	text := fmt.Sprintf("We searched for the best fit (%s) from %s based on scaling of shortest paths; "+
		"the best found need not be the global optimum.", r.Estimate, document.Count(o.Starts, "start"))
	if a := r.Approximation; a != nil {
		text += fmt.Sprintf(" The sum over non-edges was estimated at each iteration from a stratified sample of up to %s, "+
			"with a relative error of %s%%.",
			document.Count(a.Dyads, "dyad"), prose.Roughly(100*a.RelativeError))
	}
	return text
}
