package models

import (
	"context"

	"blockfit/analysis"
	"blockfit/analysis/community"
	"blockfit/reports"
	"blockfit/reports/assortativityreport"
	"blockfit/reports/document"
)

// AssortativitiesComparison tests whether assortativities differ, between networks or between attributes.
type AssortativitiesComparison struct {
	comparison
	Result *community.MixingComparison
}

func (*AssortativitiesComparison) Kind() Kind {
	return Kind{Name: "assortativities", Comparison: true, Algorithm: 1}
}

func (*AssortativitiesComparison) Takes() string          { return "runs of assortativity" }
func (*AssortativitiesComparison) Accepts(o Operand) bool { return is[*Assortativity](o) }

func (m *AssortativitiesComparison) Stored() (options, result any) { return &m.Options, &m.Result }
func (m *AssortativitiesComparison) Warnings() analysis.Warnings   { return nil }

func (m *AssortativitiesComparison) Headline() string {
	return assortativityreport.ComparisonHeadline(m.Result)
}

func (m *AssortativitiesComparison) Tables() []Table {
	return tablesOf(m.Result, assortativityreport.ComparisonTables())
}

func (m *AssortativitiesComparison) Summary(reports.Look) *document.Section {
	return assortativityreport.ComparisonSummary(m.Result)
}

func (m *AssortativitiesComparison) Report(_ context.Context, _ *Inputs, s *document.Section, look reports.Look) error {
	assortativityreport.ComparisonSection(s, m.Result, look)
	return nil
}

func (m *AssortativitiesComparison) Fit(ctx context.Context, in *Inputs) error {
	operands, err := in.Operands(ctx)
	if err != nil {
		return err
	}
	all := make([]community.Measured, len(operands))
	for k, operand := range operands {
		model, measured := operand.Run.Model.(*Assortativity), &all[k]
		measured.Name = operand.Name
		measured.Network, measured.Groups, err = model.groups(ctx, operand.Run.Inputs)
		if err != nil {
			return err
		}
		measured.Found, err = operand.Run.Inputs.FoundInSameEdges(ctx, model.Options.By...)
		if err != nil {
			return err
		}
	}
	m.Result, err = community.CompareAssortativities(ctx, all)
	return err
}
