package latent

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"sync/atomic"

	"blockfit/analysis"
	"blockfit/analysis/latent/geometry"
	"blockfit/analysis/latent/internal/softplus"
	"blockfit/analysis/network"
)

// Limits on a simulated network.
const (
	MaxSimulatedNodes = 10_000_000
	MaxSimulatedEdges = 200_000_000
)

// Parameters specify a latent space model whose positions are yet to be drawn.
type Parameters struct {
	Nodes     int     `json:"nodes"`
	Dim       int     `json:"dim"`
	Intercept float64 `json:"intercept"`
	PriorSD   float64 `json:"prior_sd"`
}

func (p Parameters) check() error {
	switch {
	case p.Nodes < 2 || p.Nodes > MaxSimulatedNodes:
		return analysis.InputErrorf("%s must be from 2 to %d, not %d", optionNodes, MaxSimulatedNodes, p.Nodes)
	case p.Dim < 1 || p.Dim > MaxDim:
		return analysis.InputErrorf("%s must be from 1 to %d, not %d", optionDim, MaxDim, p.Dim)
	case !analysis.Float(p.Intercept).Exists():
		return analysis.InputErrorf("%s must be a finite number, not %g", optionIntercept, p.Intercept)
	}
	return checkPriorSD(p.PriorSD)
}

// Simulate draws positions from N(0, PriorSD^2 I) and then a network, whose attributes z1, z2, ...
// are those positions. In a few dimensions its time follows the edges, not the dyads.
func Simulate(ctx context.Context, p Parameters, random *rand.Rand) (*network.Network, geometry.Points, error) {
	if err := p.check(); err != nil {
		return nil, geometry.Points{}, err
	}
	state := State{Intercept: p.Intercept, Positions: geometry.NormalPoints(p.Nodes, p.Dim, p.PriorSD, random)}
	net, err := state.draw(ctx, network.NumberedIDs(p.Nodes), random)
	if err != nil {
		return nil, geometry.Points{}, err
	}
	return net.WithAttributes(state.Positions.Attributes()...), state.Positions, nil
}

// Draw simulates a network on the nodes of another, with its direction, modes and unobserved pairs.
func (s State) Draw(ctx context.Context, like *network.Network, random *rand.Rand) (*network.Network, error) {
	draw := s.draw
	if like.Directed() {
		draw = s.drawArcs
	}
	net, err := draw(ctx, like.IDs(), random)
	if err != nil {
		return nil, err
	}
	return net.ShapedLike(like), nil
}

// draw simulates every dyad exactly, as going from its lower node. Within each pair of k-d cells it takes geometric jumps
// between candidate dyads (Batagelj and Brandes, Phys. Rev. E 71, 036113, 2005), at the highest probability that the gap
// between the cells and their effects allow. It keeps a candidate with the ratio of its own probability to that bound.
func (s State) draw(ctx context.Context, ids []string, random *rand.Rand) (*network.Network, error) {
	if expected := s.roughEdgeCount(random); expected > MaxSimulatedEdges {
		return nil, analysis.InputErrorf("the network would have about %.3g edges, past the limit of %d; lower %s or %s",
			expected, MaxSimulatedEdges, optionIntercept, optionNodes)
	}
	t := geometry.NewTree(s.Positions, s.parameters().Heights())
	tasks := t.Tasks()
	seed := random.Uint64()
	sources := make([][]int32, len(tasks))
	targets := make([][]int32, len(tasks))
	var stopped atomic.Bool
	defer context.AfterFunc(ctx, func() { stopped.Store(true) })()
	progress := analysis.ProgressOf(ctx)
	progress.Begin("drawing edges", len(tasks))
	analysis.Parallel(len(tasks), func(k int) {
		d := edgeDrawer{tree: t, state: s, spline: softplus.Shared(), random: analysis.Random(seed, uint64(k))}
		t.Walk(tasks[k], func(p geometry.CellPair, final bool) bool { return stopped.Load() || d.drawBetween(p, final) })
		sources[k], targets[k] = d.edges.Sources, d.edges.Targets
		progress.Add(1)
	})
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return network.FromEdges(ids, network.EdgeList{Sources: slices.Concat(sources...), Targets: slices.Concat(targets...)}, false)
}

// drawArcs draws every pair twice: once for the arc from its lower node, and once for the arc back.
func (s State) drawArcs(ctx context.Context, ids []string, random *rand.Rand) (*network.Network, error) {
	var arcs network.EdgeList
	for _, back := range []bool{false, true} {
		if back && s.asymmetric() {
			senders, receivers := ends(s.Effects, len(ids))
			s.Effects = slices.Concat(receivers, senders)
		}
		edges, err := s.draw(ctx, ids, random)
		if err != nil {
			return nil, err
		}
		for edge := range edges.Edges() {
			if back {
				arcs.Add(edge.Target, edge.Source)
			} else {
				arcs.Add(edge.Source, edge.Target)
			}
		}
	}
	return network.FromEdges(ids, arcs, true)
}

// roughEdgeCount estimates the expected number of edges from a sample of dyads, or returns 0 where
// there are too few dyads to pass the limit.
func (s State) roughEdgeCount(random *rand.Rand) float64 {
	const sample = 1 << 20
	n := s.Positions.Len()
	dyads := float64(network.PairsAmong(n, false))
	if dyads <= MaxSimulatedEdges {
		return 0
	}
	sum := 0.0
	for range sample {
		i := random.IntN(n)
		sum += s.Probability(i, (i+1+random.IntN(n-1))%n)
	}
	return sum / sample * dyads
}

// An edgeDrawer collects the edges of one parallel task.
type edgeDrawer struct {
	tree   *geometry.Tree
	state  State
	spline *softplus.Spline
	random *rand.Rand
	edges  network.EdgeList
}

// drawBetween draws the edges between two cells, unless splitting them would spare many candidates.
func (d *edgeDrawer) drawBetween(p geometry.CellPair, final bool) bool {
	const (
		fewCandidates = 16
		tightVariance = 0.02
	)
	a, b := d.tree.Cells[p.A], d.tree.Cells[p.B]
	dyads := float64(a.Size) * float64(b.Size)
	highest := d.state.Intercept + d.tree.Highest(p.A) + d.tree.Highest(p.B) - d.tree.Gap(p)
	bound := softplus.Logistic(highest)
	if !final && bound*dyads > fewCandidates && a.Variance+b.Variance > tightVariance {
		return false
	}
	meanSkip := 1 / softplus.Exact(highest) // softplus is -log(1 - bound)
	skip := func() float64 { return math.Floor(d.random.ExpFloat64() * meanSkip) }
	for at := skip(); at < dyads; at += 1 + skip() {
		i, j := int(a.From)+int(at)/int(b.Size), int(b.From)+int(at)%int(b.Size)
		if p.A == p.B && i >= j {
			continue
		}
		u, v := d.tree.Order[i], d.tree.Order[j]
		effects := d.state.effectsOf(int(min(u, v)), int(max(u, v)))
		piece, t := d.spline.Locate(d.state.Intercept + effects - d.tree.Distance(i, j))
		if d.random.Float64()*bound < piece.Logistic(t) {
			d.edges.Add(u, v)
		}
	}
	return true
}
