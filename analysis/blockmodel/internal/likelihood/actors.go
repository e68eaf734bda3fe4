package likelihood

import (
	"cmp"
	"slices"

	"blockfit/analysis/blockmodel/internal/pairs"
	"blockfit/analysis/terms"
)

// actors are the nodes of a directed network that are alike in both roles, which the sums under mutual take together.
type actors struct {
	sender, receiver []int32 // the ends of one node of each; any end, for a role that it lacks
	out, in          []int   // its effects, or pairs.None
	size             []float64
	exceptions       [][]exception // with later actors
	groups           []actorGroup
	strata           *actorStrata // if the sums are by series
}

// An actorGroup is the actors with one block of senders and one block of receivers, either of which may be pairs.None.
type actorGroup struct{ from, to, row, column int }

// An exception is a pair of single nodes that lacks an arc which their roles would give it, or whose one arc is conditional on
// an arc that is not fitted.
type exception struct {
	other       int
	forth, back bool // which arcs are dyads
	returned    bool
}

// The most actors without series. Their pairs set the time and, under node effects, take 12 maxNodeActors^2 bytes.
const (
	maxNodeActors  = 6000
	maxBlockActors = 20_000
)

func (m *Model) findActors() (*actors, error) {
	// Each actor is known by its sending end, if it has one.
	ends := slices.DeleteFunc(slices.Clone(m.Kinds.Example), func(i int32) bool {
		return i >= m.Roles.Senders && m.Twin(i) != terms.NoEnd
	})
	blocksOf := func(i int32) (row, column int) {
		r := int(m.Block[i])
		if i < m.Roles.Senders {
			return r, m.Pairs.Twin(r)
		}
		return m.Pairs.Twin(r), r
	}
	slices.SortStableFunc(ends, func(i, j int32) int {
		firstRow, firstColumn := blocksOf(i)
		secondRow, secondColumn := blocksOf(j)
		return cmp.Or(firstRow-secondRow, firstColumn-secondColumn)
	})
	effect := func(i int32) int {
		if i == terms.NoEnd {
			return pairs.None
		}
		return int(m.Classes.Of[i])
	}
	a := &actors{}
	for k, i := range ends {
		sender, receiver := m.Roles.Sender[m.Roles.Node[i]], m.Roles.Receiver[m.Roles.Node[i]]
		a.sender, a.receiver = append(a.sender, max(0, sender)), append(a.receiver, max(0, receiver))
		a.out, a.in = append(a.out, effect(sender)), append(a.in, effect(receiver))
		a.size = append(a.size, m.Kinds.Size[m.Kinds.Of[i]])
		row, column := blocksOf(i)
		if last := len(a.groups) - 1; last < 0 || a.groups[last].row != row || a.groups[last].column != column {
			a.groups = append(a.groups, actorGroup{from: k, row: row, column: column})
		}
		a.groups[len(a.groups)-1].to = k + 1
	}
	most := maxBlockActors
	if m.NodeEffects {
		most, a.strata = maxNodeActors, a.findStrata(m)
	}
	switch {
	case len(ends) <= most && !a.seriesPay(m):
		a.strata = nil
	case a.strata == nil:
		return nil, &LimitError{Limit: ActorLimit, Count: len(ends), Most: most}
	}
	a.findExceptions(m, ends)
	return a, nil
}

// seriesPay reports whether the series are likely to be faster than the sums over all pairs of actors. The bounds are measured.
func (a *actors) seriesPay(m *Model) bool {
	const leastActors, actorsPerStratum, pairsPerArc = 1000, 50, 20
	n := len(a.size)
	return a.strata != nil && n >= max(leastActors, actorsPerStratum*len(a.strata.sender)) &&
		n*n/2 >= pairsPerArc*m.Network.EdgeCount()
}

// irregularPairs returns, for each irregular actor, the later ones with which it has an unobserved pair or an arc.
func irregularPairs(m *Model, ends []int32) [][]int {
	irregular, actorOf := m.irregularNodes(), map[int32]int{}
	for k, i := range ends {
		if irregular[i] {
			actorOf[m.Roles.Node[i]] = k
		}
	}
	later := make([][]int, len(ends))
	add := func(node, other int32) {
		k, first := actorOf[node]
		l, second := actorOf[other]
		if first && second && k != l {
			later[min(k, l)] = append(later[min(k, l)], max(k, l))
		}
	}
	m.eachListed(func(i, j int32) { add(m.Roles.Node[i], m.Roles.Node[j]) })
	for arc := range m.Roles.Arcs.Edges() {
		add(arc.Source, arc.Target)
	}
	for k := range later {
		slices.Sort(later[k])
		later[k] = slices.Compact(later[k])
	}
	return later
}

func (a *actors) findExceptions(m *Model, ends []int32) {
	// arc says whether the roles allow the arc from k to l, and whether it is a dyad.
	arc := func(k, l int) (allowed, fitted bool) {
		allowed = a.out[k] != pairs.None && a.in[l] != pairs.None
		return allowed, allowed && m.Contains(a.sender[k], a.receiver[l])
	}
	a.exceptions = make([][]exception, len(ends))
	for k, later := range irregularPairs(m, ends) {
		for _, l := range later {
			forthAllowed, forth := arc(k, l)
			backAllowed, back := arc(l, k)
			returned := forth && !back && m.Returned(a.sender[k], a.receiver[l]) > 0 ||
				back && !forth && m.Returned(a.sender[l], a.receiver[k]) > 0
			if returned || forth != forthAllowed || back != backAllowed {
				a.exceptions[k] = append(a.exceptions[k], exception{l, forth, back, returned})
			}
		}
	}
}

// pair returns the pair of blocks that holds the arcs from one group to another, or pairs.None.
func (g actorGroup) pair(table *pairs.Table, to actorGroup) int {
	if g.row == pairs.None || to.column == pairs.None {
		return pairs.None
	}
	return table.Index(g.row, to.column)
}
