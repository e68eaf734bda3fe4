package project

import (
	"bytes"
	"context"
	"encoding/json"
	"slices"
	"strings"

	"blockfit/analysis"
	"blockfit/analysis/network"
	"blockfit/workspace"
	"blockfit/workspace/models"
	"blockfit/workspace/pattern"
)

// A Closure is some results together with all that they were computed from: enough to compute them again elsewhere.
type Closure struct {
	Networks []ClosedNetwork // each after the one that it is derived from
	Runs     []ClosedRun     // each after those that it reads
}

// A ClosedNetwork is a version that some run of a closure needs.
type ClosedNetwork struct {
	Name    string // within the closure, where two versions of one network need two names
	Version workspace.Version
	// Derive is set if the network follows from another of the closure, and so need not be kept as data.
	Derive *Derive
	// Origin is the version that was imported, derived or simulated, before any change of attributes.
	Origin workspace.Version
	Rules  []string // that gave attributes their values
	// Part is set if the closure needs only some of the version's nodes and events, to slice them again.
	Part *network.Network
}

// NeedsEvents reports whether some network is sliced from the named one, at any remove, so that its times and layers are needed.
func (c *Closure) NeedsEvents(name string) bool {
	return slices.ContainsFunc(c.Networks, func(n ClosedNetwork) bool {
		return n.Derive != nil && n.Derive.From == name && (n.Derive.Slices() || c.NeedsEvents(n.Name))
	})
}

// A ClosedRun is a run with its inputs renamed for the closure, where no id has a meaning.
type ClosedRun struct {
	Record   workspace.Run
	Label    string       // its own or, if that would not name it, its id
	Network  string       // that it fits, or whose attributes it compares
	Operands []string     // of a comparison
	Model    models.Model // with options that name runs by their labels, and no result
}

// Closure gathers the named runs or, with none, all that stand and have not been replaced. A run that is up to date is put
// on the current version of its network, so that the closure holds no value that has since been corrected.
func (p *Project) Closure(ctx context.Context, refs []string) (*Closure, error) {
	lineage, err := p.Lineage(ctx)
	if err != nil {
		return nil, err
	}
	c := &closer{Project: p, lineage: lineage, read: map[string]bool{}, labels: map[string]string{}}
	wanted, err := c.wanted(ctx, refs)
	if err != nil {
		return nil, err
	}
	for _, run := range wanted {
		if err := c.addRun(ctx, run); err != nil {
			return nil, err
		}
	}
	if len(c.runs) == 0 {
		return nil, analysis.InputErrorf("there is no finished run to bundle; start one with `blockfit fit`")
	}
	if err := lineage.Mark(ctx, c.runs); err != nil {
		return nil, err
	}
	c.chooseLabels()
	for _, step := range []func(context.Context) error{c.nameCovariates, c.closeRuns, c.requireCorrected, c.describeNetworks} {
		if err := step(ctx); err != nil {
			return nil, err
		}
	}
	return &c.out, nil
}

type closer struct {
	out Closure
	*Project
	lineage *Lineage
	runs    []workspace.Run
	read    map[string]bool   // the ids of the runs that others read
	labels  map[string]string // by the id of each run
}

func (c *closer) wanted(ctx context.Context, refs []string) ([]workspace.Run, error) {
	if len(refs) > 0 {
		matches, err := convertAll(ctx, refs, c.matchOrName)
		if err != nil {
			return nil, err
		}
		return convertAll(ctx, slices.Concat(matches...), func(ctx context.Context, match pattern.Match) (workspace.Run, error) {
			return c.FindResult(ctx, match.ID)
		})
	}
	all, err := c.finishedRuns(ctx)
	if err == nil {
		err = c.lineage.Mark(ctx, all)
	}
	return slices.DeleteFunc(all, func(run workspace.Run) bool {
		return isUpdate(run) || run.ReplacedBy != ""
	}), err
}

// addRun adds a run after those that it reads.
func (c *closer) addRun(ctx context.Context, run workspace.Run) error {
	if _, added := c.labels[run.ID]; added {
		return nil
	}
	if err := c.requireResult(run); err != nil {
		return err
	}
	if isUpdate(run) {
		return analysis.InputErrorf("%s is the record of an update, and not a result of the data; name the runs instead", run.ID)
	}
	if run.Algorithm != c.kindOf(run).Algorithm {
		return analysis.InputErrorf("%s was computed by an earlier method, so this version would not rebuild all its numbers; "+
			"give its command again, which `blockfit show %s` prints, and then retract the old run or name the runs to bundle",
			nameOf(run), run.ID)
	}
	inputs, err := c.lineage.inputsOf(ctx, run.ID)
	if err != nil {
		return err
	}
	for _, input := range inputs {
		if input.Role != workspace.RoleRun {
			continue
		}
		c.read[input.ID] = true
		ground, err := c.Run(ctx, input.ID)
		if err == nil {
			err = c.addRun(ctx, ground)
		}
		if err != nil {
			return err
		}
	}
	c.labels[run.ID] = nameOf(run)
	c.runs = append(c.runs, run)
	return nil
}

// chooseLabels takes a shared label from a run that others read, unless it is the last to have that label.
func (c *closer) chooseLabels() {
	taken := map[string]bool{}
	for _, run := range slices.Backward(c.runs) {
		if taken[run.Label] && c.read[run.ID] {
			c.labels[run.ID] = run.ID
		}
		taken[run.Label] = true
	}
}

// versionFor returns the version that stands for an input of a run: the current one, unless what the run read has changed.
func (c *closer) versionFor(ctx context.Context, run workspace.Run, input workspace.Input) (workspace.Version, error) {
	then, err := c.lineage.version(ctx, input.ID)
	if err != nil {
		return workspace.Version{}, err
	}
	current, err := c.currentVersion(ctx, input.ID)
	if err != nil {
		return current, err
	}
	now, err := c.lineage.version(ctx, current.ID)
	if len(c.lineage.readChanges(run, input, then.digest, now.digest)) > 0 {
		return then.Version, err
	}
	return current, err
}

// nameCovariates gives each covariate the name that its term has for it, before any other version can take that name.
func (c *closer) nameCovariates(ctx context.Context) error {
	for _, run := range c.runs {
		for _, input := range c.lineage.inputs[run.ID] {
			if input.Role != workspace.RoleCovariate {
				continue
			}
			v, err := c.versionFor(ctx, run, input)
			if err != nil {
				return err
			}
			k := slices.IndexFunc(c.out.Networks, func(n ClosedNetwork) bool { return n.Name == input.Name })
			if k < 0 {
				c.out.Networks = append(c.out.Networks, ClosedNetwork{Name: input.Name, Version: v})
			} else if c.out.Networks[k].Version.Hash != v.Hash {
				return analysis.InputErrorf("these runs read two versions of %s as a covariate; "+
					"`blockfit update` puts them on one",
					input.Name)
			}
		}
	}
	return nil
}

// addNetwork returns the name of a version within the closure.
func (c *closer) addNetwork(v workspace.Version) string {
	name := v.Name
	if !v.Current {
		name += "@" + v.ID
	}
	for _, n := range c.out.Networks {
		if n.Version.ID == v.ID {
			return n.Name
		}
		if n.Name == name {
			name = v.Name + "@" + v.ID
		}
	}
	c.out.Networks = append(c.out.Networks, ClosedNetwork{Name: name, Version: v})
	return name
}

func (c *closer) closeRuns(ctx context.Context) error {
	for _, run := range c.runs {
		closed := ClosedRun{Record: run, Label: c.labels[run.ID]}
		for _, input := range c.lineage.inputs[run.ID] {
			switch input.Role {
			case workspace.RoleRun:
				label, _ := json.Marshal(c.labels[input.ID]) // a string always encodes
				run.Options = bytes.ReplaceAll(run.Options, []byte(input.ID), label[1:len(label)-1])
				operand := c.labels[input.ID]
				if name, _ := models.CutLevel(input.Name); name != operand && input.Name != operand {
					operand = name + "=" + operand // as a pattern of networks named it
				}
				closed.Operands = append(closed.Operands, operand)
			case workspace.RoleNetwork, workspace.RoleAttribute:
				v, err := c.versionFor(ctx, closed.Record, input)
				if err != nil {
					return err
				}
				closed.Network = c.addNetwork(v)
				if input.Role == workspace.RoleAttribute {
					closed.Operands = append(closed.Operands, input.Name)
				}
			}
		}
		var err error
		closed.Model, err = c.unfitted(run)
		if err != nil {
			return err
		}
		if comparison, ok := closed.Model.(models.Comparison); ok {
			for k, level := range comparison.CompareOptions().Levels {
				closed.Operands[k] = models.WithLevel(closed.Operands[k], level)
			}
		}
		c.out.Runs = append(c.out.Runs, closed)
	}
	return nil
}

// requireCorrected refuses a network that a correction has not reached yet, since it still holds the old values. A closure
// with a run that is out of date holds those anyway.
func (c *closer) requireCorrected(ctx context.Context) error {
	if slices.ContainsFunc(c.runs, func(run workspace.Run) bool { return len(run.Changed) > 0 }) {
		return nil
	}
	for _, n := range c.out.Networks {
		pending, err := c.lineage.Pending(ctx, n.Version.Name)
		if err != nil {
			return err
		}
		if len(pending) > 0 {
			return analysis.InputErrorf("%s still holds values from before a correction (%s); run `blockfit update` first",
				n.Version.Name, strings.Join(pending, ", "))
		}
	}
	return nil
}

func (c *closer) describeNetwork(ctx context.Context, n *ClosedNetwork) error {
	h, err := c.historyOf(ctx, n.Version)
	if err != nil {
		return err
	}
	n.Origin = h.base
	for _, e := range h.edits {
		n.Rules = append(n.Rules, e.rules...)
	}
	return nil
}

// describeNetworks says how each network was made, and puts it after its parent.
func (c *closer) describeNetworks(ctx context.Context) error {
	for k := range c.out.Networks {
		if err := c.describeNetwork(ctx, &c.out.Networks[k]); err != nil {
			return err
		}
	}
	if err := c.findDerivations(ctx); err != nil {
		return err
	}
	networks := c.out.Networks
	c.out.Networks = nil
	var add func(n ClosedNetwork)
	add = func(n ClosedNetwork) {
		if slices.ContainsFunc(c.out.Networks, func(added ClosedNetwork) bool { return added.Name == n.Name }) {
			return
		}
		if n.Derive != nil {
			add(networks[slices.IndexFunc(networks, func(parent ClosedNetwork) bool { return parent.Name == n.Derive.From })])
		}
		c.out.Networks = append(c.out.Networks, n)
	}
	for _, n := range networks {
		add(n)
	}
	return nil
}
