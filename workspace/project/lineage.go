package project

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"blockfit/analysis/network"
	"blockfit/workspace"
)

// A Lineage says what in a project is out of date, by following each result back to what it read. It remembers what it has
// worked out, so make a new one after each change.
//
// A network is out of date when making it again would change it: its parent has changed, or a rule's attributes have. That is
// found by making it again in memory, so a correction of a node that a derived network lacks does not touch it.
type Lineage struct {
	p          *Project
	successors map[string]string
	settled    bool // no name has had two versions, so all is up to date

	versions map[string]storedVersion // by id
	renewals map[string]*renewal      // by name
	inputs   map[string][]workspace.Input
	causes   map[string][]cause // by the id of a run
	digester workspace.Digester
	repeats  map[string]string // see findRepeats; nil until it is needed
}

type storedVersion struct {
	workspace.Version
	digest workspace.Digest
}

// A renewal is a network as an update would leave it.
type renewal struct {
	current storedVersion
	due     bool             // whether there is a step to take
	digest  workspace.Digest // what it would then be; empty if that cannot be known yet
	draft   *Draft           // the step's outcome, as far as it can be worked out
	err     error            // why the step cannot be taken
}

// Lineage starts to work out what is out of date.
func (p *Project) Lineage(ctx context.Context) (*Lineage, error) {
	l := &Lineage{
		p: p, versions: map[string]storedVersion{}, renewals: map[string]*renewal{},
		inputs: map[string][]workspace.Input{}, causes: map[string][]cause{},
	}
	changed, err := p.HasOldVersions(ctx)
	l.settled = !changed
	if err == nil && changed {
		l.successors, err = p.Successors(ctx)
	}
	return l, err
}

// readInputs reads in one query the inputs of those ids that are not known yet.
func (l *Lineage) readInputs(ctx context.Context, ids ...string) error {
	ids = slices.DeleteFunc(ids, func(id string) bool { return l.inputs[id] != nil })
	if len(ids) == 0 {
		return nil
	}
	inputs, err := l.p.InputsOf(ctx, ids...)
	maps.Copy(l.inputs, inputs)
	return err
}

func (l *Lineage) inputsOf(ctx context.Context, id string) ([]workspace.Input, error) {
	err := l.readInputs(ctx, id)
	return l.inputs[id], err
}

func (l *Lineage) version(ctx context.Context, id string) (storedVersion, error) {
	if known, ok := l.versions[id]; ok {
		return known, nil
	}
	v, err := l.p.Version(ctx, id)
	if err != nil {
		return storedVersion{}, err
	}
	digest, err := l.p.Digest(ctx, v)
	l.versions[id] = storedVersion{v, digest}
	return l.versions[id], err
}

// addAncestors adds to names those of the networks that the version or run with that id is made from, and its own.
func (l *Lineage) addAncestors(ctx context.Context, id string, names, visited map[string]bool) error {
	if visited[id] {
		return nil
	}
	visited[id] = true
	if v, err := l.version(ctx, id); err == nil {
		names[v.Name] = true
	} else if !errors.Is(err, workspace.ErrNotFound) { // or else it is a run
		return err
	}
	inputs, err := l.inputsOf(ctx, id)
	for _, input := range inputs {
		if err == nil && carriesData(input) {
			err = l.addAncestors(ctx, input.ID, names, visited)
		}
	}
	return err
}

func carriesData(input workspace.Input) bool {
	roles := []string{workspace.RoleNetwork, workspace.RoleCovariate, workspace.RoleRun, workspace.RoleAttribute}
	return slices.Contains(roles, input.Role)
}

// restsOn reports whether the version or run with that id is, or is made from, a version of the named network.
func (l *Lineage) restsOn(ctx context.Context, id, name string) (bool, error) {
	names := map[string]bool{}
	err := l.addAncestors(ctx, id, names, map[string]bool{})
	return names[name], err
}

// renewal works out what an update would do to the named network.
func (l *Lineage) renewal(ctx context.Context, name string) (*renewal, error) {
	if known, ok := l.renewals[name]; ok {
		return known, nil
	}
	v, err := l.p.Network(ctx, name)
	if err != nil {
		return nil, err
	}
	current, err := l.version(ctx, v.ID)
	if err != nil {
		return nil, err
	}
	r := &renewal{current: current, digest: current.digest}
	l.renewals[name] = r
	h, err := l.p.historyOf(ctx, v)
	if err != nil {
		return nil, err
	}
	source, err := l.sourceOf(ctx, h.base)
	switch {
	case err != nil:
	case source.Role == workspace.RoleNetwork:
		err = l.planDerivation(ctx, r, h, source.ID)
	case source.Role == workspace.RoleRun:
		err = l.planSimulation(ctx, r, source.ID)
	}
	if err == nil && !r.due && !ReceiptOf(v).Reapplied && h.correctedSinceRule() {
		draft, err := reapply{v}.draft(ctx, l.p)
		l.plan(r, draft, err)
	}
	return r, cmp.Or(err, ctx.Err())
}

// network returns what the name will stand for, which must be known.
func (r *renewal) network(ctx context.Context, p *Project) (*network.Network, error) {
	if r.due {
		return r.draft.outcome(), nil
	}
	return p.Load(ctx, r.current.Version)
}

// plan takes the outcome of the step that is due.
func (l *Lineage) plan(r *renewal, draft *Draft, err error) {
	r.due, r.draft, r.err, r.digest = true, draft, err, workspace.Digest{}
	if draft != nil {
		draft.renew = true
		r.digest = l.digester.Of(draft.outcome())
	}
}

// sourceOf returns the network or the run that a base follows, if it follows any. It does not follow what is absent, as in a
// job's workspace, nor what is now made from it, as after deriving a network under its own name.
func (l *Lineage) sourceOf(ctx context.Context, base workspace.Version) (workspace.Input, error) {
	inputs, err := l.inputsOf(ctx, base.ID)
	k := slices.IndexFunc(inputs, carriesData)
	if err != nil || k < 0 || base.Origin == workspace.KindAttributes {
		return workspace.Input{}, err
	}
	behind, err := l.p.versionBehind(ctx, inputs[k])
	if errors.Is(err, workspace.ErrNotFound) {
		return workspace.Input{}, nil
	} else if err != nil {
		return workspace.Input{}, err
	}
	now, err := l.p.Network(ctx, behind.Name)
	if err != nil {
		return workspace.Input{}, err
	}
	circular, err := l.restsOn(ctx, now.ID, base.Name)
	if circular || err != nil {
		return workspace.Input{}, err
	}
	return inputs[k], nil
}

func (l *Lineage) planDerivation(ctx context.Context, r *renewal, h *history, parentID string) error {
	then, err := l.version(ctx, parentID)
	if err != nil {
		return err
	}
	parent, err := l.renewal(ctx, then.Name)
	if err != nil || len(differences(then.digest, parent.digest)) == 0 {
		return err
	}
	if parent.due && parent.digest.Edges == "" {
		l.plan(r, nil, nil)
		return nil
	}
	net, err := parent.network(ctx, l.p)
	if err != nil {
		return err
	}
	step := Derive{Target: Target{Name: r.current.Name, Replace: true}, Derivation: *ReceiptOf(h.base).Derivation}
	draft, err := step.from(ctx, l.p, parent.current.Version, net)
	if err == nil {
		err = l.p.inherit(ctx, draft, r.current.Version)
	}
	l.plan(r, draft, err)
	return nil
}

// planSimulation marks a network that was drawn from a run which is out of date. What it will be depends on the new fit.
func (l *Lineage) planSimulation(ctx context.Context, r *renewal, runID string) error {
	run, err := l.p.Run(ctx, runID)
	if err != nil {
		return err
	}
	causes, err := l.causesOf(ctx, run)
	if len(causes) > 0 {
		l.plan(r, nil, nil)
	}
	return err
}

// What may have changed in a network, besides its attributes.
const (
	changedEdges  = "edges"
	changedEvents = "times or layers"
)

// differences lists what of a network is no longer as it was: "edges", which covers the nodes too, or else the times or layers
// and attributes by name. What is new is no change, since nothing can have read it.
func differences(then, now workspace.Digest) (changed []string) {
	if then.Edges != now.Edges {
		return []string{changedEdges}
	}
	if then.Events != "" && then.Events != now.Events {
		changed = append(changed, changedEvents)
	}
	for _, name := range slices.Sorted(maps.Keys(then.Attributes)) {
		if then.Attributes[name] != now.Attributes[name] {
			changed = append(changed, name)
		}
	}
	return changed
}

// Pending lists what an update would change in the named network.
func (l *Lineage) Pending(ctx context.Context, name string) ([]string, error) {
	if l.settled {
		return []string{}, nil
	}
	r, err := l.renewal(ctx, name)
	if err != nil {
		return nil, err
	}
	return append([]string{}, differences(r.current.digest, r.digest)...), nil
}
