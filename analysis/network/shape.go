package network

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"blockfit/analysis"
	"blockfit/analysis/table"
)

// ModeAttribute names the attribute that every two-mode network has. It is 1 or 2.
const ModeAttribute = "mode"

// ModeNameAttribute takes the values of an attribute that is called "mode" and holds others, such as woman and event.
const ModeNameAttribute = "mode_name"

// Dyads returns the pairs of nodes that the network describes, whether or not they hold an edge.
func (n *Network) Dyads() *Dyads {
	if n.dyads == nil {
		return NewDyads(n.NodeCount(), n.directed)
	}
	return n.dyads
}

// TwoMode reports whether the nodes are of two modes. Such a network has no direction.
func (n *Network) TwoMode() bool { return n.dyads != nil && n.dyads.TwoMode() }

// Within returns the network without the edges that lie outside the dyads.
func (n *Network) Within(dyads *Dyads) *Network {
	if !dyads.restricted {
		return n
	}
	return n.FilterEdges(func(e Edge) bool { return dyads.Contains(e.Source, e.Target) })
}

// ShapedLike gives the network the modes and the unobserved pairs of another on the same nodes, and drops the edges that do
// not fit them. It must not have a direction that the other lacks, unless all the other's pairs are dyads.
func (n *Network) ShapedLike(other *Network) *Network {
	if other.dyads == nil {
		return n
	}
	dyads := other.dyads
	if dyads.ordered && !n.directed {
		dyads = dyads.unordered()
	}
	return n.Within(dyads).withDyads(dyads)
}

func (n *Network) withDyads(dyads *Dyads) *Network {
	out := *n
	out.dyads = nil
	if dyads != nil && dyads.restricted {
		out.dyads = dyads
	}
	return &out
}

// outside returns the first edge that is not one of the dyads.
func (n *Network) outside(dyads *Dyads) (edge Edge, found bool) {
	for edge := range n.Edges() {
		if !dyads.Contains(edge.Source, edge.Target) {
			return edge, true
		}
	}
	return Edge{}, false
}

// WithShape returns the network with the modes and unobserved pairs that [Dyads.SecondMode] and [Dyads.Unobserved] gave,
// after checking that they fit it. It leaves the attributes alone.
func (n *Network) WithShape(secondMode []bool, u Unobserved) (*Network, error) {
	if secondMode == nil && !u.any() {
		return n.withDyads(nil), nil
	}
	nodes := n.NodeCount()
	fits := func(marks []bool) bool { return marks == nil || len(marks) == nodes }
	if !fits(secondMode) || !fits(u.NonRespondents) || secondMode != nil && n.directed {
		return nil, errors.New("network: the modes or the non-respondents do not fit the nodes")
	}
	if u.Listed.Offsets != nil {
		if err := u.Listed.check(nodes, n.directed); err != nil {
			return nil, err
		}
	}
	dyads := (&Dyads{nodes: nodes, ordered: n.directed, secondMode: secondMode}).withOnlyUnobserved(u)
	if _, found := n.outside(dyads); found {
		return nil, errors.New("network: an edge is not one of the dyads")
	}
	return n.withDyads(dyads), nil
}

// A PairError is an edge that a network's new shape has no room for. Callers add the cure.
type PairError struct {
	Source, Target string
	Problem        string
}

func (e *PairError) Error() string {
	return fmt.Sprintf("the pair %q, %q %s", e.Source, e.Target, e.Problem)
}

func (n *Network) pairError(edge Edge, problem string) error {
	return &PairError{n.ids[edge.Source], n.ids[edge.Target], problem}
}

// ErrArcsBothWays is the error of [Network.WithModes] when dropping the direction would lose something.
var ErrArcsBothWays = errors.New("each mode sends arcs to the other, and a two-mode network has no direction")

// WithModes returns the network with two modes, and with the attribute [ModeAttribute]. Arcs that all go from one mode to the
// other become edges. An edge within a mode is a [PairError].
func (n *Network) WithModes(secondMode []bool) (*Network, error) {
	across := NewDyads(n.NodeCount(), false).AcrossModes(secondMode)
	if edge, found := n.outside(across); found {
		return nil, n.pairError(edge, "is tied within one mode")
	}
	var sends [2]bool
	for i := range n.ids {
		if n.directed && len(n.edges.Row(i)) > 0 {
			sends[across.ModeOf(int32(i))] = true
		}
	}
	if sends[0] && sends[1] {
		return nil, ErrArcsBothWays
	}
	if n.TwoMode() {
		n = n.withoutAttributes(func(a *Attribute) bool { return a.Name == ModeAttribute })
	}
	var unobserved EdgeList
	for i, j := range n.Dyads().UnobservedPairs() {
		if !n.directed || sends[across.ModeOf(i)] {
			unobserved.Add(i, j)
		}
	}
	across, _ = across.WithUnobserved(unobserved)             // its ends are nodes
	split, _ := n.withDyads(nil).Undirected().WithEventsOf(n) // no two arcs are opposite, so the events still add up
	return split.withDyads(across).withModeAttribute(), nil
}

// PlaceIsolates returns a two-mode network with the given modes, which may differ from its own only for the nodes that
// [Network.WithNodes] has just added.
func (n *Network) PlaceIsolates(secondMode []bool) *Network {
	dyads := *n.dyads
	dyads.secondMode = secondMode
	placed := n.withDyads(dyads.withOnlyUnobserved(dyads.unobserved))
	return placed.WithAttributes(NewAttribute(ModeAttribute, n.NodeCount(), placed.modeValue))
}

func (n *Network) withModeAttribute() *Network {
	if other, err := n.Attribute(ModeAttribute); err == nil {
		n = n.withoutAttributes(func(a *Attribute) bool { return a == other })
		if n.contradictingNode(other, true) >= 0 {
			displaced := *other
			displaced.Name = ModeNameAttribute
			n = n.WithAttributes(&displaced)
		}
	}
	return n.WithAttributes(NewAttribute(ModeAttribute, n.NodeCount(), n.modeValue))
}

func (n *Network) modeValue(node int) table.Value {
	return table.Number(float64(n.dyads.ModeOf(int32(node)) + 1))
}

func (n *Network) withoutAttributes(drop func(*Attribute) bool) *Network {
	out := *n
	out.attributes = slices.DeleteFunc(slices.Clone(n.attributes), drop)
	return &out
}

// contradictingNode returns the first node whose value is not its mode, or -1.
func (n *Network) contradictingNode(a *Attribute, mayLack bool) int {
	for i, code := range a.Codes {
		value := a.Value(i)
		mode := n.modeValue(i)
		if value != mode && value.String() != mode.String() && (code != Missing || !mayLack) {
			return i
		}
	}
	return -1
}

// CheckModeAttribute refuses a two-mode network whose attribute [ModeAttribute] no longer gives each node's mode.
func (n *Network) CheckModeAttribute() error {
	if !n.TwoMode() {
		return nil
	}
	for _, attribute := range n.attributes {
		if !strings.EqualFold(attribute.Name, ModeAttribute) {
			continue
		}
		if i := n.contradictingNode(attribute, false); i >= 0 {
			return analysis.InputErrorf("node %q is in mode %s, so its attribute %q cannot become %q; "+
				"use another name for the attribute, or import the network again to change its modes",
				n.ids[i], n.modeValue(i).String(), attribute.Name, attribute.Value(i).String())
		}
	}
	return nil
}

// Divides reports whether the attribute has two values, and every edge of the network has one at each end.
func (a *Attribute) Divides(n *Network) bool {
	if len(a.Levels) != 2 || n.EdgeCount() == 0 {
		return false
	}
	for edge := range n.Edges() {
		if a.Codes[edge.Source]+a.Codes[edge.Target] != 1 {
			return false
		}
	}
	return true
}

// UndeclaredModes reports whether the network has one mode, although its attribute [ModeAttribute] is 1 at one end of every
// edge and 2 at the other.
func (n *Network) UndeclaredModes() bool {
	mode, err := n.Attribute(ModeAttribute)
	if err != nil || n.TwoMode() || !mode.Divides(n) {
		return false
	}
	return mode.Levels[0].String() == "1" && mode.Levels[1].String() == "2"
}

// WithModesOf is [Network.WithModes] by an attribute with two values, of which the lower marks the first mode.
func (n *Network) WithModesOf(a *Attribute) (*Network, error) {
	if len(a.Levels) != 2 {
		return nil, analysis.InputErrorf("the attribute %q has %s, and two modes need exactly two; choose another attribute",
			a.Name, analysis.Count(len(a.Levels), "value"))
	}
	secondMode := make([]bool, len(a.Codes))
	for i, code := range a.Codes {
		if code == Missing {
			return nil, analysis.InputErrorf("node %q has no %s, so its mode is unknown; give it one, or leave it out",
				n.ids[i], a.Name)
		}
		secondMode[i] = code == 1
	}
	return n.WithModes(secondMode)
}

// WithUnobserved returns the network with more pairs unobserved. A pair that is tied, or is within a mode, is a [PairError].
func (n *Network) WithUnobserved(pairs EdgeList) (*Network, error) {
	dyads, err := n.Dyads().WithUnobserved(pairs)
	if err != nil {
		return nil, err
	}
	for k, i := range pairs.Sources {
		if j := pairs.Targets[k]; i != j && !dyads.possible(i, j) {
			return nil, n.pairError(Edge{Source: i, Target: j}, "is within one mode, where there is nothing to observe")
		}
	}
	return n.observedOnly(dyads)
}

// WithNonRespondents returns the network without the pairs that only the marked nodes could have reported; see [Unobserved].
// One of them that is tied is a [PairError].
func (n *Network) WithNonRespondents(marked []bool) (*Network, error) {
	return n.observedOnly(n.Dyads().WithNonRespondents(marked))
}

func (n *Network) observedOnly(dyads *Dyads) (*Network, error) {
	if edge, found := n.outside(dyads); found {
		return nil, n.pairError(edge, "is both tied and unobserved")
	}
	return n.withDyads(dyads), nil
}

// Reciprocity returns the share of the arcs that are returned; see [Network.ReturnedArcs]. It does not exist without such arcs.
func (n *Network) Reciprocity() (share float64, exists bool) {
	returned, arcs := n.ReturnedArcs()
	return float64(returned) / float64(max(arcs, 1)), arcs > 0
}

// ReturnedArcs counts the arcs whose opposite was observed, and those among them whose opposite is an arc too.
func (n *Network) ReturnedArcs() (returned, arcs int) {
	if !n.directed {
		return 0, 0
	}
	dyads := n.Dyads()
	backward := n.Unweighted().Backward()
	for i := range n.ids {
		into := backward.Row(i)
		for _, j := range n.edges.Row(i) {
			for len(into) > 0 && into[0] < j {
				into = into[1:]
			}
			returned += analysis.OneIf(len(into) > 0 && into[0] == j)
			arcs += analysis.OneIf(dyads.Contains(j, int32(i)))
		}
	}
	return returned, arcs
}
