package field

import "blockfit/analysis/network"

// Lists sort pairs of nodes by the term that their dyads make.
type Lists struct {
	Arcs, BothArcs []Pair

	dyads      *network.Dyads
	asymmetric bool // whether an arc and its opposite may differ in their chances
}

// add lists whatever dyads there are between nodes i and j, which are in slots a and b.
func (l *Lists) add(i, j, a, b int32, weight float32) {
	forth := l.dyads.Contains(i, j)
	back := l.dyads.Ordered() && l.dyads.Contains(j, i)
	switch {
	case forth && back:
		list, trials := l.ofMutualPairs()
		*list = append(*list, Pair{a, b, trials * weight})
	case forth:
		l.Arcs = append(l.Arcs, Pair{a, b, weight})
	case back:
		l.Arcs = append(l.Arcs, Pair{b, a, weight})
	}
}

// ofMutualPairs returns the list for the pairs that make a dyad each way, and how many times each counts there.
func (l *Lists) ofMutualPairs() (list *[]Pair, trials float32) {
	if l.asymmetric {
		return &l.BothArcs, 1
	}
	return &l.Arcs, 2
}

func (l *Lists) len() int { return len(l.Arcs) + len(l.BothArcs) }

func (l *Lists) clear() { l.Arcs, l.BothArcs = l.Arcs[:0], l.BothArcs[:0] }
