package latent

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"blockfit/analysis/latent/internal/softplus"
)

// A DistanceBin sets the edges among dyads in a range of distances against those that the fit expects.
type DistanceBin struct {
	From     float64 `json:"from"`
	To       float64 `json:"to"`
	Dyads    float64 `json:"dyads"`
	Edges    float64 `json:"edges"`
	Expected float64 `json:"expected"`
}

// distanceBins cuts the distances on the map into equal ranges, up to 1.5 times the length of the longest
// edge. The expected edges are averaged over the draws, if there are several. The same pass gives the state's dyadSum.
func (d *data) distanceBins(ctx context.Context, state State, draws []State) (bins []DistanceBin, dyadSum float64) {
	const (
		fewest = 8
		most   = 30
	)
	count := min(max(int(math.Sqrt(float64(d.net.EdgeCount()))), fewest), most)
	longest := 1e-3
	for edge := range d.net.Edges() {
		longest = max(longest, state.Positions.Distance(int(edge.Source), int(edge.Target)))
	}
	width := 1.5 * longest / float64(count)
	binOf := func(distance float64) int { return min(int(distance/width), count) }

	var parts [shards][most + 1]DistanceBin
	var sums [shards]float64
	spline := softplus.Shared()
	d.eachDyad(ctx, state, func(shard int, dyads []dyad) {
		sum := 0.0
		for _, pair := range dyads {
			i, j, weight := int(pair.I), int(pair.J), float64(pair.Weight)
			distance := state.Positions.Distance(i, j)
			piece, t := spline.Locate(state.Intercept + state.effectsOf(i, j) - distance)
			sum += weight * piece.Softplus(t)
			chance := piece.Logistic(t)
			if len(draws) > 1 {
				chance = meanProbability(draws, i, j)
			}
			bin := &parts[shard][binOf(distance)]
			bin.Dyads += weight
			bin.Expected += weight * chance
		}
		sums[shard] += sum
	})
	for edge := range d.net.Edges() {
		parts[0][binOf(state.Positions.Distance(int(edge.Source), int(edge.Target)))].Edges++
	}
	for k := range count {
		bin := DistanceBin{From: float64(k) * width, To: float64(k+1) * width}
		for shard := range parts {
			part := parts[shard][k]
			bin.Dyads += part.Dyads
			bin.Edges += part.Edges
			bin.Expected += part.Expected
		}
		if bin.Dyads > 0 {
			bins = append(bins, bin)
		}
	}
	return bins, floats.Sum(sums[:])
}

func meanProbability(draws []State, i, j int) float64 {
	spline := softplus.Shared()
	sum := 0.0
	for k := range draws {
		piece, t := spline.Locate(draws[k].logOdds(i, j))
		sum += piece.Logistic(t)
	}
	return sum / float64(len(draws))
}
