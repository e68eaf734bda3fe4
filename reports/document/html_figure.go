package document

import (
	"fmt"
	"math"
)

// legible is the smallest size, in pixels, to which a narrow screen may shrink a figure's text. Past that, it scrolls.
const legible = 8.5

// html gives each panel its share of the width. A panel that would be illegible at that width takes a row of its own.
func (f figure) html(w *htmlWriter) {
	name := w.figures[w.figureNumber].name
	w.figureNumber++
	width, panels := math.Ceil(f.drawing.Width), f.drawing.Panels()
	w.printf(`<figure><div class="drawing" role="group" aria-label="Figure %d" data-name="%s"`, w.figureNumber, name)
	w.printf(` data-width="%g" data-height="%g" style="max-width:%[1]gpx">`+"\n", width, math.Ceil(f.drawing.Height))
	for k, panel := range panels {
		right := width
		if k+1 < len(panels) && panels[k+1].At.Y == panel.At.Y {
			right = panels[k+1].At.X
		}
		share := math.Floor(1000*(right-panel.At.X)/width) / 10
		least := math.Round(panel.Width * legible / max(panel.SmallestFont(), legible))
		w.printf(`<div class="panel" data-at="%.1f %.1f" style="flex-basis:%g%%;min-width:min(100%%,%gpx)">`,
			panel.At.X, panel.At.Y, share, least)
		w.printf(`<div class="scroll"><div style="min-width:%gpx">`+"\n%s</div></div></div>\n", least, panel.SVG())
	}
	w.printf("</div>\n")
	w.spans("figcaption", []Span{Strong(fmt.Sprintf("Figure %d. ", w.figureNumber)), Plain(f.caption)})
	w.printf("</figure>\n")
}
