package posterior

import (
	"math"
	"slices"

	"blockfit/analysis"
	"blockfit/analysis/network"
	"blockfit/analysis/partition"
)

// An Explanation is a set of similar draws.
type Explanation struct {
	Share      float64 `json:"share"`
	Chains     int     `json:"chains"` // that have draws in it
	LengthMean float64 `json:"description_length_mean"`
	Blocks     int     `json:"blocks"` // among Labels
	Moved      int     `json:"moved"`  // the fewest nodes that must change block to turn the first explanation into this one
	Labels     []int32 `json:"labels"` // each node's commonest label in its draws
}

// Two sets of draws are distinct explanations if they firmly place some nodes differently. A node's place is firm if it has
// one label in FirmShare of a set's draws. Sorting draws by likeness can make one or two independent nodes firm, but not
// fewestMoved.
const (
	FirmShare        = 0.75
	fewestMoved      = 3
	leastMovedShare  = 0.02 // of the nodes
	leastShare       = 0.05 // of the draws, in an explanation
	fewestDraws      = 5
	mostExplanations = 6
)

// A cluster is some of the aligned draws, with their consensus.
type cluster struct {
	members   []int   // indexes of draws
	consensus []int32 // each node's commonest label
	firm      []int32 // the same where it is firm, and otherwise missing
}

// A clustering sorts aligned draws.
type clustering struct{ draws []draw }

func (c clustering) newCluster(members []int) cluster {
	nodes := len(c.draws[0].labels)
	tallies := make([]Tally, nodes)
	for _, k := range members {
		addLabels(tallies, c.draws[k].labels, 1)
	}
	made := cluster{members, make([]int32, nodes), slices.Repeat([]int32{network.Missing}, nodes)}
	for v, t := range tallies {
		commonest := t.commonest()
		made.consensus[v] = commonest.Label
		if float64(commonest.Draws) >= FirmShare*float64(len(members)) {
			made.firm[v] = commonest.Label
		}
	}
	return made
}

// explain finds the modes among aligned draws, which are in the order of their chains. Like Peixoto (2021), it takes the
// posterior for a mixture of random label models. It finds them by bisecting a cluster for as long as that gives distinct ones.
func explain(draws []draw) []Explanation {
	c := clustering{draws}
	all := make([]int, len(draws))
	for k := range all {
		all[k] = k
	}
	clusters := []cluster{c.newCluster(all)}
	for k := 0; k < len(clusters) && len(clusters) < mostExplanations; {
		others := slices.Delete(slices.Clone(clusters), k, k+1)
		if halves, found := c.bisect(clusters[k], others); found {
			clusters[k] = halves[0]
			clusters = append(clusters, halves[1])
		} else {
			k++
		}
	}
	slices.SortStableFunc(clusters, func(a, b cluster) int { return len(b.members) - len(a.members) })
	explanations := make([]Explanation, len(clusters))
	for k, one := range clusters {
		explanations[k] = c.explanation(one)
		explanations[k].Moved = moved(clusters[0].consensus, one.consensus)
	}
	return explanations
}

func (c clustering) explanation(of cluster) Explanation {
	chains, total := map[int]bool{}, 0.0
	for _, k := range of.members {
		chains[k*Chains/len(c.draws)] = true
		total += c.draws[k].length
	}
	size := float64(len(of.members))
	return Explanation{
		Share: size / float64(len(c.draws)), Chains: len(chains), LengthMean: total / size,
		Blocks: len(partition.Order(of.consensus)), Labels: of.consensus,
	}
}

// bisect looks for two halves of a cluster that are distinct from each other and from the other clusters. It tries a few
// draws far from the consensus as the seed of the second half.
func (c clustering) bisect(whole cluster, others []cluster) (halves [2]cluster, found bool) {
	byDistance := c.nearestFirst(whole.members, whole.consensus)
	for _, quantile := range []float64{0.8, 0.9, 0.97} {
		seed := c.draws[byDistance[int(quantile*float64(len(byDistance)))]].labels
		if distance(seed, whole.consensus) < fewestMoved {
			continue
		}
		// A single draw is too noisy for a centre, so the second is the consensus of those around the seed.
		around := c.nearestFirst(whole.members, seed)[:c.smallest()]
		halves, found = c.twoModes(whole.members, [2][]int32{whole.consensus, c.newCluster(around).consensus})
		isRepeated := func(other cluster) bool { return !distinct(halves[0], other) || !distinct(halves[1], other) }
		if found && distinct(halves[0], halves[1]) && !slices.ContainsFunc(others, isRepeated) {
			return halves, true
		}
	}
	return halves, false
}

func (c clustering) nearestFirst(members []int, centre []int32) []int {
	distances := make([]int, len(c.draws))
	for _, k := range members {
		distances[k] = distance(c.draws[k].labels, centre)
	}
	return slices.SortedStableFunc(slices.Values(members), func(a, b int) int { return distances[a] - distances[b] })
}

// smallest returns the fewest draws that make an explanation.
func (c clustering) smallest() int { return max(int(leastShare*float64(len(c.draws))), fewestDraws) }

// twoModes gives each draw to the nearer of two centres, moves each centre to its draws' consensus, and repeats: the k-modes
// of Huang, Data Min. Knowl. Discov. 2, 283 (1998). It fails if a half is too small for an explanation.
func (c clustering) twoModes(members []int, centres [2][]int32) (halves [2]cluster, found bool) {
	const mostRounds = 5
	for range mostRounds {
		var sides [2][]int
		for _, k := range members {
			labels := c.draws[k].labels
			side := analysis.OneIf(distance(labels, centres[1]) < distance(labels, centres[0]))
			sides[side] = append(sides[side], k)
		}
		if sides[0] == nil || sides[1] == nil {
			return halves, false
		}
		if slices.Equal(sides[0], halves[0].members) {
			break
		}
		for side := range halves {
			halves[side] = c.newCluster(sides[side])
			centres[side] = halves[side].consensus
		}
	}
	return halves, min(len(halves[0].members), len(halves[1].members)) >= c.smallest()
}

// distance counts the nodes whose labels differ.
func distance(a, b []int32) (nodes int) {
	for v, label := range a {
		nodes += analysis.OneIf(label != b[v])
	}
	return nodes
}

// moved is the least distance over all ways to relabel, among the nodes that are in a block of both partitions.
func moved(a, b []int32) int {
	table := partition.Cross(a, b)
	nodes := table.Nodes
	for _, cell := range table.Match() {
		nodes -= cell.Nodes
	}
	return nodes
}

func distinct(a, b cluster) bool {
	return moved(a.firm, b.firm) >= max(fewestMoved, int(math.Ceil(leastMovedShare*float64(len(a.firm)))))
}
