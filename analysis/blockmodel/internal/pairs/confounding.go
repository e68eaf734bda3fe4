package pairs

import (
	"math"
	"slices"

	"blockfit/analysis"
)

// Baseline marks the pairs to which a baseline of main effects is fitted: those between different groups or, where they are too
// few to identify one, all.
func (t *Table) Baseline() []bool {
	marked := make([]bool, len(t.all))
	for c := range marked {
		marked[c] = t.Between(c)
	}
	identified := t.blocks > 2
	if t.Rectangular() {
		identified = len(t.forestOf(marked).Roots) == 1
	}
	if !identified {
		return slices.Repeat([]bool{true}, len(marked))
	}
	return marked
}

func (t *Table) forestOf(marked []bool) Forest {
	var moving []int
	for c, moves := range marked {
		if moves {
			moving = append(moving, c)
		}
	}
	return t.NewForest(moving, nil)
}

// A Series is pairs of a rectangular table whose departures from the baseline the data cannot tell apart. An excess of any of
// one side is the same as an excess of any other of that side, or as a deficit of any of the other side.
type Series [2][]int

// Series finds them. They are the pairs that lie on the same cycles of the baseline's graph, and so carry the same amount of any
// circulation. With more than three rows and three columns there are none.
func (t *Table) Series() (all []Series) {
	if !t.Rectangular() || min(t.rows, t.blocks-t.rows) > 3 {
		return nil
	}
	baseline, flow := t.Baseline(), make([]float64, len(t.all))
	for c := range flow {
		if baseline[c] {
			flow[c] = float64(analysis.Mix(uint64(c)+1) >> 22) // unrelated, and small enough to add exactly
		}
	}
	t.forestOf(baseline).Constrain(flow)
	place := map[float64]int{}
	for c, amount := range flow {
		if amount == 0 {
			continue
		}
		k, seen := place[math.Abs(amount)]
		if !seen {
			k, place[math.Abs(amount)] = len(all), len(all)
			all = append(all, Series{})
		}
		side := analysis.OneIf(amount < 0)
		all[k][side] = append(all[k][side], c)
	}
	return slices.DeleteFunc(all, func(s Series) bool { return len(s[0])+len(s[1]) < 2 })
}

// Confounded returns the other pairs whose attraction the data cannot tell from that of the pair c.
//
// In a symmetric table of two blocks that is the other block's cohesion. With three, one block's cohesion is the same as an
// attraction between the other two. With four, an attraction between two is the same as one between the other two.
func (t *Table) Confounded(c int) []int {
	for _, series := range t.Series() {
		for _, side := range series {
			if at := slices.Index(side, c); at >= 0 {
				return slices.Delete(side, at, at+1)
			}
		}
	}
	pair := t.all[c]
	if t.Rectangular() || t.blocks > 4 || t.blocks == 4 && pair.Within() {
		return nil
	}
	var rest []int
	for r := range t.blocks {
		if r != pair.R && r != pair.S {
			rest = append(rest, r)
		}
	}
	if len(rest) == 0 {
		return nil
	}
	return []int{t.Index(rest[0], rest[len(rest)-1])}
}

// Complement returns the two links between the groups that a pair leaves out, in a directed table where those are two and every
// group has both roles. A two-way attraction between them is the same thing as one within the pair: a cohesion among three
// groups, and a two-way attraction among four.
func (t *Table) Complement(c int) []int {
	if !t.Directed() || t.rows > 4 || slices.Contains(t.twin, None) {
		return nil
	}
	var rest []int
	for r := range t.rows {
		if pair := t.all[c]; r != pair.R && t.twin[r] != pair.S {
			rest = append(rest, r)
		}
	}
	if len(rest) != 2 {
		return nil
	}
	return []int{t.Index(rest[0], t.twin[rest[1]]), t.Index(rest[1], t.twin[rest[0]])}
}
