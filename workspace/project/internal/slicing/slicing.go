// Package slicing cuts a network into slices by conditions on its edges, and names them.
package slicing

import (
	"context"
	"fmt"
	"strings"
	"unicode"

	"blockfit/analysis"
	"blockfit/analysis/network"
	"blockfit/workspace/clock"
	"blockfit/workspace/where"
)

// A Rule says which events to keep, and how to divide them. Either part may be empty.
type Rule struct{ EdgesWhere, Split string }

// A Series is the slices of a network under a rule. Without a split, it has one slice, whose key is empty.
type Series struct {
	Keys     []string // in order
	Unsliced int      // the events that the rule keeps, but for which the split has no value

	whole  *network.Network
	none   *network.Events
	events map[string]*network.Events // by key
}

// Cut applies a rule. The series has no key if the rule keeps no event.
func Cut(ctx context.Context, net *network.Network, rule Rule) (_ *Series, err error) {
	events := net.EventsOrEdges()
	s := &Series{whole: net, none: events.Select(nil), events: map[string]*network.Events{}}
	if rule.EdgesWhere != "" {
		events, err = where.Edges(ctx, events, rule.EdgesWhere)
	}
	if err != nil || events.Len() == 0 {
		return s, err
	}
	slices := []where.Slice{{Events: events}}
	if rule.Split != "" {
		slices, err = where.Split(ctx, events, rule.Split)
	}
	s.Unsliced = events.Len()
	for _, slice := range slices {
		key := slice.Key.String()
		s.Keys, s.events[key] = append(s.Keys, key), slice.Events
		s.Unsliced -= slice.Events.Len()
	}
	return s, err
}

// Has reports whether some event has a key.
func (s *Series) Has(key string) bool { return s.events[key] != nil }

// Slice adds up the events that have a key. It keeps every node.
func (s *Series) Slice(key string) *network.Network {
	events := s.events[key]
	if events == nil {
		events = s.none
	}
	slice := s.whole.AddUp(events)
	if s.whole.Events() == nil {
		return slice.WithEvents(nil)
	}
	return slice
}

// A Part gathers the nodes and the events of a network that some of its slices are made of.
type Part struct {
	whole       *network.Network
	nodes, rows []bool
}

// NewPart starts with nothing of a network that has events.
func NewPart(whole *network.Network) *Part {
	return &Part{whole, make([]bool, whole.NodeCount()), make([]bool, len(whole.Events().Sources))}
}

// Add takes in the nodes with some ids, and those events among them that have a key in a series of the whole network.
func (p *Part) Add(s *Series, key string, ids []string) {
	if !s.Has(key) {
		return
	}
	events, matches := s.events[key], network.MatchIDs(p.whole.IDs(), ids)
	for i, match := range matches {
		p.nodes[i] = p.nodes[i] || match >= 0
	}
	for row := range events.Rows() {
		p.rows[row] = p.rows[row] || matches[events.Sources[row]] >= 0 && matches[events.Targets[row]] >= 0
	}
}

// Network adds up what has been gathered.
func (p *Part) Network() *network.Network {
	gathered := p.whole.AddUp(p.whole.Events().Filter(func(row int) bool { return p.rows[row] }))
	part, _ := gathered.Subset(p.nodes).WithEventsOf(gathered) // no event has lost an end
	return part
}

// ErrEmpty explains why a rule gives no slice.
func (s *Series) ErrEmpty(rule Rule) error {
	hint := "`blockfit networks NET` gives the span and the layers"
	if len(where.Reads(rule.EdgesWhere, []string{"weight"})) > 0 {
		hint = "weight is that of one row of the file, and %s tests the total of a pair"
		if s.whole.Events() == nil {
			hint = "%s tells the largest weight"
		}
		return analysis.InputErrorf("%s: no edge has %s, so nothing was stored; "+hint,
			where.OptionEdgesWhere, rule.EdgesWhere, optionMinWeight)
	}
	if s.Unsliced > 0 || rule.EdgesWhere == "" {
		return analysis.InputErrorf("%s: no edge has a value of %s, so nothing was stored; %s",
			where.OptionSplit, rule.Split, hint)
	}
	return analysis.InputErrorf("%s: no edge has %s, so nothing was stored; text is case-sensitive, and %s",
		where.OptionEdgesWhere, rule.EdgesWhere, hint)
}

const optionMinWeight analysis.Option = "min_weight"

// Name returns SERIES/KEY, for a key that is made fit to be typed, matched by a pattern and used in the name of a file. If that
// name is taken, it adds a number.
func Name(series, key string, taken func(name string) bool) string {
	const longest = 60
	safe := []rune(strings.Map(func(r rune) rune {
		if strings.ContainsRune(`/\*?[]<>:"|`, r) || !unicode.IsPrint(r) {
			return '-'
		}
		return r
	}, key))
	stem := strings.Trim(string(safe[:min(len(safe), longest)]), " .")
	if stem == "" {
		stem = "-"
	}
	name := series + "/" + stem
	for n := 2; taken(name); n++ {
		name = fmt.Sprintf("%s/%s-%d", series, stem, n)
	}
	return name
}

// Words tells what the slice with a key holds of a network: "the events of office whose day is 3".
func (r Rule) Words(net *network.Network, name, key string) string {
	var clauses []string
	switch split := strings.TrimSpace(r.Split); {
	case split == "":
	case strings.ContainsFunc(split, func(c rune) bool { return !unicode.IsLetter(c) }):
		clauses = append(clauses, "for which "+split+" is "+key)
	default:
		clauses = append(clauses, "whose "+strings.ToLower(split)+" is "+key)
	}
	if r.EdgesWhere != "" {
		clauses = append(clauses, "for which "+strings.TrimSpace(r.EdgesWhere))
	}
	if net.Events() == nil {
		return "the edges of " + name + " " + strings.Join(clauses, " and ")
	}
	return "the events of " + name + " " + strings.Join(clauses, " and ") + r.calendarWords(net.Events().Clock)
}

// calendarWords says which calendar the rule goes by, if it reads one.
func (r Rule) calendarWords(c network.Clock) string {
	var parts []string
	for _, part := range clock.Parts {
		parts = append(parts, string(part))
	}
	switch {
	case len(where.Reads(r.EdgesWhere+"\n"+r.Split, parts)) == 0 || c.Unit == network.Years || c.Unit == network.Dates:
		return ""
	case c.Zone == "":
		return ", counting from 0 at the start of the file’s clock"
	}
	return ", in the time zone " + c.Zone
}
