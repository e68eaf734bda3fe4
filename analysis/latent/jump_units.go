package latent

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"blockfit/analysis/latent/geometry"
	"blockfit/analysis/network"
	"blockfit/analysis/partition"
)

// A unit is nodes that jump together, keeping their distances.
type unit struct {
	members  []int32
	anchors  []anchor
	outwards []float64 // for each member, about the share of its edges that are anchors
	offers   float64   // the mean number of jumps that it is offered at a draw
}

// An anchor is an edge between a unit's member, given by its place in the list, and a node outside.
type anchor struct{ member, neighbour int }

// A cluster is a connected set of nodes with few edges each. They hold each other, so that none can jump alone.
const (
	largestCluster = 5
	mostInCluster  = 10 // edges of a member
)

// unitsOf lists the nodes and the clusters that may jump. The more edges a node has, the less often it would.
func unitsOf(net *network.Network, ties [][]int32) (units []unit) {
	const mostEdges, clusterOffers = 31, 3
	need := min(1, 0.3+float64(len(ties))/1000) // trajectories carry the nodes of a small network well; see setMasses
	clusters := make([]int32, len(ties))
	for i, own := range ties {
		clusters[i] = int32(i)
		if len(own) <= mostEdges {
			units = append(units, newUnit([]int32{int32(i)}, ties, need*min(1, 3/float64(len(own)))))
		}
	}
	for range largestCluster { // the least label spreads; a larger set may end in pieces, which serve too
		for e := range net.Edges() {
			if max(len(ties[e.Source]), len(ties[e.Target])) <= mostInCluster {
				least := min(clusters[e.Source], clusters[e.Target])
				clusters[e.Source], clusters[e.Target] = least, least
			}
		}
	}
	for _, members := range partition.Members(clusters) {
		if len(members) > 1 && len(members) <= largestCluster {
			units = append(units, newUnit(members, ties, need*clusterOffers))
		}
	}
	return units
}

func newUnit(members []int32, ties [][]int32, offers float64) unit {
	u := unit{members: members, offers: offers}
	for m, i := range members {
		before := len(u.anchors)
		for _, neighbour := range ties[i] {
			if !slices.Contains(members, neighbour) {
				u.anchors = append(u.anchors, anchor{m, int(neighbour)})
			}
		}
		u.outwards = append(u.outwards, float64(len(u.anchors)-before+1)/float64(len(ties[i])+1))
	}
	return u
}

// priorShare is how often a proposal comes from the prior, which alone reaches the outskirts of the map.
func (u *unit) priorShare() float64 { return max(0.25, 2/float64(2+len(u.anchors))) }

// propose mirrors the unit in a random plane, and shifts it. Either its first member lands at a draw from the prior, or an anchor
// gets a length d with a density in space proportional to e^-d.
func (u *unit) propose(z, before, after geometry.Points, precision float64, random *rand.Rand) {
	var storage [2][MaxDim]float64
	normal, shift := storage[0][:z.Dim], storage[1][:z.Dim]
	length := 0.0 // gamma with shape D, as a sum of exponentials
	for axis := range z.Dim {
		normal[axis], shift[axis] = random.NormFloat64(), random.NormFloat64()/math.Sqrt(precision)
		length += random.ExpFloat64()
	}
	for m := range u.members {
		floats.AddScaledTo(after.At(m), before.At(m), -2*floats.Dot(before.At(m), normal)/floats.Dot(normal, normal), normal)
	}
	var a anchor
	if random.Float64() >= u.priorShare() {
		a = u.anchors[random.IntN(len(u.anchors))]
		floats.AddScaledTo(shift, z.At(a.neighbour), length/floats.Norm(shift, 2), shift)
	}
	floats.Sub(shift, after.At(a.member))
	for m := range u.members {
		floats.Add(after.At(m), shift)
	}
}

// density is that of proposing some places. The mirror plays no part, as the way back takes the same one.
func (u *unit) density(z, places geometry.Points, precision float64) float64 {
	dim, first := float64(z.Dim), places.At(0)
	density := u.priorShare() * math.Pow(precision/(2*math.Pi), dim/2) * math.Exp(-precision*floats.Dot(first, first)/2)
	integral := 2 * math.Pow(math.Pi, dim/2) * math.Gamma(dim) / math.Gamma(dim/2) // of e^-d over space
	for _, a := range u.anchors {
		d := floats.Distance(places.At(a.member), z.At(a.neighbour), 2)
		density += (1 - u.priorShare()) / float64(len(u.anchors)) * math.Exp(-d) / integral
	}
	return density
}
