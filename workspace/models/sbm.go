package models

import (
	"context"

	"blockfit/analysis"
	"blockfit/analysis/generative"
	"blockfit/analysis/network"
	"blockfit/analysis/partition"
	"blockfit/analysis/sbm"
	"blockfit/reports"
	"blockfit/reports/document"
	"blockfit/reports/partitionreport"
	"blockfit/reports/sbmreport"
)

// SBM finds the blocks of a stochastic block model.
type SBM struct {
	Options sbm.Options
	Result  *sbm.Result
}

func (*SBM) Kind() Kind { return Kind{Name: "sbm", Title: "Stochastic block model", Algorithm: 3} }

func (*SBM) Revisions() []Revision {
	return []Revision{{
		Algorithm: 2, Change: "a new fit is nested and models the weights, while this run stays flat",
		Model: `{"flat": true}`, Alters: []string{"nested", "warnings"},
	}, {
		Algorithm: 3, Change: "the search takes another path, and so can end in other blocks", Alters: []string{"warnings"},
	}}
}

func (m *SBM) Stored() (options, result any) { return &m.Options, &m.Result }
func (m *SBM) Warnings() analysis.Warnings   { return m.Result.Warnings }
func (m *SBM) Headline() string              { return sbmreport.Headline(m.Result) }
func (m *SBM) Tables() []Table               { return tablesOf(m.Result, sbmreport.Tables()) }

func (m *SBM) Summary(look reports.Look) *document.Section {
	return sbmreport.Summary(m.Options, m.Result, look)
}

func (m *SBM) Report(_ context.Context, in *Inputs, s *document.Section, look reports.Look) error {
	result := *m.Result
	if result.Checks == nil { // the first algorithm stored none
		result.Checks = partition.Check(in.Network, result.Labels)
	}
	sbmreport.Section(s, in.Network, m.Options, &result, look)
	return nil
}

func (m *SBM) Resolve(_ context.Context, in *Inputs) (err error) {
	m.Options, err = m.Options.Resolve(in.Network)
	return err
}

func (m *SBM) Fit(ctx context.Context, in *Inputs) (err error) {
	options := m.Options
	options.Seed = in.Seed
	m.Result, err = sbm.Fit(ctx, in.Network, options)
	return err
}

func (m *SBM) Partition() *network.Attribute { return partitionreport.NumberedBlocks(m.Result.Labels) }

func (*SBM) NodeArrays() []string {
	return []string{"labels", "memberships", "posterior.memberships", "posterior.explanations.*.labels"}
}

func (m *SBM) partitionAt(level int) *network.Attribute {
	return partitionreport.NumberedBlocks(m.Result.LabelsAt(level))
}

func (m *SBM) Distribution(_ context.Context, in *Inputs) (generative.Model, error) {
	return sbm.NewModel(in.Network, m.Options, m.Result), nil
}

func (m *SBM) Refit(ctx context.Context, in *Inputs, part *network.Network, hidden network.Holdout) (generative.Model, error) {
	options := m.Options
	options.Seed, options.Holdout = in.Seed, hidden
	options.Posterior = false // predictions rest on the shortest description alone
	result, err := sbm.Fit(ctx, part, options)
	if err != nil {
		return nil, err
	}
	return sbm.NewModel(part, options, result), nil
}

func (m *SBM) Rescore(_ context.Context, in *Inputs) (Score, error) {
	recomputed, err := sbm.Score(in.Network, m.Options, m.Result)
	if m.Result.Method == sbm.VEM {
		return Score{"icl", m.Result.ICL, analysis.Float(recomputed)}, err
	}
	return Score{"description_length", m.Result.DescriptionLength, analysis.Float(recomputed)}, err
}

func (m *SBM) Reconcile(_ context.Context, stored *Run) error {
	return m.Result.Reconcile(stored.Inputs.Network, m.Options, stored.Model.(*SBM).Result)
}
