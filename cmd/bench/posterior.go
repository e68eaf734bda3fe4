package main

import (
	_ "embed"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"blockfit/analysis"
	"blockfit/analysis/network"
	"blockfit/analysis/partition"
	"blockfit/analysis/sbm"
	"blockfit/cmd/bench/enumeration"
	"blockfit/cmd/bench/harness"
)

//go:embed posterior.py
var samplerScript string

// peerPosterior is what graph-tool's two chains gave.
type peerPosterior struct {
	Seconds, ESS float64
	Mean         float64 `json:"description_length_mean"`
	SD           float64 `json:"description_length_sd"`
}

func (p peerPosterior) standardError() float64 { return p.SD / math.Sqrt(p.ESS) }

func sampleWithGraphTool(b *harness.Bench, edges string, nested, corrected bool, seconds int) peerPosterior {
	peers := filepath.Dir(b.Shared("peers/hierarchy.py"))
	return harness.Decode[peerPosterior](b, b.Python("-c", samplerScript, peers, edges, strconv.Itoa(seconds),
		strconv.FormatBool(nested), strconv.FormatBool(corrected)))
}

// samplePosterior measures the whole command.
func samplePosterior(b *harness.Bench, input harness.Input, nested bool, flags ...string) (harness.Usage, *sbm.Posterior) {
	command := []string{"fit", "sbm", "net", "--posterior", "--flat=" + strconv.FormatBool(!nested), "--json"}
	usage := b.ProjectWith(input).Run(append(command, flags...)...)
	return usage, harness.ResultOf[sbm.Result](b, usage).Posterior
}

func standardError(p *sbm.Posterior) float64 { return p.LengthSD / math.Sqrt(p.ESS) }

func benchFlatPosterior(b *harness.Bench)   { raceGraphToolsSampler(b, false) }
func benchNestedPosterior(b *harness.Bench) { raceGraphToolsSampler(b, true) }

// raceGraphToolsSampler compares the times for a thousand effective draws of the length. Ours includes the searches and the
// warm-up, and graph-tool's leaves out its search. It samples the model that ours chose. The proposals were not tuned on davis or
// on the planted groups.
func raceGraphToolsSampler(b *harness.Bench, nested bool) {
	const draws = 1000
	inputs := []harness.Input{b.Real("karate"), b.Real("football"), b.Real("school")}
	for _, name := range []string{"davis", "fungus"} {
		inputs = append(inputs, harness.Input{Name: name + ", as one mode", Edges: b.Shared("data/" + name + "_edges.csv")})
	}
	planted, _ := planting{groups: 5, nodes: 500, signal: 4}.write(b, 0)
	for _, input := range append(inputs, planted) {
		usage, ours := samplePosterior(b, input, nested)
		corrected := harness.ResultOf[sbm.Result](b, usage).DegreeCorrected
		usage.Seconds *= draws / ours.ESS
		peer := sampleWithGraphTool(b, input.Edges, nested, corrected, 4)
		row := harness.Row{
			Task: "`fit sbm --posterior`, for 1,000 effective draws", Input: input.Name, Ours: usage,
			Peer: "graph-tool", PeerSeconds: peer.Seconds * draws / peer.ESS, MinSpeedup: 10,
			Also: []harness.Target{harness.Targetf(ours.Mixed, "the chains mixed")},
		}
		gap, spread := math.Abs(ours.LengthMean-peer.Mean), math.Hypot(standardError(ours), peer.standardError())
		if !nested { // graph-tool's nested sampler misses the exact mean, as the study of enumerations shows
			row.Task = "`fit sbm --flat --posterior`, for 1,000 effective draws"
			row.Also = append(row.Also,
				harness.Targetf(gap <= 4*spread, "mean length %.2f against %.2f, ± %.2f", ours.LengthMean, peer.Mean, spread))
		}
		b.Add(row)
	}
}

// tiedPairs returns the edges among some nodes.
func tiedPairs(nodes int, tied func(i, j int) bool) (edges [][2]int) {
	for j := range nodes {
		for i := range j {
			if tied(i, j) {
				edges = append(edges, [2]int{i, j})
			}
		}
	}
	return edges
}

// writeGraph writes a network whose ids sort as the nodes' numbers do.
func writeGraph(b *harness.Bench, name string, nodes int, edges [][2]int) harness.Input {
	dir, ids := b.TempDir(), network.NumberedIDs(nodes)
	input := harness.Input{Name: name, Edges: filepath.Join(dir, "edges.csv"), Nodes: filepath.Join(dir, "nodes.csv")}
	b.WriteFile(input.Edges, func(w io.Writer) {
		fmt.Fprintln(w, "source,target")
		for _, edge := range edges {
			fmt.Fprintf(w, "%s,%s\n", ids[edge[0]], ids[edge[1]])
		}
	})
	b.WriteFile(input.Nodes, func(w io.Writer) { fmt.Fprintln(w, "id\n"+strings.Join(ids, "\n")) })
	return input
}

func studyPosteriorExact(b *harness.Bench) {
	var rows [][]string
	for _, graph := range []struct {
		name string
		tied func(i, j int) bool
	}{
		{"two cliques with a bridge", func(i, j int) bool { return j < 5 || i >= 5 || j == i+1 }},
		{"nearly complete bipartite", func(i, j int) bool { return i < 4 && j >= 4 && j != i+4 || j == 1 }},
	} {
		edges := tiedPairs(enumeration.Nodes, graph.tied)
		input := writeGraph(b, graph.name, enumeration.Nodes, edges)
		all := enumeration.New(edges)
		for k, model := range []string{"flat, plain", "flat, corrected", "nested, plain", "nested, corrected"} {
			corrected, nested := k%2 == 1, k >= 2
			mean, blocks := all.Posterior(corrected, nested)
			_, ours := samplePosterior(b, input, nested, "--effort=10", "--degree-corrected="+[]string{"no", "yes"}[k%2])
			for _, f := range ours.Blocks {
				blocks[f.Number] -= f.Share
			}
			gap := max(slices.Max(blocks), -slices.Min(blocks))
			met := ours.Mixed && math.Abs(ours.LengthMean-mean) <= 4*standardError(ours) && gap <= 0.015
			peer := ""
			if corrected {
				theirs := sampleWithGraphTool(b, input.Edges, nested, corrected, 1)
				peer = fmt.Sprintf("%.3f ± %.3f", theirs.Mean, theirs.standardError())
			}
			rows = append(rows, []string{
				graph.name, model, fmt.Sprintf("%.3f", mean), fmt.Sprintf("%.3f ± %.3f", ours.LengthMean, standardError(ours)),
				peer, fmt.Sprintf("%.4f", gap), harness.Targetf(met, "within 4 errors, and 0.015").String(),
			})
		}
	}
	b.Table("The posterior of nine nodes, against the sum over every partition or hierarchy.",
		[]string{"Graph", "Model", "Exact mean length", "Sampled", "graph-tool", "Largest error in P(B)", "Target"}, rows)
}

// A planting is a network of equal groups with a mean degree c. Its signal is (c_in - c_out)² / (K² c), and K groups can be
// detected in a large network if that is above 1: Decelle, Krzakala, Moore and Zdeborová, Phys. Rev. E 84, 066106 (2011).
type planting struct {
	groups, nodes int
	signal        float64
}

const plantedDegree = 8

func (p planting) write(b *harness.Bench, stream int) (input harness.Input, truth []int32) {
	random := analysis.Random(1, uint64(stream))
	truth = make([]int32, p.nodes)
	for v := range truth {
		truth[v] = random.Int32N(int32(p.groups))
	}
	contrast := float64(p.groups) * math.Sqrt(p.signal*plantedDegree)
	between := plantedDegree - contrast/float64(p.groups)
	edges := tiedPairs(p.nodes, func(i, j int) bool {
		return random.Float64()*float64(p.nodes) < between+contrast*float64(analysis.OneIf(truth[i] == truth[j]))
	})
	return writeGraph(b, fmt.Sprintf("%d nodes in %d planted groups", p.nodes, p.groups), p.nodes, edges), truth
}

// A calibration counts nodes by the tenth that is nearest to the probability of their likeliest block.
type calibration [10]struct{ nodes, stated, right float64 }

// add counts a node as right if its likeliest block is that of most of its planted group. Several groups may have the same
// block, so a posterior that joins groups is judged on what it does claim.
func (c *calibration) add(memberships *sbm.Memberships, truth []int32) {
	labels := memberships.Labels()
	homes := map[int32]partition.Cell{}
	for _, cell := range partition.Cross(truth, labels).Cells {
		if cell.Nodes > homes[cell.Row].Nodes {
			homes[cell.Row] = cell
		}
	}
	for v, r := range labels {
		probability := memberships.Probability(int32(v), r)
		tenth := &c[min(int(10*probability-0.5), 9)]
		tenth.nodes++
		tenth.stated += probability
		tenth.right += float64(analysis.OneIf(homes[truth[v]].Column == r))
	}
}

func (c *calibration) rows(networks string) (rows [][]string) {
	for tenth := 5; tenth < len(c); tenth++ {
		n := c[tenth].nodes
		want, got := c[tenth].stated/n, c[tenth].right/n
		margin := 0.01 + 3*math.Sqrt(want*(1-want)/n)
		rows = append(rows, []string{
			networks, fmt.Sprintf("%d%%", 10*tenth+10), fmt.Sprint(n),
			fmt.Sprintf("%.1f%%", 100*want), fmt.Sprintf("%.1f%%", 100*got),
			harness.Targetf(math.Abs(got-want) <= margin, "within %.1f points", 100*margin).String(),
		})
	}
	return rows
}

// studyPosteriorCalibration plants groups so weak that the shortest description often has a single block. The sampler was
// tuned on other networks of these kinds.
func studyPosteriorCalibration(b *harness.Bench) {
	const firstStream = 100
	plantings := append(slices.Repeat([]planting{{2, 300, 2}, {3, 240, 2.2}}, 3),
		planting{2, 1000, 2}, planting{3, 1200, 2.2}, planting{2, 2000, 2})
	var all, mixed calibration
	var networks [][]string
	settled := 0
	for k, planted := range plantings {
		input, truth := planted.write(b, firstStream+k)
		_, p := samplePosterior(b, input, true)
		all.add(p.Memberships, truth)
		if p.Mixed {
			mixed.add(p.Memberships, truth)
			settled++
		}
		networks = append(networks, []string{
			input.Name, fmt.Sprintf("%.2f", p.BlocksMean), fmt.Sprintf("%.0f", min(p.ESS, p.BlocksESS)),
			[]string{"no", "yes"}[analysis.OneIf(p.Mixed)],
		})
	}
	caption := fmt.Sprintf("The default posterior of networks with a mean degree of %d, and about twice the least signal that "+
		"can be detected. The chains mixed in %d of the %d.", plantedDegree, settled, len(plantings))
	b.Table(caption, []string{"Network", "Mean blocks", "Effective draws", "Mixed"}, networks)
	rows := all.rows("all")
	if settled < len(plantings) {
		rows = append(mixed.rows("mixed"), rows...)
	}
	b.Table("How often a node's likeliest block is that of most of its planted group, in those networks. "+
		"Where the posterior favours a single block, every node is right and counts near 100%.",
		[]string{"Networks", "Probability, about", "Nodes", "Mean probability", "Right", "Target"}, rows)
}
