package latent

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"blockfit/analysis/latent/internal/field"
	"blockfit/analysis/latent/internal/forces"
	"blockfit/analysis/latent/internal/softplus"
)

// A dyad is a pair of nodes. With direction it goes from I to J, and in a sum it counts Weight times.
type dyad = field.Pair

// farAway is a distance at which a dyad adds nothing.
const farAway = 1e9

// A role holds the effects that the nodes have at one end of a dyad, and the derivatives along them.
type role struct{ effects, gradient []float64 }

// A partialSum gathers terms of the log-likelihood and of its derivatives.
//
// Dyads are handled in batches, by three short loops: measure the distances, turn them into forces, and
// apply the forces. One long loop takes far longer, since the processor cannot overlap its iterations.
// The force of a dyad at distance d with probability p is p / d: it adds force * (Z_i - Z_j) to node i's gradient.
type partialSum struct {
	state              State
	squaredSmoothing   float64 // the square of the smoothing
	spline             *softplus.Spline
	scratch            []float64
	scratchBack        []float64 // for the arcs back
	senders, receivers role

	value    float64
	gradient State     // the derivative along each parameter
	vector   []float64 // the memory of gradient's positions and effects
}

func newPartialSum(nodes, dim, parameters int) *partialSum {
	vector := make([]float64, parameters)
	return &partialSum{
		spline:      softplus.Shared(),
		scratch:     make([]float64, nodes),
		scratchBack: make([]float64, nodes),
		gradient:    stateOf(vector, nodes, dim),
		vector:      vector,
	}
}

func (s *partialSum) reset(state State, smoothing float64) {
	s.state = state
	s.squaredSmoothing = smoothing * smoothing
	s.value = 0
	s.gradient.Intercept = 0
	clear(s.vector)
	if nodes := state.Positions.Len(); state.Effects != nil {
		s.senders.effects, s.receivers.effects = ends(state.Effects, nodes)
		s.senders.gradient, s.receivers.gradient = ends(s.gradient.Effects, nodes)
	}
}

// addEdges adds x_ij for each neighbour j of i.
func (s *partialSum) addEdges(i int, neighbours []int32) {
	length := forces.Pull(s.gradient.Positions.Coordinates, s.state.Positions, i, neighbours, s.squaredSmoothing)
	degree := float64(len(neighbours))
	s.value += degree*s.state.Intercept - length
	s.gradient.Intercept += degree
	if s.state.Effects == nil {
		return
	}
	s.value += degree * s.senders.effects[i]
	s.senders.gradient[i] += degree
	for _, j := range neighbours {
		s.value += s.receivers.effects[j]
		s.receivers.gradient[j]++
	}
}

// addDyads subtracts softplus(x_ij) for each dyad, times its weight.
func (s *partialSum) addDyads(dyads []dyad) {
	z := s.state.Positions
	for dyads := range slices.Chunk(dyads, len(s.scratch)) {
		batch := s.scratch[:len(dyads)]
		forces.MeasurePairs(batch, z, dyads, s.squaredSmoothing)
		s.dyadsToForces(batch, dyads)
		forces.PushPairs(s.gradient.Positions.Coordinates, z, dyads, batch)
	}
}

// addRow subtracts softplus(x_ij) for each trial between i and every j above it that is not hidden.
func (s *partialSum) addRow(i int, hidden []int32, trials float64) {
	dim := s.state.Positions.Dim
	z := s.state.Positions.Coordinates[i*dim:]
	g := s.gradient.Positions.Coordinates[i*dim:]
	batch := s.scratch[:len(z)/dim-1]
	forces.MeasureRow(batch, z[:dim], z[dim:], s.squaredSmoothing)
	for _, j := range hidden {
		batch[int(j)-i-1] = farAway
	}
	switch {
	case s.state.Effects == nil:
		s.toForces(batch, trials)
	case s.state.asymmetric():
		s.arcsToForces(batch, i)
		trials = 1
	default:
		s.rowToForces(batch, i, trials)
	}
	if trials != 1 {
		floats.Scale(trials, batch)
	}
	forces.PushRow(g[:dim], g[dim:], z[:dim], z[dim:], batch)
}

// toForces subtracts the softplus terms of dyads at the given distances, and replaces each distance by its force.
func (s *partialSum) toForces(batch []float64, weight float64) {
	intercept := s.state.Intercept
	spline := s.spline
	var cost, expected float64
	for k, d := range batch {
		piece, t := spline.Locate(intercept - d)
		chance := piece.Logistic(t)
		cost += piece.Softplus(t)
		expected += chance
		batch[k] = chance / d
	}
	s.value -= weight * cost
	s.gradient.Intercept -= weight * expected
}

// dyadsToForces is toForces for listed dyads, with any node effects.
func (s *partialSum) dyadsToForces(batch []float64, dyads []dyad) {
	senders, receivers, intercept, spline := s.senders, s.receivers, s.state.Intercept, s.spline
	var cost, expected float64
	for k, pair := range dyads {
		x, weight := intercept-batch[k], float64(pair.Weight)
		if senders.effects != nil {
			x += senders.effects[pair.I] + receivers.effects[pair.J]
		}
		piece, t := spline.Locate(x)
		chance := weight * piece.Logistic(t)
		cost += weight * piece.Softplus(t)
		expected += chance
		if senders.effects != nil {
			senders.gradient[pair.I] -= chance
			receivers.gradient[pair.J] -= chance
		}
		batch[k] = chance / batch[k]
	}
	s.value -= cost
	s.gradient.Intercept -= expected
}

// rowToForces is toForces with one effect for each node, for the nodes above i.
func (s *partialSum) rowToForces(batch []float64, i int, weight float64) {
	base := s.state.Intercept + s.senders.effects[i]
	effects, gradient := s.receivers.effects[i+1:][:len(batch)], s.receivers.gradient[i+1:][:len(batch)]
	spline := s.spline
	var cost, expected float64
	for k, d := range batch {
		piece, t := spline.Locate(base + effects[k] - d)
		chance := piece.Logistic(t)
		cost += piece.Softplus(t)
		expected += chance
		gradient[k] -= weight * chance
		batch[k] = chance / d
	}
	s.value -= weight * cost
	s.gradient.Intercept -= weight * expected
	s.senders.gradient[i] -= weight * expected
}

// arcsToForces is rowToForces with sender and receiver effects. A pair's force is the sum of those of its two arcs.
func (s *partialSum) arcsToForces(batch []float64, i int) {
	back := s.scratchBack[:len(batch)]
	copy(back, batch)
	s.rowToForces(batch, i, 1)
	s.senders, s.receivers = s.receivers, s.senders
	s.rowToForces(back, i, 1)
	s.senders, s.receivers = s.receivers, s.senders
	floats.Add(batch, back)
}

// exactLogLik is the log-likelihood without its derivatives, row by row, for at most [MaxExactNodes].
func (d *data) exactLogLik(s State) float64 {
	n, dim, z := d.nodes(), s.Positions.Dim, s.Positions.Coordinates
	spline, gaps := softplus.Shared(), d.gaps()
	row, effects := make([]float64, n), s.Effects
	if len(effects) == 0 {
		effects = make([]float64, n)
	}
	senders, receivers := ends(effects, n)
	sum := d.edgeSum(s)
	for i := range n {
		distances := row[:n-i-1]
		forces.MeasureRow(distances, z[i*dim:][:dim], z[(i+1)*dim:], 0)
		for _, j := range gaps.none[i] {
			distances[int(j)-i-1] = farAway
		}
		cost := spline.Sum(s.Intercept+senders[i], receivers[i+1:], distances)
		if s.asymmetric() {
			cost += spline.Sum(s.Intercept+receivers[i], senders[i+1:], distances)
		} else {
			cost *= float64(d.mostTrials())
		}
		for _, arc := range gaps.one[i] {
			cost -= softplus.Exact(s.logOdds(int(arc.I), int(arc.J)))
		}
		sum -= cost
	}
	return sum
}
