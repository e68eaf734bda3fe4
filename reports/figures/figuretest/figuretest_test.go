package figuretest

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"blockfit/reports/figures/canvas"
)

func TestFaultsAreSeen(t *testing.T) {
	font := canvas.Font{Size: 10}
	for want, label := range map[string]canvas.Label{
		"<nil>":         {At: canvas.Pt(10, 50), Font: font},
		"6.75 points":   {At: canvas.Pt(10, 50), Font: canvas.Font{Size: 9}},
		"leaves":        {At: canvas.Pt(90, 50), Font: font},
		"overlaps":      {At: canvas.Pt(15, 36), Font: font.Turned(-math.Pi / 2)},
		"covers a node": {At: canvas.Pt(60, 80), Font: font},
		"not finite":    {At: canvas.Pt(math.NaN(), 50), Font: font},
	} {
		c := canvas.New(100, 100)
		c.Text(canvas.Pt(10, 10), "first", font)
		c.Draw(canvas.Circle(canvas.Pt(80, 80), 4), canvas.Style{Tag: canvas.BlockTag(0)})
		c.Text(label.At, "second", label.Font)
		if got := fmt.Sprint(Fault(c)); !strings.Contains(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
