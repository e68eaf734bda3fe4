package builder

import (
	"context"
	"math"
	"slices"

	"blockfit/analysis"
	"blockfit/analysis/network"
	"blockfit/analysis/table"
	"blockfit/workspace/formats/option"
	"blockfit/workspace/formats/text"
)

// A merger turns the edges that a builder has listed into distinct ones.
type merger struct {
	*Builder
	ctx context.Context
	ids []string // in byte order, as the builder's ends now number them

	unobserved *network.Dyads // ordered; nil if every pair was observed

	loops, merged, zeros int
	bothWays             int      // the pairs that were listed in both orders
	repeat, mirror       *listing // the first seen of each
	scratch              []float64

	madeArcs bool // undirected edges became two arcs each
	halved   bool // symmetric arcs became undirected edges
}

// A listing is one listed edge, stored under one of its ends. From the highest bits down it holds
// the other end, whether the ends were swapped, and the edge's place in the file.
type listing uint64

func (l listing) other() int32  { return int32(l >> 33) }
func (l listing) swapped() bool { return l>>32&1 == 1 }
func (l listing) place() int    { return int(uint32(l)) }

// edges decides the network's direction and merges its edges.
func (m *merger) edges() (edges network.Adjacency, directed bool, err error) {
	var listed [Undirected + 1]int
	for k, d := range m.directions {
		if d == Unstated {
			d = m.DefaultDirection
			m.directions[k] = d
		}
		listed[d]++
	}
	directed = m.Options.Directed || listed[Arc] > 0 || len(m.Lines) == 0 && m.DefaultDirection == Arc
	directed = directed || !isSymmetric(m.unobserved)
	if m.Options.Undirected || !directed {
		edges, err = m.merge(false, func(Direction) bool { return true })
		if listed[Undirected] == 0 {
			m.suggestDirection(len(edges.Neighbours))
		}
		return edges, false, err
	}
	edges, err = m.merge(true, func(d Direction) bool { return !m.twoWay(d) })
	if err != nil {
		return edges, true, err
	}
	if m.twoWay(Unstated) && listed[Unstated] > 0 || listed[Undirected] > 0 {
		edges, err = m.addBothWays(edges)
		if err != nil {
			return edges, true, err
		}
	}
	if m.IsMatrix && !m.Options.Directed && isSymmetric(m.unobserved) {
		return m.undirectedIfSymmetric(edges)
	}
	return edges, true, nil
}

// twoWay reports whether a listing stands for two arcs in a directed network.
func (m *merger) twoWay(d Direction) bool {
	return d == Undirected || d == Unstated && !m.Options.Directed
}

// suggestDirection warns of a list that looks like arcs. An undirected list has each pair once, or else each pair twice.
func (m *merger) suggestDirection(pairs int) {
	many := m.bothWays >= max(2, pairs/20) && m.bothWays < pairs
	if many && !m.Options.Undirected && m.Options.Merge == "" {
		m.Warnings.Addf(MayBeDirected, "%d of the %d pairs are listed both ways, and were merged; if the rows are arcs, pass %s",
			m.bothWays, pairs, option.Directed)
	}
}

// merge combines the listings of each pair, among those whose direction is wanted.
func (m *merger) merge(directed bool, wanted func(Direction) bool) (network.Adjacency, error) {
	offsets, listings := m.sortByEnds(directed, wanted)
	out := network.Adjacency{Offsets: make([]int, len(offsets)), Neighbours: make([]int32, 0, len(listings))}
	weighted := m.weights != nil || m.Options.Merge == "sum"
	if weighted {
		out.Weights = make([]float64, 0, len(listings))
	}
	m.repeat, m.mirror = nil, nil
	for node := range m.ids {
		if node%4096 == 0 && m.ctx.Err() != nil {
			return out, m.ctx.Err()
		}
		for row := listings[offsets[node]:offsets[node+1]]; len(row) > 0; {
			size := 1
			for size < len(row) && row[size].other() == row[0].other() {
				size++
			}
			weight, err := m.combine(row[:size])
			switch {
			case err != nil:
				return out, err
			case weight == 0:
				m.zeros += size
			default:
				m.merged += size - 1
				m.bothWays += analysis.OneIf(row[0].swapped() != row[size-1].swapped())
				out.Neighbours = append(out.Neighbours, row[0].other())
				if weighted {
					out.Weights = append(out.Weights, weight)
				}
			}
			row = row[size:]
		}
		out.Offsets[node+1] = len(out.Neighbours)
	}
	if m.repeat != nil && m.mirror != nil {
		return out, doubtfulRepeats{text.ErrorAt(m.lineOf(*m.repeat),
			"%s is repeated, and %s is listed both ways (line %d), so this may be a log of events; "+
				"say how rows combine with %s, max, min or mean, or pass %s",
			m.pair(*m.repeat), m.pair(*m.mirror), m.lineOf(*m.mirror), option.Merge.Set("sum"), option.Directed)}
	}
	return out, nil
}

// sortByEnds sorts the wanted edges by their ends, and sets loops aside. An undirected edge goes under
// its lower end.
func (m *merger) sortByEnds(directed bool, wanted func(Direction) bool) (offsets []int, listings []listing) {
	want := [...]bool{wanted(Unstated), wanted(Arc), wanted(Undirected)}
	ends := func(k int) (node, other int32, swapped listing) {
		node, other = m.Ends[2*k], m.Ends[2*k+1]
		if directed {
			return node, other, 0
		}
		return min(node, other), max(node, other), listing(uint32(other-node) >> 31)
	}
	offsets = make([]int, len(m.ids)+2)
	for k, d := range m.directions {
		if node, other, _ := ends(k); want[d] && node != other {
			offsets[node+2]++
		} else if want[d] {
			m.loops++
		}
	}
	for i := 2; i < len(offsets); i++ {
		offsets[i] += offsets[i-1]
	}
	listings = make([]listing, offsets[len(offsets)-1])
	for k, d := range m.directions {
		if node, other, swapped := ends(k); want[d] && node != other {
			listings[offsets[node+1]] = listing(other)<<33 | swapped<<32 | listing(k)
			offsets[node+1]++
		}
	}
	const rowsPerTask = 4096
	analysis.Parallel(len(m.ids)/rowsPerTask+1, func(task int) {
		for node := task * rowsPerTask; node < min((task+1)*rowsPerTask, len(m.ids)); node++ {
			slices.Sort(listings[offsets[node]:offsets[node+1]])
		}
	})
	return offsets[:len(m.ids)+1], listings
}

// combine returns the weight of a pair from all its listings.
func (m *merger) combine(pair []listing) (float64, error) {
	switch {
	case m.weights == nil && m.Options.Merge == "sum":
		return float64(len(pair)), nil
	case m.weights == nil:
		return 1, nil
	case len(pair) == 1:
		return m.weights[pair[0].place()], nil
	}
	weights := m.scratch[:0]
	for _, l := range pair {
		weights = append(weights, m.weights[l.place()])
	}
	m.scratch = weights
	slices.Sort(weights) // so that the rounding of the sum does not depend on the order of rows
	least, most, sum := weights[0], weights[len(weights)-1], 0.0
	for _, weight := range weights {
		sum += weight
	}
	last := &pair[len(pair)-1]
	mirrored := pair[0].swapped() != last.swapped()
	switch {
	case m.Options.Merge == "min":
		return least, nil
	case m.Options.Merge == "max" || most == 0:
		return most, nil
	case math.IsInf(sum, 0):
		return 0, text.ErrorAt(m.lineOf(*last), "the weights of %s add up to more than a number can hold; rescale them",
			m.pair(*last))
	case m.Options.Merge == "mean":
		return min(max(sum/float64(len(weights)), least), most), nil
	case m.Options.Merge == "sum":
		return sum, nil
	case mirrored && len(pair) == 2 && least != most:
		first, second := pair[0], pair[1]
		if first.place() > second.place() {
			first, second = second, first
		}
		return 0, doubtfulRepeats{text.ErrorAt(m.lineOf(second),
			"%s has weight %v, but %v the other way (line %d); combine them with %s, max, min or mean, or pass %s",
			m.pair(second), table.Number(m.weights[second.place()]), table.Number(m.weights[first.place()]), m.lineOf(first),
			option.Merge.Set("sum"), option.Directed)}
	}
	if m.repeat == nil && (!mirrored || len(pair) > 2) {
		m.repeat = last
	}
	if !mirrored {
		return sum, nil
	}
	if m.mirror == nil {
		m.mirror = last
	}
	return most, nil
}

func (m *merger) lineOf(l listing) int { return int(m.Lines[l.place()]) }

func (m *merger) pair(l listing) string {
	return text.Quote(m.ids[m.Ends[2*l.place()]]) + " to " + text.Quote(m.ids[m.Ends[2*l.place()+1]])
}

// addBothWays adds each undirected edge to the arcs, once in each direction.
func (m *merger) addBothWays(arcs network.Adjacency) (network.Adjacency, error) {
	m.madeArcs = true
	edges, err := m.merge(false, m.twoWay)
	if err != nil {
		return arcs, err
	}
	if !m.IsMatrix && len(edges.Neighbours) > 0 {
		m.Warnings.Addf(EdgesMadeArcs, "the network is directed, so %s became two arcs each",
			analysis.Count(len(edges.Neighbours), "undirected edge"))
	}
	// List the three sets of arcs afresh, so that an arc which doubles an edge merges like any repeat.
	weighted := m.weights != nil || m.Options.Merge == "sum"
	m.Ends, m.weights = nil, nil
	list := func(from network.Adjacency, swap bool) {
		for i := range m.ids {
			for k := from.Offsets[i]; k < from.Offsets[i+1]; k++ {
				if swap {
					m.Ends = append(m.Ends, from.Neighbours[k], int32(i))
				} else {
					m.Ends = append(m.Ends, int32(i), from.Neighbours[k])
				}
				if weighted {
					m.weights = append(m.weights, from.Weights[k])
				}
			}
		}
	}
	list(arcs, false)
	list(edges, false)
	list(edges, true)
	m.directions, m.Lines = make([]Direction, len(m.Ends)/2), make([]int32, len(m.Ends)/2)
	return m.merge(true, func(Direction) bool { return true })
}

func (m *merger) undirectedIfSymmetric(arcs network.Adjacency) (edges network.Adjacency, directed bool, err error) {
	whole, err := network.New(m.ids, arcs, true)
	if err != nil {
		return arcs, true, err
	}
	forward, backward := whole.Forward(), whole.Backward()
	if slices.Equal(forward.Offsets, backward.Offsets) && slices.Equal(forward.Neighbours, backward.Neighbours) &&
		slices.Equal(forward.Weights, backward.Weights) {
		m.merged += whole.EdgeCount() / 2
		m.halved = true
		return whole.FilterEdges(func(e network.Edge) bool { return e.Source < e.Target }).Forward(), false, nil
	}
	return arcs, true, nil
}
