package network

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"blockfit/analysis"
	"blockfit/analysis/table"
)

// Missing is the code of a node that has no value.
const Missing int32 = -1

// An Attribute gives each node one of its levels, or none.
type Attribute struct {
	Name   string
	Kind   table.Kind    // text, number or boolean
	Levels []table.Value // the distinct values in use: numbers by size, text by bytes
	Codes  []int32       // each node's index in Levels, or Missing
}

// NewAttribute codes the value of each node. Values that are not missing must be of one kind; integers
// count as numbers.
func NewAttribute(name string, nodes int, value func(node int) table.Value) *Attribute {
	a := &Attribute{Name: name, Kind: table.KindText, Codes: make([]int32, nodes)}
	codes := map[table.Value]int32{{}: Missing}
	for i := range nodes {
		v := value(i)
		if v.Kind == table.KindInteger {
			v.Kind = table.KindNumber
		}
		code, seen := codes[v]
		if !seen {
			code = int32(len(a.Levels))
			codes[v] = code
			a.Levels = append(a.Levels, v)
			a.Kind = v.Kind
		}
		a.Codes[i] = code
	}
	slices.SortFunc(a.Levels, func(x, y table.Value) int {
		return cmp.Or(cmp.Compare(x.Number, y.Number), strings.Compare(x.Text, y.Text))
	})
	rank := make([]int32, len(a.Levels))
	for r, level := range a.Levels {
		rank[codes[level]] = int32(r)
	}
	for i, code := range a.Codes {
		if code != Missing {
			a.Codes[i] = rank[code]
		}
	}
	return a
}

// Value returns the value of a node.
func (a *Attribute) Value(node int) table.Value {
	if a.Codes[node] == Missing {
		return table.Value{}
	}
	return a.Levels[a.Codes[node]]
}

func (a *Attribute) subset(keep []bool) *Attribute {
	var nodes []int
	for i, kept := range keep {
		if kept {
			nodes = append(nodes, i)
		}
	}
	return NewAttribute(a.Name, len(nodes), func(i int) table.Value { return a.Value(nodes[i]) })
}

// Attributes returns the node attributes, sorted by name.
func (n *Network) Attributes() []*Attribute { return n.attributes }

// Attribute returns the attribute of that name, in any letter case if none matches exactly, or an
// input error that suggests the nearest.
func (n *Network) Attribute(name string) (*Attribute, error) {
	names := make([]string, len(n.attributes))
	for k, attribute := range n.attributes {
		if attribute.Name == name {
			return attribute, nil
		}
		names[k] = attribute.Name
	}
	if k := slices.IndexFunc(names, func(known string) bool { return strings.EqualFold(known, name) }); k >= 0 {
		return n.attributes[k], nil
	}
	return nil, &UnknownAttributeError{name, analysis.UnknownName("attribute", name, names)}
}

// An UnknownAttributeError wraps the refusal of a name that is no attribute.
type UnknownAttributeError struct {
	Name string
	error
}

func (e *UnknownAttributeError) Unwrap() error { return e.error }

// WithAttributes returns the network with these attributes added, in place of any of the same name.
// It panics if one does not have a code for each node.
func (n *Network) WithAttributes(attributes ...*Attribute) *Network {
	out := *n
	out.attributes = slices.Clone(n.attributes)
	for _, attribute := range attributes {
		if len(attribute.Codes) != len(n.ids) {
			panic(fmt.Sprintf("network: attribute %q has %d codes for %d nodes",
				attribute.Name, len(attribute.Codes), len(n.ids)))
		}
		k, found := slices.BinarySearchFunc(out.attributes, attribute.Name, func(a *Attribute, name string) int {
			return strings.Compare(a.Name, name)
		})
		if found {
			out.attributes[k] = attribute
		} else {
			out.attributes = slices.Insert(out.attributes, k, attribute)
		}
	}
	return &out
}
