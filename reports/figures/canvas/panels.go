package canvas

// A Panel is a part of a drawing that can stand alone, such as one of two graphs or their legend. A page lays the panels out
// again where they do not fit side by side.
type Panel struct {
	At Point
	*Canvas
}

// AddPanel is [Canvas.Place] for a part that can stand alone.
func (c *Canvas) AddPanel(at Point, panel *Canvas) {
	c.Place(at, panel)
	c.panels = append(c.panels, Panel{at, panel})
}

// Panels returns the panels, row by row. A drawing that holds anything else is one panel.
func (c *Canvas) Panels() (panels []Panel) {
	if len(c.panels) == 0 || len(c.panels) < len(c.shapes) {
		return []Panel{{Canvas: c}}
	}
	for _, outer := range c.panels {
		for _, inner := range outer.Panels() {
			panels = append(panels, Panel{outer.At.Add(inner.At), inner.Canvas})
		}
	}
	return panels
}

// SmallestFont returns the size of the smallest text, or 0 if there is none.
func (c *Canvas) SmallestFont() (size float64) {
	for _, label := range c.Labels() {
		if size == 0 || label.Font.Size < size {
			size = label.Font.Size
		}
	}
	return size
}
