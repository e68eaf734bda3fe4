package likelihood

import (
	"context"
	"math"
	"math/bits"

	"gonum.org/v1/gonum/floats"

	"blockfit/analysis"
	"blockfit/analysis/blockmodel/internal/pairs"
	"blockfit/analysis/network"
	"blockfit/analysis/terms"
)

// mutualSums are the sums of a model with the term mutual. A pair of nodes then has four states, with the weights 1, a, b and
// a b exp(rho), where a and b are the odds of its two arcs (Holland and Leinhardt, JASA 76, 1981). These sums take no shortcut:
// they run over the pairs of actors k <= l, a row of them at a time. "Forth" is the arc from k to l, and "back" its opposite.
type mutualSums struct {
	model *Model
	*actors

	odds       arcs // exp of each actor's sending and receiving effect, or 0
	affinity   []float64
	tasks      []*mutualTask
	*actorSums // those of the first task, to which the others are added

	pairWeight     arcs // of each pair of actors, row by row; under node effects only
	pairCovariance []float64
	v              arcs // scratch, by actor
}

// actorSums are each actor's sums, over the arcs that it sends (forth) and receives (back).
type actorSums struct {
	mean   arcs
	byTerm []arcs // of their covariance with each term's statistic
	// The same for each group at the other end:
	weight     []arcs
	covariance [][]float64

	all     []float64 // the storage of those
	product arcs      // with the information
}

// A mutualTask takes some rows, and has sums of its own.
type mutualTask struct {
	*mutualSums
	actorSums
	from, to int
	row      mutualRow
	moments  Moments
}

// arcs hold a value for each of two opposite arcs.
type arcs struct{ forth, back []float64 }

func newArcs(n int) arcs { return arcs{make([]float64, n), make([]float64, n)} }

func (a arcs) slice(from, to int) arcs { return arcs{a.forth[from:to], a.back[from:to]} }

func (a arcs) clear() {
	clear(a.forth)
	clear(a.back)
}

// A mutualRow holds the pairs of one actor with those from it on. Each moment is a total over all such pairs of nodes.
type mutualRow struct {
	odds, mean, weight arcs
	covariance         []float64
	withTerm           arcs // the covariance of each arc with one term's statistic
	count, rest        []float64
	scratch            arcs
	forthX, backX      *terms.Row
}

func newMutualSums(m *Model) *mutualSums {
	n := len(m.actors.size)
	s := &mutualSums{model: m, actors: m.actors, odds: newArcs(n), affinity: make([]float64, m.Pairs.Len()), v: newArcs(n)}
	// The rows get shorter, and each task has about as many pairs. Adding up the tasks must cost little beside their pairs.
	const leastRows, rowsPerGroup, mostTasks = 64, 6, 8
	tasks := 1 << bits.Len(uint(min(n/max(leastRows, rowsPerGroup*len(s.groups)), mostTasks)/2))
	start := func(k int) int { return n - int(float64(n)*math.Sqrt(1-float64(k)/float64(tasks))) }
	for k := range tasks {
		s.tasks = append(s.tasks, s.newTask(start(k), start(k+1)))
	}
	s.actorSums = &s.tasks[0].actorSums
	if m.NodeEffects {
		count := network.GroupPairs{Groups: n}.Count()
		s.pairWeight, s.pairCovariance = newArcs(count), make([]float64, count)
	}
	return s
}

func (s *mutualSums) newTask(from, to int) *mutualTask {
	m, n := s.model, len(s.size)
	t := &mutualTask{mutualSums: s, from: from, to: to, moments: newMoments(&m.Layout)}
	t.row = mutualRow{
		odds: newArcs(n), mean: newArcs(n), weight: newArcs(n), withTerm: newArcs(n), scratch: newArcs(n),
		covariance: make([]float64, n), count: make([]float64, n), rest: make([]float64, n),
		forthX: m.Covariates.NewRow(), backX: m.Covariates.NewRow(),
	}
	t.all, t.product = make([]float64, n*(2+2*m.TermCount+3*len(s.groups))), newArcs(n)
	unused := t.all
	take := func() (values []float64) {
		values, unused = unused[:n], unused[n:]
		return values
	}
	t.mean = arcs{take(), take()}
	for range m.TermCount {
		t.byTerm = append(t.byTerm, arcs{take(), take()})
	}
	for range s.groups {
		t.weight, t.covariance = append(t.weight, arcs{take(), take()}), append(t.covariance, take())
	}
	return t
}

// stored returns the weights and the covariances of an actor's row, under node effects.
func (s *mutualSums) stored(k int) (weight arcs, covariance []float64) {
	n := len(s.size)
	from := k*n - k*(k-1)/2
	return s.pairWeight.slice(from, from+n-k), s.pairCovariance[from : from+n-k]
}

func at(values []float64, k int) float64 {
	if k == pairs.None {
		return 0
	}
	return values[k]
}

// oddsAt is 0 for a role that an actor lacks.
func oddsAt(theta []float64, k int) float64 {
	return float64(analysis.OneIf(k != pairs.None)) * math.Exp(at(theta, k))
}

func addAt(values []float64, k int, value float64) {
	if k != pairs.None {
		values[k] += value
	}
}

func (s *mutualSums) evaluate(ctx context.Context, theta []float64, moments *Moments) {
	m := s.model
	for k := range s.size {
		s.odds.forth[k], s.odds.back[k] = oddsAt(theta, s.out[k]), oddsAt(theta, s.in[k])
	}
	for c, phi := range m.Phi(theta) {
		s.affinity[c] = math.Exp(phi)
	}
	analysis.Parallel(len(s.tasks), func(k int) { s.tasks[k].sumRows(ctx, m.Terms(theta)) })
	moments.reset()
	for k, task := range s.tasks {
		moments.add(&task.moments)
		if k > 0 {
			floats.Add(s.all, task.all)
		}
	}
	for g, group := range s.groups {
		for h, other := range s.groups {
			c := group.pair(&m.Pairs, other)
			addAt(moments.PairWeight, c, floats.Sum(s.weight[h].forth[group.from:group.to]))
			addAt(moments.PairCovariance, c, floats.Sum(s.covariance[h][group.from:group.to]))
		}
		for k := range s.size {
			addAt(moments.EffectWeight, s.out[k], s.weight[g].forth[k])
			addAt(moments.EffectWeight, s.in[k], s.weight[g].back[k])
		}
	}
	s.addToEffects(moments.Expected, s.mean)
}

func (s *mutualTask) sumRows(ctx context.Context, beta []float64) {
	s.moments.reset()
	clear(s.all)
	for g, group := range s.groups {
		for k := max(group.from, s.from); k < min(group.to, s.to) && ctx.Err() == nil; k++ {
			s.loadOdds(g, k, beta)
			s.addRow(g, k, math.Exp(beta[len(beta)-1]), &s.moments)
		}
	}
}

func (s *mutualSums) addToEffects(effects []float64, byActor arcs) {
	for k := range s.size {
		addAt(effects, s.out[k], byActor.forth[k])
		addAt(effects, s.in[k], byActor.back[k])
	}
}

// loadOdds fills the row of actor k, of the group g, with a and b. They are 0 where the roles allow no arc.
func (s *mutualTask) loadOdds(g, k int, beta []float64) {
	m, r := s.model, &s.row
	for _, other := range s.groups[g:] {
		from, to := max(k, other.from), other.to
		forth, back := at(s.affinity, s.groups[g].pair(&m.Pairs, other)), at(s.affinity, other.pair(&m.Pairs, s.groups[g]))
		floats.ScaleTo(r.odds.forth[from:to], s.odds.forth[k]*forth, s.odds.back[from:to])
		floats.ScaleTo(r.odds.back[from:to], s.odds.back[k]*back, s.odds.forth[from:to])
	}
	if m.TermCount > 1 {
		r.forthX.Load(s.sender[k], s.receiver[k:])
		r.backX.Load(s.receiver[k], s.sender[k:])
		ScaleByExp(r.odds.forth[k:], r.forthX.Predictors(beta))
		ScaleByExp(r.odds.back[k:], r.backX.Predictors(beta))
	}
	floats.ScaleTo(r.count[k:], s.size[k], s.size[k:])
	r.count[k] = s.size[k] * (s.size[k] - 1) / 2
}

// cumulants fills the moments of the row of actor k, with the covariances with mutual in withTerm. It returns the row's part of
// the log-partition function, and of the mean and the variance of mutual.
func (s *mutualTask) cumulants(k int, reciprocity float64) (logPartition, mutual, variance float64) {
	r := &s.row
	for _, e := range s.exceptions[k] {
		given := 1.0
		if e.returned {
			given = reciprocity
		}
		r.odds.forth[e.other] *= given * float64(analysis.OneIf(e.forth))
		r.odds.back[e.other] *= given * float64(analysis.OneIf(e.back))
	}
	count := r.count[k:]
	n := len(count)
	forth, back, rest, covariance := r.odds.forth[k:][:n], r.odds.back[k:][:n], r.rest[k:][:n], r.covariance[k:][:n]
	meanForth, meanBack := r.mean.forth[k:][:n], r.mean.back[k:][:n]
	weightForth, weightBack := r.weight.forth[k:][:n], r.weight.back[k:][:n]
	withForth, withBack := r.withTerm.forth[k:][:n], r.withTerm.back[k:][:n]
	for l, nodePairs := range count {
		a, b := forth[l], back[l]
		both := a * b * reciprocity
		rest[l] = a + b + both
		empty := 1 / (1 + rest[l])
		scale := nodePairs * empty
		noForth, noBack := (1+b)*empty, (1+a)*empty
		meanForth[l], meanBack[l] = (a+both)*scale, (b+both)*scale
		weightForth[l], weightBack[l] = meanForth[l]*noForth, meanBack[l]*noBack
		covariance[l] = (both - a*b) * empty * scale
		both *= scale
		withForth[l], withBack[l] = both*noForth, both*noBack
		mutual += both
		variance += both * (noForth + a*empty)
	}
	for _, e := range s.exceptions[k] {
		if l := e.other - k; e.returned { // the one arc that is fitted is then the statistic of mutual
			withForth[l], withBack[l] = weightForth[l], weightBack[l]
			mutual += meanForth[l] + meanBack[l]
			variance += weightForth[l] + weightBack[l]
		}
	}
	return logistic(rest, count, r.scratch.forth, r.scratch.back), mutual, variance
}

func (s *mutualTask) addRow(g, k int, reciprocity float64, moments *Moments) {
	m, r, n, last := s.model, &s.row, len(s.size), s.model.TermCount-1
	logPartition, mutual, variance := s.cumulants(k, reciprocity)
	moments.LogPartition += logPartition
	m.Terms(moments.Expected)[last] += mutual
	moments.addGram(last, last, variance)
	s.spread(g, k, r.mean, s.mean, m.Phi(moments.Expected), 1)
	s.addWeights(g, k)

	mean, weight, with := r.mean.slice(k, n), r.weight.slice(k, n), r.withTerm.slice(k, n)
	dot := func(values arcs, t int) float64 {
		return floats.Dot(values.forth, r.forthX.X[t]) + floats.Dot(values.back, r.backX.X[t])
	}
	for t := last; t >= 0; t-- {
		if t < last {
			m.Terms(moments.Expected)[t] += dot(mean, t)
			forthX, backX := r.forthX.X[t], r.backX.X[t]
			for l, covariance := range r.covariance[k:] {
				with.forth[l] = weight.forth[l]*forthX[l] + covariance*backX[l]
				with.back[l] = weight.back[l]*backX[l] + covariance*forthX[l]
			}
		}
		s.spread(g, k, r.withTerm, s.byTerm[t], moments.cross[t:], m.TermCount)
		for u := range min(t+1, last) {
			moments.addGram(t, u, dot(with, u))
		}
	}
}

// spread adds the values in the row of actor k to the sums at both actors, and to every stride-th element of byPair.
func (s *mutualTask) spread(g, k int, values, byActor arcs, byPair []float64, stride int) {
	floats.Add(byActor.back[k:], values.forth[k:])
	floats.Add(byActor.forth[k:], values.back[k:])
	for _, other := range s.groups[g:] {
		from := max(k, other.from)
		forth, back := floats.Sum(values.forth[from:other.to]), floats.Sum(values.back[from:other.to])
		byActor.forth[k] += forth
		byActor.back[k] += back
		if c := s.groups[g].pair(&s.model.Pairs, other); c != pairs.None {
			byPair[c*stride] += forth
		}
		if c := other.pair(&s.model.Pairs, s.groups[g]); c != pairs.None {
			byPair[c*stride] += back
		}
	}
}

func (s *mutualTask) addWeights(g, k int) {
	r := &s.row
	floats.Add(s.weight[g].back[k:], r.weight.forth[k:])
	floats.Add(s.weight[g].forth[k:], r.weight.back[k:])
	floats.Add(s.covariance[g][k:], r.covariance[k:])
	for h := g; h < len(s.groups); h++ {
		from, to := max(k, s.groups[h].from), s.groups[h].to
		s.weight[h].forth[k] += floats.Sum(r.weight.forth[from:to])
		s.weight[h].back[k] += floats.Sum(r.weight.back[from:to])
		s.covariance[h][k] += floats.Sum(r.covariance[from:to])
	}
	if s.model.NodeEffects {
		weight, covariance := s.stored(k)
		copy(weight.forth, r.weight.forth[k:])
		copy(weight.back, r.weight.back[k:])
		copy(covariance, r.covariance[k:])
	}
}

func (s *mutualSums) addEffectInformation(moments *Moments, v, out []float64) {
	m := s.model
	if !m.NodeEffects {
		m.addBlockInformation(moments, v, out)
		return
	}
	for k := range s.size {
		s.v.forth[k], s.v.back[k] = at(v, s.out[k]), at(v, s.in[k])
	}
	analysis.Parallel(len(s.tasks), func(k int) { s.tasks[k].multiplyWeights() })
	for _, task := range s.tasks[1:] {
		floats.Add(s.product.forth, task.product.forth)
		floats.Add(s.product.back, task.product.back)
	}
	sent, received := s.v.forth, s.v.back
	for t, sums := range s.byTerm {
		floats.AddScaled(s.product.forth, m.Terms(v)[t], sums.forth)
		floats.AddScaled(s.product.back, m.Terms(v)[t], sums.back)
		m.Terms(out)[t] += floats.Dot(sums.forth, sent) + floats.Dot(sums.back, received)
	}
	for h, other := range s.groups {
		weight, covariance := s.weight[h], s.covariance[h]
		for _, group := range s.groups {
			forthPair, backPair := group.pair(&m.Pairs, other), other.pair(&m.Pairs, group)
			forthPhi, backPhi := at(m.Phi(v), forthPair), at(m.Phi(v), backPair)
			forthTotal, backTotal := 0.0, 0.0
			for k := group.from; k < group.to; k++ {
				forth := weight.forth[k]*sent[k] + covariance[k]*received[k]
				back := weight.back[k]*received[k] + covariance[k]*sent[k]
				s.product.forth[k] += forth + weight.forth[k]*forthPhi + covariance[k]*backPhi
				s.product.back[k] += back + weight.back[k]*backPhi + covariance[k]*forthPhi
				forthTotal += forth
				backTotal += back
			}
			addAt(m.Phi(out), forthPair, forthTotal)
			addAt(m.Phi(out), backPair, backTotal)
		}
	}
	s.addToEffects(out, s.product)
}

// multiplyWeights sets product to what the effects v of each actor's partners add to its own rows. It skips the zeros at both
// ends of v, since the covariance asks for products with a single stratum.
func (s *mutualTask) multiplyWeights() {
	from, to := 0, len(s.size)
	isZero := func(k int) bool { return s.v.forth[k] == 0 && s.v.back[k] == 0 }
	for from < to && isZero(from) {
		from++
	}
	for from < to && isZero(to-1) {
		to--
	}
	s.product.clear()
	for k := s.from; k < min(s.to, to); k++ {
		left, right := k, len(s.size)
		if k < from {
			left, right = from, to
		}
		weight, covariance := s.stored(k)
		covariance = covariance[left-k : right-k]
		n := len(covariance)
		forth, back := weight.forth[left-k:][:n], weight.back[left-k:][:n]
		sent, received := s.v.forth[left:][:n], s.v.back[left:][:n]
		productSent, productReceived := s.product.forth[left:][:n], s.product.back[left:][:n]
		ownSent, ownReceived, sentTotal, receivedTotal := s.v.forth[k], s.v.back[k], 0.0, 0.0
		for l, c := range covariance {
			sentTotal += forth[l]*received[l] + c*sent[l]
			receivedTotal += back[l]*sent[l] + c*received[l]
			productReceived[l] += forth[l]*ownSent + c*ownReceived
			productSent[l] += back[l]*ownReceived + c*ownSent
		}
		s.product.forth[k] += sentTotal
		s.product.back[k] += receivedTotal
	}
}
