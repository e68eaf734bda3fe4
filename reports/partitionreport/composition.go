package partitionreport

import (
	"cmp"
	"fmt"
	"slices"

	"blockfit/analysis"
	"blockfit/analysis/network"
	"blockfit/analysis/partition"
	"blockfit/analysis/table"
	"blockfit/reports"
	"blockfit/reports/document"
	"blockfit/reports/figures"
	"blockfit/reports/internal/seq"
	"blockfit/reports/prose"
)

// A crosstab counts the nodes by block (rows) and by the value of an attribute (columns).
type crosstab struct {
	attribute string
	name      string // as the reader is told it
	values    []string
	overlap   *partition.Contingency
	ami       float64
}

// The adjusted mutual information from which blocks are said to follow an attribute.
const (
	followsClosely = 0.6
	followsPartly  = 0.1
)

// composition says which attributes the blocks follow, and what each block holds.
func (p foundPartition) composition(parent *document.Section, look reports.Look) {
	var all []crosstab
	for _, attribute := range p.net.Attributes() {
		if p.net.TwoMode() && attribute.Divides(p.net) {
			continue // it only names the modes
		}
		all = append(all, p.tabulate(attribute)...)
	}
	if len(all) == 0 {
		return
	}
	slices.SortStableFunc(all, func(a, b crosstab) int { return cmp.Compare(b.ami, a.ami) })
	s := parent.Section("What the blocks are made of")
	switch best := all[0]; {
	case best.ami >= followsClosely:
		s.Textf("The blocks closely follow %s (adjusted mutual information %.2f).", best.name, best.ami)
	case best.ami >= followsPartly:
		s.Textf("The blocks partly follow %s (adjusted mutual information %.2f), and no attribute comes closer.",
			best.name, best.ami)
	default:
		s.Textf("The blocks follow none of the attributes: the adjusted mutual information is %.2f at most.", max(best.ami, 0))
	}
	s.KeyTable("Agreement of the blocks with each attribute, on the nodes that have it. "+
		"Adjusted mutual information (AMI) is 0 by chance and 1 when they coincide; "+
		"purity is the share of nodes that have their block’s commonest value.",
		table.Of(all, []string{"Attribute", "Values", "Nodes", "AMI", "Purity"}, func(r crosstab) []table.Value {
			return []table.Value{
				table.Text(r.name), table.Integer(len(r.values)), table.Integer(r.overlap.Nodes), table.Number(r.ami),
				table.Number(r.purity()),
			}
		}), "")
	for k, r := range all {
		if k == 0 || k < 3 && r.ami >= followsPartly || look.Color != nil && r.attribute == look.Color.Name {
			blocks := p.blocksToShow(NamedBlocks / 2)
			caption := fmt.Sprintf("The nodes of each block by %s.", r.name)
			if blocks < len(p.sizes) {
				caption = fmt.Sprintf("The nodes of the %d largest blocks by %s.", blocks, r.name)
			}
			look.Figure(s, fmt.Sprint("make-up-", k+1), caption, r.shares(p.sizes[:blocks], look))
		}
	}
}

// AttributeGroups sorts nodes by an attribute, taking a number with many values by its quartiles.
// Text that is mostly different for each node, such as a name, gives no values.
func AttributeGroups(attribute *network.Attribute) (name string, codes []int32, values []string) {
	const manyNumbers = 50
	valued := len(seq.Filter(attribute.Codes, func(code int32) bool { return code != network.Missing }))
	switch few := len(attribute.Levels) <= (valued+1)/2; {
	case attribute.Kind == table.KindNumber && (len(attribute.Levels) > manyNumbers || !few):
		codes, values = quartiles(attribute)
		return attribute.Name + " (in quartiles)", codes, values
	case few:
		values = seq.Map(attribute.Levels, table.Value.String)
	}
	return attribute.Name, attribute.Codes, values
}

// tabulate crosses the blocks with an attribute, unless that makes no groups, as a name or a constant does. It takes two modes
// apart, or the blocks would seem to follow any attribute that differs between the modes.
func (p foundPartition) tabulate(attribute *network.Attribute) (all []crosstab) {
	add := func(attribute *network.Attribute, where string) {
		name, codes, values := AttributeGroups(attribute)
		if len(values) > 1 {
			overlap := partition.Cross(p.labels, codes)
			all = append(all, crosstab{attribute.Name, name + where, values, overlap, overlap.AMI()})
		}
	}
	modes := partition.ModesOf(p.net)
	if modes == nil {
		add(attribute, "")
		return all
	}
	for mode, name := range prose.ModeNames {
		add(network.NewAttribute(attribute.Name, len(modes), func(i int) table.Value {
			if int(modes[i]) != mode {
				return table.Value{}
			}
			return attribute.Value(i)
		}), " in the "+name)
	}
	return all
}

// quartiles sorts nodes into at most four bands of a number, without dividing a value.
func quartiles(attribute *network.Attribute) (codes []int32, bands []string) {
	sizes, total := partition.Sizes(attribute.Codes), 0
	for _, size := range sizes {
		total += size
	}
	band := make([]int32, len(sizes))
	first, below := 0, 0
	for level, size := range sizes {
		band[level] = int32(len(bands))
		if 4*(below+size)/total > 4*below/total {
			bands = append(bands, fmt.Sprintf("%.6g to %.6g", attribute.Levels[first].Number, attribute.Levels[level].Number))
			first = level + 1
		}
		below += size
	}
	codes = slices.Clone(attribute.Codes)
	for i, code := range codes {
		if code != network.Missing {
			codes[i] = band[code]
		}
	}
	return codes, bands
}

func (r crosstab) purity() float64 {
	most, pure := make([]int, len(r.overlap.RowSizes)), 0
	for _, cell := range r.overlap.Cells {
		most[cell.Row] = max(most[cell.Row], cell.Nodes)
	}
	for _, nodes := range most {
		pure += nodes
	}
	return float64(pure) / float64(r.overlap.Nodes)
}

// shares draws the blocks of the given sizes by the commonest values. The last part is the rest, with
// the nodes that have no value.
func (r crosstab) shares(sizes []int, look reports.Look) figures.Shares {
	values := seq.Filter(seq.Indices(len(r.values)), func(v int) bool {
		return v < len(r.overlap.ColumnSizes) && !look.Hides(r.overlap.ColumnSizes[v])
	})
	slices.SortStableFunc(values, func(a, b int) int { return r.overlap.ColumnSizes[b] - r.overlap.ColumnSizes[a] })
	values = values[:min(len(values), ColouredBlocks-1)]
	slices.SortFunc(values, func(a, b int) int { return analysis.CompareNatural(r.values[a], r.values[b]) })

	figure := figures.Shares{RowLabel: "block", PartsOf: r.name}
	counts := make([][]float64, len(sizes))
	order := seq.Filter(FoundOrder(len(sizes), look.FigureLook), func(block int) bool {
		return block < len(r.overlap.RowSizes) && r.overlap.RowSizes[block] > 0 // and so not of the other mode
	})
	for _, block := range order {
		figure.Rows = append(figure.Rows, fmt.Sprintf("%d (%s)", block+1, document.Count(sizes[block], "node")))
		counts[block] = append(make([]float64, len(values)), float64(sizes[block]))
	}
	for _, cell := range r.overlap.Cells {
		if part := slices.Index(values, int(cell.Column)); part >= 0 && int(cell.Row) < len(sizes) {
			counts[cell.Row][part] = float64(cell.Nodes)
			counts[cell.Row][len(values)] -= float64(cell.Nodes)
		}
	}
	for _, v := range values {
		figure.Parts = append(figure.Parts, r.values[v])
	}
	if slices.ContainsFunc(counts, func(row []float64) bool { return row != nil && row[len(values)] > 0 }) {
		figure.Parts, figure.Rest = append(figure.Parts, "(other or none)"), true
	}
	figure.Count = func(row, part int) float64 { return counts[order[row]][part] }
	return figure
}
