package change

import (
	"context"
	"slices"

	"blockfit/analysis/blockmodel/internal/pairs"
	"blockfit/analysis/terms"
)

// Ties last, so a dyad's residuals in different periods are correlated: between waves of a survey, between layers on the same
// people, and between a network and a slice of it. The persistence of a pair in a contrast is the factor by which that multiplies
// the variance of its difference,
//
//	sum over dyads of (sum_t w_t y_t) (sum_t w_t e_t) / sum over dyads of sum_t w_t^2 y_t e_t,
//
// where w_t is the period's coefficient and e = y - mu. A product y e has the same mean as e e, and is zero off the edges.

const (
	leastPersistence = 0.02
	// priorDyads is how many tied dyads a pair needs for its own persistence to count as much as the mean.
	priorDyads = 20
	// mostReadings bounds the dyads times the periods that are read. Past it, the edges of every so many nodes stand for all.
	mostReadings = 2_000_000
)

// products are the sums of y e over a pair's dyads, with both inside a span, both outside it, or one of each.
type products struct{ in, out, across float64 }

// A dyadReader sums the products of one dyad at a time.
type dyadReader struct {
	*study
	sender, receiver [][]int32    // by period and node: its end in the model, or terms.NoEnd
	products         [][]products // by contrast and pair
	own              [][]float64  // by period and pair: the sum of y e
	dyads            []float64    // how many were read in each pair

	pair       []int     // the dyad's, in each period
	y, e       []float64 // likewise, times the cell's weight
	sumY, sumE []float64 // their sums over the earlier periods
}

func table[T any](rows, columns int) [][]T {
	all := make([][]T, rows)
	for k := range all {
		all[k] = make([]T, columns)
	}
	return all
}

func (s *study) newDyadReader() *dyadReader {
	count := len(s.periods)
	r := &dyadReader{
		study: s, products: table[products](len(s.contrasts), s.Pairs.Len()), own: table[float64](count, s.Pairs.Len()),
		dyads: make([]float64, s.Pairs.Len()), pair: make([]int, count), y: make([]float64, count), e: make([]float64, count),
		sumY: make([]float64, count+1), sumE: make([]float64, count+1),
	}
	for _, p := range s.periods {
		sender := slices.Repeat([]int32{terms.NoEnd}, s.Nodes)
		receiver, roles := sender, p.At.Model.Roles
		if roles != nil {
			receiver = slices.Clone(sender)
		}
		for end, node := range p.Node {
			if roles == nil || int32(end) < roles.Senders {
				sender[node] = int32(end)
			} else {
				receiver[node] = int32(end)
			}
		}
		r.sender, r.receiver = append(r.sender, sender), append(r.receiver, receiver)
	}
	return r
}

// measurePersistence sets that of every contrast, whose sides must be summed.
func (s *study) measurePersistence(ctx context.Context) {
	r, edges := s.newDyadReader(), 0
	for _, p := range s.periods {
		edges += p.At.Model.Network.EdgeCount()
	}
	const fewestNodes = 200
	stride := 1 + min(edges*len(s.periods)/mostReadings, s.Nodes/fewestNodes)
	var partners []int32
	for i := 0; i < s.Nodes && ctx.Err() == nil; i += stride {
		partners = partners[:0]
		for t, p := range s.periods {
			if end := r.sender[t][i]; end != terms.NoEnd {
				for _, other := range p.At.Model.Network.Forward().Row(int(end)) {
					partners = append(partners, p.Node[other])
				}
			}
		}
		slices.Sort(partners)
		for _, j := range slices.Compact(partners) {
			r.read(i, int(j))
		}
	}
	for at, k := range s.contrasts {
		r.setPersistence(k, r.products[at])
	}
}

func (r *dyadReader) read(i, j int) {
	for t, p := range r.periods {
		m, from, to := p.At.Model, r.sender[t][i], r.receiver[t][j]
		r.pair[t] = pairs.None
		if from != terms.NoEnd && to != terms.NoEnd && m.Contains(from, to) {
			r.pair[t] = p.shared[m.PairOf(from, to)]
		}
		if c := r.pair[t]; c != pairs.None {
			y := m.Network.Weight(from, to)
			mean, _, _ := p.At.Dyad(from, to)
			r.y[t], r.e[t] = p.cells[c].weight*y, p.cells[c].weight*(y-mean)
		}
	}
	for t := range r.pair { // a node that changes its block takes the dyad to another pair
		if c := r.pair[t]; c != pairs.None && r.y[t] > 0 {
			r.add(c)
		}
	}
}

// add counts the periods in which the dyad is in the pair c, and strikes them out.
func (r *dyadReader) add(c int) {
	for t := range r.pair {
		r.sumY[t+1], r.sumE[t+1] = r.sumY[t], r.sumE[t]
		if r.pair[t] == c {
			r.sumY[t+1] += r.y[t]
			r.sumE[t+1] += r.e[t]
			r.own[t][c] += r.y[t] * r.e[t]
			r.pair[t] = pairs.None
		}
	}
	r.dyads[c]++
	for at, k := range r.contrasts {
		inY, inE := r.sumY[k.To]-r.sumY[k.From], r.sumE[k.To]-r.sumE[k.From]
		outY, outE := r.sumY[len(r.pair)]-inY, r.sumE[len(r.pair)]-inE
		sums := &r.products[at][c]
		sums.in += inY * inE
		sums.out += outY * outE
		sums.across += inY*outE + outY*inE
	}
}

// setPersistence raises a pair's own ratio towards the mean, so that a few dyads that happen to agree do not pass for evidence.
func (r *dyadReader) setPersistence(k *contrast, sums []products) {
	k.persistence = slices.Repeat([]float64{1}, len(sums))
	sum, total := 1.0, 1.0
	for c, p := range sums {
		in, out, apart := k.in[c].scale(), k.out[c].scale(), 0.0
		for t, own := range r.own {
			if k.Holds(t) {
				apart += in * in * own[c]
			} else {
				apart += out * out * own[c]
			}
		}
		if apart > 1e-9*(in+out) {
			together := in*in*p.in + out*out*p.out - in*out*p.across
			k.persistence[c] = min(max(together/apart, leastPersistence), float64(len(r.periods)))
			sum += r.dyads[c] * k.persistence[c]
			total += r.dyads[c]
		}
	}
	k.meanPersistence = sum / total
	for c, own := range k.persistence {
		k.persistence[c] = max(own, (r.dyads[c]*own+priorDyads*k.meanPersistence)/(r.dyads[c]+priorDyads))
	}
}
