package models

import (
	"context"
	"errors"
	"slices"

	"blockfit/analysis/network"
	"blockfit/workspace"
)

// FoundInSameEdges reports whether any of the refs, written run:RUN, names blocks that a search found in the edges of
// in.Network. The search chose them for standing out in those edges, so the edges cannot test them.
//
// The answer rests only on records that never change, so it is the same in a replay and after a merge.
func (in *Inputs) FoundInSameEdges(ctx context.Context, refs ...string) (bool, error) {
	return in.anyFoundIn(ctx, refs, in)
}

// anyFoundIn reports whether any of the refs among these inputs names blocks that were found in the edges of data.
func (in *Inputs) anyFoundIn(ctx context.Context, refs []string, data *Inputs) (bool, error) {
	for _, ref := range refs {
		if !NamesRun(ref) {
			continue
		}
		run, err := in.Run(ctx, ref)
		if err != nil {
			return false, err
		}
		found, err := run.foundIn(ctx, data)
		if found || err != nil {
			return found, err
		}
	}
	return false, nil
}

// foundIn reports whether the run's blocks were found in the edges of data. Those of a known-block run are whatever it was
// given.
func (r *Run) foundIn(ctx context.Context, data *Inputs) (bool, error) {
	if known, ok := r.Model.(*Blocks); ok {
		return r.Inputs.anyFoundIn(ctx, known.Options.By, data)
	}
	return data.sharesEdges(ctx, r.Inputs.Version)
}

// sharesEdges reports whether a version comes from the same observations as in.Network.
func (in *Inputs) sharesEdges(ctx context.Context, other workspace.Version) (bool, error) {
	if other.Hash == in.Version.Hash {
		return true, nil
	}
	in.mutex.Lock()
	defer in.mutex.Unlock()
	if shares, known := in.related[other.ID]; known {
		return shares, nil
	}
	a, errA := originOf(ctx, in.source, in.Version)
	b, errB := originOf(ctx, in.source, other)
	if err := errors.Join(errA, errB); err != nil {
		return false, err
	}
	shares, err := sameObservations(ctx, in.source, a, b)
	if err == nil && shares && a.EventsHash == b.EventsHash && in.Version.Events > 0 && other.Events > 0 {
		shares, err = shareEvents(ctx, in.source, in.Version, other)
	}
	if err == nil {
		in.related[other.ID] = shares
	}
	return shares, err
}

// shareEvents reports whether two slices of one import have a pair of nodes in common at one time and in one layer.
func shareEvents(ctx context.Context, source Source, a, b workspace.Version) (bool, error) {
	_, netA, errA := source.LoadVersion(ctx, a.ID)
	_, netB, errB := source.LoadVersion(ctx, b.ID)
	if err := errors.Join(errA, errB); err != nil {
		return false, err
	}
	return netA.SharesEvent(netB), nil
}

// originOf follows a version back, through every derivation and change of attributes, to the import or the simulation that
// gave its edges. In a job's workspace, which lacks the ancestors, it stops at the earliest that is there.
func originOf(ctx context.Context, source Source, v workspace.Version) (workspace.Version, error) {
	for v.Origin != workspace.KindImport && v.Origin != workspace.KindSimulate {
		made, err := source.Provenance(ctx, v.ID)
		parent := slices.IndexFunc(made.Inputs, func(input workspace.Input) bool { return input.Role == workspace.RoleNetwork })
		if err != nil || parent < 0 {
			return v, err
		}
		earlier, err := source.Version(ctx, made.Inputs[parent].ID)
		if errors.Is(err, workspace.ErrNotFound) {
			break
		}
		if err != nil {
			return v, err
		}
		v = earlier
	}
	return v, nil
}

// sameObservations reports whether two origins hold the same edges, are imports under one name, or are such that one has all
// the edges of the other. The last covers a file that was read again with other options, or cut down by another program.
func sameObservations(ctx context.Context, source Source, a, b workspace.Version) (bool, error) {
	if a.Hash == b.Hash {
		return true, nil
	}
	if a.Origin == workspace.KindImport && b.Origin == workspace.KindImport {
		nameA, errA := source.OriginalName(ctx, a)
		nameB, errB := source.OriginalName(ctx, b)
		if err := errors.Join(errA, errB); err != nil || nameA == nameB {
			return err == nil, err
		}
	}
	_, netA, errA := source.LoadVersion(ctx, a.ID)
	_, netB, errB := source.LoadVersion(ctx, b.ID)
	if err := errors.Join(errA, errB); err != nil {
		return false, err
	}
	netA, netB = netA.Undirected(), netB.Undirected()
	return hasEdgesOf(netA, netB) || hasEdgesOf(netB, netA), nil
}

// hasEdgesOf reports whether an undirected network has every edge of part. Where both have weights, none may be lighter:
// two years of trade between the same countries differ only so.
func hasEdgesOf(whole, part *network.Network) bool {
	inWhole := network.MatchIDs(part.IDs(), whole.IDs())
	weighted := whole.Weighted() && part.Weighted()
	for edge := range part.Edges() {
		i, j := int32(inWhole[edge.Source]), int32(inWhole[edge.Target])
		if i < 0 || j < 0 {
			return false
		}
		if weight := whole.Weight(i, j); weight == 0 || weighted && weight < edge.Weight {
			return false
		}
	}
	return true
}
