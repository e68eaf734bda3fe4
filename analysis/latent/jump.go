package latent

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"blockfit/analysis/latent/geometry"
	"blockfit/analysis/latent/internal/field"
	"blockfit/analysis/latent/internal/forces"
	"blockfit/analysis/latent/internal/softplus"
)

// A jumper moves a node, or a small cluster of nodes, to a place that is drawn afresh, by Metropolis and Hastings's rule. Nodes
// of few edges roam widely and often have several likely places, between which a trajectory seldom carries them.
//
// A node's effects move with it, so that it expects about as many edges as before; see [side.follow].
type jumper struct {
	ties  [][]int32 // for each node, the other end of each of its edges
	sides []side    // one, or with direction two: as a sender and as a receiver
	units []unit

	from, to      []float64 // a node's distances to all others
	masked        []float64
	before, after geometry.Points // the places of a unit's members
	effects       [largestCluster][2]float64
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
	j := &jumper{
		ties: make([][]int32, n), from: vector(), to: vector(), masked: vector(),
		before: geometry.NewPoints(largestCluster, dim), after: geometry.NewPoints(largestCluster, dim),
	}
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
	j.units = unitsOf(d.net, j.ties)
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

// sweep offers jumps to the units. It changes the state in place, and returns the rise in the log-likelihood.
func (j *jumper) sweep(state, precisions State, random *rand.Rand) (gain float64) {
	j.begin(state)
	for k := range j.units {
		u := &j.units[k]
		for range int(u.offers + random.Float64()) {
			gain += j.jump(state, precisions, u, random)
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

// jump proposes new places for the members of a unit. It returns the rise in the log-likelihood.
func (j *jumper) jump(state, precisions State, u *unit, random *rand.Rand) (gain float64) {
	z, precision := state.Positions, precisions.Positions.At(0)[0]
	for m, i := range u.members {
		copy(j.before.At(m), z.At(int(i)))
		for k, s := range j.sides {
			j.effects[m][k] = s.own[i]
		}
	}
	u.propose(z, j.before, j.after, precision, random)
	logRatio := math.Log(u.density(z, j.before, precision) / u.density(z, j.after, precision)) // of proposals and priors
	for m := range u.members {
		before, after := j.before.At(m), j.after.At(m)
		rise, ratio := j.move(state, precisions, u, m, random)
		gain += rise
		logRatio += ratio + precision*(floats.Dot(before, before)-floats.Dot(after, after))/2
	}
	if math.Log(random.Float64()) < gain+logRatio {
		return gain
	}
	for m, i := range u.members {
		j.set(z, i, j.before.At(m), j.effects[m])
	}
	return 0
}

// move takes a unit's member m to its proposed place. It returns the rise in the log-likelihood, and the log of the ratio of
// the priors and the proposals of its effects.
func (j *jumper) move(state, precisions State, u *unit, m int, random *rand.Rand) (gain, logRatio float64) {
	z, i, place := state.Positions, u.members[m], j.after.At(m)
	forces.MeasureRow(j.from, z.At(int(i)), z.Coordinates, 0)
	forces.MeasureRow(j.to, place, z.Coordinates, 0)
	for _, neighbour := range j.ties[i] {
		gain += j.from[neighbour] - j.to[neighbour]
	}
	var effects [2]float64
	for k, s := range j.sides {
		// reach is the sum of exp(intercept + a_j - d_ij) over the partners j outside the unit. It changes the distances.
		reach := func(distances []float64) float64 {
			for _, member := range u.members {
				distances[member] = farAway
			}
			return math.Exp(state.Intercept) * field.Reach(s.weights, distances)
		}
		before, after := s.own[i], s.own[i]
		gain += softplus.Shared().Sum(state.Intercept+before, s.others, j.without(j.from, s.absent[i]))
		if len(state.Effects) > 0 {
			from := reach(j.masked)
			to := reach(j.without(j.to, s.absent[i]))
			precision := precisions.Effects[k*z.Len()+int(i)]
			effect, ofProposals := s.follow(u, m, from, to, precision, random)
			after = effect
			logRatio += ofProposals + precision*(before*before-after*after)/2
		}
		gain += s.degrees[i] * (after - before)
		gain -= softplus.Shared().Sum(state.Intercept+after, s.others, j.without(j.to, s.absent[i]))
		effects[k] = after
	}
	j.set(z, i, place, effects)
	return gain, logRatio
}

func (j *jumper) set(z geometry.Points, i int32, place []float64, effects [2]float64) {
	copy(z.At(int(i)), place)
	for k, s := range j.sides {
		s.own[i] = effects[k]
		j.sides[len(j.sides)-1-k].weights[i] = math.Exp(effects[k])
	}
}

// follow proposes the effect of a unit's member whose reach goes from one value to another. It also returns the log of the
// density of the way back, over that of the way there.
//
// The effect falls by the log of the rise in reach, times the share of the node's edges that leave the unit. The way back undoes
// that shift, whose Jacobian is 1. But a lone node with hardly any edges here has an effect that its prior holds as much as they
// do. It is drawn afresh.
func (s *side) follow(u *unit, m int, from, to, precision float64, random *rand.Rand) (effect, logRatio float64) {
	const fewEdges = 2
	i := u.members[m]
	if len(u.members) > 1 || s.degrees[i] > fewEdges {
		return s.own[i] - u.outwards[m]*math.Log(to/from), 0
	}
	back, forth := likelyEffect(s.degrees[i], from, precision), likelyEffect(s.degrees[i], to, precision)
	effect = forth.Quantile(random.Float64())
	return effect, math.Log(back.Prob(s.own[i]) / forth.Prob(effect))
}

// likelyEffect is Laplace's approximation, with heavier tails, to an effect a whose edges are Poisson with mean reach e^a.
func likelyEffect(edges, reach, precision float64) distuv.Logistic {
	a, curvature := min(math.Log((edges+1)/reach), edges/precision), 0.0
	for range 4 { // Newton's method
		mean := reach * math.Exp(a)
		curvature = mean + precision
		a += (edges - mean - precision*a) / curvature
	}
	return distuv.Logistic{Mu: a, S: 0.55 / math.Sqrt(curvature)}
}

// without returns a copy of some distances, in which the absent nodes are too far away to count.
func (j *jumper) without(distances []float64, absent []int32) []float64 {
	copy(j.masked, distances)
	for _, node := range absent {
		j.masked[node] = farAway
	}
	return j.masked
}
