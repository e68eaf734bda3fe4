package models

import (
	"context"

	"blockfit/analysis"
	"blockfit/analysis/community"
	"blockfit/analysis/network"
	"blockfit/analysis/partition"
	"blockfit/reports"
	"blockfit/reports/communityreport"
	"blockfit/reports/document"
	"blockfit/reports/partitionreport"
)

// CommunityOptions say how to search for communities.
type CommunityOptions struct {
	Method     string  `json:"method"`
	Resolution float64 `json:"resolution"`
	Null       string  `json:"null"`      // degree, uniform or run:RUN
	Rewirings  *int    `json:"rewirings"` // nil for as many as settle the test
}

// Communities searches for a partition of high modularity. The stored labels cover the run's whole network, although a null
// model may have left some nodes out.
type Communities struct {
	Options CommunityOptions
	Result  *community.Result
}

func (*Communities) Kind() Kind { return Kind{Name: "communities", Title: "Communities", Algorithm: 3} }

func (*Communities) Revisions() []Revision {
	return []Revision{{
		Algorithm: 2,
		Change: "rewirings keep returned arcs and shuffle weights, and only a p-value of 0.05 or less counts as higher " +
			"than chance",
		AltersIn: func(old *Run, _ Model) []string {
			if net := old.Inputs.Network; net.Directed() || net.Weighted() || net.TwoMode() {
				return []string{"baseline", "warnings"}
			}
			return []string{"baseline.higher", "warnings"}
		},
	}, {
		Algorithm: 3,
		Change: "the search and the rewirings take other random steps, and the default test of a network of over 1,000 edges " +
			"uses a quick search",
		Alters: []string{"baseline", "warnings"},
	}}
}

func (m *Communities) Stored() (options, result any) { return &m.Options, &m.Result }
func (m *Communities) Warnings() analysis.Warnings   { return m.Result.Warnings }
func (m *Communities) Headline() string              { return communityreport.Headline(m.Result) }
func (m *Communities) Tables() []Table               { return tablesOf(m.Result, communityreport.Tables()) }

func (m *Communities) Summary(look reports.Look) *document.Section {
	options := communityreport.Options{Options: m.Options.withoutModel(), NullName: m.Options.Null}
	return communityreport.Summary(options, m.Result, look)
}

func (m *Communities) Report(ctx context.Context, in *Inputs, s *document.Section, look reports.Look) error {
	net, options, err := m.search(ctx, in)
	if err != nil {
		return err
	}
	result := *m.Result
	result.Labels = partition.Align(result.Labels, in.Network.IDs(), net.IDs())
	if result.Checks == nil { // the first algorithm stored none
		result.Checks = partition.Check(net, result.Labels)
	}
	if look.Color != nil {
		look.Color = look.Color.Carry(in.Network, net)
	}
	communityreport.Section(s, net, communityreport.Options{Options: options, NullName: m.Options.Null}, &result, look)
	return nil
}

// withoutModel returns the options of the search, short of the fitted model that may be its null.
func (o CommunityOptions) withoutModel() community.Options {
	options := community.Options{Method: community.Method(o.Method), Resolution: o.Resolution, Null: community.Null(o.Null)}
	if NamesRun(o.Null) {
		options.Null = community.ModelNull
	}
	return options
}

// search returns the network to search and how. Under a fitted null, that is the network as its model saw it.
func (m *Communities) search(ctx context.Context, in *Inputs) (*network.Network, community.Options, error) {
	options := m.Options.withoutModel()
	options.Seed = in.Seed
	if !NamesRun(m.Options.Null) {
		return in.Network, options, nil
	}
	null, err := in.Run(ctx, m.Options.Null)
	if err != nil {
		return nil, options, err
	}
	if null.Inputs.Version.Hash != in.Version.Hash {
		return nil, options, analysis.InputErrorf(
			"run %s was fitted to other edges than those that %q has; fit that model to %[2]q first",
			null.Record.ID, in.Version.Name)
	}
	options.Model, err = null.Distribution(ctx)
	if err != nil {
		return nil, options, err
	}
	return options.Model.Observed(), options, nil
}

func (m *Communities) Resolve(ctx context.Context, in *Inputs) error {
	o := &m.Options
	if NamesRun(o.Null) {
		null, err := in.Run(ctx, o.Null)
		if err != nil {
			return err
		}
		o.Null = RunPrefix + WithLevel(null.Record.ID, null.Level)
	}
	net, options, err := m.search(ctx, in)
	if err != nil {
		return err
	}
	if err := options.Check(net); err != nil {
		return err
	}
	if o.Rewirings == nil {
		o.Rewirings = community.DefaultRewirings(net, options)
	}
	return community.CheckRewirings(o.Rewirings)
}

func (m *Communities) Fit(ctx context.Context, in *Inputs) error {
	net, options, err := m.search(ctx, in)
	if err != nil {
		return err
	}
	result, err := community.Fit(ctx, net, options)
	if err != nil {
		return err
	}
	if absent := in.Network.NodeCount() - net.NodeCount(); absent > 0 {
		result.Labels = partition.Align(result.Labels, net.IDs(), in.Network.IDs())
		result.Warnings.Addf(analysis.NodesLeftOut, "the null model left out %d of the nodes, so they are in no community",
			absent)
	}
	if in.Network.Weighted() && !net.Weighted() {
		result.Warnings.Addf(analysis.WeightsIgnored, "the null model ignores weights, so the search does too")
	}
	if in.Network.Directed() && !net.Directed() {
		result.Warnings.Addf(analysis.Symmetrised, "the null model ignores direction, so the search does too")
	}
	m.Result = result
	return nil
}

func (m *Communities) Test(ctx context.Context, in *Inputs) error {
	if rewirings := m.Options.Rewirings; rewirings != nil && *rewirings == 0 {
		return nil
	}
	net, options, err := m.search(ctx, in)
	if err != nil {
		return err
	}
	return m.Result.Test(ctx, net, options, m.Options.Rewirings)
}

func (m *Communities) Partition() *network.Attribute {
	return partitionreport.NumberedBlocks(m.Result.Labels)
}
func (*Communities) NodeArrays() []string { return []string{"membership"} }

func (m *Communities) Rescore(ctx context.Context, in *Inputs) (Score, error) {
	net, options, err := m.search(ctx, in)
	if err != nil {
		return Score{}, err
	}
	scored, err := community.Score(net, partition.Align(m.Result.Labels, in.Network.IDs(), net.IDs()), options)
	if err != nil {
		return Score{}, err
	}
	return Score{"modularity", analysis.Float(m.Result.Modularity), analysis.Float(scored.Modularity)}, nil
}

func (m *Communities) Reconcile(ctx context.Context, stored *Run) error {
	net, options, err := m.search(ctx, stored.Inputs)
	if err != nil {
		return err
	}
	all := stored.Inputs.Network.IDs()
	old := *stored.Model.(*Communities).Result
	old.Labels = partition.Align(old.Labels, all, net.IDs())
	if err := m.Result.Reconcile(net, options, m.Options.Rewirings, &old); err != nil {
		return err
	}
	m.Result.Labels = partition.Align(m.Result.Labels, net.IDs(), all)
	return nil
}
