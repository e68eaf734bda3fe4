package models

import (
	"cmp"
	"context"
	"reflect"
	"slices"

	"blockfit/analysis"
	"blockfit/analysis/blockmodel"
	"blockfit/analysis/generative"
	"blockfit/analysis/network"
	"blockfit/analysis/partition"
	"blockfit/analysis/sbm"
	"blockfit/workspace"
)

// A fold is the dyads of part that a holdout hides.
type fold struct {
	part   *network.Network
	hidden network.Holdout
}

// removeFrom returns a network without its edges in the fold. Every hidden dyad then looks alike to a search, whatever it held.
func (f fold) removeFrom(net *network.Network) *network.Network {
	inPart := network.MatchIDs(net.IDs(), f.part.IDs())
	return net.FilterEdges(func(e network.Edge) bool {
		i, j := int32(inPart[e.Source]), int32(inPart[e.Target])
		return i < 0 || j < 0 || !f.hidden.Hides(i, j)
	})
}

// searchesBehind returns the runs whose blocks this one was given, and which found them in its own edges.
func (r *Run) searchesBehind(ctx context.Context) (searches []*Run, err error) {
	known, ok := r.Model.(*Blocks)
	if !ok {
		return nil, nil
	}
	for _, ref := range known.Options.By {
		found, err := r.Inputs.FoundInSameEdges(ctx, ref)
		if err != nil {
			return nil, err
		}
		if found {
			search, err := r.Inputs.Run(ctx, ref)
			if err != nil {
				return nil, err
			}
			searches = append(searches, search)
		}
	}
	return searches, nil
}

// refitSearches reports whether a refit of the run repeats a search: its own, or one behind its blocks.
func (r *Run) refitSearches(ctx context.Context) (bool, error) {
	_, own := r.Model.(Searcher)
	behind, err := r.searchesBehind(ctx)
	return own || behind != nil, err
}

// refitWithout refits the run with a fold hidden. Blocks that were found in its edges are first found again without the fold.
// Where that leaves none to fit, the model is that of a single block, and blockless is true.
func (r *Run) refitWithout(ctx context.Context, f fold) (model generative.Model, blockless bool, err error) {
	searches, err := r.searchesBehind(ctx)
	if err != nil {
		return nil, false, err
	}
	if searches == nil {
		model, err = r.Refit(ctx, f.part, f.hidden)
		return model, false, err
	}
	in := r.Inputs.copy()
	for _, search := range searches {
		again, err := search.repeatWithout(ctx, f, r.Inputs)
		if err != nil {
			return nil, false, err
		}
		in.runs[search.Record.ID] = again
		blocks, err := again.at(search.Level).Partition()
		if err != nil {
			return nil, false, err
		}
		blocks = blocks.Carry(again.Inputs.Network, f.part)
		sizes := slices.DeleteFunc(partition.Sizes(blocks.Codes), func(size int) bool { return size < 2 })
		blockless = blockless || len(sizes) < 2
	}
	known := *r.Model.(*Blocks)
	known.Options.Missing = cmp.Or(known.Options.Missing, blockmodel.DropMissing) // a null model may now leave out more nodes
	model, err = known.Refit(ctx, in, f.part, f.hidden)
	if err == nil || !blockless {
		return model, false, err
	}
	modes := 1 + analysis.OneIf(in.Network.TwoMode())
	single := &SBM{Options: sbm.Options{MinBlocks: modes, MaxBlocks: modes}}
	if in.Network.Dyads().HasUnobserved() {
		single.Options.Method = sbm.VEM
	}
	if err := single.Resolve(ctx, in); err != nil {
		return nil, false, err
	}
	model, err = single.Refit(ctx, in, f.part, f.hidden)
	return model, true, err
}

// repeatWithout makes the run again on its own network without the fold's edges. So it does the runs that this one builds
// on, such as a null model, if they read the edges of data.
func (r *Run) repeatWithout(ctx context.Context, f fold, data *Inputs) (*Run, error) {
	in := r.Inputs.copy()
	in.Network = f.removeFrom(in.Network)
	for _, input := range in.named {
		if input.Role != workspace.RoleRun {
			continue
		}
		base, err := r.Inputs.Run(ctx, input.ID)
		if err != nil {
			return nil, err
		}
		shares, err := data.sharesEdges(ctx, base.Inputs.Version)
		if shares {
			in.runs[input.ID], err = base.repeatWithout(ctx, f, data)
		}
		if err != nil {
			return nil, err
		}
	}
	model := reflect.New(reflect.TypeOf(r.Model).Elem()).Interface().(Model)
	if err := Decode(model, r.Record, nil); err != nil {
		return nil, err
	}
	if err := model.Resolve(ctx, in); err != nil {
		return nil, err
	}
	return &Run{Record: r.Record, Model: model, Inputs: in}, model.Fit(ctx, in)
}
