package analysis

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
)

// The answer is R's p.adjust(p, "holm").
func TestHolm(t *testing.T) {
	got := Holm([]float64{math.NaN(), 0.04, 0.001, 0.6, 0.011, 0.012})
	if want := []float64{0.08, 0.005, 0.6, 0.044, 0.044}; !math.IsNaN(got[0]) || !floats.EqualApprox(got[1:], want, 1e-15) {
		t.Errorf("got %v, want NaN and then %v", got, want)
	}
}
