// Package edits applies corrections and recoding rules of node attributes again, to data that have changed since they were made.
//
// The outcome is what the same edits would have given had the data been right from the start. A correction goes to the attribute
// as it was last defined, by the data or by a rule. Each rule sees the corrections of the attributes that it reads, even of those
// that came after it.
package edits

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"blockfit/analysis"
	"blockfit/analysis/network"
	"blockfit/analysis/table"
	"blockfit/workspace/formats"
	"blockfit/workspace/formats/builder"
	"blockfit/workspace/where"
)

// A Sequence is the edits of a network, in the order in which they were made. The zero Sequence is empty.
type Sequence struct {
	data  definition
	rules []*definition
}

// Add appends what an edit did to one attribute. The rule is empty if the edit was a table of corrections.
func (s *Sequence) Add(before, after *network.Network, attribute, rule string) {
	c := change{after.IDs(), AttributeOn(before, attribute, after), AttributeOn(after, attribute, after)}
	var latest *definition
	for _, earlier := range s.rules {
		if strings.EqualFold(earlier.name(), attribute) {
			latest = earlier
		}
	}
	if rule == "" {
		cmp.Or(latest, &s.data).add(c)
		return
	}
	d := &definition{rule: rule, first: c}
	if latest != nil {
		latest.next = d
	}
	s.rules = append(s.rules, d)
}

// Apply returns the network with every correction and rule.
//
// Where a rule can no longer be applied, a later rule for its attribute takes its place. If there is none, Apply returns an
// error, and also the network with no values in that attribute and in those made from it, which shows what is in doubt.
func (s *Sequence) Apply(ctx context.Context, net *network.Network) (*network.Network, error) {
	net = s.data.withCorrections(net)
	failures := map[string]error{} // by the attribute's name in lower case
	for _, d := range s.rules {
		next, err := d.apply(ctx, net, failures)
		for later := d.next; err != nil && later != nil; later = later.next {
			if !later.reads(later.name()) {
				next, err = later.apply(ctx, net, failures)
			}
		}
		delete(failures, strings.ToLower(d.name()))
		if err != nil {
			failures[strings.ToLower(d.name())] = err
			next = net.WithAttributes(emptyAttribute(d.name(), net))
		}
		net = next
	}
	for _, d := range s.rules {
		if err := failures[strings.ToLower(d.name())]; err != nil {
			return net, cmp.Or(ctx.Err(), err)
		}
	}
	return net, nil
}

// Evaluate computes the attribute that a rule, NAME = SQL, defines.
func Evaluate(ctx context.Context, net *network.Network, rule string) (*network.Attribute, error) {
	assignment, err := where.ParseAssignment(rule)
	if err != nil {
		return nil, err
	}
	return assignment.Evaluate(ctx, net)
}

// A change is one attribute before and after an edit, on the nodes of the edited network.
type change struct {
	ids           []string
	before, after *network.Attribute
}

// alters reports whether the edit gave a node another value. A node that it did not have is -1.
func (c change) alters(node int) bool {
	return node >= 0 && !sameValue(c.before.Value(node), c.after.Value(node))
}

// sameValue compares spellings, since one text among numbers makes all of an attribute text.
func sameValue(a, b table.Value) bool { return a == b || a.Kind != b.Kind && a.String() == b.String() }

// A definition is where attributes get their values from, which is the data or a rule, with the corrections that followed.
type definition struct {
	rule        string      // empty for the data
	first       change      // what the rule did when it was given
	corrections [][]change  // of each attribute, the oldest first
	next        *definition // the next rule for the same attribute, if any
}

// name returns the attribute that a rule defines.
func (d *definition) name() string { return d.first.after.Name }

func (d *definition) reads(attribute string) bool {
	assignment, _ := where.ParseAssignment(d.rule) // it was parsed when it was given
	return len(where.Reads(assignment.Expression, []string{attribute})) > 0
}

func (d *definition) add(c change) {
	for k, earlier := range d.corrections {
		if strings.EqualFold(earlier[0].after.Name, c.after.Name) {
			d.corrections[k] = append(earlier, c)
			return
		}
	}
	d.corrections = append(d.corrections, []change{c})
}

// apply applies a rule and its corrections. It fails if the rule reads an attribute whose own rule has failed.
func (d *definition) apply(ctx context.Context, net *network.Network, failures map[string]error) (*network.Network, error) {
	for _, attribute := range net.Attributes() {
		if err := failures[strings.ToLower(attribute.Name)]; err != nil && d.reads(attribute.Name) {
			return nil, err
		}
	}
	if d.reads(d.name()) && d.isAppliedIn(net) {
		return d.withCorrections(net), nil
	}
	attribute, err := Evaluate(ctx, net, d.rule)
	if err != nil {
		return nil, analysis.InputErrorf("the rule %q cannot be applied again (%w); correct the data, or give %s another rule",
			d.rule, err, d.name())
	}
	return d.withCorrections(net.WithAttributes(attribute)), nil
}

// isAppliedIn reports whether the data already hold the outcome of a rule such as "age = age / 12", as an export does. They do
// if more nodes have the value that it or a later rule gave them than the value that it read. No single node can tell: under
// "x = 6 - x", a 2 that was corrected to 4 looks just like a 2 that was recoded.
func (d *definition) isAppliedIn(net *network.Network) bool {
	given := AttributeOn(net, d.name(), net)
	agreeing := func(ids []string, old *network.Attribute) (count int) {
		for i, then := range network.MatchIDs(net.IDs(), ids) {
			count += analysis.OneIf(then >= 0 && sameValue(given.Value(i), old.Value(then)))
		}
		return count
	}
	asRead := agreeing(d.first.ids, d.first.before)
	for later := d; later != nil; later = later.next {
		if agreeing(later.first.ids, later.first.after) > asRead {
			return true
		}
	}
	return false
}

func (d *definition) withCorrections(net *network.Network) *network.Network {
	for _, corrections := range d.corrections {
		net = net.WithAttributes(correct(net, corrections, d.rule != ""))
	}
	return net
}

// correct applies the corrections of one attribute. Unless they are to prevail, they go only to a node that still has a value
// that was corrected: any other value is newer than they are.
func correct(net *network.Network, corrections []change, prevail bool) *network.Attribute {
	given := AttributeOn(net, corrections[0].after.Name, net)
	values := make([]table.Value, net.NodeCount())
	applies := make([]bool, len(values))
	for i := range values {
		values[i] = given.Value(i)
	}
	for _, c := range corrections {
		for i, then := range network.MatchIDs(net.IDs(), c.ids) {
			if !c.alters(then) {
				continue
			}
			applies[i] = applies[i] || prevail || sameValue(given.Value(i), c.before.Value(then))
			if applies[i] {
				values[i] = c.after.Value(then)
			}
		}
	}
	value := func(i int) table.Value { return values[i] }
	kind := corrections[len(corrections)-1].after.Kind
	if slices.ContainsFunc(values, func(v table.Value) bool { return v.Kind != table.KindMissing && v.Kind != kind }) {
		// One word makes a column of numbers text, and its correction makes them numbers again.
		return builder.InferAttribute(given.Name, len(values), value)
	}
	return network.NewAttribute(given.Name, len(values), value)
}

// AttributeOn returns the attribute of one network on the nodes of another. If there is none, all its values are missing.
func AttributeOn(from *network.Network, name string, to *network.Network) *network.Attribute {
	attribute, err := from.Attribute(name)
	if err != nil {
		return emptyAttribute(name, to)
	}
	return attribute.Carry(from, to)
}

func emptyAttribute(name string, net *network.Network) *network.Attribute {
	return &network.Attribute{Name: name, Kind: table.KindText, Codes: slices.Repeat([]int32{network.Missing}, net.NodeCount())}
}

// DescribeAll lists the attributes that differ between two states of a network.
func DescribeAll(before, after *network.Network) (changes []formats.Change) {
	for _, attribute := range after.Attributes() {
		if c := Describe(before, after, attribute); c.New || c.Values > 0 {
			changes = append(changes, c)
		}
	}
	return changes
}

// Describe counts the values of one attribute that differ between two states of a network.
func Describe(before, after *network.Network, attribute *network.Attribute) formats.Change {
	earlier, absent := before.Attribute(attribute.Name)
	described := formats.Change{Attribute: attribute.Name, New: absent != nil}
	if earlier == attribute {
		return described
	}
	c := change{before: AttributeOn(before, attribute.Name, after), after: attribute}
	for i := range after.NodeCount() {
		described.Values += analysis.OneIf(c.alters(i))
		described.Erased += analysis.OneIf(c.alters(i) && attribute.Codes[i] == network.Missing)
	}
	return described
}
