package figures

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"blockfit/analysis"
	"blockfit/reports/document"
	"blockfit/reports/figures/canvas"
	"blockfit/reports/internal/seq"
)

// A BlockGraph draws blocks as discs, with areas by size and links wider as their weights are greater. The discs lie around a
// ring or, if they are of two modes, in two rows.
type BlockGraph struct {
	Title    string
	Blocks   []Block
	Groups   []string // what the colours mean; if nil, each block has a colour of its own where there are enough
	GroupsOf string   // the title of their legend
	Links    []Link
	Directed bool
	Legend   string  // what the width of a link means
	Keys     []Key   // explains links with a style of their own
	Layout   []Link  // if not nil, these and not Links order the blocks, so that several figures can share it
	PerBlock float64 // the most links that are drawn for each block; 4 if 0
	Grey     bool    // draws the blocks in grey, for when it is the links whose colours matter
}

// A Block is a node of a [BlockGraph].
type Block struct {
	Label string
	Size  int // 0 leaves its place empty
	Group int // the category of its colour, and an index of any Groups; negative is grey
	Mode  int // 0, or 1 for the lower row of a graph of two modes
}

// A Link joins two blocks, or a block to itself.
type Link struct {
	From, To int
	Weight   float64      // links whose weight is not positive are left out
	Faint    bool         // thin and dashed, whatever the weight, and the first to go from a crowded graph
	Color    canvas.Color // if zero, the colour of its ends where they agree and grey otherwise
	Dashed   bool
	Crossed  bool // has a cross at its middle
	Hover    string
}

var linkGrey, faintGrey = canvas.RGB(0x474747), canvas.RGB(0xa0a0a0)

// FaintKey explains the faint links of a [BlockGraph].
func FaintKey(label string) Key { return Key{Label: label, Color: faintGrey, Width: 0.9, Dashed: true} }

func (g BlockGraph) draw(s sheet) []*canvas.Canvas { return BlockGraphs{g}.draw(s) }

// BlockGraphs are graphs of the same blocks on one layout, with one scale of widths and one of sizes: side by side, or one
// above another when the blocks are many or their labels long. The colours are those of the first.
type BlockGraphs []BlockGraph

func (graphs BlockGraphs) draw(s sheet) []*canvas.Canvas {
	first := graphs[0]
	if len(first.Blocks) == 0 {
		return []*canvas.Canvas{s.newPanel(first.Title, s.widthOr(Page/2))}
	}
	frame := BlockGraph{Blocks: atTheirLargest(graphs), Groups: first.Groups, Links: first.Layout, Directed: first.Directed}
	trimmed, drawn := make([]BlockGraph, len(graphs)), graphs.choose(frame.Blocks, s.widthOr(Page))
	var keys []Key
	var weights extent
	for k, g := range graphs {
		trimmed[k] = g.trimmed(drawn, s.Palette)
		keys = withKeys(keys, g.Keys)
		for _, link := range trimmed[k].Links {
			if !link.Faint {
				weights.add(link.Weight)
			}
		}
	}
	frame = frame.trimmed(drawn, s.Palette)
	for k := 0; k < len(trimmed) && first.Layout == nil; k++ {
		frame.Links = append(frame.Links, trimmed[k].Links...)
	}
	width, columns := frame.panelWidth(len(graphs), s)
	l := frame.layOut(width, s.InOrder)
	// Widths follow the square root, or the heavy loops would leave the other links as hairlines.
	widthOf := func(weight float64) float64 {
		return max(0.5, min(5.5, 1.2+0.075*l.spacing)*math.Sqrt(weight/cmp.Or(weights.high, 1)))
	}
	s.lettered = len(graphs) > 1
	panels := make([]*canvas.Canvas, len(graphs))
	for k, g := range trimmed {
		remarks := g.untangle(width)
		l.sizeBlocks(g.Blocks, largestSize(frame.Blocks))
		panels[k] = s.newPanel(g.Title, width)
		panels[k].Place(l.centre.Add(canvas.Pt(0, panels[k].Height)), g.drawOn(l, s.Palette, widthOf))
		panels[k].Height += l.height - l.centre.Y + gap
		s.addLegend(panels[k], "", remarks)
	}
	foot := s.newFoot()
	if !first.Grey {
		s.addLegend(foot, first.GroupsOf, categoryKeys(first.Groups, Points))
	}
	s.addLegend(foot, "Lines", keys)
	s.addLegend(foot, "Width, "+first.Legend, widthKeys(first.Legend, weights, widthOf))
	s.finish(foot, legend{keys: l.omissions(len(first.Blocks))})
	return paginate(panels, columns, foot, s.tallest())
}

// choose returns, in order, as many blocks as a graph of that width can name: first those with a solid link to another block,
// then those with a link in the sparsest graph, and then the largest.
func (graphs BlockGraphs) choose(blocks []Block, width float64) (chosen []int) {
	claim := make([]float64, len(blocks))
	for _, g := range graphs {
		for _, link := range g.Links {
			if link.Weight > 0 && link.From != link.To {
				strength := max(float64(analysis.OneIf(!link.Faint)), 1/float64(1+len(g.Links)))
				claim[link.From], claim[link.To] = max(claim[link.From], strength), max(claim[link.To], strength)
			}
		}
	}
	order := largestFirst(blocks)
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(claim[b], claim[a]) })
	room := [2]int{int(min(160, width/5.3))}
	if graphs[0].twoMode() {
		room[0] = int((width - 2*margin) / leastFont)
		room[1] = room[0]
	}
	for _, b := range order {
		if mode := blocks[b].Mode; room[mode] > 0 {
			room[mode]--
			chosen = append(chosen, b)
		}
	}
	return slices.Sorted(slices.Values(chosen))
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

// panelWidth returns the width of each of so many graphs of these blocks, and how many go in a row.
func (g BlockGraph) panelWidth(graphs int, s sheet) (width float64, columns int) {
	blocks := float64(len(g.Blocks))
	long := longAmong(seq.Map(g.Blocks, func(b Block) float64 {
		if blocks <= 12 && strings.ContainsAny(b.Label, " /") { // it has room for two lines
			return 0.65 * labelFont.Measure(b.Label)
		}
		return labelFont.Measure(b.Label)
	}))
	least := max(280, 110+2*long+4*blocks)
	switch {
	case g.twoMode():
		rows := g.rows()
		least = max(280, 20*float64(max(len(rows[0]), len(rows[1]))))
	case g.Directed: // opposite arcs need room
		least = max(least, 16*blocks)
	}
	width, columns = s.widthOr(Page), min(graphs, 3)
	if graphs == 4 {
		columns = 2
	}
	columns = max(1, min(columns, int(width/least)))
	if columns == 1 {
		width = s.widthOr(min(Page, max(Page/2, 1.1*least)))
	}
	return math.Floor(width / float64(columns)), columns
}

// longAmong is the length that nine labels in ten keep within. The others can be wrapped or shortened, and should not by
// themselves keep two panels from sharing a row.
func longAmong(lengths []float64) float64 {
	return slices.Sorted(slices.Values(lengths))[len(lengths)-1-len(lengths)/10]
}

// layOut places the blocks in the order given, or else so that the links are short.
func (g BlockGraph) layOut(width float64, inOrder bool) layout {
	switch {
	case g.twoMode() && inOrder:
		return newRows(g.Blocks, g.rows(), width)
	case g.twoMode():
		return newRows(g.Blocks, rowOrders(g.Blocks, g.Links), width)
	case inOrder:
		return newRing(g.Blocks, seq.Indices(len(g.Blocks)), width)
	}
	return newRing(g.Blocks, ringOrder(g.Blocks, len(g.Groups) > 1, g.Links), width)
}

// rows lists the blocks of each mode.
func (g BlockGraph) rows() (rows [2][]int) {
	for b, block := range g.Blocks {
		rows[block.Mode] = append(rows[block.Mode], b)
	}
	return rows
}

// untangle keeps as many links as a reader can follow in a graph of that width, the heaviest first, and says what it left out.
// Loops cross nothing, so all stay. Faint links take what room the solid ones leave: all of them if there are about two a
// block, and otherwise one a block.
func (g *BlockGraph) untangle(width float64) (remarks []Key) {
	const fewest = 20
	blocks := min(float64(len(g.Blocks)), width/14)
	room, faintRoom := max(fewest, int(cmp.Or(g.PerBlock, 4)*max(fewest, blocks))), max(fewest, int(blocks))
	if len(seq.Filter(g.Links, func(link Link) bool { return link.Faint && link.From != link.To })) <= 2*faintRoom {
		faintRoom *= 2
	}
	var kept []Link
	all, drawn := map[bool]int{}, map[bool]int{} // by whether they are faint
	for _, link := range slices.Backward(g.Links) {
		if link.From != link.To {
			all[link.Faint]++
			if drawn[true]+drawn[false] == room || drawn[true] == faintRoom {
				continue
			}
			drawn[link.Faint]++
		}
		kept = append(kept, link)
	}
	slices.Reverse(kept)
	g.Links = kept
	for _, faint := range []bool{false, true} {
		if drawn[faint] < all[faint] {
			kind := map[bool]string{true: "faint "}[faint]
			text := fmt.Sprintf("Drawn: the strongest %d of %s %slinks.", drawn[faint], document.Integer(all[faint]), kind)
			if drawn[faint] == 0 {
				text = "Faint links, " + document.Integer(all[faint]) + " in all, are not drawn."
			}
			remarks = append(remarks, Key{Label: text})
		}
	}
	return remarks
}

func (g BlockGraph) twoMode() bool {
	return slices.ContainsFunc(g.Blocks, func(b Block) bool { return b.Mode == 1 })
}

func (l layout) omissions(blocks int) (remarks []Key) {
	if blocks > len(l.slots) {
		text := fmt.Sprintf("%d of the %s blocks are drawn: the linked, then the largest.",
			len(l.slots), document.Integer(blocks))
		remarks = append(remarks, Key{Label: text})
	}
	if l.thinned {
		remarks = append(remarks, Key{Label: "Where labels would touch, the larger block is named."})
	}
	return remarks
}

// widthKeys shows the widths of a few round weights.
func widthKeys(name string, weights extent, widthOf func(float64) float64) []Key {
	if name == "" || !weights.found {
		return nil
	}
	var keys []Key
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

// trimmed returns the graph of some blocks, with its links from faint to heavy.
func (g BlockGraph) trimmed(chosen []int, palette Palette) BlockGraph {
	index := slices.Repeat([]int{-1}, len(g.Blocks))
	var blocks []Block
	for _, b := range chosen {
		block := g.Blocks[b]
		if g.Groups == nil { // repeated colours would suggest groups that do not exist
			block.Group *= analysis.OneIf(len(g.Blocks) <= palette.size())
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
	if g.Groups == nil && len(g.Blocks) > palette.size() {
		g.Groups = []string{""}
	}
	g.Blocks, g.Links = blocks, append(faint, solid...)
	return g
}
