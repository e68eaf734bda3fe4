package figures

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"blockfit/reports/document"
	"blockfit/reports/figures/canvas"
	"blockfit/reports/internal/seq"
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

// flowTitleRoom is what the title of the stacks takes on the left.
const flowTitleRoom = 16

// A flowLayout is the measures that all the rows of a flow share.
type flowLayout struct {
	palette                Palette
	pitch, nameWidth       float64 // from one stage to the next, and the room for a name
	height                 float64 // of a row
	barWidth, barGap, unit float64 // the unit is the height of a node
}

// draw folds a long diagram into at most three rows, each of which starts with the last stage of the row before. Its stages then
// move closer, and only some are named.
func (f Flow) draw(s sheet) []*canvas.Canvas {
	const mostRows, roomyPitch = 3, 60
	c, steps := s.newPanel("", s.widthOr(Page)), len(f.Stages)-1
	inner := c.Width - 2*margin - flowTitleRoom
	rows := min(mostRows, int(math.Ceil(float64(steps)*roomyPitch/inner)))
	stepsInARow := (steps + rows - 1) / rows
	l := flowLayout{palette: s.Palette, height: [...]float64{1: 300, 220, 180}[rows]}
	names := seq.Map(f.Stages, func(stage Stage) string { return stage.Name })
	l.nameWidth = max(20, min(widest(names, smallFont), longLabel/2, inner/3))
	l.pitch = (inner - l.nameWidth) / float64(stepsInARow)
	l.barWidth, l.barGap, l.unit = min(20, 0.45*l.pitch), l.height/75, l.height
	for _, stage := range f.Stages {
		nodes := 0
		for _, bar := range stage.Bars {
			nodes += bar.Nodes
		}
		l.unit = min(l.unit, (l.height-l.barGap*float64(len(stage.Bars)-1))/float64(max(nodes, 1)))
	}
	for first := 0; first < steps; first += stepsInARow {
		l.drawStages(c, f.Stages[first:min(first+stepsInARow, steps)+1])
	}
	addXTitle(c, "network", margin+flowTitleRoom, c.Width-margin)
	l.addScale(c)
	return []*canvas.Canvas{c}
}

// addScale shows how high a round number of nodes is. The gaps between the bars rule out an axis.
func (l flowLayout) addScale(c *canvas.Canvas) {
	nodes := max(1, roundDown(30/l.unit))
	height, font := nodes*l.unit, canvas.Font{Size: smallFont.Size, Color: Ink}
	c.Draw(canvas.Rectangle(margin, c.Height, 8, height), canvas.Style{Fill: Muted})
	c.Text(canvas.Pt(margin+8+gap, c.Height+height/2), "Height in nodes: "+document.Integer(int(nodes)), font)
	c.Height += height + margin
}

func (l flowLayout) drawStages(c *canvas.Canvas, stages []Stage) {
	namedEvery := int(math.Ceil((l.nameWidth + gap) / l.pitch))
	var earlier []canvas.Point
	writeUpright(c, "nodes, by block", c.Height+18+l.height/2, l.height)
	for k, stage := range stages {
		centre := margin + flowTitleRoom + l.nameWidth/2 + float64(k)*l.pitch
		if k%namedEvery == 0 {
			font := canvas.Font{Size: smallFont.Size, Color: Ink, Anchor: canvas.Middle}
			c.Text(canvas.Pt(centre, c.Height+6), font.Fit(stage.Name, l.nameWidth), font)
		}
		corners, top := make([]canvas.Point, len(stage.Bars)), c.Height+18
		for b, bar := range stage.Bars {
			corners[b] = canvas.Pt(centre-l.barWidth/2, top)
			top += float64(bar.Nodes)*l.unit + l.barGap
		}
		if k > 0 {
			l.drawArrivals(c, stages[k-1], stage, earlier, slices.Clone(corners))
		}
		for b, bar := range stage.Bars {
			l.drawBar(c, bar, corners[b], stage.Name)
		}
		earlier = corners
	}
	c.Height += 18 + l.height + gap
}

// drawArrivals stacks the ribbons down from the corners of their bars, which it moves, in an order in which those of one bar do
// not cross.
func (l flowLayout) drawArrivals(c *canvas.Canvas, before, stage Stage, from, to []canvas.Point) {
	byBars := func(a, b Move) int { return cmp.Or(a.From-b.From, a.To-b.To) }
	for _, move := range slices.SortedFunc(slices.Values(stage.Arrivals), byBars) {
		height, source, target := float64(move.Nodes)*l.unit, before.Bars[move.From], stage.Bars[move.To]
		fill := l.palette.paint(source.Color).Opacity(0.45)
		if source.hollow() || target.hollow() {
			fill = Faint.Opacity(0.3)
		}
		hover := fmt.Sprintf("%s to %s: %d", source.Label, target.Label, move.Nodes)
		ribbon := canvas.Ribbon(from[move.From].Add(canvas.Pt(l.barWidth, 0)), to[move.To], height)
		c.Draw(ribbon, canvas.Style{Fill: fill, Hover: hover})
		from[move.From].Y += height
		to[move.To].Y += height
	}
}

func (b Bar) hollow() bool { return b.Color == canvas.Color{} }

func (l flowLayout) drawBar(c *canvas.Canvas, b Bar, corner canvas.Point, stage string) {
	color, style := l.palette.paint(b.Color), canvas.Style{Hover: fmt.Sprintf("%s, %s: %d", stage, b.Label, b.Nodes)}
	if b.hollow() {
		color.Color, style.Stroke, style.Width = canvas.Paper, Muted, 0.7
	}
	color.fill(c, box{corner.X, corner.Y, corner.X + l.barWidth, corner.Y + float64(b.Nodes)*l.unit}, b.Label, style)
}
