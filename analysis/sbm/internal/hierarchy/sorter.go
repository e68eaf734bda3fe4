package hierarchy

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
)

// A sorter changes the groups of the lowest level of a tree, which must not be the top.
type sorter struct {
	*Tree
	*level
	multigraph Multigraph
	random     *rand.Rand
	total      float64 // the length of the tree
	members    [][]int32
	candidates []int32
}

func newSorter(m Multigraph, groupings Groupings, spare int, random *rand.Rand) *sorter {
	tree := NewTree(m, groupings, spare)
	s := &sorter{Tree: tree, level: tree.levels[0], multigraph: m, random: random, total: tree.Length()}
	s.members = make([][]int32, len(s.size))
	for item, r := range s.groupOf {
		s.members[r] = append(s.members[r], int32(item))
	}
	return s
}

func (s *sorter) groupCount() int { return int(s.groups[0] + s.groups[1]) }

func (s *sorter) solution() solution { return solution{s.Groupings(s.groupOf).Compact(), s.total} }

// rounding is a change in length that is too small to count.
const rounding = 1e-4

// sweep offers every item a few other groups, and one of its own.
func (s *sorter) sweep(temperature float64) {
	for item := range int32(len(s.groupOf)) {
		from := s.groupOf[item]
		s.candidates = s.candidates[:0]
		s.propose(from, 2)
		s.proposeFor(item)
		s.proposeFor(item)
		if empty := slices.Index(s.size, 0); empty >= 0 && s.size[from] > 1 {
			s.mode[empty] = s.mode[from]
			s.levels[1].groupOf[empty] = s.levels[1].groupOf[from]
			s.candidates = append(s.candidates, int32(empty))
		}
		s.liftItem(item)
		to, delta, least := from, 0.0, -rounding-s.noise(temperature)
		for _, r := range s.candidates {
			own := s.Delta(r, 1)
			if perturbed := own - s.noise(temperature); perturbed < least {
				to, delta, least = r, own, perturbed
			}
		}
		s.Place(to, 1)
		s.total += delta
		s.relabel(item, to)
	}
}

// noise is Gumbel noise. Taking the least cost less noise draws with weights exp(-cost/temperature).
func (s *sorter) noise(temperature float64) float64 {
	if temperature == 0 {
		return 0
	}
	return -temperature * math.Log(s.random.ExpFloat64())
}

func (s *sorter) liftItem(item int32) {
	for i := range s.Sides {
		for _, link := range s.multigraph.Items[item].Links[i] {
			s.Pack(i, s.groupOf[link.To], link.Edges)
		}
	}
	s.Lift(s.groupOf[item], 1, s.multigraph.Items[item].Loops)
}

func (s *sorter) relabel(item, to int32) {
	if from := s.groupOf[item]; from != to {
		k := slices.Index(s.members[from], item)
		s.members[from] = slices.Delete(s.members[from], k, k+1)
		s.members[to] = append(s.members[to], item)
		s.groupOf[item] = to
	}
}

// propose adds random groups to the candidates that could take from group r; where there are few, it adds them all.
func (s *sorter) propose(r int32, count int) {
	if s.groups[s.mode[r]] > 6 {
		for range count {
			s.addCandidate(r, s.groupOf[s.random.IntN(len(s.groupOf))])
		}
		return
	}
	for t, n := range s.size {
		if n > 0 {
			s.addCandidate(r, int32(t))
		}
	}
}

// proposeFor adds the group of a neighbour of an item, and that of an item which has this neighbour too.
func (s *sorter) proposeFor(item int32) {
	i := s.random.IntN(len(s.Sides))
	neighbour := s.multigraph.randomNeighbour(item, i, s.random)
	s.addCandidate(s.groupOf[item], s.groupOf[neighbour])
	s.addCandidate(s.groupOf[item], s.groupOf[s.multigraph.randomNeighbour(neighbour, s.Mirror(i), s.random)])
}

func (s *sorter) addCandidate(from, to int32) {
	if to != from && s.mode[to] == s.mode[from] && !slices.Contains(s.candidates, to) {
		s.candidates = append(s.candidates, to)
	}
}

// A merge is a group, another that could take all its items, and the change in length.
type merge struct {
	from, to int32
	delta    float64
}

// mergeRound makes the best merges, with each group in at most one. It makes all that shorten the description, and as many
// others as it takes to remove atLeast groups.
func (s *sorter) mergeRound(atLeast, atMost int) {
	var merges []merge
	for r, n := range s.size {
		if n > 0 && s.groups[s.mode[r]] > 1 {
			merges = append(merges, s.bestMerge(int32(r)))
		}
	}
	slices.SortStableFunc(merges, func(a, b merge) int { return cmp.Compare(a.delta, b.delta) })
	taken := make([]bool, len(s.size))
	done := 0
	for _, m := range merges {
		if done >= atMost || done >= atLeast && m.delta > 0 {
			return
		}
		if taken[m.from] || taken[m.to] {
			continue
		}
		items := s.liftGroup(m.from)
		delta := s.Delta(m.to, items)
		if done >= atLeast && delta > -rounding { // the merges before it have changed its worth
			s.Place(m.from, items)
			continue
		}
		s.Place(m.to, items)
		s.total += delta
		for _, item := range slices.Clone(s.members[m.from]) {
			s.relabel(item, m.to)
		}
		taken[m.from], taken[m.to] = true, true
		done++
	}
}

func (s *sorter) bestMerge(r int32) merge {
	s.candidates = s.candidates[:0]
	for range 3 {
		s.proposeFor(s.members[r][s.random.IntN(len(s.members[r]))])
	}
	s.propose(r, 2)
	for len(s.candidates) == 0 {
		s.propose(r, 2)
	}
	items := s.liftGroup(r)
	best := merge{delta: math.Inf(1)}
	for _, t := range s.candidates {
		if delta := s.Delta(t, items); delta < best.delta {
			best = merge{r, t, delta}
		}
	}
	s.Place(r, items)
	return best
}

// liftGroup lifts all of a group, and returns the number of its items.
func (s *sorter) liftGroup(r int32) (items int32) {
	for i := range s.Sides {
		for t := range s.edges[i].neighbours(r) {
			s.Pack(i, t, s.edges[i].row(r)[t])
		}
	}
	items = s.size[r]
	s.Lift(r, items, s.edges[0].row(r)[r])
	return items
}
