// Package field computes the gradient of a map's log-likelihood over lists of pairs, fast and roughly. It serves methods that
// need no exact gradient: stochastic ascent, whose samples from an [Estimator] are far noisier, and Hamiltonian trajectories,
// which follow a [Guide] and which an exact test corrects.
//
// The chance of an arc from i to j at distance d factorises as
//
//	p = w / (w + e^d),   w = out_i in_j,   out_i = exp(b0 / 2 + sender_i),   in_j = exp(b0 / 2 + receiver_j),
//
// so a pair needs only e^d and 1 / d. A table gives both from the leading bits of d², which rounds d by at most 0.2%.
package field

import (
	"math"
	"slices"
	"sync"

	"blockfit/analysis/latent/geometry"
)

// A Pair goes from slot I to slot J, and counts Weight times.
type Pair struct {
	I, J   int32
	Weight float32
}

// A Term is what a pair adds to the log-likelihood, where x_ij is its log-odds.
type Term int

// The terms.
const (
	Edge     Term = iota // x_ij
	Arc                  // -softplus(x_ij)
	BothArcs             // -softplus(x_ij) - softplus(x_ji)
)

// Parameters are those of a map, or the derivatives along them. Senders and Receivers are nil without node effects, and may be
// one slice.
type Parameters struct {
	Intercept          float64
	Positions          geometry.Points
	Senders, Receivers []float64
}

// Asymmetric reports whether an arc and its opposite may differ in their chances.
func (p Parameters) Asymmetric() bool { return p.Senders != nil && &p.Senders[0] != &p.Receivers[0] }

// Heights returns the larger of each node's effects, or nil if there are none.
func (p Parameters) Heights() []float64 {
	heights := slices.Clone(p.Senders)
	for i := range heights {
		heights[i] = max(heights[i], p.Receivers[i])
	}
	return heights
}

// A Field holds the nodes of a map in slots, whose order the caller can choose so that near nodes are near in memory.
type Field struct {
	dim              int
	stride           int       // a slot holds out, in, and the coordinates padded with zeros to an even number
	slots            []float64 // and a [Sum] is laid out alike
	squaredSmoothing float64
	table            *table
}

// A Sum gathers derivatives: along the sender effect, the receiver effect and the coordinates of each slot.
type Sum []float64

// New returns a field with a slot for each node.
func New(nodes, dim int) *Field {
	stride := 2 + dim + dim%2
	return &Field{dim: dim, stride: stride, slots: make([]float64, nodes*stride), table: sharedTable()}
}

// NewSum returns a sum of no terms.
func (f *Field) NewSum() Sum { return make(Sum, len(f.slots)) }

// Set puts node order[k] in slot k. Distances will be sqrt(|Z_i - Z_j|² + smoothing²).
func (f *Field) Set(p Parameters, order []int32, smoothing float64) {
	const widestExponent = 150 // keeps w finite and above 0
	odds := func(effect float64) float64 {
		return math.Exp(min(max(p.Intercept/2+effect, -widestExponent), widestExponent))
	}
	f.squaredSmoothing = smoothing*smoothing + leastSquare
	out, in := odds(0), odds(0)
	for k, node := range order {
		if p.Senders != nil {
			out = odds(p.Senders[node])
			in = out
			if p.Receivers[node] != p.Senders[node] {
				in = odds(p.Receivers[node])
			}
		}
		slot := f.slots[k*f.stride:][:f.stride]
		slot[0], slot[1] = out, in
		for axis, x := range p.Positions.At(int(node)) {
			slot[2+axis] = x
		}
	}
}

// Collect stores a sum's derivatives along the positions and the effects in gradient, and returns that along the intercept.
func (f *Field) Collect(sum Sum, order []int32, gradient Parameters) (alongIntercept float64) {
	clear(gradient.Senders)
	clear(gradient.Receivers)
	for k, node := range order {
		slot := sum[k*f.stride:][:f.stride]
		alongIntercept += slot[0]
		if gradient.Senders != nil {
			gradient.Senders[node] += slot[0]
			gradient.Receivers[node] += slot[1]
		}
		coordinates := gradient.Positions.At(int(node))
		for axis := range coordinates {
			coordinates[axis] = slot[2+axis]
		}
	}
	return alongIntercept
}

// The table cuts each octave of d² into 128 equal parts, from leastSquare up. Its last entry stands for all beyond.
const (
	mantissaBits = 7
	leastOctave  = -40
	leastSquare  = 1.0 / (1 << -leastOctave)
	droppedBits  = 52 - mantissaBits
	firstEntry   = (1023 + leastOctave) << mantissaBits
	entries      = 64 << mantissaBits
)

type table [entries]entry

// An entry holds e^d and 1 / d.
type entry struct{ exp, inverse float64 }

var sharedTable = sync.OnceValue(func() *table {
	const farthest = 340 // here p is all but 0, whatever w is
	var t table
	for k := range t {
		d := math.Sqrt(math.Float64frombits(uint64(firstEntry+k)<<droppedBits | 1<<(droppedBits-1)))
		t[k] = entry{math.Exp(min(d, farthest)), 1 / d}
	}
	return &t
})

func (t *table) at(squaredDistance float64) *entry {
	return &t[min(math.Float64bits(squaredDistance)>>droppedBits-firstEntry, entries-1)]
}

// Reach returns roughly the sum over k of weights[k] e^-distances[k].
func Reach(weights, distances []float64) (sum float64) {
	table := sharedTable()
	weights = weights[:len(distances)]
	for k, d := range distances {
		sum += weights[k] / table.at(d*d+leastSquare).exp
	}
	return sum
}
