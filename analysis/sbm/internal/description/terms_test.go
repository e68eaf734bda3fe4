package description

import (
	"math"
	"testing"
)

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %.10g, want %.10g within %g", what, got, want, tolerance)
	}
}

func TestIntegerPartitions(t *testing.T) {
	near(t, "ln q(5, 2)", LogPartitions(5, 2), math.Log(3), 1e-12)
	near(t, "ln p(100)", LogPartitions(100, 500), math.Log(190569292), 1e-12)
	tables := sharedPartitionTables()
	for _, m := range []int32{0, 1, 127, 128, 1000, 10000, 10001, 1e6, 2e9} {
		for _, n := range []int32{1, 2, 3, 10, 100, 5000, 1e6} {
			want := LogPartitions(m, n)
			near(t, "the interpolated ln q", tables.LogPartitions(m, n), want, 0.1+2e-4*want)
		}
	}
}
