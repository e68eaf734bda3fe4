package main

import (
	"context"
	_ "embed"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strconv"

	"blockfit/analysis"
	"blockfit/analysis/community"
	"blockfit/analysis/network"
	"blockfit/cmd/bench/harness"
)

//go:embed communities.py
var communitiesScript string

// A communityCase is a method, the peer that it is timed against, and its targets.
type communityCase struct {
	method, peer string
	speedup      float64
	slack        float64 // how far our modularity may fall below the peer's
	whole        bool    // the time includes start-up, loading and storing
}

const igraphLeiden = "igraph Leiden, to convergence"

func benchLeiden(b *harness.Bench) {
	c := communityCase{method: "leiden", peer: igraphLeiden, speedup: 3, slack: 1e-4}
	c.run(b, 5, b.Real("lastfm"))
	c.speedup, c.whole = 2, true
	c.run(b, 3, b.Real("pages"), b.LFR(100_000))
	shapes := communityShapes(b, 50_000)
	c.run(b, 1, shapes[:2]...) // on these the peer takes many seconds
	c.run(b, 3, shapes[2:]...)
}

func benchLouvain(b *harness.Bench) {
	c := communityCase{method: "louvain", peer: "NetworKit PLM", speedup: 1}
	c.run(b, 5, b.Real("lastfm"))
	c.speedup = 2
	c.run(b, 5, b.Real("pages"), b.LFR(100_000))
	c.run(b, 3, communityShapes(b, 100_000)...)
	c.run(b, 1, b.Large())
}

// communityShapes are networks of planted groups that differ in what makes a search slow. In the sparse one, only rewirings
// settle the test against chance.
func communityShapes(b *harness.Bench, fewestEdges int) (inputs []harness.Input) {
	for k, shape := range []struct {
		name                 string
		nodes, edges, groups int
		inside               float64 // the share of the edges that are drawn within a group
		skew                 float64 // an end is the node at the share u^skew of the way through the list, for a uniform u
	}{
		{"sparse", 28_000, 100_000, 40, 0.45, 1.5},
		{"weak groups", 20_000, 200_000, 20, 0.3, 1.5},
		{"hubs", 50_000, 200_000, 30, 0.7, 5},
		{"dense", 2000, 300_000, 10, 0.3, 1},
		{"many groups", 100_000, 500_000, 3000, 0.75, 1},
		{"clear groups", 28_000, 93_000, 30, 0.7, 2},
		{"small", 9000, 50_000, 15, 0.7, 2},
	} {
		if shape.edges < fewestEdges {
			continue
		}
		dir := b.Cached("communities-"+shape.name, func(dir string) {
			b.WriteFile(filepath.Join(dir, "edges.csv"), func(w io.Writer) {
				random := analysis.Random(uint64(k), 0)
				pick := func(n int) int { return int(float64(n) * math.Pow(random.Float64(), shape.skew)) }
				drawn := map[[2]int]bool{}
				fmt.Fprintln(w, "source,target")
				for len(drawn) < shape.edges {
					i, j := pick(shape.nodes), pick(shape.nodes)
					if random.Float64() < shape.inside {
						j = j - j%shape.groups + i%shape.groups
					}
					if pair := [2]int{min(i, j), max(i, j)}; i != j && !drawn[pair] {
						drawn[pair] = true
						fmt.Fprintf(w, "%d,%d\n", i, j)
					}
				}
			})
		})
		name := fmt.Sprintf("%s: %s nodes, %s edges", shape.name, harness.Count(shape.nodes), harness.Count(shape.edges))
		inputs = append(inputs, harness.Input{Name: name, Edges: filepath.Join(dir, "edges.csv")})
	}
	return inputs
}

func benchEigenvector(b *harness.Bench) {
	c := communityCase{method: "eigenvector", peer: "igraph leading eigenvector", speedup: 2}
	c.run(b, 3, b.Real("lastfm"), b.Real("pages"))
}

func benchMajority(b *harness.Bench) {
	c := communityCase{method: "majority", peer: "igraph label propagation", speedup: 2}
	c.run(b, 5, b.Real("lastfm"), b.Real("pages"), b.LFR(100_000))
}

func benchBetweenness(b *harness.Bench) {
	c := communityCase{method: "betweenness", peer: "igraph edge betweenness", speedup: 2}
	c.run(b, 5, b.Real("football"))
	c.run(b, 1, b.Planted(200, 5))
}

// searchAndTest runs a fit, and takes as its time the search with its checks and its test against chance.
func searchAndTest(project harness.Project, args ...string) harness.Usage {
	usage := project.Fit(args...)
	usage.Seconds += harness.Decode[struct {
		Seconds float64 `json:"test_seconds"`
	}](project.Bench, usage).Seconds
	return usage
}

func (c communityCase) run(b *harness.Bench, seeds int, inputs ...harness.Input) {
	type found struct{ Seconds, Modularity float64 }
	options := []string{"--method", c.method}
	task, measure := commandOf("fit communities", options), searchAndTest
	if c.whole {
		task, options = "`fit communities`, whole command", []string{"--json"}
		measure = harness.Project.Run
	}
	for _, input := range inputs {
		project, modularities, searches := b.ProjectWith(input), []float64{}, []float64{}
		ours := harness.MedianOf(seeds, func(seed int) harness.Usage {
			command := []string{"fit", "communities", "net", "--seed", strconv.Itoa(seed)}
			usage := measure(project, append(command, options...)...)
			modularities = append(modularities, harness.ResultOf[found](b, usage).Modularity)
			searches = append(searches, harness.Decode[found](b, usage).Seconds)
			return usage
		})
		slices.Sort(modularities)
		slices.Sort(searches)
		q := modularities[seeds/2]
		peer := harness.Decode[found](b, b.Python("-c", communitiesScript, c.method, input.Edges, strconv.Itoa(seeds)))
		quality := harness.Targetf(q >= peer.Modularity-c.slack-1e-12, "Q %.5f against %.5f", q, peer.Modularity)
		b.Note("%s on %s: the search with its checks, but without its test, is %.1f times as fast as the peer.",
			c.method, input.Name, peer.Seconds/searches[seeds/2])
		b.Add(harness.Row{
			Task: task, Input: input.Name, Ours: ours,
			Peer: c.peer, PeerSeconds: peer.Seconds, MinSpeedup: c.speedup,
			Also: []harness.Target{quality},
		})
	}
}

// mostGrowth is how many times as long a search may take on a million nodes as on a tenth of that.
const mostGrowth = 15

func benchCommunitiesAtScale(b *harness.Bench) {
	type scored struct{ Modularity float64 }
	planted := map[harness.Input]float64{}
	b.Growth(harness.Row{Task: "`assortativity --permutations 99`"}, b.Small(), b.Large(), func(in harness.Input) harness.Usage {
		usage := b.ProjectWith(in).Fit("assortativity", "net", "--by", "group", "--permutations", "99")
		planted[in] = harness.ResultOf[scored](b, usage).Modularity
		return usage
	})
	for _, flags := range [][]string{nil, {"--method", "louvain"}} {
		row := harness.Row{Task: commandOf("fit communities", flags) + ", whole command", MaxBytes: 2 * harness.GB}
		row.MaxGrowth = mostGrowth
		b.CheckedGrowth(row, b.Small(), b.Large(), func(in harness.Input) (harness.Usage, harness.Target) {
			project := b.ProjectWith(in)
			usage := harness.MedianOf(3, func(seed int) harness.Usage { // the rounds of a search vary with its seed
				command := []string{"fit", "communities", "net", "--json", "--seed", strconv.Itoa(seed)}
				return project.Run(append(command, flags...)...)
			})
			q := harness.ResultOf[scored](b, usage).Modularity
			return usage, harness.Targetf(q >= planted[in], "Q %.5f against the planted blocks' %.5f", q, planted[in])
		})
	}
	row := harness.Row{Task: "`compare` of two partitions, whole command"}
	b.Growth(row, b.Small(), b.Large(), func(in harness.Input) harness.Usage {
		return b.ProjectWith(in).Run("compare", "attr:group", "attr:born")
	})
	b.Note("Times of `fit communities` include its checks and its test against chance, which the peers do not make. " +
		"A peer's time also leaves out starting and reading.")
}

// studyChance measures how often networks without groups are said to have communities, or groups.
func studyChance(b *harness.Bench) {
	var rows [][]string
	for k, design := range []struct {
		name           string
		nodes, repeats int
		hubs, closure  bool
	}{
		{"random", 200, 200, false, false},
		{"random, with hubs", 200, 200, true, false},
		{"random, with hubs", 4000, 40, true, false},
		{"friends of friends become friends", 200, 100, false, true},
	} {
		var higher, groups tally
		for repeat := range uint64(design.repeats) {
			net := groupless(b, design.nodes, design.hubs, design.closure, analysis.Random(uint64(k), repeat))
			options := community.DefaultOptions()
			options.Seed = repeat
			found, err := community.Fit(context.Background(), net, options)
			b.Check(err)
			b.Check(found.Test(context.Background(), net, options, nil))
			higher.add(found.Baseline.Higher)
			groups.add(found.Baseline.Higher && found.Checks.Groups())
		}
		rows = append(rows, []string{design.name, strconv.Itoa(design.nodes), higher.String(), groups.String()})
	}
	b.Table("How often `fit communities` finds more than chance in networks without groups",
		[]string{"Network", "Nodes", "Higher than chance", "And called groups"}, rows)
}

// groupless draws about four edges for each node. With closure, every second edge joins two neighbours of one node.
func groupless(b *harness.Bench, nodes int, hubs, closure bool, random *rand.Rand) *network.Network {
	var edges network.EdgeList
	neighbours := make([][]int32, nodes)
	pick := func() int32 {
		if hubs {
			return int32(float64(nodes) * math.Pow(random.Float64(), 2))
		}
		return random.Int32N(int32(nodes))
	}
	for len(edges.Sources) < 4*nodes {
		i, j := pick(), pick()
		if around := neighbours[i]; closure && len(edges.Sources)%2 == 1 && len(edges.Sources) > nodes {
			if len(around) < 2 {
				continue
			}
			i, j = around[random.IntN(len(around))], around[random.IntN(len(around))]
		}
		if i != j && !slices.Contains(neighbours[i], j) {
			edges.Add(i, j)
			neighbours[i], neighbours[j] = append(neighbours[i], j), append(neighbours[j], i)
		}
	}
	net, err := network.FromEdges(network.NumberedIDs(nodes), edges, false)
	b.Check(err)
	return net
}
