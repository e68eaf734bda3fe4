package pairs

import (
	"math"
	"slices"

	"blockfit/analysis"
)

// NewRectangular returns the numbering for blocks that send and blocks that receive, given as the numbers of their groups. With
// direction, a group that is in both lists makes two twins.
func NewRectangular(rows, columns []int, directed bool) Table {
	t := Table{blocks: len(rows) + len(columns), rows: len(rows)}
	if directed {
		t.twin = slices.Repeat([]int{None}, t.blocks)
	}
	for r, sending := range rows {
		for k, receiving := range columns {
			s := t.rows + k
			t.all = append(t.all, Pair{r, s})
			if directed && sending == receiving {
				t.twin[r], t.twin[s] = s, r
			}
		}
	}
	return t
}

// Rectangular reports whether the blocks that send differ from those that receive.
func (t *Table) Rectangular() bool { return t.rows > 0 }

// Directed reports whether the table is that of a directed network.
func (t *Table) Directed() bool { return t.twin != nil }

// Rows returns the number of blocks that send, which is 0 in a symmetric table.
func (t *Table) Rows() int { return t.rows }

// Twin returns the block of the same group in the other role, or None.
func (t *Table) Twin(r int) int {
	if t.twin == nil {
		return None
	}
	return t.twin[r]
}

// Opposite returns the pair that holds the opposites of a pair's arcs, or None. Within a group it is the pair itself.
func (t *Table) Opposite(c int) int {
	r, s := t.Twin(t.all[c].S), t.Twin(t.all[c].R)
	if r == None || s == None {
		return None
	}
	return t.Index(r, s)
}

// halfWithin gives each block half of the value within its group, or 0 if there is none.
func (t *Table) halfWithin(values []float64) []float64 {
	a := make([]float64, t.blocks)
	for r, twin := range t.twin {
		if twin != None {
			a[r] = values[t.Index(r, twin)] / 2
		}
	}
	return a
}

// removeRounding makes the sums exactly zero by changing the largest values, and clears the values that are only rounding errors.
func (t *Table) removeRounding(phi []float64) {
	const roundingError = 1e-10
	var moving []int
	var cost []float64
	for c, value := range phi {
		if math.Abs(value) < roundingError {
			phi[c] = 0
		} else {
			moving, cost = append(moving, c), append(cost, -math.Abs(value))
		}
	}
	t.NewForest(moving, cost).Constrain(phi)
	for _, c := range moving {
		if math.Abs(phi[c]) < roundingError {
			phi[c] = 0
		}
	}
}

// Dimension returns the number of free interactions when only the marked ones may differ from zero. Those within
// groups must be marked.
func (t *Table) Dimension(marked []bool) int {
	dimension := -t.blocks
	if t.Rectangular() {
		dimension += len(t.forestOf(marked).Roots)
	}
	for _, free := range marked {
		dimension += analysis.OneIf(free)
	}
	return dimension
}
