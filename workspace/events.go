package workspace

// How events become objects. A log is stored once, and each version that has events names the spans of it that are its own.
// So a slice takes a few bytes, and depends on no rule that a later SQLite might read in another way.

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"math"

	"blockfit/analysis"
	"blockfit/analysis/network"
	"blockfit/analysis/table"
)

// A storedLog is a log of events as objects, beside the log itself.
type storedLog struct {
	log                                 *network.EventLog
	about, ends, times, layers, weights object
}

// logAbout is what the rows of a log need to be understood.
type logAbout struct {
	Clock        network.Clock `json:"clock"`
	LayerTexts   []string      `json:"layer_texts,omitempty"`
	LayerNumbers []float64     `json:"layer_numbers,omitempty"`
}

func (s *storedLog) objects() []namedObject {
	return []namedObject{
		{"log:about", &s.about}, {"log:ends", &s.ends}, {"log:times", &s.times}, {"log:layers", &s.layers},
		{"log:weights", &s.weights},
	}
}

func (s *storedLog) hash() string {
	return hashOf(s.about.hash, s.ends.hash, s.times.hash, s.layers.hash, s.weights.hash)
}

func encodeLog(log *network.EventLog) *storedLog {
	s := &storedLog{log: log}
	about := logAbout{Clock: log.Clock}
	for _, name := range log.LayerNames {
		if name.Kind == table.KindText {
			about.LayerTexts = append(about.LayerTexts, name.Text)
		} else {
			about.LayerNumbers = append(about.LayerNumbers, name.Number+0) // which is never -0
		}
	}
	spelled, _ := json.Marshal(about) //nolint:errchkjson // the numbers are finite
	s.about = newObject(true, spelled)
	tasks := []func(){
		func() { s.ends = encodeEnds(log) },
		func() { s.times = encodeTimes(log.Times) },
		func() {
			s.layers = varintObject(len(log.Layers), func(i int) uint64 { return uint64(log.Layers[i] + 1) })
		},
		func() { s.weights = encodeWeights(log.Weights) },
	}
	analysis.Parallel(len(tasks), func(i int) { tasks[i]() })
	return s
}

// varintObject packs n numbers in as few bytes as each needs. It is the zero object if there are none.
func varintObject(n int, value func(i int) uint64) object {
	if n == 0 {
		return object{}
	}
	var parts [][]byte
	size := 0
	for from := 0; from < n; from += valuesPerBlob {
		part := make([]byte, 0, size+size/8)
		for i := from; i < min(n, from+valuesPerBlob); i++ {
			part = binary.AppendUvarint(part, value(i))
		}
		parts, size = append(parts, part), len(part)
	}
	return newObject(false, parts...)
}

func decodeVarints[T any](o object, convert func(uint64) T) []T {
	if o.hash == "" {
		return nil
	}
	values := make([]T, 0, min(len(o.parts)*valuesPerBlob, len(o.parts)*len(o.parts[0])))
	for _, part := range o.parts {
		for value, length := binary.Uvarint(part); length > 0; value, length = binary.Uvarint(part) {
			values, part = append(values, convert(value)), part[length:]
		}
	}
	return values
}

// encodeEnds packs all the sources, and then all the targets.
func encodeEnds(log *network.EventLog) object {
	rows := len(log.Sources)
	return varintObject(2*rows, func(i int) uint64 {
		if i < rows {
			return uint64(log.Sources[i])
		}
		return uint64(log.Targets[i-rows])
	})
}

// encodeTimes packs the steps from each time to the next, as differences of their [network.OrderedBits].
func encodeTimes(times []float64) object {
	return varintObject(len(times), func(i int) uint64 {
		if i == 0 {
			return network.OrderedBits(times[0])
		}
		return network.OrderedBits(times[i]) - network.OrderedBits(times[i-1])
	})
}

func (s *storedLog) decode() error {
	var about logAbout
	if len(s.about.parts) != 1 || json.Unmarshal(s.about.parts[0], &about) != nil {
		return errors.New("a log of events does not say what its times and layers are")
	}
	log := &network.EventLog{Clock: about.Clock}
	for _, name := range about.LayerTexts {
		log.LayerNames = append(log.LayerNames, table.Text(name))
	}
	for _, name := range about.LayerNumbers {
		log.LayerNames = append(log.LayerNames, table.Number(name))
	}
	var ends []int32
	var ordered uint64
	nextTime := func(step uint64) float64 {
		ordered += step
		return network.FromOrderedBits(ordered)
	}
	tasks := []func(){
		func() { ends = decodeVarints(s.ends, func(node uint64) int32 { return int32(node) }) },
		func() { log.Times = decodeVarints(s.times, nextTime) },
		func() { log.Layers = decodeVarints(s.layers, func(code uint64) int32 { return int32(code) - 1 }) },
		func() { log.Weights = decodeWeights(s.weights) },
	}
	analysis.Parallel(len(tasks), func(i int) { tasks[i]() })
	log.Sources, log.Targets = ends[:len(ends)/2], ends[len(ends)/2:]
	s.log = log
	return nil
}

// storedEvents are the events of one version. The zero storedEvents stand for none.
type storedEvents struct {
	log          *storedLog
	merge, spans object
	hash         string // of the events alone, whatever else their log holds
}

func (e *storedEvents) ownObjects() []namedObject {
	return []namedObject{{"events:merge", &e.merge}, {"events:spans", &e.spans}}
}

// encodeEvents leaves the log to the caller unless the events are all of it. known is a log that is encoded already, or nil.
func encodeEvents(events *network.Events, known *storedLog) storedEvents {
	if events == nil {
		return storedEvents{}
	}
	e := storedEvents{log: known, merge: newObject(true, []byte(events.Merge))}
	spans := events.Spans
	e.spans = varintObject(2*len(spans), func(i int) uint64 { // the gap before each span, and its length
		switch span := spans[i/2]; {
		case i%2 == 1:
			return uint64(span.To - span.From)
		case i == 0:
			return uint64(span.From)
		default:
			return uint64(span.From - spans[i/2-1].To)
		}
	})
	own := known
	compact := events.Compact()
	if known == nil || known.log != compact.EventLog {
		own = encodeLog(compact.EventLog)
	}
	if own.log == events.EventLog {
		e.log = own
	}
	e.hash = hashOf(own.hash(), string(compact.Merge))
	return e
}

func (e *storedEvents) decode(nodes int) (*network.Events, error) {
	if len(e.merge.parts) != 1 {
		return nil, errors.New("some events do not say how they add up")
	}
	events := &network.Events{EventLog: e.log.log, Merge: network.Merge(e.merge.parts[0])}
	end := int32(0)
	steps := decodeVarints(e.spans, func(step uint64) int32 { return int32(min(step, math.MaxInt32)) })
	for ; len(steps) > 1; steps = steps[2:] {
		events.Spans = append(events.Spans, network.Span{From: end + steps[0], To: end + steps[0] + steps[1]})
		end += steps[0] + steps[1]
	}
	return events, events.Check(nodes)
}

// getEvents reads a version's events. The workspace keeps the latest log, which the next slice is likely to share.
func (t *transaction) getEvents(v Version) (e storedEvents, err error) {
	hashes, err := t.objectHashes(v.entry)
	if err != nil {
		return e, err
	}
	e.log = &storedLog{}
	for _, o := range e.log.objects() {
		o.hash = hashes[o.name]
	}
	if latest := t.latestLog.Load(); latest != nil && latest.hash() == e.log.hash() {
		e.log = latest
		return e, t.getObjects(v.entry, e.ownObjects())
	}
	if err := t.getObjects(v.entry, append(e.log.objects(), e.ownObjects()...)); err != nil {
		return e, err
	}
	if err := e.log.decode(); err != nil {
		return e, t.damaged(err)
	}
	t.latestLog.Store(e.log)
	return e, nil
}
