package sbm

import (
	"math"
	"slices"

	"blockfit/analysis/generative"
	"blockfit/analysis/sbm/internal/description"
)

// A moment compares a count with its expectation and variance under the current parameters.
type moment struct{ target, mean, variance float64 }

func (m *moment) add(mean, variance float64) { m.mean, m.variance = m.mean+mean, m.variance+variance }

// step returns a damped Newton step for the logarithm of the parameter that governs the count.
func (m moment) step() float64 {
	if m.target <= 0 || m.mean <= noDyads || m.variance <= 0 {
		return 0
	}
	return 0.7 * max(-1, min(math.Log(m.target/m.mean)*m.mean/m.variance, 1))
}

// A degreeClass is the nodes of one block that have the same degree. They share a weight. With direction that is a
// close approximation: a node has no dyad with itself, so its best weight depends a little on its other degree.
type degreeClass struct {
	nodes, weight float64
	moment        // of their degree sum
}

// degreeClasses are the classes of one side of the graph.
type degreeClasses struct {
	byBlock [][]*degreeClass
	ofNode  []*degreeClass
	count   int
}

// newDegreeClasses starts each weight at the degree over the block's mean degree.
func newDegreeClasses(side *description.Side, labels []int32, blocks int, prior float64) degreeClasses {
	classes := degreeClasses{byBlock: make([][]*degreeClass, blocks), ofNode: make([]*degreeClass, len(labels))}
	known := map[[2]int32]*degreeClass{}
	ends, sizes := make([]float64, blocks), make([]float64, blocks)
	for v, r := range labels {
		key := [2]int32{r, side.Degree[v]}
		degree := float64(side.Degree[v]) + prior
		class := known[key]
		if class == nil {
			class = &degreeClass{weight: degree}
			known[key] = class
			classes.byBlock[r] = append(classes.byBlock[r], class)
		}
		class.nodes++
		class.target += degree
		classes.ofNode[v] = class
		ends[r] += degree
		sizes[r]++
	}
	for r, block := range classes.byBlock {
		for _, class := range block {
			class.weight *= sizes[r] / max(ends[r], noDyads)
		}
	}
	classes.count = len(known)
	return classes
}

// adjust updates the weights within each block relative to one another; their common factor belongs to the rates. It
// returns the largest step.
func (classes degreeClasses) adjust() (largest float64) {
	for _, block := range classes.byBlock {
		var all moment
		for _, class := range block {
			all.add(class.mean, class.variance)
			all.target += class.target
		}
		for _, class := range block {
			relative := class.moment
			relative.target *= all.mean / max(all.target, noDyads)
			step := relative.step()
			class.weight *= math.Exp(step)
			class.mean = 0
			class.variance = 0
			largest = max(largest, math.Abs(step))
		}
	}
	return largest
}

func (classes degreeClasses) weights() []float64 {
	weights := make([]float64, len(classes.ofNode))
	for v, class := range classes.ofNode {
		weights[v] = class.weight
	}
	return weights
}

// matchDegrees turns a sampler whose rates are edges per dyad into the degree-corrected one that expects
// the observed degrees and the same edges between blocks. An iteration costs the square of the number of
// classes, so very large fits stop early, nearer to weights that are proportional to degrees.
func matchDegrees(sampler *generative.BlockSampler, data *sample, counts blockCounts, visible []float64, prior float64) {
	const (
		mostIterations = 200
		mostWork       = 500e6
		tolerance      = 1e-5
	)
	blocks := counts.blocks
	labels := sampler.Blocks
	sides := make([]degreeClasses, len(data.Sides))
	for i := range sides {
		sides[i] = newDegreeClasses(&data.Sides[i], labels, blocks, prior)
	}
	out := sides[0]
	in := sides[data.Mirror(0)]
	pairs := make([]moment, blocks*blocks)
	for k, rate := range slices.Concat(sampler.Rates...) {
		pairs[k].target = rate * counts.dyads[k]
	}
	addDyads := func(from, to *degreeClass, r, s int32, dyads float64) {
		x := from.weight * to.weight * sampler.Rates[r][s]
		mean, variance := dyads*x, dyads*x
		if sampler.Link == generative.Odds {
			noEdge := 1 / (1 + x)
			mean *= noEdge
			variance = mean * noEdge
		}
		from.add(mean, variance)
		to.add(mean, variance)
		pairs[int(r)*blocks+int(s)].add(mean, variance)
	}
	for range min(mostIterations, mostWork/(out.count*in.count+data.Nodes)) {
		for k := range pairs {
			r, s := int32(k/blocks), int32(k%blocks)
			pairs[k].mean, pairs[k].variance = 0, 0
			if sampler.Rates[r][s] == 0 {
				continue
			}
			for _, from := range out.byBlock[r] {
				for _, to := range in.byBlock[s] {
					addDyads(from, to, r, s, visible[k]*from.nodes*to.nodes)
				}
			}
		}
		for v, r := range labels {
			addDyads(out.ofNode[v], in.ofNode[v], r, r, -visible[int(r)*(blocks+1)])
		}
		largest := 0.0
		for _, side := range sides {
			largest = max(largest, side.adjust())
		}
		for k, pair := range pairs {
			sampler.Rates[k/blocks][k%blocks] *= math.Exp(pair.step())
			largest = max(largest, math.Abs(pair.step()))
		}
		if largest < tolerance {
			break
		}
	}
	sampler.Weights = out.weights()
	if data.Directed {
		sampler.InWeights = in.weights()
	}
}
