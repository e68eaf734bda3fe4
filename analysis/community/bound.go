package community

import (
	"math"

	"blockfit/analysis"
	"blockfit/analysis/network"
	"blockfit/analysis/partition"
)

// BoundLevel is the p-value that [Evidence] must reach to settle a test without random networks. It is far below the level
// of the test, so that it adds nothing to that level, and leaves room for the one approximation in the bound.
const BoundLevel = 1e-6

// Evidence returns the nats by which a planted partition describes the edges more briefly than their degrees alone do, after
// paying for the partition itself. A random network with these degrees has some partition with evidence x with a chance of at
// most exp(-x), however that is searched for: Markov's inequality, as the ratio of two probabilities has a mean of 1.
//
// The planted model is close to that of Zhang and Peixoto, Phys. Rev. Research 2, 043271 (2020). It picks how many of each
// community's edge ends stay inside, and which. It joins those at random within the community, and all others at random.
// Weights and direction are ignored.
func Evidence(net *network.Network, labels []int32) float64 {
	if net.Directed() {
		net = net.Undirected()
	}
	labels = partition.WithoutIsolates(net, labels)
	sizes := partition.Sizes(labels)
	ends := make([][2]float64, len(sizes)) // in each mode
	nodes := make([][2]float64, len(sizes))
	var excess [2]float64 // the sum of k (k - 1) in each mode
	dyads := net.Dyads()
	for i, degree := range net.Degrees() {
		if k, mode := float64(degree), dyads.ModeOf(int32(i)); k > 0 {
			ends[labels[i]][mode] += k
			nodes[labels[i]][mode]++
			excess[mode] += k * (k - 1)
		}
	}
	inside := make([]int, len(sizes))
	for edge := range net.Edges() {
		r := labels[edge.Source]
		inside[r] += analysis.OneIf(r == labels[edge.Target])
	}

	joinings, choices := logPairings, func(e [2]float64, m float64) float64 {
		return math.Log(math.Floor(e[0]/2)+1) + logChoose(e[0], 2*m)
	}
	edges := float64(net.EdgeCount())
	lambda := excess[0] / (4 * edges)
	repeats := lambda + lambda*lambda
	fewestRepeats := func(n [2]float64, m float64) float64 { return math.Pow(max(0, 2*m/n[0]-1)/2, 2) }
	if net.TwoMode() {
		fewestRepeats = func(n [2]float64, m float64) float64 { return max(0, m/n[0]-1) * max(0, m/n[1]-1) / 2 }
		joinings, choices = logFactorial, func(e [2]float64, m float64) float64 {
			return math.Log(min(e[0], e[1])+1) + logChoose(e[0], m) + logChoose(e[1], m)
		}
		repeats = excess[0] * excess[1] / (2 * edges * edges)
	}
	planted, outside, all := partitionLength(sizes), edges, [2]float64{}
	for r, m := range inside {
		planted += choices(ends[r], float64(m)) + joinings(float64(m))
		if m > 0 {
			planted -= fewestRepeats(nodes[r], float64(m))
		}
		outside -= float64(m)
		all = [2]float64{all[0] + nodes[r][0], all[1] + nodes[r][1]}
	}
	planted += joinings(outside) - fewestRepeats(all, outside)

	// Ends that are joined at random give no loop or repeated edge with a chance of about exp(-repeats): McKay, Ars Combin.
	// 19A, 15 (1985). That holds for sparse networks, and twice the exponent covers even a complete one.
	// The planted model too discards draws with repeats. It is credited with the fewest, those of nodes with equal degrees.
	return joinings(edges) - 2*repeats - planted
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
