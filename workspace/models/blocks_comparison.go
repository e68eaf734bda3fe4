package models

import (
	"context"

	"blockfit/analysis"
	"blockfit/analysis/blockmodel"
	"blockfit/reports"
	"blockfit/reports/blockreport"
	"blockfit/reports/document"
)

// BlocksComparison matches the blocks of known-block runs by label, and tests whether the runs differ.
type BlocksComparison struct {
	comparison
	Result *blockmodel.Comparison

	crossValidated bool // whether some operand chose lambda so
}

func (*BlocksComparison) Kind() Kind { return Kind{Name: "blocks", Comparison: true, Algorithm: 4} }

func (m *BlocksComparison) Stored() (options, result any) { return &m.Options, &m.Result }
func (m *BlocksComparison) Warnings() analysis.Warnings {
	return blockreport.ComparisonWarnings(m.Result)
}
func (m *BlocksComparison) Headline() string { return blockreport.ComparisonHeadline(m.Result) }
func (m *BlocksComparison) Tables() []Table {
	return tablesOf(m.Result, blockreport.ComparisonTables())
}

func (m *BlocksComparison) Summary(look reports.Look) *document.Section {
	return blockreport.ComparisonSummary(m.Result, look)
}

func (m *BlocksComparison) Report(ctx context.Context, in *Inputs, s *document.Section, look reports.Look) error {
	operands, err := in.Operands(ctx)
	if err != nil {
		return err
	}
	fits := make([]blockmodel.Fitted, len(operands))
	for k, operand := range operands {
		fit := operand.Run.Model.(*Blocks)
		fits[k] = blockmodel.Fitted{Network: operand.Network, Options: fit.Options, Result: fit.Result}
	}
	blockreport.ComparisonSection(s, m.Result, fits, look)
	return nil
}

func (*BlocksComparison) Takes() string          { return "known-block runs" }
func (*BlocksComparison) Accepts(o Operand) bool { return is[*Blocks](o) }

func (m *BlocksComparison) Fit(ctx context.Context, in *Inputs) error {
	operands, err := in.Operands(ctx)
	if err != nil {
		return err
	}
	fits := make([]blockmodel.Fitted, len(operands))
	for k, operand := range operands {
		// The name goes into the result, which must replay in a workspace where a merge has renamed the network.
		name, err := in.source.OriginalName(ctx, operand.Version)
		if err != nil {
			return err
		}
		m.crossValidated = m.crossValidated || crossValidated(operand.Run)
		blocks := operand.Run.Model.(*Blocks)
		fits[k] = blockmodel.Fitted{
			Name: operand.Name, NetworkName: name, Data: name + " (" + operand.Version.ID + ")", Result: blocks.Result,
		}
		fits[k].Network, fits[k].Options, err = blocks.data(ctx, operand.Run.Inputs)
		if err != nil {
			return err
		}
	}
	m.Result, err = blockmodel.Compare(ctx, fits)
	if err == nil {
		m.Result.Respell(in.source.Spelling())
	}
	return err
}
