package blockreport

import (
	"cmp"
	"fmt"
	"slices"

	"blockfit/analysis/blockmodel"
	"blockfit/reports"
	"blockfit/reports/figures"
	"blockfit/reports/internal/seq"
	"blockfit/reports/prose"
)

// A blockList is known blocks with the order in which a reader would sort them. With two modes it lists those of the first and
// then those of the second, so that a label which both use is two blocks.
type blockList struct {
	table         blockmodel.Table
	list          []listedBlock
	order         []int
	rows, columns []int    // the blocks that send and that receive, in that order; without direction or modes, all
	groups        []string // the values of the first attribute, in that order
	unnamed       int      // how many labels the look hides
}

// A listedBlock is a block under the label that the reader sees.
type listedBlock struct {
	blockmodel.Block
	index int // among the result's blocks
	mode  int // 0 or 1
}

func newBlockList(table blockmodel.Table, blocks []blockmodel.Block, look reports.Look) blockList {
	l := blockList{table: table}
	if l.twoMode() {
		l.addMode(0, table.Rows, blocks, look)
		l.addMode(1, table.Columns, blocks, look)
		return l
	}
	for index, block := range blocks {
		l.list = append(l.list, listedBlock{Block: block, index: index})
	}
	l.order = look.Arrange(len(blocks), func(r int) reports.Sortable {
		return reports.Sortable{Label: blocks[r].Label, Group: blocks[r].Group, Size: blocks[r].Size}
	})
	among := func(side []int) []int {
		return seq.Filter(l.order, func(r int) bool { return !l.directed() || slices.Contains(side, r) })
	}
	l.rows, l.columns = among(table.Rows), among(table.Columns)
	for _, r := range l.order {
		if !slices.Contains(l.groups, l.group(r)) {
			l.groups = append(l.groups, l.group(r))
		}
	}
	return l
}

// addMode lists the blocks of one mode. Only with two modes can a block be one node, whose own value its label then is.
func (l *blockList) addMode(mode int, indices []int, blocks []blockmodel.Block, look reports.Look) {
	var named, unnamed []listedBlock
	listed := seq.Map(indices, func(index int) listedBlock {
		b := listedBlock{blocks[index], index, mode}
		b.Size = [2]int{b.Senders, b.Receivers}[mode]
		return b
	})
	sortable := func(at int) reports.Sortable {
		return reports.Sortable{Label: listed[at].Label, Group: listed[at].Group, Size: listed[at].Size}
	}
	for _, at := range look.Arrange(len(listed), sortable) {
		b := listed[at]
		if look.Hides(b.Size) {
			l.unnamed++
			b.Label = fmt.Sprint("unnamed ", l.unnamed)
			unnamed = append(unnamed, b)
			continue
		}
		b.Label = modeLabel(l.table, b.Label, mode)
		named = append(named, b)
	}
	var side []int
	for _, b := range append(named, unnamed...) {
		side = append(side, len(l.list))
		l.list = append(l.list, b)
	}
	l.order = append(l.order, side...)
	if mode == 0 {
		l.rows = side
	} else {
		l.columns = side
	}
}

// modeLabel tells the blocks of two modes apart, if the modes have any label in common.
func modeLabel(table blockmodel.Table, label string, mode int) string {
	receives := func(block int) bool {
		_, found := slices.BinarySearch(table.Columns, block)
		return found
	}
	if table.Shape == blockmodel.TwoMode && slices.ContainsFunc(table.Rows, receives) {
		return fmt.Sprintf("%s (mode %d)", label, mode+1)
	}
	return label
}

func (l blockList) directed() bool { return l.table.Shape == blockmodel.Directed }

func (l blockList) twoMode() bool { return l.table.Shape == blockmodel.TwoMode }

// cell returns the place of a pair among the result's, if r sends and s receives.
func (l blockList) cell(r, s int) (c int, ok bool) {
	return l.table.Index(l.list[r].index, l.list[s].index)
}

func (l blockList) label(block int) string { return l.list[block].Label }

func (l blockList) group(block int) string { return l.list[block].Group }

func (l blockList) labels(blocks []int) []string { return seq.Map(blocks, l.label) }

// crossed reports whether some blocks share a value of the first attribute, and others do not.
func (l blockList) crossed() bool { return len(l.groups) > 1 && len(l.groups) < len(l.list) }

// A listedPair is two blocks, or one block twice. With direction r sends, and with two modes it is of the first.
type listedPair struct {
	r, s int
	cell int
	name string
}

// allPairs lists every pair of blocks in reading order.
func (l blockList) allPairs() (pairs []listedPair) {
	for at, r := range l.rows {
		columns := l.columns
		if !l.table.Ordered() {
			columns = columns[at:]
		}
		for _, s := range columns {
			cell, _ := l.cell(r, s)
			pairs = append(pairs, listedPair{r, s, cell, l.table.Shape.PairName(l.label(r), l.label(s))})
		}
	}
	return pairs
}

// discs returns a graph without links, with the blocks coloured by their mode or by the first attribute.
func (l blockList) discs() figures.BlockGraph {
	g := figures.BlockGraph{Directed: l.directed()}
	switch {
	case l.twoMode():
		g.Groups, g.GroupsOf = prose.ModeNames[:], "Blocks"
	case l.crossed():
		g.Groups, g.GroupsOf = l.groups, "Group"
	}
	g.Blocks = seq.Map(l.order, func(r int) figures.Block {
		b := l.list[r]
		if l.twoMode() {
			return figures.Block{Label: b.Label, Size: b.Size, Group: b.mode, Mode: b.mode}
		}
		if g.Groups == nil {
			return figures.Block{Label: b.Label, Size: b.Size, Group: slices.Index(l.order, r)}
		}
		return figures.Block{Label: b.Label, Size: b.Size, Group: slices.Index(g.Groups, b.Group)}
	})
	return g
}

// placed returns the link between the discs of two blocks.
func (l blockList) placed(link figures.Link, r, s int) figures.Link {
	link.From, link.To = slices.Index(l.order, r), slices.Index(l.order, s)
	return link
}

// edgeLink styles an edge of a reduced graph. A finding is solid and any other edge faint. Where nothing was tested, every edge
// is grey and dashed, and keeps its width.
func edgeLink(weight float64, tested, finding bool) figures.Link {
	if !tested {
		return figures.Link{Weight: weight, Color: untestedKey.Color, Dashed: true}
	}
	return figures.Link{Weight: weight, Faint: !finding}
}

var untestedKey = figures.Key{Label: "an estimate, not tested", Color: figures.Muted, Dashed: true}

var (
	findingKey = figures.Key{Label: "a finding", Color: figures.Muted, Width: 2.5}
	droppedKey = figures.Key{Label: "a finding that the lasso dropped", Color: figures.Muted, Width: 2.5, Crossed: true}
	removedKey = figures.Key{Label: "removed by the lasso", Color: figures.Removed, Width: 0.9, Dashed: true, Crossed: true}
)

// usedKeys keeps the keys that some link of the graph looks like.
func usedKeys(g figures.BlockGraph, keys ...figures.Key) []figures.Key {
	return seq.Filter(keys, func(key figures.Key) bool {
		return slices.ContainsFunc(g.Links, func(l figures.Link) bool {
			sameForm := l.Crossed == key.Crossed && (l.Faint || l.Dashed) == key.Dashed
			return sameForm && (key.Crossed || cmp.Or(l.Color, figures.FaintKey("").Color) == key.Color)
		})
	})
}

// withEdgeKeys explains the kinds of [edgeLink] that a graph has.
func withEdgeKeys(g figures.BlockGraph, tested bool) figures.BlockGraph {
	g.Keys = []figures.Key{findingKey}
	if !tested {
		g.Keys = []figures.Key{untestedKey}
	}
	g.Keys = append(g.Keys, usedKeys(g, figures.FaintKey("not a finding"), removedKey, droppedKey)...)
	return g
}
