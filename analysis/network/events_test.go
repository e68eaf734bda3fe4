package network

import (
	"cmp"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"blockfit/analysis"
	"blockfit/analysis/propertytest"
	"blockfit/analysis/table"
)

type plainEvent struct {
	time                  float64
	layer, source, target int32
	weight                float64
}

func comparePlain(a, b plainEvent) int {
	return cmp.Or(cmp.Compare(a.time, b.time), cmp.Compare(a.layer, b.layer), cmp.Compare(a.source, b.source),
		cmp.Compare(a.target, b.target), cmp.Compare(a.weight, b.weight))
}

func TestEventsAreSortedAndAddedUpAsByHand(t *testing.T) {
	propertytest.Check(t, func(t *rapid.T) {
		random := analysis.Random(rapid.Uint64().Draw(t, "seed"), 0)
		nodes, times := rapid.Int32Range(2, 40).Draw(t, "nodes"), rapid.IntRange(1, 5000).Draw(t, "times")
		log := EventLog{LayerNames: []table.Value{table.Text("a")}}
		want, totals := make([]plainEvent, rapid.IntRange(1, 2000).Draw(t, "rows")), map[[2]int32]float64{}
		for k := range want {
			e := plainEvent{float64(random.IntN(times)-times/3) / 4, -random.Int32N(2), random.Int32N(nodes), 0, float64(2 + k%3)}
			e.target = (e.source + 1 + random.Int32N(nodes-1)) % nodes
			if random.IntN(times) == 1 {
				e.time = math.NaN()
			}
			want[k] = e
			totals[[2]int32{e.source, e.target}] += e.weight
			log.Times, log.Layers = append(log.Times, e.time), append(log.Layers, e.layer)
			log.Sources, log.Targets = append(log.Sources, e.source), append(log.Targets, e.target)
			log.Weights = append(log.Weights, e.weight)
		}
		slices.SortFunc(want, comparePlain)
		e := NewEvents(log, MergeSum, true)
		for row := range want {
			got := plainEvent{e.Times[row], e.Layers[row], e.Sources[row], e.Targets[row], e.Weights[row]}
			if comparePlain(got, want[row]) != 0 {
				t.Fatalf("row %d is %v, want %v", row, got, want[row])
			}
		}
		edges := e.addUp(int(nodes))
		for i := range nodes {
			for k := edges.Offsets[i]; k < edges.Offsets[i+1]; k++ {
				totals[[2]int32{i, edges.Neighbours[k]}] -= edges.Weights[k]
			}
		}
		for pair, left := range totals {
			if left != 0 {
				t.Fatalf("the weight of %v is %v too small", pair, left)
			}
		}
	})
}
