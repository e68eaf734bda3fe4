package main

import (
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"blockfit/analysis"
	"blockfit/analysis/blockmodel"
	"blockfit/analysis/generative"
	"blockfit/analysis/network"
	"blockfit/cmd/bench/harness"
)

// importedAs returns a project that holds the input as net, read with these flags.
func importedAs(b *harness.Bench, in harness.Input, flags ...string) harness.Project {
	p := b.Project()
	p.Run(slices.Concat(in.ImportAs("net"), flags)...)
	return p
}

// emailAsCSV writes the email network as the peer reads it.
func emailAsCSV(b *harness.Bench) harness.Input {
	convert := func(name, header string) string {
		file, err := os.Open(b.Shared("data/" + name + ".txt.gz"))
		b.Check(err)
		defer file.Close()
		unzipped, err := gzip.NewReader(file)
		b.Check(err)
		text, err := io.ReadAll(unzipped)
		b.Check(err)
		path := filepath.Join(b.TempDir(), name+".csv")
		b.WriteFile(path, func(w io.Writer) { fmt.Fprintln(w, header+"\n"+strings.ReplaceAll(string(text), " ", ",")) })
		return path
	}
	edges, nodes := convert("email_edges", "source,target"), convert("email_departments", "id,group")
	return harness.Input{Name: "email", Edges: edges, Nodes: nodes}
}

func benchBlocksDirected(b *harness.Bench) {
	hansell := harness.Input{Edges: b.Shared("data/hansell_arcs.csv"), Nodes: b.Shared("data/hansell_nodes.csv")}
	b.Add(harness.Row{
		Task: "`fit blocks --terms mutual`", Input: "Hansell", MaxSeconds: 0.05,
		Ours: fitKnown(importedAs(b, hansell, "--directed"), 5, "--by", "sex", "--terms", "mutual"),
	})
	email := emailAsCSV(b)
	b.Add(harness.Row{
		Task: "`fit blocks --terms mutual`", Input: email.Name, MaxSeconds: 10,
		Ours: fitKnown(importedAs(b, email, "--directed"), 1, "--by", "group", "--terms", "mutual"),
	})
	for _, c := range []struct {
		in           harness.Input
		family, peer string
	}{
		{email, "bernoulli", "fixest"},
		{b.Planted(1000, 10), "bernoulli", "fixest"},
		{b.Planted(1000, 50), "bernoulli", "fixest"},
		{b.Planted(1000, 100), "bernoulli", "fixest"},
		{b.PlantedCounts(1000, 20), "poisson", "fixest-poisson"},
	} {
		ours := fitKnown(importedAs(b, c.in, "--directed"), 3, "--by", "group", "--family", c.family, "--effects", "node")
		var seconds, logLik float64
		r := harness.ResultOf[blockmodel.Result](b, ours)
		peer := b.R(b.Shared("peers/directed.R"), c.in.Edges, withoutOneNodeBlocks(b, c.in.Nodes, r), "group", c.peer)
		_, err := fmt.Sscan(string(peer.Stdout), &seconds, &logLik)
		b.Check(err)
		b.Add(harness.Row{
			Task:  "`fit blocks`, directed, " + c.family + ", node effects",
			Input: fmt.Sprintf("%s, %d blocks", c.in.Name, r.Blocks),
			Ours:  ours, Peer: "fixest, ML alone", PeerSeconds: seconds, MinSpeedup: 2,
			Also: []harness.Target{reachesMaximum(r.ML, logLik)},
		})
	}
}

// withoutOneNodeBlocks copies a node table without the nodes that a fit left out for that reason, which the peer would fit.
func withoutOneNodeBlocks(b *harness.Bench, nodes string, r blockmodel.Result) string {
	text, err := os.ReadFile(nodes)
	b.Check(err)
	rows := strings.Fields(string(text))
	for _, out := range r.LeftOut {
		if out.Reason == blockmodel.OneNodeBlock {
			isOut := func(row string) bool { return slices.Contains(out.Nodes, strings.Split(row, ",")[0]) }
			rows = slices.DeleteFunc(rows, isOut)
		}
	}
	path := filepath.Join(b.TempDir(), "nodes.csv")
	b.WriteFile(path, func(w io.Writer) { fmt.Fprintln(w, strings.Join(rows, "\n")) })
	return path
}

// reachesMaximum checks a fit against a peer's that gives the empty pairs the mean 0. Ours gives them pseudo-counts. Those cost
// their total in the log-likelihood, which is added back here, and move the effects, which may cost as much again.
func reachesMaximum(ml blockmodel.Estimates, maximum float64) harness.Target {
	const rounding = 0.01 // fixest stops that far short
	pseudo := 0.0
	for _, phi := range ml.Phi {
		if phi.Edges == 0 {
			pseudo += phi.Fitted * float64(phi.Dyads)
		}
	}
	gap := maximum - ml.LogLik - pseudo
	return harness.Targetf(-rounding < gap && gap < rounding+pseudo,
		"log-likelihood %.2f from the peer's, at most the %.0f pseudo-counts of empty pairs", math.Abs(gap), pseudo)
}

// plantedModes is a planted network with ten edges for each node, all between its even and its odd nodes.
func plantedModes(b *harness.Bench, nodes, blocks int) harness.Input {
	dir := b.Cached(fmt.Sprintf("two-modes-%d-%d", nodes, blocks), func(dir string) {
		model := harness.PlantedModel(nodes, blocks, generative.Odds)
		model.Directed, model.InWeights = true, make([]float64, nodes)
		for i, weight := range model.Weights {
			model.Weights[i], model.InWeights[i] = 2*weight*float64(1-i%2), weight*float64(i%2)
		}
		net, err := model.Draw(context.Background(), analysis.Random(uint64(nodes), 1), generative.Nodes(nodes))
		b.Check(err)
		b.WriteFile(filepath.Join(dir, "edges.csv"), func(w io.Writer) {
			fmt.Fprintln(w, "source,target")
			for edge := range net.Edges() {
				fmt.Fprintf(w, "%s,%s\n", net.IDs()[edge.Source], net.IDs()[edge.Target])
			}
		})
		b.WriteFile(filepath.Join(dir, "nodes.csv"), func(w io.Writer) {
			fmt.Fprintln(w, "id,mode,group")
			for i, id := range net.IDs() {
				fmt.Fprintf(w, "%s,%d,g%03d\n", id, 1+i%2, model.Blocks[i]+1)
			}
		})
	})
	name := fmt.Sprintf("%s nodes, %s edges", harness.Count(nodes), harness.Count(10*nodes))
	return harness.Input{Name: name, Edges: filepath.Join(dir, "edges.csv"), Nodes: filepath.Join(dir, "nodes.csv")}
}

func benchBlocksLargeShapes(b *harness.Bench) {
	add := func(shape string, in harness.Input) {
		b.Add(harness.Row{
			Task: "`fit blocks`, " + shape + ", 50 blocks, whole command", Input: in.Name,
			MaxSeconds: 30, MaxBytes: 3 * harness.GB,
			Ours: importedAs(b, in, "--"+shape).Run("fit", "blocks", "net", "--by", "group"),
		})
	}
	add("directed", b.Large())
	add("two-mode", plantedModes(b, 1_000_000, 50))
}

// benchBlocksUnobserved leaves random pairs unobserved. From one row to the next, the time that they add should grow at most
// tenfold.
func benchBlocksUnobserved(b *harness.Bench) {
	const nodes = 100_000
	in, ids := b.Small(), network.NumberedIDs(nodes)
	edges, err := os.ReadFile(in.Edges)
	b.Check(err)
	tied := map[string]bool{}
	for row := range strings.FieldsSeq(string(edges)) {
		tied[row] = true
	}
	complete := fitKnown(importedAs(b, in, "--directed"), 1, "--by", "group")
	b.Add(harness.Row{Task: "`fit blocks`, directed", Input: in.Name, Ours: complete})
	before := 0.0
	for _, count := range []int{10_000, 100_000, 1_000_000} {
		file, random := filepath.Join(b.TempDir(), "unobserved.csv"), analysis.Random(1, 0)
		b.WriteFile(file, func(w io.Writer) {
			fmt.Fprintln(w, "source,target")
			for range count {
				i, j := random.IntN(nodes), random.IntN(nodes)
				if row := ids[i] + "," + ids[j]; i != j && !tied[row] {
					fmt.Fprintln(w, row)
				}
			}
		})
		ours := fitKnown(importedAs(b, in, "--directed", "--unobserved", file), 1, "--by", "group")
		added := ours.Seconds - complete.Seconds
		task := "`fit blocks`, directed, " + harness.Count(count) + " pairs unobserved"
		row := harness.Row{Task: task, Input: in.Name, Ours: ours}
		if before > 0 {
			row.Also = []harness.Target{harness.Targetf(added <= 10*before, "they add %.1f times as much ≤ 10", added/before)}
		}
		b.Add(row)
		before = added
	}
}

// benchBlocksMany checks that each fit meets the likelihood equations, and finds the planted cohesion.
func benchBlocksMany(b *harness.Bench) {
	for _, c := range []struct {
		in      harness.Input
		task    string
		seconds float64
		flags   []string
	}{
		{b.Planted(20_000, 100), "ties", 1.4, nil},
		{b.Planted(20_000, 100), "ties, 15,000 clusters", 1.4, []string{"--cluster", "home"}},
		{b.PlantedCounts(20_000, 100), "counts", 1.4, nil},
		{b.Planted(100_000, 100), "ties", 3, nil},
		{b.Planted(20_000, 250), "ties", 13, nil},
		{b.PlantedCounts(20_000, 250), "counts", 13, nil},
	} {
		p := b.ProjectWith(c.in)
		p.Run("attrs", "net", "--set", "home = born || '/' || years || region")
		ours := p.Run(append([]string{"fit", "blocks", "net", "--by", "group", "--json"}, c.flags...)...)
		r, cohesive := harness.ResultOf[blockmodel.Result](b, ours), 0
		for _, phi := range r.ML.Phi {
			cohesive += analysis.OneIf(phi.Finding && phi.R == phi.S)
		}
		b.Add(harness.Row{
			Task: "`fit blocks`, " + c.task + ", whole command", Input: fmt.Sprintf("%s, %d blocks", c.in.Name, r.Blocks),
			Ours: ours, MaxSeconds: c.seconds, Also: []harness.Target{
				fitsTotals(b, ours),
				harness.Targetf(cohesive == r.Blocks, "%d blocks found cohesive", cohesive),
			},
		})
	}
}
