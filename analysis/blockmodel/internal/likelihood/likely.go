package likelihood

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"

	"blockfit/analysis"
	"blockfit/analysis/terms"
)

// A pilot is the Poisson model with node effects, which has a closed form: dyad (i, j) holds about the share a_i a_j of its
// pair's total, where a node's a is its share of its block's strength (Karrer and Newman, Physical Review E 83, 2011).
type pilot struct {
	model   *Model
	members [][]int32 // of each group of nodes
	share   []float64 // the mean a of each group
	ranked  [][]int32 // each block's groups, by falling share
}

// newPilot takes the group of each node. No group may cross blocks.
func (m *Model) newPilot(group []int32, groups int) *pilot {
	p := &pilot{
		model: m, members: make([][]int32, groups), share: make([]float64, groups),
		ranked: make([][]int32, m.Blocks),
	}
	count, total := make([]int, groups), make([]float64, m.Blocks)
	for i, k := range group {
		count[k]++
		p.share[k] += m.hidden.strength[i]
		total[m.Block[i]] += m.hidden.strength[i]
	}
	storage := make([]int32, len(group))
	for k, size := range count {
		p.members[k], storage = storage[:0:size], storage[size:]
	}
	for i, k := range group {
		p.members[k] = append(p.members[k], int32(i))
	}
	for k, members := range p.members {
		r := m.Block[members[0]]
		p.share[k] /= float64(len(members)) * cmp.Or(total[r], 1)
		p.ranked[r] = append(p.ranked[r], int32(k))
	}
	for _, ranked := range p.ranked {
		slices.SortFunc(ranked, func(k, l int32) int { return cmp.Or(cmp.Compare(p.share[l], p.share[k]), int(k-l)) })
	}
	return p
}

// eachLikely visits the pairs of groups whose dyads are likely, with the share of their pair's total that each dyad holds.
func (p *pilot) eachLikely(visit func(k, l int32, share float64)) {
	m := p.model
	for c, pair := range m.Pairs.All() {
		orders := float64(1 + analysis.OneIf(pair.R == pair.S))
		least := likelyChance * m.VisibleShare() / float64(m.PairEdges[c])
		if m.hidden.dense[c] {
			least = -1
		}
		partners := p.ranked[pair.S]
		for at, k := range p.ranked[pair.R] {
			if pair.R == pair.S {
				partners = p.ranked[pair.S][at:]
			}
			if orders*p.share[k]*p.share[partners[0]] <= least {
				break
			}
			for _, l := range partners {
				share := orders * p.share[k] * p.share[l]
				if share <= least {
					break
				}
				visit(k, l, share)
			}
		}
	}
}

// A LikelyDyad has a fair chance of an edge, by a fit with terms.
type LikelyDyad struct {
	i, j int32
	mean float32
}

// LikelyDyads lists them for [Spec.Likely]. Terms can make dyads likely that the pilot takes for rare, such as those of
// classmates. The point's model must have held-out dyads. If the context is cancelled, the list is unfinished.
func (p *Point) LikelyDyads(ctx context.Context) []LikelyDyad {
	m, beta := p.Model, p.Model.Terms(p.Theta)
	edges := 0
	for _, count := range m.PairEdges {
		edges += count
	}
	s := &likelySearch{
		point: p, row: m.Covariates.WithoutTies().NewRow(), height: m.Covariates.Ceilings(beta, len(m.Block)),
		least: math.Log(likelyChance * floats.Sum(m.Phi(m.hidden.statistics)) / float64(edges)), found: []LikelyDyad{},
	}
	nodes := make([]int32, len(m.Block))
	for i := range int32(len(nodes)) {
		nodes[i], s.height[i] = i, s.height[i]+p.Theta[m.Classes.Of[i]]
		for _, j := range m.Covariates.Tied(i) {
			if i < j {
				s.try(i, j, m.Predictor(p.Theta, i, j))
			}
		}
	}
	slices.SortFunc(nodes, func(i, j int32) int { return cmp.Or(cmp.Compare(s.height[j], s.height[i]), int(i-j)) })
	// The matches of the strongest nodematch are searched level by level, so that they do not raise the bound of all dyads.
	var match *terms.Numeric
	strongest := 0.0
	for k, n := range m.Covariates.Numerics {
		if n.Kind == terms.NodeMatch && beta[n.Column] > strongest {
			match, strongest = &m.Covariates.Numerics[k], beta[n.Column]
		}
	}
	level := valueOf(match)
	if match != nil {
		s.search(ctx, nodes, -strongest, func(i, j int32) bool { return level(i) != level(j) })
	}
	levels := groupBy(len(nodes), []nodeKey{level})
	members := make([][]int32, len(levels.Size))
	for _, i := range nodes {
		members[levels.Of[i]] = append(members[levels.Of[i]], i)
	}
	for _, matching := range members {
		s.search(ctx, matching, 0, func(_, _ int32) bool { return true })
	}
	return s.found
}

// A likelySearch tries only the dyads whose bound, height_i + height_j + phi, is large enough.
type likelySearch struct {
	point  *Point
	row    *terms.Row
	height []float64 // each node's effect, and the most that it adds to the terms
	least  float64   // the log odds above which a dyad is likely
	found  []LikelyDyad
}

// try takes no dyad of an empty pair, whose means come from a pseudo-count.
func (s *likelySearch) try(i, j int32, eta float64) {
	m := s.point.Model
	if c := m.PairOf(i, j); (eta > s.least || m.hidden.dense[c]) && m.PairEdges[c] > 0 && m.Contains(i, j) {
		_, mean, _ := m.Family.Cumulants(math.Exp(eta))
		s.found = append(s.found, LikelyDyad{i, j, float32(mean)})
	}
}

// search tries the chosen dyads among some nodes, but for the ties. The nodes come by falling height, and shift is added to the
// bound.
func (s *likelySearch) search(ctx context.Context, nodes []int32, shift float64, chosen func(i, j int32) bool) {
	m, theta := s.point.Model, s.point.Theta
	later := make([][]int32, m.Blocks) // the nodes of each block that have not had their turn
	for _, i := range nodes {
		later[m.Block[i]] = append(later[m.Block[i]], i)
	}
	for _, i := range nodes {
		if ctx.Err() != nil {
			return
		}
		r, tied := int(m.Block[i]), m.Covariates.Tied(i)
		later[r] = later[r][1:]
		for other, to := m.Pairs.Partners(r); other < to; other++ {
			c, partners := m.Pairs.Index(r, other), later[other]
			least, phi := s.least, m.Phi(theta)[c]
			if m.hidden.dense[c] {
				least = math.Inf(-1)
			}
			lowest := least - s.height[i] - phi - shift
			partners = partners[:sort.Search(len(partners), func(k int) bool { return s.height[partners[k]] <= lowest })]
			s.row.Load(i, partners)
			for k, ofTerms := range s.row.Predictors(m.Terms(theta)) {
				j := partners[k]
				eta := theta[m.Classes.Of[i]] + theta[m.Classes.Of[j]] + phi + ofTerms
				if eta <= least || !chosen(i, j) {
					continue
				}
				if _, isTie := slices.BinarySearch(tied, j); !isTie {
					s.try(i, j, eta)
				}
			}
		}
	}
}
