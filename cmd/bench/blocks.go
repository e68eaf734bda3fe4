package main

import (
	"fmt"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"blockfit/analysis/blockmodel"
	"blockfit/cmd/bench/harness"
)

var (
	schoolModel = []string{"--by", "classname,gender", "--where", "gender != 'Unknown' OR classname = 'Teachers'"}
	italyModel  = []string{
		"--by", "party", "--terms",
		"nodemix(sex, ref=M.M),absdiff(born),nodecov(nyears),nodematch(constituency)",
	}
)

// fitKnown measures `fit blocks` on the project's network.
func fitKnown(p harness.Project, times int, options ...string) harness.Usage {
	return harness.MedianOf(times, func(int) harness.Usage {
		return p.Fit(append([]string{"fit", "blocks", "net"}, options...)...)
	})
}

// fitInR times the peer on a case, which is a function in R. It returns the median of the peer's own timings, and the
// log-likelihood of its ML fit.
func fitInR(b *harness.Bench, times int, code string) (seconds, logLik float64) {
	file := filepath.Join(b.TempDir(), "case.R")
	b.WriteFile(file, func(w io.Writer) {
		// The script itself prints only the time.
		fmt.Fprintln(w, `.Last <- function() cat("", format(loglik(ml$mu), nsmall = 6))`)
		fmt.Fprintln(w, code)
	})
	return harness.MedianOf(times, func(int) (usage harness.Usage) {
		_, err := fmt.Sscan(string(b.R(b.Shared("peers/blocks.R"), file, "time").Stdout), &usage.Seconds, &logLik)
		b.Check(err)
		return usage
	}).Seconds, logLik
}

// addAgainstR returns the peer's seconds.
func addAgainstR(b *harness.Bench, row harness.Row, times int, code string) (seconds float64) {
	seconds, logLik := fitInR(b, times, code)
	gap, extra := math.Abs(harness.ResultOf[blockmodel.Result](b, row.Ours).ML.LogLik-logLik), row.Ours.Wall-row.Ours.Seconds
	row.Peer, row.PeerSeconds, row.MaxBytes = "R, glmnet", seconds, 100*harness.MB
	row.Also = []harness.Target{
		harness.Targetf(gap < 1e-3, "log-likelihood differs by %.0e < 1e-3", gap),
		harness.Targetf(extra < 0.05, "command adds %s < 50 ms", harness.Duration(extra)),
	}
	b.Add(row)
	return seconds
}

func benchBlocksReal(b *harness.Bench) {
	school, italy := b.ProjectWith(b.Real("school")), b.ProjectWith(b.Real("italy"))
	schoolInR := addAgainstR(b, harness.Row{
		Task: "`fit blocks`, Bernoulli, node effects", Input: "school", Ours: fitKnown(school, 5, schoolModel...), MinSpeedup: 10,
	}, 3, "cases$school")
	bootstrap := fitKnown(school, 1, slices.Concat(schoolModel, []string{"--bootstrap", "200"})...)
	b.Add(harness.Row{Task: "`fit blocks --bootstrap 200`", Input: "school", Ours: bootstrap,
		Peer: "ten fits in R", PeerSeconds: 10 * schoolInR, MinSpeedup: 1})
	addAgainstR(b, harness.Row{
		Task: "`fit blocks`, Poisson, block effects, 4 terms", Input: "Italy",
		Ours: fitKnown(italy, 5, italyModel...), MinSpeedup: 20,
	}, 1, "cases$italy")

	// The slowest model: with node effects and these terms, hardly two dyads are alike.
	ours := fitKnown(italy, 3, "--by", "party", "--family", "bernoulli", "--terms", pairTerms+",nodematch(constituency)")
	row := harness.Row{Task: "`fit blocks`, Bernoulli, node effects, 3 terms", Input: "Italy", Ours: ours, MinSpeedup: 20}
	addAgainstR(b, row, 1, `function(dir) modifyList(cases$italy(dir), list(family = "binomial", effects = "node",
		terms = function(v, i, j) cbind(`+pairTermsInR+`, v$constituency[i] == v$constituency[j])))`)
}

// A simulatedCase is a model for a planted network, as blockfit and as R spell it.
type simulatedCase struct {
	nodes, blocks   int
	family, effects string
	terms, inR      string
}

const (
	italyTerms    = "nodemix(sex),absdiff(born),nodecov(years),nodematch(region)"
	italyTermsInR = "v$sex[i] != v$sex[j], v$sex[i] == 'M' & v$sex[j] == 'M', abs(v$born[i] - v$born[j]), " +
		"v$years[i] + v$years[j], v$region[i] == v$region[j]"
	pairTerms    = "absdiff(born),nodematch(sex)"
	pairTermsInR = "abs(v$born[i] - v$born[j]), v$sex[i] == v$sex[j]"
)

func benchBlocksSimulated(b *harness.Bench) {
	for _, c := range []simulatedCase{
		{300, 12, "bernoulli", "node", "", ""},
		{300, 12, "poisson", "node", pairTerms, pairTermsInR},
		{660, 10, "bernoulli", "block", italyTerms, italyTermsInR},
	} {
		in := b.PlantedCounts(c.nodes, c.blocks)
		task := fmt.Sprintf("`fit blocks`, %s%s, %s effects", strings.ToUpper(c.family[:1]), c.family[1:], c.effects)
		terms := "NULL"
		if c.terms != "" {
			task, terms = fmt.Sprintf("%s, %d terms", task, strings.Count(c.terms, "(")), "function(v, i, j) cbind("+c.inR+")"
		}
		code := fmt.Sprintf("function(dir) { nodes <- read.csv(%q); list(nodes = nodes, edges = read.csv(%q), "+
			"block = nodes$group, family = %q, effects = %q, terms = %s) }",
			in.Nodes, in.Edges, strings.Replace(c.family, "bernoulli", "binomial", 1), c.effects, terms)
		speedup := 10.0
		if c.nodes > 600 {
			speedup = 20
		}
		ours := fitKnown(b.ProjectWith(in), 3, "--by", "group", "--family", c.family, "--effects", c.effects, "--terms", c.terms)
		input := fmt.Sprintf("simulated, %d nodes", c.nodes)
		addAgainstR(b, harness.Row{Task: task, Input: input, Ours: ours, MinSpeedup: speedup}, 1, code)
	}
}

// fitsTotals is the check of a fit that has no peer. At the ML fit, each pair's fitted total is the observed one.
func fitsTotals(b *harness.Bench, fit harness.Usage) harness.Target {
	worst := 0.0
	for _, phi := range harness.ResultOf[blockmodel.Result](b, fit).ML.Phi {
		if phi.Edges > 0 && phi.Rate() != 1 { // the others have pseudo-counts
			worst = max(worst, math.Abs(phi.Fitted/phi.Rate()-1))
		}
	}
	return harness.Targetf(worst < 1e-8, "pairs' totals fitted to %.0e", worst)
}

func benchBlocksWide(b *harness.Bench) {
	add := func(p harness.Project, by, input string, seconds float64, flags ...string) {
		ours := p.Run(append([]string{"fit", "blocks", "net", "--by", by, "--json"}, flags...)...)
		b.Add(harness.Row{
			Task: "`fit blocks`, whole command", Input: input, Ours: ours, MaxSeconds: seconds,
			Also: []harness.Target{fitsTotals(b, ours)},
		})
	}
	email := b.Project()
	edges := b.Shared("data/email_edges.txt.gz")
	nodes := b.Shared("data/email_departments.txt.gz")
	email.Run("import", edges, "--directed", "--name", "net", "--nodes", nodes)
	add(email, "column2", "email, 40 blocks", 3, "--symmetrise")
	add(b.ProjectWith(b.Real("lastfm")), "target", "lastfm, 18 blocks", 2)
	add(b.ProjectWith(b.Real("pages")), "page_type", "pages, 4 blocks", 2)
}

func benchBlocksLarge(b *harness.Bench) {
	add := func(row harness.Row, small, large harness.Input, options string) {
		row.Tenth = b.ProjectWith(small).RunLine("fit blocks net --by group %s", options)
		b.Add(harness.Row{Task: row.Task, Input: small.Name, Ours: row.Tenth})
		p := b.ProjectWith(large)
		row.Input, row.Ours = large.Name, p.RunLine("fit blocks net --by group %s", options)
		row.Also = []harness.Target{fitsTotals(b, p.RunLine("show last --json"))}
		b.Add(row)
	}
	add(harness.Row{Task: "`fit blocks`, 50 blocks, whole command", MaxSeconds: 10, MaxBytes: 2 * harness.GB},
		b.Small(), b.Large(), "")
	add(harness.Row{Task: "`fit blocks`, Poisson, 4 terms, whole command", MaxSeconds: 30, MaxBytes: harness.GB},
		b.PlantedCounts(1000, 10), b.PlantedCounts(10_000, 10), "--terms "+italyTerms)
}

// benchBlocksTerms times node effects with a term, and checks that the planted slope is found.
func benchBlocksTerms(b *harness.Bench) {
	fit := func(nodes, blocks int, family, attribute string) (row harness.Row, without func(int) harness.Usage) {
		in := b.PlantedAges(nodes, blocks)
		p, command := b.ProjectWith(in), "fit blocks net --by group --effects node --json --family "+family
		row.Task, row.Input = fmt.Sprintf("`fit blocks --terms absdiff(%s)`, %s, whole command", attribute, family), in.Name
		row.Ours = p.RunLine("%s --terms absdiff(%s)", command, attribute)
		slope := harness.ResultOf[blockmodel.Result](b, row.Ours).ML.Terms[0].Estimate
		row.Also = []harness.Target{
			harness.Targetf(math.Abs(slope/harness.AgeSlope-1) < 0.03, "slope %.4f within 3%% of %v", slope, harness.AgeSlope),
		}
		return row, func(int) harness.Usage { return p.RunLine("%s", command) }
	}
	for _, c := range []struct {
		blocks int
		family string
	}{{5, "bernoulli"}, {5, "poisson"}, {50, "bernoulli"}} {
		whole, without := fit(100_000, c.blocks, c.family, "years")
		ratio := whole.Ours.Seconds / harness.MedianOf(3, without).Seconds
		whole.Also = append(whole.Also, harness.Targetf(ratio <= 30, "%.0f ≤ 30 times the fit without it", ratio))
		b.Add(whole)
		continuous, _ := fit(20_000, c.blocks, c.family, "age")
		continuous.MaxSeconds = 60
		b.Add(continuous)
	}
}

// benchBlocksCostlyTerms shows the slowest terms. The time of the last grows with the square of the nodes.
func benchBlocksCostlyTerms(b *harness.Bench) {
	for _, c := range []struct {
		in           harness.Input
		terms, about string
		importFlags  []string
	}{
		{b.Planted(20_000, 10), "nodematch(cohort)", "1,400 levels", nil},
		{b.Planted(20_000, 10), "absdiff(born),nodematch(region),nodematch(sex)", "3 terms", nil},
		{b.Planted(2000, 10), "mutual", "directed", []string{"--directed"}},
		{b.Planted(20_000, 10), "mutual", "directed", []string{"--directed"}},
		{b.Planted(2000, 10), "absdiff(x),absdiff(y)", "both continuous", nil},
	} {
		p := importedAs(b, c.in, c.importFlags...)
		p.Run("attrs", "net", "--set", "cohort = born || region")
		p.Run("attrs", "net", "--set", "x = born + years / 25.0 + substr(region, 2) / 700.0")
		p.Run("attrs", "net", "--set", "y = years + substr(region, 2) / 28.0 + born / 2000.0")
		ours := p.RunLine("fit blocks net --by group --json --terms %s", c.terms)
		b.Add(harness.Row{
			Task: fmt.Sprintf("`fit blocks --terms %s`, %s, whole command", c.terms, c.about), Input: c.in.Name, Ours: ours,
			Also: []harness.Target{fitsTotals(b, ours)},
		})
	}
}
