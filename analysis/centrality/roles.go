package centrality

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/stat"

	"blockfit/analysis"
	"blockfit/analysis/network"
	"blockfit/analysis/partition"
)

// Roles say how each node stands to some blocks. They count the edges between nodes that both have a block, whatever their
// weights.
type Roles struct {
	Names  []string `json:"labels"` // of the blocks
	Blocks []int32  `json:"block"`  // of each node, or [network.Missing]
	// Participation is 1 - sum_s (k_is / k_i)^2, where node i has k_is of its k_i edges to block s. WithinZ is k_ir for its own
	// block r, in standard deviations from the mean of that block. Arcs count at both ends. See Guimerà and Amaral, Nature 433,
	// 895 (2005).
	Participation []analysis.Float `json:"participation"`
	WithinZ       []analysis.Float `json:"within_z"`
	Brokerage     `json:"brokerage"`
}

// Brokerage counts, for each node v, the paths a → v → c that have no arc from a to c, by the blocks of the three. An edge is
// an arc each way. See Gould and Fernandez, Sociological Methodology 19, 89 (1989).
type Brokerage struct {
	Coordinator    []int64 `json:"coordinator"`    // all three are in one block
	Itinerant      []int64 `json:"itinerant"`      // a and c are in one block, and v in another
	Representative []int64 `json:"representative"` // a and v are in one block, and c in another
	Gatekeeper     []int64 `json:"gatekeeper"`     // v and c are in one block, and a in another
	Liaison        []int64 `json:"liaison"`        // all three differ
}

// role returns the counts that a path belongs to, given the blocks of its nodes.
func (b *Brokerage) role(a, v, c int32) []int64 {
	switch {
	case a == v && v == c:
		return b.Coordinator
	case a == c:
		return b.Itinerant
	case a == v:
		return b.Representative
	case v == c:
		return b.Gatekeeper
	}
	return b.Liaison
}

func measureRoles(net *network.Network, by *network.Attribute) *Roles {
	blocks, n := by.Codes, net.NodeCount()
	if slices.Contains(blocks, network.Missing) {
		net = net.FilterEdges(func(e network.Edge) bool { return min(blocks[e.Source], blocks[e.Target]) != network.Missing })
	}
	r := &Roles{Blocks: blocks, Participation: make([]analysis.Float, n), WithinZ: make([]analysis.Float, n)}
	for _, level := range by.Levels {
		r.Names = append(r.Names, level.String())
	}
	r.Brokerage = Brokerage{make([]int64, n), make([]int64, n), make([]int64, n), make([]int64, n), make([]int64, n)}

	out, in := net.Forward(), net.Backward()
	ties := make([]blockTies, len(by.Levels))
	within := make([]float64, n)
	var touched []int32
	for v, own := range blocks {
		touched = touched[:0]
		for end, rows := range []network.Adjacency{out, in} {
			for _, j := range rows.Row(v) {
				if ties[blocks[j]] == (blockTies{}) {
					touched = append(touched, blocks[j])
				}
				ties[blocks[j]].add(end == 0 || !net.Directed(), end == 1 || !net.Directed())
			}
		}
		r.Participation[v], r.WithinZ[v] = analysis.NoFloat(), analysis.NoFloat()
		if len(touched) > 0 {
			within[v] = float64(ties[own].out + ties[own].in)
			r.countPaths(v, ties, touched)
		}
		for _, s := range touched {
			ties[s] = blockTies{}
		}
	}
	r.standardise(within)
	r.dropUnbrokered(net)
	return r
}

// blockTies are the arcs from one node to a block, and from the block to it.
type blockTies struct{ out, in int64 }

func (t *blockTies) add(out, in bool) {
	t.out += int64(analysis.OneIf(out))
	t.in += int64(analysis.OneIf(in))
}

// countPaths sets a node's participation, and counts all the paths of two arcs through it.
func (r *Roles) countPaths(v int, ties []blockTies, touched []int32) {
	var all blockTies
	var sameEnds, squares int64
	for _, s := range touched {
		t := ties[s]
		all = blockTies{all.out + t.out, all.in + t.in}
		sameEnds += t.in * t.out
		squares += (t.in + t.out) * (t.in + t.out)
	}
	degree := float64(all.out + all.in)
	r.Participation[v] = analysis.Float(1 - float64(squares)/(degree*degree))

	own := ties[r.Blocks[v]]
	others := blockTies{all.out - own.out, all.in - own.in}
	r.Coordinator[v] = own.in * own.out
	r.Itinerant[v] = sameEnds - own.in*own.out
	r.Representative[v] = own.in * others.out
	r.Gatekeeper[v] = others.in * own.out
	r.Liaison[v] = others.in*others.out - r.Itinerant[v]
}

// standardise sets WithinZ, which does not exist in a block whose nodes all have the same number of edges inside it.
func (r *Roles) standardise(within []float64) {
	for _, members := range partition.Members(r.Blocks) {
		values := make([]float64, len(members))
		for k, i := range members {
			values[k] = within[i]
		}
		mean, sd := stat.PopMeanStdDev(values, nil)
		for _, i := range members {
			r.WithinZ[i] = analysis.Float((within[i] - mean) / sd)
		}
	}
}

// dropUnbrokered takes away the paths that return to their start, and those whose ends are joined. The latter lie in triangles,
// each of which is found once from its node of least degree: Chiba and Nishizeki, SIAM J. Comput. 14, 210 (1985).
func (r *Roles) dropUnbrokered(net *network.Network) {
	drop := func(a, v, c int32) { r.role(r.Blocks[a], r.Blocks[v], r.Blocks[c])[v]-- }
	dropIf := func(transitive bool, a, v, c int32) {
		if transitive {
			drop(a, v, c)
		}
	}
	upwards := linksUpwards(net)
	fromFirst := make([]link, len(upwards)) // the first node's link to each other node, if it has one
	for i, links := range upwards {
		i := int32(i)
		for _, ij := range links {
			fromFirst[ij.to] = ij
			if ij.out && ij.in {
				drop(ij.to, i, ij.to)
				drop(i, ij.to, i)
			}
		}
		for _, ij := range links {
			for _, jk := range upwards[ij.to] {
				ik := fromFirst[jk.to]
				if !ik.out && !ik.in {
					continue
				}
				j, k := ij.to, jk.to
				dropIf(ij.out && jk.out && ik.out, i, j, k)
				dropIf(jk.in && ij.in && ik.in, k, j, i)
				dropIf(ij.in && ik.out && jk.out, j, i, k)
				dropIf(ik.in && ij.out && jk.in, k, i, j)
				dropIf(ik.out && jk.in && ij.out, i, k, j)
				dropIf(jk.out && ik.in && ij.in, j, k, i)
			}
		}
		for _, ij := range links {
			fromFirst[ij.to] = link{}
		}
	}
}

// A link says whether a node has an arc to another, and one from it.
type link struct {
	to      int32
	out, in bool
}

// linksUpwards lists each pair of joined nodes at the one of lower degree.
func linksUpwards(net *network.Network) [][]link {
	degrees := net.Degrees()
	upwards := make([][]link, net.NodeCount())
	for e := range net.Edges() {
		i, j := e.Source, e.Target
		returned := !net.Directed() || net.Weight(j, i) > 0
		switch {
		case cmp.Or(cmp.Compare(degrees[i], degrees[j]), cmp.Compare(i, j)) < 0:
			upwards[i] = append(upwards[i], link{j, true, returned})
		case !net.Directed() || !returned: // the opposite arc lists a returned one
			upwards[j] = append(upwards[j], link{i, returned, true})
		}
	}
	return upwards
}
