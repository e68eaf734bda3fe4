package figures

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"blockfit/analysis"
	"blockfit/reports/figures/canvas"
)

// categories are the seven colours of Okabe and Ito (2008), "Color Universal Design", then five that also stay apart under
// simulated protanopia and deuteranopia, and then twelve that lie as far as possible from all the others to the usual eye.
var categories = [...]uint32{
	0x0072b2, 0xe69f00, 0x009e73, 0xd55e00, 0x56b4e9, 0xcc79a7, 0xf0e442, 0x551188, 0x224400, 0x99eebb, 0x663333, 0x004455,
	0x667700, 0xffaa99, 0xffbbff, 0x77bb33, 0x8888ff, 0x00eeff, 0xcc1155, 0x775577, 0x997766, 0x006655, 0xaaaa88, 0x664400,
}

// DistinctColors is how many colours [Category] has.
const DistinctColors = len(categories)

// Category returns the standard colour of the kth category, in whose place a figure draws the kth of its [Palette]. It is grey
// for a negative k, and past [DistinctColors].
func Category(k int) canvas.Color {
	if k < 0 || k >= DistinctColors {
		return Faint
	}
	return canvas.RGB(categories[k])
}

// A Palette is the colours of categories. The zero palette is the standard one. Where a palette has too few colours they come
// round again, each time on another shape or under another hatching.
type Palette struct {
	colors []canvas.Color
	grey   bool // scales are grey too
}

// PaletteOption is the option that names a [Palette].
const PaletteOption analysis.Option = "palette"

// ParsePalette reads "standard", "grey", or a list of colours such as "#1b9e77,#d95f02".
func ParsePalette(text string) (p Palette, err error) {
	switch strings.ToLower(text) {
	case "", "standard":
		return p, nil
	case "grey", "gray":
		return Palette{[]canvas.Color{canvas.RGB(0x111111), canvas.RGB(0x909090), canvas.RGB(0x525252)}, true}, nil
	}
	for item := range strings.SplitSeq(text, ",") {
		digits := strings.TrimPrefix(strings.TrimSpace(item), "#")
		hex, err := strconv.ParseUint(digits, 16, 32)
		if err != nil || len(digits) != 6 {
			return p, analysis.InputErrorf("%s does not know %q; give standard, grey, or colours of six hexadecimal digits, "+
				"such as 1b9e77,d95f02,7570b3", PaletteOption, item)
		}
		if slices.Contains(p.colors, canvas.RGB(uint32(hex))) {
			return p, analysis.InputErrorf("%s has %s twice; give each colour once", PaletteOption, item)
		}
		p.colors = append(p.colors, canvas.RGB(uint32(hex)))
	}
	return p, nil
}

// ScaleWords are what a caption calls the cells of a [HeatMap] that are above its middle, below it, and without a value.
type ScaleWords struct{ Above, Below, Missing string }

// Words describes the scales of the palette.
func (p Palette) Words() ScaleWords {
	if p.grey {
		return ScaleWords{"plain grey", "grey with a dash", "struck through"}
	}
	return ScaleWords{"red", "blue", "grey"}
}

// size is the number of colours.
func (p Palette) size() int {
	if p.colors == nil {
		return DistinctColors
	}
	return len(p.colors)
}

// paint returns how the palette draws a colour. Those of [Category] change, and a grey palette takes the hue from others.
func (p Palette) paint(color canvas.Color) paint {
	k := slices.IndexFunc(categories[:], func(hex uint32) bool { return canvas.RGB(hex) == color.Opacity(1) })
	if k < 0 && p.grey {
		light := uint8((2*int(color.R) + 7*int(color.G) + int(color.B)) / 10)
		color.R, color.G, color.B = light, light, light
	}
	if k < 0 || p.colors == nil {
		return paint{Color: color}
	}
	own := p.colors[k%len(p.colors)]
	own.A = color.A
	return paint{own, k / len(p.colors)}
}

func (p Palette) category(k int) paint { return p.paint(Category(k)) }

// A paint is a colour, with the number of times that its palette has come round.
type paint struct {
	canvas.Color
	round int
}

// symbol returns a disc or, in later rounds, a polygon or a star of about its area.
func (p paint) symbol(centre canvas.Point, radius float64) canvas.Path {
	shapes := [...]struct {
		corners             int
		turn, outer, hollow float64 // every other corner lies at the hollow share of the outer radius
	}{
		1: {4, math.Pi / 4, 1.25, 1}, {3, upward, 1.4, 1}, {4, 0, 1.25, 1}, {3, -upward, 1.4, 1}, {10, upward, 1.4, 0.5},
		{8, 0, 1.4, 0.45}, {8, math.Pi / 4, 1.4, 0.45},
	}
	shape := shapes[p.round%len(shapes)]
	if shape.corners == 0 {
		return canvas.Circle(centre, radius)
	}
	corners := make([]canvas.Point, shape.corners)
	for k := range corners {
		reach := radius * shape.outer * [2]float64{1, shape.hollow}[k%2]
		corners[k] = centre.Add(canvas.Polar(reach, shape.turn+2*math.Pi*float64(k)/float64(shape.corners)))
	}
	return canvas.Polygon(corners...)
}

// ink is the colour of text and hatching on the paint.
func (p paint) ink() canvas.Color {
	if p.Dark() {
		return canvas.Paper
	}
	return Ink
}

// hatch rules an area in later rounds. The bits of the round choose among falling, rising and upright lines.
func (p paint) hatch(c *canvas.Canvas, area box) {
	const pitch = 5
	var lines canvas.Path
	height := area.bottom - area.top
	for bit, slant := range []float64{1, -1, 0} {
		for x := area.left - height + pitch/2.0; p.round>>bit&1 == 1 && x < area.right+height; x += pitch {
			from, to := 0.0, height // how far below the top the line is within the area
			if slant != 0 {
				a, b := (area.left-x)/slant, (area.right-x)/slant
				from, to = max(from, min(a, b)), min(to, max(a, b))
			}
			if from < to && (slant != 0 || area.left < x && x < area.right) {
				lines = append(lines, canvas.Line(canvas.Pt(x+slant*from, area.top+from), canvas.Pt(x+slant*to, area.top+to))...)
			}
		}
	}
	c.Draw(lines, canvas.Style{Stroke: p.ink(), Width: 0.7})
}

// fill paints an area, and writes a label in it if there is room.
func (p paint) fill(c *canvas.Canvas, area box, label string, style canvas.Style) {
	style.Fill = p.Color
	c.Draw(area.path(), style)
	p.hatch(c, area)
	font := canvas.Font{Size: 10.5, Color: p.ink(), Anchor: canvas.Middle}
	centre, width := canvas.Pt((area.left+area.right)/2, (area.top+area.bottom)/2), font.Measure(label)+2
	if label == "" || width > area.right-area.left || font.Size > area.bottom-area.top {
		return
	}
	if p.round > 0 {
		c.Draw(boxAround(centre, width, font.Size).path(), canvas.Style{Fill: p.Color})
	}
	c.Text(centre, label, font)
}
