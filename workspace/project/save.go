package project

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"

	"blockfit/analysis"
	"blockfit/analysis/network"
	"blockfit/workspace"
	"blockfit/workspace/formats"
)

// A Target is the name under which a step stores its network.
type Target struct {
	Name string
	// Replace lets the name pass to different content. The old version and its runs stay.
	Replace bool
}

func (t Target) check() error {
	if t.Name == "" {
		return analysis.InputErrorf("name the new network with %s", optionName)
	}
	return workspace.CheckName("network name", t.Name)
}

// A Receipt is what is stored with a version of a network about the step that made it.
type Receipt struct {
	formats.Receipt
	Options    *formats.Options `json:"options,omitempty"` // of an import or a table of attributes
	Derivation *Derivation      `json:"derivation,omitempty"`
	Holds      string           `json:"holds,omitempty"` // which edges a slice holds, in words
	Changes    []formats.Change `json:"changes,omitempty"`
	Simulation *Simulation      `json:"simulation,omitempty"`
	Rules      []string         `json:"rules,omitempty"` // of a recoding, each beside its change
	// Reapplied marks a version that only applies the corrections and rules of earlier ones again.
	Reapplied bool `json:"reapplied,omitempty"`
}

// ReceiptOf returns as much of a receipt as the version has.
func ReceiptOf(v workspace.Version) Receipt {
	var r Receipt
	_ = json.Unmarshal(v.Receipt, &r) // a version may have none
	return r
}

// A Draft is a network that a step has made and not yet stored.
type Draft struct {
	Target
	Network *network.Network
	Receipt Receipt

	origin  workspace.EntryKind
	sources []formats.Source
	inputs  []workspace.Input
	over    string // the id of the version that it was worked out from, if any
	renew   bool   // store it even if its content is not new
	then    *Draft // the same network with the corrections of the version that it replaces
}

// outcome returns the network that the name will stand for.
func (d *Draft) outcome() *network.Network {
	if d.then != nil {
		return d.then.Network
	}
	return d.Network
}

// A Saved is a network as a step has left it.
type Saved struct {
	Version workspace.Version
	Network *network.Network
	Receipt Receipt
	Stored  bool // false if the name already stood for this content
	// Kept lists the attributes that took values from the version that was replaced.
	Kept []formats.Change
}

// Store saves a draft as the current version of its name. If it replaces another by an import or a derivation, the nodes that
// remain keep their attributes and corrections.
func (p *Project) Store(ctx context.Context, d *Draft) (*Saved, error) {
	if err := p.succeed(ctx, d); err != nil {
		return nil, err
	}
	return p.store(ctx, d)
}

// succeed readies a draft to take the place of the version that has its name, if there is one and it may.
func (p *Project) succeed(ctx context.Context, d *Draft) error {
	if !d.Replace || d.origin == workspace.KindSimulate {
		return nil
	}
	replaced, err := p.Network(ctx, d.Name)
	if err == nil && replaced.Name == d.Name {
		warnOfLostEvents(d, replaced)
		err = cmp.Or(p.warnOfLostShape(ctx, d, replaced), p.inherit(ctx, d, replaced))
	}
	if errors.Is(err, workspace.ErrNotFound) {
		return nil
	}
	return err
}

func (p *Project) store(ctx context.Context, d *Draft) (*Saved, error) {
	draft, err := p.encode(d)
	if err != nil {
		return nil, err
	}
	analysis.ProgressOf(ctx).Begin("storing "+d.Name, 0)
	v, stored, err := p.Save(ctx, *draft)
	if err != nil {
		return nil, err
	}
	return &Saved{Version: v, Network: d.outcome(), Receipt: d.Receipt, Stored: stored, Kept: d.kept()}, nil
}

func (d *Draft) kept() []formats.Change {
	if d.then == nil {
		return nil
	}
	return d.then.Receipt.Changes
}

func (p *Project) encode(d *Draft) (*workspace.Draft, error) {
	d.Receipt.Warnings.Respell(p.Spelling())
	receipt, err := json.Marshal(d.Receipt)
	if err != nil {
		return nil, err
	}
	draft := &workspace.Draft{
		Name: d.Name, Network: d.Network, Origin: d.origin, Inputs: d.inputs, Receipt: receipt,
		Replace: d.Replace, Over: d.over, Renew: d.renew,
	}
	for _, source := range d.sources {
		draft.Sources = append(draft.Sources, workspace.Source(source))
	}
	if d.then != nil {
		draft.Then, err = p.encode(d.then)
	}
	return draft, err
}

// A networkStep is a step that makes a version of a network.
type networkStep interface {
	draft(context.Context, *Project) (*Draft, error)
}

func (p *Project) save(ctx context.Context, step networkStep) (*Saved, error) {
	draft, err := step.draft(ctx, p)
	if err != nil {
		return nil, err
	}
	return p.Store(ctx, draft)
}

// warnOfLostShape warns if a draft lacks the modes or the unobserved pairs of the version that it replaces, since its fits
// would take pairs for empty that earlier fits left out.
func (p *Project) warnOfLostShape(ctx context.Context, d *Draft, replaced workspace.Version) error {
	old, err := p.Load(ctx, replaced)
	if err != nil {
		return err
	}
	if old.TwoMode() && !d.Network.TwoMode() {
		d.Receipt.Warnings.Addf(ShapeLost, "%s had two modes and now has one; %s keeps them apart", d.Name, optionTwoMode)
	}
	if old.Dyads().HasUnobserved() && !d.Network.Dyads().HasUnobserved() {
		d.Receipt.Warnings.Addf(ShapeLost, "%s had unobserved pairs and now has none, so every pair without an edge counts "+
			"as empty; if that is wrong, replace it again and mark them as before", d.Name)
	}
	return nil
}

// warnOfLostEvents warns if a draft lacks the times or the layers of the version that it replaces.
func warnOfLostEvents(d *Draft, replaced workspace.Version) {
	if replaced.Events > 0 && d.Network.Events() == nil {
		d.Receipt.Warnings.Addf(EventsLost, "%s had times or layers and now has none, so it cannot be sliced by them", d.Name)
	}
}
