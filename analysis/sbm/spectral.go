package sbm

import (
	"math"

	"blockfit/analysis/sbm/internal/description"
)

// Single moves cannot find a pattern, such as a colouring, in which a node's neighbours say nothing about its block
// until many other nodes are placed correctly. Eigenvectors find such a pattern for all nodes at once.

// A vectorEntries holds a node's entries in several vectors that are iterated together.
type vectorEntries [4]float32

// The steps of the power iteration, for each unit of ln N. A pattern that is strong enough to shorten the description grows by
// a factor of 1.5 or more at each step, and one near the limit of detection by little more than 1.
const (
	forStrongPatterns = 2.2
	forWeakPatterns   = 10
)

// splitBySpectrum cuts every block into at most 2^bits parts, along the strongest patterns that the blocks leave
// unexplained, assortative or not. These are the leading eigenvectors of the non-backtracking matrix, which unlike the
// adjacency matrix is not misled by hubs: Krzakala et al., Proc. Natl. Acad. Sci. 110, 20935 (2013).
//
// Its power iteration is x' = A x - (D - 1) x_before. Each step takes the blocks' means out of x'.
func (s *search) splitBySpectrum(bits int, patience float64) {
	current := make([][]vectorEntries, len(s.Sides))
	before := make([][]vectorEntries, len(s.Sides))
	for i := range s.Sides {
		current[i] = make([]vectorEntries, s.Nodes)
		before[i] = make([]vectorEntries, s.Nodes)
		for v := range current[i] {
			for k := range current[i][v] {
				current[i][v][k] = s.random.Float32() - 0.5
			}
		}
		s.removeBlockMeans(i, current[i])
	}
	// A pattern makes up about 1/N of a random start, so a small multiple of ln N steps brings it out.
	for range int(patience * math.Log(float64(s.Nodes))) {
		if s.stopped() {
			return
		}
		for i := range s.Sides {
			powerStep(&s.Sides[i], current[s.Mirror(i)], before[i])
			s.removeBlockMeans(i, before[i])
		}
		current, before = before, current
		rescale(current, before)
	}
	above := s.above()
	for v := range s.label {
		for k := range bits {
			s.label[v] *= 2
			if current[k%len(s.Sides)][v][k] > 0 {
				s.label[v]++
			}
		}
	}
	s.loadNested(s.label, above, 0)
}

// powerStep makes one step of the power iteration, and stores it in before.
func powerStep(side *description.Side, current, before []vectorEntries) {
	for v := range before {
		var a, b, c, d float32
		from, to := side.Offsets[v], side.Offsets[v+1]
		if side.Weights == nil {
			for _, u := range side.Neighbours[from:to] {
				x := &current[u]
				a += x[0]
				b += x[1]
				c += x[2]
				d += x[3]
			}
		} else {
			for k, u := range side.Neighbours[from:to] {
				x := &current[u]
				w := float32(side.Weights[from+k])
				a += w * x[0]
				b += w * x[1]
				c += w * x[2]
				d += w * x[3]
			}
		}
		returns := float32(side.Degree[v] - 1)
		x := &before[v]
		*x = vectorEntries{a - returns*x[0], b - returns*x[1], c - returns*x[2], d - returns*x[3]}
	}
}

// removeBlockMeans makes x sum to 0 in every block, taking from each node in proportion to its degree.
func (s *search) removeBlockMeans(i int, x []vectorEntries) {
	means := make([][len(vectorEntries{})]float64, s.capacity)
	for v, r := range s.label {
		for k, value := range &x[v] {
			means[r][k] += float64(value)
		}
	}
	for r := range means {
		for k := range means[r] {
			means[r][k] /= float64(max(s.counts[i].ends[r], 1))
		}
	}
	for v, r := range s.label {
		degree := float64(s.Sides[i].Degree[v])
		for k, mean := range &means[r] {
			x[v][k] -= float32(degree * mean)
		}
	}
}

// rescale divides two successive steps by one number, to keep them in range.
func rescale(current, before [][]vectorEntries) {
	squares := 1e-30
	for _, x := range current {
		for v := range x {
			for _, value := range &x[v] {
				squares += float64(value) * float64(value)
			}
		}
	}
	factor := float32(1e6 / math.Sqrt(max(squares, 1e6)))
	for _, x := range append(current[:len(current):len(current)], before...) {
		for v := range x {
			for k := range x[v] {
				x[v][k] *= factor
			}
		}
	}
}
