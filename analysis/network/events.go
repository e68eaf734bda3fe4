package network

import (
	"errors"
	"iter"
	"slices"

	"blockfit/analysis/table"
)

// An EventLog lists ties with their times and layers, one row for each event. It is the contact sequence of Holme and Saramäki,
// "Temporal networks", Physics Reports 519, 97 (2012).
//
// Rows are sorted by time, layer, source, target and weight, so a period is one stretch of them. Without direction, the source
// is the lower end. A log never changes, and all the slices of a network share it.
type EventLog struct {
	Sources, Targets []int32
	Times            []float64 // nil without times; NaN where one is missing
	Layers           []int32   // nil without layers; an index in LayerNames, or Missing
	Weights          []float64 // nil when all are 1

	LayerNames []table.Value // all text or all numbers, in order
	Clock      Clock
}

// A Clock says what the times of events mean.
type Clock struct {
	Unit TimeUnit `json:"unit,omitempty"`
	// Zone is the time zone whose calendar the times are read on. It is empty if their origin is unknown.
	Zone   string  `json:"zone,omitempty"`
	Origin float64 `json:"origin,omitempty"` // of time 0, in seconds since 1970 UTC
}

// A TimeUnit is how a file gave its times.
type TimeUnit string

// The units. Dates, with or without a time of day, are held as seconds since 1970 UTC.
const (
	Seconds      TimeUnit = "seconds"
	Milliseconds TimeUnit = "milliseconds"
	Microseconds TimeUnit = "microseconds"
	Nanoseconds  TimeUnit = "nanoseconds"
	Years        TimeUnit = "years"
	Dates        TimeUnit = "dates"
	DateTimes    TimeUnit = "datetimes"
)

// A Merge is how the weights of a pair's events make the weight of its edge.
type Merge string

// The ways to merge. Under MergeAny, any event makes an edge of weight 1.
const (
	MergeAny  Merge = "any"
	MergeSum  Merge = "sum"
	MergeMax  Merge = "max"
	MergeMin  Merge = "min"
	MergeMean Merge = "mean"
)

// A Span is the rows of a log from From up to, but not including, To.
type Span struct{ From, To int32 }

// Spans are stretches of a log, in order and with gaps between them.
type Spans []Span

// Join appends rows that come after all the others.
func (s *Spans) Join(span Span) {
	if last := len(*s) - 1; last >= 0 && (*s)[last].To == span.From {
		(*s)[last].To = span.To
	} else {
		*s = append(*s, span)
	}
}

// Events are the rows of a log that add up to a network.
type Events struct {
	*EventLog
	Spans Spans
	Merge Merge
}

// NewEvents sorts rows that come in any order, in place. They must hold no self-loop.
func NewEvents(log EventLog, merge Merge, directed bool) *Events {
	if !directed {
		for k, source := range log.Sources {
			log.Sources[k], log.Targets[k] = min(source, log.Targets[k]), max(source, log.Targets[k])
		}
	}
	log.sort()
	return log.whole(merge).withoutUnused()
}

func (l *EventLog) whole(merge Merge) *Events {
	return &Events{l, Spans{{0, int32(len(l.Sources))}}, merge}
}

// Len returns the number of events.
func (e *Events) Len() int {
	count := 0
	for _, span := range e.Spans {
		count += int(span.To - span.From)
	}
	return count
}

// Rows yields the row of each event in the log, in order.
func (e *Events) Rows() iter.Seq[int] {
	return func(yield func(int) bool) {
		for _, span := range e.Spans {
			for row := span.From; row < span.To; row++ {
				if !yield(int(row)) {
					return
				}
			}
		}
	}
}

// Weighted reports whether an event may have another weight than 1.
func (e *Events) Weighted() bool { return e.Weights != nil && e.Merge != MergeAny }

// Weight returns the weight of a row.
func (e *Events) Weight(row int) float64 {
	if !e.Weighted() {
		return 1
	}
	return e.Weights[row]
}

// Layer returns the layer of a row, which may be missing.
func (l *EventLog) Layer(row int) table.Value {
	if l.Layers == nil || l.Layers[row] == Missing {
		return table.Value{}
	}
	return l.LayerNames[l.Layers[row]]
}

// Select returns other rows of the same log.
func (e *Events) Select(spans Spans) *Events { return &Events{e.EventLog, spans, e.Merge} }

// Filter returns the events whose rows keep accepts.
func (e *Events) Filter(keep func(row int) bool) *Events {
	var spans Spans
	for row := range e.Rows() {
		if keep(row) {
			spans.Join(Span{int32(row), int32(row + 1)})
		}
	}
	return e.Select(spans)
}

// Compact returns the same events in a log that holds nothing else. Equal events have equal compact logs.
func (e *Events) Compact() *Events {
	if e.Len() == len(e.Sources) && e.Weighted() == (e.Weights != nil) {
		return e
	}
	return e.copyRows().whole(e.Merge).withoutUnused()
}

func (e *Events) copyRows() *EventLog {
	log := *e.EventLog
	log.Sources, log.Targets = gather(e, e.Sources), gather(e, e.Targets)
	log.Times, log.Layers, log.Weights = gather(e, e.Times), gather(e, e.Layers), gather(e, e.Weights)
	return &log
}

func gather[T any](e *Events, column []T) []T {
	if column == nil {
		return nil
	}
	gathered := make([]T, 0, e.Len())
	for _, span := range e.Spans {
		gathered = append(gathered, column[span.From:span.To]...)
	}
	return gathered
}

// withoutUnused drops weights that say nothing and layers that no row has, from a log that is not yet shared.
func (e *Events) withoutUnused() *Events {
	if e.Merge == MergeAny || !slices.ContainsFunc(e.Weights, func(w float64) bool { return w != 1 }) {
		e.Weights = nil
	}
	if e.Weights == nil && e.Merge != MergeSum {
		e.Merge = MergeAny
	}
	used := make([]bool, len(e.LayerNames))
	for _, layer := range e.Layers {
		if layer != Missing {
			used[layer] = true
		}
	}
	if !slices.Contains(used, false) {
		return e
	}
	renumbered, _ := numberKept(used)
	for row, layer := range e.Layers {
		if layer != Missing {
			e.Layers[row] = int32(renumbered[layer])
		}
	}
	var names []table.Value
	for layer, name := range e.LayerNames {
		if used[layer] {
			names = append(names, name)
		}
	}
	e.LayerNames = names
	return e
}

// Check refuses events that do not fit a number of nodes, as those of a damaged file may not.
func (e *Events) Check(nodes int) error {
	rows := len(e.Sources)
	fits := func(length int) bool { return length == 0 || length == rows }
	sound := len(e.Targets) == rows && fits(len(e.Times)) && fits(len(e.Layers)) && fits(len(e.Weights))
	for _, span := range e.Spans {
		sound = sound && 0 <= span.From && span.From <= span.To && int(span.To) <= rows
		for row := span.From; sound && row < span.To; row++ {
			sound = max(uint32(e.Sources[row]), uint32(e.Targets[row])) < uint32(nodes) &&
				(e.Layers == nil || Missing <= e.Layers[row] && int(e.Layers[row]) < len(e.LayerNames))
		}
	}
	if !sound {
		return errors.New("network: the events do not fit the nodes")
	}
	return nil
}

// moved returns the events with their ends renumbered, in a log of their own.
func (e *Events) moved(renumbered []int, directed bool) *Events {
	log := e.copyRows()
	for k := range log.Sources {
		log.Sources[k], log.Targets[k] = int32(renumbered[log.Sources[k]]), int32(renumbered[log.Targets[k]])
	}
	return NewEvents(*log, e.Merge, directed)
}

// sort puts the rows in their canonical order.
func (l *EventLog) sort() {
	time := func(row int) uint64 {
		if l.Times == nil {
			return 0
		}
		return OrderedBits(l.Times[row])
	}
	key := func(row int) sortKey {
		layer := Missing
		if l.Layers != nil {
			layer = l.Layers[row]
		}
		return sortKey{time(row), pack(layer-Missing, l.Sources[row]), pack(l.Targets[row], int32(row))}
	}
	unsorted := slices.Clone(l.Weights)
	sortRows(len(l.Sources), time, key, func(from int, sorted []sortKey) { l.put(from, sorted, unsorted) })
}

// put writes the rows from one on, given their sorted keys and the weights as they were listed.
func (l *EventLog) put(from int, keys []sortKey, weights []float64) {
	for k, key := range keys {
		row := from + k
		layer, source := unpack(key[1])
		target, was := unpack(key[2])
		l.Sources[row], l.Targets[row] = source, target
		if l.Times != nil {
			l.Times[row] = FromOrderedBits(key[0])
		}
		if l.Layers != nil {
			l.Layers[row] = layer + Missing
		}
		if l.Weights != nil {
			l.Weights[row] = weights[was]
		}
	}
	for a, b := 0, 1; l.Weights != nil && a < len(keys); b++ {
		if b == len(keys) || keys[b][0] != keys[a][0] || keys[b][1] != keys[a][1] || l.Targets[from+b] != l.Targets[from+a] {
			slices.Sort(l.Weights[from+a : from+b])
			a = b
		}
	}
}
