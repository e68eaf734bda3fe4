package figures

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"blockfit/reports/figures/canvas"
)

// A BlockGraph draws blocks as discs, with areas by size and links wider as their weights are greater. The discs lie around a
// ring or, if they are of two modes, in two rows.
type BlockGraph struct {
	Title    string
	Blocks   []Block
	Groups   []string // what the colours mean; if nil, block k has the colour of category k
	Links    []Link
	Directed bool
	Legend   string // what the width of a link means
	Keys     []Key  // explains links with a style of their own
	Layout   []Link // if not nil, these and not Links order the blocks, so that several figures can share it
	Grey     bool   // draws the blocks in grey, for when it is the links whose colours matter
}

// A Block is a node of a [BlockGraph].
type Block struct {
	Label string
	Size  int // 0 leaves its place empty
	Group int // an index of Groups; negative is grey
	Mode  int // 0, or 1 for the lower row of a graph of two modes
}

// A Link joins two blocks, or a block to itself.
type Link struct {
	From, To int
	Weight   float64      // links whose weight is not positive are left out
	Faint    bool         // thin and dashed, whatever the weight
	Color    canvas.Color // if zero, the colour of its ends where they agree and grey otherwise
	Dashed   bool
	Crossed  bool // has a cross at its middle
	Hover    string
}

// The most that a graph draws: its largest blocks, of one mode or of each of two, and its heaviest links.
const (
	graphBlocks = 160
	rowBlocks   = 140
	graphLinks  = 2500
)

var linkGrey = canvas.RGB(0x3f4852)

// FaintKey explains the faint links of a [BlockGraph].
func FaintKey(label string) Key { return Key{Label: label, Color: Faint, Width: 0.9, Dashed: true} }

// Draw draws the graph.
func (g BlockGraph) Draw() *canvas.Canvas { return BlockGraphs(g) }

// BlockGraphs draws graphs of the same blocks on one layout, with one scale of widths and one of sizes: side by side, or one
// above another when the blocks are many or their labels long. The colours are those of the first.
func BlockGraphs(graphs ...BlockGraph) *canvas.Canvas { return BlockGraphPages(len(graphs), graphs)[0] }

// BlockGraphPages is [BlockGraphs] in figures of at most so many rows, which all share the layout and the scales.
func BlockGraphPages(rows int, graphs []BlockGraph) (pages []*canvas.Canvas) {
	first := graphs[0]
	if len(first.Blocks) == 0 {
		return []*canvas.Canvas{newPanel(first.Title, Page/2)}
	}
	frame := BlockGraph{Blocks: atTheirLargest(graphs), Groups: first.Groups, Links: first.Layout, Directed: first.Directed}
	trimmed := make([]BlockGraph, len(graphs))
	var keys []Key
	var weights extent
	for k, g := range graphs {
		trimmed[k] = g.trimmed(frame.Blocks)
		keys = append(keys, slices.DeleteFunc(slices.Clone(g.Keys), func(key Key) bool { return slices.Contains(keys, key) })...)
		for _, link := range trimmed[k].Links {
			if !link.Faint {
				weights.add(link.Weight)
			}
		}
	}
	frame = frame.trimmed(frame.Blocks)
	for k := 0; k < len(trimmed) && first.Layout == nil; k++ {
		frame.Links = append(frame.Links, trimmed[k].Links...)
	}
	l, width := layOut(frame, trimmed)
	columns := int(math.Round(max(1, Page/width)))
	// Widths follow the square root, or the heavy loops would leave the other links as hairlines.
	widthOf := func(weight float64) float64 {
		return max(0.5, min(5.5, 1.2+0.085*l.spacing)*math.Sqrt(weight/cmp.Or(weights.high, 1)))
	}
	for page := range slices.Chunk(trimmed, rows*columns) {
		panels := make([]*canvas.Canvas, len(page))
		for k, g := range page {
			l.sizeBlocks(g.Blocks, largestSize(frame.Blocks))
			panels[k] = newPanel(g.Title, width)
			panels[k].Place(l.centre.Add(canvas.Pt(0, panels[k].Height)), g.drawOn(l, widthOf))
			panels[k].Height += l.height - l.centre.Y + gap
			if k%columns > 0 { // a line separates two graphs that lie side by side
				divider := canvas.Line(canvas.Pt(0, margin), canvas.Pt(0, panels[k].Height-gap))
				panels[k].Draw(divider, canvas.Style{Stroke: Faint, Width: 1})
			}
		}
		c := Grid(columns, panels...)
		if !first.Grey {
			addLegend(c, categoryKeys(first.Groups, Points))
		}
		addLegend(c, slices.Concat(widthKeys(first.Legend, weights, widthOf), keys, omissions(graphs, len(l.slots))))
		c.Height += margin
		pages = append(pages, c)
	}
	return pages
}

// atTheirLargest returns the blocks with the greatest size that each has in any graph.
func atTheirLargest(graphs []BlockGraph) []Block {
	blocks := slices.Clone(graphs[0].Blocks)
	for _, g := range graphs {
		for b, block := range g.Blocks {
			blocks[b].Size = max(blocks[b].Size, block.Size)
		}
	}
	return blocks
}

// layOut places the frame's blocks so that its links are short, and returns the width of a panel.
func layOut(frame BlockGraph, graphs []BlockGraph) (l layout, width float64) {
	blocks, links, grouped := frame.Blocks, frame.Links, len(frame.Groups) > 1
	width = Page / 2
	if graphs[0].twoMode() {
		rows := rowOrders(blocks, links)
		if max(len(rows[0]), len(rows[1])) > 16 {
			width = Page
		}
		return newRows(blocks, rows, width), width
	}
	crowded := len(blocks) > 50 || len(blocks) > 30 && len(graphs[len(graphs)-1].Links) > 4*len(blocks)
	crowded = crowded || len(blocks) > 24 && graphs[0].Directed // opposite arcs need room
	longest := 0.0
	for _, b := range blocks {
		longest = max(longest, labelFont.Measure(b.Label))
	}
	switch {
	case crowded || longest > shortLabel:
		width = Page
	case len(graphs) == 1 && len(blocks) > 14:
		width = 620
	case len(graphs) > 2 && len(graphs) != 4 && len(blocks) <= 12 && longest < 45:
		width = Page / 3.0
	}
	return newRing(blocks, ringOrder(blocks, grouped, links), width), width
}

func (g BlockGraph) twoMode() bool {
	return slices.ContainsFunc(g.Blocks, func(b Block) bool { return b.Mode == 1 })
}

func omissions(graphs []BlockGraph, drawn int) (remarks []Key) {
	if n := len(graphs[0].Blocks); n > drawn {
		remarks = append(remarks, Key{Label: fmt.Sprintf("The %d largest of %d blocks are drawn.", drawn, n)})
	}
	if slices.ContainsFunc(graphs, func(g BlockGraph) bool { return len(g.Links) > graphLinks }) {
		remarks = append(remarks, Key{Label: fmt.Sprintf("At most the %d heaviest links are drawn.", graphLinks)})
	}
	return remarks
}

// widthKeys shows the widths of a few round weights.
func widthKeys(name string, weights extent, widthOf func(float64) float64) []Key {
	if name == "" || !weights.found {
		return nil
	}
	keys := []Key{{Label: name + ":"}}
	for _, share := range []float64{0.08, 0.35, 1} {
		weight := roundDown(share * weights.high)
		keys = append(keys, Key{Label: tickLabel(weight, weight), Color: linkGrey, Width: widthOf(weight)})
	}
	return keys
}

// roundDown returns the greatest of 1, 2 and 5 times a power of ten that is at most x.
func roundDown(x float64) float64 {
	power := math.Pow10(int(math.Floor(math.Log10(x))))
	for _, multiple := range []float64{5, 2} {
		if multiple*power <= x {
			return multiple * power
		}
	}
	return power
}

// trimmed returns the graph as it is drawn: within the limits, and with its links from faint to heavy. The blocks that it
// keeps are those that are largest in sized.
func (g BlockGraph) trimmed(sized []Block) BlockGraph {
	bySize := make([]int, len(g.Blocks))
	for b := range bySize {
		bySize[b] = b
	}
	slices.SortStableFunc(bySize, func(a, b int) int { return sized[b].Size - sized[a].Size })
	room := [2]int{graphBlocks, 0}
	if g.twoMode() {
		room = [2]int{rowBlocks, rowBlocks}
	}
	var largest []int
	for _, b := range bySize {
		if mode := g.Blocks[b].Mode; room[mode] > 0 {
			room[mode]--
			largest = append(largest, b)
		}
	}
	index := slices.Repeat([]int{-1}, len(g.Blocks))
	var blocks []Block
	for _, b := range slices.Sorted(slices.Values(largest)) {
		block := g.Blocks[b]
		if g.Groups == nil {
			block.Group = b
		}
		index[b] = len(blocks)
		blocks = append(blocks, block)
	}
	var faint, solid []Link
	for _, link := range g.Links {
		link.From, link.To = index[link.From], index[link.To]
		switch {
		case min(link.From, link.To) < 0 || !finite(link.Weight) || link.Weight <= 0:
		case link.Faint:
			faint = append(faint, link)
		default:
			solid = append(solid, link)
		}
	}
	byWeight := func(a, b Link) int { return cmp.Compare(a.Weight, b.Weight) }
	slices.SortStableFunc(faint, byWeight)
	slices.SortStableFunc(solid, byWeight)
	links := append(faint, solid...)
	g.Blocks, g.Links = blocks, links[max(0, len(links)-graphLinks):]
	return g
}
