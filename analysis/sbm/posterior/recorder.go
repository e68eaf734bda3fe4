package posterior

import (
	"context"

	"blockfit/analysis"
	"blockfit/analysis/mcmc"
	"blockfit/analysis/sbm/internal/mergesplit"
)

// A recorder runs one chain, and keeps what the summary needs of it in bounded memory.
type recorder struct {
	chain  *mergesplit.Chain
	sweep  func() // takes the chain to its next draw
	sweeps int

	points     history[point]
	partitions history[draw]

	shortest       [][]int32
	shortestLength float64
}

// A point holds the numbers that are monitored.
type point struct{ length, blocks, levels float64 }

// A draw is a partition of the nodes.
type draw struct {
	labels []int32
	length float64
}

// firstStream keeps the chains' random streams apart from those of the searches.
const firstStream = 1 << 32

func newRecorder(ctx context.Context, target *mergesplit.Target, p Problem, k int) *recorder {
	const (
		mostPoints = 8000
		mostDraws  = 640        // which leaves 250 after thinning and warm-up
		mostLabels = 10_000_000 // in all the draws of a chain
	)
	random := analysis.Random(p.Seed, firstStream+uint64(k))
	start := p.disperse(k, p.unfold(ctx, target, p.Fits[k], random), random)
	draws := max(min(mostDraws, mostLabels/p.Graph.Nodes), 32)
	chain := mergesplit.NewChain(target, start, countBlocks(p.Fits[0][0]), random)
	return &recorder{
		chain:          chain,
		sweep:          p.sweeper(chain),
		points:         history[point]{limit: mostPoints, stride: 1},
		partitions:     history[draw]{limit: draws, stride: 1},
		shortest:       p.Fits[k],
		shortestLength: p.Graph.Length(p.Model, p.Fits[k]),
	}
}

// sweeper returns the way to sweep a chain, which is tempered if a small network has a few large blocks.
//
// To gain or lose a weak block, a chain must pass through divisions that say nothing about the edges. They are longer by up to
// ln 2 for each node, and rare even in sum. A temperature of 1 + heat / N makes them up to 2^heat times as common. The
// passage takes more sweeps the more nodes there are, so in a large network the time on the warm rungs would be lost.
func (p Problem) sweeper(chain *mergesplit.Chain) func() {
	const (
		heat          = 7.0 // from one rung to the next
		mostNodes     = 800
		mostBlocks    = 4
		smallestBlock = 60 // on average
	)
	nodes, blocks := p.Graph.Nodes, countBlocks(p.Fits[0][0])
	if nodes > mostNodes || blocks > mostBlocks || nodes < smallestBlock*blocks || p.MinBlocks == p.MaxBlocks {
		return chain.Sweep
	}
	return mergesplit.NewTempering(chain, heat/float64(nodes)).Sweep
}

// advance sweeps until the chain has made that many sweeps in all.
func (r *recorder) advance(ctx context.Context, sweeps int) {
	c, progress := r.chain, analysis.ProgressOf(ctx)
	rounding := c.Graph.Rounding()
	for ; r.sweeps < sweeps && ctx.Err() == nil; r.sweeps++ {
		r.sweep()
		progress.Add(1)
		if r.points.wants(r.sweeps) {
			r.points.add(point{c.Length(), float64(c.Blocks()), float64(c.Depth())})
		}
		if r.partitions.wants(r.sweeps) {
			r.partitions.add(draw{c.Levels()[0], c.Length()})
		}
		if c.Length() < r.shortestLength-rounding {
			r.shortest, r.shortestLength = c.Levels(), c.Length()
		}
	}
}

// A history holds a value for every stride-th sweep. When it is over its limit, it drops every other one.
type history[T any] struct {
	values        []T
	limit, stride int
}

func (h *history[T]) wants(sweep int) bool { return sweep%h.stride == 0 }

func (h *history[T]) add(value T) {
	h.values = append(h.values, value)
	if len(h.values) > h.limit {
		h.values = mcmc.Thin(h.values, 2)
		h.stride *= 2
	}
}

// from returns the values from a sweep on.
func (h *history[T]) from(sweep int) []T { return h.values[(sweep+h.stride-1)/h.stride:] }

// evenly picks n of the values, evenly spaced and ending with the last.
func evenly[T any](values []T, n int) []T {
	picked := make([]T, n)
	for k := range picked {
		picked[k] = values[(k+1)*len(values)/n-1]
	}
	return picked
}
