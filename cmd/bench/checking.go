package main

import (
	_ "embed"
	"fmt"
	"math"
	"slices"
	"strings"

	"blockfit/analysis"
	"blockfit/analysis/blockmodel"
	"blockfit/analysis/gof"
	"blockfit/analysis/prediction"
	"blockfit/cmd/bench/harness"
)

//go:embed checking.py
var checkingScript string

func igraphChecking(b *harness.Bench, task string, numbers ...float64) (seconds float64) {
	args := []string{"-c", checkingScript, task}
	for _, number := range numbers {
		args = append(args, strings.TrimSuffix(fmt.Sprintf("%.10f", number), ".0000000000"))
	}
	return b.Number(b.Python(args...))
}

func benchGof(b *harness.Bench) {
	row := harness.Row{Task: "`gof` of known blocks, 20 draws and a refit"}
	b.Growth(row, b.Planted(10_000, 50), b.Small(), func(in harness.Input) harness.Usage {
		p := b.ProjectWith(in)
		p.RunLine("fit blocks net --by group")
		return p.RunLine("gof last --draws 20 --refits 1")
	})
}

func benchGofPeer(b *harness.Bench) {
	const n, blocks, within, between, draws = 1000, 10, 0.2, 0.02, 100
	p := b.Project()
	p.Run("init")
	p.RunLine("simulate sbm --name net --nodes %d --blocks %d --within %g --between %g", n, blocks, within, between)
	p.RunLine("fit sbm net")
	ours := p.Fit("gof", "last", "--refits", "0")
	b.Add(harness.Row{Task: "`gof` of an SBM, 100 draws, nothing sampled", Input: "1k nodes, 19k edges", Ours: ours,
		Peer: "igraph", PeerSeconds: igraphChecking(b, "gof", n, blocks, within, between, draws)})
}

func benchHoldout(b *harness.Bench) {
	row := harness.Row{Task: "`compare --holdout`: two known-block runs, 5 folds"}
	b.Growth(row, b.Planted(10_000, 50), b.Small(), func(in harness.Input) harness.Usage {
		p := b.ProjectWith(in)
		p.RunLine("fit blocks net --by group --label node")
		p.RunLine("fit blocks net --by group --effects block --label block")
		return p.RunLine("compare --holdout node block")
	})
	p := b.ProjectWith(b.Real("school"))
	p.RunLine("fit blocks net --by classname --label known")
	p.RunLine("fit sbm net --label found")
	p.RunLine("fit latent net --label map")
	ours := p.RunLine("compare --holdout known found map")
	b.Add(harness.Row{Task: "`compare --holdout`: known blocks, SBM and latent space, 5 folds", Input: "school", Ours: ours})
}

// benchHoldoutSizes looks for a size at which a smaller network is slower. The truth has node effects.
func benchHoldoutSizes(b *harness.Bench) {
	var smaller float64
	for _, nodes := range []int{250, 500, 1000, 2000, 2100, 4000} {
		in := b.Planted(nodes, 10)
		p := b.ProjectWith(in)
		p.RunLine("fit blocks net --by group --label node")
		p.RunLine("fit blocks net --by group --effects block --label block")
		ours := harness.MedianOf(3, func(int) harness.Usage { return p.RunLine("compare --holdout node block --json") })
		scores := harness.ResultOf[prediction.Result](b, ours).Scores
		b.Add(harness.Row{Task: "`compare --holdout`: two known-block runs, 10 blocks", Input: in.Name, Ours: ours,
			Also: []harness.Target{
				harness.Targetf(smaller < 1.2*ours.Seconds, "the row above is no slower, within a fifth"),
				harness.Targetf(scores[1].Trails(), "node effects win"),
			}})
		smaller = ours.Seconds
	}
}

// benchCrossValidation times cv against the default fit. A pair that the tests support must be in its reduced graph.
func benchCrossValidation(b *harness.Bench) {
	add := func(p harness.Project, input, options string) {
		fit := func(more string) harness.Usage { return p.RunLine("fit blocks net --json %s%s", options, more) }
		usual, ours := fit(""), fit(" --criterion cv")
		result, kept := harness.ResultOf[blockmodel.Result](b, ours), 0
		for _, pair := range result.Findings {
			kept += analysis.OneIf(slices.Contains(result.Lasso.Reduced, pair))
		}
		ratio, findings := ours.Seconds/usual.Seconds, len(result.Findings)
		b.Add(harness.Row{Task: "`fit blocks --criterion cv`, whole command", Input: input, Ours: ours, Also: []harness.Target{
			harness.Targetf(ratio <= 40, "%.0f ≤ 40 times the default fit", ratio),
			harness.Targetf(100*kept >= 95*findings, "keeps %d of %d findings, at least 95%%", kept, findings),
		}})
	}
	polblogs := b.Project()
	polblogs.Run("import", b.Shared("data/polblogs.gml"), "--name", "net")
	add(polblogs, "polblogs", "--by value --family bernoulli")
	add(importedAs(b, emailAsCSV(b), "--directed"), "email", "--by group")
	add(b.ProjectWith(b.Real("lastfm")), "lastfm", "--by target")
	add(b.ProjectWith(b.Real("pages")), "pages", "--by page_type")
	add(b.ProjectWith(b.Real("italy")), "italy, counts, 2 terms", "--by party --terms absdiff(born),nodematch(sex)")
	add(importedAs(b, plantedModes(b, 10_000, 10), "--two-mode"), "two modes, 10k nodes", "--by group")
	add(b.ProjectWith(b.Small()), b.Small().Name, "--by group")
}

// benchDraws draws from a fit with terms, whose dyads do not factorise.
func benchDraws(b *harness.Bench) {
	const fit = "fit blocks net --by group --effects block --terms absdiff(born),nodematch(sex) --json"
	for _, in := range []harness.Input{b.Planted(10_000, 50), b.Small()} {
		p := b.ProjectWith(in)
		edges := float64(harness.ResultOf[blockmodel.Result](b, p.RunLine(fit)).Edges)
		ours := p.RunLine("simulate last --name drawn")
		drawn := float64(harness.ResultOf[blockmodel.Result](b, p.RunLine("fit blocks drawn --by group --json")).Edges)
		b.Add(harness.Row{Task: "`simulate` from known blocks with 2 terms", Input: in.Name, Ours: ours, Also: []harness.Target{
			harness.Targetf(math.Abs(drawn-edges) < 4*math.Sqrt(edges), "draws %.3f of the edges", drawn/edges),
		}})
		ours = p.RunLine(fit + " --bootstrap 4")
		b.Add(harness.Row{Task: "`fit blocks --bootstrap 4` with 2 terms", Input: in.Name, Ours: ours, Also: []harness.Target{
			harness.Targetf(harness.ResultOf[blockmodel.Result](b, ours).Bootstrap.Failed == 0, "every draw is refitted"),
		}})
	}
}

// studyGofErrors counts the simulated networks on which a model fails some check.
func studyGofErrors(b *harness.Bench) {
	const networks = 10
	const corrected, planar = "blocks --nodes 600 --alpha-sd 0.5", "latent --nodes 100"
	var rows [][]string
	for _, c := range []struct{ truth, fit, correct string }{
		{"sbm --nodes 200", "sbm net", "yes"},
		{corrected, "blocks net --by block", "yes"},
		{corrected, "sbm net --degree-corrected yes", "yes"},
		{planar, "latent net --prior-sd 2", "yes"},
		{corrected, "blocks net --by block --effects block", "no"},
		{planar, "sbm net", "no"},
	} {
		p, differ, fail := b.Project(), 0, 0
		p.Run("init")
		for seed := range networks {
			p.RunLine("simulate %s --name net --replace --seed %d", c.truth, 101+seed)
			p.RunLine("fit %s", c.fit)
			statistics := harness.ResultOf[gof.Result](b, p.Fit("gof", "last")).Statistics
			if slices.ContainsFunc(statistics, gof.Statistic.Differs) {
				differ++
			}
			if slices.ContainsFunc(statistics, func(s gof.Statistic) bool { return s.Fails }) {
				fail++
			}
		}
		rows = append(rows, []string{
			"`simulate " + c.truth + "`", "`fit " + c.fit + "`", c.correct, fmt.Sprint(fail), fmt.Sprint(differ),
		})
	}
	b.Table(fmt.Sprintf("Of %d simulated networks, the number on which `gof` fails the model on some statistic.", networks),
		[]string{"Truth", "Model", "Model is true", "By default", "With `--refits 0`"}, rows)
}
