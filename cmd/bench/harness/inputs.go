package harness

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"blockfit/analysis"
	"blockfit/analysis/generative"
	"blockfit/analysis/network"
)

// An Input is a network as CSV files.
type Input struct {
	Name         string // for the tables
	Edges, Nodes string // paths; Nodes may be empty
}

// ImportAs returns the arguments that import the input under a name.
func (in Input) ImportAs(name string) []string {
	args := []string{"import", in.Edges, "--name", name}
	if in.Nodes != "" {
		args = append(args, "--nodes", in.Nodes)
	}
	return args
}

// Real returns a public network: karate, football, school, italy, lastfm or pages. It skips the rest
// of the study if the data are absent.
func (b *Bench) Real(name string) Input {
	input := Input{Name: name, Edges: b.Shared("data/" + name + "_edges.csv")}
	if name != "karate" && name != "football" {
		input.Nodes = b.Shared("data/" + name + "_nodes.csv")
	}
	return input
}

// Cached returns the folder that is kept under key between runs. If there is none yet, it calls fill to make the contents.
func (b *Bench) Cached(key string, fill func(dir string)) string {
	cache, err := os.UserCacheDir()
	b.Check(err)
	dir := filepath.Join(cache, "blockfit-bench", key)
	if _, err := os.Stat(dir); err == nil {
		return dir
	}
	b.Check(os.MkdirAll(filepath.Dir(dir), 0o755))
	partial, err := os.MkdirTemp(filepath.Dir(dir), "partial")
	b.Check(err)
	defer os.RemoveAll(partial)
	fill(partial)
	if err := os.Rename(partial, dir); !errors.Is(err, os.ErrExist) { // another run may have been first
		b.Check(err)
	}
	return dir
}

// WriteFile makes a file from what write prints.
func (b *Bench) WriteFile(path string, write func(w io.Writer)) {
	file, err := os.Create(path)
	b.Check(err)
	buffered := bufio.NewWriter(file)
	write(buffered)
	b.Check(errors.Join(buffered.Flush(), file.Close()))
}

func (b *Bench) cachedInput(name, key string, fill func(Input)) Input {
	inputIn := func(dir string) Input {
		return Input{name, filepath.Join(dir, "net_edges.csv"), filepath.Join(dir, "net_nodes.csv")}
	}
	return inputIn(b.Cached(key, func(dir string) { fill(inputIn(dir)) }))
}

// LFR returns NetworKit's LFR benchmark graph, whose node table has the column group.
func (b *Bench) LFR(nodes int) Input {
	return b.cachedInput("LFR, "+Count(nodes)+" nodes", fmt.Sprint("lfr-", nodes), func(in Input) {
		b.Python(b.Shared("peers/partitions.py"), "lfr", strconv.Itoa(nodes), "7", filepath.Join(filepath.Dir(in.Edges), "net"))
	})
}

// Small is a planted network of 100,000 nodes, 1M edges and 50 blocks.
func (b *Bench) Small() Input { return b.Planted(100_000, 50) }

// Large is ten times [Bench.Small].
func (b *Bench) Large() Input { return b.Planted(1_000_000, 50) }

// Planted returns a simulated network with text ids, about ten edges for each node, heavy-tailed degrees
// and shuffled rows. Its node table has the planted block as group, and sex, born, years and region,
// which have no effect.
func (b *Bench) Planted(nodes, blocks int) Input { return b.planted(nodes, blocks, generative.Odds) }

// PlantedCounts is [Bench.Planted] with Poisson counts as weights.
func (b *Bench) PlantedCounts(nodes, blocks int) Input {
	return b.planted(nodes, blocks, generative.Counts)
}

func (b *Bench) planted(nodes, blocks int, link generative.Link) Input {
	name := fmt.Sprintf("%s nodes, %s edges", Count(nodes), Count(10*nodes))
	return b.cachedInput(name, fmt.Sprintf("planted-%d-%d-%d", nodes, blocks, link), func(in Input) {
		model := PlantedModel(nodes, blocks, link)
		random := analysis.Random(uint64(nodes), 1)
		net, err := model.Draw(context.Background(), random, generative.Nodes(nodes))
		b.Check(err)
		b.WriteFile(in.Edges, func(w io.Writer) { writeShuffled(w, net) })
		b.WriteFile(in.Nodes, func(w io.Writer) {
			fmt.Fprintln(w, "id,group,sex,born,years,region")
			for i, id := range net.IDs() {
				fmt.Fprintf(w, "%s,g%03d,%c,%d,%d,r%d\n", id, model.Blocks[i]+1,
					"FMM"[random.IntN(3)], 1935+random.IntN(50), random.IntN(25), random.IntN(28))
			}
		})
	})
}

// AgeSlope is the coefficient of the difference in age in [Bench.PlantedAges].
const AgeSlope = -0.05

// PlantedAges is like [Bench.PlantedCounts], but the rates fall with the difference in age. Its node table has group, the exact
// age, which is different for every node, and its 70 whole years.
func (b *Bench) PlantedAges(nodes, blocks int) Input {
	name := fmt.Sprintf("%s nodes, %d blocks", Count(nodes), blocks)
	return b.cachedInput(name, fmt.Sprintf("planted-ages-%d-%d", nodes, blocks), func(in Input) {
		model, random := PlantedModel(nodes, blocks, generative.Counts), analysis.Random(uint64(nodes), 3)
		age := make([]float64, nodes)
		for i := range age {
			age[i] = 18 + 70*random.Float64()
			model.Weights[i] *= 1.5 // for the counts that are dropped below
		}
		net, err := model.Draw(context.Background(), random, generative.Nodes(nodes))
		b.Check(err)
		b.WriteFile(in.Edges, func(w io.Writer) {
			fmt.Fprintln(w, "source,target,weight")
			for edge := range net.Edges() {
				kept := 0
				for range int(edge.Weight) {
					kept += analysis.OneIf(random.Float64() < math.Exp(AgeSlope*math.Abs(age[edge.Source]-age[edge.Target])))
				}
				if kept > 0 {
					fmt.Fprintf(w, "%s,%s,%d\n", net.IDs()[edge.Source], net.IDs()[edge.Target], kept)
				}
			}
		})
		b.WriteFile(in.Nodes, func(w io.Writer) {
			fmt.Fprintln(w, "id,group,age,years")
			for i, id := range net.IDs() {
				fmt.Fprintf(w, "%s,g%03d,%.9f,%d\n", id, model.Blocks[i]+1, age[i], int(age[i]))
			}
		})
	})
}

// PlantedModel has blocks of unequal size and Pareto weights of index 2. About three edges in five lie
// within blocks, and one block pair in five has five times the rate of the others.
func PlantedModel(nodes, blocks int, link generative.Link) generative.BlockSampler {
	random := analysis.Random(uint64(nodes), 0)
	model := generative.BlockSampler{Law: generative.Law{Link: link}}
	mass, total := make([]float64, blocks), 0.0
	for range nodes {
		block := int32(float64(blocks) * math.Pow(random.Float64(), 1.3))
		weight := min(math.Exp(random.ExpFloat64()/2), math.Sqrt(float64(nodes)))
		model.Blocks, model.Weights = append(model.Blocks, block), append(model.Weights, weight)
		mass[block] += weight
		total += weight
	}
	ends := 20 * float64(nodes)
	for r := range blocks {
		model.Rates = append(model.Rates, make([]float64, blocks))
		for s := range r {
			rate := 0.4 * ends / (total * total) / 1.8
			if random.IntN(5) == 0 {
				rate *= 5
			}
			model.Rates[r][s], model.Rates[s][r] = rate, rate
		}
		model.Rates[r][r] = 0.62 * ends / (total * mass[r])
	}
	return model
}

func writeShuffled(w io.Writer, net *network.Network) {
	random := analysis.Random(uint64(net.NodeCount()), 2)
	edges := slices.Collect(net.Edges())
	random.Shuffle(len(edges), func(a, b int) { edges[a], edges[b] = edges[b], edges[a] })
	header, row := "source,target\n", "%[1]s,%[2]s\n"
	if net.Weighted() {
		header, row = "source,target,weight\n", "%s,%s,%.0f\n"
	}
	fmt.Fprint(w, header)
	for _, edge := range edges {
		if random.IntN(2) == 0 {
			edge.Source, edge.Target = edge.Target, edge.Source
		}
		fmt.Fprintf(w, row, net.IDs()[edge.Source], net.IDs()[edge.Target], edge.Weight)
	}
}
