package dyadic

import (
	"math"
	"testing"
)

func TestTheRobustVarianceAndItsInterval(t *testing.T) {
	for jackknife, want := range map[float64]Variance{1.5: {1, 1, math.Inf(1)}, 2: {1, 1, math.Inf(1)}, 5: {1, 4, 8}} {
		if got := Robust(1, jackknife, 8.0/3); got != want {
			t.Errorf("J = %v gives %+v, want %+v", jackknife, got, want)
		}
	}
	// R's qt(0.975, 8) is 2.306004.
	v := Variance{Used: 4, DF: 8}
	if math.Abs(v.HalfWidth()-2*2.306004) > 1e-5 || math.Abs(v.UpperTail(2*2.306004)-0.025) > 1e-7 {
		t.Errorf("the half-width is %v", v.HalfWidth())
	}
	if jump := Robust(1, 2+1e-6, 1).HalfWidth() - Independent(1).HalfWidth(); math.Abs(jump) > 1e-4 {
		t.Errorf("the interval jumps by %v where the maximum changes sides", jump)
	}
}
