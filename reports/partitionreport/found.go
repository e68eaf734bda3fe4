package partitionreport

import (
	"fmt"
	"slices"
	"strconv"

	"blockfit/analysis/network"
	"blockfit/analysis/partition"
	"blockfit/reports"
	"blockfit/reports/document"
	"blockfit/reports/figures"
	"blockfit/reports/internal/seq"
	"blockfit/reports/prose"
)

// The most blocks that a figure tells apart, and the most nodes that are drawn one by one.
const (
	NamedBlocks    = 60
	ColouredBlocks = figures.DistinctColors
	drawnNodes     = 1500
)

// A foundPartition is a partition that a search found, with every node in a block and the largest
// block first. Labels count from 0, and reports number the blocks from 1.
type foundPartition struct {
	net    *network.Network
	labels []int32
	sizes  []int
	look   reports.FigureLook
}

// Subsections adds the subsections that every found partition shares: what its blocks are made of, the
// ordered adjacency matrix, the block graph and, where it is legible, the network coloured by block.
// The labels must be canonical. Pass the network without weights if the search ignored them.
func Subsections(s *document.Section, net *network.Network, labels []int32, look reports.Look) {
	if look.Color != nil {
		net = net.WithAttributes(look.Color) // it may be a run's blocks, or newer than the run
	}
	p := foundPartition{net, labels, partition.Sizes(labels), look.FigureLook}
	if len(p.sizes) > 1 {
		p.composition(s, look)
	}
	edges := s.Section("Edges within and between blocks")
	p.adjacency(edges)
	if len(p.sizes) > 1 {
		p.blockGraph(edges)
	}
	p.nodeMap(edges, look)
	look.Members(edges, net, labels, BlockNames(len(p.sizes)))
}

// BlockNames names the first blocks.
func BlockNames(blocks int) []string {
	names := make([]string, blocks)
	for r := range names {
		names[r] = strconv.Itoa(r + 1)
	}
	return names
}

// FoundOrder returns so many of the first blocks that a search found, in the reader's order. They are numbered by size.
func FoundOrder(blocks int, look reports.FigureLook) []int {
	return look.Arrange(blocks, func(r int) reports.Sortable { return reports.Sortable{Label: strconv.Itoa(r + 1)} })
}

// withRest keeps the first blocks and gives all the others the label rest.
func (p foundPartition) withRest(blocks int, rest int32) []int32 {
	labels := slices.Clone(p.labels)
	for i, label := range labels {
		if int(label) >= blocks {
			labels[i] = rest
		}
	}
	return labels
}

// blocksToShow is how many of the largest blocks a figure shows: at most limit, and no one-node blocks if there are more
// blocks than colours.
func (p foundPartition) blocksToShow(limit int) int {
	blocks := min(len(p.sizes), limit)
	for len(p.sizes) > ColouredBlocks && blocks > 2 && p.sizes[blocks-1] == 1 {
		blocks--
	}
	return blocks
}

// nodesIn counts the nodes of the first blocks.
func (p foundPartition) nodesIn(blocks int) (nodes int) {
	for _, size := range p.sizes[:min(blocks, len(p.sizes))] {
		nodes += size
	}
	return nodes
}

func (p foundPartition) adjacency(s *document.Section) {
	ordered := p.blocksToShow(2000) // later blocks are far smaller than a cell
	figure := figures.Adjacency{Network: p.net, RowLabel: "block", ColumnLabel: "block"}
	place := slices.Repeat([]int32{int32(ordered)}, len(p.sizes))
	for at, r := range FoundOrder(ordered, p.look) {
		place[r], figure.Labels = int32(at), append(figure.Labels, strconv.Itoa(r+1))
	}
	figure.Blocks = seq.Map(p.labels, func(r int32) int32 { return place[r] })
	caption := "The adjacency matrix, with nodes ordered by block and then by degree."
	if len(p.sizes) > ordered {
		figure.Labels = append(figure.Labels, "rest")
	}
	if p.net.Directed() {
		caption += " Arcs run from rows to columns."
	}
	if p.net.TwoMode() {
		caption += " The rows are the first mode, and the columns the second."
	}
	if p.net.Dyads().HasUnobserved() {
		caption += " Pale grey is unobserved."
	}
	if sizes := p.net.Dyads().ModeSizes(); p.net.TwoMode() && max(sizes[0], sizes[1]) > figures.MostBins {
		caption += " A cell stands for several pairs of nodes."
	} else if n := p.net.NodeCount(); n > figures.MostBins && !p.net.TwoMode() {
		caption += fmt.Sprintf(" Each row and column of cells stands for about %s nodes.",
			document.Number(float64(n)/figures.MostBins))
	}
	p.look.Figure(s, "adjacency", caption, figure)
}

func (p foundPartition) blockGraph(s *document.Section) {
	blocks := p.blocksToShow(NamedBlocks)
	figure := figures.BlockGraph{Directed: p.net.Directed(), Legend: "edges", PerBlock: 2}
	if p.net.Weighted() {
		figure.Legend = "total weight"
	}
	names, weights := BlockNames(blocks), partition.Weights(p.net, p.labels, blocks)
	order := FoundOrder(blocks, p.look)
	for from, r := range order {
		figure.Blocks = append(figure.Blocks, figures.Block{Label: names[r], Size: p.sizes[r], Group: r})
		for to, c := range order {
			weight := weights[r][c]
			if !p.net.Directed() && c != r {
				if c < r {
					continue
				}
				weight *= 2
			}
			if weight > 0 {
				hover := fmt.Sprintf("%s to %s: %s %.6g", names[r], names[c], figure.Legend, weight)
				figure.Links = append(figure.Links, figures.Link{From: from, To: to, Weight: weight, Hover: hover})
			}
		}
	}
	caption := fmt.Sprintf("The block graph. The area of a disc shows the size of a block, "+
		"and the width of a link the %s between two blocks.", figure.Legend)
	if !p.net.TwoMode() {
		caption += " Loops are within blocks."
	}
	if blocks < len(p.sizes) {
		caption += fmt.Sprintf(" The %d largest of the %s are drawn; they hold %s of the nodes.",
			blocks, document.Count(len(p.sizes), "block"), prose.Percent(float64(p.nodesIn(blocks))/float64(len(p.labels))))
	}
	p.look.Figure(s, "block-graph", caption, figure)
}

func (p foundPartition) nodeMap(s *document.Section, look reports.Look) {
	if n := p.net.NodeCount(); n > drawnNodes || 2*p.nodesIn(ColouredBlocks) < n {
		s.Textf("The nodes are not drawn one by one: %s in %s would not be legible.",
			document.Count(n, "node"), document.Count(len(p.sizes), "block"))
		return
	}
	blocks := p.blocksToShow(ColouredBlocks)
	groups := p.withRest(blocks, network.Missing)
	figure := figures.NodeMap{Network: p.net, Labels: look.NodeLabels(p.net), Groups: groups, GroupLabels: BlockNames(blocks)}
	figure.GroupsOf = "Block"
	figure.X, figure.Y = partition.Layout(p.net, p.labels)
	caption := "The network, coloured by block. The layout pulls each block together, " +
		"so it is no evidence that the blocks are real."
	if blocks < len(p.sizes) {
		caption += fmt.Sprintf(" Blocks after the %d largest are grey.", blocks)
	}
	p.look.Figure(s, "network", caption, figure)
}
