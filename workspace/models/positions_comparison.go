package models

import (
	"context"

	"blockfit/analysis"
	"blockfit/analysis/latent"
	"blockfit/reports"
	"blockfit/reports/document"
	"blockfit/reports/latentreport"
)

// PositionsComparison compares two maps after Procrustes alignment.
type PositionsComparison struct {
	comparison
	Result *latent.Comparison
}

func (*PositionsComparison) Kind() Kind {
	return Kind{Name: "positions", Comparison: true, Algorithm: 2}
}

func (*PositionsComparison) Revisions() []Revision {
	return []Revision{{Algorithm: 2, Change: "nodes that moved equally far but for rounding are listed by their ids"}}
}

func (m *PositionsComparison) Stored() (options, result any) { return &m.Options, &m.Result }
func (m *PositionsComparison) Warnings() analysis.Warnings   { return m.Result.Warnings }
func (m *PositionsComparison) Headline() string              { return latentreport.ComparisonHeadline(m.Result) }
func (m *PositionsComparison) Tables() []Table {
	return tablesOf(m.Result, latentreport.ComparisonTables())
}

func (m *PositionsComparison) Summary(look reports.Look) *document.Section {
	return latentreport.ComparisonSummary(m.Result, look)
}

func (m *PositionsComparison) Report(ctx context.Context, in *Inputs, s *document.Section, look reports.Look) error {
	operands, err := in.Operands(ctx)
	if err != nil {
		return err
	}
	overlay, err := latent.Superimpose(embedding(operands[0]), embedding(operands[1]))
	if err != nil {
		return err
	}
	latentreport.ComparisonSection(s, operands[0].Network, m.Result, overlay, look)
	return nil
}

func (*PositionsComparison) Takes() string          { return "two latent-space runs" }
func (*PositionsComparison) Accepts(o Operand) bool { return is[*Latent](o) }

func (*PositionsComparison) Resolve(ctx context.Context, in *Inputs) error {
	operands, err := in.Operands(ctx)
	if err == nil && len(operands) != 2 {
		return analysis.InputErrorf("maps are compared two at a time, not %d; to rank several, use %s",
			len(operands), optionHoldout)
	}
	return err
}

func (m *PositionsComparison) Fit(ctx context.Context, in *Inputs) error {
	operands, err := in.Operands(ctx)
	if err != nil {
		return err
	}
	m.Result, err = latent.Compare(embedding(operands[0]), embedding(operands[1]))
	return err
}

func (m *PositionsComparison) Reconcile(_ context.Context, stored *Run) error {
	m.Result.Reconcile(stored.Model.(*PositionsComparison).Result)
	return nil
}

func embedding(o Operand) latent.Embedding {
	fit := o.Run.Model.(*Latent).Result
	return latent.Embedding{Name: o.Name, IDs: o.Network.IDs(), Positions: fit.Positions, NoGeometry: fit.NoGeometry()}
}
