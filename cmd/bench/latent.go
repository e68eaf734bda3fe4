package main

import (
	"context"
	"fmt"
	"math"
	"slices"

	"blockfit/analysis"
	"blockfit/analysis/latent"
	"blockfit/analysis/latent/geometry"
	"blockfit/analysis/network"
	"blockfit/cmd/bench/harness"
)

// latentnet is not packaged for the peers' environment, so its figures are stated: they were measured
// once, in two dimensions, on the same kind of machine.
const latentnet = "latentnet 2.12 (stated)"

func benchLatentMLE(b *harness.Bench) {
	for _, peer := range []struct {
		network         string
		seconds, loglik float64
	}{{"karate", 5.0, -124.41}, {"football", 46, -1094.51}, {"school", 250, -8845.30}} {
		p, worst := b.ProjectWith(b.Real(peer.network)), math.Inf(1)
		ours := harness.MedianOf(5, func(seed int) harness.Usage {
			usage := p.Fit("fit", "latent", "net", "--method", "mle", "--seed", fmt.Sprint(seed))
			worst = min(worst, harness.ResultOf[latent.Result](b, usage).LogLik)
			return usage
		})
		b.Add(harness.Row{
			Task: "`fit latent --method mle`", Input: peer.network, Ours: ours,
			Peer: latentnet, PeerSeconds: peer.seconds, MinSpeedup: 100,
			Also: []harness.Target{harness.Targetf(worst >= peer.loglik, "log-likelihood %.2f (worst of 5 seeds) ≥ %.2f",
				worst, peer.loglik)},
		})
	}
}

func benchLatentMCMC(b *harness.Bench) {
	for _, peer := range []struct {
		network                string
		seconds, ess, mean, sd float64
	}{{"karate", 7.9, 1511, 0.997, 0.377}, {"football", 75.7, 2622, 1.516, 0.122}} {
		p := b.ProjectWith(b.Real(peer.network))
		ours := harness.MedianOf(3, func(seed int) harness.Usage {
			return p.Fit("fit", "latent", "net", "--method", "mcmc", "--effects", "none", "--seed", fmt.Sprint(seed))
		})
		r := harness.ResultOf[latent.Result](b, ours)
		agrees := r.InterceptSD.Exists() && math.Abs(r.Intercept-peer.mean) < min(peer.sd, float64(r.InterceptSD))
		b.Add(harness.Row{
			Task: "`fit latent --method mcmc --effects none`", Input: peer.network, Ours: ours,
			Peer:        latentnet + ", for as many effective draws of the intercept",
			PeerSeconds: peer.seconds * float64(r.ESS) / peer.ess, MinSpeedup: 10,
			Also: []harness.Target{harness.Targetf(agrees,
				"intercept %.3f (SD %.3f) within one SD of %.3f", r.Intercept, r.InterceptSD, peer.mean)},
		})
		if modes := len(r.Sampling.Modes); modes > 1 {
			b.Note("On %s the chains agree on the intercept, and show %d modes of the positions.", peer.network, modes)
		}
	}
}

// benchLatentPolblogs times the whole command.
func benchLatentPolblogs(b *harness.Bench) {
	p := b.ProjectWith(harness.Input{Name: "polblogs", Edges: b.Shared("data/polblogs.gml")})
	ours := p.Run("fit", "latent", "net", "--method", "mcmc", "--json")
	r := harness.ResultOf[latent.Result](b, ours)
	s := r.Sampling
	b.Add(harness.Row{
		Task: "`fit latent --method mcmc`", Input: "polblogs", Ours: ours, MaxSeconds: 600,
		Also: []harness.Target{harness.Targetf(s.Converged, "converged (intercept %.2f, R-hat %.3f, effective size %.0f)",
			r.Intercept, s.Intercept.RHat, s.Intercept.ESS)},
	})
	b.Note("On polblogs each chain makes %s draws. The worst distance has an R-hat of %.2f and an effective size of %.0f, "+
		"and the positions are the %s.", harness.Count(s.Draws), s.Distances.RHat, s.Distances.ESS, r.Estimate)
}

// benchLatentShapes fits networks drawn from known maps, small and ten times larger.
func benchLatentShapes(b *harness.Bench) {
	for _, shape := range []struct {
		name              string
		nodes, dim        int
		degree, effectSD  float64 // the degree is that which nodes would have in one place and without effects
		directed, twoMode bool
	}{
		{name: "hubs", nodes: 1000, dim: 2, degree: 100, effectSD: 1.3},
		{name: "directed", nodes: 1000, dim: 2, degree: 60, effectSD: 1, directed: true},
		{name: "two modes, 1 to 19", nodes: 1000, dim: 2, degree: 1500, twoMode: true},
		{name: "three dimensions", nodes: 1000, dim: 3, degree: 600},
		{name: "dense", nodes: 200, dim: 2, degree: 1500},
	} {
		var tenth harness.Usage
		for _, n := range []int{shape.nodes, 10 * shape.nodes} {
			ctx, random := context.Background(), analysis.Random(13, uint64(n))
			truth := latent.State{
				Intercept: math.Log(shape.degree / float64(n)), Positions: geometry.NormalPoints(n, shape.dim, 2, random),
				Effects: geometry.NormalPoints(n*(1+analysis.OneIf(shape.directed)), 1, shape.effectSD, random).Coordinates,
			}
			net, err := network.FromEdges(network.NumberedIDs(n), network.EdgeList{}, shape.directed)
			b.Check(err)
			if shape.twoMode {
				net, err = net.WithModes(append(make([]bool, n-n/20), slices.Repeat([]bool{true}, n/20)...))
				b.Check(err)
			}
			net, err = truth.Draw(ctx, net, random)
			b.Check(err)
			var r *latent.Result
			usage := harness.Timed(func() { r, err = latent.Fit(ctx, net, latent.Options{Dim: shape.dim, Seed: 1}) })
			b.Check(err)
			atTruth, err := latent.LogLikelihood(ctx, net, truth)
			b.Check(err)
			b.Add(harness.Row{
				Task: "`latent.Fit`", Ours: usage, Tenth: tenth,
				Input: fmt.Sprintf("%s: %s nodes, %s edges", shape.name, harness.Count(n), harness.Count(net.EdgeCount())),
				Also: []harness.Target{
					harness.Targetf(r.LogLik > atTruth, "log-likelihood %.0f above the true map's %.0f", r.LogLik, atTruth),
					harness.Targetf(r.Geometry, "geometry found"),
				},
			})
			tenth = usage
		}
	}
}

func benchLatentLarge(b *harness.Bench) {
	for _, c := range []struct {
		network string
		seconds float64
	}{{"lastfm", 10}, {"pages", 60}} {
		ours := b.ProjectWith(b.Real(c.network)).Fit("fit", "latent", "net")
		b.Add(harness.Row{Task: "`fit latent`", Input: c.network, Ours: ours, MaxSeconds: c.seconds, MaxBytes: harness.GB})
		a := harness.ResultOf[latent.Result](b, ours).Approximation
		b.Note("On %s an iteration samples up to %s dyads, and its sum over them is within %.2g%% of the exact one.",
			c.network, harness.Count(a.Dyads), 100*a.RelativeError)
	}
}

func benchLatentGrowth(b *harness.Bench) {
	b.Growth(harness.Row{Task: "`fit latent`"}, b.Planted(10_000, 50), b.Small(), func(in harness.Input) harness.Usage {
		return b.ProjectWith(in).Fit("fit", "latent", "net")
	})
}

func benchLatentSimulate(b *harness.Bench) {
	var tenth harness.Usage
	for _, p := range []latent.Parameters{
		{Nodes: 100_000, Dim: 2, Intercept: -7.1, PriorSD: 1}, {Nodes: 1_000_000, Dim: 2, Intercept: -9.4, PriorSD: 1},
	} {
		var edges int
		usage := harness.Timed(func() {
			net, _, err := latent.Simulate(context.Background(), p, analysis.Random(1, 0))
			b.Check(err)
			edges = net.EdgeCount()
		})
		input := harness.Count(p.Nodes) + " nodes, " + harness.Count(edges) + " edges"
		b.Add(harness.Row{Task: "`latent.Simulate`", Input: input, Ours: usage, Tenth: tenth, MaxSeconds: 5})
		tenth = usage
	}
}

// benchLatentChoices times the default fit against one that is told the prior SD and the effects.
func benchLatentChoices(b *harness.Bench) {
	const mostRatio = 4
	for _, name := range []string{"karate", "football", "school", "italy", "lastfm"} {
		p := b.ProjectWith(b.Real(name))
		fit := func(options ...string) harness.Usage {
			return harness.MedianOf(3, func(seed int) harness.Usage {
				return p.Fit(append([]string{"fit", "latent", "net", "--seed", fmt.Sprint(seed)}, options...)...)
			})
		}
		ours := fit()
		r := harness.ResultOf[latent.Result](b, ours)
		ratio := ours.Seconds / fit("--prior-sd", fmt.Sprint(float64(r.PriorSD)), "--effects", "none").Seconds
		b.Add(harness.Row{Task: "`fit latent`", Input: name, Ours: ours, Also: []harness.Target{
			harness.Targetf(ratio <= mostRatio, "%.1f times a fit with its prior SD given and `--effects none`, at most %d",
				ratio, mostRatio),
			harness.Targetf(r.Geometry, "geometry found"),
		}})
	}
}
