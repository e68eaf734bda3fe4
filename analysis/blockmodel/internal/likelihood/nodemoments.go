package likelihood

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"blockfit/analysis"
	"blockfit/analysis/blockmodel/internal/sweep"
	"blockfit/analysis/terms"
)

// NodeMoments are sums over the dyads (i, j) at one node i.
type NodeMoments struct {
	Mean, Weight []float64 // of mu and of w, for each block of j
	Terms        []float64 // of mu x
	Partner      []float64 // of mu f(j), for each function f of the other end
	all          []float64 // the storage of those four
}

// A NodeTable holds the NodeMoments of every node at a point. Its rows are the proxies; or the strata under block effects; or the
// kinds under mutual.
type NodeTable struct {
	point     *Point
	functions [][]float64
	proxies   *proxies  // if they are the rows
	groups    *Grouping // if they are
	gaps      [][]int32 // those at each kind

	node        []int32     // an example of each row
	odds, mass  []float64   // of each row
	partnerMass [][]float64 // each row's total of each function
	moments     []float64
}

// NodeTable sums over the dyads at each node, at about the cost of an evaluation. Under node effects it also takes
// functions of the other end, each with a value for each class. The table is valid until the point moves.
func (p *Point) NodeTable(ctx context.Context, functions [][]float64) *NodeTable {
	m := p.Model
	t := &NodeTable{point: p, functions: functions}
	if sums, ok := p.sums.(*nodeSums); ok {
		t.proxies = &sums.proxies
		t.node, t.odds, t.mass = t.proxies.node, t.proxies.odds, t.proxies.mass
		for _, f := range functions {
			mass := make([]float64, len(t.mass))
			t.proxies.toProxies(floats.MulTo(make([]float64, len(f)), m.Classes.Size, f), mass)
			t.partnerMass = append(t.partnerMass, mass)
		}
	} else {
		t.groups = &m.Strata
		if m.Covariates.Mutual {
			t.groups = &m.Kinds
		}
		t.node, t.mass = t.groups.Example, t.groups.Size
		for _, i := range t.node {
			t.odds = append(t.odds, math.Exp(p.Theta[m.Classes.Of[i]]))
		}
		for _, f := range functions {
			t.partnerMass = append(t.partnerMass, floats.MulTo(make([]float64, len(f)), t.mass, f))
		}
	}
	t.gaps = make([][]int32, len(m.Kinds.Size))
	for at, g := range m.gaps {
		for _, i := range [2]int32{g.i, g.j} {
			t.gaps[m.Kinds.Of[i]] = append(t.gaps[m.Kinds.Of[i]], int32(at))
		}
	}
	t.moments = make([]float64, len(t.node)*t.width())
	switch sums := p.sums.(type) {
	case *mutualSeries:
		sums.fillTable(ctx, t)
		clear(t.gaps)
		return t
	case *sweptBlockSums:
		sums.fillTable(ctx, t)
		t.subtractSelfPairs()
		return t
	case *nodeSums:
		if sums.sweeping {
			sums.swept.fillTable(ctx, t)
			return t
		}
	}
	t.fillDirectly(ctx)
	return t
}

// subtractSelfPairs takes from each stratum's row the pair of a node with itself.
func (t *NodeTable) subtractSelfPairs() {
	m, row := t.point.Model, t.point.Model.Covariates.NewRow()
	if m.Roles != nil {
		return
	}
	for k, i := range t.node {
		row.Load(i, t.node[k:k+1])
		t.subtractDyads(t.view(t.row(k)), i, i, row.Entries(0), 1)
	}
}

// subtractDyads takes out of a node's moments so many dyads like that of i and the other end j.
func (t *NodeTable) subtractDyads(out NodeMoments, i, j int32, x []terms.Entry, count float64) {
	m := t.point.Model
	var mean, weight, returned float64
	if m.Covariates.Mutual {
		mean, weight, returned = t.point.Dyad(i, j)
	} else {
		_, mean, weight = m.Family.Cumulants(m.odds(t.point.Theta, i, j, x))
	}
	out.Mean[m.Block[j]] -= count * mean
	out.Weight[m.Block[j]] -= count * weight
	for _, e := range x {
		out.Terms[e.Column] -= count * mean * e.Value
	}
	if m.Covariates.Mutual {
		out.Terms[m.TermCount-1] -= count * returned
	}
	for f, values := range t.functions {
		out.Partner[f] -= count * mean * values[m.Classes.Of[j]]
	}
}

func (t *NodeTable) fillDirectly(ctx context.Context) {
	const batch = 64
	m, rows := t.point.Model, len(t.node)
	analysis.Parallel((rows+batch-1)/batch, func(task int) {
		row, mean, weight := m.summed.NewRow(), make([]float64, rows), make([]float64, rows)
		for k := task * batch; k < min((task+1)*batch, rows) && ctx.Err() == nil; k++ {
			row.Load(t.node[k], t.node)
			if m.Covariates.Mutual {
				t.mutualCumulants(k, mean, weight)
			} else {
				t.cumulants(k, row, mean, weight)
			}
			t.sumRow(k, row, mean, weight)
		}
	})
}

func (t *NodeTable) width() int {
	return 2*t.point.Model.Blocks + t.point.Model.TermCount + len(t.functions)
}

func (t *NodeTable) view(all []float64) NodeMoments {
	b, count := t.point.Model.Blocks, t.point.Model.TermCount
	return NodeMoments{Mean: all[:b], Weight: all[b : 2*b], Terms: all[2*b : 2*b+count], Partner: all[2*b+count:], all: all}
}

func (t *NodeTable) row(k int) []float64 { return t.moments[k*t.width() : (k+1)*t.width()] }

// NewMoments returns the storage that Read fills.
func (t *NodeTable) NewMoments() NodeMoments { return t.view(make([]float64, t.width())) }

// cumulants sets the mean and the weight of a dyad between row k and each row.
func (t *NodeTable) cumulants(k int, row *terms.Row, mean, weight []float64) {
	m, theta := t.point.Model, t.point.Theta
	var affinity [2 * MaxBlocks]float64
	for s, to := m.Pairs.Partners(int(m.Block[row.Node])); s < to; s++ {
		affinity[s] = t.odds[k] * math.Exp(m.Phi(theta)[m.Pairs.Index(int(m.Block[row.Node]), s)])
	}
	for l, j := range t.node {
		mean[l] = affinity[m.Block[j]] * t.odds[l]
	}
	if m.TermCount > 0 {
		ScaleByExp(mean, row.Predictors(m.Terms(theta)))
	}
	if m.Family == Poisson {
		copy(weight, mean)
		return
	}
	for l, odds := range mean {
		absent := 1 / (1 + odds)
		mean[l], weight[l] = odds*absent, odds*absent*absent
	}
}

// mutualCumulants does the same under mutual, and sums the row's part in that statistic.
func (t *NodeTable) mutualCumulants(k int, mean, weight []float64) {
	m, i := t.point.Model, t.node[k]
	total := &t.view(t.row(k)).Terms[m.TermCount-1]
	for l, j := range t.node {
		mean[l], weight[l] = 0, 0
		if (i < m.Roles.Senders) != (j < m.Roles.Senders) {
			var returned float64
			mean[l], weight[l], returned = t.point.Dyad(i, j)
			*total += t.mass[l] * returned
		}
	}
}

// sumRow fills the moments of row k. They still hold the gaps and, for a proxy, the pair of a node with itself.
func (t *NodeTable) sumRow(k int, row *terms.Row, mean, weight []float64) {
	m, out := t.point.Model, t.view(t.row(k))
	for f, mass := range t.partnerMass {
		out.Partner[f] = floats.Dot(mass, mean)
	}
	for l, j := range t.node {
		partners := t.mass[l]
		if l == k && t.proxies == nil {
			partners--
		}
		mean[l] *= partners
		out.Mean[m.Block[j]] += mean[l]
		out.Weight[m.Block[j]] += partners * weight[l]
	}
	row.AddTotals(out.Terms, mean)
}

// Kind returns a number that nodes with the same moments share.
func (t *NodeTable) Kind(i int32) int32 { return t.point.Model.Kinds.Of[i] }

// Read sets out to the moments of node i.
func (t *NodeTable) Read(i int32, out NodeMoments) {
	m, kind := t.point.Model, t.Kind(i)
	if t.proxies == nil {
		copy(out.all, t.row(int(t.groups.Of[i])))
	} else {
		t.interpolate(i, out)
	}
	for _, at := range t.gaps[kind] {
		g := &m.gaps[at]
		own, other := g.j, g.i
		if m.Kinds.Of[other] == kind {
			own, other = other, own
		}
		t.subtractDyads(out, own, other, g.x, g.count/m.Kinds.Size[kind])
	}
}

// interpolate reads the moments of node i from its proxies.
func (t *NodeTable) interpolate(i int32, out NodeMoments) {
	m, theta, kind := t.point.Model, t.point.Theta, int(t.Kind(i))
	stratum := &t.proxies.strata[m.Strata.Of[i]]
	if stratum.interpolated() {
		clear(out.all)
		for q := range stratum.count {
			floats.AddScaled(out.all, t.proxies.basisOf(stratum, q)[kind-stratum.from], t.row(stratum.first+q))
		}
	} else {
		copy(out.all, t.row(stratum.first+kind-stratum.from))
	}
	if m.Roles != nil {
		return
	}
	r := stratum.block
	_, mean, weight := m.Family.Cumulants(math.Exp(2*theta[kind] + m.Phi(theta)[m.Pairs.Index(r, r)]))
	out.Mean[r] -= mean
	out.Weight[r] -= weight
	for f, values := range t.functions {
		out.Partner[f] -= mean * values[kind]
	}
}

// SumRates returns each pair's sum over its dyads of a power of factor_i factor_j exp(phi + x . beta). The model must be Poisson.
func (p *Point) SumRates(ctx context.Context, factor []float64, power float64) []float64 {
	m, theta := p.Model, floats.ScaleTo(p.Model.Vector(), power, p.Theta)
	clear(m.Effects(theta))
	raised, byStratum := make([]float64, len(factor)), make([]float64, len(m.Strata.Size))
	for i, k := range m.Strata.Of {
		raised[i] = math.Pow(factor[i], power)
		byStratum[k] += raised[i]
	}
	sums := make([]float64, m.Pairs.Len())
	if m.sites != nil {
		s := newSweptSums(m)
		s.place(theta, m.Strata.Example, slices.Repeat([]float64{1}, len(byStratum)))
		s.plan.Run(ctx, sweep.Sides{byStratum, byStratum}, nil, &s.mean)
		s.addPairs(&s.mean, sums, 1)
	} else {
		m.addRates(ctx, theta, byStratum, sums)
	}
	subtract := func(i, j int32, count float64) {
		rate := math.Exp(m.Phi(theta)[m.PairOf(i, j)] + m.summed.Predictor(i, j, m.Terms(theta)))
		sums[m.PairOf(i, j)] -= count * raised[i] * raised[j] * rate
	}
	for i := int32(0); int(i) < len(raised) && m.Roles == nil; i++ {
		subtract(i, i, 0.5)
	}
	m.eachGap(func(i, j int32) { subtract(i, j, 1) })
	m.eachTie(func(i, j int32) {
		subtract(i, j, 1)
		sums[m.PairOf(i, j)] += raised[i] * raised[j] * math.Exp(m.Predictor(theta, i, j))
	})
	return sums
}

// addRates adds to sums the rates between all pairs of strata, times their amounts. A stratum with itself counts half.
func (m *Model) addRates(ctx context.Context, theta, amount, sums []float64) {
	const batch = 64
	examples := m.Strata.Example
	sending := slices.IndexFunc(examples, func(i int32) bool { return int(m.Block[i]) >= m.Pairs.Rows() })
	rows := cmp.Or(sending, len(examples))
	byBlock := make([]float64, rows*m.Blocks)
	analysis.Parallel((rows+batch-1)/batch, func(task int) {
		row, rates := m.summed.NewRow(), []float64(nil)
		for k := task * batch; k < min((task+1)*batch, rows) && ctx.Err() == nil; k++ {
			left := max(k, sending)
			row.Load(examples[k], examples[left:])
			rates = append(rates[:0], amount[left:]...)
			if left == k {
				rates[0] /= 2
			}
			ScaleByExp(rates, row.Predictors(m.Terms(theta)))
			for l, j := range row.Others {
				byBlock[k*m.Blocks+int(m.Block[j])] += rates[l]
			}
		}
	})
	for k, i := range examples[:rows] {
		for s, to := m.Pairs.Partners(int(m.Block[i])); s < to; s++ {
			c := m.Pairs.Index(int(m.Block[i]), s)
			sums[c] += amount[k] * byBlock[k*m.Blocks+s] * math.Exp(m.Phi(theta)[c])
		}
	}
}
