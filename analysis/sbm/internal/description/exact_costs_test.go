package description

import (
	"fmt"
	"testing"
)

func TestExactPartitionsEqualTheRecurrence(t *testing.T) {
	tables := (&Graph{Edges: 20000}).NewExactPartitions()
	for _, m := range []int32{0, 1, 127, 257, 258, 515, 3000, 10000, 10001} {
		for _, n := range []int32{1, 2, 100, 256, 257, 600, 4000} {
			near(t, fmt.Sprintf("ln q(%d, %d)", m, n), tables.LogPartitions(m, n), LogPartitions(m, n), 1e-10)
		}
	}
}
