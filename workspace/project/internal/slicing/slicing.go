// Package slicing cuts a network into slices by conditions on its edges, and names them.
package slicing

import (
	"context"
	"fmt"
	"strings"
	"unicode"

	"blockfit/analysis"
	"blockfit/analysis/network"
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

// Part returns the network that some slices add up to together.
func Part(whole *network.Network, slices []*network.Network) *network.Network {
	events := whole.Events()
	held := make([]bool, len(events.Sources))
	for _, slice := range slices {
		for row := range slice.Events().Rows() {
			held[row] = true
		}
	}
	return whole.AddUp(events.Filter(func(row int) bool { return held[row] }))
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

// Words tells which events the slice with a key holds, as the end of a sentence: "whose day is 3".
func (r Rule) Words(key string) string {
	var clauses []string
	if r.EdgesWhere != "" {
		clauses = append(clauses, "for which "+r.EdgesWhere)
	}
	split := strings.TrimSpace(r.Split)
	switch {
	case split == "":
	case strings.ContainsFunc(split, func(c rune) bool { return !unicode.IsLetter(c) }):
		clauses = append(clauses, "for which "+split+" is "+key)
	default:
		clauses = append(clauses, "whose "+strings.ToLower(split)+" is "+key)
	}
	return strings.Join(clauses, ", and ")
}
