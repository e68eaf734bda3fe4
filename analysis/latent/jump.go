package latent

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"blockfit/analysis/latent/geometry"
	"blockfit/analysis/latent/internal/field"
	"blockfit/analysis/latent/internal/forces"
	"blockfit/analysis/latent/internal/softplus"
)

// A jumper moves one node at a time to a place near one of its neighbours, by Metropolis and Hastings's rule. A node whose
// neighbours lie apart often has several likely places, between which a trajectory seldom carries it.
//
// The node's effects move with it, so that it expects about as many edges as before: each falls by the log of the rise in
// its reach, the sum over its partners j of exp(a_j - d_ij). The way back undoes that shift, whose Jacobian is 1.
type jumper struct {
	ties  [][]int32 // for each node, the other end of each of its edges
	sides []side    // one, or with direction two: as a sender and as a receiver

	from, to []float64 // the node's distances to all others
	masked   []float64
	place    []float64
}

// A side is one of the two ends that a node can be of its dyads.
type side struct {
	degrees []float64
	absent  [][]int32 // for each node, those with which it has no such dyad
	// The effects that nodes have at this end, those at the other, and the exponentials of these.
	own, others, weights []float64
}

func newJumper(d *data, dim int) *jumper {
	n := d.nodes()
	vector := func() []float64 { return make([]float64, n) }
	j := &jumper{ties: make([][]int32, n), from: vector(), to: vector(), masked: vector(), place: make([]float64, dim)}
	for end := range d.mostTrials() {
		j.sides = append(j.sides, side{
			degrees: vector(), absent: d.absentPartners(end == 1), own: vector(), others: vector(), weights: vector(),
		})
	}
	for edge := range d.net.Edges() {
		j.ties[edge.Source] = append(j.ties[edge.Source], edge.Target)
		j.ties[edge.Target] = append(j.ties[edge.Target], edge.Source)
		j.sides[0].degrees[edge.Source]++
		j.sides[len(j.sides)-1].degrees[edge.Target]++
	}
	return j
}

// absentPartners lists for each node those to which, or from which, it has no dyad. It is among them. Only arcs within one mode
// have a direction here.
func (d *data) absentPartners(receiving bool) [][]int32 {
	absent := make([][]int32, d.nodes())
	for i := range int32(d.nodes()) {
		for j := range int32(d.nodes()) {
			to, from := d.dyads.Contains(i, j), d.dyads.Contains(j, i)
			if d.mostTrials() == 1 {
				to = to || from
			}
			if receiving && !from || !receiving && !to {
				absent[i] = append(absent[i], j)
			}
		}
	}
	return absent
}

// sweep offers a jump to a random half of the nodes of few edges; the others would hardly ever take one. It changes the state
// in place, and returns the rise in the log-likelihood.
func (j *jumper) sweep(state, precisions State, random *rand.Rand) (gain float64) {
	const mostEdges = 31
	j.begin(state)
	for i, ties := range j.ties {
		if len(ties) <= mostEdges && random.IntN(2) == 0 {
			gain += j.jump(state, precisions, i, random)
		}
	}
	return gain
}

// begin prepares for jumps in a state, whose memory they change.
func (j *jumper) begin(state State) {
	if len(state.Effects) == 0 {
		return
	}
	senders, receivers := ends(state.Effects, len(j.ties))
	for k := range j.sides {
		s := &j.sides[k]
		s.own, s.others = senders, receivers
		for i, effect := range s.others {
			s.weights[i] = math.Exp(effect)
		}
		senders, receivers = receivers, senders
	}
}

// jump proposes a new place for node i. It returns the rise in the log-likelihood.
func (j *jumper) jump(state, precisions State, i int, random *rand.Rand) (gain float64) {
	z, ties, precision := state.Positions, j.ties[i], precisions.Positions.At(i)[0]
	j.propose(z, ties, precision, random)
	forces.MeasureRow(j.from, z.At(i), z.Coordinates, 0)
	forces.MeasureRow(j.to, j.place, z.Coordinates, 0)
	var forth, back float64 // the densities of this proposal and of its reverse
	for _, neighbour := range ties {
		gain += j.from[neighbour] - j.to[neighbour]
		forth, back = forth+math.Exp(-j.to[neighbour]), back+math.Exp(-j.from[neighbour])
	}
	logRatio := 0.0 // of the priors and the proposals, which cancel for the place of an isolate
	if len(ties) > 0 {
		logRatio = math.Log(back/forth) + precision*(floats.Dot(z.At(i), z.At(i))-floats.Dot(j.place, j.place))/2
	}

	var effects [2]float64
	for k, s := range j.sides {
		before := s.own[i]
		distances := j.without(j.from, s.absent[i])
		gain += softplus.Shared().Sum(state.Intercept+before, s.others, distances)
		after := before
		if len(state.Effects) > 0 {
			after += math.Log(field.Reach(s.weights, distances))
		}
		distances = j.without(j.to, s.absent[i])
		if len(state.Effects) > 0 {
			after -= math.Log(field.Reach(s.weights, distances))
			logRatio += precisions.Effects[k*z.Len()+i] * (before*before - after*after) / 2
		}
		gain += s.degrees[i]*(after-before) - softplus.Shared().Sum(state.Intercept+after, s.others, distances)
		effects[k] = after
	}
	if !(math.Log(random.Float64()) < gain+logRatio) {
		return 0
	}
	copy(z.At(i), j.place)
	for k, s := range j.sides {
		s.own[i] = effects[k]
		j.sides[len(j.sides)-1-k].weights[i] = math.Exp(effects[k])
	}
	return gain
}

// propose draws a place with a density proportional to the sum over the neighbours of e^-d, or without any from the prior.
func (j *jumper) propose(z geometry.Points, neighbours []int32, precision float64, random *rand.Rand) {
	radius := 0.0 // gamma with shape D, as a sum of exponentials
	for axis := range j.place {
		j.place[axis] = random.NormFloat64() / math.Sqrt(precision)
		radius += random.ExpFloat64()
	}
	if len(neighbours) > 0 {
		floats.AddScaledTo(j.place, z.At(int(neighbours[random.IntN(len(neighbours))])), radius/floats.Norm(j.place, 2), j.place)
	}
}

// without returns a copy of some distances, in which the absent nodes are too far away to count.
func (j *jumper) without(distances []float64, absent []int32) []float64 {
	copy(j.masked, distances)
	for _, node := range absent {
		j.masked[node] = farAway
	}
	return j.masked
}
