package likelihood

import (
	"math"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/floats"

	"blockfit/analysis"
)

// proxies stand in for the classes of nodes in sums over dyads. A dyad's mean, over its odds, is a smooth function of each
// end's effect a. So for any such function f of one end,
//
//	f(a) = sum over p of  L_p(a) exp(a - t_p) f(t_p),
//
// with L_p the Lagrange polynomials on a few Chebyshev points t_p that span the stratum's effects. A sum over the stratum's
// nodes becomes a weighted sum over those points, its proxies, as in the multipole method of Fong and Darve (Journal of
// Computational Physics 228, 2009). One proxy is exact under Poisson. In a stratum with few classes, each is its own proxy.
type proxies struct {
	strata []stratumProxies
	first  []int     // the proxies of block r are first[r] to first[r+1]
	node   []int32   // for each proxy, a node of its stratum
	odds   []float64 // exp(t_p)
	mass   []float64 // how many nodes the proxy stands for
	single []bool    // the proxy is one node, and so has no dyad with itself
	basis  []float64 // L_p(a) exp(a - t_p), for the strata that are interpolated
}

// stratumProxies says where one stratum's classes and proxies are.
type stratumProxies struct {
	block        int
	from, to     int // its classes
	first, count int // its proxies
	basisFrom    int // where its part of the basis starts, proxy by proxy; -1 if the classes are the proxies
}

const (
	interpolationError = 1e-10  // relative
	fewClasses         = 8      // so few are always their own proxies
	usualProxies       = 40     // as many as a Bernoulli stratum needs when its effects span 10
	maxProxies         = 10_000 // the weights between them take 4 maxProxies^2 bytes
)

func (m *Model) checkProxyCount() error {
	count := 0
	for k := range m.Strata.Size {
		if classes := m.FirstClass[k+1] - m.FirstClass[k]; m.Family == Bernoulli || classes <= fewClasses {
			count += min(classes, usualProxies)
		} else {
			count++
		}
	}
	if count > maxProxies && m.sites == nil {
		return &LimitError{Limit: NodeKindLimit, Count: count, Most: maxProxies}
	}
	return nil
}

func newProxies(m *Model) proxies {
	g := proxies{first: make([]int, m.Blocks+1), strata: make([]stratumProxies, len(m.Strata.Example))}
	for k, node := range m.Strata.Example {
		g.strata[k] = stratumProxies{block: int(m.Block[node]), from: m.FirstClass[k], to: m.FirstClass[k+1]}
	}
	return g
}

func (s *stratumProxies) interpolated() bool { return s.basisFrom >= 0 }

// isSingle reports whether a class is one node that is its own proxy.
func (s *stratumProxies) isSingle(m *Model, class int) bool {
	return !s.interpolated() && m.Classes.Size[class] == 1
}

// place chooses the proxies for the effects at theta, whose exponentials are odds.
func (g *proxies) place(m *Model, theta, odds []float64) {
	g.node, g.odds, g.single = g.node[:0], g.odds[:0], g.single[:0]
	basisSize := 0
	rest := floats.Max(m.Effects(theta)) + floats.Max(m.Phi(theta)) + m.Covariates.MaxPredictor(m.Terms(theta))
	for k := range g.strata {
		s := &g.strata[k]
		s.first, s.count, s.basisFrom = len(g.odds), s.to-s.from, -1
		low, high := extremes(theta[s.from:s.to])
		if needed := proxiesNeeded(m.Family, low, high, rest); s.count > max(needed, fewClasses) {
			s.count, s.basisFrom = needed, basisSize
			basisSize += needed * (s.to - s.from)
			g.odds = append(g.odds, make([]float64, needed)...)
		} else {
			g.odds = append(g.odds, odds[s.from:s.to]...)
		}
		for q := range s.count {
			g.node = append(g.node, m.Classes.Example[s.from])
			g.single = append(g.single, s.isSingle(m, s.from+q))
		}
		g.first[s.block+1] = len(g.odds)
	}
	g.basis = analysis.Resized(g.basis, basisSize)
	g.eachStratum(func(s *stratumProxies) {
		if s.interpolated() {
			g.setChebyshev(s, theta[s.from:s.to], odds[s.from:s.to])
		}
	})
	g.mass = analysis.Resized(g.mass, len(g.odds))
	g.toProxies(m.Classes.Size, g.mass)
}

// eachStratum visits the strata, on all cores if the basis is large enough to be worth it.
func (g *proxies) eachStratum(visit func(*stratumProxies)) {
	const largeBasis = 200_000
	if len(g.basis) > largeBasis {
		analysis.Parallel(len(g.strata), func(k int) { visit(&g.strata[k]) })
		return
	}
	for k := range g.strata {
		visit(&g.strata[k])
	}
}

// proxiesNeeded bounds the error by the Bernstein ellipse through the nearest pole of 1 / (1 + e^eta) (Trefethen, Approximation
// Theory and Approximation Practice, 2013, chapter 8). The poles are at eta = i pi, and eta exceeds the effect by rest at most.
func proxiesNeeded(family Family, low, high, rest float64) int {
	if family == Poisson || high == low {
		return 1
	}
	half := (high - low) / 2
	pole := complex(max(0, -rest-low-half)/half, math.Pi/half)
	rate := math.Log(cmplx.Abs(pole + cmplx.Sqrt(pole-1)*cmplx.Sqrt(pole+1)))
	return 1 + int(min(1e6, -math.Log(interpolationError)/rate))
}

// setChebyshev fills in a stratum's Chebyshev points, and its basis by the barycentric formula (Berrut and Trefethen, SIAM
// Review 46, 2004).
func (g *proxies) setChebyshev(s *stratumProxies, effects, odds []float64) {
	low, high := extremes(effects)
	sum := make([]float64, len(effects))
	for q := range s.count {
		sin, cos := math.Sincos(math.Pi * (float64(q) + 0.5) / float64(s.count))
		t := (low+high)/2 + cos*(high-low)/2
		weight, basis, ownOdds := sin*float64(1-q%2*2), g.basisOf(s, q)[:len(effects)], math.Exp(t)
		g.odds[s.first+q] = ownOdds
		inverseOdds := 1 / ownOdds
		for k, a := range effects {
			gap := a - t
			if gap == 0 {
				gap = 1e-100 // a class that lies on a proxy gives it all its weight
			}
			term := weight / gap
			basis[k], sum[k] = term*inverseOdds, sum[k]+term
		}
	}
	scale := floats.DivTo(sum, odds, sum)
	for q := range s.count {
		floats.Mul(g.basisOf(s, q), scale)
	}
}

// basisOf returns the part that one of a stratum's proxies has in each of its classes.
func (g *proxies) basisOf(s *stratumProxies, q int) []float64 {
	return g.basis[s.basisFrom+q*(s.to-s.from):][:s.to-s.from]
}

// toProxies moves amounts from the classes onto the proxies. It is the transpose of toClasses.
func (g *proxies) toProxies(byClass, byProxy []float64) {
	g.eachStratum(func(s *stratumProxies) {
		amounts, out := byClass[s.from:s.to], byProxy[s.first:s.first+s.count]
		switch {
		case !s.interpolated():
			copy(out, amounts)
		case !slices.ContainsFunc(amounts, func(amount float64) bool { return amount != 0 }):
			clear(out)
		default:
			for q := range out {
				out[q] = floats.Dot(amounts, g.basisOf(s, q))
			}
		}
	})
}

// toClasses interpolates a function from the proxies to the classes.
func (g *proxies) toClasses(byProxy, byClass []float64) {
	g.eachStratum(func(s *stratumProxies) {
		values, out := byProxy[s.first:s.first+s.count], byClass[s.from:s.to]
		if !s.interpolated() {
			copy(out, values)
			return
		}
		clear(out)
		for q, value := range values {
			floats.AddScaled(out, value, g.basisOf(s, q))
		}
	})
}
