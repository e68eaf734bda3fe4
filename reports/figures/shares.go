package figures

import (
	"fmt"

	"blockfit/reports/figures/canvas"
	"blockfit/reports/internal/seq"
)

// Shares draws what each row is made of, as a bar of equal length divided among the parts.
type Shares struct {
	Title             string
	Rows, Parts       []string
	RowLabel, PartsOf string // the titles of the axis and of the legend
	Rest              bool   // the last part pools all others, and is pale grey
	Count             func(row, part int) float64
}

func (s Shares) draw(on sheet) []*canvas.Canvas {
	c := on.newPanel(s.Title, on.widthOr(700))
	step := max(13, min(24, 420/float64(max(len(s.Rows), 1))))
	x := axisScale{Axis: Axis{Label: "share of the nodes (%)"}, high: 100}
	f := addFrame(c, x, Axis{Label: s.RowLabel, Categories: s.Rows}.covering(), step*(float64(len(s.Rows))+0.2))
	colors := seq.Map(seq.Indices(len(s.Parts)), Category)
	if s.Rest {
		colors[len(colors)-1] = Faint
	}
	for row, rowLabel := range s.Rows {
		total, done := 0.0, 0.0
		for part := range s.Parts {
			total += s.Count(row, part)
		}
		for part, label := range s.Parts {
			count := s.Count(row, part)
			if !(count > 0) {
				continue
			}
			left, right, y := f.x.at(100*done/total), f.x.at(100*(done+count)/total), f.y.at(float64(row))
			done += count
			hover := fmt.Sprintf("%s: %s, %s (%.0f%%)", rowLabel, label, shortNumber(count), 100*count/total)
			bar := box{left, y - 0.43*step, right, y + 0.43*step}
			on.Palette.paint(colors[part]).fill(c, bar, label, canvas.Style{Stroke: canvas.Paper, Width: 0.5, Hover: hover})
		}
	}
	keys := categoryKeys(s.Parts, Bars)
	for part := range keys {
		keys[part].Color = colors[part]
	}
	on.finish(c, legend{title: s.PartsOf, keys: keys})
	return []*canvas.Canvas{c}
}
