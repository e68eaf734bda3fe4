package mergesplit

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"blockfit/analysis"
	"blockfit/analysis/network"
	"blockfit/analysis/sbm/internal/description"
)

// A shape is a kind of network.
type shape struct {
	name                              string
	directed, twoMode, counts, scored bool
}

var shapes = []shape{
	{name: "simple"},
	{name: "directed", directed: true},
	{name: "counts", counts: true},
	{name: "scored", scored: true},
	{name: "two modes with counts", twoMode: true, counts: true},
	{name: "two modes with scores", twoMode: true, scored: true},
	{name: "directed with counts", directed: true, counts: true},
	{name: "directed with scores", directed: true, scored: true},
}

// graph draws a network of the shape. Its last node has no edges.
func (s shape) graph(t *testing.T, nodes int, random *rand.Rand) *description.Graph {
	t.Helper()
	var list network.EdgeList
	second := make([]bool, nodes)
	for i := range int32(nodes - 1) {
		second[i] = i%2 == 1
		for j := range int32(nodes - 1) {
			exists := i < j || s.directed && i != j
			if exists && (!s.twoMode || i%2 != j%2) && random.Float64() < 0.7 {
				list.AddWeighted(i, j, float64(1+random.IntN(4)))
			}
		}
	}
	net, err := network.FromEdges(network.NumberedIDs(nodes), list, s.directed)
	if err == nil && s.twoMode {
		net, err = net.WithModes(second)
	}
	switch {
	case err != nil:
		t.Fatal(err)
	case s.scored:
		return description.NewScoredGraph(net)
	case s.counts:
		return description.NewGraph(net)
	}
	return description.NewGraph(net.Unweighted())
}

func nodeModes(g *description.Graph) []int32 {
	modes := make([]int32, g.Nodes)
	for v := range modes {
		modes[v] = int32(g.Mode(int32(v)))
	}
	return modes
}

func checkLength(t *testing.T, c *Chain) {
	t.Helper()
	if want := c.Graph.Length(c.Model, c.Levels()); !(math.Abs(c.Length()-want) < 1e-7) {
		t.Fatalf("%+v: the chain has the length %v, and its hierarchy %v", c.Model, c.Length(), want)
	}
}

func TestTheLengthFollowsEveryMove(t *testing.T) {
	for _, shape := range shapes {
		for k := range 4 {
			model := description.Model{Corrected: k%2 == 1, Nested: k >= 2}
			random := analysis.Random(1, uint64(k))
			g := shape.graph(t, 40, random)
			levels := [][]int32{make([]int32, g.Nodes)}
			for v := range levels[0] {
				levels[0][v] = int32(v)
			}
			if model.Nested { // every second node is of the second mode, but for the last
				levels = append(levels, make([]int32, g.Nodes), []int32{0, 1, 2, 3, 0, 1, 2, 3})
				for v := range g.Nodes - 1 {
					levels[1][v] = int32(v % 8)
				}
			}
			chain := NewChain(NewTarget(g, model, 6, g.Nodes), levels, 10, random)
			for range 20 {
				chain.Sweep()
				checkLength(t, chain)
			}
		}
	}
}

// everyPartition visits the partitions of some items that keep their modes apart, with the modes of the blocks.
func everyPartition(modes []int32, visit func(labels, blockModes []int32)) {
	var extend func(labels, blockModes []int32)
	extend = func(labels, blockModes []int32) {
		if len(labels) == len(modes) {
			visit(labels, blockModes)
			return
		}
		mode := modes[len(labels)]
		for r, blockMode := range blockModes {
			if blockMode == mode {
				extend(append(slices.Clip(labels), int32(r)), blockModes)
			}
		}
		extend(append(slices.Clip(labels), int32(len(blockModes))), append(slices.Clip(blockModes), mode))
	}
	extend(nil, nil)
}

// key names a hierarchy whatever its labels: on each level, the first node that shares a block with each node.
func key(levels [][]int32) string {
	var name []byte
	blocks := slices.Clone(levels[0])
	for l, parents := range levels {
		for v := range blocks {
			if l > 0 {
				blocks[v] = parents[blocks[v]]
			}
			name = append(name, '0'+byte(slices.Index(blocks, blocks[v])))
		}
		name = append(name, ' ')
	}
	return string(name)
}

// enumerate returns the weight of every hierarchy, but for those so deep that they weigh next to nothing together.
func enumerate(target *Target) map[string]float64 {
	const deepest = 6
	g := target.Graph
	weights := map[string]float64{}
	var extend func(levels [][]int32, modes []int32)
	extend = func(levels [][]int32, modes []int32) {
		everyPartition(modes, func(labels, blockModes []int32) {
			isTop := len(blockModes) == len(g.ModeSizes)
			inRange := target.MinBlocks <= len(blockModes) && len(blockModes) <= target.MaxBlocks
			if levels == nil && !inRange || levels != nil && isTop {
				return
			}
			taller := append(slices.Clip(levels), labels)
			length := g.Length(target.Model, taller)
			weights[key(taller)] = math.Exp(-length)
			mergesNothing := levels != nil && len(blockModes) == len(modes)
			if target.Model.Nested && !isTop && len(taller) < deepest && (!mergesNothing || len(modes) < 4) {
				extend(taller, blockModes)
			}
		})
	}
	extend(nil, nodeModes(g))
	return weights
}

// A kind of move is tested alone. Some cannot reach every hierarchy, and are judged among those that they do reach.
type kind struct {
	name    string
	move    func(c *Chain, lv *level)
	methods []method
	partial bool
}

func moveRandomItem(c *Chain, lv *level) {
	items := c.items(lv)
	c.moveItem(lv, items[c.random.IntN(len(items))])
}

var kinds = []kind{
	{name: "items", move: moveRandomItem},
	{name: "merges and allocations", move: (*Chain).splitOrMerge, methods: []method{allocated, grown}},
	{name: "merges and scans", move: (*Chain).splitOrMerge, methods: []method{refined}},
	{name: "merges and scatterings", move: (*Chain).splitOrMerge, methods: []method{scattered}},
	{name: "resplits", move: (*Chain).tryResplit, methods: usualMethods, partial: true},
}

func (k kind) step(c *Chain) {
	c.methods = k.methods
	for range 3 {
		k.move(c, c.finest)
	}
	for lv := range c.upperLevels {
		k.move(c, lv)
		k.move(c, lv)
	}
}

// checkFrequencies runs a chain, and compares the share of its steps in each hierarchy with the exact one. It does the same
// for each number of blocks and each depth, which pool the rare hierarchies. The errors come from batches of steps.
func checkFrequencies(t *testing.T, chain *Chain, step func(*Chain), weights map[string]float64, partial bool) {
	t.Helper()
	const batches, steps = 20, 1500
	classes := func(name string) []string {
		nodes := chain.Graph.Nodes
		blocks := len(slices.Compact(slices.Sorted(slices.Values([]byte(name[:nodes])))))
		return []string{name, fmt.Sprint(blocks, " blocks"), fmt.Sprint("depth ", len(name)/(nodes+1))}
	}
	visits := map[string]*[batches]float64{}
	for k := range batches * steps {
		step(chain)
		name := key(chain.Levels())
		if visits[name] == nil {
			visits[name] = new([batches]float64)
		}
		visits[name][k/steps]++
	}
	checkLength(t, chain)
	exact, seen := map[string]float64{}, map[string][batches]float64{}
	total := 0.0
	for name, weight := range weights {
		if partial && visits[name] == nil {
			continue
		}
		total += weight
		for _, class := range classes(name) {
			exact[class] += weight
			if visits[name] != nil {
				sums := seen[class]
				floats.Add(sums[:], visits[name][:])
				seen[class] = sums
			}
		}
	}
	checked := 0
	for class, weight := range exact {
		want := weight / total
		if want < 0.005 {
			continue
		}
		sums := seen[class]
		mean, sd := stat.MeanStdDev(sums[:], nil)
		standardError := max(sd/steps/math.Sqrt(batches), math.Sqrt(want*max(1-want, 0)/(batches*steps)))
		if got := mean / steps; math.Abs(got-want) > 5*standardError+1e-3 {
			t.Errorf("%s has a share of %.4f ± %.4f, want %.4f", class, got, standardError, want)
		}
		checked++
	}
	if checked < 5 {
		t.Errorf("only %d classes are likely enough to check", checked)
	}
}

func TestTheMovesFollowTheTemperature(t *testing.T) {
	const beta = 0.6
	random := analysis.Random(3, 0)
	target := NewTarget(shapes[0].graph(t, 5, random), description.Model{Corrected: true}, 1, 5)
	weights := enumerate(target)
	for name, weight := range weights {
		weights[name] = math.Pow(weight, beta)
	}
	for _, kind := range kinds {
		chain := NewChain(target, [][]int32{{0, 1, 2, 1, 0}}, 2, random)
		chain.beta = beta
		t.Run(kind.name, func(t *testing.T) { checkFrequencies(t, chain, kind.step, weights, kind.partial) })
	}
}

func TestEachKindOfMoveSamplesThePosterior(t *testing.T) {
	for k, shape := range shapes {
		for _, nested := range []bool{false, true} {
			model := description.Model{Corrected: k%2 == 0 != nested, Nested: nested}
			t.Run(fmt.Sprintf("%s %+v", shape.name, model), func(t *testing.T) {
				t.Parallel()
				random := analysis.Random(2, uint64(k))
				g := shape.graph(t, 5, random)
				// With at least two blocks the weight is spread widely enough for a wrong ratio to show.
				target := NewTarget(g, model, 1+analysis.OneIf(k > 0), g.Nodes-k%2)
				weights := enumerate(target)
				start := [][]int32{{0, 1, 2, 1, 0}}
				if shape.twoMode {
					start = [][]int32{{0, 1, 2, 3, 0}}
				}
				if nested {
					start = append(start, []int32{0, 1, 0, 2}[:slices.Max(start[0])+1])
				}
				for _, kind := range kinds {
					t.Run(kind.name, func(t *testing.T) {
						checkFrequencies(t, NewChain(target, start, 2, random), kind.step, weights, kind.partial)
					})
				}
				t.Run("sweeps", func(t *testing.T) {
					checkFrequencies(t, NewChain(target, start, 2, random), (*Chain).Sweep, weights, false)
				})
				if k == 0 {
					t.Run("tempered sweeps", func(t *testing.T) {
						tempering := NewTempering(NewChain(target, start, 2, random), 0.5)
						checkFrequencies(t, tempering.chain, func(*Chain) { tempering.Sweep() }, weights, false)
					})
				}
			})
		}
	}
}
