package sweep

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"blockfit/analysis"
)

// A Cumulant is a function of a dyad's log odds. Each is the derivative of the next.
type Cumulant int

// The cumulants.
const (
	Variance Cumulant = iota
	Mean
	LogPartition
)

// ofVariance is 1 / k^n, which takes the coefficient of odds^k in the variance to that in its nth integral.
var ofVariance = func() (table [LogPartition + 1]powers) {
	for n := range table {
		for k := range table[n] {
			table[n][k] = math.Pow(float64(k+1), -float64(n))
		}
	}
	return table
}()

func (c Cumulant) ofBernoulli(odds float64) float64 {
	switch c {
	case Variance:
		return odds / ((1 + odds) * (1 + odds))
	case Mean:
		return odds / (1 + odds)
	}
	return math.Log1p(odds)
}

// Sides hold values for the points q that come before a point p, and for those that come after. The points of p's own cell,
// with p itself, count half on each side.
type Sides [2][]float64

// A Sum asks for the sums over q of amount_q times a cumulant of the pair of p and q, and receives them.
type Sum struct {
	Of              Cumulant
	ByBlock, ByPair bool

	Point Sides // for each p
	Block Sides // if ByBlock: for each p, then each block of q
	Pair  Sides // if ByPair: times amount_p, for each block of p, then each block of q
}

// Run fills the sums. If scale is not nil, it multiplies each pair by a value for the two profiles, as in Between. If the context
// is cancelled, the sums are unfinished.
func (p *Plan) Run(ctx context.Context, amount Sides, scale []float64, sums ...*Sum) {
	kernel := p.kernel
	if scale != nil {
		kernel = slices.Clone(kernel)
		for power := range slices.Chunk(kernel, len(scale)) {
			floats.Mul(power, scale)
		}
	}
	run := func(side int) {
		s := &p.sides[side]
		s.plan, s.side, s.kernel, s.scale, s.sums = p, side, kernel, scale, sums
		s.run(ctx, amount[side])
	}
	if p.work < 50_000 { // too little to be worth a second core
		run(0)
		run(1)
		return
	}
	analysis.Parallel(len(p.sides), run)
}

// A sweeper takes one side of the sums. On the second side it walks backwards.
type sweeper struct {
	plan          *Plan
	side          int
	kernel, scale []float64
	sums          []*Sum
	detailed      bool // some sum is by block or by pair

	amount  []float64          // in the plan's order
	ofCell  []float64          // each cell's sum of amount factor^k; by cell, then power
	running []float64          // over the cells that have entered; by the reader's profile, then power, then tier
	origin  float64            // the running sums are of exp(slope (origin - position)), to each power
	byBlock []float64          // the series of the current cell; by power, then block
	spans   [MostPowers][2]int // the blocks between which each power of that is not zero

	nearOdds []float64 // the largest of each near pair of cells, in the order of their visits, as far as they are kept
	visits   int

	_ [64]byte // keeps the two sides out of each other's cache lines
}

// cell returns the number of the cell at a step of the sweep, which is also the step of a cell.
func (s *sweeper) cell(step int) int {
	if s.side == 0 {
		return step
	}
	return len(s.plan.cells) - 1 - step
}

// position rises along the sweep.
func (s *sweeper) position(step int) float64 {
	return float64(1-2*s.side) * s.plan.cells[s.cell(step)].Position
}

func (s *sweeper) powersOf(cell int) []float64 { return s.ofCell[cell*s.plan.degree:][:s.plan.degree] }

func (s *sweeper) run(ctx context.Context, amount []float64) {
	p := s.plan
	s.reset(amount)
	outside := 0 // the cells before this step have left the window, and entered the running sums
	for step := range p.cells {
		if step%256 == 0 && ctx.Err() != nil {
			return
		}
		for ; outside < step && s.position(step)-s.position(outside) >= p.window; outside++ {
			s.enter(outside)
		}
		c := &p.cells[s.cell(step)]
		s.sumPowers(c, s.powersOf(s.cell(step)))
		s.read(step)
		for other := outside; other < step; other++ {
			s.addNear(c, &p.cells[s.cell(other)], 1)
		}
		near := p.tiers[c.tier].near
		if p.window > 0 && p.Pairs.Rows() == 0 || slices.Contains(near, c.tier) {
			s.addNear(c, c, 0.5)
		}
		for _, t := range near {
			for _, other := range p.tiers[t].cells {
				if s.cell(other) < outside {
					s.addNear(c, &p.cells[other], 1)
				}
			}
		}
	}
}

func (s *sweeper) reset(amount []float64) {
	p, blocks := s.plan, s.plan.Pairs.Blocks()
	s.amount, s.ofCell = analysis.Resized(s.amount, len(amount)), analysis.Resized(s.ofCell, len(p.cells)*p.degree)
	for at, q := range p.order {
		s.amount[at] = amount[q]
	}
	s.running = analysis.Zeroed(s.running, p.Profiles*p.degree*len(p.tiers))
	s.byBlock = analysis.Zeroed(s.byBlock, MostPowers*blocks)
	s.origin, s.detailed, s.visits = s.position(0), false, 0
	for _, sum := range s.sums {
		sum.Point[s.side] = analysis.Zeroed(sum.Point[s.side], len(amount))
		if sum.ByBlock {
			sum.Block[s.side] = analysis.Zeroed(sum.Block[s.side], len(amount)*blocks)
		}
		if sum.ByPair {
			sum.Pair[s.side] = analysis.Zeroed(sum.Pair[s.side], blocks*blocks)
		}
		s.detailed = s.detailed || sum.ByBlock || sum.ByPair
	}
}

func (s *sweeper) sumPowers(c *cell, sums []float64) {
	clear(sums)
	for at := c.from; at < c.to; at++ {
		if value, factor := s.amount[at], s.plan.factor[at]; value != 0 {
			for k := range sums {
				value *= factor
				sums[k] += value
			}
		}
	}
}

// enter adds the cell of a step to the running sums of its tier and of its block.
func (s *sweeper) enter(step int) {
	p, c, sums := s.plan, &s.plan.cells[s.cell(step)], s.powersOf(s.cell(step))
	if !slices.ContainsFunc(sums, func(sum float64) bool { return sum != 0 }) {
		return
	}
	const mostExponent = 16 // so that its powers are finite
	exponent := p.Slope * (s.origin - s.position(step))
	if exponent > mostExponent {
		for row := range p.Profiles * p.degree {
			floats.Scale(math.Exp(-exponent*float64(row%p.degree+1)), s.running[row*len(p.tiers):][:len(p.tiers)])
		}
		s.origin, exponent = s.position(step), 0
	}
	add := func(tier int, factor float64) {
		power, stride := 1.0, p.degree*len(p.tiers)
		for k, sum := range sums[:p.tiers[tier].written] {
			power *= factor
			running, value := s.running[k*len(p.tiers)+tier:], sum*power
			for profile, kernel := range s.kernel[(k*p.Profiles+c.Profile)*p.Profiles:][:p.Profiles] {
				running[profile*stride] += value * kernel
			}
		}
	}
	factor := math.Exp(exponent)
	add(c.tier, factor)
	if c.tier != c.Block {
		add(c.Block, factor*p.tiers[c.tier].share)
	}
}

// read adds to the points of a step's cell their series with the cells that have entered, and with their own.
func (s *sweeper) read(step int) {
	p, number := s.plan, s.cell(step)
	c, blocks := &p.cells[number], p.Pairs.Blocks()
	t := &p.tiers[c.tier]
	var decay, total powers // total has the coefficient of each power of a point's factor, in its variance
	decay[0] = math.Exp(min(0, p.Slope*(s.position(step)-s.origin)-p.mostAlong))
	for k := 1; k < t.reads; k++ {
		decay[k] = decay[k-1] * decay[0]
	}
	for _, l := range t.links {
		running := s.running[(c.Profile*p.degree+l.power)*len(p.tiers)+l.from:][:len(l.coefficients)]
		sum := decay[l.power] * floats.Dot(l.coefficients, running)
		total[l.power] += sum
		switch {
		case !s.detailed:
		case l.from >= blocks:
			s.part(l.power, p.tiers[l.from].block, 1)[0] += sum
		default:
			part := s.part(l.power, l.from, len(running))[:len(running)]
			for block, coefficient := range l.coefficients[:len(running)] {
				part[block] += decay[l.power] * coefficient * running[block]
			}
		}
	}
	if p.window == 0 && p.Pairs.Rows() == 0 && !slices.Contains(t.near, c.tier) {
		odds, power := math.Exp(p.mostLogOdds(c.Block, c.Block, 2*t.top)-p.mostAlong), 0.5
		for k, coefficient := range p.Polynomial(odds) {
			power *= odds
			sum := coefficient * power * s.powersOf(number)[k] * s.kernel[(k*p.Profiles+c.Profile)*p.Profiles+c.Profile]
			total[k] += sum
			if s.detailed {
				s.part(k, c.Block, 1)[0] += sum
			}
		}
	}
	for _, sum := range s.sums {
		s.addPolynomial(c, sum.Of, total[:t.reads], sum.Point[s.side])
	}
	if s.detailed {
		s.addDetail(number)
	}
}

// part returns one power of the current cell's series with so many blocks, to be added to.
func (s *sweeper) part(power, block, count int) []float64 {
	span := &s.spans[power]
	if span[1] == 0 {
		span[0] = block
	}
	*span = [2]int{min(span[0], block), max(span[1], block+count)}
	return s.byBlock[power*s.plan.Pairs.Blocks()+block:][:count]
}

// addDetail moves a cell's series with each block to the sums that keep blocks apart.
func (s *sweeper) addDetail(cell int) {
	p := s.plan
	c, blocks := &p.cells[cell], p.Pairs.Blocks()
	addTo := func(out []float64, k int, multiple float64) {
		from, to := s.spans[k][0], s.spans[k][1]
		floats.AddScaled(out[from:to], multiple, s.byBlock[k*blocks+from:k*blocks+to])
	}
	degree := p.tiers[c.tier].reads
	for _, sum := range s.sums {
		for at := c.from; at < c.to && sum.ByBlock; at++ {
			out, power := sum.Block[s.side][int(p.order[at])*blocks:], 1.0
			for k := range degree {
				power *= p.factor[at]
				addTo(out, k, power*ofVariance[sum.Of][k])
			}
		}
		for k := 0; k < degree && sum.ByPair; k++ {
			addTo(sum.Pair[s.side][c.Block*blocks:], k, s.powersOf(cell)[k]*ofVariance[sum.Of][k])
		}
	}
	clear(s.byBlock[:degree*blocks])
	clear(s.spans[:])
}

// addPolynomial adds a cumulant to out for the points of a cell. It takes two at a time, since each step of
// Horner's rule waits for the last.
func (s *sweeper) addPolynomial(c *cell, of Cumulant, coefficients, out []float64) {
	if of != Variance {
		var integral powers
		for k, coefficient := range coefficients {
			integral[k] = coefficient * ofVariance[of][k]
		}
		coefficients = integral[:len(coefficients)]
	}
	factor, order := s.plan.factor[c.from:c.to], s.plan.order[c.from:c.to]
	for at := 0; at < len(factor); at += 2 {
		next := min(at+1, len(factor)-1)
		u, v, first, second := factor[at], factor[next], 0.0, 0.0
		for k := len(coefficients) - 1; k >= 0; k-- {
			first, second = (first+coefficients[k])*u, (second+coefficients[k])*v
		}
		out[order[at]] += first
		if next > at {
			out[order[next]] += second
		}
	}
}

// addNear adds to the points of one cell a share of their pairs with those of another.
func (s *sweeper) addNear(c, other *cell, share float64) {
	p, blocks := s.plan, s.plan.Pairs.Blocks()
	if from, to := p.Pairs.Partners(c.Block); other.Block < from || other.Block >= to {
		return
	}
	if s.scale != nil {
		share *= s.scale[c.Profile*p.Profiles+other.Profile]
	}
	mostOdds := s.mostNearOdds(c, other)
	amounts, factors := s.amount[other.from:other.to], p.factor[other.from:other.to]
	for _, sum := range s.sums {
		for at := c.from; at < c.to; at++ {
			total, odds, point := 0.0, mostOdds*p.factor[at], int(p.order[at])
			for q, amount := range amounts {
				total += amount * sum.Of.ofBernoulli(odds*factors[q])
			}
			total *= share
			sum.Point[s.side][point] += total
			if sum.ByBlock {
				sum.Block[s.side][point*blocks+other.Block] += total
			}
			if sum.ByPair {
				sum.Pair[s.side][c.Block*blocks+other.Block] += s.amount[at] * total
			}
		}
	}
}

func (s *sweeper) mostNearOdds(c, other *cell) float64 {
	const mostKept = 1 << 24
	s.visits++
	if s.visits <= len(s.nearOdds) {
		return s.nearOdds[s.visits-1]
	}
	p := s.plan
	odds := math.Exp(p.tiers[c.tier].top + p.tiers[other.tier].top + p.Phi[p.Pairs.Index(c.Block, other.Block)] +
		p.Between[c.Profile*p.Profiles+other.Profile] + p.Slope*math.Abs(c.Position-other.Position))
	if s.visits <= mostKept {
		s.nearOdds = append(s.nearOdds, odds)
	}
	return odds
}
