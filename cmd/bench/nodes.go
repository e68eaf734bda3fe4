package main

import (
	_ "embed"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"blockfit/cmd/bench/harness"
)

//go:embed nodes.py
var nodesScript string

// A measuredNode is a row of `nodes --json`.
type measuredNode struct {
	ID          string
	Betweenness float64
	SE          float64 `json:"betweenness_se"`
}

// measureNodes times the whole command, which lists the nodes from the highest betweenness.
func measureNodes(b *harness.Bench, input harness.Input, options ...string) (harness.Usage, []measuredNode) {
	usage := b.ProjectWith(input).Run(append([]string{"nodes", "net", "--json"}, options...)...)
	return usage, harness.Decode[[]measuredNode](b, usage)
}

func benchNodes(b *harness.Bench) {
	for _, input := range []harness.Input{b.Real("lastfm"), b.Planted(10_000, 20), b.Real("pages")} {
		ours, nodes := measureNodes(b, input)
		peer := harness.Decode[struct {
			Seconds     float64
			IDs         []string
			Betweenness []float64
		}](b, b.Python("-c", nodesScript, input.Edges))
		gap := 0.0
		for _, node := range nodes {
			want := 0.0 // of a node without an edge
			if k, found := slices.BinarySearch(peer.IDs, node.ID); found {
				want = peer.Betweenness[k]
			}
			gap = max(gap, math.Abs(node.Betweenness-want)/max(1, want))
		}
		b.Add(harness.Row{
			Task: "`nodes`, whole command", Input: input.Name, Ours: ours,
			Peer: "igraph betweenness", PeerSeconds: peer.Seconds, MinSpeedup: 2,
			Also: []harness.Target{harness.Targetf(gap < 1e-8, "equal to %.0e", gap)},
		})
	}
}

// benchSampledNodes times the default on networks where it samples, and checks the stated errors against exact values.
func benchSampledNodes(b *harness.Bench) {
	row := harness.Row{Task: "`nodes --by`, sampled, whole command"}
	b.Growth(row, b.Small(), b.Large(), func(in harness.Input) harness.Usage {
		usage, _ := measureNodes(b, in, "--by", "group")
		return usage
	})
	const highest, sources, samples = 100, 500, 10
	lastfm := b.Real("lastfm")
	_, exact := measureNodes(b, lastfm)
	var covers tally
	var errors []float64
	for seed := range samples {
		_, sampled := measureNodes(b, lastfm, "--sources", fmt.Sprint(sources), "--seed", fmt.Sprint(seed+1))
		for _, want := range exact[:highest] {
			got := sampled[slices.IndexFunc(sampled, func(node measuredNode) bool { return node.ID == want.ID })]
			covers.add(math.Abs(got.Betweenness-want.Betweenness) <= 2*got.SE)
			errors = append(errors, math.Abs(got.Betweenness/want.Betweenness-1))
		}
	}
	b.Note("From %d sampled nodes of lastfm, the %d highest values of betweenness are off by %.0f%% on average, and within two "+
		"standard errors in %s.", sources, highest, 100*floats.Sum(errors)/float64(len(errors)), covers)
}
