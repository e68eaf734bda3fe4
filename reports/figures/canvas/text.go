package canvas

import (
	"sort"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"codeberg.org/go-fonts/liberation/liberationsansbold"
	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
)

// A Font says how text is written. The typeface is Liberation Sans, whose widths are those of Arial
// and Helvetica, so text measured here fits wherever an SVG is shown.
type Font struct {
	Size   float64
	Color  Color
	Bold   bool
	Anchor Anchor
	Angle  float64 // in radians, clockwise
}

// An Anchor is the place in a line of text that lies on its point.
type Anchor uint8

// The anchors, in halves of the text's width.
const (
	Start Anchor = iota
	Middle
	End
)

// Aligned returns the font with another anchor.
func (f Font) Aligned(anchor Anchor) Font {
	f.Anchor = anchor
	return f
}

// Turned returns the font with another angle.
func (f Font) Turned(angle float64) Font {
	f.Angle = angle
	return f
}

// baselineDrop is how far the baseline lies below the middle of a capital, in ems.
const baselineDrop = 0.35

// unitsPerEm is the size at which glyphs are measured.
const unitsPerEm = 2048

// A typeface is parsed on first use, so commands that draw nothing do not pay for it.
type typeface struct {
	file   []byte
	parsed func() *sfnt.Font
	glyphs *sync.Map // from rune to glyph
}

func newTypeface(file []byte) typeface {
	return typeface{file: file, glyphs: new(sync.Map), parsed: sync.OnceValue(func() *sfnt.Font {
		parsed, err := sfnt.Parse(file)
		if err != nil {
			panic(err) // the file is compiled in
		}
		return parsed
	})}
}

var regular, bold = newTypeface(liberationsansregular.TTF), newTypeface(liberationsansbold.TTF)

func (f Font) typeface() typeface {
	if f.Bold {
		return bold
	}
	return regular
}

type glyph struct {
	index   sfnt.GlyphIndex // 0 if the typeface lacks the character
	advance float64         // in ems
}

func (t typeface) glyph(r rune) glyph {
	if known, ok := t.glyphs.Load(r); ok {
		return known.(glyph)
	}
	g := glyph{advance: 1} // a viewer takes it from another typeface, where an ideograph is one em wide
	if index, err := t.parsed().GlyphIndex(nil, r); err == nil && index != 0 {
		// The index came from this typeface, so measuring it cannot fail.
		advance, _ := t.parsed().GlyphAdvance(nil, index, fixed.I(unitsPerEm), font.HintingNone)
		g = glyph{index, float64(advance) / 64 / unitsPerEm}
	}
	t.glyphs.Store(r, g)
	return g
}

// Measure returns the width of the text.
func (f Font) Measure(text string) float64 {
	ems := 0.0
	for _, r := range Printable(text) {
		ems += f.typeface().glyph(r).advance
	}
	return ems * f.Size
}

// slack lets a width that was measured from a text hold it.
const slack = 0.01

// Fit shortens text that is wider than width by an ellipsis in its middle, since labels that share a
// beginning usually differ at the end.
func (f Font) Fit(text string, width float64) string {
	if f.Measure(text) <= width+slack {
		return text
	}
	runes := []rune(text)
	shortened := func(keep int) string { return string(runes[:keep-keep/3]) + "…" + string(runes[len(runes)-keep/3:]) }
	tooMany := sort.Search(len(runes), func(keep int) bool { return f.Measure(shortened(keep)) > width })
	return shortened(max(tooMany-1, 0))
}

// Wrap breaks text, after spaces and slashes, into at most so many lines, and shortens any that is still wider than width.
func (f Font) Wrap(text string, width float64, most int) []string {
	lines := []string{""}
	for word := range strings.SplitAfterSeq(text, " ") {
		for piece := range strings.SplitAfterSeq(word, "/") {
			last := len(lines) - 1
			if lines[last] == "" || len(lines) == most || f.Measure(strings.TrimSuffix(lines[last]+piece, " ")) <= width+slack {
				lines[last] += piece
			} else if piece != "" {
				lines[last] = strings.TrimSuffix(lines[last], " ")
				lines = append(lines, piece)
			}
		}
	}
	for k, line := range lines {
		lines[k] = f.Fit(line, width)
	}
	return lines
}

// baseline returns where the text starts, relative to its point and before it is turned.
func (f Font) baseline(text string) Point {
	return Pt(-f.Measure(text)*float64(f.Anchor)/2, baselineDrop*f.Size)
}

// Printable spells out, as Go escapes, the characters that would break a line, a file format or the
// direction of the text around them.
func Printable(text string) string {
	unsafe := func(r rune) bool {
		printableASCII := r >= ' ' && r <= '~'
		return !printableASCII &&
			unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control, unicode.Noncharacter_Code_Point)
	}
	text = strings.ToValidUTF8(text, "\uFFFD")
	if !strings.ContainsFunc(text, unsafe) {
		return text
	}
	var out strings.Builder
	for _, r := range text {
		if unsafe(r) {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}
