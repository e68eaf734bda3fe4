package partition

import (
	"cmp"
	"context"
	"slices"

	"blockfit/analysis"
	"blockfit/analysis/network"
)

// A Named partition carries what is needed to set it beside one of another network.
type Named struct {
	Name   string
	IDs    []string // of the nodes, in byte order
	Labels []int32
	Blocks []string // the name of each label
	Modes  []int32  // of each node, 0 or 1, if its network has two

	isolates int
}

// LeaveOutIsolates takes the nodes that have no edge in the network out of their blocks.
func (p *Named) LeaveOutIsolates(net *network.Network) {
	labels := WithoutIsolates(net, p.Labels)
	for i, label := range labels {
		p.isolates += analysis.OneIf(label != p.Labels[i])
	}
	p.Labels = labels
}

// A Comparison sets two or more partitions side by side, each pair on the nodes that it shares.
type Comparison struct {
	*Scores               // when there are two
	Partitions []Summary  `json:"partitions"`
	Pairs      []Pair     `json:"pairs"`
	Confusion  *Confusion `json:"confusion,omitempty"` // when there are two
	Matrix     *Matrices  `json:"matrix,omitempty"`    // when there are more
}

// A Summary counts the nodes that a partition places, and its blocks.
type Summary struct {
	Name   string `json:"name"`
	Nodes  int    `json:"nodes"`
	Blocks int    `json:"blocks"`
	// Isolates counts the nodes that were left out for having no edge.
	Isolates int `json:"isolates,omitempty"`
}

// A Pair scores two partitions, given by their places in a [Comparison].
type Pair struct {
	First  int `json:"first"`
	Second int `json:"second"`
	Nodes  int `json:"nodes"` // that they share
	Scores
	// ModeAMI is the AMI within each of two modes. Over all nodes, two partitions agree merely by keeping the modes apart.
	ModeAMI []analysis.Float `json:"mode_ami,omitempty"`
}

// inMode takes the nodes of the other mode out of their blocks.
func inMode(labels, modes []int32, mode int32) []int32 {
	kept := slices.Clone(labels)
	for i := range kept {
		if modes[i] != mode {
			kept[i] = network.Missing
		}
	}
	return kept
}

// ModesOf returns the mode of each node, 0 or 1, or nil if the network has only one.
func ModesOf(net *network.Network) (modes []int32) {
	if !net.TwoMode() {
		return nil
	}
	dyads := net.Dyads()
	for i := range int32(net.NodeCount()) {
		modes = append(modes, int32(dyads.ModeOf(i)))
	}
	return modes
}

// modeAMI has no value for a mode in which neither partition divides the shared nodes.
func modeAMI(first, second, modes []int32) (scores []analysis.Float) {
	if modes == nil {
		return nil
	}
	for mode := range int32(2) {
		score, overlap := analysis.NoFloat(), Cross(inMode(first, modes, mode), second)
		if len(overlap.Cells) > 1 {
			score = analysis.Float(overlap.AMI())
		}
		scores = append(scores, score)
	}
	return scores
}

// Matrices hold each measure for every pair of partitions that share a node.
type Matrices struct {
	NMI      [][]analysis.Float `json:"nmi"`
	AMI      [][]analysis.Float `json:"ami"`
	ARI      [][]analysis.Float `json:"ari"`
	VI       [][]analysis.Float `json:"vi"`
	Mismatch [][]analysis.Float `json:"mismatch"`
}

// CompareAll compares every pair of two or more partitions, but for the pairs that share no node.
func CompareAll(ctx context.Context, partitions []Named) (*Comparison, error) {
	c := new(Comparison)
	analysis.ProgressOf(ctx).Begin("comparing partitions", len(partitions)*(len(partitions)-1)/2)
	for a, first := range partitions {
		summary := Summary{Name: first.Name, Isolates: first.isolates}
		for _, size := range Sizes(first.Labels) {
			summary.Nodes += size
			summary.Blocks += min(size, 1)
		}
		c.Partitions = append(c.Partitions, summary)
		for b := a + 1; b < len(partitions); b++ {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			analysis.ProgressOf(ctx).Add(1)
			second := partitions[b]
			aligned := Align(second.Labels, second.IDs, first.IDs)
			overlap := Cross(first.Labels, aligned)
			if overlap.Nodes == 0 {
				continue
			}
			matched := overlap.Match()
			byMode := modeAMI(first.Labels, aligned, first.Modes)
			c.Pairs = append(c.Pairs, Pair{a, b, overlap.Nodes, overlap.Scores(matched), byMode})
			if len(partitions) == 2 {
				c.Scores = &c.Pairs[0].Scores
				c.Confusion = overlap.confusion(matched, first.Blocks, second.Blocks)
			}
		}
	}
	if len(c.Pairs) == 0 {
		return nil, analysis.InputErrorf(
			"%s and %s share no node; partitions are compared on the nodes that have the same id in both",
			partitions[0].Name, partitions[1].Name)
	}
	if len(partitions) > 2 {
		c.Matrix = &Matrices{
			NMI:      c.matrix(1, func(s Scores) float64 { return s.NMI }),
			AMI:      c.matrix(1, func(s Scores) float64 { return s.AMI }),
			ARI:      c.matrix(1, func(s Scores) float64 { return s.ARI }),
			VI:       c.matrix(0, func(s Scores) float64 { return s.VI }),
			Mismatch: c.matrix(0, func(s Scores) float64 { return s.Mismatch }),
		}
	}
	return c, nil
}

func (c *Comparison) matrix(diagonal analysis.Float, measure func(Scores) float64) [][]analysis.Float {
	matrix := make([][]analysis.Float, len(c.Partitions))
	for k := range matrix {
		matrix[k] = slices.Repeat([]analysis.Float{analysis.NoFloat()}, len(matrix))
		matrix[k][k] = diagonal
	}
	for _, pair := range c.Pairs {
		matrix[pair.First][pair.Second] = analysis.Float(measure(pair.Scores))
		matrix[pair.Second][pair.First] = analysis.Float(measure(pair.Scores))
	}
	return matrix
}

// MaxConfusion is the most rows, and the most columns, of a [Confusion].
const MaxConfusion = 200

// A Confusion counts the nodes in each pair of blocks of two partitions. The first Matched rows and
// columns are matched to each other, so the nodes that agree lie on the diagonal. They and the rest are
// each in falling order of size.
type Confusion struct {
	Rows    []string `json:"rows"`
	Columns []string `json:"columns"`
	Counts  [][]int  `json:"counts"`
	Matched int      `json:"matched"`
	LeftOut int      `json:"left_out"` // nodes in blocks beyond MaxConfusion
}

func (c *Contingency) confusion(matched []Cell, rowNames, columnNames []string) *Confusion {
	matched = slices.Clone(matched)
	slices.SortStableFunc(matched, func(a, b Cell) int { return cmp.Compare(c.RowSizes[b.Row], c.RowSizes[a.Row]) })
	var rows, columns []int32
	for _, cell := range matched {
		rows, columns = append(rows, cell.Row), append(columns, cell.Column)
	}
	table := &Confusion{Matched: min(len(matched), MaxConfusion), LeftOut: c.Nodes}
	var rowPlaces, columnPlaces map[int32]int
	table.Rows, rowPlaces = arrange(rows, c.RowSizes, rowNames)
	table.Columns, columnPlaces = arrange(columns, c.ColumnSizes, columnNames)
	for range table.Rows {
		table.Counts = append(table.Counts, make([]int, len(table.Columns)))
	}
	for _, cell := range c.Cells {
		row, hasRow := rowPlaces[cell.Row]
		if column, hasColumn := columnPlaces[cell.Column]; hasRow && hasColumn {
			table.Counts[row][column] = cell.Nodes
			table.LeftOut -= cell.Nodes
		}
	}
	return table
}

// arrange lists one side of a confusion table: the matched blocks, and then the others by size.
func arrange(matched []int32, sizes []int, names []string) (side []string, places map[int32]int) {
	bySize := make([]int32, len(sizes))
	for label := range bySize {
		bySize[label] = int32(label)
	}
	slices.SortStableFunc(bySize, func(r, s int32) int { return cmp.Compare(sizes[s], sizes[r]) })
	places = map[int32]int{}
	for _, label := range slices.Concat(matched, bySize) {
		if _, placed := places[label]; !placed && sizes[label] > 0 && len(side) < MaxConfusion {
			places[label] = len(side)
			side = append(side, names[label])
		}
	}
	return side, places
}
