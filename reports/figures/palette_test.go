package figures

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"

	"blockfit/reports/figures/canvas"
)

type colorMatrix [3][3]float64

func (m colorMatrix) times(v [3]float64) (out [3]float64) {
	for k, row := range m {
		out[k] = min(1, max(0, floats.Dot(row[:], v[:])))
	}
	return out
}

// seen returns the CIELAB coordinates of a colour to an eye that is given as a map of linear RGB.
func seen(c canvas.Color, eye colorMatrix) []float64 {
	linear := func(channel uint8) float64 { return math.Pow((float64(channel)/255+0.055)/1.055, 2.4) }
	shareOfWhite := colorMatrix{{0.4339, 0.3762, 0.1899}, {0.2126, 0.7152, 0.0722}, {0.0177, 0.1095, 0.8728}} // X, Y and Z
	xyz := shareOfWhite.times(eye.times([3]float64{linear(c.R), linear(c.G), linear(c.B)}))
	x, y, z := math.Cbrt(xyz[0]), math.Cbrt(xyz[1]), math.Cbrt(xyz[2])
	return []float64{116*y - 16, 500 * (x - y), 200 * (y - z)}
}

func TestCategoriesStayApartForColorBlindReaders(t *testing.T) {
	// The simulations are those of Machado, Oliveira and Fernandes (2009), at full severity.
	for name, eye := range map[string]colorMatrix{
		"usual vision": {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
		"protanopia":   {{0.152286, 1.052583, -0.204868}, {0.114503, 0.786281, 0.099216}, {-0.003882, -0.048116, 1.051998}},
		"deuteranopia": {{0.367322, 0.860646, -0.227968}, {0.280085, 0.672501, 0.047413}, {-0.011820, 0.042940, 0.968881}},
	} {
		colors := 12
		if name == "usual vision" {
			colors = DistinctColors
		}
		for a := range colors {
			for b := range a {
				// The nearest two of Okabe and Ito's own colours are 17 apart.
				if distance := floats.Distance(seen(Category(a), eye), seen(Category(b), eye), 2); distance < 16 {
					t.Errorf("with %s, colours %d and %d are only %.1f apart", name, b, a, distance)
				}
			}
		}
	}
}
