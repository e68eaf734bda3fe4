package blockreport

import (
	"fmt"
	"slices"
	"strings"

	"blockfit/analysis/blockmodel"
	"blockfit/analysis/terms"
	"blockfit/reports/document"
	"blockfit/reports/internal/seq"
	"blockfit/reports/prose"
)

// methods writes two paragraphs to paste into a paper.
func (k *knownBlocks) methods(s *document.Section) {
	stability := ""
	if k.Bootstrap != nil {
		stability = fmt.Sprintf("To describe the lasso’s choice, and not as a test, we give the share of %s, "+
			"each with its own choice of λ, in which an edge recurred.",
			document.Count(k.Bootstrap.Count, "parametric bootstrap refit"))
	}
	threshold := ""
	if k.look.Threshold != nil {
		threshold = fmt.Sprintf("We also joined the blocks whose mean fitted value was above %g (Anderson et al., 1992).",
			*k.look.Threshold)
	}
	s.Methods(
		prose.Sentences(document.Literal(k.dataMethod()), k.modelMethod(), k.separationMethod(),
			document.Literal(k.smoothingMethod()), k.lassoMethod(), k.dispersionMethod(), k.graphMethod(), threshold, stability),
		prose.Sentences(document.Literal(k.errorMethod()), k.widening(), k.oppositeArcs(), k.testMethod()))
}

func (k *knownBlocks) dataMethod() string {
	kind, blocks := "network", ""
	if k.Ordered() {
		kind = string(k.Shape) + " network"
	}
	if len(k.options.By) > 0 {
		blocks = ", divided into " + k.blockCount() + " by " + k.grouping()
	}
	text := fmt.Sprintf("We analysed a %s of %s and %s%s.",
		kind, document.Count(k.Nodes, "node"), document.Count(k.Edges, k.tie()), blocks)
	switch {
	case k.twoMode():
		text += " Only pairs of nodes in different modes were modelled."
	case k.directed():
	case k.net.Directed() && k.counts():
		text += " Arcs were made undirected by adding the two directions."
	case k.net.Directed():
		text += " An arc in either direction counted as an edge."
	}
	if k.net.Weighted() && !k.counts() {
		text += " Weights were ignored."
	}
	switch reasons := prose.Series(seq.Map(k.LeftOut, k.leftOutPhrase), len(k.LeftOut)); {
	case len(k.LeftOut) == 0:
	case k.directed():
		text += " " + k.rolesLeftOut() + " These are " + reasons + "; a node can be counted in both roles."
	default:
		text += " Of the original " + document.Count(k.net.NodeCount(), "node") + ", we had left out " + reasons + "."
	}
	if k.net.Dyads().HasUnobserved() {
		text += " Unobserved pairs were left out of the likelihood, which takes them to be missing at random."
		if slices.ContainsFunc(k.ML.Terms, isMutual) {
			text += " An observed arc whose opposite was not observed counts as not returned, which can understate reciprocity."
		}
	}
	if k.options.Where != "" {
		text += " The selection was: " + k.look.Condition(k.options.Where) + "."
	}
	return text
}

func (k *knownBlocks) graphMethod() string {
	switch {
	case !k.Interacts():
		return ""
	case k.directed():
		return "The reduced graph (Signorelli and Wit, 2018) has an arrow from one block to another where their interaction " +
			"was positive and at least one arc ran that way."
	}
	return "Two blocks were joined in the reduced graph where their interaction was positive and they shared at least one edge " +
		"(Signorelli and Wit, 2018)."
}

func (k *knownBlocks) modelName() (name string) {
	switch nodes := k.Effects == blockmodel.NodeEffects; {
	case nodes && k.counts():
		name = "a degree-corrected blockmodel for counts"
	case nodes && k.twoMode():
		name = "a two-mode form of the degree-corrected blockmodel of Wang and Wong (1987)"
	case nodes:
		name = "the degree-corrected blockmodel of Wang and Wong (1987)"
	case k.counts() && k.Ordered():
		name = "a " + string(k.Shape) + " form of the extended stochastic blockmodel of Signorelli and Wit (2018)"
	case k.counts():
		name = "the extended stochastic blockmodel of Signorelli and Wit (2018)"
	case k.Plain():
		name = "the stochastic blockmodel of Holland et al. (1983)"
	default:
		name = "a stochastic blockmodel with covariates"
	}
	return name
}

// structure returns the dyad that the model describes, the parts of its predictor that the effects give, and their constraints.
func (k *knownBlocks) structure() (dyad, effects, constraints string) {
	i, j := "ᵣ", "ₛ"
	if k.Effects == blockmodel.NodeEffects {
		i, j = "ᵢ", "ⱼ"
	}
	switch {
	case k.directed():
		return "the arc from node $i$ of block $r$ to node $j$ of block $s$", "a" + i + " + b" + j,
			"The sender effects $a$, the receiver effects $b$, " +
				"and each row and column of the block interactions φ sum to zero."
	case k.twoMode():
		return "the tie between node $i$ of block $r$ in the first mode and node $j$ of block $s$ in the second",
			"a" + i + " + b" + j,
			"The effects of each mode ($a$ and $b$), and each row and column of the block interactions φ, sum to zero."
	}
	effects = "γᵣ + γₛ"
	if k.Effects == blockmodel.NodeEffects {
		effects = "αᵢ + αⱼ"
	}
	return "the tie between node $i$ of block $r$ and node $j$ of block $s$", effects,
		fmt.Sprintf("The %s effects sum to zero, as does each row of the symmetric block interactions φ.", k.Effects)
}

func (k *knownBlocks) modelMethod() string {
	law, left := "a Bernoulli variable", "logit P(Yᵢⱼ = 1)"
	if k.counts() {
		law, left = "a Poisson count", "log E(Yᵢⱼ)"
	}
	dyad, effects, constraints := k.structure()
	switch {
	case len(k.list) == 1 && k.Effects == blockmodel.BlockEffects:
		constraints = "There was a single block, so its effects and φ are zero."
	case !k.Interacts():
		constraints += " With these blocks, that makes every φ zero."
	}
	covariates := seq.Filter(k.options.Terms, func(term string) bool {
		return term != string(terms.Mutual) && !slices.Contains(k.Absorbed, term)
	})
	named, reciprocity := "", ""
	if len(covariates) > 0 {
		names := seq.Map(covariates, func(term string) string { return "“" + document.Literal(prose.Term(k.Shape, term)) + "”" })
		effects, named = effects+" + xᵢⱼ β", "The covariates $x$ were "+prose.Series(names, len(names))+"."
	}
	if slices.ContainsFunc(k.ML.Terms, isMutual) {
		effects, left = effects+" + ρ Yⱼᵢ", "logit P(Yᵢⱼ = 1 | Yⱼᵢ)"
		reciprocity = "The reciprocity ρ is the log odds ratio between an arc and its opposite; " +
			"the likelihood is that of the four states of each pair of nodes."
	}
	model := fmt.Sprintf("We fitted %s, in which %s is %s with $%s = β₀ + %s + φᵣₛ$.", k.modelName(), dyad, law, left, effects)
	return prose.Sentences(model, constraints, reciprocity, named)
}

func (k *knownBlocks) separationMethod() string {
	var kinds []string
	if k.EmptyPairs > 0 {
		kinds = append(kinds, document.Integer(k.EmptyPairs)+" empty")
	}
	if k.CompletePairs > 0 {
		kinds = append(kinds, document.Integer(k.CompletePairs)+" complete")
	}
	if kinds == nil {
		return ""
	}
	text := fmt.Sprintf("The maximum likelihood estimate is infinite for %s block %s, ",
		prose.Series(kinds, 2), prose.Agreeing(k.EmptyPairs+k.CompletePairs, "pair", "pairs"))
	if k.Separation == blockmodel.RGLM {
		return text + "so that fit was stopped where R’s glm stops by default, and its values depend on that rule."
	}
	if k.counts() && k.Errors != "" && k.Dispersion.Method != blockmodel.DispersionFixed {
		return text + "so in that fit alone such a pair was given the weight $h E / (E + h)$, where $h$ is half the dispersion " +
			"and $E$ the weight expected without block interactions."
	}
	text += "so in that fit alone such a pair was given $0.5 E / (E + 0.5)$ edges"
	if k.CompletePairs > 0 {
		text += " (non-edges, if complete)"
	}
	return text + ", where $E$ is the number expected without block interactions."
}

func (k *knownBlocks) lassoMethod() string {
	if !k.penalised() {
		return "The model was estimated by maximum likelihood."
	}
	var penalised []string
	if k.Interacts() {
		penalised = append(penalised, "the between-block interactions")
	}
	if slices.ContainsFunc(k.ML.Terms, func(t blockmodel.Term) bool { return !isMutual(t) }) {
		penalised = append(penalised, "the covariates")
	}
	if slices.ContainsFunc(k.ML.Terms, isMutual) {
		penalised = append(penalised, "the reciprocity")
	}
	criterion := criterionName(k.Criteria[0])
	if k.Criteria[0].Criterion == blockmodel.CV {
		criterion = fmt.Sprintf("%d-fold cross-validation over dyads", k.options.Folds)
	}
	penalty := "The penalty"
	if !k.Lasso.Diverges {
		penalty += " (λ = " + document.Number(k.Lasso.Lambda) + ")"
	}
	return fmt.Sprintf("The model was estimated by maximum likelihood and by the adaptive lasso (Zou, 2006), "+
		"which penalised %s with weights equal to the inverse squares of their maximum likelihood estimates. "+
		"%s was chosen by %s on the %s, from a grid of 25 values in each power of ten.",
		prose.Series(penalised, len(penalised)), penalty, criterion, document.Count(int(k.Dyads), "dyad"))
}

func (k *knownBlocks) dispersionMethod() string {
	switch d := k.Dispersion; {
	case d == nil:
		return ""
	case d.Method == blockmodel.DispersionEstimated:
		return fmt.Sprintf("As the weights did not vary as Poisson counts do (quasi-Poisson), "+
			"the variance of each block pair was scaled by its ratio of "+
			"variance to mean, measured after allowing for each node’s activity and shrunk towards the pooled ratio of %s, "+
			"by which the criterion divided the log-likelihood.",
			document.Number(d.Used))
	case d.Used != 1 && d.Method == blockmodel.DispersionNone:
		return fmt.Sprintf("The weights were taken as Poisson counts in units of %g.", d.Used)
	case d.Used != 1:
		return fmt.Sprintf("Variances were multiplied, and the criterion’s log-likelihood divided, by a fixed dispersion of %g.",
			d.Used)
	}
	return "The dispersion was taken to be 1."
}

func (k *knownBlocks) smoothingMethod() string {
	smoothed := seq.Filter(k.order, func(r int) bool { return slices.Contains(k.Smoothed, k.BlockList[k.list[r].index].Label) })
	return prose.Listing("Some estimates would have been infinite in %s, so that fit spread half an edge of each such block "+
		"evenly over its dyads.", k.labels(smoothed))
}

// errorMethod says what is taken as independent.
func (k *knownBlocks) errorMethod() string {
	const jackknife = "We used the dyadic-robust variance (Fafchamps and Gubert, 2007; Aronow et al., 2015), " +
		"from a jackknife that deletes one %s at a time, and never less than the variance for independent dyads. " +
		"Intervals use Student’s t with Satterthwaite’s degrees of freedom."
	switch {
	case k.Errors == blockmodel.NoErrors:
		return "Since the blocks were found in the same edges, we give no standard errors or tests."
	case k.Errors == "" && k.sandwiched():
		return "The standard errors of φ took all dyads as independent, and those of the covariates were clustered on both " +
			"nodes of each dyad. No pair was tested."
	case k.Errors == "":
		return "The standard errors took all dyads as independent. No pair was tested."
	case k.Errors == blockmodel.IndependentErrors:
		return "The standard errors, intervals and tests assume that all dyads are independent, even those that share a node. " +
			"If nodes differ in which blocks they deal with, the intervals are too narrow."
	case k.options.Cluster != "":
		return fmt.Sprintf("The standard errors, intervals and tests take two dyads as independent if no node of one has "+
			"the same %s as a node of the other (%s), and let any others vary together. "+jackknife,
			k.options.Cluster, document.Count(k.Clusters, "cluster"), "cluster")
	}
	return fmt.Sprintf("The standard errors, intervals and tests take two dyads as independent if they share no node, "+
		"and let any others vary together. "+jackknife, "node")
}

// oppositeArcs says how the errors of a directed fit treat an arc and its opposite.
func (k *knownBlocks) oppositeArcs() string {
	switch {
	case !k.directed() || !k.Tested():
		return ""
	case k.Errors == blockmodel.RobustErrors || slices.ContainsFunc(k.ML.Terms, isMutual):
		return "An arc and its opposite counted as one unit, so the errors allow for reciprocity."
	}
	return "Even an arc and its opposite were taken as independent, so reciprocity also makes the intervals too narrow."
}

// sandwiched reports whether a result from before there were findings had robust errors for its terms.
func (k *knownBlocks) sandwiched() bool {
	overdispersed := k.Dispersion != nil && k.Dispersion.Method == blockmodel.DispersionEstimated
	return overdispersed && len(k.ML.Terms) > 0 && k.Effects == blockmodel.BlockEffects
}

// widening says how much the dependence of dyads adds to the errors.
func (k *knownBlocks) widening() string {
	if !k.Interacts() || k.Errors != blockmodel.RobustErrors || k.options.Cluster != "" {
		return ""
	}
	ratios := seq.Map(k.ML.Phi, func(phi blockmodel.Phi) float64 { return phi.SE / phi.SEIndependent })
	slices.Sort(ratios)
	return fmt.Sprintf("The median standard error of φ was %.2f times that for independent dyads.", median(ratios))
}

func median(sorted []float64) float64 { return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2 }

const covariateFindings = "A covariate is a finding if its 95% interval excludes zero, with no correction for their number."

func (k *knownBlocks) testMethod() string {
	if !k.Tested() || !k.penalised() {
		return ""
	}
	covariates := ""
	if len(k.ML.Terms) > 0 {
		covariates = covariateFindings
	}
	return prose.Sentences(k.pairTestMethod(), covariates, "The lasso plays no part in the findings.")
}

func (k *knownBlocks) pairTestMethod() string {
	if !k.Interacts() || !k.Tested() {
		return ""
	}
	baseline := "a baseline of block effects fitted to the between-block pairs alone (quasi-independence), " +
		"by least absolute deviations"
	switch {
	case k.oneRatio() && k.Ordered():
		baseline = "the value that the other three pairs predict"
	case k.oneRatio():
		baseline = "the value that the other two pairs predict"
	case k.directed():
		baseline = strings.Replace(baseline, "block effects", "row and column effects", 1)
	case k.twoMode():
		baseline = "a baseline of row and column effects, fitted to all pairs by least absolute deviations"
	}
	text := fmt.Sprintf("Since an interaction is relative to its row, we tested each pair’s excess: its ML interaction less %s. "+
		"We call a pair a finding if its interaction was positive, it had at least %d %ss, and its excess passed a one-sided "+
		"test at 5%%, after correction over all pairs (Holm, 1979).", baseline, blockmodel.FewestEdges, k.tie())
	if k.directed() && !k.oneRatio() {
		text += " Such a link is one-sided if its excess also exceeded that of the opposite link in a two-sided test at 5%, " +
			"after Bonferroni’s correction over the links that were findings."
	}
	return text
}
