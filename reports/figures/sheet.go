package figures

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"blockfit/analysis"
	"blockfit/reports/figures/canvas"
)

// A Style is what the reader chose for all figures. The zero style suits a screen.
type Style struct {
	Width    float64 // of every figure; if 0, each takes what it needs, up to a [Page]
	Palette  Palette
	Untitled bool // panels have their letters, and no titles
	InOrder  bool // a graph keeps its blocks in the order given, whatever that does to the length of its links
}

// A Figure is one of the structs of this package.
type Figure interface {
	// draw returns one canvas, or several where one would be too tall for a page.
	draw(s sheet) []*canvas.Canvas
}

// Draw lays a figure out under a heading, which may be empty. A figure that is too tall takes several pages. The titles are
// those that the style left out, each after its panel's letter, for a caption to give.
func (style Style) Draw(heading string, figure Figure) (pages []*canvas.Canvas, titles []string) {
	panels := new(lettering)
	for _, body := range figure.draw(sheet{Style: style, lettering: panels}) {
		page := canvas.New(max(style.Width, body.Width), 0)
		if heading != "" {
			top := canvas.New(min(page.Width, headingFont.Measure(heading)+2*margin), margin)
			addLines(top, margin, top.Width-2*margin, heading, headingFont)
			page.AddPanel(canvas.Point{}, top)
		}
		page.AddPanel(canvas.Pt(0, page.Height), body)
		pages = append(pages, page)
	}
	return pages, panels.leftOut
}

const pixelsPerCm = 96 / 2.54

// WidthOption is the option that sets [Style.Width].
const WidthOption analysis.Option = "width"

// ParseWidth reads "one-column", "two-column" or a length such as "12cm", and returns whole pixels. It is 0 for "".
func ParseWidth(text string) (float64, error) {
	const narrowest, widest = 7, 40 // cm
	if text == "" {
		return 0, nil
	}
	length := cmp.Or(map[string]string{"one": "8.5cm", "two": "17.5cm"}[strings.TrimSuffix(text, "-column")], text)
	for unit, inCm := range map[string]float64{"cm": 1, "mm": 0.1, "in": 2.54} {
		digits, found := strings.CutSuffix(length, unit)
		number, err := strconv.ParseFloat(strings.TrimSpace(digits), 64)
		if cm := number * inCm; found && err == nil && cm >= narrowest && cm <= widest {
			return math.Floor(cm * pixelsPerCm), nil
		}
	}
	return 0, analysis.InputErrorf("%s must be one-column (8.5 cm), two-column (17.5 cm), or a length from %dcm to %dcm, "+
		"such as 12cm, 120mm or 4.5in; %q is none of these", WidthOption, narrowest, widest, text)
}

// A sheet is the room for a figure, or for one of its panels, with the letters that the figure has used.
type sheet struct {
	Style
	*lettering
	waiting *[]ending // if not nil, panels leave their legends here, so that they may share one
}

type lettering struct {
	lettered bool // the figure has several panels
	used     int
	leftOut  []string
}

// widthOr returns the width of the sheet if it has one, and otherwise what the figure would like.
func (s sheet) widthOr(wanted float64) float64 { return cmp.Or(s.Width, wanted) }

// tallest is the height past which a figure goes on to another page. In print, it leaves room for a caption.
func (s sheet) tallest() float64 {
	if s.Width == 0 {
		return 2.4 * Page
	}
	return max(23*pixelsPerCm, 1.3*s.Width)
}

// newPanel returns a canvas that is just as high as its letter and title. Parts are then added below it.
func (s sheet) newPanel(title string, width float64) *canvas.Canvas {
	c, letter := canvas.New(width, margin), ""
	if s.lettered {
		letter = "(" + strings.Repeat(string(rune('a'+s.used%26)), 1+s.used/26) + ") "
		s.used++
	}
	if s.Untitled && title != "" {
		s.leftOut, title = append(s.leftOut, letter+title), ""
	}
	if letter+title != "" {
		addLines(c, margin, width-2*margin, letter+title, titleFont)
		c.Height += gap
	}
	return c
}

// addLines writes text below what the canvas holds, on up to three lines between left and left + width.
func addLines(c *canvas.Canvas, left, width float64, text string, font canvas.Font) {
	for _, line := range font.Wrap(text, width, 3) {
		c.Text(canvas.Pt(left+width*float64(font.Anchor)/2, c.Height+0.6*font.Size), line, font)
		c.Height += math.Round(1.25 * font.Size)
	}
}

// A Panel is a figure that can share a row with others.
type Panel interface {
	Figure
	leastWidth() float64
}

// Grid letters the panels and lays them out in rows: of so many columns, or of fewer where those would be too narrow.
func Grid[P Panel](columns int, panels ...P) Figure {
	g := panelGrid{columns: columns}
	for _, panel := range panels {
		g.panels = append(g.panels, panel)
	}
	return g
}

type panelGrid struct {
	columns int
	panels  []Panel
}

func (g panelGrid) draw(s sheet) []*canvas.Canvas {
	if len(g.panels) == 1 {
		return g.panels[0].draw(s)
	}
	width, columns := s.widthOr(Page), g.columns
	for _, panel := range g.panels {
		columns = max(1, min(columns, int(width/panel.leastWidth())))
	}
	s.lettered = true
	return s.tile(columns, func(cell sheet) (drawn []*canvas.Canvas) {
		for _, panel := range g.panels {
			drawn = append(drawn, panel.draw(cell)...)
		}
		return drawn
	})
}

// tile lays out what draw makes on the sheet of one column. Panels whose legends agree have one, at the foot of each page.
func (s sheet) tile(columns int, draw func(cell sheet) []*canvas.Canvas) []*canvas.Canvas {
	var endings []ending
	cell := s
	cell.waiting, s.waiting = &endings, nil
	if columns > 1 {
		cell.Width = math.Floor(s.widthOr(Page) / float64(columns))
	}
	panels := draw(cell)
	foot := s.newFoot()
	shared, agree := sharedLegend(endings)
	for _, e := range endings {
		if !agree {
			s.finish(e.panel, e.legend)
		}
	}
	if agree {
		s.finish(foot, shared)
	}
	return paginate(panels, columns, foot, s.tallest())
}

// newFoot returns a canvas for the legend below some panels. For a screen it is no wider than a phone can show.
func (s sheet) newFoot() *canvas.Canvas { return canvas.New(s.widthOr(Page/2), 0) }

// paginate lays panels out in rows above a foot, and starts another page where a row would pass the given height.
func paginate(panels []*canvas.Canvas, columns int, foot *canvas.Canvas, tallest float64) []*canvas.Canvas {
	page := canvas.New(0, 0)
	pages := []*canvas.Canvas{page}
	tooTall := func(panel *canvas.Canvas) bool { return page.Height+panel.Height+foot.Height > tallest }
	for row := range slices.Chunk(panels, columns) {
		if page.Height > 0 && slices.ContainsFunc(row, tooTall) {
			page = canvas.New(0, 0)
			pages = append(pages, page)
		}
		at := canvas.Pt(0, page.Height)
		for _, panel := range row {
			page.AddPanel(at, panel)
			at.X += panel.Width
		}
	}
	for _, page := range pages {
		if foot.Blank() {
			page.Height += foot.Height
		} else {
			page.AddPanel(canvas.Pt(0, page.Height), foot)
		}
	}
	return pages
}
