package models

import (
	"context"
	"regexp"
	"strconv"

	"blockfit/analysis"
	"blockfit/analysis/generative"
	"blockfit/analysis/network"
	"blockfit/workspace"
)

// A Run is a finished run of any kind, with the data that it was fitted to, as they were then.
type Run struct {
	Record workspace.Run
	Model  Model
	Inputs *Inputs
	// Level is that of the blocks that are meant, where the run was named as RUN@LEVEL. Otherwise it is 0, for the finest.
	Level int
}

var levelSuffix = regexp.MustCompile(`^(.+)@([1-9][0-9]{0,3})$`)

// CutLevel takes the level off a name that is written RUN@LEVEL. Any other name has the level 0. A run's label may itself
// look so, and then stands for that run; so look the whole name up first.
func CutLevel(ref string) (run string, level int) {
	parts := levelSuffix.FindStringSubmatch(ref)
	if parts == nil {
		return ref, 0
	}
	level, _ = strconv.Atoi(parts[2])
	return parts[1], level
}

// WithLevel undoes [CutLevel].
func WithLevel(run string, level int) string {
	if level == 0 {
		return run
	}
	return run + "@" + strconv.Itoa(level)
}

func (r *Run) at(level int) *Run { return &Run{r.Record, r.Model, r.Inputs, level} }

// AtLevel returns the run with the blocks of one of its levels in place of the finest.
func (r *Run) AtLevel(level int) (*Run, error) {
	levels := 1
	if nested, ok := r.Model.(*SBM); ok {
		levels = nested.Result.Levels()
	}
	if level > levels {
		return nil, analysis.InputErrorf("run %s has %s, so there is no level %d; level 1 is the finest",
			r.Record.ID, analysis.Count(levels, "level"), level)
	}
	return r.at(level), nil
}

func (r *Run) lacks(thing string) error {
	return analysis.InputErrorf("run %s is of the model %s, which has no %s; `blockfit runs` lists the others",
		r.Record.ID, r.Record.Model, thing)
}

// Partition gives each node of the run's network its block, or none.
func (r *Run) Partition() (*network.Attribute, error) {
	model, ok := r.Model.(Partitioner)
	if !ok {
		return nil, r.lacks("blocks")
	}
	if nested, ok := model.(*SBM); ok && r.Level > 1 {
		return nested.partitionAt(r.Level), nil
	}
	return model.Partition(), nil
}

// PartitionOn carries the run's blocks over to another network's nodes by their ids, as an attribute named run: and the
// run's id, with any level.
func (r *Run) PartitionOn(net *network.Network) (*network.Attribute, error) {
	blocks, err := r.Partition()
	if err != nil {
		return nil, err
	}
	carried := blocks.Carry(r.Inputs.Network, net)
	carried.Name = RunPrefix + WithLevel(r.Record.ID, r.Level)
	if len(carried.Levels) == 0 {
		return nil, analysis.InputErrorf("run %s is on the network %q, which shares no node with this one",
			r.Record.ID, r.Record.Network)
	}
	return carried, nil
}

// NodeResults returns what the run says of each node: its position or, failing that, its "block".
func (r *Run) NodeResults() ([]*network.Attribute, error) {
	if model, ok := r.Model.(Positioner); ok {
		return model.Positions(), nil
	}
	blocks, err := r.Partition()
	return []*network.Attribute{blocks}, err
}

// Generator returns the run's model, if that gives a distribution over networks.
func (r *Run) Generator() (Generator, error) {
	model, ok := r.Model.(Generator)
	if !ok {
		return nil, analysis.InputErrorf("run %s is of the model %s, which gives no distribution over networks; "+
			"take a run of fit blocks, sbm or latent", r.Record.ID, r.Record.Model)
	}
	if r.Level > 1 {
		return nil, analysis.InputErrorf("only the finest blocks of run %s give a distribution over networks; leave out @%d",
			r.Record.ID, r.Level)
	}
	return model, nil
}

// Distribution returns the fitted distribution over networks.
func (r *Run) Distribution(ctx context.Context) (generative.Model, error) {
	model, err := r.Generator()
	if err != nil {
		return nil, err
	}
	return model.Distribution(ctx, r.Inputs)
}

// Refit fits the run's options to part of its network, with some dyads hidden.
func (r *Run) Refit(ctx context.Context, part *network.Network, hidden network.Holdout) (generative.Model, error) {
	model, err := r.Generator()
	if err != nil {
		return nil, err
	}
	return model.Refit(ctx, r.Inputs, part, hidden)
}

// TableNames lists the tables that a model can export.
func TableNames(model Model) (names []string) {
	for _, t := range model.Tables() {
		names = append(names, t.Name)
	}
	return names
}

// Table returns the run's table of that name, or the first if the name is empty.
func (r *Run) Table(name string) (Table, error) {
	for _, t := range r.Model.Tables() {
		if t.Name == name || name == "" {
			return t, nil
		}
	}
	return Table{}, analysis.UnknownName("table", name, TableNames(r.Model))
}
