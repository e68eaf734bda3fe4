package models

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"
	"sync"

	"blockfit/analysis"
	"blockfit/analysis/network"
	"blockfit/workspace"
)

// A Source finds and reads what is in a workspace.
type Source interface {
	// Run returns the record of the fit or comparison with that id.
	Run(ctx context.Context, id string) (workspace.Run, error)
	// FindFit returns the fit that an id, a label or "last" names.
	FindFit(ctx context.Context, ref string) (workspace.Run, error)
	// Read reads a finished run with its result and its inputs.
	Read(ctx context.Context, record workspace.Run) (*Run, error)
	// Network returns the current version of a name.
	Network(ctx context.Context, name string) (workspace.Version, error)
	// LoadVersion reads the version with that id.
	LoadVersion(ctx context.Context, id string) (workspace.Version, *network.Network, error)
	// Version returns the record of the version with that id.
	Version(ctx context.Context, id string) (workspace.Version, error)
	// Provenance says what the version or run with that id was made from.
	Provenance(ctx context.Context, id string) (workspace.Provenance, error)
	// OriginalName returns what a version was called where it was made.
	OriginalName(ctx context.Context, v workspace.Version) (string, error)
	// Spelling returns how stored text names options.
	Spelling() analysis.Spelling
}

// Inputs are what a run reads. Whatever its model asks for while resolving is recorded as lineage. Asked for again, in the
// fit or years later, it is the same run or version, whatever its name has come to mean.
type Inputs struct {
	// Network and Version are those of the input with the role "network". A comparison has none.
	Network *network.Network
	Version workspace.Version
	Seed    uint64

	source Source
	mutex  sync.Mutex // refits ask from several goroutines
	named  []workspace.Input
	sealed bool

	runs       map[string]*Run // those that have been read, by id
	covariates map[string]*network.Network
	related    map[string]bool // whether a version, by id, shares this network's edges
}

// NewInputs starts the inputs of a run with those that are already named, and reads its network.
func NewInputs(ctx context.Context, source Source, named []workspace.Input, seed uint64) (*Inputs, error) {
	in := &Inputs{
		Seed: seed, source: source, named: named,
		runs: map[string]*Run{}, covariates: map[string]*network.Network{}, related: map[string]bool{},
	}
	var err error
	for _, input := range named {
		if input.Role == workspace.RoleNetwork {
			in.Version, in.Network, err = source.LoadVersion(ctx, input.ID)
		}
	}
	return in, err
}

// Seal ends the time in which inputs can be added, and returns them all.
func (in *Inputs) Seal() []workspace.Input {
	in.sealed = true
	return in.named
}

// copy returns sealed inputs in which the network or a run can be replaced.
func (in *Inputs) copy() *Inputs {
	in.mutex.Lock()
	defer in.mutex.Unlock()
	return &Inputs{
		Network: in.Network, Version: in.Version, Seed: in.Seed, source: in.source, named: in.named, sealed: true,
		runs: maps.Clone(in.runs), covariates: maps.Clone(in.covariates), related: maps.Clone(in.related),
	}
}

// pin returns the id that a name stands for in this run. The first time, find looks it up.
func (in *Inputs) pin(role, name string, find func() (id string, err error)) (string, error) {
	for _, input := range in.named {
		if input.Role == role && (input.Name == name || input.ID == name) {
			return input.ID, nil
		}
	}
	if in.sealed {
		return "", fmt.Errorf("the %s %q is not among the inputs of this run", role, name)
	}
	id, err := find()
	if err != nil {
		return "", err
	}
	in.named = append(in.named, workspace.Input{Role: role, Name: name, ID: id})
	return id, nil
}

// Run returns a finished run that this one builds on. Put its id into the options in place of ref. The ref may
// name a level; see [CutLevel].
func (in *Inputs) Run(ctx context.Context, ref string) (*Run, error) {
	run, err := in.wholeRun(ctx, ref)
	name, level := CutLevel(ref)
	if err == nil || level == 0 || !in.sealed && !errors.Is(err, workspace.ErrNotFound) {
		return run, err
	}
	run, err = in.wholeRun(ctx, name)
	switch {
	case err != nil:
		return nil, err
	case in.sealed: // the level was checked; a search that is repeated without a fold may not reach it, and gives its top
		return run.at(level), nil
	}
	return run.AtLevel(level)
}

func (in *Inputs) wholeRun(ctx context.Context, ref string) (*Run, error) {
	in.mutex.Lock()
	defer in.mutex.Unlock()
	id, err := in.pin(workspace.RoleRun, strings.TrimPrefix(ref, RunPrefix), func() (string, error) {
		record, err := in.source.FindFit(ctx, ref)
		if err == nil && record.Retracted {
			err = analysis.InputErrorf("run %s was retracted, so nothing new can build on it; fit it again", record.ID)
		}
		return record.ID, err
	})
	if err != nil {
		return nil, err
	}
	if in.runs[id] == nil {
		record, err := in.source.FindFit(ctx, id)
		if err != nil {
			return nil, err
		}
		in.runs[id], err = in.source.Read(ctx, record)
		if err != nil {
			return nil, err
		}
	}
	return in.runs[id], nil
}

// Covariate returns another network that this run reads.
func (in *Inputs) Covariate(ctx context.Context, name string) (*network.Network, error) {
	in.mutex.Lock()
	defer in.mutex.Unlock()
	id, err := in.pin(workspace.RoleCovariate, name, func() (string, error) {
		v, err := in.source.Network(ctx, name)
		return v.ID, err
	})
	if err == nil && in.covariates[id] == nil {
		_, in.covariates[id], err = in.source.LoadVersion(ctx, id)
	}
	return in.covariates[id], err
}

// The prefixes that tell a run from an attribute, where an option could name either.
const (
	RunPrefix       = "run:"
	AttributePrefix = "attr:"
)

// NamesRun reports whether ref is written run:RUN.
func NamesRun(ref string) bool { return strings.HasPrefix(ref, RunPrefix) }

// Attribute returns what ref names on the nodes of in.Network: an attribute, as NAME or attr:NAME, or a run's blocks, as
// run:RUN. Its Name is the ref to store in the options: NAME, or run: and the id.
func (in *Inputs) Attribute(ctx context.Context, ref string) (*network.Attribute, error) {
	ref = strings.TrimSpace(ref)
	if !NamesRun(ref) {
		return in.Network.Attribute(strings.TrimPrefix(ref, AttributePrefix))
	}
	run, err := in.Run(ctx, ref)
	if err != nil {
		return nil, err
	}
	return run.PartitionOn(in.Network)
}

// resolveAttributes returns what each ref names, and rewrites the refs as they are stored.
func (in *Inputs) resolveAttributes(ctx context.Context, refs []string) ([]*network.Attribute, error) {
	attributes := make([]*network.Attribute, len(refs))
	for k, ref := range refs {
		attribute, err := in.Attribute(ctx, ref)
		if err != nil {
			return nil, err
		}
		attributes[k] = attribute
		refs[k] = attribute.Name
	}
	return attributes, nil
}
