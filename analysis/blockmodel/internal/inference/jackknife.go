package inference

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"blockfit/analysis"
	"blockfit/analysis/blockmodel/internal/likelihood"
	"blockfit/analysis/blockmodel/internal/pairs"
	"blockfit/analysis/terms"
)

// A jackknife deletes one cluster of nodes at a time, with all their dyads; by default each node is a cluster. It needs no refit.
// A deletion changes the level of a pair by R / (W (1 - f_r) (1 - f_s)), where R is the cluster's residual total in the pair, W
// is the pair's information, and f_r and f_s are the shares of it that the cluster holds at each end.
//
// The clusters of each block are a stratum, as in a survey; if some cluster crosses blocks, all are one stratum. A stratum's
// residuals sum to zero in each pair, so the squares of its n changes are scaled by (n - 1) / n. The changes of a term have no
// such constraint, and are neither centred nor scaled: centring would take away part of the second count of each dyad.
type jackknife struct {
	influence *influence
	strata    []stratum
}

type stratum struct {
	block    int       // or acrossBlocks
	size     int       // n
	clusters [][]int32 // all n, unless this is a piece of the stratum
}

const acrossBlocks = -1

// newJackknife takes each node's cluster, numbered from 0, or nil. No block may lie within one cluster.
func newJackknife(in *influence, cluster []int32) *jackknife {
	m := in.at.Model
	var clusters [][]int32
	if cluster != nil {
		clusters = membersOf(len(m.Block), func(i int32) int32 {
			if m.Roles != nil {
				i = m.Roles.Node[i]
			}
			return cluster[i]
		})
	} else {
		clusters = eachNode(in)
	}
	// The stratum of twin blocks goes by the first.
	stratumOf := func(i int32) int {
		if twin := m.Pairs.Twin(int(m.Block[i])); twin != pairs.None {
			return min(twin, int(m.Block[i]))
		}
		return int(m.Block[i])
	}
	strata := make([]stratum, m.Blocks)
	for _, nodes := range clusters {
		r := stratumOf(nodes[0])
		if slices.ContainsFunc(nodes, func(i int32) bool { return stratumOf(i) != r }) {
			return &jackknife{in, []stratum{{acrossBlocks, len(clusters), clusters}}}
		}
		strata[r] = stratum{r, strata[r].size + 1, append(strata[r].clusters, nodes)}
	}
	return &jackknife{in, slices.DeleteFunc(strata, func(s stratum) bool { return s.clusters == nil })}
}

// eachNode makes a cluster of each node, kind by kind. In a directed network it holds both of the node's ends.
func eachNode(in *influence) (clusters [][]int32) {
	m := in.at.Model
	for _, kind := range membersOf(len(m.Block), in.table.Kind) {
		for k, i := range kind {
			if twin := m.Twin(i); twin == terms.NoEnd {
				clusters = append(clusters, kind[k:k+1])
			} else if twin > i {
				clusters = append(clusters, []int32{i, twin})
			}
		}
	}
	return clusters
}

// membersOf lists the nodes of each group that has any.
func membersOf(nodes int, group func(node int32) int32) (members [][]int32) {
	for i := range int32(nodes) {
		g := int(group(i))
		for len(members) <= g {
			members = append(members, nil)
		}
		members[g] = append(members[g], i)
	}
	return slices.DeleteFunc(members, func(nodes []int32) bool { return len(nodes) == 0 })
}

// eachChange visits changes whose sums of products are the stratum's part of the jackknife's covariance. It returns the sum over
// the deletions of the fourth power of each term's change.
func (d *deletion) eachChange(ctx context.Context, s stratum, visit func(Change)) (fourthPowers []float64) {
	termCount, n := d.at.Model.TermCount, float64(s.size)
	d.begin(s)
	emit := func(row []float64) {
		floats.Scale(math.Sqrt((n-1)/n), row[:len(d.pairs)])
		visit(Change{d.pairs, row[:len(d.pairs)], row[len(d.pairs):]})
	}
	// A block's deletions change only its own pairs, so as many rows as those can stand for all of them.
	var products *sumsOfProducts
	if s.block != acrossBlocks && 2*len(s.clusters) > 3*len(d.change) {
		products = newSumsOfProducts(len(d.change))
	}
	fourthPowers = make([]float64, termCount)
	for k, nodes := range s.clusters {
		if k%64 == 0 && ctx.Err() != nil {
			return fourthPowers
		}
		row := d.of(nodes)
		for t, b := range row[len(d.pairs):] {
			fourthPowers[t] += b * b * b * b
		}
		if products == nil {
			emit(row)
		} else {
			products.add(row)
		}
		analysis.ProgressOf(ctx).Add(len(nodes))
	}
	if products != nil {
		products.eachFactor(emit)
	}
	return fourthPowers
}

// A deletion computes the change from deleting a cluster, in buffers that it reuses.
type deletion struct {
	at      *likelihood.Point
	readers [2]*nodeReader // for the blocks that receive or have no role, and for those that send

	// Of the current stratum:
	acrossBlocks bool
	alone        bool    // it is one node of a mode, which cannot be deleted
	totalWeight  float64 // the sum of w over the dyads at its nodes

	pairs  []int     // those that the deletion changes
	place  []int     // of each of those among them
	weight []float64 // W of each of those; infinite for an empty or a complete pair, which stays so

	change []float64    // of those pairs, then of the terms
	held   [][2]float64 // the cluster's information in each of those pairs, at the pair's two ends
	byPair []float64    // scratch
}

func (j *jackknife) newDeletion() *deletion {
	count := j.influence.at.Model.Pairs.Len()
	return &deletion{
		at: j.influence.at, readers: [2]*nodeReader{j.influence.newReader(), j.influence.newReader()},
		place: make([]int, count), byPair: make([]float64, count),
	}
}

// begin turns to a stratum.
func (d *deletion) begin(s stratum) {
	at, m := d.at, d.at.Model
	d.acrossBlocks, d.alone, d.totalWeight = s.block == acrossBlocks, s.size == 1, 0
	if d.acrossBlocks {
		d.totalWeight = floats.Sum(at.EffectWeight)
		return
	}
	for _, r := range d.cover([]int{s.block}) {
		d.totalWeight += floats.Sum(at.EffectWeight[m.FirstEffect[r]:m.FirstEffect[r+1]])
	}
}

// cover lists the pairs of some blocks and of their twins. It returns all those blocks.
func (d *deletion) cover(blocks []int) []int {
	m := d.at.Model
	for _, r := range blocks {
		if twin := m.Pairs.Twin(r); twin != pairs.None {
			blocks = append(blocks, twin)
		}
	}
	slices.Sort(blocks)
	blocks = slices.Compact(blocks)
	d.pairs, d.weight = m.Pairs.AppendPairsOf(d.pairs[:0], blocks), d.weight[:0]
	for k, c := range d.pairs {
		d.place[c], d.weight = k, append(d.weight, d.at.PairWeight[c])
		if m.IsEmpty(c) || m.IsComplete(c) {
			d.weight[k] = math.Inf(1)
		}
	}
	d.change, d.held = analysis.Resized(d.change, len(d.pairs)+m.TermCount), analysis.Resized(d.held, len(d.pairs))
	return blocks
}

// leastRemainder keeps a change finite where a cluster holds all of a pair's information.
const leastRemainder = 1e-6

func (d *deletion) of(nodes []int32) []float64 {
	m := d.at.Model
	if d.acrossBlocks {
		blocks := make([]int, len(nodes))
		for k, i := range nodes {
			blocks[k] = int(m.Block[i])
		}
		d.cover(blocks)
	}
	clear(d.change)
	clear(d.held)
	termChange, clusterWeight := d.change[len(d.pairs):], 0.0
	for _, i := range nodes {
		r := int(m.Block[i])
		reader := d.readers[analysis.OneIf(r < m.Pairs.Rows())]
		reader.read(i)
		for s, to := m.Pairs.Partners(r); s < to; s++ {
			k := d.place[m.Pairs.Index(r, s)]
			d.change[k] += reader.residual[s]
			// A pair within a block has the node at both of its ends, with half the weight at each.
			d.held[k][analysis.OneIf(r > s)] += reader.weight[s] / 2
			d.held[k][analysis.OneIf(r >= s)] += reader.weight[s] / 2
		}
		floats.Add(termChange, reader.terms)
		clusterWeight += floats.Sum(reader.weight)
	}
	for k, weight := range d.weight {
		inverse := 1 / weight
		d.change[k] *= inverse / max((1-d.held[k][0]*inverse)*(1-d.held[k][1]*inverse), leastRemainder)
	}
	if m.Covariates.Mutual {
		d.couple()
	}
	if !d.alone {
		floats.Scale(1/max(1-clusterWeight/d.totalWeight, leastRemainder), termChange)
	}
	return d.change
}

// couple lets the levels of opposite pairs move together.
func (d *deletion) couple() {
	for k, c := range d.pairs {
		d.byPair[c] = d.change[k]
	}
	for _, c := range d.pairs {
		d.at.CouplePair(d.byPair, c)
	}
	for k, c := range d.pairs {
		d.change[k] = d.byPair[c]
	}
}
