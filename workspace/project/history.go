package project

import (
	"context"
	"errors"
	"slices"

	"blockfit/analysis"
	"blockfit/analysis/network"
	"blockfit/workspace"
	"blockfit/workspace/project/internal/edits"
)

// A history is how the attributes of a version came about: the base, which is the latest import, derivation or simulation
// under its name, and the edits that were made to it and to the versions that it replaced.
type history struct {
	base     workspace.Version
	previous []workspace.Version // the bases that it replaced, the newest first
	edits    []edit              // the oldest first
}

// An edit is a version that a table or a rule made from another.
type edit struct {
	before, after workspace.Version
	rules         []string // none for a table
	current       bool     // whether it was made since the latest import, so that the nodes that it added still belong
}

// historyOf follows a version back through the log. It loads no network.
func (p *Project) historyOf(ctx context.Context, v workspace.Version) (*history, error) {
	h := &history{}
	var bases []workspace.Version
	var replaced []string // versions whose edits were kept
	sinceImport := true
	for {
		inputs, err := p.inputsOf(ctx, v.ID)
		if err != nil {
			return nil, err
		}
		if earlier, ok := inputWithRole(inputs, workspace.RoleEarlier); ok {
			replaced = append(replaced, earlier.ID)
		}
		var before workspace.Version
		if parent, ok := inputWithRole(inputs, workspace.RoleNetwork); ok && v.Origin == workspace.KindAttributes {
			before, err = p.Version(ctx, parent.ID)
		}
		if err != nil && !errors.Is(err, workspace.ErrNotFound) { // a job's workspace holds a version without its past
			return nil, err
		}
		if before.ID != "" {
			if receipt := ReceiptOf(v); !receipt.Reapplied {
				h.edits = append(h.edits, edit{before, v, receipt.Rules, sinceImport})
			}
			v = before
			continue
		}
		bases = append(bases, v)
		sinceImport = sinceImport && v.Origin != workspace.KindImport
		if len(replaced) == 0 {
			break
		}
		v, err = p.Version(ctx, replaced[0])
		if errors.Is(err, workspace.ErrNotFound) {
			break
		} else if err != nil {
			return nil, err
		}
		replaced = replaced[1:]
	}
	slices.Reverse(h.edits)
	h.base, h.previous = bases[0], bases[1:]
	return h, nil
}

func (e edit) isRule() bool { return len(e.rules) > 0 }

func (h *history) hasRules() bool { return slices.ContainsFunc(h.edits, edit.isRule) }

// correctedSinceRule reports whether a table has followed a rule, and so may have changed what the rule read.
func (h *history) correctedSinceRule() bool {
	first := slices.IndexFunc(h.edits, edit.isRule)
	return first >= 0 && slices.ContainsFunc(h.edits[first:], func(e edit) bool { return !e.isRule() })
}

// inherit gives a draft the attributes, corrections and rules of the version that it is to replace. If a rule fails,
// the draft still shows what is known; see [edits.Sequence.Apply].
func (p *Project) inherit(ctx context.Context, d *Draft, replaced workspace.Version) error {
	if parent, derived := inputWithRole(d.inputs, workspace.RoleNetwork); derived && parent.Name == d.Name {
		return nil // it has them already
	}
	h, err := p.historyOf(ctx, replaced)
	if err != nil {
		return err
	}
	h.previous = slices.Insert(h.previous, 0, h.base)
	h.base = workspace.Version{Origin: d.origin}
	for k := range h.edits {
		h.edits[k].current = h.edits[k].current && d.origin != workspace.KindImport
	}
	kept, err := p.applyHistory(ctx, h, d.Network)
	if kept == nil {
		return err
	}
	d.over = replaced.ID
	changes := edits.DescribeAll(d.Network, kept)
	if len(changes) > 0 || kept.NodeCount() > d.Network.NodeCount() || h.hasRules() {
		d.then = &Draft{
			Network: kept, Receipt: Receipt{Receipt: d.Receipt.Receipt, Changes: changes, Reapplied: true},
			origin: workspace.KindAttributes,
			inputs: []workspace.Input{{Role: workspace.RoleEarlier, Name: replaced.Name, ID: replaced.ID}},
		}
	}
	return err
}

// reapply is the step that applies the history of a version to its base again. If a rule fails, it returns a draft beside the
// error.
type reapply struct{ version workspace.Version }

func (step reapply) draft(ctx context.Context, p *Project) (*Draft, error) {
	h, err := p.historyOf(ctx, step.version)
	if err != nil {
		return nil, err
	}
	base, err := p.Load(ctx, h.base)
	if err != nil {
		return nil, err
	}
	after, failure := p.applyHistory(ctx, h, base)
	if after == nil {
		return nil, failure
	}
	before, err := p.Load(ctx, step.version)
	if err != nil {
		return nil, err
	}
	draft := changeOf(step.version, after)
	draft.Receipt.Reapplied = true
	draft.Receipt.Changes = edits.DescribeAll(before, after)
	return draft, failure
}

// applyHistory returns the base with the attributes that it lacks, and with every correction and rule.
func (p *Project) applyHistory(ctx context.Context, h *history, base *network.Network) (*network.Network, error) {
	net, err := p.withLostAttributes(ctx, h, base)
	if err != nil {
		return nil, err
	}
	var sequence edits.Sequence
	for _, e := range h.edits {
		before, err := p.Load(ctx, e.before)
		if err != nil {
			return nil, err
		}
		after, err := p.Load(ctx, e.after)
		if err != nil {
			return nil, err
		}
		if e.current {
			net, err = withNodesOf(net, addedIDs(before, after), after)
			if err != nil {
				return nil, err
			}
		}
		for k, change := range ReceiptOf(e.after).Changes {
			rule := ""
			if e.isRule() {
				rule = e.rules[k]
			}
			sequence.Add(before, after, change.Attribute, rule)
		}
	}
	return sequence.Apply(ctx, net)
}

func addedIDs(before, after *network.Network) (added []string) {
	for i, match := range network.MatchIDs(after.IDs(), before.IDs()) {
		if match < 0 {
			added = append(added, after.IDs()[i])
		}
	}
	return added
}

// withLostAttributes gives an imported base those attributes of the bases before it that its files do not have.
func (p *Project) withLostAttributes(ctx context.Context, h *history, net *network.Network) (*network.Network, error) {
	if h.base.Origin != workspace.KindImport {
		return net, nil
	}
	for _, v := range h.previous {
		names, err := p.AttributeNames(ctx, v)
		if err != nil {
			return nil, err
		}
		for k, name := range names {
			if _, err := net.Attribute(name); err == nil {
				continue
			}
			old, err := p.Load(ctx, v)
			if err != nil {
				return nil, err
			}
			carried := old.Attributes()[k].Carry(old, net)
			isShape := old.TwoMode() && name == network.ModeAttribute
			if len(carried.Levels) > 0 && !isShape {
				net = net.WithAttributes(carried)
			}
		}
	}
	return net, nil
}

// withNodesOf adds nodes of another network as isolates, each in the mode that it has there.
func withNodesOf(net *network.Network, ids []string, source *network.Network) (*network.Network, error) {
	grown := net.WithNodes(ids)
	if !net.TwoMode() || grown.NodeCount() == net.NodeCount() {
		return grown, nil
	}
	secondMode := slices.Clone(grown.Dyads().SecondMode())
	for _, id := range ids {
		if _, known := net.Index(id); known {
			continue
		}
		if !source.TwoMode() {
			return nil, analysis.InputErrorf("node %q was added while the network had one mode, so its mode is unknown; "+
				"choose another %s", id, optionName)
		}
		node, _ := grown.Index(id)
		there, _ := source.Index(id)
		secondMode[node] = source.Dyads().SecondMode()[there]
	}
	return grown.PlaceIsolates(secondMode), nil
}
