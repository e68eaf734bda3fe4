package analysis

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Holm adjusts p-values so that the chance of any false rejection is held (Holm, Scandinavian Journal of Statistics 6, 1979).
// A NaN stands for a test that was not made: it stays NaN, and does not count.
func Holm(p []float64) []float64 {
	var made []int
	var sorted []float64
	for k, value := range p {
		if !math.IsNaN(value) {
			made, sorted = append(made, k), append(sorted, value)
		}
	}
	order := make([]int, len(made))
	floats.Argsort(sorted, order)
	adjusted, largest := slices.Clone(p), 0.0
	for rank, k := range order {
		largest = max(largest, min(1, float64(len(made)-rank)*sorted[rank]))
		adjusted[made[k]] = largest
	}
	return adjusted
}
