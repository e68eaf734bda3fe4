package canvas

import (
	"bytes"
	"encoding/xml"
	"image"
	"image/png"
	"math"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const markup = `<b>&"φ"(a)\`

// sampler uses every kind of shape, some of them on a canvas placed in another.
func sampler() *Canvas {
	red, blue := RGB(0xd55e00), RGB(0x0072b2)
	inner := New(96, 96)
	inner.Draw(Circle(Pt(25, 25), 18), Style{Fill: blue.Opacity(0.5), Stroke: red, Width: 3, Hover: markup})
	inner.Cells(Pt(50, 50), Cells{Width: 14, Height: 20, Columns: 3, Colors: []Color{red, red, {}, blue, {}, red}})
	inner.Draw(Ellipse(Pt(25, 70), Pt(18, 9), Pt(-4, 8)), Style{Fill: blue})
	inner.Text(Pt(70, 25), "Wg", Font{Size: 24, Color: blue, Bold: true, Anchor: Middle, Angle: -1})
	c := New(96, 96)
	c.Draw(Curve(Pt(5, 40), Pt(30, 0), Pt(60, 90), Pt(90, 40)), Style{Stroke: red, Width: 4, Dash: 8})
	c.Draw(Rectangle(5, 5, 30, 12), Style{Fill: blue})
	c.Text(Pt(92, 80), markup, Font{Size: 16, Color: RGB(0), Anchor: End})
	c.Place(Pt(96, 0), inner)
	return c
}

func encode(t *testing.T, c *Canvas, format Format) []byte {
	t.Helper()
	data, err := c.Encode(format)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func pipe(t *testing.T, input []byte, program string, args ...string) []byte {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil {
		t.Skip(err)
	}
	command := exec.CommandContext(t.Context(), program, args...)
	command.Stdin = bytes.NewReader(input)
	output, err := command.Output()
	if err != nil {
		t.Fatal(err)
	}
	return output
}

func TestSameBytesEachTime(t *testing.T) {
	for _, format := range []Format{SVG, PNG, PDF} {
		first := encode(t, sampler(), format)
		for range 5 {
			if !bytes.Equal(first, encode(t, sampler(), format)) {
				t.Fatalf("two encodings as %s differ", format)
			}
		}
	}
}

func TestSVGKeepsTextAsText(t *testing.T) {
	c := sampler()
	c.Text(Pt(0, 0), "a\x00\xff\uffff", Font{Size: 9})
	var svg struct {
		Texts  []string `xml:"text"`
		Titles []string `xml:"path>title"`
	}
	if err := xml.Unmarshal(c.SVG(), &svg); err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(svg.Texts, []string{markup, "Wg", "a\\x00\uFFFD\\uffff"}) || !slices.Equal(svg.Titles, []string{markup}) {
		t.Errorf("got the texts %q and titles %q", svg.Texts, svg.Titles)
	}
}

func TestPDFKeepsTextAsText(t *testing.T) {
	if text := string(pipe(t, encode(t, sampler(), PDF), "pdftotext", "-", "-")); !strings.Contains(text, markup) {
		t.Errorf("pdftotext found %q", text)
	}
}

// greatestDifference compares two pictures in patches, which forgives the different smoothing of edges.
func greatestDifference(t *testing.T, a, b []byte) (greatest float64) {
	const patch = 12
	var pictures []image.Image
	for _, data := range [][]byte{a, b} {
		picture, err := png.Decode(bytes.NewReader(data))
		if err != nil || picture.Bounds().Size() != image.Pt(600, 300) {
			t.Fatalf("got an error (%v) or not 600 by 300 pixels", err)
		}
		pictures = append(pictures, picture)
	}
	sums := map[image.Point]float64{}
	for k := range 600 * 300 {
		x, y := k%600, k/600
		_, first, _, _ := pictures[0].At(x, y).RGBA()
		_, second, _, _ := pictures[1].At(x, y).RGBA()
		sums[image.Pt(x/patch, y/patch)] += (float64(first) - float64(second)) / 0xffff / patch / patch
	}
	for _, sum := range sums {
		greatest = max(greatest, math.Abs(sum))
	}
	return greatest
}

func TestFormatsShowTheSamePicture(t *testing.T) {
	ours := encode(t, sampler(), PNG)
	if blank := greatestDifference(t, ours, encode(t, New(192, 96), PNG)); blank < 0.5 {
		t.Fatalf("the drawing differs from a blank one by only %.2f", blank)
	}
	for format, command := range map[Format][]string{
		SVG: {"rsvg-convert", "--width", "600", "--background-color", "white"},
		PDF: {"pdftoppm", "-png", "-r", "300", "-"},
	} {
		t.Run(string(format), func(t *testing.T) {
			theirs := pipe(t, encode(t, sampler(), format), command[0], command[1:]...)
			if difference := greatestDifference(t, ours, theirs); difference > 0.25 {
				t.Errorf("%s draws a picture that differs from the PNG by %.2f", command[0], difference)
			}
		})
	}
}

func TestMeasureGivesHelveticasWidths(t *testing.T) {
	// In Adobe's metrics for Helvetica, W is 944 thousandths of an em, i 222 and a digit 556.
	if got := (Font{Size: 1000}).Measure("Wi7"); math.Abs(got-1722) > 1 {
		t.Errorf("got %v, want 1722", got)
	}
}

func TestFitKeepsBothEnds(t *testing.T) {
	font := Font{Size: 12}
	got := font.Fit("Department of "+strings.Repeat("very ", 1000)+"old Law", 120)
	if font.Measure(got) > 120 || !strings.HasPrefix(got, "Department") || !strings.HasSuffix(got, "Law") {
		t.Errorf("got %q", got)
	}
}

func TestLackingGlyphs(t *testing.T) {
	c := sampler()
	c.Text(Pt(0, 0), "Łódź Москва 北😀", Font{Size: 9})
	if got := string(c.LackingGlyphs()); got != "北😀" {
		t.Errorf("got %q", got)
	}
	encode(t, c, PDF)
}

func TestWrapBreaksAfterSpacesAndSlashes(t *testing.T) {
	font := Font{Size: 10}
	for text, want := range map[string]string{
		"tax law": "tax law", "partner/litigation": "partner/|litigation", "tax law partner": "tax law|partner",
		"partner/litigation/Boston": "partner/|litigati…ton",
	} {
		if got := strings.Join(font.Wrap(text, font.Measure("litigati…ton"), 2), "|"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
