package sweep

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"blockfit/analysis"
	"blockfit/analysis/blockmodel/internal/pairs"
)

// A Site is what some points share.
type Site struct {
	Position              float64
	Block, Profile, Level int
}

// A Predictor gives the log odds between points, but for their effects.
type Predictor struct {
	Pairs    *pairs.Table
	Sites    []Site // in the order of their positions
	Profiles int
	Levels   int // 0 if there are none
	Phi      []float64
	Between  []float64 // symmetric, profiles by profiles; with levels, a second such table follows for those that match
	Slope    float64
	// Polynomial returns the c for which a dyad's variance is the sum of c[k-1] odds^k, at all odds up to the given ones. Those
	// are within Range. Past it, dyads are Bernoulli.
	Polynomial func(mostOdds float64) []float64
	Range      float64
}

// between returns the place of two sites in Between.
func (p *Predictor) between(a, b Site) int {
	matches := analysis.OneIf(p.Levels > 0 && a.Level == b.Level)
	return (matches*p.Profiles+a.Profile)*p.Profiles + b.Profile
}

// MostPowers bounds the length of a polynomial.
const MostPowers = 16

// powers hold a value for each power of the odds, from the first.
type powers [MostPowers]float64

func (p *powers) set(x float64, degree int) {
	power := 1.0
	for k := range p[:degree] {
		power *= x
		p[k] = power
	}
}

// A Plan says how to sum over the pairs of some points. Its zero value is ready for Place.
type Plan struct {
	Predictor
	order  []int32   // the points, cell by cell
	factor []float64 // in that order: exp of the effect, over the largest of its tier
	cells  []cell
	tiers  []tier // first each block as a whole, and then the tiers proper
	first  []int  // the latter of block r are first[r] to first[r+1]

	window       float64   // cells that are less far apart are near
	mostBetween  float64   // the largest of Between
	mostAlong    float64   // the largest slope times distance outside the window
	kernel       []float64 // exp(Between - mostBetween) to each power; by power, then as Between
	degree       int       // of the longest polynomial
	work         float64
	coefficients []float64 // the storage of the links

	sides [2]sweeper
}

type cell struct {
	Site
	tier     int
	from, to int // in order
}

type tier struct {
	block   int
	top     float64 // the largest effect
	share   float64 // exp of that, over the largest of the block
	points  int
	cells   []int
	links   []link
	own     []float64 // half of the series within one of its cells; nil if those pairs are near, or are no dyads
	near    []int     // the tiers whose pairs with this one are near
	reads   int       // how many powers it reads
	written int       // how many of its powers are read
}

// A link holds, for one power, the coefficients of the series between a tier and some tiers that follow each other. Those are
// whole blocks, or else the tiers of one.
type link struct {
	power, from  int
	coefficients []float64
}

// Place plans the sums over points with these sites and effects.
func (p *Plan) Place(predictor Predictor, site []int32, effect []float64) {
	p.Predictor, p.mostBetween = predictor, floats.Max(predictor.Between)
	p.plan(site, effect, 0)
	// Where the odds fall with distance, those outside a window are smaller: by e, e^2, e^4, and so on.
	best, least := 0.0, p.work
	for fall := 1.0; fall <= 32 && p.Slope < 0 && p.windowWork(-fall/p.Slope) < least/2; fall *= 2 {
		p.plan(site, effect, -fall/p.Slope)
		if p.work < least {
			best, least = p.window, p.work
		}
	}
	if p.window != best {
		p.plan(site, effect, best)
	}
	for k := range p.sides {
		p.sides[k].near.kept, p.sides[k].decay = false, p.sides[k].decay[:0]
	}
	size := len(p.Between)
	p.kernel = analysis.Resized(p.kernel, max(1, p.degree)*size)
	for at, eta := range p.Between {
		p.kernel[at] = math.Exp(eta - p.mostBetween)
	}
	for at := size; at < len(p.kernel); at++ {
		p.kernel[at] = p.kernel[at-size] * p.kernel[at%size]
	}
}

// Work returns roughly the nanoseconds of one Run.
func (p *Plan) Work() float64 { return p.work }

// The nanoseconds of the parts of a run.
const perCell, perLink, perCoefficient, perPower, perNearPair = 100, 12, 0.5, 2, 6

func (p *Plan) plan(site []int32, effect []float64, window float64) {
	span := p.Sites[len(p.Sites)-1].Position - p.Sites[0].Position
	p.window, p.mostAlong = window, max(p.Slope*window, p.Slope*span)
	p.cutCells(site, p.cutTiers(site, effect), effect)
	p.linkTiers()
	p.work = p.windowWork(window) + float64(p.degree*len(p.Between)) + float64(p.runningSums())/4
	for _, t := range p.tiers {
		ofCell := float64(perCell + len(p.Between)/p.Profiles*p.degree)
		for _, l := range t.links {
			ofCell += perLink + perCoefficient*float64(len(l.coefficients))
		}
		p.work += 2 * (float64(len(t.cells))*ofCell + float64(perPower*t.points*t.reads))
		for _, other := range t.near {
			p.work += perNearPair * float64(t.points) * float64(p.tiers[other].points)
		}
	}
}

func (p *Plan) runningSums() int { return (1 + p.Levels) * p.Profiles * p.degree * len(p.tiers) }

func (p *Plan) windowWork(window float64) (work float64) {
	first := 0
	for _, c := range p.cells {
		if window > 0 {
			for c.Position-p.cells[first].Position >= window {
				first++
			}
			work += 2 * perNearPair * float64(c.to-c.from) * float64(c.to-p.cells[first].from)
		}
	}
	return work
}

// mostLogOdds bounds the log odds, outside the window, between points of two blocks whose effects add up to so much.
func (p *Plan) mostLogOdds(r, s int, effects float64) float64 {
	return effects + p.Phi[p.Pairs.Index(r, s)] + p.mostBetween + p.mostAlong
}

// cutTiers returns the tier of each point. Below a block's floor, points are in no near pair of tiers. Lower tiers then only have
// shorter series, which is not worth another cell, so all such points of a site go in the tier of their highest.
func (p *Plan) cutTiers(site []int32, effect []float64) (tierOf []int) {
	const lowTiers, mostHighTiers, leastWidth = 4, 16, math.Ln2
	blocks := p.Pairs.Blocks()
	top, floor, width := slices.Repeat([]float64{math.Inf(-1)}, blocks), make([]float64, blocks), make([]float64, blocks)
	for q, a := range effect {
		r := p.Sites[site[q]].Block
		top[r] = max(top[r], a)
	}
	p.tiers, p.first = p.tiers[:0], append(p.first[:0], blocks)
	for r := range blocks {
		p.tiers = append(p.tiers, tier{block: r, top: top[r]})
	}
	// level counts a block's tiers from 0. That of the floor is lowTiers.
	level := func(r int, a float64) int {
		return min(max(0, lowTiers+int(math.Ceil((a-floor[r])/width[r]))), lowTiers+mostHighTiers)
	}
	for r := range blocks {
		floor[r] = top[r]
		for s, to := p.Pairs.Partners(r); s < to; s++ {
			floor[r] = min(floor[r], math.Log(p.Range)-p.mostLogOdds(r, s, top[s]))
		}
		width[r] = max(leastWidth, (top[r]-floor[r])/mostHighTiers)
		count := level(r, top[r]) + 1
		if math.IsInf(p.Range, 1) { // all series are as short
			count = 1
		}
		p.tiers = append(p.tiers, slices.Repeat([]tier{{block: r, top: math.Inf(-1)}}, count)...)
		p.first = append(p.first, len(p.tiers))
	}
	tierOf, lowLevel := make([]int, len(effect)), make([]int, len(p.Sites))
	for q, a := range effect {
		tierOf[q] = level(p.Sites[site[q]].Block, a)
		if tierOf[q] <= lowTiers {
			lowLevel[site[q]] = max(lowLevel[site[q]], tierOf[q])
		}
	}
	for q, a := range effect {
		r := p.Sites[site[q]].Block
		tierOf[q] = min(p.first[r]+max(tierOf[q], lowLevel[site[q]]), p.first[r+1]-1)
		t := &p.tiers[tierOf[q]]
		t.top, t.points = max(t.top, a), t.points+1
	}
	return tierOf
}

func (p *Plan) cutCells(site []int32, tierOf []int, effect []float64) {
	next := make([]int, len(p.Sites)+1)
	for _, at := range site {
		next[at+1]++
	}
	for at := range p.Sites {
		next[at+1] += next[at]
	}
	p.order, p.cells = analysis.Resized(p.order, len(site)), p.cells[:0]
	p.factor = analysis.Resized(p.factor, len(site))
	for q, at := range site {
		p.order[next[at]] = int32(q)
		next[at]++
	}
	from := 0
	for at, s := range p.Sites {
		slices.SortStableFunc(p.order[from:next[at]], func(a, b int32) int { return cmp.Compare(tierOf[a], tierOf[b]) })
		for k := from; k < next[at]; k++ {
			q := p.order[k]
			t := &p.tiers[tierOf[q]]
			if k == from || tierOf[q] != tierOf[p.order[k-1]] {
				t.cells, p.cells = append(t.cells, len(p.cells)), append(p.cells, cell{Site: s, tier: tierOf[q], from: k})
			}
			p.cells[len(p.cells)-1].to = k + 1
			p.factor[k] = math.Exp(effect[q] - t.top)
		}
		from = next[at]
	}
}

// linkTiers links each tier to the whole of each block that it can, and else to those of the block's tiers that are not near.
func (p *Plan) linkTiers() {
	p.degree, p.coefficients = 0, p.coefficients[:0]
	series := make([]powers, len(p.tiers))
	for at := range p.tiers {
		t := &p.tiers[at]
		if t.points == 0 {
			continue
		}
		t.share = math.Exp(t.top - p.tiers[t.block].top)
		from, to := p.Pairs.Partners(t.block)
		for s := from; s < to; s++ {
			if p.expand(t, s, &series[s]) {
				continue
			}
			for other := p.first[s]; other < p.first[s+1]; other++ {
				p.expand(t, other, &series[other])
			}
			p.addLinks(t, series, p.first[s], p.first[s+1])
		}
		p.addLinks(t, series, from, to)
		if p.window == 0 && p.Pairs.Rows() == 0 && !slices.Contains(t.near, at) {
			mostOdds, power := math.Exp(p.mostLogOdds(t.block, t.block, 2*t.top)-p.mostAlong), 0.5
			for _, coefficient := range p.Polynomial(mostOdds) {
				power *= mostOdds
				t.own = append(t.own, coefficient*power)
			}
		}
		p.degree = max(p.degree, t.reads)
	}
}

// expand sets the series between two tiers, in the powers of their points' factors, and reports whether there is one.
func (p *Plan) expand(t *tier, number int, series *powers) bool {
	other := &p.tiers[number]
	*series = powers{}
	mostOdds, power := math.Exp(p.mostLogOdds(t.block, other.block, t.top+other.top)), 1.0
	if mostOdds > p.Range {
		if other.points > 0 {
			t.near = append(t.near, number)
		}
		return false
	}
	polynomial := p.Polynomial(mostOdds)
	for k, coefficient := range polynomial {
		power *= mostOdds
		series[k] = coefficient * power
	}
	t.reads, other.written = max(t.reads, len(polynomial)), max(other.written, len(polynomial))
	return true
}

// addLinks lays out the series with some tiers power by power, without the zeros at both ends.
func (p *Plan) addLinks(t *tier, series []powers, from, to int) {
	for k := range t.reads {
		for from < to && series[from][k] == 0 {
			from++
		}
		for from < to && series[to-1][k] == 0 {
			to--
		}
		if from == to {
			return
		}
		for other := from; other < to; other++ {
			p.coefficients = append(p.coefficients, series[other][k])
		}
		t.links = append(t.links, link{k, from, p.coefficients[len(p.coefficients)-(to-from):]})
	}
}
