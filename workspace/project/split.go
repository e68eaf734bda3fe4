package project

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"blockfit/analysis"
	"blockfit/analysis/network"
	"blockfit/workspace"
	"blockfit/workspace/project/internal/slicing"
	"blockfit/workspace/where"
)

// A SliceOf places a network among those that one split has made.
type SliceOf struct {
	Series string `json:"series"` // the name that they share, before the slash
	Key    string `json:"key"`    // the value of the split
}

// A Series is the networks that a split has stored.
type Series struct {
	Slices   []Saved  // without their networks, since a thousand of those might not fit in memory
	Emptied  []string // the names of earlier slices whose keys are gone
	Warnings analysis.Warnings
}

// Split takes a step whose derivation has a split. It stores all the slices, as NAME/KEY, or none. Each is a [Derive] of its own
// in the log. visit, which may be nil, sees the network of each in turn before any is stored.
func (p *Project) Split(ctx context.Context, step Derive, visit func(*network.Network)) (*Series, error) {
	parent, net, err := step.parent(ctx, p)
	if err != nil {
		return nil, err
	}
	cut, err := p.cut(ctx, net, step.Derivation)
	if err != nil {
		return nil, err
	}
	if len(cut.Keys) == 0 {
		return nil, cut.ErrEmpty(step.rule())
	}
	earlier, err := p.storedSlices(ctx, step.Name+"/")
	if err != nil {
		return nil, err
	}
	steps, err := step.stepsOfSlices(cut, earlier)
	if err != nil {
		return nil, err
	}
	series := &Series{}
	if cut.Unsliced > 0 {
		series.Warnings.Addf(EventsUnsliced, "%s has no value for %s, which no slice holds",
			where.OptionSplit, analysis.Count(cut.Unsliced, "row"))
	}
	batch := p.NewBatch()
	progress := analysis.ProgressOf(ctx)
	progress.Begin("slicing "+parent.Name, len(steps))
	for _, one := range steps {
		draft, err := one.from(ctx, p, parent, net)
		if err == nil {
			err = p.addSlice(ctx, batch, draft, earlier)
		}
		if err != nil {
			return nil, err
		}
		if visit != nil && cut.Has(one.Slice.Key) {
			visit(draft.outcome())
		}
		series.Slices = append(series.Slices, Saved{Receipt: draft.Receipt, Kept: draft.kept()})
		progress.Add(1)
	}
	stored, err := batch.Save(ctx)
	if err != nil {
		return nil, err
	}
	for k, s := range stored {
		series.Slices[k].Version, series.Slices[k].Stored = s.Version, s.New
	}
	for _, emptied := range series.Slices[len(cut.Keys):] {
		if emptied.Stored {
			series.Emptied = append(series.Emptied, emptied.Version.Name)
		}
	}
	series.Slices = series.Slices[:len(cut.Keys)]
	return series, nil
}

// addSlice adds a draft to a batch. One that replaces a slice is stored even if only its rule is new.
func (p *Project) addSlice(ctx context.Context, batch *workspace.Batch, d *Draft, earlier []storedSlice) error {
	d.renew = d.Replace && slices.ContainsFunc(earlier, func(s storedSlice) bool {
		return s.Name == d.Name && s.Derivation != *d.Receipt.Derivation
	})
	if err := p.succeed(ctx, d); err != nil {
		return err
	}
	encoded, err := p.encode(d)
	if err != nil {
		return err
	}
	return batch.Add(*encoded)
}

// stepsOfSlices returns a step for each key, and then one that empties each earlier slice of the series which has none of them.
func (step Derive) stepsOfSlices(cut *slicing.Series, earlier []storedSlice) ([]Derive, error) {
	earlier = slices.DeleteFunc(slices.Clone(earlier), func(s storedSlice) bool { return s.Slice.Series != step.Name })
	names := map[string]string{} // by key
	taken := map[string]bool{}
	for _, s := range earlier {
		names[s.Slice.Key], taken[s.Name] = s.Name, true
	}
	var steps []Derive
	var made []string
	for _, key := range cut.Keys {
		if names[key] == "" {
			names[key] = slicing.Name(step.Name, key, func(name string) bool { return taken[name] })
			taken[names[key]] = true
		}
		steps, made = append(steps, step.ofKey(names[key], key)), append(made, names[key])
	}
	order := analysis.SeriesOrder(made)
	slices.SortFunc(steps, func(a, b Derive) int { return order(a.Name, b.Name) })
	for _, s := range earlier {
		switch {
		case cut.Has(s.Slice.Key) || s.Emptied() && !step.Replace:
		case !step.Replace:
			return nil, analysis.InputErrorf("there is already a slice %q, which this split would not make; "+
				"choose another %s, or add %s, which empties it", s.Name, optionName, optionReplace)
		default:
			steps = append(steps, step.ofKey(s.Name, s.Slice.Key))
		}
	}
	return steps, nil
}

// ofKey returns the step that makes one slice of a split.
func (step Derive) ofKey(name, key string) Derive {
	step.Slice = SliceOf{step.Name, key}
	step.Name = name
	return step
}

// Whole returns the step that makes every slice of the split of which this step makes one.
func (step Derive) Whole() Derive {
	step.Name, step.Slice = cmp.Or(step.Slice.Series, step.Name), SliceOf{}
	return step
}

// A storedSlice is the current version of a network that a split has made.
type storedSlice struct {
	workspace.Version
	Derivation
	base workspace.Version
}

// storedSlices returns the slices whose names have a prefix.
func (p *Project) storedSlices(ctx context.Context, prefix string) (stored []storedSlice, err error) {
	networks, err := p.Networks(ctx)
	for _, v := range networks {
		if !strings.HasPrefix(v.Name, prefix) || !strings.Contains(v.Name, "/") {
			continue
		}
		h, err := p.historyOf(ctx, v)
		if err != nil {
			return nil, err
		}
		if d := ReceiptOf(h.base).Derivation; d != nil && d.Split != "" {
			stored = append(stored, storedSlice{v, *d, h.base})
		}
	}
	return stored, err
}

// A cutNetwork is a series, with what it was cut from.
type cutNetwork struct {
	net    *network.Network
	where  string
	rule   slicing.Rule
	series *slicing.Series
}

// cut applies a derivation's choice of nodes and edges. It keeps the latest answer, since slices are made one at a time.
func (p *Project) cut(ctx context.Context, net *network.Network, d Derivation) (*slicing.Series, error) {
	if c := p.latestCut; c.net == net && c.where == d.Where && c.rule == d.rule() {
		return c.series, nil
	}
	chosen, err := d.chooseNodes(ctx, net)
	if err != nil {
		return nil, err
	}
	series, err := slicing.Cut(ctx, chosen, d.rule())
	if err == nil {
		p.latestCut = cutNetwork{net, d.Where, d.rule(), series}
	}
	return series, err
}
