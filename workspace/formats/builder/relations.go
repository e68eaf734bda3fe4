package builder

import (
	"slices"
	"strconv"
	"strings"

	"blockfit/workspace/formats/option"
	"blockfit/workspace/formats/text"
)

// AllRelations is the choice that reads every relation, each as a layer.
const AllRelations = "all"

// Relations picks one of the networks in a file, or all of them, while the file is read.
type Relations struct {
	choice  string
	names   []string
	numbers []int
	matches int

	layers  [][]byte // the name of each relation's layer, if all are read
	current []byte   // that of the edges which are being listed
}

// All reports whether every relation is read.
func (r *Relations) All() bool { return strings.EqualFold(r.choice, AllRelations) }

// Count returns the number of relations so far.
func (r *Relations) Count() int { return len(r.names) }

// Resume says that the next edges are of an earlier relation, counted from 1. [Relations.Add] says so of a new one.
func (r *Relations) Resume(position int) {
	if r.All() && position > 0 {
		r.current = r.layers[position-1]
	}
}

// Named returns the number of the relation that has a name, or 0.
func (r *Relations) Named(name string) int {
	if k := slices.IndexFunc(r.names, func(known string) bool { return strings.EqualFold(known, name) }); k >= 0 {
		return r.numbers[k]
	}
	return 0
}

// addLayer names a relation's layer. Relations of the same name stay apart.
func (r *Relations) addLayer(name string) {
	if slices.ContainsFunc(r.layers, func(layer []byte) bool { return string(layer) == name }) {
		name += " (" + strconv.Itoa(len(r.names)) + ")"
	}
	r.current = []byte(name)
	r.layers = append(r.layers, r.current)
}

// Add notes the next relation, which may lack a name, and reports whether to read it. Without a
// choice that is the first, in case it is the only one.
func (r *Relations) Add(name string, number int) bool {
	aliases := []string{strconv.Itoa(number)}
	if name != "" {
		aliases = append(aliases, name)
	}
	// Pajek's collections name a relation after its file: "UciNet\PADGETT.DAT : PADGM".
	if _, short, ok := strings.Cut(name, " : "); ok && text.PlainKey().MatchString(short) {
		aliases = append(aliases, short)
	}
	r.names = append(r.names, aliases[len(aliases)-1])
	r.numbers = append(r.numbers, number)
	if r.All() {
		r.addLayer(aliases[len(aliases)-1])
		return true
	}
	if r.choice != "" && !slices.ContainsFunc(aliases, func(alias string) bool { return strings.EqualFold(alias, r.choice) }) {
		return false
	}
	r.matches++
	return r.matches == 1
}

// Check refuses to pool several relations, or to pick one silently.
func (r *Relations) Check() error {
	switch {
	case r.All() && len(r.names) > 0:
	case r.choice == "" && r.matches > 1:
		return text.ErrorAt(0, "there are %d relations (%s); pick one with %s, by name or number, or read them as layers with %s",
			len(r.names), text.QuoteList(r.names), option.Relation, option.Relation.Set(AllRelations))
	case r.matches > 1:
		return text.ErrorAt(0, "%s %s fits %d of the relations (%s); pick one by its number or its full name",
			option.Relation, text.Quote(r.choice), r.matches, text.QuoteList(r.names))
	case r.choice != "" && len(r.names) == 0:
		return text.ErrorAt(0, "the file has one relation, with no name; leave out %s", option.Relation)
	case r.choice != "" && r.matches == 0:
		return text.ErrorAt(0, "there is no relation %s; pass %s with one of %s",
			text.Quote(r.choice), option.Relation, text.QuoteList(r.names))
	}
	return nil
}
