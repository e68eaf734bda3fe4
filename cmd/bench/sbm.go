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
	"blockfit/analysis/partition"
	"blockfit/analysis/sbm"
	"blockfit/cmd/bench/harness"
)

//go:embed sbm.py
var shapesScript string

//go:embed sbm_search.py
var searchScript string

func benchSBMOnSchool(b *harness.Bench) { againstGraphTool(b, b.Real("school"), 9) }
func benchSBMOnLastfm(b *harness.Bench) { againstGraphTool(b, b.Real("lastfm"), 3) }
func benchSBMOnPages(b *harness.Bench)  { againstGraphTool(b, b.Real("pages"), 1) }
func benchSBMOnLFR(b *harness.Bench)    { againstGraphTool(b, b.LFR(10_000), 1) }

func benchVEMGrowth(b *harness.Bench) {
	row := harness.Row{Task: "`fit sbm --method vem --k 10`, whole command"}
	b.Growth(row, b.Planted(10_000, 10), b.Planted(100_000, 10), func(input harness.Input) harness.Usage {
		usage, _, nmi := fitPlantedSBM(b, input, "--method", "vem", "--k", "10")
		b.Note("On %s, the blocks of `vem`, which has no degree correction, have an NMI of %.3f with the planted ones.",
			input.Name, nmi)
		return usage
	})
}

func benchSBMAtScale(b *harness.Bench) {
	row := harness.Row{Task: "`fit sbm`, whole command", MaxBytes: 4 * harness.GB, MaxGrowth: mostGrowth}
	b.CheckedGrowth(row, b.Small(), b.Large(), func(input harness.Input) (harness.Usage, harness.Target) {
		usage, blocks, nmi := fitPlantedSBM(b, input)
		return usage, harness.Targetf(nmi > 0.9, "%d blocks, whose NMI with the planted ones is %.3f > 0.9", blocks, nmi)
	})
}

// commandOf names a row by its command, with every option that is not the default.
func commandOf(command string, flags []string) string {
	return "`" + strings.Join(append([]string{command}, flags...), " ") + "`"
}

// medianSBM fits a block model with each seed, and returns the median usage and the median score.
func medianSBM(
	b *harness.Bench, input harness.Input, seeds int, score func(sbm.Result) float64, flags ...string,
) (harness.Usage, float64) {
	project, scores := b.ProjectWith(input), []float64{}
	usage := harness.MedianOf(seeds, func(seed int) harness.Usage {
		usage := project.Fit(append([]string{"fit", "sbm", "net", "--seed", strconv.Itoa(seed)}, flags...)...)
		scores = append(scores, score(harness.ResultOf[sbm.Result](b, usage)))
		return usage
	})
	slices.Sort(scores)
	return usage, scores[seeds/2]
}

func lengthOf(r sbm.Result) float64 { return float64(r.DescriptionLength) }

// A peerSearch is the medians of graph-tool's searches.
type peerSearch struct {
	name    string
	Seconds float64
	Length  float64 `json:"description_length"`
}

func (peer peerSearch) row(task string, input harness.Input, ours harness.Usage, length float64) harness.Row {
	return harness.Row{
		Task: task, Input: input.Name, Ours: ours, Peer: peer.name, PeerSeconds: peer.Seconds, MinSpeedup: 10,
		Also: []harness.Target{
			harness.Targetf(length <= peer.Length*(1+1e-12), "description length %.1f against %.1f", length, peer.Length),
		},
	}
}

func againstGraphTool(b *harness.Bench, input harness.Input, seeds int) {
	flags := append(unweighted(input), "--flat")
	ours, length := medianSBM(b, input, seeds, lengthOf, flags...)
	b.Add(searchWithGraphTool(b, input, seeds, false).row(commandOf("fit sbm", flags), input, ours, length))
}

// searchWithGraphTool has it search under both models, as `fit sbm` does.
func searchWithGraphTool(b *harness.Bench, input harness.Input, seeds int, nested bool) peerSearch {
	peers := filepath.Dir(b.Shared("peers/partitions.py"))
	usage := b.Python("-c", searchScript, peers, input.Edges, strconv.Itoa(seeds), strconv.FormatBool(nested))
	peer := harness.Decode[peerSearch](b, usage)
	peer.name = "graph-tool, both models"
	return peer
}

// unweighted returns the flags that make a fit ignore weights, as the peer does. Only italy has any.
func unweighted(input harness.Input) []string {
	if input.Name == "italy" {
		return []string{"--weights", "ignore"}
	}
	return nil
}

// nestedRow sets the default search beside graph-tool's and the flat one, and has graph-tool score a degree-corrected hierarchy.
func nestedRow(b *harness.Bench, input harness.Input, seeds int, peer peerSearch) harness.Row {
	flags := unweighted(input)
	ours, length := medianSBM(b, input, seeds, lengthOf, flags...)
	flat, _ := medianSBM(b, input, seeds, lengthOf, append(unweighted(input), "--flat")...)

	project := b.ProjectWith(input)
	corrected := project.Fit(append([]string{"fit", "sbm", "net", "--degree-corrected=yes"}, flags...)...)
	stated := lengthOf(harness.ResultOf[sbm.Result](b, corrected))
	levels := filepath.Join(project.Dir, "levels.csv")
	project.Run("export", "last", "--what", "levels", "-o", levels)
	judged := harness.Decode[peerSearch](b, b.Python(b.Shared("peers/hierarchy.py"), "score", input.Edges, levels)).Length

	gap := math.Abs(judged - stated)
	row := peer.row(commandOf("fit sbm", flags), input, ours, length)
	row.Also = append(row.Also,
		harness.Targetf(gap <= 1e-5, "graph-tool's score differs by %.0e ≤ 1e-5", gap),
		harness.Targetf(ours.Seconds <= 4*flat.Seconds, "%.1f times the flat search ≤ 4", ours.Seconds/flat.Seconds))
	return row
}

func againstNestedGraphTool(b *harness.Bench, seeds int, inputs ...harness.Input) {
	for _, input := range inputs {
		b.Add(nestedRow(b, input, max(seeds, 3), searchWithGraphTool(b, input, seeds, true)))
	}
}

// shaped returns one of the networks of sbm.py.
func shaped(b *harness.Bench, shape, size string) harness.Input {
	dir := b.Cached("shape-"+shape, func(dir string) { b.Python("-c", shapesScript, shape, filepath.Join(dir, "edges.csv")) })
	return harness.Input{Name: shape + ", " + size + " nodes", Edges: filepath.Join(dir, "edges.csv")}
}

func benchNestedOnReal(b *harness.Bench) {
	againstNestedGraphTool(b, 5, b.Real("football"), b.Real("school"))
	againstNestedGraphTool(b, 3, b.Real("italy"))
}

func benchNestedOnLastfm(b *harness.Bench) { againstNestedGraphTool(b, 1, b.Real("lastfm")) }

// benchNestedOnShapes takes shapes to which the search was not tuned.
func benchNestedOnShapes(b *harness.Bench) {
	againstNestedGraphTool(b, 3, shaped(b, "geometric", "1k"), shaped(b, "small-world", "1k"), shaped(b, "forest-fire", "2k"))
}

// benchNestedAtScale gives the peer one seed and one model, since graph-tool takes minutes on these networks.
func benchNestedAtScale(b *harness.Bench) {
	for _, input := range []harness.Input{b.LFR(10_000), shaped(b, "sparse-groups", "100k")} {
		peer := harness.Decode[peerSearch](b, b.Python(b.Shared("peers/hierarchy.py"), "run", input.Edges, "1"))
		peer.name = "graph-tool, degree-corrected alone"
		b.Add(nestedRow(b, input, 3, peer))
	}
}

// studyRecovery plants what a flat model without weights cannot find.
func studyRecovery(b *harness.Bench) {
	var rows [][]string
	for _, c := range []struct {
		name                      string
		groups, size              int
		within, between, contrast float64 // the chances of an edge, and how much heavier one within a group is
	}{
		{"300 groups of ten", 300, 10, 0.8, 1.0 / 3000, 0},
		{"4 groups of 30, all tied, with an eightfold contrast in weights", 4, 30, 1, 1, 8},
		{"the same, with half of the pairs tied", 4, 30, 0.5, 0.5, 8},
	} {
		random, truth := analysis.Random(1, 0), make([]int32, c.groups*c.size)
		input := harness.Input{Name: c.name, Edges: filepath.Join(b.TempDir(), "edges.csv")}
		b.WriteFile(input.Edges, func(w io.Writer) {
			fmt.Fprintln(w, "source,target,weight")
			for j := range truth {
				truth[j] = int32(j % c.groups)
				for i := range j {
					chance, weight := c.between, 1.0
					if truth[i] == truth[j] {
						chance, weight = c.within, max(c.contrast, 1)
					}
					if c.contrast > 0 {
						weight *= math.Exp(random.NormFloat64())
					}
					if random.Float64() < chance {
						fmt.Fprintf(w, "n%04d,n%04d,%g\n", i, j, weight)
					}
				}
			}
		})
		recovered := func(flags ...string) (ami float64, text string) {
			r := harness.ResultOf[sbm.Result](b, b.ProjectWith(input).Fit(append([]string{"fit", "sbm", "net"}, flags...)...))
			ami = partition.Cross(r.Labels, truth).AMI()
			return ami, fmt.Sprintf("%d, %.3f", r.Blocks, ami)
		}
		ami, nested := recovered()
		_, flat := recovered("--flat", "--weights=ignore")
		rows = append(rows, []string{c.name, nested, flat, harness.Targetf(ami > 0.9, "AMI above 0.9").String()})
	}
	b.Table("The blocks found, and their AMI with the planted groups. Weights that differ have log-normal noise with an SD of 1.",
		[]string{"Network", "`fit sbm`", "`--flat --weights ignore`", "Target"}, rows)
}

// benchVEM compares with figures that were measured once, since R's blockmodels is not packaged for
// the machines that run this.
func benchVEM(b *harness.Bench) {
	const precision = 0.005
	for _, stated := range []struct {
		name                      string
		seconds, speedup, bestICL float64
	}{{"karate", 0.37, 0, -205.09}, {"football", 5.2, 50, -1601.10}, {"school", 74.5, 50, -9609.96}} {
		input := b.Real(stated.name)
		ours, icl := medianSBM(b, input, 5, func(r sbm.Result) float64 { return float64(r.ICL) }, "--method", "vem")
		quality := harness.Targetf(icl >= stated.bestICL-precision, "ICL %.2f against the best known, %.2f", icl, stated.bestICL)
		b.Add(harness.Row{
			Task: "`fit sbm --method vem`", Input: input.Name, Ours: ours,
			Peer: "R blockmodels (stated)", PeerSeconds: stated.seconds, MinSpeedup: stated.speedup,
			Also: []harness.Target{quality},
		})
	}
}

// fitPlantedSBM measures the whole command, and how well it recovers the planted blocks.
func fitPlantedSBM(b *harness.Bench, input harness.Input, flags ...string) (usage harness.Usage, blocks int, nmi float64) {
	project := b.ProjectWith(input)
	usage = project.Run(append([]string{"fit", "sbm", "net", "--json"}, flags...)...)
	agreement := harness.ResultOf[struct{ NMI float64 }](b, project.Run("compare", "last", "attr:group", "--json"))
	return usage, harness.ResultOf[sbm.Result](b, usage).Blocks, agreement.NMI
}

// benchTwoModes reads the sources and the targets of a planted network as two sets of nodes, so each has its 50 blocks.
func benchTwoModes(b *harness.Bench) {
	project := b.Project()
	project.Run("import", b.Small().Edges, "--two-mode", "--name", "net")
	const input = "two modes of 100k nodes each, 1M edges"
	blocks := project.Fit("fit", "sbm", "net")
	b.Add(harness.Row{Task: "`fit sbm`", Input: input, Ours: blocks})
	communities := searchAndTest(project, "fit", "communities", "net")
	b.Add(harness.Row{Task: "`fit communities`", Input: input, Ours: communities})
	b.Note("With two modes of 50 planted blocks each, `fit sbm` finds %d blocks in all, and `fit communities` %d communities.",
		harness.ResultOf[sbm.Result](b, blocks).Blocks, harness.ResultOf[struct{ Blocks int }](b, communities).Blocks)
}
