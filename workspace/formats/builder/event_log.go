package builder

import (
	"errors"
	"math"
	"slices"

	"blockfit/analysis"
	"blockfit/analysis/network"
	"blockfit/workspace/formats/option"
	"blockfit/workspace/formats/times"
)

// each visits every event: each time of an edge, and each edge that has none.
func (e *resolvedEvents) each(visit func(edge int, t float64)) {
	for k, t := range e.values {
		visit(e.edgeOf(k), t)
	}
	for edge, timed := range e.timed() {
		if !timed {
			visit(edge, math.NaN())
		}
	}
}

// edgeOf returns the edge of the time k.
func (e *resolvedEvents) edgeOf(k int) int {
	if e.timeEdges == nil {
		return k
	}
	return int(e.timeEdges[k])
}

// timed tells which edges were given a cell for their time.
func (e *resolvedEvents) timed() []bool {
	timed := make([]bool, len(e.directions))
	for k := range e.values {
		timed[e.edgeOf(k)] = true
	}
	return timed
}

// An occasion is a pair of nodes, in the order listed, at one time and in one layer.
type occasion struct {
	time                  uint64
	layer, source, target int32
}

func (o occasion) opposite() occasion { return occasion{o.time, o.layer, o.target, o.source} }

func (e *resolvedEvents) occasionOf(edge int, t float64) occasion {
	o := occasion{time: network.OrderedBits(t), source: e.ends[2*edge], target: e.ends[2*edge+1]}
	if e.layers != nil {
		o.layer = e.layers.Codes[edge]
	}
	return o
}

func (e *resolvedEvents) weight(edge int) float64 {
	if e.weights == nil {
		return 1
	}
	return e.weights[edge]
}

// symmetric reports whether every arc has its opposite on the same occasion. Matrices may be symmetric only when added up.
func (e *resolvedEvents) symmetric() bool {
	weights := map[occasion]float64{}
	e.each(func(edge int, t float64) {
		if e.directions[edge] == Arc {
			weights[e.occasionOf(edge, t)] += e.weight(edge)
		}
	})
	for o, weight := range weights {
		if weights[o.opposite()] != weight {
			return false
		}
	}
	return true
}

// A doubtfulRepeats is the error for weighted rows of one pair that may be separate ties, or one tie listed from both ends.
type doubtfulRepeats struct{ error }

func (d doubtfulRepeats) Unwrap() error { return d.error }

// settleRepeats ends that doubt by the times and layers. Rows of different occasions add up, and a row that only repeats
// another from the other end gets no weight. It reports false if the doubt remains within an occasion.
func (e *resolvedEvents) settleRepeats() bool {
	const several = -1
	listed := make(map[occasion]int, len(e.directions))
	e.each(func(edge int, t float64) {
		o := e.occasionOf(edge, t)
		if _, repeated := listed[o]; repeated {
			edge = several
		}
		listed[o] = edge
	})
	for o, edge := range listed {
		twin, mirrored := listed[o.opposite()]
		if !mirrored || o.source >= o.target {
			continue
		}
		if edge == several || twin == several || e.weights[edge] != e.weights[twin] {
			return false
		}
		e.weights[twin] = 0
	}
	return true
}

// edgesWith is [merger.edges] for listings that may have times and layers.
func (m *merger) edgesWith(e *resolvedEvents) (edges network.Adjacency, directed bool, err error) {
	if e != nil && m.IsMatrix && !e.symmetric() {
		m.IsMatrix = false
	}
	edges, directed, err = m.edges()
	_, doubtful := errors.AsType[doubtfulRepeats](err)
	if !doubtful || e == nil || directed || e.hasSpells || !e.settleRepeats() {
		return edges, directed, err
	}
	m.Warnings.Addf(EventsAdded, "added up the weights of a pair's rows, in whichever order they name its nodes; "+
		"if the rows are arcs, pass %s", option.Directed)
	m.Options.Merge = string(network.MergeSum)
	m.loops, m.merged, m.zeros = 0, 0, 0
	return m.edges()
}

// mergeOfEvents returns the rule by which the events give the weights that the merger gave.
func (m *merger) mergeOfEvents(e *resolvedEvents) network.Merge {
	switch {
	case e.weights == nil && m.Options.Merge != string(network.MergeSum):
		return network.MergeAny
	case e.hasSpells && e.values != nil: // an edge has its weight once, however many times it has
		return network.MergeMax
	case m.Options.Merge != "":
		return network.Merge(m.Options.Merge)
	case m.mirror != nil:
		return network.MergeMax
	}
	return network.MergeSum
}

// withEvents gives the network the events that it was merged from.
func (m *merger) withEvents(net *network.Network, e *resolvedEvents) (*network.Network, error) {
	merge := m.mergeOfEvents(e)
	events := network.NewEvents(m.logOf(e, net.Directed(), merge), merge, net.Directed())
	if (e.hasSpells || m.madeArcs) && !net.AddsUp(events) {
		fault := analysis.Errorf("some pairs are listed in several ways, so that their weights cannot be shared out among "+
			"their times and layers; pass %s", option.Merge.Set("max"))
		if m.Options.timesAreAsked() || m.Options.Layer != "" || m.Relations.All() {
			return nil, fault
		}
		m.Warnings.Addf(TimesIgnored, "set aside the times and layers, because %s", fault)
		m.TimeName, m.LayerName = "", ""
		return net, nil
	}
	if e.values == nil {
		return net.WithEvents(events), nil
	}
	listed, lines := e.values, e.timeLines
	if lines == nil {
		lines = slices.Clip(e.lines[:len(listed)])
	}
	if untimed := slices.Index(e.timed(), false); untimed >= 0 {
		listed, lines = append(listed, math.NaN()), append(lines, e.lines[untimed])
	}
	return net.WithEvents(events), times.WarnOfDoubts(listed, lines, events.EventLog, &m.Warnings)
}

// logOf lists the events as the merger treated their edges: without loops, and with two arcs for an edge among arcs.
func (m *merger) logOf(e *resolvedEvents, directed bool, merge network.Merge) network.EventLog {
	rows := max(len(e.directions), len(e.values))
	log := network.EventLog{Sources: make([]int32, 0, rows), Targets: make([]int32, 0, rows), Clock: e.clock}
	if e.values != nil {
		log.Times = make([]float64, 0, rows)
	}
	if e.layers != nil {
		log.Layers, log.LayerNames = make([]int32, 0, rows), e.layers.Levels
	}
	add := func(edge int, t float64, source, target int32) {
		log.Sources, log.Targets = append(log.Sources, source), append(log.Targets, target)
		if e.values != nil {
			log.Times = append(log.Times, t)
		}
		if e.layers != nil {
			log.Layers = append(log.Layers, e.layers.Codes[edge])
		}
		if e.weights != nil {
			log.Weights = append(roomFor(log.Weights, 1), e.weights[edge])
		}
	}
	zerosCount := merge == network.MergeMin || merge == network.MergeMean
	e.each(func(edge int, t float64) {
		source, target, d := e.ends[2*edge], e.ends[2*edge+1], e.directions[edge]
		if source == target || e.weight(edge) == 0 && !zerosCount || m.halved && d == Arc && source > target {
			return
		}
		add(edge, t, source, target)
		if directed && m.twoWay(d) {
			add(edge, t, target, source)
		}
	})
	return log
}
