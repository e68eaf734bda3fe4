package figures

import (
	"cmp"
	"fmt"
	"slices"

	"blockfit/reports/figures/canvas"
)

// A Flow is an alluvial diagram: a stack of bars for each stage, and ribbons for the nodes that pass from one stack to the next.
type Flow struct{ Stages []Stage }

// A Stage is a stack of bars, from the top.
type Stage struct {
	Name string
	Bars []Bar
	// Arrivals come from the bars of the stage before.
	Arrivals []Move
}

// A Bar is some nodes of a stage. One without a colour is drawn hollow.
type Bar struct {
	Label string
	Nodes int
	Color canvas.Color
}

// A Move is the nodes that pass between two bars, which are given by their places.
type Move struct{ From, To, Nodes int }

const (
	flowHeight, flowBarWidth, flowBarGap = 300.0, 20.0, 4.0
	mostStagesInARow                     = 8
)

// Draw draws the diagram. A long one is folded into rows, each of which starts with the last stage of the row before.
func (f Flow) Draw() *canvas.Canvas {
	unit := flowHeight // the height of a node
	for _, stage := range f.Stages {
		nodes := 0
		for _, bar := range stage.Bars {
			nodes += bar.Nodes
		}
		unit = min(unit, (flowHeight-flowBarGap*float64(len(stage.Bars)-1))/float64(max(nodes, 1)))
	}
	steps := len(f.Stages) - 1
	rows := (steps + mostStagesInARow - 2) / (mostStagesInARow - 1)
	stepsInARow := (steps + rows - 1) / rows
	c := newPanel("", Page)
	for first := 0; first < steps; first += stepsInARow {
		drawStages(c, f.Stages[first:min(first+stepsInARow, steps)+1], stepsInARow, unit)
	}
	return c
}

func drawStages(c *canvas.Canvas, stages []Stage, steps int, unit float64) {
	labelWidth := min(longLabel/2, (Page-2*margin)/float64(steps+1))
	pitch := (Page - 2*margin - labelWidth) / float64(steps)
	var earlier []canvas.Point
	for k, stage := range stages {
		centre := margin + labelWidth/2 + float64(k)*pitch
		c.Text(canvas.Pt(centre, c.Height+6), labelFont.Fit(stage.Name, labelWidth-gap), labelFont.Aligned(canvas.Middle))
		corners, top := make([]canvas.Point, len(stage.Bars)), c.Height+20
		for b, bar := range stage.Bars {
			corners[b] = canvas.Pt(centre-flowBarWidth/2, top)
			top += float64(bar.Nodes)*unit + flowBarGap
		}
		if k > 0 {
			stage.drawArrivals(c, stages[k-1], earlier, slices.Clone(corners), unit)
		}
		for b, bar := range stage.Bars {
			bar.draw(c, corners[b], unit, stage.Name)
		}
		earlier = corners
	}
	c.Height += 20 + flowHeight + margin
}

// drawArrivals stacks the ribbons down from the corners of their bars, which it moves, in an order in which those of one bar do
// not cross.
func (s Stage) drawArrivals(c *canvas.Canvas, before Stage, from, to []canvas.Point, unit float64) {
	byBars := func(a, b Move) int { return cmp.Or(a.From-b.From, a.To-b.To) }
	for _, move := range slices.SortedFunc(slices.Values(s.Arrivals), byBars) {
		height, source, target := float64(move.Nodes)*unit, before.Bars[move.From], s.Bars[move.To]
		fill := source.Color.Opacity(0.45)
		if source.hollow() || target.hollow() {
			fill = Faint.Opacity(0.3)
		}
		hover := fmt.Sprintf("%s to %s: %d", source.Label, target.Label, move.Nodes)
		ribbon := canvas.Ribbon(from[move.From].Add(canvas.Pt(flowBarWidth, 0)), to[move.To], height)
		c.Draw(ribbon, canvas.Style{Fill: fill, Hover: hover})
		from[move.From].Y += height
		to[move.To].Y += height
	}
}

func (b Bar) hollow() bool { return b.Color == canvas.Color{} }

func (b Bar) draw(c *canvas.Canvas, corner canvas.Point, unit float64, stage string) {
	height := float64(b.Nodes) * unit
	style := canvas.Style{Fill: b.Color, Hover: fmt.Sprintf("%s, %s: %d", stage, b.Label, b.Nodes)}
	if b.hollow() {
		style.Fill, style.Stroke, style.Width = canvas.Paper, Muted, 0.7
	}
	c.Draw(canvas.Rectangle(corner.X, corner.Y, flowBarWidth, height), style)
	font := canvas.Font{Size: 10.5, Color: Ink, Anchor: canvas.Middle}
	if style.Fill.Dark() {
		font.Color = canvas.Paper
	}
	if height >= font.Size && font.Measure(b.Label) < flowBarWidth {
		c.Text(corner.Add(canvas.Pt(flowBarWidth/2, height/2)), b.Label, font)
	}
}
