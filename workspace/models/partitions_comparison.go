package models

import (
	"context"
	"strings"

	"blockfit/analysis"
	"blockfit/analysis/network"
	"blockfit/analysis/partition"
	"blockfit/reports"
	"blockfit/reports/document"
	"blockfit/reports/partitionreport"
)

// PartitionsComparison compares the blocks of runs and attributes, whatever their labels.
type PartitionsComparison struct {
	comparison
	Result *partition.Comparison
}

func (*PartitionsComparison) Kind() Kind {
	return Kind{Name: "partitions", Comparison: true, Algorithm: 1}
}

func (m *PartitionsComparison) Stored() (options, result any) { return &m.Options, &m.Result }
func (m *PartitionsComparison) Warnings() analysis.Warnings {
	return partitionreport.Warnings(m.Result)
}
func (m *PartitionsComparison) Headline() string { return partitionreport.Headline(m.Result) }
func (m *PartitionsComparison) Tables() []Table  { return tablesOf(m.Result, partitionreport.Tables()) }

func (m *PartitionsComparison) Summary(look reports.Look) *document.Section {
	return partitionreport.Summary(m.Result, look)
}

func (m *PartitionsComparison) Report(_ context.Context, _ *Inputs, s *document.Section, look reports.Look) error {
	partitionreport.Section(s, m.Result, look)
	return nil
}

func (*PartitionsComparison) Takes() string {
	return "runs that have blocks, and attributes written attr:NAME"
}
func (*PartitionsComparison) Accepts(o Operand) bool { return o.Run == nil || is[Partitioner](o) }

// Resolve checks that each attribute exists.
func (*PartitionsComparison) Resolve(ctx context.Context, in *Inputs) error {
	operands, err := in.Operands(ctx)
	if err != nil {
		return err
	}
	for _, operand := range operands {
		if operand.Run == nil {
			if _, err := operand.partition(); err != nil {
				return err
			}
		}
	}
	return nil
}

func (m *PartitionsComparison) Fit(ctx context.Context, in *Inputs) error {
	operands, err := in.Operands(ctx)
	if err != nil {
		return err
	}
	if err := atLevels(operands, m.Options.Levels); err != nil {
		return err
	}
	partitions := make([]partition.Named, len(operands))
	for k, operand := range operands {
		blocks, err := operand.partition()
		if err != nil {
			return err
		}
		partitions[k] = partition.Named{Name: operand.Name, IDs: operand.Network.IDs(), Labels: blocks.Codes}
		for _, level := range blocks.Levels {
			partitions[k].Blocks = append(partitions[k].Blocks, level.String())
		}
	}
	m.Result, err = partition.CompareAll(ctx, partitions)
	return err
}

// partition gives each node of the operand's network its block, or none.
func (o Operand) partition() (*network.Attribute, error) {
	if o.Run == nil {
		return o.Network.Attribute(strings.TrimPrefix(o.Name, AttributePrefix))
	}
	return o.Run.Partition()
}
