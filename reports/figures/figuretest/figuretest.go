// Package figuretest checks drawings as a journal's production editor would.
package figuretest

import (
	"fmt"
	"slices"
	"strings"

	"blockfit/reports/figures/canvas"
)

// Fault returns the first thing that makes a drawing unfit to print: a coordinate that is not a number, or a label that is
// under 7 points, leaves the drawing, touches another or covers a node.
func Fault(c *canvas.Canvas) error {
	const pointsPerPixel = 72.0 / 96
	svg := string(c.SVG())
	if strings.Contains(svg, "NaN") || strings.Contains(svg, "Inf ") || strings.Contains(svg, `Inf"`) {
		return fmt.Errorf("a coordinate is not finite in\n%.2000s", svg)
	}
	outside := func(p canvas.Point) bool { return p.X < 0 || p.Y < 0 || p.X > c.Width || p.Y > c.Height }
	labels, nodes := c.Labels(), c.Nodes()
	var areas []canvas.Area
	for _, label := range labels {
		area := label.Area()
		switch k := slices.IndexFunc(areas, area.Overlaps); {
		case label.Font.Size*pointsPerPixel < 7:
			return fmt.Errorf("%q has %.2f points", label.Text, label.Font.Size*pointsPerPixel)
		case slices.ContainsFunc(area[:], outside):
			return fmt.Errorf("%q at %.0f leaves the drawing of %.0f by %.0f", label.Text, label.At, c.Width, c.Height)
		case k >= 0:
			return fmt.Errorf("%q at %.0f overlaps %q", label.Text, label.At, labels[k].Text)
		case slices.ContainsFunc(nodes, area.Overlaps):
			return fmt.Errorf("%q at %.0f covers a node", label.Text, label.At)
		}
		areas = append(areas, area)
	}
	return nil
}
