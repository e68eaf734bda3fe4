package community

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"blockfit/analysis"
	"blockfit/analysis/network"
	"blockfit/analysis/partition"
)

// BoundLevel is the p-value that [Evidence] must reach to settle a test without random networks. It is far below the level
// of the test, so that it adds nothing to that level, and leaves room for the one approximation in the bound.
const BoundLevel = 1e-6

// Evidence returns the nats by which a partition accounts for the edges better than their degrees alone do, after paying for the
// partition itself. A random network with these degrees has some partition with evidence x with a chance of at most exp(-x),
// however that is searched for. Weights and direction are ignored.
//
// One count suits sparse networks. A second is tried too, at the price of ln 2, where density or hubs weaken the first.
func Evidence(net *network.Network, labels []int32) float64 {
	if net.Directed() {
		net = net.Undirected()
	}
	labels = partition.WithoutIsolates(net, labels)
	sizes := partition.Sizes(labels)
	inside := make([]int, len(sizes))
	for edge := range net.Edges() {
		r := labels[edge.Source]
		inside[r] += analysis.OneIf(r == labels[edge.Target])
	}
	classes := degreeClassesOf(net)
	simple, exact := classes.simpleCost(net), classes.exactCost()
	gain := pairingGain(net, labels, inside) - simple
	if exact < simple {
		gain = max(gain, classes.chernoffGain(net, labels, inside)-exact) - math.Ln2
	}
	return gain - partitionLength(sizes)
}

// pairingGain is the log of the ratio of two probabilities of the edges, which Markov's inequality bounds as it has a mean of 1.
// One is under a random pairing of their ends. The other is under a model close to that of Zhang and Peixoto, Phys. Rev.
// Research 2, 043271 (2020), which picks how many of each community's edge ends stay inside, and which. It joins those at random
// within the community, and all others at random.
func pairingGain(net *network.Network, labels []int32, inside []int) float64 {
	ends := make([][2]float64, len(inside)) // in each mode
	dyads := net.Dyads()
	for i, degree := range net.Degrees() {
		if degree > 0 {
			ends[labels[i]][dyads.ModeOf(int32(i))] += float64(degree)
		}
	}
	joinings, choices := logPairings, func(e [2]float64, m float64) float64 {
		return math.Log(math.Floor(e[0]/2)+1) + logChoose(e[0], 2*m)
	}
	if net.TwoMode() {
		joinings, choices = logFactorial, func(e [2]float64, m float64) float64 {
			return math.Log(min(e[0], e[1])+1) + logChoose(e[0], m) + logChoose(e[1], m)
		}
	}
	edges := float64(net.EdgeCount())
	planted, outside := 0.0, edges
	for r, m := range inside {
		planted += choices(ends[r], float64(m)) + joinings(float64(m))
		outside -= float64(m)
	}
	return joinings(edges) - planted - joinings(outside)
}

// degreeClasses sort the nodes that have an edge by mode and degree.
type degreeClasses struct {
	of      []int32 // the class of each node, or -1
	classes []degreeClass
	twoMode bool
}

type degreeClass struct {
	mode          int
	degree, nodes float64
	odds          float64 // its factor in the odds of an edge
}

func degreeClassesOf(net *network.Network) degreeClasses {
	degrees, dyads := net.Degrees(), net.Dyads()
	d := degreeClasses{of: slices.Repeat([]int32{-1}, len(degrees)), twoMode: net.TwoMode()}
	numbers := make([][2]int32, slices.Max(degrees)+1) // from 1, so that 0 is unseen
	for i, k := range degrees {
		if k == 0 {
			continue
		}
		mode := dyads.ModeOf(int32(i))
		if numbers[k][mode] == 0 {
			d.classes = append(d.classes, degreeClass{mode: mode, degree: float64(k)})
			numbers[k][mode] = int32(len(d.classes))
		}
		d.of[i] = numbers[k][mode] - 1
		d.classes[d.of[i]].nodes++
	}
	return d
}

// simpleCost is minus the log chance that ends which are paired at random give no loop or repeated edge. McKay, Ars Combin. 19A,
// 15 (1985), has it for sparse networks, and twice that covers even a complete one.
func (d degreeClasses) simpleCost(net *network.Network) float64 {
	var lambda [2]float64
	for _, c := range d.classes {
		lambda[c.mode] += c.nodes * c.degree * (c.degree - 1) / float64(net.EdgeCount())
	}
	if d.twoMode {
		return lambda[0] * lambda[1]
	}
	return lambda[0]/2 + lambda[0]*lambda[0]/8
}

// exactCost is minus the log chance that independent edges give each node exactly its mean degree. It takes the degrees to be
// independent Poisson counts, which vary more than they do.
func (d degreeClasses) exactCost() (nats float64) {
	for _, c := range d.classes {
		nats += c.nodes * (c.degree + logFactorial(c.degree) - c.degree*math.Log(c.degree))
	}
	return nats
}

// chernoffGain bounds minus the log chance of so many edges inside, if all are independent and give the degrees on average. Given
// the degrees, that model makes all networks equally likely. With shares a found and b expected inside, Chernoff's bound is
// the edges times a ln(a/b) + (1-a) ln((1-a)/(1-b)).
func (d degreeClasses) chernoffGain(net *network.Network, labels []int32, inside []int) float64 {
	edges := float64(net.EdgeCount())
	if !d.fitOdds(edges) {
		return 0
	}
	var a, within, all float64
	for r, members := range partition.Members(labels) {
		a += float64(inside[r]) / edges
		project(members, members, d.of)
		slices.Sort(members)
		var present []degreeClass
		for k, class := range members {
			if k == 0 || class != members[k-1] {
				present = append(present, d.classes[class])
				present[len(present)-1].nodes = 0
			}
			present[len(present)-1].nodes++
		}
		for _, c := range present {
			within += c.nodes * d.expectedDegree(c, present)
		}
	}
	for _, c := range d.classes {
		all += c.nodes * d.expectedDegree(c, d.classes)
	}
	b := within / all
	if a <= b || b >= 1 {
		return 0
	}
	a = min(a, 1)
	return edges * stat.KullbackLeibler([]float64{a, 1 - a}, []float64{b, 1 - b})
}

// fitOdds scales each class's odds in turn until the expected degrees are within a nat of the real ones, and reports whether
// they came so near. They need not, if the degrees force many of the edges.
func (d degreeClasses) fitOdds(edges float64) bool {
	const mostRounds = 100
	for k, c := range d.classes {
		d.classes[k].odds = c.degree / math.Sqrt(2*edges)
	}
	for range mostRounds {
		misfit := 0.0
		for k, c := range d.classes {
			expected := d.expectedDegree(c, d.classes)
			misfit += c.nodes * (expected - c.degree) * (expected - c.degree) / c.degree
			d.classes[k].odds *= c.degree / expected
		}
		if misfit < 1 {
			return true
		}
	}
	return false
}

// expectedDegree is the edges that a node of a class expects among some nodes, of which it is one.
func (d degreeClasses) expectedDegree(own degreeClass, among []degreeClass) (sum float64) {
	chance := func(other degreeClass) float64 { return own.odds * other.odds / (1 + own.odds*other.odds) }
	for _, other := range among {
		if !d.twoMode || other.mode != own.mode {
			sum += other.nodes * chance(other)
		}
	}
	if !d.twoMode {
		sum -= chance(own)
	}
	return sum
}

// partitionLength is minus the log probability of a partition without names, when the number of blocks, their sizes and then
// their members are each drawn uniformly.
func partitionLength(sizes []int) (nats float64) {
	var nodes, blocks float64
	for _, size := range sizes {
		if size > 0 {
			nodes += float64(size)
			blocks++
			nats -= logFactorial(float64(size))
		}
	}
	return nats + math.Log(nodes) + logChoose(nodes-1, blocks-1) + logFactorial(nodes) - logFactorial(blocks)
}

func logFactorial(n float64) float64 {
	value, _ := math.Lgamma(n + 1)
	return value
}

func logChoose(n, k float64) float64 { return logFactorial(n) - logFactorial(k) - logFactorial(n-k) }

// logPairings counts the ways to pair 2m ends: (2m - 1)!!.
func logPairings(m float64) float64 { return logFactorial(2*m) - logFactorial(m) - m*math.Ln2 }
