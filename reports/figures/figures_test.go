package figures

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"blockfit/analysis/network"
	"blockfit/analysis/propertytest"
	"blockfit/reports/figures/canvas"
	"blockfit/reports/figures/figuretest"
)

// widths are the default, one column, two columns and the least that a reader can ask for.
var widths = []float64{0, 321, 661, 264}

// checkLegible fails if a page of the figure has a fault, or is not as wide as the style asks.
func checkLegible(t rapid.TB, style Style, figure Figure) {
	t.Helper()
	pages, _ := style.Draw("", figure)
	for _, page := range pages {
		if err := figuretest.Fault(page); err != nil {
			t.Fatal(err)
		}
		if style.Width > 0 && page.Width != style.Width {
			t.Fatalf("the page is %v wide, want %v", page.Width, style.Width)
		}
	}
}

func labelsOf(style Style, figure Figure) (texts []string) {
	pages, _ := style.Draw("", figure)
	for _, page := range pages {
		for _, label := range page.Labels() {
			texts = append(texts, label.Text)
		}
	}
	return texts
}

func someLabels(random *rand.Rand, n, longest int) []string {
	labels := make([]string, n)
	for k := range labels {
		labels[k] = fmt.Sprint(k, strings.Repeat("Wim ", longest)[:random.IntN(longest)])
	}
	return labels
}

func randomNetwork(t rapid.TB, random *rand.Rand, nodes, edges int, directed bool) *network.Network {
	var list network.EdgeList
	for range edges {
		list.AddWeighted(random.Int32N(int32(nodes)), random.Int32N(int32(nodes)), float64(1+random.IntN(9)))
	}
	net, err := network.FromEdges(network.NumberedIDs(nodes), list, directed)
	if err != nil {
		t.Fatal(err)
	}
	return net
}

// everyFigure makes each kind of figure with a row, block or group for each label.
func everyFigure(t rapid.TB, random *rand.Rand, labels []string) map[string]Figure {
	n := len(labels)
	graph, series := BlockGraph{Title: "Title", Legend: "weight", Directed: n%2 == 0}, Series{Name: "name", Mark: Points}
	for k, label := range labels {
		graph.Blocks = append(graph.Blocks, Block{Label: label, Size: 1 + random.IntN(100)})
		link := Link{From: k, To: random.IntN(n), Weight: random.Float64(), Faint: k%4 == 0}
		graph.Links = append(graph.Links, Link{From: k, To: k, Weight: 2}, link)
		series.X, series.Y = append(series.X, random.NormFloat64()), append(series.Y, float64(k))
	}
	net := randomNetwork(t, random, 3*n, 9*n, false)
	nodes := NodeMap{Network: net, Labels: net.IDs(), GroupLabels: labels, XLabel: strings.Repeat("x", n%2)}
	for range net.NodeCount() {
		nodes.X, nodes.Y = append(nodes.X, random.NormFloat64()), append(nodes.Y, random.NormFloat64())
		nodes.Groups = append(nodes.Groups, random.Int32N(int32(n)))
	}
	value := func(r, c int) float64 { return 7 * math.Sin(float64(r*c+r)) }
	twoModes := BlockGraph{Blocks: slices.Clone(graph.Blocks)}
	for k, block := range graph.Blocks[:(n+2)/3] {
		block.Mode = 1
		twoModes.Blocks = append(twoModes.Blocks, block)
		twoModes.Links = append(twoModes.Links, Link{From: random.IntN(n), To: n + k, Weight: 1})
	}
	count := func(r, c int) float64 { return math.Abs(value(r, c)) }
	var flow Flow
	for k, label := range append(labels, "last") {
		stage := Stage{Name: label, Bars: []Bar{{"1", 5 + k, Category(0)}, {label, 9, Category(1)}, {Nodes: 1}}}
		flow.Stages = append(flow.Stages, stage)
	}
	matrix := HeatMap{Rows: labels, Columns: labels, RowLabel: "rows", ColumnLabel: "columns", Legend: "value", Value: value}
	return map[string]Figure{
		"two modes": BlockGraphs{twoModes, twoModes},
		"graph":     graph,
		"graphs":    BlockGraphs{graph, graph},
		"heat maps": Grid(2, matrix, matrix),
		"adjacency": Adjacency{Network: net, Blocks: nodes.Groups, Labels: labels},
		"rows":      Chart{Y: Axis{Label: "block", Categories: labels}, Series: []Series{series}},
		"columns":   Chart{X: Axis{Categories: labels}, Series: []Series{{Mark: Bars, X: series.Y, Y: series.X}}},
		"shares":    Shares{Rows: labels, Parts: labels[:min(n, 5)], Count: count},
		"nodes":     nodes,
		"flow":      flow,
	}
}

func TestLabelsNeverOverlap(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, n := range []int{1, 2, 3, 8, 21, 51, 170} {
		for _, longest := range []int{1, 9, 60} {
			for kind, figure := range everyFigure(t, random, someLabels(random, n, longest)) {
				for _, width := range widths {
					name := fmt.Sprintf("%s of %d with %d letters at %v", kind, n, longest, width)
					t.Run(name, func(t *testing.T) { checkLegible(t, Style{Width: width}, figure) })
				}
			}
		}
	}
}

func TestEveryBlockIsNamed(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for _, c := range []struct {
		blocks, letters int
		width           float64
	}{{80, 6, 0}, {14, 36, 0}, {42, 8, 661}, {20, 8, 321}} {
		labels := someLabels(random, c.blocks, c.letters)
		all := everyFigure(t, random, labels)
		for _, kind := range []string{"graphs", "heat maps"} {
			written := labelsOf(Style{Width: c.width}, all[kind])
			for _, label := range labels {
				if !slices.Contains(written, label) {
					t.Fatalf("%+v: the %s have no whole label %q", c, kind, label)
				}
			}
		}
	}
}

func TestOnlyASmallMatrixPrintsItsValues(t *testing.T) {
	for n, want := range map[int]bool{6: true, 36: false} {
		names := make([]string, n)
		matrix := HeatMap{Rows: names, Columns: names, Value: func(int, int) float64 { return 7.25 }}
		if got := slices.Contains(labelsOf(Style{}, matrix), "7.25"); got != want {
			t.Errorf("%d by %[1]d: printed is %t", n, got)
		}
	}
}

func TestPanelsAreLetteredAndShareOnlyALegendThatAgrees(t *testing.T) {
	chart := func(legend, name string) Chart {
		return Chart{Title: "T", Legend: legend, Series: []Series{{Name: name, X: []float64{1, 2}, Y: []float64{1, 2}}}}
	}
	words := func(panels ...Chart) string {
		isTick := func(text string) bool { return text[0] >= '0' && text[0] <= '9' }
		return strings.Join(slices.DeleteFunc(labelsOf(Style{}, Grid(2, panels...)), isTick), " ")
	}
	for got, want := range map[string]string{
		words(chart("L", "x")): "T L: x",
		words(chart("L", "x"), chart("L", "x"), chart("L", "y")): "(a) T (b) T (c) T L: x y",
		words(chart("L", "x"), chart("M", "x")):                  "(a) T L: x (b) T M: x",
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestACrowdedGraphKeepsItsStrongestLinksAndLinkedBlocks(t *testing.T) {
	var g BlockGraph
	for b := range 70 {
		g.Blocks = append(g.Blocks, Block{Label: fmt.Sprint("b", b), Size: 1 + b})
		for other := range b {
			hover := fmt.Sprintf("%d-%d", other, b)
			g.Links = append(g.Links, Link{From: other, To: b, Weight: float64(b + other), Faint: b > 1, Hover: hover})
		}
	}
	pages, _ := Style{Width: 321}.Draw("", g)
	svg := string(pages[0].SVG())
	for text, want := range map[string]bool{
		">0-1<": true, ">68-69<": true, ">20-21<": false, ">b2<": false,
		"the strongest 22 of 1,769 faint links": true, "60 of the 70 blocks": true,
	} {
		if strings.Contains(svg, text) != want {
			t.Errorf("the graph has %q: %t", text, !want)
		}
	}
}

func TestEveryPageFitsThePaper(t *testing.T) {
	random := rand.New(rand.NewPCG(6, 6))
	for _, n := range []int{12, 40, 100} {
		for kind, figure := range everyFigure(t, random, someLabels(random, n, 9)) {
			for _, width := range widths {
				if width == 0 && kind != "flow" { // a screen scrolls
					continue
				}
				pages, _ := Style{Width: width}.Draw("", figure)
				if cm := pages[0].Height / pixelsPerCm; cm > 24 && kind != "shares" { // a report gives shares few rows
					t.Errorf("%s of %d at %v: %.0f cm high", kind, n, width, cm)
				}
			}
		}
	}
}

func TestChartsTakeAnyNumbers(t *testing.T) {
	special := rapid.SampledFrom([]float64{0, 1, math.NaN(), math.Inf(1)})
	number := rapid.OneOf(rapid.Float64Range(-1e18, 1e18), rapid.Float64Range(1e6, 1e6+1), special)
	propertytest.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(0, 4).Draw(t, "n")
		values := func(name string) []float64 { return rapid.SliceOfN(number, n, n).Draw(t, name) }
		mark := Mark(rapid.IntRange(0, 3).Draw(t, "mark"))
		series := Series{Mark: mark, X: values("x"), Y: values("y"), Low: values("low"), High: values("high")}
		logX, logY := rapid.Bool().Draw(t, "log x"), rapid.Bool().Draw(t, "log y")
		style := Style{Width: rapid.SampledFrom(widths).Draw(t, "width")}
		checkLegible(t, style, Chart{X: Axis{Log: logX}, Y: Axis{Log: logY}, Series: []Series{series}})
		checkLegible(t, style, NodeMap{X: series.X, Y: series.Y, XLabel: "x"})
		value := func(r, _ int) float64 { return series.X[r] }
		checkLegible(t, style, HeatMap{Rows: make([]string, n), Columns: []string{"a"}, Value: value})
	})
}

func TestTicks(t *testing.T) {
	for want, r := range map[string]axisScale{
		"−0.2 0 0.2 0.4 0.6":  {low: -0.25, high: 0.75},
		"0 1 2":               {Axis: Axis{Integer: true}, high: 2},
		"0 50k 100k 150k":     {high: 190_000},
		"0.01 0.1 1 10 100":   {Axis: Axis{Log: true}, low: -2.2, high: 2.2},
		"19700 19750 19800":   {low: 19_660, high: 19_840},
		"1.0M 1.5M 2.0M 2.5M": {low: 0.9e6, high: 2.9e6},
	} {
		var labels []string
		for _, tick := range r.ticks(5) {
			labels = append(labels, tick.label)
		}
		if got := strings.Join(labels, " "); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestBinsHoldTheMeanOfTheirObservedDyads(t *testing.T) {
	const nodes = 60
	random := rand.New(rand.NewPCG(3, 3))
	someBlocks := func() (blocks []int32) {
		for range nodes {
			blocks = append(blocks, random.Int32N(4)-1)
		}
		return blocks
	}
	arcs := randomNetwork(t, random, nodes, 500, true)
	answered := arcs.FilterEdges(func(edge network.Edge) bool { return edge.Source >= nodes/2 })
	survey, err := answered.WithNonRespondents(append(slices.Repeat([]bool{true}, nodes/2), make([]bool, nodes/2)...))
	if err != nil {
		t.Fatal(err)
	}
	for name, a := range map[string]Adjacency{
		"edges": {Network: arcs.Undirected()}, "arcs": {Network: arcs}, "roles": {Network: arcs, ColumnBlocks: someBlocks()},
		"unobserved arcs": {Network: survey}, "unobserved edges": {Network: survey.Undirected()},
	} {
		a.Blocks, a.Labels = someBlocks(), []string{"a", "b", "c"}
		down, across := a.order(a.Blocks, 0), a.columnOrder()
		down.bins, across.bins = 17, 7
		totals, dyads := make([]float64, down.bins*across.bins), make([]float64, down.bins*across.bins)
		for i, from := range down.rank {
			block, starts := a.Blocks[i], down.starts
			if (block < 0) != (from < 0) || block >= 0 && (int(from) < starts[block] || int(from) >= starts[block+1]) {
				t.Fatalf("node %d of block %d is at %d, and the blocks start at %v", i, block, from, starts)
			}
			for j, to := range across.rank {
				if from >= 0 && to >= 0 && a.Network.Dyads().Contains(int32(i), int32(j)) {
					cell := int(from)*down.bins/down.nodes*across.bins + int(to)*across.bins/across.nodes
					totals[cell] += a.Network.Weight(int32(i), int32(j))
					dyads[cell]++
				}
			}
		}
		for cell, got := range a.binned(down, across) {
			if want := totals[cell] / dyads[cell]; math.Abs(got-want) > 1e-12 || math.IsNaN(got) != math.IsNaN(want) {
				t.Fatalf("%s, cell %d: got %v, want %v", name, cell, got, want)
			}
		}
	}
}

func TestRowsUncrossAChain(t *testing.T) {
	const n = 12
	place := rand.New(rand.NewPCG(5, 5)).Perm(n)
	blocks := append(make([]Block, n), slices.Repeat([]Block{{Mode: 1}}, n)...)
	links := []Link{{From: place[0], To: n, Weight: 1}}
	for k := 1; k < n; k++ {
		links = append(links, Link{From: place[k], To: n + k, Weight: 1}, Link{From: place[k], To: n + k - 1, Weight: 1})
	}
	rows := rowOrders(blocks, links)
	for _, a := range links {
		for _, b := range links {
			above := slices.Index(rows[0], a.From) - slices.Index(rows[0], b.From)
			below := slices.Index(rows[1], a.To) - slices.Index(rows[1], b.To)
			if above*below < 0 {
				t.Fatalf("%v crosses %v in %v", a, b, rows)
			}
		}
	}
}

func TestSeriateRecoversAChain(t *testing.T) {
	place := rand.New(rand.NewPCG(4, 4)).Perm(30)
	order := seriate(len(place), func(a, b int) float64 { return math.Exp(-math.Abs(float64(place[a] - place[b]))) })
	for k := 1; k < len(place); k++ {
		if step := place[order[k]] - place[order[k-1]]; step*step != 1 {
			t.Fatalf("the order %v does not follow the places %v", order, place)
		}
	}
}

func TestOnlyZeroIsWhite(t *testing.T) {
	scale := Diverging(5)
	up, down := scale.color(1e-9), scale.color(-1e-9)
	if scale.color(0) != canvas.Paper || up.R <= up.B || down.B <= down.R {
		t.Errorf("got %v for 0, %v just above and %v just below", scale.color(0), up, down)
	}
}
