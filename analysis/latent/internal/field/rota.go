package field

import (
	"math"
	"slices"

	"blockfit/analysis"
)

// A Rota spreads the pairs of a sum over the steps of a trajectory. A pair with period k is visited at every k-th step, and then
// counts k times, so its errors cancel over each period. That is the impulse method of multiple time steps (Tuckerman, Berne and
// Martyna, J. Chem. Phys. 97, 1990, 1992), except that the pairs of one period take turns. So every step feels nearly the whole
// field, and not a jolt at one step in k.
//
// A pair's strength is the mean of f² (1/m_i + 1/m_j), where f is its force and m a node's mass. It disturbs the energy by a
// variance that goes as k² times its strength, and costs 1 / k. So the best k goes as the inverse cube root of the strength.
type Rota struct {
	term    Term
	pairs   []Pair
	squares []float32 // for each pair, the sum of f² over the observations
	seen    float64   // the observations
	turns   [2*Cycle - 1][]Pair
}

// Cycle is the longest period. The others are the powers of two below it.
const Cycle = 16

// NewRota returns a rota for one term of each pair. It keeps the list, and visits nothing until it has a [Rota.Plan].
func NewRota(term Term, pairs []Pair) *Rota {
	return &Rota{term: term, pairs: pairs, squares: make([]float32, len(pairs))}
}

// Add adds the pairs whose turn it is at a step, which may be any integer.
func (r *Rota) Add(f *Field, sum Sum, step int) {
	for period := 1; period <= Cycle; period *= 2 {
		f.Add(sum, r.term, r.turns[turn(period, step)])
	}
}

// turn returns the index of the pairs of a period that are visited at a step.
func turn(period, step int) int { return period - 1 + step&(period-1) }

// Observe notes the force of each pair, as the field stands.
func (r *Rota) Observe(f *Field) {
	r.seen++
	for k, pair := range r.pairs {
		a, b := f.slots[f.stride*int(pair.I):][:f.stride], f.slots[f.stride*int(pair.J):][:f.stride]
		exp := f.between(a, b).exp
		force := a[0] * b[1] / (a[0]*b[1] + exp)
		if r.term == BothArcs {
			force += b[0] * a[1] / (b[0]*a[1] + exp)
		}
		force *= float64(pair.Weight)
		r.squares[k] += float32(force * force)
	}
}

// Plan sets the periods from the observations, which then count as half as many.
func (r *Rota) Plan(inverseMasses []float64) {
	const (
		fullStrength = 1e-3 // from which a pair is visited at every step
		// A few draws miss most of the meetings of nodes that wander. So each pair also gets this share of the f² that it would
		// have if the nodes met at random.
		unseenShare = 0.03
	)
	ofNodes, total := make([]float64, len(inverseMasses)), math.SmallestNonzeroFloat64
	for k, pair := range r.pairs {
		square := float64(r.squares[k])
		ofNodes[pair.I] += square
		ofNodes[pair.J] += square
		total += 2 * square
	}
	for k := range r.turns {
		r.turns[k] = r.turns[k][:0]
	}
	for k, pair := range r.pairs {
		square := float64(r.squares[k]) + unseenShare*ofNodes[pair.I]*ofNodes[pair.J]/total
		strength := square / r.seen * (inverseMasses[pair.I] + inverseMasses[pair.J])
		period := 1
		for period < Cycle && float64(period*period*period)*strength < fullStrength {
			period *= 2
		}
		pair.Weight *= float32(period)
		at := turn(period, int(analysis.Mix(uint64(k))))
		r.turns[at] = append(r.turns[at], pair)
		r.squares[k] /= 2
	}
	r.seen /= 2
}

// Settle keeps the plan for good, and frees the memory that only planning needs.
func (r *Rota) Settle() {
	r.pairs, r.squares = nil, nil
	for k, pairs := range r.turns {
		r.turns[k] = slices.Clone(pairs)
	}
}
