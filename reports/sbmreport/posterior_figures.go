package sbmreport

import (
	"cmp"
	"fmt"
	"slices"

	"blockfit/analysis/sbm"
	"blockfit/reports"
	"blockfit/reports/document"
	"blockfit/reports/figures"
	"blockfit/reports/internal/seq"
	"blockfit/reports/prose"
)

// chainsFigure draws the number of blocks beside the traces of the chains.
func chainsFigure(s *document.Section, p *sbm.Posterior, look reports.Look) {
	const height = 170
	bars := figures.Series{Mark: figures.Bars, Color: figures.Muted}
	for _, f := range p.Blocks {
		bars.Add(float64(f.Number), f.Share, fmt.Sprintf("%s: %s", document.Count(f.Number, "block"), prose.Percent(f.Share)))
	}
	room := []float64{bars.X[0] - 0.7, bars.X[len(bars.X)-1] + 0.7}
	blocks := figures.Chart{
		X: figures.Axis{Label: "blocks", Integer: true, Include: room}, Y: figures.Axis{Label: shareName(p)},
		Series: []figures.Series{bars}, Height: height,
	}
	traces := figures.Chart{
		X: figures.Axis{Label: "sweep", Integer: true}, Y: figures.Axis{Label: "description length (nats)"},
		Legend: "Chain", Height: height,
	}
	for k, trace := range p.Traces {
		line := figures.Series{Name: fmt.Sprint(k + 1), Y: trace, Color: figures.Category(k).Opacity(0.75), Width: 0.8}
		for t := range trace {
			line.X = append(line.X, float64(p.Warmup+(t+1)*p.Sweeps/len(trace)))
		}
		traces.Series = append(traces.Series, line)
	}
	look.Figure(s, "posterior", "The number of blocks in the draws, and the description length along each chain after warm-up. "+
		"Chains that have mixed overlap, and have no trend.", figures.Grid(2, blocks, traces))
}

func membershipFigure(s *document.Section, r *sbm.Result, look reports.Look) {
	m := r.Posterior.Memberships
	order := seq.Indices(len(r.Labels))
	slices.SortStableFunc(order, func(u, v int) int {
		a, b := m.Likeliest(int32(u)), m.Likeliest(int32(v))
		return cmp.Or(cmp.Compare(a.Block, b.Block), cmp.Compare(b.Probability, a.Probability))
	})
	figure := figures.Strips{
		Rows: []string{""}, Label: shareName(r.Posterior), Nodes: len(order), Blocks: posteriorBlocks(r), Height: 130,
		Shares: func(_, node int, visit func(int, float64)) {
			for _, share := range m.Of(int32(order[node])) {
				visit(int(share.Block), share.Probability)
			}
		},
	}
	caption := fmt.Sprintf("The nodes as columns, each divided among the blocks by its %s in each, and sorted by the largest. "+
		"A column of one colour is a node on which all draws agree.", shareName(r.Posterior))
	if figure.Blocks > r.Blocks {
		caption += fmt.Sprintf(" Blocks beyond %d are not in the shortest description.", r.Blocks)
	}
	look.Figure(s, "memberships", caption, figure)
}

func explanationFigure(s *document.Section, r *sbm.Result, look reports.Look) {
	all := r.Posterior.Explanations
	order := seq.Indices(len(r.Labels))
	slices.SortStableFunc(order, func(u, v int) (sign int) {
		for _, e := range all {
			sign = cmp.Or(sign, cmp.Compare(e.Labels[u], e.Labels[v]))
		}
		return sign
	})
	figure := figures.Strips{
		Nodes: len(order), Blocks: posteriorBlocks(r), Height: 24,
		Shares: func(row, node int, visit func(int, float64)) { visit(int(all[row].Labels[order[node]]), 1) },
	}
	for k := range all {
		figure.Rows = append(figure.Rows, fmt.Sprint("explanation ", k+1))
	}
	look.Figure(s, "explanations", "The block of each node in each explanation. The nodes have the same order in every row.",
		figure)
}
