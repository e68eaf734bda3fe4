package posterior

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"testing"

	"blockfit/analysis"
	"blockfit/analysis/network"
	"blockfit/analysis/partition"
	"blockfit/analysis/sbm/internal/description"
	"blockfit/analysis/sbm/internal/mergesplit"
)

// shuffled returns a draw of a partition with its labels in random order.
func shuffled(labels []int32, random *rand.Rand) draw {
	labels, blocks := partition.Canonical(labels)
	order := random.Perm(blocks)
	for v, r := range labels {
		labels[v] = int32(order[r])
	}
	return draw{labels: labels}
}

// stretches returns a partition of consecutive nodes into blocks of the given sizes.
func stretches(sizes ...int) (labels []int32) {
	for r, size := range sizes {
		labels = append(labels, slices.Repeat([]int32{int32(r)}, size)...)
	}
	return labels
}

func TestAlignmentUndoesRelabelling(t *testing.T) {
	random := analysis.Random(1, 0)
	reference := stretches(12, 10, 8)
	var draws, want []draw
	for k := range 40 {
		labels := slices.Clone(reference)
		labels[k%30] = int32(k % 3)
		if k%4 == 0 { // the second block splits
			copy(labels[18:22], []int32{3, 3, 3, 3})
		}
		want = append(want, draw{labels: labels})
		draws = append(draws, shuffled(labels, random))
	}
	if got := align(&description.Graph{Nodes: 30}, reference, draws); !reflect.DeepEqual(got, want) {
		t.Errorf("the aligned draws are %v, want %v", got, want)
	}
}

func TestNoLabelHoldsBothModes(t *testing.T) {
	g := &description.Graph{Nodes: 6, SecondMode: []bool{false, false, false, true, true, true}}
	draws := []draw{{stretches(2, 1, 3), 0}, {stretches(3, 2, 1), 0}, {stretches(3, 3), 0}, {stretches(3, 3), 0}}
	aligned := align(g, stretches(3, 3), draws)
	if first, second := aligned[0].labels[2], aligned[1].labels[5]; first == second || min(first, second) < 2 {
		t.Errorf("the extra blocks of the two modes have the labels %d and %d", first, second)
	}
}

// noisy returns draws of a partition in which each node is moved to a random block with a chance.
func noisy(labels []int32, draws int, chance float64, random *rand.Rand) (list []draw) {
	for range draws {
		d := draw{labels: slices.Clone(labels)}
		for v := range labels {
			if random.Float64() < chance {
				d.labels[v] = random.Int32N(slices.Max(labels) + 1)
			}
		}
		list = append(list, d)
	}
	return list
}

func TestExplanationsAreModesAndNotNoise(t *testing.T) {
	random := analysis.Random(2, 0)
	first, second := stretches(20, 20, 20), stretches(30, 10, 20)
	for _, chance := range []float64{0, 0.2, 0.5, 1} {
		if found := explain(noisy(first, 400, chance, random)); len(found) != 1 {
			t.Errorf("independent noise of %g gives %d explanations", chance, len(found))
		}
	}
	found := explain(append(noisy(first, 300, 0.1, random), noisy(second, 100, 0.1, random)...))
	want := []Explanation{
		{Share: 0.75, Chains: 3, Blocks: 3, Labels: first},
		{Share: 0.25, Chains: 1, Blocks: 3, Moved: 10, Labels: second},
	}
	if !reflect.DeepEqual(found, want) {
		t.Errorf("the explanations are %+v, want %+v", found, want)
	}
}

// grid returns a problem on a square of nodes, in which those of a row are all tied, and so are those of a column.
func grid(t *testing.T, side int, model description.Model) Problem {
	var list network.EdgeList
	rows, columns := make([]int32, side*side), make([]int32, side*side)
	for v := range rows {
		rows[v], columns[v] = int32(v/side), int32(v%side)
		for u := range v {
			if rows[u] == rows[v] || columns[u] == columns[v] {
				list.AddWeighted(int32(u), int32(v), 1)
			}
		}
	}
	net, err := network.FromEdges(network.NumberedIDs(side*side), list, false)
	if err != nil {
		t.Fatal(err)
	}
	return Problem{
		Graph: description.NewGraph(net), Model: model, MinBlocks: 1, MaxBlocks: side * side, Effort: 1, Seed: 1,
		Fits: [Chains][][]int32{{rows}, {columns}, {rows}, {columns}},
	}
}

func TestStartsAreDispersedWithinTheRange(t *testing.T) {
	p := grid(t, 6, description.Model{Nested: true})
	for k := range p.Fits {
		p.Fits[k] = append(p.Fits[k], []int32{0, 0, 0, 0, 1, 1})
	}
	for _, c := range []struct{ fewest, most, coarse, fine int }{{1, 36, 3, 12}, {5, 8, 5, 8}, {6, 6, 6, 6}} {
		p.MinBlocks, p.MaxBlocks = c.fewest, c.most
		for k, want := range []int{6, 6, c.coarse, c.fine} {
			start := p.disperse(k, p.Fits[k], analysis.Random(1, 0))
			if got := countBlocks(start[0]); got != want {
				t.Errorf("within %d:%d, chain %d starts with %d blocks, want %d", c.fewest, c.most, k, got, want)
			}
			if !slices.Equal(relabel(start[0], start[1]), relabel(p.Fits[k][0], p.Fits[k][1])) {
				t.Errorf("the start of chain %d has other groups than its fit", k)
			}
		}
	}
}

// The rows and the columns explain a grid equally well, so the length cannot tell that the chains are stuck in one or the other.
func TestChainsInMirroredModesHaveNotMixed(t *testing.T) {
	p := grid(t, 12, description.Model{})
	p.MinBlocks, p.MaxBlocks = 12, 12
	target := mergesplit.NewTarget(p.Graph, p.Model, p.MinBlocks, p.MaxBlocks)
	r := &run{problem: p}
	for k := range r.chains {
		r.chains[k] = newRecorder(t.Context(), target, p, k)
		r.chains[k].advance(t.Context(), 200)
	}
	result := r.describe(r.summarise())
	if !result.numbersAgree() || result.Mixed || result.Disagreement < 0.45 || len(result.Explanations) != 2 {
		t.Errorf("R-hat %v, ESS %v, mixed %v, disagreement %v, %d explanations",
			result.RHat, result.ESS, result.Mixed, result.Disagreement, len(result.Explanations))
	}
}

func TestTheResultIsTheSameOnAnyCores(t *testing.T) {
	p := grid(t, 3, description.Model{Nested: true, Corrected: true})
	several, _ := Sample(t.Context(), p)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	if one, _ := Sample(t.Context(), p); !several.Mixed || !reflect.DeepEqual(one, several) {
		t.Errorf("one core gives %+v, and several %+v", one.Summary, several.Summary)
	}
	moved := several.Summary
	moved.LengthMean += 10*several.LengthSD/math.Sqrt(several.ESS) + 0.1
	p.Seed++
	if other, _ := Sample(t.Context(), p); !other.Agrees(&several.Summary) || several.Agrees(&moved) {
		t.Error("another seed should agree, and a mean that is ten errors away should not")
	}
}

func TestSamplingCanBeCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Sample(ctx, grid(t, 3, description.Model{})); !errors.Is(err, context.Canceled) {
		t.Errorf("the error is %v", err)
	}
}

// Two groups with 12 and 4 for c_in and c_out have twice the least signal that can be detected, and those with 9 and 7 an eighth.
func TestACutLastsOnlyWhereThereAreGroups(t *testing.T) {
	const nodes = 1000
	truth := stretches(nodes/2, nodes/2)
	for within, want := range map[float64]int{12: 2, 9: 1} {
		random := analysis.Random(3, 0)
		var list network.EdgeList
		for v := range int32(nodes) {
			for u := range v {
				if random.Float64()*nodes < []float64{16 - within, within}[analysis.OneIf(truth[u] == truth[v])] {
					list.AddWeighted(u, v, 1)
				}
			}
		}
		net, err := network.FromEdges(network.NumberedIDs(nodes), list, false)
		if err != nil {
			t.Fatal(err)
		}
		p := Problem{Graph: description.NewGraph(net), Model: description.Model{Nested: true}, MinBlocks: 1, MaxBlocks: nodes}
		p.Bisect = func(context.Context, []int32, *rand.Rand) []int32 { return noisy(truth, 1, 0.2, random)[0].labels }
		target := mergesplit.NewTarget(p.Graph, p.Model, p.MinBlocks, p.MaxBlocks)
		if got := countBlocks(p.unfold(t.Context(), target, [][]int32{stretches(nodes)}, random)[0]); got != want {
			t.Errorf("with a c_in of %g the start has %d blocks, want %d", within, got, want)
		}
	}
}

func TestOnlyTheLargestBlockIsCut(t *testing.T) {
	p := Problem{Graph: &description.Graph{Nodes: 900, ModeSizes: []int{900}}, MaxBlocks: 900}
	p.Bisect = func(context.Context, []int32, *rand.Rand) []int32 { return stretches(150, 150, 210, 190, 100, 100) }
	got := partition.Sizes(p.cutLargeBlocks(t.Context(), stretches(300, 400, 200), nil))
	if !slices.Equal(got, []int{300, 210, 200, 190}) {
		t.Errorf("the blocks have the sizes %v", got)
	}
}
