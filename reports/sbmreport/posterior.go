package sbmreport

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"blockfit/analysis"
	"blockfit/analysis/network"
	"blockfit/analysis/sbm"
	"blockfit/analysis/sbm/posterior"
	"blockfit/analysis/table"
	"blockfit/reports"
	"blockfit/reports/document"
	"blockfit/reports/internal/seq"
	"blockfit/reports/prose"
)

// sure is the probability from which a node's block counts as certain.
const sure = 0.9

// posteriorSummary adds the posterior of a fit, if it has one, to its summary.
func posteriorSummary(s *document.Section, r *sbm.Result) {
	p := r.Posterior
	if p == nil {
		return
	}
	s.Textf("%s", mixing(p))
	if !p.Mixed {
		return
	}
	s.Textf("%s", prose.Sentences(blocksSpread(p), certainty(r), explanationsFinding(p)))
	if len(p.Explanations) > 1 {
		s.Table("The explanations", explanationSummary(p))
	}
}

// posteriorSection reports the posterior of a fit, if it has one.
func posteriorSection(parent *document.Section, net *network.Network, r *sbm.Result, look reports.Look) {
	p := r.Posterior
	if p == nil {
		return
	}
	s := parent.Section("How certain the blocks are")
	s.Textf("%s", mixing(p))
	if p.Mixed {
		s.Textf("%s", prose.Sentences(blocksSpread(p), levelsSpread(p), certainty(r)))
	}
	chainsFigure(s, p, look)
	if len(p.Blocks) > 1 || !undivided(r) {
		membershipFigure(s, r, look)
	}
	if doubtful := doubtfulNodes(p.Memberships, sure); p.Mixed && look.IDs && len(doubtful) > 0 {
		s.Table("The least certain nodes.", leastCertainTable(look.NodeLabels(net), p.Memberships, doubtful))
	}
	explanations(s, r, look)
	s.Table("The checks that the chains must pass.", checksTable(p))
}

// mixing says whether the chains gave a posterior.
func mixing(p *sbm.Posterior) string {
	chains := fmt.Sprintf("The %d chains of %s", p.Chains, document.Count(p.Sweeps, "sweep"))
	if p.Mixed {
		return fmt.Sprintf("%s have mixed (R-hat %.3f, %s effective draws). Over the posterior, the description length is "+
			"%s nats on average, with an SD of %.1f.",
			chains, p.RHat, prose.Whole(math.Floor(p.ESS)), document.Number(p.LengthMean), p.LengthSD)
	}
	checks := checksOf(p)
	failed := checks[slices.IndexFunc(checks, func(c check) bool { return !c.passed })]
	fault := fmt.Sprintf("the %s is %s, and should be %s", failed.name, failed.value, failed.needed)
	return fmt.Sprintf("%s have not mixed: %s. So their draws, which have %s, give no settled probabilities. "+
		"They show some of the partitions that are plausible, and there may be many others.",
		chains, fault, numberRange(p.Blocks[0].Number, p.Blocks[len(p.Blocks)-1].Number, "block"))
}

func numberRange(low, high int, noun string) string {
	if low == high {
		return document.Count(low, noun)
	}
	return fmt.Sprintf("%s to %s", document.Integer(low), document.Count(high, noun))
}

// A check is one of the conditions for chains to count as mixed.
type check struct {
	name, value, needed string
	passed              bool
}

func checksOf(p *sbm.Posterior) []check {
	rhat := func(of string, value analysis.Float) check {
		c := check{"R-hat of the " + of, "infinite", fmt.Sprint("at most ", posterior.MaxRHat), value <= posterior.MaxRHat}
		if value.Exists() {
			c.value = fmt.Sprintf("%.3f", value)
		}
		return c
	}
	ess := func(of string, value float64) check {
		needed := fmt.Sprint("at least ", posterior.MinESS)
		return check{"effective size of the " + of, prose.Whole(math.Floor(value)), needed, value >= posterior.MinESS}
	}
	disagreement := check{
		"largest gap between one chain and all on a node’s probability", fmt.Sprintf("%.3f", p.Disagreement),
		fmt.Sprint("at most ", posterior.MaxDisagreement), p.Disagreement <= posterior.MaxDisagreement,
	}
	return []check{
		rhat("description length", p.RHat), ess("description length", p.ESS),
		rhat("number of blocks", p.BlocksRHat), ess("number of blocks", p.BlocksESS), disagreement,
	}
}

func checksTable(p *sbm.Posterior) table.Table {
	return table.Of(checksOf(p), []string{"Check", "Value", "Needed", "Passed"}, func(c check) []table.Value {
		return []table.Value{table.Text(c.name), table.Text(c.value), table.Text(c.needed), table.Boolean(c.passed)}
	})
}

// spread says how likely the commonest number of something is, and where the middle 95% of the draws lie.
func spread(frequencies []posterior.Frequency, noun string) string {
	likeliest := slices.MaxFunc(frequencies, func(a, b posterior.Frequency) int { return cmp.Compare(a.Share, b.Share) })
	if len(frequencies) == 1 {
		return fmt.Sprintf("Every draw has %s.", document.Count(likeliest.Number, noun))
	}
	text := fmt.Sprintf("The likeliest number of %ss is %d, with a probability of %s", noun, likeliest.Number,
		prose.Percent(likeliest.Share))
	if low, high := quantile(frequencies, 0.025), quantile(frequencies, 0.975); low < high {
		text += fmt.Sprintf(", and the 95%% interval is %d to %d", low, high)
	}
	return text + "."
}

func quantile(frequencies []posterior.Frequency, share float64) (number int) {
	for _, f := range frequencies {
		number = f.Number
		share -= f.Share
		if share <= 0 {
			break
		}
	}
	return number
}

func blocksSpread(p *sbm.Posterior) string { return spread(p.Blocks, "block") }

// beyondShortest says so if a fit has a posterior that favours more blocks than its shortest description.
func beyondShortest(r *sbm.Result) string {
	p := r.Posterior
	if p == nil || !p.Mixed || quantile(p.Blocks, 0.5) <= r.Blocks {
		return ""
	}
	return fmt.Sprintf("The posterior favours more blocks, with a median of %d: each such partition is less likely than "+
		"this one, but there are so many that together they outweigh it.", quantile(p.Blocks, 0.5))
}

func levelsSpread(p *sbm.Posterior) string {
	if p.Levels == nil {
		return ""
	}
	return spread(p.Levels, "level")
}

// certainty counts the nodes whose block is uncertain.
func certainty(r *sbm.Result) string {
	doubtful := len(doubtfulNodes(r.Posterior.Memberships, sure))
	if doubtful == 0 && undivided(r) {
		return ""
	}
	return fmt.Sprintf("Of the %s, %s %s a probability below %g of being in %s likeliest block.",
		document.Count(len(r.Labels), "node"), prose.OrNone(doubtful), prose.Agreeing(max(doubtful, 1), "has", "have"), sure,
		prose.Agreeing(max(doubtful, 1), "its", "their"))
}

func explanationsFinding(p *sbm.Posterior) string {
	switch count := len(p.Explanations); {
	case count == 1 && p.Mixed:
		return "No second explanation stands out among the draws."
	case count == 1:
		return ""
	case p.Mixed:
		return fmt.Sprintf("The draws fall into %d distinct explanations, of which the likeliest has a probability of %s.",
			count, prose.Percent(p.Explanations[0].Share))
	default:
		return fmt.Sprintf("The chains met at least %d distinct explanations. Their shares of the draws depend on where the "+
			"chains began, and do not say which is likelier.", count)
	}
}

func explanations(s *document.Section, r *sbm.Result, look reports.Look) {
	p := r.Posterior
	if finding := explanationsFinding(p); finding != "" {
		s.Textf("%s", finding)
	}
	if len(p.Explanations) == 1 {
		return
	}
	s.Table("The explanations. Each is a set of similar draws, and stands for the partition that gives every node its commonest "+
		"block among them. Moved counts the nodes that it places otherwise than the first, and chains those that visited it.",
		reports.Headed(explanationSummary(p), map[string]string{"mean length": "Mean description length"}))
	explanationFigure(s, r, look)
}

func explanationSummary(p *sbm.Posterior) table.Table {
	columns := []string{"explanation", shareName(p), "blocks", "moved", "mean length", "chains"}
	return table.Of(seq.Indices(len(p.Explanations)), columns, func(k int) []table.Value {
		e := p.Explanations[k]
		return []table.Value{
			table.Integer(k + 1), table.Number(e.Share), table.Integer(e.Blocks), table.Integer(e.Moved),
			table.Number(math.Round(10*e.LengthMean) / 10), table.Integer(e.Chains),
		}
	})
}

// shareName is what a share of the draws may be called.
func shareName(p *sbm.Posterior) string {
	if p.Mixed {
		return "probability"
	}
	return "share of draws"
}

func posteriorMethods(r *sbm.Result) string {
	p := r.Posterior
	if p == nil {
		return ""
	}
	state := "partition"
	if p.Levels != nil {
		state = "hierarchy"
	}
	return fmt.Sprintf("The posterior gives each %s the weight exp(−description length) under the %s model, and is only as "+
		"good as that model. It was sampled by moves of single nodes, merges and splits (Peixoto, 2020). "+
		"Each chain began from a search of its own, two with their small blocks merged or cut, and its first "+
		"%s were dropped. The memberships come from %s, whose blocks were given common labels "+
		"(Peixoto, 2021).",
		state, modelName(r), document.Count(p.Warmup, "sweep"), document.Count(p.Aligned, "draw"))
}
