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
	plan            *Plan
	side            int
	kernel, scale   []float64
	sums            []*Sum
	byBlock, byPair []*Sum // those of them

	amount  []float64 // in the plan's order
	ofCell  []float64 // each cell's sum of amount factor^k; by cell, then power
	running []float64 // over the cells that have entered; see runningOf
	origins           // of the running sums

	pointPowers []powers  // of the factors in the current cell, if some sum is by block
	parts       []float64 // one link's series with each block
	near        nearPairs

	_ [64]byte // keeps the two sides out of each other's cache lines
}

// origins are found in a plan's first run. The running sums are of exp(slope (origin - position)), to each power, and the origin
// moves on before those overflow.
type origins struct {
	growth  []float64 // that factor, for the cell of each step
	rescale []float64 // where the origin moves to a step's cell, the log of what the sums are multiplied by; else 0
	decay   []float64 // exp(slope (position - origin) - mostAlong), when a step reads
}

func (s *sweeper) findOrigins() {
	const mostExponent = 16 // so that its powers are finite
	p, origin, entered := s.plan, s.position(0), 0
	s.growth, s.rescale, s.decay = s.growth[:0], s.rescale[:0], s.decay[:0]
	for step := range p.cells {
		for first := s.leave(step, entered); entered < first; entered++ {
			exponent, rescale := p.Slope*(origin-s.position(entered)), 0.0
			if exponent > mostExponent {
				origin, exponent, rescale = s.position(entered), 0, -exponent
			}
			s.growth, s.rescale = append(s.growth, math.Exp(exponent)), append(s.rescale, rescale)
		}
		s.decay = append(s.decay, math.Exp(min(0, p.Slope*(s.position(step)-origin)-p.mostAlong)))
	}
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

// anyLevel stands for the sums as if no levels matched.
const anyLevel = -1

// runningOf returns the running sums that a profile reads at one level, by power and then tier. Those of later profiles follow.
func (s *sweeper) runningOf(level, profile int) []float64 {
	p := s.plan
	return s.running[(min(1+level, p.Levels)*p.Profiles+profile)*p.degree*len(p.tiers):]
}

// leave returns the first step that is within the window of a step, given that of the step before.
func (s *sweeper) leave(step, first int) int {
	for first < step && s.position(step)-s.position(first) >= s.plan.window {
		first++
	}
	return first
}

func (s *sweeper) run(ctx context.Context, amount []float64) {
	s.reset(amount)
	entered := 0
	for step := range s.plan.cells {
		if step%1024 == 0 && ctx.Err() != nil {
			return
		}
		for first := s.leave(step, entered); entered < first; entered++ {
			s.enter(entered)
		}
		s.sumPowers(&s.plan.cells[s.cell(step)], s.powersOf(s.cell(step)))
		s.read(step)
	}
	s.sumNear(ctx)
}

func (s *sweeper) reset(amount []float64) {
	p, blocks := s.plan, s.plan.Pairs.Blocks()
	s.amount, s.ofCell = analysis.Resized(s.amount, len(amount)), analysis.Resized(s.ofCell, len(p.cells)*p.degree)
	for at, q := range p.order {
		s.amount[at] = amount[q]
	}
	s.running = analysis.Zeroed(s.running, p.runningSums())
	if len(s.decay) == 0 {
		s.findOrigins()
	}
	s.byBlock, s.byPair = s.byBlock[:0], s.byPair[:0]
	for _, sum := range s.sums {
		sum.Point[s.side] = analysis.Zeroed(sum.Point[s.side], len(amount))
		if sum.ByBlock {
			sum.Block[s.side] = analysis.Zeroed(sum.Block[s.side], len(amount)*blocks)
			s.byBlock = append(s.byBlock, sum)
		}
		if sum.ByPair {
			sum.Pair[s.side] = analysis.Zeroed(sum.Pair[s.side], blocks*blocks)
			s.byPair = append(s.byPair, sum)
		}
	}
}

// sumPowers takes two points at a time, since each product waits for the last.
func (s *sweeper) sumPowers(c *cell, sums []float64) {
	clear(sums)
	amount, factor := s.amount[c.from:c.to], s.plan.factor[c.from:c.to]
	for at := 0; at < len(amount); at += 2 {
		first, u, second, v := amount[at], factor[at], 0.0, 0.0
		if at+1 < len(amount) {
			second, v = amount[at+1], factor[at+1]
		}
		if first == 0 && second == 0 {
			continue
		}
		for k := range sums {
			first, second = first*u, second*v
			sums[k] += first + second
		}
	}
}

// enter adds the cell of a step to the running sums of its tier and of its block.
func (s *sweeper) enter(step int) {
	p, c, sums := s.plan, &s.plan.cells[s.cell(step)], s.powersOf(s.cell(step))
	for row := 0; s.rescale[step] != 0 && row*len(p.tiers) < len(s.running); row++ {
		floats.Scale(math.Exp(s.rescale[step]*float64(row%p.degree+1)), s.running[row*len(p.tiers):][:len(p.tiers)])
	}
	if !slices.ContainsFunc(sums, func(sum float64) bool { return sum != 0 }) {
		return
	}
	profiles, stride := p.Profiles, p.degree*len(p.tiers)
	ofAll, ofLevel := s.runningOf(anyLevel, 0), s.runningOf(c.Level, 0)
	add := func(tier int, factor float64) {
		power := 1.0
		if len(p.Between) == 1 && s.scale == nil { // the kernel is 1
			for k, sum := range sums[:p.tiers[tier].written] {
				power *= factor
				ofAll[k*len(p.tiers)+tier] += sum * power
			}
			return
		}
		for k, sum := range sums[:p.tiers[tier].written] {
			power *= factor
			at, amount, kernel := k*len(p.tiers)+tier, sum*power, s.kernel[k*len(p.Between)+c.Profile*profiles:]
			for reader, apart := range kernel[:profiles] {
				ofAll[reader*stride+at] += amount * apart
				if p.Levels > 0 {
					ofLevel[reader*stride+at] += amount * (kernel[profiles*profiles+reader] - apart)
				}
			}
		}
	}
	add(c.tier, s.growth[step])
	add(c.Block, s.growth[step]*p.tiers[c.tier].share)
}

// read adds to the points of a step's cell their series with the cells that have entered, and with their own.
func (s *sweeper) read(step int) {
	p, number := s.plan, s.cell(step)
	c, detailed := &p.cells[number], len(s.byBlock)+len(s.byPair) > 0
	t, ofAll, ofLevel := &p.tiers[c.tier], s.runningOf(anyLevel, c.Profile), s.runningOf(c.Level, c.Profile)
	var decay powers
	decay.set(s.decay[step], t.reads)
	if len(s.byBlock) > 0 {
		s.pointPowers = analysis.Resized(s.pointPowers, c.to-c.from)
		for at, factor := range p.factor[c.from:c.to] {
			s.pointPowers[at].set(factor, t.reads)
		}
	}
	var total powers // the coefficient of each power of a point's factor, in its variance
	for _, l := range t.links {
		from := l.power*len(p.tiers) + l.from
		to := from + len(l.coefficients)
		sum := dot(l.coefficients, ofAll[from:to])
		if p.Levels > 0 {
			sum += dot(l.coefficients, ofLevel[from:to])
		}
		total[l.power] += decay[l.power] * sum
		if !detailed {
			continue
		}
		s.parts = append(s.parts[:0], sum)
		if l.from < p.Pairs.Blocks() {
			s.parts = append(s.parts[:0], ofAll[from:to]...)
			if p.Levels > 0 {
				floats.Add(s.parts, ofLevel[from:to])
			}
			floats.Mul(s.parts, l.coefficients)
		}
		s.addParts(number, l.power, p.tiers[l.from].block, decay[l.power])
	}
	own, kernel := s.powersOf(number), s.kernel[p.between(c.Site, c.Site):]
	for k, coefficient := range t.own {
		sum := coefficient * own[k] * kernel[k*len(p.Between)]
		total[k] += sum
		if detailed {
			s.parts = append(s.parts[:0], sum)
			s.addParts(number, k, c.Block, 1)
		}
	}
	for _, sum := range s.sums {
		s.addPolynomial(c, sum.Of, total[:t.reads], sum.Point[s.side])
	}
}

// addParts adds a multiple of one power of a cell's series, with the blocks from first on, to the sums that keep blocks apart.
func (s *sweeper) addParts(cell, power, first int, multiple float64) {
	c, blocks := &s.plan.cells[cell], s.plan.Pairs.Blocks()
	for _, sum := range s.byBlock {
		out, multiple := sum.Block[s.side][first:], multiple*ofVariance[sum.Of][power]
		for at, point := range s.plan.order[c.from:c.to] {
			addScaled(out[int(point)*blocks:], multiple*s.pointPowers[at][power], s.parts)
		}
	}
	for _, sum := range s.byPair {
		addScaled(sum.Pair[s.side][c.Block*blocks+first:], multiple*ofVariance[sum.Of][power]*s.powersOf(cell)[power], s.parts)
	}
}

// dot and addScaled spare a call where there is one value, as there often is.
func dot(a, b []float64) float64 {
	if len(a) == 1 {
		return a[0] * b[0]
	}
	return floats.Dot(a, b)
}

func addScaled(out []float64, multiple float64, values []float64) {
	if len(values) == 1 {
		out[0] += multiple * values[0]
		return
	}
	floats.AddScaled(out[:len(values)], multiple, values)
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
