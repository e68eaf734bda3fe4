package project

// How a closure repeats the derivations of its networks, and above all the rules of slices.

import (
	"cmp"
	"context"
	"slices"

	"blockfit/analysis/network"
	"blockfit/workspace"
	"blockfit/workspace/project/internal/slicing"
)

// findDerivations gives each network the step that makes it from another of the closure, if one gives just that version.
func (c *closer) findDerivations(ctx context.Context) error {
	var parents []workspace.Version
	children := map[string][]int{} // by the id of the parent, their places among the networks
	for k, n := range c.out.Networks {
		source, err := c.lineage.sourceOf(ctx, n.Origin)
		if err != nil {
			return err
		}
		if source.Role != workspace.RoleNetwork {
			continue
		}
		parent, err := c.currentVersion(ctx, source.ID)
		if err != nil {
			return err
		}
		if children[parent.ID] == nil {
			parents = append(parents, parent)
		}
		children[parent.ID] = append(children[parent.ID], k)
	}
	for _, parent := range parents {
		if err := c.deriveFrom(ctx, parent, children[parent.ID]); err != nil {
			return err
		}
	}
	return nil
}

// deriveFrom finds the steps of one parent's children. A parent that no run needs may hold people and events that they leave
// out, so it is added only for the sake of slices, and then only as far as they hold it.
func (c *closer) deriveFrom(ctx context.Context, parent workspace.Version, children []int) error {
	included := slices.ContainsFunc(c.out.Networks, func(n ClosedNetwork) bool { return n.Version.ID == parent.ID })
	if !included {
		children = slices.DeleteFunc(children, func(k int) bool { return parent.Events == 0 || !c.stepOf(k).Slices() })
	}
	if len(children) == 0 {
		return nil
	}
	whole, err := c.Load(ctx, parent)
	if err != nil {
		return err
	}
	net := whole
	for tried := 0; len(children) > 0 && len(children) != tried; {
		tried = len(children)
		if !included {
			net, err = c.partFor(ctx, whole, children)
		}
		if err == nil {
			children, err = c.reproduced(ctx, net, children)
		}
		if err != nil || len(children) == 0 {
			return err
		}
	}
	name := c.addNetwork(parent)
	if !included {
		added := &c.out.Networks[len(c.out.Networks)-1]
		if net.NodeCount() < parent.Nodes || net.Events().Len() < parent.Events {
			added.Part = net
		}
		if err := c.describeNetwork(ctx, added); err != nil {
			return err
		}
	}
	for _, k := range children {
		step := c.stepOf(k)
		step.From = name
		c.out.Networks[k].Derive = &step
	}
	return nil
}

func (c *closer) stepOf(k int) Derive {
	n := c.out.Networks[k]
	return Derive{Target: Target{Name: n.Name}, Derivation: *ReceiptOf(n.Origin).Derivation}
}

// partFor returns a network with only the nodes and the events that some of its slices are made of.
func (c *closer) partFor(ctx context.Context, whole *network.Network, children []int) (*network.Network, error) {
	part := slicing.NewPart(whole)
	for _, k := range children {
		step := c.stepOf(k)
		cut, fault := c.cut(ctx, whole, Derivation{EdgesWhere: step.EdgesWhere, Split: step.Split})
		child, err := c.Load(ctx, c.out.Networks[k].Version)
		if err != nil {
			return nil, err
		}
		if fault == nil {
			part.Add(cut, step.Slice.Key, child.IDs())
		}
	}
	return part.Network(), ctx.Err()
}

// reproduced returns the children that their commands make exactly from a network. The command of a slice makes all the others,
// so none of those may fail, or take the name of other data.
func (c *closer) reproduced(ctx context.Context, parent *network.Network, children []int) (kept []int, err error) {
	stored := map[string]workspace.Digest{}
	for _, n := range c.out.Networks {
		stored[n.Name], err = c.Digest(ctx, n.Version)
		if err != nil {
			return nil, err
		}
	}
	made := map[Derive]map[string]bool{}
	for _, k := range children {
		command := c.stepOf(k).Whole()
		if _, tried := made[command]; !tried {
			made[command] = c.namesMade(ctx, command, parent, stored)
		}
		if made[command][c.out.Networks[k].Name] {
			kept = append(kept, k)
		}
	}
	return kept, ctx.Err()
}

// namesMade returns the names of the networks that a command makes. It returns none if one fails, or is not as it is stored.
func (c *closer) namesMade(
	ctx context.Context, command Derive, parent *network.Network, stored map[string]workspace.Digest,
) map[string]bool {
	steps := []Derive{command}
	if command.Split != "" {
		cut, err := c.cut(ctx, parent, command.Derivation)
		if err != nil {
			return nil
		}
		steps, _ = command.stepsOfSlices(cut, nil) // only an earlier slice can be in the way
	}
	names := map[string]bool{}
	for _, step := range steps {
		net, _, err := step.apply(ctx, c.Project, parent)
		if cmp.Or(err, ctx.Err()) != nil {
			return nil
		}
		if then, needed := stored[step.Name]; needed {
			if len(differences(then, workspace.DigestOf(net))) > 0 || len(then.Attributes) != len(net.Attributes()) {
				return nil
			}
		}
		names[step.Name] = true
	}
	return names
}
