package main

import (
	"context"
	_ "embed"
	"fmt"
	"io"
	"maps"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/integrate"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"blockfit/analysis"
	"blockfit/analysis/latent"
	"blockfit/analysis/latent/geometry"
	"blockfit/analysis/network"
	"blockfit/cmd/bench/harness"
	"blockfit/workspace/formats"
)

//go:embed latent.py
var spectralScript string

func benchLatentPrediction(b *harness.Bench) {
	var rows [][]string
	for _, name := range []string{"lastfm", "pages"} {
		imported, err := formats.Read(context.Background(), b.Real(name).Edges, formats.Options{})
		b.Check(err)
		net, hidden := imported.Network, network.Holdout{Seed: 1, Folds: 10}
		dyads, edges := hiddenDyads(net, hidden)
		spectral := spectralScores(b, net, hidden, dyads)
		result, err := latent.Fit(context.Background(), net, latent.Options{Seed: 1, Holdout: hidden})
		b.Check(err)

		model, chances := latent.NewModel(net, result), make([]float64, len(dyads))
		for k, dyad := range dyads {
			chances[k] = model.Probability(dyad.Source, dyad.Target)
		}
		ours := areaUnderROC(chances[:edges], chances[edges:])
		for _, method := range slices.Sorted(maps.Keys(spectral)) {
			theirs := areaUnderROC(spectral[method][:edges], spectral[method][edges:])
			higher := harness.Targetf(ours > theirs, "higher").String()
			rows = append(rows, []string{name, fmt.Sprintf("%.3f", ours), method, fmt.Sprintf("%.3f", theirs), higher})
		}
	}
	b.Table("AUC on a hidden tenth of the dyads, in two dimensions: `fit latent` with its defaults against SciPy's spectral "+
		"embeddings.",
		[]string{"Network", "`fit latent`", "Spectral embedding", "Its AUC", "Target"}, rows)
}

// hiddenDyads lists every hidden edge, and then five times as many hidden non-edges.
func hiddenDyads(net *network.Network, hidden network.Holdout) (dyads []network.Edge, edges int) {
	for edge := range net.Edges() {
		if hidden.Hides(edge.Source, edge.Target) {
			dyads = append(dyads, edge)
		}
	}
	edges = len(dyads)
	for random, n := analysis.Random(1, 0), int32(net.NodeCount()); len(dyads) < 6*edges; {
		if i, j := random.Int32N(n), random.Int32N(n); i != j && hidden.Hides(i, j) && net.Weight(i, j) == 0 {
			dyads = append(dyads, network.Edge{Source: i, Target: j})
		}
	}
	return dyads, edges
}

func spectralScores(b *harness.Bench, net *network.Network, hidden network.Holdout, dyads []network.Edge) map[string][]float64 {
	dir := b.TempDir()
	write := func(name string, pairs []network.Edge) string {
		b.WriteFile(filepath.Join(dir, name), func(w io.Writer) {
			for _, pair := range pairs {
				fmt.Fprintln(w, pair.Source, pair.Target)
			}
		})
		return filepath.Join(dir, name)
	}
	seen := slices.DeleteFunc(slices.Collect(net.Edges()), func(e network.Edge) bool { return hidden.Hides(e.Source, e.Target) })
	return harness.Decode[map[string][]float64](b, b.Python("-c", spectralScript,
		strconv.Itoa(net.NodeCount()), strconv.Itoa(latent.DefaultDim), write("edges", seen), write("dyads", dyads)))
}

func areaUnderROC(edges, nonEdges []float64) float64 {
	scores := slices.Concat(edges, nonEdges)
	isEdge := slices.Concat(slices.Repeat([]bool{true}, len(edges)), make([]bool, len(nonEdges)))
	stat.SortWeightedLabeled(scores, isEdge, nil)
	truePositives, falsePositives, _ := stat.ROC(nil, scores, isEdge, nil)
	return integrate.Trapezoidal(falsePositives, truePositives)
}

// rankedDraws is how many draws the truth is ranked among, so there are ten ranks.
const rankedDraws = 9

var calibratedQuantities = []string{"intercept", "distance of two nodes", "radius of the map", "log-likelihood"}

// benchLatentCalibration is simulation-based calibration: when the truth is drawn from the prior, its
// rank among draws from a correct posterior is uniform.
func benchLatentCalibration(b *harness.Bench) {
	const replicates, nodes = 400, 10
	var rows [][]string
	for _, auto := range []bool{false, true} {
		ranks := make([][]int, replicates)
		analysis.Parallel(replicates, func(k int) { ranks[k] = calibrationRanks(nodes, auto, analysis.Random(7, uint64(k))) })
		ranks = slices.DeleteFunc(ranks, func(r []int) bool { return r == nil })
		for q, quantity := range calibratedQuantities {
			counts := make([]float64, rankedDraws+1)
			for _, r := range ranks {
				counts[r[q]]++
			}
			even := slices.Repeat([]float64{float64(len(ranks)) / (rankedDraws + 1)}, rankedDraws+1)
			p := distuv.ChiSquared{K: rankedDraws}.Survival(stat.ChiSquare(counts, even))
			rows = append(rows, []string{
				map[bool]string{false: "1", true: "auto"}[auto], quantity, fmt.Sprintf("%d of %d", len(ranks), replicates),
				fmt.Sprint(counts), harness.Targetf(p > 0.005, "p = %.2f", p).String(),
			})
		}
	}
	b.Table(fmt.Sprintf("Simulation-based calibration of `--method mcmc` on networks of %d nodes drawn from the prior: "+
		"the rank of the truth among %d draws, and a chi-square test that the ranks are uniform. A run that gives no "+
		"posterior has no rank.", nodes, rankedDraws),
		[]string{"`--prior-sd`", "Quantity", "Converged", "Count at each rank", "Uniform"}, rows)
}

// calibrationRanks ranks each of the calibrated quantities, or returns nil if the fit gives no posterior.
// Networks without edges are drawn again; choosing by the data leaves the ranks uniform.
func calibrationRanks(nodes int, auto bool, random *rand.Rand) []int {
	ctx, p := context.Background(), latent.Parameters{Nodes: nodes, Dim: 2, Intercept: 3 * random.NormFloat64(), PriorSD: 1}
	if auto {
		p.PriorSD = 5 * math.Abs(random.NormFloat64())
	}
	net, positions, err := latent.Simulate(ctx, p, random)
	if err != nil || net.EdgeCount() == 0 {
		return calibrationRanks(nodes, auto, random)
	}
	options := latent.Options{Method: latent.MCMC, Effects: latent.NoEffects, Seed: random.Uint64()}
	if !auto {
		options.PriorSD = p.PriorSD
	}
	result, err := latent.Fit(ctx, net, options)
	if err != nil || result.Posterior == nil {
		return nil
	}
	measure := func(s latent.State) []float64 {
		loglik, _ := latent.LogLikelihood(ctx, net, s) // the state is of this network
		return []float64{s.Intercept, s.Positions.Distance(0, 1), s.Positions.Radius(), loglik}
	}
	truth := measure(latent.State{Intercept: p.Intercept, Positions: positions})
	ranks, draws := make([]int, len(calibratedQuantities)), result.Posterior.Draws
	for k := range rankedDraws {
		for q, value := range measure(draws[k*len(draws)/rankedDraws]) {
			if value < truth[q] {
				ranks[q]++
			}
		}
	}
	return ranks
}

// benchLatentSize fits maps of each scale, at the intercept of `simulate latent` and at one that gives a mean degree near 15.
func benchLatentSize(b *harness.Bench) {
	for _, c := range []struct{ sd, sparse float64 }{{1, -1.8}, {2, -0.85}, {3, -0.1}, {4, 0.5}, {6, 1.6}} {
		for _, intercept := range []float64{c.sparse, 1} {
			p := latent.Parameters{Nodes: 400, Dim: 2, Intercept: intercept, PriorSD: c.sd}
			net, truth, err := latent.Simulate(context.Background(), p, analysis.Random(11, 0))
			b.Check(err)
			var r *latent.Result
			usage := harness.Timed(func() { r, err = latent.Fit(context.Background(), net, latent.Options{Seed: 1}) })
			b.Check(err)
			size := r.Positions.Radius() / truth.Radius()
			b.Add(harness.Row{
				Task: "`latent.Fit`", Input: fmt.Sprintf("400 nodes, %s edges, s = %g", harness.Count(net.EdgeCount()), c.sd),
				Ours: usage,
				Also: []harness.Target{
					harness.Targetf(math.Abs(size-1) <= 0.25, "radius %.2f of the true one (s = %.2f), within a quarter",
						size, r.PriorSD),
					harness.Targetf(r.Geometry, "geometry found"),
				},
			})
		}
	}
}

// A randomGraph has independent dyads, whose chances depend on their ends' effects alone.
type randomGraph struct {
	name     string
	nodes    int
	degree   float64 // of a node of no effect, if the others had none
	effect   func(*rand.Rand) float64
	directed bool
}

func (g randomGraph) draw(b *harness.Bench, random *rand.Rand) *network.Network {
	truth := latent.State{Intercept: math.Log(g.degree / float64(g.nodes)), Positions: geometry.NewPoints(g.nodes, 1)}
	for range g.nodes * (1 + analysis.OneIf(g.directed)) {
		truth.Effects = append(truth.Effects, g.effect(random))
	}
	empty, err := network.FromEdges(network.NumberedIDs(g.nodes), network.EdgeList{}, g.directed)
	b.Check(err)
	net, err := truth.Draw(context.Background(), empty, random)
	b.Check(err)
	return net
}

func benchLatentNull(b *harness.Bench) {
	const graphs = 20
	even := func(*rand.Rand) float64 { return 0 }
	logNormal := (*rand.Rand).NormFloat64
	pareto := func(random *rand.Rand) float64 { return random.ExpFloat64() / 1.5 } // degrees fall off as k^-2.5
	for _, g := range []randomGraph{
		{"even degrees", 30, 6, even, false},
		{"log-normal hubs", 30, 6, logNormal, false},
		{"log-normal hubs, directed", 100, 4, logNormal, true},
		{"even degrees", 400, 10, even, false},
		{"power-law hubs", 400, 2, pareto, false},
	} {
		none := 0
		usage := harness.Timed(func() {
			for k := range uint64(graphs) {
				r, err := latent.Fit(context.Background(), g.draw(b, analysis.Random(12, k)), latent.Options{Starts: 1, Seed: k})
				b.Check(err)
				none += analysis.OneIf(!r.Geometry)
			}
		})
		b.Add(harness.Row{
			Task: fmt.Sprintf("`latent.Fit`, %d random graphs", graphs), Input: fmt.Sprintf("%d nodes, %s", g.nodes, g.name),
			Ours: usage,
			Also: []harness.Target{harness.Targetf(none >= graphs-1, "no geometry in %d, at least %d", none, graphs-1)},
		})
	}
	b.Note("The random graphs are fitted from one start, since the test of geometry comes before the search.")
}
