package project

import (
	"context"
	"errors"
	"math"

	"blockfit/analysis"
	"blockfit/analysis/network"
	"blockfit/workspace"
	"blockfit/workspace/project/internal/slicing"
	"blockfit/workspace/where"
)

// Derive is the step that makes one network from another.
type Derive struct {
	Target
	From string // a name, or the id of a version
	Derivation
}

// A Derivation is the changes from one network to another, in the order in which they are made.
type Derivation struct {
	Where            string  `json:"where,omitempty"`       // an SQL condition on the nodes to keep
	EdgesWhere       string  `json:"edges_where,omitempty"` // one on the events or edges
	Split            string  `json:"split,omitempty"`       // SQL over those, whose values key the slices
	Slice            SliceOf `json:"slice,omitzero"`        // which of those slices
	Undirected       bool    `json:"undirected,omitempty"`
	TwoMode          string  `json:"two_mode,omitempty"`        // the attribute whose two values are the modes
	NonRespondents   string  `json:"non_respondents,omitempty"` // an SQL condition on the nodes that did not answer
	Project          int     `json:"project,omitempty"`         // the mode, 1 or 2, whose co-memberships are counted
	MinWeight        float64 `json:"min_weight,omitempty"`
	Unweighted       bool    `json:"unweighted,omitempty"`
	LargestComponent bool    `json:"largest_component,omitempty"`
}

// Derive makes a network from another, and stores it with its lineage. A split that is to make all its slices goes to
// [Project.Split] instead.
func (p *Project) Derive(ctx context.Context, step Derive) (*Saved, error) { return p.save(ctx, step) }

// parent checks the step, and loads what it starts from.
func (step Derive) parent(ctx context.Context, p *Project) (v workspace.Version, net *network.Network, err error) {
	if err := step.check(); err != nil {
		return v, nil, err
	}
	if !(step.MinWeight >= 0) || math.IsInf(step.MinWeight, 0) {
		return v, nil, analysis.InputErrorf("%s is %v, not a number of 0 or more", optionMinWeight, step.MinWeight)
	}
	return p.LoadNetwork(ctx, step.From)
}

func (step Derive) draft(ctx context.Context, p *Project) (*Draft, error) {
	if (step.Split == "") != (step.Slice == SliceOf{}) {
		return nil, errors.New("a derivation of one network has both a split and a slice, or neither")
	}
	parent, net, err := step.parent(ctx, p)
	if err != nil {
		return nil, err
	}
	return step.from(ctx, p, parent, net)
}

func (step Derive) from(ctx context.Context, p *Project, parent workspace.Version, net *network.Network) (*Draft, error) {
	derived, warnings, err := step.apply(ctx, p, net)
	if err != nil {
		return nil, err
	}
	receipt := Receipt{Derivation: &step.Derivation}
	if step.Slices() {
		receipt.Holds = step.rule().Words(net, parent.Name, step.Slice.Key)
	}
	receipt.Warnings = append(step.shapeWarnings(net, derived), warnings...)
	return &Draft{
		Target: step.Target, Network: derived, Receipt: receipt,
		origin: workspace.KindDerive, inputs: []workspace.Input{parent.Input()},
	}, nil
}

// apply makes the changes to a network. A slice whose key no edge has is left empty.
func (d Derivation) apply(ctx context.Context, p *Project, net *network.Network) (*network.Network, analysis.Warnings, error) {
	chosen, err := d.choose(ctx, p, net)
	if err != nil || d.Split != "" && chosen.EdgeCount() == 0 {
		return chosen, nil, err
	}
	derived, err := d.change(ctx, chosen)
	if err == nil && d.Slices() && derived.EdgeCount() == 0 {
		err = analysis.InputErrorf("no edge is left; choose more of them")
	}
	if err != nil && d.Split != "" && ctx.Err() == nil {
		err = analysis.InputErrorf("in the slice %s, %w", d.Slice.Key, err)
	}
	if err != nil {
		return nil, nil, err
	}
	var warnings analysis.Warnings
	derived, kept := derived.WithEventsOf(chosen)
	if !kept && !d.Slices() {
		warnings.Addf(EventsLost, "the times and layers do not add up to the new edges, and were left out; "+
			"to slice by them, add %s or %s to this command", where.OptionEdgesWhere, where.OptionSplit)
	}
	return derived, warnings, nil
}

// Slices reports whether the derivation picks edges by a condition or a split.
func (d Derivation) Slices() bool { return d.rule() != slicing.Rule{} }

func (d Derivation) rule() slicing.Rule {
	return slicing.Rule{EdgesWhere: d.EdgesWhere, Split: d.Split}
}

// choose picks the nodes, and then the edges.
func (d Derivation) choose(ctx context.Context, p *Project, net *network.Network) (*network.Network, error) {
	if !d.Slices() {
		return d.chooseNodes(ctx, net)
	}
	series, err := p.cut(ctx, net, d)
	switch {
	case err != nil:
		return nil, err
	case d.Split == "" && len(series.Keys) == 0:
		return nil, series.ErrEmpty(d.rule())
	}
	return series.Slice(d.Slice.Key), nil
}

func (d Derivation) chooseNodes(ctx context.Context, net *network.Network) (*network.Network, error) {
	if d.Where == "" {
		return net, nil
	}
	keep, err := where.Nodes(ctx, net, d.Where)
	if err != nil {
		return nil, err
	}
	subset, _ := net.Subset(keep).WithEventsOf(net) // each pair keeps all its events, so they still add up
	return subset, nil
}

// change makes the changes that follow the choice of nodes and edges.
func (d Derivation) change(ctx context.Context, net *network.Network) (*network.Network, error) {
	if d.Undirected {
		net = net.Undirected()
	}
	net, err := d.reshape(ctx, net)
	if err != nil {
		return nil, err
	}
	if d.MinWeight > 0 {
		heaviest := 0.0
		net = net.FilterEdges(func(e network.Edge) bool {
			heaviest = max(heaviest, e.Weight)
			return e.Weight >= d.MinWeight
		})
		if net.EdgeCount() == 0 {
			return nil, analysis.InputErrorf("%s %v keeps no edge; the largest weight is %v",
				optionMinWeight, d.MinWeight, heaviest)
		}
	}
	if d.Unweighted {
		net = net.Unweighted()
	}
	if d.LargestComponent {
		net = net.LargestComponent()
	}
	return net, nil
}

// reshape makes the changes that concern which pairs of nodes exist.
func (d Derivation) reshape(ctx context.Context, net *network.Network) (_ *network.Network, err error) {
	if d.TwoMode != "" {
		net, err = splitModes(net, d.TwoMode)
	}
	if err == nil && d.NonRespondents != "" {
		net, err = markNonRespondents(ctx, net, d.NonRespondents)
	}
	if err == nil && d.Project != 0 {
		net, err = projectOnto(ctx, net, d.Project)
	}
	return net, err
}

func splitModes(net *network.Network, name string) (*network.Network, error) {
	attribute, err := net.Attribute(name)
	if err != nil {
		return nil, err
	}
	split, err := net.WithModesOf(attribute)
	if pair, ok := errors.AsType[*network.PairError](err); ok {
		return nil, analysis.InputErrorf("%w, since both nodes have the same %s; correct the attribute, or leave the edge out",
			pair, attribute.Name)
	}
	if errors.Is(err, network.ErrArcsBothWays) {
		return nil, analysis.InputErrorf("%w; add %s", err, optionUndirected)
	}
	return split, err
}

func markNonRespondents(ctx context.Context, net *network.Network, condition string) (*network.Network, error) {
	marked, err := where.NodesFor(ctx, net, optionNonRespondents, condition)
	if err != nil {
		return nil, err
	}
	partial, err := net.WithNonRespondents(marked)
	if err != nil {
		return nil, analysis.InputErrorf("%w, since only a non-respondent could have reported it; correct %s, or the edge",
			err, optionNonRespondents)
	}
	return partial, nil
}

func projectOnto(ctx context.Context, net *network.Network, mode int) (*network.Network, error) {
	switch {
	case mode != 1 && mode != 2:
		return nil, analysis.InputErrorf("%s is %d; give the mode to keep, 1 or 2", optionProject, mode)
	case !net.TwoMode():
		return nil, analysis.InputErrorf("%s needs a network with two modes; add %s, or import it with %s",
			optionProject, optionTwoMode.Set("ATTR"), optionTwoMode)
	case net.Dyads().ModeSizes()[mode-1] == 0:
		return nil, analysis.InputErrorf("no node is in mode %d; give the other to %s", mode, optionProject)
	case net.Dyads().HasUnobserved():
		return nil, analysis.InputErrorf("%s cannot count co-memberships while some memberships are unobserved; "+
			"leave those nodes out with %s", optionProject, optionWhere)
	}
	return net.Project(ctx, mode-1)
}

// shapeWarnings says what the derivation assumed about the pairs that it could not see.
func (d Derivation) shapeWarnings(from, to *network.Network) (warnings analysis.Warnings) {
	const either = "without direction, a pair counts as observed if either of its nodes could report it"
	switch {
	case to.Directed() || to.TwoMode():
	case d.NonRespondents != "":
		warnings.Addf(EitherEndReports, either+", so only the pairs of two non-respondents are unobserved; "+
			"%s leaves out nodes of which nothing is known", optionWhere)
	case from.Directed() && from.Dyads().HasUnobserved():
		warnings.Addf(EitherEndReports, either+"; the directed network keeps each unobserved arc out of a fit")
	}
	if d.Project != 0 && from.Weighted() {
		warnings.Addf(analysis.WeightsIgnored, "the projection counts shared neighbours, whatever the weights of those ties")
	}
	return warnings
}

// requireDeclaredModes keeps a new run from counting the pairs within a mode as observed zeros.
func requireDeclaredModes(name string, net *network.Network) error {
	if !net.UndeclaredModes() {
		return nil
	}
	return analysis.InputErrorf("every edge of %s joins mode 1 to mode 2, but it is stored with one mode, so a fit would count "+
		"impossible pairs as empty; run `blockfit derive` on it with %s, and fit the new network",
		name, optionTwoMode.Set(network.ModeAttribute))
}
